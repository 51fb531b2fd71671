//! Comparison matrices (CSV or a workbook) and AHP studies (JSON).

mod entry;
mod grades;
mod json;
mod matrix;
mod results;

use selvedge_ahp::Study;

use crate::{Cause, extension_of, text_of};

pub use json::is_study;
pub use results::write_evaluation;

/// A matrix becomes a study of one goal, named after the file, with no alternatives.
pub fn parse(file_name: &str, bytes: &[u8]) -> Result<Study, Cause> {
    match extension_of(file_name).as_str() {
        "json" => json::parse(&text_of(bytes)),
        _ => matrix::parse(&std::path::Path::new(file_name).file_stem().unwrap_or_default().to_string_lossy(), bytes),
    }
}

fn check_names<'a>(names: impl IntoIterator<Item = &'a String>) -> Result<(), Cause> {
    let mut seen = std::collections::HashSet::new();
    let is_garbled = |name: &str| name.contains(char::REPLACEMENT_CHARACTER);
    match names.into_iter().find(|name| is_garbled(name) || !seen.insert(name.to_lowercase())) {
        Some(name) if is_garbled(name) => {
            Err(Cause::damaged(format!("the name \"{name}\" cannot be read: save the file as UTF-8")))
        }
        Some(name) => Err(Cause::damaged(format!("the name \"{name}\" is used twice"))),
        None => Ok(()),
    }
}
