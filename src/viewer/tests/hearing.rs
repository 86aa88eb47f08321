//! The window's sound. These tests take the place of the device, and say when each block is heard.

use super::*;
use crate::formats::oni::write::DatForm;
use crate::play::Fired;
use crate::sound::{SILENCE, to_16_bits};
use crate::tests::sound_kit::*;
use crate::viewer::audio::feed::LAG;
use crate::viewer::clock::TICK;
use crate::viewer::request::CutsceneRequest;

const SCRIPT: &str = "func scene { sound_music_start low\n sleep 6000\n sound_music_start high }
func quiet { sleep 1 }
func late { sleep 60\n sound_music_start high }";

fn game(script: &str) -> TempDir {
    let mut file = SoundFile::new(DatForm::Pc);
    for (name, value) in [("low", 10), ("high", 1000), ("spare", 7)] {
        file.flat(name, value, 5).ambient(name, 1, [name, "", "", ""]);
    }
    let folder = tempfile::tempdir().unwrap();
    write_game(folder.path(), file.game(script, &[(Vec3::splat(1000.0), placed_sphere("high", 20.0, 60.0))]));
    folder
}

impl Window {
    /// What a device would play so many ticks after the last frame, if the window drew no other.
    fn level_after(&mut self, ticks: u32) -> i16 {
        let workbench = self.workbench();
        let mut block = [SILENCE; 300];
        workbench.audio.feed.fill(&mut block, 48_000, workbench.clock_read_at() + LAG + TICK * ticks);
        to_16_bits(block[299])[0]
    }

    /// Applies a request, and draws without reading the wall clock.
    fn ask_at_once(&mut self, request: impl Into<Request>) -> &mut Self {
        self.workbench().apply(request.into());
        self.workbench().draw();
        self
    }

    fn run_from(&mut self, tick: u32) -> &mut Self {
        self.ask_at_once(Request::Cutscene(CutsceneRequest::GoTo(tick))).ask_at_once(Request::TogglePlay)
    }

    fn play(&mut self, function: &str) -> &mut Self {
        self.ask_at_once(Request::Cutscene(CutsceneRequest::Play(function.into())))
    }
}

#[test]
fn a_play_switches_the_sound_on_and_it_follows_the_clock() {
    let folder = game(SCRIPT);
    let mut window = Window::open(&folder, "--camera 80,18,80,0,0");
    assert!(!window.workbench().modes().has_sound && window.level_after(1) == 0);
    assert_eq!(window.play("scene").level_after(1), 10);
    assert!(window.workbench().modes().has_sound);

    // The second cue comes between two frames. Beyond what the window has said, nothing is played.
    window.run_from(5950);
    assert_eq!([10, 48, 60, 110, 130].map(|ticks| window.level_after(ticks)), [10, 10, 1010, 1010, 0]);
    assert_eq!(window.run_from(6100).level_after(0), 1010);
    assert_eq!(window.run_from(100).level_after(0), 10);
    window.run_from(5950).ask_at_once(Request::Cutscene(CutsceneRequest::SetSpeed(2.0)));
    assert_eq!([20, 30].map(|ticks| window.level_after(ticks)), [10, 1010]);

    assert_eq!(window.ask_at_once(Request::TogglePlay).level_after(0), 0);
    assert_eq!(window.play("quiet").level_after(0), 0);
    assert_eq!(window.play("scene").level_after(1), 10);
    let other = sample_folder();
    window.ask(Request::Open(other.path().into()));
    window.until(is_idle);
    assert!(window.level_after(1) == 0 && window.workbench().audio.due_in.is_none());
}

#[test]
fn a_user_who_has_switched_it_off_is_not_overruled() {
    let folder = game(SCRIPT);
    let mut window = Window::open(&folder, "--camera 1000,1000,1000,0,0");
    assert_eq!(window.level_after(1), 0);
    assert_eq!(window.click("Sound on or off").level_after(1), 1000, "a placed sound is here");
    assert!(window.workbench().audio.due_in.is_some());
    window.ask(SteerRequest::GoTo("--camera 80,18,80,0,0".into()));
    assert!(window.level_after(20) == 0 && window.workbench().audio.due_in.is_none(), "the window may sleep");

    window.click("Sound on or off");
    assert!(window.play("scene").level_after(1) == 0 && !window.workbench().modes().has_sound);
    assert_eq!(window.ask_at_once(Request::ToggleSound).level_after(1), 10);
}

#[test]
fn a_firing_is_heard_until_it_is_undone() {
    let folder = game(SCRIPT);
    let mut window = Window::open(&folder, "--camera 80,18,80,0,0");
    window.ask_at_once(Request::Fire(Fired::Function("quiet".into())));
    assert!(!window.workbench().modes().has_sound);
    window.ask_at_once(Request::Fire(Fired::Function("late".into())));
    assert_eq!([50, 70].map(|ticks| window.level_after(ticks)), [0, 1000]);
    assert_eq!(window.ask_at_once(Request::UndoFiring).level_after(80), 0);
}

#[test]
fn blocks_join_without_a_gap_while_the_clocks_differ_a_little() {
    let mut file = SoundFile::new(DatForm::Pc);
    file.pcm("slope", &Vec::from_iter(0..30_000)).ambient("slope", 0, ["slope", "", "", ""]);
    let folder = tempfile::tempdir().unwrap();
    write_game(folder.path(), file.game("func scene { sound_music_start slope }", &[]));
    let mut window = Window::open(&folder, "--camera 80,18,80,0,0");
    window.play("scene").run_from(10);
    let feed = window.workbench().audio.feed.clone();
    feed.take_change_of_course();
    let start = window.workbench().clock_read_at() + LAG;
    let mut heard = Vec::new();
    for milliseconds in [0, 130, 170, 340] {
        let mut block = [SILENCE; 600];
        feed.fill(&mut block, RATE, start + Duration::from_millis(milliseconds));
        heard.extend(block.map(|frame| to_16_bits(frame)[0]));
        window.workbench().draw();
    }
    assert!((1300..=1400).contains(&heard[300]), "{}", heard[300]);
    assert!(heard[240..].windows(2).all(|pair| pair[1] == pair[0] + 1));
    assert!(!feed.take_change_of_course());
    window.run_from(200);
    assert!(feed.take_change_of_course());
}
