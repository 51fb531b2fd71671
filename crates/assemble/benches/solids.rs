//! Times the assembling of worn vessels, slabs and sculptures, mixed: `cargo bench --workspace --bench solids`.
#![allow(clippy::print_stdout)]

use std::error::Error;
use std::time::Instant;

use rayon::prelude::*;
use selvedge_align::Start;
use selvedge_assemble::solid::{Piece, SolidMatcher, join};
use selvedge_assemble::{AssembleOptions, Assembler, Join, Pose};
use selvedge_geometry::{Progress, peak_megabytes};
use selvedge_sample::solids::{Form, SolidOptions, SolidWear, break_object};

const PIECES_AN_OBJECT: usize = 10;

fn object(number: usize) -> SolidOptions {
    let forms =
        [(Form::Vessel, 70.0, 7.0), (Form::Slab, 100.0, 18.0), (Form::Vessel, 65.0, 8.0), (Form::Sculpture, 55.0, 0.0)];
    let (form, size_mm, wall_mm) = forms[number % forms.len()];
    let (seed, pieces, wear) = (number as u64, PIECES_AN_OBJECT, SolidWear::WORN);
    SolidOptions { seed, form, size_mm, wall_mm, pieces, wear, ..SolidOptions::default() }
}

fn assemble(objects: usize) -> Result<(), Box<dyn Error>> {
    let (mut pieces, mut truths, mut seconds) = (Vec::new(), Vec::new(), 0.0);
    for number in 0..objects {
        let (fragments, began) = (break_object(&object(number)), Instant::now());
        pieces.extend(fragments.par_iter().map(|one| Piece::describe(&one.scan)).collect::<Result<Vec<_>, _>>()?);
        seconds += began.elapsed().as_secs_f64();
        truths.extend(fragments.iter().map(|one| (number, one.object_from_scan)));
    }
    let (began, progress) = (Instant::now(), Progress::default());
    let assembler = Assembler::new(SolidMatcher::new(pieces, &progress)?, &progress)?;
    let assembly = assembler.assemble(&[], &AssembleOptions::default(), &progress)?;
    seconds += began.elapsed().as_secs_f64();
    let is_right = |join: &&Join| {
        let ((one, a), (other, b)) = (truths[join.a], truths[join.b]);
        one == other && join.is_near(&a.inv_mul(&b), 0.003)
    };
    println!(
        "{:>4} pieces of {objects:>2} objects: {seconds:>6.1} s, {} MB at the peak; {} groups, {} of {} joins right",
        truths.len(),
        peak_megabytes().map_or("?".into(), |peak| format!("{peak:.0}")),
        assembly.places.iter().map(|place| place.group + 1).max().unwrap_or(0),
        assembly.joins.iter().filter(is_right).count(),
        assembly.joins.len(),
    );
    Ok(())
}

/// From the two meshes, with nothing prepared.
fn snap() -> Result<(), Box<dyn Error>> {
    let halves = break_object(&SolidOptions { pieces: 2, size_mm: 40.0, ..object(0) });
    let start =
        Pose::translation(0.003, 0.002, -0.003) * halves[0].object_from_scan.inv_mul(&halves[1].object_from_scan);
    let began = Instant::now();
    let (fixed, moving) = rayon::join(|| Piece::describe(&halves[0].scan), || Piece::describe(&halves[1].scan));
    let seating = join(&moving?, &fixed?, Start::From(start), &Progress::default())?;
    println!("a snap from cold: {:.0} ms, confident: {}", 1e3 * began.elapsed().as_secs_f64(), seating.confident);
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    snap()?;
    [2, 20].into_iter().try_for_each(assemble)
}
