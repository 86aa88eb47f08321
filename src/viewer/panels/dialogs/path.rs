//! The dialog that asks for a file or a folder. A path can always be typed, since not every desktop has a file dialog.

use std::path::PathBuf;

use egui::Ui;

use crate::export::{Export, Format};
use crate::support::paths::stem_of;
use crate::viewer::panels::{PanelContext, map_options, widgets};
use crate::viewer::platform;
use crate::viewer::request::{Browse, Request};

pub struct PathDialog {
    purpose: Browse,
    typed: String,
    is_new: bool,
}

impl PathDialog {
    /// A browser saves to its downloads, so there a save that has no other options starts at once and needs no dialog.
    pub fn open(purpose: Browse, panel: &mut PanelContext) -> Option<Self> {
        let typed = match &purpose {
            Browse::Export(_) => panel.workbench.shots.folder.join("gunkview-export"),
            Browse::SavePath => panel.workbench.shots.folder.join("path.toml"),
            Browse::SaveEdits => edits_file(panel),
            _ => Default::default(),
        };
        match purpose {
            Browse::SavePath
            | Browse::SaveEdits
            | Browse::Export(Export { format: Format::Obj | Format::Glb | Format::Png | Format::Background, .. })
                if !platform::HAS_PATHS =>
            {
                panel.ask(purpose.request(typed));
                None
            }
            Browse::OpenEdits if !platform::HAS_PATHS => {
                panel.ask(Request::Browse(purpose));
                None
            }
            purpose => Some(Self { purpose, typed: typed.display().to_string(), is_new: true }),
        }
    }

    pub fn heading(&self) -> &'static str {
        match self.purpose {
            Browse::LevelFile | Browse::LevelFolder => "Open a level",
            Browse::Baseline => "Compare with an older build",
            Browse::Export(Export { format: Format::Map, .. }) => "Export a map of each floor",
            Browse::Export(_) => "Export into a folder",
            Browse::OpenPath => "Open a camera path",
            Browse::SavePath => "Save the camera path",
            Browse::OpenEdits => "Open an edits file",
            Browse::SaveEdits => "Save the edits file",
            Browse::SaveMod(_) => "Save as a mod",
        }
    }

    pub fn show(&mut self, ui: &mut Ui, panel: &mut PanelContext) -> bool {
        let Self { purpose, typed, is_new } = self;
        let action = match purpose {
            Browse::Export(_) => "Export",
            Browse::SavePath | Browse::SaveEdits => "Save",
            _ => "Load",
        };
        let asked_before = panel.requests.len();
        if let Browse::Export(export @ Export { format: Format::Map, .. }) = purpose {
            map_options::show(ui, panel, export);
        }
        if !platform::HAS_PATHS && matches!(purpose, Browse::Export(_)) {
            return panel.button(ui, action, purpose.clone().request(Default::default())).clicked();
        }
        if !platform::HAS_PATHS {
            widgets::hint(
                ui,
                "A level's files, a zip or a whole game folder. They are read here, and nothing is uploaded.",
            );
        } else if let Some(path) = widgets::prompt(ui, typed, "Type a path", action, std::mem::take(is_new)) {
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
        panel.requests.len() > asked_before
    }
}

/// The file that the edits came from, or else a new one that is named after the level.
fn edits_file(panel: &PanelContext) -> PathBuf {
    let workbench = panel.workbench;
    let level = workbench.level.document.as_ref().map(|document| stem_of(document.entry.name.as_ref()));
    let new = || workbench.shots.folder.join(format!("{}-edits.toml", level.unwrap_or_default()));
    workbench.keeper.open.as_ref().and_then(|kept| kept.users_file()).map_or_else(new, PathBuf::from)
}
