//! Times the work on a cube of 512 × 512 pixels and 200 bands: `cargo bench --workspace --bench spectra`.
#![allow(clippy::print_stdout)]

#[path = "../tests/spectra/cloth.rs"]
mod cloth;

use std::error::Error;
use std::time::Instant;

use selvedge_geometry::{Progress, peak_megabytes};
use selvedge_imaging::Mask;
use selvedge_spectra::{Cleaning, Example, NoiseFraction, Stain, classify, signatures, true_colour};

const SIDE: u32 = 512;

fn timed<T>(name: &str, work: impl FnOnce() -> T) -> T {
    let (began, result) = (Instant::now(), work());
    println!("{name:36}{:7.3} s", began.elapsed().as_secs_f64());
    result
}

fn main() -> Result<(), Box<dyn Error>> {
    let cloth = cloth::Cloth { size: (SIDE, SIDE), bands: 200, ..cloth::Cloth::new(0) };
    let (cube, marked, progress) = (cloth.cube(), cloth.around_stain(1.2), Progress::default());
    let all = cube.measured();
    timed("true colour", || true_colour(&cube));
    let fraction = timed("minimum noise fraction", || NoiseFraction::of(&cube, &all, &progress))?;
    timed("drop a component", || Cleaning::by_dropping(&cube, (&fraction, &[1]), (&all, &marked), &progress))?;
    let stain = timed("learn a marked stain", || Stain::find(&cube, &all, &marked, &progress))?;
    timed("subtract it", || Cleaning::by_subtracting(&cube, &stain, &progress))?;
    timed("blend from clean bands", || Cleaning::by_blending(&cube, &stain, None, &progress))?;
    let example =
        |fibre| Example::of(&cube, &Mask::from_fn(SIDE, SIDE, |x, y| y < 9 && cloth.fibre(x) == fibre), fibre);
    let examples: Vec<_> = (0..3).filter_map(example).collect();
    timed("classify three fibres", || classify(&cube, &all, &examples, &progress))?;
    timed("signatures for grouping", || signatures(&cube, &all));
    println!("peak memory {:.0} MB", peak_megabytes().unwrap_or(f64::NAN));
    Ok(())
}
