//! One comparison matrix as a spreadsheet saves it: names across the top and down the side, with whatever title,
//! margin or totals stand round it.

use selvedge_ahp::{Comparisons, Criterion, Opinion, Study};

use super::{check_names, entry};
use crate::list::{tidy, workbook};
use crate::{Cause, delimited, text_of};

/// Fifteen things need sixteen rows and columns; this leaves room for notes round them.
const SEARCHED_CELLS: usize = 100;
/// Copies of an entry differ by less than this share, even with 1/8 rounded to 0.13.
const ROUNDING: f64 = 0.06;

struct Row {
    line: usize,
    cells: Vec<String>,
}

/// Where a corner cell is, and how many names run on from it both across and down.
#[derive(Clone, Copy)]
struct Frame<'a> {
    rows: &'a [Row],
    row: usize,
    column: usize,
    count: usize,
}

pub fn parse(goal: &str, bytes: &[u8]) -> Result<Study, Cause> {
    let sheets = sheets_of(bytes)?;
    let mut frames = sheets.iter().flat_map(|rows| frames_in(rows));
    let frame = frames.next().ok_or_else(|| {
        Cause::damaged(
            "no comparison matrix was found: the same names must stand across the top and down the side, in the same order",
        )
    })?;
    frame.check_whole()?;
    let names: Vec<String> = (1..=frame.count).map(|step| frame.cell(0, step).to_owned()).collect();
    check_names(&names)?;
    let read = |a: usize, b: usize| {
        let (line, text, a, b) = (frame.line(a + 1), frame.cell(a + 1, b + 1), &names[a], &names[b]);
        entry::parse(text)
            .map_err(|why| Cause::damaged(format!("line {line}, \"{a}\" against \"{b}\": \"{text}\" {why}")))
    };
    let entries: Result<Vec<Vec<_>>, _> =
        (0..frame.count).map(|a| (0..frame.count).map(|b| read(a, b)).collect()).collect();
    let comparisons = Comparisons::from_rows(&names, &entries?).map_err(Cause::damaged)?;
    if let Some(other) = frames.find(|other| !other.is_working_of(&names, &comparisons)) {
        let (line, sheet) =
            (other.line(0), if std::ptr::eq(other.rows, frame.rows) { "" } else { " of a later sheet" });
        return Err(Cause::unsupported(format!("another matrix begins at line {line}{sheet}: keep one to a file")));
    }
    let children = names.into_iter().map(|name| Criterion { name, ..Criterion::default() }).collect();
    let opinions = vec![Opinion { expert: None, comparisons }];
    let goal = Criterion { name: goal.to_owned(), opinions, children, ..Criterion::default() };
    Ok(Study { alternatives: Vec::new(), experts: Vec::new(), goal })
}

/// A text is one sheet, parted by whichever separator gives the largest matrix.
fn sheets_of(bytes: &[u8]) -> Result<Vec<Vec<Row>>, Cause> {
    if workbook::is_one(bytes) {
        let spread = |(line, filled): (usize, Vec<(usize, String)>)| {
            let mut cells = vec![String::new(); SEARCHED_CELLS];
            filled.into_iter().filter(|cell| cell.0 < SEARCHED_CELLS).for_each(|(column, cell)| cells[column] = cell);
            (line, cells)
        };
        return workbook::sheets(bytes)?.map(|sheet| Ok(searched(sheet?.into_iter().map(spread)))).collect();
    }
    let text = text_of(bytes);
    let split = |(line, record): (usize, csv::StringRecord)| (line, record.iter().map(str::to_owned).collect());
    let readings = delimited::SEPARATORS.map(|separator| searched(delimited::records(&text, separator).map(split)));
    Ok(Vec::from_iter(readings.into_iter().rev().max_by_key(|rows| frames_in(rows).next().map(|frame| frame.count))))
}

fn searched(lines: impl Iterator<Item = (usize, Vec<String>)>) -> Vec<Row> {
    let plain = |cell: &String| tidy(cell.trim().trim_matches('"')).replace('\n', " ");
    let rows = lines.map(|(line, cells)| Row { line, cells: cells.iter().take(SEARCHED_CELLS).map(plain).collect() });
    rows.filter(|row| row.cells.iter().any(|cell| !cell.is_empty())).take(SEARCHED_CELLS).collect()
}

/// Each corner from which two or more names agree.
fn frames_in(rows: &[Row]) -> impl Iterator<Item = Frame<'_>> {
    let corners =
        rows.iter().enumerate().flat_map(|(row, cells)| (0..cells.cells.len()).map(move |column| (row, column)));
    let frame = move |(row, column)| {
        let corner = Frame { rows, row, column, count: 0 };
        let agrees = |&step: &usize| {
            let (across, down) = (corner.cell(0, step), corner.cell(step, 0));
            entry::parse(across).is_err() && across.to_lowercase() == down.to_lowercase()
        };
        Frame { count: (1..).take_while(agrees).count(), ..corner }
    };
    corners.map(frame).filter(|frame| frame.count >= 2)
}

/// Places are counted from the corner.
impl Frame<'_> {
    fn cell(&self, down: usize, across: usize) -> &str {
        self.rows.get(self.row + down).and_then(|row| row.cells.get(self.column + across)).map_or("", String::as_str)
    }

    fn number(&self, down: usize, across: usize) -> Option<f64> {
        entry::parse(self.cell(down, across)).ok().flatten()
    }

    fn line(&self, down: usize) -> usize {
        self.rows[self.row + down].line
    }

    /// Whether it is a matrix copied, normalised or squared on the way to its weights, and not a second set of answers.
    fn is_working_of(&self, names: &[String], answers: &Comparisons) -> bool {
        let places = || 0..self.count.min(names.len());
        let is_comparison = places().all(|at| self.number(at + 1, at + 1).is_none_or(|itself| itself == 1.0));
        let differs = |a: usize, b: usize| {
            self.number(a + 1, b + 1)
                .zip(answers.get(a, b))
                .is_some_and(|(own, first)| (own / first).ln().abs() > ROUNDING)
        };
        self.cell(0, 1).to_lowercase() == names[0].to_lowercase()
            && !(is_comparison && places().any(|a| places().any(|b| differs(a, b))))
    }

    /// A misspelt or missing name must not silently cut the matrix short, so numbers that adjoin it must be headed as
    /// its weights or its totals.
    fn check_whole(&self) -> Result<(), Cause> {
        const SUMMARIES: [&str; 9] =
            ["sum", "total", "weight", "priorit", "eigen", "vector", "mean", "average", "score"];
        let next = self.count + 1;
        let is_summary = |heading: &str| SUMMARIES.iter().any(|word| heading.to_lowercase().contains(word));
        let (across, down) = (self.cell(0, next), self.cell(next, 0));
        let has_diagonal = self.number(next, next) == Some(1.0);
        // Weights and their totals meet in a 1, as a further thing's row and column would.
        let runs_on = (!is_summary(across) && (1..next).any(|a| self.number(a, next).is_some()))
            || (!is_summary(down) && (has_diagonal || (1..next).any(|b| self.number(next, b).is_some())));
        if runs_on {
            let said = |name: &str| if name.is_empty() { "missing".to_owned() } else { format!("\"{name}\"") };
            let (across, down) = (said(across), said(down));
            return Err(Cause::damaged(format!(
                "name {next} is {across} across the top but {down} down the side; they must agree, and only a line headed \"weight\" or \"total\" may adjoin the matrix"
            )));
        }
        Ok(())
    }
}
