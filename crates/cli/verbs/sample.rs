use std::path::PathBuf;

use anyhow::Result;
use selvedge_workflow::sample::{self, Draping};

use crate::arguments::Common;
use crate::report::Report;
use crate::run::Run;

#[derive(clap::Args)]
pub struct Sample {
    /// A new or empty folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

impl Sample {
    pub fn run(self, common: &Common) -> Result<Report> {
        let mut run = Run::begin(common, &[], &[], &[])?;
        let project = run.work(|work| sample::write(&self.folder, work, Draping::Now))?.display().to_string();
        let mut report = Report::default();
        report.fact("project", project.as_str(), &project).row("to open it", format!("selvedge \"{project}\""));
        Ok(run.report(report))
    }
}
