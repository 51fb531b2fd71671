//! One suggestion in the ranked list: its picture, its likelihood and its reasons.

use selvedge_project::records;
use selvedge_workflow::table::{Join, reasons};

use super::ranked::Offer;
use super::scene::Scene;
use super::{LightTable, ghost};
use crate::egui::{self, FontId, Rect, Sense, Stroke, StrokeKind, Ui, vec2};
use crate::session::Session;
use crate::tabs::thumbnail;
use crate::theme;

pub(super) const CARD_HEIGHT: f32 = 92.0;

impl LightTable {
    pub(super) fn card(&mut self, ui: &mut Ui, session: &mut Session, scene: &Scene, at: usize, offer: &Offer) {
        let (table, join, is_current) = (&scene.table, &offer.join, self.ranked.at == Some(at));
        let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), CARD_HEIGHT), Sense::click());
        let names = format!("{} and {}", table.name(join.a), table.name(join.b));
        response.widget_info(|| {
            egui::WidgetInfo::selected(
                egui::WidgetType::Button,
                true,
                is_current,
                format!("Suggestion {}: {names}", at + 1),
            )
        });
        if response.clicked() {
            self.ranked.step_to(at);
        } else if is_current && std::mem::take(&mut self.ranked.has_stepped[1]) {
            response.scroll_to_me(None);
        }
        if !ui.is_rect_visible(rect) {
            return;
        }
        let picture = Rect::from_min_size(rect.min, egui::Vec2::splat(CARD_HEIGHT));
        ui.painter().rect_filled(rect, 5.0, theme::CARD);
        ui.painter().rect_filled(picture, 5.0, theme::STAGE);
        match table.form {
            records::Form::Flat => self.paint_flat_pair(ui, scene, join, picture.shrink(3.0)),
            records::Form::Solid => super::solids::paint_pair(ui, session, scene, join, picture.shrink(3.0)),
        }
        let line = |row: f32| rect.with_min_x(picture.right() + 7.0).shrink2(vec2(0.0, 4.0)).translate(vec2(0.0, row));
        theme::paint_line(ui.painter(), line(0.0), &short_names(ui, scene, join, line(0.0).width()), 14.0, theme::TEXT);
        let kind = if offer.in_line.is_some() {
            ", in line and apart"
        } else if offer.is_kept {
            ", kept for later"
        } else {
            ""
        };
        theme::paint_line(
            ui.painter(),
            line(18.0),
            &format!("{}{kind}", reasons::likelihood(join.probability)),
            13.0,
            ghost::colour_of(join.probability),
        );
        let all = reasons::of(join, table.form);
        // What speaks most against it is never the one that is left out.
        let brief = all.iter().take(2).chain(all.iter().skip(2).rfind(|reason| !reason.0).or(all.get(2)));
        for (row, (is_for, words)) in (0_u8..).zip(brief) {
            theme::paint_line(
                ui.painter(),
                line(37.0 + 15.0 * f32::from(row)),
                words,
                12.0,
                if *is_for { theme::FAINT } else { theme::FAULT },
            );
        }
        if is_current || response.hovered() {
            ui.painter().rect_stroke(
                rect,
                5.0,
                Stroke::new(2.0, if is_current { theme::MARK } else { theme::FAINT }),
                StrokeKind::Inside,
            );
        }
        let reasons =
            all.iter().map(|(is_for, words)| format!("\n{}: {words}", if *is_for { "For" } else { "Against" }));
        response.on_hover_text(format!("{names}{}", reasons.collect::<String>()));
    }
}

/// The second has whatever room the first leaves.
fn short_names(ui: &Ui, scene: &Scene, join: &Join, width: f32) -> String {
    let wide = |text: &str| ui.painter().layout_no_wrap(text.into(), FontId::proportional(14.0), theme::TEXT).size().x;
    let ([a, b], room) = ([join.a, join.b].map(|piece| scene.table.name(piece)), width - wide(" and ") - 3.0);
    let first = thumbnail::short_name(ui.painter(), [a, b], 14.0, (room - wide(b)).max(room / 2.0));
    format!("{first} and {}", thumbnail::short_name(ui.painter(), [b, a], 14.0, room - wide(&first)))
}
