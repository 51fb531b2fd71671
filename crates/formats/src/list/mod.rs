//! A museum's list of its fragments, from a spreadsheet or from text.

pub mod columns;
pub mod dates;
mod heading;
mod separated;
pub(crate) mod workbook;

use std::path::Path;

use self::columns::Field;
use crate::{Cause, FormatError, delimited, extension_of, read_whole, text_of};

pub const EXTENSIONS: [&str; 6] = ["csv", "tsv", "xlsx", "xlsm", "xls", "ods"];

/// Every row is as long as the headings. A heading may be empty.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct List {
    pub headings: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

/// The cells of a row that hold something, each with its column.
type Row = Vec<(usize, String)>;

pub fn read(path: &Path) -> Result<List, FormatError> {
    parse(&read_whole(path)?).map_err(|cause| cause.in_file(path))
}

/// The content decides the format, since databases often export text under a workbook's name.
pub fn parse(bytes: &[u8]) -> Result<List, Cause> {
    let rows = if workbook::is_one(bytes) { workbook::rows(bytes)? } else { separated::rows(&text_of(bytes))? };
    heading::list_of(rows)
}

/// As CSV, which reads back the same but for stray spaces and empty rows.
pub fn write(path: &Path, list: &List) -> Result<(), FormatError> {
    if extension_of(path) != "csv" {
        return Err(Cause::unsupported("a list is written as .csv").in_file(path));
    }
    let fields = columns::recognise(&list.headings);
    let is_text =
        |column: usize| fields.get(column).is_some_and(|field| field.is_some_and(|field| field != Field::Size));
    let cell = |(column, cell): (usize, &String)| {
        // A tab is not seen, and keeps a spreadsheet from making a number of 007 or a date of 3/12.
        if is_text(column) && would_be_converted(cell) { format!("\t{cell}") } else { cell.clone() }
    };
    let rows = [&list.headings].into_iter().chain(&list.rows);
    delimited::write(path, rows.map(|row| row.iter().enumerate().map(cell)))
}

fn would_be_converted(cell: &str) -> bool {
    let is_plain_number = cell.parse::<u32>().is_ok_and(|number| number.to_string() == cell);
    cell.starts_with(|first: char| first.is_ascii_digit())
        && cell.chars().all(|letter| letter.is_ascii_digit() || "./-,:eE".contains(letter))
        && !is_plain_number
}

/// Without stray or invisible spaces. Lines are kept.
pub(crate) fn tidy(cell: &str) -> String {
    let visible = cell.replace(['\u{200b}', '\u{feff}'], "").replace("\r\n", "\n");
    let lines = visible.trim().split(['\n', '\r']).map(|line| line.split_whitespace().collect::<Vec<_>>().join(" "));
    lines.collect::<Vec<_>>().join("\n")
}
