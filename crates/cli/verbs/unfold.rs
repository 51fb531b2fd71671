use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Result, anyhow};
use selvedge_project::Id;
use selvedge_project::records::{Capture, Direction, Role};
use selvedge_workflow::exhibit::Contents;
use selvedge_workflow::flatten::{self, Flattened};
use selvedge_workflow::unfolding::{self, Corrected, Correction, UnfoldOptions};
use selvedge_workflow::{captures, input, wording};

use crate::arguments::{Common, Outputs, above_zero};
use crate::report::Report;
use crate::run::Run;

#[derive(clap::Args)]
pub struct Unfold {
    /// A scan file, or a project and the name of a scan in it. A photograph can be straightened
    #[arg(value_name = "MESH", required = true)]
    inputs: Vec<PathBuf>,
    /// Keep it in one piece, however much that strains it
    #[arg(long, conflicts_with_all = ["seams", "seams_only", "garment", "strain_percent"])]
    no_cuts: bool,
    /// Cut a piece further while its mean strain is above this [default: 2.5, or 5 between seams]
    #[arg(long, value_name = "N", value_parser = above_zero)]
    strain_percent: Option<f64>,
    #[command(flatten)]
    outputs: Outputs,
    /// Cut along these lines, besides any that a project has: OBJ polylines, or JSON lists of points
    #[arg(long, value_name = "FILE", help_heading = "Garments")]
    seams: Option<PathBuf>,
    /// Make no cut but along the seams
    #[arg(long, help_heading = "Garments")]
    seams_only: bool,
    /// Read it as a garment, and cut it as a tailor would if no seams are given. A .json output implies this
    #[arg(long, help_heading = "Garments")]
    garment: bool,
    /// The axis that points up the garment
    #[arg(long, value_name = "AXIS", default_value = "y", value_parser = direction, allow_hyphen_values = true, help_heading = "Garments")]
    up: Direction,
    /// The axis that its wearer would face [default: z, or -y where z is up]
    #[arg(long, value_name = "AXIS", value_parser = direction, allow_hyphen_values = true, help_heading = "Garments")]
    front: Option<Direction>,
    /// Make the threads straight and square to each other. The result is a picture
    #[arg(long, help_heading = "Undoing burial")]
    straighten: bool,
    /// Give back the length that the cloth has lost, in percent. One number is for both ways
    #[arg(long, value_name = "WARP,WEFT", value_parser = shrinkage, help_heading = "Undoing burial")]
    shrinkage: Option<[f64; 2]>,
    /// How the warp runs in the picture
    #[arg(long, value_name = "WAY", help_heading = "Undoing burial")]
    warp: Option<Way>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Way {
    Upright,
    Across,
}

fn direction(text: &str) -> Result<Direction, &'static str> {
    let found = unfolding::DIRECTIONS.iter().find(|(_, name)| name.eq_ignore_ascii_case(text.trim_start_matches('+')));
    found.map(|found| found.0).ok_or("use x, y, z, -x, -y or -z")
}

fn shrinkage(text: &str) -> Result<[f64; 2], String> {
    let share = |word: &str| word.trim().trim_end_matches('%').parse().ok().map(|percent: f64| percent / 100.0);
    let share = |word| share(word).filter(|share| (0.0..=unfolding::MOST_SHRINKAGE).contains(share));
    let (warp, weft) = text.split_once(',').unwrap_or((text, text));
    let most = wording::percent(unfolding::MOST_SHRINKAGE);
    share(warp)
        .zip(share(weft))
        .map(Into::into)
        .ok_or(format!("it must be one or two percentages, each from 0 to {most}"))
}

impl Unfold {
    pub fn run(self, common: &Common) -> Result<Report> {
        if self.inputs.iter().filter(|path| !input::is_project(path)).count() != 1 {
            return Err(crate::wrong_usage("unfold takes one scan: a file, or a project and then the scan's name"));
        }
        let is_pattern = |output: &PathBuf| selvedge_formats::extension_of(output) == "json";
        let is_garment = self.garment || !self.no_cuts && self.outputs.outputs.iter().any(is_pattern);
        let stance = unfolding::stance(self.up, self.front);
        if self.front.is_some_and(|front| front != stance.front) {
            return Err(crate::wrong_usage("--up and --front must name two different axes"));
        } else if is_garment && (self.straighten || self.warp.is_some()) {
            return Err(crate::wrong_usage("--straighten and --warp are for a picture, and not for a pattern"));
        }
        let is_corrected = !is_garment && (self.straighten || self.shrinkage.is_some());
        if self.warp.is_some() && !is_corrected {
            return Err(crate::wrong_usage("--warp does nothing without --straighten or --shrinkage"));
        }
        let mut run = Run::begin(common, &self.inputs, self.seams.as_deref().as_slice(), &self.outputs.outputs)?;
        let id = if is_corrected { any_capture(&mut run)? } else { run.scans()?[0] };

        let mut report = Report::default();
        if run.snapshot().get(id).is_some_and(captures::is_scan) {
            let garment = is_garment.then_some(stance);
            let tolerated_strain = self.strain_percent.map(|percent| percent / 100.0);
            self.unfold(
                &mut run,
                id,
                &UnfoldOptions { garment, seams_only: self.seams_only, tolerated_strain },
                &mut report,
            )?;
        }
        if let Some(shrinkage) = self.shrinkage.filter(|_| is_garment) {
            run.edit(|work| unfolding::set_shrinkage(&work.snapshot, id, shrinkage))?;
        }
        let shown = if is_corrected { self.correct(&mut run, id, &mut report)? } else { id };
        run.finish(&self.outputs, &Contents { flattened: true, ..Contents::of_capture(shown) }, report)
    }

    fn unfold(&self, run: &mut Run, id: Id<Capture>, options: &UnfoldOptions, report: &mut Report) -> Result<()> {
        if let Some(path) = &self.seams {
            run.edit(|work| unfolding::read_lines(work, id, path))?;
        }
        let Flattened { edit, flattening, compute_time } = run.work(|work| {
            if self.no_cuts { flatten::flatten(work, id, false) } else { unfolding::unfold(work, id, options) }
        })?;
        run.apply(edit)?;
        report.fact("pieces", flattening.pieces, flattening.pieces.to_string());
        flattening.sewing.inspect(|sewing| _ = report.fact("seams", sewing.cuts, sewing.cuts.to_string()));
        report.fact("mean_strain", flattening.mean_strain, wording::percent(flattening.mean_strain));
        report
            .fact("max_strain", flattening.max_strain, wording::percent(flattening.max_strain))
            .compute_time(compute_time);
        Ok(())
    }

    fn correct(&self, run: &mut Run, id: Id<Capture>, report: &mut Report) -> Result<Id<Capture>> {
        let (shrinkage, warp) = (self.shrinkage.unwrap_or_default(), self.warp.map(|way| way as usize));
        let (correction, began) = (Correction { straightens: self.straighten, shrinkage, warp }, Instant::now());
        let Corrected { edit, capture, followed } = run.work(|work| unfolding::correct(work, id, &correction))?;
        run.apply(edit)?;
        report.fact("threads_followed", followed, format!("in {} of the cloth", wording::percent(followed)));
        if !run.snapshot().get(id).is_some_and(captures::is_scan) {
            report.compute_time(began.elapsed());
        }
        Ok(capture)
    }
}

/// A scan or a photograph: a file or, after a project, the name of a capture in it.
fn any_capture(run: &mut Run) -> Result<Id<Capture>> {
    let (argument, known) = (run.files[0].clone(), run.snapshot().all::<Capture>().count());
    let is_name = run.has_project && !argument.is_file();
    if !is_name {
        run.import()?;
    }
    let is_named = |capture: &Capture| capture.role != Role::Corrected && *capture.name == *argument.to_string_lossy();
    let all = run.snapshot().all::<Capture>().enumerate();
    let found: Vec<_> = all.filter(|(at, (_, one))| if is_name { is_named(one) } else { *at >= known }).collect();
    match found[..] {
        [(_, (id, _))] => Ok(id),
        _ => Err(anyhow!("{}: it must name one scan or photograph, and names {}", argument.display(), found.len())),
    }
}
