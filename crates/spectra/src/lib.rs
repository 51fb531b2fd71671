//! Hyperspectral cubes: their colours, their noise fractions, stains taken out of them, and the fibres that they show.

mod cleaning;
mod colour;
mod cube;
mod error;
mod fibres;
mod linear;
mod noise_fraction;
mod signature;
mod stain;

pub use cleaning::Cleaning;
pub use colour::{stretched, thirds_as_colour, true_colour};
pub use cube::{Bands, Cube, mean_row};
pub use error::SpectraError;
pub use fibres::{Example, Fibres, classify};
pub use noise_fraction::NoiseFraction;
pub use signature::signatures;
pub use stain::Stain;
