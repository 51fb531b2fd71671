//! Following a lattice outwards from where it is clearest, so that it bends with the cloth.

use nalgebra::{Point2, Vector2};
use rayon::prelude::*;
use selvedge_geometry::{Cancelled, Progress};

use super::local::LocalFitter;
use super::{Fit, Lattice, Local};
use crate::plane::mean;
use crate::pyramid::Pyramid;

/// Over more threads than this, hand weaving strays visibly from a straight grid.
const THREADS_A_PATCH: f32 = 8.0;
const MOST_PATCHES: f32 = 6000.0;
/// A close-up still gets this many patches along its shorter side.
const LEAST_PATCHES_A_SIDE: f32 = 3.0;
/// Noise reaches this in few patches: for a single system, and for each of two.
const LEAST_CLARITY: [f32; 2] = [1.6, 0.9];
/// A patch whose spacing is off by more than this factor has slipped on to something else.
const MOST_STRETCH: f32 = 1.35;

/// Patches on a square grid.
pub struct Followed {
    pub size_px: f32,
    pub columns: usize,
    /// Row by row. `None` where the threads were lost, or there is no cloth.
    pub patches: Vec<Option<Local>>,
    /// How many lie on cloth.
    pub tried: usize,
}

pub fn follow(tones: &Pyramid, fit: &Fit, seed_px: Point2<f32>, progress: &Progress) -> Result<Followed, Cancelled> {
    let (fitter, whole) = (LocalFitter::new(tones, fit), tones.size_px());
    let spacing_px = (fit.lattice.spacing_px(0) * fit.lattice.spacing_px(1)).sqrt();
    let size_px = (THREADS_A_PATCH * spacing_px).min(whole.min() / LEAST_PATCHES_A_SIDE);
    let size_px = size_px.max((whole.product() / MOST_PATCHES).sqrt());
    let [columns, rows] = [whole.x, whole.y].map(|side| ((side / size_px).round() as usize).max(1));
    let first_px = Point2::from((whole - Vector2::new(columns - 1, rows - 1).cast() * size_px) / 2.0);
    let seed = (seed_px - first_px) / size_px;
    let seed = [(seed.x.round() as usize).min(columns - 1), (seed.y.round() as usize).min(rows - 1)];
    let ring_of = |at: usize| (at % columns).abs_diff(seed[0]).max((at / columns).abs_diff(seed[1]));
    let mut order: Vec<_> = (0..columns * rows).collect();
    order.sort_by_key(|&at| ring_of(at));

    let is_held = |local: &Local| {
        let holds = |system: usize| {
            let stretch = local.lattice.spacing_px(system) / fit.lattice.spacing_px(system);
            local.clarity[system] > LEAST_CLARITY[fit.systems - 1] && stretch.max(stretch.recip()) < MOST_STRETCH
        };
        (0..fit.systems).all(holds)
    };
    // Where the threads are lost, the lattice is handed on unchanged to the patches beyond.
    let mut lattices: Vec<Option<Lattice>> = vec![None; order.len()];
    let mut followed = Followed { size_px, columns, patches: vec![None; order.len()], tried: 0 };
    for ring in order.chunk_by(|&a, &b| ring_of(a) == ring_of(b)) {
        progress.report("Following threads", 0.4 + 0.5 * followed.tried as f32 / order.len() as f32)?;
        let visit = |&at: &usize| {
            let (x, y) = (at % columns, at / columns);
            let around = |at: usize, count: usize| at.saturating_sub(1)..(at + 2).min(count);
            let near = around(y, rows).flat_map(|y| around(x, columns).map(move |x| y * columns + x));
            let start = handed_on(&near.filter_map(|at| lattices[at]).collect::<Vec<_>>(), fit.lattice);
            let centre_px = first_px + Vector2::new(x, y).cast() * size_px;
            let probes =
                tones.resampled(centre_px, [Vector2::x(), Vector2::y()].map(|way| way * size_px / 4.0), [4; 2]);
            let is_cloth = mean(probes.values.iter().map(|tone| f32::from(!tone.is_nan()))) >= 0.5;
            (start, is_cloth.then(|| fitter.fit(centre_px, start)))
        };
        let visits: Vec<_> = ring.par_iter().map(visit).collect();
        for (&at, (start, local)) in ring.iter().zip(visits) {
            followed.tried += usize::from(local.is_some());
            followed.patches[at] = local.filter(is_held);
            lattices[at] = Some(followed.patches[at].map_or(start, |local| local.lattice));
        }
    }
    Ok(followed)
}

/// Directions carry over from the neighbours, but spacings wander about the cloth's own, and are drawn back to it.
fn handed_on(neighbours: &[Lattice], usual: Lattice) -> Lattice {
    Lattice([0, 1].map(|system| {
        let usual = usual.0[system];
        let sum = neighbours.iter().fold(usual * 0.25, |sum, neighbour| sum + neighbour.0[system]);
        sum.normalize() * (sum.norm() / (neighbours.len() as f32 + 0.25) + usual.norm()) / 2.0
    }))
}

impl Followed {
    pub fn found(&self) -> impl Iterator<Item = &Local> {
        self.patches.iter().flatten()
    }

    pub fn coverage(&self) -> f64 {
        self.found().count() as f64 / self.tried.max(1) as f64
    }

    /// Each patch with the next to its right, and with the next below.
    fn neighbours(&self) -> impl Iterator<Item = (&Local, &Local)> {
        let beside = self.patches.chunks(self.columns).flat_map(|row| row.iter().zip(&row[1..]));
        let below = self.patches.iter().zip(&self.patches[self.columns..]);
        beside.chain(below).filter_map(|(a, b)| a.as_ref().zip(b.as_ref()))
    }

    /// A system's mean threads a pixel, as a vector. The phases of neighbouring patches say exactly how many threads lie
    /// between them, which makes it a true count.
    pub fn mean_wave(&self, system: usize) -> Vector2<f32> {
        let waves = || self.found().map(|local| local.lattice.0[system]);
        let (mut surplus, mut lengths, mut agreement) = (0.0, f32::MIN_POSITIVE, vec![]);
        for (a, b) in self.neighbours() {
            let expected = (a.lattice.0[system] + b.lattice.0[system]).dot(&(b.centre_px - a.centre_px)) / 2.0;
            let miss = a.phases[system] - b.phases[system] - expected;
            surplus += (miss - miss.round()) * expected;
            lengths += expected * expected;
            agreement.push((std::f32::consts::TAU * miss).cos());
        }
        let correction = if mean(agreement) > 0.3 { surplus / lengths } else { 0.0 };
        waves().sum::<Vector2<f32>>().normalize() * mean(waves().map(|wave| wave.norm())) * (1.0 + correction)
    }
}
