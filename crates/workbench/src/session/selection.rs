use selvedge_project::records::{Capture, Fragment, Reconstruction};
use selvedge_project::{Id, Snapshot};

use crate::egui::Modifiers;

/// Shared by all the tabs.
#[derive(Clone, Default)]
pub struct Selection {
    /// In the order that they were picked.
    pub fragments: Vec<Id<Fragment>>,
    /// The one being looked at, where the fragment has several.
    pub capture: Option<Id<Capture>>,
    /// The Table tab registers overlapping scans, and does not join fragments.
    pub is_registering: bool,
    /// `None` only while there are none.
    pub reconstruction: Option<Id<Reconstruction>>,
}

impl Selection {
    /// As in a file manager: Ctrl adds or takes away, and Shift takes the run from the last pick, in the order `listed`.
    pub fn click(&mut self, fragment: Id<Fragment>, modifiers: Modifiers, listed: &[Id<Fragment>]) {
        let place = |wanted: &Id<Fragment>| listed.iter().position(|id| id == wanted);
        match self.fragments.last().and_then(place).zip(place(&fragment)) {
            Some((from, to)) if modifiers.shift => {
                let run = listed[from.min(to)..=from.max(to)].iter().filter(|id| !self.fragments.contains(id));
                self.fragments.extend(run.copied().collect::<Vec<_>>());
            }
            _ if modifiers.command => self.toggle(fragment),
            _ => self.fragments = vec![fragment],
        }
    }

    pub fn toggle(&mut self, fragment: Id<Fragment>) {
        match self.fragments.iter().position(|&id| id == fragment) {
            Some(at) => drop(self.fragments.remove(at)),
            None => self.fragments.push(fragment),
        }
    }

    pub(super) fn keep_what_exists(&mut self, snapshot: &Snapshot) {
        self.fragments.retain(|&id| snapshot.get(id).is_some());
        let first = || snapshot.all::<Reconstruction>().next().map(|(id, _)| id);
        self.reconstruction = self.reconstruction.filter(|&id| snapshot.get(id).is_some()).or_else(first);
    }
}
