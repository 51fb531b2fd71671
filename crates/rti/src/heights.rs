//! Heights from normals: the surface whose slopes agree best with them, within the cloth alone.
//!
//! It is Poisson's equation with a free edge, relaxed from coarse grids to fine. Slopes beyond the edge have no say,
//! since the edge is just where the matcher reads the relief.

use rayon::prelude::*;
use selvedge_imaging::Mask;

use crate::Surface;

/// A normal that leans further, beyond 72°, is too uncertain to give a slope.
const LEAST_FACING: f32 = 0.3;
/// On the finest grid. Each coarser one, a quarter of its size, gets twice as many.
const SWEEPS: usize = 8;
const MOST_SWEEPS: usize = 200;
/// Jacobi's method smooths best at this share of a full step.
const DAMPING: f32 = 0.8;

/// Each cell holds its rise to the right, its rise downwards, and 1 if it is cloth.
struct Slopes {
    width: usize,
    cells: Vec<[f32; 3]>,
}

impl Surface {
    /// For each pixel, row by row: its height towards the camera, in pixels. It is 0 off the mask, which is of the
    /// surface's size. Threads and creases are true; the broad shape drifts.
    pub fn heights(&self, mask: &Mask) -> Vec<f32> {
        let width = self.size().0 as usize;
        let mut cells = vec![[0.0; 3]; self.normals.len()];
        for (x, y) in mask.pixels() {
            let slope = |normal: nalgebra::Vector3<f32>| normal.xy() / normal.z.max(LEAST_FACING);
            let lean = self.normal(x, y).map(slope).unwrap_or_default();
            cells[y as usize * width + x as usize] = [-lean.x, lean.y, 1.0];
        }
        if cells.is_empty() { Vec::new() } else { Slopes { width, cells }.integrated(SWEEPS) }
    }
}

impl Slopes {
    fn integrated(&self, sweeps: usize) -> Vec<f32> {
        if self.cells.len() == 1 {
            return vec![0.0];
        }
        let coarse = self.halved();
        let rough = coarse.integrated((2 * sweeps).min(MOST_SWEEPS));
        // Each cell starts on the tilted plane of the coarse one that holds it.
        let start = |at: usize| {
            let (x, y) = (at % self.width, at / self.width);
            let (within, offset) = (y / 2 * coarse.width + x / 2, |along: usize| (along % 2) as f32 / 2.0 - 0.25);
            let [across, down, _] = coarse.cells[within];
            self.cells[at][2] * (rough[within] + across * offset(x) + down * offset(y))
        };
        let mut heights: Vec<_> = (0..self.cells.len()).into_par_iter().with_min_len(1 << 14).map(start).collect();
        let mut next = heights.clone();
        for _ in 0..sweeps {
            let rows = next.par_chunks_mut(self.width).with_min_len((1 << 14) / self.width + 1);
            rows.enumerate().for_each(|(y, row)| self.relax(&heights, y, row));
            std::mem::swap(&mut heights, &mut next);
        }
        heights
    }

    fn relax(&self, heights: &[f32], y: usize, row: &mut [f32]) {
        let (width, is_last) = (self.width, (y + 1) * self.width == self.cells.len());
        for (x, height) in row.iter_mut().enumerate() {
            let (at, mut sum, mut count) = (y * width + x, 0.0, 0.0);
            let own = self.cells[at];
            if own[2] == 0.0 {
                continue;
            }
            let mut ask = |other: usize, axis: usize, way: f32| {
                let cell = self.cells[other];
                sum += cell[2] * (heights[other] - way * 0.5 * (own[axis] + cell[axis]) - heights[at]);
                count += cell[2];
            };
            (x > 0).then(|| ask(at - 1, 0, -1.0));
            (x + 1 < width).then(|| ask(at + 1, 0, 1.0));
            (y > 0).then(|| ask(at - width, 1, -1.0));
            (!is_last).then(|| ask(at + width, 1, 1.0));
            *height = heights[at] + DAMPING * sum / f32::max(count, 1.0);
        }
    }

    fn halved(&self) -> Self {
        let width = self.width.div_ceil(2);
        let mut cells = vec![[0.0_f32; 3]; width * (self.cells.len() / self.width).div_ceil(2)];
        for (y, row) in self.cells.chunks(self.width).enumerate() {
            for (x, cell) in row.iter().enumerate() {
                let sum = &mut cells[y / 2 * width + x / 2];
                *sum = [sum[0] + cell[0], sum[1] + cell[1], sum[2] + cell[2]];
            }
        }
        let mean = |[across, down, count]: [f32; 3]| {
            [2.0 * across / count.max(1.0), 2.0 * down / count.max(1.0), count.min(1.0)]
        };
        Self { width, cells: cells.into_iter().map(mean).collect() }
    }
}
