use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};

use serde_json::{Map, Value};

use crate::journal::{Writes, written};
use crate::records::{Kind, Record};
use crate::{AnyId, Id, Snapshot};

type Stamp = fn(&Snapshot) -> u64;

/// A change that is worked out but not yet made. It names the revisions it read, and is refused if any has moved on.
pub struct Edit {
    base: Snapshot,
    pub(crate) summary: String,
    pub(crate) note: String,
    pub(crate) settings: Map<String, Value>,
    pub(crate) read: BTreeMap<AnyId, Option<i64>>,
    /// Kinds of which it read every record, each with its stamp.
    pub(crate) kinds_read: Vec<(Stamp, u64)>,
    /// `None` removes the record, and with it everything that belongs to it.
    pub(crate) writes: Writes,
}

impl Edit {
    /// `summary` is an imperative in the user's words, such as "Drape the tunic". It labels Undo.
    pub fn new(base: &Snapshot, summary: impl Into<String>) -> Self {
        let (read, kinds_read, writes) = Default::default();
        Self {
            base: base.clone(),
            summary: summary.into(),
            note: String::new(),
            settings: Map::new(),
            read,
            kinds_read,
            writes,
        }
    }

    pub fn summary(&self) -> &str {
        &self.summary
    }

    pub fn set_summary(&mut self, summary: impl Into<String>) {
        self.summary = summary.into();
    }

    /// Why it was done.
    pub fn set_note(&mut self, note: impl Into<String>) {
        self.note = note.into();
    }

    /// Records a setting that the work was done with.
    pub fn set_setting(&mut self, name: &str, value: impl Into<Value>) {
        self.settings.insert(name.to_owned(), value.into());
    }

    /// The project as it would be with this edit's writes, for work that builds on its own earlier steps.
    pub fn preview(&self) -> Snapshot {
        // What is written gets a revision that no entry or other preview has, lest a stamp pass for another state's.
        static REVISION: AtomicI64 = AtomicI64::new(-1);
        let records = written(&self.base.records, &self.writes, REVISION.fetch_sub(1, Ordering::Relaxed));
        Snapshot { records: Arc::new(records), ..self.base.clone() }
    }

    /// Says that the result rests on this record.
    pub fn rests_on<T: Kind>(&mut self, id: Id<T>) {
        self.read.insert(id.any(), self.base.revision_of(id.any()));
    }

    /// Says that the result rests on every record of a kind, and on there being no others.
    pub fn rests_on_all<T: Kind>(&mut self) {
        self.kinds_read.push((Snapshot::stamp::<T>, self.base.stamp::<T>()));
    }

    pub fn insert<T: Kind>(&mut self, record: T) -> Id<T> {
        let id = self.base.new_id().typed();
        self.put(id, record);
        id
    }

    pub fn put<T: Kind>(&mut self, id: Id<T>, record: T) {
        self.rests_on(id);
        self.writes.insert(id.any(), Some(Arc::new(record.into())));
    }

    /// Replaces the record if there is one, and otherwise makes it.
    pub fn put_or_insert<T: Kind>(&mut self, id: Option<Id<T>>, record: T) -> Id<T> {
        let id = id.unwrap_or_else(|| self.base.new_id().typed());
        self.put(id, record);
        id
    }

    /// Does nothing where there is no such record.
    pub fn update<T: Kind>(&mut self, id: Id<T>, change: impl FnOnce(&mut T)) {
        let current = match self.writes.get(&id.any()) {
            Some(written) => written.as_deref().and_then(T::within),
            None => self.base.get(id),
        };
        if let Some(mut record) = current.cloned() {
            change(&mut record);
            self.put(id, record);
        }
    }

    pub(crate) fn restore(&mut self, id: AnyId, record: Option<Arc<Record>>) {
        self.read.insert(id, self.base.revision_of(id));
        self.writes.insert(id, record);
    }

    pub fn remove<T: Kind>(&mut self, id: Id<T>) {
        self.rests_on(id);
        self.writes.insert(id.any(), None);
    }
}
