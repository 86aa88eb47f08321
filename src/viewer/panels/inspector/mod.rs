//! The inspector, which describes what is selected, and in Edit mode has a form for its fields.

mod actions;
mod form;
mod grid;

use std::sync::Arc;

use egui::{Align, Label, Layout, RichText, ScrollArea, Ui};

pub use self::form::Form;
use self::grid::PropertyGrid;
use super::thumbnails::Thumbnails;
use super::{PanelContext, theme, widgets};
use crate::analysis::describe::{self, InspectContext, many};
use crate::play::particles::EffectSource;
use crate::scene::property::RelationTarget;
use crate::scene::{Item, PropertySheet, QuadId, Topic, World};
use crate::support::text::{counted, grouped, printable};
use crate::viewer::request::{SelectRequest, SteerRequest};
use crate::viewer::selection::Selection;

const PICTURE_SIDE: f32 = 64.0;
const HEADING_HEIGHT: f32 = 18.0;
/// A longer heading is cut short, so that a long name cannot push the rows out of a low panel.
const LONGEST_HEADING: usize = 60;

/// What is worked out once for each selection, since a selection can hold every quad of a level.
struct SelectionDigest {
    items: Arc<[Item]>,
    group: Arc<[QuadId]>,
    members: Vec<Item>,
    summary: PropertySheet,
}

impl SelectionDigest {
    fn of(ui: &Ui, world: &World, Selection { items, group, .. }: &Selection) -> Arc<Self> {
        let id = egui::Id::unique("selection digest");
        let is_current = |kept: &Arc<Self>| Arc::ptr_eq(&kept.items, items) && Arc::ptr_eq(&kept.group, group);
        if let Some(kept) = ui.data(|data| data.get_temp(id)).filter(is_current) {
            return kept;
        }
        let members = many::members(world, items, group);
        let summary = many::summary(world, &members);
        let digest = Arc::new(Self { items: items.clone(), group: group.clone(), members, summary });
        ui.data_mut(|data| data.insert_temp(id, digest.clone()));
        digest
    }

    /// The item that is described in full. Quads may be selected along with it, as those of a problem are.
    fn subject(&self) -> Option<Item> {
        (self.items.len() == 1 || self.members.len() == 1).then(|| self.members[0])
    }

    fn heading(&self, world: &World) -> String {
        match self.subject() {
            Some(item) => describe::heading(world, item),
            None if self.items.is_empty() => format!("{} selected", counted(self.members.len(), "quad")),
            None => format!("{} selected", grouped(self.members.len())),
        }
    }
}

pub fn is_shown(panel: &PanelContext) -> bool {
    // A tool that adds things needs the floor that the inspector would cover.
    let is_adding = panel.workbench.adding_tool().is_some();
    panel.layout.shows_inspector && !panel.workbench.level.selection.is_empty() && !is_adding
}

pub fn show(ui: &mut Ui, panel: &mut PanelContext, form: &mut Form, thumbnails: &mut Thumbnails) {
    let Some(context) = panel.shown() else { return };
    let digest = SelectionDigest::of(ui, context.world, &panel.workbench.level.selection);
    header(ui, panel, context, &digest);

    // Each item opens at its top, where its identity is.
    let area = ScrollArea::vertical().id_salt("inspector").auto_shrink(false).min_scrolled_height(0.0);
    let area = if is_new(ui, digest.subject()) { area.vertical_scroll_offset(0.0) } else { area };
    area.show(ui, |ui| {
        let mut grid = PropertyGrid::new(ui);
        grid.follows_form = form.show(ui, panel, &grid, thumbnails);
        if let Some(item) = digest.subject() {
            if digest.members.len() > 1 {
                widgets::hint(ui, format!("{} selected", counted(digest.group.len(), "quad")));
            }
            actions::buttons(ui, panel, context, item);
            details(ui, panel, &mut grid, context, item, thumbnails);
        } else {
            for (topic, rows) in digest.summary.groups() {
                grid.group(ui, topic, |ui, grid| grid.rows(ui, rows));
            }
        }
        match grid.followed {
            // A volume lies around or beside what led to it, and is best seen from where the user is.
            Some(RelationTarget::Item(item @ Item::Volume(_))) => panel.ask(SelectRequest::Only(item)),
            Some(RelationTarget::Item(item)) => panel.fly_to(item),
            Some(RelationTarget::Line(place)) => panel.line_to_show = Some(place),
            None => {}
        }
    });
}

/// Whether the inspector described something else when it was last shown.
fn is_new(ui: &Ui, subject: Option<Item>) -> bool {
    let id = egui::Id::unique("inspected item");
    ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or_default(id), subject)) != subject
}

fn header(ui: &mut Ui, panel: &mut PanelContext, context: InspectContext, digest: &SelectionDigest) {
    let size = egui::vec2(ui.available_width(), widgets::ROW_HEIGHT);
    ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Min), |ui| {
        ui.spacing_mut().item_spacing.x = 1.0;
        if widgets::small_icon_button(ui, "x", "Select nothing").clicked() {
            panel.ask(SelectRequest::Nothing);
        }
        if widgets::small_icon_button(ui, "chevrons-right", "Fold the inspector").clicked() {
            panel.layout.shows_inspector = false;
        }
        if widgets::small_icon_button(ui, "crosshair", "Frame").clicked() {
            panel.ask(SteerRequest::FrameSelection);
        }
        if widgets::small_icon_button(ui, "copy", "Copy as text").clicked() {
            let clicked = panel.workbench.level.selection.clicked_point;
            ui.ctx().copy_text(many::as_text(context, &digest.members, clicked));
        }
        // The first line is level with the buttons, which are larger on a phone.
        let above = (ui.min_rect().height() - HEADING_HEIGHT) / 2.0;
        ui.with_layout(Layout::top_down(Align::Min), |ui| {
            let heading = grid::shortened(&printable(&digest.heading(context.world)), LONGEST_HEADING);
            ui.add_space(above);
            ui.add(Label::new(RichText::new(heading).size(15.0).color(theme::TEXT)).wrap());
        });
    });
}

fn details(
    ui: &mut Ui,
    panel: &mut PanelContext,
    grid: &mut PropertyGrid,
    context: InspectContext,
    item: Item,
    thumbnails: &mut Thumbnails,
) {
    let InspectContext { world, state, .. } = context;
    let sheet = describe::clicked_sheet(context, item, panel.workbench.level.selection.clicked_point);
    for (topic, rows) in sheet.groups() {
        grid.group(ui, topic, |ui, grid| {
            grid.rows(ui, rows);
            match (topic, item) {
                (Topic::Texture, Item::Quad(id)) => grid.widget_row(ui, "Image", |ui| {
                    let frame = ui.allocate_space(egui::Vec2::splat(PICTURE_SIDE)).1;
                    widgets::picture(
                        ui,
                        frame,
                        Some(thumbnails.of(ui.ctx(), world, state.repaints.texture_of(world, id))),
                    );
                }),
                (Topic::Animation, Item::Thing(id)) if !world[id].rig.acts.is_empty() => {
                    grid.widget_row(ui, "Choose", |ui| actions::animations(ui, panel, context, id));
                }
                (Topic::Effect, Item::Thing(id)) => {
                    if let Some(source) = EffectSource::of(world, state, id) {
                        grid.widget_row(ui, "Command", |ui| actions::commands(ui, panel, source));
                    }
                }
                _ => {}
            }
        });
    }
}
