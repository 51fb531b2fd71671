//! Outlines at true scale. One user unit is a millimetre.

use std::path::Path;

use nalgebra::Point2;

use super::{Note, Plan};
use crate::pattern::escaped;
use crate::{FormatError, write_whole};

/// Where the scale is unknown, the drawing is this wide.
const UNSCALED_WIDTH_MM: f64 = 280.0;

pub fn write_svg(path: &Path, plan: &Plan) -> Result<(), FormatError> {
    let (corner, size) = plan.page();
    let zoom = if plan.bar.is_some() { 1000.0 } else { UNSCALED_WIDTH_MM / size.x };
    let ([width, height], letter) = ([size.x, size.y].map(|side| (side * zoom).ceil()), plan.letter_height() * zoom);
    let place = |at: &Point2<f64>| [0, 1].map(|axis| format!("{:.3}", (at[axis] - corner[axis]) * zoom));
    write_whole(path, |file| {
        writeln!(file, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
        write!(
            file,
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}mm" height="{height}mm" viewBox="0 0 {width} {height}" "#
        )?;
        writeln!(
            file,
            r#"font-family="Helvetica, Arial, sans-serif" font-size="{letter:.2}" stroke-width="{:.3}">"#,
            letter / 14.0
        )?;
        for (number, piece) in (1..).zip(&plan.pieces) {
            let ring = |ring: &Vec<_>| {
                format!("M{}Z", ring.iter().map(|at| place(at).join(",")).collect::<Vec<_>>().join(" "))
            };
            let (steps, name) = (piece.rings.iter().map(ring).collect::<String>(), escaped(&piece.name));
            write!(
                file,
                r##"<path id="fragment-{number}" class="fragment" fill="#eee" fill-rule="evenodd" stroke="#000" "##
            )?;
            writeln!(file, r#"stroke-linejoin="round" d="{steps}"><title>{name}</title></path>"#)?;
        }
        for note in plan.notes() {
            match note {
                Note::Text { at, words, is_centred } => {
                    let ([x, y], anchor) = (place(&at), if is_centred { "middle" } else { "start" });
                    writeln!(file, r#"<text x="{x}" y="{y}" text-anchor="{anchor}">{}</text>"#, escaped(words))?;
                }
                Note::Join { at, is_confirmed } => {
                    let ([x, y], (class, fill)) =
                        (place(&at), if is_confirmed { ("confirmed", "#000") } else { ("unconfirmed", "#fff") });
                    writeln!(
                        file,
                        r##"<circle class="{class}" cx="{x}" cy="{y}" r="{:.2}" fill="{fill}" stroke="#000"/>"##,
                        0.3 * letter
                    )?;
                }
                Note::Bar { at, length } => {
                    let [x, y] = place(&at);
                    writeln!(
                        file,
                        r#"<rect class="scale" x="{x}" y="{y}" width="{:.3}" height="{:.2}"/>"#,
                        length * zoom,
                        0.4 * letter
                    )?;
                }
            }
        }
        Ok(writeln!(file, "</svg>")?)
    })
}
