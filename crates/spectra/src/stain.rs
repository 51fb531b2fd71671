//! A stain's own spectrum, and how much of it lies on each pixel, from a rough mark round it.
//!
//! The filter that shows the marked cloth as most unlike the rest is blind to whatever the rest has too: dyes, shade and
//! threads. Its output is the stain's depth, and the spectrum is how each band follows that depth.

use nalgebra::{DMatrix, DVector};
use selvedge_geometry::{DEVIATIONS_PER_MEDIAN, Progress, median, quantile, spread};
use selvedge_imaging::Mask;

use crate::cube::some_pixels;
use crate::linear::{self, Axes};
use crate::{Cube, SpectraError};

const SAMPLED_PIXELS: usize = 20_000;
const PAIRED_PIXELS: usize = 1000;
/// What looks like the stain on more than this share of the unmarked cloth is one of the cloth's own dyes.
const MOST_UNMARKED: f32 = 0.1;
const FEWEST_PIXELS: usize = 16;
/// The marked cloth must stand out by this ratio of variances, over what chance gives so few spectra.
const LEAST_RATIO: f32 = 3.0;
/// From the first of these deviations of clean cloth to the second, a pixel goes from untouched to wholly cleaned.
const ONSET: [f32; 2] = [2.5, 5.0];
/// As shares of what the stain takes at its worst: a clean band is within the first of the cleanest quarter of the
/// bands, and under the second.
const CLEAN_SHARES: [f32; 2] = [0.005, 0.1];

pub struct Stain {
    /// What one unit of depth adds to the logarithms.
    pub(crate) spectrum: DVector<f32>,
    /// For each pixel.
    pub(crate) depths: Vec<f32>,
    /// For each pixel, from 0 to 1: how surely it is stained. It is 0 beyond the mark.
    pub(crate) shares: Vec<f32>,
    /// The mean logarithms of the clean cloth, their covariance, and how many spectra those rest on.
    pub(crate) clean: (DVector<f32>, DMatrix<f64>, usize),
}

impl Stain {
    pub fn find(cube: &Cube, cloth: &Mask, marked: &Mask, progress: &Progress) -> Result<Self, SpectraError> {
        progress.report("Learning the stain", 0.0)?;
        let marked = marked.intersection(cloth);
        let [stained, mut clean] = [&marked, &cloth.without(&marked)].map(|part| some_pixels(part, SAMPLED_PIXELS));
        for (pixels, what) in [(&stained, "marked stain"), (&clean, "unmarked cloth")] {
            (pixels.len() >= FEWEST_PIXELS).then_some(()).ok_or(SpectraError::TooLittle(what))?;
        }
        let (stained_logs, mut lesson) = (cube.logs_at(stained.iter().copied()), None);
        let fewest_clean = ((1.0 - MOST_UNMARKED) * clean.len() as f32) as usize;
        // A rough mark leaves some of the stain outside. Once that shows, it is left out of the clean cloth.
        for _ in 0..3 {
            progress.check()?;
            let learnt = Lesson::of(&stained_logs, cube.logs_at(clean.iter().copied()))?;
            let kept = clean.iter().zip(&learnt.clean_depths).filter(|(_, depth)| **depth < ONSET[1]);
            let kept: Vec<_> = kept.map(|(&pixel, _)| pixel).collect();
            lesson = Some(learnt);
            if kept.len() == clean.len() || kept.len() < fewest_clean {
                break;
            }
            clean = kept;
        }
        let Lesson { filter, zero, spectrum, clean: statistics, .. } =
            lesson.filter(Lesson::stands_out).ok_or(SpectraError::NoStain)?;
        let depths = cube.filtered(&filter, progress)?.add_scalar(-zero);
        let some = |pixels: &[(u32, u32)]| spread(pixels.len(), PAIRED_PIXELS).map(|at| pixels[at]).collect::<Vec<_>>();
        let (stained, clean) = (some(&stained), some(&clean));
        let own_depths: Vec<_> = stained.iter().map(|&(x, y)| depths[cube.index(x, y)]).collect();
        let spectrum = refined(spectrum, (&cube.logs_at(stained), &own_depths.into()), &cube.logs_at(clean));
        let (around, mut shares) = (linear::smoothed(&depths, cloth), vec![0.0; depths.len()]);
        for at in marked.pixels().map(|(x, y)| cube.index(x, y)) {
            // The mean of nine pixels has a third of the noise.
            shares[at] = ((3.0 * around[at] - ONSET[0]) / (ONSET[1] - ONSET[0])).clamp(0.0, 1.0);
        }
        Ok(Self { spectrum, depths: depths.data.into(), shares, clean: statistics })
    }

    /// For each band, whether the stain is all but invisible in it.
    pub fn clean_bands(&self) -> Vec<bool> {
        let (worst, last) = (self.spectrum.amax(), self.spectrum.len() - 1);
        // Where the spectrum merely crosses zero, its neighbours give it away.
        let reach = self.spectrum.len() / 40;
        let quarter = quantile(self.spectrum.iter().map(|taken| taken.abs()), 0.25);
        let most = (quarter + CLEAN_SHARES[0] * worst).min(CLEAN_SHARES[1] * worst);
        let is_faint = |band: usize| self.spectrum[band].abs() < most;
        (0..=last).map(|band| (band.saturating_sub(reach)..=last.min(band + reach)).all(is_faint)).collect()
    }
}

/// A pattern that happens to follow the stain's depth creeps into its spectrum. So each stained pixel is paired with the
/// clean one that it would then be most like, and the spectrum is fitted to what parts the pairs.
fn refined(
    mut spectrum: DVector<f32>,
    (stained, depths): (&DMatrix<f32>, &DVector<f32>),
    clean: &DMatrix<f32>,
) -> DVector<f32> {
    const ROUNDS: usize = 6;
    /// As a share of what the stain takes at its worst.
    const MOST_SHADE: f32 = 0.2;
    let mean = linear::mean(clean);
    let (stained, clean) = (linear::less(stained.clone(), &mean), linear::less(clean.clone(), &mean));
    let halves = DVector::from_iterator(clean.ncols(), clean.column_iter().map(|one| one.norm_squared() / 2.0));
    for _ in 0..ROUNDS {
        let nearness = linear::less(clean.transpose() * (&stained - &spectrum * depths.transpose()), &halves);
        let partners: Vec<_> = nearness.column_iter().map(|nearness| nearness.imax()).collect();
        spectrum = (&stained - clean.select_columns(&partners)) * depths / depths.norm_squared().max(f32::MIN_POSITIVE);
    }
    // Pairs cannot tell a stain from shade. But one that darkens some bands does not lighten the rest a little.
    let worst = spectrum[spectrum.iamax()];
    let mut shares: Vec<_> = spectrum.iter().map(|taken| taken / worst).collect();
    let least = *shares.select_nth_unstable_by(spectrum.len() / 10, f32::total_cmp).1;
    if (-MOST_SHADE..0.0).contains(&least) { spectrum.add_scalar(-least * worst) } else { spectrum }
}

struct Lesson {
    /// One row. Less `zero`, it gives a depth in deviations of the clean cloth.
    filter: DMatrix<f32>,
    zero: f32,
    spectrum: DVector<f32>,
    /// The mean square of the depth within the mark, and how many spectra that rests on.
    ratio: (f32, usize),
    clean_depths: Vec<f32>,
    clean: (DVector<f32>, DMatrix<f64>, usize),
}

impl Lesson {
    fn of(stained: &DMatrix<f32>, clean: DMatrix<f32>) -> Result<Self, SpectraError> {
        let (mean, count) = (linear::mean(&clean), clean.ncols());
        let (stained, clean) = (linear::less(stained.clone(), &mean), linear::less(clean, &mean));
        let covariance = linear::moments(&clean);
        let axes = Axes::of(&linear::moments(&stained), linear::steadied(covariance.clone(), count), 1);
        let Axes { filters, ratios, .. } = axes.ok_or(SpectraError::Even)?;
        let filter = &filters * (&filters * &stained).sum().signum();

        let outputs = &filter * clean;
        let middle = median(&mut outputs.as_slice().to_vec());
        let mut strays: Vec<_> = outputs.iter().map(|output| (output - middle).abs()).collect();
        let deviation = (DEVIATIONS_PER_MEDIAN * median(&mut strays)).max(0.05);
        let (filter, middle) = (filter / deviation, middle / deviation);
        let clean_depths = outputs.iter().map(|output| output / deviation - middle).collect();

        // Taken about the marked cloth's own mean, so that a dye under the stain is not taken for part of it.
        let depths = (&filter * &stained).transpose();
        let about_mean = depths.add_scalar(-depths.mean());
        let is_even = about_mean.norm_squared() < ONSET[0].powi(2) * depths.len() as f32;
        let depths = if is_even { depths } else { about_mean };
        let spectrum = (&stained * &depths).column(0) / depths.norm_squared().max(f32::MIN_POSITIVE);
        let (zero, ratio) = ((&filter * &mean)[0] + middle, (ratios[0], stained.ncols()));
        Ok(Self { filter, zero, spectrum, ratio, clean_depths, clean: (mean, covariance, count) })
    }

    /// By chance alone, the largest ratio reaches the edge of Marchenko and Pastur's law.
    fn stands_out(&self) -> bool {
        let by_chance = |count: usize| (1.0 + (self.spectrum.len() as f32 / count as f32).sqrt()).powi(2);
        self.ratio.0 > LEAST_RATIO * by_chance(self.ratio.1.min(self.clean.2))
    }
}
