//! A repeat, carried over a whole pattern piece.

use std::sync::Arc;

use image::RgbaImage;
use nalgebra::{Matrix3, Point2, Vector2, matrix};
use selvedge_imaging::{Mask, Picture, collage};
use selvedge_pattern::{Edge, Pattern, Piece, PieceId};
use selvedge_project::records::{Capture, Laying, Reconstruction, Repeat, Standing};
use selvedge_project::{Id, Snapshot};
use selvedge_restore::{Laid, carry};

use super::{Restored, repeat_of, restored};
use crate::flat::{self, Flat};
use crate::laying::{self, Dressing};
use crate::{Footprint, Result, Work, WorkError, outfit};

/// So many fragments' repeats are tried on a piece.
const MOST_TRIED: usize = 3;
/// A fragment that lies on no garment is shown in a cloth this many times its width.
const ROUND_WIDTHS: f64 = 3.0;

/// A reconstruction, one of its garments counted from the innermost, and the id of a piece in that garment's pattern.
pub type PieceOf = (Id<Reconstruction>, usize, u32);

pub struct Carried {
    /// It covers the box round the piece's outline.
    pub picture: Picture,
    pub pixel_from_piece: Matrix3<f64>,
    /// Inferred where a fragment on the piece shows the repeat, and conjectured where it is borrowed from another piece.
    pub standing: Standing,
}

impl Footprint for Option<Arc<Carried>> {
    fn bytes(&self) -> usize {
        self.as_ref().map_or(0, |carried| carried.picture.bytes())
    }
}

/// What of a fragment survives on one piece.
struct Patch {
    restored: Arc<Restored>,
    cloth: Mask,
    pixel_from_own: Matrix3<f64>,
}

impl Patch {
    fn new(work: &Work, id: Id<Capture>, part: &laying::Part, pixel_from_piece: &Matrix3<f64>) -> Result<Self> {
        let restored = restored(work, id)?;
        let (width, height) = restored.flat.picture.dimensions();
        let cloth = restored.surviving().intersection(&Mask::within(width, height, &part.triangles));
        Ok(Self { restored, cloth, pixel_from_own: pixel_from_piece * part.piece_from_pixels })
    }

    fn laid(&self) -> Laid<'_> {
        Laid { picture: &self.restored.flat.picture, cloth: &self.cloth, whole_from_own: self.pixel_from_own }
    }
}

fn field_of(repeat: &Repeat) -> Option<[Vector2<f64>; 2]> {
    <[[f64; 2]; 2]>::try_from(&repeat.steps[..]).ok().map(|steps| steps.map(Vector2::from))
}

fn with_pattern<T>(
    work: &Work,
    rival: Id<Reconstruction>,
    garment: usize,
    look: impl FnOnce(&Pattern) -> T,
) -> Result<T> {
    let garment = outfit::of(&work.snapshot, rival)?.1.garments.get(garment).ok_or(WorkError::Gone)?;
    Ok(look(outfit::draft(work, garment)?.pattern()))
}

fn dressing(work: &Work, rival: Id<Reconstruction>) -> Result<Arc<Dressing>> {
    work.cache.get_or_make(&Dressing::key(&work.snapshot, rival), || Dressing::of(work, rival))
}

/// The repeat of the fragments on a piece, in phase with each of them. A piece with none borrows from the rest of its
/// garment, along the grain. `outline` is in the piece's coordinates. `None` where no fragment there shows a repeat.
pub fn carried(
    work: &Work,
    rival: Id<Reconstruction>,
    garment: usize,
    piece: u32,
    outline: &[Point2<f64>],
    longest_px: u32,
) -> Result<Option<Arc<Carried>>> {
    let corners = outline.iter().map(|&at| (at, at)).reduce(|a, b| (a.0.inf(&b.0), a.1.sup(&b.1)));
    let has_repeats = work.snapshot.all::<Repeat>().any(|(_, repeat)| repeat.is_carried && field_of(repeat).is_some());
    let Some((low, high)) = corners.filter(|(low, high)| has_repeats && (high - low).min() > 0.0) else {
        return Ok(None);
    };
    let key =
        (Dressing::key(&work.snapshot, rival), super::stamp(&work.snapshot), garment, piece, low, high, longest_px);
    let made = work.cache.get_or_make(&key, || {
        let zoom = f64::from(longest_px.max(1)) / (high - low).max();
        let size = (high - low).map(|side| ((side * zoom).ceil() as u32).clamp(1, longest_px.max(1)));
        let pixel_from_piece = matrix![zoom, 0.0, -zoom * low.x - 0.5; 0.0, -zoom, zoom * high.y - 0.5; 0.0, 0.0, 1.0];
        Ok(carry_over(work, (rival, garment, piece), pixel_from_piece, (size.x, size.y))?.map(Arc::new))
    })?;
    Ok(Option::clone(&made))
}

fn patches_on(work: &Work, (rival, garment, piece): PieceOf, pixel_from_piece: &Matrix3<f64>) -> Result<Vec<Patch>> {
    let dressing = dressing(work, rival)?;
    let of_garment = dressing.laid.iter().filter(|laid| laid.garment == garment);
    let parts = of_garment.flat_map(|laid| laid.parts.iter().map(|part| (laid.fragment.capture, part)));
    parts
        .filter(|(_, part)| part.piece.0 == piece)
        .map(|(id, part)| Patch::new(work, id, part, pixel_from_piece))
        .collect()
}

fn carry_over(
    work: &Work,
    which: PieceOf,
    pixel_from_piece: Matrix3<f64>,
    size: (u32, u32),
) -> Result<Option<Carried>> {
    let ((rival, garment, piece), dressing) = (which, dressing(work, which.0)?);
    let mut sources = Vec::new();
    for laid in dressing.laid.iter().filter(|laid| laid.garment == garment) {
        let recipe = laid.fragment.recipe.as_ref();
        let repeat = recipe.and_then(|recipe| repeat_of(&work.snapshot, laid.fragment.capture, recipe));
        let Some(((_, repeat), part)) = repeat.filter(|(_, repeat)| repeat.is_carried).zip(laid.parts.first()) else {
            continue;
        };
        // One on the piece itself comes first, then one that a person gave, then the clearest and largest.
        let merit = (
            part.piece.0 == piece,
            repeat.agreement.is_none(),
            repeat.agreement.unwrap_or(1.0).powi(2) * laid.area_m2.sqrt(),
        );
        sources.extend(field_of(repeat).map(|steps| (merit, laid.fragment.capture, part, steps)));
    }
    sources.sort_by(|a, b| b.0.partial_cmp(&a.0).unwrap_or(std::cmp::Ordering::Equal));

    let patches = patches_on(work, which, &pixel_from_piece)?;
    let fragments: Vec<_> = patches.iter().map(Patch::laid).collect();
    for (_, capture, part, steps) in sources.into_iter().take(MOST_TRIED) {
        work.progress.check()?;
        let turn = with_pattern(work, rival, garment, |pattern| {
            let grain = |id: PieceId| pattern.pieces.iter().find(|one| one.id == id).map_or(0.0, |one| one.grain);
            Matrix3::new_rotation(grain(PieceId(piece)) - grain(part.piece))
        })?;
        let source = Patch::new(work, capture, part, &(pixel_from_piece * turn))?;
        if let Some(carrying) = carry(&source.laid(), steps, &fragments, size) {
            let standing = if carrying.is_seen { Standing::Inferred } else { Standing::Conjectured };
            return Ok(Some(Carried { picture: carrying.picture, pixel_from_piece, standing }));
        }
    }
    Ok(None)
}

/// The piece that the capture's fragment lies on: in the preferred reconstruction if it lies on one there.
pub fn piece_under(snapshot: &Snapshot, id: Id<Capture>, preferred: Option<Id<Reconstruction>>) -> Option<PieceOf> {
    let fragment = snapshot.get(id)?.fragment;
    let layings = snapshot.all::<Laying>().map(|(_, laying)| laying).filter(|laying| laying.fragment == fragment);
    let laying = layings.min_by_key(|laying| Some(laying.reconstruction) != preferred)?;
    Some((laying.reconstruction, laying.garment, laying.piece))
}

/// The piece in its own outline: the surviving fragments, and round them the repeat.
pub fn whole_piece(work: &Work, which: PieceOf, longest_px: u32) -> Result<Restored> {
    let (rival, garment, id) = which;
    let piece = with_pattern(work, rival, garment, |pattern| {
        pattern.pieces.iter().find(|one| one.id.0 == id).map(Piece::whole)
    })?;
    let piece = piece.ok_or(WorkError::Gone)?;
    let outline = piece.outline_points();
    let carried = carried(work, rival, garment, id, &outline, longest_px)?.ok_or_else(|| {
        WorkError::about(
            &piece.name,
            "no repeat can be carried over it. Find or set one that runs two ways, on a fragment that lies there",
        )
    })?;
    let Carried { picture, pixel_from_piece, standing } = &*carried;
    let ring = |edges: &Vec<Edge>| -> Vec<_> {
        edges
            .iter()
            .flat_map(|edge| edge.track().points().to_vec())
            .map(|at| pixel_from_piece.transform_point(&at))
            .collect()
    };
    let rings: Vec<_> = std::iter::once(&piece.outline).chain(&piece.holes).map(ring).collect();
    let extent = Mask::within(picture.width(), picture.height(), &rings);
    let patches = patches_on(work, which, pixel_from_piece)?;
    Ok(with_patches(picture.clone(), extent, &patches, *standing, Some(pixel_from_piece.m11.recip())))
}

/// The fragment in the middle of a larger cloth of its own repeat.
pub fn carried_round(work: &Work, id: Id<Capture>, longest_px: u32) -> Result<Restored> {
    let (name, recipe, restored) = (&work.get(id)?.name, flat::recipe(&work.snapshot, id)?, restored(work, id)?);
    let steps = repeat_of(&work.snapshot, id, &recipe).and_then(|(_, repeat)| field_of(repeat));
    let steps = steps.ok_or_else(|| WorkError::about(name, "find or set a repeat that runs two ways first"))?;
    let (cloth, metres_per_pixel) = (restored.surviving(), restored.metres_per_pixel);
    let frame = cloth.bounds().ok_or_else(|| WorkError::about(name, "all of it is marked as lost"))?;
    let zoom = (f64::from(longest_px) / (ROUND_WIDTHS * f64::from(frame.width.max(frame.height)))).min(1.0);
    let size = Vector2::new(frame.width, frame.height).cast::<f64>();
    let corner = frame.corners()[0].coords - size * (ROUND_WIDTHS - 1.0) / 2.0;
    let patch = Patch { restored, cloth, pixel_from_own: Matrix3::new_scaling(zoom).prepend_translation(&-corner) };
    let [width, height] = [size.x, size.y].map(|side| (side * ROUND_WIDTHS * zoom).ceil() as u32);
    let carrying = carry(&patch.laid(), steps, &[patch.laid()], (width, height));
    let carrying = carrying.ok_or_else(|| {
        WorkError::about(name, "its cloth does not follow that repeat, or too little of one survives")
    })?;
    let metres_per_pixel = metres_per_pixel.map(|metres| metres / zoom);
    Ok(with_patches(carrying.picture, Mask::full(width, height), &[patch], Standing::Inferred, metres_per_pixel))
}

fn with_patches(
    mut picture: Picture,
    extent: Mask,
    patches: &[Patch],
    standing: Standing,
    metres_per_pixel: Option<f64>,
) -> Restored {
    let mut canvas = RgbaImage::new(picture.width(), picture.height());
    for patch in patches {
        collage::paste(&mut canvas, (&patch.restored.flat.picture, &patch.cloth), &patch.pixel_from_own);
    }
    let (pasted, surviving) = collage::parted(canvas);
    surviving.pixels().for_each(|at| picture[at] = pasted[at]);
    let (rest, none) = (extent.without(&surviving), super::nothing_of(&picture));
    let (inferred, conjectured) = if standing == Standing::Inferred { (rest, none) } else { (none, rest) };
    let is_recoloured = patches.iter().any(|patch| patch.restored.is_recoloured);
    let flat = Flat { picture: picture.into(), mask: extent.into(), units_per_pixel: 1.0 };
    Restored { flat, inferred, conjectured, is_recoloured, metres_per_pixel }
}
