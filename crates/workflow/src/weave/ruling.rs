//! The expert's word on a weave.

use nalgebra::Point2;
use selvedge_project::records::{Capture, HandCount, MarkKind, Ruling};
use selvedge_project::{Edit, Id, Snapshot};

use super::Subject;
use super::reading::{LEAST_CROSSING_DEG, crossing_deg, ruler_of};
use crate::{Result, Work, WorkError, captures, flat, marks};

pub fn of(snapshot: &Snapshot, subject: Subject) -> Option<(Id<Ruling>, &Ruling)> {
    snapshot.find(|ruling: &Ruling| (ruling.capture, ruling.region) == subject)
}

/// `summary` is followed by the capture's name.
pub fn rule(snapshot: &Snapshot, subject: Subject, summary: &str, change: impl FnOnce(&mut Ruling)) -> Result<Edit> {
    let mut edit = Edit::new(snapshot, format!("{summary} {}", captures::named(snapshot, &[subject.0])));
    let ((capture, region), (counts, binding, twists, warp)) = (subject, Default::default());
    let blank = Ruling {
        capture,
        region,
        binding,
        frame: flat::recipe(snapshot, capture)?.basis().frame,
        counts,
        twists,
        warp,
    };
    let (id, old) = of(snapshot, subject).unzip();
    let mut ruling = match old {
        Some(old) if old.frame == blank.frame => old.clone(),
        _ => Ruling { binding: old.and_then(|old| old.binding.clone()), ..blank.clone() },
    };
    change(&mut ruling);
    match ruling == blank {
        true => id.into_iter().for_each(|id| edit.remove(id)),
        false => drop(edit.put_or_insert(id, ruling)),
    }
    Ok(edit)
}

/// `threads` lie between the ruler's ends. It counts for the region that its middle lies in, in place of any earlier
/// count of the same threads.
pub fn count_by_hand(work: &Work, capture: Id<Capture>, ends: [Point2<f64>; 2], threads: f64) -> Result<Edit> {
    if !((ends[1] - ends[0]).norm() >= threads && threads >= 1.0) {
        let cause = "a count needs at least one thread, and a ruler at least a pixel long for each";
        return Err(WorkError::about(&work.get(capture)?.name, cause));
    }
    let (recipe, middle) = (flat::recipe(&work.snapshot, capture)?, nalgebra::center(&ends[0], &ends[1]));
    let mut regions = marks::drawn_on(work, capture, &recipe)?.into_iter().filter(|mark| mark.kind == MarkKind::Region);
    let region =
        regions.rfind(|region| selvedge_geometry::polygon::encloses(&region.points, &middle)).map(|region| region.id);
    let count =
        HandCount { ends_px: ends.map(Into::into), threads, units_per_pixel: recipe.flat(work)?.units_per_pixel };
    let along_deg = (ends[1].y - ends[0].y).atan2(ends[1].x - ends[0].x).to_degrees();
    let is_of_others = |old: &HandCount| crossing_deg(&ruler_of(old), along_deg) > 90.0 - LEAST_CROSSING_DEG;
    rule(&work.snapshot, (capture, region), "Count threads by hand on", |ruling| {
        ruling.counts.retain(is_of_others);
        ruling.counts.push(count);
    })
}
