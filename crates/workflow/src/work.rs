use std::sync::{Arc, Mutex, PoisonError};

use rayon::prelude::*;
use selvedge_geometry::Progress;
use selvedge_project::records::Kind;
use selvedge_project::{Edit, Id, Snapshot};

use crate::{Cache, Result, WorkError};

const AT_ONCE: usize = 8;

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

    /// Does the same to many things, a few at once, since each may need a whole decoded photograph. What fails for one
    /// is a warning and `None`.
    pub(crate) fn each<T: Sync, U: Send>(
        &self,
        stage: &'static str,
        things: &[T],
        operation: impl Fn(&Self, &T) -> Result<U> + Sync,
    ) -> Result<Vec<Option<U>>> {
        let quiet = Self { progress: self.progress.silenced(), ..self.clone() };
        let mut results = Vec::new();
        for batch in things.chunks(AT_ONCE) {
            self.progress.report(stage, results.len() as f32 / things.len() as f32)?;
            for result in batch.par_iter().map(|thing| operation(&quiet, thing)).collect::<Vec<_>>() {
                self.progress.check()?;
                match result {
                    Err(error @ WorkError::Project(_)) => return Err(error),
                    other => results.push(other.map_err(|error| self.warn("Left out", error)).ok()),
                }
            }
        }
        Ok(results)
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
