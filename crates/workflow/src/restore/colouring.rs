//! Evening out fading between the fragments of a cloth, and giving its colours the dyes that a person picks.

use std::sync::Arc;

use selvedge_project::records::{Capture, Colouring, Dye, Evening, Role};
use selvedge_project::{Edit, Id, Snapshot};
use selvedge_restore::{Dyeing, Hues};

use super::Restored;
use crate::{Result, Work, WorkError, captures, flat, group};

/// `None` too where the capture's file has been replaced since.
pub fn colouring_of(snapshot: &Snapshot, id: Id<Capture>) -> Option<(Id<Colouring>, &Colouring)> {
    let original = &snapshot.get(id)?.source.original;
    snapshot.find(|colouring: &Colouring| colouring.capture == id && colouring.made_on == *original)
}

fn update(edit: &mut Edit, snapshot: &Snapshot, id: Id<Capture>, change: impl FnOnce(&mut Colouring)) {
    let Some(capture) = snapshot.get(id) else { return };
    let blank = Colouring { capture: id, made_on: capture.source.original.clone(), evening: None, dyes: Vec::new() };
    let mut colouring = colouring_of(snapshot, id).map_or(blank, |(_, colouring)| colouring.clone());
    change(&mut colouring);
    edit.rests_on(id);
    edit.put_or_insert(snapshot.find(|other: &Colouring| other.capture == id).map(|found| found.0), colouring);
}

/// The flat captures that show the same face of the same cloth as this one, which is among them. A find that has not
/// been grouped is taken for one cloth.
pub fn cloth_of(snapshot: &Snapshot, id: Id<Capture>) -> Vec<Id<Capture>> {
    let (Some(own), groups) = (snapshot.get(id), group::groups(snapshot)) else { return Vec::new() };
    let group = groups.iter().find(|group| group.contains(&own.fragment));
    let kind = |capture: &Capture| (capture.role == Role::Back, capture.role == Role::Micrograph);
    let is_of_cloth = |other: &Capture| {
        groups.is_empty()
            || other.fragment == own.fragment
            || group.is_some_and(|group| group.contains(&other.fragment))
    };
    flat::recipes(snapshot, |other| kind(other) == kind(own) && is_of_cloth(other)).into_keys().collect()
}

/// Brings their colours to those of `like`, or else of the least faded among them. Also gives the one that it went by.
pub fn even_out(work: &Work, ids: &[Id<Capture>], like: Option<Id<Capture>>) -> Result<(Edit, Id<Capture>)> {
    let (snapshot, names) = (&work.snapshot, captures::named(&work.snapshot, ids));
    let hues_of = |work: &Work, &id: &Id<Capture>| {
        super::as_found(work, id).map(|found| Hues::of(&found.flat.picture, &found.flat.mask))
    };
    let read = ids.iter().zip(work.each("Reading colours", ids, hues_of)?);
    let all: Vec<_> = read.filter_map(|(&id, hues)| Some((id, hues?))).collect();
    let least_faded = all.iter().max_by(|a, b| a.1.contrast().total_cmp(&b.1.contrast())).map(|one| one.0);
    let like = like.or(least_faded).filter(|like| all.iter().any(|other| other.0 != *like));
    let like =
        like.ok_or_else(|| WorkError::about(&names, "fading is evened out between two fragments of a cloth or more"))?;
    let (better, model) = (hues_of(work, &like)?, &work.get(like)?.name);
    let others: Vec<_> = all.iter().filter(|other| other.0 != like).collect();
    let fits = work.each("Evening out", &others, |_, (_, hues)| Ok(hues.evened_to(&better)))?;

    let mut edit = work.edit(format!("Even out {names} to {model}"));
    update(&mut edit, snapshot, like, |colouring| colouring.evening = None);
    for ((id, _), fit) in others.into_iter().zip(fits) {
        let evening = fit.flatten().map(|fit| Evening { like, gain: fit.gain, offset: fit.offset });
        if evening.is_none() {
            work.warn(
                &work.get(*id)?.name,
                format!("fading would not turn the colours of {model} into its own, so it is left as it is"),
            );
        }
        update(&mut edit, snapshot, *id, |colouring| colouring.evening = evening);
    }
    Ok((edit, like))
}

pub fn take_off_evening(snapshot: &Snapshot, ids: &[Id<Capture>]) -> Edit {
    let mut edit = Edit::new(snapshot, format!("Put back the fading of {}", captures::named(snapshot, ids)));
    let records = ids.iter().filter_map(|&id| colouring_of(snapshot, id));
    records.for_each(|(record, _)| edit.update(record, |colouring| colouring.evening = None));
    edit
}

/// The colours of the surviving cloth once it is evened out, the commonest first. With no `count`, as many as clearly differ.
pub fn palette(work: &Work, id: Id<Capture>, count: Option<usize>) -> Result<Vec<Dye>> {
    let mut found = super::as_found(work, id)?;
    even(&work.snapshot, id, &mut found);
    let swatches = selvedge_restore::palette(&found.flat.picture, &found.flat.mask, count);
    Ok(swatches.iter().map(|swatch| Dye { found: swatch.colour, share: swatch.share, chosen: None }).collect())
}

/// Records the [`palette`], with no dye chosen yet.
pub fn list_colours(work: &Work, id: Id<Capture>, count: Option<usize>) -> Result<Edit> {
    let mut edit = choose_dyes(&work.snapshot, &[id], &palette(work, id, count)?);
    edit.set_summary(format!("List the colours of {}", work.get(id)?.name));
    Ok(edit)
}

pub fn choose_dyes(snapshot: &Snapshot, ids: &[Id<Capture>], dyes: &[Dye]) -> Edit {
    let mut edit = Edit::new(snapshot, format!("Choose the dyes of {}", captures::named(snapshot, ids)));
    ids.iter().for_each(|&id| update(&mut edit, snapshot, id, |colouring| colouring.dyes = dyes.to_vec()));
    edit
}

fn even(snapshot: &Snapshot, id: Id<Capture>, restored: &mut Restored) {
    if let Some(&Evening { gain, offset, .. }) = colouring_of(snapshot, id).and_then(|(_, one)| one.evening.as_ref()) {
        selvedge_restore::Evening { gain, offset }
            .apply(Arc::make_mut(&mut restored.flat.picture), &restored.flat.mask);
        restored.is_recoloured = true;
    }
}

pub(super) fn apply(snapshot: &Snapshot, id: Id<Capture>, restored: &mut Restored) {
    even(snapshot, id, restored);
    let dyes = colouring_of(snapshot, id).map_or(&[][..], |(_, colouring)| &colouring.dyes);
    if dyes.iter().any(|dye| dye.chosen.is_some()) {
        let dyeings: Vec<_> = dyes.iter().map(|dye| Dyeing { from: dye.found, to: dye.chosen }).collect();
        selvedge_restore::recolour(Arc::make_mut(&mut restored.flat.picture), &restored.flat.mask, &dyeings);
        restored.is_recoloured = true;
    }
}
