//! The flat matcher, as the assembler and the window see it.

use std::sync::Arc;

use nalgebra::{Point3, Vector3};
use rayon::prelude::*;
use selvedge_geometry::{Cancelled, Progress, median};

use super::fit::{Seat, WIDEST_GAP, touch};
use super::judge::{self, Judged, Scorers, most_without_threads};
use super::motion::{Motion, in_plane, in_space};
use super::pair::Pair;
use super::piece::Piece;
use super::propose::{Candidate, Effort, PROPOSED_A_PIECE, fits, leaders};
use super::sides::{Pairing, Sides};
use super::survey::Condition;
use super::{pressing, shape};
use crate::join::probability;
use crate::{Ball, Cue, InLine, Join, Matcher, Pose, Push, Spot};

const SMALL_FIND: usize = 100;
const SPOTS: usize = 12;
/// A further seam's support: a constant, and a slope by its log odds and by its length. They follow a logistic fit to the
/// contacts of right and wrong mergers in generated finds.
const SUPPORT: [f64; 3] = [4.4, 0.55, 0.012];
const LEAST_SUPPORT: f64 = -1.5;
/// Most edges have a partner, so each of a join's two is usually contested about fourfold.
const RIVALRY: f64 = 2.8;
/// From the joins and suggestions of about a hundred generated finds that were not learnt from.
const OPTIMISM: f64 = 0.6;
/// A cloth's opposite edges are both straight and share their threads, so a seam like that loses these log odds.
const SELVEDGE_COST: f32 = 3.0;
/// How far a snap may carry a piece, in units and radians.
const SNAP_REACH: f32 = 25.0;
const SNAP_TURN: f32 = 0.55;

/// A piece's frame is its picture's pixel coordinates, with x to the right and y down, times its `pixel_size`.
pub struct FlatMatcher {
    pub(super) sides: Vec<Sides>,
    pixel_sizes: Vec<f64>,
    /// The length of a unit.
    pub(super) unit: f64,
    pub(super) kinships: Vec<f32>,
    pub(super) condition: Condition,
    pub(super) scorers: Arc<Scorers>,
}

impl FlatMatcher {
    pub fn new(pieces: Vec<Piece>, progress: &Progress) -> Result<Self, Cancelled> {
        Self::unsurveyed(&pieces, progress)?.with_scorers(Scorers::built_in(), progress)
    }

    /// It has no scorers yet, and so can only give lessons for the sieve.
    pub fn unsurveyed(pieces: &[Piece], progress: &Progress) -> Result<Self, Cancelled> {
        progress.report("Tracing edges", 0.0)?;
        let pixel_sizes = pixel_sizes(pieces);
        let areas = pieces.iter().zip(&pixel_sizes).map(|(piece, size)| f64::from(piece.front.area) * size * size);
        let unit = (areas.sum::<f64>() / pieces.len().max(1) as f64).sqrt().max(f64::MIN_POSITIVE) / 100.0;
        let prepare = |(piece, &size)| progress.check().map(|()| Sides::new(piece, size, unit));
        let sides = pieces.par_iter().zip(&pixel_sizes).map(prepare).collect::<Result<_, _>>()?;
        let matcher =
            Self { sides, pixel_sizes, unit, kinships: vec![], condition: Condition::UNKNOWN, scorers: Arc::default() };
        let kinships = (0..pieces.len()).into_par_iter().map(|piece| matcher.kinship(piece)).collect();
        Ok(Self { kinships, ..matcher })
    }

    pub fn with_scorers(self, scorers: Arc<Scorers>, progress: &Progress) -> Result<Self, Cancelled> {
        progress.report("Measuring wear", 0.5)?;
        let matcher = Self { scorers, ..self };
        Ok(Self { condition: matcher.survey(progress)?, ..matcher })
    }

    /// In metres. Where a piece's is unknown it is the median of those known, and 1 if none is.
    pub fn pixel_size(&self, piece: usize) -> f64 {
        self.pixel_sizes[piece]
    }

    /// The usual width of what wear has taken from between two neighbours.
    pub fn gap(&self) -> f64 {
        f64::from(self.condition.gap) * self.unit
    }

    pub(super) fn pair(&self, pairing: Pairing) -> Pair<'_> {
        let [a, b] = pairing.sides(&self.sides);
        Pair::new(&a.face, &b.face)
    }

    pub(super) fn pose(&self, pairing: Pairing, a_from_b: Motion) -> Pose {
        let [a, b] = pairing.sides(&self.sides);
        a.piece_from_face * a_from_b.pose(self.unit) * b.piece_from_face.inverse()
    }

    /// Which faces a pose shows, and how it sets them together.
    fn facing(&self, a: usize, b: usize, a_from_b: &Pose) -> Option<(Pairing, Motion)> {
        let is_one_over = (a_from_b * Vector3::z()).z < 0.0;
        let pairing = (a.max(b) < self.sides.len()).then(|| Pairing::of(&self.sides, a, b, is_one_over))??;
        let [a, b] = pairing.sides(&self.sides);
        Some((pairing, Motion::of(&a.piece_from_face.inv_mul(&(a_from_b * b.piece_from_face)), self.unit)))
    }

    pub(super) fn join(&self, pairing: Pairing, seat: &Seat, log_odds: f32, cues: Vec<Cue>) -> Join {
        let [a, b] = pairing.sides(&self.sides);
        let spot = |number: usize| {
            let point = b.face.rim.at(seat.seam.start + ((2 * number + 1) * seat.seam.len() / (2 * SPOTS)) as isize);
            let place = in_space(seat.a_from_b * (point.place + point.normal * (seat.gap / 2.0))) * self.unit;
            Spot {
                place: a.piece_from_face * Point3::from(place),
                normal: a.piece_from_face * in_space(-seat.a_from_b.turn * point.normal),
            }
        };
        let ([a, b], seam) = (pairing.pieces, (0..SPOTS).map(spot).collect());
        Join {
            a,
            b,
            a_from_b: self.pose(pairing, seat.a_from_b),
            probability: probability(log_odds.into()),
            cues,
            seam,
        }
    }

    fn proposal(&self, Candidate { pairing, seat, log_odds }: Candidate<Judged>) -> Join {
        self.join(pairing, &seat.seat, log_odds - SELVEDGE_COST * seat.straightness, seat.cues)
    }

    fn tolerance_in_units(&self) -> f32 {
        3.0 + 0.7 * self.condition.gap
    }
}

/// Where a piece's is unknown it is the median of those known, and 1 if none is.
pub fn pixel_sizes(pieces: &[Piece]) -> Vec<f64> {
    let mut known: Vec<_> = pieces.iter().filter_map(|piece| piece.metres_per_pixel).collect();
    known.sort_by(f64::total_cmp);
    let usual = known.get(known.len() / 2).copied().unwrap_or(1.0);
    pieces.iter().map(|piece| piece.metres_per_pixel.unwrap_or(usual)).collect()
}

impl Matcher for FlatMatcher {
    fn count(&self) -> usize {
        self.sides.len()
    }

    fn ball(&self, piece: usize) -> Ball {
        let front = &self.sides[piece].front;
        Ball { centre: front.piece_from_face * Point3::origin(), radius: f64::from(front.face.radius) * self.unit }
    }

    fn tolerance(&self) -> f64 {
        f64::from(self.tolerance_in_units()) * self.unit
    }

    fn propose(&self, progress: &Progress) -> Result<Vec<Join>, Cancelled> {
        let effort = if self.sides.len() <= SMALL_FIND { Effort::THOROUGH } else { Effort::USUAL };
        let best = leaders(self.candidates(effort, progress)?, self.sides.len(), PROPOSED_A_PIECE);
        Ok(best.into_iter().map(|candidate| self.proposal(candidate)).collect())
    }

    fn in_line(&self, progress: &Progress) -> Result<Vec<InLine>, Cancelled> {
        self.follow_threads(progress)
    }

    fn snap(&self, a: usize, b: usize, rough_a_from_b: &Pose) -> Option<Join> {
        let (pairing, rough) = self.facing(a, b, rough_a_from_b)?;
        let pair = self.pair(pairing);
        let guessed = fits(&pair, Effort::USUAL, None, |guess| {
            guess.a_from_b.is_near(rough, guess.middle, SNAP_REACH, SNAP_TURN)
        });
        let starts = guessed
            .into_iter()
            .map(|seat| (seat, 0.0))
            .chain([(Seat::anywhere(&pair, rough, self.condition.gap), 8.0)]);
        let judged = starts.filter_map(|(seat, slack)| self.judged(pairing, &pair, seat, slack));
        judged.max_by(|one, other| one.log_odds.total_cmp(&other.log_odds)).map(|best| self.proposal(best))
    }

    fn seat(&self, a: usize, b: usize, a_from_b: &Pose) -> Option<Join> {
        let (pairing, motion) = self.facing(a, b, a_from_b)?;
        let ([one, other], reach) = (pairing.sides(&self.sides), WIDEST_GAP.min(5.0 + 1.5 * self.condition.gap));
        let touches = other.face.rim.points.iter().filter_map(|&point| touch(&one.face.rim, motion, point));
        let mut gaps: Vec<_> =
            touches.filter(|at| at.coherence > 0.6 && at.distance < reach).map(|at| at.distance).collect();
        let gap = (gaps.len() > 3).then(|| median(&mut gaps).max(0.0))?;
        let pair = self.pair(pairing);
        let seat = Seat::anywhere(&pair, motion, gap);
        self.judged(pairing, &pair, seat, self.tolerance_in_units() / 3.0).map(|judged| self.proposal(judged))
    }

    fn pushes(&self, a: usize, b: usize, a_from_b: &Pose, reach: f64) -> Vec<Push> {
        let Some((pairing, motion)) = self.facing(a, b, a_from_b) else { return Vec::new() };
        pressing::pushes(pairing.sides(&self.sides), motion, self.condition.gap, (reach / self.unit) as f32, self.unit)
    }

    /// Once one seam is made, the grain and the threads of the next agree whether it is right or not. So only about half
    /// of its log odds count, and none that its threads gave it.
    fn support(&self, contact: &Join) -> f64 {
        let length: f64 = contact.seam.windows(2).map(|pair| (pair[1].place - pair[0].place).norm() / self.unit).sum();
        let log_odds = (contact.log_odds() + f64::from(self.crowding())).min(most_without_threads(&contact.cues));
        let support = (SUPPORT[0] + SUPPORT[1] * log_odds + SUPPORT[2] * length).max(LEAST_SUPPORT);
        // Along one straight edge every further piece meets too, as it does between a cloth's opposite edges.
        let places: Vec<_> = contact.seam.iter().map(|spot| in_plane(spot.place.coords / self.unit)).collect();
        support.min(support * f64::from(1.0 - shape::straightness_of(&places, self.condition.gap)))
    }

    fn ceiling(&self, join: &Join, groups: [&[(usize, Pose)]; 2], a_from_groups: [Pose; 2]) -> f64 {
        self.log_odds_of_a_tear(join, groups, a_from_groups).map_or(f64::INFINITY, f64::from)
    }

    fn is_pliable(&self) -> bool {
        true
    }

    fn crowding_among(&self, count: usize) -> f64 {
        judge::crowding_among(count).into()
    }

    fn rivalry(&self) -> f64 {
        RIVALRY
    }

    fn optimism(&self) -> f64 {
        OPTIMISM
    }

    fn overlaps(&self, a: usize, b: usize, a_from_b: &Pose) -> bool {
        // By the fronts alone, since the expert may turn over any piece.
        pressing::overlap([a, b].map(|piece| &self.sides[piece].front), a_from_b, self.unit)
    }
}
