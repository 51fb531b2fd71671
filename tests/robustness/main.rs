//! Bad files, any order of edits, kills, failing disks and cancelling: no panic, no hang, nothing lost.
//!
//! The trials are seeded. `SELVEDGE_EFFORT=100` runs a hundred times as many, and `SELVEDGE_SEED=N` runs others.
#![allow(clippy::unwrap_used, reason = "helpers of tests fail as tests do")]

mod cancels;
#[cfg(unix)]
mod disks;
mod edits;
mod find;
mod kills;
mod mutate;
mod parsers;
mod round_trips;
mod samples;

use std::path::Path;
use std::process::Command;

fn setting(name: &str) -> Option<u64> {
    std::env::var(name).ok().map(|text| text.parse().unwrap())
}

/// A source of chance for each trial. There are `usual` of them, at the usual effort.
fn trials(usual: u64) -> impl ExactSizeIterator<Item = fastrand::Rng> {
    let (count, seed) = (usual * setting("SELVEDGE_EFFORT").unwrap_or(1), setting("SELVEDGE_SEED").unwrap_or(0));
    (0..count as usize).map(move |trial| fastrand::Rng::with_seed(seed << 32 | trial as u64))
}

/// The built program in a folder. The arguments are split at spaces.
fn program(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_selvedge"));
    command.args(arguments.split_whitespace()).current_dir(folder);
    command
}

/// The names in a folder, in order.
fn names_in(folder: &Path) -> Vec<String> {
    let entries = std::fs::read_dir(folder).unwrap();
    let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().to_string_lossy().into_owned()).collect();
    names.sort();
    names
}
