//! Learns the flat matcher's two networks from generated finds, and writes them to `assets/scorers`.
//!
//! `cargo run --release -p selvedge-assemble --example train_flat`

mod course;
mod finds;
mod leaves;
mod truth;

use std::error::Error;
use std::path::Path;

use rayon::prelude::*;
use selvedge_assemble::flat::{Back, FlatMatcher};
use selvedge_geometry::Progress;

use self::truth::Case;

/// Tests and benchmarks use seeds above these.
const FINDS: u64 = 640;

fn main() -> Result<(), Box<dyn Error>> {
    let prepare = |case: Case| {
        let (pieces, truth) = case.described(Back::Never);
        FlatMatcher::unsurveyed(&pieces, &Progress::default()).map(|matcher| (matcher, truth))
    };
    let cases = (0..FINDS).into_par_iter().filter_map(|seed| Case::new(&finds::options(seed).ok()?).ok());
    let finds = cases.map(prepare).collect::<Result<Vec<_>, _>>()?;
    let first = course::first_scorers(&finds[..finds.len() / 2])?;
    let judge = course::judge(&course::examples_for_judge(finds, &first)?);
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../assets/scorers");
    for (name, network) in [("sieve", first.sieve), ("gauge", first.gauge), ("judge", judge)] {
        std::fs::write(folder.join(format!("flat-{name}.txt")), network.to_string())?;
    }
    Ok(())
}
