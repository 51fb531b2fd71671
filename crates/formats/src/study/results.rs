//! An evaluation as a table for a spreadsheet.

use std::path::Path;

use selvedge_ahp::Evaluation;

use crate::{Cause, FormatError, write_whole};

pub fn write_evaluation(path: &Path, evaluation: &Evaluation) -> Result<(), FormatError> {
    write_whole(path, |file| {
        // Without the mark, Excel reads the names in the system's old encoding.
        file.write_all("\u{feff}".as_bytes())?;
        let mut table = csv::Writer::from_writer(file);
        let mut row = |cells: [&str; 4]| table.write_record(cells).map_err(|error| Cause::Io(error.into()));
        row(["kind", "name", "weight or score", "consistency ratio"])?;
        for criterion in &evaluation.criteria {
            let ratio = criterion.consistency_ratio.map(|ratio| format!("{ratio:.6}")).unwrap_or_default();
            let kind = if criterion.depth == 0 { "goal" } else { "criterion" };
            row([kind, &as_text(&criterion.name), &format!("{:.6}", criterion.weight), &ratio])?;
        }
        for rank in &evaluation.ranking {
            row(["reconstruction", &as_text(&rank.name), &format!("{:.6}", rank.score), ""])?;
        }
        Ok(table.flush()?)
    })
}

/// A spreadsheet would run a name that begins as a formula does.
fn as_text(name: &str) -> String {
    if name.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{name}") } else { name.to_owned() }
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
