//! Reads a surface as a garment that stands upright: where a tailor would cut it, and where its pieces lay.

mod anatomy;
mod lie;
mod seams;
mod swatch;

use nalgebra::{Matrix3, Vector3};

pub use anatomy::Anatomy;
pub use lie::{Lie, lies, way_up};
pub use seams::add_seams;

/// How a garment stands in its scan's own frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stance {
    pub up: Vector3<f64>,
    /// The way that its wearer would face.
    pub front: Vector3<f64>,
}

impl Default for Stance {
    fn default() -> Self {
        Self { up: Vector3::y(), front: Vector3::z() }
    }
}

impl Stance {
    /// To the wearer's left, up and front. `None` unless the two directions differ.
    pub(crate) fn upright_from_scan(&self) -> Option<Matrix3<f64>> {
        let up = self.up.try_normalize(0.0)?;
        let left = up.cross(&self.front).try_normalize(1e-9).filter(|left| left.sum().is_finite())?;
        Some(Matrix3::from_columns(&[left, up, left.cross(&up)]).transpose())
    }
}

/// The one with the highest score.
fn most<T: Copy>(things: impl IntoIterator<Item = T>, score: impl Fn(T) -> f64) -> Option<T> {
    things.into_iter().map(|thing| (score(thing), thing)).max_by(|a, b| a.0.total_cmp(&b.0)).map(|best| best.1)
}

/// For the wearer's left and right, the sign of x.
const OUTWARD: [f64; 2] = [1.0, -1.0];
