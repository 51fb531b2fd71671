//! An evaluation as a table for a spreadsheet.

use std::path::Path;

use selvedge_ahp::{Authority, Evaluation, WeighedCriterion};

use crate::{FormatError, delimited};

const HEADINGS: [&str; 7] =
    ["kind", "name", "weight or score", "consistency ratio", "counted weight", "winner changes at share", "remark"];

/// A row for each criterion, with what it contributes to each reconstruction, and then the ranking.
pub fn write_evaluation(path: &Path, evaluation: &Evaluation) -> Result<(), FormatError> {
    let Evaluation { criteria, ranking, sensitivities, .. } = evaluation;
    let number = |value: Option<f64>| value.map(|value| format!("{value:.6}")).unwrap_or_default();
    let contributions = ranking.iter().map(|rank| format!("contribution to {}", rank.name));
    let mut rows = vec![Vec::from_iter(HEADINGS.map(String::from).into_iter().chain(contributions))];
    for (at, criterion) in criteria.iter().enumerate() {
        let counted = Some(criterion.counted_weight).filter(|&weight| weight > 0.0);
        let upset = sensitivities.iter().find(|one| one.criterion == at).and_then(|one| Some(one.upset?.share));
        let mut row = vec![if at == 0 { "goal" } else { "criterion" }.to_owned(), criterion.name.clone()];
        row.extend([criterion.weight, criterion.consistency_ratio, counted, upset].map(number));
        row.push(remark(criterion));
        row.extend(ranking.iter().map(|rank| number(counted.map(|_| criterion.contribution(rank.alternative)))));
        rows.push(row);
    }
    for (place, rank) in ranking.iter().enumerate() {
        let mut row = vec!["reconstruction".to_owned(), rank.name.clone(), number(Some(rank.score))];
        row.resize(HEADINGS.len() - 1, String::new());
        row.extend((place == 0 && evaluation.closeness().is_some()).then(|| "too close to call".to_owned()));
        row.resize(rows[0].len(), String::new());
        rows.push(row);
    }
    delimited::write(path, rows.into_iter())
}

fn remark(criterion: &WeighedCriterion) -> String {
    match (&criterion.scores, criterion.authority) {
        (Err(why), _) => format!("left out: {why}"),
        (_, Some(Authority::Starting)) => "the weights under it are Selvedge's starting ones".into(),
        (_, Some(Authority::PartlyStarting)) => "the weights under it are partly Selvedge's starting ones".into(),
        _ => String::new(),
    }
}
