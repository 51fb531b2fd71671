//! How far a window's spectrum stands above its usual level, by direction and by the logarithm of frequency.
//!
//! Each octave is read from the level of a pyramid at which its waves are about six pixels long. So fine and coarse
//! weaves are seen alike, and rival lattices compete on equal terms.

use std::f32::consts::{LN_2, PI};
use std::ops::Range;

use nalgebra::Vector2;
use selvedge_geometry::median;

use crate::fourier::{Fourier, Power};
use crate::plane::{Plane, mean, or_zero};

pub const DIRECTIONS: usize = 120;
pub const STEPS_AN_OCTAVE: usize = 24;
pub const STEPS: usize = 7 * STEPS_AN_OCTAVE;
/// Spacings from 2.4 to 120 pixels of the window. The floats of such fine threads still show, being twice as long.
pub const THREAD_STEPS: Range<usize> = 3..STEPS - 30;
/// In cycles a pixel: just short of what pixels can hold.
const HIGHEST_FREQUENCY: f32 = 0.45;
pub const TILE_PX: usize = 128;
/// A level is trusted most for waves with this many cycles in a tile, and not at all an octave away.
const BEST_CYCLES: f32 = 20.0;
const LEVELS: usize = 5;
const MOST_TILES_A_SIDE: usize = 4;
/// The square of a contrast too faint for eight bits to hold.
const FAINTEST: f32 = 1e-6;
/// The share of the mean power that is added everywhere. In a very clean picture, every overtone would tower without it.
const QUIETEST: f32 = 0.2;

/// Each plane has a row a direction, and a column a step down in frequency. Values are logarithms of power.
pub struct Evidence {
    /// In brightness.
    pub tone: Plane,
    /// In the way that edges and fibres run, which shows the interlacing even where both systems look alike.
    pub grain: Plane,
    /// By step: the logarithm of that octave's share in the contrast of the octaves about it.
    pub shares: Vec<f32>,
}

/// In cycles a pixel.
pub fn frequency(direction: usize, step: f32) -> Vector2<f32> {
    let (sin, cos) = (direction as f32 * PI / DIRECTIONS as f32).sin_cos();
    Vector2::new(cos, sin) * HIGHEST_FREQUENCY * (-step / STEPS_AN_OCTAVE as f32).exp2()
}

/// The direction and step nearest to a frequency.
pub fn cell(wave: Vector2<f32>) -> (usize, i32) {
    let direction = (wave.y.atan2(wave.x) / PI + 2.0) * DIRECTIONS as f32 + 0.5;
    let step = (frequency(0, 0.0).x / wave.norm()).log2() * STEPS_AN_OCTAVE as f32;
    (direction as usize % DIRECTIONS, step.round() as i32)
}

impl Evidence {
    pub fn of(mut tones: Plane, fourier: &Fourier) -> Self {
        let mut maps = [0, 1].map(|_| Plane { width: STEPS, values: vec![0.0; STEPS * DIRECTIONS] });
        let (mut finer, mut shares) = (None::<[Plane; 2]>, vec![0.0; STEPS]);
        for level in 0..LEVELS {
            let mut grain = grain(&tones);
            for (own, finer) in grain.iter_mut().zip(finer.iter().flatten()) {
                *own = own.zip(finer, |own, finer| or_zero(own) + finer);
            }
            let powers = [mean_power(&[evened(&tones)], fourier), mean_power(&grain, fourier)];
            let rings = powers.each_ref().map(|power| rings(power, level));
            maps.iter_mut().zip(&rings).for_each(|(map, rings)| add_rings(map, rings));
            let total = powers[0].total() + 1e-3;
            rings[0].iter().for_each(|ring| shares[ring.step] += ring.trust * (ring.power_an_octave / total).ln());
            (tones, finer) = (tones.halved(), Some(grain.map(|part| part.halved())));
        }
        let [tone, grain] = maps.map(|map| smoothed(&map.map(|excess| excess.max(-0.5))));
        Self { tone, grain, shares }
    }
}

/// With the same contrast everywhere, so that a bright stripe does not drown the rest.
fn evened(tones: &Plane) -> Plane {
    let detail = tones.detail(5.0);
    detail.zip(&detail.map(|value| value * value).blurred([5.0; 2]), |value, power| value / (power + FAINTEST).sqrt())
}

/// The cosine and sine of twice the direction of slope, weighed by its steepness among its neighbours.
fn grain(tones: &Plane) -> [Plane; 2] {
    let [across, down] = tones.slopes();
    let power = across.zip(&down, |x, y| x * x + y * y).blurred([2.0; 2]);
    [across.zip(&down, |x, y| x * x - y * y), across.zip(&down, |x, y| 2.0 * x * y)]
        .map(|part| part.zip(&power, |part, power| part / (power + FAINTEST)))
}

/// Welch's method: the sum over overlapping tiles.
fn mean_power(parts: &[Plane], fourier: &Fourier) -> Power {
    let whole = [parts[0].width, parts[0].height()];
    let size = whole.map(|side| side.min(TILE_PX));
    let [lefts, tops] = [0, 1].map(|axis| {
        let slack = whole[axis] - size[axis];
        let gaps = slack.div_ceil(TILE_PX / 2).min(MOST_TILES_A_SIDE - 1);
        (0..=gaps).map(|tile| slack * tile / gaps.max(1)).collect::<Vec<_>>()
    });
    let mut power = fourier.silence();
    for corner in tops.iter().flat_map(|&top| lefts.iter().map(move |&left| [left, top])) {
        fourier.add(&parts.iter().map(|part| part.cropped(corner, size)).collect::<Vec<_>>(), &mut power);
    }
    power
}

/// All the waves of one length, as one level sees them.
struct Ring {
    step: usize,
    trust: f32,
    /// Of the power, by direction.
    logs: Vec<f32>,
    power_an_octave: f32,
}

fn rings(power: &Power, level: usize) -> Vec<Ring> {
    let highest: Vec<_> =
        (0..DIRECTIONS).map(|direction| frequency(direction, 0.0) * (TILE_PX << level) as f32).collect();
    let floor = QUIETEST * power.total() / (TILE_PX * TILE_PX) as f32 + 1e-3;
    let ring = |step: usize| {
        let shrink = (-(step as f32) / STEPS_AN_OCTAVE as f32).exp2();
        let cycles = highest[0].x * shrink;
        let octaves = (cycles / BEST_CYCLES).log2();
        let is_alone = (level == 0 && octaves > 0.0) || (level + 1 == LEVELS && octaves < 0.0);
        let trust = if is_alone { 1.0 } else { 1.0 - octaves.abs() };
        (trust > 0.0).then(|| {
            let both_ways = |wave: Vector2<f32>| power.at(wave.x, wave.y) + power.at(-wave.x, -wave.y) + floor;
            let powers: Vec<_> = highest.iter().map(|wave| both_ways(wave * shrink)).collect();
            let power_an_octave = mean(powers.iter().copied()) * PI * cycles * cycles * LN_2;
            Ring { step, trust, logs: powers.into_iter().map(f32::ln).collect(), power_an_octave }
        })
    };
    (0..STEPS).filter_map(ring).collect()
}

fn add_rings(map: &mut Plane, rings: &[Ring]) {
    let medians: Vec<_> = rings.iter().map(|ring| median(&mut ring.logs.clone())).collect();
    for (at, ring) in rings.iter().enumerate() {
        let reach = at.min(rings.len() - 1 - at).min(STEPS_AN_OCTAVE / 4);
        let usual = mean(medians[at - reach..=at + reach].iter().copied());
        map.values
            .chunks_mut(STEPS)
            .zip(&ring.logs)
            .for_each(|(row, log)| row[ring.step] += ring.trust * (log - usual));
    }
}

/// By 1 2 1 along both axes. Directions wrap round.
fn smoothed(map: &Plane) -> Plane {
    Plane::from_rows(STEPS, DIRECTIONS, |direction, row| {
        let [before, own, after] = [DIRECTIONS - 1, 0, 1].map(|turn| map.row((direction + turn) % DIRECTIONS));
        let across = |step: usize| before[step] + 2.0 * own[step] + after[step];
        for (step, value) in row.iter_mut().enumerate() {
            *value = (across(step.saturating_sub(1)) + 2.0 * across(step) + across((step + 1).min(STEPS - 1))) / 16.0;
        }
    })
}
