//! The part of a world that only an Oni level has.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::{Arc, OnceLock};

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::particles::ParticleLibrary;
use super::repertoire::Repertoire;
use super::sound::SoundBank;
use super::{Aabb, QuadId, TextureId};
use crate::formats::oni::environment::DebugNames;
use crate::formats::oni::film::Film;
use crate::formats::oni::octree::{Cube, Octree};
use crate::formats::oni::subtitles::TextTable;
use crate::script::Program;
use crate::script::effect::Spawn;
use crate::support::shared::Shared;

#[derive(Clone, Serialize, Deserialize)]
pub struct OniLevel {
    /// The engine finds what to draw by casting rays through this octree. An error says why the octree cannot be used.
    pub octree: Shared<Result<Octree, String>>,
    /// Filled by [`Self::empty_regions`].
    #[serde(skip)]
    pub regions: Arc<OnceLock<Vec<Option<Aabb>>>>,
    /// The engine draws no more quads than this.
    pub cap: usize,
    pub scripts: Option<Arc<Program>>,
    pub films: Shared<HashMap<String, Arc<Film>>>,
    pub repertoire: Shared<Repertoire>,
    pub sounds: Shared<SoundBank>,
    pub particles: Shared<ParticleLibrary>,
    pub subtitles: Shared<TextTable>,
    pub messages: Shared<TextTable>,
    /// The textures that scripts may show as portraits, by their names as the scripts spell them.
    pub portraits: Shared<BTreeMap<String, TextureId>>,
    pub debug_names: Shared<DebugNames>,
    /// The numbers by which scripts refer to quads.
    pub script_ids: Shared<HashMap<QuadId, u32>>,
    pub door_frames: Shared<HashMap<QuadId, DoorFrameBox>>,
    /// What the game's menu calls each level, by the name under which the viewer lists it.
    pub titles: Shared<BTreeMap<String, String>>,
    /// False if the files hold no class of any kind. A missing class is then no fault of the level.
    pub has_classes: bool,
    pub from_records: FromRecords,
}

/// What the records that a world was made from have done to it. A revision starts from this.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct FromRecords {
    /// The quads whose flags or texture edits have changed.
    pub changed_quads: Shared<Vec<QuadId>>,
    /// The frames that belong to a door. The game makes them invisible as the level starts, so that its rays pass.
    pub opened_frames: Shared<BTreeSet<QuadId>>,
    pub script_assets: Shared<ScriptAssets>,
    /// These two lists follow each other among the load's warnings.
    pub quad_warnings: Vec<String>,
    pub thing_warnings: Vec<String>,
}

/// What some call in the scripts names, whether it runs or not.
#[derive(Default, PartialEq, Serialize, Deserialize)]
pub struct ScriptAssets {
    pub textures: BTreeSet<String>,
    pub spawns: BTreeSet<Spawn>,
    /// These may hold words that name nothing. See [`Program::names_for`].
    pub animations: BTreeSet<String>,
    pub body_animations: BTreeSet<String>,
    pub portraits: BTreeSet<String>,
    pub sounds: BTreeSet<String>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct DoorFrameBox {
    pub centre: Vec3,
    pub size: Vec3,
}

impl OniLevel {
    /// How far the engine's rays go, unless scripts say otherwise.
    pub const FAR: f32 = 10_000.0;
    /// The engine crashes with more transparent quads in view than this.
    pub const MOST_TRANSPARENT: usize = 2049;

    /// Outside this box the engine neither draws nor collides.
    pub fn extent() -> Aabb {
        bounds_of(Cube::WORLD)
    }

    /// See [`Octree::empty_regions`].
    pub fn empty_regions(&self) -> &[Option<Aabb>] {
        let regions = || self.octree.iter().flat_map(Octree::empty_regions).map(|cube| cube.map(bounds_of)).collect();
        self.regions.get_or_init(regions)
    }
}

fn bounds_of(cube: Cube) -> Aabb {
    Aabb { min: cube.min.as_vec3(), max: cube.max().as_vec3() }
}
