//! An evaluation as a table for a spreadsheet.

use std::path::Path;

use selvedge_ahp::Evaluation;

use crate::{FormatError, delimited};

pub fn write_evaluation(path: &Path, evaluation: &Evaluation) -> Result<(), FormatError> {
    let heading = ["kind", "name", "weight or score", "consistency ratio"].map(String::from);
    let criteria = evaluation.criteria.iter().map(|criterion| {
        let ratio = criterion.consistency_ratio.map(|ratio| format!("{ratio:.6}")).unwrap_or_default();
        let kind = if criterion.depth == 0 { "goal" } else { "criterion" };
        [kind.into(), criterion.name.clone(), format!("{:.6}", criterion.weight), ratio]
    });
    let ranks = (evaluation.ranking.iter())
        .map(|rank| ["reconstruction".into(), rank.name.clone(), format!("{:.6}", rank.score), String::new()]);
    delimited::write(path, [heading].into_iter().chain(criteria).chain(ranks))
}

#[cfg(test)]
mod tests {
    use selvedge_ahp::Rank;

    use super::*;

    #[test]
    fn a_name_stays_text() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("ranking.csv");
        let ranking = vec![Rank { alternative: 0, name: "=SUM(1,2)".into(), score: 1.0 }];
        write_evaluation(&path, &Evaluation { criteria: vec![], ranking }).unwrap();
        assert!(std::fs::read_to_string(path).unwrap().ends_with("reconstruction,\"'=SUM(1,2)\",1.000000,\n"));
    }
}
