//! Where things are, and what exists, once a level's scripts have started it.

use std::sync::Arc;

use glam::{Vec3, vec3};

use super::kit::*;
use super::things::{court, furnished};
use crate::demo::draft::Draft;
use crate::formats::oni::film::Film;
use crate::formats::oni::objects::{Character, Details, Door, TriggerVolume};
use crate::formats::oni::scenery::Extra;
use crate::play::{Fired, SavePoint, Scenario, Simulation, start};
use crate::scene::{State, ThingId, ThingKind, World};

const FILMED: Vec3 = vec3(200.0, 0.0, 40.0);
const SAVED: Vec3 = vec3(270.0, 0.0, 110.0);

fn person(name: &str, on_spawn: &str) -> Details {
    let mut scripts: [String; 8] = Default::default();
    scripts[0] = on_spawn.into();
    Details::Character(
        Character { name: name.into(), flags: Character::ABSENT_AT_FIRST, scripts, ..Default::default() }.into(),
    )
}

/// Two sealed rooms. The player is in the first; the second has a film's start, a flag, and a volume that calls `enter`.
fn two_rooms() -> Draft {
    let mut draft = rooms(&[[0, 0], [1, 0]], &[]);
    let scripts = ["enter".into(), String::new(), String::new()];
    let volume = TriggerVolume { name: "saver".into(), scripts, size: vec3(20.0, 30.0, 20.0), ..Default::default() };
    draft.add_object(SAVED - vec3(10.0, -3.0, 10.0), 0.0, Details::TriggerVolume(volume));
    draft.add_object(FILMED, 180.0, Details::Flag { bgra: [255; 4], id: 1, note: String::new() });
    draft.scenery.films.push(Film { name: "Intro".into(), position: FILMED, ..Film::default() });
    for _ in 0..2 {
        draft.add_object(Vec3::ONE, 0.0, Details::Door(Door { id: 1, ..Door::default() }));
        draft.add_object(vec3(30.0, 0.0, 30.0), 0.0, person("thug", "thug_comes"));
    }
    draft
}

fn with_script(script: &str) -> Arc<World> {
    scripted(&two_rooms().finish().unwrap(), script)
}

fn state_at(world: &World, save_point: u32) -> State {
    Simulation::new(world, SavePoint::At(save_point)).into_state()
}

fn each<T>(world: &World, kind: ThingKind, read: impl Fn(ThingId) -> T) -> Vec<T> {
    world.things_with(kind, None).iter().copied().map(read).collect()
}

#[test]
fn the_player_stands_at_the_save_point_or_the_film_whichever_is_later() {
    let own = room_bounds([0, 0]).centre().with_y(0.0);
    let cases = [
        ("", own),
        ("restore_game", SAVED),
        ("playback 0 Intro", FILMED),
        ("playback player Intro", FILMED),
        ("playback 0 Intro fromhere", own),
        ("playback 0 Intro\n restore_game", SAVED),
        ("restore_game\n playback 0 Intro", FILMED),
        ("restore_game\n playback 0 Missing", SAVED),
    ];
    for (calls, feet) in cases {
        let world = with_script(&format!(
            "func enter {{ save }}\nfunc save {{ save_game 1 }}\nfunc main {{\n if (save_point eq 1) {{\n {calls}\n }}\n}}"
        ));
        assert!(state_at(&world, 1).start(&world).unwrap().abs_diff_eq(feet, 0.01), "{calls}");
        assert_eq!(state_at(&world, 0).start(&world), Some(own), "{calls}");
        let eye = view(&world, "--save-point 1").camera.position;
        assert!(eye.abs_diff_eq(feet + Vec3::Y * 18.0, 0.01), "{calls}: {eye}");
    }
}

#[test]
fn a_film_turns_a_character_and_a_teleport_does_not() {
    for (call, way) in [("chr_teleport 0 1", Vec3::X), ("playback 0 Intro", Vec3::Z)] {
        let world = with_script(&format!("func main {{ {call} }}"));
        let camera = start::camera(&world, &state_at(&world, 0));
        assert!(camera.position.abs_diff_eq(FILMED.with_y(18.0), 0.01) && camera.forward().dot(way) > 0.999, "{call}");
    }
}

#[test]
fn a_spawn_makes_the_first_of_a_name_and_runs_its_function() {
    let cases = [("", [false, false]), ("ai2_spawn thug", [true, false]), ("ai2_spawnall", [true, true])];
    for (call, exist) in cases {
        let world = with_script(&format!(
            "func thug_comes(string who) {{ if (who eq \"thug\") {{ door_lock 1 }} }}\nfunc main {{ {call} }}"
        ));
        let state = state_at(&world, 0);
        assert_eq!(each(&world, ThingKind::Character, |id| state[id].exists)[1..], exist, "{call}");
        assert_eq!(each(&world, ThingKind::Door, |id| state[id].is_locked), [Some(exist[0]); 2], "{call}");
    }
}

#[test]
fn opening_takes_the_first_door_of_an_id_and_65535_is_every_door() {
    let world = with_script("func main {\n door_open 1\n door_jam 1\n door_lock 65535\n}");
    let state = state_at(&world, 0);
    let doors = each(&world, ThingKind::Door, |id| (state[id].animation.opening > 0, state[id].is_locked));
    assert_eq!(doors, [(true, Some(true)), (false, Some(true))]);
}

#[test]
fn the_player_sets_off_what_is_fired_and_other_answers_are_assumed() {
    let world = with_script(
        "func enter(string who) { if (chr_is_player(who) eq 1) { door_lock 1 } }\n\
         func main { if (did_kill_griffen() eq 1) { ai2_spawn thug }\n if (trigvolume_count(30) eq 2) { door_jam 1 } }",
    );
    let door = world.things_with(ThingKind::Door, None)[0];
    let thug = thing_labelled(&world, ThingKind::Character, "thug");
    let mut simulation = Simulation::new(&world, Scenario::default());
    simulation.fire(&world, Fired::Thing(world.things_with(ThingKind::Volume, None)[0])).unwrap();
    let state = simulation.state();
    let questions = &simulation.outcome().unwrap().questions;
    let asked: Vec<_> = questions.iter().map(|asked| (asked.text.clone(), asked.answer)).collect();
    assert_eq!(asked, [("did_kill_griffen".into(), 0), ("trigvolume_count(30)".into(), 0)]);
    assert_eq!((state[door].is_locked, state[door].is_jammed, state[thug].exists), (Some(true), false, false));

    let assuming = view(&world, "--assume did_kill_griffen --assume 'trigvolume_count(30)=2'");
    let state = Simulation::new(&world, assuming.scenario()).into_state();
    assert!(state[door].is_jammed && state[thug].exists);
    assert_eq!(view(&world, &assuming.to_string()), assuming);
}

#[test]
fn what_scripts_create_has_a_body() {
    let mut level = furnished();
    level.scenery.extras.push(Extra {
        name: "actor".into(),
        id: 1001,
        flag: 1,
        class_name: "keeper".into(),
        class: None,
    });
    let world = scripted(
        &level,
        "func main {\n chr_create 1001\n powerup_spawn hypo 1\n}\nfunc never { powerup_spawn hypo 2 }",
    );
    let state = state_at(&world, 0);
    let flag = &world[world.things_with(ThingKind::Flag, Some(1))[0]];
    let made = world.things().filter(|(_, thing)| {
        thing.object_id().is_none() && matches!(thing.kind, ThingKind::Character | ThingKind::PowerUp)
    });
    let made: Vec<_> = made
        .map(|(id, thing)| (state[id].exists, thing.position == flag.position, thing.rig.parts.is_empty()))
        .collect();
    assert_eq!(made, [(true, true, false), (true, true, false), (false, false, false)]);
}

#[test]
fn a_console_command_without_an_id_acts_on_all() {
    let mut level = furnished();
    let console = level.objects.iter().find(|object| matches!(object.details, Details::Console(_))).unwrap().clone();
    level.objects.push(crate::formats::oni::objects::Object { id: 999, ..console });
    let world = scripted(&level, "func main { console_deactivate }");
    let state = state_at(&world, 0);
    assert_eq!(each(&world, ThingKind::Console, |id| state[id].is_active), [Some(false); 2]);
}

#[test]
fn an_object_rests_where_its_animation_ends_and_a_new_one_is_fresh() {
    let mut draft = two_rooms();
    let mut mover = court().scenery.movers.iter().find(|mover| mover.door == 0).unwrap().clone();
    let slide = |name: &str, far: f32| {
        let mut animation = (**mover.animation.as_ref().unwrap()).clone();
        animation.name = name.into();
        animation.flags = Default::default();
        animation.frames = 11;
        animation.keys = [0, 10]
            .map(|frame| crate::formats::oni::animation::RigidKey {
                frame,
                position: Vec3::X * far * frame as f32 / 10.0,
                rotation: Default::default(),
            })
            .into();
        Arc::new(animation)
    };
    let [near, far] = [slide("near", 100.0), slide("far", 300.0)];
    mover.script_id = 1;
    mover.animation = Some(near);
    mover.meshes = Vec::new();
    draft.scenery.movers.push(mover);
    draft.scenery.free_animations.push(far);
    let level = draft.finish().unwrap();
    let cases = [
        ("obj_create 1", 0.0),
        ("obj_create 1\n env_anim 1", 100.0),
        ("obj_create 1\n env_setanim 1 far\n env_anim 1", 300.0),
        ("env_setanim 1 far\n obj_create 1", 0.0),
        ("obj_create 1\n env_setanim 1 far\n obj_kill 1\n obj_create 1", 0.0),
    ];
    for (calls, x) in cases {
        let world = scripted(&level, &format!("func main {{\n {calls}\n}}"));
        let pose = state_at(&world, 0).posed(&world, world.things_with(ThingKind::Mover, None)[0], 0);
        assert!((pose[0].translation.x - x).abs() < 0.01, "{calls}: {}", pose[0].translation);
    }
}

#[test]
fn no_body_is_drawn_around_the_eye() {
    let world = built_in();
    let keeper = &world[thing_labelled(&world, ThingKind::Character, "keeper")];
    let mut studio = Studio::new(&world, [96, 54]);
    for (offset, is_drawn) in [(Vec3::Y * 18.0, false), (Vec3::Y * 10.0, false), (vec3(0.0, 30.0, 0.0), true)] {
        let Vec3 { x, y, z } = keeper.position + offset;
        let [with, without] =
            ["", "--hide name:keeper"].map(|more| studio.shoot(&format!("--camera={x},{y},{z},0,-80 {more}")));
        assert_eq!(differing_pixels(&with, &without) > 0, is_drawn, "{offset}");
    }
}

#[test]
fn a_thing_without_its_class_has_a_marker_by_default() {
    let mut draft = rooms(&[[0, 0]], &[]);
    draft.add_object(vec3(80.0, 0.0, 70.0), 0.0, person("thug", ""));
    let mut studio = Studio::new(&world(draft), [96, 54]);
    let [with, without] =
        ["", "--hide kind:character"].map(|more| studio.shoot(&format!("--camera 80,10,120,0,0 {more}")));
    assert!(differing_pixels(&with, &without) > 20);
}

#[test]
fn a_player_who_saved_at_a_console_stands_on_the_floor_by_it() {
    let world = built_in();
    let feet = state_at(&world, 1).start(&world).unwrap();
    let console = &world[world.things_with(ThingKind::Console, None)[0]];
    assert!(feet.y == 0.0 && feet.distance(console.position) < 20.0, "{feet}");
}
