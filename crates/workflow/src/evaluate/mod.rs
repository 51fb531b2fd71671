//! The project's hierarchy of criteria, what experts have said and the program has measured under it, and the ranking
//! that these give.

mod answers;
mod assessment;
pub mod charts;
mod hierarchy;
pub mod measure;
pub mod prototype;
mod studies;
pub mod words;

use selvedge_ahp::Evaluation;
use selvedge_project::records::Reconstruction;
use selvedge_project::{Id, Snapshot};

pub use answers::{Question, Speaker, add_expert, judge, outdated, question, rate};
pub use assessment::Assessment;
pub use hierarchy::{add_criterion, children, goal, homes_for, named, scoring_name, set_scoring};
pub(crate) use studies::take_in;
pub use studies::{read_study, use_ready_hierarchy};

use crate::{Work, drape};

/// The error says why there is no ranking.
pub fn evaluate(snapshot: &Snapshot) -> Result<Evaluation, String> {
    let evaluation = Assessment::of(snapshot).ok_or("there are no criteria yet")?.evaluation;
    words::obstacle(&evaluation).map_or(Ok(evaluation), Err)
}

/// The first in the ranking, if there are rivals and it is not too close to call.
pub fn leader(snapshot: &Snapshot) -> Option<Id<Reconstruction>> {
    let evaluation = evaluate(snapshot).ok().filter(|one| one.ranking.len() > 1 && one.closeness().is_none())?;
    snapshot.all::<Reconstruction>().nth(evaluation.ranking[0].alternative).map(|(id, _)| id)
}

/// The first in the ranking or, with no ranking, the first that is draped. Among rivals, a warning says which.
pub fn best(work: &Work) -> Option<Id<Reconstruction>> {
    let (snapshot, evaluation) = (&work.snapshot, evaluate(&work.snapshot).ok());
    let rivals: Vec<_> = snapshot.all::<Reconstruction>().collect();
    let ranked = evaluation.as_ref().and_then(|evaluation| rivals.get(evaluation.ranking.first()?.alternative));
    let (id, rival) = ranked.or(rivals.iter().min_by_key(|(id, _)| drape::of(snapshot, *id).is_none()))?;
    if rivals.len() > 1 {
        let why = match evaluation {
            Some(evaluation) if evaluation.closeness().is_some() => "it ranks first, though that is too close to call",
            Some(_) => "it ranks first",
            None => "they are not ranked",
        };
        work.warn(&rival.name, format!("it is the one taken of {} reconstructions, since {why}", rivals.len()));
    }
    Some(*id)
}
