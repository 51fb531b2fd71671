//! Pattern pieces, seams, grain, templates and meshing.
//!
//! Lengths are metres and angles radians. A piece is drawn as seen from its right (outer) side, with y up.

mod check;
mod crossing;
mod draft;
mod edge;
mod edit;
mod error;
mod evidence;
mod fastening;
mod fill;
mod id;
mod layering;
mod mesh;
mod pattern;
mod piece;
mod place;
mod seam;
mod templates;
#[cfg(test)]
mod tests;
mod track;
mod whole;

pub use draft::{Dimension, Draft, DraftError, Measure, Published, ShownOn, Wearer};
pub use edge::{Curve, Edge};
pub use edit::{Corner, Cutting, EditError, Edited, thinned};
pub use error::{PatternError, PieceFault, SeamFault};
pub use evidence::{Evidence, Standing};
pub use fastening::{Belt, Pin, PinnedTo, Spot};
pub use id::{EdgeId, Ids, PieceId, SeamId};
pub use mesh::{MeshedPiece, MeshedPin, MeshedSeam, PatternMesh, Tie, VERTEX_LIMIT};
pub use pattern::Pattern;
pub use piece::{FoldLine, Piece, Slit};
pub use place::{BodyPlace, Level, Place, Site};
pub use seam::{Pleat, Seam, Side, Stretch};
pub use track::Track;
