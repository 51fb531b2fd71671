//! Registration of overlapping scans, by shape and, where shape alone would slide, by colour.
//!
//! Each scan is summed into a pyramid of surfels. Pairs of surfels vote for likely poses, point-to-plane ICP weighted
//! by normal coherence refines them from coarse to fine, and the best is judged by how firmly the overlap holds it.
//! Normals are taken to have no sign, so bare clouds and badly wound meshes need no preparing.

mod deviation;
mod error;
mod fit;
mod grid;
mod icp;
mod level;
mod normal_coherence;
mod pair_feature;
mod pairs;
mod passes;
mod picked;
mod pose_graph;
mod pyramid;
mod register;
mod samples;
mod search;
#[cfg(test)]
mod tests;
mod vote;

pub use deviation::deviation;
pub use error::{AlignError, Role};
pub use fit::Doubt;
pub use grid::Grid;
pub use icp::Stop;
pub use level::normal_of;
pub use passes::{Link, MOST_PASSES, Passes, register_all};
pub use picked::{PickedPose, pose_from_pairs};
pub use register::{MOST_SIZE_RATIO, Registration, Start, register};
pub use samples::area_of_cloud;
