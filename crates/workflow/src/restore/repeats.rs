//! A cloth's repeat and mirror axes, found or given.

use nalgebra::Vector2;
use selvedge_project::records::{Capture, MirrorAxis, Repeat};
use selvedge_project::{Edit, Id, Snapshot};
use selvedge_restore::{Mirror, Regularity};

use crate::flat::{self, Recipe};
use crate::{Result, Work, WorkError, captures, wording};

/// In pixels. The longest is beyond any picture.
const STEP_LIMITS: std::ops::RangeInclusive<f64> = 2.0..=1e6;
/// The sine of the least angle between two steps that a person gives.
const LEAST_SINE: f64 = 0.1;

/// `None` too where it was found on a picture that the capture no longer has.
pub fn repeat_of<'a>(snapshot: &'a Snapshot, id: Id<Capture>, recipe: &Recipe) -> Option<(Id<Repeat>, &'a Repeat)> {
    snapshot.find(|repeat: &Repeat| repeat.capture == id).filter(|(_, repeat)| repeat.frame == recipe.basis().frame)
}

/// From surviving cloth alone. It takes the place of any repeat that a person gave.
pub fn find_repeats(work: &Work, ids: &[Id<Capture>]) -> Result<Edit> {
    let find = |work: &Work, &id: &Id<Capture>| {
        let flat = super::as_found(work, id)?.flat;
        Ok(selvedge_restore::regularity(&flat.picture, &flat.mask))
    };
    let mut edit = work.edit(format!("Find the repeat of {}", captures::named(&work.snapshot, ids)));
    for (&id, found) in ids.iter().zip(work.each("Looking for repeats", ids, find)?) {
        found.iter().try_for_each(|found| record(&mut edit, &work.snapshot, id, found))?;
    }
    Ok(edit)
}

pub(super) fn record(edit: &mut Edit, snapshot: &Snapshot, id: Id<Capture>, found: &Regularity) -> Result<()> {
    let axis =
        |one: &Mirror| MirrorAxis { through: one.through.into(), angle_deg: one.angle_deg, agreement: one.agreement };
    update(edit, snapshot, id, |repeat| {
        repeat.steps = found.lattice.iter().flat_map(|lattice| &lattice.steps).map(|&step| step.into()).collect();
        repeat.agreement = Some(found.lattice.as_ref().map_or(0.0, |lattice| lattice.agreement));
        repeat.mirrors = found.mirrors.iter().map(axis).collect();
    })
}

/// One step for a band or two for a field, in the flat picture's pixels.
pub fn set_repeat(snapshot: &Snapshot, id: Id<Capture>, steps: &[Vector2<f64>]) -> Result<Edit> {
    let name = captures::named(snapshot, &[id]);
    let are_apart = match steps {
        [a, b] => a.perp(b).abs() >= LEAST_SINE * a.norm() * b.norm(),
        _ => steps.len() == 1,
    };
    if !(are_apart && steps.iter().all(|step| STEP_LIMITS.contains(&step.norm()))) {
        return Err(WorkError::about(
            name,
            "a repeat is one step, or two in different directions, each of 2 pixels or more",
        ));
    }
    let mut edit = Edit::new(snapshot, format!("Set the repeat of {name}"));
    let steps = steps.iter().map(|&step| step.into()).collect();
    update(&mut edit, snapshot, id, |repeat| (repeat.steps, repeat.agreement) = (steps, None))?;
    Ok(edit)
}

fn update(edit: &mut Edit, snapshot: &Snapshot, id: Id<Capture>, change: impl FnOnce(&mut Repeat)) -> Result<()> {
    let recipe = flat::recipe(snapshot, id)?;
    let frame = recipe.basis().frame;
    let blank =
        Repeat { capture: id, frame, steps: Vec::new(), agreement: None, mirrors: Vec::new(), is_carried: true };
    let mut repeat = repeat_of(snapshot, id, &recipe).map_or(blank, |(_, repeat)| repeat.clone());
    change(&mut repeat);
    edit.rests_on(id);
    edit.put_or_insert(snapshot.find(|other: &Repeat| other.capture == id).map(|found| found.0), repeat);
    Ok(())
}

/// Such as "6.2 cm by 7 cm" or "every 140 px, one way".
pub fn repeat_in_words(repeat: &Repeat, metres_per_pixel: Option<f64>) -> String {
    let length = |step: [f64; 2]| {
        let pixels = Vector2::from(step).norm();
        metres_per_pixel.map_or(format!("{} px", wording::figure(pixels)), |metres| wording::length(pixels * metres))
    };
    match repeat.steps[..] {
        [] => "none found".to_owned(),
        [step] => format!("every {}, one way", length(step)),
        [first, second, ..] => format!("{} by {}", length(first), length(second)),
    }
}
