//! A list as text, with commas, semicolons, tabs or bars between its cells.

use super::heading::{self, SEARCHED_ROWS};
use super::{Row, tidy};
use crate::{Cause, delimited};

/// A last line that is swallowed if a quotation is never closed.
const END: &str = "\0";

/// Where a row begins, and how many cells it has with the empty ones.
struct Line {
    number: usize,
    width: usize,
}

pub fn rows(text: &str) -> Result<Vec<Row>, Cause> {
    if text.contains('\0') || text.trim_start().starts_with('<') {
        return Err(Cause::unsupported(
            "it is neither a spreadsheet nor a table as text: save it as XLSX or CSV UTF-8",
        ));
    }
    if let Some(line) = text.lines().position(|line| line.contains(char::REPLACEMENT_CHARACTER)) {
        let line = line + 1;
        return Err(Cause::damaged(format!("line {line} cannot be read: save the file as XLSX or CSV UTF-8")));
    }
    let (stated, text) = match text.as_bytes() {
        [b's' | b'S', b'e', b'p', b'=', separator, b'\r' | b'\n', ..] => (Some(*separator), &text[5..]),
        _ => (None, text),
    };
    let likeliest = || delimited::SEPARATORS.into_iter().rev().max_by_key(|&separator| fit(text, separator));
    let separator = stated.or_else(likeliest).unwrap_or(b',');
    let (mut lines, mut rows): (Vec<_>, Vec<_>) = filled(&format!("{text}\n{END}"), separator).unzip();
    if let Some((line, _)) = lines.pop().zip(rows.pop()).filter(|(_, last)| *last != [(0, END.to_owned())]) {
        return Err(Cause::damaged(format!("a quotation mark in line {} is never closed", line.number)));
    }
    let Some((first, _)) = heading::find(&rows) else { return Ok(rows) };
    let overruns = |(_, row): &(&Line, &Row)| row.last().is_some_and(|(column, _)| *column >= lines[first].width);
    if let Some((Line { number, .. }, _)) = lines.iter().zip(&rows).skip(first).find(overruns) {
        let separator = char::from(separator);
        return Err(Cause::damaged(format!(
            "line {number} has more cells than there are headings: put quotation marks round any text with {separator:?} in it"
        )));
    }
    Ok(rows)
}

/// How well a separator suits: the fields that it finds named, and the rows that it makes as wide as their heading.
fn fit(text: &str, separator: u8) -> (usize, usize, usize) {
    let (lines, rows): (Vec<_>, Vec<_>) = filled(text, separator).take(SEARCHED_ROWS).unzip();
    // The text is nothing but this separator.
    let Some((first, known)) = heading::find(&rows) else { return (usize::MAX, 0, 0) };
    let width = lines[first].width;
    (known, lines.iter().filter(|line| width > 1 && line.width == width).count(), width)
}

fn filled(text: &str, separator: u8) -> impl Iterator<Item = (Line, Row)> {
    let cell = |cell: &str| {
        // Quotation marks that follow a space are left on by the reader.
        let quoted = cell.strip_prefix(" \"").and_then(|rest| rest.trim_end().strip_suffix('"'));
        tidy(delimited::unguarded(quoted.unwrap_or(cell)))
    };
    let rows = delimited::records(text, separator).map(move |(number, record)| {
        let row: Row = record.iter().map(cell).enumerate().filter(|(_, cell)| !cell.is_empty()).collect();
        (Line { number, width: record.len() }, row)
    });
    rows.filter(|(_, row)| !row.is_empty())
}
