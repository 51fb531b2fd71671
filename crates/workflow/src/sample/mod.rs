//! Generated finds to try the program on, with the truth about them.

mod dressing;
mod opinions;
mod recipe;
mod recording;
mod tour;
mod truth;

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use selvedge_formats::write_whole;
use selvedge_geometry::Unit;
use selvedge_project::records::{self, Capture, Medium};
use selvedge_project::{Draft, Edit, Project};
use selvedge_sample::{Find, SampleError};

pub use self::recipe::{Recorded, SampleOptions, write_labelled};
use self::recording::{Record, Written};
pub use self::tour::write;
use crate::error::About;
use crate::import::{self, ImportOptions};
use crate::{Result, Work, WorkError, scale};
pub use selvedge_sample::{Binding, Decoration, Wear};

const AUTHOR: &str = "Selvedge sample";
const FRAGMENTS: &str = "fragments";
/// The file of answers, beside the project.
pub const TRUTH: &str = "truth.json";
/// Progress is reported after so many. Each is in memory only while it is written.
const PIECES_AT_ONCE: usize = 8;

/// Does the work in a new or empty folder, and leaves nothing half done there if it fails.
fn begin<T>(folder: &Path, fill: impl FnOnce() -> Result<T>) -> Result<T> {
    if folder.is_file() || std::fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_some()) {
        return Err(WorkError::about(folder.display(), "the sample needs a new or empty folder"));
    }
    std::fs::create_dir_all(folder)
        .and_then(|()| std::fs::create_dir(folder.join(FRAGMENTS)))
        .about(folder.display())?;
    fill().inspect_err(|_| {
        // The first failure is the one to report.
        _ = std::fs::remove_dir_all(folder.join(FRAGMENTS));
        [TRUTH, opinions::REFERENCE].into_iter().for_each(|file| _ = std::fs::remove_file(folder.join(file)));
    })
}

fn failure(error: SampleError) -> WorkError {
    match error {
        SampleError::Cancelled(cancelled) => cancelled.into(),
        other => WorkError::about("The sample", other),
    }
}

/// Writes each piece's files and the truth, and begins a project that holds the files.
/// `records_of` gives the endings of a piece's file names, and what is in each.
fn write_find<'a>(
    folder: &Path,
    work: &'a Work,
    find: &Find,
    records_of: impl Fn(usize) -> Vec<(&'static str, Record)> + Sync,
    notes: &str,
) -> Result<Unpublished<'a>> {
    let (captures, digits) = (folder.join(FRAGMENTS), find.pieces.len().to_string().len());
    let names: Vec<_> = (1..=find.pieces.len()).map(|number| format!("F{number:0digits$}")).collect();
    let write_piece = |index: usize| {
        let write = |(ending, record): (_, Record)| record.write(&captures, &names[index], ending, &find.pieces[index]);
        records_of(index).into_iter().map(write).collect::<Result<Vec<_>>>()
    };
    let mut files = Vec::new();
    for first in (0..names.len()).step_by(PIECES_AT_ONCE) {
        work.progress.report("Photographing and scanning", first as f32 / names.len() as f32)?;
        let batch = (first..names.len().min(first + PIECES_AT_ONCE)).into_par_iter().map(write_piece);
        files.extend(batch.collect::<Result<Vec<_>>>()?.into_iter().flatten());
    }
    let truth = truth::of(find, &names, files.iter().map(|file: &Written| file.truth.clone()).collect());
    write_whole(&folder.join(TRUTH), |file| Ok(file.write_all(format!("{truth:#}\n").as_bytes())?))?;

    let path = folder.join("Sample.selvedge");
    let (draft, project) = Draft::begin(&path, None)?;
    let mut sample = Unpublished { path, draft, project, files, outer: work };
    sample.step(|work| {
        let mut edit =
            import::import(work, &[captures], &ImportOptions { is_strict: true, ..ImportOptions::default() })?.edit;
        edit.insert(records::Find { title: "A sample find".into(), notes: notes.into() });
        let imported = edit.preview();
        for (id, capture) in imported.all::<Capture>().filter(|(_, capture)| capture.scale.is_none()) {
            let piece =
                names.binary_search_by(|name| name.as_str().cmp(capture.name.get(..name.len()).unwrap_or_default()));
            let metres_per_unit = match capture.source.medium {
                Medium::Scan { .. } => Unit::Millimetre.metres(),
                Medium::Photograph { .. } => 0.01 / find.pieces[piece.map_err(|_| WorkError::Gone)?].px_per_cm,
            };
            edit.update(id, |capture| capture.scale = Some(scale::stated(metres_per_unit)));
        }
        Ok(edit)
    })?;
    Ok(sample)
}

/// A project that appears only once it is whole.
struct Unpublished<'a> {
    path: PathBuf,
    project: Project,
    draft: Draft,
    files: Vec<Written>,
    outer: &'a Work,
}

impl Unpublished<'_> {
    fn work(&self) -> Work {
        Work::new(self.project.snapshot(), &self.outer.cache, &self.outer.progress)
    }

    fn step(&mut self, make: impl FnOnce(&Work) -> Result<Edit>) -> Result<()> {
        let edit = make(&self.work())?;
        Ok(self.project.apply(edit, AUTHOR)?)
    }

    fn publish(self) -> Result<PathBuf> {
        self.draft.publish(self.project)?;
        Ok(self.path)
    }
}
