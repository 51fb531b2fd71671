use nalgebra::DMatrix;
use rayon::prelude::*;
use selvedge_geometry::{Cancelled, Progress, spread};
use selvedge_imaging::Mask;

use crate::SpectraError;

/// Small enough for the processor's cache, at a few hundred bands.
const PIXELS_A_TASK: usize = 512;
const SAMPLED_VALUES: usize = 1 << 16;
/// Values are raised by this share of the bright ones before their logarithm is taken, so that noise in the dark stays small.
const FLOOR_SHARE: f32 = 0.01;
/// Highlights take reflectance a little over 1. A cube whose bright values go past this holds something else.
const MOST_REFLECTANCE: f32 = 1.5;
/// Where the bright values of such a cube are put.
const EXPOSURE: f32 = 0.85;

#[derive(Clone, Debug, PartialEq)]
pub struct Bands {
    /// Rising: wavelengths in nanometres or, where those are not known, band numbers from 1.
    pub places: Vec<f32>,
    pub are_wavelengths: bool,
}

impl Bands {
    pub fn count(&self) -> usize {
        self.places.len()
    }

    pub fn range(&self) -> [f32; 2] {
        [self.places.first(), self.places.last()].map(|place| place.copied().unwrap_or(0.0))
    }

    pub fn nearest(&self, place: f32) -> usize {
        let gap = |band: &usize| (self.places[*band] - place).abs();
        (0..self.count()).min_by(|a, b| gap(a).total_cmp(&gap(b))).unwrap_or(0)
    }

    /// The median distance between neighbours.
    pub(crate) fn spacing(&self) -> f32 {
        selvedge_geometry::median(&mut self.places.windows(2).map(|pair| pair[1] - pair[0]).collect::<Vec<_>>())
    }

    /// Weights that average the bands within `reach` of a place. `None` in a gap, or beyond the ends.
    pub(crate) fn around(&self, place: f32, reach: f32) -> Option<Vec<f32>> {
        let ([first, last], reach) = (self.range(), reach.max(self.spacing()));
        let weights: Vec<_> = self.places.iter().map(|own| (1.0 - (own - place).abs() / reach).max(0.0)).collect();
        let sum: f32 = weights.iter().sum();
        (sum > 0.4 && (first..=last).contains(&place)).then(|| weights.iter().map(|weight| weight / sum).collect())
    }
}

/// A spectrum for each pixel. A pixel that was not measured is all zeros.
#[derive(Clone, Debug, PartialEq)]
pub struct Cube {
    size: (u32, u32),
    bands: Bands,
    /// Row by row, and a pixel's bands together.
    pub(crate) values: Vec<f32>,
    /// What 99 in 100 of the values stay under.
    bright: f32,
}

impl Cube {
    /// A pixel with a few values that are not numbers takes them from its neighbouring bands. One with many is unmeasured.
    pub fn new(size: (u32, u32), bands: Bands, mut values: Vec<f32>) -> Result<Self, SpectraError> {
        if values.is_empty() || Some(values.len()) != (size.0 as usize * size.1 as usize).checked_mul(bands.count()) {
            return Err(SpectraError::Misshapen);
        }
        values.par_chunks_mut(bands.count()).with_min_len(PIXELS_A_TASK).for_each(mend);
        let lit =
            |most| spread(values.len(), most).map(|at| values[at]).filter(|&value| value > 0.0).collect::<Vec<_>>();
        let mut sample = Some(lit(SAMPLED_VALUES)).filter(|lit| !lit.is_empty()).unwrap_or_else(|| lit(values.len()));
        let rank = sample.len().checked_sub(1).ok_or(SpectraError::Blank)? * 99 / 100;
        let bright = *sample.select_nth_unstable_by(rank, f32::total_cmp).1;
        Ok(Self { size, bands, values, bright })
    }

    pub fn size(&self) -> (u32, u32) {
        self.size
    }

    pub fn bands(&self) -> &Bands {
        &self.bands
    }

    pub fn values(&self) -> &[f32] {
        &self.values
    }

    /// Whether its values could be shares of the light, and not a sensor's counts.
    pub fn is_reflectance(&self) -> bool {
        self.bright <= MOST_REFLECTANCE
    }

    /// The value that is shown as white.
    pub(crate) fn white(&self) -> f32 {
        if self.is_reflectance() { 1.0 } else { self.bright / EXPOSURE }
    }

    pub fn spectrum(&self, x: u32, y: u32) -> &[f32] {
        &self.values[self.index(x, y) * self.bands.count()..][..self.bands.count()]
    }

    pub(crate) fn index(&self, x: u32, y: u32) -> usize {
        y as usize * self.size.0 as usize + x as usize
    }

    pub fn measured(&self) -> Mask {
        Mask::from_fn(self.size.0, self.size.1, |x, y| self.spectrum(x, y).iter().any(|&value| value > 0.0))
    }

    /// `None` for no pixels.
    pub fn mean(&self, pixels: impl Iterator<Item = (u32, u32)>) -> Option<Vec<f32>> {
        let (mut sums, mut count) = (vec![0.0; self.bands.count()], 0.0);
        for (x, y) in pixels {
            sums.iter_mut().zip(self.spectrum(x, y)).for_each(|(sum, &value)| *sum += f64::from(value));
            count += 1.0;
        }
        (count > 0.0).then(|| sums.iter().map(|sum| (sum / count) as f32).collect())
    }

    /// The mean of the bands within `reach` of a place, or else the nearest band, for each pixel.
    pub fn plane(&self, place: f32, reach: f32) -> Vec<f32> {
        let nearest = self.bands.nearest(place);
        let first = self.bands.places.partition_point(|&own| own < place - reach).min(nearest);
        let end = self.bands.places.partition_point(|&own| own <= place + reach).max(nearest + 1);
        let mean = |spectrum: &[f32]| spectrum[first..end].iter().sum::<f32>() / (end - first) as f32;
        self.values.par_chunks(self.bands.count()).with_min_len(PIXELS_A_TASK).map(mean).collect()
    }

    /// As shares of a white standard, less what the sensor reads in the dark. Each of those is one spectrum, or one
    /// for each column, as a line camera's are.
    pub fn calibrated(mut self, white: &[f32], dark: &[f32]) -> Result<Self, SpectraError> {
        let row = self.size.0 as usize * self.bands.count();
        if [white, dark].iter().any(|one| one.len() != row && one.len() != self.bands.count()) {
            return Err(SpectraError::Misshapen);
        }
        let spans = white.iter().cycle().zip(dark.iter().cycle()).take(row);
        let steps: Vec<_> =
            spans.map(|(white, &dark)| (dark, if *white > dark { white - dark } else { f32::NAN })).collect();
        self.values.par_chunks_mut(row).for_each(|values| {
            for (spectrum, steps) in values.chunks_mut(self.bands.count()).zip(steps.chunks(self.bands.count())) {
                if spectrum.iter().any(|&value| value != 0.0) {
                    spectrum.iter_mut().zip(steps).for_each(|(value, (dark, span))| *value = (*value - dark) / span);
                }
            }
        });
        Self::new(self.size, self.bands, self.values)
    }

    pub(crate) fn floor(&self) -> f32 {
        (FLOOR_SHARE * self.bright).max(f32::MIN_POSITIVE)
    }

    /// Stains, dyes and shade multiply the light, so their logarithms add. A spectrum is a column.
    pub(crate) fn logs(&self, spectra: &[f32]) -> DMatrix<f32> {
        let floor = self.floor();
        let logs = spectra.iter().map(|value| crate::linear::log(value.max(0.0) + floor)).collect();
        DMatrix::from_vec(self.bands.count(), spectra.len() / self.bands.count(), logs)
    }

    pub(crate) fn logs_at(&self, pixels: impl IntoIterator<Item = (u32, u32)>) -> DMatrix<f32> {
        self.logs(&pixels.into_iter().map(|(x, y)| self.spectrum(x, y)).collect::<Vec<_>>().concat())
    }

    /// `filters` times each pixel's logarithms: a column a pixel.
    pub(crate) fn filtered(&self, filters: &DMatrix<f32>, progress: &Progress) -> Result<DMatrix<f32>, Cancelled> {
        let mut all = DMatrix::zeros(filters.nrows(), self.values.len() / self.bands.count());
        let tasks = all.as_mut_slice().par_chunks_mut(filters.nrows() * PIXELS_A_TASK);
        tasks.zip(self.values.par_chunks(self.bands.count() * PIXELS_A_TASK)).try_for_each(|(out, spectra)| {
            progress.check().map(|()| out.copy_from_slice((filters * self.logs(spectra)).as_slice()))
        })?;
        Ok(all)
    }
}

/// The mean of rows of `length` values: what a line camera's white or dark reference comes to.
pub fn mean_row(values: &[f32], length: usize) -> Vec<f32> {
    crate::linear::mean(&DMatrix::from_column_slice(length, values.len() / length, values)).data.into()
}

fn mend(spectrum: &mut [f32]) {
    /// Anything larger is a marker for "no data", and would overflow a sum.
    const LARGEST: f32 = 1e20;
    let is_sound = |value: &f32| value.abs() < LARGEST;
    let sound = spectrum.iter().filter(|value| is_sound(value)).count();
    if 2 * sound < spectrum.len() {
        spectrum.fill(0.0);
    } else if sound < spectrum.len() {
        let mut last = spectrum.iter().copied().find(is_sound).unwrap_or(0.0);
        for value in spectrum {
            last = if is_sound(value) { *value } else { last };
            *value = last;
        }
    }
}

/// Up to `most` of a mask's pixels, evenly spread.
pub(crate) fn some_pixels(mask: &Mask, most: usize) -> Vec<(u32, u32)> {
    let mut wanted = spread(mask.area() as usize, most).peekable();
    mask.pixels().enumerate().filter(|(at, _)| wanted.next_if_eq(at).is_some()).map(|(_, pixel)| pixel).collect()
}
