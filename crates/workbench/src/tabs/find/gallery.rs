use selvedge_project::Id;
use selvedge_project::records::Fragment;
use selvedge_workflow::{captures, scale, wording};

use crate::egui::{self, Label, Rect, RichText, Sense, Stroke, StrokeKind, Ui, vec2};
use crate::session::Session;
use crate::tabs::thumbnail;
use crate::{theme, widgets};

const CARD: egui::Vec2 = vec2(184.0, 208.0);
const GAP: f32 = 10.0;

/// Returns whether a fragment was opened.
pub fn show(ui: &mut Ui, session: &mut Session, listed: &[Id<Fragment>]) -> bool {
    if listed.is_empty() {
        return widgets::empty(ui, "Nothing matches", "The search looks in every column of the catalogue.", None);
    }
    let mut is_opened = false;
    egui::Frame::new().inner_margin(GAP).show(ui, |ui| {
        ui.spacing_mut().item_spacing = vec2(GAP, GAP);
        let columns = (((ui.available_width() + GAP) / (CARD.x + GAP)) as usize).max(1);
        egui::ScrollArea::vertical().auto_shrink(false).show_rows(
            ui,
            CARD.y,
            listed.len().div_ceil(columns),
            |ui, rows| {
                for row in listed.chunks(columns).skip(rows.start).take(rows.len()) {
                    ui.horizontal(|ui| row.iter().for_each(|&id| is_opened |= card(ui, session, id, listed)));
                }
            },
        );
    });
    is_opened
}

fn card(ui: &mut Ui, session: &mut Session, id: Id<Fragment>, listed: &[Id<Fragment>]) -> bool {
    let snapshot = session.snapshot();
    let (rect, response) = ui.allocate_exact_size(CARD, Sense::click());
    let all = captures::of(&snapshot, id);
    let (Some(fragment), Some(&(first_id, first))) = (snapshot.get(id), all.first()) else { return false };
    let is_selected = session.selection.fragments.contains(&id);
    response.widget_info(|| {
        egui::WidgetInfo::selected(egui::WidgetType::Button, true, is_selected, format!("Picture of {}", fragment.name))
    });

    let picture = rect.with_max_y(rect.max.y - 46.0);
    ui.painter().rect_filled(rect, 6.0, theme::CARD);
    ui.painter().rect_filled(picture, egui::CornerRadius { nw: 6, ne: 6, ..Default::default() }, theme::STAGE);
    thumbnail::of_capture(ui, session, first_id, &first.source, picture.shrink(6.0));
    if all.len() > 1 {
        theme::paint_tag(
            ui.painter(),
            picture.right_top() + vec2(-9.0, 7.0),
            egui::Align2::RIGHT_TOP,
            &wording::count(all.len(), "capture"),
            theme::TEXT,
        );
    }
    let size = match scale::metres_per_unit(first) {
        Some(metres_per_unit) => RichText::new(scale::size_at(&first.source, metres_per_unit)).weak(),
        None => RichText::new("Scale unknown").color(theme::CAUTION),
    };
    let fellow = listed.iter().find(|other| **other != id).and_then(|&other| snapshot.get(other));
    let names = [fragment.name.as_str(), fellow.map_or("", |fellow| &fellow.name)];
    let name =
        thumbnail::short_name(ui.painter(), names, egui::TextStyle::Body.resolve(ui.style()).size, CARD.x - 14.0);
    for (text, drop) in [(RichText::new(name), 4.0), (size.small(), 23.0)] {
        ui.place(
            Rect::from_min_size(picture.left_bottom() + vec2(6.0, drop), vec2(CARD.x - 12.0, 19.0)),
            Label::new(text).truncate(),
        );
    }
    if is_selected || response.hovered() {
        let colour = if is_selected { theme::MARK } else { theme::FAINT };
        ui.painter().rect_stroke(rect, 6.0, Stroke::new(2.0, colour), StrokeKind::Inside);
    }
    if response.clicked() {
        session.selection.click(id, ui.input(|input| input.modifiers), listed);
    }
    response
        .on_hover_text("Double-click to look closely. Ctrl-click or Shift-click to pick several, and Ctrl+A for all")
        .double_clicked()
}
