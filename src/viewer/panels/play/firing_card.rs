//! The card that says what the last firing changed. It is over the picture, whichever tab is open.

use egui::{Button, Label, RichText, Ui};

use crate::analysis::relations::{Relation, RelationTarget};
use crate::play::Simulation;
use crate::play::changes::StateDifference;
use crate::scene::{Item, World};
use crate::support::text::printable;
use crate::viewer::panels::{PanelContext, theme, widgets};
use crate::viewer::request::{CutsceneRequest, Request};

const DIFFERENCES_SHOWN: usize = 100;
const THINGS_SHOWN: usize = 24;
const WIDEST: f32 = 340.0;
/// The list takes at most this share of the window's shorter side.
const HEIGHT_SHARE: f32 = 0.3;

pub fn show(ui: &mut Ui, panel: &mut PanelContext) {
    let firings = panel.workbench.simulation().map_or(&[][..], Simulation::firings);
    let Some((firing, world)) = firings.last().zip(panel.world()) else { return };
    // Each firing has its own fold, so folding one does not hide the next.
    let fold = ui.make_persistent_id(("folded", firings.len(), &firing.title));
    // On a phone the list would hide where the player is going.
    let starts_folded = panel.screen.is_phone() && panel.workbench.level.controller.walk().is_some();
    let is_folded = ui.data(|data| data.get_temp(fold)).unwrap_or(starts_folded);
    ui.set_width(ui.available_width().min(WIDEST));
    let buttons = |ui: &mut Ui, panel: &mut PanelContext| {
        let (icon, label) =
            if is_folded { ("chevron-down", "Show the changes") } else { ("chevron-up", "Fold the changes") };
        if widgets::small_icon_button(ui, icon, label).clicked() {
            ui.data_mut(|data| data.insert_temp(fold, !is_folded));
        }
        if panel.workbench.level.controller.recorded_simulation().is_none() {
            panel.button(ui, "Undo", Request::UndoFiring);
            if widgets::small_icon_button(ui, "align-left", "Show or hide the timeline").clicked() {
                panel.ask(CutsceneRequest::ToggleTimeline);
            }
        }
    };
    widgets::split(ui, panel, buttons, |ui, _| {
        let earlier = if firings.len() > 1 { format!(" (firing {})", firings.len()) } else { String::new() };
        ui.add(Label::new(format!("Fired {}{earlier}", printable(&firing.title))).wrap());
    });
    if is_folded {
        return;
    }
    if firing.differences.is_empty() {
        return widgets::hint(ui, "Nothing that can be seen has changed.");
    }
    // Without a least height, the list would be held to the size that the card had before.
    let height = ui.ctx().content_rect().size().min_elem() * HEIGHT_SHARE;
    egui::ScrollArea::vertical().min_scrolled_height(height).max_height(height).show(ui, |ui| {
        ui.spacing_mut().interact_size.y = 16.0;
        for difference in firing.differences.iter().take(DIFFERENCES_SHOWN) {
            row(ui, panel, world, difference);
        }
        widgets::rest_of(ui, firing.differences.len(), DIFFERENCES_SHOWN);
    });
}

/// A change to one item is a link to it. A change to several has a link to each, by its id.
fn row(ui: &mut Ui, panel: &mut PanelContext, world: &World, StateDifference { items, words }: &StateDifference) {
    if items.len() < 2 {
        return panel
            .link(ui, &Relation { words: words.clone(), to: items.first().copied().map(RelationTarget::Item) });
    }
    ui.add(Label::new(printable(words)).wrap());
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 9.0;
        ui.add_space(10.0);
        for &item in items.iter().take(THINGS_SHOWN) {
            let Item::Thing(id) = item else { continue };
            let name = world[id].id_in_scripts().map_or_else(|| world.key_of(id).to_string(), |id| format!("id {id}"));
            let link = Button::new(RichText::new(name).color(theme::LINK)).frame(false);
            if ui.add(link).on_hover_cursor(egui::CursorIcon::PointingHand).clicked() {
                panel.fly_to(item);
            }
        }
        widgets::rest_of(ui, items.len(), THINGS_SHOWN);
    });
}
