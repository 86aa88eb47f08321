//! Scripts in time, on the built-in level with scripts and assets of the tests' own.

use std::f32::consts::FRAC_PI_2;
use std::sync::Arc;

use glam::{Quat, Vec3, Vec3Swizzles, vec3};
use proptest::prelude::*;

use super::kit::*;
use super::things::court;
use crate::demo::GameFiles;
use crate::formats::oni::Level;
use crate::formats::oni::film::{Buttons, Film, FilmKey};
use crate::formats::oni::subtitles::{NamedText, TextTable};
use crate::play::cutscene::bare;
use crate::play::cutscene::timeline::Timeline;
use crate::play::keys::KeyRecording;
use crate::play::{Fired, InputAction, Scenario, Simulation, StartConditions};
use crate::scene::repertoire::Gait;
use crate::scene::{ThingId, ThingKind, World};
use crate::script::MOST_TICKS;

const FILMED: Vec3 = vec3(-60.0, 0.0, -60.0);

/// It has the film `stroll`, which walks for a second, the animation `bow`, the portrait `face` and two texts.
fn stage() -> Level {
    let mut level = court().clone();
    level.images = vec![sample().images[0].clone(); level.images.len()];
    let keys = vec![FilmKey { tick: 0, buttons: Buttons::FORWARD | Buttons::WALK, mouse: 0.0 }];
    let facing = FRAC_PI_2;
    level.scenery.films.push(Film {
        name: "stroll".into(),
        position: FILMED,
        facing,
        aim: facing,
        ticks: 60,
        keys,
        ..Film::default()
    });
    let mut bow = (*level.classes.characters["keeper"].as_ref().unwrap().standing.clone().unwrap()).clone();
    bow.name = "bow".into();
    bow.role.kind = 200;
    bow.role.final_turn = FRAC_PI_2;
    level.played.animations.push(bow.into());
    let table =
        |name: &str, text: &str| TextTable { entries: vec![NamedText { name: name.into(), text: text.into() }] };
    level.played.subtitles = table("77_01", "Good evening.");
    level.played.messages = table("tip", "Press [r.MMMMMMMM]");
    level.classes.textures.insert(
        "face".into(),
        Arc::new(crate::formats::oni::texture::OniTexture { name: "face".into(), ..level.textures[0].clone() }),
    );
    level
}

fn world_with(scene: &str) -> Arc<World> {
    scripted(&stage(), &format!("func main {{ }}\nfunc scene {{\n{scene}\n}}"))
}

fn playing(function: &str) -> StartConditions {
    StartConditions { play: Some(function.into()), ..StartConditions::default() }
}

fn named(world: &World, name: &str) -> ThingId {
    world.things().find(|(_, thing)| thing.name.as_deref() == Some(name)).unwrap().0
}

fn feet_at(simulation: &mut Simulation, world: &World, who: ThingId, tick: u32) -> Vec3 {
    simulation.seek(world, tick);
    simulation.state().position(world, who, tick)
}

fn bare_play(script: &str) -> Timeline {
    bare::play(&program(script), &Scenario::default(), "scene")
}

fn listed(timeline: &Timeline) -> String {
    Vec::from_iter(timeline.events.iter().map(|event| format!("{} {}", event.tick, event.command))).join(", ")
}

#[test]
fn threads_pause_anywhere_and_run_oldest_first() {
    let cases = [
        (
            "func scene { fork b(1)\n dprint a\n sleep 1\n dprint c }\nfunc b(int n) { dprint n }",
            "0 dprint a, 1 dprint c, 1 dprint 1",
        ),
        (
            "func scene { var int n = 2\n dprint(n + slow(5)) }\nfunc int slow(int t) { sleep t\n return t }",
            "5 dprint 7",
        ),
        (
            "func scene { schedule dprint(x) repeat 2 every 0\n schedule dprint(y) at 9 }",
            "1 dprint x, 2 dprint x, 9 dprint y",
        ),
        (
            "func scene { cm_anim both a\n cm_wait\n playback_block 0 f\n fade_in }",
            "0 cm_anim both a, 119 cm_wait, 119 playback_block 0 f, 239 fade_in",
        ),
        ("func scene { fork late\n sleep 3\n lose\n dprint no }\nfunc late { sleep 2\n dprint no }", "3 lose"),
        ("func scene { if (chr_is_player(0)) dprint yes\n dprint end }", "0 chr_is_player 0, 0 dprint end"),
        ("var int n = 1;\nfunc main { n = 2\n scene\n n = 3 }\nfunc scene { dprint n }", "0 dprint 2"),
    ];
    for (script, events) in cases {
        assert_eq!(listed(&bare_play(script)), events);
    }
}

#[test]
fn a_play_that_never_ends_stops_at_a_limit_that_it_names() {
    let cases = [
        ("func scene { sleep 2000000000 }", "36,000 ticks"),
        ("func scene { schedule two repeat 0 every 1 }\nfunc two { dprint 1\n dprint 2 }", "36,000 ticks"),
        ("func main { more(0) }\nfunc more(int n) { fork more(n + 1) }\nfunc scene { }", "before the play"),
        ("func scene { fork scene }", "36,000 ticks"),
        ("func scene { fork scene\n fork scene }", "4,096 threads"),
        (
            "func scene { schedule tick repeat 0 every 1 }\nfunc tick { dprint 1\n dprint 2\n dprint 3 }",
            "100,000 statements",
        ),
    ];
    for (script, limit) in cases {
        let timeline = bare_play(script);
        assert!(timeline.ticks <= MOST_TICKS);
        assert_mentions(&timeline.warnings[0].message, &[limit]);
    }
}

#[test]
fn a_film_walks_a_character_by_its_gait_and_an_animation_turns_it() {
    let world = &world_with("playback_block keeper stroll\n sleep 20\n chr_animate keeper bow 30 5");
    let keeper = named(world, "keeper");
    let mut simulation = Simulation::new(world, playing("scene"));
    assert_eq!(feet_at(&mut simulation, world, keeper, 0).round(), FILMED);

    let repertoire = world.repertoire().unwrap();
    let walk = repertoire.animation(repertoire.gaits["keeper"].motions[&Gait::WALK[0]][0]).unwrap();
    let stride: f32 = walk.travel.iter().cycle().take(60).map(|step| step.y).sum();
    let end = feet_at(&mut simulation, world, keeper, 70);
    assert!(stride > 5.0 && end.abs_diff_eq(FILMED + Vec3::X * stride, 0.01), "{end}");

    simulation.seek(world, 200);
    let ahead = simulation.state().bodies[&keeper].root.transform_vector3(Vec3::Z);
    assert!(ahead.abs_diff_eq(Quat::from_rotation_y(2.0 * FRAC_PI_2) * Vec3::Z, 1e-3), "{ahead}");
    assert!(simulation.timeline(world).warnings.is_empty());
}

#[test]
fn a_name_in_a_variable_is_loaded_too() {
    let script = "func main { }\nfunc scene { act(bow, face) }\n\
        func act(string move, string who) { chr_animate keeper move\n cinematic_start(who, -1, -1, 1, 1, 0) }";
    let world = &scripted(&stage(), script);
    let simulation = Simulation::new(world, playing("scene"));
    assert!(simulation.timeline(world).warnings.is_empty() && simulation.screen().portraits.len() == 1);
    assert!(!world_with("").repertoire().unwrap().by_name.contains_key("bow"));
}

#[test]
fn what_is_missing_or_damaged_costs_itself_and_a_warning() {
    let mut level = stage();
    level.scenery.films.last_mut().unwrap().keys[0].mouse = f32::NAN;
    Arc::make_mut(level.played.animations.last_mut().unwrap()).travel[3].x = f32::INFINITY;
    let scene = "playback_block keeper stroll\n chr_animate_block keeper bow 50\n cm_interpolate nowhere 9\n cm_wait\n\
        message nothing\n door_open 77\n cm_orbit 1\n chr_teleport keeper 4\n ai2_movetoflag keeper 3";
    let world = &scripted(&level, &format!("func main {{ }}\nfunc scene {{\n{scene}\n}}"));
    assert_mentions(&world.load.warnings.join("\n"), &["FILM stroll", "the film is left out"]);
    let mut simulation = Simulation::new(world, playing("scene"));
    let timeline = simulation.timeline(world);
    let warnings = Vec::from_iter(timeline.warnings.iter().map(|warning| warning.message.clone())).join("\n");
    assert_mentions(
        &warnings,
        &[
            "no FILM stroll",
            "TRAM bow",
            "travel",
            "no OBAN nowhere",
            "no message nothing",
            "no door 77",
            "the player is not there",
        ],
    );
    assert_eq!((timeline.ticks, timeline.warnings.len()), (0, 6));
    let feet = feet_at(&mut simulation, world, named(world, "keeper"), 3000);
    assert!(feet.xz().distance(glam::vec2(-42.0, 0.0)) <= 3.0, "{feet}");
    assert!(crate::fuzzing::oni(&packed(&GameFiles::of(&level))));
}

fn packed(files: &GameFiles) -> Vec<u8> {
    packed_for_fuzzing([&files.level0.dat, &files.level0.raw, &files.level.dat, &files.level.raw])
}

#[test]
fn a_firing_plays_in_time_and_gives_the_camera_and_the_screen_back() {
    let world =
        &world_with("fade_out 0 0 0 0\n cm_interpolate tour 0\n sleep 100\n door_unlock 3\n door_open 3\n sleep 10");
    let door = world.things_with(ThingKind::Door, Some(3))[0];
    let mut simulation = Simulation::new(world, Scenario::default());
    simulation.seek(world, 1000);
    simulation.fire(world, Fired::Function("scene".into())).unwrap();
    assert_mentions(&simulation.firings()[0].differences[0].words, &["is unlocked"]);
    assert_eq!(simulation.setup(world).state(world)[door].is_locked, Some(false));
    let mut seen_at = |tick| {
        simulation.seek(world, tick);
        let own = simulation.state()[door];
        (
            own.is_locked == Some(true),
            own.animation.opening,
            simulation.camera(world).is_some(),
            simulation.screen().fade,
        )
    };
    assert_eq!(seen_at(1099), (true, 0, true, 1.0));
    assert_eq!(seen_at(1105), (false, 5, true, 1.0));
    assert_eq!(seen_at(1200), (false, 50, false, 0.0));
    assert_eq!(seen_at(1340), (false, 60, false, 0.0));
    assert_eq!(seen_at(9000), (false, 0, false, 0.0));
    assert_eq!(seen_at(999), (true, 0, false, 0.0));
    simulation.seek(world, 9000);
    assert_eq!(simulation.next_stir(world), None, "the window could not sleep");
}

#[test]
fn a_setup_and_a_jump_leave_doors_as_the_firings_did_in_time() {
    let cases = [
        ("door_open 1\n sleep 60\n door_jam 1", ""),
        ("door_open 1\n door_jam 1\n sleep 60\n door_unjam 1", ""),
        ("sleep 60\n door_open 1\n door_jam 1\n door_unlock 1", "door_lock 1"),
        ("door_open 1\n door_jam 1", "sleep 5\n door_unjam 1"),
    ];
    for ((first, second), frame) in cases.into_iter().zip([50, 0, 50, 0]) {
        let world =
            &scripted(&stage(), &format!("func main {{ }}\nfunc first {{ {first} }}\nfunc second {{ {second} }}"));
        let door = world.things_with(ThingKind::Door, Some(1))[0];
        let mut simulation = Simulation::new(world, Scenario::default());
        for function in ["first", "second"] {
            simulation.fire(world, Fired::Function(function.into())).unwrap();
            simulation.seek(world, simulation.tick() + 500);
        }
        let reading = |state: &crate::scene::State| (state[door].animation.opening, state[door].is_locked);
        let live = reading(simulation.state());
        let of_setup = reading(&simulation.setup(world).state(world));
        simulation.restart_at(world, 0);
        assert_eq!((live.0, of_setup, reading(simulation.state())), (frame, live, live), "{first}");
    }
}

#[test]
fn a_set_up_that_names_a_missing_animation_starts_nothing() {
    let script = "func main { obj_create 2\n env_setanim 2 nowhere\n scene }\nfunc scene { env_setanim_block 2 tour }";
    let world = &scripted(&stage(), script);
    assert_eq!(listed(&Simulation::new(world, playing("scene")).timeline(world)), "0 env_setanim_block 2 tour");
}

#[test]
fn patrols_are_walked_and_any_tick_of_them_is_reached() {
    let world = &built_in();
    let walker = named(world, "lamplighter");
    let start = StartConditions { walks_patrols: true, ..StartConditions::default() };
    let mut simulation = Simulation::new(world, start);
    let flags = world.things_with(ThingKind::Flag, None).iter().map(|&flag| world[flag].position);
    let way = Vec::from_iter((0..400).map(|step| feet_at(&mut simulation, world, walker, step * 8)));
    assert_eq!(flags.filter(|flag| way.iter().any(|feet| feet.distance(*flag) < 5.0)).count(), 4);
    let motion = simulation.state().bodies[&walker].motion;
    assert_eq!(world.repertoire().unwrap().animation(motion).unwrap().role.kind, Gait::WALK[0].0);

    let round = 2 * MOST_TICKS;
    for tick in [round + 800, 59_000 * round + 800, 3 * round + 800] {
        assert_eq!(feet_at(&mut simulation, world, walker, tick), way[100]);
    }
    assert!(feet_at(&mut simulation, world, walker, u32::MAX).is_finite());
}

#[test]
fn a_walker_has_the_players_body_and_leaves_it_as_it_was() {
    let world = &built_in();
    let player = world.player().unwrap();
    let mut simulation = Simulation::new(world, Scenario::default());
    let before = (simulation.state()[player].exists, simulation.state().position(world, player, 0));
    simulation.place_player(world, vec3(-90.0, 0.0, 60.0), false);
    for (keys, gait) in [("0:w:20", Gait::RUN[0]), ("0:wc:20", Gait::CREEP[0]), ("0::20", Gait::STAND)] {
        for input in keys.parse::<KeyRecording>().unwrap().inputs() {
            simulation.step(world);
            simulation.walk(world, input, false);
        }
        let body = &simulation.state().bodies[&player];
        assert_eq!(world.repertoire().unwrap().animation(body.motion).unwrap().role.kind, gait.0);
        assert!(simulation.player().unwrap().walker.feet.abs_diff_eq(body.root.translation.into(), 1e-3));
        assert!(simulation.has_walked_body() && body.root.transform_vector3(Vec3::Z).z < -0.99);
    }
    simulation.push(world, InputAction::RemovePlayer);
    assert_eq!((simulation.state()[player].exists, simulation.state().position(world, player, 60)), before);
}

#[test]
fn the_screen_is_drawn_over_the_picture() {
    let scene = "letterbox 1\n sleep 60\n cinematic_start(face, 200, 200, 4, 4, 0)\n sleep 10\n fade_out 0 1 0 10\n\
        sleep 10\n sound_dialog_play c77_01keeper\n message tip";
    let world = &world_with(scene);
    let mut studio = Studio::new(world, [256, 192]);
    let mut shoot = |options: &str| studio.shoot(&format!("--play scene --camera 0,20,80,0,0 {options}"));
    let plain = shoot("--time 60 --no-screen");
    let framed = shoot("--time 60");
    for (row, is_black) in [(0, true), (29, true), (30, false), (161, false), (162, true), (191, true)] {
        assert_eq!(framed[(200, row)], if is_black { [0, 0, 0, 255].into() } else { plain[(200, row)] }, "row {row}");
    }
    let portrait = *world[world[GREY].frames[0]].top().get_pixel(0, 0);
    assert!(framed[(30, 96)] == portrait && framed[(2, 96)] == plain[(2, 96)] && framed[(58, 96)] == plain[(58, 96)]);
    assert_colour(shoot("--time 75")[(200, 5)], [0, 128, 0], 1, "half a fade over a bar");

    let faded = shoot("--time 80");
    let rows_with = |wanted: fn(&[u8; 4]) -> bool| {
        let rows = faded.enumerate_pixels().filter(|(.., pixel)| wanted(&pixel.0)).map(|(_, row, _)| row);
        rows.clone().min().unwrap()..=rows.max().unwrap()
    };
    assert_eq!(faded[(30, 96)].0, [0, 255, 0, 255]);
    assert!(rows_with(|&[red, _, blue, _]| red > 200 && blue > 200).contains(&176));
    assert!(*rows_with(|&[red, _, blue, _]| red > 200 && blue < 110).end() < 162);
}

/// Random commands, with a pause after some. Several of them name what the level lacks.
fn random_scene(random: &mut fastrand::Rng, lines: usize) -> String {
    const COMMANDS: [&str; 28] = [
        "sleep #",
        "sleep #",
        "sleep #",
        "sleep 400",
        "playback @ stroll",
        "playback_block @ stroll interp #",
        "chr_animate @ bow # #",
        "chr_animate_block @ bow",
        "chr_envanim @ tour",
        "chr_envanim_stop @",
        "chr_delete @",
        "ai2_spawn @",
        "ai2_dopath @ round_the_pond",
        "ai2_movetoflag @ 3 setfacing",
        "ai2_setmovementmode @ run",
        "chr_teleport @ 4",
        "door_open 1",
        "door_close 1",
        "door_jam 1",
        "door_unjam 1",
        "cm_interpolate_block tour #",
        "cm_orbit #",
        "fade_out 1 0 0 #",
        "begin_cutscene",
        "end_cutscene",
        "sound_dialog_play_block c77_01",
        "gl_fog_start_changeto .5 #",
        "obj_create 1 3",
    ];
    let line = |_| {
        let who = ["keeper", "lamplighter", "porter", "0", "nobody"][random.usize(..5)];
        let command = COMMANDS[random.usize(..COMMANDS.len())];
        format!("{}\n", command.replace('@', who).replace('#', &random.u8(..90).to_string()))
    };
    (0..lines).map(line).collect()
}

proptest! {
    #![proptest_config(seeded(8))]

    #[test]
    fn a_tick_of_a_play_is_the_same_however_it_is_reached(seed: u64, is_fired: bool) {
        let mut random = fastrand::Rng::with_seed(seed);
        let [scene, beside, later] = [50, 30, 20].map(|lines| random_scene(&mut random, lines));
        let script = format!("func main {{ }}\nfunc scene {{ fork beside\n{scene} }}\nfunc beside {{ {beside} }}\nfunc later {{ {later} }}");
        let world = &scripted(&stage(), &script);
        let start = if is_fired { StartConditions::default() } else { playing("scene") };
        let seen = |simulation: &Simulation| {
            let cues = simulation.sound_cues().clone();
            (simulation.state().clone(), simulation.camera(world), simulation.screen(), cues, Vec::from_iter(simulation.running_lines()))
        };

        let mut live = Simulation::new(world, start.clone());
        let door = world.things_with(ThingKind::Door, Some(1))[0];
        let mut played = Vec::new();
        for tick in 0..3000 {
            match tick {
                5 if is_fired => live.push(world, InputAction::Fire(Fired::Function("scene".into()))),
                1300 => live.push(world, InputAction::Fire(Fired::Function("later".into()))),
                700 | 1900 => live.push(world, InputAction::Swing { door, opens: random.bool() }),
                _ => {}
            }
            played.extend((random.u8(..100) == 0).then(|| (tick, seen(&live))));
            live.step(world);
        }
        prop_assert!(played.len() > 10 && played.iter().any(|(_, (state, ..))| !state.bodies.is_empty()));
        let mut sought = Simulation::replaying(world, start, live.past_inputs().to_vec());
        random.shuffle(&mut played);
        for (tick, expected) in played {
            for simulation in [&mut live, &mut sought] {
                simulation.seek(world, tick);
                prop_assert!(seen(simulation) == expected, "at tick {}", tick);
            }
        }
    }
}
