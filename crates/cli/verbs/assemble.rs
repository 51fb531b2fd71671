use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use nalgebra::Matrix4;
use selvedge_project::records::{Form, JoinStanding};
use selvedge_workflow::exhibit::Contents;
use selvedge_workflow::input::{self, Kind};
use selvedge_workflow::table::assemble::{self, Assembled, Options, Outcome};
use selvedge_workflow::table::reference::{self, Placed};
use selvedge_workflow::table::{self, Join, Piece, Pose, Table, reasons, solids, verdicts};
use selvedge_workflow::{captures, wording};
use serde_json::{Value, json};

use crate::arguments::{Common, Outputs};
use crate::report::Report;
use crate::run::Run;

/// How many suggestions the printed table has. JSON has them all.
const PRINTED_SUGGESTIONS: usize = 10;

#[derive(clap::Args)]
pub struct Assemble {
    /// Photographs, thin scans or solids, folders, and at most one project
    #[arg(value_name = "FILE", required = true)]
    inputs: Vec<PathBuf>,
    #[command(flatten)]
    outputs: Outputs,
    /// Write every scan into this folder as it lies, with its own vertices in their own order
    #[arg(long, value_name = "DIR")]
    placed: Option<PathBuf>,
    /// A join less likely than this is only suggested [default: 0.75, or 0.01 with --tiles]
    #[arg(long, value_name = "P", value_parser = probability)]
    least_probability: Option<f64>,
    /// The photographs are the upright square tiles of a grid, all of one size
    #[arg(long, conflicts_with = "form")]
    tiles: bool,
    /// Every picture shows the face that was outermost, so no fragment need be tried turned over
    #[arg(long)]
    face_up: bool,
    /// Say what the scans are, where the program tells wrongly
    #[arg(long = "as", value_name = "FORM", value_parser = ["flat", "solid"])]
    form: Option<String>,
    /// Then place flat fragments on this drawing or older photograph of the whole, or solids on this whole shape
    #[arg(long, value_name = "PICTURE|SCAN")]
    onto: Option<PathBuf>,
    /// Work on this reconstruction's own arrangement, and not the find's
    #[arg(long, value_name = "NAME")]
    reconstruction: Option<String>,
}

fn probability(text: &str) -> Result<f64, String> {
    text.parse().ok().filter(|value| (0.01..=1.0).contains(value)).ok_or("it must be a number from 0.01 to 1".into())
}

impl Assemble {
    pub fn run(self, common: &Common) -> Result<Report> {
        let also_read: Vec<_> = self.onto.iter().map(PathBuf::as_path).collect();
        let mut run = Run::begin(common, &self.inputs, &also_read, &self.outputs.outputs)?;
        if self.tiles { run.import_with(table::tiles::import) } else { run.import() }?;
        let (fragments, mut report) = (run.whole_find()?, Report::default());
        if self.face_up {
            run.apply(captures::face_up(run.snapshot(), &fragments))?;
        }
        if let Some(form) = &self.form {
            let form = if form == "flat" { Form::Flat } else { Form::Solid };
            run.apply(table::say_form(run.snapshot(), &fragments, Some(form)))?;
        }
        let arrangement = self.reconstruction.as_ref().map(|name| run.reconstruction_named(name)).transpose()?;
        let usual = if self.tiles { Options::for_tiles() } else { Options::default() };
        let least_probability = self.least_probability.unwrap_or(usual.least_probability);
        let options = Options { arrangement, least_probability, ..usual };
        let Assembled { edit, mut outcomes, compute_time } =
            run.work(|work| assemble::assemble(work, &options, None))?;
        run.apply(edit)?;
        for outcome in &mut outcomes {
            outcome.table = outcome.table.as_in(run.snapshot());
        }
        if let Some(reference) = &self.onto {
            place_on(&mut run, &mut report, &mut outcomes, reference)?;
        }

        describe(&mut report, &outcomes);
        report.compute_time(compute_time);
        let Some(largest) = outcomes.iter().map(|one| &one.table).max_by_key(|table| table.items.len()) else {
            bail!("{}: nothing in it can be laid on the table", self.inputs[0].display());
        };
        if outcomes.len() > 1 && !self.outputs.outputs.is_empty() {
            let shown = if largest.form == Form::Flat { "flat ones" } else { "solids" };
            run.warn(format!(
                "there are both flat and solid fragments. A project holds them all; other outputs hold the {shown}"
            ));
        }
        for (folder, outcome) in self.placed.iter().flat_map(|folder| outcomes.iter().map(move |one| (folder, one))) {
            if let Some(written) = run.try_writing(|work| table::export::write_placed(work, &outcome.table, folder)) {
                report.row("placed", format!("{} in {}", wording::count(written.len(), "scan"), folder.display()));
            }
        }
        let contents = Contents::of_table(largest);
        run.finish(&self.outputs, &contents, report)
    }
}

fn place_on(run: &mut Run, report: &mut Report, outcomes: &mut [Outcome], path: &Path) -> Result<()> {
    let is_picture = input::kind_of(path) == Some(Kind::Photograph);
    let (form, kind) = if is_picture { (Form::Flat, "flat fragments") } else { (Form::Solid, "solids") };
    let Some(Outcome { table, .. }) = outcomes.iter_mut().find(|one| one.table.form == form) else {
        bail!("{}: there are no {kind} to place on it", path.display());
    };
    let (edit, laid, listed): (_, Vec<_>, Vec<_>) = if is_picture {
        let Placed { edit, found } = run.work(|work| reference::place_on(work, table, path))?;
        let listed = found.iter().map(|one| {
            let (name, transform) = (table.name(one.piece), <[[f64; 3]; 3]>::from(one.picture_from_piece.transpose()));
            json!({ "name": name, "confident": one.is_laid, "likeness": one.likeness, "transform": transform })
        });
        (edit, found.iter().filter(|one| one.is_laid).map(|one| one.piece).collect(), listed.collect())
    } else {
        let (edit, placed) = run.work(|work| solids::place_on(work, table, path))?;
        let listed =
            placed.iter().map(|&(piece, confident)| json!({ "name": table.name(piece), "confident": confident }));
        (edit, placed.iter().map(|one| one.0).collect(), listed.collect())
    };
    run.apply(edit)?;
    *table = table.as_in(run.snapshot());
    let names: Vec<_> = table.with_joined(laid).into_iter().map(|piece| table.name(piece)).collect();
    report.row("on the reference", if names.is_empty() { "none".into() } else { names.join(", ") });
    report.field("on_reference", listed);
    Ok(())
}

fn describe(report: &mut Report, outcomes: &[Outcome]) {
    let (mut fragments, mut joins, mut suggestions, mut in_line, mut first_group) = (vec![], vec![], vec![], vec![], 0);
    for Outcome { table, solver, suggestions: ranked } in outcomes {
        let mut groups: Vec<_> = table.groups.iter().collect();
        groups.sort_by_key(|group| std::cmp::Reverse(group.len()));
        let names = |pieces: &[usize]| pieces.iter().map(|&piece| table.name(piece)).collect::<Vec<_>>().join(", ");
        for (number, group) in (first_group..).zip(&groups) {
            if group.len() > 1 {
                report.row(format!("assembly {}", number + 1), names(group));
            }
            fragments.extend(group.iter().map(|&piece| {
                let (item, pose) = (&table.items[piece], table.items[piece].pose.unwrap_or_default());
                let is_turned_over = table.form == Form::Flat && table::is_face_down(&pose);
                let transform = rows(table.form, &(Matrix4::new_scaling(unit_of(table).recip()) * item.piece.matrix(&pose)));
                json!({ "name": table.name(piece), "group": number, "transform": transform, "turned_over": is_turned_over })
            }));
        }
        first_group += groups.len();
        let alone: Vec<_> = groups.iter().filter(|group| group.len() == 1).map(|group| group[0]).collect();
        report.row("alone", if alone.is_empty() { "none".into() } else { names(&alone) });
        for one in table.joins.iter().filter(|one| one.holds()) {
            let mut join = join_json(table, &one.join);
            join["confirmed"] = (one.standing == JoinStanding::Confirmed).into();
            joins.push(join);
        }
        for join in ranked.iter().take(PRINTED_SUGGESTIONS).take_while(|join| join.probability >= 0.05) {
            let why = reasons::of(join, table.form).into_iter().map(|reason| reason.1).collect::<Vec<_>>().join("; ");
            report.row(
                "  perhaps",
                format!("{} ({}): {why}", names(&[join.a, join.b]), reasons::likelihood(join.probability)),
            );
        }
        suggestions.extend(ranked.iter().map(|join| join_json(table, join)));
        let apart = solver.in_line.iter().filter(|line| table.items[line.a].group != table.items[line.b].group);
        in_line.extend(apart.map(|line| join_json(table, &verdicts::as_join(line))));
    }
    report.row("joins", joins.len().to_string());
    report
        .field("fragments", fragments)
        .field("joins", joins)
        .field("suggestions", suggestions)
        .field("in_line", in_line);
}

/// Transforms lead to the pixels, or the own units, of the first piece.
fn unit_of(table: &Table) -> f64 {
    table.items.first().map_or(1.0, |item| item.piece.size())
}

fn join_json(table: &Table, join: &Join) -> Value {
    let [a, b]: [&Piece; 2] = [join.a, join.b].map(|piece| &*table.items[piece].piece);
    let own_from_frame = a.matrix(&Pose::identity()).try_inverse().unwrap_or_default();
    let cues: serde_json::Map<_, _> =
        join.cues.iter().map(|cue| (reasons::cue_name(cue.kind).into(), json!(cue.strength))).collect();
    let mut value =
        json!({ "a": table.name(join.a), "b": table.name(join.b), "score": join.probability, "cues": cues });
    // A flattened scan's pixels are nobody's coordinates but the program's.
    if ![a, b].iter().any(|piece| piece.recipe.as_ref().is_some_and(|recipe| recipe.is_of_scan())) {
        value["transform"] = rows(table.form, &(own_from_frame * b.matrix(&join.a_from_b)));
    }
    value
}

fn rows(form: Form, matrix: &Matrix4<f64>) -> Value {
    match form {
        Form::Flat => json!(<[[f64; 3]; 3]>::from(matrix.remove_row(2).remove_column(2).transpose())),
        Form::Solid => json!(selvedge_workflow::placement::rows_of(matrix)),
    }
}
