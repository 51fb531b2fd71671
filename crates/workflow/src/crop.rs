//! Choosing the part of a scan that is the fragment. The original stays whole, and a selection is kept beside it.

use nalgebra::{Point2, Point3, UnitQuaternion};
use rayon::prelude::*;
use selvedge_geometry::{Mesh, Selection, find_support};
use selvedge_imaging::Scan;
use selvedge_project::records::{Capture, Role, Source};
use selvedge_project::{Edit, Id};

use crate::error::About;
use crate::{Result, Work, WorkError, scan};

/// A loop drawn on the view, which reaches right through the scan.
pub struct Lasso {
    pub view_from_scan: UnitQuaternion<f64>,
    pub outline: Vec<Point2<f64>>,
    pub keeps_inside: bool,
}

/// Triangles, or the points of a cloud.
fn element_count(mesh: &Mesh) -> usize {
    if mesh.is_cloud() { mesh.positions.len() } else { mesh.triangles.len() }
}

/// A triangle is taken if all its corners are.
fn by_element(mesh: &Mesh, selection: Selection) -> Vec<bool> {
    match selection {
        Selection::Vertices(flags) if !mesh.is_cloud() => {
            mesh.triangles.iter().map(|corners| corners.iter().all(|&vertex| flags[vertex as usize])).collect()
        }
        Selection::Vertices(flags) | Selection::Triangles(flags) => flags,
    }
}

/// For each element of the whole scan, whether it is kept.
pub(crate) fn selection(work: &Work, source: &Source, whole: &Mesh) -> Result<Vec<bool>> {
    let count = element_count(whole);
    let Some(digest) = &source.kept else { return Ok(vec![true; count]) };
    let bits = work.snapshot.load(digest)?;
    if bits.len() != count.div_ceil(8) {
        return Err(work.damaged("crop"));
    }
    Ok((0..count).map(|element| bits[element / 8] >> (element % 8) & 1 == 1).collect())
}

pub(crate) fn part(whole: &Scan, selection: &[bool]) -> Scan {
    let mesh =
        if whole.mesh.is_cloud() { whole.mesh.keep_vertices(selection) } else { whole.mesh.keep_triangles(selection) };
    Scan { mesh, materials: whole.materials.clone() }
}

/// The source with only those of its present elements for which `keeps` holds.
pub(crate) fn narrowed(work: &Work, capture: &Capture, keeps: &[bool]) -> Result<Source> {
    if !keeps.contains(&true) {
        return Err(WorkError::about(&capture.name, "that would leave nothing of the scan"));
    }
    let whole = scan::whole(work, &capture.source.original)?;
    let mut selection = selection(work, &capture.source, &whole.mesh)?;
    selection.iter_mut().filter(|is_kept| **is_kept).zip(keeps).for_each(|(is_kept, &keeps)| *is_kept = keeps);
    let bits: Vec<u8> =
        selection.chunks(8).map(|eight| eight.iter().rev().fold(0, |byte, &bit| byte << 1 | u8::from(bit))).collect();
    let medium = scan::medium_of(&part(&whole, &selection));
    Ok(Source { kept: Some(work.snapshot.store(bits)?), medium, ..capture.source.clone() })
}

fn narrow(work: &Work, id: Id<Capture>, summary: String, keeps: &[bool]) -> Result<Edit> {
    let mut edit = work.edit(summary);
    if keeps.contains(&false) {
        let source = narrowed(work, work.get(id)?, keeps)?;
        edit.update(id, |capture| capture.source = source);
    }
    Ok(edit)
}

pub fn by_hand(work: &Work, id: Id<Capture>, lasso: &Lasso) -> Result<Edit> {
    let capture = work.get(id)?;
    let mesh = &scan::kept(work, &capture.source)?.mesh;
    let middle = |element: usize| match mesh.triangles.get(element) {
        Some(corners) => Point3::from(
            corners.iter().map(|&vertex| mesh.point(vertex as usize).coords / 3.0).sum::<nalgebra::Vector3<f64>>(),
        ),
        None => mesh.point(element),
    };
    let is_inside =
        |element| selvedge_geometry::polygon::encloses(&lasso.outline, &(lasso.view_from_scan * middle(element)).xy());
    let keeps: Vec<_> =
        (0..element_count(mesh)).into_par_iter().map(|element| is_inside(element) == lasso.keeps_inside).collect();
    narrow(work, id, format!("Crop {}", capture.name), &keeps)
}

pub fn remove_support(work: &Work, id: Id<Capture>) -> Result<Edit> {
    let capture = work.get(id)?;
    let scan = scan::coloured(&scan::kept(work, &capture.source)?);
    let none = || WorkError::about(&capture.name, "no flat support was found under it. Crop it by hand instead");
    let table = find_support(&scan.mesh, &work.progress)?.ok_or_else(none)?;
    let keeps = by_element(&scan.mesh, table.selection.inverted());
    let mut edit = narrow(work, id, format!("Remove the table from {}", capture.name), &keeps)?;
    if table.by_colour_alone {
        let doubt = "the table was told from the cloth by colour alone, so a plain border may have gone with it";
        work.warn(&capture.name, doubt);
        edit.update(id, |capture| capture.source.doubt = Some(doubt.into()));
    }
    Ok(edit)
}

/// A closed shell of both faces becomes two captures.
pub fn split_faces(work: &Work, id: Id<Capture>) -> Result<Edit> {
    let mut edit = work.edit(format!("Split the front of {} from its back", work.get(id)?.name));
    split_faces_into(work, &mut edit, id).map(|_| edit)
}

/// The capture becomes the front. Gives the back.
pub(crate) fn split_faces_into(work: &Work, edit: &mut Edit, id: Id<Capture>) -> Result<Id<Capture>> {
    let capture = work.get(id)?;
    let mesh = &scan::kept(work, &capture.source)?.mesh;
    let is_front = by_element(mesh, selvedge_geometry::split_faces(mesh, &work.progress).about(&capture.name)?);
    let is_back: Vec<_> = is_front.iter().map(|is_front| !is_front).collect();
    let face = |keeps: &[bool], role, word| -> Result<Capture> {
        let doubt = Some("which face is the front is a guess".into());
        let source = Source { doubt, ..narrowed(work, capture, keeps)? };
        Ok(Capture { name: format!("{}_{word}", capture.name), role, source, ..capture.clone() })
    };
    let (front, back) = (face(&is_front, Role::Front, "front")?, face(&is_back, Role::Back, "back")?);
    edit.put(id, front);
    Ok(edit.insert(back))
}

pub fn restore(work: &Work, id: Id<Capture>) -> Result<Edit> {
    let capture = work.get(id)?;
    let medium = scan::medium_of(&*scan::whole(work, &capture.source.original)?);
    let mut edit = work.edit(format!("Bring back the whole of {}", capture.name));
    edit.update(id, |capture| capture.source = Source { kept: None, doubt: None, medium, ..capture.source.clone() });
    Ok(edit)
}
