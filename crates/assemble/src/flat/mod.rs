//! The matcher for photographs and flattened scans.
//!
//! Pairs are shortlisted, their outlines searched for stretches of one shape, and each guess fitted by ICP across the
//! gap. A quick network sifts the fits by outline and grain, and a second judges the best by picture and threads too.

mod continuity;
mod corners;
mod curve;
mod face;
mod fingerprint;
mod fit;
mod in_line;
mod judge;
mod kept;
mod lessons;
mod looks;
mod matcher;
mod motion;
mod opposite;
mod pair;
mod piece;
mod plane;
mod pressing;
mod profile;
mod propose;
pub mod reference;
mod rim;
mod search;
mod shape;
mod shortlist;
mod sides;
mod spectrum;
mod survey;
mod tally;
mod threads;
mod view;

pub use judge::Scorers;
pub use lessons::Lesson;
pub use matcher::FlatMatcher;
pub use piece::{Back, Piece, PieceError, Source};
