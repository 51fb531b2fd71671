//! Relief from photographs under known lights.
//!
//! A set becomes one capture, whose picture is its surface lit from straight above. That shows the threads, and is the
//! same however the fragment lay under the dome, so the colours of two fragments can be matched.

mod solving;

use std::path::Path;
use std::sync::Arc;

use nalgebra::{Point2, Vector2};
use selvedge_formats::photo;
use selvedge_imaging::Picture;
use selvedge_project::records::{Capture, Relief, Source};
use selvedge_project::{Id, Snapshot};
pub use selvedge_rti::{Light, Shading, Surface, Tone};
pub use solving::solve_again;
pub(crate) use solving::take_in;

use crate::error::About;
use crate::{Footprint, Result, Work, WorkError, derived, photograph, wording};

impl Footprint for Surface {
    fn bytes(&self) -> usize {
        size_of_val(self.packed_normals()) + self.albedo().len()
    }
}

pub fn relief_of<'a>(snapshot: &'a Snapshot, source: &Source) -> Option<&'a Relief> {
    let key = derived::key(source)?;
    snapshot.find(|relief: &Relief| relief.original == key).map(|(_, relief)| relief)
}

fn required(work: &Work, id: Id<Capture>) -> Result<(&Capture, &Relief)> {
    let capture = work.get(id)?;
    let relief = relief_of(&work.snapshot, &capture.source);
    Ok((capture, relief.ok_or_else(|| WorkError::about(&capture.name, "it is not an RTI set"))?))
}

/// In the pixels that were taken.
pub fn surface(work: &Work, relief: &Relief) -> Result<Arc<Surface>> {
    work.cache.get_or_make(&relief.original, || {
        let albedo = photo::parse(&work.snapshot.load(&relief.albedo)?).map_err(|_| work.damaged("albedo"))?.picture;
        let normals = bytemuck::pod_collect_to_vec(&work.snapshot.load(&relief.normals)?);
        Surface::from_parts(normals, albedo).ok_or_else(|| work.damaged("relief"))
    })
}

/// In the flat picture's pixels. `None` for a capture that is not an RTI set.
pub(crate) fn straightened(work: &Work, source: &Source) -> Result<Option<Arc<Surface>>> {
    let Some(relief) = relief_of(&work.snapshot, source) else { return Ok(None) };
    let taken = surface(work, relief)?;
    let Some(flat) = photograph::straightening(work, source)? else { return Ok(Some(taken)) };
    let straighten = || {
        let in_photo = |x: f64, y: f64| flat.photo_from_flat.transform_point(&Point2::new(x, y));
        let middle = [flat.width, flat.height].map(|side| f64::from(side) / 2.0);
        let right: Vector2<f32> = (in_photo(middle[0] + 1.0, middle[1]) - in_photo(middle[0], middle[1])).cast();
        // Setting it straight may turn it too. Rows run down, and normals have y up.
        let turn = nalgebra::Rotation3::from_euler_angles(0.0, 0.0, right.y.atan2(right.x));
        let normal = |x: u32, y: u32| {
            let at = in_photo(x.into(), y.into()).map(f64::round);
            let is_within = |along: f64, side: u32| (0.0..f64::from(side)).contains(&along);
            let is_taken = is_within(at.x, taken.size().0) && is_within(at.y, taken.size().1);
            Some(turn * is_taken.then(|| taken.normal(at.x as u32, at.y as u32))??)
        };
        Ok(Surface::from_fn(flat.picture(taken.albedo()), normal))
    };
    work.cache.get_or_make(&(&relief.original, &source.tilt), straighten).map(Some)
}

/// The share of the cut-out that three lights or more reached.
pub fn measured_share(work: &Work, id: Id<Capture>) -> Result<f64> {
    let (capture, relief) = required(work, id)?;
    let cloth = derived::mask_as_taken(work, &capture.source)?;
    Ok(cloth.intersection(&surface(work, relief)?.measured()).area() as f64 / cloth.area().max(1) as f64)
}

/// One of the set, as it was taken.
pub fn photograph(work: &Work, source: &Source, name: &str) -> Result<Arc<Picture>> {
    let digest = source.original.files.get(name).ok_or_else(|| work.damaged("RTI set"))?;
    work.cache.get_or_make(digest, || Ok(photo::parse(&work.snapshot.load(digest)?).about(name)?.picture))
}

/// What a picture shows, for its legend and its file.
pub fn caption(relief: &Relief, shading: Shading) -> String {
    let lit = |light: Light| format!("from {:.0}°, {:.0}° above the table", light.azimuth_deg, light.elevation_deg);
    let what = match shading {
        Shading::Albedo => "Albedo".to_owned(),
        Shading::Normals => "Normals (red right, green up)".to_owned(),
        Shading::Relit(light) => format!("Relit {}", lit(light)),
        Shading::Relief(light) => format!("Relief without colour, lit {}", lit(light)),
    };
    format!("{what}, worked out from {}", wording::count(relief.lights.len(), "photograph"))
}

/// The whole frame, pixel for pixel with the photographs.
pub fn write(work: &Work, id: Id<Capture>, shading: Shading, path: &Path) -> Result<()> {
    let (capture, relief) = required(work, id)?;
    let surface = surface(work, relief)?;
    derived::write(work, capture, path, &surface.shaded(shading, surface.whole(), u32::MAX), &caption(relief, shading))
}
