//! Fits the solid matcher's scorers to generated finds, and writes them into `assets/scorers`.
//!
//! `cargo run --release --workspace --example train_solids`
#![allow(clippy::print_stdout)]

use std::error::Error;
use std::path::Path;

use rayon::prelude::*;
use selvedge_assemble::network::{Example, Network, Schooling};
use selvedge_assemble::solid::{Answer, Lessons, Piece, SolidMatcher};
use selvedge_geometry::Progress;
use selvedge_sample::solids::{SolidFragment, SolidOptions, break_object};

/// The first finds teach a rough ranking of trials, which chooses what to finish in the rest. The last are not learned
/// from, and show whether the odds are honest.
const FINDS: [std::ops::Range<u64>; 3] = [1000..1014, 1014..1140, 1140..1154];

/// One object, and a few pieces of another like it.
fn find(seed: u64) -> Result<(SolidMatcher, Vec<Answer>), Box<dyn Error>> {
    let options = SolidOptions::varied(seed);
    let stranger = SolidOptions { seed: seed + 1_000_000, pieces: 3, size_mm: options.size_mm * 0.6, ..options };
    let objects = [break_object(&options), if seed.is_multiple_of(2) { break_object(&stranger) } else { Vec::new() }];
    let fragments: Vec<(usize, &SolidFragment)> =
        (0..2).flat_map(|at| objects[at].iter().map(move |one| (at, one))).collect();
    let pieces = fragments.par_iter().map(|(_, fragment)| Piece::describe(&fragment.scan)).collect::<Result<_, _>>()?;
    let answer = |&(object, fragment): &(usize, &SolidFragment)| Answer {
        object,
        object_from_scan: fragment.object_from_scan,
        places: fragment.scan.points().zip(fragment.is_broken.iter().copied()).collect(),
    };
    Ok((SolidMatcher::new(pieces, &Progress::default())?, fragments.iter().map(answer).collect()))
}

fn learn(lessons: &mut Lessons, seeds: std::ops::Range<u64>, ranker: Option<&Network>) -> Result<(), Box<dyn Error>> {
    for seed in seeds {
        let (matcher, answers) = find(seed)?;
        lessons.learn_from(&matcher, &answers, ranker);
    }
    Ok(())
}

fn show_calibration(network: &Network, examples: &[Example]) {
    let probabilities: Vec<f32> =
        examples.iter().map(|one| 1.0 / (1.0 + (-network.log_odds(&one.inputs)).exp())).collect();
    for bounds in [0.0, 0.01, 0.1, 0.5, 0.9, 0.99, 1.01].windows(2) {
        let within = || examples.iter().zip(&probabilities).filter(|(_, said)| (bounds[0]..bounds[1]).contains(*said));
        let all: f32 = within().map(|(one, _)| one.weight).sum();
        let said = within().map(|(one, said)| one.weight * said).sum::<f32>() / all;
        let right = within().map(|(one, _)| one.weight * f32::from(one.is_right)).sum::<f32>() / all;
        println!("  {all:>8.0} given {said:.3}: {right:.3} are so");
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let ([first, rest, unseen], [mut lessons, mut test]) = (FINDS, [(); 2].map(|()| Lessons::default()));
    let quick = Schooling { hidden: vec![24, 12], members: 1, epochs: 20, decay: 0.1, noise: 0.15, reading: vec![] };
    let careful = Schooling { hidden: vec![32, 16], members: 4, epochs: 40, decay: 0.3, noise: 0.25, reading: vec![] };
    learn(&mut lessons, first, None)?;
    let ranker = Network::learn(&lessons.trials, &quick);
    learn(&mut lessons, rest, Some(&ranker))?;
    learn(&mut test, unseen, Some(&ranker))?;
    for (name, examples, test, schooling) in [
        ("trial", &lessons.trials, &test.trials, &quick),
        ("fit", &lessons.fits, &test.fits, &careful),
        ("surface", &lessons.surfaces, &test.surfaces, &quick),
    ] {
        let network = Network::learn(examples, schooling);
        println!("{name}, from {} examples:", examples.len());
        show_calibration(&network, test);
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../../assets/scorers/solid-{name}.txt"));
        std::fs::write(path, format!("# Written by the example train_solids.\n{network}"))?;
    }
    Ok(())
}
