//! Times whole evaluations, with sensitivity and each expert's own ranking: `cargo bench --workspace --bench panel`.
#![allow(clippy::print_stdout)]

use std::time::Instant;

use selvedge_ahp::{ComparisonError, Comparisons, Criterion, Opinion, Study, nearest_on_scale};

/// Every criterion compares `width` things, and every expert answers every pair.
fn criterion(width: usize, depth: usize, experts: usize) -> Result<Criterion, ComparisonError> {
    let opinion = |expert: usize| {
        let mut comparisons = Comparisons::unanswered(width)?;
        for (a, b) in comparisons.pairs() {
            comparisons.set(a, b, nearest_on_scale((2.0 * ((3 * a + 5 * b + 7 * expert) as f64).sin()).exp()));
        }
        Ok(Opinion { expert: Some(expert), comparisons })
    };
    let children = (0..width).filter(|_| depth > 0).map(|_| criterion(width, depth - 1, experts));
    let (children, opinions) =
        (children.collect::<Result<_, _>>()?, (0..experts).map(opinion).collect::<Result<_, _>>()?);
    Ok(Criterion { children, opinions, ..Criterion::default() })
}

fn main() -> Result<(), ComparisonError> {
    println!("{:>8} {:>6} {:>7} {:>8}", "criteria", "rivals", "experts", "ms");
    for (width, experts) in [(4, 2), (4, 20), (15, 2), (15, 100)] {
        let names = |count| vec![String::new(); count];
        let study = Study { alternatives: names(width), experts: names(experts), goal: criterion(width, 2, experts)? };
        let began = Instant::now();
        let criteria = study.evaluate().criteria.len();
        println!("{criteria:>8} {width:>6} {experts:>7} {:>8.1}", 1e3 * began.elapsed().as_secs_f64());
    }
    Ok(())
}
