//! Joins two pieces, from any pose or from a rough one.

use selvedge_align::Start;
use selvedge_geometry::Progress;

use super::SolidError;
use super::body::{Body, Couple};
use super::fit::Fit;
use super::piece::{Piece, common_unit};
use super::search::{Effort, tables, voters};
use crate::join::probability;
use crate::{Cue, Pose};

const CONFIDENT: f64 = 0.9;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Seating {
    /// Takes the moving scan's coordinates, origin included, to the fixed scan's. If the two never meet it is the start.
    pub pose: Pose,
    pub confident: bool,
    /// That this is a true join, given the other poses that also fit.
    pub probability: f64,
    pub cues: Vec<Cue>,
    /// The root mean square misfit of the broken faces, in the scans' units. Zero, like the next two, if they never meet.
    pub rmse: f64,
    /// The share of the moving piece's surface that touches the fixed piece.
    pub overlap: f64,
    /// The mean cosine across the break: 1 where the two faces' normals are exactly opposed.
    pub normal_coherence: f64,
    /// The mean cosine between the two original surfaces at the join. `None` where no edges abut.
    pub surface_coherence: Option<f64>,
}

pub(super) fn bodies(moving: &Piece, fixed: &Piece) -> Result<(Body, Body), SolidError> {
    let unit = common_unit(&[moving, fixed])?;
    Ok(rayon::join(|| Body::new(moving, unit), || Body::new(fixed, unit)))
}

/// Sets `moving` against `fixed`, break to break. Their scans must share a unit.
pub fn join(moving: &Piece, fixed: &Piece, start: Start, progress: &Progress) -> Result<Seating, SolidError> {
    let start = if let Start::From(pose) = start { Some(pose) } else { None };
    if start.is_some_and(|pose| !pose.to_homogeneous().sum().is_finite()) {
        return Err(SolidError::StartNotFinite);
    }
    progress.report("Finding the breaks", 0.0)?;
    let (moving, fixed) = bodies(moving, fixed)?;
    progress.report("Matching breaks", 0.3)?;
    let (given, is_swapped) = (Couple { fixed: &fixed, moving: &moving }, moving.area > fixed.area);
    let couple = if is_swapped { given.swapped() } else { given };
    let as_given = |pose: Pose| if is_swapped { pose.inverse() } else { pose };
    let fits: Vec<Fit> = match start {
        Some(start) => couple.snap(&couple.motion_between_frames(&as_given(start))).into_iter().collect(),
        None => {
            let effort = Effort::THOROUGH;
            let (tables, voters) = rayon::join(|| tables(couple.fixed), || voters(couple.moving, &effort));
            progress.check()?;
            couple.fits(&couple.trials(&tables, &voters, &effort, |_| true), &effort)
        }
    };
    let Some((best, rivals)) = fits.split_first() else {
        return Ok(Seating { pose: start.unwrap_or_default(), ..Seating::default() });
    };
    let crowding: f64 = 1.0 + rivals.iter().map(|fit| f64::from(fit.log_odds).exp()).sum::<f64>();
    let (probability, contact) = (probability(f64::from(best.log_odds) - crowding.ln()), &best.evidence.fine);
    Ok(Seating {
        pose: as_given(couple.pose_between_scans(&best.motion)),
        confident: probability >= CONFIDENT,
        probability,
        cues: best.evidence.cues(),
        rmse: f64::from(contact.rms_gap) * fixed.unit,
        overlap: f64::from(contact.areas[3] / moving.area).min(1.0),
        normal_coherence: contact.opposition.into(),
        surface_coherence: best.evidence.outline.continuity.coherence.get().map(f64::from),
    })
}
