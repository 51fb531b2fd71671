//! Fragments as they lie on a table, with their names, their joins and a scale bar.

mod lettering;
mod picture;
mod svg;

use nalgebra::{Point2, Vector2};

pub use picture::write_picture;
pub use svg::write_svg;

/// Lettering is this share of the longer side high, so that it can be read when the whole is in view.
const LETTER_SHARE: f64 = 0.014;

/// With y down. In metres if there is a bar, and otherwise in no unit in particular.
pub struct Plan {
    /// The least and the greatest.
    pub corners: [Point2<f64>; 2],
    pub pieces: Vec<Outlined>,
    /// A place on each seam, and whether a person has confirmed that join.
    pub joins: Vec<(Point2<f64>, bool)>,
    /// Its length, and that in words.
    pub bar: Option<(f64, String)>,
}

pub struct Outlined {
    pub name: String,
    pub middle: Point2<f64>,
    /// Outlines and holes.
    pub rings: Vec<Vec<Point2<f64>>>,
}

/// Everything but the pieces themselves.
enum Note<'a> {
    /// It stands on `at`, with its middle or its start there.
    Text {
        at: Point2<f64>,
        words: &'a str,
        is_centred: bool,
    },
    Join {
        at: Point2<f64>,
        is_confirmed: bool,
    },
    Bar {
        at: Point2<f64>,
        length: f64,
    },
}

impl Plan {
    fn letter_height(&self) -> f64 {
        let size = self.corners[1] - self.corners[0];
        // Many small pieces need smaller names.
        (LETTER_SHARE * size.max()).min(0.12 * (size.product() / self.pieces.len().max(1) as f64).sqrt())
    }

    /// The top left corner and the size of the whole, with its margins and its key.
    pub fn page(&self) -> (Point2<f64>, Vector2<f64>) {
        let (letter, size) = (self.letter_height(), self.corners[1] - self.corners[0]);
        let size = Vector2::new(size.x.max(18.0 * letter) + 4.0 * letter, size.y + 10.0 * letter);
        (self.corners[0] - Vector2::repeat(2.0 * letter), size)
    }

    fn notes(&self) -> Vec<Note<'_>> {
        let letter = self.letter_height();
        let foot = |row: f64, indent: f64| {
            Point2::new(self.corners[0].x + indent * letter, self.corners[1].y + (2.6 + 1.4 * row) * letter)
        };
        let names =
            self.pieces.iter().map(|piece| Note::Text { at: piece.middle, words: &piece.name, is_centred: true });
        // The joins come later, lest a name hide one.
        let joins = self.joins.iter().map(|&(at, is_confirmed)| Note::Join { at, is_confirmed });
        let mut notes: Vec<_> = names.chain(joins).collect();
        let words = self.bar.as_ref().map_or("Scale unknown", |bar| &bar.1);
        notes.push(Note::Text { at: foot(0.0, 0.0), words, is_centred: false });
        notes.extend(self.bar.as_ref().map(|bar| Note::Bar { at: foot(0.3, 0.0), length: bar.0 }));
        let key = [(true, "Join confirmed by a person"), (false, "Join made by the program, not confirmed")];
        let used = key.into_iter().filter(|(is_confirmed, _)| self.joins.iter().any(|join| join.1 == *is_confirmed));
        for (row, (is_confirmed, words)) in (2..).zip(used) {
            notes.push(Note::Join { at: foot(f64::from(row) - 0.25, 0.4), is_confirmed });
            notes.push(Note::Text { at: foot(row.into(), 1.3), words, is_centred: false });
        }
        notes
    }
}
