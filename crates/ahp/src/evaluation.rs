//! The ranking, and how firm it is.

use std::collections::BTreeSet;

use crate::weighing::Voice;
use crate::{Omission, Scoring, Sensitivity, Study, WeighedCriterion};

/// A lead of less than this share of the leader's score is too close to call.
pub const CLOSE_LEAD: f64 = 0.02;
/// So is one that a weight overturns by moving less than this. One step of the worded scale moves it further.
pub const CLOSE_SHIFT: f64 = 0.05;

#[derive(Clone, Debug, PartialEq)]
pub struct Rank {
    /// Its place in the study's list.
    pub alternative: usize,
    pub name: String,
    pub score: f64,
}

/// What would win on one expert's word, with the panel's where that expert has not given a whole answer.
#[derive(Clone, Debug, PartialEq)]
pub struct Choice {
    pub expert: Option<usize>,
    pub ranking: Vec<Rank>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Evaluation {
    /// The goal first, and each criterion before its children.
    pub criteria: Vec<WeighedCriterion>,
    /// Best first. The scores sum to 1. Empty where the goal itself is left out.
    pub ranking: Vec<Rank>,
    /// In the order of the criteria. Empty with fewer than two alternatives.
    pub sensitivities: Vec<Sensitivity>,
    /// Empty unless several experts have spoken.
    pub choices: Vec<Choice>,
}

/// Why a ranking is too close to call.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Closeness<'a> {
    /// As a share of the leader's score.
    Lead(f64),
    Weight(&'a Sensitivity),
}

impl Study {
    pub fn evaluate(&self) -> Evaluation {
        let criteria = self.weigh();
        let ranking = self.ranking(&criteria[0]);
        let leader = ranking.first().filter(|_| ranking.len() > 1).map(|rank| rank.alternative);
        let sensitivities = (0..criteria.len()).filter_map(|at| Sensitivity::of(&criteria, at, leader?)).collect();
        let speakers = Some(self.speakers()).filter(|speakers| speakers.len() > 1 && leader.is_some());
        let choice =
            |expert| Choice { expert, ranking: self.ranking(&self.branch(&self.goal, Voice::Expert(expert))[0]) };
        Evaluation { choices: speakers.into_iter().flatten().map(choice).collect(), criteria, ranking, sensitivities }
    }

    fn ranking(&self, goal: &WeighedCriterion) -> Vec<Rank> {
        let rank = |(alternative, (name, &score)): (_, (&String, _))| Rank { alternative, name: name.clone(), score };
        let mut ranking: Vec<_> =
            self.alternatives.iter().zip(goal.scores.iter().flatten()).enumerate().map(rank).collect();
        ranking.sort_by(|a, b| b.score.total_cmp(&a.score));
        ranking
    }

    /// The experts who have compared or graded anything.
    fn speakers(&self) -> BTreeSet<Option<usize>> {
        let mut speakers = BTreeSet::new();
        for criterion in self.goal.all() {
            speakers.extend(criterion.opinions.iter().map(|opinion| opinion.expert));
            if let Scoring::Graded(ratings) = &criterion.scoring {
                speakers.extend(ratings.iter().map(|rating| rating.expert));
            }
        }
        speakers
    }
}

impl Evaluation {
    /// Each criterion that is left out for a reason of its own.
    pub fn left_out(&self) -> impl Iterator<Item = (&WeighedCriterion, &Omission)> {
        let omitted = self.criteria.iter().filter_map(|one| Some((one, one.scores.as_ref().err()?)));
        omitted.filter(|(_, why)| **why != Omission::NothingUnder)
    }

    /// The share of the goal's weight that lies with indicators that count.
    pub fn coverage(&self) -> f64 {
        self.criteria
            .iter()
            .filter(|one| one.is_indicator() && one.counted_weight > 0.0)
            .filter_map(|one| one.weight)
            .sum()
    }

    /// The weight that changes the winner by moving least.
    pub fn most_sensitive(&self) -> Option<&Sensitivity> {
        let shifts = self.sensitivities.iter().filter_map(|one| Some((one.shift()?.abs(), one)));
        shifts.min_by(|x, y| x.0.total_cmp(&y.0)).map(|(_, one)| one)
    }

    /// `None` where there is a clear winner, or no contest.
    pub fn closeness(&self) -> Option<Closeness<'_>> {
        let [first, second, ..] = &self.ranking[..] else { return None };
        let lead = 1.0 - second.score / first.score;
        let fragile = self.most_sensitive().filter(|one| one.shift().is_some_and(|shift| shift.abs() < CLOSE_SHIFT));
        (lead < CLOSE_LEAD).then_some(Closeness::Lead(lead)).or(fragile.map(Closeness::Weight))
    }
}
