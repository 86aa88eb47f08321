//! Takes screenshots and films of what the workbench shows.

use anyhow::{Context, Result, ensure};

use super::Workbench;
use crate::film::{self, Film};
use crate::view::annotations::Annotations;
use crate::view::{Time, View};
use crate::viewer::canvas::{PictureCanvas, ShotInput};
use crate::viewer::request::{FilmCourse, FilmRequest, ShotRequest};
use crate::viewer::shots::{ShotPreview, screenshot_path};
use crate::viewer::tools::FilmOrder;
use crate::viewport::Viewport;

impl Workbench {
    pub(super) fn shoot(&mut self, shot: ShotRequest) {
        if let Some(drawn) = self.with_shot_input(shot, PictureCanvas::shoot)
            && let Some(document) = &self.level.document
        {
            self.shots.add(drawn, &document.entry.name, shot.to_clipboard);
        }
    }

    pub(super) fn update_preview(&mut self) {
        if let Some(shot) = self.shots.preview.take_due(&self.canvas, &self.ui) {
            let pixels = ShotPreview::size_for(shot.size.unwrap_or(self.canvas.pixels));
            let draw = |canvas: &mut PictureCanvas, viewport: &mut Viewport, input: ShotInput| {
                canvas.shoot_into(viewport, input, pixels)
            };
            if let Some(readback) = self.with_shot_input(shot, draw) {
                self.shots.preview.expect(readback);
            }
        }
        self.notices.accept(self.shots.preview.collect(self.canvas.gpu(), &self.ui));
    }

    /// Calls `draw` with the input for a screenshot. Returns `None` if no level is open, or if it fails.
    fn with_shot_input<T>(
        &mut self,
        shot: ShotRequest,
        draw: impl FnOnce(&mut PictureCanvas, &mut Viewport, ShotInput) -> Result<T>,
    ) -> Option<T> {
        let annotations = if shot.includes_selection { self.annotations() } else { self.annotations_for_others() };
        let drawn = self.with_frame_input(|canvas, viewport, window| {
            draw(canvas, viewport, ShotInput { window, annotations, shot })
        })?;
        self.notices.accept(drawn)
    }

    /// Leaves out what only helps the user to work. What a tool has measured or found stays.
    fn annotations_for_others(&self) -> Annotations {
        let mut annotations = self.annotations();
        annotations.selection = Default::default();
        annotations.is_editing = false;
        annotations.group = Default::default();
        let aids = Vec::from_iter(self.level.path_editor.drawing.iter().chain(self.level.theatre.drawings()));
        annotations.drawings.retain(|drawing| !aids.contains(&drawing));
        annotations
    }

    pub(super) fn start_film(&mut self, request: FilmRequest) -> Result<()> {
        let document = self.level.document.as_ref().context("no level is open")?;
        let world = document.world().clone();
        let mut view = self.view_to_film(&request);
        view.time.start().check_play(world.scripts().map(AsRef::as_ref))?;
        let path = match &request.course {
            FilmCourse::Path => self.level.path_editor.path().clone(),
            FilmCourse::Play => film::of_play(&world, &view)?,
            FilmCourse::Animation(name) => film::animation(&world, name, &view)?,
        };
        ensure!(!path.keyframes().is_empty(), "there is no path yet; record one, or add keyframes");
        let is_recorded = path.time_at(0.0).is_some();
        let setup = (!is_recorded && view.time.play.is_none()).then(|| self.setup());
        if is_recorded {
            // A recording starts as it was recorded, as it does when the window plays it.
            view.time = Time::default();
        }
        let order = FilmOrder {
            film: Film { world, path, view, setup, fov: None, size: request.size, fps: request.fps },
            format: request.format,
            source: document.entry.source.clone(),
            named_like: screenshot_path(&self.shots.folder, &document.entry.name),
        };
        self.window_tools.film(order, self.canvas.gpu(), &mut self.notices)
    }

    /// The window's view as it is once a path begins to play.
    fn view_to_film(&self, request: &FilmRequest) -> View {
        let mut view = self.level.view.clone();
        view.time.tick = 0;
        view.lens.plan = None;
        view.lens.is_directed = request.course == FilmCourse::Play;
        view.display.jello.take_if(|_| self.level.controller.is_third_person());
        view.display.quality = view.display.quality.in_window(self.canvas.gpu().is_software());
        view.display.quality.msaa = Some(request.samples);
        view
    }
}
