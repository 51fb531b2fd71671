//! A small learned scorer: a few perceptrons with rectified hidden layers, whose log odds are averaged. Each may also
//! read a sequence.

mod layer;
mod learn;
mod member;
mod reader;
mod text;

use self::layer::Layer;
pub use self::learn::{Example, Schooling};
use self::member::{Pass, Shape};
pub use self::reader::Profile;

/// Inputs are cut off at this many standard deviations, so that a find unlike any in training is not judged wildly.
const WIDEST_INPUT: f32 = 4.0;

/// Makes an input of a size: a logarithm that levels off below `floor`.
pub(crate) fn log(value: f32, floor: f32) -> f32 {
    (value.max(0.0) + floor).ln()
}

/// It is stored as text, by `Display` and [`Network::parse`]. The default one gives even odds to everything.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Network {
    shape: Shape,
    means: Vec<f32>,
    spreads: Vec<f32>,
    members: Vec<Vec<Layer>>,
}

impl Network {
    pub fn inputs(&self) -> usize {
        self.shape.inputs
    }

    /// Inputs that are missing or not numbers count as average.
    pub fn log_odds(&self, inputs: &[f32]) -> f32 {
        self.log_odds_along(inputs, &Profile::default())
    }

    pub fn log_odds_along(&self, inputs: &[f32], profile: &Profile) -> f32 {
        let inputs: Vec<_> = self.standardised(inputs).collect();
        let answer = |(number, layers): (usize, &Vec<Layer>)| {
            let mut sequence = Vec::with_capacity(profile.values.len());
            profile.write(number, &mut sequence);
            Pass::new(layers, &self.shape, &inputs, &sequence, 1).log_odds()[0]
        };
        self.members.iter().enumerate().map(answer).sum::<f32>() / self.members.len().max(1) as f32
    }

    fn standardised<'a>(&'a self, inputs: &'a [f32]) -> impl Iterator<Item = f32> + 'a {
        let standard = |((mean, spread), input): ((&f32, &f32), &f32)| (input - mean) / spread;
        let inputs = inputs.iter().chain(std::iter::repeat(&f32::NAN));
        let values = self.means.iter().zip(&self.spreads).zip(inputs).map(standard);
        values.map(|value| if value.is_nan() { 0.0 } else { value.clamp(-WIDEST_INPUT, WIDEST_INPUT) })
    }
}
