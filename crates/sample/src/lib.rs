//! Weaves a cloth, tears and ages it, and scans and photographs the pieces, whose true places are known.
//!
//! Places on the cloth are in metres from its bottom left corner, seen from the front.

mod cloth;
mod noise;
mod photograph;
mod scanning;
mod tearing;

pub use photograph::{Photograph, Side};
pub use scanning::{Colouring, Pass, SampleScan};
pub use tearing::{Piece, TornCloth};
