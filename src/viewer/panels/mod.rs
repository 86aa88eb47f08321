//! The panels around the picture. They read the workbench and return requests.

mod builder;
mod culling;
mod dialogs;
mod display;
mod find;
mod inspector;
mod levels;
mod menu;
mod overlays;
mod places;
mod room_map;
mod status;
mod theme;
mod thumbnails;
mod viewport;
mod widgets;

use egui::{Frame, Margin, Panel, ScrollArea, Ui};

use self::dialogs::Dialogs;
use self::thumbnails::Thumbnails;
use super::settings::Preferences;
use super::workbench::{Modes, Request, Workbench};
use crate::scene::Scene;
use crate::view::View;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Tab {
    #[default]
    Level,
    View,
    Find,
    Check,
    Places,
}

/// What only the panels care about.
#[derive(Default)]
pub struct Panels {
    tab: Tab,
    is_looking: bool,
    takes_drops: bool,
    dialogs: Dialogs,
    thumbnails: Thumbnails,
    level_filter: String,
    places: places::Fields,
}

/// One frame's dealings with the workbench. Widgets edit the copies, and each copy that changed becomes a request.
struct Desk<'a> {
    workbench: &'a Workbench,
    view: View,
    modes: Modes,
    preferences: Preferences,
    requests: Vec<Request>,
}

impl<'a> Desk<'a> {
    fn new(workbench: &'a Workbench) -> Self {
        let (view, preferences) = (workbench.view.clone(), workbench.store.settings.preferences.clone());
        Self { workbench, view, modes: workbench.modes, preferences, requests: Vec::new() }
    }

    fn ask(&mut self, request: Request) {
        self.requests.push(request);
    }

    fn button(&mut self, ui: &mut Ui, label: &str, request: Request) -> egui::Response {
        let response = ui.button(label);
        if response.clicked() {
            self.ask(request);
        }
        response
    }

    fn into_requests(self) -> Vec<Request> {
        let Self { workbench, view, modes, preferences, requests } = self;
        let edits = [
            (view != workbench.view).then_some(Request::SetView(view)),
            (modes != workbench.modes).then_some(Request::SetModes(modes)),
            (preferences != workbench.store.settings.preferences).then_some(Request::SetPreferences(preferences)),
        ];
        edits.into_iter().flatten().chain(requests).collect()
    }
}

impl Panels {
    pub fn new(ui: &egui::Context, takes_drops: bool) -> Self {
        theme::apply(ui);
        Self { takes_drops, ..Self::default() }
    }

    pub fn toggle_help(&mut self) {
        self.dialogs.shows_help ^= true;
    }

    /// Whether the right button is held on the picture.
    pub fn is_looking(&self) -> bool {
        self.is_looking
    }

    /// One frame: the workbench moves on, the panels show it, and their requests are carried out.
    pub fn show(&mut self, ui: &mut Ui, workbench: &mut Workbench) {
        workbench.advance();
        self.thumbnails.follow(workbench.scene());
        let mut desk = Desk::new(workbench);
        self.lay_out(ui, &mut desk);
        desk.into_requests().into_iter().for_each(|request| workbench.apply(request));
    }

    fn lay_out(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let bar = Frame::new().fill(theme::BAR).inner_margin(Margin::symmetric(10, 4));
        Panel::top("menu").frame(bar).show(ui, |ui| menu::show(ui, desk, &mut self.dialogs));
        Panel::bottom("status").frame(bar).show(ui, |ui| status::show(ui, desk));
        let side =
            Panel::left("side").frame(Frame::new().fill(theme::PANEL)).default_size(332.0).size_range(300.0..=640.0);
        side.show(ui, |ui| self.side_panel(ui, desk));
        egui::CentralPanel::no_frame().show(ui, |ui| self.is_looking = viewport::show(ui, desk));
        self.dialogs.show(ui.ctx(), desk);
    }

    fn side_panel(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let (scene, padded) =
            (desk.workbench.scene().map(|scene| &**scene), Frame::new().inner_margin(Margin::symmetric(12, 8)));
        let inspector = Panel::bottom("inspector").frame(padded.fill(theme::INSET)).resizable(true);
        inspector.default_size(ui.available_height() * 0.46).min_size(80.0).show(ui, |ui| {
            ScrollArea::vertical().auto_shrink(false).show(ui, |ui| inspector::show(ui, desk, &mut self.thumbnails));
        });
        padded.show(ui, |ui| {
            self.tabs(ui, scene);
            ScrollArea::vertical().id_salt(self.tab as u8).auto_shrink(false).show(ui, |ui| match (self.tab, scene) {
                (Tab::Level, _) | (_, None) => {
                    levels::show(ui, desk, &mut self.level_filter, &mut self.dialogs, self.takes_drops);
                    scene.into_iter().for_each(|scene| overlays::show(ui, desk, scene));
                }
                (Tab::View, Some(scene)) => {
                    culling::show(ui, desk, scene);
                    display::show(ui, desk, scene);
                }
                (Tab::Find, Some(scene)) => find::show(ui, desk, scene, &mut self.thumbnails),
                (Tab::Check, Some(scene)) => builder::show(ui, desk, scene, &mut self.dialogs),
                (Tab::Places, Some(scene)) => places::show(ui, desk, scene, &mut self.places),
            });
        });
    }

    fn tabs(&mut self, ui: &mut Ui, scene: Option<&Scene>) {
        let check = if scene.is_none_or(|scene| scene.engine.is_some()) { "Check" } else { "Compare" };
        ui.horizontal(|ui| {
            for (tab, label) in [
                (Tab::Level, "Level"),
                (Tab::View, "View"),
                (Tab::Find, "Find"),
                (Tab::Check, check),
                (Tab::Places, "Places"),
            ] {
                ui.selectable_value(&mut self.tab, tab, label);
            }
        });
        ui.separator();
    }
}
