//! The whole program, through its command line.
#![allow(clippy::unwrap_used, reason = "helpers of tests fail as tests do")]

mod dossier;
mod evaluation;
mod exhibits;
mod files;
mod fragments;
mod garments;
mod imaging;
mod imaging_files;
mod laying;
mod manual;
mod program;
mod released;
mod restoring;
mod samples;
mod scans;
mod tiles;
mod unfolding;
