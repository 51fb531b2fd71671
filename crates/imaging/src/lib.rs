//! Pictures with a mask and a scale, textured scans, and the triangle rasteriser.

mod scan;

pub use scan::{Material, Scan, Texture};
