//! Pictures with a mask and a scale, textured scans, and the triangle rasteriser.

pub mod codec;
pub mod collage;
mod cut_out;
mod enhance;
pub mod fourier;
mod grid;
pub mod lab;
mod mask;
mod picture;
pub mod profile;
mod rectify;
mod reduce;
mod register;
pub mod render;
mod scan;
pub mod srgb;
mod unused_texels;

pub use cut_out::{CutOut, cut_out};
pub use enhance::Enhancement;
pub use grid::{Blend, Colour, Grid};
pub use mask::{Brush, DamagedMask, Frame, Mask, Outline};
pub use picture::{Picture, colour_at, drawn, shrunk, size_within};
pub use rectify::{Rectification, TiltError};
pub use reduce::{ReduceError, reduced};
pub use register::{Faces, RegisterError, Registration, register};
pub use scan::{Material, Scan, Texture};
