//! The journal: who decided what, when, why and with what settings.

use selvedge_formats::dossier::{Block, Table};
use selvedge_project::{Action, Entry};

use super::private;
use crate::exhibit::Disclosure;
use crate::wording;

const PREAMBLE: &str = "Every change to the project, the oldest first. Nothing is struck from this record: undoing a step is a \
                        step of its own. Like steps that follow one another share a row. Times are UTC.";

pub fn blocks(journal: &[Entry], disclosure: Disclosure) -> Vec<Block> {
    let is_like = |a: &Entry, b: &Entry| {
        let [a, b] = [a, b].map(|one| {
            (one.action, &one.summary, &one.author, &one.note, &one.settings, one.time.strftime("%F").to_string())
        });
        a == b
    };
    let row = |run: &[Entry]| {
        let (entry, last) = (&run[0], &run[run.len() - 1]);
        let step = match entry.action {
            Action::Edit => entry.summary.clone(),
            Action::Undo(number) => format!("Undid step {number}: {}", entry.summary),
            Action::Redo(number) => format!("Redid step {number}: {}", entry.summary),
        };
        vec![
            if run.len() == 1 { entry.number.to_string() } else { format!("{}–{}", entry.number, last.number) },
            entry.time.strftime("%-d %b %Y, %H:%M").to_string().replace(' ', "\u{a0}"),
            entry.author.replacen(' ', "\u{a0}", 1),
            step,
            Vec::from_iter(wording::settings(entry)).join("; "),
            private(&entry.note, disclosure.notes),
        ]
    };
    let table = Table::new(["Step", "When", "Who", "What", "Settings", "Note"], journal.chunk_by(is_like).map(row));
    if journal.is_empty() { Vec::new() } else { vec![Block::Remark(PREAMBLE.into()), Block::Table(table)] }
}
