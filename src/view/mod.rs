//! A view is one value: a camera, a lens, what is displayed, and a time. It prints as command-line options, so it
//! also serves as a bookmark, a bug report and a test input.
//!
//! Each group of fields derives clap's `Args`, so a field and its option are one declaration, and its comment is the
//! text of `--help`. A new option needs that field and one line in `printing.rs`.

pub mod annotations;
pub mod command_line;
mod display;
mod filter;
mod hidden;
pub mod input;
pub mod options;
pub mod path;
mod printing;
pub mod query;
mod show;
mod time;

use anyhow::{Result, bail};
use clap::{Args, ValueEnum};
use glam::{UVec2, Vec2, Vec3};

pub use self::display::{Cull, Display, Filtering, Quality, Samples, Shading, Streaming};
pub use self::filter::{Filter, FilterMode};
pub use self::hidden::HiddenThings;
use self::options::parse_pan;
pub use self::show::Show;
pub use self::time::Time;
use crate::formats::oni::flags::QuadFlags;
pub use crate::play::{Doors, SavePoint};
use crate::play::{Scenario, Simulation, start};
use crate::scene::painting::Painting;
use crate::scene::{Camera, Projection, World};

/// The picture size at which shots, picks, budgets and benchmarks agree by default.
pub const DEFAULT_SIZE: UVec2 = UVec2::new(1280, 720);
/// A shot that is more pixels high than this gets its text and bold lines doubled.
pub const DENSE_ABOVE: u32 = 1600;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct View {
    pub camera: Camera,
    pub lens: Lens,
    pub display: Display,
    pub time: Time,
}

/// How the camera projects the world. The default is a plain perspective.
#[derive(Args, Clone, Copy, Debug, Default, PartialEq)]
pub struct Lens {
    /// Looks straight down without perspective, showing this many units from top to bottom. The camera's height
    /// is the cut.
    #[arg(skip)]
    pub plan: Option<f32>,
    /// Whether the camera is the scripts' own for as long as they have one. The view's camera then only caches that.
    #[arg(skip)]
    pub is_directed: bool,
    /// Takes the place of the field of view of the scripts' camera.
    #[arg(skip)]
    pub directed_fov: Option<f32>,
    /// The point of a field's background that is in the middle, in its pixels; --fov zooms
    #[arg(long, value_name = "X,Y", allow_hyphen_values = true, value_parser = parse_pan, display_order = 23)]
    #[arg(default_value = "0,0", hide_default_value = true)]
    pub pan: Vec2,
}

impl View {
    pub fn scenario(&self) -> Scenario {
        self.time.scenario()
    }

    /// The scripts' camera, if this view looks through it.
    pub fn directed_camera(&self, world: &World, simulation: &Simulation) -> Option<Camera> {
        let camera = simulation.camera(world).filter(|_| self.lens.is_directed)?;
        Some(Camera { fov: self.lens.directed_fov.unwrap_or(camera.fov.clamp(1.0, 170.0)), ..camera })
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

    /// Refuses what this world cannot do.
    pub fn check_against(&self, world: &World) -> Result<()> {
        self.time.start().check_play(world.scripts().map(AsRef::as_ref))?;
        if self.display.cull == Cull::Game || self.display.show.contains(Show::MISSED) {
            if let Err(why) = world.engine_octree() {
                bail!("the game's culling is not available: {why}");
            }
            if self.lens.plan.is_some() {
                bail!("the game's culling needs a perspective view, and not a plan");
            }
        }
        if self.display.stream.is_some() && world.volumes.all.is_empty() {
            bail!("--stream needs volumes and portals, and {} has none", world.name);
        }
        Ok(())
    }

    /// Whether the fog and far plane that scripts have set apply.
    pub fn uses_scripted_fog(&self, world: &World) -> bool {
        self.lens.plan.is_none() && (self.display.fog || self.culling(world) == Cull::Game)
    }

    /// The view with which another world opens. It keeps those of the display's options that mean something there.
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

    /// Switches to a plan of where the camera is. A camera that is outside the level, or has none of it below, gets a
    /// plan of the whole.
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
