use serde::{Deserialize, Serialize};

use super::{Capture, Original};
use crate::{AnyId, Digest, Id};

/// A capture's losses, and what has been put in them. Only restored pictures show it: nothing measures or matches it.
/// A capture has at most one. Places are in the pixels of its flat picture.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Filling {
    pub capture: Id<Capture>,
    /// That of the flat picture's [`Basis`](super::Basis). What follows means nothing on another picture.
    pub frame: Digest,
    /// A mask of what a person has marked as lost, within the cut-out or beyond it.
    pub marked: Option<Digest>,
    /// Edges and stripes that a person has drawn through the losses.
    pub lines: Vec<Vec<[f64; 2]>>,
    pub fill: Option<Fill>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fill {
    /// A hash of the cut-out, the marks, the lines, and any repeat that a person gave.
    pub made_from: Digest,
    /// A mask of what was copied from a surviving repeat.
    pub inferred: Digest,
    /// A mask of what was made up.
    pub conjectured: Digest,
    /// Three bytes of sRGB for each pixel of the first mask, row by row, and then of the second.
    pub colours: Digest,
    /// The lines that were continued, drawn or found.
    pub lines: Vec<Vec<[f64; 2]>>,
}

/// How a capture's colours are changed in restored pictures. A capture has at most one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Colouring {
    pub capture: Id<Capture>,
    pub made_on: Original,
    pub evening: Option<Evening>,
    /// The cloth's colours, once evened.
    pub dyes: Vec<Dye>,
}

/// A colour `c`, in levels of sRGB, becomes `gain c + offset`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Evening {
    /// The capture whose colours it was brought to.
    pub like: Id<Capture>,
    pub gain: f32,
    pub offset: [f32; 3],
}

/// In sRGB.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Dye {
    pub found: [u8; 3],
    /// Of the cloth that it was found on.
    pub share: f64,
    /// What a person takes it to have been. `None` leaves it as it is.
    pub chosen: Option<[u8; 3]>,
}

/// How a capture's pattern repeats, in the pixels of its flat picture. A capture has at most one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Repeat {
    pub capture: Id<Capture>,
    /// As in [`Filling`].
    pub frame: Digest,
    /// None where no repeat was found, one for a band, and two for a field.
    pub steps: Vec<[f64; 2]>,
    /// The correlation between the pattern and itself a step away. `None` where a person gave the steps.
    pub agreement: Option<f64>,
    pub mirrors: Vec<MirrorAxis>,
    /// Whether it is carried over the pattern pieces of a garment that the fragment lies on.
    pub is_carried: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct MirrorAxis {
    pub through: [f64; 2],
    /// From +x towards +y.
    pub angle_deg: f64,
    pub agreement: f64,
}

impl super::Owned for Filling {
    fn owners(&self) -> Vec<AnyId> {
        vec![self.capture.any()]
    }
}

impl super::Owned for Colouring {
    fn owners(&self) -> Vec<AnyId> {
        vec![self.capture.any()]
    }
}

impl super::Owned for Repeat {
    fn owners(&self) -> Vec<AnyId> {
        vec![self.capture.any()]
    }
}
