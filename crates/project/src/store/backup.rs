//! A copy of the decisions, without the bulk.

use std::path::Path;

use super::Store;
use crate::Fault;

/// Cut-outs, crops and patterns are smaller than this; scans and photographs are larger.
const LARGEST_BLOB_BYTES: u32 = 256 << 10;

impl Store {
    /// Fills this new store with one moment of the project at `source`.
    pub fn take_decisions_from(&self, source: &Path) -> Result<(), Fault> {
        let mut connection = self.connection();
        connection.execute("ATTACH ?1 AS source", [std::path::absolute(source)?.to_string_lossy()])?;
        let moment = connection.transaction()?;
        for table in ["records", "journal", "changes"] {
            moment.execute(&format!("INSERT INTO main.{table} SELECT * FROM source.{table}"), [])?;
        }
        // Only the last chunk of a blob can be short, so a short first one is the whole of it.
        let small = "INSERT INTO main.chunks SELECT * FROM source.chunks WHERE position = 0 AND length(bytes) <= ?1";
        moment.execute(small, [LARGEST_BLOB_BYTES])?;
        moment.commit()?;
        Ok(connection.execute_batch("DETACH source")?)
    }
}
