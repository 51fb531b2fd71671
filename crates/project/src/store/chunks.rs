//! Blobs, in chunks, since SQLite holds at most a gigabyte in one value.

use std::collections::HashSet;

use rusqlite::{Connection, OptionalExtension, TransactionBehavior, params};

use super::Store;
use crate::{Digest, Fault};

/// Each is a transaction of its own, and takes a few hundredths of a second, so an edit never waits long for its turn.
const CHUNK_BYTES: usize = 8 << 20;

impl Store {
    /// A stored copy that has been damaged is mended.
    pub fn write_blob(&self, digest: &Digest, bytes: &[u8]) -> Result<(), Fault> {
        for (position, chunk) in (0_i64..).zip(bytes.chunks(CHUNK_BYTES)) {
            let insert = "INSERT INTO chunks (digest, position, bytes) VALUES (?1, ?2, ?3)
                ON CONFLICT DO UPDATE SET bytes = excluded.bytes WHERE bytes != excluded.bytes";
            self.connection().execute(insert, params![digest.0, position, chunk])?;
            self.uncited().insert(digest.clone());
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
    pub(super) fn discard_uncited(&self) -> Result<(), Fault> {
        let (mut connection, mut uncited) = (self.connection(), self.uncited());
        if uncited.is_empty() {
            return Ok(());
        }
        let step = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        for body in step.prepare("SELECT after FROM changes WHERE after NOT NULL")?.query_map([], |row| row.get(0))? {
            let body: String = body?;
            strike_cited(&mut uncited, &body);
        }
        for digest in uncited.drain() {
            step.execute("DELETE FROM chunks WHERE digest = ?1", [digest.0])?;
        }
        step.commit()?;
        let mut vacuum = connection.prepare("PRAGMA incremental_vacuum")?;
        let mut pages = vacuum.raw_query();
        while pages.next()?.is_some() {}
        Ok(())
    }
}

/// Whether the JSON of records cites one of `stored` that is gone. Another program that stored the same file, and then
/// gave up its work, will have cleared it away.
pub(super) fn cites_lost(connection: &Connection, stored: &HashSet<Digest>, json: &str) -> Result<bool, Fault> {
    let mut first_chunk = connection.prepare("SELECT 1 FROM chunks WHERE digest = ?1 AND position = 0")?;
    for digest in json.split('"').filter(|&text| stored.contains(text)) {
        if !first_chunk.exists([digest])? {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Takes out of `digests` those that the JSON of records cites.
pub(super) fn strike_cited(digests: &mut HashSet<Digest>, json: &str) {
    json.split('"').for_each(|text| _ = digests.remove(text));
}

impl Drop for Store {
    fn drop(&mut self) {
        // Failing costs only some room on the disk.
        self.discard_uncited().ok();
    }
}
