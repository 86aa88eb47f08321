//! `film`: what it writes, and what it leaves alone.

use std::fs;
use std::path::Path;

use tempfile::TempDir;

use crate::commands::{run, text};
use crate::gunkview;

const PATH: &str = include_str!("../data/path-v1.toml");

fn studio() -> TempDir {
    let home = tempfile::tempdir().unwrap();
    fs::write(home.path().join("path.toml"), PATH).unwrap();
    home
}

fn names_in(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).into_iter().flatten();
    let mut names: Vec<String> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn a_film_is_numbered_pictures_with_the_clock_running() {
    let home = studio();
    run(&home, "film --path path.toml -o out --size 96x54 --fps 2 --time 7").success();
    run(&home, "shot -o still.png --size 96x54 --camera 0,18,-100,170,0 --time 67").success();
    let picture = |name: &str| image::open(home.path().join(name)).unwrap();
    assert!(
        home.path().join("out").read_dir().unwrap().count() == 4
            && picture("out/frame-00003.png") == picture("still.png")
    );

    run(&home, "film --animation tour -o ride/take.png --size 32x18 --fps 1").success();
    assert!(picture("ride/take-00001.png") != picture("ride/take-00003.png"));
}

#[test]
fn a_film_of_a_walk_shows_the_door_that_opened_for_the_walker() {
    let home = tempfile::tempdir().unwrap();
    fs::write(home.path().join("walk.toml"), include_str!("../data/path-v2.toml")).unwrap();
    run(&home, "film --path walk.toml -o out --size 96x54 --fps 2").success();
    let picture = |name: &str| image::open(home.path().join(name)).unwrap();
    for (doors, is_the_same) in [("open", true), ("closed", false)] {
        let view = format!("--camera -116.4,16,3,90,0 --save-point 1 --time 390 --doors {doors}");
        run(&home, &format!("shot -o {doors}.png --size 96x54 {view}")).success();
        assert_eq!(picture("out/frame-00004.png") == picture(&format!("{doors}.png")), is_the_same, "{doors}");
    }
}

#[test]
fn a_video_needs_ffmpeg_and_says_so() {
    let home = studio();
    let output = gunkview(home.path(), "film --path path.toml -o a.mp4 --size 32x18").env("PATH", "").output().unwrap();
    assert!(output.status.code() == Some(2) && text(&output.stderr).contains("needs ffmpeg"));
    assert_eq!(home.path().read_dir().unwrap().count(), 1);
}

#[test]
fn a_folder_holds_one_take_and_a_picture_that_was_touched_stays() {
    let home = studio();
    let out = home.path().join("out");
    let film = "film --path path.toml --size 16x9";
    run(&home, &format!("{film} -o out --fps 3")).success();
    fs::write(out.join("frame-notes.png"), "mine").unwrap();
    run(&home, &format!("{film} -o out --fps 1")).success();
    assert_eq!(names_in(&out), ["frame-00001.png", "frame-00002.png", "frame-notes.png"]);

    fs::write(home.path().join("out/other.zip"), include_bytes!("../../assets/built-in.zip")).unwrap();
    let of_another = run(&home, &format!("{film} out/other.zip -o out")).code(2).get_output().stderr.clone();
    assert!(text(&of_another).contains("not from a take of this level"));

    fs::write(out.join("frame-00002.png"), "painted over").unwrap();
    for (output, words) in
        [("out", "frame-00002.png has been changed"), ("tour.avi", "must end in .mp4"), ("tour.h264", "must end in")]
    {
        assert!(text(&run(&home, &format!("{film} -o {output}")).code(2).get_output().stderr).contains(words));
    }
    assert!(fs::read(out.join("frame-00002.png")).unwrap() == b"painted over" && names_in(home.path()).len() == 2);
}

#[cfg(unix)]
mod with_a_shell {
    use std::os::unix::fs::PermissionsExt;
    use std::process::{Child, Command, Stdio};

    use super::*;

    /// With a script in the place of ffmpeg, which knows its output as `$out`.
    fn film_through(home: &Path, script: &str) -> Command {
        let ffmpeg = home.join("bin/ffmpeg");
        fs::create_dir_all(home.join("bin")).unwrap();
        fs::write(&ffmpeg, format!("#!/bin/sh\nfor last; do :; done\nout=${{last#file:}}\n{script}\n")).unwrap();
        fs::set_permissions(ffmpeg, fs::Permissions::from_mode(0o755)).unwrap();
        let mut command = gunkview(home, "film --path path.toml -o out/a.mp4 --size 32x18 --fps 2");
        command.env("PATH", format!("{}:{}", home.join("bin").display(), std::env::var("PATH").unwrap()));
        command
    }

    fn signal_once(is_ready: impl Fn() -> bool, signal: &str, child: &mut Child) -> Option<i32> {
        while !is_ready() {
            assert!(child.try_wait().unwrap().is_none(), "it ended too soon");
            std::thread::sleep(std::time::Duration::from_millis(2));
        }
        Command::new("sh").args(["-c", &format!("kill -{signal} {}", child.id())]).status().unwrap();
        child.wait().unwrap().code()
    }

    #[test]
    fn a_video_that_fails_leaves_the_old_one() {
        let home = studio();
        assert!(
            film_through(
                home.path(),
                "echo 'libx: no version information available' >&2; cat >/dev/null; echo good >$out"
            )
            .status()
            .unwrap()
            .success()
        );
        for script in ["echo half >$out; echo 'No space left on device' >&2", "", "echo half >$out; exit 1"] {
            let output = film_through(home.path(), &format!("cat >/dev/null; {script}")).output().unwrap();
            assert!(output.status.code() == Some(2) && text(&output.stderr).contains("could not write out/a.mp4"));
            assert_eq!(fs::read(home.path().join("out/a.mp4")).unwrap(), b"good\n");
            assert_eq!(names_in(&home.path().join("out")), ["a.mp4"]);
        }
    }

    #[test]
    fn an_interrupted_video_ends_its_encoder_and_leaves_nothing() {
        let home = studio();
        let mut film = film_through(home.path(), "echo $$ >next; mv next pid; while :; do echo more >$out; done");
        let status = signal_once(|| home.path().join("pid").exists(), "TERM", &mut film.spawn().unwrap());
        let is_alive = Command::new("sh").args(["-c", "kill -0 $(cat pid)"]).current_dir(&home).output().unwrap();
        assert!(status == Some(130) && !is_alive.status.success() && names_in(&home.path().join("out")).is_empty());
    }

    #[test]
    fn an_ignored_hang_up_stays_ignored() {
        let home = studio();
        let script =
            format!("trap '' HUP; exec '{}' film --path path.toml -o out --size 32x18", env!("CARGO_BIN_EXE_gunkview"));
        let mut child =
            Command::new("sh").args(["-c", &script]).current_dir(&home).stdout(Stdio::null()).spawn().unwrap();
        let frames = || names_in(&home.path().join("out"));
        assert_eq!(signal_once(|| !frames().is_empty(), "HUP", &mut child), Some(0));
        assert!(frames().len() > 40 && frames().iter().all(|name| name.starts_with("frame-")));
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn videos_of_any_size_keep_their_colours_and_their_alpha() {
    let home = studio();
    let view = "--size 321x181 --isolate texture:BOARDS --transparent";
    run(&home, &format!("film --path path.toml --fps 1 -o out {view}")).success();
    let original = image::open(home.path().join("out/frame-00001.png")).unwrap().into_rgba8();
    let tool = |line: &str| {
        let (program, arguments) = line.split_once(' ').unwrap();
        text(
            &std::process::Command::new(program).args(arguments.split(' ')).current_dir(&home).output().unwrap().stdout,
        )
    };
    for (file, decoder, has_alpha) in [("a.mp4", "h264", false), ("a.webm", "libvpx-vp9", true), ("a.gif", "gif", true)]
    {
        run(&home, &format!("film --path path.toml --fps 1 -o {file} {view}")).success();
        tool(&format!("ffmpeg -y -c:v {decoder} -i {file} -frames:v 1 first.png"));
        let first = image::open(home.path().join("first.png")).unwrap().into_rgba8();
        let (solid, clear): (Vec<_>, Vec<_>) = original.enumerate_pixels().partition(|(.., pixel)| pixel[3] == 255);
        let error = |&(x, y, pixel): &(u32, u32, &image::Rgba<u8>)| usize::from(pixel[0].abs_diff(first[(x, y)][0]));
        let most_error = if file == "a.gif" { 2 } else { 8 };
        assert!(solid.len() > 100 && solid.iter().map(error).sum::<usize>() < most_error * solid.len(), "{file}");
        assert_eq!(clear.iter().filter(|&&(x, y, _)| first[(x, y)][3] < 64).count() > clear.len() * 9 / 10, has_alpha);
    }
    assert_eq!(
        tool("ffprobe -show_entries stream=color_space,color_primaries -of csv=p=0 a.mp4").trim(),
        "bt709,bt709"
    );
}
