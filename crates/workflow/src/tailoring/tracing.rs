//! A drawing under the pattern, to be traced.

use std::path::Path;
use std::sync::Arc;

use nalgebra::{Point2, Vector2};
use selvedge_formats::{photo, read_whole};
use selvedge_imaging::Picture;
use selvedge_project::records::{Original, Reconstruction, Tracing};
use selvedge_project::{Edit, Id, Snapshot};

use crate::error::About;
use crate::{Result, Work, WorkError, input, photograph};

/// Until it is measured, a drawing is about as long as the pieces of a tunic laid side by side.
const FIRST_SIZE_M: f64 = 2.4;
const SIZES_M: std::ops::RangeInclusive<f64> = 0.01..=100.0;

pub fn of(snapshot: &Snapshot, rival: Id<Reconstruction>) -> Option<(Id<Tracing>, &Tracing)> {
    snapshot.find(|tracing: &Tracing| tracing.reconstruction == rival)
}

/// Its lowest and highest corners on the sheet.
pub fn bounds(tracing: &Tracing) -> [Point2<f64>; 2] {
    let ([left, top], [width, height]) =
        (tracing.corner, tracing.pixels.map(|pixels| f64::from(pixels) * tracing.metres_per_pixel));
    [Point2::new(left, top - height), Point2::new(left + width, top)]
}

pub fn picture(work: &Work, tracing: &Tracing) -> Result<Arc<Picture>> {
    photograph::as_taken(work, &tracing.original)
}

/// It takes the place of any that is there.
pub fn lay(work: &Work, edit: &mut Edit, reconstruction: Id<Reconstruction>, path: &Path) -> Result<()> {
    let (main, bytes) = (input::name_of(path), read_whole(path)?);
    let (width, height) = photo::parse(&bytes).about(path.display())?.picture.dimensions();
    let metres_per_pixel = FIRST_SIZE_M / f64::from(width.max(height));
    edit.set_summary(format!("Lay {main} under the pattern"));
    let original = Original { files: [(main.clone(), work.snapshot.store(bytes)?)].into(), main };
    let corner = [0.0, f64::from(height) * metres_per_pixel];
    let tracing =
        Tracing { reconstruction, original, pixels: [width, height], metres_per_pixel, corner, is_scaled: false };
    edit.put_or_insert(of(&work.snapshot, reconstruction).map(|(id, _)| id), tracing);
    Ok(())
}

/// Enlarges it about the first of two places on the sheet, so that what is now under them is `length_m` apart.
pub fn scale(
    snapshot: &Snapshot,
    rival: Id<Reconstruction>,
    [from, to]: [Point2<f64>; 2],
    length_m: f64,
) -> Result<Edit> {
    let (id, tracing) = of(snapshot, rival).ok_or(WorkError::Gone)?;
    let (zoom, [low, high]) = (length_m / (to - from).norm(), bounds(tracing));
    if !SIZES_M.contains(&(zoom * (high - low).max())) {
        let cause = "that would make it less than 1 cm or more than 100 m across. Check the two points and the length";
        return Err(WorkError::about(&tracing.original.main, cause));
    }
    let mut edit = Edit::new(snapshot, "Scale the drawing");
    edit.set_setting("length (m)", length_m);
    let (corner, metres_per_pixel) =
        (from + (Point2::from(tracing.corner) - from) * zoom, tracing.metres_per_pixel * zoom);
    edit.put(id, Tracing { corner: corner.into(), metres_per_pixel, is_scaled: true, ..tracing.clone() });
    Ok(edit)
}

pub fn shift(snapshot: &Snapshot, rival: Id<Reconstruction>, by: Vector2<f64>) -> Result<Edit> {
    let mut edit = Edit::new(snapshot, "Move the drawing");
    let id = of(snapshot, rival).ok_or(WorkError::Gone)?.0;
    edit.update(id, |tracing| tracing.corner = (Point2::from(tracing.corner) + by).into());
    Ok(edit)
}
