//! `gunkview info`

use anyhow::Result;
use serde_json::{Map, Value, json};

use super::input::{Input, Loaded};
use super::terminal;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    input: Input,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let Loaded { name, scene } = self.input.load()?;
        let mut report = Map::from_iter([
            ("level".into(), json!(name)),
            ("name".into(), json!(scene.name)),
            ("kind".into(), json!(scene.kind)),
        ]);
        report.extend(scene.facts.iter().map(|fact| (fact.key.into(), fact.value.clone())));
        if !self.json {
            return terminal::print(
                report.iter().map(|(key, value)| format!("{:18}{}", key.replace('_', " "), plain(value))),
            );
        }
        report.insert("warnings".into(), json!(scene.warnings));
        terminal::print_json(&report)
    }
}

fn plain(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) if items.is_empty() => "none".into(),
        Value::Array(items) => items.iter().map(plain).collect::<Vec<_>>().join(", "),
        Value::Number(number) if number.is_f64() => {
            crate::support::text::decimal(number.as_f64().unwrap_or_default() as f32)
        }
        other => other.to_string(),
    }
}
