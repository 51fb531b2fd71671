//! A block of cloth, straightened along its threads however unevenly they lie.

use std::f32::consts::{PI, TAU};

use nalgebra::Point2;

use super::{Lattice, Repeat};
use crate::plane::Plane;
use crate::pyramid::Pyramid;

const SAMPLES_A_THREAD: usize = 6;
const SIDE: usize = Block::THREADS * SAMPLES_A_THREAD;
/// Each crossing is told apart in this many parts each way.
const PARTS: usize = 4;
/// The share of the contrast that a repeat must explain beyond what a mere grid does.
const LEAST_INTERLACING: f32 = 0.008;

pub struct Block {
    /// The tones on an even grid, less stains and shadows.
    pub detail: Plane,
    /// For each sample that is on the cloth: its index, and its place counted in threads from the block's edge.
    /// A crossing's middle is at a half.
    pub places: Vec<(usize, [f32; 2])>,
}

impl Block {
    /// Each way: enough to show two turns of most herringbones.
    pub const THREADS: usize = 36;

    pub fn about(centre_px: Point2<f32>, lattice: Lattice, tones: &Pyramid) -> Self {
        let steps = lattice.steps_px().map(|step| step / SAMPLES_A_THREAD as f32);
        let detail = tones.resampled(centre_px, steps, [SIDE; 2]).detail(1.5 * SAMPLES_A_THREAD as f32);
        let lags = [0, 1].map(|system| lags(&detail, system));
        let place = |at: usize| {
            let sample = Point2::new(at % SIDE, at / SIDE).cast::<f32>();
            let coarse = sample.map(|at| ((at - 0.5) / 2.0).clamp(0.0, (SIDE / 2) as f32 - 1.01));
            let place = [0, 1].map(|system| sample[system] / SAMPLES_A_THREAD as f32 - lags[system].at(coarse) + 0.5);
            place.iter().all(|at| (0.0..Self::THREADS as f32).contains(at)).then_some((at, place))
        };
        let places = (0..SIDE * SIDE).filter(|&at| !detail.values[at].is_nan()).filter_map(place).collect();
        Self { detail, places }
    }

    /// Whether crossings of the repeat's different kinds look different.
    pub fn shows(&self, repeat: Repeat) -> bool {
        self.regularity(repeat) - self.regularity(Repeat::GRID) >= LEAST_INTERLACING
    }

    /// The share of the contrast that comes round with a repeat, less what chance would give.
    pub fn regularity(&self, repeat: Repeat) -> f32 {
        let (sums, power) = self.folded(repeat);
        let used = sums.iter().filter(|sum| sum[0] > 0.0);
        let share = used.clone().map(|[count, sum]| sum * sum / count).sum::<f32>() / power;
        let chance = (used.count() * SAMPLES_A_THREAD.pow(2)) as f32 / (PARTS * PARTS * self.places.len()) as f32;
        if chance < 1.0 { (share - chance) / (1.0 - chance) } else { 0.0 }
    }

    /// The number and sum of the samples in each part of each kind of crossing; and the sum of all their squares.
    fn folded(&self, repeat: Repeat) -> (Vec<[f32; 2]>, f32) {
        let kinds = (repeat.ends() as usize).pow(2);
        let (mut sums, mut power) = (vec![[0.0_f32; 2]; kinds * PARTS * PARTS], f32::MIN_POSITIVE);
        for &(at, place) in &self.places {
            let [u, v] = place.map(|threads| (threads * PARTS as f32) as usize);
            let sum = &mut sums[(repeat.kind(u / PARTS, v / PARTS) * PARTS + v % PARTS) * PARTS + u % PARTS];
            *sum = [sum[0] + 1.0, sum[1] + self.detail.values[at]];
            power += self.detail.values[at].powi(2);
        }
        (sums, power)
    }
}

/// At half size: by how many spacings a system's threads lie beyond the places of an even grid.
fn lags(detail: &Plane, system: usize) -> Plane {
    let turn = |at: usize| TAU * at as f32 / SAMPLES_A_THREAD as f32;
    // Threads differ from their neighbours, but change slowly along their length.
    let deviations = if system == 0 { [4.5, 8.0] } else { [8.0, 4.5] };
    let [real, imaginary] = [f32::cos, f32::sin].map(|part| {
        let wave: Vec<_> = (0..SIDE).map(|at| part(turn(at))).collect();
        let mixed = Plane::from_rows(SIDE, SIDE, |y, row| {
            for (x, (value, tone)) in row.iter_mut().zip(detail.row(y)).enumerate() {
                *value = tone * wave[[x, y][system]];
            }
        });
        mixed.halved().blurred(deviations)
    });
    let mut lags = imaginary.zip(&real, |y, x| y.atan2(x) / (2.0 * PI));
    let (side, middle) = (lags.width, lags.width / 2);
    let mut unwrap = |from: usize, stride: usize| {
        for sign in [1, -1] {
            let mut last = lags.values[from];
            for at in (1..middle as isize).map(|step| from.wrapping_add_signed(sign * step * stride as isize)) {
                lags.values[at] += (last - lags.values[at]).round();
                last = lags.values[at];
            }
        }
    };
    // First across the threads, and then along each of them.
    let [across, along] = if system == 0 { [1, side] } else { [side, 1] };
    unwrap(middle * side + middle, across);
    (0..side).for_each(|thread| unwrap(thread * across + middle * along, along));
    lags
}
