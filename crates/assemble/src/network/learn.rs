//! Fits a network by AdamW (Loshchilov and Hutter, 2019) on the cross-entropy, which makes its odds calibrated.

use nalgebra::{DMatrix, DVector};
use rayon::prelude::*;

use super::{Layer, Network};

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
}

#[derive(Clone, Debug, PartialEq)]
pub struct Schooling {
    /// The widths of the hidden layers.
    pub hidden: Vec<usize>,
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
        Self { hidden: vec![32, 16], members: 1, epochs: 12, decay: 0.1, noise: 0.1 }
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
        let blank = Self { means, spreads, members: vec![] };
        let members =
            (0..schooling.members).into_par_iter().map(|seed| blank.member(examples, schooling, seed)).collect();
        Self { members, ..blank }
    }

    fn member(&self, examples: &[Example], schooling: &Schooling, seed: usize) -> Vec<Layer> {
        let mut random = fastrand::Rng::with_seed(seed as u64);
        let widths: Vec<_> =
            [self.inputs()].iter().chain(&schooling.hidden).chain(&[1]).map(|&width| width.max(1)).collect();
        let start = |pair: &[usize]| Layer {
            weights: DMatrix::from_fn(pair[1], pair[0], |_, _| (random.f32() - 0.5) * (6.0 / pair[0] as f32).sqrt()),
            biases: DVector::zeros(pair[1]),
        };
        let mut layers: Vec<_> = widths.windows(2).map(start).collect();
        let mut moments: Vec<_> =
            layers.iter().map(|layer| vec![[0.0; 2]; layer.weights.len() + layer.biases.len()]).collect();
        let mut order: Vec<_> = examples.iter().collect();
        let (steps, mut step) = (schooling.epochs * order.len().div_ceil(BATCH), 0);
        for _ in 0..schooling.epochs {
            random.shuffle(&mut order);
            for batch in order.chunks(BATCH) {
                let mut inputs = DMatrix::zeros(widths[0], batch.len());
                for (column, example) in inputs.as_mut_slice().chunks_mut(widths[0]).zip(batch) {
                    for (slot, value) in column.iter_mut().zip(self.standardised(&example.inputs)) {
                        *slot = value + (random.f32() - 0.5) * 12_f32.sqrt() * schooling.noise;
                    }
                }
                step += 1;
                let rate = FASTEST_RATE * (step as f32 / 100.0).min(1.0) * (1.0 - step as f32 / steps as f32);
                let slopes = slopes(&layers, inputs, batch);
                for ((layer, slope), moments) in layers.iter_mut().zip(&slopes).zip(&mut moments) {
                    layer.weights *= 1.0 - rate * schooling.decay;
                    let values = layer.weights.iter_mut().chain(layer.biases.iter_mut());
                    for ((value, slope), [mean, square]) in
                        values.zip(slope.weights.iter().chain(&slope.biases)).zip(moments)
                    {
                        // The small constants keep the moments of a dead unit from going subnormal, which is slow.
                        *mean += 0.1 * (slope + 1e-15 - *mean);
                        *square += 0.01 * (slope * slope + 1e-10 - *square);
                        *value -= rate * *mean / square.sqrt();
                    }
                }
            }
        }
        let values = layers.iter_mut().flat_map(|layer| layer.weights.iter_mut().chain(layer.biases.iter_mut()));
        values.for_each(|value| *value = (*value * PARTS).round() / PARTS + 0.0);
        layers
    }
}

/// The loss's slope by each weight, by back-propagation. `inputs` has a column an example.
fn slopes(layers: &[Layer], inputs: DMatrix<f32>, batch: &[&Example]) -> Vec<Layer> {
    let mut values = vec![inputs];
    for (depth, layer) in layers.iter().enumerate() {
        let mut sums = &layer.weights * &values[depth];
        sums.column_iter_mut().for_each(|mut column| column += &layer.biases);
        values.push(if depth + 1 < layers.len() { sums.map(|sum| sum.max(0.0)) } else { sums });
    }
    let mut blame = DMatrix::from_fn(1, batch.len(), |_, at| {
        let probability = 1.0 / (1.0 + (-values[layers.len()][at].clamp(-20.0, 20.0)).exp());
        (probability - f32::from(batch[at].is_right)) * batch[at].weight
    });
    let mut slopes = Vec::new();
    for (depth, layer) in layers.iter().enumerate().rev() {
        slopes.push(Layer { weights: &blame * values[depth].transpose(), biases: blame.column_sum() });
        if depth > 0 {
            let passed = layer.weights.transpose() * &blame;
            blame = passed.zip_map(&values[depth], |blame, value| if value > 0.0 { blame } else { 0.0 });
        }
    }
    slopes.reverse();
    slopes
}
