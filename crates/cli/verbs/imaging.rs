//! What `rti` and `spectra` share: both choose captures of one kind, and write pictures of them.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use selvedge_project::Id;
use selvedge_project::records::{Capture, Fragment};
use selvedge_workflow::exhibit::Contents;
use selvedge_workflow::export::Format;

use crate::arguments::{Common, Outputs, numbers};
use crate::report::Report;
use crate::run::Run;

type Chosen = Vec<(Id<Capture>, Capture)>;

/// Exactly `N` numbers, parted by commas.
pub fn so_many<const N: usize>(text: &str) -> Option<[f32; N]> {
    <[f64; N]>::try_from(numbers(text)?).ok().map(|all| all.map(|number| number as f32))
}

pub fn is_picture(path: &Path) -> bool {
    matches!(Format::of(path), Ok(Format::Picture))
}

/// Takes the pictures out of `-o`, to show `usual`, and adds those that have flags of their own.
pub fn pictures<T: Copy>(
    outputs: &mut Outputs,
    usual: T,
    flagged: &[(&Option<PathBuf>, T)],
) -> Result<Vec<(PathBuf, T)>> {
    let flagged: Vec<_> = flagged.iter().filter_map(|&(path, what)| Some((path.clone()?, what))).collect();
    if let Some((other, _)) = flagged.iter().find(|(path, _)| !is_picture(path)) {
        return Err(crate::wrong_usage(&format!("{}: a picture is written as .png or .tif", other.display())));
    }
    Ok(outputs.outputs.extract_if(.., |path| is_picture(path)).map(|path| (path, usual)).chain(flagged).collect())
}

pub fn begin<'a, T>(
    common: &'a Common,
    inputs: &[PathBuf],
    outputs: &Outputs,
    pictures: &[(PathBuf, T)],
) -> Result<Run<'a>> {
    let written: Vec<_> = outputs.outputs.iter().chain(pictures.iter().map(|(path, _)| path)).cloned().collect();
    Run::begin(common, inputs, &[], &written)
}

/// The captures of a kind, of which there must be some, and just one if `needs_one`.
pub fn chosen(
    run: &Run,
    (kind, is_of_kind): (&str, impl Fn(&Capture) -> bool),
    fragment: Option<&str>,
    needs_one: bool,
) -> Result<Chosen> {
    let fragment = fragment.map(|name| run.fragment_named(name)).transpose()?;
    let is_wanted = |capture: &Capture| is_of_kind(capture) && fragment.is_none_or(|only| only == capture.fragment);
    let found: Chosen =
        run.snapshot().all().filter(|(_, one)| is_wanted(one)).map(|(id, one)| (id, one.clone())).collect();
    let subject = run.subject();
    match found.len() {
        0 => bail!("{subject}: there is no {kind} here"),
        2.. if needs_one => bail!("{subject}: there is more than one {kind} here. Give one file, or --fragment NAME"),
        _ => Ok(found),
    }
}

pub fn fragment_name(run: &Run, capture: &Capture) -> String {
    run.snapshot().get(capture.fragment).map(|fragment: &Fragment| fragment.name.clone()).unwrap_or_default()
}

/// Writes the outputs that are left.
pub fn finish(run: Run, outputs: &Outputs, chosen: &Chosen, report: Report) -> Result<Report> {
    let fragments: Vec<_> = chosen.iter().map(|(_, capture)| capture.fragment).collect();
    let contents = Contents::of(run.snapshot(), &fragments, None);
    run.finish(outputs, &contents, report)
}
