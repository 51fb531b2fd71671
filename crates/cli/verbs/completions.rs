use anyhow::Result;
use clap::CommandFactory;
use clap_complete::Shell;

use crate::arguments::{Arguments, Common};
use crate::report::Report;
use crate::run::Run;

#[derive(clap::Args)]
pub struct Completions {
    shell: Shell,
}

impl Completions {
    pub fn run(self, common: &Common) -> Result<Report> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Arguments::command(), "selvedge", &mut script);
        let (script, mut report) = (String::from_utf8(script)?, Report::default());
        script.lines().for_each(|line| _ = report.row(line, ""));
        report.field("script", script);
        Ok(Run::begin(common, &[], &[], &[])?.report(report))
    }
}
