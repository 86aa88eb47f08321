//! The installs, packages and builders' tricks of ../shared/oni/mods, each with the command and result that it lists.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::{copy_tree, gunkview, shared};

/// A case leaves out the keys that it has no use for, which then read as empty.
fn typed<T: serde::de::DeserializeOwned + Default>(value: &Value) -> T {
    if value.is_null() { T::default() } else { serde_json::from_value(value.clone()).unwrap() }
}

fn is_near(pixel: &image::Rgb<u8>, colour: &[u32]) -> bool {
    pixel.0.iter().zip(colour).all(|(&found, &expected)| u32::from(found).abs_diff(expected) <= 4)
}

fn shoot(home: &Path, arguments: &str) -> image::RgbImage {
    assert!(gunkview(home, &format!("{arguments} -o shot.png")).output().unwrap().status.success(), "{arguments}");
    image::open(home.join("shot.png")).unwrap().into_rgb8()
}

fn picture_is_right(home: &Path, words: &[String], case: &Value) -> bool {
    let picture = shoot(home, &words.join(" "));
    let shown = typed::<Vec<u32>>(&case["shows"]);
    let count = |picture: &image::RgbImage| picture.pixels().filter(|pixel| is_near(pixel, &shown)).count();
    let other = case["as_much_as"].as_str().map(|level| shoot(home, &words.join(" ").replace(&words[1], level)));
    let area: Vec<u32> = typed(&case["area"]);
    typed::<Vec<Vec<u32>>>(&case["pixels"]).iter().all(|probe| is_near(&picture[(probe[0], probe[1])], &probe[2..]))
        && (area.is_empty()
            || (area[0]..area[2]).all(|x| (area[1]..area[3]).all(|y| is_near(&picture[(x, y)], &area[4..]))))
        && (shown.is_empty() || count(&picture) >= other.map_or(0, |other| count(&other) * 7 / 10).max(10))
}

fn report_is_right(report: &Value, case: &Value) -> bool {
    let of_kind = |kind: &str| {
        report["problems"].as_array().unwrap().iter().filter(|problem| problem["kind"] == kind).collect::<Vec<_>>()
    };
    let entries = |key: &str| case[key].as_object().cloned().unwrap_or_default();
    let quads_of = |kind: &str| {
        json!(of_kind(kind).iter().flat_map(|problem| typed::<Vec<u32>>(&problem["quads"])).collect::<Vec<_>>())
    };
    entries("says").iter().all(|(key, value)| report[key] == *value)
        && (case["missing"].is_null() || report["missing_textures"] == case["missing"])
        && typed::<Vec<String>>(&case["has"]).iter().all(|kind| !of_kind(kind).is_empty())
        && typed::<Vec<String>>(&case["lacks"]).iter().all(|kind| of_kind(kind).is_empty())
        && entries("count").iter().all(|(kind, count)| *count == of_kind(kind).len())
        && entries("quads").iter().all(|(kind, quads)| quads_of(kind) == *quads)
}

#[test]
#[ignore = "needs ../shared"]
fn every_case_gives_the_right_result() {
    let root = tempfile::tempdir().unwrap();
    let shared = shared("oni");
    let home = &root.path().join("mods");
    copy_tree(&shared.join("mods"), home);
    std::os::unix::fs::symlink(shared.join("pc"), root.path().join("pc")).unwrap();
    let cases: Vec<Value> = serde_json::from_slice(&fs::read(home.join("expected.json")).unwrap()).unwrap();
    let is_wrong = |case: &&Value| {
        let words: Vec<String> = typed(&case["run"]);
        if let [link, target] = &typed::<Vec<String>>(&case["link"])[..] {
            // Several cases share a link, and a file system that ignores case needs none.
            if !home.join(link).exists() {
                std::os::unix::fs::symlink(target, home.join(link)).unwrap();
            }
        }
        let output = |options: &str| {
            String::from_utf8(gunkview(home, &(words.join(" ") + options)).output().unwrap().stdout).unwrap()
        };
        !match words[0].as_str() {
            "shot" => picture_is_right(home, &words, case),
            "hash" => {
                output("").contains(case["prints"].as_str().unwrap()) && case["lines"] == output("").lines().count()
            }
            _ => serde_json::from_str(&output(" --json")).is_ok_and(|report| report_is_right(&report, case)),
        }
    };
    let wrong: Vec<String> = cases.iter().filter(is_wrong).map(Value::to_string).collect();
    assert!(cases.len() >= 40 && wrong.is_empty(), "{wrong:#?}");
}
