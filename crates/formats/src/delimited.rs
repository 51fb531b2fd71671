//! Rows of cells as text, as spreadsheets save and open them.

use std::path::Path;

use crate::{Cause, FormatError, write_whole};

pub const SEPARATORS: [u8; 4] = *b",;\t|";

/// Each with the number of the line on which it begins.
pub fn records(text: &str, separator: u8) -> impl Iterator<Item = (usize, csv::StringRecord)> {
    let (bytes, mut builder) = (text.as_bytes(), csv::ReaderBuilder::new());
    let records = builder.delimiter(separator).has_headers(false).flexible(true).from_reader(bytes).into_records();
    let ends_line = move |at: &usize| matches!(bytes[*at..], [b'\n' | b'\r', ..]) && !bytes[*at..].starts_with(b"\r\n");
    let (mut counted, mut line) = (0, 1);
    records.flatten().map(move |record| {
        // The reader puts a record's start where the one before it ended, ahead of any blank lines.
        let after_last = record.position().map_or(counted, |at| at.byte() as usize);
        let start = after_last + bytes[after_last..].iter().take_while(|byte| b"\r\n".contains(byte)).count();
        line += (counted..start).filter(ends_line).count();
        counted = start;
        (line, record)
    })
}

/// With commas. A cell that a spreadsheet would run as a formula gets an apostrophe before it.
pub fn write(path: &Path, rows: impl Iterator<Item = impl IntoIterator<Item = String>>) -> Result<(), FormatError> {
    write_whole(path, |file| {
        // Without the mark, Excel reads the text in the system's old encoding.
        file.write_all("\u{feff}".as_bytes())?;
        let mut table = csv::Writer::from_writer(file);
        for row in rows {
            let cells = row.into_iter().map(|cell| if is_like_formula(&cell) { format!("'{cell}") } else { cell });
            table.write_record(cells).map_err(|error| Cause::Io(error.into()))?;
        }
        Ok(table.flush()?)
    })
}

/// Takes off the apostrophe that `write` put on.
pub fn unguarded(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|rest| is_like_formula(rest)).unwrap_or(cell)
}

/// Apostrophes of its own do not count, so that they too can be read back.
fn is_like_formula(cell: &str) -> bool {
    let bare = cell.trim_start_matches('\'').trim_start();
    let is_negative_number = bare.starts_with('-') && bare.parse().is_ok_and(f64::is_finite);
    bare.starts_with(['=', '+', '-', '@']) && !is_negative_number
}
