//! `gunkview dump` prints a field's model loader, or the block tree of an actor file.

use std::path::PathBuf;

use anyhow::{Result, bail};
use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use super::input::{InputOptions, LevelChoice};
use super::terminal;
use crate::formats::ati::{Block, Payload, Signature, Value};
use crate::formats::ff7::{Animation, Light, Model, ModelLoader};
use crate::formats::reader::until_nul;
use crate::import::{LevelFile, model_properties};
use crate::scene::Property;
use crate::support::text::decode;

#[derive(clap::Args)]
pub struct DumpArguments {
    /// A field, an archive of fields, a section 3, or an ATI or ATR file
    path: PathBuf,
    /// One field of an archive
    #[arg(long, value_name = "NAME")]
    level: Option<String>,
    /// An edits file, whose changes are made to the file as it is read
    #[arg(long, value_name = "FILE")]
    edits: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl DumpArguments {
    pub fn run(self) -> Result<()> {
        let mut input = InputOptions { path: Some(self.path), choice: LevelChoice::default() };
        input.choice.level = self.level;
        input.choice.edits = self.edits;
        let options = input.choice.load_options()?;
        let source = input.entry()?.source;
        match source.file {
            LevelFile::Actors(_) => {
                let document = source.read_actors(&options)?;
                if self.json {
                    let signature = if document.signature == Signature::Instances { "ati" } else { "atr" };
                    return terminal::print_json(&BlockTree { signature, blocks: Blocks(&document.blocks) });
                }
                terminal::print(document.blocks.chunks(1).flat_map(|block| Property::outline(&block_rows(block))))
            }
            LevelFile::Field(_) | LevelFile::ArchivedField { .. } => {
                let loader = source.read_field(&options)?.loader;
                if self.json {
                    terminal::print_json(&LoaderReport::of(&loader))
                } else {
                    terminal::print(Property::outline(&loader_rows(&loader)))
                }
            }
            _ => bail!("{} is no field and no actor file, so it has no dump; try `gunkview info`", source.label()),
        }
    }
}

fn type_name(block: &Block) -> String {
    match (block.kind(), block.value()) {
        (1, _) => "group".into(),
        (2, _) => "labelled".into(),
        (kind @ 5..=9, Some(Value::Integer(_))) => ["i8", "i16", "i32", "u8", "u16"][usize::from(kind - 5)].into(),
        (_, Some(Value::Floats(_))) => "f32".into(),
        (_, Some(Value::Text(_))) => "text".into(),
        (kind, _) => format!("raw, kind {kind}"),
    }
}

fn block_rows(blocks: &[Block]) -> Vec<Property> {
    let row = |block: &Block| {
        Property::new(format!("{} ({})", block.name_text(), type_name(block)), block.summary())
            .with_children(block_rows(block.children()))
    };
    blocks.iter().map(row).collect()
}

#[derive(Serialize)]
struct BlockTree<'a> {
    signature: &'static str,
    blocks: Blocks<'a>,
}

/// Blocks are serialised straight from the document, since a copy of the tree would take many times the file's size.
struct Blocks<'a>(&'a [Block]);
struct BlockEntry<'a>(&'a Block);

impl Serialize for Blocks<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.iter().map(BlockEntry))
    }
}

impl Serialize for BlockEntry<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let block = self.0;
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("name", &decode(&block.name))?;
        map.serialize_entry("kind", &block.kind())?;
        map.serialize_entry("type", &type_name(block))?;
        if let Payload::Labelled { label, .. } = &block.payload {
            map.serialize_entry("label", &decode(label))?;
        }
        match block.value() {
            None => map.serialize_entry("children", &Blocks(block.children())),
            Some(Value::Integer(number)) => map.serialize_entry("value", &number),
            Some(Value::Floats(floats)) => {
                let exact: Vec<f64> = floats.into_iter().map(f64::from).collect();
                map.serialize_entry("value", &exact)
            }
            Some(Value::Text(_) | Value::Raw(_)) => map.serialize_entry("value", &block.summary()),
        }?;
        map.end()
    }
}

fn loader_rows(loader: &ModelLoader) -> Vec<Property> {
    let header = [
        Property::new("Unknown word", format!("{:#06x}", loader.unknown)),
        Property::new("Field scale", loader.field_scale),
        Property::new("Models", loader.models.len()),
    ];
    let models = loader
        .models
        .iter()
        .enumerate()
        .map(|(index, model)| Property::new(format!("Model {index}"), "").with_children(model_properties(model)));
    let trailing =
        (!loader.trailing.is_empty()).then(|| Property::new("Trailing bytes", format!("{:02x?}", loader.trailing)));
    header.into_iter().chain(models).chain(trailing).collect()
}

#[derive(Serialize)]
struct LoaderReport<'a> {
    unknown: u16,
    field_scale: u16,
    models: Vec<ModelReport>,
    trailing: &'a [u8],
}

#[derive(Serialize)]
struct ModelReport {
    name: String,
    unknown: u16,
    skeleton: String,
    scale: u16,
    scale_text: String,
    lights: [LightReport; 3],
    ambient: [u8; 3],
    animations: Vec<AnimationReport>,
}

#[derive(Serialize)]
struct LightReport {
    colour: [u8; 3],
    direction: [i16; 3],
}

#[derive(Serialize)]
struct AnimationReport {
    name: String,
    unknown: u16,
}

impl<'a> LoaderReport<'a> {
    fn of(loader: &'a ModelLoader) -> Self {
        Self {
            unknown: loader.unknown,
            field_scale: loader.field_scale,
            models: loader.models.iter().map(|model| ModelReport::of(model, loader.field_scale)).collect(),
            trailing: &loader.trailing,
        }
    }
}

impl ModelReport {
    fn of(model: &Model, field_scale: u16) -> Self {
        let animation =
            |animation: &Animation| AnimationReport { name: decode(&animation.name), unknown: animation.unknown };
        Self {
            name: decode(&model.name),
            unknown: model.unknown,
            skeleton: decode(until_nul(&model.skeleton)),
            scale: model.scale().unwrap_or(field_scale),
            scale_text: decode(until_nul(&model.scale_text)),
            lights: model.lights.map(|Light { colour, direction }| LightReport { colour, direction }),
            ambient: model.ambient,
            animations: model.animations.iter().map(animation).collect(),
        }
    }
}
