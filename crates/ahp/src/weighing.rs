//! Scores are carried up the tree, and weights down it.

use crate::comparisons::EXTREMELY;
use crate::{Authority, Comparisons, Criterion, Membership, Omission, Scoring, Study, WeighedCriterion, combined};

/// Whose word is taken.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Voice {
    Panel,
    /// Wherever this expert has given a whole answer; elsewhere the panel's.
    Expert(Option<usize>),
}

impl Study {
    /// The goal first, and each criterion before its children.
    pub fn weigh(&self) -> Vec<WeighedCriterion> {
        self.branch(&self.goal, Voice::Panel)
    }

    /// With the criterion itself as the goal.
    pub(crate) fn branch(&self, criterion: &Criterion, voice: Voice) -> Vec<WeighedCriterion> {
        let mut own = WeighedCriterion {
            name: criterion.name.clone(),
            depth: 0,
            parent: None,
            share: Some(1.0),
            weight: Some(1.0),
            counted_weight: 1.0,
            authority: None,
            consistency_ratio: None,
            scores: Err(Omission::NothingUnder),
            grades: Vec::new(),
        };
        if criterion.children.is_empty() {
            own.scores = self.score(criterion, voice, &mut own);
            return vec![own];
        }
        let shares = self.compare(criterion, voice, &mut own);
        let branches: Vec<_> = criterion.children.iter().map(|child| self.branch(child, voice)).collect();
        let share_of = |child: usize| shares.as_ref().ok().map(|shares| shares[child]);
        let counted_share = |child: usize| share_of(child).filter(|_| branches[child][0].scores.is_ok()).unwrap_or(0.0);
        let total: f64 = (0..branches.len()).map(counted_share).sum();

        let mut all = vec![own];
        for (child, branch) in branches.iter().enumerate() {
            let (offset, counted) = (all.len(), if total > 0.0 { counted_share(child) / total } else { 0.0 });
            all.extend(branch.iter().map(|below| WeighedCriterion {
                depth: below.depth + 1,
                parent: Some(below.parent.map_or(0, |parent| parent + offset)),
                share: if below.depth == 0 { share_of(child) } else { below.share },
                weight: below.weight.zip(share_of(child)).map(|(weight, share)| weight * share),
                counted_weight: below.counted_weight * counted,
                ..below.clone()
            }));
        }
        let (alternatives, indicators) = (0..self.alternatives.len(), all[1..].iter().filter(|one| one.is_indicator()));
        let score = |alternative| indicators.clone().map(|one| one.contribution(alternative)).sum();
        let scores = (total > 0.0).then(|| alternatives.clone().map(score).collect()).ok_or(Omission::NothingUnder);
        let grade = |alternative: usize| {
            Membership::mixed(
                indicators.clone().filter_map(|one| Some((one.counted_weight, *one.grades.get(alternative)?))),
            )
        };
        let grades = alternatives.filter_map(grade).collect();
        (all[0].scores, all[0].grades) = (shares.and(scores), grades);
        all
    }

    /// An indicator's shares for the alternatives.
    fn score(&self, criterion: &Criterion, voice: Voice, into: &mut WeighedCriterion) -> Result<Vec<f64>, Omission> {
        let count = self.alternatives.len();
        match &criterion.scoring {
            _ if count == 0 => Ok(Vec::new()),
            Scoring::Compared => self.compare(criterion, voice, into),
            Scoring::Graded(ratings) => {
                let own: Vec<_> = ratings.iter().filter(|one| Voice::Expert(one.expert) == voice).copied().collect();
                let memberships = |ratings: &[_]| -> Result<Vec<_>, _> {
                    let of =
                        |(at, name): (_, &String)| Membership::of(ratings, at).ok_or(Omission::Ungraded(name.clone()));
                    self.alternatives.iter().enumerate().map(of).collect()
                };
                into.grades = memberships(&own).or_else(|_| memberships(ratings))?;
                Ok(shares_by_merit(into.grades.iter().map(Membership::merit)))
            }
            Scoring::Measured { merits: Ok(merits), .. }
                if merits.len() == count && merits.iter().all(|merit| merit.is_finite()) =>
            {
                Ok(shares_by_merit(merits.iter().copied()))
            }
            Scoring::Measured { merits, .. } => {
                Err(Omission::Unmeasured(merits.clone().err().unwrap_or("it was not taken for every rival".into())))
            }
        }
    }

    /// The shares of whatever a criterion compares.
    fn compare(&self, criterion: &Criterion, voice: Voice, into: &mut WeighedCriterion) -> Result<Vec<f64>, Omission> {
        let (names, is_indicator) = (self.things(criterion), criterion.children.is_empty());
        into.authority = (!is_indicator).then_some(Authority::Experts);
        let is_whole = |answers: &&Comparisons| answers.count() == names.len() && answers.first_unlinked().is_none();
        let own = criterion.opinions.iter().find(|opinion| Voice::Expert(opinion.expert) == voice);
        let answers = match own.map(|opinion| &opinion.comparisons).filter(is_whole) {
            Some(own) => own.clone(),
            None => combined(names.len(), &criterion.opinions)?,
        };
        if let Some(priorities) = answers.priorities() {
            into.consistency_ratio = Some(priorities.consistency_ratio);
            return Ok(priorities.weights);
        }
        into.consistency_ratio = answers.consistency_ratio();
        let starting = starting_weights(&criterion.children).ok_or_else(|| Omission::Unlinked {
            first: names[0].to_owned(),
            unlinked: names[answers.first_unlinked().unwrap_or(0)].to_owned(),
        })?;
        into.authority = Some(if answers.answered() == 0 { Authority::Starting } else { Authority::PartlyStarting });
        Ok(answers.weights_from(&starting))
    }
}

/// One that has none starts at the mean of the others. `None` where no child has one.
fn starting_weights(children: &[Criterion]) -> Option<Vec<f64>> {
    let stated = |child: &Criterion| child.starting_weight.filter(|&weight| Comparisons::is_ratio(weight));
    let known: Vec<_> = children.iter().filter_map(stated).collect();
    let mean = (!known.is_empty()).then(|| known.iter().sum::<f64>() / known.len() as f64)?;
    Some(children.iter().map(|child| stated(child).unwrap_or(mean)).collect())
}

/// Merit is laid along Saaty's scale, so the best that can be outweighs the worst "extremely", and no more. A graded or
/// measured indicator then speaks as loudly as a compared one, and two rivals that both do badly come out near level.
fn shares_by_merit(merits: impl Iterator<Item = f64>) -> Vec<f64> {
    let worths: Vec<_> = merits.map(|merit| 1.0 + (EXTREMELY - 1.0) * merit.clamp(0.0, 1.0)).collect();
    let total: f64 = worths.iter().sum();
    worths.into_iter().map(|worth| worth / total).collect()
}
