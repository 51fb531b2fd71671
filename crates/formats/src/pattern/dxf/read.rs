use std::borrow::Cow;

use encoding_rs::Encoding;
use selvedge_geometry::Unit;
use selvedge_pattern::Pattern;

use super::blocks::Reader;
use super::records::File;
use super::text::value_of;
use crate::pattern::drawing::{Drawing, INCH_M, Role, pattern_of};
use crate::{Cause, text_of};

/// The longest line of a usual pattern, by which an unstated unit is guessed.
const TYPICAL_M: f64 = 0.8;

/// `unit` overrules what the file says of its own.
pub(crate) fn parse(name: &str, bytes: &[u8], unit: Option<Unit>) -> Result<(Pattern, Vec<String>), Cause> {
    let text = decoded(bytes)?;
    let file = File::parse(&text)?;
    let mut reader = Reader::new(&file);
    let mut warnings = Vec::new();
    let mut drawings = reader.drawings(&mut warnings)?;
    let stated = unit.map(Unit::metres).or_else(|| stated_unit_m(&file));
    let unit_m = stated.unwrap_or_else(|| guessed_unit_m(&drawings, reader.trade, &mut warnings));
    for Drawing { strokes, labels } in &mut drawings {
        strokes.iter_mut().for_each(|stroke| *stroke = stroke.mapped(|point| point * unit_m));
        labels.iter_mut().for_each(|(_, at)| *at *= unit_m);
    }
    let style = value_of("style name", &file.entities).filter(|style| !style.is_empty());
    Ok((pattern_of(style.as_deref().unwrap_or(name), drawings, &mut warnings)?, warnings))
}

fn decoded(bytes: &[u8]) -> Result<Cow<'_, str>, Cause> {
    let text = text_of(bytes);
    if text.trim().is_empty() {
        Err(Cause::Empty)
    } else if text.starts_with("AutoCAD Binary DXF") {
        Err(Cause::unsupported("it is binary DXF: save it as text (ASCII) DXF"))
    } else if !text.contains("SECTION") {
        Err(Cause::damaged("it is not a DXF file"))
    } else if text.contains(char::REPLACEMENT_CHARACTER) {
        // Until 2007 the format was in the Windows code page that its header names.
        let page = File::parse(&text)?.variable("$DWGCODEPAGE").unwrap_or_default().to_uppercase().replace("ANSI_", "");
        let label = match page.as_str() {
            "932" => "shift_jis",
            "936" => "gbk",
            "949" => "euc-kr",
            "950" => "big5",
            number => &format!("windows-{number}"),
        };
        Ok(Encoding::for_label(label.as_bytes()).unwrap_or(encoding_rs::WINDOWS_1252).decode(bytes).0)
    } else {
        Ok(text)
    }
}

fn stated_unit_m(file: &File) -> Option<f64> {
    match (value_of("units", &file.entities).map(|units| units.to_lowercase()).as_deref(), file.variable("$INSUNITS")) {
        (Some("metric"), _) => Some(0.001),
        (Some("english"), _) | (_, Some("1")) => Some(INCH_M),
        (_, Some("2")) => Some(12.0 * INCH_M),
        (_, Some("4")) => Some(0.001),
        (_, Some("5")) => Some(0.01),
        (_, Some("6")) => Some(1.0),
        (_, Some("10")) => Some(36.0 * INCH_M),
        (_, Some("14")) => Some(0.1),
        _ => None,
    }
}

fn guessed_unit_m(drawings: &[Drawing], trade: bool, warnings: &mut Vec<String>) -> f64 {
    let lines = drawings.iter().flat_map(|drawing| &drawing.strokes).filter(|stroke| stroke.role != Role::Furniture);
    let longest = lines.map(|stroke| stroke.bounds().size().max_side()).fold(0.0, f64::max);
    // The trade knows only millimetres and inches, and no piece is 120 inches long or a whole pattern 120 mm.
    let (metres, name) = match Unit::likeliest(longest, TYPICAL_M) {
        _ if trade && longest < 120.0 => (INCH_M, "inches"),
        _ if trade => (0.001, "mm"),
        unit => (unit.metres(), unit.symbol()),
    };
    let longest_cm = 100.0 * longest * metres;
    warnings
        .push(format!("it states no unit: {name} assumed, which makes its largest shape {longest_cm:.1} cm across"));
    metres
}
