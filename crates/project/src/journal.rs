//! The record of decisions. Undo and redo add entries of their own, so nothing is ever erased from it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use jiff::Timestamp;
use serde_json::{Map, Value};

use crate::AnyId;
use crate::records::Record;
use crate::snapshot::{Records, Versioned};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Edit,
    /// Of the edit with this number.
    Undo(i64),
    Redo(i64),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    /// From 1, without gaps.
    pub number: i64,
    pub time: Timestamp,
    pub author: String,
    pub action: Action,
    pub summary: String,
    pub note: String,
    pub settings: Map<String, Value>,
    pub(crate) changes: Vec<Change>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Change {
    pub id: AnyId,
    pub before: Option<Arc<Record>>,
    pub after: Option<Arc<Record>>,
}

pub(crate) type Writes = BTreeMap<AnyId, Option<Arc<Record>>>;

/// The records after some writes, less whatever belonged to a record that is gone.
pub(crate) fn written(records: &Records, writes: &Writes, revision: i64) -> Records {
    let mut records = records.clone();
    let mut gone = BTreeSet::new();
    for (&id, write) in writes {
        match write {
            Some(record) if records.get(&id).is_some_and(|stored| stored.record == *record) => {}
            Some(record) => drop(records.insert(id, Versioned { revision, record: record.clone() })),
            None => drop((records.remove(&id), gone.insert(id))),
        }
    }
    while !gone.is_empty() {
        let is_orphan =
            |_: &AnyId, stored: &mut Versioned| stored.record.owners().iter().any(|owner| gone.contains(owner));
        gone = records.extract_if(.., is_orphan).map(|(id, _)| id).collect();
    }
    records
}

/// What differs between two states.
pub(crate) fn changes(before: &Records, after: &Records) -> Vec<Change> {
    let ids = before.keys().chain(after.keys().filter(|id| !before.contains_key(id)));
    let differs =
        |id: &&AnyId| before.get(id).map(|stored| stored.revision) != after.get(id).map(|stored| stored.revision);
    let record = |records: &Records, id| records.get(id).map(|stored| stored.record.clone());
    let mut changes: Vec<_> = ids
        .filter(differs)
        .map(|id| Change { id: *id, before: record(before, id), after: record(after, id) })
        .collect();
    changes.sort_by_key(|change| change.id);
    changes
}

/// The entries, and from them which edits can be undone and redone.
#[derive(Default)]
pub(crate) struct Journal {
    pub entries: Vec<Entry>,
    done: Vec<usize>,
    undone: Vec<usize>,
}

impl Journal {
    pub fn push(&mut self, entry: Entry) {
        match entry.action {
            Action::Edit => {
                self.done.push(self.entries.len());
                self.undone.clear();
            }
            Action::Undo(_) => self.undone.extend(self.done.pop()),
            Action::Redo(_) => self.done.extend(self.undone.pop()),
        }
        self.entries.push(entry);
    }

    pub fn next_undo(&self) -> Option<&Entry> {
        self.done.last().map(|&at| &self.entries[at])
    }

    pub fn next_redo(&self) -> Option<&Entry> {
        self.undone.last().map(|&at| &self.entries[at])
    }
}
