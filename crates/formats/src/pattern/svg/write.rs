//! One user unit is a millimetre. Each piece is a named group, and each line's class says what it is for.

use std::io::{Result, Write};

use kurbo::{Affine, BezPath, PathEl, Point};

use super::NAME_ATTRIBUTE;
use crate::pattern::drawing::{Label, Role, Sheet, Stroke, printable, to_kurbo};

pub(crate) fn write(sheet: &Sheet, file: &mut dyn Write) -> Result<()> {
    let [width, height] = [sheet.size.x, sheet.size.y].map(|metres| (1000.0 * metres).ceil());
    let mut out = Svg { file, page_from_sheet: Affine::new([1000.0, 0.0, 0.0, -1000.0, 0.0, height]) };
    writeln!(out.file, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
    write!(out.file, r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}mm" height="{height}mm" "#)?;
    write!(out.file, r#"viewBox="0 0 {width} {height}" stroke-linejoin="round" "#)?;
    writeln!(out.file, r#"font-family="Helvetica, Arial, sans-serif" text-anchor="middle">"#)?;
    writeln!(out.file, "<title>{}</title>", escaped(&sheet.name))?;
    for (number, piece) in (1..).zip(&sheet.pieces) {
        let name = escaped(&piece.name);
        writeln!(out.file, r#"<g id="piece-{number}" class="piece" {NAME_ATTRIBUTE}="{name}"><title>{name}</title>"#)?;
        piece.strokes.iter().try_for_each(|stroke| out.stroke(stroke))?;
        piece.labels.iter().try_for_each(|label| out.label(label))?;
        writeln!(out.file, "</g>")?;
    }
    let (bar, labels) = sheet.foot();
    out.stroke(&bar)?;
    labels.iter().try_for_each(|label| out.label(label))?;
    writeln!(out.file, "</svg>")
}

pub(crate) fn escaped(text: &str) -> String {
    printable(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

struct Svg<'a> {
    file: &'a mut dyn Write,
    page_from_sheet: Affine,
}

impl Svg<'_> {
    fn stroke(&mut self, stroke: &Stroke) -> Result<()> {
        if stroke.is_dot() {
            // A line of no length shows as its round ends, and reads back as a point.
            return self.path(stroke.role, &stroke.path(), 2.0, r#" stroke-linecap="round""#);
        }
        let (width, _, dashes) = stroke.role.style();
        let dashes: Vec<String> = dashes.iter().map(f32::to_string).collect();
        let dashes =
            if dashes.is_empty() { String::new() } else { format!(r#" stroke-dasharray="{}""#, dashes.join(" ")) };
        self.path(stroke.role, &stroke.printed(), width, &dashes)
    }

    fn path(&mut self, role: Role, path: &BezPath, width: f32, more: &str) -> Result<()> {
        let at = |point: Point| {
            let point = self.page_from_sheet * point;
            format!("{:.3},{:.3}", point.x, point.y)
        };
        let step = |element| match element {
            PathEl::MoveTo(to) => format!("M{}", at(to)),
            PathEl::LineTo(to) => format!("L{}", at(to)),
            PathEl::QuadTo(control, to) => format!("Q{} {}", at(control), at(to)),
            PathEl::CurveTo(first, second, to) => format!("C{} {} {}", at(first), at(second), at(to)),
            PathEl::ClosePath => "Z".to_owned(),
        };
        let (steps, class, [red, green, blue]) =
            (path.iter().map(step).collect::<Vec<_>>(), role.word(), role.style().1);
        write!(self.file, r##"  <path class="{class}" fill="none" stroke="#{red:02x}{green:02x}{blue:02x}" "##)?;
        writeln!(self.file, r#"stroke-width="{width}"{more} d="{}"/>"#, steps.join(" "))
    }

    fn label(&mut self, Label { text, at, height, angle }: &Label) -> Result<()> {
        let (at, degrees, size) = (self.page_from_sheet * to_kurbo(*at), -angle.to_degrees(), 1000.0 * height);
        let placement = format!("translate({:.2} {:.2}) rotate({degrees:.2})", at.x, at.y);
        writeln!(self.file, r#"  <text transform="{placement}" font-size="{size:.1}">{}</text>"#, escaped(text))
    }
}
