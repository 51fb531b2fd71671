//! Sewing patterns.

mod drawing;
mod dxf;
mod garmentcode;
mod own;
mod pdf;
mod svg;
#[cfg(test)]
mod whole_files;

use std::path::Path;

use selvedge_geometry::Unit;
use selvedge_pattern::{Draft, Pattern};

use crate::{Cause, FormatError, extension_of, text_of, write_whole};
use drawing::Sheet;
pub use drawing::{lay_apart, lay_out};
pub(crate) use svg::escaped;

/// The extensions that [`parse`] takes.
pub const EXTENSIONS: &[&str] = &["json", "dxf", "svg"];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct WriteOptions {
    /// For PDF.
    pub paper: Paper,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Paper {
    /// One page as large as the pattern, for a plotter.
    #[default]
    Whole,
    /// Overlapping pages to be pasted together.
    A4,
}

/// A valid pattern, and what the user should be told about it.
pub fn parse(file_name: &str, bytes: &[u8]) -> Result<(Draft, Vec<String>), Cause> {
    parse_with_unit(file_name, bytes, None)
}

/// `unit` says what the numbers mean in a DXF file, or in an SVG file that has no size on paper.
pub fn parse_with_unit(file_name: &str, bytes: &[u8], unit: Option<Unit>) -> Result<(Draft, Vec<String>), Cause> {
    let name = Path::new(file_name).file_stem().unwrap_or_default().to_string_lossy();
    let (draft, mut warnings) = match extension_of(file_name).as_str() {
        "json" => parse_json(&name, &text_of(bytes))?,
        "dxf" => drafted(dxf::parse(&name, bytes, unit)?)?,
        "svg" => drafted(svg::parse(&name, bytes, unit)?)?,
        other => {
            return Err(Cause::unsupported(format!(
                "a pattern is read from {}, not \".{other}\"",
                EXTENSIONS.join(", ")
            )));
        }
    };
    warnings.extend(draft.pattern().warnings());
    Ok((draft, warnings))
}

/// The extension chooses the format. Only JSON keeps the formulas, places and evidence.
pub fn write(path: &Path, draft: &Draft, options: &WriteOptions) -> Result<(), FormatError> {
    write_whole(path, |file| match extension_of(path).as_str() {
        "json" => own::write(draft, file),
        "dxf" => Ok(dxf::write(&Sheet::of(draft.pattern()), file)?),
        "svg" => Ok(svg::write(&Sheet::of(draft.pattern()), file)?),
        "pdf" => pdf::write(&Sheet::of(draft.pattern()), options.paper, file),
        other => Err(Cause::unsupported(format!("a pattern cannot be written as \".{other}\""))),
    })
}

fn parse_json(name: &str, text: &str) -> Result<(Draft, Vec<String>), Cause> {
    let json = serde_json::from_str(text).map_err(|error| Cause::damaged(format!("it is not valid JSON: {error}")))?;
    if garmentcode::is_garmentcode(&json) {
        return drafted(garmentcode::parse(name, json)?);
    }
    let draft = own::parse(text)?;
    draft.pattern().validate().map_err(Cause::damaged)?;
    Ok((draft, Vec::new()))
}

/// Validation comes first, since a draft closes an open outline.
fn drafted((pattern, warnings): (Pattern, Vec<String>)) -> Result<(Draft, Vec<String>), Cause> {
    pattern.validate().map_err(Cause::damaged)?;
    Ok((Draft::of(&pattern).map_err(Cause::damaged)?, warnings))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_written_pattern_reads_back_even_once_notepad_has_saved_it() {
        let mut pattern = Pattern::new("Schal ü");
        pattern.add_polygon("scarf", &[[0.0, 0.0], [0.25, 0.0], [0.0, 1.5]]);
        let (draft, folder) = (Draft::of(&pattern).unwrap(), tempfile::tempdir().unwrap());
        let path = folder.path().join("scarf.JSON");
        write(&path, &draft, &WriteOptions::default()).unwrap();
        let text = format!("\u{feff}{}", std::fs::read_to_string(&path).unwrap().replace('\n', "\r\n"));
        let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_eq!(parse("scarf.JSON", &utf16).unwrap(), (draft, Vec::new()));
    }

    #[test]
    fn other_json_is_refused_as_such() {
        let error = parse("linen.json", br#"{"name": "linen"}"#).unwrap_err().to_string();
        assert!(error.contains("not a Selvedge pattern"), "{error}");
    }
}
