//! From a scan of a garment to a pattern that can be sewn again, and from distorted cloth to cloth as it was woven.

mod correct;
mod garment;
mod grain;
mod lines;
mod stored;

use std::time::Instant;

use nalgebra::{Point3, Vector3};
use selvedge_project::records::{Capture, Direction, Flattening, Mark, MarkKind, Sewing, Stance};
use selvedge_project::{Id, Snapshot};
use selvedge_unfold::{self as unfold, FlattenOptions, Guide, UnfoldError};

pub use correct::{Corrected, Correction, MOST_SHRINKAGE, correct, discard_correction, stated_warp};
pub(crate) use garment::pattern;
pub use garment::{is_garment, make_garment, set_shrinkage};
pub use lines::{Courses, courses, read_lines};
pub use stored::{FlatCut, flat_cuts};

use crate::flatten::{self, Flattened};
use crate::{Result, Work, WorkError, marks, scan};

/// Those that are drawn on a scan in 3D.
pub const KINDS: [MarkKind; 3] = [MarkKind::Seam, MarkKind::Cut, MarkKind::Warp];
/// Cloth shears on the bias as it hangs, so pieces between seams are allowed more strain than a bare surface is.
const STRAIN_BETWEEN_SEAMS: f64 = 0.05;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct UnfoldOptions {
    /// Reads the scan as a garment that stands so. With no seams drawn, it is cut as a tailor would.
    pub garment: Option<Stance>,
    /// No cut is made but along seams, however much the pieces strain.
    pub seams_only: bool,
    /// The mean strain above which a piece is cut further, as a share. `None` suits the kind of cutting.
    pub tolerated_strain: Option<f64>,
}

/// The lines that are drawn on a capture to cut it along.
pub fn seams(snapshot: &Snapshot, id: Id<Capture>) -> Vec<(Id<Mark>, &Mark)> {
    let mut own = marks::all(snapshot).remove(&id).unwrap_or_default();
    own.retain(|(_, mark)| matches!(mark.kind, MarkKind::Seam | MarkKind::Cut));
    own
}

/// Whether it was cut along just the lines that are now drawn.
pub fn has_current_seams(snapshot: &Snapshot, flattening: &Flattening) -> bool {
    let then = flattening.sewing.iter().flat_map(|sewing| &sewing.lines).map(|line| (line.kind, line.points.clone()));
    then.eq(seams(snapshot, flattening.capture).iter().map(|(_, mark)| (mark.kind, stored::line_of(mark).points)))
}

/// Whether the mark is now an edge of the flat pieces, and so has two places on them.
pub(crate) fn is_cut_along(flattening: &Flattening, mark: &Mark) -> bool {
    flattening.sewing.iter().flat_map(|sewing| &sewing.lines).any(|line| line.points == stored::line_of(mark).points)
}

/// Cuts a scan along the seams that are drawn on it, and wherever else it must, and lays the pieces flat.
pub fn unfold(work: &Work, id: Id<Capture>, options: &UnfoldOptions) -> Result<Flattened> {
    let (capture, seams) = (work.get(id)?, seams(&work.snapshot, id));
    let scan = scan::kept(work, &capture.source)?;
    let guide = Guide {
        lines: seams.iter().map(|(_, mark)| points_of(mark)).collect(),
        garment: options
            .garment
            .map(|Stance { up, front }| unfold::Stance { up: vector_of(up), front: vector_of(front) }),
    };
    let is_sewn = guide != Guide::default();
    let usual = if is_sewn { STRAIN_BETWEEN_SEAMS } else { FlattenOptions::default().tolerated_strain };
    let cutting =
        FlattenOptions { allow_cuts: !options.seams_only, tolerated_strain: options.tolerated_strain.unwrap_or(usual) };
    let began = Instant::now();
    let flat = unfold::unfold(&scan.mesh, &guide, &cutting, &work.progress).map_err(|error| {
        let cause = match error {
            UnfoldError::Cancelled(cancelled) => return cancelled.into(),
            UnfoldError::Seam(index, fault) => format!("{}: {fault}", seams[index].1.name),
            UnfoldError::Closed | UnfoldError::NeedsCuts => {
                "its seams leave a part that cannot lie flat. Draw more of them, or allow further cuts".to_owned()
            }
            other => other.to_string(),
        };
        WorkError::about(&capture.source.original.main, cause)
    })?;
    let compute_time = began.elapsed();

    let shrinkage = flatten::of(&work.snapshot, id).and_then(|(_, old)| Some(old.sewing.as_ref()?.shrinkage));
    let sewing = || -> Result<Sewing> {
        Ok(Sewing {
            lines: seams.iter().map(|(_, mark)| stored::line_of(mark)).collect(),
            stance: options.garment,
            joins: stored::store(work, &flat)?,
            cuts: flat.cuts.len(),
            bare_top: flat.bare_top,
            shrinkage: shrinkage.unwrap_or_default(),
        })
    };
    let flattening = Flattening { sewing: is_sewn.then(sewing).transpose()?, ..flatten::stored(work, id, &flat)? };
    let mut edit = work.edit(format!("Unfold {}", capture.name));
    edit.set_setting("lines drawn", seams.len());
    edit.set_setting("as a garment", options.garment.is_some());
    edit.set_setting("further cuts allowed", cutting.allow_cuts);
    edit.set_setting("tolerated strain (%)", 100.0 * cutting.tolerated_strain);
    flatten::record(work, &mut edit, flattening.clone());
    crate::flat::follow(work, &mut edit)?;
    Ok(Flattened { edit, flattening, compute_time })
}

fn points_of(mark: &Mark) -> Vec<Point3<f64>> {
    mark.points.iter().map(|&point| point.into()).collect()
}

/// With their names, as both front ends spell them.
pub const DIRECTIONS: [(Direction, &str); 6] = [
    (Direction::X, "x"),
    (Direction::MinusX, "-x"),
    (Direction::Y, "y"),
    (Direction::MinusY, "-y"),
    (Direction::Z, "z"),
    (Direction::MinusZ, "-z"),
];

pub fn vector_of(direction: Direction) -> Vector3<f64> {
    let index = direction as usize;
    Vector3::ith(index / 2, if index.is_multiple_of(2) { 1.0 } else { -1.0 })
}

/// With `up` as given, facing `front` if it can, and otherwise as programs with that axis up usually have it.
pub fn stance(up: Direction, front: Option<Direction>) -> Stance {
    let usual = if matches!(up, Direction::Z | Direction::MinusZ) { Direction::MinusY } else { Direction::Z };
    Stance { up, front: front.filter(|&front| vector_of(front).dot(&vector_of(up)) == 0.0).unwrap_or(usual) }
}
