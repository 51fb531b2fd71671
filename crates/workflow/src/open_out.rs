//! A picture of a folded fragment as it would lie open. The fragment itself need not be touched.

use image::RgbaImage;
use nalgebra::{Matrix2, Matrix3, Point2};
use selvedge_geometry::polygon::encloses;
use selvedge_imaging::{Mask, codec, collage};
use selvedge_project::records::{Capture, Mark, MarkKind, Original, Role, Scale};
use selvedge_project::{Edit, Id};

use crate::error::About;
use crate::flat::{self, Flat};
use crate::marks::{self, Drawn};
use crate::{Result, Work, WorkError, captures, photograph, placement};

/// A region is the flap of a fold if it comes within this share of the fold's length of both its ends.
const FLAP_REACH: f64 = 0.15;

/// Turns the other layer over along the fold. That layer is a flap, marked as a region beside the fold, or else the
/// whole of a registered photograph of the back. The result is a new capture, which then stands for the fragment.
pub fn open_out(work: &Work, fold: Id<Mark>) -> Result<(Edit, Id<Capture>)> {
    let id = work.get(fold)?.capture;
    let (capture, recipe) = (work.get(id)?, flat::recipe(&work.snapshot, id)?);
    let (front, drawn) = (recipe.flat(work)?, marks::drawn_on(work, id, &recipe)?);
    let line =
        drawn.iter().find(|mark| mark.id == fold).and_then(|mark| Some([*mark.points.first()?, *mark.points.last()?]));
    let line = line.filter(|[from, to]| (to - from).norm() >= 1.0);
    let line = line.ok_or_else(|| WorkError::about(&capture.name, "the fold's two ends must lie apart"))?;

    let mut carried: Vec<_> = drawn.iter().filter(|mark| mark.id != fold && !is_flap(mark, line)).cloned().collect();
    let (layers, doubt) = match (drawn.iter().find(|mark| is_flap(mark, line)), back_of(work, id)?) {
        (Some(flap), _) => {
            let is_on_flap = |mark: &&mut Drawn| {
                2 * mark.points.iter().filter(|at| encloses(&flap.points, at)).count() > mark.points.len()
            };
            carried.iter_mut().filter(is_on_flap).for_each(|mark| moved(mark, &mirror(line)));
            let inside = Mask::within(front.mask.width(), front.mask.height(), &[&flap.points]);
            let part = |mask: Mask| Flat { mask: mask.into(), ..front.clone() };
            let (flap, rest) = (part(front.mask.intersection(&inside)), part(front.mask.without(&inside)));
            let doubt = "opened out by the program: the flap shows its other face, and what it hid is left out";
            ([(flap, mirror(line)), (rest, Matrix3::identity())], doubt)
        }
        (None, Some((back, front_from_back))) => {
            let recipe = flat::recipe(&work.snapshot, back)?;
            let (mut on_back, back) = (marks::drawn_on(work, back, &recipe)?, recipe.flat(work)?);
            on_back.iter_mut().for_each(|mark| moved(mark, &(mirror(line) * front_from_back)));
            carried.extend(on_back);
            let doubt = "opened out by the program, taking the back to be the second of two layers";
            ([(back, mirror(line) * front_from_back), (front.clone(), Matrix3::identity())], doubt)
        }
        (None, None) => {
            let cause = "the other layer is not in view. Draw a region round the flap, or add a photograph of the back";
            return Err(WorkError::about(&capture.name, cause));
        }
    };

    let name = format!("{} opened out", work.get(capture.fragment)?.name);
    let (canvas, corner) =
        laid_together(&layers).ok_or_else(|| WorkError::about(&name, "it would be too large. Check the fold"))?;
    let (main, bytes) = (format!("{}.png", crate::wording::file_name(&name)), codec::png_of(&canvas).about(&name)?);
    let original = Original { files: [(main.clone(), work.snapshot.store(bytes)?)].into(), main };
    let source = photograph::source_with(work, original, None, (collage::parted(canvas).1, Some(doubt.into())))?;
    let scale = capture.scale.map(|own| Scale { metres_per_unit: own.metres_per_unit * front.units_per_pixel, ..own });
    let mut edit = work.edit(format!("Open out {}", capture.name));
    edit.set_note(doubt);
    edit.rests_on(id);
    let earlier =
        captures::of(&work.snapshot, capture.fragment).into_iter().filter(|(_, one)| one.role == Role::OpenedOut);
    earlier.for_each(|(earlier, _)| edit.update(earlier, |earlier| earlier.role = Role::PartlyOpenedOut));
    let drawn_on = source.original.clone();
    let opened = edit.insert(Capture { fragment: capture.fragment, name, role: Role::OpenedOut, source, scale });
    for Drawn { kind, name, points, .. } in carried {
        let points = points.iter().map(|at| (at - corner).push(0.0).into()).collect();
        edit.insert(Mark { capture: opened, kind, name, points, radius: 0.0, drawn_on: drawn_on.clone() });
    }
    Ok((edit, opened))
}

fn moved(mark: &mut Drawn, matrix: &Matrix3<f64>) {
    mark.points.iter_mut().for_each(|at| *at = matrix.transform_point(at));
}

fn is_flap(mark: &Drawn, [from, to]: [Point2<f64>; 2]) -> bool {
    let reaches = |end: Point2<f64>| mark.points.iter().any(|at| (at - end).norm() < FLAP_REACH * (to - from).norm());
    mark.kind == MarkKind::Region && reaches(from) && reaches(to)
}

/// With the matrix that brings its pixels to the front's.
fn back_of(work: &Work, front: Id<Capture>) -> Result<Option<(Id<Capture>, Matrix3<f64>)>> {
    let snapshot = &work.snapshot;
    let is_back = |id| snapshot.get(id).is_some_and(|one: &Capture| one.role == Role::Back && !captures::is_scan(one));
    let found = snapshot.find(|step: &selvedge_project::records::Registration| {
        step.fixed == front && is_back(step.moving) && placement::is_current(snapshot, step)
    });
    let Some((_, step)) = found else { return Ok(None) };
    if !step.confident {
        work.warn(&work.get(step.moving)?.name, "it is not registered to the front with confidence");
    }
    Ok(Some((step.moving, placement::matrix_of(step).remove_row(2).remove_column(2))))
}

fn mirror([from, to]: [Point2<f64>; 2]) -> Matrix3<f64> {
    let along = (to - from).normalize();
    let linear = 2.0 * along * along.transpose() - Matrix2::identity();
    linear.to_homogeneous().append_translation(&(from.coords - linear * from.coords))
}

/// The last lies on top, and keeps its pixels as they are. Also gives where the top left corner lies.
fn laid_together(layers: &[(Flat, Matrix3<f64>)]) -> Option<(RgbaImage, Point2<f64>)> {
    let corners = layers
        .iter()
        .filter_map(|(flat, matrix)| Some(flat.mask.bounds()?.corners().map(|at| matrix.transform_point(&at))));
    let (low, high) = corners.flatten().map(|at| (at, at)).reduce(|a, b| (a.0.inf(&b.0), a.1.sup(&b.1)))?;
    let low = low.map(f64::floor);
    let size = (high - low).map(|side| side.ceil() + 1.0);
    let mut canvas =
        (size.product() <= codec::MAX_PIXELS as f64).then(|| RgbaImage::new(size.x as u32, size.y as u32))?;
    for (flat, matrix) in layers {
        collage::paste(&mut canvas, (&flat.picture, &flat.mask), &matrix.append_translation(&-low.coords));
    }
    Some((canvas, low))
}
