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
mod play;
mod room_map;
mod script;
mod status;
mod theme;
mod thumbnails;
mod viewport;
mod widgets;

use egui::{Frame, Margin, Panel, ScrollArea, Ui};

use self::dialogs::Dialogs;
use self::thumbnails::Thumbnails;
use super::request::{Modes, Request};
use super::settings::Preferences;
use super::workbench::Workbench;
use crate::analysis::relations::{Destination, Tie};
use crate::scene::{Item, World};
use crate::script::Place;
use crate::view::View;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Tab {
    #[default]
    Level,
    Play,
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
    script: script::Reader,
}

/// One frame's dealings with the workbench. Widgets edit the copies, and each copy that changed becomes a request.
struct Form<'a> {
    workbench: &'a Workbench,
    view: View,
    modes: Modes,
    preferences: Preferences,
    requests: Vec<Request>,
    /// For the script panel.
    line_to_show: Option<Place>,
}

impl<'a> Form<'a> {
    fn new(workbench: &'a Workbench) -> Self {
        let (view, preferences) = (workbench.view.clone(), workbench.store.settings().preferences);
        Self { workbench, view, modes: workbench.modes(), preferences, requests: Vec::new(), line_to_show: None }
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

    fn fly_to(&mut self, item: Item) {
        self.requests.extend([Request::Select(item), Request::FrameSelection]);
    }

    /// A line of text that leads where the tie does.
    fn link(&mut self, ui: &mut Ui, tie: &Tie) {
        let colour = if tie.to.is_some() { theme::LINK } else { theme::MUTED };
        let text = egui::RichText::new(crate::support::text::printable(&tie.words)).color(colour);
        if ui.add(egui::Button::new(text).frame(false).wrap()).on_hover_cursor(egui::CursorIcon::PointingHand).clicked()
        {
            match tie.to {
                Some(Destination::Item(item)) => self.fly_to(item),
                Some(Destination::Line(place)) => self.line_to_show = Some(place),
                None => {}
            }
        }
    }

    fn into_requests(self) -> Vec<Request> {
        let Self { workbench, view, modes, preferences, requests, .. } = self;
        let edits = [
            (view != workbench.view).then_some(Request::SetView(view)),
            (modes != workbench.modes()).then_some(Request::SetModes(modes)),
            (preferences != workbench.store.settings().preferences).then_some(Request::SetPreferences(preferences)),
        ];
        edits.into_iter().flatten().chain(requests).collect()
    }
}

impl Panels {
    pub fn new(ui: &egui::Context, takes_drops: bool) -> Self {
        theme::apply(ui);
        Self { takes_drops, ..Self::default() }
    }

    /// They were on a device that is lost.
    pub fn forget_textures(&mut self) {
        self.thumbnails = Thumbnails::default();
    }

    /// Whether the right button is held on the picture.
    pub fn is_looking(&self) -> bool {
        self.is_looking
    }

    /// One frame: the workbench moves on, the panels show it, and their requests are carried out.
    pub fn show(&mut self, ui: &mut Ui, workbench: &mut Workbench) {
        workbench.advance();
        self.thumbnails.follow(workbench.world());
        let mut form = Form::new(workbench);
        self.lay_out(ui, &mut form);
        form.into_requests().into_iter().for_each(|request| workbench.apply(request));
    }

    fn lay_out(&mut self, ui: &mut Ui, form: &mut Form) {
        let bar = Frame::new().fill(theme::BAR).inner_margin(Margin::symmetric(10, 4));
        Panel::top("menu").frame(bar).show(ui, |ui| menu::show(ui, form, &mut self.dialogs));
        Panel::bottom("status").frame(bar).show(ui, |ui| status::show(ui, form));
        let side =
            Panel::left("side").frame(Frame::new().fill(theme::PANEL)).default_size(332.0).size_range(300.0..=640.0);
        side.show(ui, |ui| self.side_panel(ui, form));
        if let Some(world) = form.workbench.world() {
            self.script.show(ui, form, world);
            if !world.clips.is_empty() || world.textures.iter().any(|texture| texture.is_animated()) {
                Panel::bottom("time").frame(bar).show(ui, |ui| play::time_bar(ui, form));
            }
        }
        egui::CentralPanel::no_frame().show(ui, |ui| self.is_looking = viewport::show(ui, form));
        self.dialogs.show(ui.ctx(), form);
    }

    fn side_panel(&mut self, ui: &mut Ui, form: &mut Form) {
        let (world, padded) =
            (form.workbench.world().map(|world| &**world), Frame::new().inner_margin(Margin::symmetric(12, 8)));
        let inspector = Panel::bottom("inspector").frame(padded.fill(theme::INSET)).resizable(true);
        inspector.default_size(ui.available_height() * 0.46).min_size(80.0).show(ui, |ui| {
            ScrollArea::vertical().auto_shrink(false).show(ui, |ui| inspector::show(ui, form, &mut self.thumbnails));
        });
        padded.show(ui, |ui| {
            self.tabs(ui, world);
            ScrollArea::vertical().id_salt(self.tab as u8).auto_shrink(false).show(ui, |ui| match (self.tab, world) {
                (Tab::Level, _) | (_, None) => {
                    levels::show(ui, form, &mut self.level_filter, &mut self.dialogs, self.takes_drops);
                    world.into_iter().for_each(|world| overlays::show(ui, form, world));
                }
                (Tab::Play, Some(world)) => play::show(ui, form, world, &mut self.script),
                (Tab::View, Some(world)) => {
                    culling::show(ui, form, world);
                    display::show(ui, form, world);
                }
                (Tab::Find, Some(world)) => find::show(ui, form, world, &mut self.thumbnails),
                (Tab::Check, Some(world)) => builder::show(ui, form, world, &mut self.dialogs),
                (Tab::Places, Some(world)) => places::show(ui, form, world, &mut self.places),
            });
        });
    }

    fn tabs(&mut self, ui: &mut Ui, world: Option<&World>) {
        let check = if world.is_none_or(|world| world.engine.is_some()) { "Check" } else { "Compare" };
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 1.0;
            ui.spacing_mut().button_padding.x = 7.0;
            for (tab, label) in [
                (Tab::Level, "Level"),
                (Tab::Play, "Play"),
                (Tab::View, "View"),
                (Tab::Find, "Find"),
                (Tab::Check, check),
                (Tab::Places, "Places"),
            ] {
                if tab != Tab::Play || world.is_some_and(play::applies_to) {
                    ui.selectable_value(&mut self.tab, tab, label);
                } else if self.tab == Tab::Play {
                    self.tab = Tab::Level;
                }
            }
        });
        ui.separator();
    }
}
