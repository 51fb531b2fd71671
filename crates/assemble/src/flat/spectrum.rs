//! A picture's power by fineness and direction. Fading hardly changes it, and turning the piece only shifts it.

use std::f32::consts::PI;
use std::sync::LazyLock;

use selvedge_imaging::fourier::{Direction, first_columns};

use super::kept::kept_by_fields;
use super::motion::Planar;
use super::plane::Plane;

/// Directions in a half turn.
pub const DEGREES: usize = 180;
pub const HARMONICS: usize = 40;
pub const RINGS_AN_OCTAVE: f32 = 4.0;
/// In cells. Anything finer shows the camera's grid and the compression more than the cloth.
pub const FINEST_PERIOD: f32 = 3.0;
/// How far from square the two thread systems may cross, in degrees.
const MOST_SKEW: usize = 7;

/// Each harmonic's wave, at each degree.
pub static WAVES: LazyLock<Vec<[Planar; DEGREES]>> = LazyLock::new(|| {
    let wave =
        |order: usize| std::array::from_fn(|at| Planar::cis(2.0 * PI * (order * at % DEGREES) as f32 / DEGREES as f32));
    (1..=HARMONICS).map(wave).collect()
});

#[derive(Clone, Copy, Debug)]
pub struct Ring {
    /// The logarithm of its mean power.
    pub level: f32,
    /// Of the logarithm of its power, round the half turn.
    pub harmonics: [Planar; HARMONICS],
}

#[derive(Clone, Debug)]
pub struct Spectrum {
    /// The finest first.
    pub rings: Vec<Ring>,
    /// The two ways, nearly square to each other, in which lines run farthest: those of the threads, in a cloth.
    pub grain: [Planar; 2],
    /// How clearly they stand out.
    pub clarity: f32,
}

kept_by_fields!(Ring { level, harmonics } if |_| true);
kept_by_fields!(Spectrum { rings, grain, clarity } if |_| true);

impl Spectrum {
    /// `detail` has no mean, and fades to nothing at the piece's edge.
    pub fn of(detail: &Plane<2>, coarsest_period: f32) -> Self {
        let (power, size) = power(detail);
        let count = ((coarsest_period / FINEST_PERIOD).log2() * RINGS_AN_OCTAVE).max(1.0) as usize + 1;
        let rays: Vec<_> = (0..2 * DEGREES).map(|half| Planar::cis((half as f32 / 2.0 - 0.25).to_radians())).collect();
        let mut lines = [0.0; DEGREES];
        let ring = |number: usize| {
            let frequency = |offset: f32| (-(number as f32 + offset) / RINGS_AN_OCTAVE).exp2() / FINEST_PERIOD;
            let (inner, outer) = (frequency(0.6), frequency(-0.6));
            let taps = ((outer - inner) * size.re.max(size.im)) as usize + 2;
            let mut round = [0.0; DEGREES];
            for (half, ray) in rays.iter().enumerate() {
                for tap in 0..taps {
                    let wave = ray * (inner + (outer - inner) * (tap as f32 + 0.5) / taps as f32);
                    let wave = if wave.re < 0.0 { -wave } else { wave };
                    round[half / 2] += power.at(Planar::new((wave.im + 0.5) * size.im, wave.re * size.re))[0];
                }
            }
            let mean = round.iter().sum::<f32>() / DEGREES as f32 + 1e-12;
            // The floor keeps chance nulls from counting as much as peaks.
            let logs = round.map(|power| (power / mean + 0.1).ln());
            let trust = (outer * size.re / 40.0).min(1.0);
            lines.iter_mut().zip(&logs).for_each(|(line, log)| *line += log * trust / count as f32);
            let harmonic =
                |order: usize| WAVES[order].iter().zip(&logs).map(|(wave, log)| wave.conj() * log).sum::<Planar>();
            Ring {
                level: (mean / taps as f32).ln(),
                harmonics: std::array::from_fn(|order| harmonic(order) / DEGREES as f32),
            }
        };
        let rings = (0..count).map(ring).collect();
        let (grain, clarity) = grain(&lines);
        Self { rings, grain, clarity }
    }
}

/// The half of the spectrum with a positive frequency in x, a row for each, and the size of the transform.
fn power(detail: &Plane<2>) -> (Plane<1>, Planar) {
    let [width, height] =
        [detail.width, detail.height].map(|side| side.next_multiple_of(if side > 256 { 64 } else { 32 }));
    let mut rows = vec![Planar::ZERO; width * detail.height];
    for (row, cells) in rows.chunks_mut(width).zip(detail.cells.chunks(detail.width)) {
        row.iter_mut().zip(cells).for_each(|(value, cell)| value.re = cell[0]);
    }
    let mut columns = first_columns(rows, [width, height], Direction::Forward, width * 2 / 5);
    columns.chunks_mut(height).for_each(|column| column.rotate_left(height / 2));
    let area = detail.total()[1].max(1.0);
    let cells = columns.iter().map(|value| [value.norm_sqr() / area]).collect();
    (Plane { width: height, height: width * 2 / 5, cells }, Planar::new(width as f32, height as f32))
}

/// Threads that differ from their neighbours draw a ray through every ring, while a binding's diagonal marks only one.
fn grain(lines: &[f32; DEGREES]) -> ([Planar; 2], f32) {
    let mean = |at: usize, reach: usize| {
        (0..=2 * reach).map(|offset| lines[(at + DEGREES + offset - reach) % DEGREES]).sum::<f32>()
            / (2 * reach + 1) as f32
    };
    let ray: [f32; DEGREES] = std::array::from_fn(|at| (lines[at] + mean(at, 1) + mean(at, 3)) / 3.0 - mean(at, 20));
    let strength = |[one, other]: [usize; 2]| {
        ray[one] + ray[other % DEGREES] * (1.0 - 0.005 * ((other - one) as f32 - 90.0).powi(2))
    };
    let pairs = (0..DEGREES).flat_map(|one| (90 - MOST_SKEW..=90 + MOST_SKEW).map(move |apart| [one, one + apart]));
    let best = pairs.max_by(|&one, &other| strength(one).total_cmp(&strength(other))).unwrap_or([0, 90]);
    let way = |at: usize| {
        let offset = summit([DEGREES - 1, 0, 1].map(|offset| ray[(at + offset) % DEGREES]));
        Planar::cis((at as f32 + offset).to_radians()) * Planar::I
    };
    (best.map(way), strength(best))
}

/// Where a parabola through three values peaks, from the middle one.
pub fn summit([before, at, after]: [f32; 3]) -> f32 {
    let bend = 2.0 * at - before - after;
    if bend > 1e-9 { (0.5 * (after - before) / bend).clamp(-0.5, 0.5) } else { 0.0 }
}
