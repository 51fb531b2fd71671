use std::path::PathBuf;

use selvedge_formats::scan::{self, Node};
use selvedge_geometry::{Mesh, Progress};
use selvedge_imaging::{Picture, Scan};
use selvedge_project::records::{Capture, Mark, MarkKind};
use selvedge_project::{Edit, Id, Project, Snapshot};
use selvedge_workflow::import::{self, ImportOptions};
use selvedge_workflow::{Cache, Result, Work, marks, photograph, scale};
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

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// A picture that is all cloth, at 100 pixels a centimetre.
    pub fn add_cloth(&mut self, name: &str, picture: &Picture) -> Id<Capture> {
        let id = self.add(self.picture_file(name, picture));
        self.run(|work| photograph::keep_whole(work, id));
        self.run(|work| Ok(scale::set(&work.snapshot, &[id], Some(scale::stated(1e-4)))));
        id
    }

    pub fn mark(&mut self, id: Id<Capture>, kind: MarkKind, points: &[[f64; 2]]) -> Id<Mark> {
        let points: Vec<_> = points.iter().map(|&at| at.into()).collect();
        let (edit, mark) = marks::draw(&self.work(), id, kind, &points).unwrap();
        self.run(|_| Ok(edit));
        mark
    }

    pub fn capture(&self, id: Id<Capture>) -> Capture {
        self.snapshot().get(id).unwrap().clone()
    }
}
