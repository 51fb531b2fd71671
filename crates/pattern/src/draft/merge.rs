//! Carries formulas through an edit that was made in plain numbers.

use serde_json::Value;

/// `after`, except that whatever has not changed since `before` is taken as it was `typed`.
pub(super) fn keep_unchanged(typed: &Value, before: &Value, after: Value) -> Value {
    match (typed, before, after) {
        (_, _, after) if after == *before => typed.clone(),
        (Value::Object(typed), Value::Object(before), Value::Object(after)) => {
            let merged = after.into_iter().map(|(key, value)| match (typed.get(&key), before.get(&key)) {
                // A reference means nothing without its lip, so both are taken from one side.
                (Some(typed), Some(before)) if key != "edge" => (key, keep_unchanged(typed, before, value)),
                _ => (key, value),
            });
            Value::Object(merged.collect())
        }
        (Value::Array(typed), Value::Array(before), Value::Array(after)) if typed.len() == before.len() => {
            let same_length = after.len() == before.len();
            let merged = after.into_iter().enumerate().map(|(index, item)| {
                let was = match item.get("id") {
                    Some(id) => before.iter().position(|old| old.get("id") == Some(id)),
                    None => same_length.then_some(index),
                };
                was.map_or(item.clone(), |was| keep_unchanged(&typed[was], &before[was], item))
            });
            Value::Array(merged.collect())
        }
        (_, _, after) => after,
    }
}
