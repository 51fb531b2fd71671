//! The look of a surface at each size of detail, in terms that neither turning nor fading changes.
//!
//! Fading mixes a cloth's colours with one other. That shrinks all differences of colour alike, so their ratios last.

use nalgebra::Vector2;
use rayon::prelude::*;

use super::relief::{RELIEF_TRAITS, Relief, ReliefSums, relief_traits};
use crate::plane::{Plane, mean};
use crate::pyramid::Cloth;

pub const BANDS_AN_OCTAVE: usize = 2;
pub const TONE_TRAITS: usize = 10;
pub const TRAITS: usize = TONE_TRAITS + RELIEF_TRAITS;
const MOST_LEVELS: usize = 9;
/// A larger level is sampled through windows.
const MOST_PIXELS: usize = 300_000;
const WINDOW_PX: usize = 200;
const MOST_WINDOWS: usize = 8;
/// Fewer pixels than this say nothing about a band.
const LEAST_PIXELS: usize = 150;
/// The variances of blur, in a level's own pixels, that take it to its first band, its second, and the next level's.
const BLURS: [f32; 3] = [0.5, 0.75, 1.5];
/// In levels of sRGB: what rounding alone leaves in a band.
const FAINTEST: f32 = 0.02;

/// One size of detail.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Band {
    /// In order: the logarithm of contrast; how much of it lies in a few edges; whether those are light or dark; how
    /// far details are drawn out; whether they run one way; whether they run two ways at right angles; how redness and
    /// greenness go with brightness; and how much of each is left over. Then come those of [`relief_traits`].
    pub traits: [f32; TRAITS],
    /// For each quarter of the cloth, how far its traits lie from the mean of the four.
    pub strays: [[f32; TRAITS]; 4],
}

/// From the finest band to the coarsest that the cloth is large enough to show; and its mean colour.
pub fn texture(cloth: &Cloth) -> (Vec<Band>, [f32; 3]) {
    let mixes = [[0.25, 0.5, 0.25], [1.0, 0.0, -1.0], [-0.5, 1.0, -0.5]];
    let mix = |[a, b, c]: [f32; 3]| {
        cloth.plane(|[red, green, blue]| a * f32::from(red) + b * f32::from(green) + c * f32::from(blue))
    };
    let levels = mixes.map(|shares| {
        let halves = std::iter::successors(Some(mix(shares)), |plane| Some(plane.halved()));
        halves.take(MOST_LEVELS).map(sampled).collect::<Vec<_>>()
    });
    let colour = levels.each_ref().map(|levels| mean(levels[1].values.iter().copied()));
    let bands = (0..MOST_LEVELS).into_par_iter().flat_map_iter(|level| {
        let blur = |plane: &Plane, variance: f32| {
            plane.blurred([variance.sqrt(); 2]).zip(plane, |blurred, own| blurred + 0.0 * own)
        };
        let blurred = |planes: [&Plane; 3], variance: f32| planes.map(|plane| blur(plane, variance));
        let first = blurred(levels.each_ref().map(|levels| &levels[level]), BLURS[0]);
        let second = blurred(first.each_ref(), BLURS[1]);
        let third = blurred(second.each_ref(), BLURS[2]);
        let fourth = blur(&third[0], 2.0 * BLURS[2]);
        let fifth = blur(&fourth, 4.0 * BLURS[2]);
        let lights = [&levels[0][level], &first[0], &second[0], &third[0], &fourth, &fifth];
        let detail = |at: usize| lights[at].zip(lights[at + 1], |sharp, soft| sharp - soft);
        [band(&first, &second, [0, 3].map(detail)), band(&second, &third, [1, 4].map(detail))]
    });
    let mut bands: Vec<_> = bands.collect::<Vec<_>>().into_iter().map_while(|band| band).collect();
    // As a share of brightness, contrast does not change with the exposure.
    bands.iter_mut().for_each(|band| band.traits[0] -= (colour[0] + 1.0).ln());
    (bands, colour)
}

/// The plane itself, or windows of it one below the other, with gaps between them.
fn sampled(plane: Plane) -> Plane {
    if plane.values.len() <= MOST_PIXELS {
        return plane;
    }
    let size = [plane.width, plane.height()].map(|side| side.min(WINDOW_PX));
    let mut values = vec![f32::NAN; size[0]];
    for corner in plane.windows(size, MOST_WINDOWS) {
        values.extend(plane.cropped(corner, size).values.into_iter().chain(vec![f32::NAN; 4 * size[0]]));
    }
    Plane { width: size[0], values }
}

/// `finer` is the band of brightness before this one, and `coarser` that of twice the size.
fn band(sharp: &[Plane; 3], soft: &[Plane; 3], [finer, coarser]: [Plane; 2]) -> Option<Band> {
    let [light, red, green] = [0, 1, 2].map(|channel| sharp[channel].zip(&soft[channel], |sharp, soft| sharp - soft));
    let slopes = light.slopes();
    let [across, down] = &slopes;
    let doubled = [across.zip(down, |x, y| x * x - y * y), across.zip(down, |x, y| 2.0 * x * y)];
    let power = across.zip(down, |x, y| x * x + y * y).blurred([3.0; 2]);
    let [cos, sin] = doubled.each_ref().map(|part| part.blurred([3.0; 2]));
    let inside: Vec<_> =
        (0..light.values.len()).filter(|&at| !doubled[0].values[at].is_nan() && !light.values[at].is_nan()).collect();
    if inside.len() < LEAST_PIXELS {
        return None;
    }
    let relief = Relief::of([&finer, &light, &coarser], &slopes, &power);
    let sums = |pixels: &[usize]| {
        let mut sums = Sums::zeros();
        for &at in pixels {
            let [l, r, g, power] = [&light, &red, &green, &power].map(|plane| plane.values[at]);
            let power = power + FAINTEST.powi(2) / 10.0;
            let (own, near) = (
                Vector2::new(doubled[0].values[at], doubled[1].values[at]),
                Vector2::new(cos.values[at], sin.values[at]),
            );
            let fourfold =
                Vector2::new(own.x * own.x - own.y * own.y, 2.0 * own.x * own.y) / (own.norm() * power + 1e-12);
            let shape = [1.0, l.abs(), l * l, l * l.abs(), near.norm() / power, own.x / power, own.y / power];
            sums += Sums::from_iterator(shape.into_iter().chain([fourfold.x, fourfold.y, l * r, l * g, r * r, g * g]));
        }
        (sums, relief.sums(pixels))
    };
    let mut quarters = vec![];
    for half in inside.chunks(inside.len().div_ceil(2)) {
        let middle = mean(half.iter().map(|at| (at % light.width) as f32));
        let (left, right): (Vec<_>, Vec<_>) = half.iter().partition(|&at| ((at % light.width) as f32) < middle);
        quarters.extend([sums(&left), sums(&right)]);
    }
    let parts: Vec<_> = quarters.iter().map(traits).collect();
    let stray = |quarter: usize| std::array::from_fn(|at| parts[quarter][at] - mean(parts.iter().map(|part| part[at])));
    let whole = (quarters.iter().map(|sums| sums.0).sum(), quarters.iter().map(|sums| sums.1).sum());
    Some(Band { traits: traits(&whole), strays: std::array::from_fn(stray) })
}

type Sums = nalgebra::SVector<f32, 13>;

fn traits((tone, relief): &(Sums, ReliefSums)) -> [f32; TRAITS] {
    let (tone, relief) = (tone_traits(tone), relief_traits(relief, FAINTEST));
    std::array::from_fn(|at| if at < TONE_TRAITS { tone[at] } else { relief[at - TONE_TRAITS] })
}

fn tone_traits(sums: &Sums) -> [f32; TONE_TRAITS] {
    let means: [f32; 13] = (sums / sums[0].max(1.0)).into();
    let [_, size, power, signed, drawn_out, cos2, sin2, cos4, sin4, with_red, with_green, red, green] = means;
    let (size, power) = (size + FAINTEST, power + FAINTEST.powi(2));
    let left_over = |own: f32, with: f32| 0.5 * ((own - with * with / power).max(0.0) / power + 1e-3).ln();
    [
        size.ln(),
        (power.sqrt() / size).ln(),
        signed / power,
        drawn_out,
        cos2.hypot(sin2),
        cos4.hypot(sin4),
        with_red / power,
        with_green / power,
        left_over(red, with_red),
        left_over(green, with_green),
    ]
}
