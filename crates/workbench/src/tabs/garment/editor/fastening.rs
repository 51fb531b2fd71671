//! The tools that work on the cloth itself: gores, pins, tugs and freehand lines.

use nalgebra::Point3;
use selvedge_pattern::{Edited, PinnedTo, Spot};
use selvedge_workflow::drape::Hand;
use selvedge_workflow::sheet::Sheet;
use selvedge_workflow::tailoring::{self, Aim, Part};

use super::{Editor, Pointer, Tool};
use crate::egui::{CursorIcon, Pos2, Stroke, Ui};
use crate::session::{Lane, Session};
use crate::tabs::garment::pen::Pen;
use crate::tabs::garment::{Chosen, draping};
use crate::theme;

/// In points: how closely a stroke is followed on the screen.
const STROKE_STEP: f32 = 1.5;

pub struct Tugging {
    hand: Hand,
    from: Point3<f64>,
    from_on_screen: Pos2,
}

impl Drop for Tugging {
    fn drop(&mut self) {
        self.hand.let_go();
    }
}

fn spot_of(sheet: &Sheet, aim: &Aim) -> Option<Spot> {
    match aim.piece {
        Some(piece) => Some(Spot { piece, point: aim.place - sheet.offset_of(piece)? }),
        None => sheet.spot_at(&aim.place),
    }
}

impl Editor {
    pub(super) fn add_gore(&mut self, session: &mut Session, chosen: &Chosen, pointer: &Pointer) {
        let Some((on, aim)) = pointer.click().and_then(|aim| Some((aim.edge(&chosen.sheet)?, aim))) else { return };
        let is_central =
            chosen.sheet.edge_of(&on.whole()).is_some_and(|edge| (edge.track.at(0.5) - aim.place).norm() < aim.reach_m);
        let (share, [length, width]) = (if is_central && !self.is_free { 0.5 } else { on.share }, self.options.gore_m);
        let gore =
            chosen.alter(session, "Set in a gore", |it| it.add_gore((on.edge, share), on.mirrored, length, width));
        self.part = gore.map(Part::Piece);
    }

    pub(super) fn pin(&mut self, session: &mut Session, chosen: &Chosen, pointer: &Pointer) {
        let Some(spot) = pointer.click().and_then(|aim| spot_of(&chosen.sheet, &aim)) else { return };
        let (spot, to) = match (self.options.pins_to_cloth, self.gesture.first_spot.take()) {
            (false, _) => (spot, PinnedTo::Body),
            (true, Some(first)) => (first, PinnedTo::Cloth(spot)),
            (true, None) => return self.gesture.first_spot = Some(spot),
        };
        self.part =
            chosen.alter(session, "Pin the cloth", |pattern| tailoring::add_pin(pattern, spot, to)).map(Part::Pin);
    }

    pub fn is_tugging(&self) -> bool {
        self.gesture.tug.is_some()
    }

    pub(super) fn tug(&mut self, ui: &Ui, session: &mut Session, chosen: &Chosen, pointer: &Pointer) {
        let Some((shown, chart)) = pointer.on_drape else { return };
        let taken = pointer.drag_start().filter(|_| !session.jobs.is_busy(Lane::Drape)).and_then(|at| {
            let spot = spot_of(&chosen.sheet, &(pointer.aim_at)(at)?)?;
            Some((at, spot, chart?.point(&chart?.locate(chosen.index, &spot)?)))
        });
        if let Some((from_on_screen, spot, from)) = taken {
            let hand = Hand::new(from, self.options.leaves_a_pin);
            draping::tug(session, chosen.worn(), spot, hand.clone());
            self.gesture.tug = Some(Tugging { hand, from, from_on_screen });
        }
        if let Some((tug, at)) = self.gesture.tug.as_ref().zip(pointer.at()) {
            tug.hand.move_to(tug.from + (shown.orbit.point_at(at - tug.from_on_screen) - shown.orbit.target));
            shown.painter.line_segment([tug.from_on_screen, at], Stroke::new(1.5, theme::MARK));
            ui.ctx().set_cursor_icon(CursorIcon::Grabbing);
        } else if self.aims[0].is_some_and(|aim| aim.piece.is_some()) {
            ui.ctx().set_cursor_icon(CursorIcon::Grab);
        }
        self.gesture.tug.take_if(|_| !pointer.response.dragged());
    }

    pub(super) fn draw_freehand(&mut self, session: &mut Session, chosen: &Chosen, pointer: &Pointer) {
        let step = |at: Pos2| (at, (pointer.aim_at)(at).and_then(|aim| spot_of(&chosen.sheet, &aim)));
        let stroke = &mut self.gesture.stroke;
        pointer.drag_start().into_iter().for_each(|start| *stroke = vec![step(start)]);
        let is_drawn = pointer.response.dragged() || pointer.has_let_go();
        let Some((&(last, _), at)) = stroke.last().zip(pointer.at()).filter(|_| is_drawn) else { return };
        let count = (last.distance(at) / STROKE_STEP).floor();
        stroke.extend((1..=count as u32).map(|done| step(last.lerp(at, done as f32 / count))));
        if let Some((shown, _)) = pointer.on_drape {
            shown.painter.line(stroke.iter().map(|(at, _)| *at).collect(), Stroke::new(2.0, theme::MARK));
        }
        if pointer.has_let_go() {
            let lines = tailoring::lines_of_stroke(&stroke.drain(..).map(|(_, spot)| spot).collect::<Vec<_>>());
            if lines.is_empty() {
                return session.notices.news = "That was not on the cloth".to_owned();
            }
            self.part = chosen.alter(session, "Draw a line", |pattern| {
                let marks = lines.into_iter().map(|(piece, line)| Ok((piece, pattern.add_mark(piece, line)?)));
                marks.collect::<Edited<_>>().map(Part::Marks)
            });
        }
    }

    pub(super) fn paint_fastening(&self, pen: Pen, sheet: &Sheet) {
        for (piece, line) in
            tailoring::lines_of_stroke(&self.gesture.stroke.iter().map(|(_, spot)| *spot).collect::<Vec<_>>())
        {
            let line: Vec<_> = line.into_iter().filter_map(|point| sheet.place_of(&Spot { piece, point })).collect();
            pen.line(&line, 2.0, theme::MARK);
        }
        self.gesture
            .first_spot
            .and_then(|spot| sheet.place_of(&spot))
            .iter()
            .for_each(|at| pen.dot(at, 5.0, theme::GOOD));
        let on = self.aim().filter(|_| self.tool == Tool::Gore).and_then(|aim| aim.edge(sheet));
        if let Some((on, edge)) = on.and_then(|on| Some((on, sheet.edge_of(&on.whole())?))) {
            pen.line(edge.track.points(), 3.0, theme::GOOD);
            pen.dot(&edge.track.at(on.share), 5.0, theme::GOOD);
        }
    }
}
