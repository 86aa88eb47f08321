//! Requests levels, and decides what is kept and what starts afresh when one has loaded.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::{OpenLevel, Workbench};
use crate::analysis::thing_pairs::ThingPairs;
use crate::import::LevelEntry;
use crate::support::paths::has_extension;
use crate::support::text::counted;
use crate::view::View;
use crate::view::options::ViewOptions;
use crate::viewer::document::{OpenDocument, full_path};
use crate::viewer::editor::Snapping;
use crate::viewer::loader::{LevelAddress, LoadReason, LoadRequest, LoadedLevel, release_memory};
use crate::viewer::notices::{ErrorSource, NoticeLevel};
use crate::viewer::platform;
use crate::viewer::request::Baseline;
use crate::viewer::settings::{Tab, WindowLayout};
use crate::viewer::store::Edit;
use crate::viewer::theatre::Theatre;
use crate::viewer::tools::LevelTools;

impl Workbench {
    pub fn take_up_changes(&mut self, changed: &BTreeSet<PathBuf>) {
        if !self.take_up_loose_files(changed)
            && let Some(document) = &self.level.document
        {
            self.reload(LoadReason::FilesChanged(document.viewport.buffers.as_predecessor()));
        }
    }

    /// Does what a reload would, if only scripts and textures have changed and they need nothing else. Returns whether it has.
    fn take_up_loose_files(&mut self, changed: &BTreeSet<PathBuf>) -> bool {
        let OpenLevel { editor: Some(editor), document: Some(document), is_behind_its_files: false, .. } =
            &mut self.level
        else {
            return false;
        };
        let old = document.world().clone();
        let Some((workshop, world)) = editor.workshop.with_changes(changed, &old, &editor.shown) else { return false };
        editor.workshop = workshop.into();
        self.notices.post(NoticeLevel::Info, reload_words(document.simulation.firings().len()));
        document.simulation.clear_inputs(&old);
        self.level.controller.let_go_of_things();
        self.replace_world(world.into(), None);
        self.show_edits();
        true
    }

    pub(super) fn open(&mut self, paths: Vec<PathBuf>) {
        self.notices.start_afresh();
        if let [file] = &paths[..]
            && has_extension(file, "toml")
        {
            return self.start_opening_toml(file.clone(), true);
        }
        self.window_tools.discard_verification();
        self.loader.order(LoadRequest::visit(LevelAddress::Paths { paths, level: None }));
    }

    /// Reports a failed load. Unless the open level is among those listed, it also opens the Levels tab, so that the
    /// user can choose another.
    pub(super) fn fail_to_load(&mut self, error: &anyhow::Error) {
        self.notices.post_error(ErrorSource::Load, error);
        let is_open =
            |level: &LevelEntry| self.level.document.as_ref().is_some_and(|document| document.entry == *level);
        if !self.loader.catalog.levels.iter().any(is_open) {
            let layout = WindowLayout { tab: Tab::Levels, shows_tab: true, ..self.store.settings().layout };
            self.store.set_layout(&layout);
        }
        self.retry_link_after_failure();
    }

    pub(super) fn reload(&mut self, reason: LoadReason) {
        if let Some(document) = &self.level.document {
            let address = LevelAddress::Entry(document.entry.clone());
            let edits = self.level.editor.as_ref().map(|editor| editor.history.entries()).unwrap_or_default();
            self.level.is_behind_its_files |= !matches!(reason, LoadReason::Editing(_));
            self.loader.order(LoadRequest { address, reason, edits, is_editing: self.editor().is_some() });
        }
    }

    pub(super) fn open_loaded(
        &mut self,
        LoadedLevel { document, workshop, reason, view, complaint, gpu, .. }: LoadedLevel,
    ) {
        if let (LoadReason::Editing(_), Some(workshop)) = (&reason, &workshop)
            && self.is_of_the_same_files(document.world(), workshop)
        {
            self.take_up_stock(document, workshop.clone());
            return release_memory(self.canvas.gpu());
        }
        self.save();
        self.audio.forget_level();
        self.notices.end_error(ErrorSource::Load);
        self.notices.post_warnings(&document.world().load.warnings);
        if let Some(complaint) = complaint {
            self.notices.accept::<()>(Err(complaint));
        }
        let path_editor = self.take_path_editor(&document.key.name);
        let set_aside_before = if matches!(reason, LoadReason::Visit { .. }) { 0 } else { self.set_aside_count() };
        let mut old = std::mem::replace(&mut self.level, OpenLevel::none(&self.ui));
        let level = match reason {
            LoadReason::Visit { view: given, baseline } => {
                self.announce_visit(&document, given.as_deref());
                let mut editor = self.editor_for(&document, workshop, old.editor.take());
                if let Some(editor) = &mut editor {
                    editor.snapping = Snapping::suited_to(document.world());
                }
                OpenLevel { editor, ..self.visited_level(old, document, view, baseline) }
            }
            LoadReason::Reload | LoadReason::FilesChanged(_) | LoadReason::Editing(_) => {
                let mut level = self.reloaded_level(old, document);
                if let Some((editor, workshop)) = level.editor.as_mut().zip(workshop) {
                    editor.take_up(workshop);
                }
                level
            }
        };
        self.level = OpenLevel { path_editor, ..level };
        self.level.path_editor.end_take();
        self.follow_simulation();
        if gpu.device != self.canvas.gpu().device {
            self.upload_again();
        }
        self.keep_edits_after_load(set_aside_before);
        self.show_edits();
        self.retry_link_after_load();
        self.save();
        self.canvas.invalidate();
        release_memory(self.canvas.gpu());
    }

    /// Notes a newly opened level among the recent ones, shows its warnings, and pauses if the view names a tick.
    /// `given` holds the options that the view was made from, and is `None` for a remembered or default view.
    fn announce_visit(&mut self, document: &OpenDocument, given: Option<&ViewOptions>) {
        if given.is_some_and(|given| given.tick.is_some()) {
            self.is_playing = false;
        }
        if let [path] = &self.loader.catalog.paths[..] {
            self.store.edit(Edit::Opened(full_path(path)));
        }
        let doubts = given.map(|_| document.simulation.doubts(document.world())).unwrap_or_default();
        for warning in self.loader.catalog.warnings.iter().chain(&doubts) {
            self.notices.post(NoticeLevel::Warning, warning);
        }
    }

    /// Makes the state of a newly opened level. It starts afresh, except that a check or a comparison goes on if this
    /// is another build of the same level.
    fn visited_level(
        &self,
        old: OpenLevel,
        document: OpenDocument,
        view: View,
        baseline: Option<PathBuf>,
    ) -> OpenLevel {
        let mut tools = if old.document.is_some_and(|old| old.is_a_build_of(&document)) {
            LevelTools::for_new_build(old.tools, self.task_level(&document))
        } else {
            LevelTools::new(&self.ui)
        };
        if let Some(path) = baseline {
            tools.begin_comparison(self.task_level(&document), Baseline::Path(path));
        }
        let theatre = Theatre::opening(view.time.play.is_some());
        OpenLevel { document: Some(document), view, theatre, tools, ..OpenLevel::none(&self.ui) }
    }

    /// A reload keeps the view and the time, and finds the selection again in the new world.
    fn reloaded_level(&mut self, mut level: OpenLevel, mut document: OpenDocument) -> OpenLevel {
        let world = document.world().clone();
        if let Some(old) = &level.document {
            // The view and the clock have gone on while the level was loading.
            document.simulation.set_start(&world, old.simulation.start().clone());
            document.simulation.seek(&world, old.simulation.tick());
            level.selection.carry_over(old.world(), &world);
            if level.view.display.names_things() {
                let new_ids = ThingPairs::between(old.world(), &world).new_ids();
                level.view.display.carry_over(old.world(), &world, &new_ids);
            }
        }
        let firings = level.document.as_ref().map_or(0, |old| old.simulation.firings().len());
        self.notices.post(NoticeLevel::Info, reload_words(firings));
        level.controller.let_go_of_things();
        level.measure_tool.refresh(&world, document.simulation.state());
        let tools = LevelTools::for_new_build(level.tools, self.task_level(&document));
        OpenLevel { document: Some(document), tools, is_behind_its_files: false, ..level }
    }
}

fn reload_words(firings: usize) -> String {
    let mut words = String::from("Reloaded");
    if firings > 0 {
        words += &format!(", which takes back {}", counted(firings, "firing"));
    }
    if !platform::SEES_NEW_FILES {
        words += ". A page cannot see files that were added since: for those, drop the folder again.";
    }
    words
}
