use serde::{Deserialize, Serialize};

use super::{Footing, Reconstruction};
use crate::{AnyId, Id};

/// How well something is known. What nobody has vouched for is conjecture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Standing {
    Surviving,
    Inferred,
    #[default]
    Conjectured,
}

/// A fragment in its place on a garment. It may run on over seams, on to other pieces.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Laying {
    pub reconstruction: Id<Reconstruction>,
    /// Counted from the innermost.
    pub garment: usize,
    /// The id, in that garment's pattern, of the piece that the fragment's middle lies on.
    pub piece: u32,
    pub footing: Footing,
    /// The top two rows of a matrix, from the footing's frame to the piece's. It turns, shifts and perhaps mirrors.
    pub piece_from_fragment: [[f64; 3]; 2],
    /// Of the place, and not of the fragment, which always survives.
    pub standing: Standing,
    /// Who says so, or on what grounds.
    pub source: String,
}

impl super::Owned for Laying {
    fn owners(&self) -> Vec<AnyId> {
        vec![self.reconstruction.any(), self.footing.fragment.any()]
    }
}
