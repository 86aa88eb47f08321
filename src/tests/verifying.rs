//! `verify`, on games that are not the CD's.

use std::fs;

use super::kit::*;
use super::things::furnished;
use crate::verify::{self, VerifyReport};

fn verify(folder: &std::path::Path) -> VerifyReport {
    verify::run(&[folder.into()], &Default::default()).unwrap()
}

pub fn got(report: &VerifyReport, name: &str) -> String {
    let check = report.checks.iter().find(|check| check.name == name).unwrap();
    check.got.as_ref().map_or("none".into(), ToString::to_string)
}

#[test]
fn every_level_is_tried_and_the_report_names_nothing_of_the_game() {
    let home = tempfile::tempdir().unwrap();
    let data = home.path().join("Private/GameDataFolder");
    write_files(&furnished(), &data);
    fs::create_dir_all(data.join("IGMD/depot")).unwrap();
    fs::write(data.join("IGMD/depot/main.bsl"), "func main { secret }\nfunc later { save_game 2 }").unwrap();
    let whole = verify(home.path());
    assert_eq!((whole.retail, whole.levels, whole.save_points, whole.troubles.len()), (false, 1, 3, 0));
    assert_eq!(["quads", "level 1 breakable quads", "unknown calls"].map(|name| got(&whole, name)), ["40", "3", "1"]);

    let plug_in = crate::demo::GameFiles::of(&rooms(&[[0, 0]], &[]).finish().unwrap()).level;
    fs::write(data.join("level1_Alt.dat"), plug_in.dat).unwrap();
    assert_eq!(verify(home.path()).lines(), whole.lines());

    fs::write(data.join("level2_Final.dat"), &fs::read(data.join("level1_Final.dat")).unwrap()[..300]).unwrap();
    let damaged = verify(home.path());
    assert_eq!(["levels that do not load", "TXMP hash", "quads"].map(|name| got(&damaged, name)), ["1", "none", "40"]);
    assert!(!damaged.has_failed());
    let everything = damaged.lines().join("\n") + &serde_json::to_string(&damaged).unwrap();
    assert_mentions(&everything, &["level 2 does not load"]);
    for word in ["Private", "depot", "secret", "keeper", "GREY", ".dat"] {
        assert!(!everything.contains(word), "{word}");
    }
}

#[test]
fn one_texel_changes_only_the_hash_of_textures() {
    let hashes = |level: &crate::formats::oni::Level| {
        let home = tempfile::tempdir().unwrap();
        write_files(level, home.path());
        let report = verify(home.path());
        ["AKEV", "TXMP", "M3GM", "OBAN", "TRAM"].map(|tag| got(&report, &format!("{tag} hash")))
    };
    let mut changed = furnished();
    *changed.images[0].bytes.last_mut().unwrap() ^= 1;
    let before = hashes(&furnished());
    let after = hashes(&changed);
    assert_eq!([0, 1, 2, 3, 4].map(|index| before[index] != after[index]), [false, true, false, false, false]);
}

#[test]
fn only_a_sure_figure_fails_a_retail_copy() {
    let home = tempfile::tempdir().unwrap();
    write_files(&sample(), home.path());
    let mut report = VerifyReport { retail: true, ..verify(home.path()) };
    assert!(report.has_failed() && report.lines().len() < 40);
    assert_mentions(&report.lines().join("\n"), &["quads: 40; the CD has 450,921", "more, which --json lists"]);
    report.checks.retain(|check| check.passed || check.advisory);
    assert!(!report.has_failed() && report.checks.iter().any(|check| !check.passed));
}
