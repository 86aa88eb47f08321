//! The workbench and its panels without a window, for the benchmark.

use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use glam::{UVec2, Vec3};

use super::Launch;
use super::loader::{LevelAddress, LoadRequest};
use super::notices::NoticeLevel;
use super::panels::Panels;
use super::request::{EditRequest, Request, SelectRequest};
use super::workbench::Workbench;
use crate::edit::Edit;
use crate::formats::fields::Value;
use crate::overlay::routes::paths_through;
use crate::render::Renderer;
use crate::scene::{Item, ThingKey, ThingKind, World};
use crate::script::SourceFile;

pub struct Offscreen {
    ui: egui::Context,
    screen: egui::Rect,
    workbench: Workbench,
    panels: Panels,
}

impl Offscreen {
    pub fn open(renderer: Renderer, launch: Launch, size: UVec2) -> Result<Self> {
        let ui = egui::Context::default();
        let mut window = Self {
            screen: egui::Rect::from_min_size(egui::Pos2::ZERO, size.as_vec2().to_array().into()),
            panels: Panels::new(&ui, false),
            workbench: Workbench::start(renderer, &ui, launch),
            ui,
        };
        window.finish_loading()?;
        Ok(window)
    }

    /// Runs and draws one frame, and returns how long the panels took.
    pub fn frame(&mut self) -> Result<Duration> {
        let input = egui::RawInput { screen_rect: Some(self.screen), ..Default::default() };
        let started = Instant::now();
        let mut output = self.ui.run_ui(input, |ui| self.panels.show(ui, &mut self.workbench));
        output.textures_delta.clear();
        std::hint::black_box(self.ui.tessellate(output.shapes, output.pixels_per_point));
        let took = started.elapsed();
        self.workbench.draw();
        self.workbench.canvas.gpu().wait()?;
        if let Some(error) = self.workbench.notices.shown.iter().find(|notice| notice.tone == NoticeLevel::Error) {
            bail!("{}", error.text);
        }
        Ok(took)
    }

    pub fn world(&self) -> Option<&World> {
        self.workbench.world().map(|world| &**world)
    }

    /// `None` for a level of a game that has no scripts.
    pub fn scripts(&self) -> Option<&[SourceFile]> {
        let oni = self.workbench.world()?.oni()?;
        Some(oni.scripts.as_ref().map_or(&[], |program| &program.files))
    }

    pub fn reload(&mut self) -> Result<()> {
        self.workbench.apply(Request::Reload);
        self.finish_loading()
    }

    /// Reloads as the window does when a file has been saved.
    pub fn take_up_change(&mut self, file: &Path) -> Result<()> {
        self.workbench.take_up_changes(&[file.into()].into());
        self.finish_loading()
    }

    /// Switches Edit mode on, and selects a thing to drag: a flag on a patrol if there is one, since that costs most.
    /// Returns its key and its position, or `None` if the level has no flag or character.
    pub fn take_hold(&mut self) -> Result<Option<(ThingKey, Vec3)>> {
        self.workbench.apply(EditRequest::ToggleMode.into());
        self.finish_loading()?;
        let Some(world) = self.workbench.world().filter(|_| self.workbench.editor().is_some()).cloned() else {
            return Ok(None);
        };
        let [flags, characters] = [ThingKind::Flag, ThingKind::Character].map(|kind| world.things_with(kind, None));
        let on_patrols = flags.iter().filter(|&&flag| !paths_through(&world, &[Item::Thing(flag)]).is_empty());
        let Some(&id) = on_patrols.chain(flags).chain(characters).find(|&&id| world[id].stored.is_some()) else {
            return Ok(None);
        };
        self.workbench.apply(SelectRequest::Only(Item::Thing(id)).into());
        Ok(Some((world.key_of(id).clone(), world[id].position)))
    }

    /// Runs a frame in which a drag has brought a thing to this position.
    pub fn drag(&mut self, thing: &ThingKey, to: Vec3) -> Result<()> {
        let edit = Edit::of_field(thing.clone(), "Position", Value::list(to.to_array()));
        self.workbench.apply(EditRequest::Preview(vec![edit]).into());
        self.frame().map(drop)
    }

    /// Runs a frame that is built and drawn although nothing has changed.
    pub fn redraw(&mut self) -> Result<()> {
        self.workbench.canvas.invalidate();
        self.frame().map(drop)
    }

    /// Opens the built-in level, and then this one again.
    pub fn leave_and_return(&mut self) -> Result<()> {
        let paths = self.workbench.loader.catalog.paths.clone();
        let level = self.workbench.level.document.as_ref().map(|document| document.entry.name.clone());
        self.workbench.apply(Request::OpenBuiltIn);
        self.finish_loading()?;
        self.workbench.loader.order(LoadRequest::visit(LevelAddress::Paths { paths, level }));
        self.finish_loading()
    }

    fn finish_loading(&mut self) -> Result<()> {
        self.workbench.advance();
        while self.workbench.loader.progress().is_some() {
            std::thread::sleep(Duration::from_millis(1));
            self.workbench.advance();
        }
        self.frame().map(drop)
    }
}
