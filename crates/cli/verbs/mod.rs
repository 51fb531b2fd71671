mod align;
mod assemble;
mod completions;
mod convert;
mod drape;
mod evaluate;
mod group;
mod imaging;
mod info;
mod lay;
mod present;
mod restore;
mod rti;
mod sample;
mod spectra;
mod swatch;
mod unfold;
mod weave;

use anyhow::Result;
use clap::Subcommand;

use crate::arguments::Common;
use crate::report::Report;

#[derive(Subcommand)]
pub enum Verb {
    /// Write a generated sample find, its ground truth, and a project that holds it
    Sample(sample::Sample),
    /// Describe scans, photographs, patterns and projects
    Info(info::Info),
    /// Convert between formats, gather files into a project, or export from one
    Convert(convert::Convert),
    /// Register scans that overlap, or seat two that meet at a break
    Align(align::Align),
    /// Count threads and name the binding
    Weave(weave::Weave),
    /// Group fragments by the cloth that they came from
    Group(group::Group),
    /// Find joins, and assemble photographs, thin scans or solids
    Assemble(assemble::Assemble),
    /// Flatten a surface at true scale
    Unfold(unfold::Unfold),
    /// Sew a pattern and drape it to rest
    Drape(Box<drape::Drape>),
    /// Lay fragments on a garment's pattern, or say what lies where
    Lay(lay::Lay),
    /// Run a standard test of a fabric on the solver that drapes it
    Swatch(swatch::Swatch),
    /// Weigh criteria by AHP and rank reconstructions
    Evaluate(evaluate::Evaluate),
    /// Fill losses, even out fading, or recolour
    Restore(restore::Restore),
    /// Work out normals and albedo from photographs under known lights
    Rti(rti::Rti),
    /// Show, clean and classify a hyperspectral cube
    Spectra(spectra::Spectra),
    /// Show an exhibit full-screen, for visitors
    Present(present::Present),
    /// Print a script that lets a shell complete verbs and options
    Completions(completions::Completions),
}

impl Verb {
    pub fn run(self, common: &Common) -> Result<Report> {
        match self {
            Self::Sample(verb) => verb.run(common),
            Self::Info(verb) => verb.run(common),
            Self::Convert(verb) => verb.run(common),
            Self::Align(verb) => verb.run(common),
            Self::Weave(verb) => verb.run(common),
            Self::Group(verb) => verb.run(common),
            Self::Assemble(verb) => verb.run(common),
            Self::Unfold(verb) => verb.run(common),
            Self::Drape(verb) => verb.run(common),
            Self::Lay(verb) => verb.run(common),
            Self::Completions(verb) => verb.run(common),
            Self::Swatch(verb) => verb.run(common),
            Self::Evaluate(verb) => verb.run(common),
            Self::Restore(verb) => verb.run(common),
            Self::Rti(verb) => verb.run(common),
            Self::Spectra(verb) => verb.run(common),
            Self::Present(verb) => verb.run(common),
        }
    }
}
