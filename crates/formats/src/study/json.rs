use selvedge_ahp::{Comparisons, Criterion, Study};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use super::{check_names, entry};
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
    comparisons: Option<Vec<Vec<Value>>>,
    #[serde(default)]
    children: Vec<Node>,
    /// Notes and the like are passed over.
    #[serde(flatten)]
    others: serde_json::Map<String, Value>,
}

/// Far more than anyone could answer for.
const MOST_CRITERIA: usize = 500;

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
    let file: StudyFile = serde_json::from_str(text).map_err(Cause::damaged)?;
    if file.goal.all_names().len() > MOST_CRITERIA {
        return Err(Cause::unsupported(format!("it has more than the limit of {MOST_CRITERIA} criteria")));
    }
    check_names(&file.alternatives)?;
    check_names(file.goal.all_names())?;
    Ok(Study { goal: file.goal.into_criterion(&file.alternatives)?, alternatives: file.alternatives })
}

impl Node {
    fn all_names(&self) -> Vec<&String> {
        std::iter::once(&self.name).chain(self.children.iter().flat_map(Self::all_names)).collect()
    }

    fn into_criterion(self, alternatives: &[String]) -> Result<Criterion, Cause> {
        let fault = |what: &dyn std::fmt::Display| Cause::damaged(format!("under \"{}\", {what}", self.name));
        if let Some((key, _)) = self
            .others
            .iter()
            .find(|(_, value)| value.get(0).is_some_and(|first| first.is_object() || first.is_array()))
        {
            return Err(fault(&format!(
                "\"{key}\" is not known: criteria go under \"children\", and their matrix under \"comparisons\""
            )));
        }
        let read = |value: &Value| match value {
            Value::Null => Ok(None),
            Value::String(text) => entry::parse(text).map_err(|why| fault(&format!("the entry {value} {why}"))),
            other => other.as_f64().map(Some).ok_or_else(|| fault(&format!("the entry {value} is not a number"))),
        };
        let names = match self.children.is_empty() {
            true => alternatives.to_vec(),
            false => self.children.iter().map(|child| child.name.clone()).collect(),
        };
        let comparisons = match &self.comparisons {
            Some(rows) => {
                let rows: Result<Vec<Vec<_>>, _> = rows.iter().map(|row| row.iter().map(read).collect()).collect();
                Comparisons::from_rows(&names, &rows?)
            }
            None => Comparisons::unanswered(names.len()),
        };
        let comparisons = comparisons.map_err(|error| fault(&error))?;
        let children = self.children.into_iter().map(|child| child.into_criterion(alternatives));
        Ok(Criterion { name: self.name, comparisons, children: children.collect::<Result<_, _>>()? })
    }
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
            goal.children.iter().map(|child| child.comparisons.get(1, 0)).collect::<Vec<_>>(),
            [Some(0.2), None]
        );
        assert!(is_study(STUDY.as_bytes()) && !is_study(br#"{"pattern": {}}"#));
    }

    #[test]
    fn criteria_under_another_key_are_not_passed_over() {
        assert!(parse(&STUDY.replace("children", "criteria")).unwrap_err().to_string().contains("\"criteria\""));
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
