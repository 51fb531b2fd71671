use std::num::NonZeroU16;
use std::path::PathBuf;

use clap::{Args, Parser};
use selvedge_formats::scan::Budget;
use selvedge_geometry::Unit;
use selvedge_workflow::exhibit::{Disclosure, Preset, Staging, Variant};
use selvedge_workflow::export::ExportOptions;
use selvedge_workflow::import::ImportOptions;

use crate::verbs::Verb;

pub const EXHIBIT: &str = "For an exhibit";

/// Rebuilds archaeological garments from their fragments.
#[derive(Parser)]
#[command(name = "selvedge", version, subcommand_value_name = "VERB", subcommand_help_heading = "Verbs")]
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
    /// What a scan's or a drawing's numbers mean: mm, cm, m or in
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
    /// Fit it for the web, for a phone's AR viewer or for an archive: web, ar or archive
    #[arg(long, value_name = "NAME", value_parser = preset, help_heading = EXHIBIT)]
    pub preset: Option<Preset>,
    /// Show a garment in this one way: as-found, reconstructed or evidence [default for glTF: all three]
    #[arg(long, value_name = "NAME", value_parser = variant, help_heading = EXHIBIT)]
    pub variant: Option<Variant>,
    /// Beside NAME.glb, write a plain NAME-as-found.glb, NAME-reconstructed.glb and NAME-evidence.glb
    #[arg(long, conflicts_with = "variant", help_heading = EXHIBIT)]
    pub each_variant: bool,
    /// Leave the animations out of glTF
    #[arg(long, help_heading = EXHIBIT)]
    pub no_animations: bool,
    #[command(flatten)]
    pub private: Private,
}

impl Outputs {
    /// With no journal.
    pub fn options(&self) -> ExportOptions {
        let budget = Budget { max_triangles: self.max_triangles, max_texture: self.max_texture };
        let Self { preset, variant, no_animations: is_without_animations, .. } = *self;
        ExportOptions {
            staging: Staging { preset, budget, variant, is_without_animations, ..Staging::default() },
            has_file_for_each_variant: self.each_variant,
            is_tiled: self.tiled,
            disclosure: self.private.disclosure(),
            ..ExportOptions::default()
        }
    }
}

#[derive(Args, Default, PartialEq)]
pub struct Private {
    /// Let an exhibit or a dossier say where each fragment was found
    #[arg(long, help_heading = EXHIBIT)]
    with_findspots: bool,
    /// Let it hold the private notes
    #[arg(long, help_heading = EXHIBIT)]
    with_notes: bool,
}

impl Private {
    pub fn disclosure(&self) -> Disclosure {
        Disclosure { findspots: self.with_findspots, notes: self.with_notes }
    }
}

/// Names are compared by their letters alone.
fn letters(name: &str) -> String {
    name.chars().filter(char::is_ascii_alphabetic).collect::<String>().to_lowercase()
}

pub fn preset(text: &str) -> Result<Preset, &'static str> {
    let is_it = |preset: &Preset| [letters(preset.name()), letters(&format!("{preset:?}"))].contains(&letters(text));
    Preset::ALL.into_iter().find(is_it).ok_or("use web, ar or archive")
}

fn variant(text: &str) -> Result<Variant, &'static str> {
    let is_it = |variant: &Variant| letters(variant.name()) == letters(text);
    Variant::ALL.into_iter().find(is_it).ok_or("use as-found, reconstructed or evidence")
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

/// Such as "10,20,5".
pub fn numbers(text: &str) -> Option<Vec<f64>> {
    // Some of them go on as `f32`.
    let number = |part: &str| part.trim().parse().ok().filter(|number: &f64| number.abs() <= f32::MAX.into());
    text.split(',').map(number).collect()
}

/// `NAME=NUMBER`.
pub fn named_number(text: &str) -> Result<(String, f64), String> {
    let pair =
        text.split_once('=').and_then(|(name, value)| Some((name.trim().to_owned(), value.trim().parse().ok()?)));
    pair.filter(|(_, value): &(_, f64)| value.is_finite()).ok_or("it must be NAME=NUMBER".into())
}
