//! The colours of a cloth: what they are, how they have faded, and what they may have been.

mod clusters;
mod dyes;
mod fading;

pub use dyes::{Dyeing, Swatch, palette, recolour};
pub use fading::{Evening, Hues};

use selvedge_imaging::{Colour, Mask, Picture};

const SAMPLES: u64 = 4000;
/// A sample is the mean of a square that reaches this share of the cloth's side, so that a thread's shadow is no dye.
const SAMPLE_REACH: f64 = 0.003;

/// Spread evenly over the cloth, but clear of its edge, where the backdrop shows through.
fn samples(picture: &Picture, cloth: &Mask) -> Vec<Colour> {
    let reach = (SAMPLE_REACH * (cloth.area() as f64).sqrt()).ceil() as u32;
    let inner = Some(cloth.eroded(reach + 1)).filter(|inner| inner.area() > 0);
    let (cloth, reach) = inner.as_ref().map_or((cloth, 0), |inner| (inner, reach));
    let (mut random, area) = (fastrand::Rng::with_seed(0), cloth.area());
    let mean = |(x, y): (u32, u32)| {
        let span = |along: u32, side: u32| along.saturating_sub(reach)..(along + reach + 1).min(side);
        let square = span(y, picture.height()).flat_map(|y| span(x, picture.width()).map(move |x| (x, y)));
        let sum: nalgebra::Vector4<f32> = square.map(|at| Colour::from(picture[at].0.map(f32::from)).push(1.0)).sum();
        sum.xyz() / sum.w
    };
    cloth.pixels().filter(|_| random.u64(..area) < SAMPLES).map(mean).collect()
}
