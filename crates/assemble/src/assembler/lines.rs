//! What threads say of a merger from afar. A seam's threads match as well at the wrong end of a group, or round the back
//! of the cloth, but those that cross them then miss the pieces that they are known to run through.

use nalgebra::{Point3, Vector3};

use crate::join::log_odds;
use crate::{Ball, InLine, Pose};

/// A line counts for its log odds, from the least that counts at all to the most.
const WORTH: [f64; 2] = [2.0, 5.0];
/// The most log odds that one thread system takes from a merger.
const MOST_COST: f64 = 6.0;
/// Threads may stray by this share of the usual radius, by this share of the distance, and by this turn in radians.
const STRAY: f64 = 0.2;
const STRAY_BY_DISTANCE: f64 = 0.06;
const MOST_TURN: f64 = 0.3;

/// A line, told from one of its pieces.
struct Line {
    other: usize,
    /// This piece's and the other's, each in its own frame.
    centres: [Point3<f64>; 2],
    across: [Vector3<f64>; 2],
    /// How far across the threads the other's centre lies from this one's.
    offset: f64,
    worth: f64,
}

#[derive(Default)]
pub struct Lines {
    of_piece: Vec<Vec<Line>>,
    usual_radius: f64,
}

impl Lines {
    pub fn new<'a>(balls: &[Ball], lines: impl Iterator<Item = &'a InLine>) -> Self {
        let mut of_piece: Vec<_> = balls.iter().map(|_| Vec::new()).collect();
        for line in lines.filter(|line| log_odds(line.probability) >= WORTH[0]) {
            let (centres, across) =
                ([line.a, line.b].map(|piece| balls[piece].centre), Vector3::z().cross(&line.along));
            let (offset, across) =
                ((line.a_from_b * centres[1] - centres[0]).dot(&across), [across, line.a_from_b.inverse() * across]);
            let worth = log_odds(line.probability).min(WORTH[1]);
            of_piece[line.a].push(Line { other: line.b, centres, across, offset, worth });
            let (centres, across) = ([centres[1], centres[0]], [across[1], across[0]]);
            of_piece[line.b].push(Line { other: line.a, centres, across, offset: -offset, worth });
        }
        Self { of_piece, usual_radius: balls.iter().map(|ball| ball.radius).sum::<f64>() / balls.len() as f64 }
    }

    /// The log odds that a merger loses, for each thread system in which it misses more lines than it keeps.
    pub fn cost(&self, [fixed, moving]: [&[(usize, Pose)]; 2], motion: &Pose) -> f64 {
        let (few, many, few_from_many) = match fixed.len() <= moving.len() {
            true => (fixed, moving, *motion),
            false => (moving, fixed, motion.inverse()),
        };
        let (mut missed, mut first_way) = ([0.0; 2], None);
        for (piece, pose) in few {
            for line in self.of_piece.get(*piece).into_iter().flatten() {
                let Some((_, its_pose)) = many.iter().find(|one| one.0 == line.other) else { continue };
                let way = pose * line.across[0];
                let system = usize::from(first_way.get_or_insert(way).dot(&way).powi(2) < 0.5);
                let is_kept = self.is_kept(line, &pose.inv_mul(&(few_from_many * its_pose)));
                missed[system] += if is_kept { -line.worth } else { line.worth };
            }
        }
        missed.iter().map(|missed| missed.clamp(0.0, MOST_COST)).sum()
    }

    fn is_kept(&self, line: &Line, pose: &Pose) -> bool {
        let (ours, theirs) = (line.across[0], pose * line.across[1]);
        let step = pose * line.centres[1] - line.centres[0];
        let stray = step.dot(&(ours + theirs).normalize()) - line.offset;
        ours.angle(&theirs) < MOST_TURN && stray.abs() < STRAY * self.usual_radius + STRAY_BY_DISTANCE * step.norm()
    }
}

#[cfg(test)]
mod tests {
    use std::f64::consts::PI;

    use super::*;

    #[test]
    fn a_merger_pays_for_missing_a_sure_line_at_any_distance_and_from_either_side() {
        let balls = [[3.0, 1.0], [-2.0, 5.0]].map(|[x, y]| Ball { centre: Point3::new(x, y, 0.0), radius: 10.0 });
        let a_from_b = Pose::new(Vector3::new(30.0, 4.0, 0.0), Vector3::z());
        let cost = |probability, pose: Pose| {
            let lines = Lines::new(&balls, [InLine { a: 0, b: 1, a_from_b, along: Vector3::x(), probability }].iter());
            let [a, b] = [0, 1].map(|piece| [(piece, Pose::identity())]);
            let cost = lines.cost([&a, &b], &pose);
            assert_eq!(cost, lines.cost([&b, &a], &pose.inverse()));
            cost
        };
        assert_eq!(cost(0.999, Pose::translation(-90.0, 0.0, 0.0) * a_from_b), 0.0);
        assert_eq!(cost(0.999, Pose::rotation(Vector3::y() * PI) * a_from_b), 0.0, "turned over, end for end");
        assert_eq!(cost(0.999, Pose::rotation(Vector3::z() * PI) * a_from_b), WORTH[1]);
        assert_eq!(cost(0.999, Pose::translation(0.0, 8.0, 0.0) * a_from_b), WORTH[1]);
        assert_eq!(cost(0.6, Pose::translation(0.0, 8.0, 0.0) * a_from_b), 0.0);
    }
}
