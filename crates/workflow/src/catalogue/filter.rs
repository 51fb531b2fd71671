//! Searching and filtering the catalogue.

use selvedge_formats::caseless;

use super::{Catalogue, Cell, Row};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Query {
    /// Every word must be somewhere in the row.
    pub words: String,
    /// By heading: some text, or for numbers and dates `>12`, `<12` or `10 to 14`.
    pub filters: std::collections::BTreeMap<String, String>,
    /// `Some(None)` is the strays.
    pub group: Option<Option<usize>>,
}

impl Catalogue {
    /// The rows' indices.
    pub fn matching(&self, query: &Query) -> Vec<usize> {
        let words: Vec<_> = query.words.split_whitespace().map(caseless).collect();
        let filters =
            self.headings.iter().map(|heading| query.filters.get(heading).map(|typed| caseless(typed.trim())));
        let filters: Vec<_> = filters.enumerate().filter_map(|(column, typed)| Some((column, typed?))).collect();
        let matches = |row: &Row| {
            query.group.is_none_or(|group| group == row.group)
                && filters.iter().all(|(column, typed)| passes(&row.cells[*column], typed))
                && words.iter().all(|word| row.cells.iter().any(|cell| caseless(&cell.text).contains(word)))
        };
        (0..self.rows.len()).filter(|&row| matches(&self.rows[row])).collect()
    }
}

fn passes(cell: &Cell, typed: &str) -> bool {
    match (span_in(typed), cell.span) {
        (Some([least, most]), Some([low, high])) => high >= least && low <= most,
        _ => caseless(&cell.text).contains(typed),
    }
}

fn span_in(typed: &str) -> Option<[f64; 2]> {
    let number = |text: &str| text.trim_start_matches('=').trim().replace(',', ".").parse::<f64>().ok();
    if let Some(least) = typed.strip_prefix('>') {
        return Some([number(least)?, f64::INFINITY]);
    } else if let Some(most) = typed.strip_prefix('<') {
        return Some([f64::NEG_INFINITY, number(most)?]);
    }
    let (least, most) = typed.split_once("to").or_else(|| typed.split_once(['-', '–']))?;
    Some([number(least)?, number(most)?])
}
