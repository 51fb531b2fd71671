//! A value for each pixel of a working picture, and the filters that analysis needs.

use std::ops::{Add, Index, IndexMut, Mul};

use nalgebra::{Point2, Vector3, Vector4};
use rayon::prelude::*;

use crate::{Mask, Picture};

/// In levels of sRGB.
pub type Colour = Vector3<f32>;

pub trait Blend: Copy + Add<Output = Self> + Mul<f32, Output = Self> {}
impl<T: Copy + Add<Output = T> + Mul<f32, Output = T>> Blend for T {}

/// It has at least one pixel.
#[derive(Clone)]
pub struct Grid<T> {
    pub width: u32,
    pub height: u32,
    values: Vec<T>,
}

impl<T> Index<(u32, u32)> for Grid<T> {
    type Output = T;

    fn index(&self, (x, y): (u32, u32)) -> &T {
        &self.values[y as usize * self.width as usize + x as usize]
    }
}

impl<T> IndexMut<(u32, u32)> for Grid<T> {
    fn index_mut(&mut self, (x, y): (u32, u32)) -> &mut T {
        &mut self.values[y as usize * self.width as usize + x as usize]
    }
}

impl<T: Copy + Default + Send> Grid<T> {
    /// As [`Self::from_fn`], on every thread.
    pub fn par_from_fn(width: u32, height: u32, value: impl Fn(u32, u32) -> T + Sync) -> Self {
        let mut values = vec![T::default(); width as usize * height as usize];
        let rows = values.par_chunks_mut(width.max(1) as usize).enumerate().with_min_len(16);
        rows.for_each(|(y, row)| row.iter_mut().zip(0..).for_each(|(place, x)| *place = value(x, y as u32)));
        Self { width, height, values }
    }
}

impl<T: Copy> Grid<T> {
    /// Row by row.
    pub fn values(&self) -> &[T] {
        &self.values
    }

    /// `None` outside the grid.
    pub fn get(&self, x: i32, y: i32) -> Option<T> {
        ((x as u32) < self.width && (y as u32) < self.height).then(|| self[(x as u32, y as u32)])
    }

    pub fn from_fn(width: u32, height: u32, value: impl Fn(u32, u32) -> T) -> Self {
        let mut values = Vec::with_capacity(width as usize * height as usize);
        (0..height).for_each(|y| values.extend((0..width).map(|x| value(x, y))));
        Self { width, height, values }
    }

    /// Another of the same size.
    pub fn alike<U: Copy>(&self, value: impl Fn((u32, u32)) -> U) -> Grid<U> {
        Grid::from_fn(self.width, self.height, |x, y| value((x, y)))
    }

    pub fn mask(&self, is_in: impl Fn((u32, u32)) -> bool + Sync) -> Mask {
        Mask::from_fn(self.width, self.height, |x, y| is_in((x, y)))
    }

    /// Folds each pixel's square of neighbours, along the rows and then the columns. The edge pixels go on outwards.
    pub fn folded(&self, radius: u32, join: impl Fn(T, T) -> T) -> Self {
        let pass = |from: &Self, across: u32, down: u32| {
            from.alike(|(x, y)| {
                (1..=radius).fold(from[(x, y)], |so_far, step| {
                    let (right, below) = (step * across, step * down);
                    let before = from[(x.saturating_sub(right), y.saturating_sub(below))];
                    join(
                        join(so_far, before),
                        from[((x + right).min(from.width - 1), (y + below).min(from.height - 1))],
                    )
                })
            })
        };
        pass(&pass(self, 1, 0), 0, 1)
    }
}

impl<T: Blend> Grid<T> {
    /// The mean of each pixel's square of neighbours.
    pub fn blurred(&self, radius: u32) -> Self {
        let (mut sums, share) = (self.folded(radius, T::add), ((2 * radius + 1).pow(2) as f32).recip());
        sums.values.iter_mut().for_each(|sum| *sum = *sum * share);
        sums
    }

    /// Between pixels. Outside the grid, the value at its edge.
    pub fn at(&self, place: Point2<f32>) -> T {
        let span = |at: f32, side: u32| {
            let first = (at as u32).min(side - 1);
            (first, (first + 1).min(side - 1), (at - first as f32).clamp(0.0, 1.0))
        };
        let ((left, right, across), (top, bottom, down)) = (span(place.x, self.width), span(place.y, self.height));
        let row = |y| self[(left, y)] * (1.0 - across) + self[(right, y)] * across;
        row(top) * (1.0 - down) + row(bottom) * down
    }
}

impl Grid<Colour> {
    pub fn of(picture: &Picture) -> Self {
        Self::from_fn(picture.width(), picture.height(), |x, y| Vector3::from(picture[(x, y)].0).cast())
    }

    /// The colours within a mask, smoothed and carried on across the rest (Gortler and others' pull and push, 1996).
    pub fn spread_from(&self, known: &Mask) -> Self {
        let mut weighted = self.alike(|_| Vector4::zeros());
        known.pixels().for_each(|(x, y)| weighted.values[(y * self.width + x) as usize] = self[(x, y)].push(1.0));
        let filled = filled(&weighted);
        self.alike(|at| filled[at].xyz())
    }
}

/// Each value is a colour times its weight, and then the weight.
fn filled(fine: &Grid<Vector4<f32>>) -> Grid<Vector4<f32>> {
    if fine.values.len() == 1 {
        return fine.alike(|at| fine[at] / fine[at].w.max(f32::MIN_POSITIVE));
    }
    let coarse = filled(&Grid::from_fn(fine.width.div_ceil(2), fine.height.div_ceil(2), |x, y| {
        let sum = fine.at(Point2::new(2.0 * x as f32 + 0.5, 2.0 * y as f32 + 0.5)) * 2.0;
        sum / sum.w.max(1.0)
    }));
    fine.alike(|(x, y)| {
        fine[(x, y)] + coarse.at(Point2::new(x as f32 / 2.0 - 0.25, y as f32 / 2.0 - 0.25)) * (1.0 - fine[(x, y)].w)
    })
}
