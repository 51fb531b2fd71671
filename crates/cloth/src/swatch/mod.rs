//! The two bench tests of how a fabric hangs, run on the solver that drapes garments.

mod cantilever;
mod cusick;

use nalgebra::Point2;
use selvedge_geometry::{Cancelled, Mesh, Progress};

use crate::lanes::Vector;
use crate::solver::{Conditions, Face, Handling, Node, Panel, RestWatch, Sheet, Solver, set_after};
use crate::{Fabric, FabricError, Obstacle};
pub use cantilever::{Cantilever, cantilever};
pub use cusick::{Cusick, cusick};

const LONGEST_S: f32 = 8.0;
/// Rest is judged as a share of the overhang.
const REST_TOLERANCE: f32 = 0.002;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum SwatchError {
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
    #[error(transparent)]
    Fabric(#[from] FabricError),
    #[error("the strip must be between 10 and 500 mm long, not {0} mm")]
    Length(f64),
    #[error("the mesh's edges must be between {least_mm} and {most_mm} mm long for this test, not {edge_mm} mm")]
    Edge { edge_mm: f64, least_mm: f64, most_mm: f64 },
}

fn check_edge(edge_m: f64, least_mm: f64, most_mm: f64) -> Result<(), SwatchError> {
    let edge_mm = 1000.0 * edge_m;
    if (least_mm..=most_mm).contains(&edge_mm) { Ok(()) } else { Err(SwatchError::Edge { edge_mm, least_mm, most_mm }) }
}

/// A level swatch, built a row of nodes at a time. Its x is the warp, and lies along the world's x.
#[derive(Default)]
struct Specimen {
    flat: Vec<Point2<f32>>,
    nodes: Vec<Node>,
    triangles: Vec<[u32; 3]>,
}

impl Specimen {
    fn add_node(&mut self, flat: Point2<f32>, height: f32, clamped: bool) -> u32 {
        let label = self.nodes.len() as u32;
        self.flat.push(flat);
        self.nodes.push(Node { position: Vector::new(flat.x, height, -flat.y), label, clamped, skirts_arms: false });
        label
    }

    /// Fills the band between two rows, always by the shorter diagonal. `outer` is on the right of `inner`.
    fn join<'a>(&mut self, mut inner: &'a [u32], mut outer: &'a [u32]) {
        let span = |a: u32, b: u32| (self.flat[a as usize] - self.flat[b as usize]).norm();
        while inner.len() + outer.len() > 2 {
            let on_inner = outer.len() == 1 || inner.len() > 1 && span(inner[1], outer[0]) < span(inner[0], outer[1]);
            let corners = [inner[0], outer[0]];
            let row = if on_inner { &mut inner } else { &mut outer };
            *row = &row[1..];
            self.triangles.push([corners[0], corners[1], row[0]]);
        }
    }

    /// The swatch as it hangs, and whether it came to rest.
    fn hang(self, fabric: &Fabric, edge: f32, overhang: f32, progress: &Progress) -> Result<(Mesh, bool), SwatchError> {
        fabric.validate()?;
        let face = |&nodes: &[u32; 3]| Face { nodes, flat: nodes.map(|node| self.flat[node as usize]) };
        let panel = Panel { faces: self.triangles.iter().map(face).collect(), fabric: fabric.clone(), layer: 0 };
        let (sheet, air) =
            (Sheet { nodes: self.nodes, panels: vec![panel], threads: vec![], edge }, Obstacle::default());
        let mut solver = Solver::new(&sheet, Handling::Wearing, Conditions::NATURAL, &air);
        let (mut watch, mut seconds) = (RestWatch::new(REST_TOLERANCE * overhang), 0.0);
        while !watch.is_at_rest() && seconds < LONGEST_S {
            progress.report("Hanging the swatch", watch.share_done())?;
            solver.conditions.set = set_after(seconds);
            let lapse = solver.run(256, &air);
            watch.note(lapse, &solver.positions());
            seconds += lapse;
        }
        Ok((Mesh::new(solver.positions().into_iter().map(Into::into).collect(), self.triangles), watch.is_at_rest()))
    }
}
