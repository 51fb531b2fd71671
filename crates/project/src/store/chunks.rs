//! Blobs, in chunks, since SQLite holds at most a gigabyte in one value.

use rusqlite::{OptionalExtension, params};

use super::Store;
use crate::{Digest, Fault};

/// Each is a transaction of its own, and takes a few hundredths of a second, so an edit never waits long for its turn.
const CHUNK_BYTES: usize = 8 << 20;

impl Store {
    pub fn write_blob(&self, digest: &Digest, bytes: &[u8]) -> Result<(), Fault> {
        for (position, chunk) in (0_i64..).zip(bytes.chunks(CHUNK_BYTES)) {
            let insert = "INSERT OR IGNORE INTO chunks (digest, position, bytes) VALUES (?1, ?2, ?3)";
            let is_new = self.connection().execute(insert, params![digest.0, position, chunk])? > 0;
            if is_new && position == 0 {
                self.uncited().insert(digest.clone());
            }
        }
        Ok(())
    }

    pub fn read_blob(&self, digest: &Digest) -> Result<Vec<u8>, Fault> {
        let mut bytes = Vec::new();
        for position in 0_i64.. {
            let select = "SELECT bytes FROM chunks WHERE digest = ?1 AND position = ?2";
            let append =
                |row: &rusqlite::Row| row.get_ref(0).map(|chunk| bytes.extend(chunk.as_blob().unwrap_or_default()));
            if self.connection().query_row(select, params![digest.0, position], append).optional()?.is_none() {
                break;
            }
        }
        Ok(bytes)
    }

    /// Takes out what cancelled or refused work left behind, unless another program has since cited it.
    fn discard_uncited(&self) -> Result<(), Fault> {
        let connection = self.connection();
        let delete =
            "DELETE FROM chunks WHERE digest = ?1 AND NOT EXISTS (SELECT 1 FROM changes WHERE instr(after, ?1))";
        let deleted =
            self.uncited().drain().map(|digest| connection.execute(delete, [digest.0])).sum::<Result<usize, _>>()?;
        if deleted > 0 {
            let mut vacuum = connection.prepare("PRAGMA incremental_vacuum")?;
            let mut pages = vacuum.raw_query();
            while pages.next()?.is_some() {}
        }
        Ok(())
    }
}

impl Drop for Store {
    fn drop(&mut self) {
        // Failing costs only some room on the disk.
        self.discard_uncited().ok();
    }
}
