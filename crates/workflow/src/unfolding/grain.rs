//! The way the warp runs in each flat piece, where that is known.

use nalgebra::{Point2, Vector2};
use selvedge_geometry::polygon::encloses;
use selvedge_project::records::{Flattening, MarkKind};
use selvedge_unfold::Panel;

use crate::{Result, Work, flat, marks, weave};

/// From lines that were drawn along the warp or, on a piece with none, from measured threads that someone has said are
/// the warp.
pub(super) fn set_warps(work: &Work, flattening: &Flattening, panels: &mut [Panel]) -> Result<()> {
    let id = flattening.capture;
    let Ok(recipe) = flat::recipe(&work.snapshot, id) else { return Ok(()) };
    let (mut drawn, mut measured) = (Vec::new(), Vec::new());
    if marks::all(&work.snapshot).get(&id).into_iter().flatten().any(|(_, mark)| mark.kind == MarkKind::Warp) {
        for mark in marks::drawn_on(work, id, &recipe)?.iter().filter(|mark| mark.kind == MarkKind::Warp) {
            drawn.extend(mark.points.array_windows::<2>().copied());
        }
    }
    let fragment = work.get(id)?.fragment;
    let readings = weave::readings(&work.snapshot, |other| other == fragment).remove(&fragment).unwrap_or_default();
    for reading in readings.iter().filter(|reading| reading.subject.0 == id && reading.is_current) {
        let Some((record, warp)) = reading.measured.zip(reading.warp) else { continue };
        let thread = |patch: &weave::Patch| Some([patch.centre_px, patch.centre_px + patch.systems.get(warp)?.along()]);
        measured.extend(weave::patches(work, work.get(record)?)?.iter().filter_map(thread));
    }
    if drawn.is_empty() && measured.is_empty() {
        return Ok(());
    }

    let view = flat::unfolded(work, &recipe)?.view;
    for panel in panels {
        let Some(outline) = panel.outlines.first() else { continue };
        let mean = |strokes: &[[Point2<f64>; 2]]| {
            let flat = strokes.iter().map(|ends| ends.map(|pixel| view.point_at(&pixel).xy()));
            let own = flat.filter(|ends| ends.iter().all(|end| encloses(outline, end))).map(|[from, to]| to - from);
            // A thread has no sense, so angles are doubled before they are added.
            let doubled = own.map(|way| Vector2::new(way.x * way.x - way.y * way.y, 2.0 * way.x * way.y));
            doubled.reduce(|a, b| a + b).map(|sum| sum.y.atan2(sum.x) / 2.0)
        };
        panel.warp = mean(&drawn).or_else(|| mean(&measured));
    }
    Ok(())
}
