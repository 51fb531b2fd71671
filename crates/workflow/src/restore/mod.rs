//! Filling losses, evening out fading, recolouring, and carrying a repeat over a pattern piece.
//!
//! All of it is kept in records of its own, and shows only in [`restored`] and [`carried`]. The flat picture, which is
//! what is measured and matched, never holds any of it.

mod carrying;
mod colouring;
mod dyestuffs;
mod filling;
mod losses;
mod pictures;
mod repeats;
mod returning;

use std::sync::Arc;

use nalgebra::Point2;
use selvedge_imaging::{Mask, Picture};
use selvedge_project::records::{Capture, Colouring, Filling, Repeat};
use selvedge_project::{Digest, Id, Snapshot};

pub use carrying::{Carried, PieceOf, carried, carried_round, piece_under, whole_piece};
pub use colouring::{choose_dyes, cloth_of, colouring_of, even_out, list_colours, palette, take_off_evening};
pub use dyestuffs::{DYESTUFFS, colour_named, name_of_colour};
pub use filling::{fill, fill_all, is_out_of_date, remove_fill};
pub use losses::{Losses, draw_line, filling_of, mark, mark_from_file, marked, take_in};
pub use pictures::{Look, companion_of, tile, write};
pub use repeats::{find_repeats, repeat_in_words, repeat_of, set_repeat};
pub(crate) use returning::without_fills;
pub use selvedge_restore::FillOptions;

use crate::flat::{self, Flat, Recipe};
use crate::{Footprint, Result, Work, scale};

/// A flat picture with whatever has been filled, evened out and recoloured.
pub struct Restored {
    /// Its mask takes in the fills, and leaves out what is marked as lost and not filled.
    pub flat: Flat,
    pub inferred: Mask,
    pub conjectured: Mask,
    /// Whether even the surviving cloth is no longer in its own colours.
    pub is_recoloured: bool,
    pub metres_per_pixel: Option<f64>,
}

impl Footprint for Restored {
    fn bytes(&self) -> usize {
        self.flat.picture.bytes() + self.flat.mask.bytes() + self.inferred.bytes() + self.conjectured.bytes()
    }
}

impl Restored {
    pub fn surviving(&self) -> Mask {
        self.flat.mask.without(&self.inferred).without(&self.conjectured)
    }
}

/// It changes whenever any record of restoring does.
pub fn stamp(snapshot: &Snapshot) -> u64 {
    snapshot.stamp::<Filling>()
        ^ snapshot.stamp::<Colouring>().rotate_left(21)
        ^ snapshot.stamp::<Repeat>().rotate_left(42)
}

/// A hash of everything that a capture's restored picture is made from.
pub fn key(snapshot: &Snapshot, id: Id<Capture>, recipe: &Recipe) -> Digest {
    let filling = filling_of(snapshot, id, recipe).map(|(_, filling)| (&filling.marked, &filling.fill));
    let (colouring, scale) = (colouring_of(snapshot, id), snapshot.get(id).map(|capture| capture.scale));
    Digest::of_value(&(recipe.basis(), filling, colouring.map(|(_, one)| (&one.evening, &one.dyes)), scale))
}

/// In the pixels of [`Recipe::flat`]. Where nothing has been restored, it is that picture.
pub fn restored(work: &Work, id: Id<Capture>) -> Result<Arc<Restored>> {
    let recipe = flat::recipe(&work.snapshot, id)?;
    work.cache.get_or_make(&key(&work.snapshot, id, &recipe), || {
        let mut restored = as_found(work, id)?;
        filling::apply(work, id, &recipe, &mut restored)?;
        colouring::apply(&work.snapshot, id, &mut restored);
        Ok(restored)
    })
}

/// With nothing filled or recoloured, and without what is marked as lost.
pub fn as_found(work: &Work, id: Id<Capture>) -> Result<Restored> {
    let mut flat = flat::recipe(&work.snapshot, id)?.flat(work)?;
    if let Some(marked) = marked(work, id)? {
        flat.mask = flat.mask.without(&marked).into();
    }
    let metres_per_pixel = scale::metres_per_unit(work.get(id)?).map(|unit| unit * flat.units_per_pixel);
    let none = nothing_of(&flat.picture);
    Ok(Restored { flat, inferred: none.clone(), conjectured: none, is_recoloured: false, metres_per_pixel })
}

fn nothing_of(picture: &Picture) -> Mask {
    Mask::empty(picture.width(), picture.height())
}

fn stored_line(line: &[Point2<f64>]) -> Vec<[f64; 2]> {
    line.iter().map(|&at| at.into()).collect()
}
