//! Camera paths: their motion and their files.

use glam::Vec3;
use proptest::prelude::*;

use super::kit::*;
use crate::scene::{Camera, ThingKind};
use crate::view::path::{CameraPath, Keyframe, TakePlayer, TakeTime};

/// As the release that brought paths wrote it. Every later one must read it whole.
const VERSION_1: &str = include_str!("../../tests/data/path-v1.toml");
/// It has every kind of input, and was recorded in the built-in level.
const VERSION_2: &str = include_str!("../../tests/data/path-v2.toml");

#[test]
fn version_2_opens_whole_and_is_written_the_same() {
    let path = CameraPath::parse(VERSION_2.as_bytes()).unwrap();
    assert_eq!(path.to_text(), VERSION_2);
    assert_eq!([0, 1].map(|take| path.take(take).inputs.len()), [84, 36]);
    assert_eq!(path.warnings_for(&built_in()), [""; 0]);
    assert_mentions(&path.warnings_for(&load(&sample()))[0], &["lacks", "door:65"]);
}

#[test]
fn the_level_keeps_step_with_a_path_that_is_retimed_or_cut() {
    let world = built_in();
    let door = world.things_with(ThingKind::Door, Some(1))[0];
    let mut path = CameraPath::parse(VERSION_2.as_bytes()).unwrap();
    let opening_at = |path: &CameraPath, tick| {
        let mut player = TakePlayer::default();
        player.seek(&world, path, tick);
        player.simulation().unwrap().state()[door].animation.opening
    };
    let halfway = opening_at(&path, 40.0);
    assert!(opening_at(&path, 0.0) == 0 && (10..40).contains(&halfway) && opening_at(&path, 100.0) == 50, "{halfway}");
    path.retime(2, 150);
    assert_eq!(opening_at(&path, 50.0), halfway);
    assert_eq!(path.time_at(160.0), Some(TakeTime { take: 0, tick: 400 }));
    for _ in 0..3 {
        path.remove(0);
    }
    assert_eq!(path.time_at(215.0), Some(TakeTime { take: 0, tick: 5 }));
    assert!(!path.to_text().contains("--save-point"), "the first take is gone with its keyframes");
}

#[test]
fn time_runs_in_the_keyframes_before_a_recording_and_they_show_none_of_it() {
    let world = built_in();
    let door = world.things_with(ThingKind::Door, Some(1))[0];
    let text = r#"
        version = 2
        keyframes = [{ tick = 0, camera = [0, 0, 0, 0, 0] }, { tick = 360, camera = [0, 0, 0, 0, 0], take = 1, time = 60 }]
        takes = [{ inputs = [{ time = 70, open = "door:63" }] }]
    "#;
    let path = CameraPath::parse(text.as_bytes()).unwrap();
    let mut player = TakePlayer::default();
    for (tick, time, opening) in [(0.0, 0, 0), (100.0, 100, 0), (359.0, 359, 0), (360.0, 60, 0), (380.0, 80, 10)] {
        player.seek(&world, &path, tick);
        let simulation = player.simulation().unwrap();
        assert_eq!((simulation.tick(), simulation.state()[door].animation.opening), (time, opening));
    }
}

#[test]
fn each_option_of_a_film_replaces_only_its_own_part_of_a_take() {
    let world = built_in();
    let path = CameraPath::parse(VERSION_2.as_bytes()).unwrap();
    let start = |options: &str| view(&world, options).time.start();
    let cases = [
        (0.0, "--assume did_kill_griffen", "--save-point 1 --assume did_kill_griffen"),
        (150.0, "--save-point 2", "--save-point 2 --doors open --patrols --assume did_kill_griffen"),
    ];
    for (tick, given, whole) in cases {
        let mut player = TakePlayer::overriding(start(given));
        player.seek(&world, &path, tick);
        assert_eq!(*player.simulation().unwrap().start(), start(whole));
    }
}

#[test]
fn inputs_that_can_do_nothing_get_a_warning() {
    let world = built_in();
    let cases = [
        ("festival", "nope", "no script defines nope"),
        ("door:65", "console:66", "console:66 is not a door"),
        ("enter = \"volume:62", "enter = \"door:63", "door:63 is not a trigger volume"),
        ("console:66", "character:46", "character:46 cannot be fired"),
        ("--save-point 1", "--save-point 9", "no script saves point 9"),
        ("place = [-90.0, 0.0, 3.0]", "do = \"settle\"", "a walk has no place"),
    ];
    for (old, new, words) in cases {
        let path = CameraPath::parse(VERSION_2.replace(old, new).as_bytes()).unwrap();
        assert_mentions(&path.warnings_for(&world).concat(), &[words]);
    }
}

#[test]
fn faults_in_takes_are_named() {
    let cases = [
        ("take = 2", "take = 3", "keyframe 5 names a take"),
        ("take = 2, ", "", "keyframe 5 needs both"),
        ("time = 330", "time = 30", "keyframe 2 has an earlier"),
        ("time = 301", "time = 30", "take 1: input 5 comes before"),
        ("90:w:30", "90:w:300000", "250,000 inputs"),
        ("90:w:30", "90:x:30", "is not a key"),
        ("[-90.0,", "[inf,", "unusable number"),
        ("fire =", "fier =", "unknown variant `fier`"),
        (", fire = \"console:66\"", "", "take 1: input 1: it needs"),
        ("door:65", "gate", "not a key"),
        ("--save-point 1", "--save-point one", "take 1: its start"),
    ];
    for (old, new, words) in cases {
        let error = CameraPath::parse(VERSION_2.replace(old, new).as_bytes()).unwrap_err();
        assert_mentions(&format!("{error:#}"), &[words]);
    }
}

#[test]
fn version_1_opens_whole_and_is_written_the_same() {
    let path = CameraPath::parse(VERSION_1.as_bytes()).unwrap();
    let last = Camera { position: Vec3::new(40.0, 24.5, -60.0), yaw: -170.0, pitch: -5.0, roll: 2.0, fov: 60.0 };
    assert_eq!(
        (path.keyframes().len(), path.keyframes()[2], path.to_text()),
        (3, Keyframe::new(90, last), VERSION_1.into())
    );
    assert!(path.at(75.0).unwrap().yaw > 170.0, "it turns the short way");
}

#[test]
fn it_reads_the_same_from_notepad() {
    let marked = format!("\u{feff}{}", VERSION_1.replace('\n', "\r\n"));
    for bytes in [marked.clone().into_bytes(), marked.encode_utf16().flat_map(u16::to_le_bytes).collect()] {
        assert_eq!(CameraPath::parse(&bytes).unwrap().to_text(), VERSION_1);
    }
}

#[test]
fn faults_are_named() {
    let cases = [
        ("version = 1", "version = 3", "version 3"),
        ("tick = 90", "tick = 60", "keyframe 3 does not come after"),
        ("tick = 90", "tick = 999999", "limit of an hour"),
        ("24.5", "nan", "unusable number"),
        ("fov = 60", "fov = 0", "field of view"),
        ("roll", "rol", "line 6"),
    ];
    for (old, new, words) in cases {
        assert_mentions(&CameraPath::parse(VERSION_1.replace(old, new).as_bytes()).unwrap_err().to_string(), &[words]);
    }
}

#[test]
fn mutated_paths_and_keys_are_read_without_a_panic() {
    for original in [VERSION_1, VERSION_2, "0:w:30,-12.5:wj:1,90::200,180:sdc:44"] {
        assert!(mutate("motion", original.as_bytes(), 2000, crate::fuzzing::motion) > 10);
    }
}

proptest! {
    #![proptest_config(seeded(128))]

    #[test]
    fn a_path_passes_through_its_keyframes_never_overshoots_and_survives_its_file(
        stops in prop::collection::btree_map(0u32..5000, any::<[i16; 3]>(), 2..12),
    ) {
        let mut path = CameraPath::default();
        for (tick, place) in stops {
            path.set(Keyframe::new(tick, Camera { position: Vec3::from(place.map(f32::from)) / 8.0, ..Camera::default() }));
        }
        prop_assert_eq!(&CameraPath::parse(path.to_text().as_bytes()).unwrap(), &path);
        for [from, to] in path.keyframes().array_windows() {
            prop_assert_eq!(path.at(from.tick as f32), Some(from.camera));
            let between = crate::scene::Aabb::around([from.camera.position, to.camera.position]).grown(0.01);
            prop_assert!((from.tick..to.tick).all(|tick| between.contains(path.at(tick as f32 + 0.5).unwrap().position)));
        }
    }
}
