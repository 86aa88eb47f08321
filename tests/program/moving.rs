//! `walk`, `route` and `reach`.

use crate::commands::{json, run, text};

#[test]
fn a_walk_repeats_and_bad_input_gets_a_clear_answer() {
    let walk = "walk --from 0,0,-150 --keys -30:wj:90,80:w:200";
    let first = json(".", walk, "feet/2 landings/0/tick landings/0/fall landings/0/damage dead");
    assert_eq!(first, json(".", walk, "feet"));
    for (arguments, words) in
        [("--from NaN,0,0 --keys 0:w:1", "'NaN'"), ("--from 0,0,0 --keys 0:w:1000000000", "limit of 1,000,000 ticks")]
    {
        assert!(text(&run(".", &format!("walk {arguments}")).code(2).get_output().stderr).contains(words));
    }
}

#[test]
fn the_built_in_level_can_be_routed_through_and_has_no_way_out() {
    let route = json(".", "route --from 0,0,-150 --to -150,0,3", "found walkable bnvs/1 waypoints/1/2 length reason?");
    assert!(route["walkable"] == true && route["reason"].is_null());
    assert_eq!(json(".", "reach", "bnvs/3 escapes")["escapes"], serde_json::json!([]));
}

#[test]
#[cfg(unix)]
fn a_line_of_reach_walks_the_same_level_from_any_folder() {
    let home = crate::commands::home();
    std::fs::rename(home.path().join("game"), home.path().join("Konoko's")).unwrap();
    let report = text(&run(&home, "reach Konoko's --save-point 1 --ways").success().get_output().stdout);
    let (volume, line) =
        report.lines().filter_map(|line| line.strip_prefix("  BNV ")?.split_once(": gunkview")).next_back().unwrap();
    assert!(line.contains("--level level1 --save-point 1 --from"), "{line}");
    let script = format!("'{}'{line}", env!("CARGO_BIN_EXE_gunkview"));
    let walked = text(&std::process::Command::new("sh").args(["-c", &script]).output().unwrap().stdout);
    assert!(walked.ends_with(&format!("in BNV {volume}\n")), "{walked}");
}
