//! Joins solid fragments, which keep their shape and meet face to face: sherds, frescoes, reliefs, mineralised cloth.
//!
//! Frames along the edges and points of the faces vote for poses. Contact ICP seats each, with normals coherent in two
//! senses: opposed across the break, and running on over the original surface. A fitted model weighs what it finds.

mod anchor;
mod body;
mod contact;
mod continuity;
mod crease;
mod edge;
mod error;
mod evidence;
mod feature;
mod fit;
mod icp;
mod lessons;
mod level;
mod maps;
mod matcher;
mod meeting;
mod nearby;
mod outside;
mod pair;
mod piece;
mod reference;
mod rim;
mod sampled;
mod scorer;
mod search;
mod shortlist;
mod skin;
mod snap;
mod surfaces;
mod surfel;
mod vote;
mod wall;

pub use error::SolidError;
pub use lessons::{Answer, Lessons};
pub use maps::{SeamMaps, seam_maps};
pub use matcher::SolidMatcher;
pub use pair::{Seating, join};
pub use piece::{Mark, Piece};
pub use reference::{Placing, place_on};
pub use sampled::is_solid;
pub use surfaces::{Surfaces, surfaces};
pub use surfel::Surface;
