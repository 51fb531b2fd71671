//! Looks one step ahead: two doubtful mergers are each likelier than they seem if, made together, they close a loop.

use std::collections::{BTreeMap, HashMap};

use rayon::prelude::*;

use super::Bench;
use super::layout::Layout;
use super::merger::Merger;
use crate::Pose;

/// Two mergers whose log odds add up to less than this would stay unlikely even in a loop.
const LEAST_LOG_ODDS: f64 = -8.0;
/// Only the best few mergers of each piece are tried against each other.
const MOST_A_PIECE: usize = 16;
/// A seam has two ends, and a loop may close at each.
const MOST_LOOPS: usize = 2;

/// What closing the loop adds to the log odds, for two proposals and the revisions of their three groups.
#[derive(Default)]
pub struct Loops(HashMap<([usize; 2], [usize; 3]), f64>);

/// A merger, seen from one of its two groups.
#[derive(Clone, Copy)]
struct Spoke<'a> {
    /// Among the mergers, and among the proposals.
    index: usize,
    proposal: usize,
    merger: &'a Merger,
    /// 0 if the hub holds the first join's `a`.
    side: usize,
}

impl Spoke<'_> {
    /// The hub's piece, and the other.
    fn pieces(&self) -> [usize; 2] {
        let pieces = [self.merger.joins[0].a, self.merger.joins[0].b];
        [pieces[self.side], pieces[1 - self.side]]
    }

    fn hub_from_group(&self) -> Pose {
        if self.side == 0 { self.merger.motion } else { self.merger.motion.inverse() }
    }
}

impl Loops {
    /// What loops add to each open merger's log odds. `alone` holds those log odds without them.
    pub fn gains(&mut self, bench: Bench, layout: &Layout, open: &[(usize, &Merger)], alone: &[f64]) -> Vec<f64> {
        let forks = forks(bench, layout, open, alone);
        let close = |[one, other]: &[Spoke; 2]| {
            let groups =
                [one.pieces()[0], one.pieces()[1], other.pieces()[1]].map(|piece| layout.group(piece).revision);
            let key = ([one.proposal, other.proposal], groups);
            (key, self.0.get(&key).copied().unwrap_or_else(|| closure(bench, layout, [one, other])))
        };
        let closures: Vec<_> = forks.par_iter().map(close).collect();
        let mut by_third = vec![BTreeMap::<usize, f64>::new(); open.len()];
        for (&[one, other], (_, closure)) in forks.iter().zip(&closures).filter(|fork| fork.1.1 > 0.0) {
            for (ours, theirs) in [(one, other), (other, one)] {
                // A merger this sure will have been made by the next round.
                let odds = alone[theirs.index].min(theirs.merger.ceiling).min(3.0).exp();
                let gain = by_third[ours.index].entry(layout.group_of[theirs.pieces()[1]]).or_default();
                *gain = gain.max((odds * closure.min(100.0).exp()).ln_1p() - odds.ln_1p());
            }
        }
        self.0 = closures.into_iter().collect();
        let total = |gains: BTreeMap<usize, f64>| {
            let mut gains: Vec<_> = gains.into_values().collect();
            gains.sort_by(|one, other| other.total_cmp(one));
            gains.iter().take(MOST_LOOPS).sum()
        };
        by_third.into_iter().map(total).collect()
    }
}

/// Pairs of mergers that set two other groups near each other against one hub.
fn forks<'a>(bench: Bench, layout: &Layout, open: &[(usize, &'a Merger)], alone: &[f64]) -> Vec<[Spoke<'a>; 2]> {
    let mut order: Vec<_> = (0..open.len()).collect();
    order.sort_by(|&one, &other| alone[other].total_cmp(&alone[one]));
    let (mut hubs, mut counts) = (vec![Vec::new(); layout.groups.len()], vec![0; layout.poses.len()]);
    for (index, side) in order.into_iter().flat_map(|index| [(index, 0), (index, 1)]) {
        let spoke = Spoke { index, proposal: open[index].0, merger: open[index].1, side };
        let [hub, piece] = spoke.pieces();
        counts[hub] += 1;
        if counts[hub] <= MOST_A_PIECE {
            let ball = bench.seats.balls[piece];
            hubs[layout.group_of[hub]].push((
                spoke,
                spoke.hub_from_group() * (layout.poses[piece] * ball.centre),
                ball.radius,
            ));
        }
    }
    let mut forks = Vec::new();
    for spokes in &hubs {
        for (at, (one, here, radius)) in spokes.iter().enumerate() {
            let likely = spokes[at + 1..]
                .iter()
                .take_while(|other| alone[one.index].min(0.0) + alone[other.0.index] > LEAST_LOG_ODDS);
            let near = likely.filter(|(other, there, its_radius)| {
                (here - there).norm() < radius + its_radius && !layout.are_together(one.pieces()[1], other.pieces()[1])
            });
            forks.extend(
                near.map(|other| if one.proposal < other.0.proposal { [*one, other.0] } else { [other.0, *one] }),
            );
        }
    }
    forks
}

/// What the second merger gains when the first has been made.
fn closure(bench: Bench, layout: &Layout, [one, other]: [&Spoke; 2]) -> f64 {
    let ([hub, first], [_, second]) = (one.pieces(), other.pieces());
    let mut fixed = layout.placed_with(hub);
    fixed.extend(layout.placed_with(first).into_iter().map(|(piece, pose)| (piece, one.hub_from_group() * pose)));
    let join = if other.side == 0 { other.merger.joins[0].clone() } else { other.merger.joins[0].reversed() };
    let merger =
        bench.merger(&join, other.pieces().map(|piece| layout.poses[piece]), [&fixed, &layout.placed_with(second)]);
    merger
        .filter(|merger| merger.joins.len() > other.merger.joins.len())
        .map_or(0.0, |merger| merger.log_odds - other.merger.log_odds)
}
