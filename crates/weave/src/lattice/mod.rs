//! Finding the lattice of crossings, and following it over the cloth.
//!
//! A woven surface has a whole lattice of spectral peaks. The strongest is often the diagonal of a tabby or the wale of
//! a twill, so every binding's lattice is tried against all of them.

mod evidence;
mod follow;
mod local;
mod repeat;
mod search;
mod survey;

use nalgebra::{Matrix2, Vector2};

pub use self::follow::{Followed, follow};
pub use self::local::Local;
pub use self::repeat::Repeat;
pub use self::survey::survey;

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
    /// How far the peaks of the floats stand above their surroundings, as a logarithm. They alone tell the binding.
    pub floats: f32,
    /// For each system, how far the peaks that need it stand above their surroundings, as a logarithm.
    pub support: [f32; 2],
}
