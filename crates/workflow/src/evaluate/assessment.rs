//! The whole evaluation as it stands in a project.

use selvedge_ahp::{self as ahp, Evaluation, Study};
use selvedge_project::records::{Criterion, Expert, MeasuredValue, Reconstruction, Scoring};
use selvedge_project::{Id, Snapshot};

use super::hierarchy::DEEPEST;
use super::{Question, Speaker, goal, measure, outdated, question};

pub struct Assessment {
    pub evaluation: Evaluation,
    /// One for each of the evaluation's criteria.
    pub questions: Vec<Question>,
    /// Likewise. Empty unless it is measured, and the measurement is current.
    pub readings: Vec<Vec<MeasuredValue>>,
    /// As the evaluation numbers them.
    pub rivals: Vec<(Id<Reconstruction>, String)>,
    pub experts: Vec<(Id<Expert>, String)>,
    /// See [`outdated`].
    pub outdated: Vec<String>,
    /// Some measure has not been taken since what it reads last changed.
    pub is_measuring_due: bool,
}

impl Assessment {
    /// `None` where there are no criteria.
    pub fn of(snapshot: &Snapshot) -> Option<Self> {
        let mut gathered = Gathered { snapshot, questions: Vec::new(), readings: Vec::new(), is_measuring_due: false };
        let goal = gathered.branch(goal(snapshot)?, 1)?;
        let rivals: Vec<_> = snapshot.all::<Reconstruction>().map(|(id, rival)| (id, rival.name.clone())).collect();
        let experts: Vec<_> = snapshot.all::<Expert>().map(|(id, expert)| (id, expert.name.clone())).collect();
        let study = Study {
            alternatives: rivals.iter().map(|(_, name)| name.clone()).collect(),
            experts: experts.iter().map(|(_, name)| name.clone()).collect(),
            goal,
        };
        let Gathered { questions, readings, is_measuring_due, .. } = gathered;
        let (evaluation, outdated) = (study.evaluate(), outdated(snapshot));
        Some(Self { evaluation, questions, readings, rivals, experts, outdated, is_measuring_due })
    }

    pub fn index_of(&self, criterion: Id<Criterion>) -> Option<usize> {
        self.questions.iter().position(|question| question.criterion == criterion)
    }

    pub fn number_of(&self, speaker: Speaker) -> Option<usize> {
        self.experts.iter().position(|(id, _)| Some(*id) == speaker)
    }

    pub fn expert_name(&self, expert: Option<usize>) -> &str {
        expert.and_then(|at| self.experts.get(at)).map_or(super::words::UNNAMED, |(_, name)| name)
    }

    /// The places of a criterion's children.
    pub fn children(&self, parent: usize) -> impl Iterator<Item = usize> {
        (0..self.questions.len()).filter(move |&at| self.evaluation.criteria[at].parent == Some(parent))
    }
}

struct Gathered<'a> {
    snapshot: &'a Snapshot,
    questions: Vec<Question>,
    readings: Vec<Vec<MeasuredValue>>,
    is_measuring_due: bool,
}

impl Gathered<'_> {
    fn branch(&mut self, id: Id<Criterion>, depth: usize) -> Option<ahp::Criterion> {
        let (record, question) = (self.snapshot.get(id)?, question(self.snapshot, id).ok()?);
        let mut readings = Vec::new();
        let scoring = match question.scoring {
            Scoring::Compared => ahp::Scoring::Compared,
            Scoring::Graded => ahp::Scoring::Graded(question.ratings.clone()),
            Scoring::Measured(which) => {
                let (stored, about) = (measure::stored(self.snapshot, which), measure::about(which));
                self.is_measuring_due |= stored.is_err() && !question.things.is_empty();
                let taken = stored.map_err(str::to_owned).and_then(|stored| stored.readings.clone());
                let merits = taken.as_ref().map(|all| all.iter().map(|one| (about.merit)(one.value)).collect());
                let merits = merits.map_err(String::clone);
                readings = taken.ok().filter(|all| all.len() == question.things.len()).unwrap_or_default();
                ahp::Scoring::Measured { measure: about.key.to_owned(), merits }
            }
        };
        let below = question.things.iter().filter(|_| question.compares_criteria && depth < 2 * DEEPEST);
        let (below, opinions): (Vec<_>, _) = (below.map(|(id, _)| id.typed()).collect(), question.opinions.clone());
        self.questions.push(question);
        self.readings.push(readings);
        let children = below.into_iter().filter_map(|child| self.branch(child, depth + 1)).collect();
        Some(ahp::Criterion {
            name: record.name.clone(),
            starting_weight: record.starting_weight,
            opinions,
            scoring,
            children,
        })
    }
}
