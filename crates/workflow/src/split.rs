//! Parting a piece that was wrongly glued, or that is two cloths.

use nalgebra::{Point2, Vector3};
use selvedge_imaging::Mask;
use selvedge_project::records::{Capture, Fragment, Mark, Source, Weave};
use selvedge_project::{Edit, Id};

use crate::flat::{self, Anchors, Recipe};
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
    let ends = |mask: &Mask| {
        mask.runs().flat_map(|(y, run)| [run.start, run.end].map(|x| Point2::new(x, y).cast())).collect::<Vec<_>>()
    };
    let edges = masks.each_ref().map(ends);
    let [rest, part] = match recipe.is_of_scan() {
        true => parts_of_scan(work, capture, &recipe, &inside)?,
        false => {
            let Source { original, tilt, doubt, .. } = &capture.source;
            let source = |mask| photograph::source_with(work, original.clone(), tilt.clone(), (mask, doubt.clone()));
            let [rest, part] = masks.map(source);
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
    for mark in drawn {
        if 2 * mark.points.iter().filter(|&&at| inside.covers(at)).count() > mark.points.len() {
            edit.update(mark.id, |mark| mark.capture = new);
            let subject = (id, Some(mark.id));
            weave::ruling::of(&work.snapshot, subject)
                .into_iter()
                .for_each(|(ruling, _)| edit.update(ruling, |ruling| ruling.capture = new));
            work.snapshot
                .find(|one: &Weave| (one.capture, one.region) == subject)
                .into_iter()
                .for_each(|(old, _)| edit.remove(old));
        }
    }
    if recipe.is_of_scan() {
        flatten::flatten_all(&work.after(&edit), &mut edit, &[id, new])?;
    } else {
        let distance = |edge: &[Point2<f64>], from: Point2<f64>| {
            edge.iter().map(|at| (at - from).norm()).fold(f64::INFINITY, f64::min)
        };
        let is_by_part = |pixel| distance(&edges[1], pixel) < distance(&edges[0], pixel);
        table::share_out(work, &mut edit, (capture.fragment, &recipe.basis().frame), fragment, is_by_part);
    }
    if captures::of(&work.snapshot, capture.fragment).len() > 1 {
        work.warn(&whole.name, "its other captures still show both parts");
    }
    Ok((edit, fragment))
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
