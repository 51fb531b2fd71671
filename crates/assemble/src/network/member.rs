//! One perceptron, which takes a case's measures and what its reader finds in the case's profile.

use nalgebra::DMatrix;

use super::layer::{Layer, through_rectifier};
use super::reader::{Reading, WINDOW};

/// The sizes of a member's layers.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Shape {
    pub inputs: usize,
    /// Of a profile.
    pub channels: usize,
    pub reading: Vec<usize>,
    /// The last is 1.
    pub weighing: Vec<usize>,
}

impl Shape {
    /// Each layer's inputs and outputs, the reader's first.
    pub fn layers(&self) -> impl Iterator<Item = [usize; 2]> {
        let reading = [&self.channels].into_iter().chain(&self.reading).zip(&self.reading);
        let first = self.inputs + self.reading.iter().sum::<usize>();
        let weighing = [first].into_iter().chain(self.weighing.iter().copied()).zip(&self.weighing);
        reading.map(|(below, &width)| [WINDOW * below, width]).chain(weighing.map(|(below, &width)| [below, width]))
    }
}

/// A member's working on a batch.
pub struct Pass<'a> {
    reader: &'a [Layer],
    weigher: &'a [Layer],
    reading: Reading,
    /// What each of the weigher's layers took, and last the log odds.
    values: Vec<DMatrix<f32>>,
}

impl<'a> Pass<'a> {
    /// `inputs` and `profiles` hold one case after another.
    pub fn new(layers: &'a [Layer], shape: &Shape, inputs: &[f32], profiles: &[f32], cases: usize) -> Self {
        let (reader, weigher) = layers.split_at(shape.reading.len());
        let (reading, rows) = (Reading::of(reader, profiles, cases), weigher[0].weights.ncols());
        let mut first = Vec::with_capacity(rows * cases);
        for case in 0..cases {
            reading.write_totals(case, &mut first);
            first.extend_from_slice(&inputs[case * shape.inputs..][..shape.inputs]);
        }
        let mut values = vec![DMatrix::from_vec(rows, cases, first)];
        for (depth, layer) in weigher.iter().enumerate() {
            let is_last = depth + 1 == weigher.len();
            values.push(if is_last { layer.sums(&values[depth]) } else { layer.rectified(&values[depth]) });
        }
        Self { reader, weigher, reading, values }
    }

    pub fn log_odds(&self) -> &[f32] {
        self.values[self.weigher.len()].as_slice()
    }

    /// The loss's slope by each weight, by back-propagation from its slope by each case's log odds.
    pub fn slopes(&self, mut blame: DMatrix<f32>) -> Vec<Layer> {
        let mut slopes = Vec::new();
        for (depth, layer) in self.weigher.iter().enumerate().rev() {
            slopes.push(Layer::slope(&self.values[depth], &blame));
            if depth > 0 || !self.reader.is_empty() {
                blame = layer.passed_back(&blame);
            }
            if depth > 0 {
                through_rectifier(&mut blame, &self.values[depth]);
            }
        }
        self.reading.slopes(self.reader, &blame).into_iter().chain(slopes.into_iter().rev()).collect()
    }
}
