//! How well two patterns agree at every shift, counting only where both have cloth (after Padfield, 2012).

use nalgebra::{Point2, Vector2, Vector3};
use rayon::prelude::*;
use rustfft::num_complex::Complex32;
use rustfft::{FftDirection, FftPlanner};
use selvedge_imaging::Grid;

use super::signal::Signal;

/// The energy rides in the imaginary part of the mask, so small that its square does not count.
const ENERGY_SCALE: f32 = 0.01;
/// A shift is judged only where this share of the cloth overlaps.
const LEAST_OVERLAP: f32 = 0.08;
/// Hand weaving wanders, so a true repeat may agree this little before it is aligned locally.
const LEAST_AGREEMENT: f32 = 0.18;
/// In standard deviations. The best of the many thousand shifts of a random cloth reaches about 4.5.
const LEAST_SIGNIFICANCE: f32 = 5.5;
/// How far, in pixels, the values of a signal hang together.
const COHERENCE_REACH: i32 = 10;

pub struct Correlation {
    /// For each shift: the agreement from -1 to 1, and the overlap in pixels. Both are nought where too little overlaps.
    values: Grid<Vector2<f32>>,
    /// Where no shift lies.
    origin: Point2<f32>,
}

#[derive(Clone, Copy, Debug)]
pub struct Peak {
    pub shift: Vector2<f32>,
    pub agreement: f32,
}

impl Correlation {
    /// At a shift `d`, between `fixed` at `p` and `moving` at `p + d`.
    pub fn between(fixed: &Signal, moving: &Signal) -> Self {
        let (a, b) = (&fixed.values, &moving.values);
        let (width, height) = (a.width + b.width - 1, a.height + b.height - 1);
        let size = [width, height].map(|side| quick_length(side as usize));
        let correlated = |of_fixed: fn(Vector3<f32>) -> Complex32, of_moving: fn(Vector3<f32>) -> Complex32| {
            let (mut product, other) = (spectrum(a, of_fixed, size), spectrum(b, of_moving, size));
            product.iter_mut().zip(other).for_each(|(one, other)| *one = one.conj() * other);
            transformed(product, [size[1], size[0]], FftDirection::Inverse)
        };
        let pattern = |value: Vector3<f32>| Complex32::new(value.x, value.y);
        let (products, weights) =
            rayon::join(|| correlated(pattern, pattern), || correlated(|value| weight(value).conj(), weight));
        let values = Grid::par_from_fn(width, height, |x, y| {
            let column = (x as usize + size[0] + 1 - a.width as usize) % size[0];
            let at = (y as usize + size[1] + 1 - a.height as usize) % size[1] * size[0] + column;
            let (overlap, energy) = (weights[at].re / (size[0] * size[1]) as f32, weights[at].im / ENERGY_SCALE);
            // A little energy is always counted, so that two plain stretches do not agree.
            let agreement = 2.0 * products[at].re / (energy + 0.01 * weights[at].re);
            if overlap >= LEAST_OVERLAP * fixed.area { Vector2::new(agreement, overlap) } else { Vector2::zeros() }
        });
        Self { values, origin: Point2::new(a.width - 1, a.height - 1).cast() }
    }

    /// The agreement and the overlap.
    pub fn at(&self, shift: Vector2<f32>) -> (f32, f32) {
        let value = self.values.at(self.origin + shift);
        (value.x, value.y)
    }

    /// No shift that overlaps is longer.
    pub fn reach(&self) -> f32 {
        self.origin.coords.norm()
    }

    /// Of a signal with itself: how many of its pixels count as one independent observation.
    pub fn coherence_area(&self) -> f32 {
        let span = || -COHERENCE_REACH..=COHERENCE_REACH;
        let shifts = span().flat_map(|y| span().map(move |x| Vector2::new(x, y).cast()));
        shifts.map(|shift| self.at(shift).0.powi(2)).sum::<f32>().max(1.0)
    }

    /// Those that chance would not give, the best first.
    pub fn peaks(&self, coherence_area: f32) -> Vec<Peak> {
        let pixels = (0..self.values.height).flat_map(|y| (0..self.values.width).map(move |x| (x, y)));
        let is_significant = |at: &(u32, u32)| {
            let value = self.values[*at];
            value.x >= LEAST_AGREEMENT && value.x * (value.y / coherence_area).sqrt() >= LEAST_SIGNIFICANCE
        };
        let mut peaks: Vec<_> =
            pixels.filter(is_significant).filter_map(|(x, y)| self.peak_at(x as i32, y as i32)).collect();
        peaks.sort_by(|a, b| b.agreement.total_cmp(&a.agreement));
        peaks
    }

    /// The highest peak within a pixel of a shift.
    pub fn peak_near(&self, shift: Vector2<f32>) -> Option<Peak> {
        let [x, y] = crate::canvas::pixel(self.origin + shift);
        let near = (-1..=1).flat_map(|down| (-1..=1).map(move |across| (x + across, y + down)));
        near.filter_map(|(x, y)| self.peak_at(x, y)).max_by(|a, b| a.agreement.total_cmp(&b.agreement))
    }

    /// Placed between pixels by a paraboloid.
    fn peak_at(&self, x: i32, y: i32) -> Option<Peak> {
        let at =
            |across, down| self.values.get(x + across, y + down).filter(|value| value.y > 0.0).map(|value| value.x);
        let agreement = at(0, 0)?;
        for (across, down) in (-1..=1).flat_map(|down| (-1..=1).map(move |across| (across, down))) {
            at(across, down).filter(|&other| other <= agreement)?;
        }
        let slope = Vector2::new(at(1, 0)? - at(-1, 0)?, at(0, 1)? - at(0, -1)?) / 2.0;
        let twist = (at(1, 1)? + at(-1, -1)? - at(1, -1)? - at(-1, 1)?) / 4.0;
        let bends = [at(1, 0)? + at(-1, 0)?, at(0, 1)? + at(0, -1)?].map(|sum| sum - 2.0 * agreement);
        // On a ridge the paraboloid has no top, and the damping keeps the place where it is along it.
        let damping = 0.01 * (bends[0] + bends[1]) - 1e-9;
        let curvature = nalgebra::matrix![bends[0] + damping, twist; twist, bends[1] + damping];
        let step = curvature.try_inverse().map(|inverse| -inverse * slope).filter(|step| step.amax() <= 1.0);
        Some(Peak { shift: Point2::new(x, y).cast() - self.origin + step.unwrap_or_default(), agreement })
    }
}

fn weight(value: Vector3<f32>) -> Complex32 {
    Complex32::new(value.z, ENERGY_SCALE * value.xy().norm_squared())
}

/// The next length with no prime factor above 3.
fn quick_length(least: usize) -> usize {
    [1, 3, 9, 27, 81].into_iter().map(|odd| odd * least.div_ceil(odd).next_power_of_two()).min().unwrap_or(least)
}

fn spectrum(grid: &Grid<Vector3<f32>>, part: fn(Vector3<f32>) -> Complex32, size: [usize; 2]) -> Vec<Complex32> {
    let mut padded = vec![Complex32::ZERO; size[0] * size[1]];
    for (row, values) in padded.chunks_mut(size[0]).zip(grid.values().chunks(grid.width as usize)) {
        row.iter_mut().zip(values).for_each(|(place, &value)| *place = part(value));
    }
    transformed(padded, size, FftDirection::Forward)
}

/// The result is transposed, so doing it again with the sides swapped brings it back.
fn transformed(mut rows: Vec<Complex32>, [width, height]: [usize; 2], direction: FftDirection) -> Vec<Complex32> {
    /// Columns that are gathered together, so that each line of the cache is read once.
    const BAND: usize = 16;
    let mut planner = FftPlanner::new();
    let [across, down] = [width, height].map(|length| planner.plan_fft(length, direction));
    rows.par_chunks_mut(BAND * width).for_each(|band| across.process(band));
    let mut columns = vec![Complex32::ZERO; rows.len()];
    columns.par_chunks_mut(BAND * height).enumerate().for_each(|(index, band)| {
        for (y, row) in rows.chunks(width).enumerate() {
            band.chunks_mut(height).zip(&row[index * BAND..]).for_each(|(column, value)| column[y] = *value);
        }
        down.process(band);
    });
    columns
}
