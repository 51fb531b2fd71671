//! Seating what the expert has set down roughly.

use rayon::prelude::*;

use super::merger::at;
use super::{Assembler, is_sound};
use crate::join::probability;
use crate::{Join, Matcher, Pose};

/// How far apart, in tolerances, two pieces' balls may be and still be tried.
const REACH_IN_TOLERANCES: f64 = 3.0;
/// Only the nearest pairs are snapped, and only the best of those begin a merger.
const MOST_PAIRS: usize = 8;
const MOST_MERGERS: usize = 3;

#[derive(Clone, Debug, PartialEq)]
pub struct Snapped {
    /// To be put before each moving piece's pose.
    pub motion: Pose,
    pub probability: f64,
    /// Each has a fixed piece as `a`, and the pose that `motion` gives.
    pub joins: Vec<Join>,
}

impl<M: Matcher> Assembler<M> {
    /// Seats some pieces, as one, against others. All the poses are in one frame. `None` if they seat nowhere near
    /// without overlap.
    pub fn snap(&self, fixed: &[(usize, Pose)], moving: &[(usize, Pose)]) -> Option<Snapped> {
        let (bench, still) = (self.bench(), Pose::identity());
        let pairs = fixed.iter().flat_map(|one| moving.iter().map(move |other| [*one, *other]));
        if !pairs.into_iter().all(|pair| is_sound(bench.matcher, pair.map(|one| one.0), Some(&at(&pair, &still)))) {
            return None;
        }
        let mut meetings = bench.meetings([fixed, moving], &still, REACH_IN_TOLERANCES);
        let remoteness = |pair: &[(usize, Pose); 2]| {
            let [one, other] = pair.map(|(piece, _)| self.seats.balls[piece]);
            (one.centre - at(pair, &still) * other.centre).norm() / (one.radius + other.radius)
        };
        meetings.sort_by(|one, other| remoteness(one).total_cmp(&remoteness(other)));
        meetings.truncate(MOST_PAIRS);
        let snap = |pair: &[(usize, Pose); 2]| {
            Some((self.matcher.snap(pair[0].0, pair[1].0, &at(pair, &still))?, pair.map(|one| one.1)))
        };
        let mut seats: Vec<_> = meetings.par_iter().filter_map(snap).collect();
        seats.sort_by(|one, other| other.0.probability.total_cmp(&one.0.probability));
        let mergers = seats.iter().filter_map(|(join, poses)| bench.merger(join, *poses, [fixed, moving]));
        let best = mergers.take(MOST_MERGERS).max_by(|one, other| one.log_odds.total_cmp(&other.log_odds))?;

        let probability = probability(best.log_odds.min(best.ceiling));
        let find = |among: &[(usize, Pose)], piece| among.iter().find(|one| one.0 == piece).copied();
        let placed = |join: Join| {
            let a_from_b = at(&[find(fixed, join.a)?, find(moving, join.b)?], &best.motion);
            Some(Join { a_from_b, probability, ..join })
        };
        Some(Snapped { motion: best.motion, probability, joins: best.explained().filter_map(placed).collect() })
    }
}
