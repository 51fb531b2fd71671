//! Letting the program join what it is sure enough of.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use selvedge_assemble::AssembleOptions;
use selvedge_project::Edit;
use selvedge_project::records::{Arrangement, Form, JoinStanding, Tie};

use super::{Join, Pose, Solver, Stock, Table, stored, tiles};
use crate::{Result, Work, flatten, wording};

#[derive(Clone, Debug, PartialEq)]
pub struct Options {
    pub arrangement: Arrangement,
    /// A join less likely than this is only suggested.
    pub least_probability: f64,
    /// Otherwise fragments that join nothing stay in the tray.
    pub lays_strays: bool,
    /// Every photograph is kept whole, as the square tile of a grid.
    pub as_tiles: bool,
}

impl Options {
    pub fn for_tiles() -> Self {
        Self { as_tiles: true, least_probability: tiles::LEAST_PROBABILITY, ..Self::default() }
    }
}

impl Default for Options {
    fn default() -> Self {
        Self {
            arrangement: None,
            least_probability: AssembleOptions::default().least_probability,
            lays_strays: true,
            as_tiles: false,
        }
    }
}

pub struct Assembled {
    pub edit: Edit,
    /// One for each form that the find has.
    pub outcomes: Vec<Outcome>,
    pub compute_time: Duration,
}

pub struct Outcome {
    /// As it is once the edit is applied.
    pub table: Table,
    pub solver: Arc<Solver>,
    pub suggestions: Vec<Join>,
}

/// Lays thin scans flat, matches, and assembles afresh round the expert's verdicts and whatever is locked. `ready` is
/// used if it is still of use.
pub fn assemble(work: &Work, options: &Options, ready: Option<Arc<Solver>>) -> Result<Assembled> {
    let (began, mut edit) = (Instant::now(), work.edit(""));
    if options.as_tiles {
        tiles::keep_whole(work, &mut edit)?;
    }
    let mut stock = Stock::of(&work.after(&edit))?;
    if !stock.unflattened.is_empty() {
        flatten::flatten_all(work, &mut edit, &stock.unflattened)?;
        stock = Stock::of(&work.after(&edit))?;
    }
    let (work, mut outcomes) = (&work.after(&edit), Vec::new());
    for form in [Form::Flat, Form::Solid].into_iter().filter(|&form| stock.count(form) > 0) {
        let table = Table::new(&work.snapshot, &stock, options.arrangement, form);
        let ready = ready.clone().filter(|solver| solver.is_for(&Solver::key(&table)));
        let solver = ready.map_or_else(|| Solver::new(work, &table).map(Arc::new), Ok)?;
        let suggestions = assemble_one(work, &mut edit, &table, &solver, options)?;
        outcomes.push(Outcome {
            table: Table::new(&edit.preview(), &stock, options.arrangement, form),
            solver,
            suggestions,
        });
    }
    let made = outcomes.iter().flat_map(|one| &one.table.joins).filter(|one| one.standing == JoinStanding::ByProgram);
    edit.set_summary(format!("Assemble, with {} by the program", wording::count(made.count(), "join")));
    edit.set_setting("least probability", options.least_probability);
    Ok(Assembled { edit, outcomes, compute_time: began.elapsed() })
}

fn assemble_one(work: &Work, edit: &mut Edit, table: &Table, solver: &Solver, options: &Options) -> Result<Vec<Join>> {
    let (pinned, settings) =
        (pins(table), AssembleOptions { least_probability: options.least_probability, ..Default::default() });
    let assembly = solver.run(table, pinned.iter(), &settings, &work.progress)?;
    let pair = |join: &Join| [join.a.min(join.b), join.a.max(join.b)];
    let is_locked = |join: &Join| table.items[join.a].is_locked && table.items[join.b].is_locked;
    let by_standing = |standing| table.joins.iter().filter(move |one| one.standing == standing);
    let mut old: BTreeMap<_, _> = by_standing(JoinStanding::ByProgram).map(|one| (pair(&one.join), one)).collect();
    let confirmed: std::collections::BTreeSet<_> =
        by_standing(JoinStanding::Confirmed).map(|one| pair(&one.join)).collect();
    for join in assembly.joins.iter().filter(|join| !confirmed.contains(&pair(join)) && !is_locked(join)) {
        let record = stored::record_of_join(table, join, JoinStanding::ByProgram, "");
        edit.put_or_insert(old.remove(&pair(join)).map(|one| one.id), record);
    }
    old.values().filter(|one| !is_locked(&one.join)).for_each(|one| edit.remove(one.id));
    let is_by_program = |id: &&_| {
        table
            .snapshot
            .get(**id)
            .is_some_and(|one: &selvedge_project::records::Join| one.standing == JoinStanding::ByProgram)
    };
    table.lapsed.iter().filter(is_by_program).for_each(|&id| edit.remove(id));
    // The result rests on the verdicts, so one that is given while this runs is not trampled on.
    edit.rests_on_all::<selvedge_project::records::Join>();
    edit.rests_on_all::<Tie>();
    if !assembly.unmet.is_empty() {
        work.warn("Assembling", "some verdicts contradict others. Confirmed joins prevailed, the earliest first");
    }
    laid_out(table, &assembly.places, options.lays_strays).write_places(table, edit);
    Ok(assembly.suggestions)
}

/// Locked pieces stay as they lie, which is as if each were joined to the first of them.
fn pins(table: &Table) -> Vec<Join> {
    let mut locked =
        table.items.iter().enumerate().filter_map(|(at, item)| Some((at, item.pose.filter(|_| item.is_locked)?)));
    let Some((a, first)) = locked.next() else { return Vec::new() };
    let pin = |(b, pose): (usize, Pose)| Join {
        a,
        b,
        a_from_b: first.inverse() * pose,
        probability: 1.0,
        cues: vec![],
        seam: vec![],
    };
    locked.map(pin).collect()
}

/// Each group forms round a piece that is already on the table, where it has one.
fn laid_out(before: &Table, places: &[selvedge_assemble::Place], lays_strays: bool) -> Table {
    let mut members: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    places.iter().enumerate().for_each(|(piece, place)| members.entry(place.group).or_default().push(piece));
    let (mut table, mut fresh, mut grown) = (before.clone(), Vec::new(), Vec::new());
    table.groups = members.into_values().collect();
    for group in table.groups.clone() {
        let weight = |(piece, _): &(usize, Pose)| (before.items[*piece].is_locked, before.group_of(*piece).len());
        let anchor = before.posed(&group).max_by_key(weight);
        if group.len() == 1 && (anchor.is_some() || !lays_strays) {
            continue;
        }
        let table_from_group =
            anchor.map_or(Pose::identity(), |(piece, pose)| pose * places[piece].group_from_piece.inverse());
        for &piece in group.iter().filter(|&&piece| !before.items[piece].is_locked) {
            table.items[piece].pose = Some(table_from_group * places[piece].group_from_piece);
        }
        match anchor {
            None => fresh.push(group),
            Some((piece, _)) if before.group_of(piece) != group => grown.push(group),
            Some(_) => {}
        }
    }
    let waiting: Vec<_> = fresh.iter().flatten().map(|&piece| (piece, table.items[piece].pose.take())).collect();
    grown.iter().for_each(|group| table.clear_room_for(group));
    waiting.into_iter().for_each(|(piece, pose)| table.items[piece].pose = pose);
    table.set_out(&fresh);
    table
}
