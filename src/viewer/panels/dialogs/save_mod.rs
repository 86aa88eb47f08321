//! The dialog that saves the edits as a mod.

use std::path::PathBuf;

use egui::Ui;

use crate::export::{ModFormat, SaveMod};
use crate::support::text::{SafeNames, numbered};
use crate::viewer::panels::{PanelContext, theme, widgets};
use crate::viewer::platform;
use crate::viewer::request::{Browse, KeepRequest, Request};

/// Of two packages, the one with the higher number wins, and edits are made over all that is installed.
const PACKAGE_NUMBER: u32 = 99000;

/// The choices. They start from the level's last save.
#[derive(Default)]
pub struct ModOptions {
    format: Option<ModFormat>,
    name: String,
    /// Until the user types one, the folder follows the name and the format.
    typed_folder: Option<String>,
    has_been_shown: bool,
}

fn has_name(format: ModFormat) -> bool {
    !matches!(format, ModFormat::File | ModFormat::Section3)
}

fn label_of(format: ModFormat) -> &'static str {
    match format {
        ModFormat::Package => "Package",
        ModFormat::PlugIn => "Plug-in",
        ModFormat::Xml => "XML",
        ModFormat::File => "The whole file",
        ModFormat::Section3 => "Section 3",
    }
}

fn help_of(format: ModFormat) -> &'static str {
    match format {
        ModFormat::Package => "For the Anniversary Edition's installer. It has only the instances that changed.",
        ModFormat::PlugIn => "Files to put beside the level's own, which need no installer.",
        ModFormat::Xml => "OniSplit's XML of each collection that changed.",
        ModFormat::File => "A file with the name and the form of the one that is open.",
        ModFormat::Section3 => "Only the section that lists the field's models.",
    }
}

impl ModOptions {
    /// A first save gets a name that no earlier mod has, since it would replace that.
    fn starting(panel: &PanelContext, formats: &[ModFormat]) -> Self {
        if let Some(last) = panel.workbench.memory().and_then(|memory| memory.last_mod.as_ref()) {
            let typed_folder = Some(last.folder.display().to_string()).filter(|own| *own != usual_folder(panel, last));
            return Self { format: Some(last.format), name: last.name.clone(), typed_folder, has_been_shown: false };
        }
        let is_taken = |name: &String, format: ModFormat| {
            let save = SaveMod { folder: PathBuf::new(), format, name: name.clone() };
            has_name(format) && platform::HAS_PATHS && PathBuf::from(usual_folder(panel, &save)).exists()
        };
        let name = numbered("Edits", '_').find(|name| !formats.iter().any(|&format| is_taken(name, format)));
        Self { name: name.unwrap_or_default(), ..Self::default() }
    }

    pub fn show(&mut self, ui: &mut Ui, panel: &mut PanelContext) -> bool {
        let level = &panel.workbench.level;
        let formats = level.document.as_ref().map_or(&[][..], |open| ModFormat::all_for(&open.entry.source.file));
        let has_edits = level.editor.as_ref().is_some_and(|editor| editor.history.applied().next().is_some());
        let Some(&usual) = formats.first().filter(|_| has_edits) else {
            ui.colored_label(theme::WARNING, "This level has no edits to save. Edit mode makes them.");
            return false;
        };
        if !self.has_been_shown {
            *self = Self::starting(panel, formats);
        }
        let mut format = self.format.filter(|format| formats.contains(format)).unwrap_or(usual);
        if formats.len() > 1 {
            widgets::choice(ui, &mut format, formats.iter().map(|&format| (format, label_of(format))));
        }
        self.format = Some(format);
        widgets::hint(ui, help_of(format));

        let mut fields = Vec::new();
        if has_name(format) {
            widgets::section(ui, "Name");
            fields.push(widgets::field(ui, &mut self.name, "The mod's name", 0.0));
        }
        let mut save = SaveMod { folder: PathBuf::new(), format, name: self.name.clone() };
        if platform::HAS_PATHS {
            widgets::section(ui, if format == ModFormat::Package { "The package's own folder" } else { "Folder" });
            let mut typed = self.typed_folder.clone().unwrap_or_else(|| usual_folder(panel, &save));
            if fields.push_mut(widgets::field(ui, &mut typed, "Type a path", 0.0)).changed() {
                self.typed_folder = Some(typed.clone());
            }
            // Explorer's "Copy as path" adds quotes.
            save.folder = typed.trim().trim_matches('"').into();
            widgets::hint(ui, "Nothing is written among the files that the level is read from.");
        } else {
            widgets::hint(ui, "It goes to your downloads. Several files come as one zip.");
        }
        if let Some(first) = fields.first().filter(|_| !self.has_been_shown) {
            first.request_focus();
        }
        self.has_been_shown = true;
        let was_entered = fields.iter().any(|field| widgets::was_entered(ui, field));
        ui.horizontal(|ui| buttons(ui, panel, save, was_entered)).inner
    }
}

fn buttons(ui: &mut Ui, panel: &mut PanelContext, save: SaveMod, was_entered: bool) -> bool {
    let has_place = !platform::HAS_PATHS || !save.folder.as_os_str().is_empty();
    let request = Request::from(KeepRequest::SaveMod(save.clone()));
    if was_entered && has_place {
        panel.ask(request);
        return true;
    }
    let is_saved = ui.add_enabled_ui(has_place, |ui| super::main_button(ui, panel, "Save", request)).inner;
    let browse = Request::Browse(Browse::SaveMod(save));
    is_saved || (platform::HAS_PATHS && panel.button(ui, "Choose a folder…", browse).clicked())
}

fn usual_folder(panel: &PanelContext, save: &SaveMod) -> String {
    let name = SafeNames::default().claim(&save.name);
    let own = match save.format {
        // The name's own digits would lengthen the number.
        ModFormat::Package => {
            format!("{PACKAGE_NUMBER}{}", name.trim_start_matches(|letter: char| letter.is_ascii_digit()))
        }
        ModFormat::PlugIn | ModFormat::Xml => format!("{name}-{}", save.format.name()),
        ModFormat::File | ModFormat::Section3 => "edited".into(),
    };
    let folder = panel.workbench.shots.folder.join("gunkview-mods").join(own);
    std::path::absolute(&folder).unwrap_or(folder).display().to_string()
}
