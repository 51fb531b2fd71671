//! The operations that users ask for, one module each. The window and the command line both call these.
//!
//! An operation reads a snapshot through a [`Work`], and returns an edit for its caller to apply.

mod arrays;
mod cache;
pub mod captures;
pub mod catalogue;
pub mod chart;
pub mod crop;
mod derived;
pub mod describe;
pub mod dossier;
pub mod drape;
mod error;
pub mod evaluate;
pub mod evidence;
pub mod exhibit;
pub mod export;
pub mod fabric;
pub mod flat;
pub mod flatten;
pub mod group;
pub mod import;
pub mod input;
pub mod laying;
pub mod marks;
pub mod open_out;
pub mod outfit;
pub mod photograph;
pub mod pick;
pub mod placement;
pub mod projects;
pub mod register;
pub mod restore;
pub mod rti;
pub mod sample;
pub mod scale;
pub mod scan;
pub mod sheet;
pub mod spectra;
pub mod split;
pub mod still;
pub mod support;
pub mod table;
pub mod tailoring;
pub mod ties;
pub mod unfolding;
mod wall;
pub mod weave;
pub mod wording;
mod work;

pub use cache::{Cache, Footprint};
pub use error::{Result, WorkError};
pub use work::{Work, default_author};
