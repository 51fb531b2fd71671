//! The project's hierarchy of criteria, the judgements under it, and the ranking that they give.

use std::collections::BTreeMap;
use std::path::Path;

use selvedge_ahp::{self as ahp, Comparisons, Evaluation, MOST_COMPARED, Study};
use selvedge_project::records::{Criterion, Judgement, Outfit, Reconstruction};
use selvedge_project::{AnyId, Edit, Id, Snapshot};

use crate::error::About;
use crate::{Result, Work, WorkError, drape, input, outfit};

const READY_HIERARCHY: &[u8] = include_bytes!("../../../assets/hierarchy.json");

pub fn goal(snapshot: &Snapshot) -> Option<Id<Criterion>> {
    snapshot.find(|criterion: &Criterion| criterion.parent.is_none()).map(|(id, _)| id)
}

pub fn children(snapshot: &Snapshot, parent: Id<Criterion>) -> Vec<(Id<Criterion>, &Criterion)> {
    // A child is always made after its parent; insisting on it keeps a damaged file from leading round a loop.
    snapshot.all::<Criterion>().filter(|(id, child)| child.parent == Some(parent) && *id > parent).collect()
}

/// What one criterion compares, and the answers so far.
pub struct Question {
    /// Its children or, where it has none, the reconstructions.
    pub things: Vec<(AnyId, String)>,
    pub compares_criteria: bool,
    pub comparisons: Comparisons,
}

pub fn question(snapshot: &Snapshot, criterion: Id<Criterion>) -> Result<Question> {
    let name = &snapshot.get(criterion).ok_or(WorkError::Gone)?.name;
    let children = children(snapshot, criterion);
    let things: Vec<_> = match children.is_empty() {
        true => snapshot.all::<Reconstruction>().map(|(id, rival)| (id.any(), rival.name.clone())).collect(),
        false => children.iter().map(|(id, child)| (id.any(), child.name.clone())).collect(),
    };
    let mut comparisons = Comparisons::unanswered(things.len()).about(name)?;
    let index = |id: AnyId| things.iter().position(|thing| thing.0 == id);
    for (_, judgement) in snapshot.all::<Judgement>().filter(|(_, judgement)| judgement.criterion == criterion) {
        if let Some((a, b)) =
            index(judgement.a).zip(index(judgement.b)).filter(|_| Comparisons::is_ratio(judgement.ratio))
        {
            comparisons.set(a, b, judgement.ratio);
        }
    }
    Ok(Question { things, compares_criteria: !children.is_empty(), comparisons })
}

pub fn evaluate(snapshot: &Snapshot) -> Result<Evaluation, String> {
    fn branch(snapshot: &Snapshot, id: Id<Criterion>) -> Result<ahp::Criterion> {
        Ok(ahp::Criterion {
            name: snapshot.get(id).ok_or(WorkError::Gone)?.name.clone(),
            comparisons: question(snapshot, id)?.comparisons,
            children: children(snapshot, id).into_iter().map(|(id, _)| branch(snapshot, id)).collect::<Result<_>>()?,
        })
    }
    let goal =
        branch(snapshot, goal(snapshot).ok_or("there are no criteria yet")?).map_err(|error| error.to_string())?;
    let alternatives = snapshot.all::<Reconstruction>().map(|(_, rival)| rival.name.clone()).collect();
    Study { alternatives, goal }.evaluate().map_err(|error| error.to_string())
}

/// Says that `a` outweighs `b` by `ratio`, or with `None` withdraws what was said.
pub fn judge(snapshot: &Snapshot, criterion: Id<Criterion>, [a, b]: [&(AnyId, String); 2], ratio: Option<f64>) -> Edit {
    let mut edit = Edit::new(snapshot, format!("Compare {} with {}", a.1, b.1));
    let is_of_pair = |old: &Judgement| old.criterion == criterion && [(a.0, b.0), (b.0, a.0)].contains(&(old.a, old.b));
    match (snapshot.find(is_of_pair).map(|(id, _)| id), ratio) {
        (old, Some(ratio)) => drop(edit.put_or_insert(old, judgement(snapshot, criterion, [a.0, b.0], ratio))),
        (Some(old), None) => edit.remove(old),
        (None, None) => {}
    }
    edit
}

pub(crate) fn judgement(snapshot: &Snapshot, criterion: Id<Criterion>, [a, b]: [AnyId; 2], ratio: f64) -> Judgement {
    let outfits = [a, b].into_iter().filter_map(|id| Some(outfit::of(snapshot, id.typed()).ok()?.1));
    Judgement {
        criterion,
        a,
        b,
        ratio,
        made_from: outfits.filter(|outfit| !outfit.garments.is_empty()).cloned().collect(),
    }
}

/// A warning for each reconstruction that has changed since it was judged.
pub fn outdated(snapshot: &Snapshot) -> Vec<String> {
    let has_changed = |then: &Outfit| {
        outfit::of(snapshot, then.reconstruction)
            .is_ok_and(|(_, now)| (&now.garments, &now.support) != (&then.garments, &then.support))
    };
    let mut names: BTreeMap<Id<Reconstruction>, Vec<&str>> = BTreeMap::new();
    for (_, judgement) in snapshot.all::<Judgement>() {
        for then in judgement.made_from.iter().filter(|then| has_changed(then)) {
            let (under, name) = (
                names.entry(then.reconstruction).or_default(),
                snapshot.get(judgement.criterion).map(|criterion| criterion.name.as_str()),
            );
            under.extend(name.filter(|name| !under.contains(name)));
        }
    }
    let warning = |(id, under): (_, Vec<&str>)| {
        Some(format!(
            "{} has changed since it was judged under: {}",
            snapshot.get::<Reconstruction>(id)?.name,
            under.join("; ")
        ))
    };
    names.into_iter().filter_map(warning).collect()
}

/// The first in the ranking or, with no ranking, the first that is draped. Among rivals, a warning says which.
pub fn best(work: &Work) -> Option<Id<Reconstruction>> {
    let snapshot = &work.snapshot;
    let rivals: Vec<_> = snapshot.all::<Reconstruction>().collect();
    let ranked = evaluate(snapshot).ok().and_then(|evaluation| rivals.get(evaluation.ranking.first()?.alternative));
    let (id, rival) = ranked.or(rivals.iter().min_by_key(|(id, _)| drape::of(snapshot, *id).is_none()))?;
    if rivals.len() > 1 {
        let why = if ranked.is_some() { "it ranks first" } else { "they are not ranked" };
        work.warn(&rival.name, format!("it is the one taken of {} reconstructions, since {why}", rivals.len()));
    }
    Some(*id)
}

pub fn add_criterion(snapshot: &Snapshot, parent: Id<Criterion>) -> Result<(Edit, Id<Criterion>)> {
    if children(snapshot, parent).len() >= MOST_COMPARED {
        let name = &snapshot.get(parent).ok_or(WorkError::Gone)?.name;
        return Err(WorkError::about(
            name,
            format!("at most {MOST_COMPARED} criteria can stand under one; group some"),
        ));
    }
    let name =
        crate::wording::unused_name("New criterion", snapshot.all::<Criterion>().map(|(_, other)| other.name.as_str()));
    let mut edit = Edit::new(snapshot, "Add a criterion");
    let id = edit.insert(Criterion { parent: Some(parent), name });
    Ok((edit, id))
}

/// Overall shape, structure and fabric, with nothing yet judged.
pub fn use_ready_hierarchy(edit: &mut Edit) -> Result<()> {
    adopt(edit, &selvedge_formats::study::parse("hierarchy.json", READY_HIERARCHY).about("the ready criteria")?);
    Ok(())
}

/// A study or a matrix from a file, in place of the project's hierarchy.
pub fn read_study(work: &Work, path: &Path) -> Result<Edit> {
    let name = input::name_of(path);
    let study = selvedge_formats::study::parse(&name, &selvedge_formats::read_whole(path)?).about(path.display())?;
    let mut edit = work.edit(format!("Add {name}"));
    adopt(&mut edit, &study);
    Ok(edit)
}

/// Puts the study in place of the project's hierarchy. An alternative is the reconstruction of its name, made if need be.
pub(crate) fn adopt(edit: &mut Edit, study: &Study) {
    fn insert(
        edit: &mut Edit,
        criterion: &ahp::Criterion,
        parent: Option<Id<Criterion>>,
        (before, rivals): (&Snapshot, &[AnyId]),
    ) -> AnyId {
        let id = edit.insert(Criterion { parent, name: criterion.name.clone() });
        let children: Vec<_> =
            criterion.children.iter().map(|child| insert(edit, child, Some(id), (before, rivals))).collect();
        let things = if children.is_empty() { rivals } else { &children };
        for (a, b) in criterion.comparisons.pairs() {
            if let Some(ratio) = criterion.comparisons.get(a, b) {
                edit.insert(judgement(before, id, [things[a], things[b]], ratio));
            }
        }
        id.any()
    }
    let before = edit.preview();
    goal(&before).into_iter().for_each(|old| edit.remove(old));
    let mut rival = |name: &String| match before.find(|rival: &Reconstruction| rival.name == *name) {
        Some((id, _)) => id.any(),
        None => outfit::add_reconstruction(edit, name).any(),
    };
    let rivals: Vec<_> = study.alternatives.iter().map(&mut rival).collect();
    insert(edit, &study.goal, None, (&before, &rivals));
}
