//! The file's tables, and the version of its format.

use rusqlite::{Connection, Transaction};

use crate::Fault;

/// "Selv", in SQLite's header.
const APPLICATION_ID: i32 = 0x5365_6c76;

/// It rises with any change that an older program would misread or drop, and that includes a change to the order in
/// which a scan's triangles are read, since crops cite them.
///
/// Each format has only added kinds of record, and fields with defaults, so an older file is read as it is. A change
/// that must rewrite records has to rewrite those in `changes` too, so that undo keeps working.
pub const FORMAT_VERSION: u32 = 2;

const TABLES: &str = "
    CREATE TABLE records (id INTEGER PRIMARY KEY, revision INTEGER NOT NULL, body TEXT NOT NULL) STRICT;
    CREATE TABLE journal (
        number INTEGER PRIMARY KEY, time TEXT NOT NULL, author TEXT NOT NULL, undoes INTEGER, redoes INTEGER,
        summary TEXT NOT NULL, note TEXT NOT NULL, settings TEXT NOT NULL
    ) STRICT;
    CREATE TABLE changes (
        entry INTEGER NOT NULL, record INTEGER NOT NULL, before TEXT, after TEXT, PRIMARY KEY (entry, record)
    ) STRICT;
    CREATE TABLE chunks (
        digest TEXT NOT NULL, position INTEGER NOT NULL, bytes BLOB NOT NULL, PRIMARY KEY (digest, position)
    ) STRICT;
    CREATE TABLE cache (slot TEXT PRIMARY KEY, inputs TEXT NOT NULL, bytes BLOB NOT NULL) STRICT;";

pub(super) fn create(connection: &Connection) -> Result<(), Fault> {
    // Large pages suit scans and photographs; incremental vacuuming gives back the room of abandoned work.
    connection.execute_batch("PRAGMA page_size = 16384; PRAGMA auto_vacuum = INCREMENTAL;")?;
    connection.execute_batch(TABLES)?;
    connection.pragma_update(None, "application_id", APPLICATION_ID)?;
    Ok(connection.pragma_update(None, "user_version", FORMAT_VERSION)?)
}

/// The file's own format, if this program can read it. Nothing is written.
pub(super) fn check(connection: &Connection) -> Result<u32, Fault> {
    let pragma = |name| connection.pragma_query_value(None, name, |row| row.get::<_, i32>(0));
    match (pragma("application_id")?, u32::try_from(pragma("user_version")?)) {
        (APPLICATION_ID, Ok(version @ 1..=FORMAT_VERSION)) => Ok(version),
        (APPLICATION_ID, Ok(newer @ 1..)) => Err(Fault::Newer(newer)),
        _ => Err(Fault::NotAProject),
    }
}

/// Goes with every edit, so that a file which has only been looked at still opens in the program that made it.
pub(super) fn bring_up_to_date(step: &Transaction) -> Result<(), Fault> {
    if check(step)? < FORMAT_VERSION {
        step.pragma_update(None, "user_version", FORMAT_VERSION)?;
    }
    Ok(())
}
