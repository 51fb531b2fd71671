//! The tree of criteria, and changes to it.

use selvedge_ahp::{MOST_COMPARED, MOST_CRITERIA};
use selvedge_project::records::{Criterion, Scoring};
use selvedge_project::{Edit, Id, Snapshot};

use super::measure;
use crate::{Result, WorkError, wording};

/// As deep as a study's file can be nested.
pub(super) const DEEPEST: usize = 64;

pub fn goal(snapshot: &Snapshot) -> Option<Id<Criterion>> {
    snapshot.find(|criterion: &Criterion| criterion.parent.is_none()).map(|(id, _)| id)
}

pub fn named(snapshot: &Snapshot, name: &str) -> Option<Id<Criterion>> {
    snapshot.find(|criterion: &Criterion| criterion.name == name).map(|(id, _)| id)
}

pub fn children(snapshot: &Snapshot, parent: Id<Criterion>) -> Vec<(Id<Criterion>, &Criterion)> {
    snapshot.all::<Criterion>().filter(|(_, child)| child.parent == Some(parent)).collect()
}

/// The criterion, its parent, and so on up.
fn line_of(snapshot: &Snapshot, criterion: Id<Criterion>) -> impl Iterator<Item = Id<Criterion>> {
    std::iter::successors(Some(criterion), |&id| snapshot.get(id)?.parent).take(DEEPEST)
}

fn has_room(snapshot: &Snapshot, parent: Id<Criterion>) -> bool {
    children(snapshot, parent).len() < MOST_COMPARED && line_of(snapshot, parent).count() < DEEPEST
}

pub fn add_criterion(snapshot: &Snapshot, parent: Id<Criterion>) -> Result<(Edit, Id<Criterion>)> {
    let names: Vec<_> = snapshot.all::<Criterion>().map(|(_, other)| other.name.as_str()).collect();
    if !has_room(snapshot, parent) || names.len() >= MOST_CRITERIA {
        return Err(WorkError::about(
            &snapshot.get(parent).ok_or(WorkError::Gone)?.name,
            format!("at most {MOST_COMPARED} criteria can stand under one, {DEEPEST} deep and {MOST_CRITERIA} in all"),
        ));
    }
    let mut edit = Edit::new(snapshot, "Add a criterion");
    let name = wording::unused_name("New criterion", names);
    let id = edit.insert(Criterion { parent: Some(parent), name, ..Criterion::default() });
    Ok((edit, id))
}

/// The criteria under which this one could stand: any with room that is not under it.
pub fn homes_for(snapshot: &Snapshot, criterion: Id<Criterion>) -> impl Iterator<Item = (Id<Criterion>, &Criterion)> {
    let is_home = move |id| has_room(snapshot, id) && line_of(snapshot, id).all(|above| above != criterion);
    snapshot.all::<Criterion>().filter(move |(id, _)| is_home(*id))
}

/// Answers that were given in the old way are kept, and count again if it is changed back.
pub fn set_scoring(snapshot: &Snapshot, criterion: Id<Criterion>, scoring: Scoring) -> Edit {
    let mut edit = Edit::new(snapshot, "");
    edit.update(criterion, |criterion| criterion.scoring = scoring);
    let name = snapshot.get(criterion).map_or("", |criterion| &criterion.name);
    edit.set_summary(format!("Score {name} by {}", scoring_name(scoring).to_lowercase()));
    edit
}

pub fn scoring_name(scoring: Scoring) -> String {
    match scoring {
        Scoring::Compared => "Comparing pairs".into(),
        Scoring::Graded => "Grades".into(),
        Scoring::Measured(measure) => format!("Measuring {}", measure::about(measure).name),
    }
}
