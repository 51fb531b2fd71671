//! Everything that the evaluation rests on, in full, so that a reader can work it again.

use selvedge_ahp::{ACCEPTABLE_RATIO, Comparisons, Grade, RANDOM_INDEX_SOURCE};
use selvedge_formats::dossier::{Block, Table};
use selvedge_project::records::{Measure, Scoring};

use super::{capitalised, plate};
use crate::evaluate::{Assessment, charts, measure, prototype, words};
use crate::{Result, Work, wording};

const REFERENCE_PX: u32 = 700;
/// Two experts' matrices, their combination and a remark, which fit a page.
const KEPT_TOGETHER: usize = 4;

pub fn blocks(work: &Work, assessment: &Assessment) -> Result<Vec<Block>> {
    let mut blocks = Vec::new();
    for (at, question) in assessment.questions.iter().enumerate() {
        let mut own = match question.scoring {
            Scoring::Compared => matrices(assessment, at),
            Scoring::Graded => grades(assessment, at),
            Scoring::Measured(which) => measured(work, assessment, at, which)?,
        };
        // The heading stays with the first of them.
        let rest = own.split_off(own.len().min(KEPT_TOGETHER));
        let heading = Block::Heading(assessment.evaluation.criteria[at].name.clone());
        blocks.extend((!own.is_empty()).then(|| Block::Together([heading].into_iter().chain(own).collect())));
        blocks.extend(rest);
    }
    let method = format!(
        "Each entry says how many times its row outweighs its column; a dash is unanswered. Weights are the principal \
         eigenvector, and experts are combined by the geometric mean. A consistency ratio is acceptable below {ACCEPTABLE_RATIO} \
         (random index: {RANDOM_INDEX_SOURCE}). A grade or a measure gives a merit from 0 to 1, which counts as 1 to 9 on the same scale."
    );
    let preamble = if blocks.is_empty() {
        Vec::new()
    } else {
        [Block::Remark(method)].into_iter().chain(recorded(work)?).collect()
    };
    Ok(preamble.into_iter().chain(blocks).collect())
}

fn recorded(work: &Work) -> Result<Option<Block>> {
    let recorded = prototype::of(&work.snapshot);
    let mut facts: Vec<_> = (recorded.dimensions.iter())
        .map(|one| (prototype::gauge_name(&one.gauge).to_owned(), prototype::amount(&one.gauge, one.value)))
        .collect();
    facts.extend(recorded.mass_kg.map(|kg| ("Mass".to_owned(), format!("{} g", wording::figure(1000.0 * kg)))));
    facts.extend(recorded.colour.map(|colour| ("Colour".to_owned(), words::hex(colour))));
    facts.push(("Source".to_owned(), recorded.source.clone()));
    let heading = Block::Heading("The garment as it is recorded".into());
    Ok((recorded != Default::default()).then(|| Block::Together(vec![heading, Block::Facts(facts)])))
}

fn matrices(assessment: &Assessment, criterion: usize) -> Vec<Block> {
    let question = &assessment.questions[criterion];
    let names = question.names();
    let matrix = |whose: &str, answers: &Comparisons| {
        let weights = answers.priorities().map(|priorities| priorities.weights);
        let row = |(a, name): (usize, &&str)| {
            let entries = (0..names.len()).map(|b| answers.get(a, b).map_or("–".into(), words::ratio));
            [name.to_string()]
                .into_iter()
                .chain(entries)
                .chain(weights.as_ref().map(|weights| words::percent(weights[a])))
                .collect()
        };
        let ratio = answers
            .consistency_ratio()
            .filter(|_| names.len() > 2)
            .map(|ratio| format!(": consistency ratio {ratio:.3}"));
        // Many long names across the top would not fit a page, so they are numbered there.
        let is_numbered = names.len() > 6;
        let across = names
            .iter()
            .enumerate()
            .map(|(at, name)| if is_numbered { (at + 1).to_string() } else { name.to_string() });
        let mut table = Table::new(
            [String::new()].into_iter().chain(across).chain(["Weight".into()]),
            names.iter().enumerate().map(row),
        );
        table
            .rows
            .iter_mut()
            .zip(1..)
            .filter(|_| is_numbered)
            .for_each(|(row, number)| row[0] = format!("{number}. {}", row[0]));
        Block::Table(Table { caption: format!("{whose}{}", ratio.unwrap_or_default()), ..table })
    };
    let mut blocks: Vec<_> =
        question.opinions.iter().map(|one| matrix(assessment.expert_name(one.expert), &one.comparisons)).collect();
    blocks.extend((blocks.len() > 1).then(|| matrix("Combined", &question.comparisons)));
    blocks.extend(assessment.disagreement(criterion).map(|(words, _)| Block::Remark(words + ".")));
    blocks
}

fn grades(assessment: &Assessment, criterion: usize) -> Vec<Block> {
    let ratings = &assessment.questions[criterion].ratings;
    let mut speakers: Vec<_> = ratings.iter().map(|rating| rating.expert).collect();
    speakers.sort();
    speakers.dedup();
    let said = |expert, alternative| {
        let given = |grade: Grade| {
            let own =
                ratings.iter().filter(|one| (one.expert, one.alternative, one.grade) == (expert, alternative, grade));
            let raters = own.map(|one| one.raters).reduce(|sum, raters| sum + raters)?;
            Some(if raters == 1.0 {
                grade.word().to_owned()
            } else {
                format!("{} × {}", grade.word(), wording::figure(raters))
            })
        };
        Some(Vec::from_iter(Grade::ALL.into_iter().rev().filter_map(given)).join(", "))
            .filter(|said| !said.is_empty())
            .unwrap_or("–".into())
    };
    let rows = speakers.into_iter().map(|expert| {
        [assessment.expert_name(expert).to_owned()]
            .into_iter()
            .chain((0..assessment.rivals.len()).map(|rival| said(expert, rival)))
            .collect()
    });
    let table =
        Table::new(["Graded by"].into_iter().chain(assessment.rivals.iter().map(|(_, name)| name.as_str())), rows);
    let chart = Some(charts::grades(assessment, criterion)).filter(|chart| !chart.bars.is_empty());
    (!ratings.is_empty()).then_some(Block::Table(table)).into_iter().chain(chart.map(Block::Bars)).collect()
}

fn measured(work: &Work, assessment: &Assessment, criterion: usize, which: Measure) -> Result<Vec<Block>> {
    let (about, readings) = (measure::about(which), &assessment.readings[criterion]);
    if readings.is_empty() {
        return Ok(Vec::new());
    }
    let rows = assessment.rivals.iter().zip(readings).map(|((_, name), reading)| {
        vec![
            name.clone(),
            (about.words)(reading.value).replace(' ', "\u{a0}"),
            format!("{:.2}", (about.merit)(reading.value)),
            capitalised(&reading.detail),
        ]
    });
    let mut blocks = vec![
        Block::Remark(about.method.into()),
        Block::Table(Table::new(["Reconstruction", "Measured", "Merit", "In detail"], rows)),
    ];
    if which == Measure::Silhouette {
        let overlays =
            assessment.rivals.iter().map(|(rival, name)| plate::figure(&measure::overlay(work, *rival)?, name));
        let reference = plate::figure(&prototype::picture(work, REFERENCE_PX)?, "The reference picture");
        let key = measure::OVERLAY_KEY.map(|(name, colour)| (name.to_owned(), colour));
        blocks.push(Block::Together(vec![
            Block::Figures([reference].into_iter().chain(overlays).collect::<Result<_>>()?),
            Block::Key(key.into()),
        ]));
    }
    Ok(blocks)
}
