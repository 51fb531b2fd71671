use std::path::PathBuf;

use anyhow::Result;
use selvedge_workflow::exhibit::Contents;
use selvedge_workflow::flatten::{self, Flattened};
use selvedge_workflow::{input, wording};

use crate::arguments::{Common, Outputs};
use crate::report::Report;
use crate::run::Run;

#[derive(clap::Args)]
pub struct Unfold {
    /// A scan file, or a project and the name of a scan in it
    #[arg(value_name = "MESH", required = true)]
    inputs: Vec<PathBuf>,
    /// Keep it in one piece, however much that strains it
    #[arg(long)]
    no_cuts: bool,
    #[command(flatten)]
    outputs: Outputs,
}

impl Unfold {
    pub fn run(self, common: &Common) -> Result<Report> {
        if self.inputs.iter().filter(|path| !input::is_project(path)).count() != 1 {
            crate::wrong_usage("unfold takes one scan: a file, or a project and then the scan's name");
        }
        let mut run = Run::begin(common, &self.inputs, &[], &self.outputs.outputs)?;
        let scan = run.scans()?[0];
        let Flattened { edit, flattening, compute_time } =
            run.work(|work| flatten::flatten(work, scan, !self.no_cuts))?;
        run.apply(edit)?;
        let mut report = Report::default();
        report.fact("pieces", flattening.pieces, flattening.pieces.to_string());
        report.fact("mean_strain", flattening.mean_strain, wording::percent(flattening.mean_strain));
        report
            .fact("max_strain", flattening.max_strain, wording::percent(flattening.max_strain))
            .compute_time(compute_time);
        run.finish(&self.outputs, &Contents { flattened: true, ..Contents::of_capture(scan) }, report)
    }
}
