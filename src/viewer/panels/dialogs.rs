//! The modal dialogs in the middle of the window. Only one is open at a time.

use egui::{Context, DragValue, Id, Modal, Ui};
use glam::UVec2;

use super::palette::CommandPalette;
use super::{PanelContext, help, map_options, widgets};
use crate::export::{Export, Format};
use crate::viewer::platform;
use crate::viewer::request::{Browse, Request, ShotRequest};

#[derive(Default)]
pub struct Dialogs {
    open: Option<Dialog>,
    is_new: bool,
}

enum Dialog {
    Help,
    Palette(CommandPalette),
    /// A path can always be typed, since not every desktop has a file dialog.
    Path {
        purpose: Browse,
        typed: String,
    },
    Shot {
        size: UVec2,
        is_transparent: bool,
    },
}

impl Dialogs {
    pub fn is_open(&self) -> bool {
        self.open.is_some()
    }

    fn begin(&mut self, dialog: Dialog) {
        *self = Self { open: Some(dialog), is_new: true };
    }

    pub fn open_palette(&mut self) {
        self.begin(Dialog::Palette(CommandPalette::default()));
    }

    pub fn toggle_help(&mut self) {
        if self.open.take_if(|open| matches!(open, Dialog::Help)).is_none() {
            self.begin(Dialog::Help);
        }
    }

    pub fn ask_for_shot(&mut self, panel: &PanelContext) {
        self.begin(Dialog::Shot { size: panel.workbench.canvas.pixels * 2, is_transparent: false });
    }

    pub fn ask_to_export(&mut self, format: Format, panel: &mut PanelContext) {
        self.ask_for_path(Browse::Export(Export::new(format, "")), panel);
    }

    /// Opens the dialog that asks for a path. A browser saves to its downloads, so there a save that has no other
    /// options starts at once.
    pub fn ask_for_path(&mut self, purpose: Browse, panel: &mut PanelContext) {
        let typed = match &purpose {
            Browse::Export(_) => panel.workbench.shots.folder.join("gunkview-export"),
            Browse::SavePath => panel.workbench.shots.folder.join("path.toml"),
            _ => Default::default(),
        };
        match purpose {
            Browse::SavePath
            | Browse::Export(Export { format: Format::Obj | Format::Glb | Format::Png | Format::Background, .. })
                if !platform::HAS_PATHS =>
            {
                panel.ask(purpose.request(typed));
            }
            purpose => self.begin(Dialog::Path { purpose, typed: typed.display().to_string() }),
        }
    }

    pub fn show(&mut self, ui: &Context, panel: &mut PanelContext) {
        let Some(dialog) = &mut self.open else { return };
        let is_new = std::mem::take(&mut self.is_new);
        let widest = if matches!(dialog, Dialog::Help) { 820.0 } else { 440.0 };
        let id = Id::unique("dialog").with(std::mem::discriminant(dialog));
        let modal = Modal::new(id).frame(egui::Frame::window(&ui.global_style())).show(ui, |ui| {
            ui.set_width((ui.ctx().content_rect().width() - 70.0).min(widest));
            ui.spacing_mut().item_spacing.y = 7.0;
            match dialog {
                Dialog::Help => title(ui, "Keys and mouse") | help::show(ui, panel),
                Dialog::Palette(palette) => palette.show(ui, panel),
                Dialog::Path { purpose, typed } => ask_path(ui, panel, purpose, typed, is_new),
                Dialog::Shot { size, is_transparent } => {
                    title(ui, "Screenshot") | ask_shot(ui, panel, size, is_transparent)
                }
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

/// Shows a dialog's title and close button. Like the functions below that show a dialog, it returns true to close it.
fn title(ui: &mut Ui, title: &str) -> bool {
    let mut is_closed = false;
    let close = |ui: &mut Ui, is_closed: &mut bool| *is_closed = widgets::small_icon_button(ui, "x", "Close").clicked();
    widgets::split(ui, &mut is_closed, close, |ui, _| {
        ui.heading(title);
    });
    is_closed
}

fn ask_shot(ui: &mut Ui, panel: &mut PanelContext, size: &mut UVec2, is_transparent: &mut bool) -> bool {
    let limit = panel.workbench.canvas.gpu().device.limits().max_texture_dimension_2d;
    ui.horizontal(|ui| {
        for (side, name) in [(&mut size.x, "Width"), (&mut size.y, "Height")] {
            let label = ui.label(name);
            ui.add(DragValue::new(side).range(1..=limit).speed(8)).labelled_by(label.id);
        }
    });
    let usual =
        [[1280, 720], [1920, 1080], [3840, 2160], [7680, 4320]].into_iter().filter(|&[width, _]| width <= limit);
    widgets::choice(ui, size, usual.map(|[width, height]| (UVec2::new(width, height), format!("{width} x {height}"))));
    ui.checkbox(is_transparent, "Transparent background");
    let shot =
        |to_clipboard| Request::Shoot(ShotRequest { size: Some(*size), is_transparent: *is_transparent, to_clipboard });
    ui.horizontal(|ui| {
        panel.button(ui, "Save", shot(false)).clicked() | panel.button(ui, "To the clipboard", shot(true)).clicked()
    })
    .inner
}

fn ask_path(ui: &mut Ui, panel: &mut PanelContext, purpose: &mut Browse, typed: &mut String, is_new: bool) -> bool {
    let (heading, action) = match purpose {
        Browse::LevelFile | Browse::LevelFolder => ("Open a level", "Load"),
        Browse::Baseline => ("Compare with an older build", "Load"),
        Browse::Export(Export { format: Format::Map, .. }) => ("Export a map of each floor", "Export"),
        Browse::Export(_) => ("Export into a folder", "Export"),
        Browse::OpenPath => ("Open a camera path", "Load"),
        Browse::SavePath => ("Save the camera path", "Save"),
    };
    let is_closed = title(ui, heading);
    let asked_before = panel.requests.len();
    if let Browse::Export(export @ Export { format: Format::Map, .. }) = purpose {
        map_options::show(ui, panel, export);
    }
    if !platform::HAS_PATHS && matches!(purpose, Browse::Export(_)) {
        return panel.button(ui, action, purpose.clone().request(Default::default())).clicked() || is_closed;
    }
    if !platform::HAS_PATHS {
        widgets::hint(
            ui,
            "A level's files, a zip or a whole game folder. They are read here, and nothing is uploaded.",
        );
    } else if let Some(path) = widgets::prompt(ui, typed, "Type a path", action, is_new) {
        // Explorer's "Copy as path" adds quotes.
        panel.ask(purpose.clone().request(path.trim_matches('"').into()));
    }
    ui.horizontal(|ui| {
        let label = if purpose.is_for_folder() { "Choose a folder…" } else { "Choose a file…" };
        panel.button(ui, label, Request::Browse(purpose.clone()));
        if *purpose == Browse::LevelFile {
            panel.button(ui, "Choose a folder…", Request::Browse(Browse::LevelFolder));
        }
    });
    is_closed || panel.requests.len() > asked_before
}
