//! A drape's outline against that in the reference picture. A picture has no scale, so only shape is compared, and a
//! garment's size is left to its dimensions.

use image::RgbaImage;
use nalgebra::{Point2, Vector3};
use selvedge_imaging::render::{Lighting, View, render};
use selvedge_imaging::{Mask, Picture, Scan, collage};
use selvedge_project::Id;
use selvedge_project::records::{Drape, MeasuredValue, Reconstruction, ReferencePicture, Support, Viewpoint};

use super::{Contest, Readings};
use crate::evaluate::prototype;
use crate::{Result, Work, WorkError, drape};

/// The side of the pictures in which outlines are compared: a pixel is then a few millimetres of a garment.
const SIDE_PX: u32 = 512;
/// An outline that takes up more of its picture than this is the picture's own frame.
const WHOLE_FRAME: f64 = 0.97;
pub const OVERLAY_KEY: [(&str, [u8; 3]); 3] = [
    ("In both", [205, 205, 200]),
    ("Only in the picture", [0, 114, 178]),
    ("Only in the reconstruction", [230, 159, 0]),
];

pub(super) fn read(contest: &Contest) -> Readings {
    let picture = contest.prototype.picture.as_ref().ok_or("there is no reference picture")?;
    let outline = prototype::outline(contest.work, picture)?;
    if outline.area() as f64 > WHOLE_FRAME * f64::from(outline.width()) * f64::from(outline.height()) {
        return Err("no outline shows in the reference picture: use one with a plain or a transparent backdrop".into());
    }
    let reading = |stored: &Drape| {
        let [theirs, ours] = superposed(contest.work, picture, stored)?;
        let share = |part: Mask| part.area() as f64 / theirs.union(&ours).area() as f64;
        let detail = format!(
            "{:.0}% lies outside the picture's outline",
            100.0 * ours.without(&theirs).area() as f64 / ours.area() as f64
        );
        Ok(MeasuredValue { value: share(theirs.intersection(&ours)), detail })
    };
    contest.drapes_hung_alike()?.into_iter().map(reading).collect()
}

/// The two outlines as they are compared, in the colours of [`OVERLAY_KEY`].
pub fn overlay(work: &Work, rival: Id<Reconstruction>) -> Result<RgbaImage> {
    let picture = prototype::of(&work.snapshot).picture.ok_or(WorkError::Gone)?;
    let [theirs, ours] = superposed(work, &picture, drape::required(work, rival)?)?;
    let mut overlay = RgbaImage::new(SIDE_PX, SIDE_PX);
    let parts = [theirs.intersection(&ours), theirs.without(&ours), ours.without(&theirs)];
    for (part, (_, [red, green, blue])) in parts.iter().zip(OVERLAY_KEY) {
        part.pixels().for_each(|(x, y)| overlay.put_pixel(x, y, [red, green, blue, u8::MAX].into()));
    }
    Ok(overlay)
}

/// The cloth alone in its own colours. What lies on a table is seen from above, or from below for its back.
pub(super) fn seen(work: &Work, stored: &Drape, from: Viewpoint) -> Result<(Picture, Mask)> {
    let (towards_viewer, up) = match (from, stored.made_from.support == Support::Table) {
        (Viewpoint::Back, true) => (-Vector3::y(), -Vector3::z()),
        (_, true) => (Vector3::y(), -Vector3::z()),
        (Viewpoint::Front, _) => (Vector3::z(), Vector3::y()),
        (Viewpoint::Left, _) => (Vector3::x(), Vector3::y()),
        (Viewpoint::Right, _) => (-Vector3::x(), Vector3::y()),
        (Viewpoint::Back, _) => (-Vector3::z(), Vector3::y()),
    };
    let cloth = Scan::from(drape::cloth(work, stored)?);
    let bounds = cloth.mesh.bounds().ok_or_else(|| work.damaged("drape"))?;
    Ok(collage::parted(render(
        &[&cloth],
        &View::framing(&bounds, towards_viewer, up, SIDE_PX, SIDE_PX),
        Lighting::None,
    )))
}

/// The picture's outline and the drape's, with their holes filled, at one area and about one centre.
fn superposed(work: &Work, picture: &ReferencePicture, stored: &Drape) -> Result<[Mask; 2]> {
    let theirs = prototype::outline(work, picture)?;
    let [theirs, ours] = [&*theirs, &seen(work, stored, picture.seen_from)?.1].map(Figure::of);
    let figures =
        theirs.zip(ours).ok_or_else(|| WorkError::about(&picture.original.main, "there is no outline to compare"))?;
    let reach = figures.0.reach.max(figures.1.reach);
    Ok([figures.0, figures.1].map(|Figure { mask, centre, size, .. }| {
        let from_middle = |at: u32| (2.0 * (f64::from(at) + 0.5) / f64::from(SIDE_PX) - 1.0) * reach * size;
        Mask::from_fn(SIDE_PX, SIDE_PX, |x, y| mask.covers(centre + nalgebra::vector![from_middle(x), from_middle(y)]))
    }))
}

struct Figure {
    mask: Mask,
    centre: Point2<f64>,
    /// The root of its area.
    size: f64,
    /// How many sizes it runs from its centre.
    reach: f64,
}

impl Figure {
    fn of(mask: &Mask) -> Option<Self> {
        let mask = mask.without_holes_under(u64::MAX);
        let (centre, size) = (mask.centroid()?, (mask.area() as f64).sqrt());
        let reach = mask.bounds()?.corners().iter().map(|corner| (corner - centre).amax() / size).fold(0.0, f64::max);
        Some(Self { mask, centre, size, reach })
    }
}
