//! Keeps fragments where they lay while the garments change under them.

use nalgebra::{Matrix3, Point2};
use selvedge_pattern::{Pattern, Piece, PieceId};
use selvedge_project::records::{Laying, Reconstruction};
use selvedge_project::{Edit, Id};

use super::fit::fitted;
use super::laid::{piece_from_pixels, set_way};
use super::of;

/// A piece whose corners all fit one motion to within this has been moved, and not reshaped.
const RIGID_M: f64 = 1e-5;

/// Keeps fragments on the cloth that they lay on, when the pattern of the garment at `index` changes.
pub(crate) fn follow_pattern(
    edit: &mut Edit,
    rival: Id<Reconstruction>,
    index: usize,
    before: &Pattern,
    after: &Pattern,
) {
    let (snapshot, before, after) = (edit.preview(), before.opened_out(), after.opened_out());
    for (id, laying) in of(&snapshot, rival).filter(|(_, laying)| laying.garment == index) {
        let Some(old) = before.piece(PieceId(laying.piece)) else { continue };
        let (same, middle) = (after.piece(old.id), Point2::from(laying.on_piece));
        // The parts of a piece that is cut keep its coordinates.
        let is_cut_off = old.covers(&middle) && same.is_none_or(|piece| !piece.covers(&middle));
        let heir =
            after.pieces.iter().find(|piece| is_cut_off && before.piece(piece.id).is_none() && piece.covers(&middle));
        match (same.and_then(|new| motion_between(old, new)), heir) {
            (Some(motion), _) if motion.is_identity(RIGID_M) && heir.is_none() => {}
            (Some(motion), None) => {
                edit.update(id, |laying| set_way(laying, (old.id, motion * piece_from_pixels(laying, 1.0))))
            }
            (_, Some(heir)) => edit.update(id, |laying| laying.piece = heir.id.0),
            (None, None) if same.is_none() => edit.remove(id),
            (None, None) => {}
        }
    }
}

/// `None` if the piece has changed its shape.
fn motion_between(old: &Piece, new: &Piece) -> Option<Matrix3<f64>> {
    let middle = |edge: &selvedge_pattern::Edge| edge.track().at(0.5);
    let pair =
        |edge: &selvedge_pattern::Edge| Some([middle(edge), middle(new.outline.iter().find(|its| its.id == edge.id)?)]);
    let pairs = old.outline.iter().map(pair).collect::<Option<Vec<_>>>().filter(|pairs| pairs.len() > 2)?;
    fitted(&pairs).filter(|motion| pairs.iter().all(|[from, to]| (motion.transform_point(from) - to).norm() < RIGID_M))
}

/// When the garment at `index` is taken off, its fragments go with it, and those over it keep theirs.
pub(crate) fn follow_removal(edit: &mut Edit, rival: Id<Reconstruction>, index: usize) {
    for (id, laying) in of(&edit.preview(), rival).filter(|(_, laying)| laying.garment >= index) {
        if laying.garment == index { edit.remove(id) } else { edit.update(id, |laying| laying.garment -= 1) }
    }
}

pub(crate) fn copy_into(edit: &mut Edit, from: Id<Reconstruction>, reconstruction: Id<Reconstruction>) {
    for (_, laying) in of(&edit.preview(), from) {
        edit.insert(Laying { reconstruction, ..laying.clone() });
    }
}
