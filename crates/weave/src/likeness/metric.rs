//! The distance between two textures, measured against how texture varies within one cloth.
//!
//! The quarters of a fragment are certainly of one cloth. So their differences show, with no labels, which traits
//! wander and which wander together; and the distance is Mahalanobis's under that covariance.

use nalgebra::{DMatrix, DVector};

use super::texture::{BANDS_AN_OCTAVE, Band, TONE_TRAITS, TRAITS};

/// Coarser detail is pattern, which differs from piece to piece.
const BANDS: usize = 7;
const LENGTH: usize = BANDS * TRAITS;
/// How far each trait usually varies over one cloth, at the finest detail.
const DEVIATIONS: [f32; TRAITS] =
    [0.04, 0.03, 0.04, 0.04, 0.06, 0.04, 0.025, 0.015, 0.15, 0.15, 0.04, 0.02, 0.15, 0.01, 0.02, 0.03];
/// How closely a trait usually follows itself from one band to the next.
const NEIGHBOUR_CORRELATION: f32 = 0.8;
/// What is usual counts for as much as this many fragments' own quarters.
const USUAL_FRAGMENTS: f32 = 6.0;
/// The share of the usual variance that no learning takes away: two photographs differ more than two quarters of one.
const LEAST_VARIANCE: f32 = 0.1;
/// Fading takes the same share from the contrast of every band, and that share varies by this much.
const FADING_DEVIATION: f32 = 0.2;
/// Detail of a few pixels is blurred, and beats against the pixels, differently at each magnification. This is the
/// variance that adds to the finest band, in usual variances. It falls to a quarter with each band.
const PIXEL_VARIANCE: f32 = 8.0;
/// The ratio to the finer band reaches down to single pixels, so it says nothing between magnifications.
const SHARPNESS: usize = TONE_TRAITS;
/// Scales closer than this share are the same.
const SAME_ZOOM_WITHIN: f32 = 0.01;
/// Brings two pieces of one cloth to a distance of about 1.
const GAIN: f32 = 1.2;

/// Each matrix takes differences of traits to independent ones of unit variance. It is lower triangular, so that its
/// first rows serve when the coarser bands are missing.
pub struct Metric {
    equally_magnified: DMatrix<f32>,
    differently_magnified: DMatrix<f32>,
}

fn deviation(at: usize) -> f32 {
    DEVIATIONS[at % TRAITS] * (1.0 + 0.03 * (at / TRAITS).pow(2) as f32)
}

impl Metric {
    /// With no textures to learn from, it is the usual one.
    pub fn learnt<'a>(textures: impl Iterator<Item = &'a [Band]>) -> Self {
        let usual = |a: usize, b: usize| {
            f32::from(a % TRAITS == b % TRAITS) * NEIGHBOUR_CORRELATION.powi((a.abs_diff(b) / TRAITS) as i32)
        };
        let (mut sums, mut count) = (DMatrix::from_fn(LENGTH, LENGTH, usual) * USUAL_FRAGMENTS, USUAL_FRAGMENTS);
        for bands in textures.filter(|bands| bands.len() >= BANDS / 2) {
            for quarter in 0..4 {
                let stray = |at: usize, _| {
                    bands[(at / TRAITS).min(bands.len() - 1)].strays[quarter][at % TRAITS] / deviation(at)
                };
                let stray = DVector::from_fn(LENGTH, stray);
                sums.ger(0.25, &stray, &stray, 1.0);
            }
            count += 1.0;
        }
        let fading =
            DVector::from_fn(LENGTH, |at, _| if at % TRAITS == 0 { FADING_DEVIATION / deviation(at) } else { 0.0 });
        let identity = DMatrix::identity(LENGTH, LENGTH);
        let covariance = sums / count + &fading * fading.transpose() + &identity * LEAST_VARIANCE;
        let whitening = |pixel_variance: f32| {
            let added = DVector::from_fn(LENGTH, |at, _| {
                pixel_variance
                    * if at % TRAITS == SHARPNESS { PIXEL_VARIANCE } else { 0.25_f32.powi((at / TRAITS) as i32) }
            });
            let factors = (&covariance + DMatrix::from_diagonal(&added)).cholesky();
            factors.and_then(|factors| factors.l().solve_lower_triangular(&identity)).unwrap_or(identity.clone())
                * DMatrix::from_diagonal(&DVector::from_fn(LENGTH, |at, _| deviation(at).recip()))
        };
        Self { equally_magnified: whitening(0.0), differently_magnified: whitening(PIXEL_VARIANCE) }
    }

    /// Compares bands of equal size on the cloth, from the finest that both pictures hold. `zoom` is how many of the
    /// second's pixels make one of the first's.
    pub fn distance(&self, a: &[Band], b: &[Band], zoom: f32) -> Option<f32> {
        let (coarse, fine) = if zoom >= 1.0 { (a, b) } else { (b, a) };
        let shift = zoom.log2().abs() * BANDS_AN_OCTAVE as f32;
        let (fine, part) = (fine.get(shift as usize..)?, shift.fract());
        let pairs = coarse.iter().zip(fine.iter().zip(fine.iter().skip(usize::from(part > 0.0)))).take(BANDS);
        let length = pairs.len() * TRAITS;
        let gaps = pairs.flat_map(|(own, (low, high))| {
            (0..TRAITS).map(move |at| own.traits[at] - low.traits[at] - (high.traits[at] - low.traits[at]) * part)
        });
        let is_same = zoom.ln().abs() < SAME_ZOOM_WITHIN;
        let whitening = if is_same { &self.equally_magnified } else { &self.differently_magnified };
        let mut whitened = [0.0; LENGTH];
        for (at, (gap, column)) in gaps.zip(whitening.as_slice().as_chunks::<LENGTH>().0).enumerate() {
            // Above the diagonal there are only zeros.
            let first = at - at % TRAITS;
            whitened[first..].iter_mut().zip(&column[first..]).for_each(|(sum, share)| *sum += gap * share);
        }
        (length >= 2 * TRAITS)
            .then(|| GAIN * whitened[..length].iter().map(|gap| gap * gap).sum::<f32>() / length as f32)
    }
}
