//! Ways of seeing faded colour better. They are fitted to many pictures at once, so that those stay comparable.

use nalgebra::{Matrix3, Vector3};

/// The spread, in steps of 0 to 255, that colours are stretched to: about two and a half deviations then fit either way.
const SPREAD: f32 = 50.0;
/// A spread under this is noise and rounding, which must not be blown up into colour.
const LEAST_SPREAD: f32 = 2.0;

/// An affine change of sRGB colours.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Enhancement {
    matrix: Matrix3<f32>,
    mean: Vector3<f32>,
}

impl Enhancement {
    /// Stretches light and dark, and keeps hues.
    pub fn contrast(colours: &[[u8; 3]]) -> Self {
        let (mean, covariance) = moments(colours);
        let spread = (covariance.sum() / 9.0).sqrt().max(LEAST_SPREAD);
        let matrix = Matrix3::from_diagonal_element((SPREAD / spread).max(1.0));
        Self { matrix: matrix + (Matrix3::identity() - matrix) * 0.5 * chroma(), mean: Vector3::repeat(mean.mean()) }
    }

    /// Gives every principal axis of colour the same spread, which brings out dyes that have faded alike. The colours
    /// that it shows are false.
    pub fn decorrelation(colours: &[[u8; 3]]) -> Self {
        let (mean, covariance) = moments(colours);
        let axes = covariance.symmetric_eigen();
        let gains = axes.eigenvalues.map(|variance| SPREAD / variance.max(LEAST_SPREAD.powi(2)).sqrt());
        Self { matrix: axes.eigenvectors * Matrix3::from_diagonal(&gains) * axes.eigenvectors.transpose(), mean }
    }

    pub fn apply(&self, colour: [u8; 3]) -> [u8; 3] {
        (self.matrix * (Vector3::from(colour).cast() - self.mean)).map(|value| (value + 128.5) as u8).into()
    }
}

/// Takes a colour's grey away.
fn chroma() -> Matrix3<f32> {
    Matrix3::identity() - Matrix3::repeat(1.0 / 3.0)
}

fn moments(colours: &[[u8; 3]]) -> (Vector3<f32>, Matrix3<f32>) {
    let (count, colours) = (colours.len().max(1) as f64, colours.iter().map(|&colour| Vector3::from(colour).cast()));
    let mean = colours.clone().sum::<Vector3<f64>>() / count;
    let covariance = colours.map(|colour| (colour - mean) * (colour - mean).transpose()).sum::<Matrix3<f64>>() / count;
    (mean.cast(), covariance.cast())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn faded() -> Vec<[u8; 3]> {
        let brown = |at: u32| [at % 37, at % 37 + at % 11, at % 37 + at % 13].map(|value| value as u8);
        (0..37 * 11 * 13).map(brown).map(|[red, green, blue]| [120 + red, 90 + green, 60 + blue]).collect()
    }

    #[test]
    fn decorrelated_channels_vary_apart_and_equally() {
        let stretch = Enhancement::decorrelation(&faded());
        let (_, covariance) = moments(&faded().into_iter().map(|colour| stretch.apply(colour)).collect::<Vec<_>>());
        assert!((covariance / SPREAD.powi(2) - Matrix3::identity()).amax() < 0.05, "{covariance}");
    }

    #[test]
    fn contrast_keeps_greys_grey_and_moves_them_apart() {
        let stretch = Enhancement::contrast(&faded());
        let [dark, light] = [[105; 3], [115; 3]].map(|grey| stretch.apply(grey));
        assert!(dark[0].abs_diff(dark[2]) <= 1 && light[0] - dark[0] > 30, "{dark:?} {light:?}");
    }
}
