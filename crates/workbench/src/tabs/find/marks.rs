//! Drawing selvedges, hems, seams, stitch holes, folds and regions, and what can be done with them.

use nalgebra::Point2;
use selvedge_project::Id;
use selvedge_project::records::{Capture, Mark, MarkKind};
use selvedge_workflow::marks::{self, Drawn};
use selvedge_workflow::{open_out, split};

use super::study::Study;
use crate::egui::{self, Align2, Color32, Key, Modifiers, Pos2, Shape, Stroke, Ui};
use crate::session::{Done, Session};
use crate::view::Canvas;
use crate::{theme, widgets};

/// A bare scan is white, and no old dye is this pink.
const SEAM: Color32 = Color32::from_rgb(255, 130, 215);

/// Returns whether the user needs to see the picture large.
pub fn panel(ui: &mut Ui, session: &mut Session, id: Id<Capture>, study: &mut Study) -> bool {
    let (snapshot, before) = (session.snapshot(), study.picked);
    widgets::section(ui, "Marks");
    for (mark_id, mark) in snapshot.all::<Mark>().filter(|(_, mark)| mark.capture == id) {
        let detail =
            if marks::is_current(&snapshot, mark) { marks::kind_name(mark.kind) } else { "on an earlier file" };
        if widgets::list_item(ui, study.picked == Some(mark_id), &mark.name, detail).clicked() {
            study.picked = Some(mark_id);
        }
    }
    match study.picked.and_then(|id| Some((id, snapshot.get(id)?))) {
        Some((id, mark)) => one(ui, session, id, mark),
        None => {
            widgets::remark(ui, "Choose a kind of mark above the picture, and click along it.");
            widgets::remark(
                ui,
                "Selvedges and hems are never joined to anything. A region is another layer or cloth, and is measured apart.",
            );
            widgets::remark(
                ui,
                "To split a wrongly glued piece, draw a region round one part. To open a folded one, draw the fold.",
            );
        }
    }
    study.picked != before
}

fn one(ui: &mut Ui, session: &mut Session, id: Id<Mark>, mark: &Mark) {
    ui.separator();
    session.text_field(ui, "Its name", id, |mark| &mut mark.name);
    if mark.kind == MarkKind::Region && widgets::wide_button(ui, true, "Split it off as a fragment").clicked() {
        session.start("Splitting", move |work| {
            let (edit, fragment) = split::split_off(work, id)?;
            Ok(Done::from(edit).then(move |session| session.selection.fragments = vec![fragment]))
        });
    }
    if mark.kind == MarkKind::Fold {
        if widgets::wide_button(ui, true, "Open it out along this fold").clicked() {
            session.start("Opening it out", move |work| {
                let (edit, opened) = open_out::open_out(work, id)?;
                Ok(Done::from(edit).then(move |session| session.selection.capture = Some(opened)))
            });
        }
        widgets::remark(
            ui,
            "The other layer is a region drawn round the flap or, without one, the photograph of the back.",
        );
    }
    if widgets::wide_button(ui, true, "Remove the mark").on_hover_text("Delete").clicked()
        || widgets::is_pressed(ui, Modifiers::NONE, Key::Delete)
    {
        session.edit(format!("Remove the mark {}", mark.name), |edit| edit.remove(id));
    }
}

pub fn instructions(ui: &mut Ui, session: &mut Session, id: Id<Capture>, kind: MarkKind, study: &mut Study) {
    ui.label(match kind {
        MarkKind::StitchHoles => "Click each hole.",
        MarkKind::Region => "Click round it. The ring may pass outside the fragment.",
        MarkKind::Fold => "Click the two ends of the fold.",
        _ => "Click along it.",
    });
    if let Some(points) = finished(ui, kind, &mut study.points) {
        session.start_edit("Marking", move |work| Ok(marks::draw(work, id, kind, &points)?.0));
        study.put_down();
    }
}

/// The buttons for a line in hand. Takes its points once it is finished.
pub fn finished<T>(ui: &mut Ui, kind: MarkKind, points: &mut Vec<T>) -> Option<Vec<T>> {
    finished_from(ui, marks::fewest_points(kind), points)
}

/// The same, for a line that is no mark.
pub fn finished_from<T>(ui: &mut Ui, fewest: usize, points: &mut Vec<T>) -> Option<Vec<T>> {
    let is_enough = points.len() >= fewest;
    let finish = ui.add_enabled(is_enough, egui::Button::new("Finish")).on_hover_text("Enter");
    let back = ui.add_enabled(!points.is_empty(), egui::Button::new("Take back a point")).on_hover_text("Backspace");
    if back.clicked() || widgets::is_pressed(ui, Modifiers::NONE, Key::Backspace) {
        points.pop();
        return None;
    }
    (is_enough && (finish.clicked() || widgets::is_pressed(ui, Modifiers::NONE, Key::Enter)))
        .then(|| std::mem::take(points))
}

pub fn paint(canvas: &Canvas, mark: &Drawn, is_picked: bool) {
    let places: Vec<_> = mark.points.iter().map(|at| canvas.place_of(at)).collect();
    paint_places(canvas, mark.kind, &places, if is_picked { 3.5 } else { 2.0 });
    if let Some(&at) = places.first() {
        theme::paint_tag(
            &canvas.painter,
            at + egui::vec2(8.0, -8.0),
            Align2::LEFT_BOTTOM,
            &mark.name,
            colour_of(mark.kind),
        );
    }
}

pub fn paint_unfinished(canvas: &Canvas, kind: MarkKind, points: &[Point2<f64>]) {
    let places: Vec<_> = points.iter().map(|at| canvas.place_of(at)).chain(canvas.response.hover_pos()).collect();
    paint_places(canvas, kind, &places, 1.5);
    places.iter().for_each(|&at| _ = canvas.painter.circle_filled(at, 2.5, Color32::WHITE));
}

fn paint_places(canvas: &Canvas, kind: MarkKind, places: &[Pos2], width: f32) {
    for stroke in [Stroke::new(width + 2.0, theme::SHADE), Stroke::new(width, colour_of(kind))] {
        canvas.painter.extend(match kind {
            MarkKind::StitchHoles => places.iter().map(|&at| Shape::circle_stroke(at, 5.0, stroke)).collect(),
            MarkKind::Region => vec![Shape::closed_line(places.to_vec(), stroke)],
            MarkKind::Fold => Shape::dashed_line(places, stroke, 12.0, 6.0),
            MarkKind::Seam => Shape::dashed_line(places, stroke, 4.0, 4.0),
            _ => vec![Shape::line(places.to_vec(), stroke)],
        });
    }
}

pub fn colour_of(kind: MarkKind) -> Color32 {
    match kind {
        MarkKind::Selvedge => theme::GOOD,
        MarkKind::Seam => SEAM,
        MarkKind::Hem | MarkKind::Cut => theme::CAUTION,
        MarkKind::Region | MarkKind::Warp => theme::MARK,
        _ => Color32::WHITE,
    }
}
