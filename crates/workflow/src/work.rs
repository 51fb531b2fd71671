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

    /// The warnings come in the order of the things, whichever thread is first.
    pub(crate) fn in_parallel<T: Sync, U: Send>(
        &self,
        things: &[T],
        operation: impl Fn(&Self, &T) -> U + Sync,
    ) -> Vec<U> {
        let apart = |thing| {
            let own = Self::new(&self.snapshot, &self.cache, &self.progress);
            (operation(&own, thing), own.take_warnings())
        };
        let (results, warnings): (Vec<_>, Vec<_>) = things.par_iter().map(apart).unzip();
        warnings.into_iter().flatten().for_each(|warning| self.add_warning(warning));
        results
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
            for result in quiet.in_parallel(batch, &operation) {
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
        self.add_warning(format!("{subject}: {warning}"));
    }

    fn add_warning(&self, warning: String) {
        let mut warnings = self.warnings.lock().unwrap_or_else(PoisonError::into_inner);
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

#[cfg(test)]
mod tests {
    use selvedge_project::Project;

    use super::*;

    #[test]
    fn warnings_keep_the_order_of_the_things_though_the_last_is_done_first() {
        let work = Work::new(Project::empty().snapshot(), &Cache::default(), &Progress::default());
        let turn = std::sync::Barrier::new(2);
        let warn = |work: &Work, &name: &&str| {
            (name == "cuff").then(|| turn.wait());
            work.warn(name, "torn");
            (name == "hem").then(|| turn.wait());
        };
        let pool = rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap();
        pool.install(|| work.in_parallel(&["cuff", "hem"], warn));
        assert_eq!(work.take_warnings(), ["cuff: torn", "hem: torn"]);
    }
}
