//! Going back on earlier decisions. Each way is an edit of its own, so it can be undone and erases nothing.

use super::Project;
use crate::journal::Change;
use crate::{Action, Edit, Entry};

impl Project {
    /// Puts everything back as it was just after an entry.
    pub fn step_back_to(&self, entry: &Entry) -> Edit {
        let mut edit = Edit::new(&self.snapshot, format!("Go back to just after: {}", entry.summary));
        // The earliest change to a record is written last, and so prevails.
        let later = self.journal().iter().rev().take_while(|later| later.number > entry.number);
        later.flat_map(|later| &later.changes).for_each(|change| edit.restore(change.id, change.before.clone()));
        edit
    }

    /// Takes back the verdicts that an entry gave, and leaves everything else. `None` if none of them still stands.
    pub fn withdraw(&self, entry: &Entry) -> Option<Edit> {
        let still_stands = |change: &&Change| {
            let now = self.snapshot.records.get(&change.id).map(|stored| &stored.record);
            change.after.as_ref().is_some_and(|after| after.is_verdict() && Some(after) == now)
        };
        let mut edit = Edit::new(&self.snapshot, format!("Withdraw: {}", entry.summary));
        for change in entry.changes.iter().filter(|_| entry.action == Action::Edit).filter(still_stands) {
            // A join that used to hold may no longer fit where the pieces now lie.
            edit.restore(change.id, change.before.clone().filter(|before| !before.holds_pieces()));
        }
        (!edit.writes.is_empty()).then_some(edit)
    }
}
