//! The mix, by its samples.

use glam::{Vec3, vec3};
use proptest::prelude::*;

use super::kit::*;
use super::sound_kit::*;
use crate::formats::oni::objects::{Sound, SoundExtent};
use crate::formats::oni::write::DatForm;
use crate::scene::{Camera, World};
use crate::sound::{Mixer, SILENCE, SampleClock};

/// Each flat sound has a digit of its own, so a sum shows which of them play.
fn sounds() -> SoundFile {
    let mut file = SoundFile::new(DatForm::Pc);
    file.flat("in", 1, 3).flat("base", 10, 5).flat("second", 100, 2).flat("out", 1000, 2).flat("loud", 30_000, 4);
    for (name, flags) in [("song", 0), ("abrupt", 1), ("once", 2), ("abrupt_once", 3)] {
        file.ambient(name, flags, ["base", "second", "in", "out"]);
    }
    file.ambient("hum", 1, ["out", "", "", ""]).ambient("line", 0, ["base", "", "", ""]);
    file.ambient("switch", 0, ["", "", "in", "out"]).impulse("tap", "in").impulse("bang", "loud");
    file.pcm("slope", &Vec::from_iter(0..400)).group("fast", 6, [0.5, 2.0], &["slope"]);
    file.ambient("slope", 0, ["slope", "", "", ""]).impulse("fast", "fast");
    let apart = [300i16, -700].repeat(FRAMES_A_TICK);
    file.waveform("apart", [1, 2, 4, 16], 1, bytemuck::cast_slice(&apart)).group("apart", 6, [1.0; 2], &["apart"]);
    file.impulse("apart", "apart");
    file
}

/// `commands` are parted by semicolons.
fn scene(commands: &str) -> World {
    sounds().load(&format!("func scene {{\n{}\n}}", commands.replace(';', "\n")), &[])
}

/// The left ear's sample in the middle of each of twenty ticks.
fn levels(commands: &str) -> Vec<i16> {
    listen(&scene(commands), &Camera::default(), 20).chunks(FRAMES_A_TICK).map(|tick| tick[50][0]).collect()
}

/// `runs` are levels, each with the ticks that it lasts. Silence follows them.
#[track_caller]
fn assert_runs(commands: &str, runs: &[(i16, usize)]) {
    let mut expected = Vec::from_iter(runs.iter().flat_map(|&(level, ticks)| vec![level; ticks]));
    expected.resize(20, 0);
    assert_eq!(levels(commands), expected);
}

#[test]
fn an_ambient_has_its_in_sound_its_two_loops_and_its_out_sound() {
    assert_runs("sleep 1; sound_music_start song", &[(0, 1), (1, 3), (110, 16)]);
    let stopped =
        |name: &str, tick: u32| format!("sound_ambient_start {name}; sleep {tick}; sound_ambient_stop {name}");
    assert_runs(&stopped("song", 10), &[(1, 3), (110, 8), (10, 2), (1000, 2)]);
    assert_runs(&stopped("abrupt", 10), &[(1, 3), (110, 7), (1000, 2)]);
    assert_runs(&stopped("song", 1), &[(1, 3), (1000, 2)]);
    assert_runs(&stopped("abrupt", 1), &[(1, 1), (1000, 2)]);
    assert_runs(&stopped("switch", 9), &[(1, 3), (0, 6), (1000, 2)]);
    for tick in [4, 9, 15] {
        assert_runs(&stopped("once", tick), &[(1, 3), (110, 2), (10, 3), (1000, 2)]);
    }
    assert_runs(&stopped("abrupt_once", 4), &[(1, 3), (110, 1), (1000, 2)]);
    assert_runs(&stopped("abrupt_once", 9), &[(1, 3), (110, 2), (10, 3), (1000, 2)]);
}

#[test]
fn a_loop_is_started_once_and_stopped_once() {
    let commands = "sound_music_start abrupt; sleep 4; sound_music_start ABRUPT; sleep 2; sound_music_stop Abrupt;
        sleep 1; sound_music_stop abrupt; sleep 3; sound_music_start abrupt";
    assert_runs(commands, &[(1, 3), (110, 3), (1000, 2), (0, 2), (1, 3), (110, 7)]);
}

#[test]
fn a_line_is_said_once_and_gives_way_only_to_an_interruption() {
    assert_runs("sound_dialog_play line; sleep 2; sound_dialog_play hum", &[(10, 5)]);
    assert_runs("sound_dialog_play line; sound_dialog_play_block hum", &[(10, 5), (1000, 2)]);
    assert_runs("sound_dialog_play line; sleep 2; sound_dialog_play_interrupt hum", &[(10, 2), (1000, 2)]);
    assert_runs("sound_dialog_play line; sleep 2; sound_dialog_play_interrupt nothing", &[(10, 2)]);
}

#[test]
fn a_volume_goes_straight_from_where_it_is() {
    let commands = "sound_music_start hum 0.2; sleep 1; sound_music_volume hum 0.8 0.1; sleep 8;
        sound_music_volume hum 0.2 0.1; sleep 3; sound_music_volume hum 0.8 0.05; sleep 5; sound_music_volume hum 0";
    let expected = [200, 250, 350, 450, 550, 650, 750, 800, 800, 750, 650, 550, 550, 650, 750, 800, 800, 0, 0, 0];
    assert_eq!(levels(commands), expected);
}

#[test]
fn impulses_add_up_to_a_limit_and_the_sum_is_clipped() {
    assert_runs("sound_impulse_play bang 0.5; sleep 2; sound_impulse_play tap", &[(15_000, 2), (15_001, 2), (1, 1)]);
    assert_runs("sound_impulse_play bang; sound_impulse_play bang", &[(i16::MAX, 4)]);
    assert_runs(&("sound_impulse_play tap;".repeat(40) + "sound_dialog_play hum"), &[(1032, 2), (32, 1)]);
}

#[test]
fn a_sound_starts_on_its_tick_with_its_groups_volume_pitch_and_channels() {
    let heard =
        listen(&scene("sleep 1; sound_impulse_play fast; sleep 3; sound_impulse_play apart"), &Camera::default(), 5);
    assert!(heard[..100].iter().chain(&heard[301..400]).all(|&frame| frame == [0; 2]));
    assert_eq!(heard[100..300], Vec::from_iter((0..200).map(|sample| [sample; 2])));
    assert_eq!(heard[400..], [[300, -700]; 100]);
}

#[test]
fn a_cut_fades_and_another_rate_is_interpolated() {
    let world = scene("sound_music_start hum; sleep 1; sound_music_stop hum; sleep 1; sound_music_start slope");
    let heard = listen(&world, &Camera::default(), 2);
    assert_eq!([100, 115, 130].map(|frame| heard[frame][0]), [1000, 500, 0]);

    let mut mixer = Mixer::default();
    mixer.follow(&world, scene_at(&world, 2).sound_cues());
    let passage = mixer.passage(&world, &Camera::default(), 2..9);
    let mut block = [SILENCE; 4];
    passage.mix(&passage, SampleClock { first: 4 * 650, rate: f64::from(4 * RATE) }, &mut block);
    assert_eq!(block.map(|frame| (frame[0] * 32768.0 * 4.0).round()), [200.0, 201.0, 202.0, 203.0]);
}

#[test]
fn placed_sounds_are_heard_as_the_camera_passes() {
    let centre = vec3(-3000.0, 500.0, 2000.0);
    let corners = [vec3(-5.0, 0.0, 0.0), vec3(5.0, 9.0, 20.0)];
    let boxed =
        Sound { extent: SoundExtent::Box(corners), volume: 0.5, pitch: 2.0, ..placed_sphere("slope", 0.0, 0.0) };
    let lost = placed_sphere("nothing", 10.0, 50.0);
    let world = sounds().load("", &[(centre, placed_sphere("HUM", 10.0, 50.0)), (-centre, boxed), (centre, lost)]);
    assert_eq!(world.load.warnings, [""; 0]);
    let heard = |position: Vec3, facing: Vec3| listen(&world, &Camera::looking_along(position, facing), 1)[40];
    let ahead = [0.0, 10.0, 20.0, 40.0, 50.0, 900.0].map(|distance| heard(centre - Vec3::X * distance, Vec3::X));
    assert_eq!(ahead, [1000, 1000, 750, 250, 0, 0].map(|level| [level; 2]));
    assert_eq!(heard(centre - Vec3::X * 30.0, Vec3::NEG_Z), [200, 500], "the sound is to the right");
    assert_eq!(heard(centre - Vec3::X * 30.0, Vec3::Z), [500, 200]);
    assert_eq!([19.0, 21.0].map(|z| heard(vec3(4.0, 1.0, z) - centre, Vec3::X)), [[40; 2], [0; 2]]);

    let mut mixer = Mixer::default();
    mixer.follow(&world, &Default::default());
    let [near, far] = [centre, Vec3::ZERO].map(|eye| mixer.passage(&world, &Camera::looking_along(eye, Vec3::X), 0..1));
    assert!(far.is_silent() && !near.is_silent());
    let mut block = [SILENCE; 4];
    far.mix(&near, SampleClock { first: 0, rate: RATE.into() }, &mut block);
    assert_eq!(block.map(|frame| frame[0] * 32768.0), [1000.0, 750.0, 500.0, 250.0], "a step would click");
}

#[test]
fn a_sound_that_cannot_be_decoded_is_silent_and_says_why() {
    let mut file = sounds();
    file.waveform("bad", [2, 1, 32, 4], 9, &[7; 64]).group("bad", 6, [1.0; 2], &["bad"]);
    file.ambient("half", 0, ["bad", "base", "", ""]);
    let world = file.load("func scene { sound_music_start half }", &[]);
    assert_eq!(listen(&world, &Camera::default(), 1), [[10; 2]; 100]);
    let mut mixer = Mixer::default();
    mixer.follow(&world, scene_at(&world, 0).sound_cues());
    let warnings = Vec::from_iter(mixer.passage(&world, &Camera::default(), 0..1).prepare());
    assert_mentions(&warnings.concat(), &["level0_Final.dat", "SNDD bad", "predictor 7", "left out"]);
}

#[test]
fn a_world_that_is_posted_sounds_the_same() {
    let world = scene("sound_music_start song");
    let copy: World = postcard::from_bytes(&postcard::to_stdvec(&world).unwrap()).unwrap();
    let heard = listen(&copy, &Camera::default(), 5);
    assert!(heard[450] == [110; 2] && heard == listen(&world, &Camera::default(), 5));
}

fn command() -> impl Strategy<Value = String> {
    let name = || prop::sample::select(&["song", "abrupt", "once", "abrupt_once", "slope", "switch"][..]);
    prop_oneof![
        (1..6u32).prop_map(|ticks| format!("sleep {ticks}")),
        (1..6u32).prop_map(|ticks| format!("sound_impulse_play fast; sleep {ticks}")),
        name().prop_map(|name| format!("sound_music_start {name} 0.5")),
        name().prop_map(|name| format!("sound_music_stop {name}")),
        name().prop_map(|name| format!("sound_dialog_play_interrupt {name}")),
        (name(), 0..9u32, 0..3u32).prop_map(|(name, to, time)| format!("sound_music_volume {name} 0.{to} 0.{time}")),
    ]
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn a_tick_sounds_the_same_however_it_is_reached(
        commands in prop::collection::vec(command(), 10..40),
        ticks in prop::collection::vec(0..60u32, 30),
    ) {
        let world = scene(&format!("sound_music_start slope;{}", commands.join(";")));
        let camera = Camera::default();
        let whole = mix(&mut Mixer::default(), &world, &scene_at(&world, 60), &camera, 0..60);
        prop_assert!(whole.iter().any(|&frame| frame != SILENCE));
        let mut mixer = Mixer::default();
        let mut simulation = scene_at(&world, 0);
        for tick in (0..60).chain(ticks) {
            simulation.seek(&world, tick);
            let heard = mix(&mut mixer, &world, &simulation, &camera, tick..tick + 1);
            prop_assert!(heard == whole[tick as usize * FRAMES_A_TICK..][..FRAMES_A_TICK], "tick {}", tick);
        }
    }
}
