//! Mirror images, glide reflections and half turns. A pattern's correlation with itself has the same mirror directions
//! as the pattern, wherever its axes lie, so only a few directions need to be searched.

use std::f32::consts::{FRAC_PI_2, PI};

use nalgebra::{Matrix2, Vector2};
use rayon::prelude::*;

use super::correlation::Correlation;
use super::signal::Signal;

/// In half a turn.
const ANGLES: usize = 360;
const RINGS: usize = 24;
/// Each gives two axes, at right angles.
const DIRECTIONS: usize = 2;
/// Of each direction, and of the half turn.
const MOST_PEAKS: usize = 6;

/// A matrix, and its shifts with their agreement, the best first.
type Turning = (Matrix2<f32>, Vec<(Vector2<f32>, f32)>);

/// For each direction, and last for the half turn.
pub fn turnings(signal: &Signal, own: &Correlation) -> Vec<Turning> {
    let mirror = |angle: f32| {
        let (sine, cosine) = (2.0 * angle).sin_cos();
        Matrix2::new(cosine, sine, sine, -cosine)
    };
    let axes = directions(own, signal.area.sqrt() / 3.0).into_iter().flat_map(|angle| [angle, angle + FRAC_PI_2]);
    let matrices: Vec<_> = axes.map(mirror).chain([-Matrix2::identity()]).collect();
    // Every pair of places is met twice, once from either side.
    let coherence_area = 2.0 * own.coherence_area();
    let search = |linear: Matrix2<f32>| {
        let (turned, shift) = signal.turned(&linear);
        let peaks = Correlation::between(signal, &turned).peaks(coherence_area);
        (linear, peaks.iter().take(MOST_PEAKS).map(|peak| (linear * peak.shift + shift, peak.agreement)).collect())
    };
    matrices.into_par_iter().map(search).collect()
}

/// From 0 to a quarter turn.
fn directions(own: &Correlation, radius: f32) -> Vec<f32> {
    let ring = |index: usize| {
        let radius = 2.0 + radius * (index as f32 / RINGS as f32).powi(2);
        let at = |step: usize| (PI * step as f32 / ANGLES as f32).sin_cos();
        (0..ANGLES)
            .map(at)
            .map(|(sine, cosine)| own.at(Vector2::new(cosine, sine) * radius).0 * radius.sqrt())
            .collect()
    };
    let rings: Vec<Vec<f32>> = (0..RINGS).map(ring).collect();
    let likeness = |doubled: usize| -> f32 {
        let of_ring = |ring: &Vec<f32>| -> f32 {
            let mirrored = ring[..=doubled].iter().rev().chain(ring[doubled + 1..].iter().rev());
            ring.iter().zip(mirrored).map(|(a, b)| a * b).sum()
        };
        rings.iter().map(of_ring).sum()
    };
    let scores: Vec<_> = (0..ANGLES).map(likeness).collect();
    let is_top =
        |&at: &usize| scores[at] >= scores[(at + 1) % ANGLES] && scores[at] > scores[(at + ANGLES - 1) % ANGLES];
    let mut tops: Vec<_> = (0..ANGLES).filter(is_top).collect();
    tops.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));
    tops.iter().take(DIRECTIONS).map(|&doubled| FRAC_PI_2 * doubled as f32 / ANGLES as f32).collect()
}
