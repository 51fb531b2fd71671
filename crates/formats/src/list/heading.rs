//! Finds the table among whatever titles and margins stand round it.

use std::collections::BTreeSet;

use super::{List, Row, columns};
use crate::Cause;

/// The heading is among so many rows from the top.
pub const SEARCHED_ROWS: usize = 50;
/// Empty cells count. It holds a list's own memory to half a gigabyte.
pub const MOST_CELLS: usize = 20_000_000;

/// Which row is the heading, and how many fields it names. No row may be empty.
pub fn find(rows: &[Row]) -> Option<(usize, usize)> {
    let top = &rows[..rows.len().min(SEARCHED_ROWS)];
    let widest = top.iter().map(Vec::len).max()?;
    let known = |row: &Row| {
        let cells: Vec<_> = row.iter().map(|(_, cell)| cell.clone()).collect();
        columns::recognise(&cells).iter().flatten().count()
    };
    // One known word may be chance, or a title's "Date:".
    let named = top.iter().map(known).enumerate().filter(|&(_, known)| known >= widest.min(2));
    let by_width = || top.iter().position(|row| 2 * row.len() > widest).map(|at| (at, known(&top[at])));
    named.rev().max_by_key(|&(_, known)| known).or_else(by_width)
}

pub fn list_of(rows: Vec<Row>) -> Result<List, Cause> {
    let (first, _) = find(&rows).ok_or_else(|| Cause::damaged("there is no list in it: every cell is empty"))?;
    let used: BTreeSet<_> = rows[first..].iter().flatten().map(|(column, _)| *column).collect();
    let used: Vec<_> = used.into_iter().collect();
    if used.len().saturating_mul(rows.len() - first) > MOST_CELLS {
        return Err(too_large());
    }
    let mut rows = rows.into_iter().skip(first).map(|row| {
        let mut cells = vec![String::new(); used.len()];
        row.into_iter().for_each(|(column, cell)| cells[used.partition_point(|&other| other < column)] = cell);
        cells
    });
    let headings = rows.next().unwrap_or_default();
    // A printed report has its heading again on every page.
    Ok(List { rows: rows.filter(|row| *row != headings).collect(), headings })
}

pub fn too_large() -> Cause {
    Cause::unsupported(format!("the list has more than {} million cells: split it", MOST_CELLS / 1_000_000))
}
