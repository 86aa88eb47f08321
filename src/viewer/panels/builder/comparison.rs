//! What differs from an older build.

use egui::{RichText, Ui};
use glam::Vec3;

use super::{reading, visit};
use crate::analysis::aim::{self, Side};
use crate::analysis::diff::Diff;
use crate::analysis::part_diff::{PartDiff, PartDifference};
use crate::overlay::legend;
use crate::play::collision::Solids;
use crate::play::walker::Terrain;
use crate::scene::{Aabb, Item, QuadId, World};
use crate::support::text::{abridged, counted, grouped, printable};
use crate::viewer::panels::dialogs::Dialogs;
use crate::viewer::panels::{PanelContext, theme, widgets};
use crate::viewer::request::{Browse, WorkRequest};
use crate::viewer::tools::Differences;

const DIFFERENCES_SHOWN: usize = 100;

pub fn summary(ui: &mut Ui, panel: &mut PanelContext, dialogs: &mut Dialogs) {
    let tools = &panel.workbench.level.tools;
    match tools.comparison.as_ref().map(|comparison| &comparison.differences) {
        Some(Some(Differences { diff, .. })) => {
            let things = &diff.things;
            let quads = diff.added.len() + diff.removed.len() + diff.changed.len();
            let things = things.added.len() + things.removed.len() + things.moved.len() + things.changed.len();
            let others = diff.parts.iter().map(|part| part.differences.len()).sum();
            let totals = [(quads, "quad"), (things, "thing"), (others, "other")]
                .map(|(count, noun)| (if count > 0 { theme::TEXT } else { theme::MUTED }, counted(count, noun)));
            reading::totals(ui, totals);
        }
        _ if tools.is_comparing() => widgets::hint(ui, "Comparing…"),
        Some(None) => {
            ui.colored_label(theme::WARNING, "Not compared.");
            panel.button(ui, "Compare again", WorkRequest::CompareAgain);
        }
        None => {
            let button = |ui: &mut Ui, panel: &mut PanelContext| {
                if ui.button("From an older build…").clicked() {
                    dialogs.ask_for_path(Browse::Baseline, panel);
                }
            };
            widgets::split(ui, panel, button, |_, _| {});
        }
    }
}

pub fn list(ui: &mut Ui, panel: &mut PanelContext, world: &World) {
    let Some(comparison) = &panel.workbench.level.tools.comparison else { return };
    widgets::hint(ui, format!("Against {}", printable(&comparison.label)));
    let Some(Differences { diff, .. }) = &comparison.differences else { return };
    quad_rows(ui, panel, diff, &comparison.old, world);
    thing_rows(ui, panel, diff, &comparison.old, world);
    for part in diff.parts.iter().filter(|part| !part.differences.is_empty()) {
        part_rows(ui, panel, part);
    }
    widgets::hint(ui, printable(&format!("Not compared: {}.", abridged(diff.not_compared.iter(), 4))));
}

fn look_at(panel: &mut PanelContext, bounds: Aabb, side: Vec3, item: Option<Item>) {
    let Some(shown) = panel.shown() else { return };
    let terrain = Terrain { world: shown.world, solids: &Solids::new(shown.world, shown.state) };
    visit(panel, aim::at_bounds(terrain, bounds, Side::Best(side)), item, Vec::new());
}

fn quad_rows(ui: &mut Ui, panel: &mut PanelContext, diff: &Diff, old: &World, world: &World) {
    let changed: Vec<QuadId> = diff.changed.iter().map(|change| change.new).collect();
    let kinds = [
        ("added", legend::ADDED, &diff.added, world),
        ("removed", legend::REMOVED, &diff.removed, old),
        ("changed", legend::CHANGED, &changed, world),
    ];
    for (word, colour, quads, home) in kinds {
        let title = RichText::new(format!("Quads: {} {word}", grouped(quads.len()))).color(widgets::colour(colour));
        reading::fold(ui, word, title, false, |ui| {
            for &id in quads.iter().take(DIFFERENCES_SHOWN) {
                if widgets::row(ui, false, format!("Quad {id}"), &home[home[id].texture].name).clicked() {
                    let item = std::ptr::eq(home, world).then_some(Item::Quad(id));
                    look_at(panel, home[id].bounds(), home[id].plane.normal, item);
                }
            }
            widgets::rest_of(ui, quads.len(), DIFFERENCES_SHOWN);
        });
    }
}

fn thing_rows(ui: &mut Ui, panel: &mut PanelContext, Diff { things, .. }: &Diff, old: &World, world: &World) {
    let added = things.added.iter().map(|&id| ("added", world, id));
    let removed = things.removed.iter().map(|&id| ("removed", old, id));
    let moved = things.moved.iter().map(|pair| ("moved", world, pair.new));
    let changed = things.changed.iter().map(|pair| ("changed", world, pair.new));
    let all: Vec<_> = added.chain(removed).chain(moved).chain(changed).collect();
    for &(word, home, id) in all.iter().take(DIFFERENCES_SHOWN) {
        if widgets::row(ui, false, printable(&home[id].label), &format!("{} {word}", home[id].kind.name())).clicked() {
            look_at(panel, home[id].bounds, Vec3::ONE, std::ptr::eq(home, world).then_some(Item::Thing(id)));
        }
    }
    widgets::rest_of(ui, all.len(), DIFFERENCES_SHOWN);
}

fn part_rows(ui: &mut Ui, panel: &mut PanelContext, PartDiff { part, differences }: &PartDiff) {
    reading::fold(ui, part, RichText::new(format!("In {part}: {}", grouped(differences.len()))), false, |ui| {
        for PartDifference { verb, name, place } in differences.iter().take(DIFFERENCES_SHOWN) {
            if widgets::row(ui, false, printable(name), verb.name()).clicked()
                && let Some(place) = place
            {
                look_at(panel, *place, Vec3::ONE, None);
            }
        }
        widgets::rest_of(ui, differences.len(), DIFFERENCES_SHOWN);
    });
}
