//! Fourier transforms of a line and of the plane. Neither direction is normalised.

use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use rayon::prelude::*;
pub use rustfft::FftDirection as Direction;
pub use rustfft::num_complex::Complex32;
use rustfft::{Fft, FftPlanner};

/// Rows or columns that are gathered together, so that each line of the cache is read once.
const BAND: usize = 16;
/// Fewer values than this are not worth handing to another thread.
const VALUES_A_TASK: usize = 1 << 16;

/// The plans are kept, since the same few lengths are asked for again and again.
fn plan(length: usize, direction: Direction) -> Arc<dyn Fft<f32>> {
    static PLANNER: LazyLock<Mutex<FftPlanner<f32>>> = LazyLock::new(|| FftPlanner::new().into());
    PLANNER.lock().unwrap_or_else(PoisonError::into_inner).plan_fft(length, direction)
}

/// The next length with no prime factor above 3.
pub fn quick_length(least: usize) -> usize {
    [1, 3, 9, 27, 81].into_iter().map(|odd| odd * least.div_ceil(odd).next_power_of_two()).min().unwrap_or(least)
}

pub fn transform_line(values: &mut [Complex32]) {
    plan(values.len(), Direction::Forward).process(values);
}

/// The result is transposed, so doing it again with the sides swapped brings it back. Rows that are missing from the end
/// count as nought.
pub fn transformed(rows: Vec<Complex32>, size: [usize; 2], direction: Direction) -> Vec<Complex32> {
    first_columns(rows, size, direction, size[0])
}

/// As [`transformed`], for only the lowest `count` frequencies across.
pub fn first_columns(
    mut rows: Vec<Complex32>,
    [width, height]: [usize; 2],
    direction: Direction,
    count: usize,
) -> Vec<Complex32> {
    let [across, down] = [width, height].map(|length| plan(length, direction));
    let bands_a_task = |length: usize| VALUES_A_TASK.div_ceil(BAND * length);
    rows.par_chunks_mut(BAND * width).with_min_len(bands_a_task(width)).for_each(|band| {
        if band.iter().any(|value| *value != Complex32::ZERO) {
            across.process(band);
        }
    });
    let mut columns = vec![Complex32::ZERO; count * height];
    columns.par_chunks_mut(BAND * height).with_min_len(bands_a_task(height)).enumerate().for_each(|(index, band)| {
        for (first, block) in (0..).step_by(BAND).zip(rows.chunks(BAND * width)) {
            for (x, column) in (index * BAND..).zip(band.chunks_mut(height)) {
                column[first..].iter_mut().zip(block.chunks_exact(width)).for_each(|(to, row)| *to = row[x]);
            }
        }
        down.process(band);
    });
    columns
}

#[cfg(test)]
mod tests {
    use std::f32::consts::TAU;

    use super::*;

    #[test]
    fn a_dot_gives_a_plane_wave_and_comes_back_from_it() {
        for [width, height, filled, x, y] in [[6, 4, 4, 5, 3], [40, 27, 20, 33, 18], [384, 512, 300, 17, 299]] {
            let mut rows = vec![Complex32::ZERO; width * filled];
            rows[y * width + x] = Complex32::ONE;
            let waves = transformed(rows.clone(), [width, height], Direction::Forward);
            for (at, wave) in waves.iter().enumerate() {
                let turns = (at / height * x % width) as f32 / width as f32 + (at * y % height) as f32 / height as f32;
                assert!((wave - Complex32::cis(-TAU * turns)).norm() < 1e-4);
            }
            assert_eq!(first_columns(rows, [width, height], Direction::Forward, 5), waves[..5 * height]);
            for (at, value) in transformed(waves, [height, width], Direction::Inverse).iter().enumerate() {
                assert!((value / (width * height) as f32 - f32::from(at == y * width + x)).norm() < 1e-4);
            }
        }
    }
}
