//! The expert's verdicts: the joins that they make, and those that they rule out.

use nalgebra::Vector3;

use super::run::Run;
use super::{Bench, is_sound};
use crate::{Join, Pose, Spot, Verdict};

/// A rejection covers the poses within this many tolerances, so that the same join does not come back a little moved.
const REJECTED_IN_TOLERANCES: f64 = 1.5;

impl Run<'_> {
    /// Makes the accepted joins, even where they overlap. Returns the verdicts that cannot be met.
    pub fn obey(&mut self, verdicts: &[Verdict]) -> Vec<usize> {
        let (matcher, mut unmet) = (self.bench.matcher, Vec::new());
        for (index, verdict) in verdicts.iter().enumerate() {
            if !is_sound(matcher, verdict.pieces(), verdict.pose()) {
                unmet.push(index);
            } else if let Verdict::Accepted { a, b, a_from_b } = *verdict {
                let join = self.bench.as_it_lies(a, b, a_from_b);
                let agrees = || join.is_near(&self.layout.a_from_b(a, b), 2.0 * matcher.tolerance());
                if !self.layout.are_together(a, b) || agrees() {
                    self.layout.merge([a, b], &self.layout.motion_for(&join), [(join, 1.0)]);
                } else {
                    unmet.push(index);
                }
            }
        }
        self.layout.freeze();
        let is_overruled = |verdict: &Verdict| {
            let [a, b] = verdict.pieces();
            is_sound(matcher, [a, b], verdict.pose())
                && self.layout.are_together(a, b)
                && self.forbids(verdict, &self.layout.a_from_b(a, b))
        };
        unmet.extend((0..verdicts.len()).filter(|&index| is_overruled(&verdicts[index])));
        unmet.sort_unstable();
        unmet
    }

    /// Whether a verdict on its own two pieces is against a join.
    pub fn is_rejected(&self, join: &Join) -> bool {
        self.objections[join.a].iter().any(|verdict| match verdict.pieces() {
            pieces if pieces == [join.a, join.b] => self.forbids(verdict, &join.a_from_b),
            pieces => pieces == [join.b, join.a] && self.forbids(verdict, &join.a_from_b.inverse()),
        })
    }

    /// Whether making a join would go against a verdict on any pieces of its two groups.
    pub fn is_forbidden(&self, join: &Join) -> bool {
        let (layout, motion) = (&self.layout, self.layout.motion_for(join));
        let pose =
            |piece| if layout.are_together(piece, join.a) { layout.poses[piece] } else { motion * layout.poses[piece] };
        layout.group(join.b).members.iter().flat_map(|&member| &self.objections[member]).any(|verdict| {
            let [a, b] = verdict.pieces();
            layout.are_together(a, join.a) != layout.are_together(b, join.a)
                && self.forbids(verdict, &pose(a).inv_mul(&pose(b)))
        })
    }

    /// Whether a verdict is against its two pieces' lying so in one group.
    fn forbids(&self, verdict: &Verdict, lie: &Pose) -> bool {
        let reach = REJECTED_IN_TOLERANCES * self.bench.matcher.tolerance();
        match *verdict {
            Verdict::Accepted { .. } => false,
            Verdict::Apart { .. } => true,
            Verdict::Rejected { a, b, a_from_b: Some(rejected) } => {
                self.bench.as_it_lies(a, b, rejected).is_near(lie, reach)
            }
            Verdict::Rejected { a, b, a_from_b: None } => {
                self.bench.seat(a, b, lie).is_some_and(|join| join.is_near(lie, 2.0 * reach))
            }
        }
    }
}

impl Bench<'_> {
    /// A join at just this pose, with the seam and the cues of any that seats there.
    fn as_it_lies(&self, a: usize, b: usize, a_from_b: Pose) -> Join {
        let seated = self.seat(a, b, &a_from_b).filter(|join| join.is_near(&a_from_b, 2.0 * self.matcher.tolerance()));
        let (cues, seam) = seated.map(|join| (join.cues, join.seam)).unwrap_or_else(|| {
            let (one, other) = (self.seats.balls[a].centre, a_from_b * self.seats.balls[b].centre);
            let normal = (other - one).try_normalize(0.0).unwrap_or_else(Vector3::x);
            (vec![], vec![Spot { place: nalgebra::center(&one, &other), normal }])
        });
        Join { a, b, a_from_b, probability: 1.0, cues, seam }
    }
}
