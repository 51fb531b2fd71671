//! A small find in a project file, with something for every operation to work on.

use std::path::{Path, PathBuf};

use selvedge_formats::scan::{self, Node};
use selvedge_geometry::Progress;
use selvedge_project::records::{Capture, Kind, Reconstruction};
use selvedge_project::{Edit, Id, Project, Snapshot};
use selvedge_workflow::import::{self, ImportOptions};
use selvedge_workflow::{Cache, Result, Work, captures, outfit, projects};
use tempfile::TempDir;

use crate::{program, samples};

pub struct Find {
    pub project: Project,
    pub folder: TempDir,
}

impl Find {
    /// Four photographs of one torn cloth, two scans of so many cells a side, and a tunic that is not yet draped.
    pub fn new(cells: u32) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let order = "sample torn --fragments 4 --as cut-outs --fragment-cm 4 --px-per-cm 70 --seed 1";
        assert!(program(folder.path(), order).output().unwrap().status.success());
        let project = projects::copy(&folder.path().join("torn/Sample.selvedge"), &folder.path().join("find.selvedge"));
        let mut find = Self { project: project.unwrap(), folder };
        for name in ["one.glb", "other.glb"] {
            let path = find.path(name);
            scan::write(&path, &[Node::new(name, samples::cloth(cells))]).unwrap();
            find.run(|work| Ok(import::import(work, &[path], &ImportOptions::default())?.edit));
        }
        find.run(|work| Ok(outfit::begin_or_add(work, None, Path::new("egyptian-tunic"), None)?.0));
        find.run(|work| {
            let mut edit = work.edit("Coarsen the mesh");
            edit.update(outfit::of(&work.snapshot, rival(work))?.0, |outfit| outfit.edge_mm = 45.0);
            Ok(edit)
        });
        find
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn work(&self) -> Work {
        Work::new(self.project.snapshot(), &Cache::default(), &Progress::default())
    }

    pub fn run(&mut self, operation: impl FnOnce(&Work) -> Result<Edit>) {
        self.project.apply(operation(&self.work()).unwrap(), "").unwrap();
    }
}

pub fn ids<T: Kind>(work: &Work) -> Vec<Id<T>> {
    work.snapshot.all().map(|(id, _)| id).collect()
}

pub fn rival(work: &Work) -> Id<Reconstruction> {
    *ids(work).last().unwrap()
}

pub fn captures_of_kind(work: &Work, is_scan: bool) -> Vec<Id<Capture>> {
    work.snapshot.all::<Capture>().filter(|(_, one)| captures::is_scan(one) == is_scan).map(|(id, _)| id).collect()
}

/// The records, in words.
pub fn state(snapshot: &Snapshot) -> Vec<String> {
    snapshot.records().map(|(id, record)| format!("{:?} {record:?}", id.typed::<()>())).collect()
}
