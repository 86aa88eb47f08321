//! Builds the frame of what the workbench shows now. Clicks and drawing both read that one frame.

use glam::Vec2;

use super::{OpeningStage, Workbench};
use crate::frame::FrameInput;
use crate::frame::pick::{self, Hit, HitPart};
use crate::scene::Item;
use crate::view::annotations::Annotations;
use crate::viewer::canvas::PictureCanvas;
use crate::viewer::notices::NoticeLevel;
use crate::viewer::request::Tool;
use crate::viewer::selection::Click;
use crate::viewport::Viewport;

impl Workbench {
    pub(super) fn annotations(&self) -> Annotations {
        // The path is hidden while the camera follows a path or a ride, where its line would block the view.
        let path = self.level.path_editor.drawing.iter().filter(|_| !self.level.controller.is_on_the_clock());
        let drawings = self
            .level
            .tools
            .drawings(&self.setup())
            .chain(&self.level.measure_tool.drawing)
            .chain(path)
            .chain(self.level.theatre.drawings());
        Annotations {
            selection: self.level.selection.items.clone(),
            group: self.level.selection.group.clone(),
            drawings: drawings.cloned().collect(),
            shows_target: self.level.controller.is_third_person() || self.level.controller.recorded_target().is_some(),
            is_editing: self.editor().is_some(),
            is_dense: self.canvas.is_dense,
            card_inset: self.canvas.card_inset,
        }
    }

    /// Calls `work` with the input for the current frame. Returns `None` while no level is open.
    pub(super) fn with_frame_input<T>(
        &mut self,
        work: impl FnOnce(&mut PictureCanvas, &mut Viewport, FrameInput) -> T,
    ) -> Option<T> {
        let annotations = &self.annotations();
        let hides_screen = self.hides_screen();
        let document = self.level.document.as_mut()?;
        let mut view = self.level.view.clone();
        view.display.quality = view.display.quality.in_window(self.canvas.gpu().is_software());
        view.display.hides_screen = hides_screen;
        view.display.jello = self.level.controller.recorded_target().or(view.display.jello);
        let input = FrameInput {
            world: &document.world().clone(),
            simulation: self.level.controller.recorded_simulation().unwrap_or(&document.simulation),
            view: &view,
            annotations,
            pixels: self.canvas.pixels,
        };
        Some(work(&mut self.canvas, &mut document.viewport, input))
    }

    /// Brings the frame up to date, and draws nothing.
    pub(super) fn build_frame(&mut self) {
        if self.with_frame_input(PictureCanvas::build) == Some(true) {
            self.store.save_soon();
        }
    }

    /// Draws the world, unless the last picture still holds, and returns whether it drew. It does not advance time.
    pub fn draw(&mut self) -> bool {
        let stage = self.take_opening_stage();
        self.follow_with_sound();
        if stage >= OpeningStage::Culling {
            self.build_frame();
        }
        if stage < OpeningStage::Picture {
            return false;
        }
        let Some(document) = &mut self.level.document else { return false };
        let has_drawn = self.notices.accept(self.canvas.draw(&mut document.viewport)).unwrap_or(true);
        if has_drawn {
            let warnings = document.frames().warnings().filter(|warning| self.level.warned_of.insert(warning.clone()));
            self.notices.post_warnings(&Vec::from_iter(warnings));
            // The panels were painted before the counts of this picture were known.
            self.ui.request_repaint();
        }
        self.schedule_next_frame();
        has_drawn
    }

    /// Returns how far this frame takes a new level, and asks for another if that is not all.
    fn take_opening_stage(&mut self) -> OpeningStage {
        let next = match self.level.opening {
            stage if self.level.document.is_none() => return stage,
            OpeningStage::Whole => return OpeningStage::Whole,
            OpeningStage::Panels => OpeningStage::Culling,
            OpeningStage::Culling => OpeningStage::Picture,
            OpeningStage::Picture => OpeningStage::Whole,
        };
        self.ui.request_repaint();
        std::mem::replace(&mut self.level.opening, next)
    }

    pub(super) fn click(&mut self, at: Vec2, adds: bool) {
        self.build_frame();
        let Some(document) = &self.level.document else { return };
        let world = document.world();
        let state = self.level.controller.recorded_simulation().unwrap_or(&document.simulation).state();
        let frame = document.frames().frame();
        let mut hits = pick::targets(world, frame, at);
        let tool = self.level.measure_tool.tool;
        if tool != Tool::Select {
            // Tools take points of the level. The ruler also takes the outline of a ghost or a door frame.
            let is_edge = |hit: &Hit| hit.part == HitPart::Outline && matches!(hit.item, Item::Quad(_));
            let is_particle = |hit: &Hit| hit.item.thing().is_some_and(|id| world[id].particle().is_some());
            hits.retain(|hit| {
                (hit.part == HitPart::Surface && !is_particle(hit)) || (tool == Tool::Ruler && is_edge(hit))
            });
            return self.level.measure_tool.click(world, state, frame, at, &hits);
        }
        let click =
            Click { projection: &frame.visible.projection, at, hits: &hits, adds, is_dense: self.canvas.is_dense };
        let Some(door) = self.level.selection.click(world, click) else { return };
        // In Edit mode, a door that is clicked again stays where it can be seen. The inspector still opens it.
        if self.editor().is_some() {
            return;
        }
        if state[door].is_locked == Some(true) && state[door].animation.opening == 0 {
            let words = format!("{} is locked. The inspector can open it anyway.", world[door].label);
            self.notices.post(NoticeLevel::Info, words);
        } else {
            self.swing(door);
        }
    }
}
