//! Fragments that are joined, as they lie on the table.

use nalgebra::Matrix4;
use selvedge_project::records::{Arrangement, Form, Fragment, Join};
use selvedge_project::{Id, Snapshot};

use super::loose::guessed_scale;
use super::{Contents, Group, SCALE_UNKNOWN};
use crate::table::arrangement_for;
use crate::{Result, Work, table};

type Groups = Vec<Group>;

pub(super) fn held_joins(snapshot: &Snapshot, arrangement: Arrangement) -> impl Iterator<Item = &Join> {
    let joins = snapshot.all::<Join>().map(|(_, join)| join).filter(move |join| join.arrangement == arrangement);
    joins.filter(|join| join.standing.holds())
}

/// The groups of a table, in metres or in the first piece's own units.
pub(super) fn table_groups(
    work: &Work,
    table: &table::Table,
    keeps_units: bool,
    is_wanted: impl Fn(usize) -> bool,
) -> Result<Groups> {
    let (mut groups, Some(first)) =
        (table::export::nodes(work, table, &is_wanted)?, (0..table.items.len()).find(|&at| is_wanted(at)))
    else {
        return Ok(Vec::new());
    };
    let (piece, is_guessed) = (&table.items[first].piece, !keeps_units && !table.is_scaled());
    let capture = work.get(piece.capture)?;
    let own_unit = piece.size() / piece.shape.units_per_pixel;
    let is_any_scaled = table.items.iter().any(|item| item.piece.is_scaled);
    let zoom = match (keeps_units, is_any_scaled) {
        (true, _) => own_unit.recip(),
        (false, true) => 1.0,
        (false, false) => guessed_scale(work, capture) / own_unit,
    };
    for (_, node) in groups.iter_mut().flatten() {
        node.placement = Matrix4::new_scaling(zoom) * node.placement;
        node.name.extend(is_guessed.then(|| format!(" ({SCALE_UNKNOWN})")));
    }
    Ok(groups)
}

/// The assemblies among the contents that are not `laid`, and the fragments that they take in.
pub(super) fn assemblies(
    work: &Work,
    contents: &Contents,
    laid: &[Id<Fragment>],
) -> Result<(Groups, Vec<Id<Fragment>>)> {
    let (mut groups, mut taken) = (Vec::new(), Vec::new());
    let wanted: Vec<_> = contents
        .captures
        .iter()
        .filter_map(|&id| Some(work.snapshot.get(id)?.fragment))
        .filter(|id| !laid.contains(id))
        .collect();
    let arrangement = arrangement_for(&work.snapshot, contents.reconstruction);
    let is_wanted =
        contents.assembled && !wanted.is_empty() && held_joins(&work.snapshot, arrangement).next().is_some();
    for form in [Form::Flat, Form::Solid].into_iter().filter(|_| is_wanted) {
        let table = table::export::table_of(work, (arrangement, form))?;
        let is_wanted = |at: usize| table.group_of(at).len() > 1 && wanted.contains(&table.items[at].piece.fragment());
        groups.extend(table_groups(work, &table, false, is_wanted)?);
        taken.extend(table.shown().filter(|(at, _)| is_wanted(*at)).map(|(at, _)| table.items[at].piece.fragment()));
    }
    Ok((groups, taken))
}
