//! `walk`, `route`, `reach` and `film`.

use std::fs;

use crate::commands::{json, run, text};
use crate::gunkview;

const PATH: &str = include_str!("../data/path-v1.toml");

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
    let route = json(".", "route --from 0,0,-150 --to -150,0,3", "found walkable bnvs/1 waypoints/1/2 length reason");
    assert!(route["walkable"] == true && route["reason"].is_null());
    assert_eq!(json(".", "reach", "bnvs/3 escapes")["escapes"], serde_json::json!([]));
}

#[test]
fn a_film_is_numbered_pictures_with_the_clock_running() {
    let home = tempfile::tempdir().unwrap();
    fs::write(home.path().join("path.toml"), PATH).unwrap();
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
fn a_video_needs_ffmpeg_and_says_so() {
    let home = tempfile::tempdir().unwrap();
    fs::write(home.path().join("path.toml"), PATH).unwrap();
    let output = gunkview(home.path(), "film --path path.toml -o a.mp4 --size 32x18").env("PATH", "").output().unwrap();
    assert!(output.status.code() == Some(2) && text(&output.stderr).contains("needs ffmpeg"));
    assert_eq!(home.path().read_dir().unwrap().count(), 1);
}

#[test]
#[ignore = "needs ffmpeg"]
fn ffmpeg_writes_a_video_of_any_size() {
    let home = tempfile::tempdir().unwrap();
    fs::write(home.path().join("path.toml"), PATH).unwrap();
    run(&home, "film --path path.toml -o a.mp4 --size 65x37 --fps 10").success();
    assert_eq!(&fs::read(home.path().join("a.mp4")).unwrap()[4..8], b"ftyp");
}
