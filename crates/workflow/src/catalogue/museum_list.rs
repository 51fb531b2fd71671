//! Filling in fragments' records from a museum's list.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use selvedge_formats::list::List;
use selvedge_formats::list::columns::{self, Field};
use selvedge_formats::{caseless, composed};
use selvedge_project::records::{Capture, Fragment};
use selvedge_project::{Edit, Id, Snapshot};

use super::WORKED_OUT;
use crate::{Result, Work, WorkError, input, wording};

/// How many names a warning spells out.
const MOST_NAMED: usize = 8;

/// Finds the column that names the most fragments. An empty cell erases nothing.
pub(crate) fn adopt(work: &Work, edit: &mut Edit, path: &Path, list: &List) -> Result<()> {
    if list.rows.is_empty() {
        return Err(WorkError::about(path.display(), "it has headings and no rows"));
    }
    let snapshot = edit.preview();
    let (names, fields) = (Names::of(&snapshot), columns::recognise(&list.headings));
    let named_by =
        |column: usize| list.rows.iter().flat_map(|row| names.find(&row[column])).collect::<BTreeSet<_>>().len();
    // A running number may well equal names such as 1.jpg, so a heading that says what it holds goes first.
    let is_naming = |column: usize| {
        matches!(fields[column], Some(Field::File | Field::Inventory)) || list.headings[column] == "Name"
    };
    let candidates = (0..list.headings.len()).map(|column| (column, named_by(column))).filter(|(_, count)| *count > 0);
    let Some((key, _)) = candidates.rev().max_by_key(|&(column, count)| (is_naming(column), count)) else {
        let cause = "none of its columns holds the name, file name or inventory number of a fragment here. Add the scans or photographs first";
        return Err(WorkError::about(path.display(), cause));
    };

    let (mut rows_of, mut unmatched) = (BTreeMap::<_, Vec<_>>::new(), Vec::new());
    for row in &list.rows {
        let found = names.find(&row[key]);
        unmatched.extend(found.is_empty().then(|| row[key].clone()));
        found.into_iter().for_each(|id| rows_of.entry(id).or_default().push(row));
    }
    let (mut replaced, mut disputed) = (Vec::new(), Vec::new());
    for (&id, rows) in &rows_of {
        edit.update(id, |fragment| {
            for (column, heading) in list.headings.iter().enumerate() {
                let is_ours = WORKED_OUT.contains(&heading.as_str())
                    && list.headings.iter().any(|other| other == "Weave remarks");
                if is_ours
                    || fields[column] == Some(Field::File)
                    || (column == key && fields[column] != Some(Field::Inventory))
                {
                    continue;
                }
                let said: BTreeSet<_> =
                    rows.iter().map(|row| row[column].as_str()).filter(|text| !text.is_empty()).collect();
                let what = format!("{} ({heading})", fragment.name);
                match Vec::from_iter(said)[..] {
                    [] => {}
                    [text] => {
                        let old = std::mem::replace(part_of(fragment, fields[column], heading), text.to_owned());
                        replaced.extend((!old.is_empty() && old != text).then_some(what));
                    }
                    _ => disputed.push(what),
                }
            }
        });
    }
    let unlisted =
        snapshot.all::<Fragment>().filter(|(id, _)| !rows_of.contains_key(id)).map(|(_, one)| one.name.clone());
    for (names, what) in [
        (unmatched, "these rows name no fragment here"),
        (unlisted.collect(), "these fragments have no row"),
        (disputed, "its rows disagree on these, which are left as they were"),
        (replaced, "it replaces what was recorded of these"),
    ] {
        if !names.is_empty() {
            work.warn(path.display(), format!("{what}: {}", wording::some_of(&names, MOST_NAMED)));
        }
    }
    Ok(())
}

fn part_of<'a>(fragment: &'a mut Fragment, field: Option<Field>, heading: &str) -> &'a mut String {
    match field {
        Some(Field::Inventory) => &mut fragment.inventory_number,
        Some(Field::Context) => &mut fragment.context,
        Some(Field::Date) => &mut fragment.date,
        Some(Field::Fibre) => &mut fragment.fibre,
        Some(Field::Motifs) => &mut fragment.motifs,
        Some(Field::Notes) => &mut fragment.notes,
        Some(Field::File | Field::Size) | None => fragment.listed.entry(heading.to_owned()).or_default(),
    }
}

/// What each fragment may be called: exactly, and then loosely.
struct Names([BTreeMap<String, BTreeSet<Id<Fragment>>>; 2]);

impl Names {
    fn of(snapshot: &Snapshot) -> Self {
        let own = snapshot.all::<Fragment>().flat_map(|(id, one)| [(id, &one.name), (id, &one.inventory_number)]);
        let files = snapshot
            .all::<Capture>()
            .flat_map(|(_, one)| [(one.fragment, &one.name), (one.fragment, &one.source.original.main)]);
        let [mut exact, mut loose]: [BTreeMap<_, BTreeSet<_>>; 2] = Default::default();
        for (id, name) in own.chain(files).filter(|(_, name)| !name.is_empty()) {
            exact.entry(composed(name)).or_default().insert(id);
            loose.entry(loosely(name)).or_default().insert(id);
        }
        Self([exact, loose])
    }

    /// Several, where they were split from one file or share an inventory number.
    fn find(&self, cell: &str) -> BTreeSet<Id<Fragment>> {
        let ([exact, loose], cell) = (&self.0, &composed(cell));
        let is_file = input::kind_of(Path::new(cell)).is_some();
        let stem = if is_file { input::stem_of(Path::new(&cell.replace('\\', "/"))) } else { cell.to_owned() };
        let sole = || loose.get(&loosely(&stem)).filter(|found| found.len() == 1 && !stem.is_empty());
        exact.get(cell).or_else(|| exact.get(&stem)).or_else(sole).cloned().unwrap_or_default()
    }
}

/// A file's name cannot hold the slashes and dots of an inventory number, and a spreadsheet drops leading noughts.
fn loosely(name: &str) -> String {
    let letters: Vec<char> = caseless(name).chars().collect();
    let runs = letters.chunk_by(|a, b| (a.is_numeric(), a.is_alphabetic()) == (b.is_numeric(), b.is_alphabetic()));
    let words = runs.filter(|run| run[0].is_alphanumeric()).map(String::from_iter);
    words.map(|word| word.trim_start_matches('0').to_owned()).collect::<Vec<_>>().join(" ")
}
