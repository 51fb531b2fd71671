use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};

use crate::blobs::Blobs;
use crate::records::{Kind, Record};
use crate::{AnyId, Digest, Id, ProjectError};

/// A record, with the number of the journal entry that last wrote it.
#[derive(Clone, Debug)]
pub(crate) struct Versioned {
    pub revision: i64,
    pub record: Arc<Record>,
}

pub(crate) type Records = BTreeMap<AnyId, Versioned>;

/// The project at one moment. It is cheap to clone, never changes, and can be read on any thread.
#[derive(Clone)]
pub struct Snapshot {
    pub(crate) path: Arc<Path>,
    /// The number of the last journal entry.
    pub(crate) revision: i64,
    pub(crate) records: Arc<Records>,
    pub(crate) blobs: Arc<Blobs>,
    pub(crate) next_id: Arc<AtomicI64>,
}

impl Snapshot {
    /// It rises with every edit, undo and redo.
    pub fn revision(&self) -> i64 {
        self.revision
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn get<T: Kind>(&self, id: Id<T>) -> Option<&T> {
        T::within(&self.records.get(&id.any())?.record)
    }

    /// Every record, the oldest first.
    pub fn records(&self) -> impl Iterator<Item = (AnyId, &Record)> {
        self.records.iter().map(|(id, stored)| (*id, &*stored.record))
    }

    /// Every record of a kind, the oldest first.
    pub fn all<T: Kind>(&self) -> impl Iterator<Item = (Id<T>, &T)> {
        self.records().filter_map(|(id, record)| Some((id.typed(), T::within(record)?)))
    }

    /// The oldest record of a kind that passes `test`.
    pub fn find<T: Kind>(&self, test: impl Fn(&T) -> bool) -> Option<(Id<T>, &T)> {
        self.all().find(|(_, record)| test(record))
    }

    /// A number that changes whenever any record of a kind does.
    pub fn stamp<T: Kind>(&self) -> u64 {
        let mut hasher = std::hash::DefaultHasher::new();
        let of_kind = self.records.iter().filter(|(_, stored)| T::within(&stored.record).is_some());
        of_kind.for_each(|(id, stored)| (id, stored.revision).hash(&mut hasher));
        hasher.finish()
    }

    /// Keeps bytes for a record to cite. Work does this before its edit is applied, so that applying is quick.
    pub fn store(&self, bytes: impl Into<Arc<[u8]>>) -> Result<Digest, ProjectError> {
        self.blobs.put(bytes.into()).map_err(|fault| fault.in_project(&self.path))
    }

    pub fn load(&self, digest: &Digest) -> Result<Arc<[u8]>, ProjectError> {
        self.blobs.get(digest).map_err(|fault| fault.in_project(&self.path))
    }

    /// Keeps bytes that could be made again, in place of what the slot held. A project that cannot be written forgets.
    pub fn remember(&self, slot: &str, inputs: &Digest, bytes: &[u8]) {
        self.blobs.writable_store().inspect(|store| store.remember(slot, inputs, bytes));
    }

    /// What the slot holds, if it was made from these inputs.
    pub fn recall(&self, slot: &str, inputs: &Digest) -> Option<Vec<u8>> {
        self.blobs.store.as_ref()?.recall(slot, inputs)
    }

    pub(crate) fn new_id(&self) -> AnyId {
        AnyId(self.next_id.fetch_add(1, Ordering::Relaxed))
    }

    pub(crate) fn revision_of(&self, id: AnyId) -> Option<i64> {
        self.records.get(&id).map(|stored| stored.revision)
    }
}
