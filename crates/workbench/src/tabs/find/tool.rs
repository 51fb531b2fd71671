//! The tool in hand over a capture, and the points picked with it.

use nalgebra::Point3;
use selvedge_project::Id;
use selvedge_project::records::{Capture, Original, Tilt};
use selvedge_workflow::{captures, photograph, scale};

use crate::egui::{self, Painter, Pos2, Stroke, Ui};
use crate::session::Session;
use crate::tabs::scans::paint_marker;
use crate::{theme, widgets};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tool {
    #[default]
    Look,
    Measure,
    /// For scans: draw round a part.
    KeepInside,
    CutAway,
    /// For photographs.
    BrushIn,
    BrushOut,
    Straighten,
}

pub struct ToolState {
    pub tool: Tool,
    /// In the capture's own coordinates. A photograph's have z = 0.
    pub points: Vec<Point3<f64>>,
    pub brush_points: f32,
    /// What the points were picked on. They mean nothing on anything else.
    subject: Option<(Id<Capture>, Original, Option<Tilt>)>,
    /// The last point has just been picked, so what is typed next is a length.
    awaits_typing: bool,
    distance_cm: f64,
    rectangle_cm: [f64; 2],
}

impl Default for ToolState {
    fn default() -> Self {
        Self {
            tool: Tool::Look,
            points: Vec::new(),
            brush_points: 14.0,
            subject: None,
            awaits_typing: false,
            distance_cm: 10.0,
            rectangle_cm: [10.0; 2],
        }
    }
}

impl ToolState {
    pub fn follow(&mut self, capture: Option<(Id<Capture>, &Capture)>) {
        let subject = capture.map(|(id, capture)| (id, capture.source.original.clone(), capture.source.tilt.clone()));
        if self.subject != subject {
            self.subject = subject;
            self.put_down();
        }
    }

    pub fn take_up(&mut self, tool: Tool) {
        self.tool = tool;
        self.points.clear();
    }

    /// Returns whether there was anything to put down.
    pub fn put_down(&mut self) -> bool {
        self.points.clear();
        std::mem::take(&mut self.tool) != Tool::Look
    }

    pub fn buttons(&mut self, ui: &mut Ui, capture: &Capture) {
        let mut tools = vec![(Tool::Look, "Look"), (Tool::Measure, "Measure")];
        if captures::is_scan(capture) {
            tools.extend([(Tool::KeepInside, "Keep a part"), (Tool::CutAway, "Cut a part away")]);
        } else {
            tools.extend([(Tool::BrushIn, "Brush in"), (Tool::BrushOut, "Brush out")]);
            tools.extend(capture.source.tilt.is_none().then_some((Tool::Straighten, "Correct the tilt")));
        }
        if let Some(tool) = widgets::choice(ui, &self.tool, tools) {
            self.take_up(tool);
        }
    }

    fn points_needed(&self) -> usize {
        match self.tool {
            Tool::Measure => 2,
            Tool::Straighten => 4,
            _ => 0,
        }
    }

    /// A click after the last point that is needed begins again.
    pub fn pick(&mut self, point: Point3<f64>) {
        if self.points.len() >= self.points_needed() {
            self.points.clear();
        }
        self.points.extend((self.points_needed() > 0).then_some(point));
        self.awaits_typing = self.points.len() == self.points_needed();
    }

    pub fn paint_points(&self, painter: &Painter, place_of: impl Fn(&Point3<f64>) -> Pos2) {
        let mut places: Vec<_> = self.points.iter().map(place_of).collect();
        places.iter().enumerate().for_each(|(index, &place)| paint_marker(painter, place, index + 1));
        places.extend(places.first().copied().filter(|_| places.len() == 4));
        painter.line(places, Stroke::new(1.5, theme::MARK));
    }

    /// A line over the view that says what to do, and takes the lengths that the tool needs.
    pub fn instructions(&mut self, ui: &mut Ui, session: &mut Session, id: Id<Capture>, capture: &Capture) {
        let mut awaits_typing = std::mem::take(&mut self.awaits_typing);
        // It says whether Enter ended the typing.
        let mut length = |ui: &mut Ui, name: &str, value: &mut f64| {
            let label = ui.label(name);
            let field = widgets::number_field(value, 0.001..=1000.0, "cm").update_while_editing(true);
            if std::mem::take(&mut awaits_typing) {
                let id = ui.next_auto_id();
                ui.memory_mut(|memory| memory.request_focus(id));
            }
            ui.add(field).labelled_by(label.id).lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter))
        };
        widgets::toolbar(ui, "instructions", |ui| match (self.tool, &self.points[..]) {
            (Tool::Look, _) => drop(ui.label(&capture.name)),
            (Tool::Measure, &[from, to]) => {
                let apart = (to - from).norm();
                ui.label(format!("Now {} apart.", scale::length_in(capture, apart)));
                let is_entered = length(ui, "In truth", &mut self.distance_cm);
                if ui.button("Set the scale").clicked() || is_entered {
                    match scale::measured(apart, self.distance_cm / 100.0) {
                        Ok(measured) => drop(session.apply(scale::set(&session.snapshot(), &[id], Some(measured)))),
                        Err(error) => session.notices.error(error),
                    }
                }
            }
            (Tool::Measure, _) => drop(ui.label("Click two points: on a ruler, to set the scale.")),
            (Tool::KeepInside | Tool::CutAway, _) => {
                drop(ui.label("Drag round the part. It is taken right through the scan."))
            }
            (Tool::BrushIn | Tool::BrushOut, _) => {
                ui.label("Paint over the cut-out. What is dimmed is not the fragment.");
                ui.add(egui::Slider::new(&mut self.brush_points, 2.0..=80.0).show_value(false).text("Brush size"));
            }
            (Tool::Straighten, &[a, b, c, d]) => {
                length(ui, "From 1 to 2", &mut self.rectangle_cm[0]);
                let is_entered = length(ui, "From 2 to 3", &mut self.rectangle_cm[1]);
                if ui.button("Set it straight").clicked() || is_entered {
                    let tilt = Tilt {
                        corners: [a, b, c, d].map(|corner| corner.xy().into()),
                        size_m: self.rectangle_cm.map(|cm| cm / 100.0),
                    };
                    session.start_edit("Correcting the tilt", move |work| photograph::straighten(work, id, Some(tilt)));
                }
            }
            (Tool::Straighten, _) => {
                drop(ui.label("Click the corners of a rectangle of known size, clockwise from its top left."))
            }
        });
    }
}
