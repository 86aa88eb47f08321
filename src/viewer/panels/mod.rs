//! The panels around the picture. They read the workbench and never change it: each change is a request, which the
//! workbench carries out after the last panel. What they keep themselves is typed text, folds and thumbnails.
//!
//! [`desktop`] and [`phone`] place the same panels in two ways.

mod background;
mod builder;
mod context;
mod culling;
mod desktop;
mod dialogs;
mod display;
mod edit;
mod edit_cards;
mod gizmo;
mod help;
mod hint;
mod hud;
mod inspector;
mod keyboard;
mod levels;
mod map_options;
mod menu;
mod minimap;
mod outliner;
mod overlays;
mod palette;
mod phone;
mod picture;
mod places;
mod play;
mod preferences;
mod room_map;
mod screen;
mod script;
mod side;
mod spawning;
mod status;
mod switches;
mod textures;
mod theme;
mod thumbnails;
mod timeline;
mod tool_cards;
mod toolbar;
mod walk_card;
mod widgets;

use std::sync::{Arc, Weak};

use egui::Ui;

use self::context::PanelContext;
use self::dialogs::Dialogs;
use self::thumbnails::Thumbnails;
use super::actions::PanelCommand;
use super::request::{Browse, Request, SteerRequest, WorkRequest};
use super::settings::Tab;
use super::task::{LevelTask, ReachStart};
use super::workbench::Workbench;
use crate::scene::{Image, Item, Quad, QuadId, Texture, World};

/// The state that only the panels need.
#[derive(Default)]
pub struct Panels {
    takes_drops: bool,
    /// Whether the last frame had a text field, a menu or a dialog that Escape is meant for.
    was_occupied: bool,
    /// The action that the next key press will be bound to.
    rebinding: Option<&'static str>,
    /// Whether a frame has been shown.
    has_started: bool,
    /// The selection that the sheet on a phone has already answered to.
    known_selection: (Arc<[Item]>, Arc<[QuadId]>),
    /// Whether the open tab made a request in this frame.
    tab_has_asked: bool,
    screen: screen::Screen,
    picture: picture::Picture,
    hint: hint::FirstHint,
    dialogs: Dialogs,
    edit: edit::EditTab,
    form: inspector::Form,
    levels: levels::LevelList,
    places: places::Fields,
    script: script::ScriptPanel,
    textures: textures::TextureList,
    timeline: timeline::TimelinePanel,
    of_world: LevelPanels,
}

/// The panels' state for one world.
#[derive(Default)]
struct LevelPanels {
    world: Weak<World>,
    quads: Weak<Vec<Quad>>,
    textures: Weak<Vec<Texture>>,
    images: Weak<Vec<Image>>,
    thumbnails: Thumbnails,
    outliner: outliner::Outliner,
    minimap: minimap::Minimap,
}

impl LevelPanels {
    /// Drops what was made from the parts that another world does not share with the last one.
    fn follow(&mut self, world: &Arc<World>) {
        self.world = Arc::downgrade(world);
        self.outliner = std::mem::take(&mut self.outliner).for_another_world();
        let keeps_quads = std::mem::replace(&mut self.quads, world.quads.identity()).ptr_eq(&self.quads);
        let keeps_textures = std::mem::replace(&mut self.textures, world.textures.identity()).ptr_eq(&self.textures);
        let keeps_images = std::mem::replace(&mut self.images, world.images.identity()).ptr_eq(&self.images);
        self.minimap.has_old_colours |= !keeps_images;
        if !keeps_quads {
            self.minimap = minimap::Minimap::default();
        }
        if !(keeps_textures && keeps_images) {
            self.thumbnails = Thumbnails::default();
        }
    }
}

impl Panels {
    pub fn new(ui: &egui::Context, takes_drops: bool) -> Self {
        theme::apply(ui);
        Self { takes_drops, ..Self::default() }
    }

    /// Drops the panels that hold textures, because the device that those were on is lost.
    pub fn forget_textures(&mut self) {
        self.of_world = LevelPanels::default();
        self.levels = levels::LevelList::default();
        self.edit.forget_textures();
    }

    /// Whether the right button is held on the picture.
    pub fn is_looking(&self) -> bool {
        self.picture.is_looking()
    }

    /// Runs one frame: the workbench advances, the panels show it, and their requests are carried out.
    pub fn show(&mut self, ui: &mut Ui, workbench: &mut Workbench) {
        if !self.still_waits_for_a_key(ui, workbench) {
            self.rebinding = None;
        }
        if let Some(cancel) = self.picture.take_escape(ui) {
            workbench.apply(cancel.into());
        }
        let commands = keyboard::take(ui.ctx(), workbench, self.was_occupied, &mut self.rebinding);
        workbench.advance();
        if let Some(world) = workbench.world().filter(|world| Arc::as_ptr(world) != self.of_world.world.as_ptr()) {
            self.of_world.follow(world);
            self.picture.forget_world();
        }

        let mut panel = PanelContext::new(workbench, self.screen.measure(ui.ctx()));
        if panel.screen.is_phone() {
            self.choose_sheet(&mut panel);
        }
        self.has_started = true;
        for command in commands {
            self.run_command(command, &mut panel);
        }
        self.lay_out(ui, &mut panel);
        if let Some(place) = panel.line_to_show.take() {
            self.script.go_to(place);
            ui.ctx().request_repaint();
        }
        for command in std::mem::take(&mut panel.commands) {
            self.run_command(command, &mut panel);
            ui.ctx().request_repaint();
        }
        if panel.screen.is_phone() {
            self.keep_to_one_sheet(&mut panel);
        }
        self.form.finish(ui.ctx(), &mut panel);
        for request in panel.into_requests() {
            workbench.apply(request);
        }
        if std::mem::take(&mut self.tab_has_asked) {
            self.known_selection = workbench.level.selection.contents();
        }
        self.was_occupied = ui.ctx().text_edit_focused() || ui.ctx().any_popup_open() || self.dialogs.is_open();
        self.was_occupied |= self.form.is_dragged();
    }

    /// Whether a rebinding should still wait for its key. It is cancelled once the user turns to anything else.
    fn still_waits_for_a_key(&self, ui: &Ui, workbench: &Workbench) -> bool {
        let layout = workbench.store.settings().layout;
        let is_in_sight = layout.shows_tab && layout.tab == Tab::Preferences && !workbench.modes().hides_panels;
        let has_turned_away = ui.input(|input| input.pointer.any_pressed() || !input.focused);
        is_in_sight && !has_turned_away && !self.was_occupied
    }

    fn run_command(&mut self, command: PanelCommand, panel: &mut PanelContext) {
        match command {
            PanelCommand::Open => self.dialogs.ask_for_path(Browse::LevelFile, panel),
            PanelCommand::SaveMod => self.dialogs.ask_to_save_mod(),
            PanelCommand::SaveEdits => self.dialogs.ask_for_path(Browse::SaveEdits, panel),
            PanelCommand::OpenEdits => self.dialogs.ask_for_path(Browse::OpenEdits, panel),
            PanelCommand::Export(format) => self.dialogs.ask_to_export(format, panel),
            PanelCommand::Screenshot => self.dialogs.ask_for_shot(panel),
            PanelCommand::Film => self.dialogs.ask_for_film(),
            PanelCommand::Palette => self.dialogs.open_palette(),
            PanelCommand::Help => self.dialogs.toggle_help(),
            PanelCommand::Find => {
                panel.modes.hides_panels = false;
                panel.layout.tab = Tab::Outliner;
                panel.layout.shows_tab = true;
                self.of_world.outliner.wants_focus = true;
            }
            PanelCommand::HidePanels => panel.modes.hides_panels ^= true,
            PanelCommand::Minimap => panel.layout.shows_minimap ^= true,
            PanelCommand::Labels => panel.view.display.hides_labels ^= true,
            PanelCommand::Scripts => self.script.is_open ^= true,
            PanelCommand::OwnScript => self.script.open_own_file(),
            PanelCommand::DropIn => {
                panel.ask(SteerRequest::DropIn(self.picture.hovering.unwrap_or(glam::Vec2::splat(0.5))));
            }
            PanelCommand::Verify => {
                panel.modes.hides_panels = false;
                panel.layout.tab = Tab::Levels;
                panel.layout.shows_tab = true;
                panel.ask(Request::Verify);
            }
            PanelCommand::Reach => {
                panel.modes.hides_panels = false;
                panel.layout.tab = Tab::Play;
                panel.layout.shows_tab = true;
                let start = panel.world().and_then(|world| panel.workbench.setup().state(world).start(world));
                let start = start.map_or(ReachStart::At(panel.view.camera.position), |_| ReachStart::Player);
                panel.ask(WorkRequest::Run(LevelTask::Reach(start)));
            }
        }
    }

    fn lay_out(&mut self, ui: &mut Ui, panel: &mut PanelContext) {
        if panel.screen.is_phone() {
            theme::enlarge_for_fingers(ui.style_mut());
        }
        if panel.modes.hides_panels {
            self.picture_under(ui, panel, |_, _, _| false);
        } else if panel.screen.is_phone() {
            self.lay_out_for_phone(ui, panel);
        } else {
            self.lay_out_for_desktop(ui, panel);
        }
        self.dialogs.show(ui.ctx(), panel);
    }

    /// Fills what is left of the window with the picture. `cover` adds the panels that lie over its right or lower
    /// edge, and returns whether one of them is more than a bar.
    fn picture_under(
        &mut self,
        ui: &mut Ui,
        panel: &mut PanelContext,
        cover: impl FnOnce(&mut Self, &mut Ui, &mut PanelContext) -> bool,
    ) {
        egui::CentralPanel::no_frame().show(ui, |ui| {
            let whole = ui.max_rect();
            let is_covered = cover(self, ui, panel);
            let free = ui.available_rect_before_wrap();
            let for_cards = self.picture.show(ui, panel, whole, free, is_covered);
            // These help one to steer, and would only be in the way of a cutscene.
            let is_steered = !panel.workbench.level.controller.is_directed();
            if !panel.modes.hides_panels && !panel.screen.is_phone() && is_steered {
                gizmo::show(ui, panel, free);
                self.of_world.minimap.show(ui, panel, for_cards);
            }
            let shows_hint = self.hint.follow(panel, self.picture.is_dragged()) && !is_covered && is_steered;
            let taken_from = hud::show(ui, panel, for_cards, shows_hint.then_some(&self.hint));
            self.picture.keep_cards_clear(ui, panel, whole.bottom() - taken_from);
        });
    }

    fn tab(&mut self, ui: &mut Ui, panel: &mut PanelContext) {
        let asked_before = panel.requests.len();
        let tab = side::heading(ui, panel);
        let scrolled = |ui: &mut Ui, content: &mut dyn FnMut(&mut Ui)| widgets::scrolled(ui, tab as u8, content);
        match (tab, panel.world()) {
            (Tab::Preferences, _) => scrolled(ui, &mut |ui| preferences::show(ui, panel, &mut self.rebinding)),
            (Tab::Levels, _) | (_, None) => self.levels.show(ui, panel, self.takes_drops),
            (Tab::Outliner, Some(world)) => self.of_world.outliner.show(ui, panel, world),
            (Tab::Textures, Some(world)) => {
                self.textures.show(ui, panel, world, &mut self.of_world.thumbnails);
            }
            (Tab::Display, Some(world)) => scrolled(ui, &mut |ui| {
                // A phone's toolbar has no room for these.
                if panel.screen.is_phone() {
                    ui.horizontal(|ui| toolbar::save_point_and_time(ui, panel, |_| {}));
                }
                display::show(ui, panel, world);
            }),
            (Tab::Play, Some(world)) => scrolled(ui, &mut |ui| play::show(ui, panel, world)),
            (Tab::Check, Some(world)) => scrolled(ui, &mut |ui| builder::show(ui, panel, world, &mut self.dialogs)),
            (Tab::Edit, Some(_)) => scrolled(ui, &mut |ui| self.edit.show(ui, panel)),
            (Tab::Places, Some(world)) => {
                scrolled(ui, &mut |ui| places::show(ui, panel, world, &mut self.places, &mut self.dialogs));
            }
        }
        self.tab_has_asked |= panel.requests.len() > asked_before;
    }
}
