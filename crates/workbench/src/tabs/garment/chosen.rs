//! The garment in hand, and the ways in which it is changed.

use std::fmt::Debug;
use std::sync::Arc;

use selvedge_geometry::Progress;
use selvedge_pattern::{Draft, Edited, Pattern};
use selvedge_project::records::{Outfit, Reconstruction};
use selvedge_project::{Digest, Edit, Id, Snapshot};
use selvedge_workflow::sheet::Sheet;
use selvedge_workflow::tailoring::{self, Worn};
use selvedge_workflow::{Cache, Result, Work, drape, outfit};

use super::drape_if_wanted;
use crate::egui::{self, Ui};
use crate::session::{Done, Session};

/// The reconstruction in hand, and the garment of it whose pattern is shown.
pub(super) struct Chosen<'a> {
    pub rival: Id<Reconstruction>,
    pub outfit_id: Id<Outfit>,
    pub outfit: &'a Outfit,
    pub index: usize,
    /// `None` where there is no garment.
    pub draft: Option<Arc<Draft>>,
    pub sheet: Arc<Sheet>,
}

/// The pattern on show. It is read and changed between two frames, which takes a millisecond or two, so that a gesture
/// never meets the pattern as it was before the last one.
#[derive(Default)]
pub(super) struct Loaded {
    /// The garment's own pattern last, after those of the garments under it.
    of: Vec<Digest>,
    draft: Option<Arc<Draft>>,
    sheet: Arc<Sheet>,
}

fn work_on(snapshot: &Snapshot) -> Work {
    Work::new(snapshot, &Cache::default(), &Progress::default())
}

impl Loaded {
    pub fn choose<'a>(
        &mut self,
        session: &mut Session,
        snapshot: &'a Snapshot,
        garment: Option<usize>,
    ) -> Option<Chosen<'a>> {
        let rival = session.selection.reconstruction?;
        let (outfit_id, outfit) = outfit::of(snapshot, rival).ok()?;
        let index = garment.unwrap_or(usize::MAX).min(outfit.garments.len().saturating_sub(1));
        let of: Vec<_> = outfit.garments.iter().take(index + 1).map(|garment| garment.pattern.clone()).collect();
        if self.of != of {
            let work = work_on(snapshot);
            let sheet = Sheet::of(&work, outfit, index).map_err(|error| session.notices.error(error));
            let draft = outfit.garments.get(index).and_then(|garment| outfit::draft(&work, garment).ok());
            *self = Self { of, draft, sheet: sheet.unwrap_or_default().into() };
        }
        Some(Chosen { rival, outfit_id, outfit, index, draft: self.draft.clone(), sheet: self.sheet.clone() })
    }
}

impl Chosen<'_> {
    pub fn worn(&self) -> Worn {
        (self.rival, self.index)
    }

    pub fn pattern(&self) -> Option<&Pattern> {
        self.draft.as_deref().map(Draft::pattern)
    }

    pub fn change(&self, session: &mut Session, summary: impl Into<String>, change: impl FnOnce(&mut Outfit)) {
        if session.edit(summary, |edit| edit.update(self.outfit_id, change)) {
            drape_if_wanted(session, self.rival);
        }
    }

    /// For a change that takes work to make or to check.
    pub fn change_later(
        &self,
        session: &mut Session,
        summary: String,
        change: impl FnOnce(&Work, &mut Edit) -> Result<()> + Send + 'static,
    ) {
        let rival = self.rival;
        session.start("Changing the garment", move |work| {
            let mut edit = work.edit(summary);
            change(work, &mut edit)?;
            Ok(Done::from(edit).then(move |session| drape_if_wanted(session, rival)))
        });
    }

    /// Changes the pattern at once. `None` if that was refused, and then the user has been told why.
    pub fn alter<T>(
        &self,
        session: &mut Session,
        summary: impl Into<String>,
        change: impl FnOnce(&mut Pattern) -> Edited<T>,
    ) -> Option<T> {
        self.write(session, summary, |work, edit| tailoring::alter(work, edit, self.worn(), change))
    }

    pub fn write<T>(
        &self,
        session: &mut Session,
        summary: impl Into<String>,
        write: impl FnOnce(&Work, &mut Edit) -> Result<T>,
    ) -> Option<T> {
        let work = work_on(&session.snapshot());
        let mut edit = work.edit(summary);
        let made = write(&work, &mut edit).map_err(|error| session.notices.error(error)).ok()?;
        let is_applied = session.apply(edit);
        if is_applied && !drape::hangs(&session.snapshot(), self.rival) {
            drape_if_wanted(session, self.rival);
        }
        is_applied.then_some(made)
    }

    /// A field for a text in the pattern, by its label and whatever it is a text of.
    pub fn text_field(
        &self,
        ui: &mut Ui,
        session: &mut Session,
        field: (&str, impl Debug),
        stored: &str,
        set: impl FnOnce(&mut Pattern, String) -> Edited + 'static,
    ) {
        let worn = self.worn();
        self.typed(ui, session, field, stored, move |work, edit, text| {
            tailoring::alter(work, edit, worn, |pattern| set(pattern, text))
        });
    }

    /// Nothing comes of the typing if its subject has been deleted meanwhile.
    pub fn typed(
        &self,
        ui: &mut Ui,
        session: &mut Session,
        (label, subject): (&str, impl Debug),
        stored: &str,
        write: impl FnOnce(&Work, &mut Edit, String) -> Result<()> + 'static,
    ) {
        let field = egui::Id::new((self.worn(), format!("{subject:?}")));
        session
            .text_field_of(ui, label, field, stored, |edit, text| drop(write(&work_on(&edit.preview()), edit, text)));
    }
}
