//! The list of levels, and what the open one holds.

use egui::{ScrollArea, Ui};

use super::dialogs::Dialogs;
use super::{Form, theme, widgets};
use crate::support::text::{counted, grouped};
use crate::viewer::request::{Browse, Request};

/// A longer list gets a filter. The game has 14 levels; flevel.lgp has 700.
const LONG_LIST: usize = 20;

pub fn show(ui: &mut Ui, form: &mut Form, filter: &mut String, dialogs: &mut Dialogs, takes_drops: bool) {
    let workbench = form.workbench;
    widgets::section(ui, "Levels");
    let levels = &workbench.loader.catalog.levels;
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
            let open = workbench.document.as_ref().filter(|level| level.entry.source == levels[index].source);
            let (name, world) = (&levels[index].name, workbench.world());
            let own = open.map(|level| &level.world().name).filter(|&title| title != name);
            let title = world.and_then(|world| world.titles.get(name)).or(own).map_or("", String::as_str);
            if widgets::row(ui, open.is_some(), crate::support::text::printable(name), title).clicked()
                && open.is_none()
            {
                form.ask(Request::OpenListed(index));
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

    let Some(world) = workbench.world() else { return };
    let counts = world.facts.iter().filter_map(|fact| {
        Some(format!("{} {}", grouped(fact.value.as_u64()? as usize), fact.key.replace('_', " ").replace("bnv", "BNV")))
    });
    let counts: Vec<String> = counts.collect();
    ui.collapsing(format!("{}, {}", world.kind, counts.first().map_or("", String::as_str)), |ui| {
        widgets::hint(ui, counts.join("\n"))
    });
    if !world.warnings.is_empty() {
        let title = egui::RichText::new(counted(world.warnings.len(), "warning")).color(theme::WARNING);
        ui.collapsing(title, |ui| {
            world.warnings.iter().for_each(|warning| widgets::hint(ui, crate::support::text::printable(warning)))
        });
    }
}
