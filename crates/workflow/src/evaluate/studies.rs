//! Studies and matrices from files, and the ready criteria, taken into the project.

use std::path::Path;

use selvedge_ahp::{self as ahp, Study};
use selvedge_project::records::{Criterion, Expert, Judgement, Rating, Reconstruction, Scoring};
use selvedge_project::{AnyId, Edit, Id, Snapshot};

use super::answers::{judgement, rating};
use super::{goal, measure};
use crate::error::About;
use crate::{Result, Work, input, outfit, wording};

const MOST_NAMED: usize = 4;
const READY_HIERARCHY: &[u8] = include_bytes!("../../../../assets/hierarchy.json");

/// Overall shape, structure, fabric and fit to the evidence, with our starting weights and nothing yet judged.
pub fn use_ready_hierarchy(edit: &mut Edit) -> Result<()> {
    const NAME: &str = "the ready criteria";
    adopt(edit, &selvedge_formats::study::parse("hierarchy.json", READY_HIERARCHY).about(NAME)?).about(NAME)
}

/// A study or a matrix from a file, in place of the project's hierarchy.
pub fn read_study(work: &Work, path: &Path) -> Result<Edit> {
    let mut edit = work.edit(format!("Add {}", input::name_of(path)));
    take_in(work, &mut edit, path, &selvedge_formats::read_whole(path)?)?;
    Ok(edit)
}

/// As [`read_study`], into an edit that has been begun. It warns of the answers that go, and of rivals left unjudged.
pub(crate) fn take_in(work: &Work, edit: &mut Edit, path: &Path, bytes: &[u8]) -> Result<()> {
    let study = selvedge_formats::study::parse(&input::name_of(path), bytes).about(path.display())?;
    let before = edit.preview();
    adopt(edit, &study).about(path.display())?;
    let answers = before.all::<Judgement>().count() + before.all::<Rating>().count();
    if answers > 0 {
        let lost = wording::count(answers, "judgement");
        work.warn(path.display(), format!("it takes the place of the criteria, and of {lost}"));
    }
    let names = before.all::<Reconstruction>().map(|(_, rival)| rival.name.clone());
    let unnamed: Vec<_> = names.filter(|name| !study.alternatives.contains(name)).collect();
    if !unnamed.is_empty() && !study.alternatives.is_empty() {
        let unnamed = wording::some_of(&unnamed, MOST_NAMED);
        let cause =
            format!("it does not name {unnamed}. A comparison or a grade counts once every reconstruction has one");
        work.warn(path.display(), cause);
    }
    Ok(())
}

/// Puts the study in place of the project's hierarchy. An alternative is the reconstruction of its name, and an expert
/// the expert of that name, made if need be. A study that is refused changes nothing.
fn adopt(edit: &mut Edit, study: &Study) -> Result<(), String> {
    let scorings = study.goal.all().into_iter().map(scoring_of).collect::<Result<Vec<_>, _>>()?;
    let before = edit.preview();
    goal(&before).into_iter().for_each(|old| edit.remove(old));
    let mut rival = |name: &String| match before.find(|rival: &Reconstruction| rival.name == *name) {
        Some((id, _)) => id,
        None => outfit::add_reconstruction(edit, name),
    };
    let rivals = study.alternatives.iter().map(&mut rival).collect();
    let mut expert = |name: &String| match before.find(|expert: &Expert| expert.name == *name) {
        Some((id, _)) => id,
        None => edit.insert(Expert { name: name.clone() }),
    };
    let experts = study.experts.iter().map(&mut expert).collect();
    Adoption { edit, before, rivals, experts, scorings: scorings.into_iter() }.insert(&study.goal, None);
    Ok(())
}

fn scoring_of(criterion: &ahp::Criterion) -> Result<Scoring, String> {
    Ok(match &criterion.scoring {
        ahp::Scoring::Compared => Scoring::Compared,
        ahp::Scoring::Graded(_) => Scoring::Graded,
        ahp::Scoring::Measured { measure: key, .. } => {
            let found = measure::ALL.into_iter().find(|&one| measure::about(one).key.eq_ignore_ascii_case(key));
            let known = measure::ALL.map(|one| measure::about(one).key).join(", ");
            Scoring::Measured(
                found.ok_or(format!("under \"{}\", \"{key}\" is not a measure; they are: {known}", criterion.name))?,
            )
        }
    })
}

struct Adoption<'a> {
    edit: &'a mut Edit,
    before: Snapshot,
    rivals: Vec<Id<Reconstruction>>,
    experts: Vec<Id<Expert>>,
    /// Each criterion's before its children's.
    scorings: std::vec::IntoIter<Scoring>,
}

impl Adoption<'_> {
    fn insert(&mut self, criterion: &ahp::Criterion, parent: Option<Id<Criterion>>) -> AnyId {
        let (name, scoring) = (criterion.name.clone(), self.scorings.next().unwrap_or_default());
        let id = self.edit.insert(Criterion { parent, name, starting_weight: criterion.starting_weight, scoring });
        let things: Vec<_> = match criterion.children.is_empty() {
            true => self.rivals.iter().map(|rival| rival.any()).collect(),
            false => criterion.children.iter().map(|child| self.insert(child, Some(id))).collect(),
        };
        for ahp::Opinion { expert, comparisons } in &criterion.opinions {
            for (a, b, ratio) in comparisons.pairs().filter_map(|(a, b)| Some((a, b, comparisons.get(a, b)?))) {
                let expert = expert.map(|at| self.experts[at]);
                self.edit.insert(Judgement { expert, ..judgement(&self.before, id, [things[a], things[b]], ratio) });
            }
        }
        if let ahp::Scoring::Graded(ratings) = &criterion.scoring {
            for &ahp::Rating { alternative, expert, grade, raters } in ratings {
                let expert = expert.map(|at| self.experts[at]);
                self.edit.insert(Rating {
                    expert,
                    raters,
                    ..rating(&self.before, id, self.rivals[alternative], grade)
                });
            }
        }
        id.any()
    }
}
