//! Keeps the shown world in step with the editor's records.

use std::sync::Arc;
use std::time::Duration;

use super::Workbench;
use crate::import::{Revision, Workshop};
use crate::scene::{Item, World};
use crate::viewer::document::OpenDocument;
use crate::viewer::loader::LoadReason;
use crate::viewer::search::SearchState;
use crate::viewer::tools::PAUSE;
use crate::viewport::Viewport;

impl Workbench {
    /// Shows the editor's records at once, and reads the files again if the workshop lacks something.
    pub(super) fn show_edits(&mut self) {
        let (Some(editor), Some(document)) = (&mut self.level.editor, &self.level.document) else { return };
        let is_dragging = editor.preview.is_some();
        let mut revised = None;
        if editor.shown != *editor.records() {
            let Revision { world, needs_files } = editor.workshop.revise(document.world(), editor.records());
            editor.needs_files = needs_files;
            if world.is_some() {
                editor.shown = editor.records().clone();
            }
            revised = world;
        }
        let wants_files = editor.needs_files || (editor.is_on && !editor.workshop.offers_every_class());
        let keeps_ids =
            |new: &World| new.numbers_things_like(document.world()) && new.shares_quads_with(document.world());
        let has_other_ids = revised.as_ref().is_some_and(|world| !keeps_ids(world));
        if let Some(world) = revised {
            self.replace_world(world.into(), None);
        }
        self.select_new_things();
        if !is_dragging {
            self.catch_up_with_edits();
            // A load that is running may be the user's. This is called again when it ends.
            // Files that a reload has refused may be half written.
            if wants_files && !self.loader.is_busy() && !self.level.is_behind_its_files {
                self.stock_up();
            }
        }
        self.follow_simulation();
        if has_other_ids {
            // The last frame names things and quads by the ids that they had before.
            self.build_frame();
        }
    }

    /// Loads the level again in the background, with all that its edits name and that Edit mode offers.
    fn stock_up(&mut self) {
        if let Some(document) = &self.level.document {
            self.reload(LoadReason::Editing(document.viewport.buffers.as_predecessor()));
        }
    }

    /// Whether a load has found the files as the open level has them, so that the user need not notice it.
    pub(super) fn is_of_the_same_files(&self, loaded: &World, workshop: &Workshop) -> bool {
        let has_same_records =
            self.level.editor.as_ref().is_some_and(|editor| editor.workshop.stored == workshop.stored);
        has_same_records && self.world().is_some_and(|world| world.volumes.all.len() == loaded.volumes.all.len())
    }

    /// Goes on with the world and the workshop of a load that [`Self::stock_up`] asked for.
    pub(super) fn take_up_stock(&mut self, loaded: OpenDocument, workshop: Arc<Workshop>) {
        let (Some(editor), Some(document)) = (&mut self.level.editor, &self.level.document) else { return };
        editor.take_up(workshop);
        let mut world = loaded.world().clone();
        // Edits have gone on meanwhile, and the selection must not pass through a world that lacks them.
        if editor.shown != *editor.records() {
            let revision = editor.workshop.revise(&world, editor.records());
            editor.needs_files = revision.needs_files;
            if let Some(revised) = revision.world {
                editor.shown = editor.records().clone();
                world = revised.into();
            }
        }
        let is_new = |warning: &&String| !document.world().load.warnings.contains(warning);
        self.notices.post_warnings(&Vec::from_iter(world.load.warnings.iter().filter(is_new).cloned()));
        let is_usable = loaded.viewport.buffers.uploader().gpu.device == self.canvas.gpu().device;
        self.replace_world(world, Some(loaded.viewport).filter(|_| is_usable));
        self.show_edits();
        self.build_frame();
    }

    /// Puts a revision in the shown world's place, and keeps all that the user has done in it. `uploaded` is a
    /// viewport that has the new world's quads, if the shown one may not.
    pub(super) fn replace_world(&mut self, world: Arc<World>, uploaded: Option<Viewport>) {
        let level = &mut self.level;
        let Some(document) = &mut level.document else { return };
        let old = document.world().clone();
        let simulation = document.simulation.revised(&old, &world);
        let old_simulation = std::mem::replace(&mut document.simulation, simulation);
        if let Some(mut viewport) = uploaded {
            viewport.frames.take_over_from(document.frames());
            document.viewport = viewport;
        }
        document.viewport.revise(world.clone());

        level.selection.follow_revision(&old, &world);
        level.tools.follow_revision([&old, &world], [old_simulation.state(), document.simulation.state()]);
        level.path_editor.end_take();
        let has_other_ids = !world.numbers_things_like(&old);
        if has_other_ids || level.controller.recorded_simulation().is_some() {
            level.controller.let_go_of_things();
        }
        if has_other_ids {
            // An undo frees a key, and the next new thing must not be hidden by it.
            let new_ids = old.things().filter_map(|(id, _)| Some((id, world.counterpart_of(&old, id)?)));
            level.view.display.carry_over(&old, &world, &new_ids.collect());
            level.measure_tool.refresh(&world, document.simulation.state());
        }
        if let Some(editor) = &mut level.editor {
            editor.has_slow_work_due = true;
        }
        self.canvas.invalidate();
    }

    /// Does what follows an edit and takes too long for each frame of a drag.
    fn catch_up_with_edits(&mut self) {
        let is_due = self.level.editor.as_mut().is_some_and(|editor| std::mem::take(&mut editor.has_slow_work_due));
        let Some(document) = self.level.document.as_ref().filter(|_| is_due) else { return };
        let level = self.task_level(document);
        let search = &mut self.level.selection.search;
        let visited = search.visiting.map(|index| search.matches[index]);
        *search = SearchState::new(&level.world, std::mem::take(&mut search.text));
        search.visiting = search.matches.iter().position(|&item| Some(item) == visited);
        self.level.measure_tool.refresh(&level.world, document.simulation.state());
        self.level.tools.note_edit(if self.ui.text_edit_focused() { PAUSE } else { Duration::ZERO });
        self.keep_answers_current();
    }

    /// Checks, surveys and compares the level again, as far as that has been asked for and is due. A drag ends first.
    pub(super) fn keep_answers_current(&mut self) {
        let is_dragging = self.level.editor.as_ref().is_some_and(|editor| editor.preview.is_some());
        let Some(document) = self.level.document.as_ref().filter(|_| !is_dragging) else { return };
        if self.level.tools.is_due(|| document.simulation.setup(document.world())) {
            let level = self.task_level(document);
            self.level.tools.catch_up(&level);
        }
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
