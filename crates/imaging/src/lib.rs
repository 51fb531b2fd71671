//! Pictures with a mask and a scale, textured scans, and the triangle rasteriser.

pub mod render;
mod scan;

pub use scan::{Material, Scan, Texture};
