//! Three doubtful mergers that close a loop are each likelier than they seem alone.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::layout::Layout;
use super::merger::Merger;
use crate::Pose;

/// The log odds against a loop's closing by chance.
const CLOSURE: f64 = 4.0;
/// Errors add up round a loop.
const SLACK_IN_TOLERANCES: f64 = 1.5;
/// Mergers below these log odds would add next to nothing.
const LEAST_LOG_ODDS: f64 = -5.0;

/// What the best loop through a third group adds to each merger's log odds.
pub fn gains(layout: &Layout, mergers: &[&Merger], tolerance: f64) -> Vec<f64> {
    let groups = |merger: &Merger| [merger.joins[0].a, merger.joins[0].b].map(|piece| layout.group_of[piece]);
    let mut links = BTreeMap::<[usize; 2], Vec<(Pose, f64)>>::new();
    for merger in mergers.iter().filter(|merger| merger.log_odds > LEAST_LOG_ODDS) {
        let ([one, other], odds) = (groups(merger), merger.log_odds.min(CLOSURE).exp());
        links.entry([one, other]).or_default().push((merger.motion, odds));
        links.entry([other, one]).or_default().push((merger.motion.inverse(), odds));
    }
    let gain = |merger: &&Merger| {
        let ([fixed, moving], join) = (groups(merger), &merger.joins[0]);
        let mut best = 1.0_f64;
        for (&[_, third], outward) in links.range([fixed, 0]..[fixed + 1, 0]) {
            for (back, back_odds) in links.get(&[third, moving]).into_iter().flatten() {
                for (out, out_odds) in outward {
                    let a_from_b = layout.poses[join.a].inv_mul(&(out * back * layout.poses[join.b]));
                    if join.is_near(&a_from_b, SLACK_IN_TOLERANCES * tolerance) {
                        let both = out_odds * back_odds / ((1.0 + out_odds) * (1.0 + back_odds));
                        best = best.max(1.0 + both * CLOSURE.exp());
                    }
                }
            }
        }
        best.ln()
    };
    mergers.par_iter().map(gain).collect()
}
