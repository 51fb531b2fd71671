//! Records and journal entries, to and from their tables.

use std::sync::Arc;

use rusqlite::{Row, TransactionBehavior, params};

use super::Store;
use crate::journal::Change;
use crate::records::Record;
use crate::snapshot::{Records, Versioned};
use crate::{Action, AnyId, Entry, Fault};

impl Store {
    pub fn read_all(&self) -> Result<(Records, Vec<Entry>), Fault> {
        let mut connection = self.connection();
        let moment = connection.transaction()?;
        let for_each = |select: &str, take: &mut dyn FnMut(&Row) -> Result<(), Fault>| {
            moment.prepare(select)?.query_and_then([], take)?.collect::<Result<(), Fault>>()
        };
        let (mut records, mut entries) = (Records::new(), Vec::new());
        for_each("SELECT id, revision, body FROM records", &mut |row| {
            let record = Arc::new(serde_json::from_str(&row.get::<_, String>(2)?)?);
            records.insert(AnyId(row.get(0)?), Versioned { revision: row.get(1)?, record });
            Ok(())
        })?;
        let select =
            "SELECT number, time, author, undoes, redoes, summary, note, settings FROM journal ORDER BY number";
        for_each(select, &mut |row| entry_of(row).map(|entry| entries.push(entry)))?;
        for_each("SELECT entry, record, before, after FROM changes ORDER BY entry, record", &mut |row| {
            let number: i64 = row.get(0)?;
            let at = entries.binary_search_by_key(&number, |entry| entry.number);
            let at = at.map_err(|_| Fault::Damaged(format!("entry {number} of the journal is missing")))?;
            let change = Change { id: AnyId(row.get(1)?), before: record_in(row, 2)?, after: record_in(row, 3)? };
            entries[at].changes.push(change);
            Ok(())
        })?;
        Ok((records, entries))
    }

    /// Adds the entry and makes its changes, in one transaction.
    pub fn append(&self, entry: &Entry) -> Result<(), Fault> {
        let Entry { number, time, author, action, summary, note, settings, changes } = entry;
        let mut connection = self.connection();
        let step = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        super::format::bring_up_to_date(&step)?;
        let last: Option<i64> = step.query_row("SELECT max(number) FROM journal", [], |row| row.get(0))?;
        if last.unwrap_or(0) + 1 != *number {
            return Err(Fault::ChangedElsewhere(summary.clone()));
        }
        let (undoes, redoes) = match *action {
            Action::Edit => (None, None),
            Action::Undo(edit) => (Some(edit), None),
            Action::Redo(edit) => (None, Some(edit)),
        };
        step.execute(
            "INSERT INTO journal VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8)",
            params![number, time.to_string(), author, undoes, redoes, summary, note, serde_json::to_string(settings)?],
        )?;
        let text = |record: &Option<Arc<Record>>| record.as_ref().map(serde_json::to_string).transpose();
        let mut written = String::new();
        for change in changes {
            let (id, before, after) = (change.id.0, text(&change.before)?, text(&change.after)?);
            step.execute("INSERT INTO changes VALUES (?1, ?2, ?3, ?4)", params![number, id, before, after])?;
            match &after {
                Some(body) => step.execute("REPLACE INTO records VALUES (?1, ?2, ?3)", params![id, number, body])?,
                None => step.execute("DELETE FROM records WHERE id = ?1", [id])?,
            };
            written.extend(after);
        }
        if super::chunks::cites_lost(&step, &self.uncited(), &written)? {
            return Err(Fault::ChangedElsewhere(summary.clone()));
        }
        step.commit()?;
        super::chunks::strike_cited(&mut self.uncited(), &written);
        Ok(())
    }
}

fn record_in(row: &Row, column: usize) -> Result<Option<Arc<Record>>, Fault> {
    Ok(row.get::<_, Option<String>>(column)?.map(|body| serde_json::from_str(&body)).transpose()?)
}

fn entry_of(row: &Row) -> Result<Entry, Fault> {
    let (undoes, redoes): (Option<i64>, Option<i64>) = (row.get(3)?, row.get(4)?);
    Ok(Entry {
        number: row.get(0)?,
        time: row.get::<_, String>(1)?.parse().map_err(|error: jiff::Error| Fault::Damaged(error.to_string()))?,
        author: row.get(2)?,
        action: undoes.map(Action::Undo).or(redoes.map(Action::Redo)).unwrap_or(Action::Edit),
        summary: row.get(5)?,
        note: row.get(6)?,
        settings: serde_json::from_str(&row.get::<_, String>(7)?)?,
        changes: Vec::new(),
    })
}
