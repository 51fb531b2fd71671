//! Fragments on the flat pattern.

use std::sync::Arc;

use nalgebra::{Matrix3, Point2, Vector2};
use selvedge_pattern::{PieceId, Spot, Standing};
use selvedge_workflow::laying::{Laid, Motion, main_rings};
use selvedge_workflow::table::Piece;
use selvedge_workflow::table::pictures::{self, Seeing};
use selvedge_workflow::{evidence, still};

use super::hand::Gesture;
use super::{Chosen, LayingTool, Look, dressing, selected};
use crate::egui::epaint::Vertex;
use crate::egui::{self, Color32, Pos2, Shape, Stroke, Ui};
use crate::session::Session;
use crate::tabs::garment::pen::{paint_beside, rgb};
use crate::tabs::thumbnail::Texture;
use crate::theme;
use crate::view::Canvas;

const LONGEST_PICTURE: u32 = 8192;
/// How near the ring the pointer must be to take hold of it.
const GRIP_POINTS: f32 = 7.0;
const OVERHANG: Color32 = Color32::from_rgba_premultiplied(130, 70, 62, 130);

/// Where each piece lies on the sheet.
pub struct Offsets<'a> {
    pub of: &'a dyn Fn(PieceId) -> Option<Vector2<f64>>,
    pub piece_at: &'a dyn Fn(&Point2<f64>) -> Option<PieceId>,
}

impl Offsets<'_> {
    /// From a frame on a piece to the screen. The sheet has y up.
    fn to_screen<'a>(
        &self,
        canvas: &'a Canvas,
        piece: PieceId,
        way: &Matrix3<f64>,
    ) -> Option<impl Fn(&Point2<f64>) -> Pos2 + use<'a>> {
        let on_sheet = way.append_translation(&(self.of)(piece)?);
        Some(move |at: &Point2<f64>| {
            let place = on_sheet.transform_point(at);
            canvas.place_of(&Point2::new(place.x, -place.y))
        })
    }
}

pub fn paint(canvas: &Canvas, session: &mut Session, chosen: &Chosen, offsets: &Offsets, look: Look) {
    let Some(dressing) = dressing(session, chosen) else { return };
    for laid in dressing.laid.iter().filter(|laid| laid.garment == chosen.index) {
        let standing = rgb(evidence::colour(laid.evidence.standing));
        let texture = (look == Look::AsFound).then(|| texture_of(canvas, session, &laid.fragment)).flatten();
        let tint = if look == Look::AsFound { Color32::WHITE } else { standing };
        let parts = laid.parts.iter().map(|part| (part, &part.triangles, tint));
        for (part, triangles, tint) in parts.chain([(&laid.parts[0], &laid.overhang, OVERHANG)]) {
            if let Some(on_screen) = offsets.to_screen(canvas, part.piece, &part.piece_from_pixels) {
                paint_triangles(
                    canvas,
                    (&laid.fragment, texture.as_deref()),
                    triangles.as_flattened(),
                    on_screen,
                    tint,
                );
            }
        }
        // A real fragment in a guessed place must not pass for certain.
        match session.selection.fragments.contains(&laid.fragment.fragment()) {
            true => paint_outline(canvas, offsets, laid, Stroke::new(2.0, theme::MARK)),
            false if laid.evidence.standing != Standing::Surviving => {
                paint_outline(canvas, offsets, laid, Stroke::new(1.0, standing))
            }
            false => {}
        }
    }
}

/// As sharp as the view needs, in steps of two.
fn texture_of(canvas: &Canvas, session: &mut Session, piece: &Arc<Piece>) -> Option<Arc<Texture>> {
    let context = canvas.painter.ctx().clone();
    let side = (piece.shape.corners[2] - piece.shape.corners[0]).max();
    let shown = side * piece.size() * f64::from(canvas.screen_from_subject.scaling * context.pixels_per_point());
    let steps = (shown.min(side) / f64::from(still::THUMBNAIL_PIXELS)).ceil().max(1.0) as u32;
    let (longest, owned) = ((still::THUMBNAIL_PIXELS * steps.next_power_of_two()).min(LONGEST_PICTURE), piece.clone());
    let make = move |work: &_| Ok(Texture::new(&context, &pictures::of(work, &owned, longest, Seeing::AsItIs)?));
    session.fetch(("laid", piece.capture), (&piece.footing.basis, longest), make).value
}

/// Each three pixels are a triangle.
fn paint_triangles(
    canvas: &Canvas,
    (piece, texture): (&Piece, Option<&Texture>),
    pixels: &[Point2<f64>],
    on_screen: impl Fn(&Point2<f64>) -> Pos2,
    color: Color32,
) {
    let [top_left, _, bottom_right, _] = piece.shape.corners;
    let vertex = |pixel: &Point2<f64>| {
        let share = (pixel - top_left).component_div(&(bottom_right - top_left)).cast::<f32>();
        let uv = texture.map_or(egui::epaint::WHITE_UV, |_| egui::pos2(share.x, share.y));
        Vertex { pos: on_screen(pixel), uv, color }
    };
    canvas.painter.add(egui::Mesh {
        indices: (0..pixels.len() as u32).collect(),
        vertices: pixels.iter().map(vertex).collect(),
        texture_id: texture.map(|texture| texture.0.id()).unwrap_or_default(),
    });
}

/// On each piece, the stretch of it that lies there.
fn paint_outline(canvas: &Canvas, offsets: &Offsets, laid: &Laid, stroke: Stroke) {
    for (part, line) in &laid.outline {
        let part = &laid.parts[*part];
        if let Some(on_screen) = offsets.to_screen(canvas, part.piece, &part.piece_from_pixels) {
            canvas.painter.line(line.iter().map(on_screen).collect(), stroke);
        }
    }
}

impl LayingTool {
    /// While it is the tool in hand.
    pub fn on_pattern(&mut self, ui: &Ui, canvas: &Canvas, session: &mut Session, chosen: &Chosen, offsets: &Offsets) {
        self.ring(ui, canvas, session, chosen, offsets);
        let spot = canvas.pointer().and_then(|pointer| {
            let place = Point2::new(pointer.x, -pointer.y).cast();
            let piece = (offsets.piece_at)(&place).or(self.gesture.and_then(|gesture| gesture.piece()))?;
            Some(Spot { piece, point: place - (offsets.of)(piece)? })
        });
        self.point(ui, session, chosen, &canvas.response, spot);
        let Some(ghost) = self.ghost(session, chosen) else { return };
        for (member, bundle_from_pixels) in &ghost.bundle.members {
            let way = ghost.hold.piece_from_bundle * bundle_from_pixels;
            let Some(on_screen) = offsets.to_screen(canvas, ghost.hold.piece, &way) else { continue };
            if let Some(texture) = texture_of(canvas, session, member) {
                let corners = [0, 1, 2, 0, 2, 3].map(|corner| member.shape.corners[corner]);
                paint_triangles(canvas, (member, Some(&texture)), &corners, &on_screen, Color32::from_white_alpha(220));
            }
            let rings = main_rings(member).map(|ring| ring.iter().map(&on_screen).collect());
            canvas.painter.extend(rings.map(|ring| Shape::closed_line(ring, Stroke::new(1.0, theme::MARK))));
        }
        if let Some(pointer) = canvas.response.hover_pos().filter(|_| !ghost.snaps.is_empty()) {
            paint_beside(&canvas.painter, pointer, &ghost.words(), theme::GOOD);
        }
    }

    /// Round the selection, to turn it by.
    fn ring(
        &mut self,
        ui: &Ui,
        canvas: &Canvas,
        session: &mut Session,
        chosen: &Chosen,
        offsets: &Offsets,
    ) -> Option<()> {
        let dressing = dressing(session, chosen).filter(|_| self.gesture.is_none() || self.is_turning())?;
        let (laid, pointer) = (selected(session, chosen, Some(&dressing))?, ui.input(|input| input.pointer.clone()));
        let (part, bundle) = (&laid.parts[0], self.bundle(session, chosen, laid.fragment.fragment())?);
        let hold = bundle.hold_of(laid.fragment.fragment(), part.piece, &part.piece_from_pixels)?;
        let centre = offsets.to_screen(canvas, hold.piece, &hold.piece_from_bundle)?(&Point2::origin());
        let radius = bundle.radius_m as f32 * canvas.screen_from_subject.scaling + 2.0 * GRIP_POINTS;
        let is_on_it = canvas.response.hover_pos().is_some_and(|at| (at.distance(centre) - radius).abs() < GRIP_POINTS);
        let width = if is_on_it || self.is_turning() { 3.0 } else { 1.2 };
        canvas.painter.circle_stroke(centre, radius, Stroke::new(width, theme::MARK));
        if is_on_it && pointer.primary_pressed() {
            self.gesture = Some(Gesture::moving(laid, 0, Motion::Turn(0.0)));
        }
        if self.is_turning() {
            let [from, to] = [pointer.press_origin()?, pointer.latest_pos()?].map(|at| (at - centre).angle());
            self.turn_by((from - to).into());
        }
        Some(())
    }
}
