//! Laying fragments on the garment, in either view.

mod flat;
mod hand;
mod panel;
mod worn;

use std::sync::Arc;

use selvedge_project::Id;
use selvedge_project::records::Fragment;
use selvedge_workflow::laying::{self, Dressing, Laid};

pub(super) use flat::{Offsets, paint};
pub(super) use worn::{paint_doubt, props};

use super::Chosen;
use crate::session::Session;

/// How fragments are coloured.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Look {
    AsFound,
    /// By how well each one's place is known.
    Evidence,
}

#[derive(Default)]
pub(super) struct LayingTool {
    gesture: Option<hand::Gesture>,
    /// A fragment moves without those that are joined to it.
    is_alone: bool,
    is_free: bool,
}

/// `None` while it loads, and where nothing is laid.
fn dressing(session: &mut Session, chosen: &Chosen) -> Option<Arc<Dressing>> {
    let (snapshot, rival) = (session.snapshot(), chosen.rival);
    laying::of(&snapshot, rival).next()?;
    session.fetch(rival, Dressing::key(&snapshot, rival), move |work| Dressing::of(work, rival)).value
}

/// The first of the selected fragments that lies on the garment in hand.
fn selected<'a>(session: &Session, chosen: &Chosen, dressing: Option<&'a Dressing>) -> Option<&'a Laid> {
    let laid = |id: &Id<Fragment>| dressing?.laid.iter().find(|laid| laid.fragment.fragment() == *id);
    session.selection.fragments.iter().filter_map(laid).find(|laid| laid.garment == chosen.index)
}
