//! Lays surfaces flat at true scale, cutting them where they must be cut.

mod arap;
mod arrange;
mod cut;
mod error;
mod fans;
mod flatten;
mod heights;
mod laplacian;
mod lay_out;
mod overlap;
mod patch;
mod picture;
mod rest;
mod sew;
mod strain;
#[cfg(test)]
mod tests;
mod turns;

pub use error::UnfoldError;
pub use flatten::{FlatPiece, FlattenOptions, Flattening, MOST_TRIANGLES, flatten};
pub use heights::heights;
pub use picture::{FlatPicture, MOST_PIXELS, picture};

/// A place, a step or a turn in the plane.
type Planar = nalgebra::Complex<f64>;
