//! Woodham's photometric stereo, made robust by reweighting, for a few pixels side by side.
//!
//! A matt surface shows `facet · light`, where the facet is its normal times its albedo. Dark and clipped readings are
//! set aside at once. What else strays from the fit, a highlight or a cast shadow, loses weight round by round
//! (Geman and McClure's loss, on a scale that shrinks with the residuals that are still trusted).

use nalgebra::{Matrix3, Vector3};

use crate::shot::Reading;

pub const LANES: usize = 16;
type Lanes = [f32; LANES];

const ROUNDS: usize = 6;
/// Under this share of a pixel's mean brightness, or under the least light, it is in shadow.
const SHADOW_SHARE: f32 = 0.12;
const LEAST_LIGHT: f32 = 2e-4;
/// Readings that are set aside keep this weight, so that there is an answer where they are all there is.
const SET_ASIDE: f32 = 1e-4;
/// A residual of this many mean residuals keeps a quarter of its weight.
const TOLERANCE: f32 = 2.5;
/// No camera is truer than this share of the brightness. Without it a fit would close in on three lights.
const LEAST_TOLERANCE: f32 = 0.02;
/// Stray light is never taken to be more than this share of a pixel's mean brightness.
const MOST_STRAY: f32 = 0.6;

/// What a pixel shows whichever lamp is lit: the camera's black level, and the room's light as a share of its mean.
#[derive(Clone, Copy, Debug, Default)]
pub struct Stray {
    pub level: f32,
    pub share: f32,
}

#[inline(always)]
fn lanes(value: impl FnMut(usize) -> f32) -> Lanes {
    std::array::from_fn(value)
}

/// Each list has an entry for each light.
pub struct Fit<'a> {
    lights: &'a [Vector3<f32>],
    /// Less the stray light.
    seen: Vec<Lanes>,
    trust: Vec<Lanes>,
    weights: Vec<Lanes>,
    facets: [Lanes; 3],
    pub means: Lanes,
    pub strays: Lanes,
}

impl<'a> Fit<'a> {
    pub fn new(lights: &'a [Vector3<f32>]) -> Self {
        let (none, each) = ([0.0; LANES], || vec![[0.0; LANES]; lights.len()]);
        Self { lights, seen: each(), trust: each(), weights: each(), facets: [none; 3], means: none, strays: none }
    }

    /// `readings` gives the pixels under one light.
    pub fn run(&mut self, readings: impl Fn(usize) -> [Reading; LANES], stray: Stray) {
        self.take_in(readings, stray);
        self.solve();
        for _ in 0..ROUNDS {
            self.reweigh();
            self.solve();
        }
    }

    fn take_in(&mut self, readings: impl Fn(usize) -> [Reading; LANES], stray: Stray) {
        let mut sums = [0.0; LANES];
        for (light, (seen, trust)) in self.seen.iter_mut().zip(&mut self.trust).enumerate() {
            let read = readings(light);
            *seen = lanes(|at| read[at].light());
            *trust = lanes(|at| if read[at].is_clipped() { SET_ASIDE } else { 1.0 });
            sums = lanes(|at| sums[at] + seen[at]);
        }
        let means = sums.map(|sum| sum / self.lights.len() as f32);
        let strays =
            means.map(|mean| (stray.level + stray.share * mean).min(MOST_STRAY * mean).max(-MOST_STRAY * mean));
        let shadow = lanes(|at| LEAST_LIGHT + SHADOW_SHARE * means[at] + (1.0 - SHADOW_SHARE) * strays[at].max(0.0));
        for ((seen, trust), weights) in self.seen.iter_mut().zip(&mut self.trust).zip(&mut self.weights) {
            *trust = lanes(|at| if seen[at] < shadow[at] { SET_ASIDE } else { trust[at] });
            // What is far brighter than the mean is likely a highlight, and must not lead the first fit.
            *weights = lanes(|at| trust[at] / (1.0 + (seen[at] / (2.0 * means[at] + LEAST_LIGHT)).powi(4)));
            *seen = lanes(|at| seen[at] - strays[at]);
        }
        (self.means, self.strays) = (means, strays);
    }

    fn solve(&mut self) {
        let mut sums = [[0.0; LANES]; 9];
        for ((light, seen), weights) in self.lights.iter().zip(&self.seen).zip(&self.weights) {
            let ([x, y, z], weighted) = ((*light).into(), lanes(|at| weights[at] * seen[at]));
            for (sum, factor) in sums[..6].iter_mut().zip([x * x, x * y, x * z, y * y, y * z, z * z]) {
                *sum = lanes(|at| sum[at] + factor * weights[at]);
            }
            for (sum, factor) in sums[6..].iter_mut().zip([x, y, z]) {
                *sum = lanes(|at| sum[at] + factor * weighted[at]);
            }
        }
        #[expect(clippy::needless_range_loop, reason = "it goes across several arrays, a lane at a time")]
        for at in 0..LANES {
            let unit = (sums[0][at] + sums[3][at] + sums[5][at] + 1e-20).recip();
            let [xx, xy, xz, yy, yz, zz, x, y, z] = std::array::from_fn(|part| sums[part][at] * unit);
            // A direction that no light shows is taken to be level.
            let [xx, yy, zz] = [xx + 1e-5, yy + 1e-5, zz + 1e-5];
            let [a, b, c] = [yy * zz - yz * yz, xz * yz - xy * zz, xy * yz - xz * yy];
            let [d, e, f] = [xx * zz - xz * xz, xy * xz - xx * yz, xx * yy - xy * xy];
            let scale = (xx * a + xy * b + xz * c).max(1e-12).recip();
            self.facets[0][at] = (a * x + b * y + c * z) * scale;
            self.facets[1][at] = (b * x + d * y + e * z) * scale;
            self.facets[2][at] = (c * x + e * y + f * z) * scale;
        }
    }

    fn reweigh(&mut self) {
        let ([x, y, z], mut sizes, mut totals) = (self.facets, [0.0; LANES], [1e-20; LANES]);
        for ((light, seen), weights) in self.lights.iter().zip(&self.seen).zip(&mut self.weights) {
            let [across, up, out] = (*light).into();
            let residuals = lanes(|at| (seen[at] - x[at] * across - y[at] * up - z[at] * out).abs());
            sizes = lanes(|at| sizes[at] + weights[at] * residuals[at]);
            totals = lanes(|at| totals[at] + weights[at]);
            *weights = residuals;
        }
        let per_tolerance =
            lanes(|at| (TOLERANCE * sizes[at] / totals[at] + LEAST_TOLERANCE * self.means[at] + 1e-5).recip());
        for (weights, trust) in self.weights.iter_mut().zip(&self.trust) {
            *weights = lanes(|at| trust[at] / (1.0 + (weights[at] * per_tolerance[at]).powi(2)).powi(2));
        }
    }

    /// `None` where fewer than three lights reach the pixel.
    pub fn facet(&self, lane: usize) -> Option<Vector3<f32>> {
        let facet = Vector3::from(self.facets.each_ref().map(|part| part[lane]));
        let is_lit = self.trust.iter().filter(|trust| trust[lane] == 1.0).nth(2).is_some();
        (is_lit && facet.norm().is_normal()).then_some(facet)
    }

    /// For each light that reaches a pixel, what was seen and what the fit expects, both without the stray light.
    pub fn trusted(&self, lane: usize) -> impl Iterator<Item = (f32, f32)> + '_ {
        let facet = Vector3::from(self.facets.each_ref().map(|part| part[lane]));
        let lit = (0..self.lights.len()).filter(move |&light| self.trust[light][lane] == 1.0);
        lit.map(move |light| (self.seen[light][lane], facet.dot(&self.lights[light])))
    }

    /// Each pixel's brightness without its highlights and the black level, summed over the readings that are not clipped.
    pub fn matt_sums(&self, readings: impl Fn(usize) -> [Reading; LANES], stray: Stray) -> Lanes {
        let ([x, y, z], mut sums) = (self.facets, [0.0; LANES]);
        for (index, (light, weights)) in self.lights.iter().zip(&self.weights).enumerate() {
            let (read, [across, up, out]) = (readings(index), (*light).into());
            sums = lanes(|at| {
                let expected = (x[at] * across + y[at] * up + z[at] * out).max(0.0) + self.strays[at];
                let highlight = (read[at].light() - expected.max(0.0)).max(0.0) * (1.0 - weights[at]);
                let matt = read[at].light() - highlight;
                let level = stray.level.min(MOST_STRAY * matt).max(-MOST_STRAY * matt);
                sums[at] + if read[at].is_clipped() { 0.0 } else { matt - level }
            });
        }
        sums
    }

    /// The stray light that would suit this pixel best. `None` where its lights all stand equally high, since a
    /// steady glow then looks just like a flatter surface.
    pub fn own_stray(&self, lane: usize) -> Option<f32> {
        /// The share of a steady glow that no facet can mimic. Two rings of lights 10° apart give about this.
        const LEAST_LEVERAGE: f32 = 0.004;
        let facet = self.facet(lane)?;
        let all = || self.lights.iter().zip(&self.weights).map(|(light, weights)| (light, weights[lane]));
        let moments: Matrix3<f32> = all().map(|(light, weight)| light * light.transpose() * weight).sum();
        let mimic = moments.try_inverse()? * all().map(|(light, weight)| light * weight).sum::<Vector3<f32>>();
        let (mut along, mut leverage, mut total) = (0.0, 0.0, 0.0);
        for ((light, weight), seen) in all().zip(&self.seen) {
            let glow = 1.0 - mimic.dot(light);
            along += weight * glow * (seen[lane] - facet.dot(light));
            leverage += weight * glow * glow;
            total += weight;
        }
        (leverage > LEAST_LEVERAGE * total).then(|| self.strays[lane] + along / leverage)
    }
}
