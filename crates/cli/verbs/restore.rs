use anyhow::Result;

use crate::arguments::Common;
use crate::report::Report;

#[derive(clap::Args)]
pub struct Restore {}

impl Restore {
    pub fn run(self, _common: &Common) -> Result<Report> {
        anyhow::bail!("not built")
    }
}
