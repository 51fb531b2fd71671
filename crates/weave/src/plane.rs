//! A number for each pixel, where NaN stands for "not cloth".

use nalgebra::Point2;
use rayon::prelude::*;
use selvedge_geometry::spread;

/// It has at least one pixel.
#[derive(Clone)]
pub struct Plane {
    pub width: usize,
    pub values: Vec<f32>,
}

/// Fewer rows than this are not worth another thread.
const ROWS_A_TASK: usize = 64;

impl Plane {
    /// Each row starts as NaN.
    pub fn from_rows(width: usize, height: usize, fill: impl Fn(usize, &mut [f32]) + Sync) -> Self {
        let mut values = vec![0.0; width * height];
        values.par_chunks_mut(width).with_min_len(ROWS_A_TASK).enumerate().for_each(|(y, row)| {
            row.fill(f32::NAN);
            fill(y, row);
        });
        Self { width, values }
    }

    pub fn height(&self) -> usize {
        self.values.len() / self.width
    }

    pub fn row(&self, y: usize) -> &[f32] {
        &self.values[y * self.width..][..self.width]
    }

    pub fn map(&self, change: impl Fn(f32) -> f32) -> Self {
        Self { width: self.width, values: self.values.iter().map(|&value| change(value)).collect() }
    }

    pub fn zip(&self, other: &Self, join: impl Fn(f32, f32) -> f32) -> Self {
        Self { width: self.width, values: self.values.iter().zip(&other.values).map(|(&a, &b)| join(a, b)).collect() }
    }

    pub fn cropped(&self, [left, top]: [usize; 2], [width, height]: [usize; 2]) -> Self {
        let rows: Vec<_> = (top..top + height).map(|y| &self.row(y)[left..left + width]).collect();
        Self { width, values: rows.concat() }
    }

    /// The place on the cloth that is nearest to its centroid.
    pub fn heart(&self) -> Point2<f32> {
        let probes = spread(self.values.len(), 4000).filter(|&at| !self.values[at].is_nan());
        let probes = probes.map(|at| Point2::new(at % self.width, at / self.width).cast::<f32>());
        let middle = Point2::from([0, 1].map(|axis| mean(probes.clone().map(|probe| probe[axis]))));
        probes.min_by(|a, b| (a - middle).norm().total_cmp(&(b - middle).norm())).unwrap_or(middle)
    }

    /// Between pixels.
    #[inline]
    pub fn at(&self, place: Point2<f32>) -> f32 {
        let (x, y) = (place.x as i32, place.y as i32);
        let first = y as usize * self.width + x as usize;
        if !(place.x >= 0.0 && place.y >= 0.0) || x as usize + 1 >= self.width {
            return f32::NAN;
        }
        let Some(block) = self.values.get(first..first + self.width + 2) else { return f32::NAN };
        let (across, down) = (place.x - x as f32, place.y - y as f32);
        let row = |at: usize| block[at] + (block[at + 1] - block[at]) * across;
        row(0) + (row(self.width) - row(0)) * down
    }

    /// At half the size, by the filter 1 3 3 1. Pixel `x` of it lies at `2x + 0.5` here.
    pub fn halved(&self) -> Self {
        let (width, height) = (self.width, self.height());
        Self::from_rows(width.div_ceil(2), height.div_ceil(2), |y, row| {
            if y > 0 && 2 * y + 2 < height {
                // Amid the cloth no weights are needed. Where they are, this leaves NaN.
                let [a, b, c, d] = [0, 1, 2, 3].map(|tap| self.row(2 * y + tap - 1));
                let columns = a.iter().zip(b).zip(c).zip(d).skip(1);
                let sums: Vec<_> = columns.map(|(((a, b), c), d)| a + d + 3.0 * (b + c)).collect();
                let pairs = sums.as_chunks::<2>().0;
                for ((value, [a, b]), [c, d]) in row[1..].iter_mut().zip(pairs).zip(pairs.get(1..).unwrap_or_default())
                {
                    *value = (a + d + 3.0 * (b + c)) / 64.0;
                }
            }
            for (x, value) in row.iter_mut().enumerate().filter(|(_, value)| value.is_nan()) {
                *value = self.halved_at_an_edge(x, y);
            }
        })
    }

    /// NaN unless most of the filter's weight lies on cloth.
    fn halved_at_an_edge(&self, x: usize, y: usize) -> f32 {
        const TAPS: [f32; 4] = [0.125, 0.375, 0.375, 0.125];
        let value = |x: usize, y: usize| {
            let at = (1..=self.width).contains(&x).then(|| y.checked_sub(1).map(|y| y * self.width + x - 1))??;
            self.values.get(at).copied().filter(|value| !value.is_nan())
        };
        // The middle four hold over half of the weight.
        if (0..4).all(|at| value(2 * x + 1 + at % 2, 2 * y + 1 + at / 2).is_none()) {
            return f32::NAN;
        }
        let taps = (0..16).filter_map(|at| Some((TAPS[at % 4] * TAPS[at / 4], value(2 * x + at % 4, 2 * y + at / 4)?)));
        let (sum, weight) = taps.fold((0.0, 0.0), |(sum, weight), (tap, value)| (sum + tap * value, weight + tap));
        if weight > 0.5 { sum / weight } else { f32::NAN }
    }

    /// The mean of the cloth about each pixel, weighed by a Gaussian with these deviations along x and y.
    pub fn blurred(&self, deviations: [f32; 2]) -> Self {
        let [across, down] = deviations.map(|deviation| {
            let reach = (2.4 * deviation).ceil() as i32;
            let bell = |at: i32| (-0.5 * (at as f32 / deviation.max(0.1)).powi(2)).exp();
            (-reach..=reach).map(bell).collect::<Vec<_>>()
        });
        let weights = self.map(|value| if value.is_nan() { 0.0 } else { 1.0 }).filtered(&across, &down);
        self.map(or_zero).filtered(&across, &down).zip(&weights, |sum, weight| sum / weight)
    }

    /// With zeros beyond the edges.
    fn filtered(&self, across: &[f32], down: &[f32]) -> Self {
        let add = |sums: &mut [f32], more: &[f32], tap: f32| {
            sums.iter_mut().zip(more).for_each(|(sum, more)| *sum += tap * more);
        };
        let (mut values, mut columns) = (vec![0.0; self.values.len()], vec![0.0; self.width + across.len()]);
        let rows = down.len() / 2..self.height() + down.len() / 2;
        for (y, row) in values.chunks_mut(self.width).enumerate() {
            columns.fill(0.0);
            for (&tap, source) in down.iter().zip(y..).filter(|(_, source)| rows.contains(source)) {
                add(&mut columns[across.len() / 2..], self.row(source - rows.start), tap);
            }
            across.iter().enumerate().for_each(|(shift, &tap)| add(row, &columns[shift..], tap));
        }
        Self { width: self.width, values }
    }

    /// The corners of up to `most` windows of a size, spread over the places where there is most cloth.
    pub fn windows(&self, size: [usize; 2], most: usize) -> Vec<[usize; 2]> {
        let sides = [self.width, self.height()];
        let [columns, rows] = [0, 1].map(|axis| sides[axis] / size[axis]);
        let place = |at: usize, count: usize, axis: usize| sides[axis] * (2 * at + 1) / (2 * count) - size[axis] / 2;
        let corners = (0..rows * columns).map(|at| [place(at % columns, columns, 0), place(at / columns, rows, 1)]);
        let cloth_share = |[left, top]: [usize; 2]| {
            let rows = (top..top + size[1]).step_by(16).map(|y| &self.row(y)[left..][..size[0]]);
            mean(rows.flat_map(|row| row.iter().step_by(16)).map(|value| f32::from(!value.is_nan())))
        };
        let corners: Vec<_> = corners.map(|corner| (corner, cloth_share(corner))).collect();
        let fullest = corners.iter().map(|corner| corner.1).fold(0.0, f32::max);
        let full: Vec<_> = corners.iter().filter(|corner| corner.1 > 0.6 * fullest).collect();
        spread(full.len(), most).map(|at| full[at].0).collect()
    }

    /// Less its local mean.
    pub fn detail(&self, deviation: f32) -> Self {
        self.zip(&self.blurred([deviation; 2]), |value, mean| value - mean)
    }

    /// Along x and along y, by Scharr's filter, which favours no direction.
    pub fn slopes(&self) -> [Self; 2] {
        [0, 1].map(|axis| {
            Self::from_rows(self.width, self.height(), |y, row| {
                if y == 0 || y + 1 == self.height() {
                    return;
                }
                let [above, level, below] = [y - 1, y, y + 1].map(|y| self.row(y).windows(3));
                for (slope, ((a, b), c)) in row[1..].iter_mut().zip(above.zip(level).zip(below)) {
                    let (sides, middle) = match axis {
                        0 => (a[2] - a[0] + c[2] - c[0], b[2] - b[0]),
                        _ => (c[0] - a[0] + c[2] - a[2], c[1] - a[1]),
                    };
                    *slope = (3.0 * sides + 10.0 * middle) / 32.0;
                }
            })
        })
    }
}

pub fn or_zero(value: f32) -> f32 {
    if value.is_nan() { 0.0 } else { value }
}

/// Of those that are numbers, and zero for none.
pub fn mean(values: impl IntoIterator<Item = f32>) -> f32 {
    let add =
        |(sum, count): (f64, u32), value: f32| (sum + f64::from(or_zero(value)), count + u32::from(!value.is_nan()));
    let (sum, count) = values.into_iter().fold((0.0, 0), add);
    (sum / f64::from(count.max(1))) as f32
}
