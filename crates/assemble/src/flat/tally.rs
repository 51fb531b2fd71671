//! Running sums for comparing the two sides of a seam.

use crate::network::log;

pub fn norm<const N: usize>(values: [f32; N]) -> f32 {
    values.iter().map(|value| value * value).sum::<f32>().sqrt()
}

/// The lesser first, so that a feature does not depend on which piece is which.
pub fn sorted([one, other]: [f32; 2]) -> [f32; 2] {
    [one.min(other), one.max(other)]
}

#[derive(Clone, Copy)]
pub struct Tally<const N: usize> {
    pub weight: f32,
    sums: [[f32; N]; 2],
    squares: [f32; 2],
    product: f32,
}

impl<const N: usize> Tally<N> {
    pub const EMPTY: Self = Self { weight: 1e-6, sums: [[0.0; N]; 2], squares: [0.0; 2], product: 0.0 };

    pub fn add(&mut self, one: [f32; N], other: [f32; N], weight: f32) {
        self.weight += weight;
        for (at, (one, other)) in one.into_iter().zip(other).enumerate() {
            self.sums[0][at] += weight * one;
            self.sums[1][at] += weight * other;
            self.squares[0] += weight * one * one;
            self.squares[1] += weight * other * other;
            self.product += weight * one * other;
        }
    }

    /// With each side's mean taken away.
    pub fn centred(&self) -> Self {
        let shared = |one: usize, other: usize| {
            (0..N).map(|at| self.sums[one][at] * self.sums[other][at]).sum::<f32>() / self.weight
        };
        let squares = [0, 1].map(|side| (self.squares[side] - shared(side, side)).max(0.0));
        Self { sums: [[0.0; N]; 2], squares, product: self.product - shared(0, 1), ..*self }
    }

    /// The first side's mean less the second's.
    pub fn step(&self) -> [f32; N] {
        std::array::from_fn(|at| (self.sums[0][at] - self.sums[1][at]) / self.weight)
    }

    pub fn correlation(&self) -> f32 {
        self.product / ((self.squares[0] * self.squares[1]).sqrt() + 1e-5 * self.weight + 1e-9)
    }

    pub fn covariance(&self) -> f32 {
        self.product / self.weight
    }

    /// Each side's root mean square, the lesser first.
    pub fn sizes(&self) -> [f32; 2] {
        sorted(self.squares.map(|square| (square / self.weight).sqrt()))
    }

    /// The root mean square of the difference.
    pub fn misfit(&self) -> f32 {
        ((self.squares[0] + self.squares[1] - 2.0 * self.product).max(0.0) / self.weight).sqrt()
    }

    /// How alike the sides are, how much there is to be alike, and how much they differ.
    pub fn summary(&self, floor: f32) -> [f32; 3] {
        [self.correlation(), log(self.sizes()[0], floor), log(self.misfit(), floor)]
    }
}
