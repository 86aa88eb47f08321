//! Counts what one level holds, under the names that the retail figures have.

use std::collections::HashSet;
use std::sync::Arc;

use glam::Vec3;

use super::retail;
use crate::formats::oni::digest::Counts;
use crate::formats::oni::environment::Environment;
use crate::formats::oni::flags::QuadFlags;
use crate::formats::oni::objects::{ACTIVE_AT_FIRST, Character, Details};
use crate::formats::oni::{InstanceFile, Level};
use crate::play::collision::Solids;
use crate::play::locate::volume_at;
use crate::play::routing::{LinkBlocker, VolumeLinks};
use crate::play::walker::Terrain;
use crate::play::{SavePoint, Simulation};
use crate::scene::{State, World};
use crate::script::Fault;

/// Where the game's compiler leaves a point that no quad uses.
const NOWHERE: f32 = -2_097_152.0;

pub fn of_file(counts: &mut Counts, file: &Arc<InstanceFile>) {
    let tagged = |tag| file.instances().filter(|instance| instance.is(tag)).count();
    counts.add("instances", file.instance_count());
    counts.add("placeholders", file.instance_count() - file.instances().count());
    counts.add("turret classes", tagged(b"TURR"));
    counts.add("character classes", tagged(b"ONCC"));
}

pub fn of_level(counts: &mut Counts, level: &Level) {
    of_environment(counts, &level.environment);
    counts.add("moving objects and door leaves", level.scenery.movers.len());
    counts.add("corpses", level.scenery.corpses.len());
    counts.add("levels with turrets", level.objects.iter().any(|object| matches!(object.details, Details::Turret(_))));
    for object in &level.objects {
        match &object.details {
            Details::Character(character) => {
                counts.add("players", character.flags & Character::PLAYER != 0);
                counts.add("characters at the start", character.flags & Character::ABSENT_AT_FIRST == 0);
            }
            Details::Door(door) => {
                let has_leaf = level.scenery.movers.iter().any(|leaf| leaf.door == u32::from(door.id));
                counts.add("doors", true);
                counts.add("doors without leaves", !has_leaf);
            }
            Details::Console(console) => {
                counts.add("consoles", true);
                counts.add("inactive consoles", console.flags & ACTIVE_AT_FIRST == 0);
            }
            Details::Patrol { steps, .. } => {
                counts.add("patrol paths", true);
                counts.add("patrol steps", steps.len());
            }
            Details::TriggerVolume(_) => counts.add("trigger volumes", true),
            Details::Turret(_) => counts.add("turrets", true),
            Details::Neutral { .. } => counts.add("talk settings", true),
            Details::PowerUp { .. } => counts.add("power-ups", true),
            _ => {}
        }
    }
}

fn of_environment(counts: &mut Counts, Environment { quads, points, octree, .. }: &Environment) {
    counts.add("quads", quads.len());
    counts.add("drawn quads", quads.iter().filter(|quad| !quad.flags().intersects(QuadFlags::UNDRAWN)).count());
    for flag in QuadFlags::all() {
        let count = quads.iter().filter(|quad| quad.flags().contains(flag)).count();
        counts.add(format!("quads with flag {:#x}", flag.bits()), count);
    }
    let listed: HashSet<u32> = octree.iter().flat_map(|octree| &octree.quad_list).copied().collect();
    let count = |is_ghost: bool, is_listed: bool| {
        let cases =
            quads.iter().zip(0..).map(|(quad, id)| [quad.flags().contains(QuadFlags::GHOST), listed.contains(&id)]);
        cases.filter(|&case| case == [is_ghost, is_listed]).count()
    };
    counts.add("ghosts in a leaf", count(true, true));
    counts.add("other quads in no leaf", count(false, false));
    counts.add("points that are nowhere", points.iter().filter(|point| point.to_array().contains(&NOWHERE)).count());
}

pub fn of_world(counts: &mut Counts, world: &World) {
    let state = State::stored(world);
    counts.add("levels with unreadable parts", world.load.losses > 0);
    counts.add("broken quads", world.broken.len());
    counts.add("breakable quads", world.quads.iter().filter(|quad| quad.flags.contains(QuadFlags::BREAKABLE)).count());
    counts.add("BNVs", world.volumes.all.len());
    counts.add("stair BNVs", world.volumes.all.iter().filter(|volume| volume.slope.is_some()).count());
    for link in VolumeLinks::new(world, &state).all() {
        counts.add("links", true);
        counts.add("blocked links", link.closure == Some(LinkBlocker::Blocked));
    }
    let terrain = Terrain { world, solids: &Solids::new(world, &state) };
    let landing = world.start.and_then(|feet| terrain.floor_below(feet + Vec3::Y, 2.0));
    counts.add(
        "players who land at the known start",
        landing.is_some_and(|feet| feet.distance(retail::START.into()) < 0.5),
    );
    counts.add(
        "known places in a BNV",
        retail::PLACES.iter().filter_map(|&place| volume_at(world, place.into())).count(),
    );
    of_scripts(counts, world);
}

fn of_scripts(counts: &mut Counts, world: &World) {
    if let Some(program) = world.scripts() {
        let faults = |fault| program.warnings.iter().filter(|warning| warning.fault == fault).count();
        counts.add("functions", program.functions.len());
        counts.add("unknown calls", faults(Fault::UnknownCall));
        counts.add("syntax errors", faults(Fault::Syntax));
    }
    for save_point in 0..=world.scripts().map_or(0, |program| program.last_save_point()) {
        let simulation = Simulation::new(world, SavePoint::At(save_point));
        let state = simulation.state();
        let outcome = simulation.outcome();
        let terrain = Terrain { world, solids: &Solids::new(world, state) };
        let stance = state.start(world).and_then(|feet| terrain.stance_below(feet + Vec3::Y, world.scale.far));
        counts.add("save points", true);
        counts.add("save points whose scripts do not end", outcome.is_some_and(|outcome| outcome.stopped.is_some()));
        counts.add("save points with nowhere for the player to stand", world.start.is_some() && stance.is_none());
    }
}
