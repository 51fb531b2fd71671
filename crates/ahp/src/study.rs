use crate::Comparisons;

/// It compares its children or, where it has none, the study's alternatives.
#[derive(Clone, Debug, PartialEq)]
pub struct Criterion {
    pub name: String,
    pub comparisons: Comparisons,
    pub children: Vec<Criterion>,
}

/// With no alternatives, a study only weighs its criteria.
#[derive(Clone, Debug, PartialEq)]
pub struct Study {
    pub alternatives: Vec<String>,
    pub goal: Criterion,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum StudyError {
    #[error("under \"{criterion}\", \"{unlinked}\" has not been compared with \"{first}\", directly or through others")]
    Unlinked { criterion: String, first: String, unlinked: String },
    #[error("\"{criterion}\" has comparisons for {compared} things, but {expected} stand under it")]
    WrongCount { criterion: String, compared: usize, expected: usize },
}

#[derive(Clone, Debug, PartialEq)]
pub struct WeighedCriterion {
    pub name: String,
    /// The goal's is 0.
    pub depth: usize,
    /// Its share of the goal.
    pub weight: f64,
    /// `None` where it compares nothing.
    pub consistency_ratio: Option<f64>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Rank {
    /// Its place in the study's list.
    pub alternative: usize,
    pub name: String,
    pub score: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Evaluation {
    /// The goal first, and each criterion before its children.
    pub criteria: Vec<WeighedCriterion>,
    /// Best first. The scores sum to 1.
    pub ranking: Vec<Rank>,
}

impl Study {
    pub fn evaluate(&self) -> Result<Evaluation, StudyError> {
        let ranking = self
            .alternatives
            .iter()
            .enumerate()
            .map(|(alternative, name)| Rank { alternative, name: name.clone(), score: 0.0 })
            .collect();
        let mut evaluation = Evaluation { criteria: Vec::new(), ranking };
        self.share_out(&self.goal, 0, 1.0, &mut evaluation)?;
        evaluation.ranking.sort_by(|a, b| b.score.total_cmp(&a.score));
        Ok(evaluation)
    }

    fn share_out(
        &self,
        criterion: &Criterion,
        depth: usize,
        weight: f64,
        into: &mut Evaluation,
    ) -> Result<(), StudyError> {
        let Criterion { name, comparisons, children } = criterion;
        let compared: Vec<&String> = match children.is_empty() {
            true => self.alternatives.iter().collect(),
            false => children.iter().map(|child| &child.name).collect(),
        };
        if compared.len() != comparisons.count() {
            let (compared, expected) = (comparisons.count(), compared.len());
            return Err(StudyError::WrongCount { criterion: name.clone(), compared, expected });
        }
        let priorities = comparisons.priorities().ok_or_else(|| StudyError::Unlinked {
            criterion: name.clone(),
            first: compared[0].clone(),
            unlinked: compared[comparisons.first_unlinked().unwrap_or(0)].clone(),
        })?;
        let consistency_ratio = (!compared.is_empty()).then_some(priorities.consistency_ratio);
        into.criteria.push(WeighedCriterion { name: name.clone(), depth, weight, consistency_ratio });
        for (index, share) in priorities.weights.into_iter().enumerate() {
            match children.get(index) {
                Some(child) => self.share_out(child, depth + 1, weight * share, into)?,
                None => into.ranking[index].score += weight * share,
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn criterion(name: &str, ratio: Option<f64>, children: Vec<Criterion>) -> Criterion {
        let mut comparisons = Comparisons::unanswered(2).unwrap();
        ratio.into_iter().for_each(|ratio| comparisons.set(0, 1, ratio));
        Criterion { name: name.into(), comparisons, children }
    }

    fn study(fabric: Option<f64>) -> Study {
        let children = vec![criterion("Shape", Some(0.2), vec![]), criterion("Fabric", fabric, vec![])];
        Study { alternatives: vec!["Long".into(), "Short".into()], goal: criterion("Best", Some(3.0), children) }
    }

    #[test]
    fn scores_are_weighted_up_the_tree() {
        let ranking = study(Some(2.0)).evaluate().unwrap().ranking;
        assert_eq!(ranking[0].name, "Short");
        assert!((ranking[0].score - (0.75 * 5.0 / 6.0 + 0.25 / 3.0)).abs() < 1e-12);
    }

    #[test]
    fn an_unjudged_criterion_gives_no_ranking() {
        assert!(matches!(study(None).evaluate(), Err(StudyError::Unlinked { criterion, .. }) if criterion == "Fabric"));
    }
}
