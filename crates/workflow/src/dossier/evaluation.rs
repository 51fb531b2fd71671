//! The ranking, what it is made of, and how firm it is.

use selvedge_ahp::{Authority, CLOSE_LEAD, CLOSE_SHIFT};
use selvedge_formats::dossier::{BarChart, Block, Table};
use selvedge_project::records::Scoring;

use crate::evaluate::{Assessment, charts, words};

pub fn blocks(assessment: &Assessment) -> Vec<Block> {
    let (evaluation, verdict) = (&assessment.evaluation, assessment.verdict());
    let mut blocks = vec![Block::Finding(verdict.headline, verdict.grounds)];
    let chart = |heading: &str, remark: &str, chart: BarChart| {
        let is_shown = !chart.bars.is_empty() && !evaluation.ranking.is_empty();
        is_shown.then(|| {
            Block::Together(vec![Block::Heading(heading.into()), Block::Remark(remark.into()), Block::Bars(chart)])
        })
    };
    blocks.extend(chart(
        "The ranking",
        "Each score is cut into what each indicator adds to it.",
        charts::contributions(assessment),
    ));
    let left_out = evaluation
        .left_out()
        .map(|(criterion, why)| format!("\"{}\" is left out, and not scored as zero: {why}", criterion.name));
    blocks.push(Block::Cautions(
        assessment.cautions().into_iter().chain(left_out).map(|caution| caution + ".").collect(),
    ));
    blocks.extend([Block::Heading("The criteria".into()), Block::Remark(method()), Block::Table(criteria(assessment))]);
    blocks.extend(chart("How each criterion is shared", "", charts::by_criterion(assessment)));
    blocks.extend(chart(
        "How far a weight must move to change the winner",
        charts::HOW_TO_READ_SENSITIVITY,
        charts::sensitivity(assessment),
    ));
    blocks.extend(evaluation.most_sensitive().map(|nearest| {
        let upset = assessment.upset(nearest).unwrap_or_default();
        Block::Together(vec![Block::Remark(upset), Block::Lines(charts::scores_against(assessment, nearest))])
    }));
    blocks.extend(chart(
        "Grades",
        "The share of each grade, weighted up the tree over the graded indicators.",
        charts::grades(assessment, 0),
    ));
    blocks.extend(chart(
        "On each expert's word alone",
        "Where an expert has not given a whole answer, the panel's stands in.",
        charts::by_expert(assessment),
    ));
    blocks
}

fn method() -> String {
    format!(
        "The analytic hierarchy process. An indicator that is left out passes its weight to its siblings. Starting weights are \
         Selvedge's own, and no expert's. A ranking is too close to call when the lead is under {} of the leader's score, or when \
         one weight overturns it by moving less than {:.0} points.",
        words::whole_percent(CLOSE_LEAD),
        100.0 * CLOSE_SHIFT
    )
}

fn criteria(assessment: &Assessment) -> Table {
    let (criteria, ranking) = (&assessment.evaluation.criteria, &assessment.evaluation.ranking);
    let rows = criteria.iter().zip(&assessment.questions).map(|(criterion, question)| {
        let how = match criterion.authority {
            Some(Authority::Experts) => "Weighed by experts".to_owned(),
            Some(starting) => super::capitalised(words::authority(starting)),
            None => match question.scoring {
                Scoring::Compared => "Compared in pairs",
                Scoring::Graded => "Graded",
                Scoring::Measured(_) => "Measured",
            }
            .to_owned(),
        };
        let counted =
            |share: f64| if criterion.counted_weight > 0.0 { words::percent(share) } else { "–".to_owned() };
        let mut row = vec![criterion.name.clone(), how, criterion.weight.map_or("–".into(), words::percent)];
        row.push(if assessment.evaluation.left_out().next().is_some() {
            counted(criterion.counted_weight)
        } else {
            String::new()
        });
        row.extend(ranking.iter().map(|rank| counted(criterion.contribution(rank.alternative))));
        row
    });
    let headings = ["Criterion", "How", "Weight", "As counted"].map(String::from).into_iter();
    let indents = criteria.iter().map(|criterion| criterion.depth.saturating_sub(1)).collect();
    Table { indents, ..Table::new(headings.chain(ranking.iter().map(|rank| format!("Adds to {}", rank.name))), rows) }
}
