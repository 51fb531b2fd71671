use std::path::PathBuf;

use anyhow::Result;
use selvedge_workflow::{fabric, wording};

use crate::arguments::{Common, above_zero};
use crate::report::Report;
use crate::run::Run;

#[derive(clap::Args)]
pub struct Swatch {
    #[command(subcommand)]
    test: Test,
    /// A fabric's name, or a JSON file [default: linen tabby]
    #[arg(long, global = true, value_name = "NAME|FILE")]
    fabric: Option<PathBuf>,
    /// The length of the cloth mesh's edges
    #[arg(long, global = true, value_name = "N", default_value_t = fabric::SWATCH_EDGE_MM, value_parser = above_zero)]
    edge_mm: f64,
}

#[derive(clap::Subcommand)]
enum Test {
    /// How far a clamped strip, 25 mm wide and cut along the warp, droops
    Cantilever {
        /// The strip's overhang
        #[arg(long, value_name = "L", value_parser = above_zero)]
        length_mm: f64,
    },
    /// Cusick's drape test: a disc of 30 cm on one of 18 cm
    Cusick,
}

impl Swatch {
    pub fn run(self, common: &Common) -> Result<Report> {
        let mut run = Run::begin(common, &[], &[], &[])?;
        let fabric = self.fabric.map_or_else(|| Ok(fabric::usual()), |name| fabric::named_or_read(&name))?;
        let mut report = Report::default();
        report.fact("fabric", fabric.name.as_str(), &fabric.name);
        match self.test {
            Test::Cantilever { length_mm } => {
                let [reach, drop] = run.work(|work| fabric::cantilever(work, &fabric, length_mm, self.edge_mm))?;
                report
                    .field("tip_mm", vec![reach, drop])
                    .row("reach", format!("{reach:.1} mm"))
                    .row("drop", format!("{drop:.1} mm"));
            }
            Test::Cusick => {
                let (coefficient, folds) = run.work(|work| fabric::cusick(work, &fabric, self.edge_mm))?;
                report.fact("drape_coefficient", coefficient, wording::figure(coefficient)).fact(
                    "folds",
                    folds,
                    folds.to_string(),
                );
            }
        }
        Ok(run.report(report))
    }
}
