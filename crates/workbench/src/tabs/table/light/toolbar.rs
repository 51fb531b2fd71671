//! The tools, the ways of seeing, the exports, and the line that says what to do.

use selvedge_imaging::Enhancement;
use selvedge_project::records::{Form, MarkKind};
use selvedge_workflow::exhibit::Contents;
use selvedge_workflow::table::handling::about;
use selvedge_workflow::table::solids::SeamMap;
use selvedge_workflow::table::{pictures, reference, solids, underlay};
use selvedge_workflow::{Footprint, input};

use super::ghost::Ghost;
use super::scene::Scene;
use super::{LightTable, Tool};
use crate::egui::{self, Ui};
use crate::session::Session;
use crate::tabs::exhibit;
use crate::widgets;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Look {
    #[default]
    AsItIs,
    Contrast,
    Decorrelation,
    Raking,
    /// The rest are for solids.
    Tints,
    Breaks,
    Seams(SeamMap),
}

const LOOKS: [(Look, &str); 8] = [
    (Look::AsItIs, "True colour"),
    (Look::Contrast, "More contrast"),
    (Look::Decorrelation, "Decorrelation stretch"),
    (Look::Raking, "Raking light"),
    (Look::Tints, "A tint each"),
    (Look::Breaks, "Breaks and original surface"),
    (Look::Seams(SeamMap::Gap), "Gap at the joins"),
    (Look::Seams(SeamMap::Coherence), "Coherence at the joins"),
];
const FLAT_LOOKS: usize = 4;

#[derive(Default)]
pub(super) struct Sight {
    pub look: Look,
    /// Clockwise from the left, where the light begins.
    raking_turn_deg: f32,
    pub is_sheer: bool,
    pub hides_names: bool,
    pub hides_underlay: bool,
}

struct Stretch(Enhancement);

impl Footprint for Stretch {
    fn bytes(&self) -> usize {
        size_of::<Self>()
    }
}

impl Sight {
    /// Clockwise from the right.
    pub fn raking_deg(&self) -> Option<f32> {
        (self.look == Look::Raking).then_some(180.0 + self.raking_turn_deg)
    }

    pub fn enhancement(&self, session: &mut Session, scene: &Scene) -> Option<Enhancement> {
        let fit = match self.look {
            Look::Contrast => Enhancement::contrast,
            Look::Decorrelation => Enhancement::decorrelation,
            _ => return None,
        };
        let table = scene.table.clone();
        let fetched = session.fetch((self.look, table.form), &scene.key, move |work| {
            Ok(Stretch(fit(&pictures::colours(work, &table)?)))
        });
        fetched.value.map(|stretch| stretch.0)
    }
}

impl LightTable {
    pub(super) fn toolbar(&mut self, ui: &mut Ui, session: &mut Session, scene: &Scene) {
        let mut tools = vec![(Tool::Move, "Move"), (Tool::Edge, "Edge"), (Tool::Ruler, "Ruler")];
        if self.form == Form::Solid {
            tools.extend([
                (Tool::Pairs, "Point pairs"),
                (Tool::Correct(MarkKind::OriginalSurface), "Mark surface"),
                (Tool::Correct(MarkKind::Break), "Mark break"),
            ]);
        }
        if let Some(tool) = widgets::choice(ui, &self.tool, tools) {
            self.take_up(tool);
            self.sight.look = if matches!(tool, Tool::Correct(_)) { Look::Breaks } else { self.sight.look };
        }
        ui.separator();
        ui.menu_button("See", |ui| self.ways_of_seeing(ui));
        ui.menu_button("Underneath", |ui| self.underneath(ui, session, scene));
        ui.add_enabled_ui(scene.table.shown().next().is_some(), |ui| {
            ui.menu_button("Export", |ui| exports(ui, session, scene))
        });
        if self.sight.look == Look::Raking {
            ui.add(
                egui::Slider::new(&mut self.sight.raking_turn_deg, 0.0..=360.0)
                    .step_by(15.0)
                    .show_value(false)
                    .text("Light"),
            );
        }
    }

    fn ways_of_seeing(&mut self, ui: &mut Ui) {
        let sight = &mut self.sight;
        for &(look, name) in &LOOKS[..if self.form == Form::Flat { FLAT_LOOKS } else { LOOKS.len() }] {
            ui.radio_value(&mut sight.look, look, name);
        }
        ui.separator();
        ui.checkbox(&mut sight.is_sheer, "See through them");
        sight.hides_names ^= ui.checkbox(&mut !sight.hides_names, "Names and joins").changed();
    }

    fn underneath(&mut self, ui: &mut Ui, session: &mut Session, scene: &Scene) {
        let table = scene.table.clone();
        if self.form == Form::Flat && ui.button("Lay a drawing underneath…").clicked() {
            session.ask_to_open(
                "A drawing or an older photograph",
                &[("Pictures", selvedge_formats::photo::EXTENSIONS.to_vec())],
                |session, paths| {
                    session
                        .start_edit("Laying it underneath", move |work| underlay::lay_picture(work, &table, &paths[0]));
                },
            );
        } else if self.form == Form::Solid
            && ui.button("Place them on a whole shape…").on_hover_text("Such as a similar vessel").clicked()
        {
            session.ask_to_open(
                "A whole shape",
                &[("Scans", selvedge_formats::scan::EXTENSIONS.to_vec())],
                |session, paths| {
                    session.start_edit("Placing", move |work| {
                        Ok(solids::place_on(work, &table.as_in(&work.snapshot), &paths[0])?.0)
                    });
                },
            );
        }
        let Some((id, _)) = underlay::of(&scene.table) else { return };
        let hint = "Finds its scale, and lays each fragment whose place on it is sure";
        if self.form == Form::Flat && ui.button("Place the fragments on it").on_hover_text(hint).clicked() {
            let table = scene.table.clone();
            self.take_up(Tool::Move);
            session.start_edit("Placing", move |work| Ok(reference::place(work, &table.as_in(&work.snapshot))?.edit));
        }
        self.sight.hides_underlay ^= ui.checkbox(&mut !self.sight.hides_underlay, "Show it").changed();
        if self.form == Form::Flat && ui.button("Move and size it").clicked() {
            self.take_up(Tool::Underlay);
        }
        if ui.button("Take it away").clicked() {
            session.edit("Take away what lay underneath", |edit| edit.remove(id));
        }
    }

    pub(super) fn instructions(&mut self, ui: &mut Ui, session: &mut Session, scene: &Scene, ghost: Option<&Ghost>) {
        ui.set_min_height(24.0);
        let advice = match (ghost, self.tool) {
            (Some(ghost), _) => return self.ask_for_verdict(ui, session, scene, ghost),
            (_, Tool::Pairs) => return self.pair_instructions(ui, session, scene),
            (_, Tool::Underlay) => return adjust_underlay(ui, session, scene),
            (_, Tool::Move) if scene.table.shown().next().is_none() => {
                "Drag fragments here from the tray, or press N to see the likeliest join."
            }
            (_, Tool::Move) if self.form == Form::Solid => {
                "Drag a piece to move it, its ring to turn it and the knob to tilt it. Arrows nudge."
            }
            (_, Tool::Move) => "Drag a piece to move it, and its ring to turn it. Arrows nudge, and turn with Alt.",
            (_, Tool::Edge) => "Draw along a stretch of edge to see what might join there.",
            (_, Tool::Ruler) => "Drag from one place to another. Among solids it measures across the line of sight.",
            (_, Tool::Correct(_)) => "Click where the program has it wrong. Zoom in to mark a smaller spot.",
        };
        ui.add(egui::Label::new(egui::RichText::new(advice).weak()).truncate());
    }
}

fn adjust_underlay(ui: &mut Ui, session: &mut Session, scene: &Scene) {
    let table = &scene.table;
    let Some((_, record)) = underlay::of(table) else { return };
    let (pivot, turn) =
        (table.bounds_of(table.shown()).map(|all| all.centre()).unwrap_or_default(), underlay::turn_deg(record));
    ui.label("Drag the drawing.");
    let mut number = |name: &str, value, range, unit| {
        let label = ui.label(name);
        widgets::settled(ui, name, value, |ui, shown| {
            ui.add(widgets::number_field(shown, range, unit)).labelled_by(label.id)
        })
    };
    let (name, length) =
        if table.is_scaled() { ("Its pixels per cm", 0.01) } else { ("Its pixels per 100 units", 100.0) };
    let zoom = number(name, length / record.size, 0.01..=1e6, "").map(|pixels| length / pixels / record.size);
    let by = number("Turned", turn, -180.0..=180.0, "°").map(|wanted| (wanted - turn).to_radians());
    if zoom.or(by).is_some() {
        session.apply(underlay::adjust(
            table,
            &about(&pivot, nalgebra::Vector3::z() * by.unwrap_or(0.0)),
            zoom.unwrap_or(1.0),
            &pivot,
        ));
    }
}

fn exports(ui: &mut Ui, session: &mut Session, scene: &Scene) {
    let (table, is_flat) = (&scene.table, scene.table.form == Form::Flat);
    let kinds = [
        (
            if is_flat && table.is_scaled() { "Picture at true scale…" } else { "Picture…" },
            "Picture",
            vec!["png", "tif"],
        ),
        ("Outlines as SVG…", "Outlines", vec!["svg"]),
        ("List of joins…", "Joins", vec!["csv"]),
        ("In 3D…", "Surfaces", vec!["glb", "gltf", "obj", "ply", "stl"]),
    ];
    for (label, kind, extensions) in kinds.into_iter().filter(|kind| is_flat || kind.2 != ["svg"]) {
        if ui.button(label).clicked() {
            let name = format!("{} {}.{}", input::stem_of(table.snapshot.path()), kind.to_lowercase(), extensions[0]);
            exhibit::ask_to_export(session, &[(kind, extensions)], &name, Contents::of_table(table));
        }
    }
}
