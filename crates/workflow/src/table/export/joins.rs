//! Every join and tie, with who stands behind it and why.

use std::collections::BTreeMap;

use selvedge_formats::list::List;
use selvedge_project::records::{Fragment, Join};

use crate::table::{Table, reasons};
use crate::ties;

const HEADINGS: [&str; 8] =
    ["Fragment", "Other fragment", "Relation", "Standing", "Probability", "For", "Against", "Note"];

pub(super) fn list(table: &Table) -> List {
    let name = |id| table.snapshot.get(id).map(|one: &Fragment| one.name.clone()).unwrap_or_default();
    let current: BTreeMap<_, _> = table.joins.iter().map(|one| (one.id, one)).collect();
    let is_own = |join: &Join| (join.arrangement, join.form) == (table.arrangement, table.form);
    let mut rows = Vec::new();
    for (id, record) in table.snapshot.all::<Join>().filter(|(id, join)| is_own(join) || current.contains_key(id)) {
        let recorded = current.get(&id);
        let reasons = recorded.map(|one| reasons::of(&one.join, table.form)).unwrap_or_default();
        let side =
            |is_for| reasons.iter().filter(|one| one.0 == is_for).map(|one| one.1).collect::<Vec<_>>().join("; ");
        let age = recorded.map_or(", lapsed", |one| if one.is_current { "" } else { ", out of date" });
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
