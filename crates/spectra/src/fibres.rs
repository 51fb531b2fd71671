//! Which labelled fibre each pixel's spectrum is like, if any: Kruse's spectral angle, on the absorption bands alone.
//!
//! A spectrum's logarithm, less the parabola that fits it best, keeps its dips. It loses shade, the thickness of the
//! cloth, and the broad browning of burial. Dyes colour the visible, so the infrared is used alone where there is enough.

use nalgebra::{DMatrix, DVector};
use rayon::prelude::*;
use selvedge_geometry::Progress;
use selvedge_imaging::Mask;

use crate::cube::some_pixels;
use crate::{Bands, Cube, SpectraError, linear};

/// Where the range that is used may begin, the best first: the fibres' own bands, past most dyes, and anywhere.
const STARTS_NM: [f32; 3] = [1000.0, 750.0, 0.0];
/// A range must be so wide, and have so many bands, to be used without what lies below it.
const LEAST_SPAN_NM: f32 = 200.0;
const AMPLE_BANDS: usize = 12;
const FEWEST_BANDS: usize = 6;
const MOST_FEATURES: usize = 48;
const SPECTRA_AN_EXAMPLE: usize = 100;
/// A pixel may lie this many times as far from an example as the example's own median pixel, within these angles.
const REACH: f32 = 2.0;
const REACH_DEG: [f32; 2] = [10.0, 35.0];
/// It must also be nearer to that example than this share of its distance from any other fibre.
const MARGIN: f32 = 0.7;
/// And its dips must be within this factor of the example's in depth, since noise has a shape too.
const DEPTH_FACTOR: f32 = 3.0;

/// Spectra from a place whose fibre is known.
#[derive(Clone, Debug)]
pub struct Example {
    /// The caller's number for it.
    pub fibre: u8,
    bands: Bands,
    logs: DMatrix<f32>,
}

impl Example {
    /// `None` for an empty place.
    pub fn of(cube: &Cube, place: &Mask, fibre: u8) -> Option<Self> {
        let around = |&(x, y): &(u32, u32)| {
            let square = (y.saturating_sub(1)..=y + 1).flat_map(|y| (x.saturating_sub(1)..=x + 1).map(move |x| (x, y)));
            linear::mean(&cube.logs_at(square.filter(|&(x, y)| place.contains(x, y))))
        };
        let spectra: Vec<_> = some_pixels(place, SPECTRA_AN_EXAMPLE).iter().map(around).collect();
        (!spectra.is_empty()).then(|| Self {
            fibre,
            bands: cube.bands().clone(),
            logs: DMatrix::from_columns(&spectra),
        })
    }

    pub fn bytes(&self) -> usize {
        size_of_val(self.logs.as_slice())
    }
}

pub struct Fibres {
    /// Row by row. `None` is unknown, or not cloth.
    pub pixels: Vec<Option<u8>>,
    /// Whether the bands that it went by take in the visible, so that it tells dyes apart as much as fibres.
    pub goes_by_colour: bool,
    /// Pairs of fibres whose examples are too alike to be told apart. No pixel is given to either.
    pub confused: Vec<[u8; 2]>,
}

struct Prototype {
    fibre: u8,
    shape: DVector<f32>,
    depth: f32,
    reach: f32,
}

/// Examples from cubes that cover other wavelengths are passed over.
pub fn classify(cube: &Cube, cloth: &Mask, examples: &[Example], progress: &Progress) -> Result<Fibres, SpectraError> {
    progress.report("Telling fibres apart", 0.0)?;
    let own = cube.bands();
    let (mut places, reach) = grid(own);
    let covers = |bands: &Bands, place: f32| bands.around(place, reach).is_some();
    let is_comparable = |example: &&Example| match own.are_wavelengths && example.bands.are_wavelengths {
        true => 2 * places.iter().filter(|&&place| covers(&example.bands, place)).count() > places.len(),
        false => example.bands == *own,
    };
    let examples: Vec<_> = examples.iter().filter(is_comparable).collect();
    places.retain(|&place| covers(own, place) && examples.iter().all(|example| covers(&example.bands, place)));
    if places.len() < FEWEST_BANDS || examples.is_empty() {
        return Err(SpectraError::TooFewBands);
    }
    let prototype = |example: &&Example| {
        let features = dips(&example.bands, &places, reach) * &example.logs;
        let mean = linear::mean(&features);
        let mut angles: Vec<_> = features.column_iter().map(|one| one.angle(&mean)).collect();
        let reach = REACH * selvedge_geometry::median(&mut angles);
        let [least, most] = REACH_DEG.map(f32::to_radians);
        Some(Prototype {
            fibre: example.fibre,
            shape: mean.try_normalize(1e-4)?,
            depth: mean.norm(),
            reach: reach.clamp(least, most),
        })
    };
    let prototypes: Vec<_> = examples.iter().filter_map(prototype).collect();
    let confused = confused(&prototypes);
    let is_distinct = |fibre: &u8| !confused.as_flattened().contains(fibre);
    let features = linear::smoothed(&cube.filtered(&dips(own, &places, reach), progress)?, cloth);
    let pixels = features
        .as_slice()
        .par_chunks(places.len())
        .with_min_len(1024)
        .map(|one| verdict(one, &prototypes).filter(is_distinct));
    let goes_by_colour = !own.are_wavelengths || places[0] < STARTS_NM[1];
    Ok(Fibres { pixels: pixels.collect(), goes_by_colour, confused })
}

/// The places at which spectra are compared, and how far each reaches for its bands.
fn grid(bands: &Bands) -> (Vec<f32>, f32) {
    let [first, last] = bands.range();
    let from = |start: f32| bands.places.iter().filter(|&&place| place >= start).count();
    let is_ample = |&start: &f32| bands.are_wavelengths && last - start >= LEAST_SPAN_NM && from(start) >= AMPLE_BANDS;
    let start = STARTS_NM.into_iter().find(is_ample).unwrap_or(first).max(first);
    let step = (last - start) / MOST_FEATURES as f32;
    if from(start) <= MOST_FEATURES {
        return (bands.places[bands.count() - from(start)..].to_vec(), bands.spacing().max(1e-3));
    }
    ((0..MOST_FEATURES).map(|at| start + (at as f32 + 0.5) * step).collect(), step)
}

/// Takes logarithms to their values at `places`, less the best parabola.
fn dips(bands: &Bands, places: &[f32], reach: f32) -> DMatrix<f32> {
    let rows: Vec<_> = places.iter().filter_map(|&place| bands.around(place, reach)).collect();
    let resampling = DMatrix::from_row_slice(rows.len(), bands.count(), &rows.concat());
    let along = |at: usize| (places[at] - places[0]) / (places[places.len() - 1] - places[0]).max(1e-6) - 0.5;
    let trends = DMatrix::from_fn(places.len(), 3, |at, power| along(at).powi(power as i32)).qr().q();
    &resampling - &trends * (trends.transpose() * &resampling)
}

fn verdict(features: &[f32], prototypes: &[Prototype]) -> Option<u8> {
    let dot = |other: &[f32]| features.iter().zip(other).map(|(a, b)| a * b).sum::<f32>();
    let depth = Some(dot(features).sqrt()).filter(|&depth| depth > 0.0)?;
    let (mut best, mut rival): (Option<(f32, &Prototype)>, f32) = (None, -1.0);
    for prototype in prototypes {
        let cosine = (dot(prototype.shape.as_slice()) / depth).clamp(-1.0, 1.0);
        if let Some((nearest, _)) = best.filter(|(_, leader)| leader.fibre != prototype.fibre) {
            rival = rival.max(cosine.min(nearest));
        }
        best = best.filter(|(nearest, _)| *nearest >= cosine).or(Some((cosine, prototype)));
    }
    let (angle, nearest) = best.map(|(cosine, nearest)| (cosine.acos(), nearest))?;
    let is_as_deep = (depth / nearest.depth).max(nearest.depth / depth) < DEPTH_FACTOR;
    (angle < nearest.reach && angle < MARGIN * rival.acos() && is_as_deep).then_some(nearest.fibre)
}

fn confused(prototypes: &[Prototype]) -> Vec<[u8; 2]> {
    let pairs = prototypes.iter().flat_map(|a| prototypes.iter().map(move |b| (a, b)));
    let alike = pairs.filter(|(a, b)| a.fibre < b.fibre && REACH * a.shape.angle(&b.shape) < a.reach.max(b.reach));
    alike.map(|(a, b)| [a.fibre, b.fibre]).collect::<std::collections::BTreeSet<_>>().into_iter().collect()
}
