//! The lattice at one place: its own spacings, directions and phases.

use std::f32::consts::{PI, TAU};

use nalgebra::{Matrix2, Point2, Vector2};
use selvedge_imaging::fourier::Complex32;

use super::{Fit, Lattice};
use crate::fourier::{Fourier, Power};
use crate::plane::{Plane, mean, or_zero};
use crate::pyramid::Pyramid;

const THREADS: usize = 16;
const SAMPLES_A_THREAD: usize = 4;
const SIDE: usize = THREADS * SAMPLES_A_THREAD;
/// The phase is that of this many threads about the centre.
const PHASE_THREADS: f32 = 10.0;
/// A peak is sought this many bins from where it should be: an eighth of a thread's frequency.
const REACH_BINS: f32 = 2.6;
const MOST_ROUNDS: usize = 3;
/// A round that changes the lattice by less than this share is the last.
const SETTLED: f32 = 0.015;

#[derive(Clone, Copy, Debug)]
pub struct Local {
    pub centre_px: Point2<f32>,
    pub lattice: Lattice,
    /// For each system, how many spacings from the centre its nearest thread lies.
    pub phases: [f32; 2],
    /// For each system, the logarithm of how far the peaks that need it stand above other waves of their length.
    pub clarity: [f32; 2],
}

pub struct LocalFitter<'a> {
    tones: &'a Pyramid,
    fourier: Fourier,
    orders: Vec<Vector2<f32>>,
    /// Unit vectors over half a turn.
    fan: [Vector2<f32>; 16],
}

impl<'a> LocalFitter<'a> {
    pub fn new(tones: &'a Pyramid, fit: &Fit) -> Self {
        let orders = if fit.systems == 2 { fit.repeat.orders(1.05) } else { vec![Vector2::x(); 2] };
        let fan =
            std::array::from_fn(|at| (at as f32 + 0.5) * PI / 16.0).map(|turn| Vector2::new(turn.cos(), turn.sin()));
        Self { tones, fourier: Fourier::new(SIDE), orders, fan }
    }

    pub fn fit(&self, centre_px: Point2<f32>, start: Lattice) -> Local {
        let mut local = Local { centre_px, lattice: start, phases: [0.0; 2], clarity: [0.0; 2] };
        for round in 1..=MOST_ROUNDS {
            let steps = local.lattice.steps_px().map(|step| step / SAMPLES_A_THREAD as f32);
            let tile = [self.tones.resampled(centre_px, steps, [SIDE; 2])];
            let mut power = self.fourier.silence();
            self.fourier.add(&tile, &mut power);
            let (change, clarity) = self.correction(&power, local.lattice);
            let was = local.lattice;
            local.lattice = Lattice([0, 1].map(|system| was.0[system] + was.wave(change.column(system).into())));
            if self.orders.iter().all(|order| order.y == 0.0) {
                // The frame of a single system turns with it.
                local.lattice.0[1] = Vector2::new(-local.lattice.0[0].y, local.lattice.0[0].x);
            }
            if change.amax() < SETTLED || round == MOST_ROUNDS {
                return Local { phases: phases(&tile[0]), clarity, ..local };
            }
        }
        local
    }

    /// The change to each system, in orders, that best moves all peaks to their centres of power; and the clarity.
    fn correction(&self, power: &Power, lattice: Lattice) -> (Matrix2<f32>, [f32; 2]) {
        // Where the peaks are no higher than noise, the lattice stays nearly as it is.
        let (mut normal, mut moments) = (Matrix2::identity() * 0.3, Matrix2::zeros());
        let (mut best, steps) = ([[0.0_f32; 2]; 2], lattice.steps_px());
        for order in &self.orders {
            let (height, offset) = centre_of_power(power, order * THREADS as f32);
            let radius = lattice.wave(*order).norm() * THREADS as f32;
            let ring = self.fan.iter().map(|way| steps.map(|step| step.dot(way) * radius));
            let ring = ring.filter(|[x, y]| x.abs().max(y.abs()) < SIDE as f32 / 2.0);
            // The mean logarithm is little moved by other peaks, and for noise is Euler's constant short of the mean's.
            let usual = mean(ring.map(|[x, y]| (power.bin(x.round() as i32, y.round() as i32) + 1e-6).ln())) + 0.577;
            let clarity = (height + 1e-6).ln() - usual;
            let weight = clarity.min(6.0).exp_m1().max(0.0);
            normal += order * order.transpose() * weight;
            moments += offset / THREADS as f32 * order.transpose() * weight;
            for (best, _) in best.iter_mut().zip(order.iter()).filter(|(_, order)| **order != 0.0) {
                *best = [best[0].max(clarity), best[1].max(best[0].min(clarity))];
            }
        }
        (moments * normal.try_inverse().unwrap_or_default(), best.map(|[first, second]| 0.6 * first + 0.4 * second))
    }
}

/// The mean power about a bin, and how far from it that power lies.
fn centre_of_power(power: &Power, bin: Vector2<f32>) -> (f32, Vector2<f32>) {
    let (mut weights, mut total, mut moment) = (0.0, f32::MIN_POSITIVE, Vector2::zeros());
    let span = |at: f32| (at - REACH_BINS).ceil() as i32..=(at + REACH_BINS).floor() as i32;
    for (x, y) in span(bin.x).flat_map(|x| span(bin.y).map(move |y| (x, y))) {
        let offset = Vector2::new(x, y).cast() - bin;
        let weight = (1.0 - (offset.norm_squared() / REACH_BINS.powi(2)).powi(2)).max(0.0);
        weights += weight;
        total += weight * power.bin(x, y);
        moment += offset * (weight * power.bin(x, y));
    }
    (total / weights, moment / total)
}

/// Threads are taken to be brighter than the gaps between them, as in photographs and X-rays.
fn phases(tile: &Plane) -> [f32; 2] {
    let threads = |at: usize| (at as f32 - (SIDE - 1) as f32 / 2.0) / SAMPLES_A_THREAD as f32;
    let taper: [f32; SIDE] =
        std::array::from_fn(|at| (1.0 - (2.0 * threads(at) / PHASE_THREADS).powi(2)).max(0.0).powi(2));
    let level = mean(tile.values.iter().step_by(5).copied());
    let mut profiles = [[0.0; SIDE]; 2];
    for (y, down) in taper.iter().enumerate().filter(|(_, down)| **down > 0.0) {
        for (x, (tone, across)) in tile.row(y).iter().zip(&taper).enumerate() {
            let value = or_zero(tone - level) * across * down;
            profiles[0][x] += value;
            profiles[1][y] += value;
        }
    }
    profiles.map(|profile| {
        let folded = |part: usize| profile[part..].iter().step_by(SAMPLES_A_THREAD).sum();
        (0..SAMPLES_A_THREAD)
            .map(|part| Complex32::from_polar(folded(part), TAU * threads(part)))
            .sum::<Complex32>()
            .arg()
            / TAU
    })
}
