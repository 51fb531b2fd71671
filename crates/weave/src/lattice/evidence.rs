//! How far a window's spectrum stands above its usual level, by direction and by the logarithm of frequency.
//!
//! Each octave is read from the level of a pyramid at which its waves are about six pixels long. So fine and coarse
//! weaves are seen alike, and rival lattices compete on equal terms.

use std::f32::consts::PI;

use nalgebra::Vector2;
use selvedge_geometry::median;

use crate::fourier::{Fourier, Power};
use crate::plane::{Plane, or_zero};

pub const DIRECTIONS: usize = 120;
pub const STEPS_AN_OCTAVE: usize = 24;
pub const STEPS: usize = 7 * STEPS_AN_OCTAVE;
/// In cycles a pixel: just short of what pixels can hold.
const HIGHEST_FREQUENCY: f32 = 0.45;
pub const TILE_PX: usize = 128;
/// A level is trusted most for waves with this many cycles in a tile, and not at all an octave away.
const BEST_CYCLES: f32 = 20.0;
const LEVELS: usize = 5;
const MOST_TILES_A_SIDE: usize = 4;
/// The square of a contrast too faint for eight bits to hold.
const FAINTEST: f32 = 1e-6;

/// Each plane has a row a direction, and a column a step down in frequency. Values are logarithms of power.
pub struct Evidence {
    /// In brightness.
    pub tone: Plane,
    /// In the way that edges and fibres run, which shows the interlacing even where both systems look alike.
    pub grain: Plane,
}

/// In cycles a pixel.
pub fn frequency(direction: usize, step: f32) -> Vector2<f32> {
    let (sin, cos) = (direction as f32 * PI / DIRECTIONS as f32).sin_cos();
    Vector2::new(cos, sin) * HIGHEST_FREQUENCY * (-step / STEPS_AN_OCTAVE as f32).exp2()
}

impl Evidence {
    pub fn of(mut tones: Plane, fourier: &Fourier) -> Self {
        let mut maps = [0, 1].map(|_| Plane { width: STEPS, values: vec![0.0; STEPS * DIRECTIONS] });
        let mut finer: Option<[Plane; 2]> = None;
        for level in 0..LEVELS {
            let mut grain = grain(&tones);
            for (own, finer) in grain.iter_mut().zip(finer.iter().flatten()) {
                *own = own.zip(finer, |own, finer| or_zero(own) + finer);
            }
            add_octaves(&mut maps[0], &mean_power(&[evened(&tones)], fourier), level);
            add_octaves(&mut maps[1], &mean_power(&grain, fourier), level);
            (tones, finer) = (tones.halved(), Some(grain.map(|part| part.halved())));
        }
        let [tone, grain] = maps.map(|map| smoothed(&map.map(|excess| excess.max(-0.5))));
        Self { tone, grain }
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

fn add_octaves(map: &mut Plane, power: &Power, level: usize) {
    let highest: Vec<_> =
        (0..DIRECTIONS).map(|direction| frequency(direction, 0.0) * (TILE_PX << level) as f32).collect();
    let ring = |step: usize| {
        let shrink = (-(step as f32) / STEPS_AN_OCTAVE as f32).exp2();
        let octaves = (highest[0].x * shrink / BEST_CYCLES).log2();
        let is_alone = (level == 0 && octaves > 0.0) || (level + 1 == LEVELS && octaves < 0.0);
        let trust = if is_alone { 1.0 } else { 1.0 - octaves.abs() };
        (trust > 0.0).then(|| {
            let both_ways = |wave: Vector2<f32>| power.at(wave.x, wave.y) + power.at(-wave.x, -wave.y);
            let logs: Vec<_> = highest.iter().map(|wave| (both_ways(wave * shrink) + 1e-3).ln()).collect();
            (step, trust, median(&mut logs.clone()), logs)
        })
    };
    let rings: Vec<_> = (0..STEPS).filter_map(ring).collect();
    for (at, (step, trust, _, logs)) in rings.iter().enumerate() {
        let reach = at.min(rings.len() - 1 - at).min(6);
        let usual = rings[at - reach..=at + reach].iter().map(|ring| ring.2).sum::<f32>() / (2 * reach + 1) as f32;
        map.values.chunks_mut(STEPS).zip(logs).for_each(|(row, log)| row[*step] += trust * (log - usual));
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
