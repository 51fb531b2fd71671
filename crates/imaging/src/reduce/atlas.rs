//! A place in one square picture for every triangle: patches that face one way are projected flat and set in rows.

use std::collections::{HashMap, VecDeque};

use nalgebra::{Matrix2, Point2, Rotation2, Rotation3, Vector2, Vector3};
use selvedge_geometry::Mesh;

/// The cosine of the most that a triangle may lean from its patch's plane.
const LEAST_FACING: f64 = 0.6;
/// Pixels round each patch, so that filtering and JPEG's blocks bring in little of its neighbours.
pub const GUTTER: f64 = 3.0;

pub struct Atlas {
    pub side: u32,
    /// For each triangle, in pixels.
    pub corners: Vec<[Point2<f32>; 3]>,
}

struct Patch {
    triangles: Vec<usize>,
    /// Three for each triangle, from (0, 0) to `size`.
    corners: Vec<Vector2<f64>>,
    size: Vector2<f64>,
}

impl Atlas {
    /// It is larger than `side` only if the gutters alone would crowd that.
    pub fn of(mesh: &Mesh, side: u32) -> Self {
        let mut patches = patches(mesh);
        patches.sort_by(|a, b| b.size.y.total_cmp(&a.size.y));
        let side = side.max((4.0 * GUTTER * (patches.len() as f64).sqrt()) as u32);
        let longest = patches.iter().map(|patch| patch.size.max()).fold(f64::MIN_POSITIVE.sqrt(), f64::max);
        let scales = (0..).map(|step| f64::from(side) / longest * 0.97_f64.powi(step));
        let fits = scales.filter_map(|scale| Some((scale, in_rows(&patches, scale, side.into())?))).next();
        let (scale, places) = fits.unwrap_or_default();
        let mut corners = vec![[Point2::origin(); 3]; mesh.triangles.len()];
        for (patch, place) in patches.iter().zip(places) {
            for (&triangle, flat) in patch.triangles.iter().zip(patch.corners.as_chunks().0) {
                corners[triangle] = flat.map(|corner| (place + corner * scale).cast());
            }
        }
        Self { side, corners }
    }
}

/// Where each patch starts, if all fit.
fn in_rows(patches: &[Patch], scale: f64, side: f64) -> Option<Vec<Point2<f64>>> {
    let (mut x, mut y, mut row_height) = (0.0, 0.0, 0.0_f64);
    let place = |patch: &Patch| {
        let room = (patch.size * scale).add_scalar(2.0 * GUTTER);
        if x + room.x > side {
            (x, y, row_height) = (0.0, y + row_height, 0.0);
        }
        let start = Point2::new(x + GUTTER - 0.5, y + GUTTER - 0.5);
        (x, row_height) = (x + room.x, row_height.max(room.y));
        (x <= side && y + row_height <= side).then_some(start)
    };
    patches.iter().map(place).collect()
}

fn patches(mesh: &Mesh) -> Vec<Patch> {
    let edges =
        |triangle: usize| [0, 1, 2].map(|at| (mesh.triangles[triangle][at], mesh.triangles[triangle][(at + 1) % 3]));
    let count = mesh.triangles.len();
    let owners: HashMap<_, _> = (0..count).flat_map(|triangle| edges(triangle).map(|edge| (edge, triangle))).collect();
    let normal = |triangle: usize| mesh.area_normal(triangle).try_normalize(0.0).unwrap_or(Vector3::z());
    let mut is_taken = vec![false; count];
    let mut patches = Vec::new();
    for seed in 0..count {
        let (facing, mut triangles, mut waiting) = (normal(seed), Vec::new(), VecDeque::from([seed]));
        while let Some(triangle) = waiting.pop_front() {
            if !is_taken[triangle] && normal(triangle).dot(&facing) > LEAST_FACING {
                is_taken[triangle] = true;
                triangles.push(triangle);
                waiting.extend(edges(triangle).iter().filter_map(|&(from, to)| owners.get(&(to, from))));
            }
        }
        patches.extend((!triangles.is_empty()).then(|| projected(mesh, triangles, &facing)));
    }
    patches
}

/// Seen along `facing`, and turned so that its length lies along the row.
fn projected(mesh: &Mesh, triangles: Vec<usize>, facing: &Vector3<f64>) -> Patch {
    let flat_from_mesh = Rotation3::rotation_between(facing, &Vector3::z()).unwrap_or_default();
    let points = triangles.iter().flat_map(|&triangle| mesh.corners(triangle));
    let mut corners: Vec<_> = points.map(|point| (flat_from_mesh * point.coords.cast()).xy()).collect();
    let mean = corners.iter().sum::<Vector2<f64>>() / corners.len() as f64;
    let spread: Matrix2<f64> = corners.iter().map(|corner| (corner - mean) * (corner - mean).transpose()).sum();
    let turn = Rotation2::new(-(2.0 * spread.m12).atan2(spread.m11 - spread.m22) / 2.0);
    let low = corners.iter().fold(turn * mean, |low, corner| low.inf(&(turn * corner)));
    corners.iter_mut().for_each(|corner| *corner = turn * *corner - low);
    Patch { size: corners.iter().fold(Vector2::zeros(), |high, corner| high.sup(corner)), triangles, corners }
}
