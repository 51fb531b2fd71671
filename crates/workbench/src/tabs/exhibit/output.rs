//! The right panel: where the exhibit is going, the files that can be made of it, and what visitors are told.

use std::path::PathBuf;

use selvedge_project::records::{Exhibit, Fragment};
use selvedge_project::{Edit, Id};
use selvedge_workflow::exhibit::{self, Contents, Disclosure, Preset, Staging, Variant};
use selvedge_workflow::export::{self, ExportOptions};
use selvedge_workflow::{input, wording};

use super::{Preview, ask_to_export_with};
use crate::egui::{Checkbox, CollapsingHeader, RichText, Ui};
use crate::session::{Done, FileKind, Session};
use crate::{theme, widgets};

#[derive(Clone, Copy, Default, PartialEq)]
enum Variants {
    #[default]
    Together,
    Each,
    Only(Variant),
}

#[derive(Default)]
pub struct Output {
    /// Its preset is the web's until another is chosen.
    staging: Staging,
    variants: Variants,
    pub disclosure: Disclosure,
    /// A web page is to hold a copy of its viewer, and so need no network.
    has_own_viewer: bool,
    /// Whose label is being written. `None` is the find's.
    labelled: Option<Id<Fragment>>,
    /// The kiosk waits for the preview to be current, so that it has the label that was still being typed.
    is_about_to_present: bool,
}

impl Output {
    pub fn staging(&self, contents: &Contents) -> Staging {
        let variant = if let Variants::Only(variant) = self.variants { Some(variant) } else { None };
        let preset = self.staging.preset.or(Some(Preset::Web));
        Staging { preset, variant, keeps_coordinates: !contents.set_out, ..self.staging }
    }

    /// `shown` is the variant in the view, which pictures and plain meshes are made of.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        session: &mut Session,
        contents: &Contents,
        preview: Option<&Preview>,
        shown: Option<Variant>,
    ) {
        self.size(ui, contents, preview);
        if let Some(Preview { warnings, .. }) = preview.filter(|preview| !preview.warnings.is_empty()) {
            let heading = RichText::new(wording::count(warnings.len(), "warning")).color(theme::CAUTION);
            let list = |ui: &mut Ui| warnings.iter().for_each(|warning| widgets::verdict(ui, theme::CAUTION, warning));
            CollapsingHeader::new(heading).id_salt("warnings").default_open(warnings.len() < 3).show(ui, list);
        }
        self.files(ui, session, contents, shown);
        if let Some(preview) = preview.filter(|_| std::mem::take(&mut self.is_about_to_present)) {
            session.stage.to_present = Some(preview.piece.clone());
            ui.ctx().request_repaint();
        }
        if widgets::wide_button(ui, preview.is_some(), "Present full-screen").clicked() {
            self.is_about_to_present = true;
            ui.ctx().request_repaint();
        }
        self.labels(ui, session);
    }

    fn size(&mut self, ui: &mut Ui, contents: &Contents, preview: Option<&Preview>) {
        widgets::section(ui, "Made for");
        let mut preset = self.staging.preset.unwrap_or(Preset::Web);
        if ui.horizontal(|ui| widgets::switch(ui, &mut preset, Preset::ALL.map(|one| (one, one.name())))).inner {
            (self.staging.preset, self.staging.budget) = (Some(preset), Default::default());
        }
        widgets::remark(ui, preset.purpose());
        let (budget, usual) = (&mut self.staging.budget, preset.budget());
        let steps = [50_000, 150_000, 500_000, 2_000_000];
        budget.max_triangles =
            limit(ui, "Most triangles", [budget.max_triangles, usual.max_triangles], steps, wording::grouped);
        let in_pixels = |side| format!("{side} pixels");
        budget.max_texture =
            limit(ui, "Texture size", [budget.max_texture, usual.max_texture], [1024, 2048, 4096, 8192], in_pixels);
        if contents.reconstruction.is_some() {
            let name = |variants: Variants| match variants {
                Variants::Together => "All in one file".to_owned(),
                Variants::Each => "Also a file for each".to_owned(),
                Variants::Only(variant) => format!("Only {}", variant.name().to_lowercase()),
            };
            let all = [Variants::Together, Variants::Each].into_iter().chain(Variant::ALL.map(Variants::Only));
            let picked =
                widgets::pick(ui, "Variants", &self.variants, &name(self.variants), all.map(|one| (one, name(one))));
            self.variants = picked.unwrap_or(self.variants);
        }
        if preset == Preset::Ar {
            ui.add_enabled(false, Checkbox::new(&mut false, "Animations"));
        } else {
            super::tick_unless(ui, &mut self.staging.is_without_animations, "Animations");
        }
        let fact = |of: fn(&Preview) -> String| preview.map_or("Measuring…".to_owned(), of);
        widgets::fact(
            ui,
            "Size as GLB",
            fact(|preview| format!("{} MB", wording::figure(preview.file_bytes as f64 / 1e6))),
        );
        widgets::fact(ui, "Triangles", fact(|preview| wording::grouped(preview.piece.show.triangles())));
        widgets::fact(ui, "Overall", fact(|preview| preview.size.clone().unwrap_or("Scale unknown".into())));
    }

    fn files(&mut self, ui: &mut Ui, session: &mut Session, contents: &Contents, shown: Option<Variant>) {
        widgets::section(ui, "Export");
        let (name, staging) = (input::stem_of(session.snapshot().path()), self.staging(contents));
        let has_file_for_each_variant = self.variants == Variants::Each;
        let options =
            ExportOptions { staging, disclosure: self.disclosure, has_file_for_each_variant, ..Default::default() };
        let as_shown = ExportOptions { staging: Staging { variant: shown, ..staging }, ..options.clone() };
        let mut offer = |is_clicked: bool, kind: FileKind, ending: &str, options: &ExportOptions| {
            if is_clicked {
                let suggested = format!("{name}{ending}.{}", kind.1[0]);
                ask_to_export_with(session, &[kind], &suggested, contents.clone(), options.clone());
            }
        };
        offer(widgets::main_button(ui, true, "Export as glTF…").clicked(), ("glTF", vec!["glb", "gltf"]), "", &options);
        let [page, dossier] = widgets::buttons(
            ui,
            [
                ("Web page…", "One HTML file with the model, its captions and its buttons", true),
                (
                    "Dossier…",
                    "The catalogue, joins, pattern, evaluation and decisions, as one HTML file that prints",
                    true,
                ),
            ],
        );
        let [meshes, picture] = widgets::buttons(
            ui,
            [
                ("OBJ, PLY or STL…", "Coloured meshes, of the variant in view", true),
                (
                    "Front, side, back…",
                    "A picture of the garment, in the variant in view",
                    contents.reconstruction.is_some(),
                ),
            ],
        );
        offer(dossier, ("Dossier", vec!["html"]), " dossier", &options);
        offer(meshes, ("Meshes", vec!["obj", "ply", "stl"]), "", &as_shown);
        offer(picture, ("Picture", vec!["png", "tif"]), "", &as_shown);
        ui.checkbox(&mut self.has_own_viewer, "The web page needs no network")
            .on_hover_text("You are asked for a copy of model-viewer.min.js, which goes into the page");
        let (contents, suggested) = (contents.clone(), format!("{name}.html"));
        if page && self.has_own_viewer {
            session.ask_to_open("Choose model-viewer.min.js", &[("Script", vec!["js"])], move |session, mut paths| {
                ask_for_page(session, &suggested, contents, options, paths.pop());
            });
        } else if page {
            ask_for_page(session, &suggested, contents, options, None);
        }
    }

    fn labels(&mut self, ui: &mut Ui, session: &mut Session) {
        widgets::section(ui, "Labels");
        let snapshot = session.snapshot();
        let name = |subject: Option<Id<Fragment>>| {
            subject.and_then(|id| snapshot.get(id)).map_or("The whole exhibit", |one| &one.name)
        };
        let subjects = std::iter::once(None).chain(snapshot.all::<Fragment>().map(|(id, _)| Some(id)));
        let picked =
            widgets::pick(ui, "Label of", &self.labelled, name(self.labelled), subjects.map(|one| (one, name(one))));
        self.labelled = picked.unwrap_or(self.labelled).filter(|&id| snapshot.get(id).is_some());
        let (subject, mut label) = (self.labelled, exhibit::typed_label(&snapshot, self.labelled));
        type Entry = fn(&mut Exhibit) -> &mut String;
        let entries: [(&str, Entry); 4] = [
            ("Title", |label| &mut label.title),
            ("Caption", |label| &mut label.caption),
            ("Credit", |label| &mut label.credit),
            ("Licence", |label| &mut label.licence),
        ];
        for (heading, entry) in entries {
            let write = move |edit: &mut Edit, text| exhibit::relabel(edit, subject, |label| *entry(label) = text);
            session.text_field_of(ui, heading, ("label", subject), entry(&mut label), write);
        }
        ui.checkbox(&mut self.disclosure.findspots, "Tell where fragments were found");
        ui.checkbox(&mut self.disclosure.notes, "Include private notes");
    }
}

fn ask_for_page(
    session: &mut Session,
    suggested: &str,
    contents: Contents,
    options: ExportOptions,
    viewer: Option<PathBuf>,
) {
    session.ask_to_save("Export", &[("Web page", vec!["html"])], suggested, move |session, path| {
        session.start("Exporting", move |work| {
            export::web_page(work, &path, &contents, &options, viewer.as_deref())?;
            Ok(Done::default().saying(format!("Exported {}", path.display())))
        });
    });
}

/// `None` leaves it to the preset, whose own limit is `usual`.
fn limit<T: Copy + PartialEq>(
    ui: &mut Ui,
    name: &str,
    [current, usual]: [Option<T>; 2],
    steps: [T; 4],
    words: impl Fn(T) -> String,
) -> Option<T> {
    let label = |step: Option<T>| step.or(usual).map_or("No limit".to_owned(), &words);
    let others = steps.map(Some).into_iter().filter(|step| *step != usual);
    let options = std::iter::once(None).chain(others).map(|step| (step, label(step)));
    widgets::pick(ui, name, &current, &label(current), options).unwrap_or(current)
}
