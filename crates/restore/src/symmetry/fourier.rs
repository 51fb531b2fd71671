//! Fourier transforms of the plane.

use std::sync::{LazyLock, Mutex, PoisonError};

use nalgebra::Vector3;
use rayon::prelude::*;
use rustfft::num_complex::Complex32;
use rustfft::{FftDirection, FftPlanner};
use selvedge_imaging::Grid;

/// It keeps its plans, since the same few lengths are asked for again and again.
static PLANNER: LazyLock<Mutex<FftPlanner<f32>>> = LazyLock::new(|| FftPlanner::new().into());

/// The next length with no prime factor above 3.
pub fn quick_length(least: usize) -> usize {
    [1, 3, 9, 27, 81].into_iter().map(|odd| odd * least.div_ceil(odd).next_power_of_two()).min().unwrap_or(least)
}

pub fn spectrum(grid: &Grid<Vector3<f32>>, part: fn(Vector3<f32>) -> Complex32, size: [usize; 2]) -> Vec<Complex32> {
    let mut padded = vec![Complex32::ZERO; size[0] * size[1]];
    for (row, values) in padded.chunks_mut(size[0]).zip(grid.values().chunks(grid.width as usize)) {
        row.iter_mut().zip(values).for_each(|(place, &value)| *place = part(value));
    }
    transformed(padded, size, grid.height as usize, FftDirection::Forward)
}

/// The result is transposed, so doing it again with the sides swapped brings it back. Rows after the filled ones
/// are all nought.
pub fn transformed(
    mut rows: Vec<Complex32>,
    [width, height]: [usize; 2],
    filled_rows: usize,
    direction: FftDirection,
) -> Vec<Complex32> {
    /// Columns that are gathered together, so that each line of the cache is read once.
    const BAND: usize = 16;
    let [across, down] = [width, height]
        .map(|length| PLANNER.lock().unwrap_or_else(PoisonError::into_inner).plan_fft(length, direction));
    rows[..filled_rows * width].par_chunks_mut(BAND * width).for_each(|band| across.process(band));
    let mut columns = vec![Complex32::ZERO; rows.len()];
    columns.par_chunks_mut(BAND * height).enumerate().for_each(|(index, band)| {
        for (y, row) in rows.chunks(width).enumerate().take(filled_rows) {
            band.chunks_mut(height).zip(&row[index * BAND..]).for_each(|(column, value)| column[y] = *value);
        }
        down.process(band);
    });
    columns
}
