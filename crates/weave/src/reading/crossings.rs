//! How each crossing looks, in a block of cloth straightened along its threads.

use std::f32::consts::{PI, TAU};

use nalgebra::Point2;

use crate::lattice::Local;
use crate::plane::{Plane, mean};
use crate::pyramid::Pyramid;

/// Enough to show two turns of most herringbones.
const THREADS: usize = 36;
const SAMPLES_A_THREAD: usize = 6;
const SIDE: usize = THREADS * SAMPLES_A_THREAD;
/// A crossing that gathers less weight than this is partly off the cloth. A whole one gathers about fifteen.
const LEAST_WEIGHT: f32 = 6.0;

/// A pixel a crossing, with a column for each thread of the first system. Both have a mean of 0 and a variance of 1.
pub struct Crossings {
    /// Positive where edges and fibres run with the first system, which then lies on top.
    pub grain: Plane,
    /// Where the systems differ in colour, this tells them apart better.
    pub tone: Plane,
}

impl Crossings {
    pub fn about(local: &Local, tones: &Pyramid) -> Self {
        let steps = local.lattice.steps_px().map(|step| step / SAMPLES_A_THREAD as f32);
        let detail = tones.resampled(local.centre_px, steps, [SIDE; 2]).detail(1.5 * SAMPLES_A_THREAD as f32);
        let [across, down] = detail.slopes();
        let lags = [0, 1].map(|system| lags(&detail, system));
        let mut sums = vec![[0.0_f32; 4]; THREADS * THREADS];
        for (at, ((tone, across), down)) in detail.values.iter().zip(&across.values).zip(&down.values).enumerate() {
            let sample = Point2::new(at % SIDE, at / SIDE).cast::<f32>();
            let coarse = sample.map(|at| ((at - 0.5) / 2.0).clamp(0.0, (SIDE / 2) as f32 - 1.01));
            let place = [0, 1].map(|system| sample[system] / SAMPLES_A_THREAD as f32 - lags[system].at(coarse) + 0.5);
            if (across + down).is_nan() || !place.iter().all(|at| (0.0..THREADS as f32).contains(at)) {
                continue;
            }
            let weight: f32 = place.iter().map(|&at| at - at as usize as f32).map(|at| 4.0 * at * (1.0 - at)).product();
            let parts = [1.0, *tone, across * across, down * down];
            let sum = &mut sums[place[1] as usize * THREADS + place[0] as usize];
            sum.iter_mut().zip(parts).for_each(|(sum, part)| *sum += weight * part);
        }
        let plane = |value: fn([f32; 4]) -> f32| {
            let values = sums.iter().map(|&sum| if sum[0] > LEAST_WEIGHT { value(sum) } else { f32::NAN }).collect();
            standardised(Plane { width: THREADS, values })
        };
        let grain = plane(|[_, _, across, down]| (across.sqrt() - down.sqrt()) / (across.sqrt() + down.sqrt()));
        Self { grain, tone: plane(|[weight, tone, ..]| tone / weight) }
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

/// Without each thread's own mean, which tells of its dye and its thickness and not of the binding.
fn standardised(mut plane: Plane) -> Plane {
    for thread_of in [|at| at % THREADS, |at| at / THREADS] as [fn(usize) -> usize; 2] {
        let cells = |thread: usize| (0..THREADS * THREADS).filter(move |&at| thread_of(at) == thread);
        let means: Vec<_> = (0..THREADS).map(|thread| mean(cells(thread).map(|at| plane.values[at]))).collect();
        plane.values.iter_mut().enumerate().for_each(|(at, value)| *value -= means[thread_of(at)]);
    }
    let deviation = mean(plane.values.iter().map(|value| value * value)).sqrt();
    plane.map(|value| value / deviation)
}
