//! Reads a sequence by strided convolutions, and sums what each layer finds along it.

use nalgebra::DMatrix;

use super::layer::{Layer, through_rectifier};

/// Each unit sees so many places of the layer below, and the next unit begins half way along them.
pub const WINDOW: usize = 4;
const STRIDE: usize = WINDOW / 2;
/// A measure is kept to this many parts of 1, in a byte.
const PARTS: f32 = 32.0;

/// Samples along something, each of two halves that hold the same measures of its two sides. It must mean the same
/// backwards, or with the halves exchanged. Measures are cut off at ±4.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Profile {
    pub channels: usize,
    pub values: Vec<i8>,
}

impl Profile {
    pub fn new(channels: usize, values: &[f32]) -> Self {
        Self { channels, values: values.iter().map(|value| (value * PARTS + 0.5_f32.copysign(*value)) as i8).collect() }
    }

    /// Appends it as one of its four equivalents.
    pub(super) fn write(&self, variant: usize, out: &mut Vec<f32>) {
        let half = self.channels / 2;
        let count = self.values.len().checked_div(self.channels).unwrap_or(0);
        for place in (0..count).map(|place| if variant & 1 == 0 { place } else { count - 1 - place }) {
            for side in [variant >> 1 & 1, !variant >> 1 & 1] {
                out.extend(
                    self.values[(2 * place + side) * half..][..half].iter().map(|&byte| f32::from(byte) / PARTS),
                );
            }
        }
    }
}

/// What the layers made of a batch of sequences, all of one length.
pub struct Reading {
    /// For each layer, its windows and its outputs. Each has a column for every place of every case.
    stages: Vec<[DMatrix<f32>; 2]>,
    cases: usize,
}

impl Reading {
    pub fn of(layers: &[Layer], sequences: &[f32], cases: usize) -> Self {
        let mut stages = Vec::<[DMatrix<f32>; 2]>::new();
        for layer in layers {
            let (below, size) = (stages.last().map_or(sequences, |stage| stage[1].as_slice()), layer.weights.ncols());
            let mut windows = Vec::with_capacity(below.len() * WINDOW / STRIDE);
            for case in below.chunks_exact((below.len() / cases).max(1)) {
                case.windows(size).step_by(size / WINDOW * STRIDE).for_each(|window| windows.extend_from_slice(window));
            }
            let windows = DMatrix::from_vec(size, windows.len() / size, windows);
            let outputs = layer.rectified(&windows);
            stages.push([windows, outputs]);
        }
        Self { stages, cases }
    }

    /// Appends the totals of every layer's units for one case.
    pub fn write_totals(&self, case: usize, out: &mut Vec<f32>) {
        for [_, outputs] in &self.stages {
            let (places, share) = self.places(outputs);
            out.extend(outputs.columns(case * places, places).column_sum().iter().map(|total| total * share));
        }
    }

    /// How many places a case has in a layer, and what each adds to a total.
    fn places(&self, outputs: &DMatrix<f32>) -> (usize, f32) {
        let places = outputs.ncols() / self.cases;
        (places, 2.0 / places.max(1) as f32)
    }

    /// The loss's slope by each layer's weights. The first rows of `blame` are its slopes by the totals.
    pub fn slopes(&self, layers: &[Layer], blame: &DMatrix<f32>) -> Vec<Layer> {
        let (mut slopes, mut from_above) = (Vec::new(), None::<DMatrix<f32>>);
        let mut first_row: usize = layers.iter().map(Layer::width).sum();
        for (depth, (layer, [windows, outputs])) in layers.iter().zip(&self.stages).enumerate().rev() {
            let ((places, share), width) = (self.places(outputs), layer.width());
            first_row -= width;
            let mut own = DMatrix::zeros(width, outputs.ncols());
            for (case, own) in own.as_mut_slice().chunks_exact_mut(width * places).enumerate() {
                let of_totals = &blame.as_slice()[case * blame.nrows() + first_row..][..width];
                own.iter_mut().zip(of_totals.iter().cycle()).for_each(|(own, blame)| *own = blame * share);
                let Some(above) = &from_above else { continue };
                let of_case = &above.as_slice()[case * (above.len() / self.cases)..][..above.len() / self.cases];
                for (place, window) in of_case.chunks_exact(WINDOW * width).enumerate() {
                    own[place * STRIDE * width..].iter_mut().zip(window).for_each(|(own, blame)| *own += blame);
                }
            }
            through_rectifier(&mut own, outputs);
            slopes.push(Layer::slope(windows, &own));
            from_above = (depth > 0).then(|| layer.passed_back(&own));
        }
        slopes.reverse();
        slopes
    }
}
