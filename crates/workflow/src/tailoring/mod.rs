//! Making and altering a garment's pattern by hand.

mod cords;
mod dragging;
pub mod outline;
mod pointing;
mod sewing;
mod snap;
mod stroke;
pub mod tracing;

use nalgebra::Vector2;
use selvedge_pattern::{Draft, Edited, Evidence, Pattern, Piece, Pin, PinnedTo, Spot};
use selvedge_project::records::Reconstruction;
use selvedge_project::{Edit, Id};

pub use cords::{Cord, cords, lifted, lines_on_drape};
pub use dragging::Drag;
pub use pointing::{Aim, OnEdge, Part};
pub use sewing::Picked;
pub use snap::{Snapped, Snapping, typed_lengths};
pub use stroke::lines_of_stroke;

use crate::error::About;
use crate::{Result, Work, WorkError, outfit, sheet, wording};

/// A reconstruction, and one of its garments, counted from the innermost.
pub type Worn = (Id<Reconstruction>, usize);

/// A garment with no pieces yet, on `rival` or on a new reconstruction.
pub fn begin(work: &Work, rival: Option<Id<Reconstruction>>) -> Result<(Edit, Worn)> {
    let name = "New garment";
    let (edit, rival) = outfit::wear(work, rival, &Draft::of(&Pattern::new(name)).about(name)?)?;
    let outermost = outfit::of(&edit.preview(), rival)?.1.garments.len() - 1;
    Ok((edit, (rival, outermost)))
}

/// Writes a change to the pattern into `edit`, and gives back what the change does. The pieces stay where they lie on
/// the sheet, and formulas are kept wherever they can be.
pub fn alter<T>(work: &Work, edit: &mut Edit, worn: Worn, change: impl FnOnce(&mut Pattern) -> Edited<T>) -> Result<T> {
    let mut made = None;
    outfit::redraft(work, edit, worn.0, worn.1, |draft| {
        let (pattern, result) = held_still(draft.pattern()).edited(change).map_err(|error| error.to_string())?;
        made = Some(result);
        draft.revised(&pattern).map_err(|error| error.to_string())
    })?;
    made.ok_or(WorkError::Gone)
}

/// The pattern with each piece told where it lies now, so that a change to one does not move the others.
pub fn held_still(pattern: &Pattern) -> Pattern {
    let mut held = pattern.clone();
    held.pieces.iter_mut().zip(sheet::offsets(pattern)).for_each(|(piece, offset)| piece.on_sheet = Some(offset));
    held
}

/// Lays the pieces in rows again.
pub fn tidy(pattern: &mut Pattern) -> Edited {
    pattern.pieces.iter_mut().for_each(|piece| piece.on_sheet = None);
    Ok(())
}

/// Pieces that come to lie over one another are laid in rows again.
pub fn set_dimension(work: &Work, edit: &mut Edit, worn: Worn, name: &str, value: f64) -> Result<()> {
    let mut is_crowded = false;
    outfit::redraft(work, edit, worn.0, worn.1, |draft| {
        let changed = draft.with_dimensions([(name, value)]);
        changed.inspect(|changed| is_crowded = overlaps(changed.pattern()) > overlaps(draft.pattern()))
    })?;
    if is_crowded { alter(work, edit, worn, tidy) } else { Ok(()) }
}

pub fn vouch_for_dimension(work: &Work, edit: &mut Edit, worn: Worn, name: &str, evidence: Evidence) -> Result<()> {
    outfit::redraft(work, edit, worn.0, worn.1, |draft| Ok::<_, WorkError>(draft.with_evidence(name, evidence)))
}

/// Gives the pin's index.
pub fn add_pin(pattern: &mut Pattern, spot: Spot, to: PinnedTo) -> Edited<usize> {
    let name = wording::unused_name("pin", pattern.pins.iter().map(|pin| pin.name.as_str()));
    pattern.pins.push(Pin { name, spot, to });
    Ok(pattern.pins.len() - 1)
}

/// How many pairs of pieces have boxes that overlap on the sheet.
fn overlaps(pattern: &Pattern) -> usize {
    let laid = |(piece, offset): (&Piece, Vector2<f64>)| piece.whole().bounds().map(|corner| corner + offset);
    let boxes: Vec<_> = pattern.pieces.iter().zip(sheet::offsets(pattern)).map(laid).collect();
    let pairs = boxes.iter().enumerate().flat_map(|(index, one)| boxes[..index].iter().map(move |other| (one, other)));
    pairs.filter(|(one, other)| (one[1].inf(&other[1]) - one[0].sup(&other[0])).min() > 1e-3).count()
}
