//! Pictures of a cube: as the eye would see it by daylight, and any three planes as red, green and blue.

use nalgebra::{Matrix3, Vector3, matrix};
use rayon::prelude::*;
use selvedge_imaging::{Mask, Picture, drawn, srgb};

use crate::cube::some_pixels;
use crate::{Bands, Cube};

/// The CIE's daylight D65, every 10 nm from 380.
const DAYLIGHT: [f32; 36] = [
    50.0, 54.6, 82.8, 91.5, 93.4, 86.7, 104.9, 117.0, 117.8, 114.9, 115.9, 108.8, 109.4, 107.8, 104.8, 107.7, 104.4,
    104.0, 100.0, 96.3, 95.8, 88.7, 90.0, 89.6, 87.7, 83.3, 83.7, 80.0, 80.2, 82.3, 78.3, 69.7, 71.6, 74.3, 61.6, 69.9,
];
const FIRST_NM: f32 = 380.0;
/// The CIE 1931 observer as Wyman, Sloan and Shirley fit it (2013). Each lobe has its channel, height and middle, and
/// how fast it falls to the left and to the right.
const LOBES: [(usize, f32, f32, [f32; 2]); 7] = [
    (0, 0.362, 442.0, [0.0624, 0.0374]),
    (0, 1.056, 599.8, [0.0264, 0.0323]),
    (0, -0.065, 501.1, [0.0490, 0.0382]),
    (1, 0.821, 568.8, [0.0213, 0.0247]),
    (1, 0.286, 530.9, [0.0613, 0.0322]),
    (2, 1.217, 437.0, [0.0845, 0.0278]),
    (2, 0.681, 459.0, [0.0385, 0.0725]),
];
const SRGB_FROM_XYZ: Matrix3<f32> = matrix![3.2406, -1.5372, -0.4986; -0.9689, 1.8758, 0.0415; 0.0557, -0.2040, 1.0570];
/// True colour needs a band in each of these ranges: blue, green and red.
const NEEDED_NM: [[f32; 2]; 3] = [[400.0, 480.0], [510.0, 580.0], [600.0, 700.0]];
/// This share of a plane's values is let go to black, and as many to white.
const CLIPPED_SHARE: f32 = 0.01;
const SAMPLED_PIXELS: usize = 50_000;

/// `None` where the bands do not span what the eye sees.
pub fn true_colour(cube: &Cube) -> Option<Picture> {
    Some(weighted(cube, &weights(cube.bands())?))
}

/// For a cube that has no true colour: the longest third of its bands as red, and the shortest as blue. Nothing is
/// stretched, so that fragments stay comparable.
pub fn thirds_as_colour(cube: &Cube) -> Picture {
    let count = cube.bands().count();
    let mut weights = vec![Vector3::zeros(); count];
    for third in 0..3 {
        let part = &mut weights[third * count / 3..((third + 1) * count).div_ceil(3)];
        let share = (part.len() as f32).recip();
        part.iter_mut().for_each(|weight| weight[2 - third] = share);
    }
    weighted(cube, &weights)
}

fn weighted(cube: &Cube, weights: &[Vector3<f32>]) -> Picture {
    let white = cube.white();
    let colour = |spectrum: &[f32]| {
        let light: Vector3<f32> = weights.iter().zip(spectrum).map(|(weight, &value)| weight * value).sum();
        <[f32; 3]>::from(light / white).map(srgb::from_linear)
    };
    let colours: Vec<_> = cube.values.par_chunks(cube.bands().count()).with_min_len(1024).map(colour).collect();
    Picture::from_vec(cube.size().0, cube.size().1, colours.into_flattened()).unwrap_or_default()
}

/// What each band adds to linear sRGB, as far as the last that adds anything. Between bands the spectrum runs straight.
fn weights(bands: &Bands) -> Option<Vec<Vector3<f32>>> {
    let places = &bands.places;
    let is_held = |[from, to]: [f32; 2]| places.iter().any(|place| (from..=to).contains(place));
    if !bands.are_wavelengths || !NEEDED_NM.into_iter().all(is_held) {
        return None;
    }
    let mut weights = Vec::new();
    for step in 0..10 * (DAYLIGHT.len() - 1) {
        let (nm, share) = (FIRST_NM + step as f32, (step % 10) as f32 / 10.0);
        let mut seen = Vector3::zeros();
        for (channel, height, middle, falls) in LOBES {
            seen[channel] += height * (-0.5 * ((nm - middle) * falls[usize::from(nm > middle)]).powi(2)).exp();
        }
        let seen = SRGB_FROM_XYZ * seen * (DAYLIGHT[step / 10] * (1.0 - share) + DAYLIGHT[step / 10 + 1] * share);
        let above = places.partition_point(|&place| place < nm).clamp(1, places.len() - 1);
        let upper = ((nm - places[above - 1]) / (places[above] - places[above - 1]).max(1e-6)).clamp(0.0, 1.0);
        weights.resize(above + 1, Vector3::zeros());
        weights[above - 1] += seen * (1.0 - upper);
        weights[above] += seen * upper;
    }
    let white: Vector3<f32> = weights.iter().sum();
    Some(weights.iter().map(|weight| weight.component_div(&white)).collect())
}

/// Each plane has a value for each of the mask's pixels, row by row, and is stretched over its range within the mask.
pub fn stretched(planes: [&[f32]; 3], within: &Mask) -> Picture {
    let (index, sample) =
        (|x, y| y as usize * within.width() as usize + x as usize, some_pixels(within, SAMPLED_PIXELS));
    let ranges = planes.map(|plane| {
        let mut values: Vec<_> = sample.iter().map(|&(x, y)| plane[index(x, y)]).collect();
        values.sort_unstable_by(f32::total_cmp);
        [CLIPPED_SHARE, 1.0 - CLIPPED_SHARE]
            .map(|share| values.get((share * values.len() as f32) as usize).copied().unwrap_or(0.0))
    });
    let level =
        |value: f32, [low, high]: [f32; 2]| if high > low { 255.0 * (value - low) / (high - low) } else { 128.0 };
    drawn((within.width(), within.height()), |x, y| {
        [0, 1, 2].map(|channel| level(planes[channel][index(x, y)], ranges[channel]) as u8)
    })
}
