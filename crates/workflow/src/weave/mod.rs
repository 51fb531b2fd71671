//! Measuring the weave of fragments, and the expert's word on it.

mod reading;
pub mod ruling;
mod stored;

use std::time::{Duration, Instant};

use selvedge_imaging::Mask;
use selvedge_project::records::{Basis, Capture, Fragment, Mark, MarkKind, Medium, Role, Weave};
use selvedge_project::{Digest, Edit, Id, Snapshot};

pub use reading::{Counted, Reading, principal, readings};
pub use selvedge_weave::{Binding, Patch};
pub use stored::patches;
pub(crate) use stored::restored;

use crate::flat::{self, Flat, Recipe};
use crate::{Footprint, Result, Work, flatten, marks, placement, wording};

/// A capture, or one region of it.
pub type Subject = (Id<Capture>, Option<Id<Mark>>);

pub struct Measured {
    pub edit: Edit,
    pub compute_time: Duration,
}

/// Measures every capture of these fragments, and each region apart. What is measured and unchanged is left as it is.
pub fn measure(work: &Work, fragments: &[Id<Fragment>]) -> Result<Measured> {
    let began = Instant::now();
    let mut edit = work.edit(match fragments {
        [only] => format!("Measure the weave of {}", work.get(*only)?.name),
        several => format!("Measure the weave of {}", wording::count(several.len(), "fragment")),
    });
    measure_into(work, &mut edit, fragments)?;
    Ok(Measured { edit, compute_time: began.elapsed() })
}

pub(crate) fn measure_into(work: &Work, edit: &mut Edit, fragments: &[Id<Fragment>]) -> Result<()> {
    let fragments: std::collections::BTreeSet<_> = fragments.iter().collect();
    // The catalogue's counts are those of the cloth as it was found.
    let is_as_found = |capture: &Capture| !matches!(capture.role, Role::PartlyOpenedOut | Role::Corrected);
    let is_wanted = |capture: &Capture| fragments.contains(&capture.fragment) && is_as_found(capture);
    let mut scans = Vec::new();
    for (id, capture) in work.snapshot.all::<Capture>().filter(|(_, capture)| is_wanted(capture)) {
        match capture.source.medium {
            Medium::Photograph { .. } => {}
            Medium::Scan { triangles: 1.., textured, vertex_colours, .. } if textured || vertex_colours => {
                scans.push(id)
            }
            Medium::Scan { .. } => work.warn(&capture.name, "only a scan with a surface and colours shows its weave"),
        }
    }
    flatten::flatten_all(work, edit, &scans)?;
    let work = &work.after(edit);
    let mut recipes = flat::recipes(&work.snapshot, is_wanted);
    // A pass is measured with the scan that it is registered onto.
    placement::passes(&work.snapshot).for_each(|(pass, _)| drop(recipes.remove(&pass)));

    let (all_marks, mut old) = (marks::all(&work.snapshot), std::collections::BTreeMap::new());
    old.extend(work.snapshot.all::<Weave>().map(|(id, weave)| ((weave.capture, weave.region), (id, &weave.made_from))));
    let mut wanted = Vec::new();
    for (&capture, recipe) in &recipes {
        let regions = regions_among(all_marks.get(&capture));
        for region in std::iter::once(None).chain(regions.iter().map(|(id, _)| Some(*id))) {
            let basis = basis_of(recipe, &regions, region);
            if old.get(&(capture, region)).is_none_or(|(_, made_from)| **made_from != basis) {
                wanted.push(((capture, region), recipe, basis));
            }
        }
    }
    let measured = work.each("Counting threads", &wanted, |work, (subject, recipe, basis)| {
        let flat = part_of(work, *subject, recipe)?;
        let found = selvedge_weave::measure(&flat.picture, Some(&flat.mask), &work.progress)?;
        stored::record_of(work, *subject, basis.clone(), flat.units_per_pixel, &found)
    })?;
    for weave in measured.into_iter().flatten() {
        edit.rests_on(weave.capture);
        edit.put_or_insert(old.get(&(weave.capture, weave.region)).map(|(id, _)| *id), weave);
    }
    Ok(())
}

/// Whether measuring would tell anything new of a capture with these readings.
pub fn is_due(snapshot: &Snapshot, capture: Id<Capture>, readings: &[Reading]) -> bool {
    let current = readings.iter().filter(|reading| reading.measured.is_some() && reading.is_current);
    current.count() <= regions_among(marks::all(snapshot).get(&capture)).len()
}

fn regions_among<'a>(marks: Option<&marks::Marks<'a>>) -> marks::Marks<'a> {
    marks.into_iter().flatten().copied().filter(|(_, mark)| mark.kind == MarkKind::Region).collect()
}

/// A region rests on its own outline, and the remainder on all of them.
fn basis_of(recipe: &Recipe, regions: &marks::Marks, region: Option<Id<Mark>>) -> Basis {
    let bounding = regions.iter().filter(|(id, _)| region.is_none_or(|region| region == *id));
    let (outlines, whole): (Vec<_>, _) = (bounding.map(|(_, mark)| &mark.points).collect(), recipe.basis());
    Basis { extent: Digest::of_value(&(&whole.extent, outlines)), ..whole }
}

/// The picture, masked to the region or to what lies in none.
pub(crate) fn part_of(work: &Work, (capture, region): Subject, recipe: &Recipe) -> Result<Flat> {
    let mut flat = recipe.flat(work)?;
    for mark in marks::drawn_on(work, capture, recipe)?.iter().filter(|mark| mark.kind == MarkKind::Region) {
        let inside = || Mask::within(flat.mask.width(), flat.mask.height(), &[&mark.points]);
        match region {
            None => flat.mask = flat.mask.without(&inside()).into(),
            Some(region) if region == mark.id => flat.mask = flat.mask.intersection(&inside()).into(),
            Some(_) => {}
        }
    }
    Ok(flat)
}

impl Footprint for Vec<Patch> {
    fn bytes(&self) -> usize {
        128 * self.len()
    }
}
