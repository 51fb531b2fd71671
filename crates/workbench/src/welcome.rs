use crate::egui::{self, Button, RichText, Ui, vec2};
use crate::session::{Lane, Session};
use crate::theme;

const WIDTH: f32 = 400.0;

pub fn show(ui: &mut Ui, session: &mut Session) {
    egui::CentralPanel::default_margins().show(ui, |ui| {
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.vertical_centered(|ui| {
                ui.add_space((ui.available_height() - 560.0).max(0.0) / 2.0);
                paint_emblem(ui);
                ui.label(RichText::new("Selvedge").size(38.0));
                ui.label(RichText::new("Rebuild archaeological garments from their fragments").weak());
                ui.add_space(22.0);
                ui.add_enabled_ui(!session.jobs.is_busy(Lane::Main), |ui| choices(ui, session));
            });
        });
    });
}

fn choices(ui: &mut Ui, session: &mut Session) {
    let choice = |label: &str| Button::new(RichText::new(label).size(16.0));
    if ui.add_sized([WIDTH, 40.0], choice("Open the sample").fill(theme::ACCENT)).clicked() {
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
    ui.add_space(4.0);
    ui.label(RichText::new("or drop scans, photographs, patterns or a folder on this window").weak());
    if !session.preferences.recent.is_empty() {
        ui.add_space(20.0);
        ui.label(RichText::new("Recent projects").strong());
    }
    for path in session.preferences.recent.clone() {
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        let folder = path.parent().and_then(|folder| folder.file_name()).unwrap_or_default().to_string_lossy();
        let button = Button::new(name).right_text(RichText::new(folder).weak()).frame_when_inactive(false).truncate();
        if ui.add_sized([WIDTH, 24.0], button).on_hover_text(path.display().to_string()).clicked() {
            session.open_files(vec![path]);
        }
    }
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
