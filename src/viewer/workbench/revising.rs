//! Keeps the shown world in step with the editor's records.

use std::sync::Arc;

use super::Workbench;
use crate::import::Revision;
use crate::scene::{Item, World};
use crate::viewer::loader::LoadReason;
use crate::viewport::Viewport;

impl Workbench {
    /// Shows the editor's records, at once if the workshop has all that they name.
    pub(super) fn show_edits(&mut self) {
        let (Some(editor), Some(document)) = (&mut self.level.editor, &self.level.document) else { return };
        if editor.shown != *editor.records() {
            let Revision { world, needs_files } = editor.workshop.revise(document.world(), editor.records());
            let is_kept = editor.preview.is_none();
            if let Some(world) = world {
                editor.shown = editor.records().clone();
                self.replace_world(world.into());
            }
            if needs_files && is_kept {
                return self.stock_up();
            }
        }
        self.select_new_things();
    }

    /// Loads the level again in the background, with all that its edits name and that Edit mode offers.
    pub(super) fn stock_up(&mut self) {
        if let Some(document) = &self.level.document {
            self.reload(LoadReason::Editing(document.viewport.buffers.as_predecessor()));
        }
    }

    fn replace_world(&mut self, world: Arc<World>) {
        let Some(document) = &mut self.level.document else { return };
        self.level.selection.carry_over(document.world(), &world);
        document.simulation = self.level.view.time.simulate(&world);
        document.viewport = Viewport::new(self.canvas.gpu(), world);
        self.canvas.invalidate();
    }

    fn select_new_things(&mut self) {
        let (Some(editor), Some(document)) = (&mut self.level.editor, &self.level.document) else { return };
        let keys = std::mem::take(&mut editor.to_select);
        let items: Vec<Item> = keys.iter().filter_map(|key| document.world().find(key)).map(Item::Thing).collect();
        if !items.is_empty() {
            self.level.selection.select_all(items);
        }
    }
}
