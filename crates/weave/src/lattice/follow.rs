//! Following a lattice outwards from where it is clearest, so that it bends with the cloth.

use nalgebra::{Point2, Vector2};
use rayon::prelude::*;
use selvedge_geometry::{Cancelled, Progress};

use super::local::LocalFitter;
use super::{Fit, Lattice, Local};
use crate::plane::{Plane, mean};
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

/// With less cloth than this, a patch would draw its threads mostly on the backdrop.
const LEAST_CLOTH: f32 = 0.3;
/// Each way, to find how much of a patch is cloth.
const PROBES: usize = 12;

/// Patches on a square grid.
pub struct Followed {
    pub size_px: f32,
    pub columns: usize,
    /// Row by row. `None` where the threads were lost, or there is no cloth.
    pub patches: Vec<Option<Local>>,
    /// For each patch, the share of its square that is cloth.
    cloth: Vec<f32>,
}

pub fn follow(tones: &Pyramid, fit: &Fit, seed_px: Point2<f32>, progress: &Progress) -> Result<Followed, Cancelled> {
    let (fitter, whole) = (LocalFitter::new(tones, fit), tones.size_px());
    let spacing_px = (fit.lattice.spacing_px(0) * fit.lattice.spacing_px(1)).sqrt();
    let size_px = (THREADS_A_PATCH * spacing_px).min(whole.min() / LEAST_PATCHES_A_SIDE);
    let size_px = size_px.max((whole.product() / MOST_PATCHES).sqrt());
    let [columns, rows] = [whole.x, whole.y].map(|side| ((side / size_px - 0.01).ceil() as usize).max(1));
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
    let centre_of = |at: usize| first_px + Vector2::new(at % columns, at / columns).cast() * size_px;
    let cloth = (0..order.len()).into_par_iter().map(|at| cloth_share(&tones.levels[0], centre_of(at), size_px));
    let mut followed = Followed { size_px, columns, patches: vec![None; order.len()], cloth: cloth.collect() };
    let mut done = 0;
    for ring in order.chunk_by(|&a, &b| ring_of(a) == ring_of(b)) {
        progress.report("Following threads", 0.4 + 0.5 * done as f32 / order.len() as f32)?;
        done += ring.len();
        let visit = |&at: &usize| {
            let (x, y) = (at % columns, at / columns);
            let around = |at: usize, count: usize| at.saturating_sub(1)..(at + 2).min(count);
            let near = around(y, rows).flat_map(|y| around(x, columns).map(move |x| y * columns + x));
            let start = handed_on(&near.filter_map(|at| lattices[at]).collect::<Vec<_>>(), fit.lattice);
            (start, (followed.cloth[at] >= LEAST_CLOTH).then(|| fitter.fit(centre_of(at), start)))
        };
        let visits: Vec<_> = ring.par_iter().map(visit).collect();
        for (&at, (start, local)) in ring.iter().zip(visits) {
            followed.patches[at] = local.filter(is_held);
            lattices[at] = Some(followed.patches[at].map_or(start, |local| local.lattice));
        }
    }
    Ok(followed)
}

fn cloth_share(plane: &Plane, centre_px: Point2<f32>, size_px: f32) -> f32 {
    let offset = |probe: usize| size_px * ((probe as f32 + 0.5) / PROBES as f32 - 0.5);
    let probes = (0..PROBES * PROBES).map(|at| centre_px + Vector2::new(offset(at % PROBES), offset(at / PROBES)));
    mean(probes.map(|probe| f32::from(!plane.at(probe).is_nan())))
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

    /// Each patch that was found, with the share of its square that is cloth.
    pub fn weighed(&self) -> impl Iterator<Item = (&Local, f32)> {
        self.patches.iter().zip(&self.cloth).filter_map(|(local, &cloth)| Some((local.as_ref()?, cloth)))
    }

    /// The area of cloth under the patches that were found, in whole patches.
    pub fn area(&self) -> f32 {
        self.weighed().map(|(_, cloth)| cloth).sum()
    }

    /// The share of the cloth's area that lies under them.
    pub fn coverage(&self) -> f64 {
        (self.area() / self.cloth.iter().sum::<f32>().max(f32::MIN_POSITIVE)).into()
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
        let waves = || self.weighed().map(|(local, cloth)| local.lattice.0[system] * cloth);
        let (mut surplus, mut lengths, mut agreement) = (0.0, f32::MIN_POSITIVE, vec![]);
        for (a, b) in self.neighbours() {
            let expected = (a.lattice.0[system] + b.lattice.0[system]).dot(&(b.centre_px - a.centre_px)) / 2.0;
            let miss = a.phases[system] - b.phases[system] - expected;
            surplus += (miss - miss.round()) * expected;
            lengths += expected * expected;
            agreement.push((std::f32::consts::TAU * miss).cos());
        }
        let correction = if mean(agreement) > 0.3 { surplus / lengths } else { 0.0 };
        waves().sum::<Vector2<f32>>().normalize()
            * (waves().map(|wave| wave.norm()).sum::<f32>() / self.area())
            * (1.0 + correction)
    }
}
