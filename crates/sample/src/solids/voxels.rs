//! A signed distance on a grid of unit cells, and its surface by Gibson's surface nets.

use nalgebra::{Point3, Vector3};
use selvedge_geometry::Mesh;

/// Distances are kept up to this, which is as far as any rounding reaches.
const FAR: f32 = 6.0;
const BLOCK: usize = 3;

pub struct Voxels {
    size: [usize; 3],
    values: Vec<f32>,
}

fn cells([width, depth, height]: [usize; 3]) -> impl Iterator<Item = [usize; 3]> {
    (0..height).flat_map(move |z| (0..depth).flat_map(move |y| (0..width).map(move |x| [x, y, z])))
}

fn place(cell: [usize; 3]) -> Point3<f32> {
    cell.map(|at| at as f32).into()
}

impl Voxels {
    pub fn new(size: [usize; 3], distance: impl Fn(Point3<f32>) -> f32) -> Self {
        let blocks = size.map(|side| side.div_ceil(BLOCK));
        let size = blocks.map(|count| count * BLOCK);
        let mut voxels = Self { size, values: vec![FAR; size.iter().product()] };
        for block in cells(blocks) {
            let middle = distance(place(block.map(|at| at * BLOCK + BLOCK / 2)));
            for step in cells([BLOCK; 3]).take_while(|_| middle < FAR) {
                let cell = [0, 1, 2].map(|axis| block[axis] * BLOCK + step[axis]);
                // The outermost cells stay outside, so that the surface is closed.
                if (0..3).all(|axis| cell[axis] > 0 && cell[axis] + 1 < size[axis]) {
                    let index = voxels.index(cell);
                    voxels.values[index] = if middle < -FAR { -FAR } else { distance(place(cell)).clamp(-FAR, FAR) };
                }
            }
        }
        voxels
    }

    fn strides(&self) -> [usize; 3] {
        [1, self.size[0], self.size[0] * self.size[1]]
    }

    fn index(&self, [x, y, z]: [usize; 3]) -> usize {
        (z * self.size[1] + y) * self.size[0] + x
    }

    /// Abrasion: blurring takes most from what stands out most, and here it may not fill any hollow.
    pub fn round_off(&mut self, width: f32) {
        let (mut blurred, mut spare) = (self.values.clone(), self.values.clone());
        let passes = (2.0 * width * width).ceil();
        let share = width * width / passes / 2.0;
        for stride in (0..passes as usize).flat_map(|_| self.strides()) {
            let threes = blurred.iter().zip(&blurred[stride..]).zip(&blurred[2 * stride..]);
            for (out, ((before, at), after)) in spare[stride..].iter_mut().zip(threes) {
                *out = at + share * (before + after - 2.0 * at);
            }
            std::mem::swap(&mut blurred, &mut spare);
        }
        self.values.iter_mut().zip(blurred).for_each(|(value, blurred)| *value = value.max(blurred));
    }

    /// Of the largest connected lump.
    pub fn surface(mut self) -> Mesh {
        self.keep_largest();
        let (strides, mut mesh) = (self.strides(), Mesh::default());
        let mut vertex_at = vec![0; self.values.len()];
        let corners = [0, 1, 2, 3, 4, 5, 6, 7].map(|bits| [bits & 1, bits >> 1 & 1, bits >> 2]);
        for cell in cells(self.size.map(|side| side - 1)) {
            let index = self.index(cell);
            if self.values[index].abs() >= FAR {
                continue;
            }
            let values = corners.map(|corner| self.values[index + self.index(corner)]);
            let (mut sum, mut count) = (Vector3::zeros(), 0.0);
            for (from, axis) in (0..8).flat_map(|from| (0..3).map(move |axis| (from, axis))) {
                let (start, end) = (values[from], values[from | 1 << axis]);
                if (start < 0.0) != (end < 0.0) {
                    sum += place(corners[from]).coords + Vector3::ith(axis, start / (start - end));
                    count += 1.0;
                }
            }
            if count == 0.0 {
                continue;
            }
            vertex_at[index] = mesh.positions.len() as u32;
            mesh.positions.push(place(cell) + sum / count);
            for axis in (0..3).filter(|axis| (values[0] < 0.0) != (values[1 << axis] < 0.0)) {
                let (right, up) = (strides[(axis + 1) % 3], strides[(axis + 2) % 3]);
                let [a, b, c, d] = [0, right, right + up, up].map(|back| vertex_at[index - back]);
                mesh.triangles.extend(if values[0] < 0.0 { [[a, b, c], [a, c, d]] } else { [[a, c, b], [a, d, c]] });
            }
        }
        mesh
    }

    fn keep_largest(&mut self) {
        let (strides, mut is_seen) = (self.strides(), vec![false; self.values.len()]);
        let mut lumps: Vec<Vec<usize>> = Vec::new();
        for seed in 0..self.values.len() {
            let mut is_new = |index: usize| self.values[index] < 0.0 && !std::mem::replace(&mut is_seen[index], true);
            if is_new(seed) {
                let (mut lump, mut next) = (vec![seed], 0);
                while let Some(&at) = lump.get(next) {
                    lump.extend(strides.iter().flat_map(|stride| [at - stride, at + stride]).filter(|&to| is_new(to)));
                    next += 1;
                }
                lumps.push(lump);
            }
        }
        lumps.sort_by_key(Vec::len);
        lumps.iter().rev().skip(1).flatten().for_each(|&index| self.values[index] = 0.5);
    }
}
