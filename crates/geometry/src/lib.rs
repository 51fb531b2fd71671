//! Meshes, clouds, poses, fields, units and spatial queries; progress and cancellation.

mod bounds;
mod faces;
mod field;
mod grouped;
mod memory;
mod mesh;
mod plane;
mod point_tree;
mod progress;
mod sampling;
mod selection;
pub mod shapes;
mod simplify;
mod support;
mod surface_tree;
mod tiles;
mod unit;
mod wedges;
mod weld;

pub use bounds::Bounds;
pub use faces::{SplitError, split_faces};
pub use field::Field;
pub use grouped::grouped;
pub use memory::peak_megabytes;
pub use mesh::Mesh;
pub use plane::Plane;
pub use point_tree::{Neighbour, PointTree};
pub use progress::{Cancelled, Progress};
pub use sampling::{DEVIATIONS_PER_MEDIAN, Sample, median, spread};
pub use selection::Selection;
pub use simplify::{Simplified, simplify};
pub use support::{Support, find_support};
pub use surface_tree::{SurfacePoint, SurfaceTree};
pub use unit::Unit;
pub use wedges::Wedges;
pub use weld::Welding;
