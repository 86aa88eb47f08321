//! `gunkview info`

use std::collections::{BTreeMap, HashSet};

use anyhow::Result;
use serde::{Serialize, Serializer};
use serde_json::{Map, Value};

use super::input::{InputOptions, OpenedInput};
use super::terminal;
use crate::layers::LayerSummary;
use crate::scene::facts::Facts;
use crate::scene::{Texture, World};
use crate::support::text::abridged;

#[derive(clap::Args)]
pub struct InfoArguments {
    #[command(flatten)]
    input: InputOptions,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct InfoReport<'a> {
    #[serde(flatten)]
    figures: Figures<'a>,
    /// Only Oni levels have this.
    #[serde(skip_serializing_if = "Option::is_none")]
    texture_files: Option<TextureFiles<'a>>,
    layers: &'a [LayerSummary],
    warnings: &'a [String],
}

/// The part of the report that the text form prints as a table.
#[derive(Serialize)]
struct Figures<'a> {
    level: &'a str,
    name: &'a str,
    kind: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    title: Option<&'a String>,
    #[serde(flatten)]
    facts: Map<String, Value>,
}

/// Serialises as an object with one key for each texture's name, in the world's order.
struct TextureFiles<'a>(&'a [Texture]);

#[derive(Serialize)]
struct TextureOrigin<'a> {
    file: &'a str,
    overrides: &'a [String],
}

impl Serialize for TextureFiles<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        // A texture that both quads and meshes use is in the world twice.
        let mut seen = HashSet::new();
        let distinct = self.0.iter().filter(|texture| seen.insert(&texture.name));
        serializer.collect_map(distinct.filter_map(|texture| {
            let (file, overrides) = texture.files.split_first()?;
            Some((&texture.name, TextureOrigin { file, overrides }))
        }))
    }
}

impl InfoArguments {
    pub fn run(self) -> Result<()> {
        let OpenedInput { name, world, .. } = self.input.load()?;
        let figures = Figures {
            level: &name,
            name: &world.name,
            kind: world.load.facts.file_kind(),
            title: world.title_of(&name),
            facts: world.load.facts.by_name(),
        };
        let is_oni = matches!(world.load.facts, Facts::Oni(_));
        if self.json {
            let texture_files = is_oni.then_some(TextureFiles(&world.textures));
            let report =
                InfoReport { figures, texture_files, layers: &world.load.layers, warnings: &world.load.warnings };
            return terminal::print_json(&report);
        }
        let table: Map<String, Value> = serde_json::from_value(serde_json::to_value(figures)?)?;
        let mut lines: Vec<String> =
            table.iter().map(|(key, value)| format!("{:18}{}", key.replace('_', " "), plain(value))).collect();
        lines.extend(layer_lines(&world));
        if is_oni {
            lines.extend(origin_lines(&world));
        }
        terminal::print(lines)
    }
}

/// One line for each layer, starting with the one that wins.
fn layer_lines(world: &World) -> impl Iterator<Item = String> {
    world.load.layers.iter().zip(1..).map(|(layer, number)| {
        let supplies =
            if layer.supplies.is_empty() { "nothing for this level".into() } else { layer.supplies.join(", ") };
        format!("{:18}{} {} ({supplies})", format!("layer {number}"), layer.kind, layer.path)
    })
}

/// One line for the textures of each file, and one more for each texture that overrode another.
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
