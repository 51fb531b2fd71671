//! Places on a garment that nobody has vouched for. A guess wins its rival nothing, and costs the others nothing.

use std::collections::{BTreeMap, BTreeSet};

use selvedge_project::records::{Fragment, Laying, Reconstruction, Standing};
use selvedge_project::{Id, Snapshot};

pub(super) fn conjectured(snapshot: &Snapshot) -> BTreeSet<Id<Laying>> {
    snapshot.all::<Laying>().filter(|(_, laying)| laying.standing == Standing::Conjectured).map(|(id, _)| id).collect()
}

/// Fragments that some rivals lay, all by conjecture, and others leave off. Nothing says that they belong to the garment,
/// so they are passed over for all. Where every rival lays one, how well it fits each is a fair test.
pub(super) fn passed_over(snapshot: &Snapshot) -> BTreeSet<Id<Fragment>> {
    let mut by_fragment: BTreeMap<_, Vec<&Laying>> = BTreeMap::new();
    snapshot.all::<Laying>().for_each(|(_, laying)| by_fragment.entry(laying.fragment).or_default().push(laying));
    let rivals = snapshot.all::<Reconstruction>().count();
    by_fragment.retain(|_, own| own.len() < rivals && own.iter().all(|one| one.standing == Standing::Conjectured));
    by_fragment.into_keys().collect()
}
