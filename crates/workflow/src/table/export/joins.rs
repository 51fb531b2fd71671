//! Every join and tie, with who stands behind it and why.

use selvedge_formats::list::List;

use crate::table::{Table, reasons};
use crate::ties;

const HEADINGS: [&str; 8] =
    ["Fragment", "Other fragment", "Relation", "Standing", "Probability", "For", "Against", "Note"];

pub(super) fn list(table: &Table) -> List {
    let name = |id| {
        table.snapshot.get(id).map(|one: &selvedge_project::records::Fragment| one.name.clone()).unwrap_or_default()
    };
    let current = table.joins.iter().map(|one| (one.id, Some(one)));
    let mut rows = Vec::new();
    for (id, recorded) in current.chain(table.lapsed.iter().map(|&id| (id, None))) {
        let Some(record) = table.snapshot.get(id) else { continue };
        let reasons = recorded.map(|one| reasons::of(&one.join, table.form)).unwrap_or_default();
        let side =
            |is_for| reasons.iter().filter(|one| one.0 == is_for).map(|one| one.1).collect::<Vec<_>>().join("; ");
        let age = if recorded.is_some_and(|one| one.is_current) { "" } else { ", out of date" };
        rows.push(vec![
            name(record.a.fragment),
            name(record.b.fragment),
            "joins".into(),
            format!("{}{age}", reasons::standing_name(record.standing)),
            record.probability.map(|probability| format!("{:.3}", probability.min(0.999))).unwrap_or_default(),
            side(true),
            side(false),
            record.note.clone(),
        ]);
    }
    for (_, tie) in ties::holding_in(&table.snapshot, table.arrangement) {
        let mut row = vec![name(tie.a), name(tie.b), ties::words(tie.kind).into(), "confirmed".into()];
        row.resize(HEADINGS.len() - 1, String::new());
        rows.push([row, vec![tie.note.clone()]].concat());
    }
    List { headings: HEADINGS.map(String::from).into(), rows }
}
