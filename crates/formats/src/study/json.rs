use selvedge_ahp::{Comparisons, Criterion, MOST_CRITERIA, MOST_EXPERTS, Opinion, Scoring, Study};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use super::{check_names, entry, grades};
use crate::{Cause, text_of};

#[derive(Deserialize)]
struct StudyFile {
    #[serde(default)]
    alternatives: Vec<String>,
    goal: Node,
}

#[derive(Deserialize)]
struct Node {
    name: String,
    /// A matrix, or one for each expert by name.
    comparisons: Option<Value>,
    grades: Option<Value>,
    measure: Option<String>,
    /// The ready criteria's starting weight.
    selvedge_weight: Option<f64>,
    #[serde(default)]
    children: Vec<Node>,
    /// Notes and the like are passed over.
    #[serde(flatten)]
    others: serde_json::Map<String, Value>,
}

/// Those named so far.
#[derive(Default)]
pub(super) struct Experts(Vec<String>);

impl Experts {
    pub(super) fn named(&mut self, name: &str) -> Result<Option<usize>, String> {
        let known = self.0.iter().position(|other| other.to_lowercase() == name.trim().to_lowercase());
        if known.is_none() && self.0.len() == MOST_EXPERTS {
            return Err(format!("\"{name}\" is past the limit of {MOST_EXPERTS} experts"));
        }
        self.0.extend(known.is_none().then(|| name.trim().to_owned()));
        Ok(known.or(Some(self.0.len() - 1)))
    }
}

/// Tells a study from the other things that are kept as JSON.
pub fn is_study(bytes: &[u8]) -> bool {
    #[derive(Deserialize)]
    struct Keys {
        goal: Option<IgnoredAny>,
        alternatives: Option<IgnoredAny>,
    }
    serde_json::from_str::<Keys>(&text_of(bytes)).is_ok_and(|keys| keys.goal.or(keys.alternatives).is_some())
}

pub fn parse(text: &str) -> Result<Study, Cause> {
    let file: StudyFile = serde_json::from_str(text).map_err(|error| {
        Cause::damaged(format!("it is not {}: {error}", if error.is_data() { "a sound study" } else { "valid JSON" }))
    })?;
    if file.goal.all_names().len() > MOST_CRITERIA {
        return Err(Cause::unsupported(format!("it has more than the limit of {MOST_CRITERIA} criteria")));
    }
    check_names(&file.alternatives)?;
    check_names(file.goal.all_names())?;
    Comparisons::unanswered(file.alternatives.len()).map_err(Cause::unsupported)?;
    let mut experts = Experts::default();
    let goal = file.goal.criterion(&file.alternatives, &mut experts)?;
    check_names(&experts.0)?;
    Ok(Study { goal, alternatives: file.alternatives, experts: experts.0 })
}

impl Node {
    fn all_names(&self) -> Vec<&String> {
        std::iter::once(&self.name).chain(self.children.iter().flat_map(Self::all_names)).collect()
    }

    fn criterion(&self, alternatives: &[String], experts: &mut Experts) -> Result<Criterion, Cause> {
        let fault = |what: String| Cause::damaged(format!("under \"{}\", {what}", self.name));
        if let Some((key, _)) = self.others.iter().find(|(_, value)| is_nested(value)) {
            return Err(fault(format!(
                "\"{key}\" is not known: criteria go under \"children\", and their matrix under \"comparisons\""
            )));
        }
        let names = match self.children.is_empty() {
            true => alternatives.to_vec(),
            false => self.children.iter().map(|child| child.name.clone()).collect(),
        };
        Ok(Criterion {
            name: self.name.clone(),
            starting_weight: self.selvedge_weight,
            opinions: self.opinions(&names, experts).map_err(fault)?,
            scoring: self.scoring(alternatives, experts).map_err(fault)?,
            children: self
                .children
                .iter()
                .map(|child| child.criterion(alternatives, experts))
                .collect::<Result<_, _>>()?,
        })
    }

    fn opinions(&self, names: &[String], experts: &mut Experts) -> Result<Vec<Opinion>, String> {
        Comparisons::unanswered(names.len()).map_err(|error| error.to_string())?;
        let mut opinions: Vec<Opinion> = Vec::new();
        match &self.comparisons {
            Some(Value::Object(by_expert)) => {
                for (name, rows) in by_expert.iter().filter(|(_, rows)| !rows.is_null()) {
                    let comparisons =
                        matrix(names, rows).map_err(|why| format!("in the answers of \"{name}\", {why}"))?;
                    let expert = experts.named(name)?;
                    if opinions.iter().any(|other| other.expert == expert) {
                        return Err(format!("\"{name}\" answers twice"));
                    }
                    opinions.push(Opinion { expert, comparisons });
                }
            }
            Some(rows) => opinions.push(Opinion { expert: None, comparisons: matrix(names, rows)? }),
            None => {}
        }
        Ok(opinions)
    }

    fn scoring(&self, alternatives: &[String], experts: &mut Experts) -> Result<Scoring, String> {
        match (&self.grades, &self.measure) {
            (None, None) => Ok(Scoring::Compared),
            _ if !self.children.is_empty() => {
                Err("there are further criteria, so it cannot be graded or measured".into())
            }
            (Some(given), None) if self.comparisons.is_none() => {
                grades::parse(given, alternatives, experts).map(Scoring::Graded)
            }
            (None, Some(measure)) if self.comparisons.is_none() => {
                Ok(Scoring::Measured { measure: measure.clone(), merits: Err("it has not been measured".into()) })
            }
            _ => Err("only one of \"comparisons\", \"grades\" and \"measure\" can stand".into()),
        }
    }
}

/// Whether it has the shape of criteria, of a matrix, or of each expert's matrix.
fn is_nested(value: &Value) -> bool {
    let is_table = |value: &Value| value.get(0).is_some_and(|first| first.is_object() || first.is_array());
    is_table(value) || value.as_object().is_some_and(|by_expert| by_expert.values().any(is_table))
}

fn matrix(names: &[String], rows: &Value) -> Result<Comparisons, String> {
    const SHAPE: &str = "\"comparisons\" must be a list of rows, or each expert's name and such a list";
    let read = |value: &Value| match value {
        Value::Null => Ok(None),
        Value::String(text) => entry::parse(text).map_err(|why| format!("the entry {value} {why}")),
        other => other.as_f64().map(Some).ok_or_else(|| format!("the entry {value} is not a number")),
    };
    let row = |row: &Value| row.as_array().ok_or(SHAPE)?.iter().map(read).collect();
    let rows: Vec<Vec<_>> = rows.as_array().ok_or(SHAPE)?.iter().map(row).collect::<Result<_, String>>()?;
    Comparisons::from_rows(names, &rows).map_err(|error| error.to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    const STUDY: &str = r#"{ "alternatives": ["Long", "Short"], "goal": { "name": "Best", "comparisons": [[1, 3], ["1/3", 1]],
        "children": [{ "name": "Shape", "comparisons": [[1, 5], [null, 1]] }, { "name": "Fabric" }] } }"#;

    #[test]
    fn fractions_blanks_and_unjudged_criteria_are_read() {
        let goal = parse(STUDY).unwrap().goal;
        assert_eq!(
            goal.children.iter().map(|child| child.opinions.first()?.comparisons.get(1, 0)).collect::<Vec<_>>(),
            [Some(0.2), None]
        );
        assert!(is_study(STUDY.as_bytes()) && !is_study(br#"{"pattern": {}}"#));
    }

    #[test]
    fn criteria_under_another_key_are_not_passed_over() {
        assert!(parse(&STUDY.replace("children", "criteria")).unwrap_err().to_string().contains("\"criteria\""));
        let misspelt =
            STUDY.replace(r#""name": "Fabric""#, r#""name": "Fabric", "answers": { "A": [[1, 2], [0.5, 1]] }"#);
        assert!(parse(&misspelt).unwrap_err().to_string().contains("\"answers\""));
    }

    #[test]
    fn faults_name_their_criterion() {
        for (right, wrong) in
            [("[null, 1]", "[5, 1]"), ("[null, 1]", "[1]"), ("null", "\"often\""), ("Fabric", "Shape")]
        {
            assert!(parse(&STUDY.replace(right, wrong)).unwrap_err().to_string().contains("Shape"), "{wrong}");
        }
    }
}
