//! Saving the edits, the edits that no longer apply, and the level's other kept sets.

use egui::{Label, RichText, Ui};

use crate::edit::Unapplied;
use crate::export::SaveMod;
use crate::support::paths::name_of;
use crate::support::text::{abridged, counted, printable};
use crate::viewer::editor::LevelEditor;
use crate::viewer::kept_edits::{EditSet, changes_anything};
use crate::viewer::panels::{PanelContext, theme, widgets};
use crate::viewer::request::KeepRequest;
use crate::viewer::tools::place_of;

/// A rebuilt level may set thousands of edits aside. The edits file has them all.
const MOST_LISTED: usize = 50;

pub fn show(ui: &mut Ui, panel: &mut PanelContext, editor: &LevelEditor) {
    let Some(kept) = &panel.workbench.keeper.open else { return };
    let has_edits = editor.history.applied().next().is_some();
    let set_aside = editor.history.set_aside();
    widgets::section(ui, "Saving");
    state(ui, panel, editor);
    ui.horizontal_wrapped(|ui| {
        if has_edits {
            panel.action(ui, "save_mod");
        }
        if has_edits || !set_aside.is_empty() {
            panel.action(ui, "save_edits");
            panel.action(ui, "discard_edits");
        }
        panel.action(ui, "open_edits");
        if let Some(count) = kept.last_discarded() {
            panel.button(ui, &format!("Bring back {}", counted(count, "discarded edit")), KeepRequest::BringBack);
        }
    });
    if let Some(save) = panel.workbench.memory().and_then(|memory| memory.last_mod.as_ref()).filter(|_| has_edits) {
        last_mod(ui, panel, save, &kept.last_notes);
    }
    if !set_aside.is_empty() {
        unapplied(ui, panel, set_aside);
    }
    if !kept.others.is_empty() {
        widgets::section(ui, "Other kept edits");
        widgets::hint(ui, "They are from another window, or gave way to an edits file, or were made on other files.");
        for set in &kept.others {
            other_set(ui, panel, set);
        }
    }
}

fn line(ui: &mut Ui, colour: egui::Color32, text: &str) {
    ui.add(Label::new(RichText::new(printable(text)).color(colour)).wrap());
}

fn state(ui: &mut Ui, panel: &PanelContext, editor: &LevelEditor) {
    let keeper = &panel.workbench.keeper;
    let (colour, words) = if keeper.open.as_ref().is_some_and(|kept| kept.file.is_behind()) {
        (theme::ERROR, "Your latest edits could not be kept. Save the edits file, or they end with this window.")
    } else if keeper.is_unexported {
        (theme::WARNING, "Your edits are kept, but not yet saved as a mod.")
    } else if !changes_anything(&editor.history) {
        (theme::MUTED, "The level is as its files have it. Edits are kept as you make them.")
    } else {
        (theme::GOOD, "Your edits are kept, and saved as a mod.")
    };
    line(ui, colour, words);
}

fn last_mod(ui: &mut Ui, panel: &mut PanelContext, save: &SaveMod, notes: &[String]) {
    let summary = format!("Last saved {}.", place_of(save));
    for text in [&summary].into_iter().chain(notes) {
        line(ui, theme::MUTED, text);
    }
    panel.button(ui, "Save there again", KeepRequest::SaveMod(save.clone()));
}

fn unapplied(ui: &mut Ui, panel: &mut PanelContext, set_aside: &[Unapplied]) {
    widgets::section(ui, "Edits that do not apply");
    widgets::hint(ui, "They are kept, and tried again whenever the files change.");
    for (index, Unapplied { entry, why }) in set_aside.iter().enumerate().take(MOST_LISTED) {
        let title = printable(&entry.edit.to_string());
        let discard = |ui: &mut Ui, panel: &mut PanelContext| {
            if widgets::small_icon_button(ui, "x", &format!("Discard \"{title}\"")).clicked() {
                panel.ask(KeepRequest::DiscardSetAside(Some(index)));
            }
        };
        widgets::split(ui, panel, discard, |ui, _| {
            ui.add(Label::new(&title).truncate());
        });
        line(ui, theme::WARNING, &why.to_string());
    }
    widgets::rest_of(ui, set_aside.len(), MOST_LISTED);
    if set_aside.len() > 1 {
        panel.button(ui, "Discard all that do not apply", KeepRequest::DiscardSetAside(None));
    }
}

fn other_set(ui: &mut Ui, panel: &mut PanelContext, set: &EditSet) {
    let name = name_of(&set.path);
    let entries = match &set.entries {
        Ok(entries) => entries,
        Err(why) => return line(ui, theme::ERROR, &format!("{name} cannot be read, and stays as it is: {why}")),
    };
    line(ui, theme::TEXT, &format!("{name}, with {}", counted(entries.len(), "edit")));
    line(ui, theme::MUTED, &abridged(entries.iter().rev().map(|entry| &entry.edit), 2));
    ui.horizontal_wrapped(|ui| {
        panel.button(ui, "Show these", KeepRequest::SwitchTo(set.path.clone()));
        panel.button(ui, "Add to mine", KeepRequest::Merge(set.path.clone()));
        panel.button(ui, "Discard these", KeepRequest::DiscardOther(set.path.clone()));
    });
}
