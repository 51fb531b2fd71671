//! What is recorded of the find, of a fragment and of its captures.

use selvedge_project::Id;
use selvedge_project::records::{Capture, Face, Find, Form, Fragment, Medium, Role};
use selvedge_workflow::unfolding::discard_correction;
use selvedge_workflow::{captures, input, table, weave, wording};

use crate::egui::{self, RichText, Ui};
use crate::session::Session;
use crate::tabs::{Tab, ties};
use crate::widgets;

pub fn captures(ui: &mut Ui, session: &mut Session, id: Id<Capture>, capture: &Capture) {
    let snapshot = session.snapshot();
    widgets::section(ui, "Captures");
    let all = captures::of(&snapshot, capture.fragment);
    for &(other_id, other) in &all {
        let kind = format!(
            "{} {}",
            captures::role_name(other.role),
            match captures::derivation(&other.source) {
                _ if captures::is_scan(other) => "scan",
                Some(_) => "picture, computed",
                None => "photograph",
            }
        );
        let kind = if matches!(other.role, Role::Front | Role::Whole | Role::Back) {
            kind
        } else {
            captures::role_name(other.role).to_owned()
        };
        let item = widgets::list_item(ui, other_id == id, &other.source.original.main, RichText::new(kind));
        if item.clicked() {
            session.selection.capture = Some(other_id);
        }
    }
}

pub fn one_capture(ui: &mut Ui, session: &mut Session, id: Id<Capture>, capture: &Capture) {
    let snapshot = session.snapshot();
    let all = captures::of(&snapshot, capture.fragment);
    let roles = [Role::Front, Role::Back, Role::Whole, Role::Micrograph].map(|role| (role, captures::role_name(role)));
    if let Some(role) = widgets::pick(ui, "It shows", &capture.role, captures::role_name(capture.role), roles) {
        session.edit(format!("Say what {} shows", capture.name), |edit| edit.update(id, |capture| capture.role = role));
    }
    widgets::wide_menu(ui, "Replace or remove", |ui| capture_menu(ui, session, id, all.len() > 1));
    if let Some(derivation) = captures::derivation(&capture.source) {
        widgets::remark(ui, format!("Note that {derivation}."));
    }
    if let Some(doubt) = &capture.source.doubt {
        widgets::verdict(ui, crate::theme::CAUTION, format!("To check: {doubt}"));
        if widgets::wide_button(ui, true, "I have checked it").clicked() {
            session.apply(captures::vouch_for(&snapshot, id));
        }
    }
    match capture.source.medium {
        Medium::Scan { vertices, triangles: 0, .. } => widgets::fact(ui, "Points", wording::grouped(vertices)),
        Medium::Scan { triangles, .. } => widgets::fact(ui, "Triangles", wording::grouped(triangles)),
        Medium::Photograph { width, height, .. } => widgets::fact(ui, "Pixels", format!("{width} × {height}")),
    }
}

fn capture_menu(ui: &mut Ui, session: &mut Session, id: Id<Capture>, has_others: bool) {
    if ui.button("Replace with a better one…").clicked() {
        session.ask_to_open("Replace the capture", &input::capture_kinds(), move |session, paths| {
            session.start_edit("Replacing", move |work| captures::replace(work, id, &paths[0]));
        });
    }
    if ui.add_enabled(has_others, egui::Button::new("Make it a fragment of its own")).clicked() {
        session.apply(captures::part(&session.snapshot(), id));
    }
    if ui.button("Remove it").clicked() {
        match session.snapshot().get(id).map(|capture| capture.role) {
            Some(Role::Corrected) => session.start_edit("Discarding", move |work| discard_correction(work, id)),
            _ => _ = session.apply(captures::remove(&session.snapshot(), id)),
        }
    }
}

pub fn catalogue_entry(ui: &mut Ui, session: &mut Session, id: Id<Fragment>) {
    widgets::section(ui, "Record");
    session.text_field(ui, "Inventory number", id, |fragment| &mut fragment.inventory_number);
    session.text_field(ui, "Context", id, |fragment| &mut fragment.context);
    session.text_field(ui, "Date", id, |fragment| &mut fragment.date);
    let snapshot = session.snapshot();
    let Some(fragment) = snapshot.get(id) else { return };
    if !fragment.date.is_empty() {
        let years = selvedge_formats::list::dates::years(&fragment.date);
        let year = |year: &i32| if *year < 0 { format!("{} BC", -year) } else { format!("AD {year}") };
        let read = years.map(|years| format!("Read as {} to {}.", year(years.start()), year(years.end())));
        widgets::remark(ui, read.unwrap_or("No years can be read from it, so grouping does not use it.".into()));
    }
    session.text_field(ui, "Fibre", id, |fragment| &mut fragment.fibre);
    session.text_field(ui, "Motifs, parted by commas", id, |fragment| &mut fragment.motifs);
    session.text_field(ui, "Notes", id, |fragment| &mut fragment.notes);
    ui.label(RichText::new("Worn outermost").small().weak());
    let current = session.snapshot().get(id).and_then(|fragment| fragment.outer_face);
    let faces = [(None, "Not known"), (Some(Face::Front), "Front"), (Some(Face::Back), "Back")];
    if let Some(face) = ui.horizontal(|ui| widgets::choice(ui, &current, faces)).inner {
        session.edit("Say which face was outermost", |edit| edit.update(id, |fragment| fragment.outer_face = face));
    }
    if captures::of(&snapshot, id).iter().any(|(_, capture)| captures::is_scan(capture)) {
        ui.label(RichText::new("How it joins others").small().weak());
        let forms = [(None, "Automatic"), (Some(Form::Flat), "As cloth"), (Some(Form::Solid), "As a solid")];
        if let Some(form) = ui.horizontal(|ui| widgets::choice(ui, &fragment.form, forms)).inner {
            session.apply(table::say_form(&snapshot, &[id], form));
        }
    }
    if !fragment.listed.is_empty() {
        widgets::section(ui, "From the museum's list");
    }
    for (heading, text) in &fragment.listed {
        ui.label(RichText::new(heading).small().weak());
        ui.add(egui::Label::new(text).wrap().selectable(true));
    }
    ties::list(ui, session, &[id], None);
}

pub fn several_or_none(ui: &mut Ui, session: &mut Session) {
    let (snapshot, selected) = (session.snapshot(), session.selection.fragments.clone());
    if selected.is_empty() {
        widgets::section(ui, "The find");
        match snapshot.all::<Find>().next() {
            Some((find, _)) => {
                session.text_field(ui, "Title", find, |find| &mut find.title);
                session.text_field(ui, "Notes", find, |find| &mut find.notes);
            }
            None if widgets::wide_button(ui, true, "Describe the find").clicked() => {
                session.edit("Describe the find", |edit| _ = edit.insert(Find::default()));
            }
            None => {}
        }
        return widgets::remark(ui, "Pick a fragment to see its record, prepare it, measure its weave and mark it.");
    }
    widgets::section(ui, &format!("{} selected", wording::count(selected.len(), "fragment")));
    let all: Vec<_> = snapshot.all::<Capture>().filter(|(_, capture)| selected.contains(&capture.fragment)).collect();
    if all.iter().filter(|(_, capture)| captures::is_scan(capture)).count() > 1
        && widgets::wide_button(ui, true, "Register them at the table").clicked()
    {
        (session.tab, session.selection.is_registering) = (Tab::Table, true);
    }
    if widgets::wide_button(ui, true, "Measure their weaves").clicked() {
        let fragments = selected.clone();
        session.start_edit("Measuring", move |work| Ok(weave::measure(work, &fragments)?.edit));
    }
    ties::menu(ui, session, None);
    if widgets::wide_button(ui, true, "Their fronts were outermost")
        .on_hover_text("Then they are not tried turned over")
        .clicked()
    {
        session.apply(captures::face_up(&snapshot, &selected));
    }
    if widgets::wide_button(ui, true, "These are one fragment")
        .on_hover_text("Such as its front and its back")
        .clicked()
    {
        session.apply(captures::unite(&snapshot, &selected));
    }
    if widgets::wide_button(ui, true, "Remove them").on_hover_text("Delete").clicked() {
        session.apply(captures::remove_fragments(&snapshot, &selected));
    }
    super::scale::batch(ui, session, &all);
}
