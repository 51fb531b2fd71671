//! What two faces have in common before they are set together: are they one cloth, and how would it be turned?

use super::face::Face;
use super::motion::Planar;
use super::spectrum::{DEGREES, FINEST_PERIOD, HARMONICS, RINGS_AN_OCTAVE, Ring, Spectrum, WAVES, summit};
use super::tally::{Tally, norm, sorted};
use crate::network::log;

/// The finest period compared, in units, and how many rings go up from it.
const FIRST_PERIOD: f32 = 0.5;
const RINGS: usize = 23;
/// The first harmonics say which way a texture leans; the rest come from its lines.
const BROAD_HARMONICS: usize = 3;
/// Rings coarser than this period hold few waves, and are noisy.
const TRUSTED_PERIOD: f32 = 5.0;
/// How far ICP looks for a turn that suits the grain, in degrees.
const PULL_REACH: usize = 9;

/// A spectrum on rings that all faces share. A ring is missing where the picture is too coarse or too small for it.
pub struct Texture(Vec<Option<Ring>>);

impl Texture {
    pub fn new(spectrum: &Spectrum, cell: f32) -> Self {
        let ring = |number: usize| {
            let period = FIRST_PERIOD * (number as f32 / RINGS_AN_OCTAVE).exp2();
            let own = Some((period / cell / FINEST_PERIOD).log2() * RINGS_AN_OCTAVE).filter(|&own| own >= 0.0)?;
            let (finer, coarser) =
                (spectrum.rings.get(own as usize)?, spectrum.rings.get((own as usize).checked_add(1)?)?);
            let (share, trust) = (own.fract(), 1.0 / (period / TRUSTED_PERIOD).hypot(1.0));
            let harmonic = |order: usize| {
                (finer.harmonics[order] * (1.0 - share) + coarser.harmonics[order] * share)
                    * trust
                    * ((order + 1) as f32).powf(0.25)
            };
            let level = finer.level * (1.0 - share) + coarser.level * share + 2.0 * cell.ln();
            Some(Ring { level, harmonics: std::array::from_fn(harmonic) })
        };
        Self((0..RINGS).map(ring).collect())
    }
}

pub struct Pair<'a> {
    pub a: &'a Face,
    pub b: &'a Face,
    /// For each turn of `b` in degrees, the correlation of the spectra's broad and sharp parts.
    agreement: [[f32; DEGREES]; 2],
    /// Both together.
    overall: [f32; DEGREES],
    best: [f32; 3],
    /// The spectra's levels.
    levels: Tally<1>,
    /// How marked the broad and the sharp parts are, on each face.
    strengths: [[f32; 2]; 2],
}

impl<'a> Pair<'a> {
    pub fn new(a: &'a Face, b: &'a Face) -> Self {
        let (mut products, mut powers) = ([Planar::ZERO; HARMONICS], [[0.0; HARMONICS]; 2]);
        let mut levels = Tally::EMPTY;
        for (ours, theirs) in a.texture.0.iter().zip(&b.texture.0).filter_map(|(a, b)| a.as_ref().zip(b.as_ref())) {
            levels.add([ours.level], [theirs.level], 1.0);
            for (order, (ours, theirs)) in ours.harmonics.iter().zip(&theirs.harmonics).enumerate() {
                products[order] += ours * theirs.conj();
                powers[0][order] += ours.norm_sqr();
                powers[1][order] += theirs.norm_sqr();
            }
        }
        let parts = [0..BROAD_HARMONICS, BROAD_HARMONICS..HARMONICS];
        let strengths =
            parts.clone().map(|part| powers.map(|power| (power[part.clone()].iter().sum::<f32>() + 1e-6).sqrt()));
        let agreement = [0, 1].map(|part| {
            let mut curve = [0.0; DEGREES];
            for order in parts[part].clone() {
                let product = products[order] / (strengths[part][0] * strengths[part][1]);
                curve
                    .iter_mut()
                    .zip(&WAVES[order])
                    .for_each(|(sum, wave)| *sum += product.re * wave.re - product.im * wave.im);
            }
            curve
        });
        let overall = std::array::from_fn(|at| 0.6 * agreement[0][at] + agreement[1][at]);
        let best = [&agreement[0], &agreement[1], &overall].map(|curve| curve.iter().copied().fold(-1.0, f32::max));
        Self { a, b, agreement, overall, best, levels, strengths }
    }

    /// How well the grain suits a turn that is right to a few degrees: up to 1.6.
    pub fn roughly_suits(&self, turn: Planar) -> f32 {
        let at = degree(turn) + DEGREES;
        [at - 4, at - 2, at, at + 2, at + 4].iter().map(|at| self.overall[at % DEGREES]).fold(-2.0, f32::max)
    }

    /// The nearest turn that suits the grain, and how well its sharp part agrees there.
    pub fn grain_turn(&self, turn: Planar) -> (Planar, f32) {
        let (at, value) = (degree(turn) + DEGREES, |at: usize| self.overall[at % DEGREES]);
        let worth = |near: usize| value(near) - 0.001 * near.abs_diff(at).pow(2) as f32;
        let best = (at - PULL_REACH..=at + PULL_REACH)
            .max_by(|&one, &other| worth(one).total_cmp(&worth(other)))
            .unwrap_or(at);
        let found = Planar::cis((best as f32 + summit([best - 1, best, best + 1].map(value))).to_radians());
        let firmness = if best.abs_diff(at) < PULL_REACH { self.agreement[1][best % DEGREES].max(0.0) } else { 0.0 };
        (if super::motion::dot(found, turn) > 0.0 { found } else { -found }, firmness)
    }

    /// Whether the pieces share a grain, and no other turn suits it much better.
    pub fn all_but_best_suits(&self, turn: Planar) -> bool {
        self.roughly_suits(turn) > (self.best[2] - 0.2).max(0.5)
    }

    pub fn suits(&self, turn: Planar) -> f32 {
        self.overall[degree(turn)]
    }

    /// Roughly the log odds that they are one cloth, but for a constant.
    pub fn likeness(&self) -> f32 {
        let (a, b) = (&self.a.palette, &self.b.palette);
        let colour = norm([0, 1, 2].map(|at| a.mean[at] - b.mean[at]));
        2.0 * self.best[2] - 2.0 * log(self.levels.centred().misfit(), 0.15) - log(colour, 0.15)
    }

    pub fn features(&self, turn: Planar, out: &mut Vec<f32>) {
        let (a, b, at) = (&self.a.palette, &self.b.palette, degree(turn));
        let (found, firmness) = self.grain_turn(turn);
        let here = [self.agreement[0][at], self.agreement[1][at], self.overall[at]];
        out.extend(here.into_iter().chain((0..3).map(|part| self.best[part] - here[part])));
        out.extend([log(super::motion::length(found - turn), 0.02), firmness, self.best[2] - self.roughly_suits(turn)]);
        out.extend(self.strengths.iter().flat_map(|sides| sorted(sides.map(|strength| log(strength, 0.05)))));
        out.push(self.a.clarity.min(self.b.clarity));
        out.extend([log(self.levels.centred().misfit(), 0.05), log(self.levels.step()[0].abs(), 0.1)]);
        let step = [0, 1, 2].map(|at| a.mean[at] - b.mean[at]);
        let hue_share = |parts: [f32; 3]| (parts[1].hypot(parts[2]) / parts[0]).ln();
        out.extend([log(step[0].abs(), 0.02), log(step[1].hypot(step[2]), 0.02), (a.skew - b.skew).abs().min(3.0)]);
        out.extend(
            [hue_share(a.spread) - hue_share(b.spread), hue_share(a.detail) - hue_share(b.detail)].map(f32::abs),
        );
        out.push(log(norm(a.spread).min(norm(b.spread)), 0.01));
    }
}

/// Within a half turn.
fn degree(turn: Planar) -> usize {
    // An arctangent that is good to a tenth of a degree, and several times quicker.
    let (x, y) = (turn.re.abs(), turn.im.abs());
    let slope = x.min(y) / (x.max(y) + 1e-20);
    let octant = slope * (45.0 + (1.0 - slope) * (14.02 + 3.8 * slope));
    let quadrant = if y > x { 90.0 - octant } else { octant };
    (if turn.re * turn.im < 0.0 { 180.5 - quadrant } else { quadrant + 0.5 }) as u32 as usize % DEGREES
}
