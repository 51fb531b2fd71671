//! What the text formats have in common: numbers, names and comments.

use std::fmt::Write as _;
use std::io::Write;

use rayon::prelude::*;
use selvedge_geometry::Unit;

/// A number as C libraries print it, in any locale.
pub(super) fn number(word: &str) -> Option<f64> {
    word.parse().ok().or_else(|| {
        let is_undefined = word.contains(".#") || word.to_ascii_lowercase().contains("nan(");
        if is_undefined { Some(f64::NAN) } else { word.replacen(',', ".", 1).parse().ok() }
    })
}

/// The first word of a line, and the rest.
pub(super) fn statement(line: &str) -> (&str, &str) {
    let line = line.trim_ascii();
    let (keyword, rest) = line.split_at(line.bytes().position(|byte| byte.is_ascii_whitespace()).unwrap_or(line.len()));
    (keyword, rest.trim_ascii_start())
}

/// The unit that a comment such as "File units = millimeters" declares.
pub(super) fn declared_unit(comment: &str) -> Option<Unit> {
    let comment = comment.to_lowercase();
    let words =
        || comment.split([' ', '\t', '\r', '\n', ':', '=', ',', '#', '(', ')']).map(|word| word.trim_end_matches('.'));
    words().find(|word| matches!(*word, "unit" | "units"))?;
    let mut units = words().filter_map(|word| match word.trim_end_matches('s') {
        "mm" | "millimeter" | "millimetre" => Some(Unit::Millimetre),
        "cm" | "centimeter" | "centimetre" => Some(Unit::Centimetre),
        "m" | "meter" | "metre" => Some(Unit::Metre),
        "inch" | "inche" => Some(Unit::Inch),
        _ => None,
    });
    // "1 unit = 10 mm" and "units: from mm to m" declare none.
    let has_factor = words().filter_map(number).any(|factor| factor != 1.0);
    units.next().filter(|&first| !has_factor && units.all(|other| other == first))
}

/// A user's name as one word that no reader takes for a comment, a path or a second statement.
pub(super) fn one_word(name: &str) -> String {
    let safe = |letter: char| if letter.is_alphanumeric() || "-.+()".contains(letter) { letter } else { '_' };
    if name.is_empty() { "unnamed".to_owned() } else { name.chars().map(safe).collect() }
}

/// Writes `count` lines in order, spelling them out on all threads.
pub(super) fn write_lines(
    file: &mut dyn Write,
    count: usize,
    line: impl Fn(&mut String, usize) -> std::fmt::Result + Sync,
) -> std::io::Result<()> {
    const BLOCK: usize = 4096;
    let starts: Vec<_> = (0..count).step_by(BLOCK).collect();
    for batch in starts.chunks(64) {
        let spell = |&start: &usize| {
            let mut text = String::new();
            (start..count.min(start + BLOCK)).try_for_each(|index| line(&mut text, index).and(writeln!(text)))?;
            Ok(text)
        };
        let blocks: Result<Vec<_>, std::fmt::Error> = batch.par_iter().map(spell).collect();
        blocks.map_err(std::io::Error::other)?.iter().try_for_each(|text| file.write_all(text.as_bytes()))?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_plain_declaration_gives_a_unit() {
        assert_eq!(declared_unit("File units = Millimeters"), Some(Unit::Millimetre));
        assert_eq!(declared_unit("This file uses centimeters as units for coordinates."), Some(Unit::Centimetre));
        assert_eq!(declared_unit("1 unit = 1 m"), Some(Unit::Metre));
        assert_eq!(declared_unit("File units = inches"), Some(Unit::Inch));
        for comment in
            ["trench 4 m deep", "1 unit = 10 mm", "units: from mm to m", "units: inches to mm", "unit 12, 3 m"]
        {
            assert_eq!(declared_unit(comment), None, "{comment}");
        }
    }
}
