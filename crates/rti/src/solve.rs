//! From a set of photographs to a surface. They are decoded a few at a time, and only their brightness is kept.

use std::ops::Range;

use nalgebra::{Matrix3, Vector3};
use rayon::prelude::*;
use selvedge_geometry::{Progress, median, spread};
use selvedge_imaging::Picture;

use crate::calibration::Calibration;
use crate::fit::{Fit, LANES};
use crate::relight::to_byte;
use crate::shot::{Curve, Reading};
use crate::surface::packed;
use crate::{RtiError, Shot, Surface, Tone};

pub const MOST_LIGHTS: usize = 500;
/// Two gigabytes of readings. A larger set is worked in strips, and decoded again for each.
const MOST_READINGS: usize = 1 << 30;
const DECODED_AT_ONCE: usize = 4;
const SAMPLED_PIXELS: usize = 4096;
const PIXELS_A_TASK: usize = 256 * LANES;
/// The mean square of the lights along their thinnest direction: a spread of about 2°.
const LEAST_SPREAD: f32 = 1e-3;
/// A photograph is odd if it misfits by this share of the brightness, and by this many times the usual.
const ODD: [f32; 2] = [0.25, 5.0];

pub struct Solved {
    pub surface: Surface,
    pub tone: Tone,
    /// How far the photographs usually lie from a matt surface, as a share of their brightness.
    pub misfit: f32,
    /// Photographs that disagree with the rest, as when a flash failed or a line of the list is wrong.
    pub odd: Vec<usize>,
}

type Load<'a> = &'a (dyn Fn(usize) -> Result<Shot, String> + Sync);

/// `lights` are unit vectors, and `load` decodes the photograph for one of them. With no `tone`, it is found.
pub fn solve(lights: &[Vector3<f32>], load: Load, tone: Option<Tone>, progress: &Progress) -> Result<Solved, RtiError> {
    check(lights)?;
    let first = load(0).map_err(|cause| RtiError::Photograph(0, cause))?;
    let (size, assumed) = (first.size(), tone.unwrap_or(first.usual_tone()));
    drop(first);
    let (pixels, strip_pixels) = (size.0 as usize * size.1 as usize, MOST_READINGS / lights.len());
    let read = |start: usize, tone| {
        Strip::read((lights.len(), load), size, start..pixels.min(start + strip_pixels), &Curve::of(tone), progress)
    };

    let strip = read(0, assumed)?;
    let calibration = Calibration::find(lights, &strip.samples, assumed, tone.is_some()).ok_or(RtiError::Unlit)?;
    let mut in_hand = (calibration.tone == assumed).then_some(strip);
    let (mut normals, mut albedo) = (vec![[0; 2]; pixels], Picture::new(size.0, size.1));
    let parts = normals.chunks_mut(strip_pixels).zip(albedo.as_chunks_mut::<3>().0.chunks_mut(strip_pixels));
    for (index, (normals, albedo)) in parts.enumerate() {
        let strip = in_hand.take().map_or_else(|| read(index * strip_pixels, calibration.tone), Ok)?;
        progress.report("Working out the normals", 0.5)?;
        let tasks = normals.par_chunks_mut(PIXELS_A_TASK).zip(albedo.par_chunks_mut(PIXELS_A_TASK));
        tasks.enumerate().try_for_each(|(task, (normals, albedo))| {
            progress.check().map(|()| strip.fit(lights, &calibration, task * PIXELS_A_TASK, normals, albedo))
        })?;
    }
    let misfit = median(&mut calibration.misfits.clone());
    let odd = (0..lights.len()).filter(|&light| calibration.misfits[light] > ODD[0].max(ODD[1] * misfit)).collect();
    Ok(Solved { surface: Surface { normals, albedo }, tone: calibration.tone, misfit, odd })
}

fn check(lights: &[Vector3<f32>]) -> Result<(), RtiError> {
    if !(3..=MOST_LIGHTS).contains(&lights.len()) {
        return Err(RtiError::LightCount(lights.len()));
    }
    let moments = lights.iter().map(|light| light * light.transpose()).sum::<Matrix3<f32>>() / lights.len() as f32;
    let is_spread = moments.try_symmetric_eigen(1e-7, 100).is_some_and(|axes| axes.eigenvalues.min() > LEAST_SPREAD);
    is_spread.then_some(()).ok_or(RtiError::LightsInOnePlane)
}

struct Strip {
    /// For each light.
    readings: Vec<Vec<Reading>>,
    /// Summed over the lights.
    tints: Vec<[f32; 2]>,
    /// For each light, pixels from all over the photograph.
    samples: Vec<Vec<[u16; 3]>>,
}

impl Strip {
    fn read(
        (count, load): (usize, Load),
        size: (u32, u32),
        pixels: Range<usize>,
        curve: &Curve,
        progress: &Progress,
    ) -> Result<Self, RtiError> {
        let mut strip = Self { readings: Vec::new(), tints: vec![[0.0; 2]; pixels.len()], samples: Vec::new() };
        let sampled = spread(size.0 as usize * size.1 as usize, SAMPLED_PIXELS);
        let of_one_size = |shot: Shot| match shot.size() {
            own if own == size => Ok(shot),
            (width, height) => {
                Err(format!("it has {width} × {height} pixels, and the first has {} × {}", size.0, size.1))
            }
        };
        for first in (0..count).step_by(DECODED_AT_ONCE) {
            progress.report("Reading the photographs", 0.5 * first as f32 / count as f32)?;
            let shots: Vec<_> = (first..count.min(first + DECODED_AT_ONCE)).into_par_iter().map(load).collect();
            for (light, shot) in (first..).zip(shots) {
                let shot = shot.and_then(of_one_size).map_err(|cause| RtiError::Photograph(light, cause))?;
                let mut readings = vec![Reading::default(); pixels.len()];
                let tasks = readings.par_chunks_mut(PIXELS_A_TASK).zip(strip.tints.par_chunks_mut(PIXELS_A_TASK));
                tasks.enumerate().for_each(|(task, (readings, sums))| {
                    for ((reading, sum), pixel) in
                        readings.iter_mut().zip(sums).zip(pixels.start + task * PIXELS_A_TASK..)
                    {
                        let (read, tint) = curve.read(shot.codes(pixel));
                        (*reading, *sum) = (read, [sum[0] + tint[0], sum[1] + tint[1]]);
                    }
                });
                strip.readings.push(readings);
                strip.samples.push(sampled.clone().map(|pixel| shot.codes(pixel)).collect());
            }
        }
        Ok(strip)
    }

    fn fit(
        &self,
        lights: &[Vector3<f32>],
        set: &Calibration,
        start: usize,
        normals: &mut [[i16; 2]],
        albedo: &mut [[u8; 3]],
    ) {
        let (mut fit, gain) = (Fit::new(lights), set.brightest.max(1.0).recip());
        for (block, (normals, albedo)) in normals.chunks_mut(LANES).zip(albedo.chunks_mut(LANES)).enumerate() {
            let first = start + block * LANES;
            let under = |light: usize| {
                let rest = &self.readings[light][first..];
                rest.first_chunk().copied().unwrap_or_else(|| std::array::from_fn(|lane| rest[lane % rest.len()]))
            };
            fit.run(under, set.stray);
            let matt = fit.matt_sums(under, set.stray);
            for (lane, (normal, albedo)) in normals.iter_mut().zip(albedo).enumerate() {
                let facet = fit.facet(lane);
                let grey = gain * facet.map_or(fit.means[lane], |facet| facet.norm());
                let [red, green] = self.tints[first + lane].map(|tint| tint / (matt[lane] + 1e-6));
                *albedo = [red, green, -red - green].map(|tint| to_byte(grey * (1.0 + tint)));
                *normal = packed(facet);
            }
        }
    }
}
