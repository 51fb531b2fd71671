//! A list in a workbook.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::io::Cursor;

use calamine::{Data, ExcelDateTime, Ods, Reader, SheetType, SheetVisible, Sheets, Xls, Xlsx};

use super::heading::{self, MOST_CELLS, too_large};
use super::{Row, tidy};
use crate::Cause;

const ZIP: &[u8] = b"PK\x03\x04";
const COMPOUND_FILE: &[u8] = b"\xd0\xcf\x11\xe0";
/// Cells can cite one long text many times over.
const MOST_TEXT_BYTES: usize = 500_000_000;

type Book<'a> = Sheets<Cursor<&'a [u8]>>;
/// The rows that hold something, by their numbers from 1.
pub type Sheet = BTreeMap<usize, Row>;

pub fn is_one(bytes: &[u8]) -> bool {
    bytes.starts_with(ZIP) || bytes.starts_with(COMPOUND_FILE)
}

/// Of the first visible sheet whose headings name two fields, so that a cover sheet is passed over. Failing that, of the
/// first that has more than a title on it.
pub fn rows(bytes: &[u8]) -> Result<Vec<Row>, Cause> {
    let mut first = Vec::new();
    for sheet in sheets(bytes)? {
        let rows: Vec<_> = sheet?.into_values().collect();
        if heading::find(&rows).is_some_and(|(_, known)| known >= 2) {
            return Ok(rows);
        } else if first.len() < rows.len().min(2) {
            first = rows;
        }
    }
    Ok(first)
}

/// The visible ones. Each is read only when it is asked for.
pub fn sheets(bytes: &[u8]) -> Result<impl Iterator<Item = Result<Sheet, Cause>>, Cause> {
    let mut book = open(bytes)?;
    let mut shown = book.sheets_metadata().to_vec();
    shown.retain(|sheet| sheet.visible == SheetVisible::Visible && sheet.typ == SheetType::WorkSheet);
    Ok(shown.into_iter().map(move |sheet| rows_of(&mut book, &sheet.name)))
}

fn open(bytes: &[u8]) -> Result<Book<'_>, Cause> {
    let file = || Cursor::new(bytes);
    match Xlsx::new(file()) {
        Ok(book) if !book.sheets_metadata().is_empty() => Ok(Sheets::Xlsx(book)),
        Err(calamine::XlsxError::Password) => Err(Cause::unsupported("it has a password: save a copy without one")),
        _ if bytes.starts_with(COMPOUND_FILE) => Xls::new(file()).map(Sheets::Xls).map_err(unreadable),
        _ => Ods::new(file()).map(Sheets::Ods).map_err(unreadable),
    }
}

fn unreadable(why: impl Display) -> Cause {
    Cause::damaged(format!("it cannot be read as a spreadsheet ({why})"))
}

fn rows_of(book: &mut Book, name: &str) -> Result<Sheet, Cause> {
    let (mut rows, mut cells, mut bytes) = (Sheet::new(), 0, 0);
    let mut add = |row: usize, column: usize, text: String| {
        if !text.is_empty() {
            (cells, bytes) = (cells + 1, bytes + text.len());
            rows.entry(row + 1).or_default().push((column, text));
        }
        if cells > MOST_CELLS || bytes > MOST_TEXT_BYTES { Err(too_large()) } else { Ok(()) }
    };
    if let Sheets::Xlsx(book) = book {
        // Cell by cell, since one stray entry in a far corner would make the whole sheet billions of cells.
        let mut reader = book.worksheet_cells_reader(name).map_err(unreadable)?;
        while let Some((cell, style)) = reader.next_cell_with_style_id().map_err(unreadable)? {
            let format = reader.styles().get(style).and_then(|style| style.number_format.as_ref());
            let text = as_typed(&cell.get_value().clone().into(), format.map_or("", |format| &format.format_code));
            add(cell.get_position().0 as usize, cell.get_position().1 as usize, text)?;
        }
    } else {
        let sheet = book.worksheet_range(name).map_err(unreadable)?;
        let top = sheet.start().map_or(0, |(row, _)| row as usize);
        sheet.used_cells().try_for_each(|(row, column, value)| add(top + row, column, as_typed(value, "")))?;
    }
    Ok(rows)
}

fn as_typed(value: &Data, format: &str) -> String {
    match value {
        Data::Float(number) => number_as_typed(*number, format),
        Data::Int(number) => number_as_typed(*number as f64, format),
        Data::DateTime(moment) if moment.is_datetime() => date(moment),
        Data::DateTimeIso(moment) => moment.trim_end_matches("T00:00:00").replace('T', " "),
        Data::Bool(truth) => truth.to_string().to_uppercase(),
        other => tidy(&other.to_string()),
    }
}

/// A format of noughts keeps those of an inventory number such as 0042 or 1990.10. It never takes a digit away.
fn number_as_typed(number: f64, format: &str) -> String {
    // A spreadsheet shows fifteen digits, and so hides the error in 0.1 + 0.2.
    let plain = format!("{number:.14e}").parse().unwrap_or(number).to_string();
    if number < 0.0 || format.is_empty() || !format.chars().all(|sign| "0.".contains(sign)) {
        return plain;
    }
    let [(whole, fraction), (width, places)] = [&plain, format].map(|text| text.split_once('.').unwrap_or((text, "")));
    let (width, places) = (width.len().min(32), places.len().min(32));
    format!("{whole:0>width$}.{fraction:0<places$}").trim_end_matches('.').to_owned()
}

fn date(moment: &ExcelDateTime) -> String {
    let (year, month, day, hour, minute, second, _) = moment.to_ymd_hms_milli();
    let (day, time) = (format!("{year:04}-{month:02}-{day:02}"), format!("{hour:02}:{minute:02}:{second:02}"));
    match (moment.as_f64() < 1.0, (hour, minute, second)) {
        (true, _) => time,
        (_, (0, 0, 0)) => day,
        _ => format!("{day} {time}"),
    }
}
