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

/// The field of view is vertical, so a narrow picture is the middle of a wide one of the same height, pixel for pixel.
/// A strip holds 16 Mi samples: the wide picture is cut after row 512, and the narrow one is drawn whole.
#[test]
fn a_picture_drawn_in_strips_has_no_seam() {
    const HEIGHT: u32 = 640;
    const WIDE: u32 = 8192;
    const NARROW: u32 = 512;
    // Rounding alone gives a row under 0.1. A row that is drawn twice gives 2, and a strip that is a row off 39.
    const MOST_MEAN_DIFFERENCE: f32 = 0.5;
    let home = tempfile::tempdir().unwrap();
    let middle_of_shot = |width: u32| {
        run(&home, &format!("shot -o a.png --size {width}x{HEIGHT} --msaa 4 --camera 0,18,-150,0,0")).success();
        let picture = image::open(home.path().join("a.png")).unwrap();
        assert_eq!((picture.width(), picture.height()), (width, HEIGHT));
        picture.crop_imm((width - NARROW) / 2, 0, NARROW, HEIGHT).into_rgb8()
    };
    let in_strips = middle_of_shot(WIDE);
    let whole = middle_of_shot(NARROW);
    let row_bytes = 3 * NARROW as usize;
    for (row, (ours, expected)) in in_strips.chunks(row_bytes).zip(whole.chunks(row_bytes)).enumerate() {
        let difference: f32 = ours.iter().zip(expected).map(|(a, b)| f32::from(a.abs_diff(*b))).sum();
        let mean = difference / row_bytes as f32;
        assert!(mean < MOST_MEAN_DIFFERENCE, "row {row} differs by {mean}");
    }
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
