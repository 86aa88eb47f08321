//! The real window, under Xvfb, driven by xdotool.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use crate::{gunkview, sound};

/// Ends its process when the test does, even by a panic.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

struct Screen {
    display: String,
    _server: Running,
}

impl Screen {
    fn start() -> Self {
        let server = Command::new("Xvfb")
            .args(["-displayfd", "1", "-noreset", "-screen", "0", "1100x760x24"])
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn();
        let mut server = Running(server.expect("Xvfb and xdotool are needed; scripts/test installs them"));
        let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { display: format!(":{number}"), _server: server }
    }
}

#[track_caller]
fn wait_for<T>(what: &str, mut found: impl FnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        if let Some(value) = found() {
            return value;
        }
        assert!(started.elapsed() < Duration::from_secs(120), "waited in vain for {what}");
        std::thread::sleep(Duration::from_millis(100));
    }
}

/// The window saves its view once it has been still for a moment, which tells the test what it did.
fn saved_view(home: &Path) -> Option<String> {
    let settings: toml::Table = std::fs::read_to_string(home.join("gunkview/settings.toml")).ok()?.parse().ok()?;
    Some(settings.get("levels")?.get("built-in")?.get("last_view")?.as_str()?.to_owned())
}

fn camera(view: &str) -> Vec<f32> {
    view.split(' ').nth(1).unwrap().split(',').map(|number| number.parse().unwrap()).collect()
}

fn processor_ticks(process: &Child) -> u64 {
    let status = std::fs::read_to_string(format!("/proc/{}/stat", process.id())).unwrap();
    status.split(' ').skip(13).take(2).map(|ticks| ticks.parse::<u64>().unwrap()).sum()
}

#[track_caller]
fn wait_for_sleep(when: &str, process: &Child) {
    wait_for(&format!("sleep {when}"), || {
        let before = processor_ticks(process);
        std::thread::sleep(Duration::from_secs(1));
        (processor_ticks(process) == before).then_some(())
    });
}

#[test]
fn a_sleeping_window_wakes_to_reload_a_changed_level() {
    let screen = Screen::start();
    let home = tempfile::tempdir().unwrap();
    let write_level = || std::fs::write(home.path().join("mod.zip"), include_bytes!("../../assets/built-in.zip"));
    write_level().unwrap();
    let log = home.path().join("log");
    let mut command = gunkview(home.path(), "mod.zip --time 0");
    let viewer = Running(command.env("DISPLAY", &screen.display).stderr(File::create(&log).unwrap()).spawn().unwrap());
    wait_for("the level", || home.path().join("gunkview/settings.toml").exists().then_some(()));
    wait_for_sleep("before the change", &viewer.0);
    write_level().unwrap();
    wait_for("the reload", || std::fs::read_to_string(&log).unwrap().contains("Reloaded").then_some(()));
}

#[test]
#[ignore = "needs ../shared"]
fn the_window_plays_into_alsa_or_says_once_that_it_cannot() {
    let screen = Screen::start();
    let home = sound::home_with_script();
    let log = home.path().join("log");
    let start = || {
        let mut command = sound::in_the_studio(home.path(), "--play music --no-panels");
        Running(command.env("DISPLAY", &screen.display).stderr(File::create(&log).unwrap()).spawn().unwrap())
    };
    let viewer = start();
    let said = wait_for("the notice", || std::fs::read_to_string(&log).ok().filter(|said| said.contains("no sound")));
    assert!(said.matches("There is no sound").count() == 1 && !said.contains("ALSA"), "{said}");
    drop(viewer);

    let into_a_file = r#"pcm.default { type file file "heard.raw" format "raw" slave.pcm { type null } }"#;
    std::fs::write(home.path().join("alsa.conf"), into_a_file).unwrap();
    let _viewer = start();
    wait_for("the music", || {
        let heard = sound::frames_of(&std::fs::read(home.path().join("heard.raw")).ok()?);
        let is_music = |part: &[[i16; 2]]| (0..2).all(|ear| sound::strength(part, ear, sound::MUSIC_HERTZ[ear]) == 8);
        heard.chunks_exact(4800).any(is_music).then_some(())
    });
}

#[test]
fn the_window_flies_sleeps_clicks_and_saves_a_screenshot() {
    let Screen { display, _server } = Screen::start();
    let xdotool = |script: &str| {
        let output = Command::new("xdotool")
            .args(script.split(' '))
            .env("DISPLAY", &display)
            .output()
            .expect("xdotool is needed");
        String::from_utf8(output.stdout).unwrap()
    };
    let home = tempfile::tempdir().unwrap();
    let mut viewer = Running(
        gunkview(home.path(), "--camera 0,18,-150,0,-10 --screenshots shots").env("DISPLAY", &display).spawn().unwrap(),
    );
    let view_with =
        |what: &str, test: &dyn Fn(&str) -> bool| wait_for(what, || saved_view(home.path()).filter(|view| test(view)));
    view_with("the level", &|_| true);
    let window = xdotool("search --sync --name built-in").trim().to_owned();
    xdotool(&format!("windowfocus --sync {window}"));

    xdotool("keydown w sleep 0.2 keyup w");
    view_with("flying", &|view| camera(view)[2] < -150.5);
    // The picture lies to the right of the panel, whatever their sizes.
    let geometry = xdotool(&format!("getwindowgeometry --shell {window}"));
    let side = |name: &str| geometry.lines().find_map(|line| line.strip_prefix(name)?.parse::<u32>().ok()).unwrap();
    let point_at_picture =
        format!("mousemove --window {window} {} {} sleep 0.5", side("WIDTH=") * 3 / 5, side("HEIGHT=") * 3 / 4);
    xdotool(&point_at_picture);
    xdotool("mousedown 3 sleep 1.5 mousemove_relative 60 0 sleep 1 mouseup 3");
    view_with("looking", &|view| camera(view)[3] < -1.0);
    xdotool(&format!("windowunmap --sync {window}"));
    wait_for_sleep("while unmapped, with a laser moving in view", &viewer.0);
    xdotool(&format!("windowmap --sync {window} windowfocus --sync {window} sleep 1 key space"));
    view_with("the pause", &|view| view.contains("--time"));
    wait_for_sleep("while paused", &viewer.0);

    let screenshot = |name: &str| {
        xdotool("key F12");
        wait_for(name, || image::open(home.path().join("shots").join(name)).ok()).into_rgba8()
    };
    let before = screenshot("gunkview-built-in.png");
    assert!(before.width() < side("WIDTH="), "the picture is without the panel");
    xdotool(&format!("{point_at_picture} click 1 sleep 1"));
    let mut numbers = 2..;
    let after = wait_for("the inspector", || {
        Some(screenshot(&format!("gunkview-built-in-{}.png", numbers.next()?)))
            .filter(|new| new.width() < before.width())
    });
    let uncovered = image::imageops::crop_imm(&before, 0, 0, after.width(), after.height()).to_image();
    assert!(after == uncovered, "the picture is without the selection, and without what the inspector covers");
    assert!(viewer.0.try_wait().unwrap().is_none(), "it is still running");
}
