//! `gunkview edit`, and what the other commands make of the mod that it saves.

use std::fs;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::commands::{home, json, run, text};
use crate::copy_tree;

fn home_with_edits() -> TempDir {
    let home = home();
    fs::write(home.path().join("edits.toml"), include_str!("../data/edits-v1.toml")).unwrap();
    home
}

fn diff(home: &TempDir, arguments: &str) -> Value {
    serde_json::from_slice(&run(home, &format!("diff game {arguments} --json")).code(1).get_output().stdout).unwrap()
}

#[test]
fn a_saved_mod_differs_from_the_game_by_exactly_the_edits() {
    let home = home_with_edits();
    let expected = diff(&home, "game --edits edits.toml");
    let keys = |list: &str, key: &str| {
        json!(Vec::from_iter(expected[list].as_array().unwrap().iter().map(|thing| thing.pointer(key))))
    };
    assert_eq!(keys("added_things", "/key"), json!(["flag:75", "path:76"]));
    assert_eq!(keys("removed_things", "/key"), json!(["weapon:59"]));
    assert_eq!(keys("changed_quads", "/new"), json!([12]));
    assert_eq!(expected["scripts"]["added"], json!(["my_mod.bsl"]));

    let saved = json(&home, "edit game --edits edits.toml -o 90000Mod", "written/7 removed notes");
    assert_eq!(saved["format"], "package");
    assert_eq!(diff(&home, "90000Mod --data game"), expected);

    run(&home, "edit game --edits edits.toml -o plug-in --format plug-in --name night-shift").success();
    assert!(home.path().join("plug-in/level1_ANightShift.dat").exists());
    for part in ["game", "plug-in"] {
        copy_tree(&home.path().join(part), &home.path().join("installed"));
    }
    assert_eq!(diff(&home, "installed"), expected);
    assert_eq!(diff(&home, "plug-in --data game"), expected);
}

#[test]
fn a_refusal_has_status_2_and_writes_nothing() {
    let home = home_with_edits();
    let edits =
        "version = 1\n\n[[edit]]\ndelete = 'flag:53'\n\n[[edit]]\nchange = 'door:63'\nset = { Position = [0, 0, 0] }";
    fs::write(home.path().join("door.toml"), edits).unwrap();
    let cases = [
        ("--edits door.toml -o mod", "door.toml: line 6: door:63: Position: its shape is baked"),
        ("--edits absent.toml -o mod", "absent.toml"),
        ("-o mod", "--edits"),
        ("--edits edits.toml -o mod --format file", "only as package, plug-in"),
        ("--edits edits.toml -o game --format plug-in", "which the level is read from"),
    ];
    for (arguments, cause) in cases {
        let errors = text(&run(&home, &format!("edit game {arguments}")).code(2).stdout("").get_output().stderr);
        assert!(errors.contains(cause), "{errors}");
    }
    assert!(!home.path().join("mod").exists());
}
