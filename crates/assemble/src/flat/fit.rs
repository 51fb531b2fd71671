//! ICP between two outlines that need not touch. It solves for the pose and for the gap together.
//!
//! Each pair of points is weighed by the coherence of their normals: those of the outlines, which should be opposed, and
//! those of the relief, which should agree. The distance is taken along the mean normal (Rusinkiewicz, 2019).

use std::ops::Range;

use nalgebra::{Matrix4, Vector4};

use super::motion::{Motion, Planar, cross, dot, length};
use super::pair::Pair;
use super::rim::{Rim, RimPoint};
use super::search::Guess;

const MOST_ROUNDS: usize = 6;
const SHORTEST_SEAM: f32 = 8.0;
pub const WIDEST_GAP: f32 = 14.0;
/// A point must fit better than this to lengthen the seam.
const BREAK_EVEN: f32 = 0.4;
/// Wear is alike over about this length, so nearer points tell nothing new.
const WEAR_LENGTH: f32 = 6.0;
/// Below this gap the outlines' finest detail still matches.
const FRESH_GAP: f32 = 1.8;

#[derive(Clone)]
pub struct Seat {
    pub a_from_b: Motion,
    pub gap: f32,
    /// The points of `b`'s rim that lie along `a`.
    pub seam: Range<isize>,
}

/// A point of `b`'s outline, and the nearest of `a`'s.
#[derive(Clone, Copy)]
pub struct Touch {
    pub on_a: isize,
    /// In `a`'s frame.
    pub place: Planar,
    /// From `a` towards `b`.
    pub normal: Planar,
    pub distance: f32,
    /// 1 where the normals are opposed.
    pub coherence: f32,
}

/// Something other than the outlines that says where `b` should be.
#[derive(Clone, Copy)]
pub struct Pull {
    /// On `b`.
    pub place: Planar,
    /// Where it should go in `a`'s frame. Only the part along `way` counts.
    pub goal: Planar,
    pub way: Planar,
    pub deviation: f32,
}

#[derive(Clone, Copy)]
pub struct Aim<'a> {
    pub gap: f32,
    pub gap_deviation: f32,
    /// How far the start may be off.
    pub slack: f32,
    pub pulls: &'a [Pull],
}

/// How much a gap varies along a seam.
pub fn unevenness(gap: f32) -> f32 {
    0.9 + 0.3 * gap
}

#[inline(always)]
pub fn touch(rim: &Rim, a_from_b: Motion, point: RimPoint) -> Option<Touch> {
    let place = a_from_b * point.place;
    let on_a = rim.nearest(place)?;
    let (ours, theirs) = (rim.points[on_a], a_from_b.turn * point.normal);
    let coherence = -dot(ours.normal, theirs);
    let normal = if coherence > 0.0 { (ours.normal - theirs) / (2.0 + 2.0 * coherence).sqrt() } else { ours.normal };
    let step = place - ours.place;
    let distance =
        if cross(step, normal).abs() < 3.0 { dot(step, normal) } else { length(step).copysign(dot(step, ours.normal)) };
    Some(Touch { on_a: on_a as isize, place, normal, distance, coherence })
}

impl Touch {
    pub fn weight(&self) -> f32 {
        ((self.coherence - 0.3) * 2.0).clamp(0.0, 1.0)
    }
}

impl Seat {
    pub fn guessed(pair: &Pair, guess: &Guess) -> Option<Self> {
        let rim = &pair.b.rim;
        let (from, to) = (rim.nearest(guess.ends[0])? as isize, rim.nearest(guess.ends[1])? as isize);
        Some(Self {
            a_from_b: guess.a_from_b,
            gap: guess.gap,
            seam: from..from + (to - from).rem_euclid(rim.count()) + 1,
        })
    }

    /// With its seam still to be found. The search begins on the far side, so that the seam is not cut in two.
    pub fn anywhere(pair: &Pair, a_from_b: Motion, gap: f32) -> Self {
        let rim = &pair.b.rim;
        let remoteness = |&index: &isize| {
            let place = a_from_b * rim.at(index).place;
            pair.a.rim.distance(place) + 1e-3 * length(place)
        };
        let far =
            (0..rim.count()).step_by(4).map(|index| (remoteness(&index), index)).max_by(|a, b| a.0.total_cmp(&b.0));
        let far = far.map_or(0, |far| far.1);
        Self { a_from_b, gap, seam: far..far + rim.count() }
    }

    /// The middle of the seam, on `b`.
    pub fn middle(&self, pair: &Pair) -> Planar {
        pair.b.rim.at((self.seam.start + self.seam.end) / 2).place
    }

    pub fn is_near(&self, other: &Self, pair: &Pair) -> bool {
        self.a_from_b.is_near(other.a_from_b, self.middle(pair), 2.5 + 0.5 * self.gap.max(other.gap), 0.1)
    }

    pub fn touches(&self, pair: &Pair) -> Vec<(isize, Touch)> {
        self.seam
            .clone()
            .filter_map(|index| Some((index, touch(&pair.a.rim, self.a_from_b, pair.b.rim.at(index))?)))
            .collect()
    }

    /// `None` if the two do not come to lie along each other.
    pub fn fitted(mut self, pair: &Pair, aim: Aim) -> Option<Self> {
        let (mut touches, mut slack) = (Vec::with_capacity(128), aim.slack);
        let mut grain = pair.grain_turn(self.a_from_b.turn);
        for round in 0..MOST_ROUNDS {
            self.find_seam(pair, unevenness(self.gap) + slack, &mut touches)?;
            if round == 2 {
                grain = pair.grain_turn(self.a_from_b.turn);
            }
            let moved = self.step(&touches, pair.b.rim.step, unevenness(self.gap) + slack, grain, aim)?;
            if moved + slack < 0.15 * unevenness(self.gap) {
                break;
            }
            slack *= 0.4;
        }
        self.find_seam(pair, unevenness(self.gap), &mut touches)?;
        Some(self)
    }

    /// Where the edges are fresh, fits their finest detail too.
    pub fn polished(mut self, pair: &Pair, aim: Aim) -> Self {
        for _ in 0..if self.gap < FRESH_GAP { 2 } else { 0 } {
            let points = self.seam.clone().map(|index| pair.b.edge.points[pair.b.mark(index).edge]);
            let touches: Vec<_> = points
                .filter_map(|point| touch(&pair.a.edge, self.a_from_b, point))
                .map(|touch| (touch, touch.weight()))
                .collect();
            self.step(&touches, pair.b.rim.step, unevenness(self.gap) / 2.0, pair.grain_turn(self.a_from_b.turn), aim);
        }
        self
    }

    /// The run of points that fits best, by Kadane's method. It leaves them in `touches`, with their weights.
    fn find_seam(&mut self, pair: &Pair, tolerance: f32, touches: &mut Vec<(Touch, f32)>) -> Option<()> {
        let (a, b) = (pair.a, pair.b);
        let margin = b.rim.steps(16.0).min((b.rim.count() - self.seam.len() as isize) / 2);
        let (first, mut from, mut sum, mut best) = (self.seam.start - margin, 0, 0.0, (0.0, 0..0));
        let nothing = Touch { on_a: 0, place: Planar::ZERO, normal: Planar::ONE, distance: 1e3, coherence: 0.0 };
        touches.clear();
        for (at, index) in (first..self.seam.end + margin).enumerate() {
            let touch = touch(&a.rim, self.a_from_b, b.rim.at(index)).unwrap_or(nothing);
            let mut weight =
                if a.mark(touch.on_a).is_finished || b.mark(index).is_finished { 0.0 } else { touch.weight() };
            sum += weight / (1.0 + ((touch.distance - self.gap) / (1.3 * tolerance)).powi(4)) - BREAK_EVEN;
            if a.has_relief && b.has_relief {
                let lean = a.look(touch.on_a).slope - self.a_from_b.turn * b.look(index).slope;
                weight *= 0.6 + 0.4 / (1.0 + lean.norm_sqr());
            }
            touches.push((touch, weight));
            if sum <= 0.0 {
                (from, sum) = (at + 1, 0.0);
            } else if sum > best.0 {
                best = (sum, from..at + 1);
            }
        }
        self.seam = first + best.1.start as isize..first + best.1.end as isize;
        touches.truncate(best.1.end);
        touches.drain(..best.1.start);
        (touches.len() > 3 && touches.len() as f32 * b.rim.step >= SHORTEST_SEAM).then_some(())
    }

    /// One Gauss–Newton step in the turn, the shift and the gap. Returns how far it went.
    fn step(
        &mut self,
        touches: &[(Touch, f32)],
        spacing: f32,
        tolerance: f32,
        grain: (Planar, f32),
        aim: Aim,
    ) -> Option<f32> {
        let pivot = touches.get(touches.len() / 2)?.0.place;
        let (mut stiffness, mut force) = (Matrix4::<f32>::zeros(), Vector4::zeros());
        let mut spring = |response: Vector4<f32>, stretch: f32, weight: f32| {
            stiffness += (response * weight) * response.transpose();
            force -= response * (stretch * weight);
        };
        let response =
            |place: Planar, way: Planar, of_gap: f32| Vector4::new(cross(place - pivot, way), way.re, way.im, of_gap);
        let misses = touches.iter().map(|(touch, _)| (touch.distance - self.gap).abs().min(tolerance));
        let noise = 0.15 + 1.3 * misses.sum::<f32>() / touches.len() as f32;
        for (touch, weight) in touches {
            let miss = touch.distance - self.gap;
            let weight = weight / (1.0 + (miss / tolerance).powi(2)) * spacing / (WEAR_LENGTH * noise * noise);
            spring(response(touch.place, touch.normal, -1.0), miss, weight);
        }
        for pull in aim.pulls {
            let place = self.a_from_b * pull.place;
            spring(response(place, pull.way, 0.0), dot(place - pull.goal, pull.way), pull.deviation.powi(-2));
        }
        // A grain that agrees by a half is trusted to two degrees.
        spring(Vector4::x(), cross(grain.0, self.a_from_b.turn), grain.1.powi(3) * 8.0 / 2_f32.to_radians().powi(2));
        spring(Vector4::w(), self.gap - aim.gap, aim.gap_deviation.powi(-2));
        // A straight seam must not run away along itself.
        stiffness += Matrix4::from_diagonal(&Vector4::new(30.0, 0.03, 0.03, 0.0));
        let mut step = stiffness.cholesky()?.solve(&force);
        if self.gap + step.w < 0.0 {
            // The pieces touch: solve again with the gap held shut.
            stiffness.m44 += 1e4;
            force.w -= 1e4 * self.gap;
            step = stiffness.cholesky()?.solve(&force);
        }
        let shift = Planar::new(step.y, step.z);
        self.a_from_b =
            Motion::taking(pivot, pivot + shift, super::motion::unit(Planar::new(1.0, step.x))) * self.a_from_b;
        self.gap = (self.gap + step.w).clamp(0.0, WIDEST_GAP);
        Some(length(shift) + 20.0 * step.x.abs())
    }
}
