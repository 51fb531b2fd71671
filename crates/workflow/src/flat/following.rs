//! When a capture gets a new flat picture of the same original, what rested on the old one goes with the cloth.

use std::collections::BTreeMap;

use nalgebra::Matrix4;
use selvedge_project::records::{Capture, Flattening, Form, Fragment, Join, Laying, Place};
use selvedge_project::{Digest, Edit, Id, Snapshot};

use super::{Anchors, Fit, Recipe, recipes};
use crate::table::{Stock, Succession, Table};
use crate::{Result, Work, wording};

/// A tilt that is corrected changes the scale too. Up to this share, the piece still fills its old place.
const MOST_GROWTH: f64 = 0.1;

/// A new picture, with the capture that it is of now.
struct Change {
    capture: Id<Capture>,
    succession: Succession,
    /// `None` where the two show the cloth in different shapes.
    fit: Option<Fit>,
}

/// Carries joins, places and layings over to every flat picture that `edit` has changed since `work`, and says what
/// became of them. Each original must show the cloth where it did.
pub(crate) fn follow(work: &Work, edit: &mut Edit) -> Result<()> {
    let (old, after, mut changes) = (last_recipes(&work.snapshot), work.after(edit), Vec::new());
    for (capture, new) in recipes(&after.snapshot, |_| true) {
        let Some(old) = old.get(&capture).filter(|old| **old != new) else { continue };
        let Some(succession) = succession(&after, capture, [old, &new])? else { continue };
        work.progress.check()?;
        let (then, now) = (Anchors::of(&after, old)?, Anchors::of(&after, &new)?);
        let (old_mask, new_mask) = (old.flat(&after)?.mask, new.flat(&after)?.mask);
        let new_from_old = |pixel: &_| Some(now.pixel_of(&then.anchor_at(pixel))).filter(|at| new_mask.covers(*at));
        let fit = Fit::between(&old_mask, new_from_old);
        changes.push(Change { capture, succession, fit });
    }
    carry(work, edit, changes)
}

/// The same where `edit` has another of a fragment's captures stand for it. `fit` is given the two pictures' frames, the
/// old one first.
pub(crate) fn follow_onto(
    work: &Work,
    edit: &mut Edit,
    fragment: Id<Fragment>,
    fit: impl FnOnce([&Digest; 2]) -> Option<Fit>,
) -> Result<()> {
    let standing = |snapshot: &Snapshot| -> Result<_> {
        let stock = Stock::of(&Work::new(snapshot, &work.cache, &work.progress))?;
        let piece = stock.pieces.iter().find(|piece| piece.fragment() == fragment);
        Ok(piece.and_then(|piece| Some((piece.capture, piece.recipe.clone()?))))
    };
    let after = work.after(edit);
    let Some(((_, old), (capture, new))) = standing(&work.snapshot)?.zip(standing(&after.snapshot)?) else {
        return Ok(());
    };
    let Some(succession) = succession(&after, capture, [&old, &new])? else { return Ok(()) };
    let fit = fit([&succession.old_frame, &succession.new_frame]);
    carry(work, edit, vec![Change { capture, succession, fit }])
}

/// `None` where there is nothing to carry over.
fn succession(after: &Work, capture: Id<Capture>, recipes: [&Recipe; 2]) -> Result<Option<Succession>> {
    let ([old_frame, new_frame], now) = (recipes.map(|recipe| recipe.basis().frame), &after.snapshot);
    let (fragment, old_from_new) = (after.get(capture)?.fragment, Matrix4::identity());
    let succession = Succession { fragment, form: Form::Flat, old_frame, new_frame, old_from_new };
    let is_in_use = now.find(|place: &Place| place.fragment == fragment).is_some()
        || now.find(|join: &Join| succession.bears_on(join)).is_some()
        || now.find(|laying: &Laying| succession.is_laid_by(laying)).is_some();
    Ok((is_in_use && succession.old_frame != succession.new_frame).then_some(succession))
}

fn carry(work: &Work, edit: &mut Edit, changes: Vec<Change>) -> Result<()> {
    if changes.is_empty() {
        return Ok(());
    }
    // The stock's warnings are about other fragments, so it gets a work of its own.
    let after = Work::new(&edit.preview(), &work.cache, &work.progress);
    let (stock, mut carried, mut lapsed) = (Stock::of(&after)?, Vec::new(), Vec::new());
    for Change { capture, mut succession, fit } in changes {
        let (now, name) = (edit.preview(), &after.get(succession.fragment)?.name);
        let joins: Vec<_> = now.all::<Join>().filter(|(_, join)| succession.bears_on(join)).collect();
        let Some(mut fit) = fit else {
            let is_laid = now.find(|laying: &Laying| succession.is_laid_by(laying)).is_some();
            lapsed.extend((is_laid || !joins.is_empty()).then(|| name.clone()));
            continue;
        };
        let growth = joins.iter().find_map(|(_, join)| growth(&stock, capture, join, fit.factor.norm_sqr().sqrt()));
        fit.factor *= growth.filter(|growth| (growth - 1.0).abs() < MOST_GROWTH).unwrap_or(1.0);
        succession.old_from_new = fit.matrix();
        succession.carry(edit, stock.pieces.iter().any(|piece| piece.capture == capture));
        carried.extend(joins.iter().filter(|(_, join)| join.standing.holds()).map(|(id, _)| (*id, name.clone())));
    }
    tell(work, &edit.preview(), &stock, &carried, &lapsed);
    Ok(())
}

/// As [`recipes`], with the last flattening of a scan that has been cropped since.
fn last_recipes(snapshot: &Snapshot) -> BTreeMap<Id<Capture>, Recipe> {
    let mut all = recipes(snapshot, |_| true);
    for (_, flat) in snapshot.all::<Flattening>() {
        if snapshot.get(flat.capture).is_some_and(|now| now.source.original == flat.made_from.original) {
            let alone = || Recipe { source: flat.made_from.clone(), passes: vec![(flat.clone(), Matrix4::identity())] };
            all.entry(flat.capture).or_insert_with(alone);
        }
    }
    all
}

/// How much larger the cloth has become, against the other piece of a join. `zoom` is old pixels to a new one.
fn growth(stock: &Stock, capture: Id<Capture>, join: &Join, zoom: f64) -> Option<f64> {
    let piece = stock.pieces.iter().find(|piece| piece.capture == capture)?;
    let (own, other) = if join.a.fragment == piece.fragment() { (&join.a, &join.b) } else { (&join.b, &join.a) };
    let mut footings = stock.pieces.iter().map(|piece| &piece.footing);
    let partner = footings.find(|now| now.fragment == other.fragment && now.basis.frame == other.basis.frame)?;
    Some(piece.size() / (own.size * zoom) / (partner.size / other.size))
}

fn tell(work: &Work, after: &Snapshot, stock: &Stock, carried: &[(Id<Join>, String)], lapsed: &[String]) {
    let tables = crate::table::arrangements(after).into_iter().map(|one| Table::new(after, stock, one, Form::Flat));
    let loose: std::collections::BTreeSet<_> = tables.flat_map(|table| table.lapsed).collect();
    let those = |are_loose: bool| {
        let mut names: Vec<_> =
            carried.iter().filter(|(id, _)| loose.contains(id) == are_loose).map(|(_, name)| name.clone()).collect();
        names.dedup();
        names
    };
    for (names, what) in [
        (those(false), "the joins have been carried over to the new picture. Look at them, and confirm them again"),
        (those(true), "joins have lapsed, since the scale no longer agrees with a neighbour's. They hold once it does"),
        (
            lapsed.to_vec(),
            "the new picture cannot take the old one's place, so joins and places on garments have lapsed",
        ),
    ] {
        if !names.is_empty() {
            work.warn(wording::some_of(&names, 8), what);
        }
    }
}
