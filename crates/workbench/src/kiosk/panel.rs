//! The words and buttons beside the exhibit.

use selvedge_formats::scan::show::Label;

use super::Kiosk;
use crate::egui::{self, Button, Color32, Frame, Panel, RichText, Ui};
use crate::view::legend_of;
use crate::{theme, widgets};

const TEXT: f32 = 16.0;
/// Large enough for a finger.
const BUTTON_HEIGHT: f32 = 44.0;

impl Kiosk {
    pub(super) fn panel(&mut self, ui: &mut Ui) {
        let (piece, variant) = (self.piece.clone(), self.playback.variant(&self.piece.show));
        let show = &piece.show;
        Panel::bottom("credit").frame(Frame::NONE).resizable(false).show_separator_line(false).show(ui, |ui| {
            if button(ui, false, "Start again", 130.0) {
                self.reset();
            }
            facts(ui, &show.label);
        });
        widgets::scrolling(ui, |ui| {
            heading(ui, &show.label, 28.0);
            ui.add_space(12.0);
            if show.variants.len() > 1 {
                let letters: usize = show.variants.iter().map(|one| one.name.chars().count() + 4).sum();
                let room = ui.available_width() - ui.spacing().item_spacing.x * (show.variants.len() - 1) as f32;
                ui.horizontal(|ui| {
                    for (index, one) in show.variants.iter().enumerate() {
                        let width = room * (one.name.chars().count() + 4) as f32 / letters as f32;
                        if button(ui, index == variant, &one.name, width.floor()) {
                            self.playback.variant = Some(index);
                        }
                    }
                });
            }
            show.variants.get(variant).into_iter().for_each(|variant| legend_of(ui, variant, TEXT - 1.0));
            ui.add_space(12.0);
            for (index, animation) in show.animations.iter().enumerate() {
                if button(
                    ui,
                    self.playback.animation() == Some(index),
                    &format!("▶  {}", animation.name),
                    ui.available_width(),
                ) {
                    self.play(ui.ctx(), index);
                }
            }
            ui.add_space(12.0);
            if let Some(hotspot) = self.hotspot.map(|index| &show.hotspots[index]) {
                ui.separator();
                heading(ui, &hotspot.label, 21.0);
                facts(ui, &hotspot.label);
            } else if !show.hotspots.is_empty() {
                text(ui, "Touch a number on the cloth to read about that fragment.", TEXT - 1.0, theme::FAINT);
            }
        });
    }
}

fn text(ui: &mut Ui, words: &str, size: f32, colour: Color32) {
    if !words.is_empty() {
        ui.add(egui::Label::new(RichText::new(words).size(size).color(colour)).wrap());
    }
}

fn heading(ui: &mut Ui, label: &Label, size: f32) {
    text(ui, &label.title, size, Color32::WHITE);
    text(ui, &label.caption, TEXT, theme::TEXT);
}

fn facts(ui: &mut Ui, label: &Label) {
    label.facts().for_each(|(heading, fact)| text(ui, &format!("{heading}: {fact}"), TEXT - 2.0, theme::FAINT));
}

fn button(ui: &mut Ui, is_chosen: bool, label: &str, width: f32) -> bool {
    let button = Button::new(RichText::new(label).size(TEXT)).selected(is_chosen).truncate();
    ui.add_sized([width, BUTTON_HEIGHT], button).clicked()
}
