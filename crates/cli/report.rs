//! What a verb prints: the same facts as JSON, or as a short table.

use std::io::{ErrorKind, Write};

use anyhow::Result;
use serde_json::{Map, Value};

use crate::terminal::harmless;

#[derive(Default)]
pub struct Report {
    json: Map<String, Value>,
    rows: Vec<(String, String)>,
}

impl Report {
    /// For JSON alone.
    pub fn field(&mut self, key: &str, value: impl Into<Value>) -> &mut Self {
        self.json.insert(key.to_owned(), value.into());
        self
    }

    /// For the table alone.
    pub fn row(&mut self, label: impl Into<String>, text: impl Into<String>) -> &mut Self {
        self.rows.push((label.into(), text.into()));
        self
    }

    /// For both: the table's label is the key in words.
    pub fn fact(&mut self, key: &str, value: impl Into<Value>, text: impl Into<String>) -> &mut Self {
        self.field(key, value).row(key.replace('_', " "), text)
    }

    pub fn yes_or_no(&mut self, key: &str, value: bool) -> &mut Self {
        self.fact(key, value, if value { "yes" } else { "no" })
    }

    pub fn compute_time(&mut self, time: std::time::Duration) -> &mut Self {
        self.field("compute_seconds", time.as_secs_f64()).row("time", format!("{:.2} s", time.as_secs_f64()))
    }

    pub fn print(&self, as_json: bool) -> Result<()> {
        let width = self
            .rows
            .iter()
            .filter(|(_, text)| !text.is_empty())
            .map(|(label, _)| label.chars().count())
            .max()
            .unwrap_or(0);
        let line = |(label, text): &(String, String)| harmless(format!("{label:width$}  {text}").trim_end()) + "\n";
        let text = if as_json {
            serde_json::to_string_pretty(&self.json)? + "\n"
        } else {
            self.rows.iter().map(line).collect()
        };
        match std::io::stdout().write_all(text.as_bytes()) {
            // Whoever was reading has all that they wanted.
            Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
            written => Ok(written?),
        }
    }
}
