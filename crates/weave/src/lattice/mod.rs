//! Finding the lattice of crossings, and following it over the cloth.
//!
//! A woven surface has a whole lattice of spectral peaks. The strongest is often the diagonal of a tabby or the wale of
//! a twill, so every binding's lattice is tried against all of them.

mod block;
mod evidence;
mod follow;
mod local;
mod peaks;
mod proof;
mod repeat;
mod rivals;
mod search;
mod survey;

use nalgebra::{Matrix2, Vector2};

pub use self::block::Block;
pub use self::follow::{Followed, follow};
pub use self::local::Local;
pub use self::proof::are_threads;
pub use self::repeat::Repeat;
pub use self::survey::survey;

/// Hand weaving drifts by this share from place to place.
const SAME_WITHIN: f32 = 0.15;

/// For each system, the vector at right angles to its threads whose length is their number a pixel.
#[derive(Clone, Copy, Debug)]
pub struct Lattice(pub [Vector2<f32>; 2]);

impl Lattice {
    /// The frequency of a wave with so many cycles a thread of each system.
    pub fn wave(&self, order: Vector2<f32>) -> Vector2<f32> {
        self.0[0] * order.x + self.0[1] * order.y
    }

    pub fn spacing_px(&self, system: usize) -> f32 {
        self.0[system].norm().recip()
    }

    /// Whether the two may be of one cloth, whichever system each puts first.
    pub fn is_like(&self, other: Self) -> bool {
        let near = |a: &Vector2<f32>, b: &Vector2<f32>| (a - b).norm().min((a + b).norm()) < SAME_WITHIN * a.norm();
        self.0.iter().all(|a| other.0.iter().any(|b| near(a, b)))
    }

    /// For each system, the way from a crossing to that on its next thread.
    pub fn steps_px(&self) -> [Vector2<f32>; 2] {
        let inverse = Matrix2::from_columns(&self.0).transpose().try_inverse().unwrap_or_default();
        [0, 1].map(|system| inverse.column(system).into())
    }
}

/// The lattice that explains one window best.
#[derive(Clone, Copy, Debug)]
pub struct Fit {
    pub lattice: Lattice,
    pub repeat: Repeat,
    pub score: f32,

    /// Two; or one, and then the lattice's second system is only a frame for the first.
    pub systems: usize,
}
