//! The tools that set points on the sheet: outlines, rectangles, holes, slits and cuts.

use std::f64::consts::TAU;

use nalgebra::{Point2, Vector2};
use selvedge_pattern::{Cutting, PieceId};
use selvedge_workflow::sheet::Sheet;
use selvedge_workflow::tailoring::{Aim, Part, Snapped, typed_lengths};
use selvedge_workflow::wording;

use super::{Editor, Pointer, Tool};
use crate::egui::{Color32, Event, Key, Modifiers, Ui};
use crate::session::Session;
use crate::tabs::garment::Chosen;
use crate::tabs::garment::pen::Pen;
use crate::{theme, widgets};

const STEPS_ROUND_AN_OVAL: u32 = 48;

impl Editor {
    pub(super) fn is_drawing(&self) -> bool {
        matches!(self.tool, Tool::Draw | Tool::Rectangle | Tool::Hole | Tool::Slit | Tool::Cut)
    }

    /// Where a click would put a point.
    fn next_point(&self, sheet: &Sheet, aim: &Aim) -> Snapped {
        let (points, snapping) = (&self.gesture.points, self.snapping(aim));
        let mut next = snapping.drawn(sheet, points, aim.place);
        match (points.first().zip(points.last()), typed_lengths(&self.gesture.typed).as_deref()) {
            (Some((_, last)), Some(&[length])) => {
                next = Snapped::at(snapping.laid_off(*last, aim.place, length), false)
            }
            (Some((first, _)), _) if points.len() > 2 && (first - aim.place).norm() <= aim.reach_m => {
                next.point = *first
            }
            _ => {}
        }
        next
    }

    pub(super) fn draw(&mut self, session: &mut Session, chosen: &Chosen, pointer: &Pointer) {
        let start = pointer.drag_start().and_then(pointer.aim_at);
        if let Some(aim) = start.filter(|_| self.tool != Tool::Draw && self.gesture.points.is_empty()) {
            (self.gesture.points, self.gesture.is_dragged_out) =
                (vec![self.next_point(&chosen.sheet, &aim).point], true);
        }
        let is_let_go = pointer.has_let_go() && self.gesture.is_dragged_out;
        if let Some(aim) = pointer.click().or(self.aim().filter(|_| is_let_go)) {
            let point = self.next_point(&chosen.sheet, &aim).point;
            let is_again = self.gesture.points.last().is_some_and(|last| (last - point).norm() < aim.reach_m / 2.0);
            match is_again {
                true if self.gesture.points.len() > 1 => self.finish(session, chosen),
                true => {}
                false => self.add_point(session, chosen, point),
            }
        }
    }

    pub(super) fn type_length(&mut self, ui: &Ui, session: &mut Session, chosen: &Chosen) {
        let text = |event: &Event| if let Event::Text(text) = event { Some(text.clone()) } else { None };
        let letters: String = ui.input(|input| input.events.iter().filter_map(text).collect());
        if !ui.ctx().text_edit_focused() && self.aim().is_some() {
            self.gesture.typed.extend(letters.chars().filter(|letter| "0123456789.,xX×*".contains(*letter)));
        }
        if widgets::is_held(ui, Modifiers::NONE, Key::Backspace) && self.gesture.typed.pop().is_none() {
            self.gesture.points.pop();
        }
        if widgets::is_pressed(ui, Modifiers::NONE, Key::Enter) {
            self.enter(session, chosen);
        }
    }

    fn enter(&mut self, session: &mut Session, chosen: &Chosen) {
        let Some(aim) = self.aim().filter(|_| !self.gesture.typed.is_empty()) else {
            return self.finish(session, chosen);
        };
        let point = self.next_point(&chosen.sheet, &aim).point;
        match (self.tool, typed_lengths(&self.gesture.typed).as_deref(), self.gesture.points.first()) {
            (Tool::Rectangle, Some(&[width, height]), first) => {
                let corner = first.copied().unwrap_or(point);
                self.gesture.points = vec![corner, corner + Vector2::new(width, -height)];
                self.finish(session, chosen);
            }
            (Tool::Draw | Tool::Slit | Tool::Cut, Some([_]), Some(_)) => self.add_point(session, chosen, point),
            _ => self.gesture.typed.clear(),
        }
    }

    fn add_point(&mut self, session: &mut Session, chosen: &Chosen, point: Point2<f64>) {
        self.gesture.typed.clear();
        let points = &mut self.gesture.points;
        let closes = points.len() > 2 && points[0] == point;
        points.push(point);
        let is_done = match self.tool {
            Tool::Hole if points.len() == 1 => {
                let radii = Vector2::from(self.options.hole_m) / 2.0;
                *points = vec![point - radii, point + radii];
                true
            }
            Tool::Draw => closes,
            Tool::Cut => {
                let has_left =
                    chosen.sheet.piece_under(&[point]).is_none() && chosen.sheet.piece_under(points).is_some();
                closes || has_left || self.gesture.is_dragged_out
            }
            _ => points.len() == 2,
        };
        if is_done {
            self.finish(session, chosen);
        }
    }

    fn finish(&mut self, session: &mut Session, chosen: &Chosen) {
        if self.gesture.points.len() < 2 {
            return;
        }
        let (points, sheet) = (std::mem::take(&mut self.gesture).points, &chosen.sheet);
        let (first, last) = (points[0], points[points.len() - 1]);
        let own = |piece: PieceId| {
            points.iter().map(|point| point - sheet.offset_of(piece).unwrap_or_default()).collect::<Vec<_>>()
        };
        let host = sheet.piece_under(if self.tool == Tool::Draw { &points[..1] } else { &points });
        let mut add = |corners: &[Point2<f64>]| {
            chosen.alter(session, "Draw a piece", |pattern| pattern.add_piece("piece", corners)).map(Part::Piece)
        };
        self.part = match (self.tool, host) {
            (Tool::Rectangle, _) => add(&rectangle(first, last)),
            (Tool::Draw, None) => add(&points),
            (Tool::Draw, Some(id)) => {
                chosen.alter(session, "Cut a hole", |it| it.add_hole(id, &own(id))).map(Part::Hole)
            }
            (Tool::Hole, Some(id)) => {
                chosen.alter(session, "Cut a hole", |it| it.add_oval(id, [own(id)[0], own(id)[1]])).map(Part::Hole)
            }
            (Tool::Slit, Some(id)) => {
                chosen.alter(session, "Cut a slit", |it| it.cut(id, &own(id), Cutting::Open)).and(None)
            }
            (_, Some(id)) => chosen
                .alter(session, "Cut a piece in two", |pattern| {
                    let line = pattern.piece_mut(id)?.whole().carried_to_edges(&own(id));
                    pattern.cut(id, &line, Cutting::Sewn)?;
                    Ok(pattern.seams.last().map(|seam| Part::Seam(seam.id)))
                })
                .flatten(),
            (_, None) => {
                session.notices.news = "That was not on a piece".to_owned();
                None
            }
        };
    }

    pub(super) fn paint_drawing(&self, pen: Pen, sheet: &Sheet) {
        let (points, typed) = (&self.gesture.points, &self.gesture.typed);
        let Some(aim) = self.aim().filter(|aim| aim.piece.is_none()) else { return pen.line(points, 2.0, theme::MARK) };
        let Snapped { point, guides, is_on_edge } = self.next_point(sheet, &aim);
        guides.iter().for_each(|guide| pen.dashes(&[*guide, point], theme::FAINT));
        let (line, words) = match (self.tool, points.first(), typed_lengths(typed).as_deref()) {
            (Tool::Rectangle, first, Some(&[width, height])) => {
                let corner = *first.unwrap_or(&point);
                (closed(rectangle(corner, corner + Vector2::new(width, -height)).into()), String::new())
            }
            (Tool::Rectangle, Some(&first), _) => (closed(rectangle(first, point).into()), size(first, point)),
            (Tool::Hole, Some(&first), _) => {
                (oval(nalgebra::center(&first, &point), (point - first) / 2.0), size(first, point))
            }
            (Tool::Hole, None, _) => (oval(point, Vector2::from(self.options.hole_m) / 2.0), String::new()),
            _ => {
                let length = points.last().map(|last| wording::length((point - last).norm()));
                ([&points[..], &[point]].concat(), length.unwrap_or_default())
            }
        };
        pen.line(&line, 2.0, theme::MARK);
        points.iter().for_each(|point| pen.dot(point, 3.0, Color32::WHITE));
        pen.dot(&point, 4.0, if is_on_edge { theme::CAUTION } else { theme::MARK });
        let words = if typed.is_empty() { words } else { format!("{typed} cm, then Enter") };
        if !words.is_empty() {
            pen.tag(&aim.place, &words, theme::TEXT);
        }
    }
}

/// Anticlockwise from its lower left corner.
fn rectangle(one: Point2<f64>, other: Point2<f64>) -> [Point2<f64>; 4] {
    let (low, high) = (one.inf(&other), one.sup(&other));
    [low, Point2::new(high.x, low.y), high, Point2::new(low.x, high.y)]
}

fn closed(mut line: Vec<Point2<f64>>) -> Vec<Point2<f64>> {
    line.extend(line.first().copied());
    line
}

fn oval(middle: Point2<f64>, radii: Vector2<f64>) -> Vec<Point2<f64>> {
    let angles = (0..=STEPS_ROUND_AN_OVAL).map(|step| TAU * f64::from(step) / f64::from(STEPS_ROUND_AN_OVAL));
    angles.map(|angle| middle + Vector2::new(radii.x * angle.cos(), radii.y * angle.sin())).collect()
}

fn size(one: Point2<f64>, other: Point2<f64>) -> String {
    wording::size_cm((other - one).iter().map(|side| side.abs()))
}
