//! Links: making one that shows this view, and following one to its level.

use anyhow::Context;

use super::Workbench;
use crate::import::{LevelEntry, LevelFile};
use crate::play::Setup;
use crate::support::text::all_of;
use crate::support::words::Shell;
use crate::view::View;
use crate::viewer::document::OpenDocument;
use crate::viewer::link::{LevelLocation, MatchQuality, ViewLink};
use crate::viewer::loader::{LevelAddress, LoadRequest};
use crate::viewer::notices::NoticeLevel;
use crate::viewer::platform;
use crate::viewer::request::{Modes, SteerRequest};
use crate::viewer::what_if::WhatIf;

pub struct PendingLink {
    link: ViewLink,
    entry: LevelEntry,
    likeness: MatchQuality,
}

impl Workbench {
    /// The view's options, and those for what is no part of a view.
    fn options_of(&self, view: &View, shell: Shell) -> String {
        // Tick 0 is the default and so is not spelled out, but only a `--time` stops the clock.
        let is_held_at_start = view.time.tick == 0 && !self.timeline.is_playing();
        let extras = [(is_held_at_start, " --time 0"), (self.hides_panels, " --no-panels")];
        extras.into_iter().filter(|extra| extra.0).fold(view.options(shell), |options, (_, extra)| options + extra)
    }

    fn link_options(&self, document: &OpenDocument, view: &View) -> String {
        document.level_option().map(|level| level + " ").unwrap_or_default() + &self.options_of(view, Shell::Posix)
    }

    /// A command line or a link that opens this view.
    pub fn shareable(&self) -> String {
        let (Some(open), view) = (&self.document, self.still(&self.view)) else { return String::new() };
        let command_line =
            format!("{} {}", open.command_line(&self.loader.options), self.options_of(&view, Shell::OWN));
        platform::shareable(command_line, open.entry.source.file.path(), &self.link_options(open, &view))
    }

    /// A link that waits for its level stays in the address, so that loading the page again tries it again.
    pub(super) fn show_address(&self, view: &View) {
        if let Some(open) = self.document.as_ref().filter(|_| self.awaited_link.is_none() && self.pursuit.is_none()) {
            platform::show_address(open.entry.source.file.path(), &self.link_options(open, view));
        }
    }

    pub(super) fn copy_view(&mut self) {
        let (Some(open), text) = (&self.document, self.shareable()) else { return };
        let Setup { fired, moved_doors, .. } = self.setup();
        let parts = [
            (
                !open.entry.source.file.path().is_none_or(platform::is_shareable),
                "the files, so its reader will be asked for them",
            ),
            (!fired.is_empty(), "what you fired"),
            (!moved_doors.is_empty(), "the doors that you moved"),
            (!self.timeline.acts.is_empty(), "the animations that you chose"),
            (open.is_frozen, "the frozen culling"),
            (open.world().variants.is_some() && self.loader.options.variant != 0, "your choice of light axes"),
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
        self.pursuit = None;
        let view = link.view_options().context("the link's view is not usable");
        // A level that is on its way would take the open one's place.
        let open = self.document.as_ref().map(|document| &document.entry);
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
            // A slip is no reason to close the open level.
            _ if view.is_err() => {
                self.notices.accept(view);
                return;
            }
            LevelLocation::BuiltIn => {
                staying.is_none_or(|open| open.source.file != LevelFile::BuiltIn).then_some(built_in)
            }
            LevelLocation::WithSender(_) => {
                // Of equally likely ones, the last is taken.
                let candidates = catalog.levels.iter().rev().chain(open);
                let likely = candidates.filter_map(|entry: &LevelEntry| Some((link.likeness(entry)?, entry)));
                let Some((likeness, entry)) = likely.max_by_key(|(likeness, _)| *likeness) else {
                    self.awaited_link = Some(link);
                    return;
                };
                self.pursuit = Some(PendingLink { link: link.clone(), entry: entry.clone(), likeness });
                (Some(entry) != staying).then(|| LevelAddress::Entry(entry.clone()))
            }
        };
        self.hides_panels = link.hides_panels;
        let Some(address) = elsewhere else {
            self.end_pursuit();
            return self.go_to_view_of(link);
        };
        if matches!(address, LevelAddress::Paths { .. }) {
            self.window_tools.discard_verification();
        }
        self.loader.order(LoadRequest::visit_at(address, self.notices.accept(view).flatten()));
    }

    /// Says how the level that is now open may differ from the sender's.
    fn end_pursuit(&mut self) {
        let Some(PendingLink { link, entry, likeness }) = self.pursuit.take() else { return };
        let Some(open) = self.document.as_ref().filter(|open| open.entry == entry) else { return };
        if likeness != MatchQuality::SameFile {
            let words = format!("That view came without its files, so it is shown in your own {}.", entry.name);
            self.notices.post(NoticeLevel::Info, words);
        }
        let own = ViewLink::new(None, &open.command_line(&self.loader.options)).layers;
        let lacking =
            Vec::from_iter(link.layers.iter().filter(|layer| !own.contains(layer)).map(|path| path.display()));
        if !lacking.is_empty() {
            let words = format!("That view was made with {}, and is shown without.", all_of(lacking.iter()));
            self.notices.post(NoticeLevel::Warning, words);
        }
    }

    pub(super) fn retry_link_after_arrival(&mut self) {
        self.end_pursuit();
        if let Some(link) = self.awaited_link.take() {
            self.follow(link);
        }
    }

    /// A link whose own level failed waits for better files. Else its level may be among the others that were listed.
    pub(super) fn retry_link_after_failure(&mut self) {
        match self.pursuit.take() {
            Some(failed) => self.awaited_link = Some(failed.link),
            None => self.retry_link_after_arrival(),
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
        // The sender saw none of what the reader has done here.
        self.what_if = WhatIf::default();
        self.timeline.release_doors();
        self.timeline.acts = Default::default();
        self.set_modes(Modes { freezes_culling: false, ..self.modes() });
        self.steer(SteerRequest::GoTo(view));
    }
}
