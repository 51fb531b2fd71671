//! The cloth round a part of a loss, and how well another place agrees with it.

use nalgebra::{Matrix2, Matrix6, Point2, Vector2, Vector6};
use selvedge_imaging::Colour;

use crate::canvas::{Pyramid, Spot, from_level, pixel, point, sloped_at, surviving_at, to_level, zoom};
use crate::symmetry::Symmetry;

/// What was itself filled a moment ago counts for this much beside what survives.
const FILLED_WEIGHT: f32 = 0.3;
/// A place is not judged unless cloth survives there under this share of the context.
const LEAST_SEEN: f32 = 0.4;
const ALIGNING_STEPS: usize = 6;
/// In pixels of the level.
const SETTLED: f32 = 0.03;
/// Holds stretching back where the context lies all to one side, as a share of the stiffness against shifting.
const STRETCH_DAMPING: f32 = 0.03;

/// Known pixels of one level, spread evenly over a square.
pub struct Context {
    level: usize,
    /// In the finest pixels, as is `reach`.
    centre: Point2<f32>,
    reach: f32,
    samples: Vec<Sample>,
    weight: f32,
}

struct Sample {
    /// In the finest pixels.
    place: Point2<f32>,
    colour: Colour,
    weight: f32,
}

/// What is believed before looking: an agreement, held as firmly as a pattern of this variance would.
#[derive(Clone, Copy)]
pub struct Prior {
    pub agreement: f32,
    pub variance: f32,
}

#[derive(Clone, Copy, Default)]
struct Sums {
    weight: f32,
    own: Colour,
    other: Colour,
    squares: f32,
    products: f32,
}

impl Sums {
    #[inline]
    fn add(&mut self, sample: &Sample, other: Colour) {
        // About middle grey, so that the squares keep their last digits.
        let (own, other) = (sample.colour.add_scalar(-128.0), other.add_scalar(-128.0));
        self.weight += sample.weight;
        self.own += own * sample.weight;
        self.other += other * sample.weight;
        self.squares += (own.norm_squared() + other.norm_squared()) * sample.weight;
        self.products += own.dot(&other) * sample.weight;
    }

    fn agreement(&self, whole_weight: f32, prior: Prior) -> Option<f32> {
        let (own, other) = (self.own / self.weight, self.other / self.weight);
        let variances = self.squares / self.weight - own.norm_squared() - other.norm_squared();
        let covariance = self.products / self.weight - own.dot(&other);
        (self.weight > LEAST_SEEN * whole_weight)
            .then(|| (2.0 * covariance + prior.agreement * prior.variance) / (variances + prior.variance + 1e-3))
    }
}

impl Context {
    /// `count` places are looked at, and fewer are known. Those near the centre count for more.
    pub fn around(pyramid: &Pyramid, level: usize, (centre, reach): (Point2<f32>, f32), count: usize) -> Self {
        let (middle, radius) = (pixel(to_level(centre, level)), (reach / zoom(level)).ceil() as i32);
        let side = 2 * radius + 1;
        let is_every_pixel = (side * side) as usize <= count;
        // Roberts's sequence, since a regular grid would beat with the weave.
        let spread = |index: usize| match is_every_pixel {
            true => [index as i32 % side, index as i32 / side],
            false => [0.754_877_7, 0.569_840_3].map(|step: f32| ((index as f32 * step).fract() * side as f32) as i32),
        };
        let sample = |[across, down]: [i32; 2]| {
            let (x, y) = (middle[0] - radius + across, middle[1] - radius + down);
            let spot = pyramid.levels[level].get(x, y).filter(|spot| spot.is_known())?;
            let place = from_level(point((x as u32, y as u32)), level);
            let nearness = 1.0 / (1.0 + 3.0 * (place - centre).norm_squared() / (reach * reach));
            Some(Sample {
                place,
                colour: spot.colour(),
                weight: nearness * if spot.survives() { 1.0 } else { FILLED_WEIGHT },
            })
        };
        let samples: Vec<_> = (0..count.min((side * side) as usize)).map(spread).filter_map(sample).collect();
        Self { level, centre, reach, weight: samples.iter().map(|sample| sample.weight).sum(), samples }
    }

    /// From -1 to 1. Differences of mean colour do not count.
    pub fn agreement(&self, pyramid: &Pyramid, motion: &Symmetry, prior: Prior) -> Option<f32> {
        let mut sums = Sums::default();
        for sample in &self.samples {
            let other = surviving_at(&pyramid.levels[self.level], to_level(motion.apply(sample.place), self.level));
            other.into_iter().for_each(|other| sums.add(sample, other));
        }
        sums.agreement(self.weight, prior)
    }

    /// The best of the motion's shifts by up to `slack` whole pixels of this level, with its agreement here.
    pub fn searched(&self, pyramid: &Pyramid, motion: &Symmetry, slack: i32, prior: Prior) -> Option<Symmetry> {
        let shifts =
            || (-slack..=slack).flat_map(|down| (-slack..=slack).map(move |across| Vector2::new(across, down)));
        let (canvas, mut sums) = (&pyramid.levels[self.level], vec![Sums::default(); shifts().count()]);
        for sample in &self.samples {
            let [x, y] = pixel(to_level(motion.apply(sample.place), self.level));
            for (row, y) in sums.chunks_mut(2 * slack as usize + 1).zip(y - slack..) {
                for (sums, x) in row.iter_mut().zip(x - slack..) {
                    if let Some(other) = canvas.get(x, y).filter(|spot| spot.survives()).map(Spot::colour) {
                        sums.add(sample, other);
                    }
                }
            }
        }
        let judged = shifts().zip(&sums).filter_map(|(shift, sums)| {
            // Where all shifts agree alike, as on plain ground, the pattern as a whole decides.
            let agreement = sums.agreement(self.weight, prior)? - 0.004 * shift.cast::<f32>().norm();
            Some(Symmetry { shift: motion.shift + shift.cast() * zoom(self.level), agreement, ..*motion })
        });
        judged.max_by(|a, b| a.agreement.total_cmp(&b.agreement))
    }

    /// Shifts, turns and stretches the motion a little, until the two places fit (Lucas and Kanade, 1981).
    pub fn aligned(&self, pyramid: &Pyramid, mut motion: Symmetry) -> Symmetry {
        for _ in 0..ALIGNING_STEPS {
            let Some(step) = self.step(pyramid, &motion).filter(|step| step.iter().all(|part| part.is_finite())) else {
                break;
            };
            let step = step.cap_magnitude(1.0);
            let stretch = Matrix2::new(step[2], step[3], step[4], step[5]) * zoom(self.level) / self.reach;
            motion.linear += stretch;
            motion.shift += step.xy() * zoom(self.level) - stretch * self.centre.coords;
            if step.norm() < SETTLED {
                break;
            }
        }
        motion
    }

    fn step(&self, pyramid: &Pyramid, motion: &Symmetry) -> Option<Vector6<f32>> {
        let look = |sample: &Sample| {
            let [other, across, down] =
                sloped_at(&pyramid.levels[self.level], to_level(motion.apply(sample.place), self.level))?;
            Some((sample.weight, (sample.place - self.centre) / self.reach, sample.colour - other, [across, down]))
        };
        let seen: Vec<_> = self.samples.iter().filter_map(look).collect();
        let weight: f32 = seen.iter().map(|one| one.0).sum();
        let bias = seen.iter().map(|one| one.2 * one.0).sum::<Colour>() / weight;
        let spread = seen.iter().map(|one| (one.2 - bias).norm_squared() * one.0).sum::<f32>() / weight + 1.0;
        let (mut stiffness, mut pull) = (Matrix6::zeros(), Vector6::zeros());
        for (weight, at, difference, [across, down]) in seen {
            let residual = difference - bias;
            let weight = weight / (1.0 + residual.norm_squared() / (2.0 * spread));
            let (x, y) = (Vector6::new(1.0, 0.0, at.x, at.y, 0.0, 0.0), Vector6::new(0.0, 1.0, 0.0, 0.0, at.x, at.y));
            let [xx, xy, yy] =
                [across.dot(&across), across.dot(&down), down.dot(&down)].map(|product| product * weight);
            stiffness += (x * xx + y * xy) * x.transpose() + (x * xy + y * yy) * y.transpose();
            pull += (x * across.dot(&residual) + y * down.dot(&residual)) * weight;
        }
        let damping = STRETCH_DAMPING * (stiffness.m11 + stiffness.m22);
        stiffness += Matrix6::from_diagonal(&(Vector6::new(0.1, 0.1, 1.0, 1.0, 1.0, 1.0) * damping));
        Some(stiffness.cholesky()?.solve(&pull))
    }
}
