//! The Find tab: the fragments, and one of them large, with the tools that prepare it.

mod gallery;
mod photograph;
mod record;
mod scale;
mod scan;
mod tiles;
mod tool;

use selvedge_project::records::{Capture, Find, Fragment};
use selvedge_project::{Id, Snapshot};
use selvedge_workflow::captures;

use crate::egui::{self, Key, Ui};
use crate::session::Session;
use crate::widgets;

#[derive(Default)]
pub struct FindTab {
    search: String,
    /// Whether the middle shows one fragment, and not the gallery.
    is_close_up: bool,
    tool: tool::ToolState,
    scan: scan::ScanView,
    photograph: photograph::PhotographView,
}

impl FindTab {
    pub fn show(&mut self, ui: &mut Ui, session: &mut Session) {
        let snapshot = session.snapshot();
        let listed = self.listed(&snapshot);
        widgets::left_panel(ui, "find", |ui| self.list(ui, session, &listed));
        let looked_at = looked_at(session, &snapshot);
        self.tool.follow(looked_at);
        widgets::right_panel(ui, "find", |ui| match looked_at {
            Some((id, capture)) => {
                record::one_fragment(ui, session, id, capture);
                self.is_close_up |= scale::one(ui, session, id, capture, &mut self.tool);
                self.is_close_up |= match captures::is_scan(capture) {
                    true => self.scan.panel(ui, session, id, capture),
                    false => self.photograph.panel(ui, session, id, capture),
                };
                record::catalogue_entry(ui, session, capture.fragment);
            }
            None => record::several_or_none(ui, session),
        });
        widgets::middle(ui, |ui| match looked_at.filter(|_| self.is_close_up) {
            Some((id, capture)) => self.close_up(ui, session, id, capture),
            None => self.is_close_up = gallery::show(ui, session, &listed),
        });
        self.keys(ui, session, &listed);
    }

    fn listed(&self, snapshot: &Snapshot) -> Vec<Id<Fragment>> {
        let wanted = self.search.trim().to_lowercase();
        let matches = |fragment: &Fragment| {
            let texts = [&fragment.name, &fragment.inventory_number, &fragment.context, &fragment.notes];
            wanted.is_empty() || texts.iter().any(|text| text.to_lowercase().contains(&wanted))
        };
        snapshot.all::<Fragment>().filter(|(_, fragment)| matches(fragment)).map(|(id, _)| id).collect()
    }

    fn list(&mut self, ui: &mut Ui, session: &mut Session, listed: &[Id<Fragment>]) {
        let snapshot = session.snapshot();
        let title = snapshot.all::<Find>().map(|(_, find)| find.title.as_str()).find(|title| !title.is_empty());
        widgets::section(ui, title.unwrap_or("Fragments"));
        if widgets::wide_button(ui, true, "Add files…")
            .on_hover_text("Or drop files and folders on the window")
            .clicked()
        {
            session.ask_for_files();
        }
        ui.add(egui::TextEdit::singleline(&mut self.search).hint_text("Search").desired_width(f32::INFINITY));
        egui::ScrollArea::vertical().auto_shrink(false).show_rows(ui, 24.0, listed.len(), |ui, rows| {
            for (id, fragment) in listed[rows].iter().filter_map(|&id| Some((id, snapshot.get(id)?))) {
                let is_selected = session.selection.fragments.contains(&id);
                let item = widgets::list_item(
                    ui,
                    is_selected,
                    &fragment.name,
                    egui::RichText::new(&fragment.inventory_number).weak(),
                );
                if item.clicked() {
                    session.selection.click(id, ui.input(|input| input.modifiers), listed);
                    self.is_close_up = true;
                }
            }
        });
    }

    fn close_up(&mut self, ui: &mut Ui, session: &mut Session, id: Id<Capture>, capture: &Capture) {
        let is_scan = captures::is_scan(capture);
        widgets::toolbar(ui, "find", |ui| {
            self.is_close_up = !ui.button("All fragments").on_hover_text("Esc").clicked();
            ui.separator();
            self.tool.buttons(ui, capture);
        });
        match is_scan {
            true => self.scan.show(ui, session, id, capture, &mut self.tool),
            false => self.photograph.show(ui, session, id, capture, &mut self.tool),
        }
    }

    fn keys(&mut self, ui: &Ui, session: &mut Session, listed: &[Id<Fragment>]) {
        if ui.ctx().egui_wants_keyboard_input() {
            return;
        }
        let is_pressed = |key| ui.input(|input| input.key_pressed(key));
        if is_pressed(Key::Escape) && !self.tool.put_down() {
            self.is_close_up = false;
        }
        if is_pressed(Key::A) && ui.input(|input| input.modifiers.command) {
            session.selection.fragments = listed.to_vec();
        }
        if is_pressed(Key::Delete) {
            session.apply(captures::remove_fragments(&session.snapshot(), &session.selection.fragments));
        }
    }
}

/// The capture to show, when exactly one fragment is selected.
fn looked_at<'a>(session: &Session, snapshot: &'a Snapshot) -> Option<(Id<Capture>, &'a Capture)> {
    let [fragment] = session.selection.fragments[..] else { return None };
    let all = captures::of(snapshot, fragment);
    all.iter().find(|(id, _)| Some(*id) == session.selection.capture).or(all.first()).copied()
}
