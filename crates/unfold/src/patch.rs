//! Triangles that hang together by their edges.
//!
//! Corner `3t + k` is the kth of triangle `t`, and the same number names the edge that leaves it anticlockwise.

use nalgebra::Point3;
use selvedge_geometry::Mesh;

pub const NONE: u32 = u32::MAX;

pub fn next(corner: usize) -> usize {
    if corner % 3 == 2 { corner - 2 } else { corner + 1 }
}

pub fn previous(corner: usize) -> usize {
    if corner.is_multiple_of(3) { corner + 2 } else { corner - 1 }
}

#[derive(Clone, Default)]
pub struct Patch {
    /// For each triangle, its index in the mesh.
    pub triangles: Vec<u32>,
    /// For each corner, its vertex in the mesh.
    pub vertices: Vec<u32>,
    /// For each edge, the same edge in the next triangle, or `NONE` at a border or a cut.
    pub twins: Vec<u32>,
    pub is_cut: bool,
}

impl Patch {
    pub fn twin(&self, edge: usize) -> Option<usize> {
        Some(self.twins[edge]).filter(|&twin| twin != NONE).map(|twin| twin as usize)
    }

    pub fn place(&self, mesh: &Mesh, corner: usize) -> Point3<f64> {
        mesh.positions[self.vertices[corner] as usize].cast()
    }

    pub fn edge_length(&self, mesh: &Mesh, edge: usize) -> f64 {
        (self.place(mesh, next(edge)) - self.place(mesh, edge)).norm()
    }

    pub fn is_closed(&self) -> bool {
        !self.twins.contains(&NONE)
    }

    pub fn cut(&mut self, edge: usize) {
        if let Some(twin) = self.twin(edge) {
            (self.twins[edge], self.twins[twin], self.is_cut) = (NONE, NONE, true);
        }
    }

    /// The loops of edges with no twin, each with the surface on its left.
    pub fn borders(&self) -> Vec<Vec<usize>> {
        let (mut borders, mut is_taken) = (Vec::new(), vec![false; self.twins.len()]);
        for start in (0..self.twins.len()).filter(|&edge| self.twins[edge] == NONE) {
            let (mut border, mut edge) = (Vec::new(), start);
            while !std::mem::replace(&mut is_taken[edge], true) {
                border.push(edge);
                edge = next(edge);
                while let Some(twin) = self.twin(edge) {
                    edge = next(twin);
                }
            }
            borders.extend((!border.is_empty()).then_some(border));
        }
        borders
    }

    /// The parts that hang together, each with its triangles in the order of a walk outwards, which keeps neighbours
    /// near each other in memory.
    pub fn parts(&self) -> Vec<Self> {
        let (mut parts, mut new_index) = (Vec::new(), vec![NONE; self.triangles.len()]);
        for seed in 0..self.triangles.len() {
            if new_index[seed] != NONE {
                continue;
            }
            new_index[seed] = 0;
            let (mut order, mut part) = (vec![seed], Self { is_cut: self.is_cut, ..Self::default() });
            while let Some(&triangle) = order.get(part.triangles.len()) {
                part.triangles.push(self.triangles[triangle]);
                for edge in 3 * triangle..3 * triangle + 3 {
                    part.vertices.push(self.vertices[edge]);
                    part.twins.push(self.twin(edge).map_or(NONE, |twin| {
                        if new_index[twin / 3] == NONE {
                            new_index[twin / 3] = order.len() as u32;
                            order.push(twin / 3);
                        }
                        3 * new_index[twin / 3] + twin as u32 % 3
                    }));
                }
            }
            parts.push(part);
        }
        parts
    }
}
