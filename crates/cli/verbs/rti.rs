use anyhow::Result;

use crate::arguments::Common;
use crate::report::Report;

#[derive(clap::Args)]
pub struct Rti {}

impl Rti {
    pub fn run(self, _common: &Common) -> Result<Report> {
        anyhow::bail!("not built")
    }
}
