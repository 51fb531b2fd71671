//! Flat pieces as the matchers need them. That is slow to make, so the project keeps it.

use selvedge_assemble::flat::{self, Back};
use selvedge_project::records::{Capture, Face, MarkKind, Role};

use super::solver::numbered;
use super::{Piece, Table};
use crate::error::About;
use crate::flat::Recipe;
use crate::{Result, Work, WorkError, captures, marks};

/// With the table's number of each. One that cannot be described is left out, with a warning.
pub(super) fn flat_pieces(work: &Work, table: &Table) -> Result<(Vec<usize>, Vec<flat::Piece>)> {
    let has_sizes = table.items.iter().any(|item| item.piece.size() != 1.0);
    let describe = |work: &Work, piece: &Piece| {
        let (name, recipe) = (&work.get(piece.capture)?.name, piece.recipe.as_ref().ok_or(WorkError::Gone)?);
        let drawn = marks::seen_from(work, piece.capture, recipe)?;
        let finished = drawn.into_iter().filter(|mark| matches!(mark.kind, MarkKind::Selvedge | MarkKind::Hem));
        let finished_edges: Vec<_> = finished.map(|mark| mark.points).collect();
        pictured(work, table, piece, recipe)?.with(has_sizes.then_some(piece.size()), &finished_edges).about(name)
    };
    Ok(numbered(work.each("Reading the edges", &table.items, |work, item| describe(work, &item.piece))?))
}

/// What its pictures alone say, which a new scale or a new mark does not change.
fn pictured(work: &Work, table: &Table, piece: &Piece, recipe: &Recipe) -> Result<flat::Piece> {
    let is_face_up = is_face_up(table, piece);
    let is_back = |one: &Capture| one.role == Role::Back && !captures::is_scan(one) && !is_face_up;
    let mut others = captures::of(&work.snapshot, piece.fragment()).into_iter().filter(|one| one.0 != piece.capture);
    let back = others.find(|(_, one)| is_back(one)).map(|(_, back)| Recipe::of_photograph(&back.source));
    let describe = || {
        let (view, heights) = (recipe.flat(work)?, recipe.heights(work)?);
        let back = back.as_ref().map(|back| back.flat(work)).transpose()?;
        let back = match &back {
            Some(back) => Back::Shown { picture: &back.picture, mask: &back.mask },
            None if is_face_up => Back::Never,
            None => Back::Alike,
        };
        let source = flat::Source { heights: heights.as_deref(), back, ..flat::Source::new(&view.picture, &view.mask) };
        Ok(flat::Piece::describe(&source).about(&work.get(piece.capture)?.name)?.to_bytes())
    };
    let inputs = (&piece.footing.basis, is_face_up, back.as_ref().map(Recipe::basis));
    work.recalled((&format!("edges {:?}", piece.capture), &inputs), flat::Piece::from_bytes, describe)
}

/// Whether the face that its picture shows is known to have been outermost.
pub(super) fn is_face_up(table: &Table, piece: &Piece) -> bool {
    let is_of_back = table.snapshot.get(piece.capture).is_some_and(|one| one.role == Role::Back);
    let shown = if is_of_back { Face::Back } else { Face::Front };
    table.snapshot.get(piece.fragment()).is_some_and(|fragment| fragment.outer_face == Some(shown))
}
