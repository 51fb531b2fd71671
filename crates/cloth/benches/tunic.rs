//! Time and memory to sew a belted, knee-length tunic on the mannequin and bring it to rest.
//!
//! `cargo bench --workspace --bench tunic [-- EDGE_MM…]`

#![allow(clippy::print_stdout)]

use std::error::Error;
use std::time::Instant;

use selvedge_cloth::{DrapeOptions, Fabric, Support, drape, wrap};
use selvedge_geometry::{Progress, peak_megabytes};
use selvedge_mannequin::Mannequin;
use selvedge_pattern::Draft;

/// Coarsest first, since the peak of memory is that of the whole run so far.
const EDGES_MM: [f64; 3] = [20.0, 10.0, 5.0];

fn main() -> Result<(), Box<dyn Error>> {
    let asked: Vec<f64> = std::env::args().filter_map(|argument| argument.parse().ok()).collect();
    let tunic = Draft::template("bocksten-tunic").ok_or("the template is missing")?;
    let (measurements, pose) = wrap::wearer(&tunic);
    let (mannequin, fabric) = (Mannequin::new(&measurements)?, Fabric::named("wool twill")?);
    println!("{} threads", rayon::current_num_threads());
    println!("edge mm  vertices  seconds  peak MB  at rest");
    for &edge_mm in if asked.is_empty() { &EDGES_MM[..] } else { &asked } {
        let (options, began) = (DrapeOptions { edge_m: edge_mm / 1000.0, ..DrapeOptions::default() }, Instant::now());
        let support = Support::Mannequin(&mannequin, &pose);
        let found = drape(tunic.pattern(), support, &fabric, &options, None, &Progress::default(), |_| ())?;
        let (seconds, peak) = (began.elapsed().as_secs_f64(), peak_megabytes().unwrap_or(f64::NAN));
        println!("{edge_mm:7}  {:8}  {seconds:7.1}  {peak:7.0}  {}", found.positions.len(), found.at_rest);
    }
    Ok(())
}
