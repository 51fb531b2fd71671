//! Experts, and the comparisons and grades that they give.

use std::collections::BTreeMap;

use selvedge_ahp::{self as ahp, Comparisons, Grade, MOST_EXPERTS, Opinion};
use selvedge_project::records::{Criterion, Expert, Judgement, Outfit, Rating, Reconstruction, Scoring};
use selvedge_project::{AnyId, Edit, Id, Snapshot};

use super::children;
use crate::{Result, WorkError, outfit};

/// Whose answer it is. `None` where nobody has put a name to it.
pub type Speaker = Option<Id<Expert>>;

/// Named "Expert 1", "Expert 2" and so on.
pub fn add_expert(edit: &mut Edit) -> Result<Id<Expert>> {
    let snapshot = edit.preview();
    let taken: Vec<_> = snapshot.all::<Expert>().map(|(_, expert)| expert.name.as_str()).collect();
    let name = (1..=MOST_EXPERTS).map(|number| format!("Expert {number}")).find(|name| !taken.contains(&name.as_str()));
    let name = name.filter(|_| taken.len() < MOST_EXPERTS);
    let name = name.ok_or_else(|| WorkError::about("Experts", format!("there can be at most {MOST_EXPERTS}")))?;
    Ok(edit.insert(Expert { name }))
}

/// What one criterion asks, and the answers so far. Experts are numbered as the project lists them.
pub struct Question {
    pub criterion: Id<Criterion>,
    /// Its children or, where it has none, the reconstructions.
    pub things: Vec<(AnyId, String)>,
    pub compares_criteria: bool,
    /// Criteria are always compared.
    pub scoring: Scoring,
    /// Everybody's together. It compares nothing where the things are too many, or are not scored that way.
    pub comparisons: Comparisons,
    pub opinions: Vec<Opinion>,
    pub ratings: Vec<ahp::Rating>,
}

pub fn question(snapshot: &Snapshot, criterion: Id<Criterion>) -> Result<Question> {
    let (record, children) = (snapshot.get(criterion).ok_or(WorkError::Gone)?, children(snapshot, criterion));
    let (things, scoring): (Vec<_>, _) = match children.is_empty() {
        true => {
            (snapshot.all::<Reconstruction>().map(|(id, one)| (id.any(), one.name.clone())).collect(), record.scoring)
        }
        false => (children.iter().map(|(id, child)| (id.any(), child.name.clone())).collect(), Scoring::Compared),
    };
    let experts: Vec<_> = snapshot.all::<Expert>().map(|(id, _)| id).collect();
    let number = |speaker: Speaker| experts.iter().position(|&id| Some(id) == speaker);
    let index = |id: AnyId| things.iter().position(|thing| thing.0 == id);

    let blank = Comparisons::unanswered(things.len()).ok().filter(|_| scoring == Scoring::Compared);
    let mut by_expert = BTreeMap::new();
    for (_, said) in snapshot.all::<Judgement>().filter(|(_, said)| said.criterion == criterion && said.a != said.b) {
        if let (Some(blank), Some(a), Some(b), true) =
            (&blank, index(said.a), index(said.b), Comparisons::is_ratio(said.ratio))
        {
            by_expert.entry(number(said.expert)).or_insert_with(|| blank.clone()).set(a, b, said.ratio);
        }
    }
    let opinions: Vec<_> = by_expert.into_iter().map(|(expert, comparisons)| Opinion { expert, comparisons }).collect();
    let comparisons = blank.and_then(|blank| ahp::combined(blank.count(), &opinions).ok()).unwrap_or_default();

    let rating = |(_, said): (_, &Rating)| {
        let is_wanted = said.criterion == criterion && scoring == Scoring::Graded && said.raters > 0.0;
        let grade = *Grade::ALL.get(usize::from(said.grade).checked_sub(1)?).filter(|_| is_wanted)?;
        Some(ahp::Rating {
            alternative: index(said.reconstruction.any())?,
            expert: number(said.expert),
            grade,
            raters: said.raters,
        })
    };
    let ratings = snapshot.all().filter_map(rating).collect();
    Ok(Question { criterion, things, compares_criteria: !children.is_empty(), scoring, comparisons, opinions, ratings })
}

impl Question {
    /// One expert's own, which may be blank.
    pub fn answers_of(&self, expert: Option<usize>) -> Comparisons {
        let own =
            self.opinions.iter().find(|opinion| opinion.expert == expert).map(|opinion| opinion.comparisons.clone());
        own.unwrap_or_else(|| Comparisons::unanswered(self.comparisons.count()).unwrap_or_default())
    }

    pub fn names(&self) -> Vec<&str> {
        self.things.iter().map(|(_, name)| name.as_str()).collect()
    }
}

/// Says that the first of two criteria or reconstructions outweighs the second by `ratio`. `None` withdraws what was said.
pub fn judge(edit: &mut Edit, criterion: Id<Criterion>, expert: Speaker, [a, b]: [AnyId; 2], ratio: Option<f64>) {
    let snapshot = edit.preview();
    let is_same = |old: &Judgement| {
        (old.criterion, old.expert) == (criterion, expert) && [(a, b), (b, a)].contains(&(old.a, old.b))
    };
    match (snapshot.find(is_same).map(|(id, _)| id), ratio) {
        (old, Some(ratio)) => {
            _ = edit.put_or_insert(old, Judgement { expert, ..judgement(&snapshot, criterion, [a, b], ratio) })
        }
        (old, None) => old.into_iter().for_each(|old| edit.remove(old)),
    }
}

/// In place of whatever this speaker gave before. `None` only withdraws that.
pub fn rate(
    edit: &mut Edit,
    criterion: Id<Criterion>,
    expert: Speaker,
    rival: Id<Reconstruction>,
    grade: Option<Grade>,
) {
    let snapshot = edit.preview();
    let is_same = |old: &Rating| (old.criterion, old.expert, old.reconstruction) == (criterion, expert, rival);
    snapshot.all().filter(|(_, old)| is_same(old)).for_each(|(id, _)| edit.remove(id));
    grade
        .into_iter()
        .for_each(|grade| _ = edit.insert(Rating { expert, ..rating(&snapshot, criterion, rival, grade) }));
}

pub(super) fn judgement(snapshot: &Snapshot, criterion: Id<Criterion>, [a, b]: [AnyId; 2], ratio: f64) -> Judgement {
    Judgement { criterion, a, b, ratio, made_from: worn_by(snapshot, &[a, b]), expert: None }
}

pub(super) fn rating(snapshot: &Snapshot, criterion: Id<Criterion>, rival: Id<Reconstruction>, grade: Grade) -> Rating {
    let made_from = worn_by(snapshot, &[rival.any()]);
    Rating { criterion, reconstruction: rival, expert: None, grade: grade as u8 + 1, raters: 1.0, made_from }
}

fn worn_by(snapshot: &Snapshot, things: &[AnyId]) -> Vec<Outfit> {
    let rivals = things.iter().map(|id| id.typed::<Reconstruction>()).filter(|&id| snapshot.get(id).is_some());
    let outfits = rivals.filter_map(|id| Some(outfit::of(snapshot, id).ok()?.1));
    outfits.filter(|outfit| !outfit.garments.is_empty()).cloned().collect()
}

/// A warning for each reconstruction that has changed since it was compared or graded.
pub fn outdated(snapshot: &Snapshot) -> Vec<String> {
    let has_changed = |then: &&Outfit| {
        outfit::of(snapshot, then.reconstruction)
            .is_ok_and(|(_, now)| (&now.garments, &now.support) != (&then.garments, &then.support))
    };
    let compared = snapshot.all::<Judgement>().map(|(_, said)| (said.criterion, Scoring::Compared, &said.made_from));
    let graded = snapshot.all::<Rating>().map(|(_, said)| (said.criterion, Scoring::Graded, &said.made_from));
    let mut names: BTreeMap<Id<Reconstruction>, Vec<String>> = BTreeMap::new();
    for (id, scoring, outfits) in compared.chain(graded) {
        for then in outfits.iter().filter(has_changed) {
            let counts = |criterion: &&Criterion| criterion.scoring == scoring && children(snapshot, id).is_empty();
            let Some(criterion) = snapshot.get(id).filter(counts) else { continue };
            let under = names.entry(then.reconstruction).or_default();
            under.extend((!under.contains(&criterion.name)).then(|| criterion.name.clone()));
        }
    }
    let warning = |(id, under): (Id<Reconstruction>, Vec<String>)| {
        Some(format!("{} has changed since it was judged under: {}", snapshot.get(id)?.name, under.join("; ")))
    };
    names.into_iter().filter_map(warning).collect()
}
