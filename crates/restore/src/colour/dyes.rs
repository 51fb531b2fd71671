//! A cloth's few colours, and giving each another while the threads keep their light and shade.

use std::sync::LazyLock;

use nalgebra::{Vector3, Vector4};
use rayon::prelude::*;
use selvedge_imaging::{Colour, Mask, Picture};

use super::clusters::Clusters;
use crate::canvas::bytes_of;

/// Left to itself, the palette has no more colours than this.
const MOST_FOUND: usize = 6;
/// Two colours are two dyes only if they are this far apart, in the units of [`tint`].
const LEAST_APART: f32 = 0.2;
/// A colour on less of the cloth is taken for the blend along the edge between two others.
const LEAST_SHARE: f32 = 0.03;
/// Lightness counts for this much beside hue, since it also varies with the lie of each thread.
const LIGHTNESS_WEIGHT: f32 = 0.6;
/// In levels. It is added before ratios are taken, so that the noise in a shadow has no hue.
const PEDESTAL: f32 = 24.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Swatch {
    /// In sRGB.
    pub colour: [u8; 3],
    /// Of the cloth's area.
    pub share: f64,
}

/// One colour of the cloth, and what it is to become. `None` leaves it as it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dyeing {
    pub from: [u8; 3],
    pub to: Option<[u8; 3]>,
}

/// Logarithms of ratios, so that a thread's lit side and its shadow have the same hue.
#[inline]
fn tint(colour: [u8; 3]) -> Vector3<f32> {
    static LOGARITHMS: LazyLock<[f32; 256]> =
        LazyLock::new(|| std::array::from_fn(|level| (level as f32 + PEDESTAL).ln()));
    let [red, green, blue] = colour.map(|level| LOGARITHMS[usize::from(level)]);
    Vector3::new(LIGHTNESS_WEIGHT * (red + green + blue) / 3.0, red - green, (red + green) / 2.0 - blue)
}

/// The commonest first. With no `count`, as many as are clearly different.
pub fn palette(picture: &Picture, cloth: &Mask, count: Option<usize>) -> Vec<Swatch> {
    let colours = super::samples(picture, cloth);
    let tints: Vec<_> = colours.iter().map(|&colour| tint(bytes_of(colour))).collect();
    let are_apart = |clusters: &Clusters| {
        let centres = &clusters.centres;
        let count_of = |index| tints.iter().filter(|tint| clusters.nearest(tint).0 == index).count();
        (0..centres.len()).all(|index| count_of(index) as f32 >= LEAST_SHARE * tints.len() as f32)
            && centres.iter().enumerate().all(|(at, a)| centres[..at].iter().all(|b| (a - b).norm() >= LEAST_APART))
    };
    let found = || (2..=MOST_FOUND).rev().map(|count| Clusters::of(&tints, count)).find(are_apart);
    let clusters =
        count.map_or_else(found, |count| Some(Clusters::of(&tints, count))).unwrap_or_else(|| Clusters::of(&tints, 1));
    let mut sums = vec![Vector4::zeros(); clusters.centres.len()];
    for (colour, tint) in colours.iter().zip(&tints) {
        sums.get_mut(clusters.nearest(tint).0).into_iter().for_each(|sum| *sum += colour.push(1.0));
    }
    sums.retain(|sum| sum.w > 0.0);
    sums.sort_by(|a, b| b.w.total_cmp(&a.w));
    sums.iter()
        .map(|sum| Swatch { colour: bytes_of(sum.xyz() / sum.w), share: f64::from(sum.w) / colours.len() as f64 })
        .collect()
}

/// Within the mask. A pixel between two of the cloth's colours gets something of both their dyes.
pub fn recolour(picture: &mut Picture, cloth: &Mask, dyeings: &[Dyeing]) {
    if dyeings.iter().all(|dyeing| dyeing.to.is_none()) {
        return;
    }
    let colour_of = |bytes: [u8; 3]| Colour::from(bytes.map(f32::from));
    let lightness = |bytes: [u8; 3]| colour_of(bytes).mean() + PEDESTAL;
    let dyes: Vec<_> =
        dyeings.iter().map(|one| (tint(one.from), one.to.map(|to| colour_of(to) / lightness(one.from)))).collect();
    map_within(picture, cloth, |bytes| {
        let own = tint(bytes);
        let part = |(from, to): &(Vector3<f32>, Option<Colour>)| {
            let weight = ((own - from).norm_squared() + 1e-3).powi(-3);
            to.map_or(colour_of(bytes), |to| to * lightness(bytes)).push(1.0) * weight
        };
        let sum: Vector4<f32> = dyes.iter().map(part).sum();
        bytes_of(sum.xyz() / sum.w)
    });
}

pub(super) fn map_within(picture: &mut Picture, mask: &Mask, change: impl Fn([u8; 3]) -> [u8; 3] + Sync) {
    let stride = 3 * picture.width().max(1) as usize;
    picture.par_chunks_mut(stride).enumerate().for_each(|(y, row)| {
        let within = row.as_chunks_mut().0.iter_mut().zip(0..).filter(|(_, x)| mask.contains(*x, y as u32));
        within.for_each(|(pixel, _)| *pixel = change(*pixel));
    });
}
