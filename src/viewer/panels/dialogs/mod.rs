//! The modal dialogs in the middle of the window. Only one is open at a time.
//!
//! Each function that shows a dialog, or a part of one, returns true to close it.

mod film;
mod path;
mod save_mod;
mod shot;
mod size;

use egui::{Button, Context, Id, Modal, ScrollArea, Ui};

use self::film::FilmOptions;
use self::path::PathDialog;
use self::save_mod::ModOptions;
use self::shot::ShotOptions;
use super::palette::CommandPalette;
use super::{PanelContext, help, theme, widgets};
use crate::export::{Export, Format};
use crate::viewer::request::{Browse, Request};

/// The points of the window that a dialog's content leaves for its frame, its title and a gap around it.
const SURROUND: egui::Vec2 = egui::vec2(48.0, 80.0);

#[derive(Default)]
pub struct Dialogs {
    open: Option<Dialog>,
    shot: ShotOptions,
    film: FilmOptions,
    save_mod: ModOptions,
}

enum Dialog {
    Help,
    Palette(CommandPalette),
    Path(PathDialog),
    Shot,
    Film,
    SaveMod,
}

impl Dialogs {
    pub fn is_open(&self) -> bool {
        self.open.is_some()
    }

    pub fn open_palette(&mut self) {
        self.open = Some(Dialog::Palette(CommandPalette::default()));
    }

    pub fn toggle_help(&mut self) {
        if self.open.take_if(|open| matches!(open, Dialog::Help)).is_none() {
            self.open = Some(Dialog::Help);
        }
    }

    pub fn ask_for_shot(&mut self, panel: &PanelContext) {
        self.open = panel.world().map(|_| Dialog::Shot);
    }

    pub fn ask_for_film(&mut self) {
        self.film.reopen();
        self.open = Some(Dialog::Film);
    }

    pub fn ask_to_save_mod(&mut self) {
        self.save_mod = ModOptions::default();
        self.open = Some(Dialog::SaveMod);
    }

    pub fn ask_to_export(&mut self, format: Format, panel: &mut PanelContext) {
        self.ask_for_path(Browse::Export(Export::new(format, "")), panel);
    }

    pub fn ask_for_path(&mut self, purpose: Browse, panel: &mut PanelContext) {
        self.open = PathDialog::open(purpose, panel).map(Dialog::Path);
    }

    pub fn show(&mut self, ui: &Context, panel: &mut PanelContext) {
        self.show_modal(ui, panel);
        let previewed = matches!(self.open, Some(Dialog::Shot)).then(|| self.shot.request(panel));
        if previewed != panel.workbench.shots.preview.wanted {
            panel.ask(Request::PreviewShot(previewed));
        }
    }

    fn show_modal(&mut self, ui: &Context, panel: &mut PanelContext) {
        let Some(dialog) = &mut self.open else { return };
        let widest = if matches!(dialog, Dialog::Help) { 1010.0 } else { 440.0 };
        let id = Id::unique("dialog").with(std::mem::discriminant(dialog));
        let modal = Modal::new(id).frame(egui::Frame::window(&ui.global_style())).show(ui, |ui| {
            ui.set_width((ui.ctx().content_rect().width() - SURROUND.x).min(widest));
            ui.spacing_mut().item_spacing.y = 7.0;
            match dialog {
                Dialog::Help => title(ui, "Keys and mouse") | help::show(ui, panel),
                Dialog::Palette(palette) => palette.show(ui, panel),
                Dialog::Path(path) => title(ui, path.heading()) | scrolled(ui, |ui| path.show(ui, panel)),
                Dialog::Shot => title(ui, "Screenshot") | scrolled(ui, |ui| self.shot.show(ui, panel)),
                Dialog::Film => title(ui, "Film") | scrolled(ui, |ui| self.film.show(ui, panel)),
                Dialog::SaveMod => title(ui, "Save as a mod") | scrolled(ui, |ui| self.save_mod.show(ui, panel)),
            }
        });
        if modal.inner || modal.should_close() {
            self.open = None;
            // egui would leave the dialog's field focused for another frame, and a key in that frame would be lost.
            ui.memory_mut(egui::Memory::stop_text_input);
            ui.request_repaint();
        }
    }
}

/// Shows a dialog's title and close button.
fn title(ui: &mut Ui, title: &str) -> bool {
    let mut is_closed = false;
    let close = |ui: &mut Ui, is_closed: &mut bool| *is_closed = widgets::small_icon_button(ui, "x", "Close").clicked();
    widgets::split(ui, &mut is_closed, close, |ui, _| {
        ui.heading(title);
    });
    is_closed
}

/// Shows content that scrolls if the window is too low for it.
fn scrolled(ui: &mut Ui, content: impl FnOnce(&mut Ui) -> bool) -> bool {
    let height = ui.ctx().content_rect().height() - SURROUND.y;
    let area = ScrollArea::vertical().max_height(height).min_scrolled_height(height);
    area.auto_shrink([false, true]).show(ui, content).inner
}

/// Shows the button that does what the dialog is for.
fn main_button(ui: &mut Ui, panel: &mut PanelContext, label: &str, request: Request) -> bool {
    let is_clicked = ui.add(Button::new(label).fill(theme::ACCENT_FILL)).clicked();
    if is_clicked {
        panel.ask(request);
    }
    is_clicked
}
