//! A working picture whose pixels may be partly or wholly missing.

use super::motion::Planar;

/// Each cell holds its values times its weight, and last the weight, so that blurring and sampling ignore what is
/// missing. It has at least one cell.
#[derive(Clone, Debug)]
pub struct Plane<const N: usize> {
    pub width: usize,
    pub height: usize,
    pub cells: Vec<[f32; N]>,
}

/// Adds a share of one cell to another.
pub fn add<const N: usize>(sum: &mut [f32; N], cell: &[f32; N], share: f32) {
    sum.iter_mut().zip(cell).for_each(|(sum, value)| *sum += value * share);
}

/// A cell's values without their weight. Where there is next to nothing they fade to zero.
pub fn plain<const N: usize>(cell: [f32; N]) -> [f32; N] {
    let scale = 1.0 / (cell[N - 1].max(0.0) + 1e-3);
    cell.map(|value| value * scale)
}

impl<const N: usize> Plane<N> {
    pub fn blank(width: usize, height: usize) -> Self {
        let (width, height) = (width.max(1), height.max(1));
        Self { width, height, cells: vec![[0.0; N]; width * height] }
    }

    pub fn from_fn(width: usize, height: usize, cell: impl Fn(usize, usize) -> [f32; N]) -> Self {
        let (width, height) = (width.max(1), height.max(1));
        let mut cells = Vec::with_capacity(width * height);
        (0..height).for_each(|y| cells.extend((0..width).map(|x| cell(x, y))));
        Self { width, height, cells }
    }

    pub fn map<const M: usize>(&self, cell: impl Fn([f32; N]) -> [f32; M]) -> Plane<M> {
        Plane { width: self.width, height: self.height, cells: self.cells.iter().copied().map(cell).collect() }
    }

    /// Nothing outside the plane.
    pub fn cell(&self, x: usize, y: usize) -> [f32; N] {
        if x < self.width && y < self.height { self.cells[y * self.width + x] } else { [0.0; N] }
    }

    pub fn at(&self, place: Planar) -> [f32; N] {
        let mut sum = [0.0; N];
        if place.re > -1.0 && place.im > -1.0 {
            let (x, y) = ((place.re + 1.0) as u32 as usize, (place.im + 1.0) as u32 as usize);
            let (across, down) = (place.re + 1.0 - x as f32, place.im + 1.0 - y as f32);
            for (y, share) in [(y.wrapping_sub(1), 1.0 - down), (y, down)] {
                add(&mut sum, &self.cell(x.wrapping_sub(1), y), share * (1.0 - across));
                add(&mut sum, &self.cell(x, y), share * across);
            }
        }
        sum
    }

    pub fn total(&self) -> [f32; N] {
        let mut sum = [0.0; N];
        self.cells.iter().for_each(|cell| add(&mut sum, cell, 1.0));
        sum
    }

    /// Two passes of a box, which is near a Gaussian of 0.8 times the radius.
    pub fn blurred(&self, radius: usize) -> Self {
        self.boxed(radius).boxed(radius)
    }

    /// The mean of each cell's square of neighbours, by running sums.
    pub fn boxed(&self, radius: usize) -> Self {
        let (width, share) = (self.width, 1.0 / ((2 * radius + 1) as f32).powi(2));
        let (mut columns, mut cells) = (vec![[0.0; N]; width], Vec::with_capacity(self.cells.len()));
        for lead in 0..self.height + radius {
            for (row, sign) in [(lead, 1.0), (lead.wrapping_sub(2 * radius + 1), -1.0)] {
                if row < self.height {
                    columns.iter_mut().zip(&self.cells[row * width..]).for_each(|(sum, cell)| add(sum, cell, sign));
                }
            }
            if lead >= radius {
                let mut sum = [0.0; N];
                columns.iter().take(radius).for_each(|column| add(&mut sum, column, share));
                cells.extend((0..width).map(|x| {
                    let [entering, leaving] =
                        [x + radius, x.wrapping_sub(radius + 1)].map(|x| columns.get(x).unwrap_or(&[0.0; N]));
                    (0..N).for_each(|at| sum[at] += (entering[at] - leaving[at]) * share);
                    sum
                }));
            }
        }
        Self { cells, ..*self }
    }

    /// What is left of each value when its surroundings' mean is taken away.
    pub fn less(&self, surroundings: &Self) -> Self {
        let detail = |(cell, around): (&[f32; N], &[f32; N])| {
            let mut detail = *cell;
            add(&mut detail, &plain(*around), -cell[N - 1]);
            detail[N - 1] = cell[N - 1];
            detail
        };
        Self { cells: self.cells.iter().zip(&surroundings.cells).map(detail).collect(), ..*self }
    }

    /// With cells `step` times as wide. The first stays where it is.
    pub fn resampled(&self, step: f32) -> Self {
        let [width, height] = [self.width, self.height].map(|side| (side as f32 / step) as usize + 1);
        let taps = (step.round() as usize).clamp(1, 16);
        let offset = |tap: usize| (tap as f32 + 0.5) / taps as f32 - 0.5;
        Self::from_fn(width, height, |x, y| {
            let mut sum = [0.0; N];
            for tap in 0..taps * taps {
                let place = Planar::new(x as f32 + offset(tap % taps), y as f32 + offset(tap / taps));
                add(&mut sum, &self.at(place * step), 1.0 / (taps * taps) as f32);
            }
            sum
        })
    }
}
