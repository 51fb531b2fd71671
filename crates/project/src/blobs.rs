//! Originals and large results, kept once each under the hash of their content.

use std::borrow::Borrow;
use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use serde::{Deserialize, Serialize};

use crate::Fault;
use crate::store::Store;

/// The BLAKE3 hash of some stored bytes, in hexadecimal.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Digest(pub(crate) String);

impl Digest {
    pub fn of(bytes: &[u8]) -> Self {
        Self(blake3::hash(bytes).to_hex().to_string())
    }

    /// Of a value's JSON, which stays the same from one version to the next.
    pub fn of_value(value: &impl Serialize) -> Self {
        Self::of(&serde_json::to_vec(value).unwrap_or_default())
    }
}

impl Borrow<str> for Digest {
    fn borrow(&self) -> &str {
        &self.0
    }
}

/// Reads from the file, if there is one. Writes go to it as well, unless the project is only a scratch copy.
#[derive(Default)]
pub(crate) struct Blobs {
    pub store: Option<Store>,
    pub writes_to_store: bool,
    held: Mutex<HashMap<Digest, Arc<[u8]>>>,
}

impl Blobs {
    pub fn new(store: Store, writes_to_store: bool) -> Self {
        Self { store: Some(store), writes_to_store, held: Mutex::default() }
    }

    pub fn writable_store(&self) -> Option<&Store> {
        self.store.as_ref().filter(|_| self.writes_to_store)
    }

    pub fn put(&self, bytes: Arc<[u8]>) -> Result<Digest, Fault> {
        let digest = Digest::of(&bytes);
        match self.writable_store() {
            Some(store) => store.write_blob(&digest, &bytes)?,
            None => drop(self.held.lock().unwrap_or_else(PoisonError::into_inner).insert(digest.clone(), bytes)),
        }
        Ok(digest)
    }

    pub fn get(&self, digest: &Digest) -> Result<Arc<[u8]>, Fault> {
        if let Some(bytes) = self.held.lock().unwrap_or_else(PoisonError::into_inner).get(digest) {
            return Ok(bytes.clone());
        }
        let bytes = self.store.as_ref().map(|store| store.read_blob(digest)).transpose()?.unwrap_or_default();
        if Digest::of(&bytes) != *digest {
            let damaged = || {
                Fault::Damaged(
                    "a stored file no longer matches its checksum. If it is a scan or a photograph, add it again"
                        .into(),
                )
            };
            return Err(if bytes.is_empty() { Fault::Missing } else { damaged() });
        }
        Ok(bytes.into())
    }
}
