//! Asking for a level, and what is kept and what starts anew when it arrives.

use std::path::PathBuf;
use std::sync::Arc;

use super::Workbench;
use crate::import::LevelEntry;
use crate::play::Situation;
use crate::support::paths::has_extension;
use crate::support::text::counted;
use crate::view::View;
use crate::view::options::ViewOptions;
use crate::viewer::document::{Document, full_path};
use crate::viewer::loader::{Address, Arrival, Occasion, Order, release_memory};
use crate::viewer::notices::{Tone, Trouble};
use crate::viewer::platform::IS_BROWSER;
use crate::viewer::request::{Baseline, Work};
use crate::viewer::settings::{Layout, Tab};
use crate::viewer::store::Edit;

impl Workbench {
    pub fn take_up_changes(&mut self) {
        if let Some(document) = &self.document {
            self.reload(Occasion::FilesChanged(document.viewport.buffers.as_predecessor()));
        }
    }

    pub(super) fn open(&mut self, paths: Vec<PathBuf>) {
        self.notices.start_afresh();
        if let [file] = &paths[..]
            && has_extension(file, "toml")
        {
            return self.reel.start_opening(file.clone(), &self.ui);
        }
        self.tools.forget_game();
        self.loader.order(Order::visit(Address::Paths { paths, level: None }));
    }

    /// The other levels at the path are then what the user needs to see.
    pub(super) fn fail_to_load(&mut self, error: &anyhow::Error) {
        self.notices.post_trouble(Trouble::Load, error);
        let is_open = |level: &LevelEntry| self.document.as_ref().is_some_and(|document| document.entry == *level);
        if !self.loader.catalog.levels.iter().any(is_open) {
            let layout = Layout { tab: Tab::Levels, shows_tab: true, ..self.store.settings().layout };
            self.store.set_layout(&layout);
        }
        self.retry_link_after_failure();
    }

    pub(super) fn reload(&mut self, occasion: Occasion) {
        if let Some(document) = &self.document {
            self.loader.order(Order { address: Address::Entry(document.entry.clone()), occasion });
            self.is_behind_its_files = true;
        }
    }

    pub(super) fn arrive(&mut self, Arrival { document, occasion, view, complaint, gpu, .. }: Arrival) {
        self.save();
        self.notices.end_trouble(Trouble::Load);
        self.is_behind_its_files = false;
        document.world().warnings.iter().for_each(|warning| self.notices.post(Tone::Warning, warning));
        self.notices.accept(complaint.map_or(Ok(()), Err));
        let firings = std::mem::take(&mut self.what_if).steps.len();
        self.timeline.acts = Arc::default();
        self.timeline.release_doors();
        let has_other_key = self.document.as_ref().is_none_or(|old| old.key.name != document.key.name);
        let old = self.document.replace(document);
        if has_other_key {
            let taken_up = self.take_up_path(old.as_ref().map(|old| old.key.name.as_str()));
            self.notices.accept(taken_up);
        }
        if gpu.device != self.canvas.gpu().device {
            self.upload_again();
        }
        match (occasion, old) {
            (Occasion::Visit { view: given, baseline }, old) => self.begin_visit(view, given.as_deref(), baseline, old),
            (_, Some(old)) => self.carry_on_from(old, firings),
            (_, None) => {}
        }
        self.retry_link_after_arrival();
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
        old: Option<Document>,
    ) {
        (self.selection, self.controller, self.probe) = Default::default();
        let stops_clock = given.is_some_and(|given| given.time.is_some());
        self.timeline.set_playing(self.timeline.is_playing() && !stops_clock, view.time);
        self.view = view;
        let Some(document) = &self.document else { return };
        if old.as_ref().is_some_and(|old| old.is_a_build_of(document)) {
            self.tools.refresh(document.world(), self.origin(document));
        } else {
            self.tools.forget();
        }
        if let Some(path) = baseline {
            self.tools.apply(Work::Compare(Baseline::Path(path)), document.world(), self.origin(document));
        }
        if let [path] = &self.loader.catalog.paths[..] {
            self.store.edit(Edit::Opened(full_path(path)));
        }
        let doubts = given.map(|_| Situation::doubts(document.world(), &self.view.scenario())).unwrap_or_default();
        for warning in self.loader.catalog.warnings.iter().chain(&doubts) {
            self.notices.post(Tone::Warning, warning);
        }
    }

    fn carry_on_from(&mut self, old: Document, firings: usize) {
        let Some(document) = &self.document else { return };
        self.controller.let_go_of_things();
        self.selection.carry_over(old.world(), document.world());
        self.probe.refresh(document.stage());
        self.tools.refresh(document.world(), self.origin(document));
        let mut words = String::from("Reloaded");
        if firings > 0 {
            words += &format!(", which takes back {}", counted(firings, "firing"));
        }
        if IS_BROWSER {
            words += ". A page cannot see files that were added since: for those, drop the folder again.";
        }
        self.notices.post(Tone::Info, words);
    }
}
