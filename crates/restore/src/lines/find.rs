//! Edges that run into a loss, paired with those that run out of it on the far side.

use std::f32::consts::TAU;

use nalgebra::{Point2, Vector2};
use rayon::prelude::*;
use selvedge_imaging::Colour;

use super::Line;
use crate::canvas::{Canvas, Pyramid, State, from_level, point, spot_at, surviving_at};

/// Lines are looked for in a picture of at most so many pixels. The lengths below are in those pixels.
const SEARCH_PIXELS: usize = 520 * 520;
/// How far an edge must run straight outside the loss.
const STUB_LENGTH: usize = 20;
/// The two sides of an edge are compared this far from it.
const SIDE_STEP: f32 = 1.5;
const DIRECTIONS: usize = 60;
/// In levels, between the two sides.
const LEAST_CONTRAST: f32 = 24.0;
/// The mean contrast along a stub, as a share of its root mean square. Texture has little.
const LEAST_STEADINESS: f32 = 0.88;
/// In radians, between a stub and the chord to its partner.
const MOST_BEND: f32 = 0.2;
/// The colours beside two stubs may differ by this share of their contrast.
const MOST_UNLIKENESS: f32 = 0.6;
const LONGEST_GAP: f32 = 6.0 * STUB_LENGTH as f32;
const MOST_STUBS: usize = 600;

#[derive(Clone, Copy)]
struct Stub {
    tip: Point2<f32>,
    /// Into the loss.
    heading: Vector2<f32>,
    /// To the left and the right of the heading.
    sides: [Colour; 2],
}

impl Stub {
    fn contrast(&self) -> f32 {
        (self.sides[0] - self.sides[1]).norm()
    }
}

/// In the finest pixels, the surest first.
pub fn lines(pyramid: &Pyramid) -> Vec<Line> {
    let level = pyramid.level_within(SEARCH_PIXELS);
    let canvas = &pyramid.levels[level];
    let stubs = stubs(canvas);
    let pairs = (0..stubs.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
    let mut pairs: Vec<_> = pairs.filter_map(|(a, b)| Some((misfit(canvas, &stubs[a], &stubs[b])?, a, b))).collect();
    pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut is_taken = vec![false; stubs.len()];
    pairs.retain(|&(_, a, b)| {
        let is_free = !is_taken[a] && !is_taken[b];
        [a, b].into_iter().for_each(|end| is_taken[end] |= is_free);
        is_free
    });
    let line = |&(_, a, b): &(f32, usize, usize)| {
        bridge(&stubs[a], &stubs[b]).map(|at| from_level(at, level).cast()).collect()
    };
    pairs.iter().map(line).collect()
}

/// The strongest first, and none close beside a stronger one.
fn stubs(canvas: &Canvas) -> Vec<Stub> {
    let lost = canvas.mask(|at| canvas[at].state == State::Lost);
    let rim: Vec<_> = lost.grown(3).without(&lost.grown(2)).pixels().collect();
    let best_at = |&at: &(u32, u32)| {
        let headings = (0..DIRECTIONS).map(|step| (TAU * step as f32 / DIRECTIONS as f32).sin_cos());
        let stubs = headings.filter_map(|(sine, cosine)| stub(canvas, point(at), Vector2::new(cosine, sine)));
        stubs.max_by(|a, b| a.contrast().total_cmp(&b.contrast()))
    };
    let mut all: Vec<_> = rim.par_iter().filter_map(best_at).collect();
    all.sort_by(|a, b| b.contrast().total_cmp(&a.contrast()));
    let mut kept: Vec<Stub> = Vec::new();
    for stub in all {
        if kept.len() < MOST_STUBS && kept.iter().all(|other| (other.tip - stub.tip).norm() > 3.0 * SIDE_STEP) {
            kept.push(stub);
        }
    }
    kept
}

fn stub(canvas: &Canvas, tip: Point2<f32>, heading: Vector2<f32>) -> Option<Stub> {
    if spot_at(canvas, tip + heading * 6.0).state != State::Lost {
        return None;
    }
    let left = Vector2::new(heading.y, -heading.x) * SIDE_STEP;
    let (mut sides, mut squares) = ([Colour::zeros(); 2], 0.0);
    for back in 0..STUB_LENGTH {
        let at = tip - heading * back as f32;
        let pair = [surviving_at(canvas, at + left)?, surviving_at(canvas, at - left)?];
        squares += (pair[0] - pair[1]).norm_squared();
        sides = [sides[0] + pair[0], sides[1] + pair[1]];
        if back >= 2 && (sides[0] - sides[1]).norm() < 0.6 * LEAST_CONTRAST * (back + 1) as f32 {
            return None;
        }
    }
    let stub = Stub { tip, heading, sides: sides.map(|sum| sum / STUB_LENGTH as f32) };
    (stub.contrast() >= LEAST_CONTRAST.max(LEAST_STEADINESS * (squares / STUB_LENGTH as f32).sqrt())).then_some(stub)
}

/// `None` where the two cannot be one line.
fn misfit(canvas: &Canvas, a: &Stub, b: &Stub) -> Option<f32> {
    let chord = b.tip - a.tip;
    let bend = a.heading.angle(&chord).max(b.heading.angle(&-chord));
    let unlikeness =
        (a.sides[0] - b.sides[1]).norm().max((a.sides[1] - b.sides[0]).norm()) / a.contrast().max(b.contrast());
    let is_lost = |tenth: &u8| spot_at(canvas, a.tip + chord * f32::from(*tenth) / 10.0).state == State::Lost;
    (bend <= MOST_BEND
        && unlikeness <= MOST_UNLIKENESS
        && chord.norm() <= LONGEST_GAP
        && (1..10).filter(is_lost).count() >= 6)
        .then(|| bend / MOST_BEND + unlikeness / MOST_UNLIKENESS + chord.norm() / LONGEST_GAP)
}

/// Along one stub, through the loss on a Hermite curve, and out along the other.
fn bridge(a: &Stub, b: &Stub) -> impl Iterator<Item = Point2<f32>> + use<> {
    let (a, b, length) = (*a, *b, (b.tip - a.tip).norm());
    let curve = (0..=8).map(move |eighth| {
        let (done, left) = (eighth as f32 / 8.0, 1.0 - eighth as f32 / 8.0);
        let lean = (a.heading * left + b.heading * done) * length * done * left;
        a.tip + (b.tip - a.tip) * done * done * (1.0 + 2.0 * left) + lean
    });
    let [start, end] = [a, b].map(|stub| stub.tip - stub.heading * STUB_LENGTH as f32);
    [start].into_iter().chain(curve).chain([end])
}
