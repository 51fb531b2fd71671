//! The peaks in a window's evidence.

use nalgebra::Vector2;

use super::evidence::{DIRECTIONS, Evidence, STEPS, THREAD_STEPS, frequency};
use super::{Fit, Lattice, Repeat};
use crate::plane::Plane;

const MOST_PEAKS: usize = 30;
/// Noise seldom stands higher.
const LEAST_PEAK: f32 = 0.8;
/// A single system has no lattice to confirm it, so its peak must stand this high, and so many threads be in view.
const LEAST_RIB_PEAK: f32 = 3.0;
const LEAST_RIBS: f32 = 14.0;
/// Ribs have no floats to show them, so they must be three pixels apart.
const RIB_STEPS: std::ops::Range<usize> = 10..THREAD_STEPS.end;

/// Each one's frequency, and its share of the whole.
pub struct Peaks(Vec<(Vector2<f32>, f32)>);

impl Peaks {
    pub fn of(maps: &[Plane]) -> Self {
        // Low peaks count for more: they are few, and the high ones are their overtones.
        let weighed = |(wave, _, height): (Vector2<f32>, usize, f32)| {
            (wave, (height - LEAST_PEAK).powi(2) * wave.norm().powf(-0.7))
        };
        let mut peaks: Vec<_> = maps.iter().flat_map(summits).map(weighed).collect();
        peaks.sort_by(|a, b| b.1.total_cmp(&a.1));
        peaks.truncate(MOST_PEAKS);
        let total: f32 = peaks.iter().map(|peak| peak.1).sum();
        Self(peaks.into_iter().map(|(wave, weight)| (wave, weight / total)).collect())
    }

    /// The share that lies on a lattice's orders.
    pub fn explained(&self, lattice: Lattice, orders: &[Vector2<f32>]) -> f32 {
        let waves: Vec<_> = orders.iter().map(|&order| lattice.wave(order)).collect();
        let lowest = waves.iter().map(Vector2::norm).fold(1.0, f32::min);
        let share = |&(peak, share): &(Vector2<f32>, f32)| {
            let misses = waves.iter().map(|wave| (wave - peak).norm_squared().min((wave + peak).norm_squared()));
            // A peak is about 6% wide, or as wide as the window makes it. A dense lattice must not catch all by chance.
            let tolerance = (0.06 * peak.norm() + 0.0006).min(0.25 * lowest);
            share * (-0.5 * misses.fold(1.0, f32::min) / tolerance.powi(2)).exp()
        };
        self.0.iter().map(share).sum()
    }
}

/// The one system that shows best, as the covered warps of a worn tapestry do.
pub fn ribs(evidence: &Evidence, window_px: f32) -> Option<Fit> {
    let could_be = |&(wave, step, height): &(Vector2<f32>, usize, f32)| {
        RIB_STEPS.contains(&step) && height >= LEAST_RIB_PEAK && wave.norm() * window_px >= LEAST_RIBS
    };
    let strength = |&(_, step, height): &(Vector2<f32>, usize, f32)| height + evidence.shares[step];
    let (wave, _, score) =
        summits(&evidence.tone).filter(could_be).max_by(|a, b| strength(a).total_cmp(&strength(b)))?;
    Some(Fit { lattice: Lattice([wave, Vector2::new(-wave.y, wave.x)]), repeat: Repeat::GRID, score, systems: 1 })
}

/// Each one's frequency, step and height.
fn summits(map: &Plane) -> impl Iterator<Item = (Vector2<f32>, usize, f32)> {
    let summit = move |(direction, step): (usize, usize)| {
        let height = map.row(direction)[step];
        let around = (DIRECTIONS - 3..=DIRECTIONS + 3).map(|turn| map.row((direction + turn) % DIRECTIONS));
        let is_summit =
            height > LEAST_PEAK && around.flat_map(|row| &row[step - 3..=step + 3]).all(|&other| other <= height);
        is_summit.then(|| (frequency(direction, step as f32), step, height))
    };
    (0..DIRECTIONS).flat_map(|direction| (3..STEPS - 18).map(move |step| (direction, step))).filter_map(summit)
}
