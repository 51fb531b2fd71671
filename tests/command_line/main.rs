//! The whole program, through its command line.
#![allow(clippy::unwrap_used, reason = "helpers of tests fail as tests do")]

mod evaluation;
mod files;
mod fragments;
mod garments;
mod program;
mod released;
mod samples;
mod scans;
