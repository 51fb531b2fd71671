use serde::{Deserialize, Serialize};

use super::Original;
use crate::{AnyId, Digest, Id};

/// One of the rival accounts of what the find was.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Reconstruction {
    pub name: String,
    pub notes: String,
}

/// Everything that a reconstruction's drape rests on. Each reconstruction has one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outfit {
    pub reconstruction: Id<Reconstruction>,
    /// The innermost first.
    pub garments: Vec<Garment>,
    pub support: Support,
    pub floor: bool,
    /// The length of the cloth mesh's edges.
    pub edge_mm: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Garment {
    pub name: String,
    /// In the program's own pattern format, which has its own version.
    pub pattern: Digest,
    /// The file that it was read from, if any.
    pub original: Option<Original>,
    /// What had to be assumed in reading that file, in words.
    pub doubts: Vec<String>,
    /// For every piece that names no fabric of its own.
    pub fabric: Fabric,
}

/// In SI units. A pair is warp, then weft.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fabric {
    pub name: String,
    pub mass_kg_m2: f64,
    pub thickness_m: f64,
    pub stretch_n_m: [f64; 2],
    pub shear_n_m: f64,
    pub bending_n_m: [f64; 2],
    pub friction: f64,
    /// Where the figures come from, or that they are estimates.
    pub source: String,
    /// In sRGB.
    pub colour: [u8; 3],
}

/// What the garments hang on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Support {
    Mannequin(Mannequin),
    TBar,
    Table,
    Body { name: String, original: Original, metres_per_unit: f64, is_unit_guessed: bool },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mannequin {
    pub build: Build,
    pub stature_m: f64,
    pub chest_m: f64,
    pub waist_m: f64,
    pub hips_m: f64,
    /// Where one of these is `None`, it follows from the rest.
    pub neck_m: Option<f64>,
    pub upper_arm_m: Option<f64>,
    pub thigh_m: Option<f64>,
    pub shoulder_width_m: Option<f64>,
    /// Nod, turn and tilt.
    pub neck_deg: [f64; 3],
    /// Left, then right: raised sideways, swung forward, and the elbow.
    pub arms_deg: [[f64; 3]; 2],
    /// Left, then right: swung forward, spread, and the knee.
    pub legs_deg: [[f64; 3]; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Build {
    Woman,
    Man,
    Child,
}

/// Cloth as it came to hang, in metres in its support's frame. Arrays are little-endian.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Drape {
    pub reconstruction: Id<Reconstruction>,
    pub made_from: Outfit,
    /// In the order of their vertices and triangles.
    pub pieces: Vec<DrapedPiece>,
    /// Two `f64` for each vertex: its place on the flat pattern.
    pub flat: Digest,
    /// Three `f32` for each vertex, before sewing.
    pub start: Digest,
    /// Three `f32` for each vertex.
    pub positions: Digest,
    /// Three `u32` for each triangle.
    pub triangles: Digest,
    /// Two `u32` for each pair of vertices that is sewn together.
    pub sewn: Digest,
    /// An `f32` for each vertex, in percent.
    pub strain: Digest,
    /// An `f32` for each vertex, in millimetres.
    pub body_distance: Digest,
    pub at_rest: bool,
    pub mass_kg: f64,
    /// A digest of how it was put on. While that holds, a changed pattern can start from this drape.
    pub arrangement: u32,
    /// The support as it was when the cloth hung on it: three `f32` for each vertex, and three `u32` for each triangle.
    pub support_positions: Digest,
    pub support_triangles: Digest,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DrapedPiece {
    /// Its id in the outfit's garments, taken together.
    pub id: u32,
    pub name: String,
    pub vertices: usize,
    pub triangles: usize,
    pub colour: [u8; 3],
}

impl super::Owned for Reconstruction {}

impl super::Owned for Outfit {
    fn owners(&self) -> Vec<AnyId> {
        vec![self.reconstruction.any()]
    }
}

impl super::Owned for Drape {
    fn owners(&self) -> Vec<AnyId> {
        vec![self.reconstruction.any()]
    }
}

/// A drawing that lies under a reconstruction's pattern, to be traced. There is at most one for each.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tracing {
    pub reconstruction: Id<Reconstruction>,
    pub original: Original,
    /// The picture's width and height in pixels.
    pub pixels: [u32; 2],
    pub metres_per_pixel: f64,
    /// Where its top left corner is on the pattern's sheet, in metres with y up.
    pub corner: [f64; 2],
    /// Until somebody has measured it, its size means nothing.
    pub is_scaled: bool,
}

impl super::Owned for Tracing {
    fn owners(&self) -> Vec<AnyId> {
        vec![self.reconstruction.any()]
    }
}
