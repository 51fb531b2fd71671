//! An indicator's grades in a study: for each alternative a grade, a list of them, each expert's, or a tally.

use selvedge_ahp::{Grade, Rating};
use serde_json::Value;

use super::json::Experts;

/// No questionnaire is larger, and sums of such counts stay exact.
const MOST_RATERS: f64 = 1e9;

pub(super) fn parse(grades: &Value, alternatives: &[String], experts: &mut Experts) -> Result<Vec<Rating>, String> {
    let mut ratings = Vec::new();
    for (name, said) in grades.as_object().ok_or("\"grades\" must give each alternative's name and its grades")? {
        let alternative = alternatives.iter().position(|other| other.to_lowercase() == name.to_lowercase());
        let alternative =
            alternative.ok_or_else(|| format!("\"{name}\" is graded, but is not among the alternatives"))?;
        let mut rate = |expert, grade, raters| ratings.push(Rating { alternative, expert, grade, raters });
        match said {
            Value::Object(entries) => {
                for (key, value) in entries.iter().filter(|(_, value)| !value.is_null()) {
                    match named(key) {
                        Some(grade) => rate(None, grade, count_of(value)?),
                        None => rate(experts.named(key)?, grade_of(value)?, 1.0),
                    }
                }
            }
            _ => {
                let listed = said.as_array().map_or(std::slice::from_ref(said), Vec::as_slice);
                let given = listed.iter().filter(|one| !one.is_null()).map(grade_of).collect::<Result<Vec<_>, _>>()?;
                Grade::ALL
                    .into_iter()
                    .for_each(|grade| rate(None, grade, given.iter().filter(|&&one| one == grade).count() as f64));
            }
        }
    }
    ratings.retain(|rating| rating.raters > 0.0);
    Ok(ratings)
}

fn named(word: &str) -> Option<Grade> {
    Grade::ALL.into_iter().find(|grade| grade.word().eq_ignore_ascii_case(&word.trim().replace(['_', '-'], " ")))
}

/// Numbers are not taken for grades: a list of five could be a tally, and some scales put 1 at the top.
fn grade_of(value: &Value) -> Result<Grade, String> {
    let known = || Grade::ALL.map(Grade::word).join(", ").to_lowercase();
    value.as_str().and_then(named).ok_or_else(|| format!("{value} is not a grade; they are: {}", known()))
}

fn count_of(value: &Value) -> Result<f64, String> {
    let count = value.as_f64().filter(|count| (0.0..=MOST_RATERS).contains(count));
    count.ok_or_else(|| format!("{value} is not a count or a share of raters"))
}
