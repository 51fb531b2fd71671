//! The linear algebra that the methods share. A spectrum is a column.

use nalgebra::{DMatrix, DVector};
use rayon::prelude::*;

/// Sums are made in parts of this many spectra, so that they do not depend on the thread count.
const SPECTRA_A_PART: usize = 2048;
/// The variance, in logarithms, that every band is given at least. It keeps dead and repeated bands from counting.
const LEAST_VARIANCE: f64 = 1e-7;

/// The natural logarithm of a positive number, to six digits, in a form that the compiler can vectorise.
#[inline(always)]
pub fn log(value: f32) -> f32 {
    let exponent = (value.to_bits() as i32).wrapping_sub(std::f32::consts::FRAC_1_SQRT_2.to_bits() as i32) >> 23;
    let mantissa = f32::from_bits((value.to_bits() as i32).wrapping_sub(exponent << 23) as u32);
    let ratio = (mantissa - 1.0) / (mantissa + 1.0);
    let square = ratio * ratio;
    exponent as f32 * std::f32::consts::LN_2
        + ratio * (2.0 + square * (2.0 / 3.0 + square * (0.4 + square * 2.0 / 7.0)))
}

pub fn mean(spectra: &DMatrix<f32>) -> DVector<f32> {
    let mut sums = vec![0.0; spectra.nrows()];
    for spectrum in spectra.as_slice().chunks(spectra.nrows()) {
        sums.iter_mut().zip(spectrum).for_each(|(sum, &value)| *sum += f64::from(value));
    }
    DVector::from_vec(sums.iter().map(|sum| (sum / spectra.ncols() as f64) as f32).collect())
}

pub fn less(mut spectra: DMatrix<f32>, centre: &DVector<f32>) -> DMatrix<f32> {
    for spectrum in spectra.as_mut_slice().chunks_mut(centre.len()) {
        spectrum.iter_mut().zip(centre.as_slice()).for_each(|(value, centre)| *value -= centre);
    }
    spectra
}

/// The mean of each spectrum times its transpose.
pub fn moments(spectra: &DMatrix<f32>) -> DMatrix<f64> {
    let bands = spectra.nrows();
    let part = |values: &[f32]| {
        let part = DMatrix::from_column_slice(bands, values.len() / bands, values);
        &part * part.transpose()
    };
    let parts: Vec<_> = spectra.as_slice().par_chunks(bands * SPECTRA_A_PART).map(part).collect();
    parts.into_iter().fold(DMatrix::zeros(bands, bands), |sum, part| sum + part.cast::<f64>()) / spectra.ncols() as f64
}

/// Raises the diagonal, the more so the fewer spectra it rests on, so that it can be inverted and trusted.
pub fn steadied(mut moments: DMatrix<f64>, count: usize) -> DMatrix<f64> {
    let bands = moments.nrows();
    // How much neighbouring bands differ is nearly all noise.
    let steps = (1..bands).map(|at| moments[(at, at)] + moments[(at - 1, at - 1)] - 2.0 * moments[(at, at - 1)]);
    let noise = f64::from(selvedge_geometry::median(&mut steps.map(|step| step as f32 / 2.0).collect::<Vec<_>>()));
    for at in 0..bands {
        moments[(at, at)] =
            moments[(at, at)] * (1.0 + 1e-5) + noise.max(0.0) * bands as f64 / count as f64 + LEAST_VARIANCE;
    }
    moments
}

/// The directions in which one spread most exceeds another, the greatest first.
pub struct Axes {
    pub ratios: Vec<f32>,
    /// A row for each: it gives a spectrum's amount of that axis, in deviations of the second spread.
    pub filters: DMatrix<f32>,
    /// A column for each: what one unit of it adds to a spectrum.
    pub loadings: DMatrix<f32>,
}

impl Axes {
    pub fn of(wanted: &DMatrix<f64>, against: DMatrix<f64>, most: usize) -> Option<Self> {
        let root = against.cholesky()?.unpack();
        let whitened = root.solve_lower_triangular(&root.solve_lower_triangular(wanted)?.transpose())?;
        let found = whitened.try_symmetric_eigen(1e-12, 100 * root.nrows())?;
        let mut order: Vec<_> = (0..root.nrows()).collect();
        order.sort_by(|&a, &b| found.eigenvalues[b].total_cmp(&found.eigenvalues[a]));
        order.truncate(most);
        let mut axes = found.eigenvectors.select_columns(&order);
        for mut axis in axes.column_iter_mut() {
            // The sign is free. More of an axis is made to mean brighter.
            axis *= (&root * &axis).sum().signum();
        }
        let filters = root.tr_solve_lower_triangular(&axes)?.transpose().cast();
        let ratios = order.iter().map(|&at| found.eigenvalues[at] as f32).collect();
        Some(Self { ratios, filters, loadings: (root * axes).cast() })
    }
}

/// Each value becomes the mean of those in its 3 × 3 pixels that count. `values` has a column a pixel.
pub fn smoothed(values: &DMatrix<f32>, counts: &selvedge_imaging::Mask) -> DMatrix<f32> {
    let (depth, width, alpha) = (values.nrows(), counts.width() as usize, counts.to_alpha());
    let mut means = DMatrix::zeros(depth, values.ncols());
    means.as_mut_slice().par_chunks_mut(depth * width).enumerate().for_each(|(y, row)| {
        for (x, mean) in row.chunks_mut(depth).enumerate().filter(|(x, _)| alpha[y * width + x] > 0) {
            let mut count = 0.0;
            for near_y in y.saturating_sub(1)..(y + 2).min(counts.height() as usize) {
                for at in
                    (x.saturating_sub(1)..(x + 2).min(width)).map(|x| near_y * width + x).filter(|&at| alpha[at] > 0)
                {
                    mean.iter_mut().zip(&values.as_slice()[at * depth..]).for_each(|(sum, value)| *sum += value);
                    count += 1.0;
                }
            }
            mean.iter_mut().for_each(|sum| *sum /= count);
        }
    });
    means
}
