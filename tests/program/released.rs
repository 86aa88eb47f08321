//! What has been released must keep working. These lists only ever grow.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use gunkview::formats::Error;
use gunkview::formats::ati::{Block, Count, Document, Payload, Signature, SizeWidth, Value};
use gunkview::formats::ff7::{Animation, Light, Model, ModelLoader};
use serde_json::Value as Json;

use crate::commands::{home, run, text};

/// Each line is a command, a colon, and its flags.
const FLAGS: &str = include_str!("../data/released-flags.txt");
/// Each line is a command, a colon, and `PATH=TYPE` for its JSON keys. `[TYPE]` is an array that is not empty. A `*` in a
/// path stands for every element of an array: each must have the key, and some may have it as null.
const KEYS: &str = include_str!("../data/released-keys.txt");

fn lines(list: &str) -> impl Iterator<Item = (&str, std::str::SplitWhitespace<'_>)> {
    assert!(list.lines().count() > 8);
    list.lines().map(|line| line.rsplit_once(':').unwrap()).map(|(command, words)| (command, words.split_whitespace()))
}

#[test]
fn the_library() {
    fn is_an_error<T: std::error::Error + Clone + PartialEq + Send + Sync>(_: &T) {}
    let _: fn() -> std::process::ExitCode = gunkview::run;

    let block = Block::new("HP", Payload::Value { kind: 5, bytes: vec![1] });
    let Block { name, payload, size_width, count, stale_depth, .. } = block.clone();
    let _: (Vec<u8>, Payload, SizeWidth, Count, Option<u8>) = (name, payload, size_width, count, stale_depth);
    let (kind, children, child, value): (u8, &[Block], Option<&Block>, Option<Value>) =
        (block.kind(), block.children(), block.child("x"), block.value());
    assert!(kind == 5 && children.is_empty() && child.is_none() && value.is_some());
    let document = Document { signature: Signature::Instances, blocks: vec![block] };
    assert_eq!(Document::parse(&document.to_bytes().unwrap()).unwrap().block_count(), 1);

    let model = Model {
        name: b"cloud".into(),
        unknown: 0,
        skeleton: *b"AAAA.HRC",
        scale_text: *b"512\0",
        lights: [Light { colour: [1; 3], direction: [2; 3] }; 3],
        ambient: [3; 3],
        animations: vec![Animation { name: b"walk".into(), unknown: 1 }],
    };
    assert_eq!(model.scale(), Some(512));
    let loader = ModelLoader { unknown: 0, field_scale: 512, models: vec![model], trailing: Vec::new() };
    assert_eq!(ModelLoader::parse(&loader.to_bytes().unwrap()), Ok(loader));
    is_an_error::<Error>(&ModelLoader::parse(&[]).unwrap_err());
}

#[test]
fn the_flags() {
    for (command, flags) in lines(FLAGS) {
        let help = text(&run(".", &format!("{command} --help")).success().get_output().stdout);
        let offered: BTreeSet<&str> = help.split(|c: char| !c.is_alphanumeric() && c != '-').collect();
        for flag in flags {
            assert!(offered.contains(flag), "{command} {flag}");
        }
    }
}

fn has_type(value: &Json, name: &str) -> bool {
    if let Some(element) = name.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
        return value.as_array().is_some_and(|all| !all.is_empty() && all.iter().all(|one| has_type(one, element)));
    }
    let own_type = match value {
        Json::Null => "null",
        Json::Bool(_) => "bool",
        Json::Number(_) => "number",
        Json::String(_) => "string",
        Json::Array(_) => "array",
        Json::Object(_) => "object",
    };
    own_type == name
}

/// Returns `None` if the key is missing anywhere.
fn values_at<'a>(report: &'a Json, path: &str) -> Option<Vec<&'a Json>> {
    match path.split_once("/*") {
        None => Some(vec![report.pointer(path)?]),
        Some((array, rest)) => report.pointer(array)?.as_array()?.iter().map(|element| element.pointer(rest)).collect(),
    }
}

#[test]
fn the_json_keys() {
    let home = home();
    run(&home, "demo -o broken").success();
    fs::remove_file(home.path().join("broken/level1_Final.raw")).unwrap();
    let mut reports: BTreeMap<&str, Json> = BTreeMap::new();
    for (command, keys) in lines(KEYS) {
        let report = reports.entry(command).or_insert_with(|| {
            serde_json::from_slice(&run(&home, &format!("{command} --json")).get_output().stdout).unwrap()
        });
        for (path, wanted) in keys.map(|key| key.split_once('=').unwrap()) {
            let values = values_at(report, path).unwrap_or_else(|| panic!("{command}: there is no {path}"));
            let is_right = values.iter().any(|value| has_type(value, wanted))
                && values.iter().all(|value| has_type(value, wanted) || value.is_null());
            assert!(is_right, "{command}: {path} should be {wanted}, and is {values:?}");
        }
    }
}

/// Otherwise a key that had lost its value for good would go unnoticed.
#[test]
fn a_key_that_is_listed_as_null_is_also_listed_with_a_value() {
    let mut has_value: BTreeMap<(&str, &str), bool> = BTreeMap::new();
    for (command, keys) in lines(KEYS) {
        let subcommand = command.split(' ').next().unwrap();
        for (path, wanted) in keys.map(|key| key.split_once('=').unwrap()) {
            *has_value.entry((subcommand, path)).or_default() |= wanted != "null";
        }
    }
    assert!(has_value.len() > 150);
    for (key, has_value) in has_value {
        assert!(has_value, "{key:?}");
    }
}
