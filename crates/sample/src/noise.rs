//! Seeded randomness.

use fastrand::Rng;
use nalgebra::Point2;

/// Smooth randomness from -1 to 1, the same wherever and whenever it is asked.
#[derive(Clone, Copy)]
pub struct Noise(u64);

impl Noise {
    pub fn new(seed: u64) -> Self {
        Self(seed).branch(0)
    }

    /// Another, unrelated to this one.
    pub fn branch(self, label: u64) -> Self {
        Self(Rng::with_seed(self.0 ^ label.wrapping_mul(0x9e37_79b9_7f4a_7c15)).u64(..))
    }

    pub fn dice(self) -> Dice {
        Dice(Rng::with_seed(self.0))
    }

    pub fn at_node(self, x: i64, y: i64) -> f64 {
        (self.of_node(x, y).0 as i64 >> 11) as f64 / (1_u64 << 52) as f64
    }

    pub fn of_node(self, x: i64, y: i64) -> Self {
        self.branch((x as u64).wrapping_add((y as u64) << 32))
    }

    /// Along a line, with features about 1 long.
    pub fn along(self, place: f64) -> f64 {
        let (node, share) = cell_of(place);
        eased(self.at_node(node, 0), self.at_node(node + 1, 0), share)
    }

    /// With features about `size` across.
    pub fn at(self, place: &Point2<f64>, size: f64) -> f64 {
        let ((left, across), (bottom, up)) = (cell_of(place.x / size), cell_of(place.y / size));
        let along = |row: i64| eased(self.at_node(left, row), self.at_node(left + 1, row), across);
        eased(along(bottom), along(bottom + 1), up)
    }

    /// With finer and finer detail, each turned so that no lattice shows.
    pub fn ragged(self, place: &Point2<f64>, size: f64) -> f64 {
        let turned = |place: &Point2<f64>| Point2::new(0.8 * place.x - 0.6 * place.y, 0.6 * place.x + 0.8 * place.y);
        let (once, twice) = (turned(place), turned(&turned(place)));
        0.62 * self.at(&once, size) + 0.26 * self.at(&twice, size / 2.9) + 0.12 * self.at(place, size / 8.3)
    }
}

/// The whole number below, and the remainder. `floor` is a library call on plain x86-64.
pub fn cell_of(place: f64) -> (i64, f64) {
    let whole = i64::from(place as i32);
    let cell = whole - i64::from(place < whole as f64);
    (cell, place - cell as f64)
}

fn eased(from: f64, to: f64, share: f64) -> f64 {
    from + (to - from) * share * share * (3.0 - 2.0 * share)
}

/// A run of seeded choices.
pub struct Dice(pub Rng);

impl Dice {
    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * self.0.f64()
    }

    /// For sizes: each doubling is as likely as the next.
    pub fn scale(&mut self, low: f64, high: f64) -> f64 {
        low * (high / low).powf(self.0.f64())
    }

    pub fn within(&mut self, most: f64) -> f64 {
        self.between(-most, most)
    }

    pub fn chance(&mut self, share: f64) -> bool {
        self.0.f64() < share
    }

    /// `choices` must not be empty.
    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.0.usize(..choices.len())].clone()
    }

    pub fn seed(&mut self) -> u64 {
        self.0.u64(..)
    }

    pub fn noise(&mut self) -> Noise {
        Noise(self.seed())
    }
}
