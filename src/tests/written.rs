//! What the writers of animations, films, texts and sounds write is what is read, and the built-in level plays it.

use std::sync::Arc;

use glam::{Affine3A, Quat, Vec2, Vec3, vec2, vec3};

use super::kit::*;
use super::things::furnished;
use crate::formats::oni::Level;
use crate::formats::oni::body::{AnimationRole, BodyAnimation, TrackKey};
use crate::formats::oni::film::{Buttons, Film, FilmKey};
use crate::formats::oni::subtitles::{NamedText, TextTable};
use crate::formats::oni::write::{SoundAsset, SoundKind};
use crate::import::gather_level;
use crate::scene::repertoire::{Body, Gait, Phase};

fn library_of(level: &Level) -> crate::formats::oni::Library {
    let files = crate::files::Files::in_memory(crate::demo::GameFiles::of(level).named());
    gather_level(&files, crate::demo::LEVEL_FILE.as_ref(), false, &[], Default::default()).unwrap().library
}

fn spin(frames: u32, keys: &[(u32, f32)]) -> BodyAnimation {
    BodyAnimation {
        name: "spin".into(),
        heights: (0..frames).map(|frame| frame as f32).collect(),
        travel: (0..frames).map(|frame| vec2(-1.0, frame as f32)).collect(),
        tracks: vec![keys.iter().map(|&(frame, yaw)| TrackKey { frame, value: Quat::from_rotation_y(yaw) }).collect()],
        role: AnimationRole { kind: 90, from_state: 3, to_state: 4, final_turn: 1.5 },
    }
}

fn reread(animation: &BodyAnimation) -> BodyAnimation {
    let mut level = sample();
    level.played.animations.push(Arc::new(animation.clone()));
    BodyAnimation::read(&library_of(&level).find_tagged(b"TRAM", "spin").unwrap().unwrap()).unwrap()
}

#[test]
fn an_animation_keeps_its_role_travel_and_keys() {
    let plain = [(0, 0.0), (3, 1.0), (8, 0.5)];
    // This track has gaps that no byte holds, and ends early.
    let sparse = [(0, 0.0), (400, 0.4)];
    let filled = [(0, 0.0), (255, 0.255), (400, 0.4), (655, 0.4), (699, 0.4)];
    for (written, expected) in [(spin(9, &plain), spin(9, &plain)), (spin(700, &sparse), spin(700, &filled))] {
        let read = reread(&written);
        assert_eq!(read.tracks[0].len(), expected.tracks[0].len());
        for (read, expected) in read.tracks[0].iter().zip(&expected.tracks[0]) {
            assert!(read.frame == expected.frame && read.value.abs_diff_eq(expected.value, 1e-3), "{read:?}");
        }
        assert_eq!(BodyAnimation { tracks: written.tracks.clone(), ..read }, written);
    }
}

#[test]
fn a_film_keeps_its_keys_and_its_links() {
    let keys = vec![
        FilmKey { tick: 0, buttons: Buttons::FORWARD | Buttons::WALK, mouse: 0.0 },
        FilmKey { tick: 40, buttons: Buttons::SECOND_ANIMATION, mouse: -12.5 },
    ];
    let animations = [Some("absent".into()), Some("spin".into())];
    let film =
        Film { name: "in".into(), position: vec3(1.0, 2.0, 3.0), facing: 0.5, aim: 0.7, ticks: 90, animations, keys };
    let mut level = sample();
    level.played.animations.push(Arc::new(spin(2, &[(0, 0.0)])));
    level.scenery.films.push(film.clone());
    assert_eq!(Film::read(&library_of(&level).find_tagged(b"FILM", "in").unwrap().unwrap()).unwrap(), film);
}

#[test]
fn subtitles_and_messages_keep_their_texts() {
    let table = |entries: [(&str, &str); 2]| TextTable {
        entries: entries.map(|(name, text)| NamedText { name: name.into(), text: text.into() }).into(),
    };
    let mut level = sample();
    level.played.subtitles = table([("01_01_01", "Who is there?"), ("01_01_02", "")]);
    level.played.messages = table([("hint", "Try the [r.red] door"), ("end", "That is all")]);
    let library = library_of(&level);
    let read = |name| TextTable::read(&library.find_tagged(b"SUBT", name).unwrap().unwrap()).unwrap();
    assert_eq!(["subtitles", "messages"].map(read), [level.played.subtitles, level.played.messages]);
}

#[test]
fn a_sound_keeps_its_kind_its_length_and_nearly_its_samples() {
    // They fill two blocks and part of a third.
    let samples: Vec<i16> = (0..2206).map(|index| ((index as f32 * 0.1).sin() * 12_000.0) as i16).collect();
    let kinds = [("wind", SoundKind::Loop), ("line", SoundKind::Once), ("knock", SoundKind::Impulse)];
    let mut level = sample();
    level.played.sounds =
        kinds.map(|(name, kind)| SoundAsset { name: name.into(), kind, rate: 22_050, samples: samples.clone() }).into();
    let world =
        scripted(&level, "func main { sound_ambient_start wind; sound_dialog_play line; sound_impulse_play knock }");
    let bank = &world.oni.as_ref().unwrap().sounds;
    assert_eq!(["wind", "line"].map(|name| bank.ambients[name].as_ref().unwrap().plays_once), [false, true]);
    assert!(bank.impulses["knock"].is_ok() && bank.waveforms.len() == 3);
    for sound in &bank.waveforms {
        let read = sound.waveform.decode().unwrap();
        assert_eq!((sound.waveform.rate, sound.waveform.ticks, read.len()), (22_050, 6, samples.len()));
        assert!(read.iter().zip(&samples).all(|(read, &written)| read.abs_diff(written) < 100));
    }
}

#[test]
fn the_built_in_player_has_every_gait_and_plants_its_feet_in_each() {
    let level = furnished();
    let world = load(&level);
    let player = world.things.iter().find(|thing| thing.is_player()).unwrap();
    let repertoire = world.repertoire().unwrap();
    let class = player.class.as_ref().unwrap();
    let limbs = &level.classes.characters[class].as_ref().unwrap().limbs;
    let shoe = limbs.iter().position(|limb| limb.mesh.as_ref().unwrap().name == "shoe").unwrap();
    for gait in Gait::moving() {
        let motion = repertoire.gaits[class].motions[&gait][0];
        let animation = repertoire.animation(motion).unwrap();
        let travel = animation.travel[0];
        assert_eq!(travel == Vec2::ZERO, gait == Gait::CROUCH);
        let toe_at = |frame: u32| {
            let root = Affine3A::from_translation(vec3(travel.x, 0.0, travel.y) * frame as f32);
            let mut pose = Vec::new();
            let body = Body { root, is_carried: false, motion, phase: Phase { frame, blend: None } };
            body.pose(&player.rig, animation, &mut pose);
            pose[shoe + 1].transform_point3(vec3(0.0, -0.8, 1.4))
        };
        // A cycle starts with the left foot on the ground.
        let toes: [Vec3; 3] = [0, 1, 2].map(toe_at);
        assert!(toes.iter().all(|toe| toe.y.abs() < 0.2 && toe.distance(toes[0]) < 0.2), "{gait:?}: {toes:?}");
    }
}
