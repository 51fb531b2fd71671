//! Parting a piece that was wrongly glued, or that is two cloths.

use nalgebra::{Point2, Vector3};
use selvedge_imaging::Mask;
use selvedge_project::records::{Capture, Flattening, Fragment, Mark, Source, Weave};
use selvedge_project::{Edit, Id};

use crate::flat::{self, Anchors, Recipe};
use crate::marks::Drawn;
use crate::{Result, Work, WorkError, captures, crop, flatten, marks, photograph, scan, table, weave, wording};

/// Makes a fragment of what lies within a region. Marks and joins go with the part that holds most of them.
pub fn split_off(work: &Work, region: Id<Mark>) -> Result<(Edit, Id<Fragment>)> {
    let id = work.get(region)?.capture;
    let (capture, recipe) = (work.get(id)?, flat::recipe(&work.snapshot, id)?);
    let (flat, mut drawn) = (recipe.flat(work)?, marks::drawn_on(work, id, &recipe)?);
    let rings: Vec<_> = drawn.extract_if(.., |mark| mark.id == region).map(|mark| mark.points).collect();
    let inside = Mask::within(flat.mask.width(), flat.mask.height(), &rings);
    let masks = [flat.mask.without(&inside), flat.mask.intersection(&inside)];
    if masks.iter().any(|mask| mask.area() == 0) {
        return Err(WorkError::about(&capture.name, "the region must take in some of the fragment, and not all of it"));
    }
    let [rest, part] = match recipe.is_of_scan() {
        true => parts_of_scan(work, capture, &recipe, &inside)?,
        false => {
            let Source { original, tilt, doubt, .. } = &capture.source;
            let source = |mask| photograph::source_with(work, original.clone(), tilt.clone(), (mask, doubt.clone()));
            let [rest, part] = masks.clone().map(source);
            [rest?, part?]
        }
    };

    let whole = work.get(capture.fragment)?;
    let name = wording::unused_name(&whole.name, work.snapshot.all::<Fragment>().map(|(_, one)| one.name.as_str()));
    let mut edit = work.edit(format!("Split {name} off {}", whole.name));
    let fragment = edit.insert(Fragment { name: name.clone(), ..whole.clone() });
    let new = edit.insert(Capture { fragment, name, source: part, ..capture.clone() });
    edit.update(id, |capture| capture.source = rest);
    weave::ruling::of(&work.snapshot, (id, Some(region)))
        .into_iter()
        .for_each(|(ruling, _)| edit.update(ruling, |ruling| (ruling.capture, ruling.region) = (new, None)));
    edit.remove(region);
    Parting { capture: id, recipe: &recipe, drawn, masks: &masks }.hand_over(work, &mut edit, 1, (fragment, new))?;
    if let Some((flattening, _)) = recipe.passes.first() {
        // The part begins from the whole's flattening, so that its place and its joins can follow it to its own.
        edit.insert(Flattening { capture: new, ..flattening.clone() });
        flatten::flatten_all(&work.after(&edit), &mut edit, &[id, new])?;
    }
    if captures::of(&work.snapshot, capture.fragment).len() > 1 {
        work.warn(&whole.name, "its other captures still show both parts");
    }
    Ok((edit, fragment))
}

/// A capture that is being split, as it was.
pub(crate) struct Parting<'a> {
    pub capture: Id<Capture>,
    pub recipe: &'a Recipe,
    pub drawn: Vec<Drawn>,
    /// Of the parts, in its flat picture.
    pub masks: &'a [Mask],
}

impl Parting<'_> {
    /// Gives one part its place on the table, and the marks and joins that lie nearest to it.
    pub fn hand_over(
        &self,
        work: &Work,
        edit: &mut Edit,
        part: usize,
        (fragment, new): (Id<Fragment>, Id<Capture>),
    ) -> Result<()> {
        let is_by_part = |pixel: Point2<f64>| {
            let own = distance(&self.masks[part], pixel);
            self.masks.iter().enumerate().all(|(other, mask)| other == part || own < distance(mask, pixel))
        };
        let is_taken = |mark: &&Drawn| 2 * mark.points.iter().filter(|&&at| is_by_part(at)).count() > mark.points.len();
        for mark in self.drawn.iter().filter(is_taken) {
            edit.update(mark.id, |mark| mark.capture = new);
            let subject = (self.capture, Some(mark.id));
            if let Some((ruling, _)) = weave::ruling::of(&work.snapshot, subject) {
                edit.update(ruling, |ruling| ruling.capture = new);
            }
            if let Some((old, _)) = work.snapshot.find(|one: &Weave| (one.capture, one.region) == subject) {
                edit.remove(old);
            }
        }
        let whole = work.get(self.capture)?.fragment;
        table::share_out(work, edit, (whole, &self.recipe.basis().frame), fragment, is_by_part);
        Ok(())
    }
}

/// Squared, to the nearest of its pixels.
fn distance(mask: &Mask, from: Point2<f64>) -> f64 {
    let nearest =
        mask.runs().map(|(y, run)| Point2::new(from.x.clamp(run.start.into(), (run.end - 1).into()), y.into()));
    nearest.map(|at| (at - from).norm_squared()).fold(f64::INFINITY, f64::min)
}

fn parts_of_scan(work: &Work, capture: &Capture, recipe: &Recipe, inside: &Mask) -> Result<[Source; 2]> {
    let (anchors, mesh) = (Anchors::of(work, recipe)?, &scan::kept(work, &capture.source)?.mesh);
    let is_inside = |triangle: usize| {
        let middle: Vector3<f64> = mesh.corners(triangle).iter().map(|corner| corner.coords.cast() / 3.0).sum();
        inside.covers(anchors.pixel_of(&(mesh.origin + middle).into()))
    };
    let taken: Vec<_> = (0..mesh.triangles.len()).map(is_inside).collect();
    let left: Vec<_> = taken.iter().map(|is_taken| !is_taken).collect();
    Ok([crop::narrowed(work, capture, &left)?, crop::narrowed(work, capture, &taken)?])
}
