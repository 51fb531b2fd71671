//! Borrows fonts from the system, as and when a name needs a script that the built-in ones lack.

use std::collections::BTreeSet;
use std::thread::JoinHandle;

use selvedge_formats::fonts::{self, Face};

use crate::egui::epaint::text::{FontInsert, FontPriority, InsertFontFamily};
use crate::egui::{self, FontData, FontFamily, FontId, Shape};

/// The built-in fonts cover everything below this: Latin, Greek and Cyrillic.
const FIRST_UNCOVERED: char = '\u{500}';

#[derive(Default)]
pub struct Fonts {
    seen: BTreeSet<char>,
    unchecked: Vec<char>,
    search: Option<JoinHandle<Vec<(String, FontData)>>>,
}

impl egui::Plugin for Fonts {
    fn debug_name(&self) -> &'static str {
        "fonts"
    }

    fn on_end_pass(&mut self, ui: &mut egui::Ui) {
        for (name, data) in
            self.search.take_if(|search| search.is_finished()).and_then(|search| search.join().ok()).unwrap_or_default()
        {
            let family = InsertFontFamily { family: FontFamily::Proportional, priority: FontPriority::Lowest };
            ui.ctx().add_font(FontInsert::new(&name, data, vec![family]));
            ui.ctx().request_repaint();
        }
        if self.search.is_none() {
            let mut missing = std::mem::take(&mut self.unchecked);
            missing.retain(|&letter| !ui.ctx().fonts_mut(|fonts| fonts.has_glyph(&FontId::default(), letter)));
            self.search = (!missing.is_empty()).then(|| std::thread::spawn(|| faces_with(missing)));
        }
        if self.search.is_some() {
            ui.ctx().request_repaint();
        }
    }

    fn output_hook(&mut self, context: &egui::Context, output: &mut egui::FullOutput) {
        let texts = output
            .shapes
            .iter()
            .filter_map(|drawn| if let Shape::Text(text) = &drawn.shape { Some(text) } else { None });
        let letters = texts.flat_map(|text| text.galley.text().chars());
        self.unchecked.extend(letters.filter(|&letter| letter >= FIRST_UNCOVERED && self.seen.insert(letter)));
        if !self.unchecked.is_empty() {
            context.request_repaint();
        }
    }
}

fn faces_with(missing: Vec<char>) -> Vec<(String, FontData)> {
    let data = |face: Face| (face.name, FontData { index: face.index, ..FontData::from_owned(face.bytes) });
    fonts::faces_with(missing).into_iter().map(data).collect()
}
