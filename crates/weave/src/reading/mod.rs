//! What can be read once the threads are followed: the binding, and the yarn.

mod crossings;
mod decode;
mod stripes;
mod threading;
mod yarn;

pub use self::decode::{grain_agreement, read_binding};
pub use self::stripes::are_stripes;
pub use self::yarn::{diameter_px, spins};
