//! The flat pieces, laid side by side.

use nalgebra::Point2;
use selvedge_workflow::sheet::{LaidPiece, Sheet};

use super::{Chosen, Part};
use crate::egui::{self, Align2, Color32, FontId, Pos2, Rect, Shape, Stroke, Ui, pos2};
use crate::session::Session;
use crate::tabs::scans::paint_waiting;
use crate::theme;
use crate::view::{Canvas, CanvasView, Ruler};

const INK: Color32 = Color32::from_gray(35);
const STITCH: Color32 = Color32::from_rgb(150, 48, 36);

pub(super) fn show(
    ui: &mut Ui,
    session: &mut Session,
    chosen: &Chosen,
    view: &mut CanvasView,
    selected: &mut Option<Part>,
) {
    let (outfit, index) = (chosen.outfit.clone(), chosen.index);
    let patterns: Vec<_> = chosen.outfit.garments.iter().map(|garment| &garment.pattern).collect();
    let fetched = session.fetch((chosen.rival, index), patterns, move |work| Sheet::of(work, &outfit, index));
    let places = fetched.value.iter().flat_map(|sheet| &sheet.pieces).flat_map(|piece| piece.cuts.iter().flatten());
    let extent = Rect::from_points(&places.map(on_canvas).collect::<Vec<_>>());
    let extent = if extent.is_positive() { extent } else { Rect::from_min_size(Pos2::ZERO, [1.0; 2].into()) };
    let canvas = view.show(ui, "Pattern", egui::Id::new((chosen.rival, index)), extent);
    let Some(sheet) = &fetched.value else { return paint_waiting(&canvas.painter, &fetched) };

    for piece in &sheet.pieces {
        paint_piece(&canvas, piece, *selected == Some(Part::Piece(piece.id)));
    }
    for (id, lines) in &sheet.seams {
        let stroke =
            if *selected == Some(Part::Seam(*id)) { Stroke::new(4.0, theme::MARK) } else { Stroke::new(1.6, STITCH) };
        lines.iter().for_each(|line| _ = canvas.painter.line(on_screen(&canvas, line), stroke));
    }
    sheet.pieces.iter().for_each(|piece| paint_name(&canvas, piece));
    if let Some(click) = canvas.click() {
        *selected = sheet.piece_at(&Point2::new(click.x, -click.y).cast()).map(Part::Piece);
    }
    if !sheet.seams.is_empty() {
        let corner = canvas.response.rect.left_top() + egui::vec2(14.0, 12.0);
        theme::paint_tag(
            &canvas.painter,
            corner,
            Align2::LEFT_TOP,
            "Red edges are sewn · Arrows follow the warp",
            theme::TEXT,
        );
    }
    canvas.finish(Ruler::METRES);
}

/// A pattern has y upwards.
fn on_canvas(place: &Point2<f64>) -> Pos2 {
    pos2(place.x as f32, -place.y as f32)
}

fn on_screen(canvas: &Canvas, line: &[Point2<f64>]) -> Vec<Pos2> {
    line.iter().map(|place| canvas.screen_from_subject * on_canvas(place)).collect()
}

fn paint_piece(canvas: &Canvas, piece: &LaidPiece, is_selected: bool) {
    let [red, green, blue] = theme::piece_tint(piece.number);
    let mut fill = egui::Mesh::default();
    for corner in on_screen(canvas, piece.fill.as_flattened()) {
        fill.indices.push(fill.vertices.len() as u32);
        fill.colored_vertex(corner, Color32::from_rgb(red, green, blue));
    }
    canvas.painter.add(fill);
    if is_selected {
        piece
            .cuts
            .iter()
            .for_each(|cut| _ = canvas.painter.line(on_screen(canvas, cut), Stroke::new(6.0, theme::MARK)));
    }
    for cut in &piece.cuts {
        // A slit takes no cloth away, so only the weight of its line shows it.
        let width = if cut.first() == cut.last() { 1.0 } else { 3.0 };
        canvas.painter.line(on_screen(canvas, cut), Stroke::new(width, INK));
    }
    for fold in &piece.folds {
        canvas.painter.extend(Shape::dashed_line(&on_screen(canvas, fold), Stroke::new(1.0, INK), 6.0, 4.0));
    }
    let [from, to] = piece.grain.map(|end| canvas.screen_from_subject * on_canvas(&end));
    canvas.painter.line_segment([from, to], Stroke::new(1.0, theme::SHADE));
    for turn in [-0.4_f32, 0.4] {
        let barb =
            egui::emath::Rot2::from_angle(turn) * (from - to).normalized() * (to - from).length().min(18.0) / 3.0;
        canvas.painter.line_segment([to, to + barb], Stroke::new(1.0, theme::SHADE));
    }
}

/// Where there is room for it.
fn paint_name(canvas: &Canvas, piece: &LaidPiece) {
    let room = Rect::from_points(&on_screen(canvas, piece.cuts.first().map_or(&[], Vec::as_slice)));
    let galley = canvas.painter.layout_no_wrap(piece.name.clone(), FontId::proportional(12.0), INK);
    if galley.size().x < 0.9 * room.width() {
        let [red, green, blue] = theme::piece_tint(piece.number);
        let rect = Rect::from_center_size(
            canvas.screen_from_subject * on_canvas(&nalgebra::center(&piece.grain[0], &piece.grain[1])),
            galley.size(),
        );
        canvas.painter.rect_filled(rect, 2.0, Color32::from_rgb(red, green, blue));
        canvas.painter.galley(rect.min, galley, INK);
    }
}
