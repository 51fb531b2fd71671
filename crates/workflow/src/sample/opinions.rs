//! Judgements that show how the sample's rivals are weighed.

use selvedge_project::Edit;
use selvedge_project::records::Criterion;

use crate::{Result, Work, evaluate};

/// Under each criterion, how many times the first rival outweighs the second.
const EXAMPLE_SCORES: [f64; 6] = [3.0, 1.0, 5.0, 3.0, 1.0, 1.0 / 3.0];

pub fn example_judgements(work: &Work) -> Result<Edit> {
    let mut edit = work.edit("Add example judgements");
    edit.set_note("These show how the evaluation works. They are nobody's opinion.");
    evaluate::use_ready_hierarchy(&mut edit)?;
    let (snapshot, mut scores) = (edit.preview(), EXAMPLE_SCORES.into_iter());
    for (criterion, _) in snapshot.all::<Criterion>() {
        let question = evaluate::question(&snapshot, criterion)?;
        for (a, b) in question.comparisons.pairs() {
            // The last criterion of each set counts for a third of the others.
            let weighing = if b + 1 == question.things.len() { 3.0 } else { 1.0 };
            let ratio = if question.compares_criteria { weighing } else { scores.next().unwrap_or(1.0) };
            edit.insert(evaluate::judgement(&snapshot, criterion, [question.things[a].0, question.things[b].0], ratio));
        }
    }
    Ok(edit)
}
