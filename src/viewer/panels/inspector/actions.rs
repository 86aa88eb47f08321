//! The buttons that do something with the inspected item.

use egui::{Button, Ui};

use crate::analysis::describe::InspectContext;
use crate::formats::oni::particle::{ParticleEvent, ParticleVerb};
use crate::play::Fired;
use crate::play::particles::EffectSource;
use crate::scene::{Item, QuadId, ThingId, World};
use crate::support::text::{counted, printable};
use crate::view::query::{Query, QueryField};
use crate::viewer::panels::PanelContext;
use crate::viewer::request::{Request, SelectRequest, SteerRequest};

/// Shows a line of buttons, unless the item has none.
pub fn buttons(ui: &mut Ui, panel: &mut PanelContext, context: InspectContext, item: Item) {
    let actions = match item {
        Item::Quad(id) => of_quad(context.world, id),
        Item::Thing(id) => of_thing(panel, context, id),
        Item::Volume(_) | Item::Tile(_) => Vec::new(),
    };
    if !actions.is_empty() {
        ui.horizontal_wrapped(|ui| {
            for ItemAction { label, tip, request } in actions {
                panel.button(ui, label, request).on_hover_text(tip);
            }
        });
    }
}

struct ItemAction {
    label: &'static str,
    tip: &'static str,
    request: Request,
}

fn action(label: &'static str, tip: &'static str, request: impl Into<Request>) -> ItemAction {
    ItemAction { label, tip, request: request.into() }
}

fn of_quad(world: &World, id: QuadId) -> Vec<ItemAction> {
    let mut actions = Vec::new();
    if let Some(name) = world[world[id].texture].real_name() {
        let request = SelectRequest::Matches(Query::term(QueryField::Texture, name));
        actions.push(action("Same texture", "Select every quad with this texture", request));
    }
    if let Some(object) = world[id].object {
        let request = SelectRequest::Matches(Query::term(QueryField::Object, object));
        actions.push(action("Same object", "Select every quad with this object id", request));
    }
    actions
}

fn of_thing(panel: &PanelContext, context: InspectContext, id: ThingId) -> Vec<ItemAction> {
    let InspectContext { world, state, simulation, .. } = context;
    let thing = &world[id];
    let mut actions = Vec::new();
    if thing.open_frame().is_some() {
        let open = if state[id].is_locked == Some(true) { "Open anyway" } else { "Open it" };
        let label = if simulation.is_opening(id) { "Shut it" } else { open };
        actions.push(action(label, "Play the door's animation", Request::Swing(id)));
    }
    if thing.can_be_fired() {
        actions.push(action("Fire", "Set it off, and show what it changes", Request::Fire(Fired::Thing(id))));
    }
    if let Some(index) = world.viewpoints.iter().position(|viewpoint| viewpoint.ride == Some(id)) {
        actions.push(action("Ride", "Look through this camera as it moves", SteerRequest::UseViewpoint(index)));
    }
    if let Some(index) = thing.leads_to().and_then(|name| panel.workbench.loader.catalog.find(name)) {
        actions.push(action("Follow", "Open the field that it leads to", Request::OpenListed(index)));
    }
    actions
}

/// Shows a button for each animation that a model can play.
pub fn animations(ui: &mut Ui, panel: &mut PanelContext, context: InspectContext, id: ThingId) {
    let world = context.world;
    let playing = context.playing(id);
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = egui::Vec2::splat(3.0);
        for (&clip, act) in world[id].rig.acts.iter().zip(0..) {
            let button = Button::new(printable(&world[clip].name)).selected(playing == Some(clip));
            let tip = format!("Play this animation, of {}", counted(world[clip].frames as usize, "frame"));
            if ui.add(button).on_hover_text(tip).clicked() {
                panel.ask(Request::Act { thing: id, act });
                panel.modes.animates = true;
            }
        }
    });
}

/// Shows a button for each event of a particle's class, and for each other command.
pub fn commands(ui: &mut Ui, panel: &mut PanelContext, source: EffectSource) {
    // Every step runs `update`, and only the creation of a particle should run `create`.
    let is_a_command = |event: &ParticleEvent| !matches!(event, ParticleEvent::Update | ParticleEvent::Create);
    let events = source.library[source.class].stored.events().filter(is_a_command).map(ParticleVerb::Run);
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = egui::Vec2::splat(3.0);
        for verb in events.chain([ParticleVerb::Create, ParticleVerb::Kill, ParticleVerb::Reset]) {
            let tip = match verb {
                ParticleVerb::Run(event) => format!("Run the event {} of its newest particle", event.name()),
                ParticleVerb::Create => "Create another particle".into(),
                ParticleVerb::Kill => "Kill its newest particle".into(),
                ParticleVerb::Reset => "Kill its newest particle, and start as the level does".into(),
            };
            if ui.button(verb.to_string()).on_hover_text(tip).clicked() {
                panel.ask(Request::Command { particle: source.thing, verb });
                panel.modes.animates = true;
            }
        }
    });
}
