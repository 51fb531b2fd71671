//! Telling threads from dyed stripes and checks, which make the same peaks in a spectrum.
//!
//! A thread is round, and its gap is the same yarn in shadow. A stripe is flat, and may have a hue of its own.

use nalgebra::{Vector2, Vector3};
use selvedge_geometry::median;
use selvedge_imaging::{Picture, colour_at};

use crate::lattice::Local;
use crate::plane::mean;
use crate::pyramid::Pyramid;

/// Shadow alone shifts the primaries' shares of a colour by less than this.
const MOST_HUE_SHIFT: f32 = 0.03;
/// A spacing is told apart in this many parts. A thread's centre lies between the last and the first.
const PARTS: usize = 16;
const SAMPLES: usize = 3000;
/// The side of the square that is sampled, in threads.
const THREADS: f32 = 6.0;
/// A tone within this share of the range from the brightest, or from the darkest, is level with it.
const LEVEL_WITHIN: f32 = 0.12;
/// The share of a spacing that is level with one or the other: 0.45 for a sine, and 1 for the sharpest stripes.
const LEAST_LEVEL: f32 = 0.66;
/// Of that, each must have this much. A flat thread with a narrow gap is no stripe.
const LEAST_LEVEL_EACH: f32 = 0.18;
/// In a check, a stripe changes the tone alike all along it, within this share. In open cloth one thread hides the other.
const MOST_HIDING: f32 = 0.3;

/// The sum of the colours, and their number, in each part of a crossing.
struct Folded([[(Vector3<f32>, f32); PARTS]; PARTS]);

/// Whether a single system is dyed stripes, or two are a check.
pub fn are_stripes(systems: usize, places: &[Local], picture: &Picture, tones: &Pyramid) -> bool {
    let folds: Vec<_> = places.iter().map(|local| Folded::about(local, picture, tones)).collect();
    let usual = |value: &dyn Fn(&Folded) -> f32| median(&mut folds.iter().map(value).collect::<Vec<_>>());
    let is_flat = |system: usize| usual(&|fold| fold.level_share(system)) >= LEAST_LEVEL;
    match systems {
        1 => is_flat(0) || usual(&Folded::hue_shift) > MOST_HUE_SHIFT,
        _ => is_flat(0) && is_flat(1) && usual(&Folded::hiding) < MOST_HIDING,
    }
}

fn is_crest(part: usize) -> bool {
    !(PARTS / 8..PARTS - PARTS / 8).contains(&part)
}

fn is_trough(part: usize) -> bool {
    is_crest((part + PARTS / 2) % PARTS)
}

impl Folded {
    fn about(local: &Local, picture: &Picture, tones: &Pyramid) -> Self {
        let (mut sums, steps) = ([[(Vector3::zeros(), 0.0); PARTS]; PARTS], local.lattice.steps_px());
        for at in 0..SAMPLES {
            // The golden ratio spreads the samples evenly, and in step with no lattice.
            let shares = Vector2::new(at as f32 / SAMPLES as f32, (at as f32 * 0.618_034).fract());
            let threads = shares.map(|share| (share - 0.5) * THREADS);
            let place = local.centre_px + steps[0] * threads.x + steps[1] * threads.y;
            let colour = colour_at(picture, place.cast() + tones.origin_px);
            if let Some(colour) = colour.filter(|_| !tones.levels[0].at(place).is_nan()) {
                let part = |system: usize| (threads[system] - local.phases[system] + THREADS) * PARTS as f32;
                let sum = &mut sums[part(0) as usize % PARTS][part(1) as usize % PARTS];
                *sum = (sum.0 + Vector3::from(colour), sum.1 + 1.0);
            }
        }
        Self(sums)
    }

    /// The mean over some parts of the first system and of the second.
    fn colour(&self, is_in: impl Fn([usize; 2]) -> bool) -> Vector3<f32> {
        let parts = (0..PARTS * PARTS).map(|at| [at / PARTS, at % PARTS]).filter(|&parts| is_in(parts));
        let sums = parts.map(|[first, second]| self.0[first][second]);
        let (sum, count) = sums.fold((Vector3::zeros(), 0.0), |all, one| (all.0 + one.0, all.1 + one.1));
        sum / f32::max(count, 1.0)
    }

    /// Between the first system's threads and its gaps.
    fn hue_shift(&self) -> f32 {
        let [crest, trough] = [is_crest, is_trough].map(|is_in| self.colour(|parts| is_in(parts[0])));
        (crest / (crest.sum() + 1.0) - trough / (trough.sum() + 1.0)).norm()
    }

    /// Zero unless both the bright part and the dark one are wide.
    fn level_share(&self, system: usize) -> f32 {
        let profile: [f32; PARTS] = std::array::from_fn(|part| self.colour(|parts| parts[system] == part).sum());
        let ends = [profile.into_iter().fold(f32::MAX, f32::min), profile.into_iter().fold(0.0, f32::max)];
        let within = LEVEL_WITHIN * (ends[1] - ends[0]);
        let [dark, bright] = ends.map(|end| mean(profile.map(|tone| f32::from((tone - end).abs() < within))));
        if dark.min(bright) < LEAST_LEVEL_EACH { 0.0 } else { dark + bright }
    }

    /// How far the first system's contrast differs between the second's threads and its gaps, from 0 to 1.
    fn hiding(&self) -> f32 {
        let [on, between] = [is_crest, is_trough].map(|second| {
            let [crest, trough] =
                [is_crest, is_trough].map(|first| self.colour(|parts| first(parts[0]) && second(parts[1])).sum());
            crest - trough
        });
        (on - between).abs() / (on.abs() + between.abs()).max(f32::MIN_POSITIVE)
    }
}
