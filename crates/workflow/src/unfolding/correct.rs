//! A picture of cloth as it was woven: its threads straightened, and a stated shrinkage undone.

use image::RgbaImage;
use nalgebra::{Matrix2, Vector2};
use selvedge_imaging::{Mask, codec, collage};
use selvedge_project::records::{Capture, Mark, Original, Role, Scale};
use selvedge_project::{Digest, Edit, Id, Snapshot};
use selvedge_unfold::{Bearing, Redrawing};

use crate::error::About;
use crate::flat::{self, Fit, Flat};
use crate::marks::{self, Drawn};
use crate::{Result, Work, WorkError, captures, flatten, photograph, weave, wording};

/// Felted wool may lose half its length.
pub const MOST_SHRINKAGE: f64 = 0.6;
const BETWEEN_PIECES_PX: f64 = 16.0;
/// Beside a corrected picture: the frame of the picture that it was made from, and its fit to that, if it has one.
const FIT_FILE: &str = "fit.json";

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Correction {
    pub straightens: bool,
    /// The shares of their first lengths that the warp and the weft have lost.
    pub shrinkage: [f64; 2],
    /// Whether the warp is the more upright of the two systems in the picture (0), or the other (1). `None` takes what
    /// was said on measuring the weave.
    pub warp: Option<usize>,
}

pub struct Corrected {
    pub edit: Edit,
    pub capture: Id<Capture>,
    /// The share of the cloth in which threads were followed. Elsewhere they were taken to run on alike.
    pub followed: f64,
}

/// As [`Correction::warp`], from what was said of the capture's weave.
pub fn stated_warp(snapshot: &Snapshot, id: Id<Capture>) -> Option<usize> {
    let fragment = snapshot.get(id)?.fragment;
    let readings = weave::readings(snapshot, |other| other == fragment).remove(&fragment)?;
    let reading = readings.iter().find(|reading| reading.subject == (id, None))?;
    let tilt = |system: usize| Some((reading.systems.get(system)?.angle_deg - 90.0).abs());
    let warp = reading.warp?;
    Some(usize::from(tilt(warp)? > tilt(usize::from(warp == 0)).unwrap_or(45.0)))
}

pub(super) fn check_shrinkage(name: &str, shrinkage: [f64; 2]) -> Result<()> {
    let cause = format!("a shrinkage must be between 0 and {}", wording::percent(MOST_SHRINKAGE));
    shrinkage
        .iter()
        .all(|share| (0.0..=MOST_SHRINKAGE).contains(share))
        .then_some(())
        .ok_or(WorkError::about(name, cause))
}

pub(super) fn shrinkage_in_words(shrinkage: [f64; 2]) -> Option<String> {
    let [warp, weft] = shrinkage.map(wording::percent);
    (shrinkage != [0.0; 2])
        .then(|| format!("with a stated shrinkage of {warp} in the warp and {weft} in the weft undone"))
}

/// The result is a new capture, which then stands for the fragment. It takes the place of any earlier correction.
pub fn correct(work: &Work, id: Id<Capture>, correction: &Correction) -> Result<Corrected> {
    let capture = work.get(id)?;
    let gains = gains(&work.snapshot, id, capture, correction)?;
    let mut edit = work.edit(format!("Correct the shape of {}", capture.name));
    for (earlier, _) in
        captures::of(&work.snapshot, capture.fragment).iter().filter(|(_, one)| one.role == Role::Corrected)
    {
        edit.remove(*earlier);
        follow_back(work, &mut edit, *earlier)?;
    }
    flatten::flatten_all(&work.after(&edit), &mut edit, &Vec::from_iter(captures::is_scan(capture).then_some(id)))?;
    let work = &work.after(&edit);
    let recipe = flat::recipe(&work.snapshot, id)?;
    let flat = recipe.flat(work)?;
    // The pieces of a scan that was cut lie at any angle to each other.
    let is_cut = recipe.passes.iter().any(|(flattening, _)| flattening.pieces > 1);
    let parts = if is_cut { flat.mask.split() } else { vec![Mask::clone(&flat.mask)] };
    if parts.len() > 1 && gains.x != gains.y {
        let cause = "it lies in several pieces, each with its own grain. Undo its shrinkage in its pattern";
        return Err(WorkError::about(&capture.name, cause));
    }
    let (redrawings, followed) = redrawings(work, &capture.name, &flat, &parts, (correction.straightens, gains))?;

    let name = format!("{} corrected", work.get(capture.fragment)?.name);
    let (canvas, redrawings) = painted(work, &name, &flat, &parts, redrawings)?;
    let straightened = correction.straightens.then(|| "with its threads straightened".to_owned());
    let done: Vec<_> = straightened.into_iter().chain(shrinkage_in_words(correction.shrinkage)).collect();
    let doubt = format!("corrected by the program, and not as found: {} {}", capture.name, done.join(", and "));
    let (main, bytes) = (format!("{}.png", wording::file_name(&name)), codec::png_of(&canvas).about(&name)?);
    let new_from_old = |at: &_| Some(redrawings[parts.iter().position(|part| part.covers(*at))?].place_of(at));
    let (frame, fit) = (recipe.basis().frame, Fit::between(&flat.mask, new_from_old));
    let noted = work.snapshot.store(serde_json::to_vec(&(&frame, fit)).about(&name)?)?;
    let original =
        Original { files: [(main.clone(), work.snapshot.store(bytes)?), (FIT_FILE.into(), noted)].into(), main };
    let source =
        photograph::source_with(work, original.clone(), None, (collage::parted(canvas).1, Some(doubt.clone())))?;
    let scale = capture.scale.map(|own| Scale { metres_per_unit: own.metres_per_unit * flat.units_per_pixel, ..own });
    edit.set_note(doubt);
    edit.rests_on(id);

    let new = edit.insert(Capture { fragment: capture.fragment, name, role: Role::Corrected, source, scale });
    for Drawn { kind, name, points, .. } in marks::drawn_on(work, id, &recipe)? {
        let covered = |&part: &usize| points.iter().filter(|&&point| parts[part].covers(point)).count();
        let Some(part) = (0..parts.len()).rev().max_by_key(covered) else { continue };
        let points = points.iter().map(|point| redrawings[part].place_of(point).coords.push(0.0).into()).collect();
        edit.insert(Mark { capture: new, kind, name, points, radius: 0.0, drawn_on: original.clone() });
    }
    flat::follow_onto(work, &mut edit, capture.fragment, |[old, _]| fit.filter(|_| *old == frame))?;
    Ok(Corrected { edit, capture: new, followed })
}

/// Removes a corrected picture. What rested on it goes back onto the picture that it was made from.
pub fn discard_correction(work: &Work, id: Id<Capture>) -> Result<Edit> {
    let mut edit = captures::remove(&work.snapshot, id);
    follow_back(work, &mut edit, id)?;
    Ok(edit)
}

/// From a corrected picture that `edit` has removed.
fn follow_back(work: &Work, edit: &mut Edit, id: Id<Capture>) -> Result<()> {
    let capture = work.get(id)?;
    let noted = capture.source.original.files.get(FIT_FILE).map(|digest| work.snapshot.load(digest)).transpose()?;
    let noted = noted.and_then(|bytes| serde_json::from_slice::<(Digest, Fit)>(&bytes).ok());
    flat::follow_onto(work, edit, capture.fragment, |[_, new]| {
        Some(noted.filter(|noted| noted.0 == *new)?.1.reversed())
    })
}

/// How many times longer the more upright threads become, and the others.
fn gains(snapshot: &Snapshot, id: Id<Capture>, capture: &Capture, correction: &Correction) -> Result<Vector2<f64>> {
    check_shrinkage(&capture.name, correction.shrinkage)?;
    let [warp, weft] = correction.shrinkage.map(|lost| 1.0 / (1.0 - lost));
    let cause = match (capture.role, correction.warp.or_else(|| stated_warp(snapshot, id))) {
        (Role::Corrected, _) => "it is corrected already. Start again from the picture as it was found",
        (Role::Back | Role::Micrograph, _) => "only a view of the whole fragment from its front can be corrected",
        _ if !correction.straightens && correction.shrinkage == [0.0; 2] => "nothing was asked to be corrected",
        (_, None) if warp != weft => "warp and weft have shrunk unequally, so say which way the warp runs",
        (_, Some(1)) => return Ok(Vector2::new(weft, warp)),
        _ => return Ok(Vector2::new(warp, weft)),
    };
    Err(WorkError::about(&capture.name, cause))
}

/// One for each part, and the share of all the cloth in which threads were followed.
fn redrawings(
    work: &Work,
    name: &str,
    flat: &Flat,
    parts: &[Mask],
    (straightens, gains): (bool, Vector2<f64>),
) -> Result<(Vec<Redrawing>, f64)> {
    let (mut redrawings, mut followed, mut why_not) = (Vec::new(), 0.0, None);
    for part in parts {
        let frame = part.bounds().ok_or_else(|| work.damaged("cut-out"))?;
        let weave = selvedge_weave::measure(&flat.picture, Some(part), &work.progress)?;
        followed += weave.coverage * part.area() as f64 / flat.mask.area() as f64;
        why_not = why_not.or(weave.unreadable);
        let is_level = matches!(weave.systems[..], [only] if (only.angle_deg - 90.0).abs() > 45.0);
        let bearings: Vec<_> = weave.patches.iter().filter_map(|patch| bearing_of(patch, is_level)).collect();
        let usual = [0, 1].map(|system| bearings.iter().map(|bearing| bearing.along[system]).sum::<Vector2<f64>>());
        work.progress.report("Straightening", 0.9)?;
        let (redrawing, threads) = match weave.patches.first().filter(|_| straightens) {
            Some(patch) => {
                let redrawing = Redrawing::straightening(frame, &bearings, patch.size_px, &work.progress);
                work.progress.check()?;
                (redrawing.about(name)?, None)
            }
            None => (Redrawing::none(frame), Some(Matrix2::from_columns(&usual))),
        };
        let upright = Matrix2::from_diagonal(&gains.yx());
        let along_threads =
            threads.and_then(|threads| Some(threads * Matrix2::from_diagonal(&gains) * threads.try_inverse()?));
        redrawings.push(redrawing.then(&along_threads.unwrap_or(upright)));
    }
    match why_not {
        Some(why) if straightens && followed == 0.0 => {
            return Err(WorkError::about(name, format!("its threads cannot be straightened: {why}")));
        }
        Some(_) if straightens => {
            work.warn(name, "a piece in which no threads could be followed is left unstraightened")
        }
        Some(_) if gains.x != gains.y => {
            work.warn(name, "no threads show, so they are taken to run square to the picture")
        }
        _ => {}
    }
    Ok((redrawings, followed))
}

/// Where one system hides the other, that is taken to lie square to it.
fn bearing_of(patch: &weave::Patch, is_level: bool) -> Option<Bearing> {
    let first = patch.systems.first()?;
    let second = patch.systems.get(1).map_or(first.across(), |second| second.along());
    let along = if is_level { [second, first.along()] } else { [first.along(), second] };
    Some(Bearing { centre_px: patch.centre_px, along })
}

/// The parts side by side, and the redrawings that bring them there.
fn painted(
    work: &Work,
    name: &str,
    flat: &Flat,
    parts: &[Mask],
    redrawings: Vec<Redrawing>,
) -> Result<(RgbaImage, Vec<Redrawing>)> {
    let (mut size, mut placed) = (Vector2::new(0.0_f64, 0.0), Vec::new());
    for (part, redrawing) in parts.iter().zip(redrawings) {
        let [low, high] = redrawing.extent(part).ok_or_else(|| work.damaged("cut-out"))?;
        let corner = Vector2::new(size.x + if placed.is_empty() { 0.0 } else { BETWEEN_PIECES_PX }, 0.0);
        size = size.sup(&(corner + (high - low)).map(|side| side.ceil() + 1.0));
        placed.push(redrawing.shifted(corner - low.coords));
    }
    let canvas = (size.product() <= codec::MAX_PIXELS as f64).then(|| RgbaImage::new(size.x as u32, size.y as u32));
    let mut canvas = canvas.ok_or_else(|| WorkError::about(name, "it would be too large a picture"))?;
    for (part, redrawing) in parts.iter().zip(&placed) {
        redrawing.paint(&mut canvas, &flat.picture, part, &work.progress)?;
    }
    Ok((canvas, placed))
}
