//! The list of levels, and what the open one holds.

use std::collections::HashMap;

use egui::{ColorImage, TextureHandle, Ui};

use super::{PanelContext, theme, widgets};
use crate::import::{LevelFile, Source};
use crate::layers::LayerSummary;
use crate::scene::World;
use crate::support::paths::name_of;
use crate::support::text::{counted, grouped, printable};
use crate::viewer::platform;
use crate::viewer::request::{Request, WorkRequest};
use crate::viewer::task::Preview;

/// A list of more levels than this gets a filter. Oni has 14 levels; flevel.lgp has 700.
const LONG_LIST: usize = 20;

#[derive(Default)]
pub struct LevelList {
    filter: String,
    pictures: HashMap<Source, TextureHandle>,
}

impl LevelList {
    pub fn show(&mut self, ui: &mut Ui, panel: &mut PanelContext, takes_drops: bool) {
        let workbench = panel.workbench;
        ui.horizontal_wrapped(|ui| {
            panel.action(ui, "open");
            if takes_drops {
                widgets::hint(ui, "or drop files or a folder");
            }
        });
        if let Some(note) = platform::PRIVACY_NOTE {
            widgets::hint(ui, note);
        }
        for install in workbench.installs.iter().filter(|&install| !workbench.loader.catalog.paths.contains(install)) {
            if widgets::row(ui, false, printable(&install.display().to_string()), "Oni").clicked() {
                panel.ask(Request::Open(install.clone()));
            }
        }
        verification(ui, panel);
        if let Some(world) = panel.world() {
            about(ui, world);
        }
        ui.separator();

        let levels = &workbench.loader.catalog.levels;
        if levels.len() > LONG_LIST {
            widgets::field(ui, &mut self.filter, "Filter the list", 0.0);
        } else {
            self.filter.clear();
        }
        let wanted = self.filter.to_lowercase();
        let listed: Vec<usize> =
            (0..levels.len()).filter(|&index| levels[index].name.to_lowercase().contains(&wanted)).collect();
        self.rows(ui, panel, &listed);
    }

    fn rows(&mut self, ui: &mut Ui, panel: &mut PanelContext, listed: &[usize]) {
        let workbench = panel.workbench;
        let mut missing_previews = Vec::new();
        let levels = &workbench.loader.catalog.levels;
        let has_pictures = levels.iter().any(|level| level.source.file.is_field());
        let height = if has_pictures { widgets::PICTURE_ROW_HEIGHT } else { widgets::ROW_HEIGHT };
        widgets::list(ui, "levels", height, listed.len(), |ui, row| {
            let level = &levels[listed[row]];
            let open = workbench.level.document.as_ref().filter(|open| open.entry.source == level.source);
            let own = open.map(|open| &open.world().name).filter(|&title| *title != level.name);
            let title =
                workbench.world().and_then(|world| world.title_of(&level.name)).or(own).map_or("", String::as_str);
            let response = if has_pictures {
                let preview = workbench.window_tools.previews.get(&level.source);
                if preview.is_none() {
                    missing_previews.push(level.source.clone());
                }
                let picture = preview.and_then(|preview| self.picture_of(ui.ctx(), preview));
                widgets::picture_row(ui, picture, open.is_some(), &level.name, title)
            } else {
                widgets::row(ui, open.is_some(), printable(&level.name), title)
            };
            if response.clicked() && open.is_none() {
                panel.ask(Request::OpenListed(listed[row]));
            }
        });
        if !missing_previews.is_empty() && !workbench.window_tools.is_previewing() {
            panel.ask(WorkRequest::Preview(missing_previews));
        }
    }

    fn picture_of(&mut self, ui: &egui::Context, Preview { source, size, rgba }: &Preview) -> Option<&TextureHandle> {
        let load = || ui.load_texture("preview", ColorImage::from_rgba_unmultiplied(*size, rgba), Default::default());
        (!rgba.is_empty()).then(|| &*self.pictures.entry(source.clone()).or_insert_with(load))
    }
}

fn verification(ui: &mut Ui, panel: &mut PanelContext) {
    let tools = &panel.workbench.window_tools;
    let levels = &panel.workbench.loader.catalog.levels;
    if !levels.iter().any(|level| matches!(level.source.file, LevelFile::OniPacked(_))) {
        return;
    }
    let text = tools.verification.as_ref().map(|report| report.lines().join("\n"));
    ui.horizontal_wrapped(|ui| {
        ui.add_enabled_ui(!panel.workbench.window_tools.is_verifying(), |ui| panel.action(ui, "verify"));
        if let Some(text) = &text
            && ui.button("Copy the report").clicked()
        {
            ui.ctx().copy_text(text.clone());
        }
    });
    let Some(text) = text else { return };
    egui::CollapsingHeader::new("Report").default_open(true).show_unindented(ui, |ui| {
        let area = egui::ScrollArea::vertical().id_salt("report").max_height(ui.available_height() / 2.0);
        area.show(ui, |ui| widgets::hint(ui, text));
    });
}

fn about(ui: &mut Ui, world: &World) {
    let counts = world.load.facts.by_name().into_iter().filter_map(|(name, value)| {
        Some(format!("{} {}", grouped(value.as_u64()? as usize), name.replace('_', " ").replace("bnv", "BNV")))
    });
    let counts: Vec<String> = counts.collect();
    egui::ScrollArea::vertical().id_salt("about").max_height(ui.available_height() / 2.0).show(ui, |ui| {
        ui.collapsing(world.load.facts.file_kind(), |ui| widgets::hint(ui, counts.join(", ")));
        if !world.load.layers.is_empty() {
            let title = format!("{}, the winner first", counted(world.load.layers.len(), "layer"));
            egui::CollapsingHeader::new(title).id_salt("layers").show(ui, |ui| layers(ui, &world.load.layers));
        }
        if !world.load.warnings.is_empty() {
            let title = egui::RichText::new(counted(world.load.warnings.len(), "warning")).color(theme::WARNING);
            ui.collapsing(title, |ui| {
                for warning in &world.load.warnings {
                    widgets::hint(ui, printable(warning));
                }
            });
        }
    });
}

fn layers(ui: &mut Ui, layers: &[LayerSummary]) {
    for LayerSummary { kind, path, supplies } in layers {
        let supplied = if supplies.is_empty() { "nothing for this level".into() } else { supplies.join(" and ") };
        let details = format!("{}\nIt supplies {supplied}.", printable(path));
        widgets::row(ui, false, printable(&name_of(path.as_ref())), kind).on_hover_text(details);
    }
}
