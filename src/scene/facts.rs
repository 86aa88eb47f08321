//! The counts and other figures that only a file's format knows. Their fields' names are the keys of `info --json`.

use serde::{Deserialize, Serialize};

/// There is one variant for each kind of file.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub enum Facts {
    /// The world was not made from a file.
    #[default]
    None,
    Oni(OniFacts),
    Field(FieldFacts),
    Skeleton(SkeletonFacts),
    Mesh(MeshFacts),
    Texture(TextureFacts),
    Actors(ActorFacts),
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct OniFacts {
    pub quads: usize,
    pub drawn: usize,
    pub triangles: usize,
    pub points: usize,
    pub textures: usize,
    pub bnvs: usize,
    pub adjacencies: usize,
    pub leaves: usize,
    pub door_frames: usize,
    pub objects: usize,
    pub meshes: usize,
    pub scripts: usize,
    pub breakable: usize,
    pub broken: usize,
    pub missing_textures: Vec<String>,
    /// The least corner and then the greatest, as the file states them.
    pub bounds: [f32; 6],
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FieldFacts {
    pub triangles: usize,
    pub wall_edges: usize,
    pub models: usize,
    pub animations: usize,
    pub cameras: usize,
    pub gateways: usize,
    pub triggers: usize,
    pub scroll_range: [i16; 4],
    /// The number of tiles in each layer of the background.
    pub tiles: [usize; 4],
    pub palettes: usize,
    pub pages: usize,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SkeletonFacts {
    pub triangles: usize,
    pub bones: usize,
    pub animations: usize,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct MeshFacts {
    pub triangles: usize,
    pub groups: usize,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TextureFacts {
    pub width: u32,
    pub height: u32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ActorFacts {
    pub actors: usize,
    pub blocks: usize,
    pub targets: usize,
    pub markers: usize,
}

impl Facts {
    /// Says in words what kind of file the world came from.
    pub fn file_kind(&self) -> &'static str {
        match self {
            Self::None => "generated scene",
            Self::Oni(_) => "Oni level",
            Self::Field(_) => "Final Fantasy VII field",
            Self::Skeleton(_) | Self::Mesh(_) => "Final Fantasy VII model",
            Self::Texture(_) => "Final Fantasy VII texture",
            Self::Actors(_) => "Turok actor file",
        }
    }

    /// Returns each figure under its field's name, for code that lists them without knowing the kind of file.
    pub fn by_name(&self) -> serde_json::Map<String, serde_json::Value> {
        let figures = match self {
            Self::None => return serde_json::Map::new(),
            Self::Oni(facts) => serde_json::to_value(facts),
            Self::Field(facts) => serde_json::to_value(facts),
            Self::Skeleton(facts) => serde_json::to_value(facts),
            Self::Mesh(facts) => serde_json::to_value(facts),
            Self::Texture(facts) => serde_json::to_value(facts),
            Self::Actors(facts) => serde_json::to_value(facts),
        };
        match figures {
            Ok(serde_json::Value::Object(figures)) => figures,
            _ => unreachable!("a struct of numbers and strings is always a JSON object"),
        }
    }
}
