use std::path::PathBuf;

use selvedge_formats::scan::{self, Node};
use selvedge_geometry::{Mesh, Progress};
use selvedge_imaging::{Picture, Scan};
use selvedge_project::records::Capture;
use selvedge_project::{Edit, Id, Project, Snapshot};
use selvedge_workflow::import::{self, ImportOptions};
use selvedge_workflow::{Cache, Result, Work};
use tempfile::TempDir;

/// A project in memory, and a folder for its files.
pub struct Bench {
    pub project: Project,
    folder: TempDir,
}

impl Bench {
    pub fn new() -> Self {
        Self { project: Project::empty(), folder: tempfile::tempdir().unwrap() }
    }

    pub fn snapshot(&self) -> &Snapshot {
        self.project.snapshot()
    }

    /// With an empty cache, so that everything is read back from the project.
    pub fn work(&self) -> Work {
        Work::new(self.snapshot(), &Cache::default(), &Progress::default())
    }

    pub fn run(&mut self, operation: impl FnOnce(&Work) -> Result<Edit>) {
        self.project.apply(operation(&self.work()).unwrap(), "").unwrap();
    }

    pub fn scan_file(&self, name: &str, mesh: Mesh) -> PathBuf {
        let path = self.folder.path().join(name);
        scan::write(&path, &[Node::new(name, Scan::from(mesh))]).unwrap();
        path
    }

    pub fn picture_file(&self, name: &str, picture: &Picture) -> PathBuf {
        let path = self.folder.path().join(name);
        selvedge_formats::photo::write(&path, picture, None).unwrap();
        path
    }

    pub fn add(&mut self, path: PathBuf) -> Id<Capture> {
        self.run(|work| Ok(import::import(work, &[path], &ImportOptions::default())?.edit));
        self.snapshot().all::<Capture>().last().unwrap().0
    }

    pub fn capture(&self, id: Id<Capture>) -> Capture {
        self.snapshot().get(id).unwrap().clone()
    }
}
