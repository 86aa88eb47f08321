//! The inspector, which describes what is selected.

use egui::collapsing_header::CollapsingState;
use egui::{Label, RichText, Ui};

use super::thumbnails::Thumbnails;
use super::{PanelContext, theme, widgets};
use crate::analysis::describe;
use crate::analysis::relations::{self, Relation, RelationTarget};
use crate::play::Fired;
use crate::scene::{Item, Property};
use crate::support::text::{counted, printable};
use crate::view::query::{Query, QueryField};
use crate::viewer::request::{Request, SelectRequest, SteerRequest};

const NAME_WIDTH: f32 = 64.0;
const PICTURE_SIDE: f32 = 72.0;
/// A list with at most this many rows starts unfolded.
const OPEN_UP_TO: usize = 8;
const MOST_ROWS: usize = 2000;
const MOST_LISTED: usize = 100;

pub fn is_shown(panel: &PanelContext) -> bool {
    panel.layout.shows_inspector && !panel.workbench.level.selection.is_empty()
}

pub fn show(ui: &mut Ui, panel: &mut PanelContext, thumbnails: &mut Thumbnails) {
    let Some(context) = panel.shown() else { return };
    let selection = &panel.workbench.level.selection;
    let title = match (selection.item(), selection.items.len()) {
        (Some(item), 1) => printable(&describe::title(context.world, item)),
        (_, 0) => counted(selection.group.len(), "quad"),
        (_, count) => format!("{count} selected"),
    };
    let buttons = |ui: &mut Ui, panel: &mut PanelContext| {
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
            ui.ctx().copy_text(as_text(context, &selection.items));
        }
    };
    widgets::split(ui, panel, buttons, |ui, _| {
        ui.add(Label::new(RichText::new(title).heading()).truncate());
    });
    widgets::scrolled(ui, u8::MAX, |ui| {
        if selection.group.len() > 1 {
            widgets::hint(ui, format!("{} selected", counted(selection.group.len(), "quad")));
        }
        if selection.items.len() > 1 {
            for &item in selection.items.iter().take(MOST_LISTED) {
                panel.link(
                    ui,
                    &Relation { words: describe::title(context.world, item), to: Some(RelationTarget::Item(item)) },
                );
            }
        } else if let Some(item) = selection.item() {
            details(ui, panel, context, item, thumbnails);
        }
    });
}

fn as_text(context: describe::InspectContext, items: &[Item]) -> String {
    let entry = |&item: &Item| {
        [describe::title(context.world, item)]
            .into_iter()
            .chain(Property::outline(&describe::everything(context, item)))
    };
    items.iter().flat_map(entry).collect::<Vec<_>>().join("\n")
}

fn details(
    ui: &mut Ui,
    panel: &mut PanelContext,
    context: describe::InspectContext,
    target: Item,
    thumbnails: &mut Thumbnails,
) {
    let world = context.world;
    ui.horizontal_top(|ui| {
        if let Item::Quad(id) = target
            && world[world[id].texture].real_name().is_some()
        {
            let frame = ui.allocate_space(egui::Vec2::splat(PICTURE_SIDE)).1;
            widgets::picture(
                ui,
                frame,
                Some(thumbnails.of(ui.ctx(), world, context.state.repaints.texture_of(world, id))),
            );
        }
        ui.vertical(|ui| ui.horizontal_wrapped(|ui| actions(ui, panel, context, target)));
    });
    ui.spacing_mut().item_spacing.y = 1.0;
    ui.spacing_mut().interact_size.y = 16.0;
    for group in relations::of(context, target) {
        let header = egui::CollapsingHeader::new(RichText::new(group.title).color(theme::MUTED));
        header.default_open(group.relations.len() <= OPEN_UP_TO).show(ui, |ui| {
            for relation in &group.relations {
                panel.link(ui, relation);
            }
        });
    }
    property_rows(ui, &describe::properties(context, target), true);
}

fn actions(
    ui: &mut Ui,
    panel: &mut PanelContext,
    describe::InspectContext { world, state, simulation, .. }: describe::InspectContext,
    target: Item,
) {
    match target {
        Item::Quad(id) => {
            if let Some(volume) = world.volume_of(id) {
                panel.button(ui, &format!("BNV {volume}"), SelectRequest::Only(Item::Volume(volume)));
            }
            if let Some(name) = world[world[id].texture].real_name() {
                panel.button(ui, "Same texture", SelectRequest::Matches(Query::term(QueryField::Texture, name)));
            }
            if let Some(object) = world[id].object {
                panel.button(ui, "Same object", SelectRequest::Matches(Query::term(QueryField::Object, object)));
            }
        }
        Item::Thing(id) => {
            let thing = &world[id];
            if thing.open_frame().is_some() {
                let open = if state[id].is_locked == Some(true) { "Open anyway" } else { "Open it" };
                panel.button(ui, if simulation.is_opening(id) { "Shut it" } else { open }, Request::Swing(id));
            }
            if thing.can_be_fired() {
                panel.button(ui, "Fire", Request::Fire(Fired::Thing(id))).on_hover_text("Show what it changes");
            }
            if let Some(index) = world.viewpoints.iter().position(|viewpoint| viewpoint.ride == Some(id)) {
                panel.button(ui, "Ride", SteerRequest::UseViewpoint(index));
            }
            let playing = state[id].animation.act.or(thing.rig.joints.first().and_then(|root| Some(root.motion?.clip)));
            for (&clip, act) in thing.rig.acts.iter().zip(0..) {
                let button = egui::Button::new(printable(&world[clip].name)).selected(playing == Some(clip));
                if ui
                    .add(button)
                    .on_hover_text(format!("Play this animation, of {}", counted(world[clip].frames as usize, "frame")))
                    .clicked()
                {
                    panel.ask(Request::Act { thing: id, act });
                    panel.modes.animates = true;
                }
            }
            if let Some(index) = world[id].leads_to().and_then(|name| panel.workbench.loader.catalog.find(name)) {
                panel.button(ui, "Follow", Request::OpenListed(index));
            }
        }
        Item::Tile(_) => {}
        Item::Volume(id) => {
            for portal in world[id].portals.iter().take(12) {
                panel.button(ui, &format!("To {}", portal.beyond), SelectRequest::Only(Item::Volume(portal.beyond)));
            }
        }
    }
}

fn property_rows(ui: &mut Ui, rows: &[Property], is_top: bool) {
    for (index, row) in rows.iter().enumerate().take(MOST_ROWS) {
        if row.children.is_empty() {
            ui.horizontal(|ui| property_line(ui, row));
        } else {
            let id = ui.make_persistent_id((index, &row.name));
            CollapsingState::load_with_default_open(ui.ctx(), id, is_top && row.children.len() <= OPEN_UP_TO)
                .show_header(ui, |ui| property_line(ui, row))
                .body(|ui| property_rows(ui, &row.children, false));
        }
    }
    if rows.len() > MOST_ROWS {
        widgets::hint(ui, format!("and {} more; Copy has them all", rows.len() - MOST_ROWS));
    }
}

fn property_line(ui: &mut Ui, row: &Property) {
    let name = ui.label(RichText::new(printable(&row.name)).color(theme::MUTED));
    if row.name.len() > 1 {
        ui.add_space((NAME_WIDTH - name.rect.width()).max(0.0));
    }
    if let Some(colour) = row.swatch {
        widgets::swatch(ui, colour);
    }
    ui.add(Label::new(RichText::new(printable(&row.value)).monospace()).wrap());
}
