use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Fragment, MarkKind};
use crate::{AnyId, Digest, Id};

/// One scan or photograph of a fragment.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Capture {
    pub fragment: Id<Fragment>,
    pub name: String,
    pub role: Role,
    pub source: Source,
    /// `None` where it is unknown.
    pub scale: Option<Scale>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    /// A picture that the program made, with the threads straightened or a shrinkage undone.
    Corrected,
    /// A picture that the program made, of a folded fragment as it would lie open.
    OpenedOut,
    Front,
    /// A view of the whole fragment, or of a face that is not stated.
    Whole,
    Back,
    /// As `OpenedOut`, before a later fold was opened.
    PartlyOpenedOut,
    Micrograph,
}

/// An original, and what has been done to it without changing it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Source {
    pub original: Original,
    pub medium: Medium,
    /// The part that is the fragment: a photograph's mask, or a bit for each triangle of a scan (each point of a cloud).
    pub kept: Option<Digest>,
    pub tilt: Option<Tilt>,
    /// What the program guessed in choosing that part, in words, until a person has had a hand in it.
    pub doubt: Option<String>,
}

/// A file as it came, with any that it needs, such as its textures.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Original {
    pub main: String,
    pub files: BTreeMap<String, Digest>,
}

/// The size of what is kept, so that lists need not open the original. `area` is in the capture's own units.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Medium {
    Scan { vertices: usize, triangles: usize, bounds: [[f64; 3]; 2], area: f64, textured: bool, vertex_colours: bool },
    Photograph { width: u32, height: u32, kept_size: [u32; 2], area: u64 },
}

/// A rectangle seen at an angle, by which a tilted photograph is set straight.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tilt {
    /// In the original's pixels: top left, top right, bottom right, bottom left.
    pub corners: [[f64; 2]; 4],
    pub size_m: [f64; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scale {
    /// For a photograph, the unit is a pixel.
    pub metres_per_unit: f64,
    pub basis: ScaleBasis,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ScaleBasis {
    /// The file says so.
    File,
    /// A person said so.
    Stated,
    /// From a known length in the capture.
    Measured,
    /// From another capture that it is registered to.
    Registered,
}

/// Where one capture lies in another's frame. A capture is the moving one of at most one, and they form no loop.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Registration {
    pub moving: Id<Capture>,
    pub fixed: Id<Capture>,
    /// Rows of a matrix, from the moving capture's own coordinates to the fixed one's.
    pub fixed_from_moving: [[f64; 4]; 4],
    pub confident: bool,
    pub fit: Fit,
    /// The moving capture's source, and the fixed one's.
    pub made_from: [Source; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Fit {
    /// `rmse` is in the fixed scan's units.
    Scans {
        rmse: f64,
        overlap: f64,
        normal_coherence: f64,
    },
    Photographs {
        score: f64,
    },
}

/// A scan laid flat, in the scan's own units. Arrays are little-endian.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Flattening {
    pub capture: Id<Capture>,
    pub made_from: Source,
    /// Two `f64` for each flat vertex.
    pub places: Digest,
    /// A `u32` for each flat vertex: the scan's vertex that it came from.
    pub source_vertices: Digest,
    /// Three `u32` for each of the scan's triangles.
    pub triangles: Digest,
    /// An `f32` for each flat vertex, in percent.
    pub strain: Digest,
    /// JSON: for each piece, its closed loops of points, the outer one first.
    pub outlines: Digest,
    pub pieces: usize,
    /// Triangles that lie face down.
    pub turned_over: usize,
    pub mean_strain: f64,
    pub max_strain: f64,
    /// `None` where it was neither cut along drawn lines nor read as a garment.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sewing: Option<Sewing>,
}

/// What is needed to sew a flattening's pieces together again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sewing {
    pub lines: Vec<CutLine>,
    /// `None` unless it was read as a garment.
    pub stance: Option<Stance>,
    /// JSON: two lists. The first has, for each cut, its two lips (piece, outline, first point, steps) and the index of
    /// its line. The second has, for each piece, its site, its anchor, its way up, drop and turn round the body, and
    /// whether it is turned over.
    pub joins: Digest,
    pub cuts: usize,
    /// For a garment with no armholes, the girth of the opening at its top.
    pub bare_top: Option<f64>,
    /// The shares of their lengths that warp and weft are said to have lost. Its pattern gives them back.
    pub shrinkage: [f64; 2],
}

/// A mark that was cut along, as it was then.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CutLine {
    pub kind: MarkKind,
    pub name: String,
    /// A hash of them.
    pub points: Digest,
}

/// How a garment stands in its scan's own frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stance {
    pub up: Direction,
    pub front: Direction,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Direction {
    X,
    MinusX,
    Y,
    MinusY,
    Z,
    MinusZ,
}

/// What a result was worked out on, as hashes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Basis {
    /// Of whatever fixes the coordinates: the original, a photograph's tilt, a scan's flattening.
    pub frame: Digest,
    /// Of whatever fixes the part that counts. When only this changes, coordinates still hold.
    pub extent: Digest,
}

impl super::Owned for Capture {
    fn owners(&self) -> Vec<AnyId> {
        vec![self.fragment.any()]
    }
}

impl super::Owned for Registration {
    fn owners(&self) -> Vec<AnyId> {
        vec![self.moving.any(), self.fixed.any()]
    }
}

impl super::Owned for Flattening {
    fn owners(&self) -> Vec<AnyId> {
        vec![self.capture.any()]
    }
}
