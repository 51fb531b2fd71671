//! The light table: where fragments lie, and the joins that hold them together.
//!
//! Flat fragments lie in z = 0, with x to the right and y down as in a picture. Solids lie anywhere in space.

pub mod assemble;
mod carrying;
mod described;
pub mod export;
pub mod handling;
pub mod pictures;
mod piece;
pub mod reasons;
pub mod reference;
mod rivals;
mod room;
pub mod solids;
mod solver;
mod stock;
mod stored;
pub mod tiles;
pub mod underlay;
pub mod verdicts;

use std::collections::BTreeMap;
use std::sync::Arc;

use selvedge_geometry::Bounds;
use selvedge_project::records::{self, Arrangement, Form, Fragment, JoinStanding, Place};
use selvedge_project::{Edit, Id, Snapshot};

pub(crate) use carrying::{Succession, carry_over, share_out};
pub use piece::{Piece, is_face_down};
pub(crate) use rivals::{arrangement_for, copy_into};
pub use rivals::{arrangements, branch, name_of};
pub use selvedge_assemble::InLine;
pub use selvedge_assemble::{Cue, CueKind, Join, Pose, Snapped};
pub use solver::Solver;
pub use stock::{Stock, say_form};

/// One arrangement of the fragments of one form. Joins number the pieces as `items` does.
#[derive(Clone)]
pub struct Table {
    pub snapshot: Snapshot,
    pub arrangement: Arrangement,
    pub form: Form,
    /// In the order of the fragments' ids.
    pub items: Vec<Item>,
    pub joins: Vec<Recorded>,
    /// Joins that rest on a picture or a scale that has since been replaced, and the program's joins in a
    /// rival that the find has since rejected. They hold nothing.
    pub lapsed: Vec<Id<records::Join>>,
    /// Each piece is in one. Those that are joined, directly or not, share it.
    pub groups: Vec<Vec<usize>>,
}

#[derive(Clone)]
pub struct Item {
    pub piece: Arc<Piece>,
    /// `None` in the tray.
    pub pose: Option<Pose>,
    pub is_locked: bool,
    pub is_hidden: bool,
    pub group: usize,
    place: Option<Id<Place>>,
}

#[derive(Clone)]
pub struct Recorded {
    pub id: Id<records::Join>,
    pub standing: JoinStanding,
    pub join: Join,
    /// False for one that was made by hand, whose probability says nothing.
    pub is_scored: bool,
    /// Neither fragment's outline has been changed since.
    pub is_current: bool,
}

impl Recorded {
    pub fn holds(&self) -> bool {
        self.standing.holds()
    }

    pub fn is_between(&self, one: usize, other: usize) -> bool {
        [[one, other], [other, one]].contains(&[self.join.a, self.join.b])
    }
}

impl Table {
    pub fn new(snapshot: &Snapshot, stock: &Stock, arrangement: Arrangement, form: Form) -> Self {
        let places =
            snapshot.all::<Place>().filter(|(_, place)| (place.arrangement, place.form) == (arrangement, form));
        let places: BTreeMap<_, _> = places.map(|(id, place)| (place.fragment, (id, place))).collect();
        let item = |piece: &Arc<Piece>| {
            let (place, record) = places.get(&piece.fragment()).copied().unzip();
            let pose = record.map(|place| stored::place_of(place, piece.size()));
            let [is_locked, is_hidden] = record.map_or([false; 2], |place| [place.is_locked, place.is_hidden]);
            Item { piece: piece.clone(), pose, is_locked, is_hidden, group: 0, place }
        };
        let is_here = |piece: &&Arc<Piece>| piece.form == form && snapshot.get(piece.fragment()).is_some();
        let items = stock.pieces.iter().filter(is_here).map(item).collect();
        let (joins, lapsed, groups) = Default::default();
        let mut table = Self { snapshot: snapshot.clone(), arrangement, form, items, joins, lapsed, groups };

        // What has been ruled out for the find is ruled out for every rival.
        let bears = |join: &records::Join| {
            join.form == form
                && (join.arrangement == arrangement
                    || (join.arrangement, join.standing) == (None, JoinStanding::Rejected))
        };
        for (id, record) in snapshot.all::<records::Join>().filter(|(_, join)| bears(join)) {
            match stored::recorded(&table, id, record) {
                Some(recorded) => table.joins.push(recorded),
                None if [&record.a, &record.b].iter().all(|side| table.index_of(side.fragment).is_some()) => {
                    table.lapsed.push(id)
                }
                None => {}
            }
        }
        if arrangement.is_some() {
            let rejected = table.joins.iter().filter(|one| one.standing == JoinStanding::Rejected);
            let like = rejected.flat_map(|one| table.records_like(&one.join));
            let overruled: Vec<_> =
                like.filter(|one| one.standing == JoinStanding::ByProgram).map(|one| one.id).collect();
            table.joins.retain(|one| !overruled.contains(&one.id));
            table.lapsed.extend(overruled);
        }
        table.regroup();
        table
    }

    /// The same pieces, as they lie in a later state of the project.
    pub fn as_in(&self, snapshot: &Snapshot) -> Self {
        let stock = Stock { pieces: self.items.iter().map(|item| item.piece.clone()).collect(), ..Stock::default() };
        Self::new(snapshot, &stock, self.arrangement, self.form)
    }

    fn regroup(&mut self) {
        let mut neighbours = vec![Vec::new(); self.items.len()];
        for Join { a, b, .. } in self.joins.iter().filter(|one| one.holds()).map(|one| &one.join) {
            neighbours[*a].push(*b);
            neighbours[*b].push(*a);
        }
        let mut is_taken = vec![false; self.items.len()];
        self.groups.clear();
        for first in 0..self.items.len() {
            let (mut members, mut waiting) = (Vec::new(), vec![first]);
            while let Some(next) = waiting.pop() {
                if !std::mem::replace(&mut is_taken[next], true) {
                    self.items[next].group = self.groups.len();
                    members.push(next);
                    waiting.extend(&neighbours[next]);
                }
            }
            members.sort_unstable();
            self.groups.extend((!members.is_empty()).then_some(members));
        }
    }

    pub fn index_of(&self, fragment: Id<Fragment>) -> Option<usize> {
        self.items.binary_search_by_key(&fragment, |item| item.piece.fragment()).ok()
    }

    pub fn name(&self, piece: usize) -> &str {
        self.snapshot.get(self.items[piece].piece.fragment()).map_or("", |fragment| &fragment.name)
    }

    /// Its name for an export, which says if the program made its picture.
    pub(crate) fn marked_name(&self, piece: usize) -> String {
        let marks = self.snapshot.get(self.items[piece].piece.capture).map(crate::derived::marks);
        self.name(piece).to_owned() + &marks.unwrap_or_default()
    }

    /// The same on a plan, where it may lie face down.
    pub(crate) fn name_on_plan(&self, piece: usize, pose: &Pose) -> String {
        self.marked_name(piece) + if is_face_down(pose) { " (turned over)" } else { "" }
    }

    /// The name of one, or a count of several.
    pub fn named(&self, pieces: &[usize]) -> String {
        if let [only] = pieces { self.name(*only).to_owned() } else { crate::wording::count(pieces.len(), "fragment") }
    }

    pub fn group_of(&self, piece: usize) -> &[usize] {
        &self.groups[self.items[piece].group]
    }

    /// These pieces and all that is joined to them, in order.
    pub fn with_joined(&self, pieces: impl IntoIterator<Item = usize>) -> Vec<usize> {
        let groups: std::collections::BTreeSet<_> = pieces.into_iter().map(|piece| self.items[piece].group).collect();
        (0..self.items.len()).filter(|&piece| groups.contains(&self.items[piece].group)).collect()
    }

    /// Those that are on the table and not hidden.
    pub fn shown(&self) -> impl Iterator<Item = (usize, Pose)> + '_ {
        self.items.iter().enumerate().filter_map(|(at, item)| Some((at, item.pose.filter(|_| !item.is_hidden)?)))
    }

    pub fn bounds_of(&self, pieces: impl IntoIterator<Item = (usize, Pose)>) -> Option<Bounds> {
        pieces.into_iter().filter_map(|(piece, pose)| self.items[piece].piece.bounds(&pose)).reduce(Bounds::union)
    }

    /// Whether it is shown by a picture that the program made, and not as it was found.
    pub fn is_opened_out(&self, piece: usize) -> bool {
        self.snapshot
            .get(self.items[piece].piece.capture)
            .is_some_and(|capture| matches!(capture.role, records::Role::OpenedOut | records::Role::Corrected))
    }

    /// Whether the table's units are metres. Otherwise no length on it means anything.
    pub fn is_scaled(&self) -> bool {
        !self.items.is_empty() && self.items.iter().all(|item| item.piece.is_scaled)
    }

    pub fn edit(&self, summary: impl Into<String>) -> Edit {
        Edit::new(&self.snapshot, summary)
    }

    /// Records the places of whichever pieces differ from `before`.
    fn write_places(&self, before: &Self, edit: &mut Edit) {
        edit.rests_on_all::<Place>();
        let state = |item: &Item| (item.pose, item.is_locked, item.is_hidden);
        for (item, _) in self.items.iter().zip(&before.items).filter(|(now, then)| state(now) != state(then)) {
            let Some(pose) = item.pose else {
                item.place.into_iter().for_each(|id| edit.remove(id));
                continue;
            };
            let (arrangement, form, is_locked, is_hidden) =
                (self.arrangement, self.form, item.is_locked, item.is_hidden);
            let (fragment, size, table_from_piece) =
                (item.piece.fragment(), item.piece.size(), stored::record_of(&pose));
            edit.put_or_insert(
                item.place,
                Place { arrangement, fragment, form, table_from_piece, size, is_locked, is_hidden },
            );
        }
    }
}
