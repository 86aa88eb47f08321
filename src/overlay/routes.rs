//! Patrol paths, and who triggers what.

use std::collections::{BTreeSet, HashSet};

use glam::Vec3;

use super::canvas::{OverlayCanvas, OverlayLayer};
use super::ink::Ink;
use super::legend::{PROBLEM, SELECTION, SWITCHES_OFF, SWITCHES_ON};
use crate::play::patrols::BlockedLeg;
use crate::scene::thing::{EventAction, Route, ThingData};
use crate::scene::{Aabb, Item, Rgb, ThingId, ThingKind, World};
use crate::view::Show;
use crate::view::input::FrameInput;
use crate::visibility::VisibleSet;

/// Wires need a limit, because one event can switch every door of a level, and every door can have such an event.
const MOST_WIRES: usize = 5000;

pub fn draw(canvas: &mut OverlayCanvas, input: FrameInput, VisibleSet { posed, .. }: &VisibleSet) {
    let FrameInput { world, view, annotations, .. } = input;
    let through_selection = paths_through(world, &annotations.selection);
    for &path in through_selection.iter().filter(|&&path| !annotations.selection.contains(&Item::Thing(path))) {
        draw_route(canvas, input, path, world[path].colour, OverlayLayer::OnTop);
    }
    let mut wires_left = MOST_WIRES;
    let is_on = view.display.show.contains(Show::ROUTES);
    let shows_objects = view.display.show.contains(Show::OBJECTS);
    if !is_on && !shows_objects {
        return;
    }
    for (id, thing) in world.things().filter(|&(id, _)| posed.includes(id)) {
        draw_route(canvas, input, id, thing.colour, OverlayLayer::ShowsThrough);
        if is_on {
            draw_way_to_patrol(canvas, input, id, OverlayLayer::ShowsThrough);
            for &target in thing.targets().iter().filter(|&&target| posed.includes(target)) {
                let ink = Ink::new(OverlayLayer::ShowsThrough, thing.colour, 170);
                canvas.hairline(ink, [id, target].map(|end| world[end].bounds.centre()));
            }
            wires_left -= draw_wires(canvas, input, id, wires_left, |target| posed.includes(target));
        }
    }
}

/// The paths that have a step with one of the flags among these items.
pub fn paths_through(world: &World, items: &[Item]) -> BTreeSet<ThingId> {
    let flag_of = |item: &Item| match *item {
        Item::Thing(id) if world[id].kind == ThingKind::Flag => world[id].id,
        _ => None,
    };
    let flags: HashSet<u32> = items.iter().filter_map(flag_of).collect();
    let passes = |&path: &ThingId| {
        let ThingData::Path { steps, .. } = &world[path].data else { return false };
        steps.iter().filter_map(|step| step.flag).any(|flag| flags.contains(&flag.into()))
    };
    let paths = if flags.is_empty() { &[] } else { world.things_with(ThingKind::Path, None) };
    paths.iter().copied().filter(passes).collect()
}

pub fn draw_selected(canvas: &mut OverlayCanvas, input: FrameInput, id: ThingId) {
    let world = input.world;
    let state = input.state();
    draw_route(canvas, input, id, SELECTION, OverlayLayer::OnTop);
    if let Some(path) = state[id].patrol {
        draw_route(canvas, input, path, world[path].colour, OverlayLayer::OnTop);
    }
    let mut wires_left = MOST_WIRES - draw_wires(canvas, input, id, MOST_WIRES, |_| true);
    for (other, thing) in world.things() {
        if other == id || state[other].patrol == Some(id) {
            draw_way_to_patrol(canvas, input, other, OverlayLayer::OnTop);
        }
        for &target in thing.targets().iter().filter(|&&target| other == id || target == id) {
            canvas.arrow(OverlayLayer::OnTop, [other, target].map(|end| world[end].bounds.centre()), thing.colour);
        }
        if other != id && thing.events().any(|event| event.switches(&world[id])) {
            wires_left -= draw_wires(canvas, input, other, wires_left, |target| target == id);
        }
    }
}

fn draw_route(canvas: &mut OverlayCanvas, input: FrameInput, id: ThingId, colour: Rgb, layer: OverlayLayer) {
    let thing = &input.world[id];
    let Some((route, course)) = thing.route().zip(input.simulation.course_of(input.world, id)) else { return };
    if !canvas.projection.may_see(Aabb::around(course.points.iter().copied()).grown(4.0)) {
        return;
    }
    let blocked = input.simulation.patrols(input.world).get(id).map_or(&[][..], |patrol| &patrol.blocked);
    let lifted = |leg: &BlockedLeg| leg.ends.map(|end| end + Route::LIFT);
    let bits = bytemuck::cast::<[Vec3; 2], [u32; 6]>;
    let is_blocked: HashSet<[u32; 6]> = blocked.iter().map(lifted).map(bits).collect();
    canvas.standing_for(Item::Thing(id), |canvas| {
        for leg in course.legs().filter(|&leg| !is_blocked.contains(&bits(leg))) {
            canvas.arrow(layer, leg, colour);
        }
        // Blocked legs go straight through walls, so they are drawn on top.
        for leg in blocked {
            canvas.arrow(OverlayLayer::OnTop, lifted(leg), PROBLEM);
        }
        if let Some(leg) = blocked.first() {
            canvas.label(leg.failure.at + Route::LIFT * 5.0, format!("{} is blocked", thing.label), PROBLEM, layer);
        }
        for (index, (&point, number)) in route.points.iter().zip(thing.route_step_numbers()).enumerate() {
            let text = if index == 0 { format!("{} {number}", thing.label) } else { number.to_string() };
            canvas.label(point + Route::LIFT * 2.0, text, colour, layer);
        }
    });
}

/// Draws a line from a character to the start of its patrol.
fn draw_way_to_patrol(
    canvas: &mut OverlayCanvas,
    FrameInput { world, simulation, .. }: FrameInput,
    id: ThingId,
    layer: OverlayLayer,
) {
    let state = simulation.state();
    let Some(path) = state[id].patrol.map(|path| &world[path]) else { return };
    let Some(&first) = path.route().and_then(|route| route.points.first()) else { return };
    let ends = [state.position(world, id, simulation.tick()), first].map(|end| end + Route::LIFT);
    if simulation.patrols(world).barred.contains_key(&id) {
        canvas.arrow(OverlayLayer::OnTop, ends, PROBLEM);
    } else {
        canvas.bold(layer, ends, path.colour, 130);
    }
}

/// Draws an arrow to each thing that this one switches, and returns how many were drawn. The arrows pass through walls,
/// as the game's wiring does.
fn draw_wires(
    canvas: &mut OverlayCanvas,
    FrameInput { world, .. }: FrameInput,
    id: ThingId,
    most: usize,
    is_wanted: impl Fn(ThingId) -> bool,
) -> usize {
    let centre = |id: ThingId| -> Vec3 { world[id].bounds.centre() };
    let wires = world[id].events().flat_map(|event| world.targets_of(event).iter().map(move |&target| (event, target)));
    let mut count = 0;
    for (event, target) in wires.take(MOST_WIRES).filter(|&(_, target)| target != id && is_wanted(target)).take(most) {
        // Switching a door on locks it, so a door's colours are the other way round.
        let enables = matches!(event.action, EventAction::Switch { kind, on, .. } if on != (kind == ThingKind::Door));
        let colour = if enables { SWITCHES_ON } else { SWITCHES_OFF };
        canvas.arrow(OverlayLayer::OnTop, [centre(id), centre(target)], colour);
        canvas.standing_for(Item::Thing(id), |canvas| {
            canvas.label(centre(id).lerp(centre(target), 0.6), event.words(), colour, OverlayLayer::OnTop);
        });
        count += 1;
    }
    count
}
