//! Filling losses, evening out fading and recolouring.

mod canvas;
mod carry;
mod colour;
mod fill;
mod lines;
mod membrane;
mod repeats;
mod symmetry;
mod synthesis;

pub use carry::{Carrying, Laid, carry};
pub use colour::{Dyeing, Evening, Hues, Swatch, palette, recolour};
pub use fill::{FillError, FillOptions, Filled, Guidance, fill};
pub use lines::Line;
pub use symmetry::{Lattice, Mirror, Regularity, regularity};
