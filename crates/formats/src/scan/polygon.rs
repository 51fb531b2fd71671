//! Cutting a face of many corners into triangles, by clipping ears (Meisters 1975).

use std::ops::Range;

use nalgebra::{Point3, Vector3};
use selvedge_geometry::Mesh;

/// Clipping takes at worst the cube of the corners in time, so a larger face stays a fan.
const MAX_CORNERS: usize = 1000;

/// Replaces a fan that folds over itself by as many triangles that lie within its outline.
pub(super) fn recut_if_concave(mesh: &mut Mesh, fan: Range<usize>) {
    let normal: Vector3<f64> = fan.clone().map(|triangle| mesh.area_normal(triangle)).sum();
    if fan.len() > MAX_CORNERS || !fan.clone().any(|triangle| mesh.area_normal(triangle).dot(&normal) < 0.0) {
        return;
    }
    let vertices = outline(&mesh.triangles[fan.clone()]);
    let uvs = mesh.corner_uvs.get(fan.clone()).map(outline);
    let points: Vec<_> = vertices.iter().map(|&vertex| mesh.positions[vertex as usize].cast()).collect();
    for (triangle, corners) in fan.zip(clip_ears(&points, &normal)) {
        mesh.triangles[triangle] = corners.map(|corner| vertices[corner]);
        if let Some(uvs) = &uvs {
            mesh.corner_uvs[triangle] = corners.map(|corner| uvs[corner]);
        }
    }
}

fn outline<T: Copy>(fan: &[[T; 3]]) -> Vec<T> {
    fan[0][..2].iter().copied().chain(fan.iter().map(|corners| corners[2])).collect()
}

fn clip_ears(points: &[Point3<f64>], normal: &Vector3<f64>) -> Vec<[usize; 3]> {
    let turn = |a: usize, b: usize, c: usize| (points[b] - points[a]).cross(&(points[c] - points[a])).dot(normal);
    let mut left: Vec<_> = (0..points.len()).collect();
    let mut triangles = Vec::new();
    let mut at = 0;
    while left.len() >= 3 {
        let ear = |tip: usize| [left.len() - 1, 0, 1].map(|step| left[(tip + step) % left.len()]);
        let is_clear = |[a, b, c]: [usize; 3]| {
            // A bridge to a hole passes through the same place twice.
            let is_corner = |other: usize| [a, b, c].iter().any(|&corner| points[corner] == points[other]);
            let is_within = |p: usize| turn(a, b, p) >= 0.0 && turn(b, c, p) >= 0.0 && turn(c, a, p) >= 0.0;
            turn(a, b, c) > 0.0 && left.iter().all(|&other| !is_within(other) || is_corner(other))
        };
        at = (at..at + left.len()).find(|&tip| is_clear(ear(tip))).unwrap_or(at) % left.len();
        triangles.push(ear(at));
        left.remove(at);
    }
    triangles
}

/// The triangles of a strip, all facing the way that the first does.
pub(super) fn strip(vertices: &[u32]) -> impl Iterator<Item = [u32; 3]> + '_ {
    vertices.windows(3).enumerate().map(|(index, run)| [run[0], run[1 + index % 2], run[2 - index % 2]])
}
