#![allow(clippy::unwrap_used, reason = "helpers of tests fail as tests do")]

mod carrying;
mod colours;
mod filling;

use nalgebra::{Matrix2, Point2, Vector2};
use selvedge_imaging::{Brush, Mask, Picture};

/// Smooth at about one unit, the same for the same seed, and from -1 to 1. It comes round after `period` units.
fn noise(seed: u64, at: Vector2<f64>, period: i64) -> f64 {
    let knot = |x: f64, y: f64| {
        let [x, y] = [x, y].map(|along| (along as i64).rem_euclid(period) as u64);
        2.0 * fastrand::Rng::with_seed((seed << 44) ^ (x << 22) ^ y).fork().f64() - 1.0
    };
    let (low, share) = (at.map(f64::floor), at.map(|along| along - along.floor()));
    let row = |y| knot(low.x, y) * (1.0 - share.x) + knot(low.x + 1.0, y) * share.x;
    row(low.y) * (1.0 - share.y) + row(low.y + 1.0) * share.y
}

const NEVER: i64 = 1 << 20;

fn dyed(seed: u64, at: Vector2<f64>, period: i64) -> [u8; 3] {
    [0, 1, 2].map(|channel| (128.0 + 90.0 * noise(3 * seed + channel, at, period)) as u8)
}

/// A cloth whose pattern never comes again.
fn unrepeating(seed: u64, side: u32) -> Picture {
    Picture::from_fn(side, side, |x, y| dyed(seed, Vector2::new(x, y).cast() / 7.0, NEVER).into())
}

/// The colour of a pattern that comes again by the matrix's columns.
fn repeating_at(seed: u64, steps: &Matrix2<f64>, at: Vector2<f64>) -> [u8; 3] {
    dyed(seed, steps.try_inverse().unwrap() * at * 8.0, 8)
}

/// That pattern, pulled out of true by up to `wander` pixels.
fn repeating(seed: u64, side: u32, steps: &Matrix2<f64>, wander: f64) -> Picture {
    Picture::from_fn(side, side, |x, y| {
        let at = Vector2::new(x, y).cast();
        let pull = Vector2::from([100, 101].map(|axis| noise(seed + axis, at / 170.0, NEVER)));
        repeating_at(seed, steps, at + pull * wander).into()
    })
}

fn round_hole(side: u32, centre: [f64; 2], radius: f64) -> Mask {
    let mut hole = Mask::empty(side, side);
    hole.stroke(&[Point2::from(centre)], radius, Brush::Add);
    hole
}

/// The root mean square, in levels.
fn error_within(mask: &Mask, a: &Picture, b: &Picture) -> f64 {
    let squares = mask
        .pixels()
        .flat_map(|at| [0, 1, 2].map(|channel| f64::from(a[at][channel].abs_diff(b[at][channel])).powi(2)));
    (squares.sum::<f64>() / (3 * mask.area()) as f64).sqrt()
}
