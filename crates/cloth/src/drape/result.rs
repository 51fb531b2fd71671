use std::ops::Range;

use nalgebra::{Point2, Point3};
use selvedge_geometry::{Field, Mesh};
use selvedge_pattern::PieceId;

/// A garment as it hangs. Each piece has vertices of its own, and those that are sewn together coincide.
#[derive(Clone, Debug, PartialEq)]
pub struct Drape {
    pub edge_m: f64,
    pub pieces: Vec<DrapedPiece>,
    /// Anticlockwise on the flat.
    pub triangles: Vec<[u32; 3]>,
    pub sewn: Vec<[u32; 2]>,
    /// Each vertex's place in its piece's own coordinates.
    pub flat: Vec<Point2<f64>>,
    /// Before sewing, in the body's frame.
    pub start: Vec<Point3<f32>>,
    pub positions: Vec<Point3<f32>>,
    /// A digest of how the garment was put on: its pieces' places and layers. While it holds, a change to the pattern
    /// can start from this drape.
    pub arrangement: u32,
    /// False if the cloth was still moving when its time ran out.
    pub at_rest: bool,
    /// Pairs of triangles that cross, and triangles that are in the body. Both are nought except in the attempt that
    /// comes with [`DrapeError::Tangled`](crate::DrapeError::Tangled).
    pub self_crossings: usize,
    pub body_crossings: usize,
    /// The stretch of the warp or the weft, whichever is more, in %. Slack cloth has none.
    pub strain: Field,
    /// In mm. NaN where there is no body.
    pub body_distance: Field,
}

#[derive(Clone, Debug, PartialEq)]
pub struct DrapedPiece {
    pub id: PieceId,
    pub name: String,
    pub vertices: Range<usize>,
    pub triangles: Range<usize>,
}

impl Drape {
    pub fn mesh(&self) -> Mesh {
        Mesh::new(self.positions.clone(), self.triangles.clone())
    }
}
