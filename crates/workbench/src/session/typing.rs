//! Text fields over the project. What is typed becomes one edit when the field is left, however it is left.

use selvedge_project::records::Kind;
use selvedge_project::{Edit, Id};

use super::Session;
use crate::egui::{self, TextEdit, Ui};

type Write = Box<dyn FnOnce(&mut Edit, String)>;

pub(super) struct Typing {
    field: egui::Id,
    text: String,
    summary: String,
    write: Write,
    was_focused_this_frame: bool,
}

impl Session {
    /// A labelled field for one of a record's texts.
    pub fn text_field<T: Kind>(&mut self, ui: &mut Ui, label: &str, id: Id<T>, part: fn(&mut T) -> &mut String) {
        let Some(mut record) = self.project.snapshot().get(id).cloned() else { return };
        let write = move |edit: &mut Edit, text| edit.update(id, |record| *part(record) = text);
        self.text_field_of(ui, label, id, part(&mut record), write);
    }

    /// A labelled field for any text of `subject`, which `write` puts into an edit. "Notes" and "Caption" get several lines.
    pub fn text_field_of(
        &mut self,
        ui: &mut Ui,
        label: &str,
        subject: impl std::hash::Hash + std::fmt::Debug,
        stored: &str,
        write: impl FnOnce(&mut Edit, String) + 'static,
    ) {
        let field = egui::Id::new((subject, label));
        let typed = self.typing.as_ref().filter(|typing| typing.field == field);
        let mut text = typed.map_or(stored, |typing| &typing.text).to_owned();
        let caption = ui.add(egui::Label::new(egui::RichText::new(label).small().weak()).sense(egui::Sense::CLICK));
        let editor = if ["Notes", "Caption"].contains(&label) {
            TextEdit::multiline(&mut text).desired_rows(2)
        } else {
            TextEdit::singleline(&mut text)
        };
        let response = ui.add(editor.id(field).desired_width(f32::INFINITY)).labelled_by(caption.id);
        if caption.clicked() {
            response.request_focus();
        }
        if response.changed() {
            if self.typing.as_ref().is_some_and(|typing| typing.field != field) {
                self.finish_typing();
            }
            let write = Box::new(write);
            let summary = format!("Change the {}", label.to_lowercase());
            self.typing = Some(Typing { field, text, summary, write, was_focused_this_frame: false });
        }
        if let Some(typing) = self.typing.as_mut().filter(|typing| typing.field == field) {
            typing.was_focused_this_frame = response.has_focus();
        }
    }

    pub(super) fn finish_typing(&mut self) {
        if let Some(Typing { text, summary, write, .. }) = self.typing.take() {
            self.edit(summary, |edit| write(edit, text));
        }
    }

    pub(super) fn finish_abandoned_typing(&mut self) {
        if self.typing.as_mut().is_some_and(|typing| !std::mem::take(&mut typing.was_focused_this_frame)) {
            self.finish_typing();
        }
    }
}
