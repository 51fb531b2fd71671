//! Learns the flat matcher's networks from generated finds, and writes them to `assets/scorers`.
//!
//! `cargo run --release --workspace --example train_flat`

mod course;
mod finds;
mod leaves;
mod truth;

use std::error::Error;
use std::ops::Range;
use std::path::Path;

/// The finds for the sieve and the gauge, and those for the judge. Tests and benchmarks use seeds above these.
const FIRST_FINDS: Range<u64> = 0..360;
const JUDGE_FINDS: Range<u64> = 1000..2600;

fn main() -> Result<(), Box<dyn Error>> {
    let first = course::first_scorers(FIRST_FINDS);
    let judge = course::judge(&course::examples_for_judge(JUDGE_FINDS, &first));
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../assets/scorers");
    for (name, network) in [("sieve", first.sieve), ("gauge", first.gauge), ("judge", judge)] {
        std::fs::write(folder.join(format!("flat-{name}.txt")), network.to_string())?;
    }
    Ok(())
}
