//! The list of levels, and what the open one holds.

use egui::{ScrollArea, Ui};

use super::dialogs::Dialogs;
use super::{Desk, theme, widgets};
use crate::support::text::{counted, grouped};
use crate::viewer::workbench::{Browse, Request};

/// A longer list gets a filter. The game has 14 levels; flevel.lgp has 700.
const LONG_LIST: usize = 20;

pub fn show(ui: &mut Ui, desk: &mut Desk, filter: &mut String, dialogs: &mut Dialogs, takes_drops: bool) {
    let workbench = desk.workbench;
    widgets::section(ui, "Levels");
    let levels = &workbench.catalog.levels;
    if levels.len() > LONG_LIST {
        widgets::field(ui, filter, "Filter the list", 12.0);
    } else {
        filter.clear();
    }
    let wanted = filter.to_lowercase();
    let listed: Vec<usize> =
        (0..levels.len()).filter(|&index| levels[index].name.to_lowercase().contains(&wanted)).collect();
    ScrollArea::vertical().id_salt("levels").max_height(112.0).show_rows(ui, 21.0, listed.len(), |ui, rows| {
        for &index in &listed[rows] {
            let open = workbench.level.as_ref().filter(|level| level.entry.source == levels[index].source);
            let title = open.map(|level| level.scene().name.as_str()).filter(|&title| title != levels[index].name);
            if widgets::row(ui, open.is_some(), &levels[index].name, title.unwrap_or_default()).clicked()
                && open.is_none()
            {
                desk.ask(Request::OpenListed(index));
            }
        }
    });
    ui.horizontal(|ui| {
        if ui.button("Open").clicked() {
            dialogs.ask_for_path(Browse::LevelFile, "");
        }
        if takes_drops {
            widgets::hint(ui, "or drop a file or folder here");
        }
    });

    let Some(scene) = workbench.scene() else { return };
    let counts = scene.facts.iter().filter_map(|fact| {
        Some(format!("{} {}", grouped(fact.value.as_u64()? as usize), fact.key.replace('_', " ").replace("bnv", "BNV")))
    });
    let counts: Vec<String> = counts.collect();
    ui.collapsing(format!("{}, {}", scene.kind, counts.first().map_or("", String::as_str)), |ui| {
        widgets::hint(ui, counts.join("\n"))
    });
    if !scene.warnings.is_empty() {
        let title = egui::RichText::new(counted(scene.warnings.len(), "warning")).color(theme::WARNING);
        ui.collapsing(title, |ui| {
            scene.warnings.iter().for_each(|warning| widgets::hint(ui, crate::support::text::printable(warning)))
        });
    }
}
