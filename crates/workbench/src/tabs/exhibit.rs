//! The Exhibit tab: what to include, how it will look, and the export.

use std::sync::Arc;

use selvedge_project::records::{Flattening, Fragment, Reconstruction};
use selvedge_project::{Id, Snapshot};
use selvedge_workflow::exhibit::{self, Contents, Units};
use selvedge_workflow::export::{self, ExportOptions};
use selvedge_workflow::{Footprint, Work, drape, input, wording};

use crate::egui::{self, Ui};
use crate::session::{Done, FileKind, Session};
use crate::tabs::scans::paint_waiting;
use crate::view::{Model, Prop, Ruler, StageView};
use crate::{theme, widgets};

#[derive(Default)]
pub struct ExhibitTab {
    view: StageView,
    /// Kept as exceptions, so that what is added to the find later is included.
    left_out: Vec<Id<Fragment>>,
    hides_garment: bool,
    hides_support: bool,
    is_flattened: bool,
    keeps_coordinates: bool,
    is_apart: bool,
    options: ExportOptions,
}

/// The very nodes that the file will hold.
struct Preview {
    props: Vec<Prop>,
    triangles: usize,
    size: Option<String>,
    warnings: Vec<String>,
}

impl Footprint for Preview {
    fn bytes(&self) -> usize {
        self.props.iter().map(|prop| prop.model.bytes()).sum()
    }
}

impl Preview {
    fn of(work: &Work, contents: &Contents, options: &ExportOptions) -> selvedge_workflow::Result<Self> {
        let nodes = export::scene(work, contents, options, Units::Metres)?;
        Ok(Self {
            props: nodes
                .iter()
                .map(|node| Prop { model: Arc::new(Model::of(&node.scan)), world_from_model: node.placement })
                .collect(),
            triangles: nodes.iter().map(|node| node.scan.mesh.triangles.len()).sum(),
            size: exhibit::bounds_of(&nodes).map(|bounds| wording::size_cm(bounds.size().iter().copied())),
            warnings: work.take_warnings(),
        })
    }
}

impl ExhibitTab {
    pub fn show(&mut self, ui: &mut Ui, session: &mut Session) {
        let snapshot = session.snapshot();
        widgets::left_panel(ui, "exhibit", |ui| self.choices(ui, session, &snapshot));
        let contents = self.contents(session, &snapshot);
        if contents.captures.is_empty() && contents.reconstruction.is_none() {
            let advice =
                "Tick fragments or a garment on the left. A reconstruction can be shown once it has been draped.";
            return widgets::middle(ui, |ui| _ = widgets::empty(ui, "Nothing to show yet", advice, None));
        }
        let (owned, options) = (contents.clone(), self.options.clone());
        let fetched = session.fetch("exhibit", (snapshot.revision(), &contents, &self.options), move |work| {
            Preview::of(work, &owned, &options)
        });
        let is_scaled =
            contents.captures.iter().filter_map(|&id| snapshot.get(id)).all(|capture| capture.scale.is_some());
        widgets::right_panel(ui, "exhibit", |ui| {
            self.export(ui, session, &contents, fetched.value.as_deref().filter(|_| fetched.is_current), is_scaled)
        });
        widgets::middle(ui, |ui| {
            let props = fetched.value.as_ref().map(|preview| preview.props.clone()).unwrap_or_default();
            self.view.first_look = contents.set_out.then_some([0.0; 2]);
            let shown = self.view.show(
                ui,
                &mut session.stage,
                egui::Id::new(contents.set_out),
                props,
                Ruler(is_scaled.then_some(1.0)),
            );
            paint_waiting(&shown.painter, &fetched);
        });
    }

    fn contents(&self, session: &Session, snapshot: &Snapshot) -> Contents {
        let fragments = snapshot.all::<Fragment>().map(|(id, _)| id).filter(|id| !self.left_out.contains(id));
        Contents {
            captures: fragments.flat_map(|id| exhibit::shown_captures(snapshot, id)).collect(),
            flattened: self.is_flattened,
            reconstruction: session
                .selection
                .reconstruction
                .filter(|&rival| !self.hides_garment && drape::of(snapshot, rival).is_some()),
            with_support: !self.hides_support,
            set_out: !self.keeps_coordinates,
            assembled: !self.keeps_coordinates && !self.is_apart,
            ..Contents::default()
        }
    }

    fn choices(&mut self, ui: &mut Ui, session: &mut Session, snapshot: &Snapshot) {
        let tick_unless = |ui: &mut Ui, is_hidden: &mut bool, label: &str| {
            *is_hidden ^= ui.checkbox(&mut !*is_hidden, label).changed()
        };
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
        if session.selection.reconstruction.is_some() {
            widgets::section(ui, "Reconstruction");
            for (id, rival) in snapshot.all::<Reconstruction>() {
                let state = if drape::of(snapshot, id).is_some() { "" } else { "not draped" };
                if widgets::list_item(ui, session.selection.reconstruction == Some(id), &rival.name, state).clicked() {
                    session.selection.reconstruction = Some(id);
                }
            }
            tick_unless(ui, &mut self.hides_garment, "The garment");
            ui.add_enabled_ui(!self.hides_garment, |ui| {
                tick_unless(ui, &mut self.hides_support, "Its mannequin or stand")
            });
        }
        let fragments: Vec<_> = snapshot.all::<Fragment>().collect();
        if fragments.is_empty() {
            return;
        }
        widgets::section(ui, "Fragments");
        tick_unless(ui, &mut self.keeps_coordinates, "Set out side by side");
        ui.add_enabled_ui(!self.keeps_coordinates, |ui| tick_unless(ui, &mut self.is_apart, "Assembled, where joined"));
        ui.add_enabled(
            snapshot.all::<Flattening>().next().is_some(),
            egui::Checkbox::new(&mut self.is_flattened, "Flat, where flattened"),
        );
        ui.columns(2, |columns| {
            if widgets::wide_button(&mut columns[0], true, "All").clicked() {
                self.left_out.clear();
            }
            if widgets::wide_button(&mut columns[1], true, "None").clicked() {
                self.left_out = fragments.iter().map(|(id, _)| *id).collect();
            }
        });
        egui::ScrollArea::vertical().auto_shrink(false).show_rows(ui, 22.0, fragments.len(), |ui, rows| {
            for &(id, fragment) in &fragments[rows] {
                let mut is_left_out = self.left_out.contains(&id);
                tick_unless(ui, &mut is_left_out, &fragment.name);
                self.left_out.retain(|&other| other != id);
                self.left_out.extend(is_left_out.then_some(id));
            }
        });
    }

    fn export(
        &mut self,
        ui: &mut Ui,
        session: &mut Session,
        contents: &Contents,
        preview: Option<&Preview>,
        is_scaled: bool,
    ) {
        widgets::section(ui, "Export");
        let name = input::stem_of(session.snapshot().path());
        let mut offer = |button: egui::Response, kinds: &[FileKind]| {
            if button.clicked() {
                ask_to_export_with(
                    session,
                    kinds,
                    &format!("{name}.{}", kinds[0].1[0]),
                    contents.clone(),
                    self.options.clone(),
                );
            }
        };
        offer(widgets::main_button(ui, true, "Export as glTF…"), &[("glTF", vec!["glb", "gltf"])]);
        widgets::remark(ui, "In metres, with Y up, for the web, AR and 3D programs.");
        offer(widgets::wide_button(ui, true, "Export as OBJ, PLY or STL…"), &[("Meshes", vec!["obj", "ply", "stl"])]);
        offer(
            widgets::wide_button(ui, contents.reconstruction.is_some(), "Picture of front, side and back…"),
            &[("Picture", vec!["png", "tif"])],
        );

        widgets::section(ui, "Size");
        let budget = &mut self.options.budget;
        budget.max_triangles =
            limit(ui, "Most triangles", budget.max_triangles, [50_000, 150_000, 500_000, 2_000_000], wording::grouped);
        budget.max_texture =
            limit(ui, "Largest texture", budget.max_texture, [1024, 2048, 4096, 8192], |side| format!("{side} pixels"));
        let Some(preview) = preview else { return widgets::remark(ui, "Measuring…") };
        widgets::fact(ui, "Triangles", wording::grouped(preview.triangles));
        preview.size.iter().filter(|_| is_scaled).for_each(|size| widgets::fact(ui, "Overall", size));
        preview.warnings.iter().for_each(|warning| widgets::verdict(ui, theme::CAUTION, warning));
    }
}

fn limit<T: Copy + PartialEq>(
    ui: &mut Ui,
    name: &str,
    current: Option<T>,
    steps: [T; 4],
    words: impl Fn(T) -> String,
) -> Option<T> {
    let label = |step: Option<T>| step.map_or("No limit".to_owned(), &words);
    let options = std::iter::once(None).chain(steps.map(Some)).map(|step| (step, label(step)));
    widgets::pick(ui, name, &current, &label(current), options).unwrap_or(current)
}

pub fn ask_to_export(session: &mut Session, kinds: &[FileKind], suggested: &str, contents: Contents) {
    ask_to_export_with(session, kinds, suggested, contents, ExportOptions::default());
}

pub fn ask_to_export_with(
    session: &mut Session,
    kinds: &[FileKind],
    suggested: &str,
    contents: Contents,
    options: ExportOptions,
) {
    session.ask_to_save("Export", kinds, suggested, move |session, path| {
        session.start("Exporting", move |work| {
            export::export(work, &path, &contents, &options)?;
            Ok(Done::default().saying(format!("Exported {}", path.display())))
        });
    });
}
