//! Finds joins between fragments, and assembles them.
//!
//! A [`Matcher`] knows one kind of fragment, and proposes joins. The one [`Assembler`] turns those proposals and the
//! expert's verdicts into groups.

mod assembler;
pub mod flat;
mod join;
mod matcher;
pub mod network;
mod ranking;
pub mod solid;
pub mod tiles;
mod verdict;

pub use assembler::{AssembleOptions, Assembler, Assembly, Place, Snapped};
pub use join::{Cue, CueKind, InLine, Join, Pose, Spot};
pub use matcher::{Ball, Matcher, Push};
pub use verdict::Verdict;
