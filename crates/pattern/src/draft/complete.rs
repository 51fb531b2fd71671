//! Completes a file as a person typed it: copies are filled in, and everything gets an id.

use super::DraftError;
use super::entries::{EdgeEntry, File, PieceEntry, Reference};
use crate::Ids;

/// Leaves room to go on counting, and to lay garments over one another.
const HIGHEST_ID: u32 = 1 << 28;
/// Copies let a small file ask for a great deal. The most elaborate garments have a few thousand points.
const MOST_POINTS: usize = 1_000_000;

pub(super) fn complete(file: &mut File) -> Result<(), DraftError> {
    fill_in_copies(&mut file.pieces)?;
    let last = file.last_id;
    let mut slots: Vec<_> =
        file.pieces.iter_mut().flat_map(id_slots).chain(file.seams.iter_mut().map(|s| &mut s.id)).collect();
    let mut ids = Ids { last: slots.iter().filter_map(|slot| **slot).fold(last, u32::max) };
    if ids.last > HIGHEST_ID {
        return Err(DraftError::entry("the pattern", format!("its ids must not exceed {HIGHEST_ID}")));
    }
    slots.iter_mut().filter(|slot| slot.is_none()).for_each(|slot| **slot = Some(ids.fresh()));
    file.last_id = ids.last;
    Ok(())
}

fn id_slots(piece: &mut PieceEntry) -> impl Iterator<Item = &mut Option<u32>> {
    let closed = piece.outline.iter_mut().chain(piece.holes.iter_mut().flatten()).map(|edge| &mut edge.id);
    let lips = piece.slits.iter_mut().flat_map(|slit| [&mut slit.id, &mut slit.right_id]);
    [&mut piece.id].into_iter().chain(closed).chain(lips)
}

fn fill_in_copies(pieces: &mut [PieceEntry]) -> Result<(), DraftError> {
    let mut points = 0;
    for index in 0..pieces.len() {
        let (earlier, [copy, ..]) = pieces.split_at_mut(index) else { continue };
        if let Some(reference) = copy.same_as.take() {
            let fault = |why| DraftError::entry(format!("piece \"{}\"", copy.name), why);
            if point_count(copy) > 0 {
                return Err(fault("it is the same as another piece, so it cannot have lines of its own".to_owned()));
            }
            let PieceEntry { outline, holes, slits, folds, marks, grain, .. } =
                find_piece(earlier, &reference).map_err(fault)?.clone();
            *copy =
                PieceEntry { outline, holes, slits, folds, marks, grain: copy.grain.take().or(grain), ..copy.clone() };
            id_slots(copy).skip(1).for_each(|slot| *slot = None);
        }
        points += point_count(copy);
        if points > MOST_POINTS {
            return Err(DraftError::entry("the pattern", format!("it has more than {MOST_POINTS} points")));
        }
    }
    Ok(())
}

fn point_count(piece: &PieceEntry) -> usize {
    let edges = piece.outline.iter().chain(piece.holes.iter().flatten()).chain(&piece.slits);
    let on_edges: usize = edges.map(|edge: &EdgeEntry| 1 + edge.through.len()).sum();
    on_edges + piece.folds.len() + piece.marks.iter().map(Vec::len).sum::<usize>()
}

pub(super) fn find_piece<'a>(pieces: &'a [PieceEntry], reference: &Reference) -> Result<&'a PieceEntry, String> {
    let found = pieces.iter().filter(|piece| match reference {
        Reference::Id(id) => piece.id == Some(*id),
        Reference::Name(name) => piece.name == *name,
    });
    only(found, "piece", reference)
}

pub(super) fn only<T>(mut found: impl Iterator<Item = T>, kind: &str, reference: &Reference) -> Result<T, String> {
    match (found.next(), found.next(), reference) {
        (Some(_), Some(_), Reference::Name(name)) => {
            Err(format!("more than one {kind} is named \"{name}\": give its id"))
        }
        (Some(one), ..) => Ok(one),
        (None, _, Reference::Name(name)) => Err(format!("there is no {kind} \"{name}\"")),
        (None, _, Reference::Id(id)) => Err(format!("there is no {kind} with the id {id}")),
    }
}
