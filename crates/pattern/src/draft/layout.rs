//! JSON laid out for a person: whatever fits on one line stays on one line.

use serde_json::Value;

const LINE_WIDTH: usize = 120;

pub(super) fn text_of(value: &Value) -> String {
    spread(value, 0, 0) + "\n"
}

/// `used` is how much of the first line is already taken.
fn spread(value: &Value, indent: usize, used: usize) -> String {
    let line = one_line(value);
    let entry =
        |key: String, value| format!("{:indent$}  {key}{}", "", spread(value, indent + 2, indent + 3 + key.len()));
    let (open, entries, close): (_, Vec<_>, _) = match value {
        _ if used + line.chars().count() <= LINE_WIDTH => return line,
        Value::Array(items) => ('[', items.iter().map(|item| entry(String::new(), item)).collect(), ']'),
        Value::Object(keys) => {
            ('{', keys.iter().map(|(key, value)| entry(format!("\"{key}\": "), value)).collect(), '}')
        }
        _ => return line,
    };
    format!("{open}\n{}\n{:indent$}{close}", entries.join(",\n"), "")
}

/// Keys are the format's own, and need no escaping.
fn one_line(value: &Value) -> String {
    match value {
        Value::Array(items) => format!("[{}]", items.iter().map(one_line).collect::<Vec<_>>().join(", ")),
        Value::Object(keys) => {
            let entries: Vec<_> = keys.iter().map(|(key, value)| format!("\"{key}\": {}", one_line(value))).collect();
            format!("{{ {} }}", entries.join(", "))
        }
        Value::Number(number) => number.to_string().trim_end_matches(".0").to_owned(),
        _ => value.to_string(),
    }
}
