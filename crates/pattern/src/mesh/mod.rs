//! Cuts a pattern into nearly equilateral triangles, with vertex opposite vertex along every seam.

mod boundary;
mod division;
mod fill;
mod lattice;
mod pinch;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::ops::Range;

use nalgebra::{Point2, Point3};
use rayon::prelude::*;

use crate::{Pattern, PatternError, PieceId, Pin, PinnedTo, Place, SeamId, Spot};
use boundary::Boundary;
use division::Division;

/// The most vertices that a pattern is meshed into: about 20 m² of cloth at 5 mm.
pub const VERTEX_LIMIT: usize = 1_000_000;

/// A pattern as triangles. Each piece has vertices of its own, and halves on the fold are opened out.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PatternMesh {
    /// The edge length that was asked for.
    pub edge_m: f64,
    /// Each vertex's place in its piece's own coordinates.
    pub flat: Vec<Point2<f64>>,
    /// Anticlockwise on the flat.
    pub triangles: Vec<[u32; 3]>,
    /// In the pattern's order.
    pub pieces: Vec<MeshedPiece>,
    /// In the pattern's order.
    pub seams: Vec<MeshedSeam>,
    pub pins: Vec<MeshedPin>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct MeshedPiece {
    pub id: PieceId,
    pub name: String,
    pub vertices: Range<usize>,
    pub triangles: Range<usize>,
    /// The way the warp runs, anticlockwise from the x axis.
    pub grain: f64,
    pub layer: i32,
    /// The piece's own, or else the pattern's.
    pub fabric: Option<String>,
    pub place: Place,
}

#[derive(Clone, Debug, PartialEq)]
pub struct MeshedSeam {
    pub id: SeamId,
    /// Vertices that are sewn together. Without pleats they are in order along the seam, first side first.
    pub pairs: Vec<[u32; 2]>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MeshedPin {
    pub vertex: u32,
    pub to: Tie,
}

/// As [`PinnedTo`], on the mesh.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tie {
    Vertex(u32),
    Body,
    Point(Point3<f64>),
}

/// One piece's triangles. The vertices on its edges come first.
struct Patch {
    points: Vec<Point2<f64>>,
    triangles: Vec<[u32; 3]>,
}

impl PatternMesh {
    /// Validates the pattern first.
    pub fn new(pattern: &Pattern, edge_m: f64) -> Result<Self, PatternError> {
        pattern.validate()?;
        check_fineness(pattern, edge_m)?;
        let pattern = pattern.opened_out();
        let division = Division::new(&pattern, edge_m);
        let boundaries: Vec<_> = pattern.pieces.iter().map(|piece| Boundary::new(piece, &division, edge_m)).collect();
        let filled: Vec<_> = boundaries.par_iter().map(|boundary| fill::fill(boundary, edge_m)).collect();
        let named = filled.into_iter().zip(&pattern.pieces).map(|(patch, piece)| patch.map_err(|f| piece.error(f)));
        let mut patches = named.collect::<Result<Vec<_>, _>>()?;

        let stitches: Vec<_> = division.seams.iter().map(|seam| boundary::stitches(seam, &boundaries)).collect();
        pinch::split_pinched_edges(&mut patches, stitches.iter().flatten());

        let mut mesh = Self { edge_m, ..Self::default() };
        mesh.gather(&pattern, patches);
        for (seam, stitches) in pattern.seams.iter().zip(stitches) {
            let number = |(piece, vertex): (usize, u32)| mesh.pieces[piece].vertices.start as u32 + vertex;
            mesh.seams.push(MeshedSeam { id: seam.id, pairs: stitches.into_iter().map(|s| s.map(number)).collect() });
        }
        mesh.pins = pattern.pins.iter().filter_map(|pin| mesh.pin(pin)).collect();
        Ok(mesh)
    }

    /// Every pair of vertices that is sewn together.
    pub fn sewn(&self) -> impl Iterator<Item = [u32; 2]> + '_ {
        self.seams.iter().flat_map(|seam| seam.pairs.iter().copied())
    }

    /// The layers in use, from the body outwards.
    pub fn layers(&self) -> Vec<i32> {
        self.pieces.iter().map(|piece| piece.layer).collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// The index in `pieces` of the piece that a vertex belongs to.
    pub fn piece_of(&self, vertex: u32) -> usize {
        self.pieces.partition_point(|piece| piece.vertices.end <= vertex as usize)
    }

    pub fn nearest_vertex(&self, spot: &Spot) -> Option<u32> {
        let piece = self.pieces.iter().find(|piece| piece.id == spot.piece)?;
        let distance = |vertex: &usize| (self.flat[*vertex] - spot.point).norm_squared();
        piece.vertices.clone().min_by(|a, b| distance(a).total_cmp(&distance(b))).map(|vertex| vertex as u32)
    }

    fn gather(&mut self, pattern: &Pattern, patches: Vec<Patch>) {
        for (piece, patch) in pattern.pieces.iter().zip(patches) {
            let (first_vertex, first_triangle) = (self.flat.len(), self.triangles.len());
            self.flat.extend(patch.points);
            self.triangles.extend(patch.triangles.iter().map(|corners| corners.map(|c| c + first_vertex as u32)));
            self.pieces.push(MeshedPiece {
                id: piece.id,
                name: piece.name.clone(),
                vertices: first_vertex..self.flat.len(),
                triangles: first_triangle..self.triangles.len(),
                grain: piece.grain,
                layer: piece.layer,
                fabric: piece.fabric.clone().or_else(|| pattern.fabric.clone()),
                place: piece.place,
            });
        }
    }

    fn pin(&self, pin: &Pin) -> Option<MeshedPin> {
        let to = match pin.to {
            PinnedTo::Cloth(other) => Tie::Vertex(self.nearest_vertex(&other)?),
            PinnedTo::Body => Tie::Body,
            PinnedTo::Point(point) => Tie::Point(point),
        };
        Some(MeshedPin { vertex: self.nearest_vertex(&pin.spot)?, to })
    }
}

fn check_fineness(pattern: &Pattern, edge_m: f64) -> Result<(), PatternError> {
    if !(0.001..=0.5).contains(&edge_m) {
        return Err(PatternError::EdgeLength(1000.0 * edge_m));
    }
    let rim: f64 = pattern.pieces.iter().flat_map(|piece| piece.edges()).map(|(_, edge)| edge.length()).sum();
    let needed = (pattern.area() / (lattice::ROW_PITCH * edge_m * edge_m) + rim / (2.0 * edge_m)) as usize;
    if needed > VERTEX_LIMIT {
        return Err(PatternError::TooFine { edge_mm: 1000.0 * edge_m, needed, limit: VERTEX_LIMIT });
    }
    Ok(())
}
