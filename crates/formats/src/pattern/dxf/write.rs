//! Writes AAMA's dialect of DXF R12, in millimetres. Garment programs read no curves, so every line is a polyline.

use std::fmt::Display;
use std::io::{Result, Write};

use nalgebra::Point2;

use super::text::escaped;
use super::{ANNOTATION_LAYER, LAYERS};
use crate::pattern::drawing::{Label, LaidPiece, Role, Sheet, Stroke};

/// The one size that is written, which the trade's programs need to have a name.
const SIZE: &str = "BASE";
const FOLD_LINE_TYPE: &str = "FOLD";
const CURVE_POINT_LAYER: u8 = 3;
/// The most bytes of text that R12 allows.
const LONGEST_TEXT: usize = 255;

pub(crate) fn write(sheet: &Sheet, file: &mut dyn Write) -> Result<()> {
    let mut out = Pairs(file);
    out.pairs(&[(0, &"SECTION"), (2, &"HEADER"), (9, &"$ACADVER"), (1, &"AC1009"), (9, &"$INSUNITS"), (70, &4)])?;
    out.pairs(&[(0, &"ENDSEC"), (0, &"SECTION"), (2, &"TABLES"), (0, &"TABLE"), (2, &"LTYPE"), (70, &1)])?;
    out.pairs(&[(0, &"LTYPE"), (2, &FOLD_LINE_TYPE), (70, &0), (3, &"Fold"), (72, &65), (73, &2), (40, &12)])?;
    out.pairs(&[(49, &8), (49, &-4), (0, &"ENDTAB"), (0, &"ENDSEC"), (0, &"SECTION"), (2, &"BLOCKS")])?;
    let names: Vec<String> = (1..).zip(&sheet.pieces).map(|(number, piece)| block_name(number, &piece.name)).collect();
    for (piece, name) in sheet.pieces.iter().zip(&names) {
        out.pairs(&[(0, &"BLOCK"), (8, &1), (2, name), (70, &64), (10, &0), (20, &0)])?;
        out.piece(piece)?;
        out.pairs(&[(0, &"ENDBLK"), (8, &1)])?;
    }
    out.pairs(&[(0, &"ENDSEC"), (0, &"SECTION"), (2, &"ENTITIES")])?;
    for name in &names {
        out.pairs(&[(0, &"INSERT"), (8, &1), (2, name), (10, &0), (20, &0)])?;
    }
    let facts = [("Style Name", &*sheet.name), ("Author", "Selvedge"), ("Sample Size", SIZE), ("Units", "METRIC")];
    out.facts(&facts, Point2::new(0.015, 0.025))?;
    out.pairs(&[(0, &"ENDSEC"), (0, &"EOF")])
}

/// R12 allows 31 letters, digits and underscores. The number keeps it unique.
fn block_name(number: usize, piece: &str) -> String {
    let words = piece.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    format!("{:.24}_{number}", words.collect::<Vec<_>>().join("_").to_uppercase())
}

fn layer_of(role: Role) -> u8 {
    LAYERS.iter().find(|(_, known)| *known == role).map_or(0, |(number, _)| *number)
}

struct Pairs<'a>(&'a mut dyn Write);

impl Pairs<'_> {
    fn pairs(&mut self, pairs: &[(u16, &dyn Display)]) -> Result<()> {
        pairs.iter().try_for_each(|(code, value)| write!(self.0, "{code:>3}\r\n{value}\r\n"))
    }

    fn place(&mut self, code: u16, point: Point2<f64>) -> Result<()> {
        let [x, y] = [point.x, point.y].map(|metres| format!("{:.4}", 1000.0 * metres));
        self.pairs(&[(code, &x), (code + 10, &y)])
    }

    fn at(&mut self, kind: &str, layer: u8, point: Point2<f64>) -> Result<()> {
        self.pairs(&[(0, &kind), (8, &layer)])?;
        self.place(10, point)
    }

    fn text(&mut self, layer: u8, Label { text, at, height, angle }: &Label) -> Result<()> {
        let mut text = text.clone();
        while escaped(&text).len() > LONGEST_TEXT {
            text = text.chars().take(text.chars().count().min(LONGEST_TEXT) - 1).collect();
        }
        // DXF measures a capital, which is this much of the font's size.
        let [capital, degrees] = [700.0 * height, angle.to_degrees()].map(|number| format!("{number:.2}"));
        self.at("TEXT", layer, *at)?;
        self.pairs(&[(40, &capital), (50, &degrees), (1, &escaped(&text)), (72, &1)])?;
        self.place(11, *at)
    }

    fn facts(&mut self, facts: &[(&str, &str)], top: Point2<f64>) -> Result<()> {
        for (line, (key, value)) in (0..).zip(facts) {
            let at = Point2::new(top.x, top.y - 0.004 * f64::from(line));
            self.text(
                layer_of(Role::Outline),
                &Label { text: format!("{key}: {value}"), at, height: 0.003, angle: 0.0 },
            )?;
        }
        Ok(())
    }

    fn polyline(&mut self, layer: u8, stroke: &Stroke) -> Result<()> {
        let closed = stroke.is_closed();
        self.at("POLYLINE", layer, Point2::origin())?;
        self.pairs(&[(66, &1), (70, &u8::from(closed))])?;
        let points = stroke.points();
        points[..points.len() - usize::from(closed)].iter().try_for_each(|point| self.at("VERTEX", layer, *point))?;
        self.pairs(&[(0, &"SEQEND"), (8, &layer)])
    }

    fn piece(&mut self, piece: &LaidPiece) -> Result<()> {
        let below = Point2::new(piece.bounds.center().x, piece.bounds.y0 - 0.004);
        self.facts(&[("Piece Name", &piece.name), ("Size", SIZE), ("Quantity", "1")], below)?;
        for stroke in &piece.strokes {
            let layer = if stroke.is_dot() || !matches!(stroke.role, Role::Mark | Role::Fold) {
                stroke.role
            } else {
                Role::Inner
            };
            match stroke.role {
                _ if stroke.is_dot() => self.at("POINT", layer_of(layer), stroke.start())?,
                Role::Grain | Role::Mirror | Role::Fold => {
                    self.at("LINE", layer_of(layer), stroke.start())?;
                    self.place(11, stroke.end())?;
                    if stroke.role == Role::Fold {
                        self.pairs(&[(6, &FOLD_LINE_TYPE)])?;
                    }
                }
                _ => self.polyline(layer_of(layer), stroke)?,
            }
        }
        for edge in piece
            .strokes
            .iter()
            .filter(|stroke| stroke.is_closed() && stroke.role != Role::Mark)
            .flat_map(|stroke| &stroke.edges)
        {
            let track = edge.track();
            self.at("POINT", layer_of(Role::Corner), edge.start)?;
            track.points()[1..track.points().len() - 1]
                .iter()
                .try_for_each(|point| self.at("POINT", CURVE_POINT_LAYER, *point))?;
        }
        // AAMA has no layer of its own for the sewing line, so a closed mark might be taken for one unless it is stated.
        if piece.strokes.iter().any(|stroke| stroke.role == Role::Mark && stroke.is_closed()) {
            self.polyline(layer_of(Role::Sew), &piece.strokes[0])?;
        }
        piece.labels.iter().try_for_each(|label| self.text(ANNOTATION_LAYER, label))
    }
}
