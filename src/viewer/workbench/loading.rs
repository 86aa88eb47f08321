//! Asking for a level, and what is kept and what starts anew when it arrives.

use std::path::PathBuf;

use super::Workbench;
use crate::import::LevelEntry;
use crate::support::paths::has_extension;
use crate::support::text::counted;
use crate::view::View;
use crate::view::options::ViewOptions;
use crate::viewer::clock::Clock;
use crate::viewer::document::{OpenDocument, full_path};
use crate::viewer::loader::{LevelAddress, LoadReason, LoadRequest, LoadedLevel, release_memory};
use crate::viewer::notices::{ErrorSource, NoticeLevel};
use crate::viewer::platform;
use crate::viewer::request::Baseline;
use crate::viewer::settings::{Tab, WindowLayout};
use crate::viewer::store::Edit;
use crate::viewer::tools::LevelTools;

impl Workbench {
    pub fn take_up_changes(&mut self) {
        if let Some(document) = &self.document {
            self.reload(LoadReason::FilesChanged(document.viewport.buffers.as_predecessor()));
        }
    }

    pub(super) fn open(&mut self, paths: Vec<PathBuf>) {
        self.notices.start_afresh();
        if let [file] = &paths[..]
            && has_extension(file, "toml")
        {
            return self.path_editor.start_opening(file.clone(), &self.ui);
        }
        self.window_tools.discard_verification();
        self.loader.order(LoadRequest::visit(LevelAddress::Paths { paths, level: None }));
    }

    /// The other levels at the path are then what the user needs to see.
    pub(super) fn fail_to_load(&mut self, error: &anyhow::Error) {
        self.notices.post_error(ErrorSource::Load, error);
        let is_open = |level: &LevelEntry| self.document.as_ref().is_some_and(|document| document.entry == *level);
        if !self.loader.catalog.levels.iter().any(is_open) {
            let layout = WindowLayout { tab: Tab::Levels, shows_tab: true, ..self.store.settings().layout };
            self.store.set_layout(&layout);
        }
        self.retry_link_after_failure();
    }

    pub(super) fn reload(&mut self, reason: LoadReason) {
        if let Some(document) = &self.document {
            self.loader.order(LoadRequest { address: LevelAddress::Entry(document.entry.clone()), reason });
            self.is_behind_its_files = true;
        }
    }

    pub(super) fn arrive(&mut self, LoadedLevel { document, reason, view, complaint, gpu, .. }: LoadedLevel) {
        self.save();
        self.notices.end_error(ErrorSource::Load);
        self.is_behind_its_files = false;
        for warning in &document.world().load.warnings {
            self.notices.post(NoticeLevel::Warning, warning);
        }
        self.notices.accept(complaint.map_or(Ok(()), Err));
        let has_other_key = self.document.as_ref().is_none_or(|old| old.key.name != document.key.name);
        let old = self.document.replace(document);
        if has_other_key {
            let taken_up = self.take_up_path(old.as_ref().map(|old| old.key.name.as_str()));
            self.notices.accept(taken_up);
        }
        if gpu.device != self.canvas.gpu().device {
            self.upload_again();
        }
        match (reason, old) {
            (LoadReason::Visit { view: given, baseline }, old) => {
                self.begin_visit(view, given.as_deref(), baseline, old);
            }
            (_, Some(old)) => self.carry_on_from(old),
            (_, None) => {}
        }
        self.retry_link_after_load();
        self.save();
        self.canvas.invalidate();
        release_memory(self.canvas.gpu());
    }

    /// `given` are the options that the view was made from, unless it is the remembered or the usual one.
    fn begin_visit(
        &mut self,
        view: View,
        given: Option<&ViewOptions>,
        baseline: Option<PathBuf>,
        old: Option<OpenDocument>,
    ) {
        (self.selection, self.controller, self.measure_tool) = Default::default();
        let stops_clock = given.is_some_and(|given| given.tick.is_some());
        self.is_playing &= !stops_clock;
        self.clock = Clock::start();
        self.view = view;
        let Some(document) = &self.document else { return };
        self.tools = if old.as_ref().is_some_and(|old| old.is_a_build_of(document)) {
            LevelTools::for_new_build(std::mem::take(&mut self.tools), self.task_level(document))
        } else {
            LevelTools::new(&self.ui)
        };
        if let Some(path) = baseline {
            self.tools.begin_comparison(self.task_level(document), Baseline::Path(path));
        }
        if let [path] = &self.loader.catalog.paths[..] {
            self.store.edit(Edit::Opened(full_path(path)));
        }
        let doubts = given.map(|_| document.simulation.doubts(document.world())).unwrap_or_default();
        for warning in self.loader.catalog.warnings.iter().chain(&doubts) {
            self.notices.post(NoticeLevel::Warning, warning);
        }
    }

    fn carry_on_from(&mut self, old: OpenDocument) {
        self.controller.let_go_of_things();
        // The view and the clock have gone on while the level was loading.
        self.rewrite(|simulation, world| {
            simulation.set_start(world, old.simulation.start().clone());
            simulation.seek(world, old.simulation.tick());
        });
        let Some(document) = &self.document else { return };
        let firings = old.simulation.firings().len();
        self.selection.carry_over(old.world(), document.world());
        self.measure_tool.refresh(document.world(), document.simulation.state());
        self.tools = LevelTools::for_new_build(std::mem::take(&mut self.tools), self.task_level(document));
        let mut words = String::from("Reloaded");
        if firings > 0 {
            words += &format!(", which takes back {}", counted(firings, "firing"));
        }
        if !platform::SEES_NEW_FILES {
            words += ". A page cannot see files that were added since: for those, drop the folder again.";
        }
        self.notices.post(NoticeLevel::Info, words);
    }
}
