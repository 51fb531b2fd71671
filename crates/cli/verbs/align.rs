use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use nalgebra::Matrix4;
use selvedge_project::Id;
use selvedge_project::records::{Capture, Fit};
use selvedge_workflow::exhibit::Contents;
use selvedge_workflow::placement::Placement;
use selvedge_workflow::register::{self, Registered, RegisteredPasses, Start};
use selvedge_workflow::table::reasons;
use selvedge_workflow::table::solids::{self, Seated};
use selvedge_workflow::{captures, describe, input, placement, scale, wording};
use serde_json::{Value, json};

use crate::arguments::{Common, Outputs};
use crate::report::Report;
use crate::run::Run;

#[derive(clap::Args)]
pub struct Align {
    /// MOVING and FIXED: scan files or, after a project, the names of scans in it
    #[arg(value_name = "SCAN", required = true)]
    inputs: Vec<PathBuf>,
    /// Only refine, from `identity` or from a 4×4 matrix in a JSON file
    #[arg(long, value_name = "POSE")]
    from: Option<PathBuf>,
    /// Only refine, from three or more pairs of points in a JSON file: [[moving, fixed], …]
    #[arg(long, value_name = "FILE", conflicts_with = "from")]
    pairs: Option<PathBuf>,
    /// Register any number of passes over one fragment together. A folder stands for its scans
    #[arg(long, conflicts_with_all = ["from", "pairs"])]
    passes: bool,
    /// The two are neighbours that meet at a break, and not views that overlap
    #[arg(long, conflicts_with = "passes")]
    join: bool,
    /// Write the fixed scan too, and not just the moved one
    #[arg(long)]
    both: bool,
    #[command(flatten)]
    outputs: Outputs,
}

impl Align {
    pub fn run(self, common: &Common) -> Result<Report> {
        if !self.passes && self.inputs.iter().filter(|path| !input::is_project(path)).count() != 2 {
            return Err(crate::wrong_usage("align takes two scans, MOVING and FIXED, or any number with --passes"));
        }
        let also_read: Vec<_> = self.from.iter().chain(&self.pairs).map(PathBuf::as_path).collect();
        let mut run = Run::begin(common, &self.inputs, &also_read, &self.outputs.outputs)?;
        if self.passes && !run.has_project {
            for found in input::expand(&std::mem::take(&mut run.files))? {
                let is_sound = |run: &mut Run| run.work(|work| describe::describe(work, &found.path, found.kind, None));
                match found.kind {
                    _ if !found.is_found => run.files.push(found.path),
                    input::Kind::Scan => match is_sound(&mut run) {
                        Ok(_) => run.files.push(found.path),
                        Err(error) => run.leave_out(error),
                    },
                    _ => {}
                }
            }
        }
        let (start, scans) = (self.start()?, run.scans()?);
        let of_pair = |moving, fixed| if self.both { vec![fixed, moving] } else { vec![moving] };
        let (report, captures, seated) = match scans[..] {
            [moving, fixed] if self.join => {
                let (report, place) = join(&mut run, moving, fixed, &start)?;
                (report, of_pair(moving, fixed), Some((moving, place)))
            }
            [moving, fixed] if !self.passes => (two(&mut run, moving, fixed, &start)?, of_pair(moving, fixed), None),
            _ => passes(&mut run, &scans).map(|(report, placed)| (report, placed, None))?,
        };
        run.finish(&self.outputs, &Contents { captures, seated, ..Contents::default() }, report)
    }

    fn start(&self) -> Result<Start> {
        let read = |path: &Path| {
            Ok::<_, anyhow::Error>(selvedge_formats::text_of(&selvedge_formats::read_whole(path)?).into_owned())
        };
        let wrong = |path: &Path, wanted: &str, error| anyhow!("{}: it must be {wanted}: {error}", path.display());
        Ok(match (&self.from, &self.pairs) {
            (Some(word), _) if word == Path::new("identity") => Start::InPlace,
            (Some(path), _) => {
                let rows: [[f64; 4]; 4] = serde_json::from_str(&read(path)?)
                    .map_err(|error| wrong(path, "four rows of four numbers", error))?;
                Start::Pose(Matrix4::from(rows).transpose())
            }
            (_, Some(path)) => Start::Pairs(
                serde_json::from_str(&read(path)?).map_err(|error| wrong(path, "a list of pairs of points", error))?,
            ),
            (None, None) => Start::Anywhere,
        })
    }
}

fn two(run: &mut Run, moving: Id<Capture>, fixed: Id<Capture>, start: &Start) -> Result<Report> {
    let Registered { edit, registration, doubt, compute_time } =
        run.work(|work| register::register(work, moving, fixed, start))?;
    run.apply(edit)?;
    let mut report = Report::default();
    report.yes_or_no("confident", registration.confident).field("doubt", doubt.clone());
    doubt.into_iter().for_each(|doubt| run.warn(format!("not confident: {doubt}")));
    if let (Fit::Scans { rmse, overlap, normal_coherence }, Some(fixed)) = (registration.fit, run.snapshot().get(fixed))
    {
        report.fact("rmse", rmse, scale::length_in(fixed, rmse)).fact("overlap", overlap, wording::percent(overlap));
        report.fact("normal_coherence", normal_coherence, format!("{normal_coherence:.3}"));
    }
    report_transform(&mut report, registration.fixed_from_moving).compute_time(compute_time);
    Ok(report)
}

/// Also gives back where the moving scan lies.
fn join(run: &mut Run, moving: Id<Capture>, fixed: Id<Capture>, start: &Start) -> Result<(Report, Placement)> {
    let Seated { edit, seating, fixed_from_moving, compute_time } =
        run.work(|work| solids::seat(work, moving, fixed, start))?;
    run.apply(edit)?;
    if !seating.confident {
        run.warn("not confident: this is the best seat that was found, and they may not join at all".into());
    }
    let mut report = Report::default();
    report.yes_or_no("confident", seating.confident).fact(
        "probability",
        seating.probability,
        reasons::likelihood(seating.probability),
    );
    let rmse = run.snapshot().get(fixed).map(|fixed| scale::length_in(fixed, seating.rmse)).unwrap_or_default();
    report.fact("rmse", seating.rmse, rmse).fact("overlap", seating.overlap, wording::percent(seating.overlap));
    report.fact("normal_coherence", seating.normal_coherence, format!("{:.3}", seating.normal_coherence));
    let surface = seating.surface_coherence.map_or("not measured".into(), |coherence| format!("{coherence:.3}"));
    report.fact("surface_coherence", seating.surface_coherence, surface);
    report_transform(&mut report, placement::rows_of(&fixed_from_moving)).compute_time(compute_time);
    Ok((report, Placement { frame: fixed, frame_from_own: fixed_from_moving, is_doubtful: !seating.confident }))
}

fn report_transform(report: &mut Report, rows: [[f64; 4]; 4]) -> &mut Report {
    for (index, row) in rows.iter().enumerate() {
        report.row(if index == 0 { "transform" } else { "" }, row.map(|entry| format!("{entry:12.7}")).join(" "));
    }
    report.field("transform", json!(rows))
}

/// Also gives back the passes that were placed.
fn passes(run: &mut Run, scans: &[Id<Capture>]) -> Result<(Report, Vec<Id<Capture>>)> {
    let RegisteredPasses { edit, reference, unplaced, compute_time } =
        run.work(|work| register::register_passes(work, scans))?;
    run.apply(edit)?;
    let (snapshot, mut report) = (run.snapshot(), Report::default());
    let places = placement::all(snapshot, |step| step.moving != reference);
    let describe = |id: &Id<Capture>| -> Value {
        let (name, place) = (captures::named(snapshot, &[*id]), places.get(id).filter(|_| !unplaced.contains(id)));
        report.row(&name, if *id == reference { "holds still" } else { place.map_or("not placed", |_| "placed") });
        json!({ "name": name, "transform": place.map(|place| placement::rows_of(&place.frame_from_own)) })
    };
    let described: Vec<_> = scans.iter().map(describe).collect();
    report.field("passes", described).yes_or_no("confident", unplaced.is_empty()).compute_time(compute_time);
    Ok((report, scans.iter().copied().filter(|id| !unplaced.contains(id)).collect()))
}
