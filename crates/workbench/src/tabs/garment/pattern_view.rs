//! The flat pieces, laid side by side.

use selvedge_pattern::{Pattern, Standing};
use selvedge_workflow::sheet::{LaidPiece, Sheet};
use selvedge_workflow::tailoring::{Aim, tracing};
use selvedge_workflow::{evidence, fabric};

use super::editor::{Editor, Pointer, REACH};
use super::pen::{INK, Pen, on_canvas, paint_evidence_legend, rgb};
use super::{Chosen, Colouring, laying};
use crate::egui::text::{LayoutJob, TextWrapping};
use crate::egui::{self, Align2, Color32, FontId, Pos2, Rect, Sense, Stroke, Ui, WidgetInfo, WidgetType, vec2};
use crate::session::Session;
use crate::theme;
use crate::view::{CanvasView, Ruler};

const STITCH: Color32 = Color32::from_rgb(170, 48, 36);
/// In metres: an empty sheet has room for the body of a tunic and its sleeves.
const EMPTY_SHEET: f32 = 2.4;
/// How much of a drawing that is being traced shows through the pieces.
const SHEER: f32 = 0.55;
/// In metres: how far a name may stand out beyond its piece, both sides together, short of the next piece's.
const NAME_OVERHANG: f32 = 0.07;
/// In points: less of a name than this says nothing.
const SHORTEST_NAME: f32 = 44.0;

#[derive(Default)]
pub(super) struct PatternView {
    view: CanvasView,
    /// What was on the sheet in the last frame, and whether it was all in view.
    seen: Option<(Rect, bool)>,
}

impl PatternView {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        session: &mut Session,
        chosen: &Chosen,
        editor: &mut Editor,
        colouring: Colouring,
    ) {
        let snapshot = session.snapshot();
        let drawing = tracing::of(&snapshot, chosen.rival).map(|(_, drawing)| drawing);
        let corners = chosen.sheet.pieces.iter().map(|piece| piece.bounds).chain(drawing.map(tracing::bounds));
        let filled = Rect::from_points(&corners.flatten().map(|corner| on_canvas(&corner)).collect::<Vec<_>>());
        let empty = Rect::from_center_size(Pos2::ZERO, vec2(EMPTY_SHEET, EMPTY_SHEET));
        let extent = if filled.is_positive() { filled.expand(0.04 * filled.size().max_elem()) } else { empty };
        (self.view.leaves_dragging, self.view.holds_still) =
            (editor.takes_dragging(chosen, false), editor.is_at_work());
        let canvas = self.view.show(ui, "Pattern", egui::Id::new(chosen.worn()), extent);
        self.keep_in_view(filled, canvas.response.rect.contains_rect(canvas.screen_from_subject * filled), ui);
        let Some(pattern) = chosen.pattern() else { return };

        let pen = Pen(&canvas);
        let reach_m = f64::from(REACH / canvas.screen_from_subject.scaling);
        let aim_at = |at: Pos2| Some(Aim { place: pen.place_at(at), reach_m, piece: None });
        let drift = if self.view.leaves_dragging { egui::Vec2::ZERO } else { canvas.response.drag_delta() };
        let pointer = Pointer { response: &canvas.response, aim_at: &aim_at, on_drape: None, drift };
        editor.follow(&pointer);
        drawing.iter().for_each(|drawing| editor.paint_tracing(pen, session, drawing));
        let preview = editor.preview(chosen);
        let (pattern, sheet) = preview.as_ref().map_or((pattern, &*chosen.sheet), |(pattern, sheet)| (pattern, sheet));

        let is_mounted = selvedge_workflow::laying::of(&snapshot, chosen.rival).next().is_some();
        let colour_of = |laid: &LaidPiece| {
            let piece = pattern.piece(laid.id);
            let colour = match colouring {
                Colouring::Evidence => evidence::pale(piece.map_or(Standing::Conjectured, |one| one.evidence.standing)),
                Colouring::Cloth if is_mounted => {
                    let own = fabric::built_in()
                        .into_iter()
                        .find(|own| piece.and_then(|one| one.fabric.as_ref()) == Some(&own.name));
                    evidence::mount(own.as_ref().unwrap_or(&chosen.outfit.garments[chosen.index].fabric).colour)
                }
                _ => theme::piece_tint(laid.number),
            };
            rgb(colour).gamma_multiply(if drawing.is_some() { 1.0 - SHEER } else { 1.0 })
        };
        sheet.pieces.iter().for_each(|piece| paint_fill(pen, piece, colour_of(piece)));
        let offsets = laying::Offsets { of: &|id| sheet.offset_of(id), piece_at: &|place| sheet.piece_at(place) };
        colouring.of_fragments().into_iter().for_each(|look| laying::paint(&canvas, session, chosen, &offsets, look));
        sheet.pieces.iter().for_each(|piece| paint_lines(pen, piece));
        paint_fastenings(pen, pattern, sheet, colouring);
        sheet.pieces.iter().for_each(|piece| paint_name(ui, pen, piece));
        // Among the colours of evidence, blue means surviving.
        editor.paint(pen, pattern, sheet, if colouring == Colouring::Evidence { Color32::WHITE } else { theme::MARK });
        match editor.fragments() {
            Some(tool) => tool.on_pattern(ui, &canvas, session, chosen, &offsets),
            None => editor.act(ui, session, chosen, &pointer),
        }

        if colouring == Colouring::Evidence {
            paint_evidence_legend(&canvas.painter);
        } else if !sheet.pieces.is_empty() {
            let (corner, key) =
                (canvas.response.rect.left_top() + vec2(14.0, 12.0), "Red edges are sewn · Arrows follow the warp");
            theme::paint_tag(&canvas.painter, corner, Align2::LEFT_TOP, key, theme::TEXT);
        }
        canvas.finish(Ruler::METRES);
    }

    /// Whoever was looking at the whole sheet goes on seeing all of it when it grows.
    fn keep_in_view(&mut self, filled: Rect, is_seen: bool, ui: &Ui) {
        let before = self.seen.replace((filled, is_seen || !filled.is_positive()));
        if before.is_some_and(|(then, was_seen)| then != filled && was_seen && !is_seen) {
            self.view.frame();
            ui.ctx().request_repaint();
        }
    }
}

fn paint_fill(pen: Pen, piece: &LaidPiece, colour: Color32) {
    let mut fill = egui::Mesh::default();
    for corner in pen.points(piece.fill.as_flattened()) {
        fill.indices.push(fill.vertices.len() as u32);
        fill.colored_vertex(corner, colour);
    }
    pen.0.painter.add(fill);
}

fn paint_lines(pen: Pen, piece: &LaidPiece) {
    for (index, cut) in piece.cuts.iter().enumerate() {
        // A slit takes no cloth away, so only the weight of its line shows it.
        pen.line(cut, if index <= piece.holes().len() { 1.2 } else { 2.5 }, INK);
    }
    piece.folds.iter().for_each(|fold| pen.dashes(fold, INK));
    piece.marks.iter().for_each(|mark| pen.line(mark, 1.0, INK));
    let [from, to] = piece.grain.map(|end| pen.at(&end));
    pen.line(&piece.grain, 1.0, theme::SHADE);
    pen.barbs(to, to - from, (to - from).length().min(18.0) / 3.0, Stroke::new(1.0, theme::SHADE));
}

fn paint_fastenings(pen: Pen, pattern: &Pattern, sheet: &Sheet, colouring: Colouring) {
    for seam in &pattern.seams {
        let stroke = match colouring {
            Colouring::Evidence => Stroke::new(3.5, rgb(evidence::colour(seam.evidence.standing))),
            _ => Stroke::new(1.8, STITCH),
        };
        seam.stretches().for_each(|stretch| drop(pen.stitches(sheet, stretch, stroke)));
    }
    let pins = pattern.pins.iter().flat_map(|pin| pin.spots()).filter_map(|spot| sheet.place_of(&spot));
    pins.for_each(|place| pen.dot(&place, 4.0, Color32::WHITE));
}

/// As much as there is room for. A screen reader is told of the piece in any case.
fn paint_name(ui: &Ui, pen: Pen, piece: &LaidPiece) {
    let room = Rect::from_points(&pen.points(&piece.bounds));
    let mut job = LayoutJob::simple_singleline(piece.name.clone(), FontId::proportional(12.0), INK);
    job.wrap = TextWrapping::truncate_at_width(room.width() + NAME_OVERHANG * pen.0.screen_from_subject.scaling);
    let galley = pen.0.painter.layout_job(job);
    if !galley.elided || galley.size().x > SHORTEST_NAME {
        let rect = Rect::from_center_size(pen.at(&nalgebra::center(&piece.grain[0], &piece.grain[1])), galley.size());
        pen.0.painter.rect_filled(rect.expand2(vec2(2.0, 0.0)), 2.0, Color32::from_white_alpha(150));
        pen.0.painter.galley(rect.min, galley, INK);
    }
    let spot = ui.interact(room, ui.id().with(piece.id), Sense::hover());
    spot.widget_info(|| WidgetInfo::labeled(WidgetType::Image, true, format!("Piece {}", piece.name)));
}
