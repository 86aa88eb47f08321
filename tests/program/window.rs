//! The real window, under Xvfb, driven by xdotool.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use crate::gunkview;

/// Ends its process when the test does, even by a panic.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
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

#[test]
fn the_window_flies_sleeps_clicks_and_saves_a_screenshot() {
    let server = Command::new("Xvfb")
        .args(["-displayfd", "1", "-noreset", "-screen", "0", "1100x760x24"])
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn();
    let mut server = Running(server.expect("Xvfb and xdotool are needed; scripts/test installs them"));
    let display = format!(":{}", BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap());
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
    let window = xdotool("search --name built-in").trim().to_owned();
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
    let is_asleep = || {
        let before = processor_ticks(&viewer.0);
        std::thread::sleep(Duration::from_secs(1));
        (processor_ticks(&viewer.0) == before).then_some(())
    };
    xdotool(&format!("windowunmap --sync {window}"));
    wait_for("sleep while unmapped, with a laser moving in view", is_asleep);
    xdotool(&format!("windowmap --sync {window} windowfocus --sync {window} sleep 1 key space"));
    view_with("the pause", &|view| view.contains("--time"));
    wait_for("sleep while paused", is_asleep);

    let screenshot = |name: &str| {
        xdotool("key F12");
        wait_for(name, || image::open(home.path().join("shots").join(name)).ok()).into_rgba8()
    };
    let selected_pixels =
        |picture: &image::RgbaImage| picture.pixels().filter(|pixel| pixel.0 == [255, 214, 64, 255]).count();
    let before = screenshot("gunkview-built-in.png");
    assert!(before.width() < side("WIDTH=") && selected_pixels(&before) == 0, "the picture is without the panel");
    xdotool(&format!("{point_at_picture} click 1 sleep 1"));
    let mut numbers = 2..;
    wait_for("the outline", || {
        (selected_pixels(&screenshot(&format!("gunkview-built-in-{}.png", numbers.next()?))) > 30).then_some(())
    });
    assert!(viewer.0.try_wait().unwrap().is_none(), "it is still running");
}
