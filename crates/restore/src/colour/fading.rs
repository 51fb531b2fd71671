//! Evening out fading. Burial draws every dye some way towards one colour, which a gain and an offset undo.
//!
//! They are fitted by expectation and maximisation, so that a fragment's colours become those of a better one. How much
//! there is of each colour may differ, so a fragment that is mostly ground is not tinted like the motif.

use selvedge_imaging::{Colour, Mask, Picture};

use super::clusters::Clusters;
use super::dyes::map_within;
use crate::canvas::bytes_of;

const COMPONENTS: usize = 8;
const ROUNDS: usize = 25;
/// No colour is taken to be known more closely than this, in levels.
const LEAST_DEVIATION: f32 = 3.0;
/// How much the better fragment's shares of each colour count beside the fragment's own.
const SHARE_PRIOR: f32 = 0.3;
const GAIN_LIMITS: [f32; 2] = [0.33, 3.0];
/// A fragment is of another cloth if its colours stay this much less likely than the better one's own, in nats.
const MOST_MISFIT: f32 = 2.5;

/// A colour `c`, in levels of sRGB, becomes `gain c + offset`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Evening {
    pub gain: f32,
    pub offset: [f32; 3],
}

impl Evening {
    pub fn apply(&self, picture: &mut Picture, cloth: &Mask) {
        map_within(picture, cloth, |bytes| bytes_of(self.of(&Colour::from(bytes.map(f32::from)))));
    }

    fn of(&self, colour: &Colour) -> Colour {
        colour * self.gain + Colour::from(self.offset)
    }
}

/// The colours of one fragment.
pub struct Hues {
    samples: Vec<Colour>,
    components: Vec<Component>,
}

#[derive(Clone, Copy)]
struct Component {
    centre: Colour,
    /// Of each channel.
    variance: f32,
    share: f32,
}

impl Hues {
    pub fn of(picture: &Picture, cloth: &Mask) -> Self {
        let samples: Vec<_> = super::samples(picture, cloth).into_iter().step_by(2).collect();
        let clusters = Clusters::of(&samples, COMPONENTS);
        let component = |(index, &centre): (usize, &Colour)| {
            let own = samples.iter().map(|sample| clusters.nearest(sample)).filter(|nearest| nearest.0 == index);
            let (squares, count) =
                own.fold((0.0, 0.0_f32), |(squares, count), nearest| (squares + nearest.1, count + 1.0));
            let variance = squares / (3.0 * count.max(1.0)) + LEAST_DEVIATION.powi(2);
            Component { centre, variance, share: count / samples.len() as f32 }
        };
        Self { components: clusters.centres.iter().enumerate().map(component).collect(), samples }
    }

    /// How far its colours lie apart, in levels. Among fragments of one cloth, the least faded has most.
    pub fn contrast(&self) -> f32 {
        let mean = self.mean();
        (self.samples.iter().map(|sample| (sample - mean).norm_squared()).sum::<f32>()
            / self.samples.len().max(1) as f32)
            .sqrt()
    }

    fn mean(&self) -> Colour {
        self.samples.iter().sum::<Colour>() / self.samples.len().max(1) as f32
    }

    /// `None` where no fading would account for the difference.
    pub fn evened_to(&self, better: &Self) -> Option<Evening> {
        let matched = ((better.contrast() + 1.0) / (self.contrast() + 1.0)).clamp(GAIN_LIMITS[0], GAIN_LIMITS[1]);
        let centred = |gain: f32| Evening { gain, offset: (better.mean() - self.mean() * gain).into() };
        let none = Evening { gain: 1.0, offset: [0.0; 3] };
        let pivoted = |gain: f32| Evening { gain, offset: (self.mean() * (1.0 - gain)).into() };
        let fits = [none, centred(1.0), centred(matched), pivoted(1.6)].map(|start| self.fitted(better, start));
        let (evening, likelihood) = fits.into_iter().max_by(|a, b| a.1.total_cmp(&b.1))?;
        let own = better.improved(&better.components, none).2;
        (likelihood - 3.0 * evening.gain.ln() >= own - MOST_MISFIT && evening.gain.is_finite()).then_some(evening)
    }

    /// With the mean logarithm of the samples' likelihood.
    fn fitted(&self, better: &Self, mut evening: Evening) -> (Evening, f32) {
        let (mut components, mut likelihood) = (better.components.clone(), f32::NEG_INFINITY);
        for _ in 0..ROUNDS {
            let shares;
            (evening, shares, likelihood) = self.improved(&components, evening);
            for ((component, prior), share) in components.iter_mut().zip(&better.components).zip(shares) {
                component.share = SHARE_PRIOR * prior.share + (1.0 - SHARE_PRIOR) * share;
            }
        }
        (evening, likelihood)
    }

    /// One round: a better evening, each component's share of the samples, and the likelihood before it.
    fn improved(&self, components: &[Component], evening: Evening) -> (Evening, Vec<f32>, f32) {
        /// The density of colours that belong to no component, such as stains.
        const STRAY: f32 = 1e-8;
        let (count, mean) = (self.samples.len() as f32, self.mean());
        let (mut shares, mut likelihood) = (vec![0.0; components.len()], 0.0);
        let (mut weights, mut own, mut other, mut squares, mut products) =
            (0.0, Colour::zeros(), Colour::zeros(), 0.0, 0.0);
        let peaks: Vec<_> = components.iter().map(|one| one.share * one.variance.powf(-1.5)).collect();
        let mut densities = peaks.clone();
        for sample in &self.samples {
            let (evened, centred) = (evening.of(sample), sample - mean);
            for ((density, one), peak) in densities.iter_mut().zip(components).zip(&peaks) {
                *density = peak * (-(evened - one.centre).norm_squared() / (2.0 * one.variance)).max(-40.0).exp();
            }
            let whole = densities.iter().sum::<f32>() + STRAY;
            likelihood += whole.ln() / count;
            for ((share, one), density) in shares.iter_mut().zip(components).zip(&densities) {
                *share += density / whole / count;
                let weight = density / whole / one.variance;
                (weights, own, other) = (weights + weight, own + centred * weight, other + one.centre * weight);
                squares += centred.norm_squared() * weight;
                products += centred.dot(&one.centre) * weight;
            }
        }
        // The likelihood counts the volume that the gain gives the colours, or they would all shrink on to one.
        let (spread, shared) = (squares - own.norm_squared() / weights, products - own.dot(&other) / weights);
        let volume = 3.0 * count * shares.iter().sum::<f32>();
        let spread = spread + volume * 1e-3;
        let gain = ((shared + (shared * shared + 4.0 * spread * volume).sqrt()) / (2.0 * spread))
            .clamp(GAIN_LIMITS[0], GAIN_LIMITS[1]);
        let offset = (other - own * gain) / weights - mean * gain;
        (Evening { gain, offset: offset.into() }, shares, likelihood + 3.0 * evening.gain.ln())
    }
}
