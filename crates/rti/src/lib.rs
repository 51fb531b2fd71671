//! Normals and albedo from photographs under known lights.
//!
//! Lights and normals have x to the right of the picture, y to its top and z towards the camera, as `.lp` files have.

mod calibration;
mod error;
mod fit;
mod heights;
mod relight;
mod shot;
mod solve;
mod surface;

pub use error::RtiError;
pub use relight::{Light, Shading};
pub use shot::{Shot, Tone};
pub use solve::{MOST_LIGHTS, Solved, solve};
pub use surface::Surface;
