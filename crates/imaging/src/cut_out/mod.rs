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
    /// All the cloth in the frame. [`Mask::split`] parts it into fragments. A close-up stays whole but for any label.
    pub mask: Mask,
    /// The backdrop is so like cloth that the cut-out is a guess, and wants looking over.
    pub is_rough: bool,
}

pub fn cut_out(picture: &Picture, progress: &Progress) -> Result<CutOut, Cancelled> {
    let (width, height) = picture.dimensions();
    if width.min(height) < 16 {
        return Ok(CutOut { mask: Mask::full(width, height), is_rough: false });
    }
    let view = View::of(picture);
    let labels = clutter::labels(&view);
    progress.check()?;
    let whole = || CutOut { mask: labels.inverted().resized(width, height), is_rough: false };
    let Some(backdrop) = Backdrop::find(&view) else { return Ok(whole()) };
    let bare = if backdrop.is_plain() {
        plain::extent(&view, &backdrop)
    } else if backdrop.surrounds() && labels.area() > 0 {
        // A woven ground round a figure is most often the cloth itself, but nobody lays a label on a close-up.
        woven::extent(&view, &backdrop, &labels)
    } else {
        return Ok(whole());
    };
    progress.check()?;
    let cloth = clutter::cloth_among(&view, &bare.union(&labels).inverted());
    if is_all_cloth(&view, &backdrop, &cloth, &bare) {
        return Ok(whole());
    }
    let mask =
        if backdrop.is_plain() { edge::placed(picture, &view, &cloth, &bare) } else { cloth.resized(width, height) };
    let may_be_cloth = backdrop.has_grain() && !backdrop.surrounds();
    Ok(CutOut { mask, is_rough: may_be_cloth || !backdrop.is_plain() })
}

/// Whether what was taken for a backdrop and what lies on it are only the pattern of one cloth.
fn is_all_cloth(view: &View, backdrop: &Backdrop, cloth: &Mask, bare: &Mask) -> bool {
    /// Half the width of the narrowest part that counts as solid cloth, in pixels of the small copy.
    const SOLID: u32 = 8;
    let share = |part: &Mask, whole: u64| part.area() as f64 / whole as f64;
    let solid = share(&cloth.eroded(SOLID), cloth.area());
    let is_all_over = cloth.bounds().is_some_and(|frame| u64::from(frame.width * frame.height) > view.area() * 9 / 10);

    let is_stain = share(cloth, view.area()) < LEAST_CLOTH;
    let are_pores = backdrop.has_grain() && solid < 0.1 && cloth.split().len() > 3;
    let is_embroidery = backdrop.has_grain() && is_all_over && solid < 0.5;
    let are_pale_threads =
        !backdrop.surrounds() && share(&bare.keeping(|piece| !piece.touches_edge(bare)), bare.area()) > 0.45;
    is_stain || are_pores || is_embroidery || are_pale_threads
}
