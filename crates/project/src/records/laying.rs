use serde::{Deserialize, Serialize};

use super::{Fragment, Reconstruction};
use crate::{AnyId, Digest, Id};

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
    pub fragment: Id<Fragment>,
    /// That of the flat picture's [`Basis`](super::Basis). What follows means nothing on another picture.
    pub frame: Digest,
    /// The fragment's middle, in that picture.
    pub pixel: [f64; 2],
    /// Where that lies on the piece, in metres.
    pub on_piece: [f64; 2],
    /// The way that the picture's x axis runs on the piece, anticlockwise from the piece's own.
    pub turn_deg: f64,
    /// The face in the picture lies against the side of the piece that is drawn.
    pub is_turned_over: bool,
    /// Of the place, and not of the fragment, which always survives.
    pub standing: Standing,
    /// Who says so, or on what grounds.
    pub source: String,
}

impl super::Owned for Laying {
    fn owners(&self) -> Vec<AnyId> {
        vec![self.reconstruction.any(), self.fragment.any()]
    }
}
