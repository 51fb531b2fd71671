//! Arrays of numbers, as the project stores them.

use bytemuck::Pod;
use selvedge_project::Digest;

use crate::{Result, Work, WorkError};

const _: () = assert!(cfg!(target_endian = "little"), "stored arrays are little-endian");

impl Work {
    pub(crate) fn store_array<T: Pod>(&self, items: impl IntoIterator<Item = T>) -> Result<Digest> {
        Ok(self.snapshot.store(bytemuck::cast_slice::<T, u8>(&items.into_iter().collect::<Vec<_>>()))?)
    }

    pub(crate) fn load_array<T: Pod, Item: From<T>>(&self, digest: &Digest) -> Result<Vec<Item>> {
        let bytes = self.snapshot.load(digest)?;
        Ok(bytes.chunks_exact(size_of::<T>()).map(|item| bytemuck::pod_read_unaligned::<T>(item).into()).collect())
    }

    /// Something slow to make, from the project's own cache if that has it. `read` refuses bytes that it cannot use.
    pub(crate) fn recalled<T>(
        &self,
        (slot, inputs): (&str, &impl serde::Serialize),
        read: impl Fn(&[u8]) -> Option<T>,
        make: impl FnOnce() -> Result<Vec<u8>>,
    ) -> Result<T> {
        // Another version may make it differently.
        let inputs = Digest::of_value(&(env!("CARGO_PKG_VERSION"), inputs));
        if let Some(kept) = self.snapshot.recall(slot, &inputs).and_then(|bytes| read(&bytes)) {
            return Ok(kept);
        }
        let bytes = make()?;
        self.snapshot.remember(slot, &inputs, &bytes);
        read(&bytes).ok_or_else(|| self.damaged(slot))
    }

    /// For a stored result whose arrays do not agree with each other.
    pub(crate) fn damaged(&self, what: &str) -> WorkError {
        WorkError::about(self.snapshot.path().display(), format!("a stored {what} is damaged; make it again"))
    }
}
