//! Groups give a little. Small errors add up along a chain of seams, so two groups that belong together may overlap
//! while they are held rigid, and neighbours that no join ties may lie askew.

use std::collections::HashSet;

use super::Bench;
use super::layout::{Layout, Press};
use super::merger::{Merger, REACH_IN_TOLERANCES, STRAIN_COST};
use crate::{Join, Pose};

/// How far, in tolerances, edges draw each other in each round.
const REACHES: [f64; 5] = [1.5, 1.0, 0.7, 0.5, 0.5];
/// A finished group is nearly right, so its edges draw from this share as far.
const POLISHING_REACH: f64 = 0.5;

impl Bench<'_> {
    /// As `merger`, once both groups have been bent to suit each other.
    pub fn bent_merger(&self, layout: &Layout, first: &Join) -> Option<Merger> {
        let (motion, tolerance) = (layout.motion_for(first), self.matcher.tolerance());
        let [fixed, moving] = [first.a, first.b].map(|piece| layout.placed_with(piece));
        let meetings = self.meetings([&fixed, &moving], &motion, REACH_IN_TOLERANCES);
        let pairs: Vec<_> = meetings
            .iter()
            .map(|meeting| meeting.map(|one| one.0))
            .filter(|&pair| pair != [first.a, first.b])
            .collect();
        if pairs.is_empty() || meetings.iter().any(|meeting| self.is_hopeless(meeting, &motion)) {
            return None;
        }
        let mut poses = layout.poses.clone();
        moving.iter().for_each(|&(piece, pose)| poses[piece] = motion * pose);
        let old = || [first.a, first.b].into_iter().flat_map(|piece| &layout.group(piece).joins).map(|one| &one.0);
        let strain = |poses: &[Pose]| {
            old().map(|join| (join.shift_to(&poses[join.a].inv_mul(&poses[join.b])) / tolerance).powi(2)).sum::<f64>()
        };
        let (members, before) = (fixed.iter().chain(&moving).map(|one| one.0).collect::<Vec<_>>(), strain(&poses));
        for reach in REACHES {
            let presses = self.presses(&pairs, &poses, reach);
            layout.relax(&members, old().chain([first]), &presses, &mut poses, self.matcher);
        }
        let cost = STRAIN_COST * (strain(&poses) - before).max(0.0);
        let seated = poses[first.a].inv_mul(&poses[first.b]);
        if !first.is_near(&seated, tolerance) {
            return None;
        }

        let fixed: Vec<_> = fixed.iter().map(|one| (one.0, poses[one.0])).collect();
        let moving: Vec<_> = moving.iter().map(|one| (one.0, motion.inv_mul(&poses[one.0]))).collect();
        let ends = [poses[first.a], motion.inv_mul(&poses[first.b])];
        let merger = self.merger_from(motion, first, ends, [&fixed, &moving])?;
        Some(Merger { log_odds: merger.log_odds - cost, bends: [fixed, moving].concat(), ..merger })
    }

    /// Lets the neighbours in a group that no join ties press on each other too.
    pub fn settle(&self, layout: &mut Layout, piece: usize) {
        let joined: HashSet<_> =
            layout.group(piece).joins.iter().map(|(join, _)| [join.a.min(join.b), join.a.max(join.b)]).collect();
        self.press_together(layout, piece, 1.0, |pair| pair[0] < pair[1] && !joined.contains(pair));
    }

    /// ICP on every seam of every group at once. Each join was seated by its own two pieces alone, and may have slid.
    pub fn polish(&self, layout: &mut Layout) {
        let groups = layout.groups.iter().filter(|group| group.members.len() > 2);
        for piece in groups.map(|group| group.members[0]).collect::<Vec<_>>() {
            self.press_together(layout, piece, POLISHING_REACH, |pair| pair[0] != pair[1]);
            layout.revise(piece);
        }
    }

    /// `reach` is a share of the usual reaches.
    fn press_together(&self, layout: &mut Layout, piece: usize, reach: f64, presses: impl Fn(&[usize; 2]) -> bool) {
        let (placed, group) = (layout.placed_with(piece), layout.group(piece));
        let meetings = self.meetings([&placed, &placed], &Pose::identity(), REACH_IN_TOLERANCES);
        let pairs: Vec<_> = meetings.iter().map(|meeting| meeting.map(|one| one.0)).filter(presses).collect();
        let mut poses = layout.poses.clone();
        for usual in REACHES {
            let (presses, joins) = (self.presses(&pairs, &poses, usual * reach), group.joins.iter().map(|one| &one.0));
            layout.relax(&group.members, joins, &presses, &mut poses, self.matcher);
        }
        layout.poses = poses;
    }

    fn presses(&self, pairs: &[[usize; 2]], poses: &[Pose], reach: f64) -> Vec<Press> {
        let reach = reach * self.matcher.tolerance();
        let presses =
            pairs.iter().map(|&[a, b]| ([a, b], self.matcher.pushes(a, b, &poses[a].inv_mul(&poses[b]), reach)));
        presses.filter(|press| !press.1.is_empty()).collect()
    }
}
