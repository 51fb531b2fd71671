//! A few spectra that stand for a fragment, on steps that every camera shares, so that fragments can be compared.

use nalgebra::{DMatrix, DVector};
use selvedge_geometry::median;
use selvedge_imaging::Mask;

use crate::cube::some_pixels;
use crate::{Cube, linear};

const FIRST_NM: f32 = 400.0;
const STEP_NM: f32 = 20.0;
const STEPS: usize = 105;
const SAMPLED_PIXELS: usize = 2000;
/// Of the pixels in their order along the way that they differ most: the shares that each signature is the median of.
const PARTS: [[f32; 2]; 3] = [[0.03, 0.2], [0.4, 0.6], [0.8, 0.97]];

/// One for the ground and one for each extreme of the pattern. Each lists wavelengths in nanometres, with how much the
/// spectrum's logarithm rises over the next step. There are none without wavelengths.
pub fn signatures(cube: &Cube, cloth: &Mask) -> Vec<Vec<(u16, f32)>> {
    let around = |place| cube.bands().around(place, STEP_NM).map(|weights| DVector::from_vec(weights).transpose());
    let rise = |place: f32| Some((place as u16, around(place + STEP_NM)? - around(place)?));
    let (places, rows): (Vec<_>, Vec<_>) = (0..STEPS).filter_map(|at| rise(FIRST_NM + at as f32 * STEP_NM)).unzip();
    let pixels = some_pixels(cloth, SAMPLED_PIXELS);
    if !cube.bands().are_wavelengths || rows.is_empty() || pixels.is_empty() {
        return Vec::new();
    }
    let rises = DMatrix::from_rows(&rows) * cube.logs_at(pixels);
    let Some(spread) =
        linear::moments(&linear::less(rises.clone(), &linear::mean(&rises))).try_symmetric_eigen(1e-12, 10_000)
    else {
        return Vec::new();
    };
    let along = rises.tr_mul(&spread.eigenvectors.column(spread.eigenvalues.imax()).into_owned().cast::<f32>());
    let mut order: Vec<_> = (0..rises.ncols()).collect();
    order.sort_by(|&a, &b| along[a].total_cmp(&along[b]));
    let signature = |shares: [f32; 2]| {
        let [first, last] = shares.map(|share| (share * order.len() as f32) as usize);
        let middle =
            |row| median(&mut order[first..=last].iter().map(|&pixel| rises[(row, pixel)]).collect::<Vec<_>>());
        places.iter().copied().zip((0..).map(middle)).collect()
    };
    PARTS.map(signature).into()
}
