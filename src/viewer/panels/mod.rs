//! The panels around the picture. They read the workbench and return requests.
//!
//! The toolbar is on top, and a rail of tabs on the left. The inspector lies over the picture's right edge, so that
//! selecting something does not move what was just clicked.

mod background;
mod builder;
mod culling;
mod dialogs;
mod display;
mod form;
mod gizmo;
mod hud;
mod inspector;
mod keyboard;
mod levels;
mod menu;
mod minimap;
mod outliner;
mod overlays;
mod palette;
mod picture;
mod places;
mod play;
mod preferences;
mod results;
mod room_map;
mod script;
mod side;
mod status;
mod textures;
mod theme;
mod thumbnails;
mod toolbar;
mod widgets;

use std::sync::{Arc, Weak};

use egui::{Frame, Margin, Panel, Ui};

use self::dialogs::Dialogs;
use self::form::Form;
use self::thumbnails::Thumbnails;
use super::actions::Command;
use super::request::{Browse, Request, Steer, Work};
use super::settings::Tab;
use super::task::Task;
use super::workbench::Workbench;
use crate::scene::World;

/// In a narrower window the inspector goes under the tab, so that some picture is left.
const NARROW: f32 = 960.0;
const RAIL_WIDTH: f32 = 42.0;
const NARROWEST_PANEL: f32 = 220.0;

/// What only the panels care about.
#[derive(Default)]
pub struct Panels {
    takes_drops: bool,
    /// Whether the last frame had a text field, a menu or a dialog that Escape is meant for.
    was_occupied: bool,
    /// The action that the next key is for.
    rebinding: Option<&'static str>,
    picture: picture::Pointer,
    dialogs: Dialogs,
    levels: levels::List,
    places: places::Fields,
    script: script::Reader,
    of_world: OfWorld,
}

/// All of it is dropped with the world that it was made for.
#[derive(Default)]
struct OfWorld {
    world: Weak<World>,
    thumbnails: Thumbnails,
    outliner: outliner::Outliner,
    minimap: minimap::Minimap,
}

impl Panels {
    pub fn new(ui: &egui::Context, takes_drops: bool) -> Self {
        theme::apply(ui);
        Self { takes_drops, ..Self::default() }
    }

    /// They were on a device that is lost.
    pub fn forget_textures(&mut self) {
        (self.of_world, self.levels) = Default::default();
    }

    /// Whether the right button is held on the picture.
    pub fn is_looking(&self) -> bool {
        self.picture.is_looking
    }

    /// One frame: the workbench moves on, the panels show it, and their requests are carried out.
    pub fn show(&mut self, ui: &mut Ui, workbench: &mut Workbench) {
        if !self.still_waits_for_a_key(ui, workbench) {
            self.rebinding = None;
        }
        let commands = keyboard::take(ui.ctx(), workbench, self.was_occupied, &mut self.rebinding);
        workbench.advance();
        let world = workbench.world().map(Arc::downgrade).unwrap_or_default();
        if !world.ptr_eq(&self.of_world.world) {
            let outliner = std::mem::take(&mut self.of_world.outliner).for_another_world();
            self.of_world = OfWorld { world, outliner, ..OfWorld::default() };
        }

        let mut form = Form::new(workbench);
        commands.into_iter().for_each(|command| self.obey(command, &mut form));
        self.lay_out(ui, &mut form);
        for command in std::mem::take(&mut form.commands) {
            self.obey(command, &mut form);
            ui.ctx().request_repaint();
        }
        form.into_requests().into_iter().for_each(|request| workbench.apply(request));
        self.was_occupied = ui.ctx().text_edit_focused() || ui.ctx().any_popup_open() || self.dialogs.is_open();
    }

    /// A user who has turned to anything else has forgotten about it.
    fn still_waits_for_a_key(&self, ui: &Ui, workbench: &Workbench) -> bool {
        let layout = workbench.store.settings().layout;
        let is_in_sight = layout.shows_tab && layout.tab == Tab::Preferences && !workbench.modes().hides_panels;
        let has_turned_away = ui.input(|input| input.pointer.any_pressed() || !input.focused);
        is_in_sight && !has_turned_away && !self.was_occupied
    }

    fn obey(&mut self, command: Command, form: &mut Form) {
        match command {
            Command::Open => self.dialogs.ask_for_path(Browse::LevelFile, form),
            Command::Export(format) => self.dialogs.ask_to_export(format, form),
            Command::Screenshot => self.dialogs.ask_for_shot(form),
            Command::Palette => self.dialogs.open_palette(),
            Command::Help => self.dialogs.toggle_help(),
            Command::Find => {
                (form.modes.hides_panels, form.layout.tab, form.layout.shows_tab) = (false, Tab::Outliner, true);
                self.of_world.outliner.wants_focus = true;
            }
            Command::HidePanels => form.modes.hides_panels ^= true,
            Command::Minimap => form.layout.shows_minimap ^= true,
            Command::Labels => form.view.hides_labels ^= true,
            Command::Scripts => self.script.is_open ^= true,
            Command::DropIn => form.ask(Steer::DropIn(self.picture.hovering.unwrap_or(glam::Vec2::splat(0.5)))),
            Command::Verify => {
                (form.modes.hides_panels, form.layout.tab, form.layout.shows_tab) = (false, Tab::Levels, true);
                form.ask(Request::Verify);
            }
            Command::Reach => {
                (form.layout.tab, form.layout.shows_tab) = (Tab::Play, true);
                let start = form.stage().and_then(|stage| stage.state().start(stage.world()));
                form.ask(Work::Run(Task::Reach { from: start.unwrap_or(form.view.camera.position) }));
            }
        }
    }

    fn lay_out(&mut self, ui: &mut Ui, form: &mut Form) {
        let is_narrow = ui.available_width() < NARROW;
        if !form.modes.hides_panels {
            let bar = Frame::new().fill(theme::BAR).inner_margin(Margin::symmetric(8, 4));
            Panel::top("toolbar").frame(bar).show(ui, |ui| toolbar::show(ui, form));
            Panel::bottom("status")
                .frame(bar.inner_margin(Margin::symmetric(10, 1)))
                .show(ui, |ui| status::show(ui, form));
            let rail = Panel::left("rail")
                .frame(bar.inner_margin(Margin::symmetric(5, 6)))
                .resizable(false)
                .exact_size(RAIL_WIDTH);
            rail.show(ui, |ui| side::rail(ui, form));
            self.left_panel(ui, form, is_narrow);
            form.world().into_iter().for_each(|world| self.script.show(ui, form, world));
        }
        egui::CentralPanel::no_frame().show(ui, |ui| {
            let whole = picture::paint(ui, form);
            let is_under_the_tab = is_narrow && form.layout.shows_tab;
            if !form.modes.hides_panels && !is_under_the_tab && inspector::is_shown(form) {
                let widest = (ui.available_width() * 0.45).max(NARROWEST_PANEL);
                let panel = Panel::right("inspector")
                    .frame(theme::padded(theme::PANEL))
                    .default_size(form.layout.right_width.into());
                let shown = panel
                    .size_range(NARROWEST_PANEL..=widest)
                    .show(ui, |ui| inspector::show(ui, form, &mut self.of_world.thumbnails));
                widgets::remember_size(ui, &mut form.layout.right_width, shown.response.rect.width(), widest);
            }
            let free = ui.available_rect_before_wrap();
            self.picture.follow(ui, form, whole, free);
            if !form.modes.hides_panels {
                gizmo::show(ui, form, free);
                self.of_world.minimap.show(ui, form, free);
            }
            hud::show(ui, form, free);
        });
        self.dialogs.show(ui.ctx(), form);
    }

    fn left_panel(&mut self, ui: &mut Ui, form: &mut Form, is_narrow: bool) {
        if !form.layout.shows_tab {
            return;
        }
        let widest = (ui.available_width() * 0.42).max(NARROWEST_PANEL);
        let panel =
            Panel::left("tab").frame(Frame::new().fill(theme::PANEL)).default_size(form.layout.left_width.into());
        let shown = panel.size_range(NARROWEST_PANEL..=widest).show(ui, |ui| {
            if is_narrow && inspector::is_shown(form) {
                let (height, below) =
                    (ui.available_height(), Panel::bottom("low inspector").frame(theme::padded(theme::INSET)));
                let below = below.resizable(true).default_size(height * 0.55).size_range(height * 0.25..=height * 0.7);
                below.show(ui, |ui| inspector::show(ui, form, &mut self.of_world.thumbnails));
            }
            egui::CentralPanel::default().frame(theme::padded(theme::PANEL)).show(ui, |ui| self.tab(ui, form));
        });
        widgets::remember_size(ui, &mut form.layout.left_width, shown.response.rect.width(), widest);
    }

    fn tab(&mut self, ui: &mut Ui, form: &mut Form) {
        let tab = side::heading(ui, form);
        let scrolled = |ui: &mut Ui, content: &mut dyn FnMut(&mut Ui)| widgets::scrolled(ui, tab as u8, content);
        match (tab, form.world()) {
            (Tab::Preferences, _) => scrolled(ui, &mut |ui| preferences::show(ui, form, &mut self.rebinding)),
            (Tab::Levels, _) | (_, None) => self.levels.show(ui, form, self.takes_drops),
            (Tab::Outliner, Some(world)) => self.of_world.outliner.show(ui, form, world),
            (Tab::Textures, Some(world)) => textures::show(ui, form, world, &mut self.of_world.thumbnails),
            (Tab::Display, Some(world)) => scrolled(ui, &mut |ui| display::show(ui, form, world)),
            (Tab::Play, Some(world)) => scrolled(ui, &mut |ui| play::show(ui, form, world)),
            (Tab::Check, Some(world)) => scrolled(ui, &mut |ui| builder::show(ui, form, world, &mut self.dialogs)),
            (Tab::Places, Some(world)) => {
                scrolled(ui, &mut |ui| places::show(ui, form, world, &mut self.places, &mut self.dialogs))
            }
        }
    }
}
