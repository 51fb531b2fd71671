//! Museums' lists and experts' matrices, in the forms that they come in.
#![allow(clippy::unwrap_used, reason = "helpers of tests fail as tests do")]

mod files;
mod matrices;
mod meanings;
