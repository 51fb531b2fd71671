use serde::{Deserialize, Serialize};

use super::{Capture, Original};
use crate::{AnyId, Id};

/// A place on an original: a scan's own coordinates, or a photograph's pixels as it was taken, with z = 0.
pub type Anchor = [f64; 3];

/// Something that a person has drawn on a capture.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mark {
    pub capture: Id<Capture>,
    pub kind: MarkKind,
    pub name: String,
    /// A line, a region's closed outline, or separate spots.
    pub points: Vec<Anchor>,
    /// How far each spot on a solid reaches, in the scan's own units. Nought for other marks.
    pub radius: f64,
    pub drawn_on: Original,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum MarkKind {
    Selvedge,
    Hem,
    Seam,
    /// Where a scan is to be cut to lie flat, though no seam is seen there.
    Cut,
    /// Along a thread of the warp.
    Warp,
    StitchHoles,
    Fold,
    /// Another layer or another cloth.
    Region,
    /// On a solid.
    OriginalSurface,
    /// On a solid.
    Break,
}

impl super::Owned for Mark {
    fn owners(&self) -> Vec<AnyId> {
        vec![self.capture.any()]
    }
}
