//! Draws on a page or a form. It is given metres, and writes millimetres.

use kurbo::{Affine, BezPath, PathEl, Rect};
use pdf_writer::types::LineJoinStyle;
use pdf_writer::{Content, Name, Str, TextStr};

use super::fonts::Fonts;
use crate::pattern::drawing::{Label, Role, Stroke};

pub(super) fn mm(metres: f64) -> f32 {
    ((metres * 1e6).round() / 1e3) as f32
}

pub(super) fn form_name(piece: usize) -> String {
    format!("Piece{piece}")
}

pub(super) struct Canvas<'a> {
    content: Content,
    fonts: &'a mut Fonts,
}

impl<'a> Canvas<'a> {
    pub fn new(fonts: &'a mut Fonts) -> Self {
        let mut content = Content::new();
        content.set_line_join(LineJoinStyle::RoundJoin);
        Self { content, fonts }
    }

    pub fn finish(self) -> Vec<u8> {
        self.content.finish().to_vec()
    }

    pub fn scale(&mut self, factor: f64) {
        self.content.transform(Affine::scale(factor).as_coeffs().map(|number| number as f32));
    }

    pub fn stroke(&mut self, stroke: &Stroke) {
        self.path(stroke.role, &stroke.printed());
    }

    pub fn path(&mut self, role: Role, path: &BezPath) {
        let (width, colour, dashes) = role.style();
        let [red, green, blue] = colour.map(|channel| f32::from(channel) / 255.0);
        self.content
            .set_line_width(width)
            .set_stroke_rgb(red, green, blue)
            .set_dash_pattern(dashes.iter().copied(), 0.0);
        for element in path {
            match element {
                PathEl::MoveTo(to) => self.content.move_to(mm(to.x), mm(to.y)),
                // Strokes give every curve as a cubic.
                PathEl::LineTo(to) | PathEl::QuadTo(_, to) => self.content.line_to(mm(to.x), mm(to.y)),
                PathEl::CurveTo(a, b, to) => {
                    self.content.cubic_to(mm(a.x), mm(a.y), mm(b.x), mm(b.y), mm(to.x), mm(to.y))
                }
                PathEl::ClosePath => self.content.close_path(),
            };
        }
        self.content.stroke();
    }

    pub fn label(&mut self, label: &Label) {
        let ((sine, cosine), half) = (label.angle.sin_cos(), label.width() / 2.0);
        let (x, y) = (mm(label.at.x - half * cosine), mm(label.at.y - half * sine));
        let (sine, cosine) = (sine as f32, cosine as f32);
        // Searching and copying find the text itself, whichever letters the reader's fonts can show.
        self.content.begin_marked_content_with_properties(Name(b"Span")).properties().actual_text(TextStr(&label.text));
        self.content.begin_text().set_text_matrix([cosine, sine, -sine, cosine, x, y]);
        for (font, codes) in self.fonts.encode(&label.text) {
            self.content.set_font(font, mm(label.height)).show(Str(&codes));
        }
        self.content.end_text().end_marked_content();
    }

    /// Shows pieces of the sheet, only within `window` if there is one.
    pub fn pieces(&mut self, pieces: impl Iterator<Item = usize>, page_from_sheet: Affine, window: Option<Rect>) {
        self.content.save_state();
        if let Some(window) = window {
            self.content
                .rect(mm(window.x0), mm(window.y0), mm(window.width()), mm(window.height()))
                .clip_nonzero()
                .end_path();
        }
        let [a, b, c, d, x, y] = page_from_sheet.as_coeffs();
        self.content.transform([a as f32, b as f32, c as f32, d as f32, mm(x), mm(y)]);
        pieces.for_each(|piece| _ = self.content.x_object(Name(form_name(piece).as_bytes())));
        self.content.restore_state();
    }
}
