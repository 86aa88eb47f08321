//! The sound of a video, by its samples. The studio's sounds are sines, so each is known by its pitch.

use std::f64::consts::TAU;
use std::fs;
use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

use crate::commands::text;
use crate::{gunkview, shared};

/// The line lasts for 52 ticks, and the music has another pitch in each ear.
const SCRIPT: &str = "func scene {
    sleep 15
    sound_dialog_play c10_01_01hero
    sleep 30
    sound_music_start theme 0.5
    sleep 45
}
func music { sound_music_start theme }";
pub const MUSIC_HERTZ: [f64; 2] = [507.0, 616.0];
const LINE_HERTZ: f64 = 894.0;
const RATE: usize = 48_000;

pub fn home_with_script() -> TempDir {
    let home = tempfile::tempdir().unwrap();
    fs::create_dir(home.path().join("scripts")).unwrap();
    fs::write(home.path().join("scripts/main.bsl"), SCRIPT).unwrap();
    home
}

pub fn in_the_studio(home: &Path, arguments: &str) -> Command {
    let mut command = gunkview(home, &format!("{arguments} --level 10 --scripts scripts"));
    command.arg(shared("oni/cutscenes/mac"));
    command
}

pub fn frames_of(bytes: &[u8]) -> Vec<[i16; 2]> {
    bytes.as_chunks().0.iter().map(|&[a, b, c, d]| [[a, b], [c, d]].map(i16::from_le_bytes)).collect()
}

/// The amplitude of one pitch in one ear, in thousands.
pub fn strength(frames: &[[i16; 2]], ear: usize, hertz: f64) -> i32 {
    let part = |wave: fn(f64) -> f64| {
        let terms = frames.iter().enumerate();
        terms.map(|(at, frame)| f64::from(frame[ear]) * wave(TAU * hertz * at as f64 / RATE as f64)).sum::<f64>()
    };
    (2.0 * part(f64::sin).hypot(part(f64::cos)) / frames.len() as f64 / 1000.0).round() as i32
}

/// Returns the frames of the film's track, and what the command said.
fn film(home: &Path, output: &str, options: &str) -> (Vec<[i16; 2]>, String) {
    let arguments = format!("film --play scene --size 32x18 --fps 4 -o {output} {options}");
    let filmed = in_the_studio(home, &arguments).output().unwrap();
    assert!(filmed.status.success(), "{}", text(&filmed.stderr));
    let track = Command::new("ffmpeg").args(["-i", output, "-f", "s16le", "-"]).current_dir(home).output().unwrap();
    (frames_of(&track.stdout), text(&filmed.stderr))
}

#[test]
#[ignore = "needs ../shared"]
fn a_video_of_a_play_has_the_mixed_track() {
    const TICK: usize = RATE / 60;
    let home = home_with_script();
    let (exact, _) = film(home.path(), "a.mkv", "");
    assert_eq!(exact.len(), 7 * RATE / 4, "the track lasts as long as the pictures");
    assert_eq!(exact.iter().position(|&frame| frame != [0; 2]).unwrap() / 8, 15 * TICK / 8);
    assert!(film(home.path(), "late.mkv", "--time 60").0 == exact[60 * TICK..]);

    for track in [exact, film(home.path(), "a.mp4", "").0, film(home.path(), "a.webm", "").0] {
        let heard = |first_tick: usize, ear: usize| {
            let frames = &track[first_tick * TICK..][..10 * TICK];
            [LINE_HERTZ, MUSIC_HERTZ[0], MUSIC_HERTZ[1]].map(|hertz| strength(frames, ear, hertz))
        };
        let ticks = [2, 25, 50, 70];
        assert_eq!(ticks.map(|tick| heard(tick, 0)), [[0, 0, 0], [8, 0, 0], [8, 4, 0], [0, 4, 0]]);
        assert_eq!(ticks.map(|tick| heard(tick, 1)), [[0, 0, 0], [8, 0, 0], [8, 0, 4], [0, 0, 4]]);
    }

    let (track, said) = film(home.path(), "a.gif", "");
    assert!(track.is_empty() && said.contains("has no sound"), "{said}");
    assert_eq!(home.path().read_dir().unwrap().count(), 6, "no temporary file is left");
}
