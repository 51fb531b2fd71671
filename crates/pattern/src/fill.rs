//! Just enough triangles to paint a piece.

use nalgebra::Point2;
use selvedge_geometry::polygon::{self, encloses};
use spade::{ConstrainedDelaunayTriangulation, Triangulation};

use crate::Piece;
use crate::edge::polygon_of;

impl Piece {
    /// They cover the cloth as it is drawn. An outline that crosses itself is filled as well as it can be.
    pub fn fill(&self) -> Vec<[Point2<f64>; 3]> {
        let rings: Vec<_> = [&self.outline].into_iter().chain(&self.holes).map(|chain| polygon_of(chain)).collect();
        let mut mesh = ConstrainedDelaunayTriangulation::<spade::Point2<f64>>::new();
        for side in rings.iter().flat_map(|ring| polygon::sides(ring)) {
            let ends = side.map(|at| mesh.insert(spade::mitigate_underflow(spade::Point2::new(at.x, at.y))));
            if let [Ok(from), Ok(to)] = ends {
                mesh.try_add_constraint(from, to);
            }
        }
        let faces = mesh.inner_faces().map(|face| face.positions().map(|at| Point2::new(at.x, at.y)));
        let is_cloth = |[a, b, c]: &[Point2<f64>; 3]| {
            let middle = (a + b.coords + c.coords) / 3.0;
            rings.iter().filter(|ring| encloses(ring, &middle)).count() % 2 == 1
        };
        faces.filter(is_cloth).collect()
    }
}
