//! Time, doors, firings and the player, on the built-in level with scripts of the tests' own.

use std::sync::Arc;

use glam::{Vec3, vec3};
use proptest::prelude::*;

use super::kit::*;
use super::things::court;
use crate::formats::oni::animation::AnimationFlags;
use crate::formats::oni::objects::{Details, TriggerVolume};
use crate::play::keys::KeyRecording;
use crate::play::{Doors, Fired, InputAction, Scenario, Simulation, StartConditions};
use crate::scene::{ThingId, ThingKind, World};

const OPEN: u32 = 50;
/// West of here is door 1, and north of `BEFORE_THE_HALL` is the trigger volume.
const BEFORE_THE_DOOR: Vec3 = vec3(-90.0, 0.0, 3.0);
const BEFORE_THE_HALL: Vec3 = vec3(0.0, 0.0, -125.0);

/// The movers play once, and `change` edits the trigger volume.
fn level(script: &str, change: impl Fn(&mut TriggerVolume)) -> Arc<World> {
    let mut level = court().clone();
    level.images = vec![sample().images[0].clone(); level.images.len()];
    for mover in level.scenery.movers.iter_mut().filter(|mover| mover.door == 0) {
        Arc::make_mut(mover.animation.as_mut().unwrap()).flags.remove(AnimationFlags::LOOP);
    }
    for object in &mut level.objects {
        if let Details::TriggerVolume(volume) = &mut object.details {
            change(volume);
        }
    }
    scripted(&level, script)
}

fn door(world: &World, id: u32) -> ThingId {
    world.things_with(ThingKind::Door, Some(id))[0]
}

fn call(function: &str) -> InputAction {
    InputAction::Fire(Fired::Function(function.into()))
}

fn wait(simulation: &mut Simulation, world: &World, ticks: u32) {
    simulation.seek(world, simulation.tick() + ticks);
}

fn walk(simulation: &mut Simulation, world: &World, keys: &str) {
    for input in keys.parse::<KeyRecording>().unwrap().inputs() {
        simulation.step(world);
        simulation.walk(world, input, true);
    }
}

fn last_card(simulation: &Simulation) -> String {
    let differences = &simulation.firings().last().unwrap().differences;
    differences.iter().map(|difference| difference.words.as_str()).collect::<Vec<_>>().join("\n")
}

#[test]
fn a_door_does_what_it_was_last_told_by_hand_script_or_option() {
    let world = &level("func main { }\nfunc open { door_open 1 }\nfunc shut { door_close 1 }", |_| {});
    let door = door(world, 1);
    let is_baked = |simulation: &Simulation| !simulation.state().hidden.contains(world[door].baked[0].index());
    for doors in [None, Some(Doors::Frame(0))] {
        let mut simulation = Simulation::new(world, StartConditions { doors, ..Default::default() });
        for opens in [true, false] {
            simulation.push(world, InputAction::Swing { door, opens });
            wait(&mut simulation, world, 100);
            assert_eq!(is_baked(&simulation), !opens);
        }
        simulation.push(world, call("open"));
        assert_mentions(&last_card(&simulation), &["opens"]);
        wait(&mut simulation, world, 20);
        assert_eq!(simulation.state()[door].animation.opening, 20);
        assert_eq!(simulation.setup(world).state(world)[door].animation.opening, 0, "it will shut again");

        simulation.set_start(world, StartConditions { doors: Some(Doors::Frame(7)), ..Default::default() });
        assert_eq!(simulation.state()[door].animation.opening, 7);
        simulation.push(world, call("shut"));
        wait(&mut simulation, world, 8);
        assert!(is_baked(&simulation) && last_card(&simulation).contains("shuts"));
        assert!(is_baked(&simulation.setup(world).simulation(world)));
    }
}

#[test]
fn walking_past_leaves_a_door_as_it_was() {
    let plain = level("func main { }", |_| {});
    let jammed = level("func main { door_open 1\n door_jam 1 }", |_| {});
    let cases = [
        (&plain, None, false, 0),
        (&plain, None, true, OPEN),
        (&plain, Some(Doors::Open), false, OPEN),
        (&jammed, None, false, OPEN),
    ];
    for (world, doors, is_opened_by_hand, rest) in cases {
        let door = door(world, 1);
        let mut simulation = Simulation::new(world, StartConditions { doors, ..Default::default() });
        if is_opened_by_hand {
            simulation.push(world, InputAction::Swing { door, opens: true });
        }
        simulation.place_player(world, BEFORE_THE_DOOR, true);
        walk(&mut simulation, world, "90:w:50,90::50");
        assert_eq!(simulation.state()[door].animation.opening, OPEN);
        walk(&mut simulation, world, "90:w:50,90::60");
        assert!(simulation.player().unwrap().walker.feet.x < -170.0);
        assert_eq!(simulation.state()[door].animation.opening, rest);
    }
}

#[test]
fn an_animation_plays_from_the_tick_at_which_it_is_fired() {
    let world = &level("func main { obj_create 1 2\n env_anim 1 }\nfunc lift { env_anim 2 }", |_| {});
    let lift = thing_labelled(world, ThingKind::Mover, "lift");
    let mut simulation = Simulation::new(world, Scenario::default());
    simulation.seek(world, 5000);
    simulation.push(world, call("lift"));
    let mut height_at = |tick| {
        simulation.seek(world, tick);
        simulation.state().position(world, lift, tick).y.round()
    };
    // It rises by 52 between its frames 90 and 390, and is down again at 780.
    assert_eq!([5000, 5240, 5400, 6000, 5240, 240].map(&mut height_at), [0.0, 26.0, 52.0, 0.0, 26.0, 0.0]);

    let played_at_load = thing_labelled(world, ThingKind::Mover, "armillary");
    assert!(simulation.state()[played_at_load].animation.has_played);
}

#[test]
fn a_trigger_volume_fires_for_a_walker_if_it_is_on_and_admits_the_player() {
    let script = "func main { }\nfunc enter_hall(string who) { door_lock 1 }\nfunc leave(string who) { door_unlock 1 }";
    let there_and_back_twice = |change: &dyn Fn(&mut TriggerVolume)| {
        let world = &level(script, change);
        let mut simulation = Simulation::new(world, Scenario::default());
        simulation.place_player(world, BEFORE_THE_HALL, true);
        walk(&mut simulation, world, "0:w:35,180:w:35,0:w:35,180:w:35");
        let letter = |fired: &Fired| if matches!(fired, Fired::Entry(_)) { 'E' } else { 'X' };
        let letters: String = simulation.firings().iter().map(|firing| letter(&firing.fired)).collect();
        (letters, simulation.state()[door(world, 1)].is_locked == Some(true))
    };
    assert_eq!(there_and_back_twice(&|_| {}), ("EE".into(), true));
    assert_eq!(there_and_back_twice(&|volume| volume.flags = TriggerVolume::OFF), (String::new(), false));
    assert_eq!(there_and_back_twice(&|volume| volume.teams = 0b100), (String::new(), false));
    let enters_once = |volume: &mut TriggerVolume| {
        volume.scripts[2] = "leave".into();
        volume.flags = 1;
    };
    assert_eq!(there_and_back_twice(&enters_once), ("EXX".into(), false));
}

#[test]
fn a_parent_volume_that_runs_once_does_so_for_all_its_children_together() {
    let mut draft = rooms(&[[0, 0]], &[]);
    for id in 1..=3 {
        let parent = if id == 1 { 0 } else { 1 };
        let entry = if id == 1 { "toll" } else { "" };
        let scripts = [entry.into(), String::new(), String::new()];
        let volume = TriggerVolume { id, parent, scripts, flags: 1, size: Vec3::ONE, ..TriggerVolume::default() };
        draft.add_object(Vec3::ZERO, 0.0, Details::TriggerVolume(volume));
    }
    let script = "func main { }\nfunc toll(string who) { env_show 1 0 }";
    let world = &scripted(&draft.finish().unwrap(), script);
    let mut simulation = Simulation::new(world, Scenario::default());
    for id in [2, 3, 1] {
        simulation.push(world, InputAction::Fire(Fired::Entry(world.things_with(ThingKind::Volume, Some(id))[0])));
        assert_eq!(simulation.outcome().unwrap().records.len(), 1, "after volume {id}");
    }
}

#[test]
fn a_restart_takes_along_what_was_done_and_a_seek_does_not() {
    let world = &built_in();
    let door = door(world, 3);
    let mut simulation = Simulation::new(world, Scenario::default());
    simulation.seek(world, 900);
    simulation.push(world, call("store_opened"));
    simulation.push(world, InputAction::Swing { door, opens: true });
    let door_at =
        |simulation: &Simulation| (simulation.state()[door].is_locked, simulation.state()[door].animation.opening);
    simulation.seek(world, 899);
    assert_eq!(door_at(&simulation), (Some(true), 0));
    simulation.seek(world, 910);
    assert_eq!(door_at(&simulation), (Some(false), 10));
    simulation.restart_at(world, 0);
    assert_eq!(door_at(&simulation), (Some(false), OPEN));
    simulation.undo_firing(world);
    assert_eq!(door_at(&simulation), (Some(true), OPEN));
}

proptest! {
    #![proptest_config(seeded(3))]

    /// The run is long enough to leave snapshots.
    #[test]
    fn a_tick_is_the_same_whether_it_was_played_sought_or_replayed(seed: u64) {
        let world = &built_in();
        let mut random = fastrand::Rng::with_seed(seed);
        let start = StartConditions { walks_patrols: true, ..Default::default() };
        let seen = |simulation: &Simulation| {
            (simulation.state().clone(), simulation.player().map(|player| player.walker.feet), simulation.firings().len())
        };
        let mut live = Simulation::new(world, start.clone());
        let mut played = Vec::new();
        live.place_player(world, BEFORE_THE_DOOR, true);
        for _ in 0..40 {
            match random.u8(..6) {
                0 => live.push(world, call(["festival", "store_opened", "beam_broken"][random.usize(..3)])),
                1 => live.push(world, InputAction::Swing { door: door(world, random.u32(1..=3)), opens: random.bool() }),
                2 => live.place_player(world, [BEFORE_THE_DOOR, BEFORE_THE_HALL][random.usize(..2)], true),
                _ => {}
            }
            walk(&mut live, world, &format!("{}:w:{}", 90 * random.u8(..2), random.u8(20..60)));
            wait(&mut live, world, random.u32(1..30));
            played.push((live.tick(), seen(&live)));
            live.step(world);
        }
        let mut replayed = Simulation::replaying(world, start, live.past_inputs().to_vec());
        prop_assert!(live.past_inputs().len() > 1100);
        random.shuffle(&mut played);
        for (tick, expected) in played {
            for simulation in [&mut live, &mut replayed] {
                simulation.seek(world, tick);
                prop_assert!(seen(simulation) == expected, "at tick {}", tick);
            }
        }
    }
}
