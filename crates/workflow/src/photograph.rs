//! Photographs: their pictures, their cut-outs, and how a back lies behind its front.

use std::path::Path;
use std::sync::Arc;

use nalgebra::{Matrix3, Matrix4, Point2};
use selvedge_formats::{photo, read_whole};
use selvedge_imaging::{self as imaging, Brush, Faces, Mask, Picture, Rectification};
use selvedge_project::records::{
    Capture, Fit, Fragment, Medium, Original, Registration, Role, Scale, ScaleBasis, Source, Tilt,
};
use selvedge_project::{Edit, Id};

use crate::error::About;
use crate::flat::Recipe;
use crate::split::Parting;
use crate::{Footprint, Result, Work, WorkError, captures, input, marks, placement, scale, wording};

impl Footprint for Picture {
    fn bytes(&self) -> usize {
        self.len()
    }
}

impl Footprint for Mask {
    fn bytes(&self) -> usize {
        24 * self.height() as usize + 8 * self.runs().count()
    }
}

/// Stores the file, and cuts the fragment out of it. A micrograph is all cloth.
pub(crate) fn take_in(work: &Work, path: &Path) -> Result<Source> {
    let (main, bytes) = (input::name_of(path), read_whole(path)?);
    let photo::Photo { picture, mask, warnings } = photo::parse(&bytes).about(path.display())?;
    warnings.iter().for_each(|warning| work.warn(path.display(), warning));
    let mask = crate::restore::without_fills(work, (path, &bytes), picture.dimensions(), mask)?;
    let is_micrograph = captures::split_name(&input::stem_of(path)).1 == Some(Role::Micrograph);
    let mask = mask.or(is_micrograph.then(|| Mask::full(picture.width(), picture.height())));
    let cut = mask.map_or_else(|| cut_out_of(work, &main, &picture), |mask| Ok((mask, None)))?;
    let original = Original { files: [(main.clone(), work.snapshot.store(bytes)?)].into(), main };
    work.cache.put(&original, Arc::new(picture));
    source_with(work, original, None, cut)
}

/// A mask, and any doubt about it.
type Cut = (Mask, Option<String>);

pub(crate) fn cut_out_of(work: &Work, name: &str, picture: &Picture) -> Result<Cut> {
    let cut_out = imaging::cut_out(picture, &work.progress)?;
    let doubt = cut_out
        .is_rough
        .then(|| "the fragment is hard to tell from its backdrop, so its outline is a guess".to_owned());
    doubt.iter().for_each(|doubt| work.warn(name, doubt));
    Ok((cut_out.mask, doubt))
}

pub(crate) fn source_with(work: &Work, original: Original, tilt: Option<Tilt>, (mask, doubt): Cut) -> Result<Source> {
    let frame =
        mask.bounds().ok_or_else(|| WorkError::about(&original.main, "that would leave nothing of the fragment"))?;
    let medium = Medium::Photograph {
        width: mask.width(),
        height: mask.height(),
        kept_size: [frame.width, frame.height],
        area: mask.area(),
    };
    Ok(Source { original, medium, kept: Some(work.snapshot.store(mask.to_bytes())?), tilt, doubt })
}

fn rectification(name: &str, tilt: &Tilt, picture: &Picture) -> Result<Rectification> {
    Rectification::new(tilt.corners.map(Point2::from), tilt.size_m, picture.dimensions()).about(name)
}

/// How the photograph is set straight, if it is.
pub(crate) fn straightening(work: &Work, source: &Source) -> Result<Option<Rectification>> {
    let taken = || as_taken(work, &source.original);
    source.tilt.as_ref().map(|tilt| rectification(&source.original.main, tilt, &*taken()?)).transpose()
}

/// Upright, in sRGB, and set straight if it was tilted. Masks and registrations are in these pixels.
pub fn picture(work: &Work, Source { original, tilt, .. }: &Source) -> Result<Arc<Picture>> {
    let Some(tilt) = tilt else { return as_taken(work, original) };
    work.cache.get_or_make(&(original, tilt), || {
        let taken = as_taken(work, original)?;
        Ok(rectification(&original.main, tilt, &taken)?.picture(&taken))
    })
}

pub(crate) fn as_taken(work: &Work, original: &Original) -> Result<Arc<Picture>> {
    work.cache.get_or_make(original, || {
        let digest = original.files.get(&original.main).ok_or_else(|| work.damaged("photograph"))?;
        Ok(photo::parse(&work.snapshot.load(digest)?).about(&original.main)?.picture)
    })
}

pub fn mask(work: &Work, source: &Source) -> Result<Arc<Mask>> {
    let digest = source.kept.as_ref().ok_or_else(|| work.damaged("cut-out"))?;
    work.cache.get_or_make(digest, || Mask::from_bytes(&work.snapshot.load(digest)?).about(&source.original.main))
}

fn with_mask(work: &Work, id: Id<Capture>, verb: &str, make: impl FnOnce(&Source) -> Result<Cut>) -> Result<Edit> {
    let capture = work.get(id)?;
    let Source { original, tilt, .. } = capture.source.clone();
    let source = source_with(work, original, tilt, make(&capture.source)?)?;
    let mut edit = work.edit(format!("{verb} {}", capture.name));
    edit.update(id, |capture| capture.source = source);
    Ok(edit)
}

pub fn brush(work: &Work, id: Id<Capture>, path: &[Point2<f64>], radius_px: f64, brush: Brush) -> Result<Edit> {
    with_mask(work, id, "Mend the cut-out of", |source| {
        let mut mask = Mask::clone(&*mask(work, source)?);
        mask.stroke(path, radius_px, brush);
        Ok((mask, None))
    })
}

pub fn cut_out_again(work: &Work, id: Id<Capture>) -> Result<Edit> {
    with_mask(work, id, "Cut out", |source| cut_out_of(work, &source.original.main, &*picture(work, source)?))
}

pub fn keep_whole(work: &Work, id: Id<Capture>) -> Result<Edit> {
    with_mask(work, id, "Keep the whole of", |source| {
        mask(work, source).map(|old| (Mask::full(old.width(), old.height()), None))
    })
}

/// Makes a fragment of each separate piece in the cut-out. The first stays the fragment that it was. Marks and joins
/// go with the piece that most of them lies by.
pub fn split(work: &Work, id: Id<Capture>) -> Result<(Edit, Vec<Id<Fragment>>)> {
    let capture = work.get(id)?;
    let pieces = mask(work, &capture.source)?.split();
    if pieces.len() < 2 {
        return Err(WorkError::about(
            &capture.name,
            "its cut-out is all one piece. Part the fragments with the brush first",
        ));
    }
    let mut edit = work.edit(format!("Split {} into {}", capture.name, wording::count(pieces.len(), "fragment")));
    let (whole, mut fragments) = (work.get(capture.fragment)?, vec![capture.fragment]);
    let recipe = Recipe::of_photograph(&capture.source);
    let parting = Parting { capture: id, drawn: marks::drawn_on(work, id, &recipe)?, recipe: &recipe, masks: &pieces };
    for (number, piece) in (1..).zip(&pieces) {
        let source = source_with(
            work,
            capture.source.original.clone(),
            capture.source.tilt.clone(),
            (piece.clone(), capture.source.doubt.clone()),
        )?;
        if number == 1 {
            edit.update(id, |capture| capture.source = source);
        } else {
            let fragment = edit.insert(Fragment { name: format!("{} ({number})", whole.name), ..whole.clone() });
            let name = format!("{} ({number})", capture.name);
            let new = edit.insert(Capture { fragment, name, source, ..capture.clone() });
            parting.hand_over(work, &mut edit, number - 1, (fragment, new))?;
            fragments.push(fragment);
        }
    }
    Ok((edit, fragments))
}

/// Corrects a tilted camera by a rectangle of known size, which also gives the scale. `None` takes the correction off.
pub fn straighten(work: &Work, id: Id<Capture>, tilt: Option<Tilt>) -> Result<Edit> {
    let capture = work.get(id)?;
    let taken = as_taken(work, &capture.source.original)?;
    let (as_taken, doubt) = (crate::derived::mask_as_taken(work, &capture.source)?, capture.source.doubt.clone());
    let flat = tilt.as_ref().map(|tilt| rectification(&capture.name, tilt, &taken)).transpose()?;
    let mask = flat.as_ref().map_or_else(|| Mask::clone(&as_taken), |flat| flat.mask(&as_taken));
    let mut edit = work.edit(format!(
        "{} {}",
        if tilt.is_some() { "Correct the tilt of" } else { "Put back the tilt of" },
        capture.name
    ));
    let source = source_with(work, capture.source.original.clone(), tilt, (mask, doubt))?;
    let scale = flat.map(|flat| Scale { metres_per_unit: flat.metres_per_pixel, basis: ScaleBasis::Measured });
    edit.update(id, |capture| (capture.source, capture.scale) = (source, scale));
    scale::share(&mut edit);
    crate::flat::follow(work, &mut edit)?;
    Ok(edit)
}

/// By outline and picture. One of the two is mirrored if only one is a back.
pub(crate) fn registration(work: &Work, moving_id: Id<Capture>, fixed_id: Id<Capture>) -> Result<Registration> {
    let (moving, fixed) = (work.get(moving_id)?, work.get(fixed_id)?);
    let faces = if (moving.role == Role::Back) == (fixed.role == Role::Back) { Faces::Same } else { Faces::Opposite };
    let load = |capture: &Capture| Ok::<_, WorkError>((picture(work, &capture.source)?, mask(work, &capture.source)?));
    let (one, other) = (load(moving)?, load(fixed)?);
    let found = imaging::register((&one.0, &one.1), (&other.0, &other.1), faces, &work.progress);
    let found = found.about(format!("{} onto {}", moving.name, fixed.name))?;
    Ok(Registration {
        moving: moving_id,
        fixed: fixed_id,
        fixed_from_moving: placement::rows_of(&lifted(&found.fixed_from_moving)),
        confident: found.confident,
        fit: Fit::Photographs { score: found.score },
        made_from: [moving.source.clone(), fixed.source.clone()],
    })
}

/// A similarity of the plane as one of space, in which a mirroring is a turning over.
fn lifted(flat: &Matrix3<f64>) -> Matrix4<f64> {
    let area = flat.fixed_view::<2, 2>(0, 0).determinant();
    let mut lifted = flat.insert_row(2, 0.0).insert_column(2, 0.0);
    lifted[(2, 2)] = area.abs().sqrt().copysign(area);
    lifted
}

/// The photograph that the fragment's others are registered to.
pub fn front_of(snapshot: &selvedge_project::Snapshot, fragment: Id<Fragment>) -> Option<Id<Capture>> {
    let is_front = |capture: &Capture| !captures::is_scan(capture) && matches!(capture.role, Role::Front | Role::Whole);
    captures::of(snapshot, fragment).into_iter().find(|(_, capture)| is_front(capture)).map(|(id, _)| id)
}

pub fn register(work: &Work, moving: Id<Capture>, fixed: Id<Capture>) -> Result<Edit> {
    let mut edit = work.edit(format!("Register {} onto {}", work.get(moving)?.name, work.get(fixed)?.name));
    placement::record(&mut edit, registration(work, moving, fixed)?);
    Ok(edit)
}

/// Registers each of these fragments' backs to its front, unless that has been done.
pub(crate) fn register_backs(work: &Work, edit: &mut Edit, fragments: &[Id<Fragment>]) -> Result<()> {
    let work = work.after(edit);
    let snapshot = &work.snapshot;
    for (index, &fragment) in fragments.iter().enumerate() {
        work.progress.report("Registering backs to fronts", index as f32 / fragments.len() as f32)?;
        let Some(front) = front_of(snapshot, fragment) else { continue };
        for (id, capture) in captures::of(snapshot, fragment) {
            if capture.role == Role::Back
                && !captures::is_scan(capture)
                && placement::registration_of(snapshot, id).is_none()
            {
                match registration(&work, id, front) {
                    Ok(found) => placement::record(edit, found),
                    Err(error) => work.warn("Not registered", error),
                }
            }
        }
    }
    Ok(())
}

/// The fixed photograph's outline and holes, in the moving one's pixels, for checking a registration by eye.
pub fn fixed_outline(work: &Work, registration: &Registration) -> Result<Vec<Vec<Point2<f64>>>> {
    let moving_from_fixed =
        placement::matrix_of(registration).try_inverse().ok_or_else(|| work.damaged("registration"))?;
    let mask = mask(work, &registration.made_from[1])?;
    let outlines = mask.outlines(f64::from(mask.width().max(mask.height())) / 1500.0);
    let moved = |at: Point2<f64>| moving_from_fixed.transform_point(&at.coords.push(0.0).into()).xy();
    let rings = outlines.into_iter().flat_map(|outline| outline.holes.into_iter().chain([outline.outer]));
    Ok(rings.map(|ring| ring.into_iter().map(moved).collect()).collect())
}
