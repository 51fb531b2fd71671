//! The operations that only the window offers, and how results go out of date.
#![allow(clippy::unwrap_used, reason = "helpers of tests fail as tests do")]

mod bench;
mod catalogue;
mod evaluating;
mod exhibits;
mod garments;
mod imaging;
mod laying;
mod marks;
mod photographs;
mod restoring;
mod scans;
mod table;
mod tailoring;
mod unfolding;
mod weaves;
