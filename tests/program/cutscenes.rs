//! `timeline`, and `--play` in the other commands.

use std::fs;

use serde_json::{Value, json};

use crate::commands::{run, text};

const SCRIPT: &str = "func main { }\nfunc intro {\n fade_out 1 0 .5 60\n cm_interpolate tour 0\n sleep 30\n cm_anim both tuor\n sleep 30\n}\n";

fn with_script() -> tempfile::TempDir {
    let home = tempfile::tempdir().unwrap();
    fs::create_dir(home.path().join("scripts")).unwrap();
    fs::write(home.path().join("scripts/a.bsl"), SCRIPT).unwrap();
    home
}

#[test]
fn a_timeline_lists_the_events_with_or_without_a_level() {
    let home = with_script();
    run(&home, "demo -o game").success();
    for (level, warnings) in [("scripts", 0), ("game --level 1 --scripts scripts", 1)] {
        let output = run(&home, &format!("timeline {level} --play intro --json")).success();
        let report: Value = serde_json::from_slice(&output.get_output().stdout).unwrap();
        let first = json!({"tick": 0, "command": "fade_out", "arguments": [1, 0, 0.5, 60], "file": "a.bsl", "line": 3});
        assert_eq!((&report["ticks"], &report["events"][0]), (&json!(60), &first));
        assert_eq!(report["warnings"].as_array().unwrap().len(), warnings);
    }
}

#[test]
fn a_function_that_cannot_be_played_is_refused() {
    let home = with_script();
    let cases = [
        ("timeline scripts --play Intro", "there is intro"),
        ("timeline scripts --play intro --save-point none", "no script runs"),
        ("objects --scripts scripts --play outro", "the cutscenes are intro"),
        ("film --scripts scripts --play intro --time 61 -o out", "ends at tick 60"),
    ];
    for (arguments, words) in cases {
        let message = text(&run(&home, arguments).code(2).get_output().stderr);
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn a_film_of_a_play_is_its_shots() {
    let home = with_script();
    let view = "--scripts scripts --play intro --size 64x36";
    run(&home, &format!("film {view} --fps 2 -o out")).success();
    run(&home, &format!("shot {view} --time 30 -o still.png")).success();
    let picture = |name: &str| image::open(home.path().join(name)).unwrap().into_rgb8();
    assert!(picture("out/frame-00002.png") == picture("still.png"));
    assert!(picture("out/frame-00003.png").pixels().all(|pixel| pixel.0 == [255, 0, 128]));
    assert_eq!(fs::read_dir(home.path().join("out")).unwrap().count(), 3);

    let output = run(&home, "objects --scripts scripts --play intro --time 30 --json").success();
    let report: Value = serde_json::from_slice(&output.get_output().stdout).unwrap();
    assert_eq!(json!([report["camera"]["eye"], report["fade"]["alpha"]]), json!([[38.0, 18.0, 99.0], 0.5]));
}
