//! Fabrics, arranging, sewing, draping and swatch tests.
//!
//! Lengths are metres. Y is up, and a body faces +Z.

mod crossings;
mod drape;
mod error;
mod fabric;
mod lanes;
mod obstacle;
mod solver;
pub mod swatch;
pub mod wrap;

pub use drape::{Drape, DrapeOptions, DrapedPiece, Frame, Hand, Previous, Support, Tug, drape};
pub use error::DrapeError;
pub use fabric::{Fabric, FabricError};
use obstacle::Obstacle;
pub use wrap::{t_bar_for, table_for};

/// In m/s².
pub const GRAVITY: f64 = 9.81;
