//! The solid pieces of a find, as the assembler sees them.

use rayon::prelude::*;
use selvedge_geometry::{Cancelled, Progress};

use super::SolidError;
use super::body::{Body, Couple};
use super::fit::Fit;
use super::piece::{Piece, common_unit};
use super::search::{Effort, Trial};
use super::shortlist::Pairs;
use super::surfel::{Motion, Place};
use crate::join::probability;
use crate::ranking::{Quota, best_first};
use crate::{Ball, Join, Matcher, Pose};

/// Two poses that put a seam within this many units are one join.
const TOLERANCE: f32 = 2.0;
/// So few pieces are searched thoroughly.
const FEW_PIECES: usize = 6;
const PIECES_IN_TRAINING: f64 = 11.0;
/// The log odds against two pieces' seating by chance just where other joins put them.
const COINCIDENCE: f64 = 5.0;
/// A join below these log odds is proposed only to give a piece enough suggestions.
const LEAST_LOG_ODDS: f64 = -6.0;
const FEWEST_FOR_A_PIECE: usize = 10;
/// Two bodies overlap when more hull points than this lie this deep.
const OVERLAP: (usize, f32) = (2, TOLERANCE + 1.0);

pub struct SolidMatcher {
    pub(super) bodies: Vec<Body>,
    unit: f64,
}

impl SolidMatcher {
    /// The pieces' scans must share a unit. Each piece's frame is that of its scan.
    pub fn new(pieces: Vec<Piece>, progress: &Progress) -> Result<Self, SolidError> {
        let unit = common_unit(&pieces.iter().collect::<Vec<_>>())?;
        progress.report("Finding the breaks", 0.0)?;
        let body = |piece: Piece| progress.check().map(|()| Body::new(&piece, unit));
        Ok(Self { bodies: pieces.into_par_iter().map(body).collect::<Result<_, _>>()?, unit })
    }

    /// The smaller body does the moving. Runs `work` that way round, and tells its answer as `b` against `a`.
    fn either_way(
        &self,
        [a, b]: [usize; 2],
        a_from_b: &Pose,
        work: impl Fn(Couple, Motion) -> Option<Fit>,
    ) -> Option<Join> {
        let couple = Couple { fixed: self.bodies.get(a)?, moving: self.bodies.get(b)? };
        if self.moves(a, b) {
            return self.either_way([b, a], &a_from_b.inverse(), work).map(|join| join.reversed());
        }
        let motion =
            Some(couple.motion_between_frames(a_from_b)).filter(|motion| motion.to_homogeneous().sum().is_finite())?;
        Some(self.in_this_find(couple.join([a, b], &work(couple, motion)?)))
    }

    /// The more pieces there are, the less likely it is beforehand that any two are neighbours.
    fn log_crowding(&self) -> f64 {
        (self.count() as f64 / PIECES_IN_TRAINING).ln().max(0.0)
    }

    fn in_this_find(&self, join: Join) -> Join {
        Join { probability: probability(join.log_odds() - self.log_crowding()), ..join }
    }

    pub(super) fn moves(&self, one: usize, other: usize) -> bool {
        (self.bodies[one].area, one) < (self.bodies[other].area, other)
    }
}

impl Matcher for SolidMatcher {
    fn count(&self) -> usize {
        self.bodies.len()
    }

    fn ball(&self, piece: usize) -> Ball {
        let body = &self.bodies[piece];
        Ball { centre: body.in_scan(&Place::origin()), radius: f64::from(body.radius) * self.unit }
    }

    fn tolerance(&self) -> f64 {
        f64::from(TOLERANCE) * self.unit
    }

    fn propose(&self, progress: &Progress) -> Result<Vec<Join>, Cancelled> {
        let count = self.count();
        let effort = if count <= FEW_PIECES { Effort::THOROUGH } else { Effort::USUAL };
        let fits = |pair: [usize; 2], couple: Couple, trials: &[Trial]| {
            couple.fits(trials, &effort).iter().map(|fit| self.in_this_find(couple.join(pair, fit))).collect::<Vec<_>>()
        };
        let search = |pairs: &Pairs| Ok(self.over_pairs(pairs, &effort, "Matching breaks", progress, fits)?.concat());
        let joins = best_first(self.over_likely_pairs(progress, search)?, |join| join.probability);
        let mut quota = Quota::new(count, FEWEST_FOR_A_PIECE);
        Ok(joins
            .into_iter()
            .filter(|join| quota.admits([join.a, join.b]) || join.log_odds() > LEAST_LOG_ODDS)
            .collect())
    }

    fn snap(&self, a: usize, b: usize, rough_a_from_b: &Pose) -> Option<Join> {
        self.either_way([a, b], rough_a_from_b, |couple, start| couple.snap(&start))
    }

    fn seat(&self, a: usize, b: usize, a_from_b: &Pose) -> Option<Join> {
        self.either_way([a, b], a_from_b, |couple, start| couple.seat(start))
    }

    fn overlaps(&self, a: usize, b: usize, a_from_b: &Pose) -> bool {
        let couple = Couple { fixed: &self.bodies[a], moving: &self.bodies[b] };
        let motion = couple.motion_between_frames(a_from_b);
        // A thin wall is never deep, so there it is the number of points inside that tells.
        let weight = |depth: f32| {
            if depth > OVERLAP.1 {
                1.0
            } else if depth > 1.2 {
                0.2
            } else {
                0.0
            }
        };
        let inside = couple.depths(&motion).chain(couple.swapped().depths(&motion.inverse())).map(weight).sum::<f32>();
        inside > 2.0 * OVERLAP.0 as f32
    }

    fn support(&self, contact: &Join) -> f64 {
        (contact.log_odds() + self.log_crowding() + COINCIDENCE).max(-1.0)
    }
}
