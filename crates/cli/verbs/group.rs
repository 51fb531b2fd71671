use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;
use selvedge_project::records::Fragment;
use selvedge_workflow::exhibit::Contents;
use selvedge_workflow::group::{self, Grouped};
use serde_json::json;

use crate::arguments::{Common, Outputs};
use crate::report::Report;
use crate::run::Run;

#[derive(clap::Args)]
pub struct Group {
    /// Photographs, scans of thin cloth, folders, a museum's list, and at most one project
    #[arg(value_name = "FILE", required = true)]
    inputs: Vec<PathBuf>,
    #[command(flatten)]
    outputs: Outputs,
}

impl Group {
    pub fn run(self, common: &Common) -> Result<Report> {
        let mut run = Run::begin(common, &self.inputs, &[], &self.outputs.outputs)?;
        run.import()?;
        let (fragments, mut report) = (run.whole_find()?, Report::default());
        let Grouped { edit, compute_time } = run.work(group::group)?;
        run.apply(edit)?;
        let (snapshot, groups) = (run.snapshot(), group::groups(run.snapshot()));
        let name = |&id| snapshot.get(id).map_or("", |fragment: &Fragment| &fragment.name);
        let mut numbers = BTreeMap::new();
        for (number, group) in groups.iter().enumerate() {
            report.row(group::name_of(number), group.iter().map(name).collect::<Vec<_>>().join(", "));
            numbers.extend(group.iter().map(|&id| (id, number)));
        }
        let strays: Vec<_> = fragments.iter().copied().filter(|id| !numbers.contains_key(id)).collect();
        if !strays.is_empty() {
            report.row("Strays", strays.iter().map(name).collect::<Vec<_>>().join(", "));
        }
        numbers.extend(strays.iter().copied().zip(groups.len()..));
        let listed: Vec<_> = numbers.iter().map(|(id, number)| json!({ "name": name(id), "group": number })).collect();
        report.field("fragments", listed).field("groups", groups.len()).compute_time(compute_time);
        let contents = Contents::of(snapshot, &fragments, None);
        run.finish(&self.outputs, &contents, report)
    }
}
