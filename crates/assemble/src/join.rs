//! What a matcher says of two pieces.

use nalgebra::{Isometry3, Point3, Vector3};

/// A flat piece lies in z = 0, and turning it over is a half turn about an axis in that plane.
pub type Pose = Isometry3<f64>;

/// No match is surer than this many nats, so that two certainties can still be compared.
const MOST_LOG_ODDS: f64 = 30.0;
/// A short or straight seam hardly moves when a piece swings about it, so a turn has a limit of its own, in radians.
const WIDEST_TURN: f64 = 0.25;

/// One way of setting piece `b` against piece `a`.
#[derive(Clone, Debug, PartialEq)]
pub struct Join {
    pub a: usize,
    pub b: usize,
    pub a_from_b: Pose,
    /// The chance that the join is right, as the matcher was calibrated.
    pub probability: f64,
    pub cues: Vec<Cue>,
    /// A dozen or so places spread over where the two meet, in `a`'s frame. They hold the pose when a group is refined,
    /// and tell which joins compete for one edge.
    pub seam: Vec<Spot>,
}

/// Two pieces that the same threads run through.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct InLine {
    pub a: usize,
    pub b: usize,
    /// It puts the shared threads in line. How far apart the pieces lie along them, and which comes first, is unknown.
    pub a_from_b: Pose,
    /// The way those threads run, in `a`'s frame.
    pub along: Vector3<f64>,
    pub probability: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spot {
    pub place: Point3<f64>,
    /// Of unit length, across the seam. The pieces are held firmly this way, and loosely along the seam.
    pub normal: Vector3<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cue {
    pub kind: CueKind,
    /// From -1, which speaks firmly against the join, through 0, which says nothing, to 1.
    pub strength: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum CueKind {
    /// The edges have the same shape.
    Outline,
    Colour,
    /// Lines and figures run on across the gap.
    Motif,
    /// The threads run the same way, at the same count.
    Grain,
    /// The very same threads run through both.
    Threads,
    /// Creases and ridges run on, or two broken faces have the same bumps.
    Relief,
    /// Two broken faces touch widely.
    Contact,
    /// The original surface runs on across the break.
    Surface,
    /// Other pieces meet as well when these two do.
    Neighbours,
}

impl Join {
    /// The same join, told from the other piece.
    pub fn reversed(&self) -> Self {
        let b_from_a = self.a_from_b.inverse();
        let seam = self.seam.iter().map(|spot| Spot { place: b_from_a * spot.place, normal: b_from_a * spot.normal });
        Self { a: self.b, b: self.a, a_from_b: b_from_a, seam: seam.collect(), ..self.clone() }
    }

    pub fn log_odds(&self) -> f64 {
        log_odds(self.probability)
    }

    /// Whether another pose of `b` is much the same, with the seam moved by no more than `reach`.
    pub fn is_near(&self, a_from_b: &Pose, reach: f64) -> bool {
        let cosine = self.a_from_b.rotation.coords.dot(&a_from_b.rotation.coords).abs();
        cosine > (WIDEST_TURN / 2.0).cos() && self.shift_to(a_from_b) <= reach
    }

    /// How far another pose of `b` moves the seam, as a root mean square.
    pub fn shift_to(&self, a_from_b: &Pose) -> f64 {
        let change = a_from_b * self.a_from_b.inverse();
        let squares: f64 = self.seam.iter().map(|spot| (change * spot.place - spot.place).norm_squared()).sum();
        (squares / self.seam.len().max(1) as f64).sqrt()
    }
}

pub(crate) fn log_odds(probability: f64) -> f64 {
    let log_odds = (probability / (1.0 - probability)).ln();
    if log_odds.is_nan() { -MOST_LOG_ODDS } else { log_odds.clamp(-MOST_LOG_ODDS, MOST_LOG_ODDS) }
}

pub(crate) fn probability(log_odds: f64) -> f64 {
    1.0 / (1.0 + (-log_odds.clamp(-MOST_LOG_ODDS, MOST_LOG_ODDS)).exp())
}
