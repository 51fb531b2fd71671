//! When a capture gets a new flat picture of the same original, what rested on the old one goes with the cloth.

use std::collections::BTreeMap;

use nalgebra::{Complex, Matrix4, Point2, matrix};
use selvedge_project::records::{Capture, Flattening, Form, Join, Laying, Place};
use selvedge_project::{Edit, Id, Snapshot};

use super::{Anchors, Recipe, recipes};
use crate::table::{Stock, Succession, Table};
use crate::{Result, Work, wording};

/// The pictures are compared at so many places each way.
const PLACES: u32 = 24;
/// Pictures that no similarity brings nearer than this, as a share of the cloth's spread, show it in different shapes.
const MOST_MISFIT: f64 = 0.15;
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
        let fit = Fit::between(&after, [old, &new], |pixel| now.pixel_of(&then.anchor_at(pixel)))?;
        changes.push(Change { capture, succession, fit });
    }
    carry(work, edit, changes)
}

/// The same onto a capture that `edit` has made from another's picture, and that stands for the fragment in its stead.
pub(crate) fn follow_onto(
    work: &Work,
    edit: &mut Edit,
    [source, capture]: [Id<Capture>; 2],
    new_from_old: impl Fn(&Point2<f64>) -> Point2<f64>,
) -> Result<()> {
    let before = Stock::of(&Work::new(&work.snapshot, &work.cache, &work.progress))?;
    let (fragment, after) = (work.get(source)?.fragment, work.after(edit));
    let standing = before.pieces.iter().find(|piece| piece.fragment() == fragment);
    let Some((stood, old)) = standing.and_then(|piece| Some((piece.capture, piece.recipe.as_ref()?))) else {
        return Ok(());
    };
    let new = super::recipe(&after.snapshot, capture)?;
    let Some(succession) = succession(&after, capture, [old, &new])? else { return Ok(()) };
    let fit = if stood == source { Fit::between(&after, [old, &new], new_from_old)? } else { None };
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

/// The similarity that best brings the new picture onto the old, with pixels as complex numbers.
struct Fit {
    old_middle: Complex<f64>,
    new_middle: Complex<f64>,
    factor: Complex<f64>,
}

impl Fit {
    /// By the cloth that both show. `None` where that is too little, or lies otherwise.
    fn between(
        work: &Work,
        [old, new]: [&Recipe; 2],
        new_from_old: impl Fn(&Point2<f64>) -> Point2<f64>,
    ) -> Result<Option<Self>> {
        let (old_mask, new_mask) = (old.flat(work)?.mask, new.flat(work)?.mask);
        let frame = old_mask.bounds().ok_or_else(|| work.damaged("cut-out"))?;
        let along = |from: u32, side: u32, step: u32| {
            f64::from(from) + f64::from(side) * (f64::from(step) + 0.5) / f64::from(PLACES)
        };
        let places = (0..PLACES * PLACES).map(|at| {
            Point2::new(along(frame.left, frame.width, at % PLACES), along(frame.top, frame.height, at / PLACES))
        });
        let pairs: Vec<_> = places
            .filter(|&place| old_mask.covers(place))
            .map(|place| [place, new_from_old(&place)])
            .filter(|[_, now]| new_mask.covers(*now))
            .map(|pair| pair.map(|at| Complex::new(at.x, at.y)))
            .collect();
        let [old_middle, new_middle] =
            [0, 1].map(|side| pairs.iter().map(|pair| pair[side]).sum::<Complex<f64>>() / pairs.len() as f64);
        let offsets = || pairs.iter().map(|[then, now]| (then - old_middle, now - new_middle));
        let factor = offsets().map(|(then, now)| then * now.conj()).sum::<Complex<f64>>()
            / offsets().map(|(_, now)| now.norm_sqr()).sum::<f64>();
        let misfit: f64 = offsets().map(|(then, now)| (then - factor * now).norm_sqr()).sum();
        let spread: f64 = offsets().map(|(then, _)| then.norm_sqr()).sum();
        let is_alike = pairs.len() >= 3 && misfit < MOST_MISFIT.powi(2) * spread;
        Ok(is_alike.then_some(Self { old_middle, new_middle, factor }))
    }

    fn matrix(&self) -> Matrix4<f64> {
        let (Complex { re, im }, shift) = (self.factor, self.old_middle - self.factor * self.new_middle);
        matrix![re, -im, 0.0, shift.re; im, re, 0.0, shift.im; 0.0, 0.0, re.hypot(im), 0.0; 0.0, 0.0, 0.0, 1.0]
    }
}
