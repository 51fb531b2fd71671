//! Whether a lattice that could be followed is one of threads.
//!
//! The search sets each peak against other waves of its length, however faint they all are. That lets through the steps
//! of a smooth shade, the rows of a pattern, and the streaks of threads too fine to count.

use nalgebra::Vector2;
use rayon::prelude::*;
use selvedge_geometry::median;

use super::{Fit, Local};
use crate::fourier::{Fourier, Power};
use crate::plane::{Plane, mean};
use crate::pyramid::Pyramid;

const THREADS: usize = 32;
const SAMPLES_A_THREAD: usize = 4;
const SIDE: usize = THREADS * SAMPLES_A_THREAD;
/// Uneven weaving spreads a peak this far each way.
const PEAK_BINS: i32 = 2;
/// In orders: where a peak's surroundings are read. No repeat has two peaks so close along an axis.
const BESIDE: f32 = 0.25;
/// Threads stand two to five above their surroundings. Streaks and patterns reach about one and a half by chance.
const LEAST_PROMINENCE: f32 = 1.7;
/// With fewer threads in view, the edge of the cloth widens the peaks into their surroundings.
const THREADS_FOR_SHARP_PEAKS: f32 = 14.0;
/// With fewer threads in view than this, the blocks of a figure fall on some lattice by chance.
const FEW_THREADS: f32 = 8.0;
/// A fit must then score this much, and this much more for each thread that is lacking.
const LEAST_SCORE_OF_FEW: [f32; 2] = [26.0, 3.0];
/// In levels of sRGB. Rounding to eight bits leaves a ripple of up to 0.4.
const LEAST_RIPPLE: f32 = 0.6;
/// Stairs come near 1. Cloth stays under 0.4, even at the edge of a stain.
const MOST_CLIMB: f32 = 0.6;

/// What the cloth about one place says for a lattice.
struct Proof {
    /// By system: the logarithm of how far its best peak stands above slightly longer and shorter waves.
    prominences: [f32; 2],
    /// By system: the root mean square of the waves that need it, in levels of sRGB.
    ripples: [f32; 2],
    /// The share of the slope that is left over a thread or two. A thread falls as far as it rises; a step only rises.
    climb: f32,
    threads_in_view: f32,
}

pub fn are_threads(fit: &Fit, places: &[Local], tones: &Pyramid) -> bool {
    let fourier = Fourier::new(SIDE);
    let orders = if fit.systems == 2 { fit.repeat.orders(1.3) } else { vec![Vector2::x()] };
    let proofs: Vec<_> = places.par_iter().map(|local| Proof::at(local, &orders, tones, &fourier)).collect();
    let usual = |value: &dyn Fn(&Proof) -> f32| median(&mut proofs.iter().map(value).collect::<Vec<_>>());
    let prominences = [0, 1].map(|system| usual(&|proof| proof.prominences[system]));
    let prominences = &prominences[..fit.systems];
    let threads = usual(&|proof| proof.threads_in_view);
    let (sharpness, lacking) = ((threads / THREADS_FOR_SHARP_PEAKS).min(1.0), FEW_THREADS - threads);
    (lacking <= 0.0 || fit.score >= LEAST_SCORE_OF_FEW[0] + LEAST_SCORE_OF_FEW[1] * lacking)
        && prominences.iter().any(|&prominence| prominence >= LEAST_PROMINENCE)
        && prominences.iter().all(|&prominence| prominence >= LEAST_PROMINENCE * sharpness)
        && (0..fit.systems).all(|system| usual(&|proof| proof.ripples[system]) >= LEAST_RIPPLE)
        && usual(&|proof| proof.climb) <= MOST_CLIMB
}

impl Proof {
    fn at(local: &Local, orders: &[Vector2<f32>], tones: &Pyramid, fourier: &Fourier) -> Self {
        let steps = local.lattice.steps_px().map(|step| step / SAMPLES_A_THREAD as f32);
        let tile = tones.resampled(local.centre_px, steps, [SIDE; 2]);
        let mut power = fourier.silence();
        fourier.add(std::slice::from_ref(&tile), &mut power);
        let cloth_share = mean(tile.values.iter().map(|tone| f32::from(!tone.is_nan())));
        // A small change of tone is a share of the brightness.
        let brightness = mean(tile.values.iter().copied()).exp();
        let ripple = |system: usize| {
            let peaks = orders.iter().filter(|order| order[system] != 0.0).map(|&order| about(&power, order));
            // Each peak has its opposite.
            brightness * (fourier.variance(2.0 * peaks.sum::<f32>()) / cloth_share.max(f32::MIN_POSITIVE)).sqrt()
        };
        Self {
            prominences: [0, 1].map(|system| prominence(&power, orders, system)),
            ripples: [0, 1].map(ripple),
            climb: climb(&tile),
            threads_in_view: THREADS as f32 * cloth_share.sqrt(),
        }
    }
}

/// The power in the bins about an order.
fn about(power: &Power, order: Vector2<f32>) -> f32 {
    let (bin, span) = (order * THREADS as f32, || (-PEAK_BINS..=PEAK_BINS).map(|offset| offset as f32));
    span().flat_map(|x| span().map(move |y| power.at(bin.x + x, bin.y + y))).sum::<f32>() + f32::MIN_POSITIVE
}

/// Only the gaps between threads and the lowest waves of floats count: an overtone fits many spacings.
fn prominence(power: &Power, orders: &[Vector2<f32>], system: usize) -> f32 {
    let aside = Vector2::ith(system, BESIDE);
    let telling = orders.iter().filter(|order| order[system] != 0.0);
    let telling = telling.filter(|order| order[system].abs() <= 0.5 || order[1 - system] == 0.0);
    let log = |order: Vector2<f32>| about(power, order).ln();
    telling.map(|&order| log(order) - (log(order + aside) + log(order - aside)) / 2.0).fold(0.0, f32::max)
}

fn climb(tile: &Plane) -> f32 {
    let steepness = |[x, y]: &[Plane; 2]| mean(x.zip(y, |x, y| (x * x + y * y).sqrt()).values);
    let slopes = tile.slopes();
    let lasting = slopes.each_ref().map(|slope| slope.blurred([SAMPLES_A_THREAD as f32; 2]));
    steepness(&lasting) / steepness(&slopes).max(f32::MIN_POSITIVE)
}
