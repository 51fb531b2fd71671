use std::num::NonZeroU16;
use std::path::PathBuf;

use clap::{Args, Parser};
use selvedge_geometry::Unit;
use selvedge_workflow::import::ImportOptions;

use crate::verbs::Verb;

const EXAMPLES: &str = "\
Examples:
  selvedge                                      open the window
  selvedge sample demo                          write a sample find into demo/
  selvedge align pass2.ply pass1.ply -o moved.ply
  selvedge weave photographs/ --px-per-cm 120 -o catalogue.csv
  selvedge assemble photographs/ -o assembled.png -o find.selvedge
  selvedge unfold scan.obj --unit mm -o flat.png -o outline.svg
  selvedge drape bocksten-tunic -o tunic.glb
  selvedge evaluate study.json";

/// Rebuilds archaeological garments from their fragments.
#[derive(Parser)]
#[command(name = "selvedge", version, after_help = EXAMPLES, subcommand_value_name = "VERB", subcommand_help_heading = "Verbs")]
pub struct Arguments {
    #[command(subcommand)]
    pub verb: Option<Verb>,
    /// A project, or files and folders to begin one with, to open in the window
    #[arg(value_name = "FILE")]
    pub files: Vec<PathBuf>,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Args)]
#[command(next_help_heading = "For every verb")]
pub struct Common {
    /// Print one JSON object instead of a table
    #[arg(long, global = true)]
    pub json: bool,
    /// What a scan's or a drawing's numbers mean: mm, cm or m
    #[arg(long, global = true)]
    pub unit: Option<Unit>,
    /// What a photograph's pixels mean
    #[arg(long, global = true, value_name = "N", value_parser = above_zero)]
    pub px_per_cm: Option<f64>,
    /// Use at most this many threads. The result is the same
    #[arg(long, global = true, value_name = "N", value_parser = thread_count)]
    pub threads: Option<u16>,
    /// Who the project's journal says did this [default: your name on this computer]
    #[arg(long, global = true, value_name = "NAME")]
    pub author: Option<String>,
}

impl Common {
    pub fn import_options(&self) -> ImportOptions {
        ImportOptions { unit: self.unit, px_per_cm: self.px_per_cm, reconstruction: None, is_strict: true }
    }
}

#[derive(Args)]
pub struct Outputs {
    /// Write this file, in the format that its extension names. May be repeated
    #[arg(short, long = "output", value_name = "FILE")]
    pub outputs: Vec<PathBuf>,
    /// Cut a PDF pattern into A4 sheets
    #[arg(long)]
    pub tiled: bool,
    /// Simplify a 3D output to this many triangles in all
    #[arg(long, value_name = "N")]
    pub max_triangles: Option<usize>,
    /// Reduce its textures to this many pixels a side
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pub max_texture: Option<u32>,
    /// Let glTF, a web page or a dossier say where each fragment was found
    #[arg(long)]
    pub with_findspots: bool,
    /// Let them hold the private notes
    #[arg(long)]
    pub with_notes: bool,
}

fn thread_count(text: &str) -> Result<u16, String> {
    let asked: NonZeroU16 = text.parse().map_err(|_| "it must be a whole number above zero")?;
    // It is a cap: more threads than the processor has would only wait for each other.
    Ok(std::thread::available_parallelism().map_or(asked.get(), |most| usize::from(asked.get()).min(most.get()) as u16))
}

pub fn above_zero(text: &str) -> Result<f64, String> {
    text.parse()
        .ok()
        .filter(|value: &f64| value.is_finite() && *value > 0.0)
        .ok_or("it must be a number above zero".into())
}

/// `NAME=NUMBER`.
pub fn named_number(text: &str) -> Result<(String, f64), String> {
    let pair =
        text.split_once('=').and_then(|(name, value)| Some((name.trim().to_owned(), value.trim().parse().ok()?)));
    pair.filter(|(_, value): &(_, f64)| value.is_finite()).ok_or("it must be NAME=NUMBER".into())
}
