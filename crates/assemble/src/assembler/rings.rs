//! Closes rings. Errors add up round a vessel, so its last pieces may land too far from their neighbours to be seated.

use super::run::Run;
use crate::Join;

/// Only a proposal with these log odds may pull a group out of shape.
const SURE: f64 = 2.0;
/// How far a ring may stand open.
const WIDEST_IN_TOLERANCES: f64 = 8.0;
const ROUNDS: usize = 8;

/// Makes each sure proposal within a group that the group can bend to, with all its joins still in tolerance.
pub fn close(run: &mut Run) {
    let tolerance = run.bench.matcher.tolerance();
    for join in run.bench.proposals.iter().filter(|join| join.log_odds() > SURE) {
        let (a, b, layout) = (join.a, join.b, &run.layout);
        let is_made =
            || layout.group(a).joins.iter().any(|(made, _)| [made.a, made.b] == [a, b] || [made.b, made.a] == [a, b]);
        let is_within_reach =
            layout.are_together(a, b) && join.is_near(&layout.a_from_b(a, b), WIDEST_IN_TOLERANCES * tolerance);
        if !is_within_reach || is_made() || run.is_rejected(join) {
            continue;
        }
        let layout = &mut run.layout;
        let (group, before) = (layout.group_of[a], layout.poses.clone());
        layout.merge([a, b], &layout.motion_for(join), [(join.clone(), join.probability)]);
        (0..ROUNDS).for_each(|_| layout.refine(a, run.bench.matcher));
        let holds = |(join, _): &(Join, f64)| join.is_near(&layout.a_from_b(join.a, join.b), tolerance);
        if !layout.groups[group].joins.iter().all(holds) {
            layout.groups[group].joins.pop();
            layout.poses = before;
        }
    }
}
