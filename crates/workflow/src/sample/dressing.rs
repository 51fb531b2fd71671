//! What an expert would do with the sample's assemblies: mark their selvedges, and lay them on two rival patterns.

use std::f64::consts::FRAC_PI_2;

use nalgebra::{Matrix3, Point2, Vector2, vector};
use selvedge_pattern::{Draft, Evidence, Standing};
use selvedge_project::Id;
use selvedge_project::records::{MarkKind, Reconstruction};

use super::Unpublished;
use crate::drape::{self, Beginning};
use crate::flat::Anchors;
use crate::laying::{self, Bundle, Hold, fitted};
use crate::table::{Piece, Stock};
use crate::{Result, WorkError, marks, outfit, weave};

/// The body of the cross-shaped tunic, from hem to hem and from side to side. Its hems are the cloth's selvedges.
pub const CLOTH_M: Vector2<f64> = vector![1.34, 0.54];
pub const LINEN: [u8; 3] = [205, 180, 138];
/// An outline that keeps this near to the cloth's side, for this long, is a selvedge.
const SELVEDGE_M: [f64; 2] = [0.004, 0.05];
/// The gored tunic's body is this wide, and reaches this far down from the shoulder before its gores begin.
const GORED_BODY_M: [f64; 2] = [0.58, 0.53];

/// How one half of the cloth is taken to lie on a rival's first piece, and on what grounds.
type Account = (Matrix3<f64>, Standing, &'static str);

fn as_woven_to_shape(is_front: bool) -> Account {
    let piece_from_cloth = Matrix3::new_rotation(FRAC_PI_2).prepend_translation(&(-CLOTH_M / 2.0));
    match is_front {
        true => (piece_from_cloth, Standing::Inferred, "Its selvedge is the hem of a tunic that was woven sideways"),
        false => {
            (piece_from_cloth, Standing::Conjectured, "Nothing joins it to the rest, so it could be from either half")
        }
    }
}

fn as_cut_from_a_length(is_front: bool) -> Account {
    let [width, depth] = GORED_BODY_M;
    let in_front = Matrix3::new_translation(&vector![-width / 2.0, -depth - CLOTH_M.y / 4.0]);
    let behind = Matrix3::new_translation(&vector![width / 2.0 - CLOTH_M.x, 0.1]);
    (if is_front { in_front } else { behind }, Standing::Conjectured, "Its selvedge could be the side of a loom width")
}

pub fn add_rivals(sample: &mut Unpublished) -> Result<[Id<Reconstruction>; 2]> {
    for piece in Stock::of(&sample.work())?.pieces {
        mark(sample, &piece)?;
    }
    let fragments: Vec<_> = sample.project.snapshot().all().map(|(id, _)| id).collect();
    sample.step(|work| Ok(weave::measure(work, &fragments)?.edit))?;
    let cross = add_rival(sample, "Cross-shaped tunic", "egyptian-tunic", as_woven_to_shape)?;
    Ok([cross, add_rival(sample, "Gored tunic", "bocksten-tunic", as_cut_from_a_length)?])
}

/// Pixels of its flat picture, each with where it truly was on the cloth.
fn landmarks(sample: &Unpublished, piece: &Piece) -> Result<Vec<[Point2<f64>; 2]>> {
    let recipe = piece.recipe.as_ref().ok_or(WorkError::Gone)?;
    let file = sample.files.iter().find(|file| file.file == recipe.source.original.main).ok_or(WorkError::Gone)?;
    let anchors = Anchors::of(&sample.work(), recipe)?;
    Ok(file.landmarks.iter().map(|(anchor, on_cloth)| [anchors.pixel_of(anchor), *on_cloth]).collect())
}

fn mark(sample: &mut Unpublished, piece: &Piece) -> Result<()> {
    let in_metres: Vec<_> =
        landmarks(sample, piece)?.into_iter().map(|[pixel, place]| [pixel * piece.size(), place]).collect();
    let cloth_from_pixels = fitted(&in_metres).ok_or(WorkError::Gone)? * Matrix3::new_scaling(piece.size());
    let outline = piece.shape.rings.iter().flatten().map(|pixel| (*pixel, cloth_from_pixels.transform_point(pixel)));
    let mut along: Vec<_> = outline.filter(|(_, place)| place.x.min(CLOTH_M.x - place.x) < SELVEDGE_M[0]).collect();
    along.sort_by(|a, b| a.1.y.total_cmp(&b.1.y));
    match along[..] {
        [from, .., to] if to.1.y - from.1.y > SELVEDGE_M[1] => {
            sample.step(|work| Ok(marks::draw(work, piece.capture, MarkKind::Selvedge, &[from.0, to.0])?.0))
        }
        _ => Ok(()),
    }
}

fn add_rival(
    sample: &mut Unpublished,
    name: &str,
    template: &str,
    account: fn(bool) -> Account,
) -> Result<Id<Reconstruction>> {
    let draft = Draft::template(template).ok_or(WorkError::Gone)?;
    let (mut edit, rival) = outfit::wear(&sample.work(), None, &draft)?;
    edit.update(rival, |rival| rival.name = name.into());
    let linen = crate::fabric::named_or_usual(&sample.work(), name, Some("linen tabby"));
    edit.update(outfit::of(&edit.preview(), rival)?.0, |outfit| {
        outfit.garments[0].fabric = selvedge_project::records::Fabric { colour: LINEN, ..linen };
    });
    sample.step(|_| Ok(edit))?;
    lay_assemblies(sample, rival, draft.pattern().pieces[0].id, account)?;
    sample.step(|work| Ok(drape::drape(work, rival, Beginning::Afresh, None)?.edit))?;
    Ok(rival)
}

fn lay_assemblies(
    sample: &mut Unpublished,
    rival: Id<Reconstruction>,
    piece: selvedge_pattern::PieceId,
    account: fn(bool) -> Account,
) -> Result<()> {
    let table = laying::table_of(&sample.work(), rival)?;
    for group in &table.groups {
        let bundle = Bundle::of(&sample.work(), (rival, 0), table.items[group[0]].piece.fragment(), false)?;
        let mut pairs = Vec::new();
        for (member, bundle_from_pixels) in &bundle.members {
            let own = landmarks(sample, member)?.into_iter();
            pairs.extend(own.map(|[pixel, place]| [bundle_from_pixels.transform_point(&pixel), place]));
        }
        let cloth_from_bundle = fitted(&pairs).ok_or(WorkError::Gone)?;
        let (piece_from_cloth, standing, source) = account(cloth_from_bundle.m13 < CLOTH_M.x / 2.0);
        let hold = Hold { piece, piece_from_bundle: piece_from_cloth * cloth_from_bundle };
        sample.step(|work| Ok(bundle.lay(&work.snapshot, &hold)))?;
        let grounds = Evidence { standing, source: source.into() };
        sample.step(|work| Ok(laying::vouch(&work.snapshot, rival, &bundle.fragments(), &grounds)))?;
    }
    Ok(())
}
