//! As-rigid-as-possible flattening (Liu and others, 2008), with Anderson acceleration (Peng and others, 2018).
//! Triangles that end up turned over are stiffened until they right themselves (Bommes and others, 2009).
//!
//! Needs one connected patch with a border; holes are fine.

use std::collections::VecDeque;

use nalgebra::{DMatrix, DVector};
use selvedge_geometry::{Mesh, Progress};

use crate::fans::Fans;
use crate::laplacian::Laplacian;
use crate::patch::Patch;
use crate::rest::{Rest, Stretch, length};
use crate::{Planar, UnfoldError, turns};

const MOST_ROUNDS: usize = 100;
/// The layout has settled once a round lowers its root mean square strain by less than this share of itself, or by
/// less than `NEGLIGIBLE_STRAIN`.
const SETTLED_SHARE: f64 = 5e-4;
const NEGLIGIBLE_STRAIN: f64 = 2e-6;
/// How many earlier rounds the acceleration remembers.
const MEMORY: usize = 5;
const MOST_STIFFENINGS: usize = 12;
const STIFFENING: f64 = 3.0;
/// With more of the area than this turned over, the shape is at fault and not a few triangles.
pub const HOPELESS_SHARE: f64 = 0.02;

/// A patch in the plane.
pub struct Layout {
    pub patch: Patch,
    pub rests: Vec<Rest>,
    /// For each corner, the index of its place.
    pub nodes: Vec<u32>,
    pub places: Vec<Planar>,
}

impl Layout {
    pub fn new(mesh: &Mesh, patch: Patch, progress: &Progress) -> Result<Self, UnfoldError> {
        let rest_of = |triangle: usize| Rest::new([0, 1, 2].map(|corner| patch.place(mesh, 3 * triangle + corner)));
        let (rests, fans) = ((0..patch.triangles.len()).map(rest_of).collect(), Fans::of(&patch));
        let (nodes, count) = fans.nodes(&patch);
        let mut layout = Self { patch, rests, nodes: nodes.clone(), places: vec![Planar::default(); count] };
        progress.check()?;
        let mut laplacian = Laplacian::new(&nodes, count)?;
        progress.check()?;
        laplacian.factorise(|edge| layout.rests[edge / 3].weights[edge % 3])?;
        progress.check()?;

        let turns = turns::smoothest(&layout.patch, &layout.rests, &fans, &nodes, &mut laplacian);
        let mut loads = vec![Planar::default(); count];
        turns.into_iter().enumerate().for_each(|(triangle, turn)| layout.load(triangle, turn, &mut loads));
        laplacian.solve(&mut loads);
        layout.places = loads;

        let mut stiffness = vec![1.0; layout.rests.len()];
        layout.relax(&mut laplacian, &stiffness, progress)?;
        for _ in 0..MOST_STIFFENINGS {
            let turned = layout.turned_over();
            if turned.is_empty() || layout.share_of(&turned) > HOPELESS_SHARE {
                break;
            }
            turned.into_iter().for_each(|triangle| stiffness[triangle] *= STIFFENING);
            laplacian.factorise(|edge| stiffness[edge / 3] * layout.rests[edge / 3].weights[edge % 3])?;
            layout.relax(&mut laplacian, &stiffness, progress)?;
        }
        if layout.places.iter().all(|place| place.is_finite()) { Ok(layout) } else { Err(UnfoldError::Unsolvable) }
    }

    pub fn corners(&self, triangle: usize) -> [Planar; 3] {
        [0, 1, 2].map(|corner| self.places[self.nodes[3 * triangle + corner] as usize])
    }

    #[inline]
    pub fn stretch(&self, triangle: usize) -> Stretch {
        self.rests[triangle].stretch_to(self.corners(triangle))
    }

    pub fn area(&self) -> f64 {
        self.rests.iter().map(|rest| rest.area).sum()
    }

    pub fn turned_over(&self) -> Vec<usize> {
        (0..self.rests.len()).filter(|&triangle| self.stretch(triangle).is_turned_over()).collect()
    }

    pub fn share_of(&self, triangles: &[usize]) -> f64 {
        triangles.iter().map(|&triangle| self.rests[triangle].area).sum::<f64>() / self.area()
    }

    /// Adds the pull of a triangle that wants its true shape under `turn`, whose length is its stiffness.
    #[inline]
    fn load(&self, triangle: usize, turn: Planar, loads: &mut [Planar]) {
        let rest = &self.rests[triangle];
        let pulls = [0, 1, 2].map(|edge| turn * rest.edges[edge] * rest.weights[edge]);
        for corner in 0..3 {
            loads[self.nodes[3 * triangle + corner] as usize] += pulls[(corner + 2) % 3] - pulls[corner];
        }
    }

    /// The loads of triangles that each keep their present turn, and the energy of their strain.
    fn loads(&self, stiffness: &[f64]) -> (Vec<Planar>, f64) {
        let (mut loads, mut energy) = (vec![Planar::default(); self.places.len()], 0.0);
        for (triangle, &stiffness) in stiffness.iter().enumerate() {
            let Stretch { similar, skew } = self.stretch(triangle);
            let size = length(similar).max(1e-100);
            energy += stiffness * self.rests[triangle].area * ((size - 1.0).powi(2) + skew.norm_sqr());
            self.load(triangle, similar * (stiffness / size), &mut loads);
        }
        (loads, energy)
    }

    fn relax(&mut self, laplacian: &mut Laplacian, stiffness: &[f64], progress: &Progress) -> Result<(), UnfoldError> {
        let (area, mut history, mut before) = (self.area(), History::default(), f64::INFINITY);
        for _ in 0..MOST_ROUNDS {
            progress.check()?;
            let (mut loads, mut energy) = self.loads(stiffness);
            // A leap may overshoot. The plain step that it replaced never does.
            if (energy / area).sqrt() > before
                && let Some((plain, _)) = std::mem::take(&mut history).rounds.pop_back()
            {
                self.places = plain;
                (loads, energy) = self.loads(stiffness);
            }
            let strain = (energy / area).sqrt();
            if strain < NEGLIGIBLE_STRAIN || before - strain < (SETTLED_SHARE * strain).max(NEGLIGIBLE_STRAIN) {
                break;
            }
            before = strain;
            laplacian.solve(&mut loads);
            history.leap(&mut self.places, loads);
        }
        Ok(())
    }
}

/// The latest rounds' results, each with the step that led to it.
#[derive(Default)]
struct History {
    rounds: VecDeque<(Vec<Planar>, Vec<Planar>)>,
    /// The products of the steps with each other.
    products: DMatrix<f64>,
}

impl History {
    /// Moves `places` to the blend of the remembered results whose steps most nearly cancel.
    fn leap(&mut self, places: &mut [Planar], result: Vec<Planar>) {
        if self.rounds.len() > MEMORY {
            self.rounds.pop_front();
            self.products = std::mem::take(&mut self.products).remove_row(0).remove_column(0);
        }
        let step = result.iter().zip(&*places).map(|(to, from)| to - from).collect();
        self.rounds.push_back((result, step));
        let count = self.rounds.len();
        self.products.resize_mut(count, count, 0.0);
        for (index, (_, step)) in self.rounds.iter().enumerate() {
            let product = step.iter().zip(&self.rounds[count - 1].1).map(|(a, b)| a.re * b.re + a.im * b.im).sum();
            (self.products[(index, count - 1)], self.products[(count - 1, index)]) = (product, product);
        }
        let steadied = &self.products + DMatrix::from_diagonal(&(self.products.diagonal() * 1e-8));
        let Some(shares) = steadied.cholesky().map(|factor| factor.solve(&DVector::repeat(count, 1.0))) else {
            return places.copy_from_slice(&self.rounds[count - 1].0);
        };
        places.fill(Planar::default());
        for ((result, _), share) in self.rounds.iter().zip((&shares / shares.sum()).iter()) {
            places.iter_mut().zip(result).for_each(|(place, value)| *place += value * share);
        }
    }
}
