//! The subcommands: their JSON keys and exit statuses are promises to scripts.

use std::fs;
use std::path::Path;
use std::process::Stdio;

use assert_cmd::assert::{Assert, OutputAssertExt};
use gunkview::formats::ati::{Block, Document, Payload, Signature};
use gunkview::formats::ff7::{Model, ModelLoader};
use serde_json::Value;
use tempfile::TempDir;

use crate::gunkview;

pub fn run(home: impl AsRef<Path>, arguments: &str) -> Assert {
    gunkview(home.as_ref(), arguments).assert()
}

pub fn text(bytes: &[u8]) -> String {
    String::from_utf8(bytes.into()).unwrap()
}

/// Runs a command with `--json`. The report must have a value other than null at each of `pointers`, unless it ends in
/// `?`.
#[track_caller]
pub fn json(home: impl AsRef<Path>, arguments: &str, pointers: &str) -> Value {
    let value: Value =
        serde_json::from_slice(&run(home, &format!("{arguments} --json")).success().get_output().stdout).unwrap();
    for pointer in pointers.split(' ') {
        let found = value.pointer(&format!("/{}", pointer.trim_end_matches('?')));
        assert!(found.is_some_and(|found| !found.is_null() || pointer.ends_with('?')), "{arguments}: no {pointer}");
    }
    value
}

/// A temporary folder that has the built-in level's files in its subfolder `game`.
pub fn home() -> TempDir {
    let home = tempfile::tempdir().unwrap();
    run(&home, "demo -o game").success();
    home
}

#[test]
fn every_subcommand_gives_its_keys() {
    let home = home();
    let info = json(
        &home,
        "info game",
        "quads drawn triangles points textures bnvs leaves breakable missing_textures bounds/5",
    );
    assert_eq!(json(&home, "info", "quads")["quads"], info["quads"]);
    let shot = json(
        &home,
        "shot game -o a.png --size 64x48 --cull off",
        "solid jello alpha dropped draw_calls resident_bytes",
    );
    assert_eq!(shot["solid"].as_u64().unwrap() + shot["alpha"].as_u64().unwrap(), info["drawn"]);
    assert_eq!(image::image_dimensions(home.path().join("a.png")).unwrap(), (64, 48));

    let keys = "quad flags object_id texture script_id name";
    assert_eq!(json(&home, "pick game --at 640,360 --camera -200,70,36,90,0", keys)["script_id"], 101);
    assert_eq!(json(&home, "pick game --at 0,0 --camera=-900,0,0,90,0", "quad?")["quad"], Value::Null);
    json(
        &home,
        "bench game --frames 2 --size 64x48",
        "load_ms exact/frame_ms exact/cpu_ms game/frame_ms game/cpu_ms off/frame_ms off/cpu_ms stream/peak_bytes",
    );
    json(&home, "budget game --spacing 300 --directions 1", "worst/0/camera/4 worst/0/visible");
    json(&home, "rooms game", "rooms/0/name rooms/0/portals/0 rooms/0/quads rooms/0/bytes");
    assert_eq!(json(&home, "check game", "problems")["problems"], Value::Array(Vec::new()));
    assert_eq!(json(&home, "diff game game", "added removed changed")["changed"], 0);

    let hashes = text(&run(&home, "hash game").success().get_output().stdout);
    assert!(
        hashes.starts_with("level1: points=") && hashes.lines().nth(1).unwrap().starts_with("all: hash="),
        "{hashes}"
    );
    for format in ["obj", "glb", "png"] {
        let listed = text(&run(&home, &format!("export game --format {format} -o out")).success().get_output().stdout);
        assert!(
            listed.lines().next().unwrap().ends_with(format)
                && listed.lines().all(|file| home.path().join(file).is_file())
        );
    }
    assert!(!home.path().join("gunkview").exists(), "headless commands leave the settings alone");
}

#[test]
fn objects_and_scripts_follow_the_save_point() {
    let home = home();
    let present = |options: &str| {
        let listed = json(&home, &format!("objects game {options}"), "objects/0/kind objects/0/position objects/0/box");
        listed["objects"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|thing| thing["kind"] == "mover" && thing["present"] == true)
            .count()
    };
    assert_eq!(["", "--save-point 2", "--save-point none"].map(present), [4, 10, 28]);
    for path in ["", "game", "game/IGMD/Lantern_Court"] {
        let state = json(
            &home,
            &format!("script {path} --save-point 1"),
            "created locked spawned far fog/colour save_points/2",
        );
        assert_eq!((&state["hidden"][0], &state["warnings"]), (&103.into(), &Value::Array(Vec::new())));
    }
    fs::write(home.path().join("slip.bsl"), "func main {\n nonesuch\n}").unwrap();
    assert!(text(&run(&home, "script slip.bsl").success().get_output().stdout).contains("\nslip.bsl:2: "));
}

#[test]
fn an_export_follows_a_save_point_that_is_given_and_knows_its_level_by_any_path() {
    let home = home();
    run(&home, "demo -o other").success();
    let export = |arguments: &str| {
        let output = run(&home, &format!("export {arguments} --format glb -o out")).success().get_output().clone();
        let file = text(&output.stdout).trim().replace('\\', "/");
        let has_guest =
            String::from_utf8_lossy(&fs::read(home.path().join(&file)).unwrap()).contains(r#""name":"guest""#);
        (file, has_guest, text(&output.stderr).contains("no script saves point 9"))
    };
    assert_eq!(export("game"), ("out/level1.glb".into(), true, false));
    assert_eq!(export("other/../game/level1_Final.dat --save-point 0"), ("out/level1.glb".into(), false, false));
    assert_eq!(export("other --save-point 2"), ("out/level1-2.glb".into(), true, false));
    assert!(export("game --save-point 9").2);
}

#[test]
fn findings_exit_with_1() {
    let home = home();
    run(&home, "demo -o edited").success();
    let dat = home.path().join("edited/level1_Final.dat");
    let mut bytes = fs::read(&dat).unwrap();
    let name = bytes.windows(9).rposition(|window| window == b"TXMPBRICK").unwrap();
    bytes[name + 4..name + 8].copy_from_slice(b"\x1b[2J");
    fs::write(dat, bytes).unwrap();
    fs::remove_file(home.path().join("edited/level1_Final.raw")).unwrap();

    run(&home, "diff game edited").code(1);
    let report = text(&run(&home, "check edited").code(1).get_output().stdout);
    assert!(report.contains("error[missing-texture]") && !report.contains('\x1b'));
    let report: Value = serde_json::from_slice(&run(&home, "check edited --json").code(1).get_output().stdout).unwrap();
    assert!(["kind", "severity", "message", "quads", "camera"].iter().all(|key| !report["problems"][0][key].is_null()));
}

#[test]
fn unusable_input_exits_with_2_and_game_files_are_never_replaced() {
    let home = home();
    let dat = home.path().join("game/level0_Final.dat");
    fs::write(&dat, "precious").unwrap();
    fs::create_dir(home.path().join("empty")).unwrap();
    let cases = [
        ("info nowhere", "nowhere"),
        ("nowhere", "nowhere"),
        ("info game --level 9", "choose from level1"),
        ("shot game -o a.png --size 0x9", "1280x720"),
        ("shot game -o a.png --size 99999x9", "limit"),
        ("shot game -o a.png --highlight shiny", "two-sided"),
        ("shot game -o game/level0_Final.dat", ".png"),
        ("pick game --at 5000,1", "outside"),
        ("demo -o game", "nothing was written"),
        ("dump game", "no dump"),
        ("check game --scripts empty", "no .bsl files"),
        ("reach --from 2000,0,0", "outside the level"),
    ];
    for (arguments, explanation) in cases {
        let outcome = run(&home, arguments).code(2);
        assert!(
            text(&outcome.get_output().stderr).contains(explanation) && outcome.get_output().stdout.is_empty(),
            "{arguments}"
        );
    }
    assert_eq!(fs::read(dat).unwrap(), b"precious");
}

#[test]
fn dumps_are_typed_and_end_quietly_at_a_closed_pipe() {
    let home = tempfile::tempdir().unwrap();
    let block = Block::new("HP", Payload::Value { kind: 5, bytes: vec![0xff] });
    fs::write(
        home.path().join("a.ati"),
        Document { signature: Signature::Instances, blocks: vec![block; 50_000] }.to_bytes().unwrap(),
    )
    .unwrap();
    assert_eq!(json(&home, "dump a.ati", "blocks/0/kind")["blocks"][0]["value"], -1);
    assert!(text(&run(&home, "dump a.ati").success().get_output().stdout).starts_with("HP (i8): -1\n"));
    assert_eq!(json(&home, "info a.ati", "actors")["blocks"], 50_000);

    let loader = ModelLoader { field_scale: 512, models: vec![Model::default()], ..ModelLoader::default() };
    fs::write(home.path().join("section"), loader.to_bytes().unwrap()).unwrap();
    assert_eq!(json(&home, "dump section", "models/0/lights/2/direction")["models"][0]["scale"], 512);
    json(&home, "info section", "triangles models cameras gateways");

    let mut child = gunkview(home.path(), "dump a.ati").stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    child.wait_with_output().unwrap().assert().success().stderr("");
}

#[test]
#[cfg(target_os = "linux")]
fn without_a_display_it_saves_a_picture_and_without_an_adapter_it_says_what_to_install() {
    let home = home();
    let said = text(&run(&home, "game").success().get_output().stdout);
    assert!(
        said.contains("no display")
            && said.contains("gunkview-level1.png")
            && home.path().join("gunkview-level1.png").is_file(),
        "{said}"
    );

    let blind = |arguments| gunkview(home.path(), arguments).env("WGPU_BACKEND", "metal").assert();
    assert!(text(&blind("shot game -o a.png").code(2).get_output().stderr).contains("mesa-vulkan-drivers"));
    blind("pick game --at 1,1").success();
    blind("export game --format png -o out").success();
}

#[test]
fn verify_fails_no_game_but_the_cds() {
    let home = home();
    let report = json(&home, "verify game", "retail checks/0/name checks/0/expected checks/0/got");
    let hash = text(&run(&home, "hash game").success().get_output().stdout);
    assert!(
        report["retail"] == false
            && hash.ends_with(&format!("all: hash={}\n", report["checks"][0]["got"].as_str().unwrap()))
    );
    assert!(text(&run(&home, "verify game").success().get_output().stdout).contains("1 level at 3 save points"));
    run(&home, "verify nowhere").code(2);
}

#[test]
fn check_sets_apart_what_an_older_build_or_the_install_has() {
    let home = home();
    let slip = |path: &str, calls: &str| {
        fs::create_dir_all(home.path().join(path).parent().unwrap()).unwrap();
        fs::write(home.path().join(path), format!("func slips {{\n{calls}\n}}")).unwrap();
    };
    slip("game/IGMD/Lantern_Court/extra.bsl", "old_slip");
    run(&home, "demo -o new").success();
    slip("new/IGMD/Lantern_Court/extra.bsl", "old_slip\nnew_slip");
    crate::copy_tree(&home.path().join("new/IGMD"), &home.path().join("70000Mod/bsl"));
    for (arguments, inherited, unchanged) in [("new --since game", 0, 1), ("70000Mod --data game", 1, 0)] {
        let report = json(&home, &format!("check {arguments}"), "problems/0/message");
        let counts = ["problems", "inherited"].map(|key| report[key].as_array().unwrap().len());
        assert_eq!((counts, &report["unchanged"]), ([1, inherited], &unchanged.into()), "{arguments}");
        assert!(report["problems"][0]["message"].as_str().unwrap().contains("new_slip"));
    }
}

#[test]
fn bench_follows_the_window_through_reloads_and_level_changes() {
    let report = json(home(), "bench game --frames 1 --size 640x420 --reloads 5", "fill_ms window");
    for time in ["panels_ms", "reload_ms", "change_ms"] {
        assert!(report["window"][time].as_f64().unwrap() > 0.0, "{time}");
    }
    assert_eq!(report["window"]["drag"]["thing"], "flag:53");
    for time in ["still_ms", "dragged_ms"] {
        assert!(report["window"]["drag"][time].as_f64().unwrap() > 0.0, "{time}");
    }
    if cfg!(target_os = "linux") {
        assert_eq!(report["window"]["resident_bytes"].as_array().unwrap().len(), 6);
    }
}
