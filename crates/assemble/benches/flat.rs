//! Times and scores the assembling of generated cloth: `cargo bench --workspace --bench flat`.
#![allow(clippy::print_stdout)]

#[path = "../examples/train_flat/finds.rs"]
mod finds;
#[path = "../examples/train_flat/leaves.rs"]
mod leaves;
#[path = "../examples/train_flat/truth.rs"]
#[allow(dead_code)]
mod truth;

use std::error::Error;
use std::time::Instant;

use rayon::prelude::*;
use selvedge_assemble::flat::{Back, FlatMatcher};
use selvedge_assemble::{AssembleOptions, Assembler, InLine, Join, Matcher, Verdict};
use selvedge_geometry::Progress;
use selvedge_sample::{ClothOptions, Find, FindOptions, Wear};

use self::truth::{Case, Truth};

/// Seeds that the networks did not learn from.
const FIRST_SEED: u64 = 2_000_000;
/// No constant was fitted to these.
const CALIBRATING_SEEDS: std::ops::Range<u64> = 2_000_100..2_000_160;
const BANDS: [f64; 5] = [0.2, 0.5, 0.8, 0.95, 1.0];

fn main() -> Result<(), Box<dyn Error>> {
    let (progress, options) = (Progress::default(), AssembleOptions::default());
    println!(
        "wear    pieces  describe s  prepare s  match s  assemble ms  verdict ms  snap ms  in line s  made  right"
    );
    let sizes = [("worn", Wear::WORN, 25, 1), ("buried", Wear::BURIED, 54, 3), ("worn", Wear::WORN, 425, 10)];
    for (name, wear, pieces, cloths) in sizes {
        let mut recipe =
            FindOptions { seed: FIRST_SEED, pieces, wear, missing: 0.15, px_per_cm: [60.0; 2], ..Default::default() };
        recipe.set_cloths(cloths, ClothOptions::varied)?;
        let (case, find) = (Case::new(&recipe)?, Find::new(&recipe, &progress)?);
        let mut clock = Instant::now();
        let mut lap = || std::mem::replace(&mut clock, Instant::now()).elapsed().as_secs_f64();
        let ((described, truth), describe) = (case.described(Back::Alike).ok_or("a piece is too small")?, lap());
        let (matcher, prepare) = (FlatMatcher::new(described, &progress)?, lap());
        let (assembler, matching) = (Assembler::new(matcher, &progress)?, lap());
        let (assembly, assemble) = (assembler.assemble(&[], &options, &progress)?, 1e3 * lap());
        let Join { a, b, a_from_b, .. } = *assembly.joins.first().ok_or("nothing was joined")?;
        let (_, verdict) =
            (assembler.assemble(&[Verdict::Accepted { a, b, a_from_b }], &options, &progress)?, 1e3 * lap());
        let (_, snap) = (assembler.snap(&[(a, Default::default())], &[(b, a_from_b)]), 1e3 * lap());
        let (_, in_line) = (assembler.matcher().in_line(&progress)?, lap());

        let right: Vec<_> = assembly.joins.iter().filter(|join| truth.error(join) <= 1.0).collect();
        let seams: Vec<_> = find.joins.iter().filter(|seam| seam.seam_m > 0.3 * recipe.piece_size_m).collect();
        let made = seams
            .iter()
            .filter(|seam| right.iter().any(|join| [join.a.min(join.b), join.a.max(join.b)] == [seam.a, seam.b]));
        let (made, right) =
            (made.count() as f64 / seams.len() as f64, right.len() as f64 / assembly.joins.len() as f64);
        println!(
            "{name:<7} {pieces:>6} {describe:>11.2} {prepare:>10.2} {matching:>8.2} {assemble:>12.0} {verdict:>11.0} {snap:>8.1} {in_line:>10.2} {made:>5.2} {right:>6.2}"
        );
    }

    let shown = |seed: u64| {
        let (pieces, truth) = Case::new(&finds::options(seed).ok()?).ok()?.described(Back::Alike)?;
        let assembler = Assembler::new(FlatMatcher::new(pieces, &progress).ok()?, &progress).ok()?;
        let (assembly, matcher) = (assembler.assemble(&[], &options, &progress).ok()?, assembler.matcher());
        let join = |join: &Join| (join.probability, truth.error(join) <= 1.0);
        let line = |line: &InLine| (line.probability, is_right(line, matcher, &truth));
        let joins: Vec<_> = assembly.joins.iter().chain(&assembly.suggestions).map(join).collect();
        Some((joins, matcher.in_line(&progress).ok()?.iter().map(line).collect::<Vec<_>>()))
    };
    let (joins, lines): (Vec<_>, Vec<_>) = CALIBRATING_SEEDS.into_par_iter().filter_map(shown).unzip();
    print_calibration("joins", &joins.concat());
    print_calibration("lines", &lines.concat());
    Ok(())
}

/// Within 0.3 radians, and 0.3 of a piece's radius across the threads.
fn is_right(line: &InLine, matcher: &FlatMatcher, truth: &Truth) -> bool {
    let Some(a_from_b) = truth.a_from_b(line.a, line.b) else { return false };
    let ([a, b], ours) = ([line.a, line.b].map(|piece| matcher.ball(piece)), line.along.xy());
    let theirs = a_from_b.transform_vector(&(line.a_from_b.inverse() * line.along).xy()).normalize();
    let truly = (a_from_b.transform_point(&b.centre.xy()) - a.centre.xy()).perp(&(ours + theirs).normalize());
    let offered = (line.a_from_b * b.centre - a.centre).xy().perp(&ours);
    ours.angle(&theirs) < 0.3 && (truly - offered).abs() < 0.3 * a.radius
}

/// From each one's probability, and whether it is right.
fn print_calibration(name: &str, shown: &[(f64, bool)]) {
    println!("\nshown at  {name}  right");
    for band in BANDS.windows(2) {
        let within: Vec<_> = shown.iter().filter(|one| one.0 > band[0] && one.0 <= band[1]).collect();
        let (mean, right) =
            (within.iter().map(|one| one.0).sum::<f64>(), within.iter().filter(|one| one.1).count() as f64);
        if !within.is_empty() {
            println!("{:>8.2} {:>6} {:>6.2}", mean / within.len() as f64, within.len(), right / within.len() as f64);
        }
    }
}
