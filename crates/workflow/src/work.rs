use std::sync::{Arc, Mutex, PoisonError};

use selvedge_geometry::Progress;
use selvedge_project::records::Kind;
use selvedge_project::{Edit, Id, Snapshot};

use crate::{Cache, Result, WorkError};

/// What an operation works with. Clones share their progress and their warnings.
#[derive(Clone)]
pub struct Work {
    pub snapshot: Snapshot,
    pub progress: Progress,
    pub cache: Cache,
    warnings: Arc<Mutex<Vec<String>>>,
}

impl Work {
    pub fn new(snapshot: &Snapshot, cache: &Cache, progress: &Progress) -> Self {
        Self { snapshot: snapshot.clone(), progress: progress.clone(), cache: cache.clone(), warnings: Arc::default() }
    }

    /// The same work, seeing what `edit` has written so far.
    pub fn after(&self, edit: &Edit) -> Self {
        Self { snapshot: edit.preview(), ..self.clone() }
    }

    pub fn edit(&self, summary: impl Into<String>) -> Edit {
        Edit::new(&self.snapshot, summary)
    }

    pub fn get<T: Kind>(&self, id: Id<T>) -> Result<&T> {
        self.snapshot.get(id).ok_or(WorkError::Gone)
    }

    /// Something that the user should know, and that did not stop the work.
    pub fn warn(&self, subject: impl std::fmt::Display, warning: impl std::fmt::Display) {
        let (mut warnings, warning) =
            (self.warnings.lock().unwrap_or_else(PoisonError::into_inner), format!("{subject}: {warning}"));
        if !warnings.contains(&warning) {
            warnings.push(warning);
        }
    }

    pub fn take_warnings(&self) -> Vec<String> {
        std::mem::take(&mut self.warnings.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

/// The name that the journal gives the person at this computer, until they choose another.
pub fn default_author() -> String {
    whoami::realname()
        .ok()
        .filter(|name| !name.trim().is_empty())
        .or_else(|| whoami::username().ok())
        .unwrap_or_default()
}
