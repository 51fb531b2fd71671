use std::path::PathBuf;

use anyhow::Result;
use selvedge_project::Snapshot;
use selvedge_workflow::exhibit::Contents;
use selvedge_workflow::weave::{self, Counted, Measured, Reading};
use selvedge_workflow::{captures, wording};
use serde_json::{Value, json};

use crate::arguments::{Common, Outputs};
use crate::report::Report;
use crate::run::Run;

#[derive(clap::Args)]
pub struct Weave {
    /// Photographs, X-rays, micrographs, scans of thin cloth, folders, and at most one project
    #[arg(value_name = "FILE", required = true)]
    inputs: Vec<PathBuf>,
    #[command(flatten)]
    outputs: Outputs,
}

impl Weave {
    pub fn run(self, common: &Common) -> Result<Report> {
        let mut run = Run::begin(common, &self.inputs, &[], &self.outputs.outputs)?;
        run.import()?;
        let (fragments, mut report) = (run.whole_find()?, Report::default());
        let Measured { edit, compute_time } = run.work(|work| weave::measure(work, &fragments))?;
        run.apply(edit)?;
        let (snapshot, readings) = (run.snapshot(), weave::readings(run.snapshot(), |_| true));
        let items: Vec<_> = readings.values().flatten().map(|reading| item(&mut report, snapshot, reading)).collect();
        report.field("items", items).compute_time(compute_time);
        let contents = Contents::of(snapshot, &fragments, None);
        run.finish(&self.outputs, &contents, report)
    }
}

fn item(report: &mut Report, snapshot: &Snapshot, reading: &Reading) -> Value {
    let name = captures::named(snapshot, &[reading.subject.0]);
    let region = reading.subject.1.and_then(|id| snapshot.get(id)).map(|region| &region.name);
    report.row(region.map_or(name.clone(), |region| format!("{name}: {region}")), reading.summary());
    let system = |(at, system): (usize, &Counted)| {
        let diameter_mm = system.diameter_px.and_then(|pixels| reading.millimetres(pixels));
        let range = system
            .spacing_range_px
            .and_then(|[closest, widest]| Some([reading.per_cm(widest)?, reading.per_cm(closest)?]));
        let details = [
            Some(format!("runs at {:.0}°", system.angle_deg)),
            range.map(|range| format!("{} per cm", range.map(wording::figure).join(" to "))),
            diameter_mm.map(|mm| format!("{} mm thick", wording::figure(mm))),
            system.spin().map(|spin| format!("spin {spin}")),
        ];
        report.row(
            format!("  {}", reading.system_name(at)),
            details.into_iter().flatten().collect::<Vec<_>>().join("; "),
        );
        json!({
            "angle_deg": system.angle_deg, "spacing_px": system.spacing_px, "spacing_range_px": system.spacing_range_px,
            "threads_per_cm": reading.per_cm(system.spacing_px), "threads_per_cm_range": range,
            "diameter_px": system.diameter_px, "diameter_mm": diameter_mm, "spin": system.twist, "spin_deg": system.twist_deg,
            "by_hand": system.is_by_hand(),
        })
    };
    let systems: Vec<_> = reading.systems.iter().enumerate().map(system).collect();
    let draft = reading.measured.and_then(|id| snapshot.get(id)).map(|weave| &weave.draft);
    json!({
        "name": name, "region": region, "measurable": !systems.is_empty(), "unreadable": reading.unreadable, "systems": systems,
        "binding": reading.binding.as_deref().unwrap_or("unknown"), "draft": draft, "coverage": reading.coverage,
    })
}
