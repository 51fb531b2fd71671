//! The Find tab: the catalogue, and one fragment large, with the tools that prepare, measure and mark it.

mod catalogue;
mod gallery;
mod imaging;
mod likeness;
mod marks;
mod photograph;
mod record;
mod restoring;
mod scale;
mod scan;
mod stroke;
mod study;
mod threads;
mod tiles;
mod tool;
mod unfolding;
mod weave;

use selvedge_project::records::{Capture, Find, Fragment};
use selvedge_project::{Id, Snapshot};
use selvedge_workflow::exhibit::Contents;
use selvedge_workflow::{captures, group, input, wording};

use crate::egui::{self, Key, Modifiers, Ui};
use crate::session::Session;
use crate::tabs::exhibit;
use crate::{theme, widgets};

/// What the right-hand panel is about.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Page {
    #[default]
    Prepare,
    Weave,
    Marks,
    Unfold,
    Restore,
    Imaging,
    Record,
}

#[derive(Default)]
pub struct FindTab {
    catalogue: catalogue::CatalogueView,
    /// Whether the middle shows one fragment, and not all of them.
    is_close_up: bool,
    is_tabled: bool,
    page: Page,
    tool: tool::ToolState,
    scan: scan::ScanView,
    photograph: photograph::PhotographView,
    study: study::Study,
    imaging: imaging::ImagingPage,
    restoring: restoring::RestoringPage,
    unfolding: unfolding::UnfoldingPage,
}

impl FindTab {
    pub fn show(&mut self, ui: &mut Ui, session: &mut Session) {
        let snapshot = session.snapshot();
        let listed = self.catalogue.listed(&snapshot);
        widgets::left_panel(ui, "find", |ui| self.list(ui, session, &listed));
        let looked_at = looked_at(session, &snapshot);
        self.tool.follow(looked_at);
        self.study.follow(looked_at.map(|(id, _)| (id, self.page)));
        widgets::right_panel(ui, "find", |ui| match looked_at {
            Some((id, capture)) => self.panel(ui, session, id, capture),
            None => record::several_or_none(ui, session),
        });
        widgets::middle(ui, |ui| match looked_at.filter(|_| self.is_close_up) {
            Some((id, capture)) => self.close_up(ui, session, id, capture),
            None => self.is_close_up = self.overview(ui, session, &listed),
        });
        self.keys(ui, session, &listed);
    }

    fn panel(&mut self, ui: &mut Ui, session: &mut Session, id: Id<Capture>, capture: &Capture) {
        session.text_field(ui, "Name", capture.fragment, |fragment| &mut fragment.name);
        for row in [
            &[Page::Prepare, Page::Weave, Page::Marks, Page::Record][..],
            &[Page::Unfold, Page::Restore, Page::Imaging],
        ] {
            let pages = row.iter().map(|&page| (page, format!("{page:?}")));
            if ui.horizontal(|ui| widgets::switch(ui, &mut self.page, pages)).inner {
                self.is_close_up |= !matches!(self.page, Page::Prepare | Page::Record);
            }
        }
        if self.page != Page::Record {
            record::captures(ui, session, id, capture);
        }
        match self.page {
            Page::Prepare => {
                record::one_capture(ui, session, id, capture);
                self.is_close_up |= scale::one(ui, session, id, capture, &mut self.tool);
                self.is_close_up |= match captures::is_scan(capture) {
                    true => self.scan.panel(ui, session, id, capture),
                    false => self.photograph.panel(ui, session, id, capture),
                };
            }
            Page::Weave => {
                self.is_close_up |= weave::panel(ui, session, id, capture, &mut self.study);
                likeness::panel(ui, session, capture.fragment);
            }
            Page::Marks => {
                self.is_close_up |= marks::panel(ui, session, id, &mut self.study);
            }
            Page::Unfold => self.unfolding.panel(ui, session, id, capture),
            Page::Restore => self.restoring.panel(ui, session, id, capture),
            Page::Imaging => self.imaging.panel(ui, session, id, capture),
            Page::Record => record::catalogue_entry(ui, session, capture.fragment),
        }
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
        self.groups(ui, session, &snapshot);
        let search = egui::TextEdit::singleline(&mut self.catalogue.query.words).hint_text("Search");
        ui.add(search.desired_width(f32::INFINITY))
            .widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::TextEdit, true, "Search"));
        egui::ScrollArea::vertical().auto_shrink(false).show_rows(ui, 24.0, listed.len(), |ui, rows| {
            for (id, fragment) in listed[rows].iter().filter_map(|&id| Some((id, snapshot.get(id)?))) {
                let (is_selected, detail) =
                    (session.selection.fragments.contains(&id), egui::RichText::new(&fragment.inventory_number).weak());
                if widgets::list_item(ui, is_selected, &fragment.name, detail).clicked() {
                    session.selection.click(id, ui.input(|input| input.modifiers), listed);
                    self.is_close_up = true;
                }
            }
        });
    }

    fn groups(&mut self, ui: &mut Ui, session: &mut Session, snapshot: &Snapshot) {
        let count = snapshot.all::<Fragment>().count();
        let button = widgets::wide_button(ui, count > 1, "Group by cloth");
        if button
            .on_hover_text("Measures every weave, and sorts the fragments by weave, texture, colour, context and date")
            .clicked()
        {
            session.start_edit("Grouping", |work| Ok(group::group(work)?.edit));
        }
        let (groups, chosen) = (group::groups(snapshot), &mut self.catalogue.query.group);
        chosen.take_if(|chosen| groups.is_empty() || chosen.is_some_and(|group| group >= groups.len()));
        if groups.is_empty() {
            return;
        }
        let strays = count - groups.iter().map(Vec::len).sum::<usize>();
        let cloths = groups.iter().enumerate().map(|(at, group)| (Some(Some(at)), group::name_of(at), group.len()));
        let all = std::iter::once((None, "All".to_owned(), count))
            .chain(cloths)
            .chain((strays > 0).then(|| (Some(None), "Strays".into(), strays)));
        egui::ScrollArea::vertical().id_salt("groups").max_height(190.0).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            for (group, name, count) in all {
                if widgets::list_item(ui, *chosen == group, &name, count.to_string()).clicked() {
                    (*chosen, self.is_close_up) = (group, false);
                }
            }
        });
        if self.catalogue.is_grouping_out_of_date {
            widgets::verdict(ui, theme::CAUTION, "The find has changed since it was grouped.");
        }
        ui.separator();
    }

    /// Returns whether a fragment was opened.
    fn overview(&mut self, ui: &mut Ui, session: &mut Session, listed: &[Id<Fragment>]) -> bool {
        let snapshot = session.snapshot();
        if snapshot.all::<Fragment>().next().is_none() {
            let advice = "Drop scans or photographs here, or a whole folder of them.";
            widgets::empty(ui, "No fragments yet", advice, Some("Choose files…")).then(|| session.ask_for_files());
            return false;
        }
        widgets::toolbar(ui, "find", |ui| {
            widgets::switch(ui, &mut self.is_tabled, [(false, "Pictures"), (true, "Catalogue")]);
            ui.label(wording::count(listed.len(), "fragment"));
            if self.catalogue.is_narrowed() && ui.button("Show all").clicked() {
                self.catalogue.query = Default::default();
            }
            ui.separator();
            if ui
                .button("Import a list…")
                .on_hover_text("A museum's CSV or spreadsheet. Its rows are matched by name")
                .clicked()
            {
                session.ask_to_open(
                    "Import a list",
                    &[("Lists", selvedge_formats::list::EXTENSIONS.to_vec())],
                    Session::open_files,
                );
            }
            if ui
                .add_enabled(!listed.is_empty(), egui::Button::new("Export as CSV…"))
                .on_hover_text("The fragments that are listed")
                .clicked()
            {
                let name = format!("{} catalogue.csv", input::stem_of(snapshot.path()));
                exhibit::ask_to_export(session, &[("CSV", vec!["csv"])], &name, Contents::of(&snapshot, listed, None));
            }
        });
        if self.is_tabled { self.catalogue.show(ui, session, listed) } else { gallery::show(ui, session, listed) }
    }

    fn close_up(&mut self, ui: &mut Ui, session: &mut Session, id: Id<Capture>, capture: &Capture) {
        widgets::toolbar(ui, "find", |ui| {
            self.is_close_up = !ui.button("All fragments").on_hover_text("Esc").clicked();
            ui.separator();
            match self.page {
                Page::Prepare | Page::Record => self.tool.buttons(ui, capture),
                Page::Weave | Page::Marks => self.study.buttons(ui, self.page),
                Page::Unfold => self.unfolding.buttons(ui),
                Page::Restore => self.restoring.buttons(ui),
                Page::Imaging => self.imaging.buttons(ui),
            }
        });
        match self.page {
            Page::Weave | Page::Marks => self.study.show(ui, session, id, capture, self.page),
            Page::Unfold => self.unfolding.show(ui, session, id, capture),
            Page::Restore => self.restoring.show(ui, session, id, capture),
            Page::Imaging => self.imaging.show(ui, session, id, capture),
            _ if captures::is_scan(capture) => self.scan.show(ui, session, id, capture, &mut self.tool),
            _ => self.photograph.show(ui, session, id, capture, &mut self.tool),
        }
    }

    /// Returns whether there was anything to put down.
    fn put_down(&mut self) -> bool {
        self.tool.put_down()
            || self.study.put_down()
            || self.unfolding.put_down()
            || self.restoring.put_down()
            || self.imaging.put_down()
    }

    fn keys(&mut self, ui: &Ui, session: &mut Session, listed: &[Id<Fragment>]) {
        if widgets::is_pressed(ui, Modifiers::NONE, Key::Escape) && !self.put_down() {
            self.is_close_up = false;
        }
        if widgets::is_pressed(ui, Modifiers::COMMAND, Key::A) {
            session.selection.fragments = listed.to_vec();
        }
        // On the other pages, Delete is for what has been drawn on the fragment.
        let is_about_fragments =
            matches!(self.page, Page::Prepare | Page::Weave | Page::Record) || session.selection.fragments.len() != 1;
        if is_about_fragments && widgets::is_pressed(ui, Modifiers::NONE, Key::Delete) {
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
