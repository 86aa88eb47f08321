//! Links: making one that shows this view, and following one to its level.

use std::path::Path;

use anyhow::Context;

use super::Workbench;
use crate::import::{LevelEntry, LevelFile};
use crate::play::{InputAction, Setup, Simulation};
use crate::support::text::all_of;
use crate::support::words::Shell;
use crate::view::View;
use crate::viewer::document::OpenDocument;
use crate::viewer::link::{LevelLocation, MatchQuality, ViewLink};
use crate::viewer::loader::{LevelAddress, LoadRequest};
use crate::viewer::notices::NoticeLevel;
use crate::viewer::platform;
use crate::viewer::request::{Modes, SteerRequest};

/// A link whose level is being loaded from the user's own files.
pub struct PendingLink {
    link: ViewLink,
    entry: LevelEntry,
    match_quality: MatchQuality,
}

impl Workbench {
    /// The view's options, followed by those that stop the clock and hide the panels.
    fn options_of(&self, view: &View, shell: Shell) -> String {
        // Tick 0 is the default and so is not spelled out, but only a `--time` stops the clock.
        let mut options = view.options(shell);
        if view.time.tick == 0 && !self.is_playing {
            options += " --time 0";
        }
        if self.hides_panels {
            options += " --no-panels";
        }
        options
    }

    fn link_options(&self, document: &OpenDocument, view: &View) -> String {
        document.level_option().map(|level| level + " ").unwrap_or_default() + &self.options_of(view, Shell::Posix)
    }

    /// The file that a command line can take the edits from.
    fn file_of_edits(&self) -> Option<&Path> {
        self.keeper.open.as_ref().filter(|_| platform::HAS_PATHS)?.path()
    }

    /// A command line or a link that opens this view.
    pub fn shareable(&self) -> String {
        let Some(open) = &self.level.document else { return String::new() };
        let view = self.view_to_keep(&self.level.view);
        let level = open.command_line(&self.loader.options_for(&open.entry), self.file_of_edits());
        let command_line = format!("{level} {}", self.options_of(&view, Shell::OWN));
        platform::shareable(command_line, open.entry.source.file.path(), &self.link_options(open, &view))
    }

    /// Shows the view in the browser's address. A link that waits for its level stays there instead, so that loading
    /// the page again retries it.
    pub(super) fn show_address(&self, view: &View) {
        if let Some(open) =
            self.level.document.as_ref().filter(|_| self.awaited_link.is_none() && self.pending_link.is_none())
        {
            platform::show_address(open.entry.source.file.path(), &self.link_options(open, view));
        }
    }

    pub(super) fn copy_view(&mut self) {
        self.store_edits();
        let Some(open) = &self.level.document else { return };
        let text = self.shareable();
        let Setup { fired, moved_doors, .. } = self.setup();
        let has_input =
            |is_it: fn(&InputAction) -> bool| open.simulation.past_inputs().iter().any(|own| is_it(&own.action));
        let has_edits = self.level.editor.as_ref().is_some_and(|editor| editor.history.applied().next().is_some());
        let parts = [
            (
                !open.entry.source.file.path().is_none_or(platform::is_shareable),
                "the files, so its reader will be asked for them",
            ),
            (has_edits && self.file_of_edits().is_none(), "your edits"),
            (!fired.is_empty(), "what you fired"),
            (!moved_doors.is_empty(), "the doors that you moved"),
            (has_input(|action| matches!(action, InputAction::Act { .. })), "the animations that you chose"),
            (has_input(|action| matches!(action, InputAction::Command { .. })), "your commands to particles"),
            (open.frames().is_frozen(), "the frozen culling"),
            (open.world().load.variants.is_some() && self.loader.variant() != 0, "your choice of light axes"),
        ];
        let left_out: Vec<&str> = parts.into_iter().rev().filter(|part| part.0).map(|part| part.1).collect();
        self.notices.post(NoticeLevel::Info, format!("Copied: {text}"));
        if !left_out.is_empty() {
            self.notices.post(NoticeLevel::Warning, format!("It leaves out {}.", all_of(left_out.iter())));
        }
        self.ui.copy_text(text);
    }

    pub(super) fn follow(&mut self, link: ViewLink) {
        self.awaited_link = None;
        self.pending_link = None;
        let view = link.view_options().context("the link's view is not usable");
        // The open level does not count while another is loading, since that one will replace it.
        let open = self.level.document.as_ref().map(|document| &document.entry);
        let staying = open.filter(|_| !self.loader.is_busy());
        let catalog = &self.loader.catalog;
        let built_in = LevelAddress::Paths { paths: Vec::new(), level: None };
        let elsewhere = match &link.files {
            LevelLocation::Unsaid => open.is_none().then_some(built_in),
            LevelLocation::Fetched(path) => {
                let meant = catalog.choose_or_first(link.level.as_deref()).ok().map(|index| &catalog.levels[index]);
                let is_open = catalog.paths == [path.clone()] && meant.is_some() && meant == staying;
                (!is_open).then(|| LevelAddress::Paths { paths: vec![path.clone()], level: link.level.clone() })
            }
            // A mistake in the view is no reason to close the open level.
            _ if view.is_err() => {
                self.notices.accept(view);
                return;
            }
            LevelLocation::BuiltIn => {
                staying.is_none_or(|open| open.source.file != LevelFile::BuiltIn).then_some(built_in)
            }
            LevelLocation::WithSender(_) => {
                // `max_by_key` takes the last of equals, so the open level wins, and then the first that is listed.
                let candidates = catalog.levels.iter().rev().chain(open);
                let likely = candidates.filter_map(|entry: &LevelEntry| Some((link.match_quality(entry)?, entry)));
                let Some((match_quality, entry)) = likely.max_by_key(|(match_quality, _)| *match_quality) else {
                    self.awaited_link = Some(link);
                    return;
                };
                self.pending_link = Some(PendingLink { link: link.clone(), entry: entry.clone(), match_quality });
                (Some(entry) != staying).then(|| LevelAddress::Entry(entry.clone()))
            }
        };
        self.hides_panels = link.hides_panels;
        // The sender's path is never looked up, since it could name another machine.
        let own_edits = self.file_of_edits().filter(|_| elsewhere.is_none()).map(platform::full_path);
        if let Some(file) = link.edits.as_ref().filter(|&file| Some(file) != own_edits.as_ref()) {
            let words = format!("That view was made with the edits in {}, which were not opened.", file.display());
            self.notices.post(NoticeLevel::Warning, words);
        }
        let Some(address) = elsewhere else {
            self.finish_pending_link();
            return self.go_to_view_of(link);
        };
        if matches!(address, LevelAddress::Paths { .. }) {
            self.window_tools.discard_verification();
        }
        self.loader.order(LoadRequest::visit_at(address, self.notices.accept(view).flatten()));
    }

    /// Says how the level that is now open may differ from the sender's.
    fn finish_pending_link(&mut self) {
        let Some(PendingLink { link, entry, match_quality }) = self.pending_link.take() else { return };
        let Some(open) = self.level.document.as_ref().filter(|open| open.entry == entry) else { return };
        if match_quality != MatchQuality::SameFile {
            let words = format!("That view came without its files, so it is shown in your own {}.", entry.name);
            self.notices.post(NoticeLevel::Info, words);
        }
        let own = ViewLink::new(None, &open.command_line(&self.loader.options_for(&open.entry), None)).layers;
        let missing =
            Vec::from_iter(link.layers.iter().filter(|layer| !own.contains(layer)).map(|path| path.display()));
        if !missing.is_empty() {
            let words = format!("That view was made with {}, and is shown without.", all_of(missing.iter()));
            self.notices.post(NoticeLevel::Warning, words);
        }
    }

    pub(super) fn retry_link_after_load(&mut self) {
        self.finish_pending_link();
        if let Some(link) = self.awaited_link.take() {
            self.follow(link);
        }
    }

    /// If the link's own level failed to load, the link waits for other files. If another level failed, the link's
    /// level may be among those that were listed with it.
    pub(super) fn retry_link_after_failure(&mut self) {
        match self.pending_link.take() {
            Some(failed) => self.awaited_link = Some(failed.link),
            None => self.retry_link_after_load(),
        }
    }

    pub(super) fn drop_link(&mut self, goes_anyway: bool) {
        if let Some(link) = self.awaited_link.take().filter(|_| goes_anyway) {
            self.go_to_view_of(link);
        }
        self.save();
    }

    fn go_to_view_of(&mut self, link: ViewLink) {
        let Some(view) = link.view else { return };
        // The sender's view had none of this user's firings, doors or animations, so they are taken back.
        self.rewrite(Simulation::clear_inputs);
        self.set_modes(Modes { freezes_culling: false, ..self.modes() });
        self.steer(SteerRequest::GoTo(view));
    }
}
