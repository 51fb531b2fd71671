//! The find as a table: what is recorded and what is measured, a row for each fragment and for each region.

mod filter;
mod museum_list;

use std::collections::{BTreeMap, BTreeSet};

use selvedge_formats::list::{List, dates};
use selvedge_project::records::{Capture, Fragment, Mark, Medium, Role};
use selvedge_project::{Id, Snapshot};

pub use filter::Query;
pub(crate) use museum_list::adopt;

use crate::weave::{self, Reading};
use crate::{Footprint, group, input, marks, scale, wording};

const RECORDED: [&str; 6] = ["Name", "Inventory number", "Context", "Date", "Fibre", "Motifs"];
/// A list that was exported and comes back does not overwrite these.
const WORKED_OUT: [&str; 15] = [
    "Group",
    "Binding",
    "Threads per cm 1",
    "Threads per cm 2",
    "Range 1",
    "Range 2",
    "Diameter 1 (mm)",
    "Diameter 2 (mm)",
    "Spin 1",
    "Spin 2",
    "Weave remarks",
    "Length (cm)",
    "Width (cm)",
    "Area (cm²)",
    "Marks",
];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Cell {
    pub text: String,
    /// What it sorts and filters by, where that is a number: its least and its greatest.
    pub span: Option<[f64; 2]>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    pub fragment: Id<Fragment>,
    pub region: Option<Id<Mark>>,
    pub group: Option<usize>,
    pub cells: Vec<Cell>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Catalogue {
    pub headings: Vec<String>,
    pub rows: Vec<Row>,
}

impl Footprint for Catalogue {
    fn bytes(&self) -> usize {
        64 * self.headings.len() * self.rows.len()
    }
}

impl Cell {
    fn text(text: impl Into<String>) -> Self {
        Self { text: text.into(), span: None }
    }

    fn number(number: Option<f64>) -> Self {
        Self { text: number.map(wording::figure).unwrap_or_default(), span: number.map(|number| [number; 2]) }
    }
}

impl Catalogue {
    pub fn of(snapshot: &Snapshot) -> Self {
        let listed: BTreeSet<_> = snapshot.all::<Fragment>().flat_map(|(_, fragment)| fragment.listed.keys()).collect();
        let own = RECORDED.into_iter().chain(WORKED_OUT).chain(["Notes"]).map(String::from);
        let headings: Vec<_> = own.chain(listed.iter().map(|&heading| heading.clone())).collect();
        let groups = group::groups(snapshot).into_iter().enumerate();
        let groups: BTreeMap<_, _> = groups.flat_map(|(at, ids)| ids.into_iter().map(move |id| (id, at))).collect();
        let (readings, all_marks, mut captures) =
            (weave::readings(snapshot, |_| true), marks::all(snapshot), BTreeMap::new());
        snapshot.all::<Capture>().for_each(|one| captures.entry(one.1.fragment).or_insert_with(Vec::new).push(one));

        let age = if group::is_out_of_date(snapshot) { " (out of date)" } else { "" };
        let mut rows = Vec::new();
        for (id, fragment) in snapshot.all::<Fragment>() {
            let (readings, captures) =
                (readings.get(&id).map_or(&[][..], Vec::as_slice), captures.remove(&id).unwrap_or_default());
            let kinds = captures.iter().filter_map(|(id, _)| all_marks.get(id)).flatten();
            let kinds: BTreeSet<_> = kinds.map(|(_, mark)| marks::kind_name(mark.kind).to_lowercase()).collect();
            let group = groups.get(&id).copied();
            let mut cells = recorded(fragment).to_vec();
            cells.push(Cell::text(group.map(|group| group::name_of(group) + age).unwrap_or_default()));
            cells.extend(woven(weave::principal(readings).filter(|reading| reading.subject.1.is_none())));
            cells.extend(sizes(captures.iter().map(|(_, capture)| *capture)));
            cells.extend([Vec::from_iter(kinds).join(", "), fragment.notes.clone()].map(Cell::text));
            cells.extend(
                listed.iter().map(|&heading| Cell::text(fragment.listed.get(heading).cloned().unwrap_or_default())),
            );
            rows.push(Row { fragment: id, region: None, group, cells });
            for (reading, region) in readings.iter().filter_map(|one| Some((one, snapshot.get(one.subject.1?)?))) {
                let mut cells = vec![Cell::text(format!("{}: {}", fragment.name, region.name))];
                cells.resize(RECORDED.len() + 1, Cell::default());
                cells.extend(woven(Some(reading)));
                cells.resize(headings.len(), Cell::default());
                rows.push(Row { fragment: id, region: reading.subject.1, group, cells });
            }
        }
        Self { headings, rows }
    }

    /// Numbers by size and words in natural order, with empty cells last either way.
    pub fn sort(&self, rows: &mut [usize], column: usize, is_descending: bool) {
        let key = |cell: &Cell| (cell.span.map_or(f64::INFINITY, |span| span[0]), input::natural_order(&cell.text));
        let keys: Vec<_> = self.rows.iter().map(|row| row.cells.get(column).map(key).unwrap_or_default()).collect();
        rows.sort_by(|&a, &b| {
            let order = keys[a].0.total_cmp(&keys[b].0).then_with(|| keys[a].1.cmp(&keys[b].1));
            keys[a].1.is_empty().cmp(&keys[b].1.is_empty()).then(if is_descending { order.reverse() } else { order })
        });
    }

    pub fn list(&self, is_wanted: impl Fn(&Row) -> bool) -> List {
        let texts = |row: &Row| row.cells.iter().map(|cell| cell.text.clone()).collect();
        List {
            headings: self.headings.clone(),
            rows: self.rows.iter().filter(|row| is_wanted(row)).map(texts).collect(),
        }
    }
}

fn recorded(fragment: &Fragment) -> [Cell; RECORDED.len()] {
    let Fragment { name, inventory_number, context, date, fibre, motifs, .. } = fragment;
    let span = dates::years(date).map(|years| [*years.start(), *years.end()].map(f64::from));
    let text = |text: &String| Cell::text(text);
    [text(name), text(inventory_number), text(context), Cell { span, ..text(date) }, text(fibre), text(motifs)]
}

fn woven(reading: Option<&Reading>) -> Vec<Cell> {
    let Some(reading) = reading else { return vec![Cell::default(); 10] };
    let each =
        |cell: &dyn Fn(&weave::Counted) -> Cell| [0, 1].map(|at| reading.systems.get(at).map(cell).unwrap_or_default());
    let range = |system: &weave::Counted| {
        let [closest, widest] = system.spacing_range_px?;
        let span = [reading.per_cm(widest)?, reading.per_cm(closest)?];
        Some(Cell { text: span.map(wording::figure).join(" to "), span: Some(span) })
    };
    let remarks = [
        (!reading.is_current).then(|| "out of date".to_owned()),
        (reading.systems.len() < 2 || reading.metres_per_pixel.is_none()).then(|| reading.summary()),
        reading.systems.iter().any(weave::Counted::is_by_hand).then(|| "counted by hand".to_owned()),
        reading.has_lapsed_ruling.then(|| "what was said of an earlier picture no longer applies".to_owned()),
        reading.is_binding_ruled.then(|| "binding named by hand".to_owned()),
        reading.warp.map(|warp| format!("system {} is the warp", warp + 1)),
    ];
    let mut cells = vec![Cell::text(reading.binding.clone().unwrap_or_default())];
    cells.extend(each(&|system| Cell::number(reading.per_cm(system.spacing_px))));
    cells.extend(each(&|system| range(system).unwrap_or_default()));
    cells.extend(each(&|system| Cell::number(system.diameter_px.and_then(|pixels| reading.millimetres(pixels)))));
    cells.extend(each(&|system| Cell::text(system.spin().unwrap_or_default())));
    cells.push(Cell::text(remarks.into_iter().flatten().collect::<Vec<_>>().join("; ")));
    cells
}

/// Length, width and area, from the capture of known scale that shows the most.
fn sizes<'a>(captures: impl Iterator<Item = &'a Capture>) -> [Cell; 3] {
    let measured = |capture: &Capture| {
        let cm = 100.0
            * scale::metres_per_unit(capture)
                .filter(|_| matches!(capture.role, Role::Front | Role::Whole | Role::Back))?;
        let mut sides = scale::sides(&capture.source);
        sides.sort_by(|a, b| b.total_cmp(a));
        Some([sides[0] * cm, sides[1] * cm, area_of(&capture.source.medium) * cm * cm])
    };
    let largest = captures.filter_map(measured).max_by(|a, b| a[2].total_cmp(&b[2]));
    [0, 1, 2].map(|at| Cell::number(largest.map(|sizes| sizes[at]).filter(|&size| size > 0.0)))
}

/// In the capture's own units. Nought for a bare cloud.
pub fn area_of(medium: &Medium) -> f64 {
    match *medium {
        Medium::Scan { area, .. } => area,
        Medium::Photograph { area, .. } => area as f64,
    }
}
