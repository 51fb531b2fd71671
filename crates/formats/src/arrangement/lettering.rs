//! Words as closed rings, for a picture.

use kurbo::{BezPath, PathEl, Shape};
use nalgebra::Point2;
use skrifa::instance::{LocationRef, Size};
use skrifa::outline::OutlinePen;
use skrifa::{FontRef, MetadataProvider};

use crate::fonts::{self, Face};

pub(super) type Ring = Vec<Point2<f64>>;

pub(super) struct Lettering(Vec<Face>);

impl Lettering {
    pub fn able_to_write(letters: impl Iterator<Item = char>) -> Self {
        let mut lettering = Self(vec![Face { name: String::new(), bytes: fonts::BUILT_IN.to_vec(), index: 0 }]);
        let missing: Vec<_> =
            letters.filter(|&letter| !letter.is_control() && lettering.font_with(letter).is_none()).collect();
        lettering.0.extend((!missing.is_empty()).then(|| fonts::faces_with(missing)).into_iter().flatten());
        lettering
    }

    fn font_with(&self, letter: char) -> Option<(FontRef<'_>, skrifa::GlyphId)> {
        let fonts = self.0.iter().filter_map(|face| FontRef::from_index(&face.bytes, face.index).ok());
        fonts.into_iter().find_map(|font| font.charmap().map(letter).map(|glyph| (font, glyph)))
    }

    /// They start at the origin and stand on y = 0, with y down. Also gives their width.
    pub fn rings(&self, words: &str, height: f64) -> (Vec<Ring>, f64) {
        let (size, mut rings, mut across) = (Size::new(height as f32), Vec::<Ring>::new(), 0.0);
        for (font, glyph) in words.chars().filter_map(|letter| self.font_with(letter).or_else(|| self.font_with('?'))) {
            let mut pen = Pen(BezPath::new());
            font.outline_glyphs().get(glyph).and_then(|outline| outline.draw(size, &mut pen).ok());
            kurbo::flatten(pen.0.path_elements(0.1), 0.1, |step| {
                rings.extend(matches!(step, PathEl::MoveTo(_)).then(Vec::new));
                if let Some((ring, at)) = rings.last_mut().zip(step.end_point()) {
                    ring.push(Point2::new(across + at.x, -at.y));
                }
            });
            across += f64::from(font.glyph_metrics(size, LocationRef::default()).advance_width(glyph).unwrap_or(0.0));
        }
        (rings, across)
    }
}

struct Pen(BezPath);

fn point(x: f32, y: f32) -> kurbo::Point {
    kurbo::Point::new(x.into(), y.into())
}

impl OutlinePen for Pen {
    fn move_to(&mut self, x: f32, y: f32) {
        self.0.move_to(point(x, y));
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.0.line_to(point(x, y));
    }

    fn quad_to(&mut self, control_x: f32, control_y: f32, x: f32, y: f32) {
        self.0.quad_to(point(control_x, control_y), point(x, y));
    }

    fn curve_to(&mut self, first_x: f32, first_y: f32, second_x: f32, second_y: f32, x: f32, y: f32) {
        self.0.curve_to(point(first_x, first_y), point(second_x, second_y), point(x, y));
    }

    fn close(&mut self) {
        self.0.close_path();
    }
}
