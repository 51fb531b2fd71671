//! One layer of a network, applied to a batch with a column for each case.

use nalgebra::{DMatrix, DVector};

#[derive(Clone, Debug, PartialEq)]
pub struct Layer {
    /// A row an output.
    pub weights: DMatrix<f32>,
    pub biases: DVector<f32>,
}

impl Layer {
    pub fn random(inputs: usize, outputs: usize, random: &mut fastrand::Rng) -> Self {
        let weights = DMatrix::from_fn(outputs, inputs, |_, _| (random.f32() - 0.5) * (6.0 / inputs as f32).sqrt());
        Self { weights, biases: DVector::zeros(outputs) }
    }

    pub fn width(&self) -> usize {
        self.biases.len()
    }

    pub fn sums(&self, inputs: &DMatrix<f32>) -> DMatrix<f32> {
        let mut sums = &self.weights * inputs;
        for column in sums.as_mut_slice().chunks_exact_mut(self.width()) {
            column.iter_mut().zip(self.biases.as_slice()).for_each(|(sum, bias)| *sum += bias);
        }
        sums
    }

    pub fn rectified(&self, inputs: &DMatrix<f32>) -> DMatrix<f32> {
        let mut sums = self.sums(inputs);
        sums.as_mut_slice().iter_mut().for_each(|sum| *sum = sum.max(0.0));
        sums
    }

    /// The loss's slope by each weight, from its slope by each sum.
    pub fn slope(inputs: &DMatrix<f32>, blame: &DMatrix<f32>) -> Self {
        Self { weights: (inputs * blame.transpose()).transpose(), biases: blame.column_sum() }
    }

    /// The loss's slope by each input.
    pub fn passed_back(&self, blame: &DMatrix<f32>) -> DMatrix<f32> {
        self.weights.transpose() * blame
    }

    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut f32> {
        self.weights.as_mut_slice().iter_mut().chain(self.biases.as_mut_slice())
    }
}

/// Takes the blame off the units that were shut.
pub fn through_rectifier(blame: &mut DMatrix<f32>, outputs: &DMatrix<f32>) {
    let both = blame.as_mut_slice().iter_mut().zip(outputs.as_slice());
    both.for_each(|(blame, &output)| *blame = if output > 0.0 { *blame } else { 0.0 });
}
