//! What a drape is measured for.

use rayon::prelude::*;
use selvedge_geometry::{Field, Mesh, SurfaceTree};

use super::garment::Garment;
use crate::lanes::Vector;
use crate::solver::Face;

/// The stretch of the warp or the weft, whichever is more.
pub fn face_strain(face: &Face, positions: &[Vector]) -> f32 {
    let [a, b, c] = face.nodes.map(|node| positions[node as usize]);
    let (one, other) = (face.flat[1] - face.flat[0], face.flat[2] - face.flat[0]);
    let (warp, weft) = ((b - a) * other.y - (c - a) * one.y, (c - a) * one.x - (b - a) * other.x);
    (warp.norm().max(weft.norm()) / (2.0 * face.area()) - 1.0).max(0.0)
}

pub fn strain(garment: &Garment, positions: &[Vector]) -> Field {
    let mut sums = vec![(0.0, 0.0); positions.len()];
    for face in (0..garment.mesh.pieces.len()).flat_map(|piece| garment.faces(piece)) {
        let (strain, area) = (face_strain(&face, positions), face.area());
        for vertex in face.nodes {
            let sum = &mut sums[vertex as usize];
            *sum = (sum.0 + strain * area, sum.1 + area);
        }
    }
    Field::new("Strain", "%", sums.into_iter().map(|(sum, area)| 100.0 * sum / area).collect())
}

pub fn body_distance(body: Option<&Mesh>, positions: &[Vector]) -> Field {
    let skin = body.and_then(|body| Some((SurfaceTree::new(body)?, body.origin.cast::<f32>())));
    let distance = |position: &Vector| {
        skin.as_ref().map_or(f32::NAN, |(tree, origin)| {
            let at = (position - origin).into();
            1000.0 * (tree.nearest(&at).point - at).norm()
        })
    };
    Field::new("Distance from the body", "mm", positions.par_iter().map(distance).collect())
}
