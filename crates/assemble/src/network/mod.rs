//! A small learned scorer: a few perceptrons with rectified hidden layers, whose log odds are averaged.

mod learn;

use std::fmt;

use nalgebra::{DMatrix, DVector};

pub use self::learn::{Example, Schooling};

/// Inputs are cut off at this many standard deviations, so that a find unlike any in training is not judged wildly.
const WIDEST_INPUT: f32 = 4.0;

#[derive(Clone, Debug, PartialEq)]
struct Layer {
    /// A row an output.
    weights: DMatrix<f32>,
    biases: DVector<f32>,
}

/// It is stored as text, by `Display` and [`Network::parse`]. The default one gives even odds to everything.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Network {
    means: Vec<f32>,
    spreads: Vec<f32>,
    members: Vec<Vec<Layer>>,
}

impl Network {
    pub fn inputs(&self) -> usize {
        self.means.len()
    }

    /// Inputs that are missing or not numbers count as average.
    pub fn log_odds(&self, inputs: &[f32]) -> f32 {
        let inputs: Vec<_> = self.standardised(inputs).collect();
        let answer = |layers: &Vec<Layer>| {
            let mut values = inputs.clone();
            for (depth, Layer { weights, biases }) in layers.iter().enumerate() {
                let mut sums = biases.as_slice().to_vec();
                for (column, &value) in weights.as_slice().chunks_exact(sums.len()).zip(&values) {
                    if depth == 0 || value > 0.0 {
                        sums.iter_mut().zip(column).for_each(|(sum, weight)| *sum += weight * value);
                    }
                }
                values = sums;
            }
            values[0]
        };
        self.members.iter().map(answer).sum::<f32>() / self.members.len().max(1) as f32
    }

    fn standardised<'a>(&'a self, inputs: &'a [f32]) -> impl Iterator<Item = f32> + 'a {
        let standard = |((input, mean), spread): ((&f32, &f32), &f32)| (input - mean) / spread;
        let values = inputs.iter().zip(&self.means).zip(&self.spreads).map(standard);
        values.map(|value| if value.is_nan() { 0.0 } else { value.clamp(-WIDEST_INPUT, WIDEST_INPUT) })
    }

    /// `None` if the text is not a network. Lines that begin with `#` are remarks.
    pub fn parse(text: &str) -> Option<Self> {
        let mut lines = text.lines().filter(|line| !line.starts_with('#'));
        let mut numbers =
            || lines.next()?.split_whitespace().map(|word| word.parse().ok()).collect::<Option<Vec<f32>>>();
        let (header, means, spreads) = (numbers()?, numbers()?, numbers()?);
        let (&count, widths) = header.split_first()?;
        let mut member = |_| {
            let mut inputs = means.len();
            let layer = |&width: &f32| {
                // Each line is one output's bias, and then its weights.
                let rows = (0..width as usize).map(|_| numbers().filter(|row| row.len() == inputs + 1));
                let rows = rows.collect::<Option<Vec<_>>>().filter(|rows| !rows.is_empty())?;
                let weights = DMatrix::from_fn(rows.len(), inputs, |row, column| rows[row][column + 1]);
                inputs = rows.len();
                Some(Layer { weights, biases: DVector::from_fn(inputs, |row, _| rows[row][0]) })
            };
            widths.iter().map(layer).collect::<Option<Vec<_>>>().filter(|layers| !layers.is_empty())
        };
        let members = (0..count as usize).map(&mut member).collect::<Option<_>>()?;
        (means.len() == spreads.len()).then_some(Self { means, spreads, members })
    }
}

impl fmt::Display for Network {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut line =
            |numbers: Vec<f32>| writeln!(out, "{}", numbers.iter().map(f32::to_string).collect::<Vec<_>>().join(" "));
        let widths = self.members.first().into_iter().flatten().map(|layer| layer.biases.len());
        line([self.members.len()].into_iter().chain(widths).map(|count| count as f32).collect())?;
        line(self.means.clone())?;
        line(self.spreads.clone())?;
        for Layer { weights, biases } in self.members.iter().flatten() {
            for (row, bias) in weights.row_iter().zip(biases) {
                line([bias].into_iter().chain(row.iter()).copied().collect())?;
            }
        }
        Ok(())
    }
}
