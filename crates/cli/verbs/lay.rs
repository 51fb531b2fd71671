use std::path::PathBuf;

use anyhow::{Result, anyhow};
use nalgebra::Point2;
use selvedge_pattern::{Evidence, Spot, Standing};
use selvedge_project::Id;
use selvedge_project::records::Reconstruction;
use selvedge_workflow::exhibit::Contents;
use selvedge_workflow::laying::{self, Bundle, Dressing, Motion};
use selvedge_workflow::{input, outfit, wording};
use serde_json::json;

use crate::arguments::{Common, Outputs};
use crate::report::Report;
use crate::run::Run;

#[derive(clap::Args)]
pub struct Lay {
    project: PathBuf,
    /// The fragment to lay, with all that is joined to it. Without one, it only says what lies where
    #[arg(requires_all = ["on", "at"])]
    fragment: Option<String>,
    /// Which of the project's reconstructions [default: the best-ranked]
    #[arg(long, value_name = "NAME")]
    reconstruction: Option<String>,
    /// The pattern piece. Of several with one name, the outermost garment's first
    #[arg(long, value_name = "PIECE", requires = "fragment")]
    on: Option<String>,
    /// Where its middle goes, in the piece's own coordinates, in centimetres
    #[arg(long, num_args = 2, value_names = ["X", "Y"], allow_negative_numbers = true, value_parser = finite, requires = "fragment")]
    at: Vec<f64>,
    /// Turn it anticlockwise, from lying as it does on the table with its threads on the grain
    #[arg(long, value_name = "DEGREES", allow_negative_numbers = true, value_parser = finite, requires = "fragment")]
    turn: Option<f64>,
    /// Put its other face outermost
    #[arg(long, requires = "fragment")]
    turn_over: bool,
    /// Leave behind what is joined to it
    #[arg(long, requires = "fragment")]
    alone: bool,
    /// Do not draw it on to the grain, or a marked hem, selvedge or seam on to an edge
    #[arg(long, requires = "fragment")]
    no_snap: bool,
    /// How well this place is known: surviving, inferred or conjectured [default: conjectured]
    #[arg(long, value_name = "WORD", value_parser = standing, requires = "fragment")]
    standing: Option<Standing>,
    /// Who says so, or on what grounds
    #[arg(long, value_name = "TEXT", requires = "fragment")]
    source: Option<String>,
    #[command(flatten)]
    outputs: Outputs,
}

impl Lay {
    pub fn run(self, common: &Common) -> Result<Report> {
        if !input::is_project(&self.project) {
            return Err(crate::wrong_usage(
                "lay takes a project: gather the fragments and the pattern into one with `selvedge convert`",
            ));
        }
        let mut run = Run::begin(common, std::slice::from_ref(&self.project), &[], &self.outputs.outputs)?;
        let rival = run.reconstruction_or_best(self.reconstruction.as_deref())?;
        let rival = rival.ok_or_else(|| anyhow!("{}: it has no garment to lay fragments on", run.subject()))?;
        if let (Some(fragment), Some(piece), &[x, y]) = (&self.fragment, &self.on, &self.at[..]) {
            let fragment = run.fragment_named(fragment)?;
            let (garment, piece) = run.work(|work| laying::piece_named(work, rival, piece))?;
            let bundle = run.work(|work| Bundle::of(work, (rival, garment), fragment, self.alone))?;
            let hold = bundle.fresh_at(&Spot { piece, point: Point2::new(x, y) / 100.0 });
            let hold = if self.turn_over { hold.turned_over() } else { hold };
            let (hold, _) = bundle.moved(hold, Motion::Turn(self.turn.unwrap_or(0.0).to_radians()), !self.no_snap);
            run.apply(bundle.lay(run.snapshot(), &hold))?;
            if self.standing.is_some() || self.source.is_some() {
                let grounds =
                    Evidence { standing: self.standing.unwrap_or_default(), source: self.source.unwrap_or_default() };
                run.apply(laying::vouch(run.snapshot(), rival, &bundle.fragments(), &grounds))?;
            }
        }
        let report = report(&mut run, rival)?;
        run.finish(&self.outputs, &Contents::of_reconstruction(rival), report)
    }
}

fn report(run: &mut Run, rival: Id<Reconstruction>) -> Result<Report> {
    let (dressing, mut report, mut listed) =
        (run.work(|work| Dressing::of(work, rival))?, Report::default(), Vec::new());
    for laid in &dressing.laid {
        let draft =
            run.work(|work| outfit::draft(work, &outfit::of(&work.snapshot, rival)?.1.garments[laid.garment]))?;
        let (pieces, objections, standing) =
            (laid.piece_names(draft.pattern()), laid.objections(), laid.evidence.standing.word());
        report.row(&laid.name, format!("on {}, {standing}", wording::some_of(&pieces, 4)));
        objections.iter().for_each(|objection| _ = report.row("", format!("it {objection}")));
        let middle = laid.parts[0].piece_from_pixels.transform_point(&laid.fragment.shape.centre.xy());
        listed.push(json!({
            "name": laid.name, "pieces": pieces, "middle_cm": 100.0 * middle, "standing": standing,
            "source": laid.evidence.source, "off_grain_deg": laid.faults.off_grain_deg, "objections": objections,
        }));
    }
    let lapsed = dressing.lapsed_names(run.snapshot());
    lapsed.iter().for_each(|name| _ = report.row(name, "must be laid again: its picture or its scale has changed"));
    if listed.is_empty() && lapsed.is_empty() {
        report.row("laid", "nothing yet");
    }
    report.field("laid", listed).field("lapsed", lapsed);
    Ok(report)
}

fn finite(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|value: &f64| value.abs() <= 1e4).ok_or("it must be a number from -10000 to 10000")
}

fn standing(word: &str) -> Result<Standing, &'static str> {
    Standing::ALL
        .into_iter()
        .find(|one| one.word().eq_ignore_ascii_case(word))
        .ok_or("use surviving, inferred or conjectured")
}
