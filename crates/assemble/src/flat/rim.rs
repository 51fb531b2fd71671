//! An outline, with a table that finds its nearest point to any place nearby.

use super::curve::{self, round};
use super::motion::{Planar, dot};

/// How far beyond the outline the table reaches.
const MARGIN: f32 = 24.0;
const MOST_CELLS_A_SIDE: f32 = 600.0;

#[derive(Clone, Copy)]
pub struct RimPoint {
    pub place: Planar,
    /// Outwards.
    pub normal: Planar,
}

pub struct Rim {
    pub points: Vec<RimPoint>,
    /// The length from one point to the next.
    pub step: f32,
    /// How far the outline has turned by each point, and last by the whole way round, in radians.
    turned: Vec<f32>,
    corner: Planar,
    cells_per_length: f32,
    width: usize,
    height: usize,
    nearest: Vec<u16>,
}

impl Rim {
    /// The ring's points are evenly spaced.
    pub fn new(ring: &[Planar]) -> Self {
        let normals = curve::normals(ring);
        let mut turned = vec![0.0];
        for (index, normal) in normals.iter().enumerate() {
            turned.push(turned[index] + (round(&normals, index as isize + 1) * normal.conj()).arg());
        }
        let step = (curve::perimeter(ring) / ring.len() as f32).max(1e-3);
        let extreme = |pick: fn(f32, f32) -> f32| {
            ring.iter().fold(ring[0], |most, point| Planar::new(pick(most.re, point.re), pick(most.im, point.im)))
        };
        let corner = extreme(f32::min) - Planar::new(MARGIN, MARGIN);
        let size = extreme(f32::max) + Planar::new(MARGIN, MARGIN) - corner;
        let cell = step.max(1.0).max(size.re.max(size.im) / MOST_CELLS_A_SIDE);
        let [width, height] = [size.re, size.im].map(|side| (side / cell) as usize + 1);
        let in_cells: Vec<_> = ring.iter().map(|point| (point - corner) / cell).collect();
        let points = ring.iter().zip(normals).map(|(&place, normal)| RimPoint { place, normal }).collect();
        let nearest = nearest_points(&in_cells, width, height);
        Self { points, step, turned, corner, cells_per_length: 1.0 / cell, width, height, nearest }
    }

    pub fn count(&self) -> isize {
        self.points.len() as isize
    }

    #[inline]
    pub fn at(&self, index: isize) -> RimPoint {
        *round(&self.points, index)
    }

    /// So many points make up a length.
    pub fn steps(&self, length: f32) -> isize {
        ((length / self.step + 0.5) as isize).clamp(1, self.count())
    }

    /// The shorter way round from one point to another, in points.
    pub fn offset(&self, from: isize, to: isize) -> isize {
        (to - from + self.count() / 2).rem_euclid(self.count()) - self.count() / 2
    }

    /// In radians, and positive round a convex corner.
    pub fn turning(&self, from: isize, to: isize) -> f32 {
        let count = self.count();
        let turned = |index: isize| match (0..count).contains(&index) {
            true => self.turned[index as usize],
            false => {
                self.turned[index.rem_euclid(count) as usize]
                    + index.div_euclid(count) as f32 * self.turned[count as usize]
            }
        };
        turned(to) - turned(from)
    }

    /// `None` far from the piece.
    #[inline]
    pub fn nearest(&self, place: Planar) -> Option<usize> {
        let cell = (place - self.corner) * self.cells_per_length;
        let (x, y) = (cell.re as i32 as usize, cell.im as i32 as usize);
        (x < self.width && y < self.height).then(|| usize::from(self.nearest[y * self.width + x]))
    }

    /// Negative within the piece, and never more than the table's reach.
    pub fn distance(&self, place: Planar) -> f32 {
        self.nearest(place).map_or(MARGIN, |index| {
            let step = place - self.points[index].place;
            let (across, square) = (dot(step, self.points[index].normal), step.norm_sqr());
            if square < 9.0 * self.step * self.step { across } else { square.sqrt().copysign(across).min(MARGIN) }
        })
    }
}

/// Each cell takes the best of its neighbours' points, in a sweep down and a sweep up (Danielsson, 1980).
fn nearest_points(points: &[Planar], width: usize, height: usize) -> Vec<u16> {
    let mut best = vec![(f32::MAX, 0_u16); width * height];
    let offer = |best: &mut [(f32, u16)], x: usize, y: usize, point: u16| {
        let square = (points[usize::from(point)] - Planar::new(x as f32 + 0.5, y as f32 + 0.5)).norm_sqr();
        if square < best[y * width + x].0 {
            best[y * width + x] = (square, point);
        }
    };
    for (index, point) in points.iter().enumerate() {
        offer(&mut best, (point.re as usize).min(width - 1), (point.im as usize).min(height - 1), index as u16);
    }
    for (y, before) in (1..height).map(|y| (y, y - 1)).chain((1..height).rev().map(|y| (y - 1, y))) {
        let mut pass = |x: usize, from: usize| {
            let point = best[from].1;
            offer(&mut best, x, y, point);
        };
        (0..width).for_each(|x| pass(x, before * width + x));
        (1..width).for_each(|x| pass(x, y * width + x - 1));
        (1..width).rev().for_each(|x| pass(x - 1, y * width + x));
    }
    best.into_iter().map(|cell| cell.1).collect()
}
