//! Which of a grid's nodes are inside a mesh, by counting its crossings along the grid's lines.
//!
//! Crossings count with their direction, so a body that passes through itself, as at an armpit, is still solid there.
//! A line through a hole in the mesh says nothing, and a line along another axis is asked instead.

use super::grid::Grid;
use crate::lanes::Vector;

pub struct Inside {
    axes: Vec<Lines>,
}

impl Inside {
    pub fn new(grid: &Grid, triangles: &[[Vector; 3]]) -> Self {
        let mut axes: Vec<Lines> = Vec::new();
        for axis in 0..3 {
            if axes.last().is_none_or(|lines| lines.spans.iter().any(Option::is_none)) {
                axes.push(Lines::along(axis, grid, triangles));
            }
        }
        Self { axes }
    }

    pub fn holds(&self, node: [usize; 3]) -> bool {
        self.axes.iter().find_map(|lines| lines.holds(node)).unwrap_or(false)
    }
}

struct Lines {
    axis: usize,
    width: usize,
    /// For each line, its part of `ends`. `None` where it goes in more often than it comes out.
    spans: Vec<Option<(u32, u32)>>,
    /// Where lines go in and come out by turns, in spacings.
    ends: Vec<f32>,
}

impl Lines {
    fn along(axis: usize, grid: &Grid, triangles: &[[Vector; 3]]) -> Self {
        let (u, v) = ((axis + 1) % 3, (axis + 2) % 3);
        let width = grid.counts[u];
        let mut crossings = Vec::new();
        for triangle in triangles {
            let [a, b, c] = triangle.map(|corner| ((corner - grid.corner) / grid.spacing).cast::<f64>());
            let lines = |k: usize| a[k].min(b[k]).min(c[k]) as usize..=a[k].max(b[k]).max(c[k]) as usize;
            for (i, j) in lines(v).flat_map(|j| lines(u).map(move |i| (i, j))) {
                // The offset keeps lines off the edges of a mesh that is drawn on a grid of its own.
                let (x, y) = (i as f64 + 1.37e-5, j as f64 + 0.71e-5);
                let [on_a, on_b, on_c] =
                    [(b, c), (c, a), (a, b)].map(|(p, q)| (p[u] - x) * (q[v] - y) - (p[v] - y) * (q[u] - x));
                if on_a.min(on_b).min(on_c) > 0.0 || on_a.max(on_b).max(on_c) < 0.0 {
                    let along = (on_a * a[axis] + on_b * b[axis] + on_c * c[axis]) / (on_a + on_b + on_c);
                    crossings.push(((i + width * j) as u32, along as f32, on_a.signum() as i32));
                }
            }
        }
        crossings.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        let mut lines = Self { axis, width, spans: vec![Some((0, 0)); width * grid.counts[v]], ends: Vec::new() };
        for line in crossings.chunk_by(|a, b| a.0 == b.0) {
            let (first, mut winding) = (lines.ends.len() as u32, 0);
            // Where faces are turned every which way, only the count of crossings can be trusted.
            let directed = line.iter().map(|crossing| crossing.2).sum::<i32>() == 0;
            for &(_, along, turn) in line {
                winding += turn;
                if !directed || winding == 0 || winding == turn {
                    lines.ends.push(along);
                }
            }
            lines.spans[line[0].0 as usize] = line.len().is_multiple_of(2).then_some((first, lines.ends.len() as u32));
        }
        lines
    }

    fn holds(&self, node: [usize; 3]) -> Option<bool> {
        let (first, last) = self.spans[node[(self.axis + 1) % 3] + self.width * node[(self.axis + 2) % 3]]?;
        let passed = self.ends[first as usize..last as usize].iter().filter(|&&end| end < node[self.axis] as f32);
        Some(passed.count() % 2 == 1)
    }
}
