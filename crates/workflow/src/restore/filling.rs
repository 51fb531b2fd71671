//! Making a fill, keeping it, and laying it over the flat picture.

use std::sync::Arc;

use selvedge_project::records::{Capture, Fill, Filling, Repeat};
use selvedge_project::{Digest, Edit, Id, Snapshot};
use selvedge_restore::{FillError, FillOptions, Guidance, Regularity};

use super::losses::{self, Losses, filling_of, load_mask};
use super::{Restored, repeats};
use crate::flat::{self, Flat, Recipe};
use crate::{Result, Work, WorkError, captures};

/// So many pixels at a cut-out's edge are partly backdrop or shadow. They are kept, but neither copied nor matched.
const FRAYED_PIXELS: u32 = 2;

fn guidance(snapshot: &Snapshot, id: Id<Capture>, recipe: &Recipe) -> Guidance {
    let drawn = filling_of(snapshot, id, recipe).map_or(&[][..], |(_, filling)| &filling.lines);
    let given = repeats::repeat_of(snapshot, id, recipe).filter(|(_, repeat)| repeat.agreement.is_none());
    Guidance {
        lines: drawn.iter().map(|line| line.iter().map(|&at| at.into()).collect()).collect(),
        steps: given.iter().flat_map(|(_, repeat)| &repeat.steps).map(|&step| step.into()).collect(),
    }
}

fn inputs(snapshot: &Snapshot, id: Id<Capture>, recipe: &Recipe) -> Digest {
    let Guidance { lines, steps } = guidance(snapshot, id, recipe);
    let marked = filling_of(snapshot, id, recipe).and_then(|(_, filling)| filling.marked.as_ref());
    Digest::of_value(&(recipe.basis(), marked, lines, steps))
}

/// Whether the capture has a fill, and its picture, cut-out, marks, lines or given repeat have changed since.
pub fn is_out_of_date(snapshot: &Snapshot, id: Id<Capture>) -> bool {
    let fill = snapshot.find(|filling: &Filling| filling.capture == id).and_then(|(_, filling)| filling.fill.as_ref());
    fill.is_some_and(|fill| {
        !flat::recipe(snapshot, id).is_ok_and(|recipe| fill.made_from == inputs(snapshot, id, &recipe))
    })
}

/// In place of any earlier fill, which plays no part in it. The repeat that it finds is recorded too.
pub fn fill(work: &Work, id: Id<Capture>, losses: &Losses, options: &FillOptions) -> Result<Edit> {
    fill_all(work, &[id], losses, options)
}

/// Each capture is filled from itself alone.
pub fn fill_all(work: &Work, ids: &[Id<Capture>], losses: &Losses, options: &FillOptions) -> Result<Edit> {
    let make = |work: &Work, &id: &Id<Capture>| made(work, id, *losses, options);
    let fills = match ids {
        [id] => vec![Some(make(work, id)?)],
        _ => work.each("Filling losses", ids, make)?,
    };
    let mut edit = work.edit(format!("Fill the losses of {}", captures::named(&work.snapshot, ids)));
    edit.set_setting("losses", format!("{losses:?}").to_lowercase());
    edit.set_setting("uses_repeat", options.uses_repeat);
    edit.set_setting("finds_lines", options.finds_lines);
    edit.set_setting("conjectures", options.conjectures);
    for (&id, (fill, regularity)) in ids.iter().zip(fills).filter_map(|(id, made)| Some((id, made?))) {
        losses::update(&mut edit, &work.snapshot, id, |filling| filling.fill = Some(fill))?;
        let recipe = flat::recipe(&work.snapshot, id)?;
        let is_given = |(_, repeat): (_, &Repeat)| repeat.agreement.is_none();
        if let Some(found) =
            regularity.filter(|_| !repeats::repeat_of(&work.snapshot, id, &recipe).is_some_and(is_given))
        {
            repeats::record(&mut edit, &work.snapshot, id, &found)?;
        }
    }
    Ok(edit)
}

fn made(work: &Work, id: Id<Capture>, losses: Losses, options: &FillOptions) -> Result<(Fill, Option<Regularity>)> {
    let (name, recipe) = (&work.get(id)?.name, flat::recipe(&work.snapshot, id)?);
    let Flat { picture, mask, .. } = recipe.flat(work)?;
    let marked = losses::marked(work, id)?.unwrap_or_else(|| super::nothing_of(&picture));
    let lost = losses.beyond(&mask).union(&marked);
    // A person's mark is taken to have covered all that is doubtful.
    let sound = mask.union(&marked).eroded(FRAYED_PIXELS).without(&lost);
    let cloth = if sound.area() > 0 { sound } else { mask.without(&lost) };
    let frayed = lost.grown(FRAYED_PIXELS).intersection(&mask).without(&cloth);
    let guidance = guidance(&work.snapshot, id, &recipe);
    let filled = selvedge_restore::fill(&picture, (&cloth, &lost.union(&frayed)), &guidance, options, &work.progress);
    let filled = filled.map_err(|error| match error {
        FillError::Cancelled(cancelled) => cancelled.into(),
        other => WorkError::about(name, other),
    })?;

    let [inferred, conjectured] = [&filled.inferred, &filled.conjectured].map(|mask| mask.intersection(&lost));
    if lost.area() == 0 {
        work.warn(name, "it has no losses to fill. Mark some, or take in its holes or its bays");
    } else if inferred.area() + conjectured.area() == 0 {
        work.warn(name, "no surviving repeat fits its losses, so nothing was filled");
    } else if conjectured.area() > 0 && guidance.lines.iter().any(|drawn| !filled.lines.contains(drawn)) {
        work.warn(name, "a drawn line was not used: it must run some way along surviving cloth, and into a loss that no repeat fills");
    }
    let colours: Vec<_> = inferred.pixels().chain(conjectured.pixels()).flat_map(|at| filled.picture[at].0).collect();
    let fill = Fill {
        made_from: inputs(&work.snapshot, id, &recipe),
        inferred: work.snapshot.store(inferred.to_bytes())?,
        conjectured: work.snapshot.store(conjectured.to_bytes())?,
        colours: work.snapshot.store(colours)?,
        lines: filled.lines.iter().map(|line| super::stored_line(line)).collect(),
    };
    Ok((fill, options.uses_repeat.then_some(filled.regularity)))
}

/// The marks and the lines stay.
pub fn remove_fill(snapshot: &Snapshot, id: Id<Capture>) -> Result<Edit> {
    let mut edit = Edit::new(snapshot, format!("Remove the fill of {}", captures::named(snapshot, &[id])));
    losses::update(&mut edit, snapshot, id, |filling| filling.fill = None)?;
    Ok(edit)
}

/// A fill never covers what survives, even where the cut-out has grown since it was made.
pub(super) fn apply(work: &Work, id: Id<Capture>, recipe: &Recipe, restored: &mut Restored) -> Result<()> {
    let Some(fill) = filling_of(&work.snapshot, id, recipe).and_then(|(_, filling)| filling.fill.as_ref()) else {
        return Ok(());
    };
    let (surviving, colours) = (restored.flat.mask.clone(), work.snapshot.load(&fill.colours)?);
    let (inferred, conjectured) =
        (load_mask(work, &fill.inferred, &surviving)?, load_mask(work, &fill.conjectured, &surviving)?);
    if colours.len() as u64 != 3 * (inferred.area() + conjectured.area()) {
        return Err(work.damaged("filling"));
    }
    let picture = Arc::make_mut(&mut restored.flat.picture);
    let pixels = inferred.pixels().chain(conjectured.pixels()).zip(colours.as_chunks::<3>().0);
    pixels.filter(|&((x, y), _)| !surviving.contains(x, y)).for_each(|(at, colour)| picture[at].0 = *colour);
    restored.flat.mask = surviving.union(&inferred).union(&conjectured).into();
    (restored.inferred, restored.conjectured) = (inferred.without(&surviving), conjectured.without(&surviving));
    Ok(())
}
