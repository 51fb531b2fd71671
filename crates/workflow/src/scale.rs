//! How long a capture's units are. Where that is unknown it stays unknown: a guess is only ever offered.

use selvedge_geometry::Unit;
use selvedge_project::records::{Capture, Medium, Role, Scale, ScaleBasis, Source};
use selvedge_project::{Edit, Id, Snapshot};

use crate::{Result, WorkError, placement, scan, wording};

/// The usual size of a scanned fragment, by which its unit is guessed.
const TYPICAL_FRAGMENT_M: f64 = 0.25;

/// `None` for a photograph.
pub fn likeliest_unit(source: &Source) -> Option<Unit> {
    Some(likeliest_for(scan::bounds_of(source)?.size().max()))
}

pub fn likeliest_for(longest_side: f64) -> Unit {
    Unit::likeliest(longest_side, TYPICAL_FRAGMENT_M)
}

/// The sides of the box round what is kept, in the capture's own units.
pub fn sides(source: &Source) -> Vec<f64> {
    match source.medium {
        Medium::Scan { bounds: [min, max], .. } => (0..3).map(|axis| max[axis] - min[axis]).collect(),
        Medium::Photograph { kept_size, .. } => kept_size.map(f64::from).to_vec(),
    }
}

/// The longest side first.
pub fn size_at(source: &Source, metres_per_unit: f64) -> String {
    let mut sides = sides(source);
    sides.sort_by(|a, b| b.total_cmp(a));
    // A scan in the wrong unit is tiny, and its size must still be readable.
    if sides.first().is_some_and(|longest| longest * metres_per_unit < 0.01) {
        let sides: Vec<_> = sides.iter().map(|side| wording::figure(1000.0 * side * metres_per_unit)).collect();
        return format!("{} mm", sides.join(" × "));
    }
    wording::size_cm(sides.into_iter().map(|side| side * metres_per_unit))
}

pub fn metres_per_unit(capture: &Capture) -> Option<f64> {
    capture.scale.map(|scale| scale.metres_per_unit)
}

/// A length in a capture's units, in words. It is given in mm, cm or m only where the scale is known.
pub fn length_in(capture: &Capture, length: f64) -> String {
    match metres_per_unit(capture) {
        Some(metres_per_unit) => wording::length(length * metres_per_unit),
        None if crate::captures::is_scan(capture) => format!("{} units", wording::figure(length)),
        None => format!("{} pixels", wording::figure(length)),
    }
}

/// Gives each capture this scale, or with `None` makes its scale unknown.
pub fn set(snapshot: &Snapshot, captures: &[Id<Capture>], scale: Option<Scale>) -> Edit {
    let mut edit = Edit::new(snapshot, format!("Set the scale of {}", crate::captures::named(snapshot, captures)));
    captures.iter().for_each(|&id| edit.update(id, |capture| capture.scale = scale));
    share(&mut edit);
    edit
}

/// From two points that are `apart` in a capture's own units, and `metres` apart in truth.
pub fn measured(apart: f64, metres: f64) -> Result<Scale> {
    let metres_per_unit = metres / apart;
    if !(metres_per_unit.is_finite() && metres_per_unit > 0.0) {
        return Err(WorkError::about("The scale", "the two points must be apart, and the distance above zero"));
    }
    Ok(Scale { metres_per_unit, basis: ScaleBasis::Measured })
}

/// A capture with no scale of its own takes it from one that it is confidently registered with.
pub(crate) fn share(edit: &mut Edit) {
    let snapshot = edit.preview();
    let own = |capture: &Capture| capture.scale.filter(|scale| scale.basis != ScaleBasis::Registered);
    let placed: Vec<_> = placement::all(&snapshot, |registration| registration.confident).into_iter().collect();
    let zoom = |place: &placement::Placement| placement::zoom_of(&place.frame_from_own);
    let givers = placed
        .iter()
        .filter_map(|(id, place)| Some((place.frame, own(snapshot.get(*id)?)?.metres_per_unit / zoom(place))));
    let frame_scales: std::collections::BTreeMap<_, _> = givers.rev().collect();
    for (id, place) in &placed {
        let shared = frame_scales.get(&place.frame).map(|of_frame| of_frame * zoom(place));
        let scale = shared.map(|metres_per_unit| Scale { metres_per_unit, basis: ScaleBasis::Registered });
        if snapshot.get(*id).is_some_and(|capture| own(capture).is_none() && capture.scale != scale) {
            edit.update(*id, |capture| capture.scale = scale);
        }
    }
}

/// On a person's word.
pub fn stated(metres_per_unit: f64) -> Scale {
    Scale { metres_per_unit, basis: ScaleBasis::Stated }
}

/// Gives every scan of unknown scale this unit, and every such photograph but a micrograph this resolution.
pub fn fill_in(snapshot: &Snapshot, unit: Option<Unit>, px_per_cm: Option<f64>) -> Edit {
    let mut edit = Edit::new(snapshot, "Set the scales that were unknown");
    for (id, capture) in snapshot.all::<Capture>().filter(|(_, capture)| capture.scale.is_none()) {
        let metres_per_unit = match capture.source.medium {
            Medium::Scan { .. } => unit.map(Unit::metres),
            Medium::Photograph { .. } => px_per_cm.map(|px| 0.01 / px).filter(|_| capture.role != Role::Micrograph),
        };
        edit.update(id, |capture| capture.scale = metres_per_unit.map(stated));
    }
    edit
}
