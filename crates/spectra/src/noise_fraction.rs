//! The minimum noise fraction transform (Green and others, 1988), on the logarithms of the spectra.
//!
//! Noise is what differs between neighbouring pixels. So the first components are those that vary most smoothly over the
//! cloth, and a stain tends to get one to itself, apart from the threads and the pattern.

use nalgebra::DMatrix;
use selvedge_geometry::Progress;
use selvedge_imaging::Mask;

use crate::cube::some_pixels;
use crate::linear::{self, Axes};
use crate::{Cube, SpectraError};

/// Later ones are noise in any cube of cloth.
const MOST_COMPONENTS: usize = 12;
const SAMPLED_PIXELS: usize = 30_000;
const FEWEST_PIXELS: usize = 16;

pub struct NoiseFraction {
    pub(crate) axes: Axes,
    /// A row for each component, and a column for each pixel.
    pub(crate) amounts: DMatrix<f32>,
}

impl NoiseFraction {
    /// It is learnt within `cloth`, and applied to every pixel.
    pub fn of(cube: &Cube, cloth: &Mask, progress: &Progress) -> Result<Self, SpectraError> {
        progress.report("Parting signal from noise", 0.0)?;
        let inner = cloth.filtered(|x, y| cloth.contains(x + 1, y) && cloth.contains(x, y + 1));
        let pixels = some_pixels(&inner, SAMPLED_PIXELS);
        if pixels.len() < FEWEST_PIXELS {
            return Err(SpectraError::TooLittle("cloth"));
        }
        let logs = cube.logs_at(pixels.iter().copied());
        let next = (0..).zip(&pixels).map(|(at, &(x, y))| (x + at % 2, y + 1 - at % 2));
        let noise = linear::steadied(linear::moments(&(cube.logs_at(next) - &logs)) / 2.0, pixels.len());
        let mean = linear::mean(&logs);
        let signal = linear::moments(&linear::less(logs, &mean));
        progress.report("Parting signal from noise", 0.4)?;
        let axes = Axes::of(&signal, noise, MOST_COMPONENTS).filter(|axes| axes.ratios[0] > 1e-3);
        let axes = axes.ok_or(SpectraError::Even)?;
        Ok(Self { amounts: cube.filtered(&axes.filters, progress)?, axes })
    }

    /// For each component, its variance as a multiple of its noise's. Near 1 it is all noise.
    pub fn ratios(&self) -> &[f32] {
        &self.axes.ratios
    }

    pub fn bytes(&self) -> usize {
        size_of_val(self.amounts.as_slice())
    }

    /// Components are counted from 1.
    pub(crate) fn row_of(&self, component: usize) -> Result<usize, SpectraError> {
        let count = self.ratios().len();
        component.checked_sub(1).filter(|&row| row < count).ok_or(SpectraError::NoSuchComponent(component, count))
    }

    /// A component's amount at each pixel.
    pub fn plane(&self, component: usize) -> Result<Vec<f32>, SpectraError> {
        Ok(self.amounts.row(self.row_of(component)?).iter().copied().collect())
    }
}
