//! What frames cost, and when the next is due.

use super::*;
use crate::frame::Pace;
use crate::tests::culling::ALLOCATIONS;

/// It flies until it is out of the room, so nothing bounds its reach.
const COMET: &str = r#"
    [launcher]
    emitters = [{ class = "comet", flags = "ON_AT_FIRST", rate = ["steady", [10.0]], speed = 60.0 }]
    [comet]
    flags = "HAS_VELOCITY"
    texture = "WHITE"
    on.update = [{ do = "move" }, { do = "die_beyond", with = [2, 70.0] }]
"#;

fn frames_of(classes: &str, class: &str, position: Vec3, options: &str) -> TestFrames {
    let mut draft = room(classes);
    place(&mut draft, class, position);
    let world = world(draft);
    let view = view(&world, options);
    let mut frames = settled(&world, &view);
    frames.update(&view, Pace::Live);
    frames
}

#[test]
fn only_effects_that_may_be_seen_are_stepped() {
    for (position, options, stepped) in [
        (Vec3::ZERO, AT_THE_MIDDLE, 1),
        (Vec3::ZERO, "--camera 0,0,50,180,0", 0),
        (Vec3::Z * -120.0, AT_THE_MIDDLE, 0),
        (Vec3::ZERO, "--camera 0,0,50,0,0 --hide kind:particle", 0),
    ] {
        let mut frames = frames_of(JET, "jet", position, options);
        let counts = frames.frame().counts();
        assert_eq!((counts.effects, counts.particles), (stepped, 10 * stepped), "{position} {options}");
        assert_eq!(frames.ticks_until_change().is_some(), stepped > 0);
    }
}

#[test]
fn the_window_sleeps_until_a_particle_changes_the_picture() {
    let lamps = r#"
        [lamp]
        texture = "WHITE"
        [blinker]
        texture = "WHITE"
        variables = [["phase", 0.0]]
        on.update = [
            { do = "loop", to = ["phase"], with = [0.0, 9.99, 1.0] },
            { do = "on_if_over", with = [2, "phase", 7.005] },
            { do = "hide" },
        ]
        on.create = [{ do = "switch_off", with = [2] }]
        [candle]
        texture = "WHITE"
        scale = [1.0, 2.0]
    "#;
    let wait = |classes, class, position| frames_of(classes, class, position, AT_THE_MIDDLE).ticks_until_change();
    assert_eq!(wait(lamps, "lamp", Vec3::ZERO), None);
    assert_eq!(wait(lamps, "candle", Vec3::ZERO), Some(1));
    let mut blinker = frames_of(lamps, "blinker", Vec3::ZERO, AT_THE_MIDDLE);
    assert_eq!(blinker.ticks_until_change(), Some(122));
    let before = ALLOCATIONS.get();
    assert_eq!((blinker.ticks_until_change(), ALLOCATIONS.get() - before), (Some(122), 0));
    // A comet is launched on tick 301, and takes 34 more to rise into view. Behind the wall it never does.
    assert_eq!(wait(COMET, "launcher", Vec3::Y * -55.0), Some(335));
    assert_eq!(wait(COMET, "launcher", vec3(0.0, -55.0, -90.0)), Some(1200));
}

#[test]
fn a_live_frame_shows_a_stand_in_until_a_late_effect_has_caught_up() {
    let dense = JET.replace("speed = 60.0", "copies = 5, speed = [10.0, 60.0]");
    let world = with_one(&dense, "jet", "func main { }");
    let late = view(&world, "--camera 0,0,50,0,0 --time 12000");
    let mut frames = TestFrames::new(&world, crate::visibility::Effort::THOROUGH);
    frames.update(&late, Pace::Live);
    assert!(frames.builder.is_settling() && frames.frame().counts().particles == 50);
    while frames.builder.is_settling() {
        frames.update(&late, Pace::Live);
    }
    assert_eq!(frames.frame().visible.particles, settled(&world, &late).frame().visible.particles);
}

/// It also writes the benchmark's scene, in which five fountains of smoke, drops and leaves fill the built-in hall.
#[test]
fn five_thousand_particles_take_one_draw_and_a_steady_frame_allocates_nothing() {
    let mut level = crate::tests::things::empty_court();
    let emitter = |class: &str, copies: u32, speed: f32| {
        let aim = r#"offset = ["sphere", [0.0, 9.0]], direction = ["cone", [25.0, 0.0]]"#;
        format!(
            r#"{{ class = "{class}", flags = "ON_AT_FIRST", copies = {copies}, rate = ["steady", [0.0]], {aim}, speed = {speed:?} }}"#
        )
    };
    let emitters = [emitter("smoke", 1, 2.0), emitter("drop", 6, 34.0), emitter("leaf", 1, 6.0)].join(", ");
    let mut draft = room(&format!("[geyser]\nemitters = [{emitters}]"));
    for x in [-32.0, -16.0, 0.0, 16.0, 32.0] {
        place(&mut draft, "geyser", vec3(x, 24.0, -225.0));
    }
    let geysers = draft.finish().unwrap();
    level.particles.classes.extend(geysers.particles.classes);
    level.objects.extend(geysers.objects.into_iter().map(|mut object| {
        object.id += 1000;
        object
    }));
    if let Some(folder) = std::env::var_os("CROWD_FOLDER").map(std::path::PathBuf::from) {
        write_files(&level, &folder.join("particles"));
    }
    let world = load(&level);
    let mut studio = Studio::new(&world, [64, 36]);
    let draw_calls = ["--hide kind:particle", ""].map(|more| {
        studio.shoot(&format!("--camera 0,18,-145,0,0 {more}"));
        studio.stats.draw_calls
    });
    assert!(studio.stats.counts.particles >= 5000 && draw_calls[1] <= draw_calls[0] + 2, "{:?}", studio.stats);

    let mut view = view(&world, "--camera 0,18,-145,0,0 --time 100");
    let mut frames = settled(&world, &view);
    let mut play = |ticks: u32| {
        for _ in 0..ticks {
            view.time.tick += 1;
            frames.update(&view, Pace::Live);
            assert_eq!(frames.ticks_until_change(), Some(1));
        }
    };
    play(3);
    let before = ALLOCATIONS.get();
    play(20);
    assert_eq!(ALLOCATIONS.get() - before, 0);
}
