//! Remembers how two pieces seat from a pose, since each merger and each new verdict asks much the same again.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use nalgebra::{Point3, Quaternion, Translation3, UnitQuaternion};

use super::Bench;
use super::rivals::Sites;
use crate::{Ball, Join, Matcher, Pose};

/// Poses are rounded before they are seated, so that an answer does not depend on what was asked before it. This step
/// of a quaternion is about a degree.
const TURN_STEP: f64 = 0.01;
const STEP_IN_TOLERANCES: f64 = 0.25;
/// About 100 MB.
const MOST_REMEMBERED: usize = 100_000;

type Question = ([usize; 2], [i64; 4], [i64; 3]);

pub struct Seats {
    pub balls: Vec<Ball>,

    /// For each proposal, the stretches of edge that it takes up on its two pieces.
    pub claims: Vec<[u128; 2]>,
    proposed: HashMap<[usize; 2], Vec<usize>>,
    answers: Mutex<HashMap<Question, Option<Join>>>,
}

impl Seats {
    pub fn new(matcher: &dyn Matcher, proposals: &[Join]) -> Self {
        let balls: Vec<_> = (0..matcher.count()).map(|piece| matcher.ball(piece)).collect();
        let mut proposed = HashMap::<_, Vec<_>>::new();
        for (index, join) in proposals.iter().enumerate() {
            proposed.entry([join.a.min(join.b), join.a.max(join.b)]).or_default().push(index);
        }
        let sites = Sites::new(&balls, proposals);
        Self {
            claims: proposals.iter().map(|join| sites.claimed_by(join)).collect(),
            balls,
            proposed,
            answers: Mutex::default(),
        }
    }
}

impl Bench<'_> {
    /// The join that lies near a pose: a proposal if there is one, and else what the matcher finds.
    pub fn seat(&self, a: usize, b: usize, a_from_b: &Pose) -> Option<Join> {
        if a > b {
            return self.seat(b, a, &a_from_b.inverse()).map(|join| join.reversed());
        }
        let known = self.seats.proposed.get(&[a, b]).into_iter().flatten().map(|&index| &self.proposals[index]);
        let near = known
            .map(|join| if join.a == a { join.clone() } else { join.reversed() })
            .filter(|join| join.is_near(a_from_b, self.matcher.tolerance()))
            .max_by(|one, other| one.probability.total_cmp(&other.probability));
        near.or_else(|| self.seat_afresh(a, b, a_from_b))
    }

    fn seat_afresh(&self, a: usize, b: usize, a_from_b: &Pose) -> Option<Join> {
        let (step, centre) = (STEP_IN_TOLERANCES * self.matcher.tolerance(), self.seats.balls[b].centre);
        let turn = a_from_b.rotation.coords.map(|part| (part / TURN_STEP).round());
        let place = (a_from_b * centre).coords.map(|part| (part / step).round());
        let question = ([a, b], turn.map(|part| part as i64).into(), place.map(|part| part as i64).into());
        let answers = || self.seats.answers.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(answer) = answers().get(&question) {
            return answer.clone();
        }
        let turn = UnitQuaternion::from_quaternion(Quaternion::from(turn));
        let rounded = Pose::from_parts(Translation3::from(Point3::from(place * step) - turn * centre), turn);
        let answer = self.matcher.seat(a, b, &rounded).filter(|join| !join.seam.is_empty());
        let mut answers = answers();
        if answers.len() >= MOST_REMEMBERED {
            answers.clear();
        }
        answers.insert(question, answer.clone());
        answer
    }
}
