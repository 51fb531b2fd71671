//! The file's tables, and the steps that bring an older file up to date.

use rusqlite::{Connection, Transaction};

use crate::Fault;

/// "Selv", in SQLite's header.
const APPLICATION_ID: i32 = 0x5365_6c76;

type Migration = fn(&Transaction) -> Result<(), Fault>;

/// The first turns format 1 into format 2, and so on. A step rewrites the records in `changes` as well as those in
/// `records`, so that undo keeps working. Any change that an older program would misread or drop needs a step,
/// even an empty one. So does a change to the order in which a scan's triangles are read, since crops cite them.
pub(super) const MIGRATIONS: &[Migration] = &[];

pub const FORMAT_VERSION: u32 = 1 + MIGRATIONS.len() as u32;

const FORMAT_1: &str = "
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

pub(super) fn create(connection: &mut Connection) -> Result<(), Fault> {
    // Large pages suit scans and photographs; incremental vacuuming gives back the room of abandoned work.
    connection.execute_batch("PRAGMA page_size = 16384; PRAGMA auto_vacuum = INCREMENTAL;")?;
    connection.execute_batch(FORMAT_1)?;
    connection.pragma_update(None, "application_id", APPLICATION_ID)?;
    connection.pragma_update(None, "user_version", 1)?;
    bring_up_to_date(connection, MIGRATIONS)
}

/// All the steps that the file needs, in one transaction. A file that needs none, or is too new, is not written to.
pub(super) fn bring_up_to_date(connection: &mut Connection, migrations: &[Migration]) -> Result<(), Fault> {
    let transaction = connection.transaction()?;
    let pragma = |name| transaction.pragma_query_value(None, name, |row| row.get::<_, i32>(0));
    let version = usize::try_from(pragma("user_version")?).unwrap_or(0);
    if pragma("application_id")? != APPLICATION_ID || version == 0 {
        return Err(Fault::NotAProject);
    }
    let steps = migrations.get(version - 1..).ok_or(Fault::Newer(version as u32))?;
    for (step, reached) in steps.iter().zip(version as u32 + 1..) {
        step(&transaction)?;
        transaction.pragma_update(None, "user_version", reached)?;
    }
    Ok(transaction.commit()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn version(connection: &Connection) -> u32 {
        connection.pragma_query_value(None, "user_version", |row| row.get(0)).unwrap()
    }

    #[test]
    fn steps_run_once_each_and_a_failed_one_undoes_them_all() {
        let add: Migration = |step| Ok(step.execute_batch("CREATE TABLE later (x)")?);
        let fail: Migration = |_| Err(Fault::DiskFull);
        let with = |more: &[Migration]| [MIGRATIONS, more].concat();
        let mut connection = Connection::open_in_memory().unwrap();
        create(&mut connection).unwrap();

        assert!(bring_up_to_date(&mut connection, &with(&[add, fail])).is_err());
        assert_eq!(version(&connection), FORMAT_VERSION);
        for _ in 0..2 {
            bring_up_to_date(&mut connection, &with(&[add])).unwrap();
            assert_eq!(version(&connection), FORMAT_VERSION + 1);
        }
    }
}
