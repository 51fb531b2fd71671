//! The row of tools, and what the right-hand panel says of the one in hand.

use selvedge_workflow::tailoring::tracing;

use super::Editor;
use crate::egui::{Button, Key, Modifiers, Ui};
use crate::session::Session;
use crate::tabs::garment::part::centimetres;
use crate::tabs::garment::{Chosen, part};
use crate::widgets;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tool {
    #[default]
    Select,
    Draw,
    Rectangle,
    Hole,
    Slit,
    Cut,
    Gore,
    Sew,
    Line,
    Pin,
    Tug,
    Fragments,
    Tracing,
}

/// Each with its key, and how it is used.
const TOOLS: [(Tool, Key, &str); 13] = [
    (
        Tool::Select,
        Key::V,
        "Click a piece, an edge or a corner in either view. On the pattern, drag it to move it, and drag a selected edge's handle to curve it.",
    ),
    (
        Tool::Draw,
        Key::D,
        "Click each corner of a piece, and then the first again. For an exact side, point the way, type its length in cm and press Enter. Begun inside a piece, it makes a hole.",
    ),
    (
        Tool::Rectangle,
        Key::R,
        "Drag out a piece. For an exact one, point where its top left corner goes, type its size in cm (such as 60 x 120) and press Enter.",
    ),
    (Tool::Hole, Key::O, "Click on a piece for an oval hole of this size, such as a neck, or drag one out."),
    (
        Tool::Slit,
        Key::I,
        "Click where the slit starts and where it ends, or type its length and press Enter. It is left open. Right across a piece, it parts it.",
    ),
    (
        Tool::Cut,
        Key::C,
        "Click or drag from one side of a piece to the other. It becomes two, with a seam between them.",
    ),
    (
        Tool::Gore,
        Key::G,
        "Click a hem, a slit, or the foot of a seam, and a gore is set in there. It fills a slit, whatever its length.",
    ),
    (
        Tool::Sew,
        Key::S,
        "Click two edges, in either view. For part of an edge, drag along it on the pattern. Click one edge twice to fold it in half and sew it to itself.",
    ),
    (
        Tool::Line,
        Key::L,
        "Draw on the drape or the pattern. The line shows on both, and can then become a seam or a cut.",
    ),
    (Tool::Pin, Key::P, "Click the cloth, in either view."),
    (Tool::Tug, Key::T, "Drag the draped cloth. It settles when you let go."),
    (Tool::Fragments, Key::A, "Lay the find's fragments on the garment."),
    (
        Tool::Tracing,
        Key::U,
        "Click two points of the drawing whose distance you know, such as the ends of its scale bar. Drag to move it.",
    ),
];

pub struct Options {
    pub snaps: bool,
    pub hole_m: [f64; 2],
    /// Its length, and its width at the hem.
    pub gore_m: [f64; 2],
    pub matches_lengths: bool,
    pub pins_to_cloth: bool,
    pub leaves_a_pin: bool,
    pub measured_m: f64,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            snaps: true,
            // Wide enough to pass a grown head.
            hole_m: [0.2, 0.18],
            gore_m: [0.5, 0.3],
            matches_lengths: true,
            pins_to_cloth: false,
            leaves_a_pin: false,
            measured_m: 0.5,
        }
    }
}

impl Editor {
    pub fn toolbar(&mut self, ui: &mut Ui, session: &Session, chosen: &Chosen) {
        let has_drawing = tracing::of(&session.snapshot(), chosen.rival).is_some();
        for (tool, key, advice) in TOOLS.into_iter().filter(|(tool, ..)| *tool != Tool::Tracing || has_drawing) {
            let button = Button::selectable(self.tool == tool, format!("{tool:?}")).frame_when_inactive(true);
            let button =
                ui.add_enabled(chosen.draft.is_some(), button).on_hover_text(format!("{advice} ({})", key.name()));
            if button.clicked() || (button.enabled() && widgets::is_pressed(ui, Modifiers::NONE, key)) {
                self.take_up(tool);
            }
        }
    }

    pub fn panel(&mut self, ui: &mut Ui, session: &mut Session, chosen: &Chosen) {
        if self.tool == Tool::Fragments {
            return self.laying.panel(ui, session, chosen);
        } else if self.tool != Tool::Select || self.part.is_none() {
            widgets::section(ui, &format!("{:?}", self.tool));
            widgets::remark(ui, TOOLS.iter().find(|one| one.0 == self.tool).map_or("", |one| one.2));
            self.options(ui, session, chosen);
            self.part.iter().for_each(|_| _ = ui.separator());
        }
        part::panel(ui, session, chosen, &mut self.part);
    }

    fn options(&mut self, ui: &mut Ui, session: &mut Session, chosen: &Chosen) {
        let (is_drawing, options) = (self.is_drawing(), &mut self.options);
        let mut sizes = |names: [&str; 2], values: &mut [f64; 2]| {
            names
                .into_iter()
                .zip(values)
                .for_each(|(name, value)| *value = centimetres(ui, name, *value, 0.2).unwrap_or(*value));
        };
        match self.tool {
            Tool::Hole => sizes(["Width of the hole", "Height of the hole"], &mut options.hole_m),
            Tool::Gore => sizes(["Length of the gore", "Width at its hem"], &mut options.gore_m),
            Tool::Sew => {
                let tip = "As for a sleeve on a long side. Otherwise all of the longer edge is gathered in";
                ui.checkbox(&mut options.matches_lengths, "Sew only as much as is needed").on_hover_text(tip);
            }
            Tool::Pin => {
                let ways = [(false, "To the body"), (true, "To other cloth")];
                ui.horizontal(|ui| widgets::switch(ui, &mut options.pins_to_cloth, ways));
            }
            Tool::Tug => drop(ui.checkbox(&mut options.leaves_a_pin, "Pin it where I let go")),
            Tool::Tracing => return self.tracing_panel(ui, session, chosen),
            _ => {}
        }
        if is_drawing || self.tool == Tool::Select {
            let tip = "To corners, middles, edges and a grid. Hold Alt to go without";
            ui.checkbox(&mut options.snaps, "Snap").on_hover_text(tip);
        }
    }
}
