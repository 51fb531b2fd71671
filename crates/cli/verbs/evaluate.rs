use std::path::PathBuf;

use anyhow::{Result, anyhow};
use selvedge_ahp::{ACCEPTABLE_RATIO, RANDOM_INDEX_SOURCE};
use selvedge_workflow::evaluate;
use selvedge_workflow::exhibit::Contents;
use serde_json::{Map, json};

use crate::arguments::{Common, Outputs};
use crate::report::Report;
use crate::run::Run;

#[derive(clap::Args)]
pub struct Evaluate {
    /// A project, a study (JSON) or one comparison matrix (CSV)
    file: PathBuf,
    #[command(flatten)]
    outputs: Outputs,
}

impl Evaluate {
    pub fn run(self, common: &Common) -> Result<Report> {
        let mut run = Run::begin(common, std::slice::from_ref(&self.file), &[], &self.outputs.outputs)?;
        if !run.has_project {
            run.edit(|work| evaluate::read_study(work, &self.file))?;
        }
        let evaluation = evaluate::evaluate(run.snapshot()).map_err(|why| anyhow!("{}: {why}", self.file.display()))?;
        let (mut report, mut weights, mut consistency) = (Report::default(), Map::new(), Map::new());
        for criterion in &evaluation.criteria {
            let name = selvedge_workflow::wording::unused_name(&criterion.name, weights.keys().map(String::as_str));
            let ratio =
                criterion.consistency_ratio.map(|ratio| format!("  consistency ratio {ratio:.3}")).unwrap_or_default();
            report.row("  ".repeat(criterion.depth) + &name, format!("{:.3}{ratio}", criterion.weight));
            if criterion.consistency_ratio > Some(ACCEPTABLE_RATIO) {
                run.warn(format!("the answers under \"{name}\" disagree with each other: their consistency ratio is above {ACCEPTABLE_RATIO}"));
            }
            consistency.extend(criterion.consistency_ratio.map(|ratio| (name.clone(), ratio.into())));
            weights.extend((criterion.depth > 0).then(|| (name, criterion.weight.into())));
        }
        evaluate::outdated(run.snapshot()).into_iter().for_each(|warning| run.warn(warning));
        for (place, rank) in (1..).zip(&evaluation.ranking) {
            report.row(format!("{place}. {}", rank.name), format!("{:.3}", rank.score));
        }
        let ranking: Vec<_> =
            evaluation.ranking.iter().map(|rank| json!({ "name": rank.name, "score": rank.score })).collect();
        report.field("weights", weights).field("consistency", consistency).field("ranking", ranking);
        report.fact("random_index", RANDOM_INDEX_SOURCE, RANDOM_INDEX_SOURCE);
        let best = evaluation.ranking.first().and_then(|rank| run.snapshot().all().nth(rank.alternative));
        let contents = best.map_or_else(Contents::default, |(id, _)| Contents::of_reconstruction(id));
        run.finish(&self.outputs, &Contents { is_of_evaluation: true, ..contents }, report)
    }
}
