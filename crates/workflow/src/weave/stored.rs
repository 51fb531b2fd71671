//! A measurement, to and from its record.

use nalgebra::Point2;
use selvedge_project::records::{Basis, ThreadSystem, Twist, Weave};
use selvedge_weave::{self as weave, LocalSystem, Patch};

use super::Subject;
use crate::{Result, Work};

pub(super) fn record_of(
    work: &Work,
    (capture, region): Subject,
    made_from: Basis,
    units_per_pixel: f64,
    found: &weave::Weave,
) -> Result<Weave> {
    let system = |system: &weave::System| ThreadSystem {
        angle_deg: system.angle_deg,
        spacing_px: system.spacing_px,
        spacing_range_px: system.spacing_range_px,
        diameter_px: system.diameter_px,
        spin: system.spin.map(|spin| (if spin.twist == weave::Twist::Z { Twist::Z } else { Twist::S }, spin.angle_deg)),
    };
    let rows = found.draft.iter().flat_map(|draft| draft.cells.chunks(draft.columns.max(1)));
    let numbers = |patch: &Patch| {
        let local =
            |at: usize| patch.systems.get(at).map_or([0.0; 3], |own| [own.angle_deg, own.spacing_px, own.phase]);
        [[patch.centre_px.x, patch.centre_px.y, patch.size_px], local(0), local(1)].map(|three| three.map(|x| x as f32))
    };
    Ok(Weave {
        capture,
        region,
        made_from,
        units_per_pixel,
        systems: found.systems.iter().map(system).collect(),
        unreadable: found.unreadable.map(|why| why.to_string()),
        binding: found.binding.map(|binding| binding.to_string()),
        draft: rows.map(|row| row.iter().map(|&is_on_top| if is_on_top { 'X' } else { '.' }).collect()).collect(),
        coverage: found.coverage,
        patches: work.store_array(found.patches.iter().map(numbers))?,
    })
}

/// Where the threads were followed, for drawing them over the picture.
pub fn patches(work: &Work, record: &Weave) -> Result<Vec<Patch>> {
    let patch = |numbers: [[f32; 3]; 3]| {
        let [[x, y, size_px], locals @ ..] = numbers.map(|three| three.map(f64::from));
        let systems = locals.map(|[angle_deg, spacing_px, phase]| LocalSystem { angle_deg, spacing_px, phase });
        Patch {
            centre_px: Point2::new(x, y),
            size_px,
            systems: systems.into_iter().take(record.systems.len()).collect(),
        }
    };
    Ok(work.load_array::<[[f32; 3]; 3], [[f32; 3]; 3]>(&record.patches)?.into_iter().map(patch).collect())
}

/// All that a description of the cloth needs.
pub(crate) fn restored(work: &Work, record: &Weave) -> Result<weave::Weave> {
    let system = |system: &ThreadSystem| weave::System {
        angle_deg: system.angle_deg,
        spacing_px: system.spacing_px,
        spacing_range_px: system.spacing_range_px,
        diameter_px: system.diameter_px,
        spin: system.spin.map(|(twist, angle_deg)| weave::Spin {
            twist: if twist == Twist::Z { weave::Twist::Z } else { weave::Twist::S },
            angle_deg,
        }),
    };
    Ok(weave::Weave {
        systems: record.systems.iter().map(system).collect(),
        unreadable: record.systems.is_empty().then_some(weave::Unreadable::NoThreads),
        binding: record.binding.as_ref().and_then(|name| name.parse().ok()),
        draft: None,
        patches: patches(work, record)?,
        coverage: record.coverage,
    })
}
