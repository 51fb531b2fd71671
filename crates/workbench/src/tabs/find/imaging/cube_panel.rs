//! The panel beside a cube. It offers what belongs to the picture that is shown.

use selvedge_project::Id;
use selvedge_project::records::{Capture, StainRemoval};
use selvedge_workflow::spectra::{self, Bands, Marking, Study, View};
use selvedge_workflow::{Footprint, wording};

use super::cube::{CubeView, Look, Pen, inputs, mark};
use super::plot;
use crate::egui::{self, Align2, Color32, Rect, Sense, Stroke, Ui, vec2};
use crate::session::Session;
use crate::tabs::thumbnail::Texture;
use crate::{theme, widgets};

const COMPONENT_PIXELS: u32 = 180;
const USUAL_FIBRES: [&str; 4] = ["linen", "wool", "silk", "cotton"];

/// Something small that is worked out in the background.
struct Small<T>(T);

impl<T: Send + Sync + 'static> Footprint for Small<T> {
    fn bytes(&self) -> usize {
        1 << 20
    }
}

pub fn colour([red, green, blue]: [u8; 3]) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

impl CubeView {
    pub fn panel(&mut self, ui: &mut Ui, session: &mut Session, id: Id<Capture>, study: &Study) {
        let (owned, probe) = (study.clone(), self.probe.clone());
        let fetched = session.fetch(id, (study.basis(), &self.probe), move |work| {
            let (cube, spectrum) = (owned.cube(work)?, probe.map(|probe| owned.spectrum(work, &probe)).transpose()?);
            Ok(Small((cube.bands().clone(), cube.is_reflectance(), spectrum.flatten())))
        });
        let Some(Small((bands, is_reflectance, spectrum))) = fetched.value.as_deref() else { return };
        match self.look {
            Look::Colour => {
                widgets::section(ui, "Cube");
                widgets::fact(ui, "Bands", spectra::bands_in_words(bands));
                self.white_standard(ui, session, id, study, *is_reflectance);
                widgets::section(ui, "Spectrum");
                match spectrum {
                    Some(spectrum) => plot::show(ui, bands, spectrum, *is_reflectance),
                    None => widgets::remark(ui, "Click the picture to see the spectrum there."),
                }
            }
            Look::FalseColour => self.false_colour(ui, bands),
            Look::Components => self.components(ui, session, id, study),
            Look::Cleaned => self.stains(ui, session, id, study, bands),
            Look::Fibres => self.fibres(ui, session, id, study),
        }
        ui.separator();
        let view = self.wanted(study);
        let [picture, cube] = widgets::buttons(
            ui,
            [("Export picture…", "", true), ("Export cube…", "As ENVI, and cleaned if a way is chosen", true)],
        );
        let name = |what: &str, extension: &str| format!("{} {what}.{extension}", study.name);
        if picture {
            let what = ["colour", "false colour", "component", "cleaned", "fibres"]
                [if view == View::Colour { 0 } else { self.look as usize }];
            super::ask_to_export(session, &super::picture_kinds(), &name(what, "png"), move |work, path| {
                spectra::write(work, id, view, path)
            });
        }
        if cube {
            let name = name(if study.record.cleaning.is_some() { "cleaned" } else { "copy" }, "hdr");
            super::ask_to_export(session, &[("ENVI", vec!["hdr"])], &name, move |work, path| {
                spectra::write_cube(work, id, path)
            });
        }
    }

    fn pen_button(&mut self, ui: &mut Ui, pen: Pen, label: &str) {
        if widgets::option(
            ui,
            self.pen == pen,
            label,
            if self.pen == pen { "Esc to stop".into() } else { String::new() },
        )
        .clicked()
        {
            self.pen = if self.pen == pen { Pen::Down } else { pen };
        }
    }

    fn white_standard(
        &mut self,
        ui: &mut Ui,
        session: &mut Session,
        id: Id<Capture>,
        study: &Study,
        is_reflectance: bool,
    ) {
        if !is_reflectance {
            widgets::verdict(ui, theme::CAUTION, format!("Note that {}.", spectra::RAW_COUNTS));
        }
        if study.record.white.is_none() {
            self.pen_button(ui, Pen::White, "Brush a white standard");
        } else if widgets::wide_button(ui, true, "Forget the white standard").clicked() {
            mark(session, id, Marking::White(None));
        }
    }

    fn false_colour(&mut self, ui: &mut Ui, bands: &Bands) {
        widgets::section(ui, "Bands");
        let (mut places, [first, last]) = (self.bands.unwrap_or(View::usual_bands(bands)), bands.range());
        for (place, name) in places.iter_mut().zip(["Red", "Green", "Blue"]) {
            let slider = egui::Slider::new(place, first..=last).fixed_decimals(0).text(name);
            ui.add(slider.suffix(if bands.are_wavelengths { " nm" } else { "" }));
        }
        self.bands = Some(places.map(|place| place.clamp(first, last)));
        widgets::remark(
            ui,
            "Dyes that look alike often differ in the infrared. Three bands the same give that band in grey.",
        );
    }

    fn components(&mut self, ui: &mut Ui, session: &mut Session, id: Id<Capture>, study: &Study) {
        widgets::section(ui, "Minimum noise fraction");
        widgets::remark(ui, "The clearest come first. Drop one that shows a stain and nothing else.");
        let (owned, context) = (study.clone(), ui.ctx().clone());
        let fetched = session.fetch(id, study.basis(), move |work| {
            let tiles = owned.components(work, COMPONENT_PIXELS)?.into_iter();
            Ok(Small::<Vec<(Texture, f32)>>(
                tiles.map(|(tile, ratio)| (super::texture_of(&context, tile), ratio)).collect(),
            ))
        });
        let Some(Small(tiles)) = fetched.value.as_deref() else { return };
        let mut dropped = match &study.record.cleaning {
            Some(StainRemoval::Dropping { components }) => components.clone(),
            _ => Vec::new(),
        };
        let side = ((ui.available_width() - 2.0 * ui.spacing().item_spacing.x) / 3.0).floor();
        ui.horizontal_wrapped(|ui| {
            for (number, (texture, ratio)) in (1..).zip(tiles) {
                let (rect, response) = ui.allocate_exact_size(vec2(side, 0.75 * side), Sense::click());
                response.widget_info(|| {
                    egui::WidgetInfo::labeled(egui::WidgetType::Button, true, format!("Component {number}"))
                });
                let size = texture.0.size_vec2();
                ui.painter().rect_filled(rect, 0.0, theme::BAR);
                texture
                    .paint(ui.painter(), Rect::from_center_size(rect.center(), size * (rect.size() / size).min_elem()));
                let (tag, ink) =
                    if dropped.contains(&number) { (" dropped", theme::CAUTION) } else { ("", theme::TEXT) };
                theme::paint_tag(
                    ui.painter(),
                    rect.left_top() + vec2(5.0, 3.0),
                    Align2::LEFT_TOP,
                    &format!("{number}{tag}"),
                    ink,
                );
                if number == self.component {
                    ui.painter().rect_stroke(rect, 0.0, Stroke::new(2.0, theme::MARK), egui::StrokeKind::Inside);
                }
                if response.on_hover_text(format!("{} times its noise", wording::figure((*ratio).into()))).clicked() {
                    self.component = number;
                }
            }
        });
        let is_dropped = dropped.contains(&self.component);
        let label = format!("{} component {}", if is_dropped { "Keep" } else { "Drop" }, self.component);
        if widgets::main_button(ui, true, &label).clicked() {
            dropped.retain(|&other| other != self.component);
            dropped.extend((!is_dropped).then_some(self.component));
            mark(session, id, Marking::Cleaning(Some(StainRemoval::Dropping { components: dropped })));
            self.look = if is_dropped { self.look } else { Look::Cleaned };
        }
    }

    fn stains(&mut self, ui: &mut Ui, session: &mut Session, id: Id<Capture>, study: &Study, bands: &Bands) {
        let (is_marked, how) = (!study.record.stains.is_empty(), &study.record.cleaning);
        widgets::section(ui, "Stains");
        widgets::remark(ui, "Brush over one kind of stain, and a little beyond it.");
        self.pen_button(ui, Pen::Stain, "Brush the stain");
        if widgets::wide_button(ui, is_marked, "Clear the marks").clicked() {
            mark(session, id, Marking::NoStains);
        }
        widgets::section(ui, "Removal");
        let ways = [
            (None, "Leave them", "As it was measured"),
            (Some(StainRemoval::Subtracting), "Subtract its spectrum", "For a stain that the cloth shows through"),
            (
                Some(StainRemoval::Blending { clean: None }),
                "Blend from clean bands",
                "For a stain that hides the cloth from the eye",
            ),
        ];
        let kind = |how: &Option<StainRemoval>| how.as_ref().map(std::mem::discriminant);
        for (way, label, tip) in ways {
            let option = ui.add_enabled_ui(is_marked || way.is_none(), |ui| {
                widgets::option(ui, kind(&way) == kind(how), label, String::new())
            });
            if option.inner.on_hover_text(tip).clicked() && kind(&way) != kind(how) {
                mark(session, id, Marking::Cleaning(way));
            }
        }
        if widgets::option(ui, matches!(how, Some(StainRemoval::Dropping { .. })), "Drop components…", String::new())
            .clicked()
        {
            (self.look, self.pen) = (Look::Components, Pen::Down);
        }
        if let Some(StainRemoval::Blending { clean }) = how {
            clean_bands(ui, *clean, bands)
                .into_iter()
                .for_each(|clean| mark(session, id, Marking::Cleaning(Some(StainRemoval::Blending { clean }))));
            let owned = study.clone();
            let loses_pattern =
                session.fetch(id, inputs(session), move |work| Ok(Small(owned.cleaned(work)?.loses_pattern)));
            if loses_pattern.value.is_some_and(|loses| loses.0) {
                widgets::verdict(ui, theme::CAUTION, format!("Note that {}.", spectra::LOST_PATTERN));
            }
        }
        ui.add_enabled(how.is_some(), egui::Checkbox::new(&mut self.shows_changes, "Tint what was changed"));
        widgets::remark(ui, "Everywhere else, the fragment stays as it was measured.");
    }

    fn fibres(&mut self, ui: &mut Ui, session: &mut Session, id: Id<Capture>, study: &Study) {
        widgets::section(ui, "Labels");
        widgets::remark(ui, "Brush cloth whose fibre you know. Labels count for every cube in the project.");
        let known = spectra::fibre_names(&session.snapshot());
        let usual = USUAL_FIBRES.into_iter().filter(|usual| !known.iter().any(|name| name.eq_ignore_ascii_case(usual)));
        let offered = known.iter().map(String::as_str).chain(usual).map(|name| (name.to_owned(), name));
        if ui.horizontal_wrapped(|ui| widgets::switch(ui, &mut self.fibre, offered)).inner {
            self.pen = Pen::Fibre;
        }
        ui.add(egui::TextEdit::singleline(&mut self.fibre).hint_text("Or another fibre").desired_width(f32::INFINITY))
            .widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::TextEdit, true, "Fibre to label"));
        let (is_named, is_here) =
            (!self.fibre.trim().is_empty(), study.record.labels.iter().any(|one| one.fibre == self.fibre));
        ui.add_enabled_ui(is_named, |ui| self.pen_button(ui, Pen::Fibre, "Brush this fibre"));
        if widgets::wide_button(ui, is_here, "Take its labels off").clicked() {
            mark(session, id, Marking::NoFibre(self.fibre.clone()));
        }
        if known.is_empty() {
            return;
        }
        let owned = study.clone();
        let fetched = session.fetch(id, inputs(session), move |work| owned.fibres(work).map(Small));
        let Some(Small(map)) = fetched.value.as_deref() else { return };
        widgets::section(ui, "Found");
        for (name, ink, share) in &map.shares {
            widgets::row(ui, name, |ui| {
                let (rect, _) = ui.allocate_exact_size(vec2(14.0, 14.0), Sense::hover());
                ui.painter().rect_filled(rect, 2.0, colour(*ink));
                ui.label(format!("{:.0}%", 100.0 * share));
            });
        }
        map.doubts.iter().for_each(|doubt| widgets::verdict(ui, theme::CAUTION, format!("Note that {doubt}.")));
        if widgets::wide_button(ui, fetched.is_current, "Add to the fragment's record").clicked() {
            session.start_edit("Recording the fibres", move |work| spectra::record_fibres(work, id));
        }
    }
}

/// Gives back the new choice, if there is one.
fn clean_bands(ui: &mut Ui, clean: Option<[f64; 2]>, bands: &Bands) -> Option<Option<[f64; 2]>> {
    let ([first, last], mut is_named) = (bands.range().map(f64::from), clean.is_some());
    if ui.checkbox(&mut is_named, "Name the clean bands").changed() {
        return Some(is_named.then_some([first.midpoint(last).round(), last.ceil()]));
    }
    let ([from, to], unit) = (clean?, if bands.are_wavelengths { "nm" } else { "" });
    let new_from = widgets::number(ui, "Clean from", from, first.floor()..=to, unit).map(|from| [from, to]);
    let new_to = widgets::number(ui, "Clean to", to, from..=last.ceil(), unit).map(|to| [from, to]);
    new_from.or(new_to).map(Some)
}
