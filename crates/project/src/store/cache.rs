//! What is slow to make and can be made again. It is no part of the record, so losing it costs only time.

use rusqlite::params;

use super::Store;
use crate::Digest;

impl Store {
    pub fn remember(&self, slot: &str, inputs: &Digest, bytes: &[u8]) {
        self.connection().execute("REPLACE INTO cache VALUES (?1, ?2, ?3)", params![slot, inputs.0, bytes]).ok();
    }

    pub fn recall(&self, slot: &str, inputs: &Digest) -> Option<Vec<u8>> {
        let select = "SELECT bytes FROM cache WHERE slot = ?1 AND inputs = ?2";
        self.connection().query_row(select, params![slot, inputs.0], |row| row.get(0)).ok()
    }
}
