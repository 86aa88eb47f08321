//! The structure of the TOML files in assets/. Lengths are in game units, and colours run from 0 to 255.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use glam::{EulerRot, Quat, Vec2, Vec3, Vec4};
use serde::Deserialize;

use super::cutscene::CutscenePlan;
use super::particles::{ClassPlan, PropParticle};
use crate::formats::oni::texels::TexelType;
use crate::scene::Aabb;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Plan {
    pub name: String,
    /// Light is baked at corners, so no face is wider than this. Smaller faces would put some views over the game's cap
    /// of 8,192 quads.
    pub widest_face: f32,
    pub sky: Sky,
    pub styles: BTreeMap<String, Style>,
    pub spaces: Vec<Space>,
    pub place: Vec<PropPlacement>,
    pub objects: Vec<ObjectPlan>,
    pub movers: Vec<MoverPlan>,
    pub cameras: BTreeMap<String, Vec<[f32; 7]>>,
    pub figures: BTreeMap<String, FigurePlan>,
    pub gaits: GaitPlans,
    pub cutscene: CutscenePlan,
    pub particles: BTreeMap<String, ClassPlan>,
    pub props: BTreeMap<String, Prop>,
    pub textures: BTreeMap<String, Recipe>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Sky {
    /// The direction towards the sun.
    pub sun: Vec3,
    pub sunlight: Vec3,
    pub skylight: Vec3,
    pub zenith: Vec3,
    pub horizon: Vec3,
    pub glow: Vec3,
}

/// The names of the textures that line a space.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Style {
    pub floor: String,
    pub wall: String,
    /// The texture of the band along the foot of a wall.
    pub plinth: String,
    /// A space without a ceiling is open to the sky.
    pub ceiling: Option<String>,
}

/// A box, given by two opposite corners.
#[derive(Clone, Copy, Deserialize)]
pub struct Extent([f32; 6]);

impl Extent {
    pub fn aabb(self) -> Aabb {
        Aabb::around([Vec3::from_slice(&self.0[..3]), Vec3::from_slice(&self.0[3..])])
    }
}

/// A box of air. Whatever is in no space is solid.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Space {
    pub name: String,
    pub extent: Extent,
    pub style: String,
    #[serde(default)]
    pub role: SpaceRole,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum SpaceRole {
    #[default]
    Room,
    Door,
    /// A space that nobody walks in, such as a window. It gets no BNV.
    Opening,
    /// Stairs that rise by this much towards -z.
    Stairs(f32),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PropPlacement {
    pub prop: String,
    /// Each copy's x, y, z and yaw in degrees.
    pub at: Vec<Vec4>,
    /// Whether each copy is repeated a quarter, a half and three quarters of a turn around the origin.
    #[serde(default)]
    pub fourfold: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Prop {
    pub parts: Vec<PartPlan>,
    #[serde(default)]
    pub furniture: bool,
    /// Whether characters walk over the prop, so that it does not block the pathfinding grid.
    #[serde(default)]
    pub trodden: bool,
    pub script_id: Option<u32>,
    pub lamp: Option<LampPlan>,
    #[serde(default)]
    pub particles: Vec<PropParticle>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LampPlan {
    pub at: Vec3,
    pub colour: Vec3,
    pub reach: f32,
}

#[derive(Deserialize)]
pub struct PartPlan {
    pub texture: String,
    #[serde(default)]
    pub at: Vec3,
    /// The rotation in degrees about x, then y, then z.
    #[serde(default)]
    pub turn: Vec3,
    #[serde(flatten)]
    pub shape: ShapePlan,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ShapePlan {
    Box(Extent),
    /// A flat quad, whose corners run counter-clockwise from the bottom left.
    Sheet([Vec3; 4]),
    /// A surface of revolution about y.
    Lathe {
        profile: Vec<Vec2>,
        sides: usize,
    },
    /// Sprays of leaves scattered through an ellipsoid.
    Canopy {
        centre: Vec3,
        radii: Vec3,
        sprays: usize,
        size: f32,
    },
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ObjectPlan {
    pub at: Vec4,
    pub is: ObjectKind,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ObjectKind {
    Character {
        name: String,
        figure: String,
        patrol: Option<u16>,
        #[serde(default)]
        is_player: bool,
        #[serde(default)]
        comes_later: bool,
    },
    Flag(u16),
    Patrol {
        name: String,
        id: u16,
        flags: Vec<u16>,
    },
    Weapon(String),
    PowerUp(String),
    Volume {
        name: String,
        size: Vec3,
    },
    Door {
        id: u16,
        #[serde(default)]
        is_locked: bool,
    },
    Console {
        unlocks: u16,
        calls: String,
    },
    /// A laser trigger, which also switches the turret on.
    Laser {
        calls: String,
    },
    Turret,
    Particle {
        class: String,
        tag: String,
    },
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MoverPlan {
    pub prop: String,
    pub at: Vec<Vec4>,
    pub keys: Vec<[f32; 5]>,
    /// The name of an animation that eases through the keys once. Without it, they are a loop of straight moves.
    pub flight: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FigurePlan {
    /// Another figure, whose bones come before this one's own.
    pub extends: Option<String>,
    pub cloth: String,
    /// Whether its right arm carries something, and so hardly swings.
    #[serde(default)]
    pub carries: bool,
    pub bones: Vec<BonePlan>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BonePlan {
    pub name: String,
    pub parent: Option<String>,
    pub at: Vec3,
    pub prop: String,
    #[serde(default)]
    pub turn: Vec3,
    #[serde(default)]
    pub sway: Vec3,
    /// Whether it stays upright however its parent turns.
    #[serde(default)]
    pub hangs: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GaitPlans {
    pub walk: GaitPlan,
    pub run: GaitPlan,
    pub creep: GaitPlan,
    pub crouch: GaitPlan,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GaitPlan {
    /// In units a tick.
    pub pace: f32,
    pub frames: u32,
    /// The share of the cycle for which a foot is on the ground.
    pub contact: f32,
    /// How far apart the feet are, as a share of their distance at rest.
    pub width: f32,
    /// How high a foot is lifted.
    pub lift: f32,
    /// How far the hips are below their height at rest.
    pub sink: f32,
    /// How far the hips rise as they pass over a foot.
    pub bounce: f32,
    /// The degrees by which the body leans forward, the arms swing, and the elbows are bent.
    pub lean: f32,
    pub swing: f32,
    pub elbows: f32,
}

impl Plan {
    pub fn prop(&self, name: &str) -> Result<&Prop> {
        self.props.get(name).with_context(|| format!("there is no prop {name}"))
    }
}

/// Converts angles in degrees about x, then y, then z.
pub fn rotation(degrees: Vec3) -> Quat {
    let [x, y, z] = degrees.to_array().map(f32::to_radians);
    Quat::from_euler(EulerRot::ZYX, z, y, x)
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Recipe {
    pub pattern: Pattern,
    /// The main colour, its variation and the accent.
    pub colours: [Vec3; 3],
    pub texels: u32,
    pub format: TexelType,
    /// How many units one repeat covers. Without this, the texture is stretched over each part.
    pub span: Option<f32>,
    #[serde(default)]
    pub material: MaterialPlan,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Pattern {
    /// Columns, rows, and how far every other row is shifted.
    Blocks(f32, f32, f32),
    Planks(f32),
    Mottled,
    Shingles,
    Coffers,
    Books,
    Lattice,
    Leaves,
    Banner,
    Paper,
    Pane,
    Ripples,
    Halo,
    /// A round spot whose alpha falls off by this power of the distance from its rim.
    Spot(f32),
    Leaf,
    FallenLeaves,
    Ring,
    Wisp,
    Screen,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum MaterialPlan {
    #[default]
    Solid,
    /// A two-sided surface, which may have holes.
    Thin,
    /// A surface that glows, and so takes no baked light.
    Luminous,
    Glass,
    Water,
    Additive,
}
