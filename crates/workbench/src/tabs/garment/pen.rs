//! Drawing on the pattern's sheet, and the colours that both views share.

use nalgebra::Point2;
use selvedge_pattern::{Standing, Stretch};
use selvedge_workflow::evidence;
use selvedge_workflow::sheet::Sheet;

use crate::egui::emath::Rot2;
use crate::egui::text::LayoutJob;
use crate::egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Shape, Stroke, Vec2, pos2, vec2};
use crate::theme;
use crate::view::Canvas;

pub const INK: Color32 = Color32::from_gray(35);
/// In points: how far inside its edge a line of stitches is drawn, so that edges which lie together can be told apart.
const INSET: f32 = 3.0;

pub fn rgb([red, green, blue]: [u8; 3]) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

/// The sheet has y upwards.
pub fn on_canvas(place: &Point2<f64>) -> Pos2 {
    pos2(place.x as f32, -place.y as f32)
}

#[derive(Clone, Copy)]
pub struct Pen<'a>(pub &'a Canvas);

impl Pen<'_> {
    pub fn at(self, place: &Point2<f64>) -> Pos2 {
        self.0.screen_from_subject * on_canvas(place)
    }

    pub fn place_at(self, at: Pos2) -> Point2<f64> {
        let at = self.0.screen_from_subject.inverse() * at;
        Point2::new(at.x, -at.y).cast()
    }

    pub fn points(self, line: &[Point2<f64>]) -> Vec<Pos2> {
        line.iter().map(|place| self.at(place)).collect()
    }

    /// A line of one point is a dot.
    pub fn line(self, line: &[Point2<f64>], width: f32, colour: Color32) {
        match line {
            [only] => self.dot(only, 2.0 + width, colour),
            _ => _ = self.0.painter.line(self.points(line), Stroke::new(width, colour)),
        }
    }

    /// Far too long a line, as a close view gives, is drawn whole.
    pub fn dashes(self, line: &[Point2<f64>], colour: Color32) {
        let points = self.points(line);
        match Rect::from_points(&points).size().length() < 10_000.0 {
            true => self.0.painter.extend(Shape::dashed_line(&points, Stroke::new(1.0, colour), 6.0, 4.0)),
            false => self.line(line, 1.0, colour),
        }
    }

    pub fn dot(self, place: &Point2<f64>, radius: f32, colour: Color32) {
        self.0.painter.circle(self.at(place), radius, colour, Stroke::new(1.0, INK));
    }

    pub fn tag(self, place: &Point2<f64>, text: &str, colour: Color32) {
        paint_beside(&self.0.painter, self.at(place), text, colour);
    }

    pub fn barbs(self, tip: Pos2, way: Vec2, length: f32, stroke: Stroke) {
        let barb = |turn: f32| tip - Rot2::from_angle(turn) * way.normalized() * length;
        self.0.painter.line(vec![barb(-0.5), tip, barb(0.5)], stroke);
    }

    /// Just inside the cloth. Gives the line as it was drawn.
    pub fn stitches(self, sheet: &Sheet, stretch: &Stretch, stroke: Stroke) -> Vec<Pos2> {
        let is_on_left =
            sheet.edge_of(stretch).is_some_and(|edge| edge.has_cloth_on_left) == (stretch.from < stretch.to);
        let points = self.points(&sheet.line_of(stretch));
        let inset = |at: usize| {
            let way = (points[(at + 1).min(points.len() - 1)] - points[at.saturating_sub(1)]).normalized();
            points[at] + vec2(way.y, -way.x) * if is_on_left { INSET } else { -INSET }
        };
        let line: Vec<_> = (0..points.len()).map(inset).collect();
        self.0.painter.line(line.clone(), stroke);
        line
    }

    /// The sides of a seam with the way that the needle goes, and threads between the ends that will meet.
    pub fn seam(self, sheet: &Sheet, sides: &[selvedge_pattern::Side], colour: Color32) {
        let mut ends = Vec::new();
        for side in sides {
            let stitch = |stretch| self.stitches(sheet, stretch, Stroke::new(3.5, colour));
            let line: Vec<_> = side.stretches.iter().flat_map(stitch).collect();
            let [first, .., last] = line[..] else { continue };
            let before = line.iter().rfind(|at| at.distance(last) > 4.0).unwrap_or(&first);
            self.barbs(last, last - *before, 11.0, Stroke::new(5.0, INK));
            self.barbs(last, last - *before, 10.0, Stroke::new(3.0, colour));
            self.0.painter.circle(first, 4.5, colour, Stroke::new(1.0, INK));
            ends.push([first, last].map(|end| self.place_at(end)));
        }
        if let [one, other] = ends[..] {
            (0..2).for_each(|end| self.dashes(&[one[end], other[end]], colour));
        }
    }
}

/// Words by the pointer, kept within the view.
pub fn paint_beside(painter: &Painter, at: Pos2, text: &str, colour: Color32) {
    let view = painter.clip_rect();
    let mut job = LayoutJob::simple(text.into(), FontId::proportional(12.0), colour, 0.7 * view.width());
    job.wrap.max_rows = 4;
    let galley = painter.layout_job(job);
    let corner = (at + vec2(16.0, 16.0)).min(view.max - galley.size() - vec2(8.0, 8.0));
    let ground = Rect::from_min_size(corner, galley.size()).expand2(vec2(4.0, 2.0));
    painter.rect_filled(ground, 3.0, Color32::from_black_alpha(200));
    painter.galley(corner, galley, colour);
}

/// In a view's top left corner.
pub fn paint_evidence_legend(painter: &Painter) {
    let corner = painter.clip_rect().left_top() + vec2(10.0, 10.0);
    painter.rect_filled(Rect::from_min_size(corner, vec2(168.0, 82.0)), 4.0, Color32::from_black_alpha(200));
    let text = |at: Vec2, text: &str| {
        painter.text(corner + at, Align2::LEFT_CENTER, text, FontId::proportional(12.0), theme::TEXT);
    };
    text(vec2(8.0, 13.0), "Piece");
    text(vec2(46.0, 13.0), "Seam or fragment");
    for (row, standing) in Standing::ALL.into_iter().enumerate() {
        let down = 32.0 + 18.0 * row as f32;
        let swatch = |across: f32, height: f32| Rect::from_center_size(corner + vec2(across, down), vec2(28.0, height));
        painter.rect_filled(swatch(22.0, 13.0), 2.0, rgb(evidence::pale(standing)));
        painter.rect_filled(swatch(60.0, 5.0), 2.0, rgb(evidence::colour(standing)));
        text(vec2(84.0, down), standing.word());
    }
}
