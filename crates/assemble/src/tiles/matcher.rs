//! The tile matcher, as the assembler and the window see it.

use std::sync::Arc;

use nalgebra::{Point3, Vector3};
use selvedge_geometry::{Cancelled, Progress};

use super::board::{Board, Rules};
use super::costs::Costs;
use super::grow::{LEADS, grow};
use super::odds::{self, Seam};
use super::{Cell, MOST_TILES, STEPS, Tile, TileError, frame, polish};
use crate::join::probability;
use crate::{Ball, Cue, CueKind, Join, Matcher, Pose, Spot, Verdict};

/// As shares of a side.
const TOLERANCE: f64 = 0.1;
const SNAP_REACH: f64 = 0.45;
/// In radians.
const SNAP_TURN: f64 = 0.55;
/// Clusters are merged down to this worth, which is about even odds.
const LEAST_WORTH: f32 = 0.0;
/// Each edge's best few other partners are proposed too, at these log odds below their own for having been passed over.
const RUNNERS_UP: usize = 2;
const PASSED_OVER: f32 = 5.0;
/// The log odds that make a cue as strong as it can be.
const FIRM: f32 = 6.0;

/// A tile's frame is its pixel coordinates times the pixel size. Clones share their costs.
#[derive(Clone)]
pub struct TileMatcher {
    costs: Arc<Costs>,
    rules: Arc<Rules>,
    side: f64,
    centre: Point3<f64>,
}

impl TileMatcher {
    pub fn new(tiles: &[Tile], pixel_size: f64, progress: &Progress) -> Result<Self, TileError> {
        let side_px = tiles.first().map_or(1, |tile| tile.side_px);
        if tiles.len() > MOST_TILES {
            return Err(TileError::TooMany(tiles.len()));
        } else if tiles.iter().any(|tile| tile.side_px != side_px) {
            return Err(TileError::SizesDiffer);
        }
        let (side, middle) = (f64::from(side_px) * pixel_size, f64::from(side_px - 1) / 2.0 * pixel_size);
        let costs = Arc::new(Costs::new(tiles, progress)?);
        Ok(Self { costs, rules: Arc::default(), side, centre: Point3::new(middle, middle, 0.0) })
    }

    /// One whose proposals make room for these verdicts. No edges are compared again.
    pub fn heeding(&self, verdicts: &[Verdict]) -> Self {
        let mut rules = Rules::default();
        for verdict in verdicts {
            let ([a, b], step) = (verdict.pieces(), verdict.pose().and_then(|pose| self.step_near(pose)));
            match verdict {
                _ if a == b || a.max(b) >= self.count() => {}
                Verdict::Accepted { .. } => rules.joined.extend(step.map(|step| ([a, b], step))),
                Verdict::Rejected { a_from_b, .. } => {
                    let ways = (0..4).filter(|&way| a_from_b.is_none() || step == Some(STEPS[way]));
                    rules.barred.extend(ways.map(|way| (a, way, b)));
                }
                Verdict::Apart { .. } => rules.apart.push([a, b]),
            }
        }
        Self { rules: Arc::new(rules), ..self.clone() }
    }

    /// From one tile's middle to the other's, in sides.
    fn offset(&self, a_from_b: &Pose) -> Vector3<f64> {
        (a_from_b * self.centre - self.centre) / self.side
    }

    fn step_near(&self, a_from_b: &Pose) -> Option<Cell> {
        let offset = self.offset(a_from_b).xy();
        let step = offset.map(f64::round);
        let is_near = a_from_b.rotation.angle() < SNAP_TURN && (offset - step).amax() < SNAP_REACH;
        (is_near && step.amax() < MOST_TILES as f64).then(|| step.map(|part| part as i32))
    }

    fn join(&self, Seam { tiles: [a, b], way, lead, log_odds }: Seam) -> Join {
        let normal = STEPS[way].cast::<f64>().push(0.0);
        let spot = |along: f64| Spot {
            place: self.centre + (normal / 2.0 + Vector3::z().cross(&normal) * along) * self.side,
            normal,
        };
        let cue = |kind, log_odds: f32| Cue { kind, strength: (log_odds / FIRM).clamp(-1.0, 1.0) };
        let cues = vec![cue(CueKind::Colour, lead), cue(CueKind::Neighbours, (log_odds - lead).max(0.0))];
        let (a_from_b, seam) = (Pose::new(normal * self.side, Vector3::zeros()), [-0.25, 0.0, 0.25].map(spot).into());
        Join { a, b, a_from_b, probability: probability(log_odds.into()), cues, seam }
    }

    /// A seam by its own two edges alone.
    fn seam(&self, tiles: [usize; 2], way: usize) -> Seam {
        let lead = self.costs.lead(tiles[0], way, tiles[1]).clamp(LEADS[0], LEADS[1]);
        Seam { tiles, way, lead, log_odds: lead.min(self.costs.surest) }
    }

    fn seam_near(&self, [a, b]: [usize; 2], a_from_b: &Pose) -> Option<Seam> {
        let step = self.step_near(a_from_b).filter(|_| a.max(b) < self.count())?;
        Some(self.seam([a, b], STEPS.iter().position(|&one| one == step)?))
    }
}

fn passed_over(seam: Seam) -> Seam {
    Seam { log_odds: seam.lead.min(0.0) - PASSED_OVER, ..seam }
}

impl Matcher for TileMatcher {
    fn count(&self) -> usize {
        self.costs.count
    }

    /// The corners stick out of it, since tiles that meet only there have no seam.
    fn ball(&self, _: usize) -> Ball {
        Ball { centre: self.centre, radius: self.side / 2.0 }
    }

    fn tolerance(&self) -> f64 {
        TOLERANCE * self.side
    }

    fn propose(&self, progress: &Progress) -> Result<Vec<Join>, Cancelled> {
        progress.report("Setting tiles together", 0.0)?;
        let mut board = Board::new(&self.costs, &self.rules);
        grow(&mut board, LEAST_WORTH, None, progress)?;
        polish::polish(&mut board, progress)?;
        progress.report("Looking for a frame", 0.5)?;
        let board = frame::best_of(board, progress)?;
        let mut seams = odds::seams(&board);
        for (tile, way) in (0..self.count()).flat_map(|tile| [(tile, 0), (tile, 1)]) {
            let others = self.costs.partners(tile, way).iter().filter(|one| board.beside(tile, way) != Some(one.1));
            seams.extend(others.take(RUNNERS_UP).map(|one| passed_over(self.seam([tile, one.1], way))));
        }
        Ok(seams.into_iter().map(|seam| self.join(seam)).collect())
    }

    fn snap(&self, a: usize, b: usize, rough_a_from_b: &Pose) -> Option<Join> {
        Some(self.join(self.seam_near([a, b], rough_a_from_b)?))
    }

    /// It is asked only of seams that were not proposed.
    fn seat(&self, a: usize, b: usize, a_from_b: &Pose) -> Option<Join> {
        Some(self.join(passed_over(self.seam_near([a, b], a_from_b)?)))
    }

    fn overlaps(&self, _: usize, _: usize, a_from_b: &Pose) -> bool {
        self.offset(a_from_b).xy().amax() < 1.0 - 2.0 * TOLERANCE
    }

    /// Loops have been counted already, so a further seam is made with the first and adds nothing.
    fn support(&self, _: &Join) -> f64 {
        f64::EPSILON
    }

    fn has_laid_out(&self) -> bool {
        true
    }
}
