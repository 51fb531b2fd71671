//! What each measure reads, as a hash. Names and notes are no part of it, so renaming puts nothing out of date.

use std::collections::BTreeSet;

use selvedge_project::records::{
    Capture, Flattening, Fragment, Join, Kind, Laying, Mark, MarkKind, Measure, Outfit, Place, Reconstruction,
    Registration, Ruling, Weave,
};
use selvedge_project::{Digest, Snapshot};
use serde::Serialize;

use super::guesses;
use crate::drape;
use crate::evaluate::prototype;

pub(super) fn digest(snapshot: &Snapshot, measure: Measure) -> Digest {
    let recorded = prototype::of(snapshot);
    let read = match measure {
        Measure::Silhouette => Digest::of_value(&(drapes(snapshot), recorded.picture)),
        Measure::Dimensions => Digest::of_value(&(drapes(snapshot), patterns(snapshot), recorded.dimensions)),
        Measure::Mass => Digest::of_value(&(drapes(snapshot), recorded.mass_kg)),
        Measure::Colour => Digest::of_value(&(drapes(snapshot), recorded.colour)),
        Measure::Strain => drapes(snapshot),
        Measure::AccountedFor => laid_cloth(snapshot),
        Measure::Contradicted => {
            let marks = each(snapshot, |mark: &Mark| (mark.capture, mark.kind, &mark.points, &mark.drawn_on));
            let threads = [each(snapshot, |one: &Weave| one), each(snapshot, |one: &Ruling| one)];
            let warps = snapshot.all::<Mark>().filter(|(_, mark)| mark.kind == MarkKind::Warp).map(|(id, _)| id);
            with_any(Digest::of_value(&(laid_cloth(snapshot), marks, threads)), warps.collect())
        }
        Measure::Joins => {
            let joins = each(snapshot, |one: &Join| {
                (one.arrangement, &one.a, &one.b, one.a_from_b, one.standing, one.probability)
            });
            Digest::of_value(&(laid_cloth(snapshot), joins, each(snapshot, |place: &Place| place.arrangement)))
        }
    };
    let read = match measure {
        Measure::AccountedFor => with_any(read, guesses::conjectured(snapshot)),
        Measure::Contradicted | Measure::Joins => with_any(read, guesses::passed_over(snapshot)),
        _ => read,
    };
    Digest::of_value(&(each(snapshot, |_: &Reconstruction| ()), read))
}

/// Guesses and drawn warps enter the hash only where there are some. So what an earlier version stored, which made nothing
/// of them, is out of date just where that makes a difference.
fn with_any(read: Digest, records: BTreeSet<impl Serialize>) -> Digest {
    if records.is_empty() { read } else { Digest::of_value(&(read, records)) }
}

fn each<'a, T: Kind, Part: Serialize>(snapshot: &'a Snapshot, part: impl Fn(&'a T) -> Part) -> Digest {
    Digest::of_value(&snapshot.all::<T>().map(|(id, record)| (id, part(record))).collect::<Vec<_>>())
}

fn drapes(snapshot: &Snapshot) -> Digest {
    each(snapshot, |outfit: &Outfit| {
        drape::of(snapshot, outfit.reconstruction).map(|(_, stored)| (stored, drape::is_current(snapshot, stored)))
    })
}

fn patterns(snapshot: &Snapshot) -> Digest {
    each(snapshot, |outfit: &Outfit| Vec::from_iter(outfit.garments.iter().map(|garment| &garment.pattern)))
}

fn laid_cloth(snapshot: &Snapshot) -> Digest {
    Digest::of_value(&[
        patterns(snapshot),
        each(snapshot, |laying: &Laying| Laying {
            standing: Default::default(),
            source: String::new(),
            ..laying.clone()
        }),
        each(snapshot, |fragment: &Fragment| fragment.form),
        each(snapshot, |capture: &Capture| (capture.fragment, capture.role, &capture.source, capture.scale)),
        each(snapshot, |flattening: &Flattening| flattening),
        each(snapshot, |registration: &Registration| registration),
    ])
}
