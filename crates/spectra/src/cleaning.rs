//! Three ways to take a stain out of a cube. Each gives a new cube, and says which pixels it changed.

use nalgebra::{DMatrix, DVector};
use rayon::prelude::*;
use selvedge_geometry::{Cancelled, Progress, median};
use selvedge_imaging::Mask;

use crate::cube::some_pixels;
use crate::{Cube, NoiseFraction, SpectraError, Stain, linear};

const SAMPLED_PIXELS: usize = 50_000;
/// A deviation in logarithms that is more than noise and uneven dyeing.
const LOST_PATTERN: f64 = 0.15;

pub struct Cleaning {
    pub cube: Cube,
    pub changed: Mask,
    /// After blending: the clean bands cannot foretell the pattern of the unstained cloth, so under the stain it is lost.
    pub loses_pattern: bool,
}

impl Cleaning {
    /// Levels the components, which are counted from 1, to what they usually are on the unmarked cloth. That is done
    /// within `marked`, or on all the cloth if nothing is.
    pub fn by_dropping(
        cube: &Cube,
        (fraction, components): (&NoiseFraction, &[usize]),
        (cloth, marked): (&Mask, &Mask),
        progress: &Progress,
    ) -> Result<Self, SpectraError> {
        let mut rows = components.iter().map(|&component| fraction.row_of(component)).collect::<Result<Vec<_>, _>>()?;
        rows.sort_unstable();
        rows.dedup();
        let clean = some_pixels(&cloth.without(marked), SAMPLED_PIXELS);
        if clean.is_empty() {
            return Err(SpectraError::TooLittle("unmarked cloth"));
        }
        let amounts = fraction.amounts.select_rows(&rows);
        let usual =
            |row, _| median(&mut clean.iter().map(|&(x, y)| amounts[(row, cube.index(x, y))]).collect::<Vec<_>>());
        let (usual, loadings) = (DVector::from_fn(rows.len(), usual), fraction.axes.loadings.select_columns(&rows));
        let changed = if marked.area() == 0 { cloth.clone() } else { cloth.intersection(marked) };
        Ok(Self::of(cube, changed, progress, |pixels, _| {
            &loadings * linear::less(amounts.select_columns(pixels), &usual) * -1.0
        })?)
    }

    /// Takes the stain's own spectrum from each pixel, as deeply as it lies there. What is under it stays as measured.
    pub fn by_subtracting(cube: &Cube, stain: &Stain, progress: &Progress) -> Result<Self, SpectraError> {
        Ok(Self::of(cube, reach_of(cube, stain), progress, |pixels, _| {
            let depths = pixels.iter().map(|&at| -stain.shares[at] * stain.depths[at]).collect();
            &stain.spectrum * DMatrix::from_vec(1, pixels.len(), depths)
        })?)
    }

    /// Rebuilds the stained bands from the clean ones, as they go together on the unstained cloth. It works where the
    /// stain is opaque, and loses any dye that the clean bands do not show. With no `range` of clean bands, they are found.
    pub fn by_blending(
        cube: &Cube,
        stain: &Stain,
        range: Option<[f32; 2]>,
        progress: &Progress,
    ) -> Result<Self, SpectraError> {
        let within =
            |[from, to]: [f32; 2]| cube.bands().places.iter().map(|place| (from..=to).contains(place)).collect();
        let is_clean: Vec<bool> = range.map_or_else(|| stain.clean_bands(), within);
        let clean: Vec<_> = (0..is_clean.len()).filter(|&band| is_clean[band]).collect();
        if clean.is_empty() || clean.len() == is_clean.len() {
            return Err(if range.is_some() { SpectraError::BadRange } else { SpectraError::NoCleanBands });
        }
        let (mean, covariance, count) = &stain.clean;
        let with_clean = covariance.select_rows(&clean);
        let among_clean =
            linear::steadied(with_clean.select_columns(&clean), *count).cholesky().ok_or(SpectraError::Even)?;
        let weights = among_clean.solve(&with_clean);
        let is_lost = |band: usize| {
            let (all, foretold) = (covariance[(band, band)], weights.column(band).dot(&with_clean.column(band)));
            all - foretold > LOST_PATTERN.powi(2).max(all / 2.0)
        };
        let loses_pattern = (0..is_clean.len()).filter(|&band| is_lost(band)).count() > is_clean.len() / 50;
        let from_clean = weights.transpose().cast::<f32>();
        let blended = Self::of(cube, reach_of(cube, stain), progress, |pixels, logs| {
            let seen = linear::less(logs, mean);
            let mut change = &from_clean * seen.select_rows(&clean) - seen;
            clean.iter().for_each(|&band| change.row_mut(band).fill(0.0));
            change.column_iter_mut().zip(pixels).for_each(|(mut column, &at)| column *= stain.shares[at]);
            change
        })?;
        Ok(Self { loses_pattern, ..blended })
    }

    /// `change` is given some pixels and their logarithms, and gives what to add to those.
    fn of(
        cube: &Cube,
        changed: Mask,
        progress: &Progress,
        change: impl Fn(&[usize], DMatrix<f32>) -> DMatrix<f32> + Sync,
    ) -> Result<Self, Cancelled> {
        /// No stain takes more than 999 parts in 1,000 of the light and leaves anything to recover.
        const MOST_CHANGE: f32 = 7.0;
        progress.report("Taking the stain out", 0.7)?;
        let (mut cleaned, bands, floor) = (cube.clone(), cube.bands().count(), cube.floor());
        cleaned.values.par_chunks_mut(bands * cube.size().0 as usize).enumerate().try_for_each(|(y, row)| {
            let places: Vec<_> =
                (0..cube.size().0).map(|x| (x, y as u32)).filter(|&(x, y)| changed.contains(x, y)).collect();
            let pixels: Vec<_> = places.iter().map(|&(x, y)| cube.index(x, y)).collect();
            let steps = change(&pixels, cube.logs_at(places.iter().copied()));
            for (&(x, _), steps) in places.iter().zip(steps.as_slice().chunks(bands)) {
                for (value, step) in row[x as usize * bands..].iter_mut().zip(steps).filter(|(_, step)| **step != 0.0) {
                    *value = ((value.max(0.0) + floor) * step.min(MOST_CHANGE).exp() - floor).max(0.0);
                }
            }
            progress.check()
        })?;
        Ok(Self { cube: cleaned, changed, loses_pattern: false })
    }
}

fn reach_of(cube: &Cube, stain: &Stain) -> Mask {
    Mask::from_fn(cube.size().0, cube.size().1, |x, y| stain.shares[cube.index(x, y)] > 0.0)
}
