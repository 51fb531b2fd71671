//! A seam as a sequence, for the judge to read. It runs well past the seam's ends, where the outlines part.
//!
//! Each sample holds the same measures of both rims. None changes in a mirror, so the sequence means the same read
//! backwards, or with its two halves exchanged.

use super::face::Face;
use super::fit::{Seat, touch, unevenness};
use super::motion::{Motion, Planar, dot, unit};
use super::pair::Pair;
use super::shape::Touches;
use super::tally::norm;
use crate::network::{Profile, log};

const MEASURES: usize = 14;
/// There is one at every second point of a rim, so they reach about 90 units either way from the seam's middle.
const SAMPLES: isize = 46;
/// A rim that has met nothing counts as this far away.
const FARTHEST: f32 = 28.0;

/// One rim, with the seam's place in its own frame.
struct Bank<'a> {
    own: &'a Face,
    other: &'a Face,
    other_from_own: Motion,
    centre: Planar,
    /// Square to the seam's chord, towards the other piece.
    across: Planar,
    gap: f32,
    /// The product of the two pieces' contrasts.
    contrast: f32,
}

pub fn profile(pair: &Pair, seat: &Seat, touches: &Touches) -> Profile {
    let ((on_b, middle), b_from_a) = (touches[touches.len() / 2], seat.a_from_b.inverse());
    let across = unit(touches[touches.len() - 1].1.place - touches[0].1.place) * Planar::I;
    let middles = touches.iter().map(|(_, touch)| touch.place - touch.normal * (touch.distance / 2.0));
    let centre = middles.sum::<Planar>() / touches.len() as f32;
    let (gap, contrast) = (seat.gap, norm(pair.a.palette.spread) * norm(pair.b.palette.spread));
    let a = Bank { own: pair.a, other: pair.b, other_from_own: b_from_a, centre, across, gap, contrast };
    let (centre, across) = (b_from_a * centre, -b_from_a.turn * across);
    let b = Bank { own: pair.b, other: pair.a, other_from_own: seat.a_from_b, centre, across, gap, contrast };
    let sample = |ahead: isize| [a.measures(middle.on_a - ahead), b.measures(on_b + ahead)];
    let samples: Vec<_> = (1 - SAMPLES..SAMPLES).step_by(2).map(sample).collect();
    Profile::new(2 * MEASURES, samples.as_flattened().as_flattened())
}

impl Bank<'_> {
    /// Each is of about unit size.
    fn measures(&self, index: isize) -> [f32; MEASURES] {
        let (own, point) = (self.own, self.own.rim.at(index));
        let bend = |face: &Face, at: isize| 3.0 * face.rim.turning(at - 1, at + 1);
        let bump = |offset: isize| super::curve::round(&own.bumps, own.mark(index).edge as isize + offset)[0].abs();
        let alone = [
            bend(own, index),
            (dot(point.place - self.centre, self.across) + self.gap / 2.0) / 15.0,
            dot(point.normal, self.across),
            log((-2..=2).map(bump).sum(), 0.2),
            (point.normal * own.grain[0].conj()).powi(4).re * own.clarity.min(1.0),
        ];
        let mut all = [0.0; MEASURES];
        all[..alone.len()].copy_from_slice(&alone);
        all[alone.len()..].copy_from_slice(&self.facing(index, bend));
        all
    }

    /// Of a point and what lies across the gap from it.
    fn facing(&self, index: isize, bend: impl Fn(&Face, isize) -> f32) -> [f32; 9] {
        let remoteness = |distance: f32| 1.5 * ((distance.clamp(-4.0, FARTHEST) + 5.0) / (self.gap + 5.0)).ln() - 1.0;
        let Some(touch) = touch(&self.other.rim, self.other_from_own, self.own.rim.at(index)) else {
            return std::array::from_fn(|at| if at == 0 { remoteness(FARTHEST) } else { 0.0 });
        };
        let miss = (touch.distance - self.gap) / unevenness(self.gap);
        let nearness = touch.weight() / (1.0 + (miss / 2.5).powi(4));
        let (ours, theirs) = (self.own.look(index), self.other.look(touch.on_a));
        let product = |one: [f32; 3], other: [f32; 3]| (0..3).map(|at| one[at] * other[at]).sum::<f32>();
        let step = norm([0, 1, 2].map(|at| ours.colours[1][at] - theirs.colours[1][at]));
        let soft = |value: f32| value / (1.0 + value.abs() / 3.0);
        [
            remoteness(touch.distance),
            if touch.distance < FARTHEST { touch.coherence } else { 0.0 },
            nearness,
            nearness * 2.0 * miss,
            nearness * bend(self.other, touch.on_a),
            nearness * soft(product(ours.colours[1], theirs.colours[1]) / self.contrast),
            nearness * log(step / self.contrast.sqrt(), 0.1),
            nearness * 3.0 * dot(ours.line * self.other_from_own.turn.powi(2), theirs.line),
            nearness * soft(2.0 * product(ours.details[3], theirs.details[3])),
        ]
    }
}
