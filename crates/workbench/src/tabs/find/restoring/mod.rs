//! The Restore page: filling losses, the repeat, fading and dyes.

mod colours;
mod filling;
mod pen;
mod picture;
mod repeat;

use selvedge_project::Id;
use selvedge_project::records::Capture;
use selvedge_workflow::restore::{self, FillOptions, Look, Losses};
use selvedge_workflow::{flat, wording};

use self::pen::{Hand, Pen};
use self::picture::{Shown, Subject};
use crate::egui::{self, Ui};
use crate::session::{Done, Session};
use crate::view::{CanvasView, Ruler};
use crate::widgets;

use super::tiles;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum View {
    Original,
    #[default]
    Restored,
    Evidence,
}

/// What the panel is about.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Part {
    #[default]
    Losses,
    Repeat,
    Colours,
}

#[derive(Default)]
pub struct RestoringPage {
    canvas: CanvasView,
    capture: Option<Id<Capture>>,
    part: Part,
    view: View,
    /// Whether the middle shows the repeat carried beyond the fragment.
    is_carried: bool,
    hand: Hand,
    losses: Losses,
    options: FillOptions,
}

impl RestoringPage {
    /// The right-hand panel.
    pub fn panel(&mut self, ui: &mut Ui, session: &mut Session, id: Id<Capture>, capture: &Capture) {
        if self.capture.replace(id) != Some(id) {
            self.is_carried = false;
            self.put_down();
        }
        let Ok(recipe) = flat::recipe(&session.snapshot(), id) else {
            return widgets::remark(ui, "Losses are filled on the flat cloth. Lay this scan flat first.");
        };
        let shown = Shown::fetch(session, Subject::Restored(id)).value;
        ui.separator();
        let parts = [Part::Losses, Part::Repeat, Part::Colours].map(|part| (part, format!("{part:?}")));
        ui.horizontal(|ui| widgets::switch(ui, &mut self.part, parts));
        ui.separator();
        match self.part {
            Part::Losses => self.filling(ui, session, (id, &recipe), shown.as_deref()),
            Part::Repeat => self.repeat(ui, session, (id, &recipe), shown.and_then(|shown| shown.metres_per_pixel)),
            Part::Colours => colours::panel(ui, session, id),
        }
        ui.separator();
        let export = widgets::wide_button(ui, true, "Export the restored picture…");
        if export.on_hover_text("With a second picture beside it, which shows what is evidence").clicked() {
            let (subject, name) = (self.restored(session, id), format!("{} restored.png", capture.name));
            session.ask_to_save("Export", &[("Picture", vec!["png", "tif"])], &name, move |session, path| {
                session.start("Exporting", move |work| {
                    restore::write(work, &path, &*subject.picture(work)?)?;
                    let companion = restore::companion_of(&path);
                    Ok(Done::default().saying(format!("Exported {} and {}", path.display(), companion.display())))
                });
            });
        }
    }

    fn restored(&self, session: &Session, id: Id<Capture>) -> Subject {
        let piece = || restore::piece_under(&session.snapshot(), id, session.selection.reconstruction);
        if self.is_carried { piece().map_or(Subject::Round(id), Subject::Piece) } else { Subject::Restored(id) }
    }

    /// The tools over the middle.
    pub fn buttons(&mut self, ui: &mut Ui) {
        let views = [View::Original, View::Restored, View::Evidence].map(|view| (view, format!("{view:?}")));
        widgets::switch(ui, &mut self.view, views);
        ui.separator();
        if let Some(pen) = widgets::choice(ui, &self.hand.pen, Pen::NAMED) {
            self.take_up(pen);
        }
    }

    fn take_up(&mut self, pen: Pen) {
        self.hand.take_up(pen);
        self.is_carried &= pen == Pen::Down;
    }

    pub fn show(&mut self, ui: &mut Ui, session: &mut Session, id: Id<Capture>, capture: &Capture) {
        let Ok(recipe) = flat::recipe(&session.snapshot(), id) else {
            widgets::empty(ui, "This scan is not laid flat", "Lay it flat on the Unfold page first.", None);
            return;
        };
        let subject = if self.view == View::Original { Subject::AsFound(id) } else { self.restored(session, id) };
        let fetched = Shown::fetch(session, subject);
        let Some(shown) = fetched.value else {
            let title = if fetched.error.is_some() { "Nothing to show" } else { "Loading…" };
            let way_back = fetched.error.as_ref().filter(|_| self.is_carried).map(|_| "Back to the fragment");
            self.is_carried &= !widgets::empty(ui, title, fetched.error.as_deref().unwrap_or(""), way_back);
            return;
        };
        widgets::toolbar(ui, "instructions", |ui| match self.hand.pen {
            Pen::Down if shown.is_recoloured => drop(ui.label(format!("{}, not in its own colours", capture.name))),
            Pen::Down => drop(ui.label(&capture.name)),
            _ => self.hand.instructions(ui, session, id),
        });
        self.canvas.leaves_dragging = self.hand.pen.brush().is_some();
        let extent = tiles::extent_of(shown.size.0, shown.size.1);
        let canvas = self.canvas.show(ui, "Restored picture", egui::Id::new((id, shown.size)), extent);
        let look = if self.view == View::Evidence { Look::Evidence } else { Look::Colours };
        let is_current = subject.paint(&canvas, session, look, extent);
        if matches!(subject, Subject::AsFound(_) | Subject::Restored(_)) {
            if self.hand.pen != Pen::Down || self.view != View::Restored {
                pen::paint_guides(&canvas, &session.snapshot(), (id, &recipe), &shown);
            }
            self.hand.work_on(&canvas, session, id, is_current);
        }
        if look == Look::Evidence {
            shown.paint_legend(&canvas);
        } else if shown.shares[1] + shown.shares[2] > 0.0 {
            let filled = wording::percent(shown.shares[1] + shown.shares[2]);
            picture::paint_note(&canvas, 0, &format!("{filled} of this is filled in"), crate::theme::CAUTION);
        }
        canvas.finish(Ruler(shown.metres_per_pixel));
    }

    /// Returns whether there was anything to put down.
    pub fn put_down(&mut self) -> bool {
        let was_in_hand = self.hand.pen != Pen::Down;
        self.hand.take_up(Pen::Down);
        was_in_hand
    }
}
