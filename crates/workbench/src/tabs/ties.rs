//! Ties between fragments, for the tabs that show them.

use selvedge_project::Id;
use selvedge_project::records::{Arrangement, Fragment, TieKind};
use selvedge_workflow::{ties, wording};

use crate::egui::{CollapsingHeader, TextStyle, TextWrapMode, Ui, WidgetText};
use crate::session::Session;
use crate::widgets;

/// Offers to tie the first selected fragment to the others.
pub fn menu(ui: &mut Ui, session: &mut Session, arrangement: Arrangement) {
    let (snapshot, selected) = (session.snapshot(), session.selection.fragments.clone());
    let name = |id: &Id<Fragment>| snapshot.get(*id).map(|fragment| fragment.name.clone()).unwrap_or_default();
    let [first, others @ ..] = &selected[..] else { return };
    let others = if let [only] = others { name(only) } else { wording::count(others.len(), "other") };
    widgets::wide_menu(ui, "Say how they go together", |ui| {
        for kind in ties::KINDS {
            if ui.button(format!("{} {} {others}", name(first), ties::words(kind))).clicked() {
                // What cloth a thing is made of is true of the find, whatever the reconstruction.
                let is_of_find = matches!(kind, TieKind::BelongsWith | TieKind::NotWith);
                session.apply(ties::tie(&snapshot, &selected, kind, arrangement.filter(|_| !is_of_find), ""));
            }
        }
    });
}

/// Those that bear on any of these fragments, each with its note and a way of withdrawing it.
pub fn list(ui: &mut Ui, session: &mut Session, fragments: &[Id<Fragment>], arrangement: Arrangement) {
    let snapshot = session.snapshot();
    let own = ties::holding_in(&snapshot, arrangement)
        .filter(|(_, tie)| fragments.contains(&tie.a) || fragments.contains(&tie.b));
    for (index, (id, tie)) in own.enumerate() {
        if index == 0 {
            widgets::section(ui, "Ties");
        }
        let sentence = ties::sentence(&snapshot, tie);
        heading(ui, &sentence).id_salt(id).show(ui, |ui| {
            session.text_field(ui, "Note", id, |tie| &mut tie.note);
            if widgets::wide_button(ui, true, "Withdraw the tie").clicked() {
                session.edit(format!("Withdraw: {sentence}"), |edit| edit.remove(id));
            }
        });
    }
}

/// Its title wraps. egui's own does not, and long names would make the panel too wide.
pub fn heading(ui: &Ui, title: impl Into<WidgetText>) -> CollapsingHeader {
    let width = ui.available_width() - ui.spacing().indent - 2.0 * ui.spacing().button_padding.x;
    CollapsingHeader::new(title.into().into_galley(ui, Some(TextWrapMode::Wrap), width, TextStyle::Button))
}
