//! The operations that only the window offers, and how results go out of date.
#![allow(clippy::unwrap_used, reason = "helpers of tests fail as tests do")]

mod bench;
mod garments;
mod photographs;
mod scans;
