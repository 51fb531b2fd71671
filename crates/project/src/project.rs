mod history;

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};

use crate::blobs::Blobs;
use crate::journal::{self, Journal, Writes};
use crate::store::Store;
use crate::{Action, Edit, Entry, Fault, ProjectError, Snapshot};

pub const EXTENSION: &str = "selvedge";

/// An open project. Each edit is a transaction, so there is nothing to save.
pub struct Project {
    snapshot: Snapshot,
    journal: Journal,
}

impl Project {
    pub fn open(path: &Path) -> Result<Self, ProjectError> {
        Store::open(path)
            .and_then(|store| Self::load(path, Blobs::new(store, true)))
            .map_err(|fault| fault.in_project(path))
    }

    /// A project with nothing in it and no file.
    pub fn empty() -> Self {
        Self::unread(Path::new("the project"), Blobs::default())
    }

    /// Starts as the file is, but keeps its edits in memory and leaves the file alone.
    pub fn scratch(path: &Path) -> Result<Self, ProjectError> {
        Store::open(path)
            .and_then(|store| Self::load(path, Blobs::new(store, false)))
            .map_err(|fault| fault.in_project(path))
    }

    pub(crate) fn load(path: &Path, blobs: Blobs) -> Result<Self, Fault> {
        let mut project = Self::unread(path, blobs);
        project.reload()?;
        Ok(project)
    }

    fn unread(path: &Path, blobs: Blobs) -> Self {
        let (records, blobs, next_id) = (Arc::default(), Arc::new(blobs), Arc::new(AtomicI64::new(1)));
        Self {
            snapshot: Snapshot { path: path.into(), revision: 0, records, blobs, next_id },
            journal: Journal::default(),
        }
    }

    fn reload(&mut self) -> Result<(), Fault> {
        let Some(store) = &self.snapshot.blobs.store else { return Ok(()) };
        let (records, entries) = store.read_all()?;
        let ids =
            entries.iter().flat_map(|entry| &entry.changes).map(|change| change.id).chain(records.keys().copied());
        self.snapshot.next_id.fetch_max(ids.max().map_or(1, |id| id.0.saturating_add(1)), Ordering::Relaxed);
        self.snapshot.revision = entries.last().map_or(0, |entry| entry.number);
        self.snapshot.records = Arc::new(records);
        self.journal = Journal::default();
        entries.into_iter().for_each(|entry| self.journal.push(entry));
        Ok(())
    }

    pub fn snapshot(&self) -> &Snapshot {
        &self.snapshot
    }

    /// That of its file, which becomes [`FORMAT_VERSION`](crate::FORMAT_VERSION) with the next edit.
    pub fn format(&self) -> u32 {
        self.snapshot.blobs.store.as_ref().and_then(|store| store.format().ok()).unwrap_or(crate::FORMAT_VERSION)
    }

    /// The oldest first.
    pub fn journal(&self) -> &[Entry] {
        &self.journal.entries
    }

    pub fn next_undo(&self) -> Option<&Entry> {
        self.journal.next_undo()
    }

    pub fn next_redo(&self) -> Option<&Entry> {
        self.journal.next_redo()
    }

    /// Makes the edit, whole or not at all. One that changes nothing leaves no entry.
    pub fn apply(&mut self, edit: Edit, author: &str) -> Result<(), ProjectError> {
        let exists = |id| edit.writes.get(&id).map_or(self.snapshot.revision_of(id).is_some(), Option::is_some);
        let is_stale = edit.read.iter().any(|(&id, &revision)| self.snapshot.revision_of(id) != revision)
            || edit.kinds_read.iter().any(|(stamp, then)| stamp(&self.snapshot) != *then)
            || edit.writes.values().flatten().any(|record| !record.owners().into_iter().all(exists));
        if is_stale {
            return Err(Fault::Stale(edit.summary).in_project(&self.snapshot.path));
        }
        if !edit.writes.values().flatten().all(|record| record.survives_storing()) {
            return Err(Fault::NotFinite(edit.summary).in_project(&self.snapshot.path));
        }
        let entry =
            Entry { note: edit.note, settings: edit.settings, ..self.next_entry(Action::Edit, edit.summary, author) };
        self.commit(entry, &edit.writes)
    }

    /// Does nothing where there is nothing to undo.
    pub fn undo(&mut self, author: &str) -> Result<(), ProjectError> {
        let Some(edit) = self.next_undo() else { return Ok(()) };
        let writes = edit.changes.iter().map(|change| (change.id, change.before.clone())).collect();
        self.commit(self.next_entry(Action::Undo(edit.number), edit.summary.clone(), author), &writes)
    }

    pub fn redo(&mut self, author: &str) -> Result<(), ProjectError> {
        let Some(edit) = self.next_redo() else { return Ok(()) };
        let writes = edit.changes.iter().map(|change| (change.id, change.after.clone())).collect();
        self.commit(self.next_entry(Action::Redo(edit.number), edit.summary.clone(), author), &writes)
    }

    fn next_entry(&self, action: Action, summary: String, author: &str) -> Entry {
        let (note, settings, changes) = Default::default();
        let (number, time) = (self.snapshot.revision + 1, jiff::Timestamp::now());
        Entry { number, time, author: author.to_owned(), action, summary, note, settings, changes }
    }

    fn commit(&mut self, mut entry: Entry, writes: &Writes) -> Result<(), ProjectError> {
        let records = journal::written(&self.snapshot.records, writes, entry.number);
        entry.changes = journal::changes(&self.snapshot.records, &records);
        if entry.changes.is_empty() && entry.action == Action::Edit {
            return Ok(());
        }
        if let Some(Err(fault)) = self.snapshot.blobs.writable_store().map(|store| store.append(&entry)) {
            let reloaded = if matches!(fault, Fault::ChangedElsewhere(_)) { self.reload() } else { Ok(()) };
            return Err(reloaded.err().unwrap_or(fault).in_project(&self.snapshot.path));
        }
        self.snapshot.records = Arc::new(records);
        self.snapshot.revision = entry.number;
        self.journal.push(entry);
        Ok(())
    }
}

#[cfg(test)]
mod tests;
