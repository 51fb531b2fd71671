//! The page that shows while no project is open.

use selvedge_workflow::sample::{Recorded, SampleOptions, Wear};

use crate::egui::{self, Button, RichText, Ui, vec2};
use crate::session::{Lane, Session};
use crate::{theme, widgets};

const WIDTH: f32 = 400.0;

#[derive(Default)]
pub struct Welcome {
    /// What a practice find is to be like, while that is being chosen.
    order: Option<SampleOptions>,
}

impl Welcome {
    pub fn show(&mut self, ui: &mut Ui, session: &mut Session) {
        egui::CentralPanel::default_margins().show(ui, |ui| {
            egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                ui.vertical_centered(|ui| {
                    ui.add_space((ui.available_height() - 560.0).max(0.0) / 2.0);
                    paint_emblem(ui);
                    ui.label(RichText::new("Selvedge").size(38.0));
                    ui.label(RichText::new("Rebuild archaeological garments from their fragments").weak());
                    ui.add_space(22.0);
                    ui.add_enabled_ui(!session.jobs.is_busy(Lane::Main), |ui| match &self.order {
                        Some(_) => drop(self.order.take_if(|order| take_order(ui, session, order))),
                        None => self.choices(ui, session),
                    });
                });
            });
        });
    }

    fn choices(&mut self, ui: &mut Ui, session: &mut Session) {
        let choice = |label: &str| Button::new(RichText::new(label).size(16.0));
        if ui
            .add_sized([WIDTH, 40.0], choice("Open the sample").fill(theme::ACCENT))
            .on_hover_text("A generated tunic, worked through from fragments to exhibit. Each time makes a fresh copy")
            .clicked()
        {
            session.open_sample();
        }
        let others: [(_, fn(&mut Session)); 3] = [
            ("New project…", Session::ask_for_new_project),
            ("Open a project…", Session::ask_for_project),
            ("Begin with files…", Session::ask_for_files),
        ];
        for (label, run) in others {
            if ui.add_sized([WIDTH, 34.0], choice(label)).clicked() {
                run(session);
            }
        }
        if ui
            .add_sized([WIDTH, 34.0], choice("Make a practice find…"))
            .on_hover_text("Torn cloth whose answer is known")
            .clicked()
        {
            self.order = Some(SampleOptions::default());
        }
        ui.add_space(4.0);
        ui.label(RichText::new("or drop scans, photographs, patterns or a folder on this window").weak());
        if !session.preferences.recent.is_empty() {
            ui.add_space(20.0);
            ui.label(RichText::new("Recent projects").strong());
        }
        for path in session.preferences.recent.clone() {
            let name = path.file_stem().unwrap_or_default().to_string_lossy();
            let folder = path.parent().and_then(|folder| folder.file_name()).unwrap_or_default().to_string_lossy();
            let button =
                Button::new(name).right_text(RichText::new(folder).weak()).frame_when_inactive(false).truncate();
            if ui.add_sized([WIDTH, 24.0], button).on_hover_text(path.display().to_string()).clicked() {
                session.open_files(vec![path]);
            }
        }
    }
}

/// Returns whether the choosing is over.
fn take_order(ui: &mut Ui, session: &mut Session, order: &mut SampleOptions) -> bool {
    fn named<T: PartialEq + Clone, const N: usize>(ui: &mut Ui, name: &str, value: &mut T, all: [(&str, T); N]) {
        let shown = all.iter().find(|one| one.1 == *value).map_or("", |one| one.0);
        let chosen = widgets::pick(ui, name, value, shown, all.clone().map(|(label, one)| (one, label)));
        chosen.into_iter().for_each(|chosen| *value = chosen);
    }
    let form = |ui: &mut Ui| {
        widgets::section(ui, "A practice find");
        widgets::remark(
            ui,
            "Selvedge weaves a cloth and tears it up for you to join. The same seed gives the same find.",
        );
        let mut number =
            |name, value: f64, range, unit| widgets::number(ui, name, value, range, unit).unwrap_or(value).round();
        order.fragments = number("Fragments", order.fragments as f64, 1.0..=5000.0, "") as usize;
        order.cloths = number("Cloths", order.cloths as f64, 1.0..=100.0, "") as usize;
        order.missing = number("Lost", 100.0 * order.missing, 0.0..=80.0, "%") / 100.0;
        order.face_down = number("Face down", 100.0 * order.face_down, 0.0..=100.0, "%") / 100.0;
        order.seed = number("Seed", order.seed as f64, 0.0..=1e6, "") as u64;
        named(ui, "Wear", &mut order.wear, Wear::NAMED);
        named(ui, "Recorded as", &mut order.recorded, Recorded::NAMED);
        ui.add_space(8.0);
        let is_woven = widgets::main_button(ui, true, "Weave and tear it").clicked();
        let is_pictured = widgets::wide_button(ui, true, "Tear up a picture of mine…").clicked();
        let order = order.clone();
        if is_woven {
            session.open_practice_find(order);
        } else if is_pictured {
            session.ask_to_open(
                "The cloth",
                &[("Pictures", selvedge_formats::photo::EXTENSIONS.to_vec())],
                move |session, paths| {
                    session.open_practice_find(SampleOptions { picture: paths.into_iter().next(), ..order });
                },
            );
        }
        widgets::wide_button(ui, true, "Back").clicked() || is_woven || is_pictured
    };
    ui.allocate_ui_with_layout(vec2(WIDTH, 0.0), egui::Layout::top_down(egui::Align::Min), form).inner
}

/// A scrap of tabby.
fn paint_emblem(ui: &mut Ui) {
    const THREADS: usize = 5;
    const PITCH: f32 = 14.0;
    let (rect, _) = ui.allocate_exact_size(egui::Vec2::splat(PITCH * (THREADS + 1) as f32), egui::Sense::hover());
    for (column, row) in (0..THREADS * THREADS).map(|at| (at % THREADS, at / THREADS)) {
        let centre = rect.min + vec2(column as f32 + 1.0, row as f32 + 1.0) * PITCH;
        let (size, colour) = match (column + row) % 2 {
            0 => (vec2(9.0, 16.0), egui::Color32::from_rgb(214, 196, 160)),
            _ => (vec2(16.0, 9.0), egui::Color32::from_rgb(176, 82, 58)),
        };
        ui.painter().rect_filled(egui::Rect::from_center_size(centre, size), 3.0, colour);
    }
}
