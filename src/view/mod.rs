//! A view is one value: camera, culling and overlays. It prints as command-line options, so it also serves as a
//! bookmark, a bug report and a test input.

pub mod options;
pub mod path;
pub mod query;

use clap::ValueEnum;
use glam::{UVec2, Vec2, Vec3};

use self::query::{Matches, Query};
pub use crate::play::{Doors, SavePoint};
use crate::play::{Scenario, start};
use crate::scene::painting::{Painting, Switches};
use crate::scene::{Camera, Projection, Quad, QuadFlags, Surface, World};
use crate::script::Assumptions;

/// The picture size at which shots, picks, budgets and benchmarks agree by default.
pub const DEFAULT_SIZE: UVec2 = UVec2::new(1280, 720);
/// A shot that is higher gets its text and bold lines doubled.
pub const DENSE_ABOVE: u32 = 1600;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct View {
    pub camera: Camera,
    pub lens: Lens,
    pub display: Display,
    pub time: Time,
}

/// How the camera projects the world. The default is a plain perspective.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Lens {
    /// Looks straight down without perspective, showing this many units from top to bottom. The camera's height
    /// is the cut.
    pub plan: Option<f32>,
    /// Slides a painting, in its own pixels, for an eye that is where it was painted from.
    pub pan: Vec2,
}

/// What is drawn, and how.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Display {
    pub cull: Cull,
    pub show: Show,
    pub highlight: QuadFlags,
    /// The feet of the camera's target.
    pub jello: Option<Vec3>,
    pub fog: bool,
    pub stream: Option<Streaming>,
    pub shading: Shading,
    pub filter: Option<Filter>,
    pub switches: Switches,
    pub hides_labels: bool,
    /// Where nothing is drawn, the picture has no alpha.
    pub is_transparent: bool,
    pub quality: Quality,
}

/// Where the level's simulation starts, and how far it has run.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Time {
    /// A second has 60.
    pub tick: u32,
    /// Without this they are as the scripts leave them, which is shut unless jammed open.
    pub doors: Option<Doors>,
    pub save_point: SavePoint,
    /// The answers to what the scripts ask.
    pub assumptions: Assumptions,
    /// Characters walk their patrols as time goes by.
    pub walks_patrols: bool,
    /// The number of the animation that every rig plays, if it has so many.
    pub act: Option<u32>,
}

/// What is not chosen is left to whoever draws.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Quality {
    pub msaa: Option<Samples>,
    pub filtering: Option<Filtering>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, ValueEnum)]
pub enum Samples {
    #[default]
    #[value(name = "1")]
    One = 1,
    #[value(name = "4")]
    Four = 4,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum Filtering {
    /// As in the game
    #[default]
    Trilinear,
    /// Keeps floors and walls sharp at a slant
    Anisotropic,
}

impl Quality {
    /// Fills in what suits a window on this kind of adapter.
    pub fn in_window(self, is_software: bool) -> Self {
        if is_software {
            return self;
        }
        Self { msaa: self.msaa.or(Some(Samples::Four)), filtering: self.filtering.or(Some(Filtering::Anisotropic)) }
    }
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
    pub query: Query,
}

impl Filter {
    pub fn left_out(&self, world: &World) -> Matches {
        let found = self.query.matches(world);
        if self.mode == FilterMode::Hide { found } else { found.inverted() }
    }

    /// Hides what a term finds as well, or stops hiding it.
    pub fn toggled(filter: Option<&Self>, term: &Query) -> Option<Self> {
        let mut hidden = match filter {
            None => Vec::new(),
            Some(Self { mode: FilterMode::Isolate, query }) => vec![Query::Not(query.clone().into())],
            Some(Self { mode: FilterMode::Hide, query }) => query.alternatives().to_vec(),
        };
        if hidden.contains(term) {
            hidden.retain(|other| other != term);
        } else {
            hidden.push(term.clone());
        }
        Query::any_of(hidden).map(|query| Self { mode: FilterMode::Hide, query })
    }

    pub fn hides(&self, term: &Query) -> bool {
        self.mode == FilterMode::Hide && self.query.alternatives().contains(term)
    }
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
        const ABSENT = 1 << 13;
        const ROUTES = 1 << 14;
        const COLLISION = 1 << 15;
    }
}

impl Show {
    pub const BNV: Self = Self::BNV_ROOMS.union(Self::BNV_STAIRS);

    /// The switches of the debug view, with the quads that each brings in.
    pub const HELPERS: [(Self, Surface); 4] = [
        (Self::DOOR, Surface::DOOR_FRAME),
        (Self::GHOST, Surface::GHOST),
        (Self::STAIRS, Surface::STAIR_END),
        (Self::INVISIBLE, Surface::INVISIBLE),
    ];

    /// Whether one switch could show anything in a world.
    pub fn applies_to(self, world: &World) -> bool {
        match self {
            Self::WIREFRAME => true,
            Self::BNV_ROOMS | Self::BNV_STAIRS | Self::GRID | Self::LINKS => !world.volumes.all.is_empty(),
            Self::OBJECTS => world.things.iter().any(|thing| thing.is_marked()),
            Self::ROUTES => world
                .things
                .iter()
                .any(|thing| thing.route.is_some() || !thing.events.is_empty() || !thing.targets.is_empty()),
            Self::COLLISION => world.engine.is_some(),
            Self::ABSENT => world.scripts.is_some(),
            Self::OCTREE | Self::MISSED => world.engine_octree().is_ok(),
            Self::BLACKNESS => world.census().surfaces.contains(Surface::BLACK_BOX),
            _ => world.census().has_stored_flags,
        }
    }

    /// The first switch that is on and brings in this undrawn quad.
    pub fn helper_for(self, quad: &Quad) -> Option<Self> {
        let applies = |&(switch, bits): &(Self, Surface)| self.contains(switch) && quad.is(bits);
        Self::HELPERS.into_iter().find(applies).map(|(switch, _)| switch)
    }
}

impl View {
    pub fn scenario(&self) -> Scenario {
        Scenario { save_point: self.time.save_point, assumptions: self.time.assumptions.clone() }
    }

    pub fn projection(&self, world: &World, pixels: UVec2) -> Projection {
        match self.lens.plan {
            Some(span) => {
                let down = Camera { pitch: -90.0, roll: 0.0, ..self.camera };
                Projection::orthographic(&down, span, &world.scale, pixels)
            }
            None => {
                let level = Projection::perspective(&self.camera, &world.scale, pixels);
                let shift = |painting: &Painting| self.lens.pan * Vec2::new(1.0, -1.0) / painting.pixels_per_unit();
                self.painting_in_place(world).map_or(level, |painting| level.shifted(shift(painting)))
            }
        }
    }

    /// The world's painting, if this view is from where that was painted.
    pub fn painting_in_place<'a>(&self, world: &'a World) -> Option<&'a Painting> {
        world
            .backdrop
            .painting
            .as_ref()
            .filter(|painting| self.lens.plan.is_none() && painting.is_seen_from(self.camera.position))
    }

    /// The culling in effect. The game's rays need an octree and a perspective.
    pub fn culling(&self, world: &World) -> Cull {
        let can_cast = self.lens.plan.is_none() && world.engine_octree().is_ok();
        if self.display.cull == Cull::Game && !can_cast { Cull::Exact } else { self.display.cull }
    }

    /// Whether the fog and far plane that scripts have set apply.
    pub fn has_games_air(&self, world: &World) -> bool {
        self.lens.plan.is_none() && (self.display.fog || self.culling(world) == Cull::Game)
    }

    /// What a visit to another world starts with: those of the overlays that mean something there.
    pub fn carried_over(&self, world: &World) -> Self {
        let has_volumes = !world.volumes.all.is_empty();
        let has_textures = world.has_textures();
        let display = Display {
            cull: if self.display.cull == Cull::Game && world.engine_octree().is_err() {
                Cull::default()
            } else {
                self.display.cull
            },
            show: self.display.show.iter().filter(|switch| switch.applies_to(world)).collect(),
            highlight: if world.census().has_stored_flags { self.display.highlight } else { QuadFlags::empty() },
            fog: self.display.fog && world.look.fog.is_some(),
            stream: self.display.stream.filter(|_| has_volumes),
            shading: if has_textures { self.display.shading } else { Shading::default() },
            hides_labels: self.display.hides_labels,
            quality: self.display.quality,
            ..Display::default()
        };
        Self { camera: start::camera_at(world, &Scenario::default()), display, ..Self::default() }
    }

    /// Switches to a plan of where the camera is. One that is outside the level, or sees none of it below, gets the whole.
    pub fn show_plan(&mut self, world: &World) {
        let eye = self.camera.position;
        let span = world.main_bounds.size().max_element().clamp(1.0, world.scale.speed * 8.0);
        let down = crate::scene::Ray::new(eye, Vec3::NEG_Y, f32::MAX);
        if world.main_bounds.contains(eye) && world.first_hit(&down, |_, quad| quad.is_scenery()).is_some() {
            self.lens.plan = Some(span);
        } else {
            self.show_whole_plan(world);
        }
    }

    /// Switches to a plan of the whole world, cut at the eye height of the player's start.
    pub fn show_whole_plan(&mut self, world: &World) {
        let bounds = world.main_bounds;
        let size = world.main_bounds.size();
        let cut = start::feet_at(world, &self.scenario())
            .map_or(bounds.max.y + world.scale.near, |feet| feet.y + world.scale.eye_height);
        self.camera = Camera { position: bounds.centre().with_y(cut), fov: self.camera.fov, ..Camera::default() };
        self.lens.plan = Some((size.z.max(size.x * 0.75) * 1.08).max(1.0));
    }
}

/// The name by which the command line knows an option's value.
pub fn name_of(value: impl ValueEnum) -> String {
    value.to_possible_value().map(|possible| possible.get_name().to_owned()).unwrap_or_default()
}
