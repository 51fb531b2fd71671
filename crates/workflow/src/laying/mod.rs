//! Fragments on the garment.

use selvedge_pattern::Pattern;
use selvedge_project::records::Reconstruction;
use selvedge_project::{Edit, Id};

/// Keeps fragments on the cloth that they lay on, when the pattern of the garment at `index` changes.
pub fn follow_pattern(
    _edit: &mut Edit,
    _rival: Id<Reconstruction>,
    _index: usize,
    _before: &Pattern,
    _after: &Pattern,
) {
}

/// Keeps fragments on their garments when those are reordered or removed. `now_at` takes a garment's old index.
pub fn follow_garments(_edit: &mut Edit, _rival: Id<Reconstruction>, _now_at: impl Fn(usize) -> Option<usize>) {}

pub(crate) fn copy_into(_edit: &mut Edit, _from: Id<Reconstruction>, _to: Id<Reconstruction>) {}
