//! Telling a fragment from what it was photographed on.
//!
//! A backdrop is what meets the frame and is calmer than the rest. It is followed through changes of light and into
//! soft shadows, as far as the first sharp edge. What shows its colour within the cloth is a hole. Labels, scale bars and
//! colour charts are known by their shape and print. All this is decided on a small copy; the edge is then placed on the
//! photograph's own pixels.

mod backdrop;
mod clutter;
mod edge;
mod plain;
#[cfg(test)]
mod tests;
mod view;
mod woven;

use selvedge_geometry::{Cancelled, Progress};

use self::backdrop::Backdrop;
use self::view::View;
use crate::{Mask, Picture};

/// Less of the frame than this is a stain on a close-up, and not a fragment on a backdrop.
const LEAST_CLOTH: f64 = 0.002;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CutOut {
    /// All the cloth in the frame. [`Mask::split`] parts it into fragments.
    pub mask: Mask,
    /// False for a close-up, which stays whole but for any label.
    pub has_backdrop: bool,
    /// The backdrop is so like the cloth that the edge is a guess, and wants looking over.
    pub is_rough: bool,
}

pub fn cut_out(picture: &Picture, progress: &Progress) -> Result<CutOut, Cancelled> {
    let (width, height) = picture.dimensions();
    if width.min(height) < 16 {
        return Ok(CutOut { mask: Mask::full(width, height), has_backdrop: false, is_rough: false });
    }
    let view = View::of(picture);
    let labels = clutter::labels(&view);
    progress.check()?;
    let Some((cloth, bare, is_sure)) = Backdrop::find(&view).and_then(|backdrop| parted(&view, &backdrop, &labels))
    else {
        return Ok(CutOut { mask: labels.inverted().resized(width, height), has_backdrop: false, is_rough: false });
    };
    progress.check()?;
    let mask = if is_sure { edge::placed(picture, &view, &cloth, &bare) } else { cloth.resized(width, height) };
    Ok(CutOut { mask, has_backdrop: true, is_rough: !is_sure })
}

/// The cloth, the backdrop, and whether the edge between them is plain to see. `None` if the ground is cloth too.
fn parted(view: &View, backdrop: &Backdrop, labels: &Mask) -> Option<(Mask, Mask, bool)> {
    let is_plain = backdrop.is_plain();
    // A woven ground round a figure is most often the cloth itself, but nobody lays a label on a close-up.
    let is_mount = || backdrop.surrounds() && labels.area() > 0;
    let bare = if is_plain {
        plain::extent(view, backdrop)
    } else {
        is_mount().then(|| woven::extent(view, backdrop, labels))?
    };
    let cloth = clutter::cloth_among(view, &bare.union(labels).inverted());
    // Lines all over a ground that has some grain of its own are embroidery.
    let is_all_over = cloth.bounds().is_some_and(|frame| u64::from(frame.width * frame.height) > view.area() * 9 / 10);
    let is_embroidery = is_plain && backdrop.grain > 1.0 && is_all_over && 2 * cloth.eroded(8).area() < cloth.area();
    let is_stain = (cloth.area() as f64) < LEAST_CLOTH * view.area() as f64;
    (!is_embroidery && !is_stain).then_some((cloth, bare, is_plain))
}
