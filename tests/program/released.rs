//! What has been released must keep working. These lists only ever grow.

use std::collections::BTreeSet;
use std::fs;

use gunkview::formats::Error;
use gunkview::formats::ati::{Block, Count, Document, Payload, Signature, SizeWidth, Value};
use gunkview::formats::ff7::{Animation, Light, Model, ModelLoader};

use crate::commands::{home, run, text};

/// Each line is a command, a colon, and its flags or the paths of its JSON keys.
const FLAGS: &str = include_str!("../data/released-flags.txt");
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

#[test]
fn the_json_keys() {
    let home = home();
    run(&home, "demo -o broken").success();
    fs::remove_file(home.path().join("broken/level1_Final.raw")).unwrap();
    for (command, keys) in lines(KEYS) {
        let report: serde_json::Value =
            serde_json::from_slice(&run(&home, &format!("{command} --json")).get_output().stdout).unwrap();
        for key in keys {
            assert!(report.pointer(key).is_some(), "{command}: {key}");
        }
    }
}
