//! A press on a handle or on a selected thing, up to its release.

use egui::{CursorIcon, InputState, Popup, Ui};
use glam::Vec2;

use super::paint::HandlePainter;
use super::{SLACK, Scene, Target};
use crate::edit::Records;
use crate::edit::place::{Place, Places};
use crate::viewer::editor::Snapping;
use crate::viewer::editor::arranging::{Drag, Floors, Grip, Handle};
use crate::viewer::panels::PanelContext;
use crate::viewer::request::EditRequest;

pub struct Press {
    /// Until this is set, the press may yet be a click.
    pub is_drag: bool,
    at: Vec2,
    /// The records at the start, from which every preview is made.
    records: Records,
    /// The error says why the thing cannot move.
    work: Result<Work, String>,
}

struct Work {
    drag: Drag,
    grip: Option<Grip>,
    title: String,
}

impl Press {
    pub(super) fn new(panel: &PanelContext, scene: &Scene, places: &[Place], target: Target, at: Vec2) -> Option<Self> {
        let work = match target {
            Target::Fixed(why) => Err(why),
            Target::Movable(grab) => {
                let floors = Floors::new(scene.world, panel.workbench.simulation()?.state());
                let unseen = panel.view.display.left_out(scene.world).quads;
                let drag = Drag::new(&scene.sight, at, &floors, places, &grab, unseen);
                let grip = grab.grip().cloned();
                let subject = match (grip.as_ref().map(|grip| grip.handle), scene.world.find(&drag.old[0].key)) {
                    (Some(Handle::Stop(_)), Some(id)) => {
                        let part = if drag.old[0].step.is_some() { "a point of " } else { "" };
                        format!("{part}{}", scene.world[id].label)
                    }
                    _ => panel.workbench.selection_title(),
                };
                Ok(Work { title: format!("{} {subject}", drag.verb()), drag, grip })
            }
        };
        Some(Self { is_drag: false, at, records: scene.editor.history.records().clone(), work })
    }

    pub fn handle(&self) -> Option<Handle> {
        Some(self.work.as_ref().ok()?.grip.as_ref()?.handle)
    }

    /// Whether an undo, a reload or another edit has changed the records since the press.
    pub(super) fn is_outdated(&self, scene: &Scene) -> bool {
        self.records != *scene.editor.history.records()
    }

    pub(super) fn follow(&mut self, ui: &Ui, panel: &mut PanelContext, scene: &Scene, is_released: bool) {
        let slack = SLACK[usize::from(ui.input(InputState::any_touches))];
        if !self.is_drag && scene.pointer.is_some_and(|pointer| pointer.distance(self.at) > slack) {
            // A rest before the drag has opened the menu.
            Popup::close_all(ui.ctx());
            self.is_drag = true;
        }
        let (true, Ok(Work { drag, title, .. })) = (self.is_drag, &mut self.work) else { return };
        let shown = drag.new.clone();
        if let Some((pointer, simulation)) = scene.pointer.zip(panel.workbench.simulation()) {
            let inverts = ui.input(|input| input.modifiers.ctrl || input.modifiers.command);
            let snapping = Snapping { is_on: scene.editor.snapping.is_on != inverts, ..scene.editor.snapping };
            drag.follow(&scene.sight, pointer, &Floors::new(scene.world, simulation.state()), snapping);
        }
        let edits = || Places::edits(&self.records, &drag.old, &drag.new);
        if is_released {
            panel.ask(EditRequest::commit(title.clone(), edits()));
        } else if drag.new != shown {
            panel.ask(EditRequest::Preview(edits()));
        }
    }

    pub fn paint(&self, ui: &Ui, panel: &PanelContext, painter: &HandlePainter) {
        match &self.work {
            _ if !self.is_drag => {}
            Ok(Work { drag, grip, .. }) => {
                ui.ctx().set_cursor_icon(CursorIcon::Grabbing);
                painter.stand_ins(panel, &drag.new);
                painter.drag(drag, grip.as_ref());
            }
            Err(why) => {
                ui.ctx().set_cursor_icon(CursorIcon::NotAllowed);
                painter.note(why);
            }
        }
    }
}
