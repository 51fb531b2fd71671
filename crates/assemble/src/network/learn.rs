//! Fits a network by AdamW (Loshchilov and Hutter, 2019) on the cross-entropy, which makes its odds calibrated.

use nalgebra::DMatrix;
use rayon::prelude::*;

use super::{Layer, Network, Pass, Profile, Shape};

const BATCH: usize = 256;
const FASTEST_RATE: f32 = 4e-3;
/// Weights are rounded to this many parts of 1, which keeps the text short.
const PARTS: f32 = 1000.0;

#[derive(Clone, Debug, PartialEq)]
pub struct Example {
    pub inputs: Vec<f32>,
    pub is_right: bool,
    /// How many cases it stands for, where only some of the easy ones are kept.
    pub weight: f32,
    /// Of the wrong cases that look like this one, the share that was kept. Unlike a weight, it adds no noise to the
    /// learning (Fithian and Hastie, 2014).
    pub wrong_kept: f32,
    pub profile: Profile,
}

impl Example {
    pub fn new(inputs: Vec<f32>, is_right: bool) -> Self {
        Self { inputs, is_right, weight: 1.0, wrong_kept: 1.0, profile: Profile::default() }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Schooling {
    /// The widths of the hidden layers.
    pub hidden: Vec<usize>,
    /// The widths of the layers that read the examples' profiles, if they have any.
    pub reading: Vec<usize>,
    /// More are steadier on unfamiliar finds, and slower.
    pub members: usize,
    /// Passes over the examples.
    pub epochs: usize,
    /// Raising it gives smaller weights, and a smoother answer.
    pub decay: f32,
    /// The noise added to each input, in its standard deviations. Raising it stops a network leaning on fine detail.
    pub noise: f32,
}

impl Default for Schooling {
    fn default() -> Self {
        Self { hidden: vec![32, 16], reading: vec![], members: 1, epochs: 12, decay: 0.1, noise: 0.1 }
    }
}

impl Network {
    /// The same examples give the same network.
    pub fn learn(examples: &[Example], schooling: &Schooling) -> Self {
        let Some(first) = examples.first() else { return Self::default() };
        let moments = |input: usize| {
            let values = || examples.iter().filter_map(|one| one.inputs.get(input)).filter(|value| value.is_finite());
            let count = values().count().max(1) as f64;
            let mean = values().map(|&value| f64::from(value)).sum::<f64>() / count;
            let variance = values().map(|&value| (f64::from(value) - mean).powi(2)).sum::<f64>() / count;
            (mean as f32, (variance.sqrt() as f32).max(1e-6))
        };
        let (means, spreads) = (0..first.inputs.len()).map(moments).unzip();
        let (inputs, channels, reading) = (first.inputs.len(), first.profile.channels, schooling.reading.clone());
        let shape = Shape { inputs, channels, reading, weighing: [&schooling.hidden[..], &[1]].concat() };
        let blank = Self { shape, means, spreads, members: vec![] };
        let members =
            (0..schooling.members).into_par_iter().map(|seed| blank.member(examples, schooling, seed)).collect();
        Self { members, ..blank }
    }

    fn member(&self, examples: &[Example], schooling: &Schooling, seed: usize) -> Vec<Layer> {
        let mut random = fastrand::Rng::with_seed(seed as u64);
        let mut layers: Vec<_> =
            self.shape.layers().map(|[inputs, width]| Layer::random(inputs, width, &mut random)).collect();
        let mut moments: Vec<_> =
            layers.iter().map(|layer| vec![[0.0; 2]; layer.weights.len() + layer.biases.len()]).collect();
        let mut order: Vec<_> = examples.iter().collect();
        let (steps, mut step) = (schooling.epochs * order.len().div_ceil(BATCH), 0);
        for _ in 0..schooling.epochs {
            random.shuffle(&mut order);
            for batch in order.chunks(BATCH) {
                step += 1;
                let rate = FASTEST_RATE * (step as f32 / 100.0).min(1.0) * (1.0 - step as f32 / steps as f32);
                let slopes = self.slopes(&layers, batch, schooling.noise, &mut random);
                for ((layer, slope), moments) in layers.iter_mut().zip(&slopes).zip(&mut moments) {
                    layer.weights *= 1.0 - rate * schooling.decay;
                    let slopes = slope.weights.as_slice().iter().chain(slope.biases.as_slice());
                    for ((value, slope), [mean, square]) in layer.values_mut().zip(slopes).zip(moments) {
                        // The small constants keep the moments of a dead unit from going subnormal, which is slow.
                        *mean += 0.1 * (slope + 1e-15 - *mean);
                        *square += 0.01 * (slope * slope + 1e-10 - *square);
                        *value -= rate * *mean / square.sqrt();
                    }
                }
            }
        }
        layers.iter_mut().flat_map(Layer::values_mut).for_each(|value| *value = (*value * PARTS).round() / PARTS + 0.0);
        layers
    }

    /// The loss's slope by each weight.
    fn slopes(&self, layers: &[Layer], batch: &[&Example], noise: f32, random: &mut fastrand::Rng) -> Vec<Layer> {
        let (mut inputs, mut profiles) = (Vec::new(), Vec::new());
        for example in batch {
            let jittered = |value: f32| value + (random.f32() - 0.5) * 12_f32.sqrt() * noise;
            inputs.extend(self.standardised(&example.inputs).map(jittered));
            if !self.shape.reading.is_empty() {
                example.profile.write(random.usize(..4), &mut profiles);
            }
        }
        let pass = Pass::new(layers, &self.shape, &inputs, &profiles, batch.len());
        let blame = |(example, log_odds): (&&Example, &f32)| {
            let probability = 1.0 / (1.0 + example.wrong_kept * (-log_odds.clamp(-20.0, 20.0)).exp());
            (probability - f32::from(example.is_right)) * example.weight
        };
        pass.slopes(DMatrix::from_iterator(1, batch.len(), batch.iter().zip(pass.log_odds()).map(blame)))
    }
}
