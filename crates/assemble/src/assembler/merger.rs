//! Setting one group against another: what else meets, whether anything overlaps, and what it all adds up to.

use super::Bench;
use super::relax::{Tie, relax};
use crate::{Ball, Cue, CueKind, Join, Pose};

/// The first seam leaves the groups a little free, so another may seat this many tolerances from where it was expected.
pub const REACH_IN_TOLERANCES: f64 = 2.0;
/// Pieces whose centres are nearer than this share of the larger radius cannot be nudged apart.
const HOPELESS: f64 = 0.6;
/// A cut-out may take in a label or a loose thread, so two likely seams outweigh one overlap, at this cost in log odds.
const FLAW_COST: f64 = 6.0;
/// The log odds that other seams must add to be as strong a cue as there is.
const FIRM_SUPPORT: f64 = 8.0;

#[derive(Clone)]
pub struct Merger {
    /// Takes the moving group into the fixed one.
    pub motion: Pose,
    /// The first is the one that began it. Each has its `a` in the fixed group.
    pub joins: Vec<Join>,
    pub log_odds: f64,
    /// No lack of rivals, and no loop, raises its log odds above this.
    pub ceiling: f64,
    /// New poses, each in its own group, for pieces that must give way first.
    pub bends: Vec<(usize, Pose)>,
}

/// A piece of the fixed group and one of the moving group, with their poses there.
pub type Meeting = [(usize, Pose); 2];

impl Bench<'_> {
    /// `None` if the groups cannot lie so. The pieces of `first` lie in their groups at `poses`.
    pub fn merger(&self, first: &Join, poses: [Pose; 2], groups: [&[(usize, Pose)]; 2]) -> Option<Merger> {
        self.merger_from(poses[0] * first.a_from_b * poses[1].inverse(), first, poses, groups)
    }

    /// From a motion that need not be just the one that `first` asks for.
    pub fn merger_from(
        &self,
        mut motion: Pose,
        first: &Join,
        poses: [Pose; 2],
        groups: [&[(usize, Pose)]; 2],
    ) -> Option<Merger> {
        let mut meetings = self.meetings(groups, &motion, REACH_IN_TOLERANCES);
        meetings.retain(|[(a, _), (b, _)]| (*a, *b) != (first.a, first.b));
        let overlap =
            |meeting: &Meeting, motion: &Pose| self.matcher.overlaps(meeting[0].0, meeting[1].0, &at(meeting, motion));
        if meetings.iter().any(|meeting| self.is_hopeless(meeting, &motion) && overlap(meeting, &motion)) {
            return None;
        }

        // The nearest first, so that the pose firms up before it is asked to reach far.
        let start = poses[0] * first.seam.first()?.place;
        let distance = |meeting: &Meeting| self.centres(meeting, &motion).map(|at| (at - start).norm()).iter().sum();
        meetings.sort_by(|one, other| f64::total_cmp(&distance(one), &distance(other)));
        let tolerance = self.matcher.tolerance();
        let mut seams = vec![(first.clone(), poses)];
        let (mut doubt, mut is_flawed) = (0.0, false);
        for meeting @ [(a, fixed), (b, moving)] in &meetings {
            let expected = at(meeting, &motion);
            let seated = self.seat(*a, *b, &expected);
            if let Some(join) = seated.filter(|join| join.is_near(&expected, REACH_IN_TOLERANCES * tolerance)) {
                let support = self.matcher.support(&join);
                seams.push((join, [*fixed, *moving]));
                match self.refitted(&seams, &motion).filter(|_| support > 0.0) {
                    Some(refitted) => motion = refitted,
                    None => {
                        seams.pop();
                        doubt += support.min(0.0);
                    }
                }
            }
            if overlap(meeting, &motion) && (std::mem::replace(&mut is_flawed, true) || first.log_odds() < 0.0) {
                return None;
            }
        }
        if is_flawed {
            seams.iter().filter(|seam| seam.0.log_odds() > 0.0).nth(1)?;
            doubt -= FLAW_COST;
        }

        let strain = |(join, [fixed, moving]): &(Join, [Pose; 2])| {
            (join.shift_to(&fixed.inv_mul(&(motion * moving))) / tolerance).powi(2)
        };
        // The surest seam bears the prior odds, whichever began the merger.
        let surest = (0..seams.len()).max_by(|&a, &b| seams[a].0.probability.total_cmp(&seams[b].0.probability))?;
        let worth = |(index, seam): (usize, &(Join, [Pose; 2]))| match index == surest {
            true => seam.0.log_odds(),
            false => self.matcher.support(&seam.0),
        };
        let strain_cost = if self.matcher.is_pliable() { PLIABLE_STRAIN_COST } else { STRAIN_COST };
        let strain: f64 = seams.iter().map(strain).sum();
        doubt -= self.lines.cost(groups, &motion);
        let log_odds = seams.iter().enumerate().map(worth).sum::<f64>() + doubt - strain_cost * strain;
        let (join, [fixed, _]) = &seams[surest];
        let ceiling = self.matcher.ceiling(join, groups, [fixed.inverse(), fixed.inv_mul(&motion)]);
        Some(Merger {
            motion,
            joins: seams.into_iter().map(|seam| seam.0).collect(),
            log_odds,
            ceiling,
            bends: Vec::new(),
        })
    }

    /// The pairs whose balls come within so many tolerances.
    pub fn meetings(&self, [fixed, moving]: [&[(usize, Pose)]; 2], motion: &Pose, reach: f64) -> Vec<Meeting> {
        let (balls, reach) = (&self.seats.balls, reach * self.matcher.tolerance());
        let placed = |&(piece, pose): &(usize, Pose)| Ball { centre: pose * balls[piece].centre, ..balls[piece] };
        let moved = |ball: Ball| Ball { centre: motion * ball.centre, radius: ball.radius + reach };
        let pairs = meeting_balls(fixed.iter().map(placed).collect(), moving.iter().map(placed).map(moved).collect());
        pairs.into_iter().map(|[theirs, ours]| [fixed[ours], moving[theirs]]).collect()
    }

    fn centres(&self, [(a, fixed), (b, moving)]: &Meeting, motion: &Pose) -> [nalgebra::Point3<f64>; 2] {
        [fixed * self.seats.balls[*a].centre, motion * (moving * self.seats.balls[*b].centre)]
    }

    pub fn is_hopeless(&self, meeting: &Meeting, motion: &Pose) -> bool {
        let ([one, other], radii) = (self.centres(meeting, motion), meeting.map(|at| self.seats.balls[at.0].radius));
        (one - other).norm() < HOPELESS * radii[0].max(radii[1])
    }

    /// The motion that suits all the seams, unless it leaves one out of tolerance.
    fn refitted(&self, seams: &[(Join, [Pose; 2])], motion: &Pose) -> Option<Pose> {
        let tolerance = self.matcher.tolerance();
        let ties =
            seams.iter().map(|(join, [fixed, moving])| Tie { join, bodies: [0, 1], poses: [*fixed, motion * moving] });
        let motion = match self.matcher.has_laid_out() {
            true => *motion,
            false => relax(2, &ties.collect::<Vec<_>>(), &[], self.matcher)[1] * motion,
        };
        let holds =
            |(join, [fixed, moving]): &(Join, [Pose; 2])| join.is_near(&fixed.inv_mul(&(motion * moving)), tolerance);
        seams.iter().all(holds).then_some(motion)
    }
}

/// The indices of each two that meet, the moving one first, in order. Only those within reach along x are tried.
fn meeting_balls(fixed: Vec<Ball>, moving: Vec<Ball>) -> Vec<[usize; 2]> {
    let is_fixed_fewer = fixed.len() < moving.len();
    let (few, many) = if is_fixed_fewer { (fixed, moving) } else { (moving, fixed) };
    let widest = few.iter().map(|ball| ball.radius).fold(0.0, f64::max);
    let mut few: Vec<_> = few.into_iter().enumerate().collect();
    few.sort_unstable_by(|one, other| one.1.centre.x.total_cmp(&other.1.centre.x));
    let mut pairs = Vec::new();
    for (index, Ball { centre, radius }) in many.into_iter().enumerate() {
        let first = few.partition_point(|one| one.1.centre.x < centre.x - radius - widest);
        let within = few[first..].iter().take_while(|one| one.1.centre.x <= centre.x + radius + widest);
        let near = within.filter(|(_, ball)| (ball.centre - centre).norm_squared() < (ball.radius + radius).powi(2));
        pairs.extend(near.map(|one| if is_fixed_fewer { [index, one.0] } else { [one.0, index] }));
    }
    pairs.sort_unstable();
    pairs
}

/// The log odds lost by a seam that the others pull a whole tolerance from its seat.
pub const STRAIN_COST: f64 = 2.5;
/// Cloth has stretched, and its worn seams seat less surely.
const PLIABLE_STRAIN_COST: f64 = 1.2;

/// The pose of a meeting's second piece in the frame of its first.
pub fn at([(_, fixed), (_, moving)]: &Meeting, motion: &Pose) -> Pose {
    fixed.inv_mul(&(motion * moving))
}

impl Merger {
    /// Its joins, each with what the others add as a cue.
    pub fn explained(&self) -> impl Iterator<Item = Join> + '_ {
        self.joins.iter().cloned().map(|mut join| {
            if self.joins.len() > 1 {
                let strength = ((self.log_odds - join.log_odds()) / FIRM_SUPPORT).clamp(-1.0, 1.0) as f32;
                join.cues.push(Cue { kind: CueKind::Neighbours, strength });
            }
            join
        })
    }
}
