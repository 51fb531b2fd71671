//! Weaves cloths, tears and ages them, and photographs and scans the pieces, whose true places are known.
//!
//! Places on a cloth are in metres from its bottom left corner, seen from the front. The warp runs along y.
//! Everything follows from a seed, and a piece is drawn only when it is asked for.

mod ageing;
mod cloth;
mod crumpling;
mod design;
mod drawing;
mod extent;
mod find;
mod loom;
mod noise;
mod options;
mod photograph;
mod piece;
mod scanning;
pub mod solids;
mod swatch;
mod tearing;
mod threads;
mod wear;
mod weave;

pub use cloth::{Cloth, ClothOptions};
pub use design::Decoration;
pub use find::{Find, Join};
pub use options::{FindOptions, SampleError};
pub use photograph::View;
pub use piece::{Piece, Side};
pub use scanning::{Colouring, Pass, SampleScan};
pub use swatch::{Swatch, swatch};
pub use tearing::Tearing;
pub use wear::Wear;
pub use weave::{Binding, Spin, Weave, Yarn};

/// In sRGB, from 0 to 255.
type Colour = nalgebra::Vector3<f32>;
