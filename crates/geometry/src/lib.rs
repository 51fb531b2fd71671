//! Meshes, clouds, poses, fields, units and spatial queries; progress and cancellation.

mod bounds;
mod field;
mod mesh;
mod point_tree;
mod progress;
pub mod shapes;
mod simplify;
mod surface_tree;
mod unit;
mod wedges;
mod weld;

pub use bounds::Bounds;
pub use field::Field;
pub use mesh::Mesh;
pub use point_tree::{Neighbour, PointTree};
pub use progress::{Cancelled, Progress};
pub use simplify::{Simplified, simplify};
pub use surface_tree::{SurfacePoint, SurfaceTree};
pub use unit::Unit;
pub use wedges::Wedges;
pub use weld::Welding;
