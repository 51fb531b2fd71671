//! Pictures with a mask and a scale, textured scans, and the triangle rasteriser.

pub mod codec;
mod mask;
mod picture;
pub mod profile;
pub mod render;
mod scan;
pub mod srgb;

pub use mask::{Brush, DamagedMask, Frame, Mask, Outline};
pub use picture::{Picture, colour_at, shrunk, size_within};
pub use scan::{Material, Scan, Texture};
