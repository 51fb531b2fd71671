//! The tools, which work alike in both views: a place on the drape is first taken to the pattern's sheet.

mod drawing;
mod fastening;
mod selecting;
mod sewing;
mod tools;
mod tracing;

use nalgebra::Point2;
use selvedge_pattern::{Pattern, PieceId, Spot};
use selvedge_project::Digest;
use selvedge_workflow::chart::Chart;
use selvedge_workflow::sheet::{Line, Sheet};
use selvedge_workflow::tailoring::{Aim, Drag, OnEdge, Part, Picked, Snapping};

use super::laying::LayingTool;
use super::pen::Pen;
use super::{Chosen, part};
use crate::egui::{Color32, Key, Modifiers, PointerButton, Pos2, Response, Ui, Vec2};
use crate::session::Session;
use crate::view::Shown;
use crate::{theme, widgets};
pub use sewing::Basting;
use tools::{Options, Tool};

/// In points: how near to a thing the pointer counts as on it.
pub const REACH: f32 = 8.0;

/// The pointer in one of the two views.
pub struct Pointer<'a> {
    pub response: &'a Response,
    pub aim_at: &'a dyn Fn(Pos2) -> Option<Aim>,
    /// The chart is missing unless the garment hangs at rest.
    pub on_drape: Option<(&'a Shown, Option<&'a Chart>)>,
    /// How far the view has been dragged along in this frame.
    pub drift: Vec2,
}

impl Pointer<'_> {
    fn at(&self) -> Option<Pos2> {
        self.response.interact_pointer_pos().or(self.response.hover_pos())
    }

    fn click(&self) -> Option<Aim> {
        self.at().filter(|_| self.response.clicked()).and_then(self.aim_at)
    }

    /// Where the place that the button went down on is now, in the frame in which that turns out to be a drag.
    fn drag_start(&self) -> Option<Pos2> {
        let pressed = self.response.ctx.input(|input| input.pointer.press_origin().filter(|_| !input.modifiers.shift));
        pressed.filter(|_| self.response.drag_started_by(PointerButton::Primary)).map(|at| at + self.drift)
    }

    fn has_let_go(&self) -> bool {
        self.response.drag_stopped()
    }
}

/// What is half done. None of it is in the project until it is finished, and then it is one edit.
#[derive(Default)]
struct Gesture {
    drag: Option<Drag>,
    /// On the sheet.
    points: Vec<Point2<f64>>,
    is_dragged_out: bool,
    typed: String,
    first_side: Option<Picked>,
    sewn_from: Option<OnEdge>,
    first_spot: Option<Spot>,
    /// Each step of a freehand line, on the screen and on the cloth.
    stroke: Vec<(Pos2, Option<Spot>)>,
    tug: Option<fastening::Tugging>,
}

#[derive(Default)]
pub struct Editor {
    pub part: Option<Part>,
    tool: Tool,
    options: Options,
    gesture: Gesture,
    laying: LayingTool,
    /// In this frame and the last. The drape is drawn after the pattern, which so hears of it a frame late.
    aims: [Option<Aim>; 2],
    is_free: bool,
    /// The pattern and the drawing that the gesture was begun on.
    seen: (Option<Digest>, Option<Digest>),
}

impl Editor {
    pub fn begin_frame(&mut self, session: &Session, chosen: &Chosen, is_new: bool) {
        self.aims = [None, self.aims[0]];
        let snapshot = session.snapshot();
        let drawing = selvedge_workflow::tailoring::tracing::of(&snapshot, chosen.rival).map(|(_, drawing)| drawing);
        let pattern = chosen.outfit.garments.get(chosen.index).map(|garment| garment.pattern.clone());
        let seen = (pattern, drawing.map(|drawing| Digest::of_value(&drawing.original)));
        if is_new {
            self.take_up(if chosen.sheet.pieces.is_empty() { Tool::Rectangle } else { Tool::Select });
            self.part = None;
        }
        if drawing.is_some_and(|drawing| !drawing.is_scaled) && (is_new || self.seen.1 != seen.1) {
            self.take_up(Tool::Tracing);
        } else if drawing.is_none() && self.tool == Tool::Tracing {
            self.take_up(Tool::Select);
        }
        if self.seen != seen {
            (self.seen, self.gesture) = (seen, Gesture::default());
            self.part
                .take_if(|part| chosen.pattern().is_none_or(|pattern| part.lines(pattern, &chosen.sheet).is_empty()));
        }
    }

    pub fn end_frame(&mut self, ui: &Ui, session: &mut Session, chosen: &Chosen) {
        let [now, before] = self.aims.map(|aim| aim.map(|aim| aim.place));
        if now != before {
            ui.ctx().request_repaint();
        }
        self.is_free = !self.options.snaps || ui.input(|input| input.modifiers.alt);
        let is_pressed = |key| widgets::is_pressed(ui, Modifiers::NONE, key);
        if is_pressed(Key::Escape) {
            self.back_out();
        } else if self.tool == Tool::Fragments {
            self.laying.keys(ui, session, chosen);
        } else if self.is_drawing() && !is_pressed(Key::Delete) {
            self.type_length(ui, session, chosen);
        } else if let Some(selected) =
            self.part.clone().filter(|_| is_pressed(Key::Delete) || is_pressed(Key::Backspace))
        {
            part::remove(session, chosen, &selected, &mut self.part);
        }
    }

    /// One step at a time: the gesture, then the tool, then the selection.
    fn back_out(&mut self) {
        let Gesture { drag, points, typed, first_side, first_spot, .. } = std::mem::take(&mut self.gesture);
        let was_begun =
            drag.is_some() || first_side.is_some() || first_spot.is_some() || points.len() + typed.len() > 0;
        match self.tool {
            _ if was_begun || self.laying.put_down() => {}
            Tool::Select => self.part = None,
            _ => self.tool = Tool::Select,
        }
    }

    fn take_up(&mut self, tool: Tool) {
        (self.tool, self.gesture) = (tool, Gesture::default());
        self.laying.put_down();
        self.part.take_if(|_| tool != Tool::Select);
    }

    /// Selects from a list.
    pub fn toggle(&mut self, part: Part) {
        let was_selected = self.part.as_ref() == Some(&part);
        self.take_up(Tool::Select);
        self.part = (!was_selected).then_some(part);
    }

    pub fn follow(&mut self, pointer: &Pointer) {
        self.aims[0] = pointer.at().and_then(pointer.aim_at).or(self.aims[0]);
    }

    pub fn aim(&self) -> Option<Aim> {
        self.aims[0].or(self.aims[1])
    }

    fn snapping(&self, aim: &Aim) -> Snapping {
        Snapping { reach_m: aim.reach_m, is_on: !self.is_free }
    }

    pub fn fragments(&mut self) -> Option<&mut LayingTool> {
        (self.tool == Tool::Fragments).then_some(&mut self.laying)
    }

    /// Whether the tool is for edges alone, so that one is meant even where the pointer is beside the cloth.
    pub fn wants_edges(&self) -> bool {
        matches!(self.tool, Tool::Sew | Tool::Gore)
    }

    /// Whether the pattern must hold still under the pointer.
    pub fn is_at_work(&self) -> bool {
        self.tool != Tool::Select || self.gesture.drag.is_some()
    }

    /// Otherwise dragging moves the view.
    pub fn takes_dragging(&self, chosen: &Chosen, on_drape: bool) -> bool {
        let (gesture, aim) = (&self.gesture, self.aims[1]);
        match self.tool {
            Tool::Fragments => self.laying.takes_dragging(),
            Tool::Line => true,
            Tool::Tug => on_drape && (gesture.tug.is_some() || self.aims[1].is_some_and(|aim| aim.piece.is_some())),
            _ if on_drape => false,
            Tool::Select => gesture.drag.is_some() || aim.is_some_and(|aim| self.grasp(chosen, &aim).is_some()),
            Tool::Sew => gesture.sewn_from.is_some() || aim.is_some_and(|aim| aim.edge(&chosen.sheet).is_some()),
            Tool::Rectangle | Tool::Hole | Tool::Slit | Tool::Cut | Tool::Tracing => true,
            Tool::Draw | Tool::Gore | Tool::Pin => false,
        }
    }

    pub fn act(&mut self, ui: &Ui, session: &mut Session, chosen: &Chosen, pointer: &Pointer) {
        let Some(pattern) = chosen.pattern() else { return };
        match self.tool {
            Tool::Select => self.select(session, chosen, pattern, pointer),
            Tool::Sew => self.sew(session, chosen, pattern, pointer),
            Tool::Gore => self.add_gore(session, chosen, pointer),
            Tool::Pin => self.pin(session, chosen, pointer),
            Tool::Tug => self.tug(ui, session, chosen, pointer),
            Tool::Line => self.draw_freehand(session, chosen, pointer),
            _ if pointer.on_drape.is_some() => {}
            Tool::Tracing => self.adjust_tracing(session, chosen, pointer),
            _ => self.draw(session, chosen, pointer),
        }
    }

    /// Over the pattern, with the selection in `colour`.
    pub fn paint(&self, pen: Pen, pattern: &Pattern, sheet: &Sheet, colour: Color32) {
        self.paint_selection(pen, pattern, sheet, colour);
        match self.tool {
            Tool::Sew => self.paint_sewing(pen, pattern, sheet),
            Tool::Gore | Tool::Pin | Tool::Line => self.paint_fastening(pen, sheet),
            Tool::Tracing => self.paint_measure(pen),
            _ if self.is_drawing() => self.paint_drawing(pen, sheet),
            _ => {}
        }
        self.aim().filter(|aim| aim.piece.is_some()).into_iter().for_each(|aim| pen.dot(&aim.place, 5.0, theme::MARK));
    }

    /// The lines of the sheet that are to stand out on the drape.
    pub fn highlighted(&self, chosen: &Chosen) -> Vec<(PieceId, Line)> {
        let sheet = &chosen.sheet;
        let pinned = self.gesture.first_spot.and_then(|spot| Some((spot.piece, vec![sheet.place_of(&spot)?])));
        let selected = self.part.iter().zip(chosen.pattern()).flat_map(|(part, pattern)| part.lines(pattern, sheet));
        selected.chain(pinned).collect()
    }

    /// All that [`Self::highlighted`] depends on, besides the pattern.
    pub fn highlight_key(&self) -> impl std::fmt::Debug {
        (&self.part, self.gesture.first_spot)
    }
}
