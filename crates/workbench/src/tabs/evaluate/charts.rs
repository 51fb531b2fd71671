//! Painting charts.

use selvedge_workflow::evaluate::charts::{Bar, BarChart, LineChart};
use selvedge_workflow::evaluate::words::whole_percent;

use crate::egui::{self, Align2, Color32, FontId, Rect, Sense, Stroke, Ui, pos2, vec2};
use crate::theme;

/// In less room than this, a bar's label goes above it.
const WIDE: f32 = 420.0;
const LABEL_WIDTH: f32 = 190.0;
const NOTE_WIDTH: f32 = 135.0;
const LETTERING: f32 = 13.0;

fn colour([red, green, blue]: [u8; 3]) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

pub fn bars(ui: &mut Ui, chart: &BarChart) {
    if !chart.bars.is_empty() {
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            chart.bars.iter().for_each(|one| bar(ui, one));
        });
        key(ui, &chart.key);
    }
}

fn bar(ui: &mut Ui, bar: &Bar) {
    let is_wide = ui.available_width() > WIDE;
    let (row, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), if is_wide { 18.0 } else { 30.0 }), Sense::hover());
    response.widget_info(|| {
        egui::WidgetInfo::labeled(egui::WidgetType::Label, true, format!("{}: {}", bar.label, bar.note))
    });
    let painter = ui.painter();
    let needed = painter.layout_no_wrap(bar.note.clone(), FontId::proportional(LETTERING), theme::FAINT).size().x + 2.0;
    let note_width = if is_wide { NOTE_WIDTH } else { needed.min(row.width() / 2.0) };
    let (label, note) =
        (row.with_min_x(row.left() + 12.0 * bar.indent.min(8) as f32), row.with_min_x(row.right() - note_width));
    let (label, track) = match is_wide {
        true => (
            label.with_max_x(row.left() + LABEL_WIDTH - 6.0),
            row.with_min_x(row.left() + LABEL_WIDTH).with_max_x(note.left() - 8.0).shrink2(vec2(0.0, 2.0)),
        ),
        false => (label.with_max_x(note.left() - 6.0), row.with_min_y(row.top() + 18.0).with_max_y(row.bottom() - 3.0)),
    };
    theme::paint_line(painter, label, &bar.label, LETTERING, theme::TEXT);
    theme::paint_line(painter, note, &bar.note, LETTERING, theme::FAINT);
    painter.rect_filled(track, 0.0, theme::CARD);
    let (mut left, mut pointed_at) = (track.left(), None);
    for stretch in &bar.stretches {
        let part = Rect::from_x_y_ranges(left..=left + track.width() * stretch.length as f32, track.y_range());
        painter.rect_filled(part.with_max_x((part.right() - 1.0).max(left)), 0.0, colour(stretch.colour));
        pointed_at =
            response.hover_pos().filter(|at| part.x_range().contains(at.x)).map(|_| &stretch.words).or(pointed_at);
        left = part.right();
    }
    if let Some(marker) = bar.marker {
        let mark = Rect::from_center_size(track.lerp_inside(vec2(marker as f32, 0.5)), vec2(3.0, track.height() + 3.0));
        painter.rect(mark, 0.0, Color32::WHITE, Stroke::new(1.0, Color32::BLACK), egui::StrokeKind::Outside);
    }
    response.on_hover_text_at_pointer(pointed_at.unwrap_or(&bar.label));
}

pub fn key(ui: &mut Ui, entries: &[(String, [u8; 3])]) {
    if entries.is_empty() {
        return;
    }
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = vec2(12.0, 0.0);
        for (name, tint) in entries {
            let galley = ui.painter().layout(
                name.clone(),
                FontId::proportional(12.0),
                theme::FAINT,
                ui.max_rect().width() - 16.0,
            );
            let (rect, _) = ui.allocate_exact_size(galley.size() + vec2(14.0, 0.0), Sense::hover());
            ui.painter().rect_filled(
                Rect::from_min_size(rect.min + vec2(0.0, 3.0), vec2(9.0, 9.0)),
                1.0,
                colour(*tint),
            );
            ui.painter().galley(rect.min + vec2(14.0, 0.0), galley, theme::FAINT);
        }
    });
}

pub fn lines(ui: &mut Ui, chart: &LineChart) {
    let (whole, _) = ui.allocate_exact_size(vec2(ui.available_width(), 230.0), Sense::hover());
    let plot = Rect::from_min_max(whole.min + vec2(40.0, 18.0), whole.max - vec2(18.0, 38.0));
    let (painter, (ticks, height_of)) = (ui.painter(), chart.scale());
    let x = |share: f64| plot.left() + plot.width() * share as f32;
    let y = |score: f64| plot.bottom() - plot.height() * height_of(score) as f32;
    let write = |at, anchor, text: &str| painter.text(at, anchor, text, FontId::proportional(12.0), theme::FAINT);
    for tick in ticks {
        painter.hline(plot.x_range(), y(tick), Stroke::new(1.0, theme::CARD));
        write(pos2(plot.left() - 6.0, y(tick)), Align2::RIGHT_CENTER, &whole_percent(tick));
    }
    for share in [0.0, 0.25, 0.5, 0.75, 1.0] {
        write(pos2(x(share), plot.bottom() + 4.0), Align2::CENTER_TOP, &whole_percent(share));
    }
    write(pos2(x(0.5), whole.bottom()), Align2::CENTER_BOTTOM, &chart.across);
    painter.vline(x(chart.now), plot.y_range(), Stroke::new(1.5, theme::TEXT));
    write(pos2(x(chart.now), plot.top() - 2.0), Align2::CENTER_BOTTOM, "now");
    if let Some(turning) = chart.turning {
        let ends = [plot.top(), plot.bottom()].map(|height| pos2(x(turning), height));
        painter.extend(egui::Shape::dashed_line(&ends, Stroke::new(1.0, theme::TEXT), 4.0, 3.0));
    }
    for line in &chart.lines {
        painter.line_segment(
            [pos2(x(0.0), y(line.ends[0])), pos2(x(1.0), y(line.ends[1]))],
            Stroke::new(2.5, colour(line.colour)),
        );
    }
    key(ui, &chart.key());
}
