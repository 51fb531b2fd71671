//! One comparison matrix as a spreadsheet saves it: names across the top and down the side, with whatever title,
//! margin or totals stand round it.

use selvedge_ahp::{Comparisons, Criterion, Opinion, Study};

use super::{check_names, entry};
use crate::{Cause, delimited};

/// Fifteen things need sixteen rows and columns; this leaves room for notes round them.
const SEARCHED_CELLS: usize = 100;

struct Row {
    line: u64,
    cells: Vec<String>,
}

/// Where the corner cell is, and how many names run on from it both across and down.
#[derive(Clone, Copy)]
struct Frame {
    row: usize,
    column: usize,
    count: usize,
}

pub fn parse(goal: &str, text: &str) -> Result<Study, Cause> {
    let readings = delimited::SEPARATORS.map(|separator| rows_of(text, separator));
    let framed = readings.iter().filter_map(|rows| Some((rows, find_frame(rows)?)));
    let (rows, frame) = framed.rev().max_by_key(|(_, frame)| frame.count).ok_or_else(|| {
        Cause::damaged("no comparison matrix was found: the same names must stand across the top and down the side")
    })?;
    check_whole(rows, frame)?;
    // The same names again are the usual working below a matrix.
    let rest = &rows[frame.row + frame.count + 1..];
    let first_name = |rows: &[Row], frame: Frame| cell(rows, frame.row, frame.column + 1).to_lowercase();
    if let Some(other) = find_frame(rest).filter(|&other| first_name(rest, other) != first_name(rows, frame)) {
        return Err(Cause::unsupported(format!(
            "another matrix begins at line {}: keep one to a file",
            rest[other.row].line
        )));
    }
    let names: Vec<String> = rows[frame.row].cells[frame.column + 1..][..frame.count].to_vec();
    check_names(&names)?;
    let read = |a: usize, b: usize| {
        let (row, text) = (&rows[frame.row + 1 + a], cell(rows, frame.row + 1 + a, frame.column + 1 + b));
        let (line, a, b) = (row.line, &names[a], &names[b]);
        entry::parse(text)
            .map_err(|why| Cause::damaged(format!("line {line}, \"{a}\" against \"{b}\": \"{text}\" {why}")))
    };
    let entries: Result<Vec<Vec<_>>, _> =
        (0..frame.count).map(|a| (0..frame.count).map(|b| read(a, b)).collect()).collect();
    let comparisons = Comparisons::from_rows(&names, &entries?).map_err(Cause::damaged)?;
    let children = names.into_iter().map(|name| Criterion { name, ..Criterion::default() }).collect();
    let opinions = vec![Opinion { expert: None, comparisons }];
    let goal = Criterion { name: goal.to_owned(), opinions, children, ..Criterion::default() };
    Ok(Study { alternatives: Vec::new(), experts: Vec::new(), goal })
}

fn rows_of(text: &str, separator: u8) -> Vec<Row> {
    let tidy = |cell: &str| cell.trim().trim_matches('"').split_whitespace().collect::<Vec<_>>().join(" ");
    delimited::records(text, separator)
        .map(|record| Row {
            line: record.position().map_or(0, csv::Position::line),
            cells: record.iter().take(SEARCHED_CELLS).map(tidy).collect(),
        })
        .filter(|row| row.cells.iter().any(|cell| !cell.is_empty()))
        .take(SEARCHED_CELLS)
        .collect()
}

fn cell(rows: &[Row], row: usize, column: usize) -> &str {
    rows.get(row).and_then(|row| row.cells.get(column)).map_or("", String::as_str)
}

fn is_name(text: &str) -> bool {
    entry::parse(text).is_err()
}

/// The first corner from which two or more names agree.
fn find_frame(rows: &[Row]) -> Option<Frame> {
    let corners =
        rows.iter().enumerate().flat_map(|(row, cells)| (0..cells.cells.len()).map(move |column| (row, column)));
    let frame = |(row, column)| {
        let agrees = |step: &usize| {
            let (across, down) = (cell(rows, row, column + step), cell(rows, row + step, column));
            is_name(across) && across.to_lowercase() == down.to_lowercase()
        };
        Frame { row, column, count: (1..).take_while(agrees).count() }
    };
    corners.map(frame).find(|frame| frame.count >= 2)
}

/// A misspelt or missing name must not silently cut the matrix short, so numbers that adjoin it must be headed as
/// its weights or its totals.
fn check_whole(rows: &[Row], frame: Frame) -> Result<(), Cause> {
    const SUMMARIES: [&str; 9] = ["sum", "total", "weight", "priorit", "eigen", "vector", "mean", "average", "score"];
    let Frame { row, column, count } = frame;
    let next = count + 1;
    let has_number = |a: usize, b: usize| matches!(entry::parse(cell(rows, row + a, column + b)), Ok(Some(_)));
    let is_summary = |heading: &str| SUMMARIES.iter().any(|word| heading.to_lowercase().contains(word));
    let (across, down) = (cell(rows, row, column + next), cell(rows, row + next, column));
    let has_diagonal = entry::parse(cell(rows, row + next, column + next)) == Ok(Some(1.0));
    // Weights and their totals meet in a 1, as a further thing's row and column would.
    let runs_on = (!is_summary(across) && (1..next).any(|a| has_number(a, next)))
        || (!is_summary(down) && (has_diagonal || (1..next).any(|b| has_number(next, b))));
    if runs_on {
        let said = |name: &str| if name.is_empty() { "missing".to_owned() } else { format!("\"{name}\"") };
        let (across, down) = (said(across), said(down));
        return Err(Cause::damaged(format!(
            "name {next} is {across} across the top but {down} down the side; they must agree, and only a line headed \"weight\" or \"total\" may adjoin the matrix"
        )));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    const CLEAN: &str = ",shape,cut,cloth\nshape,1,2,4\ncut,1/2,1,3\ncloth,1/4,1/3,1\n";

    #[test]
    fn every_way_of_saving_gives_the_clean_matrix() {
        let forms = [
            CLEAN.replace('\n', "\r\n"),
            CLEAN.replace(',', "\t"),
            CLEAN.replace(',', " , "),
            format!("Tunic criteria,,,\n,,,\n{CLEAN},,,\nJudged in March\n"),
            "sep=;\nx;shape;cut;cloth\nshape;1;2;4\ncut;0,5;1;3\ncloth;0,25;0,33;1".into(),
            ",shape,cut,cloth\nShape,1,2,4\nCut,,1,3\nCloth,,,1\n".into(),
            ",shape,cut,cloth\nshape\ncut,1/2\ncloth,1/4,1/3\n".into(),
            ",,shape,cut,cloth,Weight\n,shape,1,2,4,0.56\n,cut,1/2,1,3,0.32\n,cloth,1/4,1/3,1,0.12\n,Sum,1.75,3.33,8,\n".into(),
        ];
        for form in forms {
            assert_eq!(parse("goal", &form).unwrap(), parse("goal", CLEAN).unwrap(), "{form}");
        }
    }

    #[test]
    fn a_matrix_is_never_cut_short_in_silence() {
        let faults = [
            (CLEAN.replace("\ncloth", "\ncolth"), "colth"),
            (CLEAN.replace("cloth,1/4,1/3,1\n", ""), "missing"),
            (CLEAN.replace("1/3", "03-Jan"), "line 4"),
            (CLEAN.replace("1/4", "4"), "\"shape\" against \"cloth\""),
            (",shape,cut,cloth\nshape,1,2,3\ncut,,1,1\ncloths,,,1\n".into(), "cloths"),
            (",shape,cut,cloth\nshape,1,2,1/2\ncut,,1,1/2\n".into(), "missing"),
            (",shape,cut\nshape,1,46025\ncut,,1\n".into(), "date"),
            (format!("{CLEAN}\n,long,short\nlong,1,2\nshort,,1\n"), "another matrix"),
            (CLEAN.replace("cut", "Gr\u{fffd}e"), "UTF-8"),
            ("inventory,notes\n12,hem\n".into(), "no comparison matrix"),
        ];
        for (form, expected) in faults {
            let message = parse("goal", &form).unwrap_err().to_string();
            assert!(message.contains(expected), "{message}");
        }
    }
}
