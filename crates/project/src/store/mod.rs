//! The SQLite file. It has a rollback journal, so a project at rest is one file that can be copied or mailed.

mod backup;
mod cache;
mod chunks;
mod format;
mod rows;

use std::collections::HashSet;
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

use rusqlite::{Connection, OpenFlags};

pub use format::FORMAT_VERSION;

use crate::{Digest, Fault};

pub(crate) struct Store {
    connection: Mutex<Connection>,
    /// Blobs that this program has stored and has not cited since.
    uncited: Mutex<HashSet<Digest>>,
}

impl Store {
    pub fn open(path: &Path) -> Result<Self, Fault> {
        if !std::fs::metadata(path)?.is_file() {
            return Err(Fault::NotAProject);
        }
        let store = Self::connect(path)?;
        store.format()?;
        Ok(store)
    }

    pub fn format(&self) -> Result<u32, Fault> {
        format::check(&self.connection())
    }

    /// Fills the empty file at `path`. Nobody sees a draft until it is whole, so it needs no protection from a crash.
    pub fn draft(path: &Path, source: Option<&Self>) -> Result<Self, Fault> {
        if let Some(source) = source {
            source.connection().execute("VACUUM INTO ?1", [std::path::absolute(path)?.to_string_lossy()])?;
        }
        let store = Self::connect(path)?;
        store.connection().execute_batch("PRAGMA journal_mode = MEMORY; PRAGMA synchronous = OFF;")?;
        if source.is_none() {
            format::create(&store.connection())?;
        }
        Ok(store)
    }

    /// The file is closed while `move_file` works, since Windows renames none that is open.
    pub fn move_to(&self, path: &Path, move_file: impl FnOnce() -> Result<(), Fault>) -> Result<(), Fault> {
        self.discard_uncited()?;
        let mut connection = self.connection();
        *connection = Connection::open_in_memory()?;
        move_file()?;
        *connection = connection_to(path)?;
        Ok(())
    }

    fn connect(path: &Path) -> Result<Self, Fault> {
        Ok(Self { connection: connection_to(path)?.into(), uncited: Mutex::default() })
    }

    fn connection(&self) -> MutexGuard<'_, Connection> {
        self.connection.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn uncited(&self) -> MutexGuard<'_, HashSet<Digest>> {
        self.uncited.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn connection_to(path: &Path) -> Result<Connection, Fault> {
    // An absolute path cannot be mistaken for one of SQLite's `file:` addresses.
    let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    let connection = Connection::open_with_flags(std::path::absolute(path)?, flags)?;
    connection.pragma_update(None, "trusted_schema", false)?;
    Ok(connection)
}
