//! Exporting the sample, from a project that has just been opened.

#![expect(clippy::print_stdout, reason = "a benchmark reports its times")]

use std::error::Error;
use std::time::Instant;

use selvedge_geometry::Progress;
use selvedge_project::Project;
use selvedge_project::records::Fragment;
use selvedge_workflow::exhibit::{Contents, Preset, Staging};
use selvedge_workflow::export::{self, ExportOptions};
use selvedge_workflow::{Cache, Work, evaluate, sample};

fn main() -> Result<(), Box<dyn Error>> {
    let folder = tempfile::tempdir()?;
    let fresh = |project: &Project| Work::new(project.snapshot(), &Cache::default(), &Progress::default());
    let path = sample::write(&folder.path().join("sample"), &fresh(&Project::empty()))?;
    let presets = [None].into_iter().chain(Preset::ALL.map(Some)).map(|preset| ("glb", preset));
    for (extension, preset) in presets.chain([("png", None)]) {
        let (start, file) = (Instant::now(), folder.path().join("exhibit").with_extension(extension));
        let work = fresh(&Project::scratch(&path)?);
        let fragments: Vec<_> = work.snapshot.all::<Fragment>().map(|(id, _)| id).collect();
        let contents = Contents::of(&work.snapshot, &fragments, evaluate::best(&work));
        let options = ExportOptions { staging: Staging { preset, ..Staging::default() }, ..ExportOptions::default() };
        export::export(&work, &file, &contents, &options)?;
        let (seconds, megabytes) = (start.elapsed().as_secs_f64(), std::fs::metadata(&file)?.len() as f64 / 1e6);
        println!("{extension} {:<12}{seconds:8.2} s{megabytes:8.2} MB", preset.map_or("", Preset::name));
    }
    Ok(())
}
