//! Real fragments on a garment: laid on its pattern, and carried from there on to its drape.

mod bundle;
mod clues;
mod faults;
mod fit;
mod follow;
mod ground;
mod hold;
mod laid;
mod overlay;
mod region;
mod snap;
mod worn;

use selvedge_pattern::{Evidence, PieceId};
use selvedge_project::records::{Fragment, Laying, Reconstruction};
use selvedge_project::{Edit, Id, Snapshot};

pub use bundle::{Bundle, table_of};
pub use faults::{Faults, SLIGHT_OFFSET_M, SLIGHT_SHARE, SLIGHT_TURN_DEG};
pub(crate) use fit::fitted;
pub(crate) use follow::{copy_into, follow_pattern, follow_removal};
pub use hold::{Hold, Motion};
pub use laid::{Dressing, Laid, Part, main_rings};
pub(crate) use overlay::cut;
pub use region::Region;
pub use snap::Snap;
pub use worn::{LIFT_M, Worn};

use crate::{Result, Work, WorkError, evidence, outfit, wording};

pub fn of(snapshot: &Snapshot, rival: Id<Reconstruction>) -> impl Iterator<Item = (Id<Laying>, &Laying)> {
    snapshot.all::<Laying>().filter(move |(_, laying)| laying.reconstruction == rival)
}

fn among(snapshot: &Snapshot, rival: Id<Reconstruction>, fragments: &[Id<Fragment>]) -> Vec<Id<Laying>> {
    of(snapshot, rival).filter(|(_, laying)| fragments.contains(&laying.fragment)).map(|(id, _)| id).collect()
}

pub fn take_off(snapshot: &Snapshot, rival: Id<Reconstruction>, fragments: &[Id<Fragment>]) -> Edit {
    let mut edit = Edit::new(snapshot, "Take fragments off the garment");
    among(snapshot, rival, fragments).into_iter().for_each(|id| edit.remove(id));
    edit
}

/// Says how well these fragments' places are known.
pub fn vouch(snapshot: &Snapshot, rival: Id<Reconstruction>, fragments: &[Id<Fragment>], grounds: &Evidence) -> Edit {
    let mut edit = Edit::new(snapshot, format!("Mark a place on the garment as {}", grounds.standing.word()));
    edit.set_note(&grounds.source);
    for id in among(snapshot, rival, fragments) {
        edit.update(id, |laying| {
            (laying.standing, laying.source) = (evidence::record_of(grounds.standing), grounds.source.clone())
        });
    }
    edit
}

/// With its garment, counted from the innermost. Of several with one name, it is the outermost garment's first.
pub fn piece_named(work: &Work, rival: Id<Reconstruction>, name: &str) -> Result<(usize, PieceId)> {
    let mut names = Vec::new();
    for (index, garment) in outfit::of(&work.snapshot, rival)?.1.garments.iter().enumerate().rev() {
        for piece in &outfit::draft(work, garment)?.pattern().pieces {
            if piece.name == name {
                return Ok((index, piece.id));
            }
            names.push(piece.name.clone());
        }
    }
    Err(WorkError::about(
        &work.get(rival)?.name,
        format!("no piece is named \"{name}\"; it has {}", wording::some_of(&names, 20)),
    ))
}
