//! The situations from public reports in ../shared/cases.

use std::fs;

use serde_json::{Value, json};

use crate::commands::{self, run, text};
use crate::{copy_tree, shared};

fn report(case: &str, arguments: &str) -> Value {
    let output = run(shared("cases").join(case), &format!("{arguments} --json")).success();
    serde_json::from_slice(&output.get_output().stdout).unwrap()
}

fn refusal(case: &str, arguments: &str) -> String {
    text(&run(shared("cases").join(case), arguments).code(2).get_output().stderr)
}

#[test]
#[ignore = "needs ../shared"]
fn zips_open_however_they_were_packed() {
    assert_eq!(report("deflate64", "info game.zip")["quads"], 123);
    assert_eq!(report("zip-with-extras", "info yard.zip")["quads"], 123);
    assert_eq!(report("zip-with-extras", "info .")["quads"], 123);
}

#[test]
#[ignore = "needs ../shared"]
fn textures_come_from_the_package_or_pack() {
    let cases = [
        ("downloaded-package", "Downloads/24100Panels.zip --data Oni/AE", "24100Panels.zip"),
        ("downloaded-package", ".", "24100Panels.zip"),
        ("port-gamedata", "OniARM64", "level1_HD1.dat"),
        ("patch-package", "Oni/AE/AEInstaller/packages/42000Patch", "42000Patch"),
    ];
    for (case, arguments, winner) in cases {
        let info = report(case, &format!("info {arguments}"));
        assert!(info["texture_files"]["PANEL"]["file"].as_str().unwrap().contains(winner), "{case}: {info}");
        let warns = info["warnings"].to_string().contains("BINACJBOCharacter.oni-patch is not applied");
        assert_eq!((warns, info["warnings"] == json!([])), (case == "patch-package", case != "patch-package"));
    }
    assert!(refusal("downloaded-package", "info Downloads/24100Panels.zip").contains("needs the game's folder"));
}

#[test]
#[ignore = "needs ../shared"]
fn a_packages_own_scripts_run() {
    for (case, package) in [("package-scripts", "80200Yard"), ("script-only-package", "70300Arena")] {
        let script = report(case, &format!("script Oni/AE/AEInstaller/packages/{package}"));
        let found = ["files", "hidden", "spawned", "far"].map(|key| script[key].clone());
        assert_eq!(found, [json!(1), json!([7]), json!(["thug_1"]), json!(700.0)], "{case}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn field_models_open_as_mod_tools_save_them() {
    let first_box = |arguments: &str| {
        let objects = report("ff7-mod-folder", arguments)["objects"].clone();
        objects.as_array().unwrap().iter().find(|object| object["kind"] == "model").unwrap()["box"].clone()
    };
    let real = first_box("objects yard.chunk.3 --data SignMod/char.lgp");
    assert_eq!(real[0], 27.5);
    assert_eq!([first_box("objects yard.chunk.3 --data SignMod"), first_box("objects .")], [real.clone(), real]);
    for case in ["rsd-dotted-name", "tex-direct-colour"] {
        let info = report(case, "info zqaa.hrc");
        assert_eq!((&info["triangles"], &info["warnings"]), (&json!(4), &json!([])), "{case}");
    }
    assert_eq!(report("tex-direct-colour", "info zqad.tex")["width"], 16);
    assert!(refusal("ff7-iro", "info SignMod.iro").contains("a 7th Heaven archive (.iro); unpack it"));
    for animation in ["cloud/aafe.a", "animation.a"] {
        assert!(refusal("../ff7", &format!("info {animation}")).contains("a field model's animation"));
    }
}

#[test]
#[ignore = "needs ../shared"]
fn a_flat_animation_is_named_and_exports_as_valid_gltf() {
    let home = tempfile::tempdir().unwrap();
    copy_tree(&shared("oni/world/split"), home.path());
    let damaged = "OBANslab_opens.oni";
    fs::copy(shared("cases/null-rotation").join(damaged), home.path().join("level0_Final").join(damaged)).unwrap();
    let output = run(&home, "export level9_Final --format glb -o out").success();
    assert!(text(&output.get_output().stderr).contains("slab_opens"));
    let glb = fs::read(home.path().join("out/level9.glb")).unwrap();
    let length = u32::from_le_bytes(glb[12..16].try_into().unwrap()) as usize;
    let document: Value = serde_json::from_slice(&glb[20..20 + length]).unwrap();
    let numbers = document["nodes"].as_array().unwrap().iter().flat_map(|node| node["rotation"].as_array()).flatten();
    assert!(numbers.clone().count() > 40 && numbers.clone().all(Value::is_number));
}

#[test]
#[ignore = "needs ../shared"]
fn spawnall_spawns_all() {
    let objects = report("spawnall", "objects GameDataFolder")["objects"].clone();
    let characters = objects.as_array().unwrap().iter().filter(|object| object["kind"] == "character");
    assert_eq!(Vec::from_iter(characters.map(|character| character["present"].as_bool().unwrap())), [true; 3]);
    assert_eq!(report("spawnall", "script GameDataFolder")["spawned"], json!(["thug_1", "thug_2"]));
}

#[test]
#[ignore = "needs ../shared"]
fn script_runs_spawn_functions_too() {
    let home = tempfile::tempdir().unwrap();
    copy_tree(&shared("oni/world/pc"), &home.path().join("game"));
    fs::write(home.path().join("a.bsl"), "func main { }\nfunc guard_wakes(string who) { door_lock 3 }").unwrap();
    assert_eq!(commands::json(&home, "script game --scripts a.bsl", "locked")["locked"], json!([3]));
}

#[test]
#[ignore = "needs ../shared"]
fn a_turned_lightmap_shows_whole() {
    let home = tempfile::tempdir().unwrap();
    copy_tree(&shared("cases/turned-lightmap"), home.path());
    run(&home, "shot level1_Final.dat --size 320x180 --camera=-1510.89,115.25,1173.97,48,-4 -o out.png").success();
    let wall = image::open(home.path().join("out.png")).unwrap().crop_imm(59, 37, 210, 87).into_rgb8();
    assert!(wall.len() == 210 * 87 * 3 && wall.iter().all(|channel| channel.abs_diff(48) <= 4));
}

#[test]
fn a_query_that_cannot_be_parsed_is_unusable_input() {
    let home = commands::home();
    let refusal = text(&run(&home, "objects game --isolate knid:door").code(2).get_output().stderr);
    assert!(refusal.contains("at character 1: 'knid' is not a prefix"), "{refusal}");
    assert!(
        text(&run(&home, "objects game --isolate kind:dor").success().get_output().stderr).contains("finds nothing")
    );
}
