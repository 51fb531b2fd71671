//! What visitors are told.

use selvedge_project::records::{Exhibit, Find, Fragment};
use selvedge_project::{Edit, Id, Snapshot};

use crate::input;

/// What an export may say that is otherwise kept from the public.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Disclosure {
    /// Where in the excavation each fragment lay.
    pub findspots: bool,
    /// The notes on the find, its fragments and its reconstructions.
    pub notes: bool,
}

/// Of the find or of one fragment, as it was typed.
pub fn typed_label(snapshot: &Snapshot, fragment: Option<Id<Fragment>>) -> Exhibit {
    let stored = snapshot.find(|label: &Exhibit| label.fragment == fragment);
    stored.map_or_else(|| Exhibit { fragment, ..Exhibit::default() }, |(_, label)| label.clone())
}

/// As [`typed_label`], with a title even where none was typed.
pub fn label(snapshot: &Snapshot, fragment: Option<Id<Fragment>>) -> Exhibit {
    let typed = typed_label(snapshot, fragment);
    let name = match fragment {
        Some(id) => snapshot.get(id).map(|fragment| fragment.name.clone()),
        None => snapshot.all::<Find>().next().map(|(_, find)| find.title.clone()),
    };
    let titles =
        [Some(typed.title.clone()), name, snapshot.path().extension().map(|_| input::stem_of(snapshot.path()))];
    Exhibit { title: titles.into_iter().flatten().find(|title| !title.trim().is_empty()).unwrap_or_default(), ..typed }
}

/// Changes the label of the find or of one fragment, and makes one if there is none.
pub fn relabel(edit: &mut Edit, fragment: Option<Id<Fragment>>, change: impl FnOnce(&mut Exhibit)) {
    let snapshot = edit.preview();
    let mut label = typed_label(&snapshot, fragment);
    change(&mut label);
    edit.put_or_insert(snapshot.find(|label: &Exhibit| label.fragment == fragment).map(|(id, _)| id), label);
}
