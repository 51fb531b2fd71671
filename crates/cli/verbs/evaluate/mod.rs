mod figures;

use std::path::PathBuf;

use anyhow::{Result, anyhow, bail};
use selvedge_project::records::Viewpoint;
use selvedge_workflow::evaluate::prototype::{self, ColourSource};
use selvedge_workflow::evaluate::{self, Assessment, measure, words};
use selvedge_workflow::exhibit::Contents;

use crate::arguments::{Common, Outputs, above_zero, named_number};
use crate::report::Report;
use crate::run::Run;

#[derive(clap::Args)]
pub struct Evaluate {
    /// A project, a study (JSON) or one comparison matrix (CSV)
    file: PathBuf,
    /// After a project: a study to take the place of its criteria
    study: Option<PathBuf>,
    /// Use the ready criteria in place of the project's. A project that has none gets them anyway
    #[arg(long, conflicts_with = "study")]
    ready: bool,
    /// A picture of the whole garment, on a plain or transparent backdrop, to compare silhouettes with
    #[arg(long, value_name = "PICTURE")]
    reference: Option<PathBuf>,
    /// Where that picture was taken from: front, left, right or back
    #[arg(long, value_name = "SIDE", requires = "reference", value_parser = viewpoint)]
    seen_from: Option<Viewpoint>,
    /// A recorded dimension: overall-length, overall-width or a pattern's own, in cm; or cloth-area, in m². May be repeated
    #[arg(long, value_name = "NAME=NUMBER", value_parser = dimension)]
    recorded: Vec<(String, f64)>,
    /// The recorded mass
    #[arg(long, value_name = "N", value_parser = above_zero)]
    mass_g: Option<f64>,
    /// The recorded colour, as RRGGBB; or "picture" or "fragments", to take it from those
    #[arg(long, value_parser = colour)]
    colour: Option<Colour>,
    #[command(flatten)]
    outputs: Outputs,
}

#[derive(Clone, Copy)]
enum Colour {
    Stated([u8; 3]),
    Taken(ColourSource),
}

fn viewpoint(text: &str) -> Result<Viewpoint, &'static str> {
    let found = prototype::VIEWPOINTS.into_iter().find(|(_, name)| name.eq_ignore_ascii_case(text));
    found.map(|(viewpoint, _)| viewpoint).ok_or("it must be front, left, right or back")
}

fn dimension(text: &str) -> Result<(String, f64), String> {
    Some(named_number(text)?).filter(|(_, value)| *value > 0.0).ok_or("the number must be above zero".into())
}

fn colour(text: &str) -> Result<Colour, &'static str> {
    match text {
        "picture" => Ok(Colour::Taken(ColourSource::Picture)),
        "fragments" => Ok(Colour::Taken(ColourSource::Fragments)),
        _ => words::from_hex(text)
            .map(Colour::Stated)
            .ok_or("it must be six hexadecimal digits, \"picture\" or \"fragments\""),
    }
}

impl Evaluate {
    pub fn run(self, common: &Common) -> Result<Report> {
        let also_read: Vec<_> = self.study.iter().chain(&self.reference).map(PathBuf::as_path).collect();
        let mut run = Run::begin(common, std::slice::from_ref(&self.file), &also_read, &self.outputs.outputs)?;
        self.set_criteria(&mut run)?;
        self.set_prototype(&mut run)?;
        run.edit(measure::take)?;

        let fault = |why: String| anyhow!("{}: {why}", self.file.display());
        let assessment = Assessment::of(run.snapshot()).ok_or_else(|| fault("there are no criteria".into()))?;
        let evaluation = &assessment.evaluation;
        // A project is work in hand, but a study that leaves a criterion unjudged has more likely lost a matrix.
        if let Some((criterion, why)) = evaluation.left_out().find(|(_, why)| why.is_unjudged() && !run.has_project) {
            return Err(fault(format!("under \"{}\", {why}", criterion.name)));
        }
        words::obstacle(evaluation).map_or(Ok(()), |why| Err(fault(why)))?;
        assessment.cautions().into_iter().for_each(|caution| run.warn(caution));
        evaluation
            .left_out()
            .for_each(|(criterion, why)| run.warn(format!("\"{}\" is left out: {why}", criterion.name)));

        let best = evaluation.ranking.first().map(|rank| assessment.rivals[rank.alternative].0);
        let contents = best.map_or_else(Contents::default, Contents::of_reconstruction);
        run.finish(&self.outputs, &Contents { is_of_evaluation: true, ..contents }, figures::report(&assessment))
    }

    fn set_criteria(&self, run: &mut Run) -> Result<()> {
        match (&self.study, run.has_project) {
            (None, false) if !self.ready => run.edit(|work| evaluate::read_study(work, &self.file)),
            (_, false) => bail!("{}: it must be a project, to be given other criteria", self.file.display()),
            (Some(study), true) => run.edit(|work| evaluate::read_study(work, study)),
            (None, true) if self.ready || evaluate::goal(run.snapshot()).is_none() => run.edit(|work| {
                let mut edit = work.edit("Begin with the ready criteria");
                evaluate::use_ready_hierarchy(&mut edit).map(|()| edit)
            }),
            (None, true) => Ok(()),
        }
    }

    fn set_prototype(&self, run: &mut Run) -> Result<()> {
        if let Some(path) = &self.reference {
            run.edit(|work| prototype::set_picture(work, path, self.seen_from.unwrap_or_default()))?;
        }
        let mut recorded = prototype::of(run.snapshot());
        for (name, value) in &self.recorded {
            prototype::record(&mut recorded, &prototype::gauge_named(name), Some(*value));
        }
        recorded.mass_kg = self.mass_g.map(|grams| grams / 1000.0).or(recorded.mass_kg);
        if let Some(Colour::Stated(colour)) = self.colour {
            recorded.colour = Some(colour);
        }
        if recorded != prototype::of(run.snapshot()) {
            let mut edit = selvedge_project::Edit::new(run.snapshot(), "Record the prototype");
            prototype::change(&mut edit, |prototype| *prototype = recorded);
            run.apply(edit)?;
        }
        match self.colour {
            Some(Colour::Taken(source)) => run.edit(|work| prototype::take_colour(work, source)),
            _ => Ok(()),
        }
    }
}
