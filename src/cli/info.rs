//! `gunkview info`

use std::collections::BTreeMap;

use anyhow::Result;
use serde_json::{Map, Value, json};

use super::input::{InputOptions, OpenedInput};
use super::terminal;
use crate::scene::World;
use crate::support::text::abridged;

#[derive(clap::Args)]
pub struct InfoArguments {
    #[command(flatten)]
    input: InputOptions,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl InfoArguments {
    pub fn run(self) -> Result<()> {
        let OpenedInput { name, world, .. } = self.input.load()?;
        let mut report = Map::from_iter([
            ("level".into(), json!(name)),
            ("name".into(), json!(world.name)),
            ("kind".into(), json!(world.kind)),
        ]);
        report.extend(world.titles.get(&name).map(|title| ("title".into(), json!(title))));
        report.extend(world.facts.iter().map(|fact| (fact.key.into(), fact.value.clone())));
        if !self.json {
            let origins = report.shift_remove("texture_files");
            let figures = report.iter().map(|(key, value)| format!("{:18}{}", key.replace('_', " "), plain(value)));
            return terminal::print(
                figures.chain(layer_lines(&world)).chain(origins.iter().flat_map(|_| origin_lines(&world))),
            );
        }
        report.insert("layers".into(), json!(world.layers));
        report.insert("warnings".into(), json!(world.warnings));
        terminal::print_json(&report)
    }
}

/// The winner first.
fn layer_lines(world: &World) -> impl Iterator<Item = String> {
    world.layers.iter().zip(1..).map(|(layer, number)| {
        let supplies =
            if layer.supplies.is_empty() { "nothing for this level".into() } else { layer.supplies.join(", ") };
        format!("{:18}{} {} ({supplies})", format!("layer {number}"), layer.kind, layer.path)
    })
}

/// The textures of each file, and each that overrode another on a line of its own.
fn origin_lines(world: &World) -> Vec<String> {
    let mut by_file: BTreeMap<&String, BTreeMap<&String, &[String]>> = BTreeMap::new();
    for texture in &world.textures {
        if let Some((file, overridden)) = texture.files.split_first() {
            by_file.entry(file).or_default().insert(&texture.name, overridden);
        }
    }
    let mut lines = Vec::new();
    for (file, textures) in by_file {
        lines.push(format!("textures from {file}: {}", abridged(textures.keys(), 12)));
        let overriding = textures.iter().filter(|(_, overridden)| !overridden.is_empty());
        lines.extend(overriding.map(|(name, overridden)| format!("  {name} overrides {}", overridden.join(", "))));
    }
    lines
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
