//! Draws the pictures of a film. The `film` command and the window both go through here, so they give the same ones.

mod output;
mod track;

use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use glam::UVec2;
use image::RgbaImage;

pub use self::output::{FilmFormat, SavedFilm};
use crate::frame::{FrameInput, Pace, Still};
use crate::play::{Setup, Simulation};
use crate::render::{Gpu, Readback, RenderTarget, Renderer};
use crate::scene::{Camera, State, ThingKind, World};
use crate::support::progress::Progress;
use crate::support::text::abridged;
use crate::view::path::{CameraPath, Keyframe, TakePlayer};
use crate::view::{Display, Time, View};
use crate::viewport::Viewport;

pub const DEFAULT_FPS: u32 = 30;
pub const MOST_FPS: u32 = 240;

/// All that decides a film's pictures.
pub struct Film {
    pub world: Arc<World>,
    pub path: CameraPath,
    /// Everything but the camera, which the path moves unless the view looks through the scripts' own.
    pub view: View,
    /// What the user has fired and opened. Without it, the level stands as the view alone says.
    pub setup: Option<Setup>,
    /// Takes the place of the path's own field of view.
    pub fov: Option<f32>,
    pub size: UVec2,
    pub fps: u32,
}

/// A film while it is drawn.
pub struct FilmRenderer {
    pub film: Film,
    renderer: Renderer,
    viewport: Viewport,
    target: RenderTarget,
    still: Still,
    takes: TakePlayer,
    drawn: usize,
}

/// How many pictures the film of a path has. One is at each end.
pub fn picture_count(last_tick: u32, fps: u32) -> usize {
    (last_tick * fps / 60 + 1) as usize
}

/// The path of the level's camera animation that has this name.
pub fn animation(world: &World, name: &str, view: &View) -> Result<CameraPath> {
    let cameras = world.things_with(ThingKind::Camera, None);
    let Some(&id) = cameras.iter().find(|&&id| world[id].label.eq_ignore_ascii_case(name)) else {
        let known =
            if cameras.is_empty() { "none".into() } else { abridged(cameras.iter().map(|&id| &world[id].label), 40) };
        bail!("{} has no camera animation '{name}'; it has {known}", world.name);
    };
    let state = State::stored(world);
    let mut path = CameraPath::default();
    for tick in 0..world[id].rig.frames(&world.clips) {
        let pose = state.posed(world, id, tick).first().copied().unwrap_or_default();
        path.set(Keyframe::new(tick, Camera { fov: view.camera.fov, ..Camera::at(pose) }));
    }
    Ok(path)
}

/// A path that lasts for the rest of the function that a view plays. The view's own camera stands still on it.
pub fn of_play(world: &World, view: &View) -> Result<CameraPath> {
    let last_tick = Simulation::new(world, view.time.start()).timeline(world).last_tick();
    let first_tick = view.time.tick;
    ensure!(
        first_tick <= last_tick,
        "the play ends at tick {last_tick}, so there is nothing to film from {first_tick}"
    );
    let mut path = CameraPath::default();
    for tick in [0, last_tick - first_tick] {
        path.set(Keyframe::new(tick, view.camera));
    }
    Ok(path)
}

impl Film {
    pub fn picture_count(&self) -> usize {
        picture_count(self.path.last_tick(), self.fps)
    }
}

impl FilmRenderer {
    pub fn new(film: Film, gpu: Gpu) -> Result<Self> {
        let mut still = Still::new(film.world.clone(), film.view.clone(), film.size);
        if let Some(setup) = &film.setup {
            still.simulation = setup.simulation(&film.world);
        }
        Ok(Self {
            target: RenderTarget::new(&gpu, film.size)?,
            viewport: Viewport::new(&gpu, film.world.clone()),
            renderer: Renderer::new(gpu),
            still,
            takes: TakePlayer::overriding(film.view.time.start()),
            drawn: 0,
            film,
        })
    }

    pub fn gpu(&self) -> &Gpu {
        &self.renderer.gpu
    }

    /// Draws the next picture, and does not wait for it. Returns `None` after the last.
    pub fn draw_next(&mut self) -> Option<Readback> {
        if self.drawn == self.film.picture_count() {
            return None;
        }
        let Film { world, path, view, fov, size, fps, .. } = &self.film;
        let tick = self.drawn as f64 * 60.0 / f64::from(*fps);
        let mut camera = path.at(tick as f32).unwrap_or(view.camera);
        camera.fov = fov.unwrap_or(camera.fov);
        let time = Time { tick: view.time.tick.saturating_add(tick as u32), ..view.time.clone() };
        let followed = path.target_at(tick as f32);
        let display = Display { jello: followed.or(view.display.jello), ..view.display.clone() };
        self.still.set_view(View { camera, display, time, lens: view.lens });
        self.still.annotations.shows_target = followed.is_some();
        self.takes.seek(world, path, tick as f32);

        let simulation = self.takes.simulation().unwrap_or(&self.still.simulation);
        self.viewport.build(FrameInput { simulation, ..self.still.input() }, Pace::Settled);
        self.viewport.draw(&mut self.renderer, &self.target);
        self.drawn += 1;
        Some(self.target.begin_reading(&self.renderer.gpu, size.y))
    }

    /// Draws each picture and waits for it. Once the work is cancelled, an error takes the picture's place.
    pub fn pictures(mut self, progress: &Progress) -> impl Iterator<Item = Result<RgbaImage>> {
        progress.begin("filming", self.film.picture_count());
        std::iter::from_fn(move || {
            if let Err(cancelled) = progress.proceed() {
                return Some(Err(cancelled.into()));
            }
            let readback = self.draw_next()?;
            progress.step();
            Some(self.gpu().wait().and_then(|()| readback.into_picture()))
        })
    }
}
