//! Fragments that lie on no garment, as named scans in their places.

use std::collections::BTreeMap;

use nalgebra::Matrix4;
use selvedge_formats::scan::Node;
use selvedge_geometry::{Bounds, Unit};
use selvedge_project::Id;
use selvedge_project::records::{Capture, Fragment, Role};

use super::assemblies::{assemblies, table_groups};
use super::{
    Contents, Group, IN_DOUBT, OUT_OF_DATE, SCALE_UNKNOWN, Units, as_cropped, flagged, photograph_as_scan,
    shown_captures,
};
use crate::{Result, Work, WorkError, captures, drape, flatten, placement, scale, scan, table, wall};

/// A photograph of unknown scale is shown this large.
const UNSCALED_PHOTOGRAPH_M: f64 = 0.25;

/// What the nodes' numbers are in, where that is known and is a usual unit.
pub fn unit_of(work: &Work, contents: &Contents, units: Units) -> Option<Unit> {
    let places = places_of(work, contents);
    let frame_of =
        |id: &Id<Capture>| if contents.flattened { Some(*id) } else { places.get(id).map(|place| place.frame) };
    let scales = contents
        .captures
        .iter()
        .map(|id| scale::metres_per_unit(work.snapshot.get(frame_of(id)?)?))
        .collect::<Option<Vec<_>>>()?;
    let metres = scales.first().copied().filter(|_| keeps_units(work, contents, units)).unwrap_or(1.0);
    Unit::ALL.into_iter().find(|unit| (unit.metres() / metres - 1.0).abs() < 1e-9)
}

fn places_of(work: &Work, contents: &Contents) -> BTreeMap<Id<Capture>, placement::Placement> {
    placement::all(&work.snapshot, |_| contents.seated.is_none()).into_iter().chain(contents.seated).collect()
}

fn keeps_units(work: &Work, contents: &Contents, units: Units) -> bool {
    let is_draped = contents.reconstruction.is_some_and(|rival| drape::of(&work.snapshot, rival).is_some());
    units == Units::Own
        && !is_draped
        && !contents.set_out
        && contents.captures.iter().filter_map(|&id| work.snapshot.get(id)).all(captures::is_scan)
}

/// The capture's name, with its fragment's where that says more.
fn name_of(work: &Work, capture: &Capture) -> Result<String> {
    let fragment = &work.get(capture.fragment)?.name;
    Ok(match capture.name.starts_with(fragment) {
        _ if matches!(capture.role, Role::Corrected | Role::OpenedOut) => {
            fragment.clone() + &crate::derived::marks(capture)
        }
        true => capture.name.clone(),
        false if shown_captures(&work.snapshot, capture.fragment).len() == 1 => fragment.clone(),
        false => format!("{fragment}, {}", capture.name),
    })
}

/// The fragments that are not `taken`. Where they are set out, that is beside `garment`.
pub(super) fn groups(
    work: &Work,
    contents: &Contents,
    units: Units,
    taken: &[Id<Fragment>],
    garment: Option<Bounds>,
) -> Result<Vec<Group>> {
    if let Some(which) = contents.table {
        let table = table::export::table_of(work, which)?;
        return table_groups(work, &table, keeps_units(work, contents, units), |_| true);
    }
    let shown = contents.captures.iter().map(|&id| work.get(id)).collect::<Result<Vec<_>>>()?;
    let keeps_units = keeps_units(work, contents, units);

    let places = places_of(work, contents);
    let mut groups: BTreeMap<Id<Capture>, Group> = BTreeMap::new();
    let ((mut assemblies, assembled), mut first_frame) = (assemblies(work, contents, taken)?, None);
    for (index, (&id, capture)) in contents.captures.iter().zip(shown).enumerate() {
        work.progress.report("Gathering", index as f32 / contents.captures.len() as f32)?;
        if assembled.contains(&capture.fragment) || taken.contains(&capture.fragment) {
            continue;
        }
        let flat = flatten::of(&work.snapshot, id).map(|(_, flat)| flat).filter(|_| contents.flattened);
        let name = name_of(work, capture)?;
        crate::derived::cautions(&capture.source).for_each(|doubt| work.warn(&name, doubt));
        let (mut node, frame_id) = match (flat, captures::is_scan(capture)) {
            (Some(flat), _) => {
                let node = Node::new(&name, as_cropped(&flat.made_from, flatten::flat_scan(work, flat)?.into())?);
                (flagged(work, node, (flat.made_from != capture.source).then_some(OUT_OF_DATE)), id)
            }
            (None, false) => (Node::new(&name, photograph_as_scan(work, capture)?), id),
            (None, true) => {
                let (place, scan) = (places.get(&id).ok_or(WorkError::Gone)?, scan::kept(work, &capture.source)?);
                let node =
                    Node { placement: place.frame_from_own, ..Node::new(&name, as_cropped(&capture.source, scan)?) };
                (flagged(work, node, place.is_doubtful.then_some(IN_DOUBT)), place.frame)
            }
        };
        let frame = work.get(frame_id)?;
        let first: &Capture = first_frame.get_or_insert(frame);
        let zoom = match (keeps_units, scale::metres_per_unit(frame)) {
            (true, _) => {
                if frame.scale.is_some() != first.scale.is_some() {
                    work.warn(
                        format!("{} and {}", first.name, frame.name),
                        "only one has a known scale, so their sizes may not agree",
                    );
                }
                crate::register::zoom_between(frame, first)
            }
            (false, Some(metres_per_unit)) => metres_per_unit,
            (false, None) => {
                node.name = format!("{} ({SCALE_UNKNOWN})", node.name);
                guessed_scale(work, frame)
            }
        };
        node.placement = Matrix4::new_scaling(zoom) * node.placement;
        groups.entry(frame_id).or_default().push((capture.fragment, node));
    }
    if contents.set_out {
        wall::set_out(assemblies.iter_mut().chain(groups.values_mut()), garment);
    }
    Ok(assemblies.into_iter().chain(groups.into_values()).collect())
}

pub(super) fn guessed_scale(work: &Work, capture: &Capture) -> f64 {
    let unit = scale::likeliest_unit(&capture.source);
    let longest = scale::sides(&capture.source).into_iter().fold(1.0, f64::max);
    let metres_per_unit = unit.map_or(UNSCALED_PHOTOGRAPH_M / longest, |unit| unit.metres());
    let taken = unit.map_or("shown at an arbitrary size".to_owned(), |unit| format!("taken to be in {unit}"));
    let size = scale::size_at(&capture.source, metres_per_unit);
    work.warn(
        &capture.name,
        format!("its scale is unknown, so it is {taken}, which makes it {size}. Set its scale to be sure"),
    );
    metres_per_unit
}
