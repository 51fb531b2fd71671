//! The operations that only the window offers, and how results go out of date.
#![allow(clippy::unwrap_used, reason = "helpers of tests fail as tests do")]

mod bench;
mod catalogue;
mod garments;
mod marks;
mod photographs;
mod scans;
mod table;
mod weaves;
