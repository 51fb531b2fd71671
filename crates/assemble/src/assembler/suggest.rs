//! What is left for the expert to look at.

use std::collections::HashMap;

use selvedge_geometry::{Cancelled, Progress};

use super::merger::at;
use super::run::Run;
use crate::Join;
use crate::join::probability;

/// One this likely is shown however many others its pieces have.
const ALWAYS_SHOWN: f64 = 0.1;
/// A proposal that collides with the joins made is right only if one of those is wrong, which is about this rare.
/// One that would rearrange its own group is rarer still.
const OVERRULED_LOG_ODDS: f64 = -4.0;

pub fn ranked(run: &mut Run, each: usize, progress: &Progress) -> Result<Vec<Join>, Cancelled> {
    let mut all = Vec::new();
    for (index, log_odds) in run.ranking(true, progress)? {
        let Some(merger) = run.merger(index) else { continue };
        all.extend(merger.explained().map(|join| {
            let bent = |piece: usize| merger.bends.iter().find(|one| one.0 == piece).copied();
            let placed = |piece: usize| bent(piece).unwrap_or((piece, run.layout.poses[piece]));
            let a_from_b = at(&[join.a, join.b].map(placed), &merger.motion);
            Join { a_from_b, probability: probability(log_odds), ..join }
        }));
    }
    for (index, join) in run.bench.proposals.iter().enumerate() {
        let is_within = run.layout.are_together(join.a, join.b);
        let is_made =
            is_within && join.is_near(&run.layout.a_from_b(join.a, join.b), 2.0 * run.bench.matcher.tolerance());
        if run.merger(index).is_none() && !is_made && !run.is_rejected(join) && !run.is_forbidden(join) {
            let overruled = OVERRULED_LOG_ODDS * if is_within { 2.0 } else { 1.0 };
            all.push(Join { probability: probability(join.log_odds().min(0.0) + overruled), ..join.clone() });
        }
    }
    all.sort_by(|one, other| other.probability.total_cmp(&one.probability));

    let (mut shown, mut counts) = (Vec::<Join>::new(), vec![0; run.layout.poses.len()]);
    let mut of_pair = HashMap::<_, Vec<usize>>::new();
    for join in all {
        let join = if join.a < join.b { join } else { join.reversed() };
        let earlier = of_pair.entry([join.a, join.b]).or_default();
        let is_new = !earlier.iter().any(|&index| shown[index].is_near(&join.a_from_b, run.bench.matcher.tolerance()));
        if is_new && (counts[join.a].min(counts[join.b]) < each || join.probability >= ALWAYS_SHOWN) {
            earlier.push(shown.len());
            [join.a, join.b].into_iter().for_each(|piece| counts[piece] += 1);
            shown.push(join);
        }
    }
    Ok(shown)
}
