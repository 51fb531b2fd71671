//! Fills a boundary with triangles: a lattice, eased where it meets the boundary, joined by constrained Delaunay.

use nalgebra::{Point2, Vector2};
use spade::handles::FixedVertexHandle;
use spade::{ConstrainedDelaunayTriangulation, Triangulation};

use super::boundary::Boundary;
use super::{Patch, lattice};
use crate::PieceFault;

/// The unevenness at the boundary reaches about this many rows in.
const SMOOTHING_PASSES: usize = 4;
/// Less than the lattice's margin, so that smoothing cannot carry a point out of the cloth.
const FURTHEST_MOVE_IN_EDGES: f64 = 0.3;

pub(super) fn fill(boundary: &Boundary, edge_m: f64) -> Result<Patch, PieceFault> {
    let mut points = boundary.points.clone();
    points.extend(lattice::points_within(boundary, edge_m));
    let rough = triangulate(&points, boundary)?;
    smooth(&mut points, boundary.points.len(), &rough, FURTHEST_MOVE_IN_EDGES * edge_m);
    Ok(Patch { triangles: triangulate(&points, boundary)?, points })
}

/// Moves each point after the first `fixed` towards the mean of its neighbours.
fn smooth(points: &mut [Point2<f64>], fixed: usize, triangles: &[[u32; 3]], furthest: f64) {
    let start = points.to_vec();
    for _ in 0..SMOOTHING_PASSES {
        let mut sums = vec![(Vector2::zeros(), 0.0); points.len()];
        for [a, b] in triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]) {
            sums[a as usize].0 += points[b as usize].coords;
            sums[a as usize].1 += 1.0;
        }
        for ((point, start), (sum, count)) in points.iter_mut().zip(&start).zip(sums).skip(fixed) {
            *point = start + (sum / count - start.coords).cap_magnitude(furthest);
        }
    }
}

fn triangulate(points: &[Point2<f64>], boundary: &Boundary) -> Result<Vec<[u32; 3]>, PieceFault> {
    let too_narrow = |vertex: usize| PieceFault::TooNarrow(points[vertex]);
    let vertices = points.iter().map(|p| spade::mitigate_underflow(spade::Point2::new(p.x, p.y))).collect();
    let mut conflict = None;
    let mesh = ConstrainedDelaunayTriangulation::<spade::Point2<f64>>::try_bulk_load_cdt(
        vertices,
        boundary.links.clone(),
        |[vertex, _]| conflict = Some(vertex),
    );
    let mesh = mesh.map_err(|_| PieceFault::NotANumber)?;
    if mesh.num_vertices() < points.len() {
        let repeated = (0..boundary.points.len()).find(|&vertex| points[..vertex].contains(&points[vertex]));
        return Err(PieceFault::Crossing(points[repeated.unwrap_or(0)]));
    } else if let Some(vertex) = conflict {
        return Err(too_narrow(vertex));
    }

    // The cloth is whatever can be reached from the boundary's left without passing the boundary.
    let mut front = Vec::new();
    for link in &boundary.links {
        let [from, to] = link.map(FixedVertexHandle::from_index);
        front.push(mesh.get_edge_from_neighbors(from, to).ok_or(too_narrow(link[0]))?);
    }
    let mut is_cloth = vec![false; mesh.num_all_faces()];
    while let Some(edge) = front.pop() {
        let face = edge.face().as_inner().ok_or(PieceFault::Crossing(points[edge.from().index()]))?;
        if !std::mem::replace(&mut is_cloth[face.index()], true) {
            front.extend(face.adjacent_edges().iter().filter(|side| !side.is_constraint_edge()).map(|side| side.rev()));
        }
    }
    let cloth = mesh.inner_faces().filter(|face| is_cloth[face.index()]);
    Ok(cloth.map(|face| face.vertices().map(|vertex| vertex.index() as u32)).collect())
}
