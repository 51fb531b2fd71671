//! The signed distance from a mesh: fine, in bricks along its surface, and coarse everywhere else.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use rayon::prelude::*;
use selvedge_geometry::Mesh;

use super::grid::Grid;
use super::inside::Inside;
use crate::DrapeError;
use crate::lanes::{Row, Rows, Vector, Wide, Wide3};

const SPACING_M: f32 = 0.004;
/// Fine nodes along a brick's side. Each coarse node is the lowest corner of one brick.
const SIDE: usize = 4;
/// Fine distances are exact this far out: the cloth's clearance and a cell's diagonal.
const BAND_M: f32 = 0.01;
const MARGIN_M: f32 = 0.05;
/// Room for a box of about 30 m³.
const MOST_COARSE_NODES: f64 = 8e6;
const NONE: u32 = u32::MAX;

/// Layers along z, each with x running fastest.
type Brick = [Row; SIDE];

pub struct DistanceField {
    fine: Grid,
    pub coarse: Grid,
    brick_of: Vec<u32>,
    bricks: Vec<Brick>,
    pub coarse_distances: Vec<f32>,
    /// For each coarse node, the nearest one whose brick the surface passes through.
    pub nearest: Vec<u32>,
}

impl DistanceField {
    pub fn new(mesh: &Mesh) -> Result<Self, DrapeError> {
        let bounds = mesh.bounds().filter(|_| !mesh.is_cloud()).ok_or(DrapeError::BodyHasNoSurface)?;
        let counts =
            bounds.size().map(|size| (size + 2.0 * f64::from(MARGIN_M)) / (f64::from(SPACING_M) * SIDE as f64));
        if counts.product() > MOST_COARSE_NODES || bounds.diagonal() < 0.02 {
            return Err(DrapeError::BodySize { across_m: bounds.size().max() });
        }
        let (corner, counts) = (bounds.min.coords.cast().add_scalar(-MARGIN_M), counts.map(|count| count as usize + 2));
        let coarse = Grid { corner, spacing: SPACING_M * SIDE as f32, counts: counts.into() };
        let fine = Grid { corner, spacing: SPACING_M, counts: (counts * SIDE).into() };
        let corners = |triangle: &[u32; 3]| triangle.map(|vertex| mesh.point(vertex as usize).coords.cast());
        let triangles: Vec<_> = mesh.triangles.iter().map(corners).collect();
        let (inside, reached) = rayon::join(|| Inside::new(&fine, &triangles), || bricks_reached(&coarse, &triangles));

        let (lists, level): (Vec<_>, _) = (reached.chunk_by(|a, b| a.0 == b.0).collect(), Level::new());
        let brick = |list: &&[(u32, u32)]| {
            let node = coarse.node(list[0].0 as usize);
            let mut brick = dispatch!(level, simd => distances(simd, coarse.position(node), list, &triangles));
            for (offset, value) in offsets().zip(brick.iter_mut().flat_map(|layer| &mut layer.0)) {
                if inside.holds(std::array::from_fn(|axis| node[axis] * SIDE + offset[axis])) {
                    *value = -*value;
                }
            }
            brick
        };
        let (bricks, mut brick_of): (Vec<_>, _) = (lists.par_iter().map(brick).collect(), vec![NONE; coarse.len()]);
        lists.iter().enumerate().for_each(|(index, list)| brick_of[list[0].0 as usize] = index as u32);
        let mut field = Self { fine, coarse, brick_of, bricks, coarse_distances: vec![], nearest: vec![] };
        field.spread(&inside);
        Ok(field)
    }

    pub fn sample(&self, at: Vector) -> (f32, Vector) {
        let (cell, _) = self.fine.cell(at);
        if self.brick_of[self.coarse.index(cell.map(|count| count / SIDE))] == NONE {
            return self.sample_roughly(at);
        }
        let (distance, gradient) = self.fine.interpolate(at, |[x, y, z]| {
            let brick = self.bricks.get(self.brick_of[self.coarse.index([x / SIDE, y / SIDE, z / SIDE])] as usize);
            brick.map_or(f32::NAN, |brick| brick[z % SIDE].0[x % SIDE + SIDE * (y % SIDE)])
        });
        if distance.abs() < BAND_M { (distance, gradient.cap_magnitude(1.0)) } else { self.sample_roughly(at) }
    }

    pub fn sample_roughly(&self, at: Vector) -> (f32, Vector) {
        let (distance, gradient) = self.coarse.interpolate(at, |node| self.coarse_distances[self.coarse.index(node)]);
        let far_corner = self.coarse.position(self.coarse.counts.map(|count| count - 1));
        let beyond = (self.coarse.corner - at).sup(&(at - far_corner)).max();
        (if beyond > 0.0 { distance.hypot(beyond) } else { distance }, gradient.cap_magnitude(1.0))
    }

    /// Fills the coarse grid, by handing each brick's point of the surface on along each axis in turn.
    fn spread(&mut self, inside: &Inside) {
        let grid = self.coarse;
        // For each node: the squared distance, the offset to the point, and the node that the point came from.
        let mut best = vec![(f32::MAX, Vector::zeros(), NONE); grid.len()];
        for (index, brick) in self.brick_of.iter().enumerate().filter(|(_, brick)| **brick != NONE) {
            let values = self.bricks[*brick as usize].iter().flat_map(|layer| layer.0);
            let on_surface = offsets().zip(values).find(|(_, value)| value.abs() < 0.6 * SPACING_M);
            if let Some((offset, _)) = on_surface {
                let offset = Vector::from(offset.map(|count| count as f32 * SPACING_M));
                best[index] = (offset.norm_squared(), offset, index as u32);
            }
        }
        for (axis, stride) in grid.strides().into_iter().enumerate() {
            best.par_chunks_mut(stride * grid.counts[axis]).with_min_len(8).for_each(|slab| {
                let last = slab.len() - stride;
                let mut hand_on = |from: usize, to: usize, step: f32| {
                    let (_, mut offset, source) = slab[from];
                    offset[axis] -= step;
                    if source != NONE && offset.norm_squared() < slab[to].0 {
                        slab[to] = (offset.norm_squared(), offset, source);
                    }
                };
                (0..last).for_each(|from| hand_on(from, from + stride, grid.spacing));
                (0..last).rev().for_each(|to| hand_on(to + stride, to, -grid.spacing));
            });
        }
        let signed = |(index, best): (usize, &(f32, Vector, u32))| {
            let exact = self.bricks.get(self.brick_of[index] as usize).map(|brick| brick[0].0[0].abs());
            let distance = exact.filter(|&exact| exact < BAND_M + SPACING_M).unwrap_or(best.0.sqrt());
            if inside.holds(grid.node(index).map(|count| count * SIDE)) { -distance } else { distance }
        };
        self.coarse_distances = best.par_iter().enumerate().map(signed).collect();
        self.nearest = best.into_iter().map(|best| best.2).collect();
    }
}

/// A brick's nodes, in the order of its values.
fn offsets() -> impl Iterator<Item = [usize; 3]> {
    (0..SIDE.pow(3)).map(|index| [index % SIDE, index / SIDE % SIDE, index / (SIDE * SIDE)])
}

/// Each brick with each triangle that may be within the band of one of its nodes, in the order of the bricks.
fn bricks_reached(coarse: &Grid, triangles: &[[Vector; 3]]) -> Vec<(u32, u32)> {
    let half = (SIDE - 1) as f32 * SPACING_M / 2.0;
    let mut reached = Vec::new();
    for (index, [a, b, c]) in triangles.iter().enumerate() {
        let normal = (b - a).cross(&(c - a)).try_normalize(0.0).unwrap_or_default();
        let (first, _) = coarse.cell(a.inf(b).inf(c).add_scalar(SPACING_M - BAND_M));
        let (last, _) = coarse.cell(a.sup(b).sup(c).add_scalar(BAND_M));
        let reach = BAND_M + half * normal.abs().sum();
        for (y, z) in (first[2]..=last[2]).flat_map(|z| (first[1]..=last[1]).map(move |y| (y, z))) {
            let near = |x: &usize| (coarse.position([*x, y, z]).add_scalar(half) - a).dot(&normal).abs() <= reach;
            reached.extend((first[0]..=last[0]).filter(near).map(|x| (coarse.index([x, y, z]) as u32, index as u32)));
        }
    }
    reached.par_sort_unstable_by_key(|pair| pair.0);
    reached
}

#[inline(always)]
fn distances<S: Simd>(simd: S, corner: Vector, list: &[(u32, u32)], triangles: &[[Vector; 3]]) -> Brick {
    let mut first_layer = Rows::default();
    for (lane, [x, y, _]) in offsets().take(SIDE * SIDE).enumerate() {
        first_layer.set(lane, Vector::new(x as f32, y as f32, 0.0) * SPACING_M);
    }
    let mut least = [Wide::splat(simd, f32::MAX); SIDE];
    for &(_, triangle) in list {
        let [a, b, c] = triangles[triangle as usize];
        let mut nodes = first_layer.load(simd) + Wide3::splat(simd, corner - a);
        for least in &mut least {
            *least =
                least.min(nodes.distance_squared_to_triangle(Wide3::splat(simd, b - a), Wide3::splat(simd, c - a)));
            nodes.z += SPACING_M;
        }
    }
    let mut brick = Brick::default();
    for (layer, least) in brick.iter_mut().zip(least) {
        // Beyond the band the nearest triangle may not be on the list.
        layer.store(least.sqrt().min(BAND_M + SPACING_M));
    }
    brick
}
