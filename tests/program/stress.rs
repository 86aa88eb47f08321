//! Interruptions, huge pictures and huge files.

use std::fs;
use std::process::{Command, Stdio};

use gunkview::formats::ati::{Block, Document, Payload, Signature};

use crate::commands::{home, run};
use crate::gunkview;

#[test]
fn an_interrupted_export_leaves_nothing_behind() {
    let home = home();
    let was_cut_short = |attempt: u32| {
        let out = home.path().join(format!("out{attempt}"));
        let names = || {
            fs::read_dir(&out)
                .into_iter()
                .flatten()
                .map(|entry| entry.unwrap().file_name().into_string().unwrap())
                .collect::<Vec<_>>()
        };
        let mut child = gunkview(home.path(), &format!("export game --format obj -o out{attempt}"))
            .stdout(Stdio::null())
            .spawn()
            .unwrap();
        while names().is_empty() && child.try_wait().unwrap().is_none() {}
        if child.try_wait().unwrap().is_none() {
            Command::new("sh").args(["-c", &format!("kill -TERM {}", child.id())]).status().unwrap();
        }
        let status = child.wait().unwrap();
        assert!(names().iter().all(|name| !name.starts_with('.')), "{:?}", names());
        status.code() == Some(130) && names().is_empty()
    };
    assert!((0..20).any(was_cut_short));
}

#[test]
fn a_picture_drawn_in_strips_has_no_seam() {
    let home = home();
    let shoot = |size: &str| {
        run(&home, &format!("shot game -o a.png --size {size} --camera 0,18,-150,0,0")).success();
        let mut reader = image::ImageReader::open(home.path().join("a.png")).unwrap();
        reader.no_limits();
        image::imageops::thumbnail(&reader.decode().unwrap().into_rgb8(), 64, 64)
    };
    let strips = shoot("4608x4608");
    let whole = shoot("1536x1536");
    assert!(strips.iter().zip(whole.iter()).all(|(a, b)| a.abs_diff(*b) < 12));
}

#[test]
fn a_dump_takes_little_more_memory_than_its_file() {
    let home = tempfile::tempdir().unwrap();
    let blocks = vec![Block::new("HP", Payload::Value { kind: 5, bytes: vec![1] }); 400_000];
    fs::write(home.path().join("a.ati"), Document { signature: Signature::Instances, blocks }.to_bytes().unwrap())
        .unwrap();
    let script = format!("ulimit -d 200000; exec '{}' dump a.ati --json", env!("CARGO_BIN_EXE_gunkview"));
    assert!(
        Command::new("sh").args(["-c", &script]).current_dir(&home).stdout(Stdio::null()).status().unwrap().success()
    );
}
