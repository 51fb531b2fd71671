//! Rival arrangements of the same fragments.

use selvedge_project::records::{Arrangement, Join, JoinStanding, Place, Reconstruction, Tie};
use selvedge_project::{Edit, Id, Snapshot};

use crate::{Result, outfit};

/// The find's own, and then each reconstruction's.
pub fn arrangements(snapshot: &Snapshot) -> Vec<Arrangement> {
    std::iter::once(None).chain(snapshot.all::<Reconstruction>().map(|(id, _)| Some(id))).collect()
}

pub fn name_of(snapshot: &Snapshot, arrangement: Arrangement) -> &str {
    arrangement.and_then(|id| snapshot.get(id)).map_or("The find", |rival| &rival.name)
}

/// A new reconstruction, whose fragments begin as they lie in this arrangement.
pub fn branch(snapshot: &Snapshot, from: Arrangement) -> Result<(Edit, Id<Reconstruction>)> {
    if let Some(rival) = from {
        return outfit::branch(snapshot, rival);
    }
    let mut edit = Edit::new(snapshot, "Make a rival arrangement");
    let rival = outfit::add_reconstruction(&mut edit, "Rival arrangement");
    copy_into(snapshot, &mut edit, None, rival);
    Ok((edit, rival))
}

/// The find's own rejections and ties are not copied, since they hold for every rival.
pub(crate) fn copy_into(snapshot: &Snapshot, edit: &mut Edit, from: Arrangement, rival: Id<Reconstruction>) {
    let arrangement = Some(rival);
    for (_, place) in snapshot.all::<Place>().filter(|(_, place)| place.arrangement == from) {
        edit.insert(Place { arrangement, ..place.clone() });
    }
    let is_own = |join: &Join| join.arrangement == from && (from.is_some() || join.standing != JoinStanding::Rejected);
    for (_, join) in snapshot.all::<Join>().filter(|(_, join)| is_own(join)) {
        edit.insert(Join { arrangement, ..join.clone() });
    }
    for (_, tie) in snapshot.all::<Tie>().filter(|(_, tie)| from.is_some() && tie.reconstruction == from) {
        edit.insert(Tie { reconstruction: arrangement, ..tie.clone() });
    }
}

/// The reconstruction's own arrangement if it has one, and otherwise the find's.
pub(crate) fn arrangement_for(snapshot: &Snapshot, reconstruction: Option<Id<Reconstruction>>) -> Arrangement {
    reconstruction.filter(|_| snapshot.find(|place: &Place| place.arrangement == reconstruction).is_some())
}
