//! A view is one value: camera, culling and overlays. It prints as command-line options, so it also serves as a
//! bookmark, a bug report and a test input.

pub mod options;
pub mod query;

use clap::ValueEnum;
use glam::{UVec2, Vec3};

use crate::scene::{Camera, Projection, Quad, QuadFlags, Scene};

/// The picture size at which shots, picks, budgets and benchmarks agree by default.
pub const DEFAULT_SIZE: UVec2 = UVec2::new(1280, 720);

#[derive(Clone, Debug, Default, PartialEq)]
pub struct View {
    pub camera: Camera,
    pub cull: Cull,
    pub show: Show,
    pub highlight: QuadFlags,
    /// The feet of the camera's target.
    pub jello: Option<Vec3>,
    /// In ticks of 1/60 s.
    pub time: u32,
    pub fog: bool,
    pub stream: Option<Streaming>,
    pub shading: Shading,
    /// Looks straight down without perspective, showing this many units from top to bottom. The camera's height
    /// is the cut.
    pub plan: Option<f32>,
    pub filter: Option<Filter>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum Cull {
    /// Leaves out only what cannot change a pixel
    #[default]
    Exact,
    /// The engine's rays and its cap of 8,192 quads
    Game,
    /// Every drawn quad
    Off,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Streaming {
    /// Finds the camera's room however it got there
    Follow,
    /// Changes room only at a portal, as Soul Reaver does
    Strict,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum Shading {
    /// Texture times baked light
    #[default]
    Lit,
    /// Texture only
    Texture,
    /// Baked light only
    Light,
    /// A colour for each object
    Object,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Filter {
    pub mode: FilterMode,
    pub query: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FilterMode {
    Isolate,
    Hide,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Show: u16 {
        const DOOR = 1 << 0;
        const GHOST = 1 << 1;
        const STAIRS = 1 << 2;
        const INVISIBLE = 1 << 3;
        const BLACKNESS = 1 << 4;
        const BNV_ROOMS = 1 << 5;
        const BNV_STAIRS = 1 << 6;
        const GRID = 1 << 7;
        const LINKS = 1 << 8;
        const OCTREE = 1 << 9;
        const WIREFRAME = 1 << 10;
        const OBJECTS = 1 << 11;
        const MISSED = 1 << 12;
    }
}

impl Show {
    pub const BNV: Self = Self::BNV_ROOMS.union(Self::BNV_STAIRS);

    /// The switches of the debug view, with the flags that each brings in.
    pub const HELPERS: [(Self, QuadFlags); 4] = [
        (Self::DOOR, QuadFlags::DOOR_FRAME),
        (Self::GHOST, QuadFlags::GHOST),
        (Self::STAIRS, QuadFlags::STAIR_ENDS),
        (Self::INVISIBLE, QuadFlags::UNSEEN),
    ];

    /// The first switch that is on and brings in this undrawn quad.
    pub fn helper_for(self, quad: &Quad) -> Option<Self> {
        let applies = |&(switch, flags): &(Self, QuadFlags)| self.contains(switch) && quad.flags.intersects(flags);
        Self::HELPERS.into_iter().find(applies).map(|(switch, _)| switch)
    }
}

impl View {
    pub fn projection(&self, scene: &Scene, pixels: UVec2) -> Projection {
        match self.plan {
            Some(span) => {
                let down = Camera { pitch: -90.0, roll: 0.0, ..self.camera };
                Projection::orthographic(&down, span, &scene.scale, pixels)
            }
            None => Projection::perspective(&self.camera, &scene.scale, pixels),
        }
    }

    /// The culling in effect. The game's rays need an octree and a perspective.
    pub fn culling(&self, scene: &Scene) -> Cull {
        let can_cast = self.plan.is_none() && scene.engine_octree().is_ok();
        if self.cull == Cull::Game && !can_cast { Cull::Exact } else { self.cull }
    }

    /// Switches to a plan of the whole scene, cut at the eye height of the player's start.
    pub fn show_whole_plan(&mut self, scene: &Scene) {
        let (bounds, size) = (scene.bounds, scene.bounds.size());
        let cut = scene.start.map_or(bounds.max.y + scene.scale.near, |feet| feet.y + scene.scale.eye_height);
        self.camera = Camera { position: bounds.centre().with_y(cut), fov: self.camera.fov, ..Camera::default() };
        self.plan = Some((size.z.max(size.x * 0.75) * 1.08).max(1.0));
    }
}

/// The name by which the command line knows an option's value.
pub fn name_of(value: impl ValueEnum) -> String {
    value.to_possible_value().map(|possible| possible.get_name().to_owned()).unwrap_or_default()
}
