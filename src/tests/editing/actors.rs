//! Edits of Turok actor files.

use std::fs;
use std::path::Path;

use glam::{Quat, Vec3, vec3};
use proptest::prelude::*;

use crate::analysis::diff::Diff;
use crate::edit::file::{EditsFile, parse, to_text};
use crate::edit::{ActorRecords, Edit, History, Records, Target, replay};
use crate::export::{ModFormat, SaveMod};
use crate::formats::ati::{Block, Count, Document, Signature, SizeWidth};
use crate::formats::fields::{FieldKind, IdSpace, Reference, Value};
use crate::import::{ImportedLevel, LevelFile, LoadOptions, Revision, Source, actor_world};
use crate::scene::{ThingKind, World};
use crate::support::paths::name_of;
use crate::tests::actors::{document, floats, group, labelled, value};
use crate::tests::kit::*;

fn actor(id: Option<i8>, x: f32, more: Vec<Block>) -> Block {
    let id = id.map(|id| value("ID", 5, &[id as u8]));
    labelled("ACTOR", "$/Lamp.atr", id.into_iter().chain([floats("POS", [x, 0.0, 0.0])]).chain(more).collect())
}

/// It has a stale count, a stale depth, a wide size, and IDs that are repeated, negative and missing.
pub fn sample() -> Document {
    let event = |target| labelled("EVENT", "open", vec![value("TARGETID", 5, &[target])]);
    let link = |events| group("LINK", vec![labelled("CAUSE", "Setup", Vec::new()), group("EVENTS", events)]);
    let variables = vec![
        Block { size_width: SizeWidth::Four, ..value("W_SP", 5, &[3]) },
        Block { stale_depth: Some(9), ..value("HP", 10, &2f32.to_le_bytes()) },
        value("ON", 11, b"True\0"),
        value("LIST", 12, &[0xab, 1]),
        value("WIDE", 7, &[1, 0, 0, 0]),
    ];
    let gate = vec![
        value("NAME", 11, b"gate\0"),
        floats("ROT", [0.0; 3]),
        floats("SCALE", [1.0; 3]),
        Block { count: Count::Stored(77), ..group("ACTOR_VARIABLES", variables) },
        link(vec![event(2)]),
        link(vec![event(9), event(2)]),
    ];
    document(vec![
        actor(Some(7), 0.0, gate),
        actor(Some(2), f32::NAN, Vec::new()),
        actor(Some(2), 10.0, Vec::new()),
        actor(Some(2), 20.0, Vec::new()),
        actor(Some(-1), 30.0, Vec::new()),
        actor(None, 40.0, Vec::new()),
        actor(Some(9), 50.0, Vec::new()),
        group("NAVDATA", vec![group("NAVNODE", vec![floats("POS", [5.0, 5.0, 0.0])])]),
    ])
}

fn stored() -> Records {
    Records::Actors(ActorRecords::new(sample()))
}

fn document_of(records: &Records) -> Document {
    records.actors().unwrap().to_document()
}

fn bytes_of(records: &Records) -> Vec<u8> {
    document_of(records).to_bytes().unwrap()
}

fn world_of(records: &Records) -> World {
    actor_world("level".into(), &document_of(records)).unwrap()
}

fn target(key: &str) -> Target {
    key.parse().unwrap()
}

/// The edits of a file, which are parted by semicolons here.
pub fn edits_file(edits: &str) -> EditsFile {
    let tables: String = edits.split(';').map(|edit| format!("[[edit]]\n{edit}\n")).collect();
    EditsFile { label: "edits".into(), entries: parse(format!("version = 1\n{tables}").as_bytes()).unwrap() }
}

pub fn with_edits(stored: &Records, edits: &str) -> Result<Records, String> {
    let replayed = replay(stored, &edits_file(edits).entries);
    let refusal = replayed.unapplied().next().map(|unapplied| unapplied.why.to_string());
    refusal.map_or(Ok(replayed.records), Err)
}

/// Checks that a world that was revised is the one that a load with the same edits gives. Returns the world before
/// the edits and their revision.
pub fn assert_revises_as_it_loads(source: &Source, edits: &str) -> (World, Revision) {
    let load = |edits| source.load(&LoadOptions { edits, ..LoadOptions::default() }, &Default::default()).unwrap();
    let ImportedLevel { world: before, workshop, .. } = load(EditsFile::default());
    let workshop = workshop.unwrap();
    let revision = workshop.revise(&before, &with_edits(&workshop.stored, edits).unwrap());
    let contents = |world: &World| {
        let World { quads, things, lines, bounds, scale, backdrop, load, .. } = world;
        let keys = Vec::from_iter(world.things().map(|(id, _)| world.key_of(id)));
        let facts = serde_json::to_string(&load.facts).unwrap();
        format!("{:?}", (quads, things, lines, bounds, scale, backdrop, keys, facts, &load.warnings))
    };
    let revised = revision.world.as_ref().unwrap();
    assert!(contents(revised) == contents(&load(edits_file(edits)).world) && contents(revised) != contents(&before));
    let undone = workshop.revise(revised, &workshop.stored).world.unwrap();
    assert!(contents(&undone) == contents(&before));
    (before, revision)
}

/// Saves as `gunkview edit` does, and returns the name and the bytes of the one file that it writes.
pub fn saved(file: LevelFile, edits: &str, format: ModFormat, folder: &Path) -> Result<(String, Vec<u8>), String> {
    let options = LoadOptions { edits: edits_file(edits), ..LoadOptions::default() };
    let save = SaveMod { folder: folder.into(), format, name: String::new() };
    let written = save.write(&file.into(), &options, &Default::default()).map_err(|why| format!("{why:#}"))?.written;
    assert!(written.len() == 1 && written[0].parent() == Some(folder), "{written:?}");
    Ok((name_of(&written[0]), fs::read(&written[0]).unwrap()))
}

fn gate_with(set: &str) -> Result<Records, String> {
    with_edits(&stored(), &format!("change = 'actor:7'\nset = {{ {set} }}"))
}

fn variable(records: &Records, name: &str) -> Block {
    document_of(records).blocks[0].child("ACTOR_VARIABLES").unwrap().child(name).unwrap().clone()
}

fn keys(records: &Records) -> Vec<String> {
    records.keys().iter().map(ToString::to_string).collect()
}

#[test]
fn the_keys_are_the_worlds() {
    let expected = ["actor:7", "actor:2", "actor:2#2", "actor:4294967295", "actor:lamp.atr@40,0,0", "actor:9"];
    assert_eq!(keys(&stored()), expected);
    let world = world_of(&stored());
    for key in stored().keys() {
        let position = world[world.find(&key).unwrap()].position;
        assert_eq!(stored().value(&key.into(), "POS"), Some(position.into()));
    }
}

#[test]
fn every_value_and_label_is_a_field() {
    let fields = stored().fields(&target("actor:7")).unwrap();
    let names: Vec<&str> = fields.iter().map(|field| field.name.as_str()).collect();
    assert_eq!(names[..7], ["ACTOR", "ID", "POS", "NAME", "ROT", "SCALE", "ACTOR_VARIABLES.W_SP"]);
    assert_eq!(names[11..15], ["LINK.0.CAUSE", "LINK.0.EVENTS.EVENT", "LINK.0.EVENTS.EVENT.TARGETID", "LINK.1.CAUSE"]);
    assert_eq!(fields[1].refers_to, Some(Reference::OwnId(IdSpace::Actor)));
    assert_eq!(fields[13].refers_to, Some(Reference::Id(IdSpace::Actor)));
    assert!(matches!([&fields[8].kind, &fields[9].kind], [FieldKind::Choice(_), FieldKind::Bytes]));
    for field in fields {
        let mut records = stored();
        assert_eq!(records.value(&target("actor:7"), &field.name).as_ref(), Some(&field.value));
        records.apply(&Edit::of_field(target("actor:7"), &field.name.to_lowercase(), field.value), None).unwrap();
        assert_eq!(records, stored());
    }
}

#[test]
fn an_edit_changes_only_the_bytes_that_it_names() {
    let changed = |set| {
        let (before, after) = (bytes_of(&stored()), bytes_of(&gate_with(set).unwrap()));
        assert_eq!(before.len(), after.len());
        before.into_iter().zip(after).filter(|(old, new)| old != new).collect::<Vec<_>>()
    };
    assert_eq!(changed("actor_variables.w_sp = 100"), [(3, 100)]);
    assert_eq!(changed("ACTOR_VARIABLES.HP = 8"), [(0x40, 0x41)]);
    assert_eq!(changed("ACTOR_VARIABLES.LIST = 'ab ff'"), [(1, 0xff)]);
    assert_eq!(changed("'LINK.1.EVENTS.EVENT.0.TARGETID' = 7"), [(9, 7)]);
    assert_eq!(changed("'LINK.0.EVENTS.EVENT.0' = 'oven'"), [(b'p', b'v')]);
    assert_eq!(changed("ACTOR = '$/Ramp.atr'"), [(b'L', b'R')]);
    assert_eq!(variable(&gate_with("ACTOR_VARIABLES.ON = false").unwrap(), "ON").summary(), "False");
}

#[test]
fn an_integer_is_widened_only_while_it_outgrows_its_kind() {
    for (integer, kind) in [(-128, 5), (128, 8), (256, 6), (-129, 6), (40_000, 9), (65_536, 7), (-40_000, 7)] {
        let records = gate_with(&format!("ACTOR_VARIABLES = {{ W_SP = {integer}, WIDE = {integer} }}")).unwrap();
        let saved = Records::Actors(ActorRecords::new(Document::parse(&bytes_of(&records)).unwrap()));
        let [narrow, wide] = ["W_SP", "WIDE"].map(|name| variable(&saved, name));
        assert_eq!((narrow.integer(), narrow.kind(), narrow.size_width), (Some(integer), kind, SizeWidth::Four));
        assert_eq!((wide.integer(), wide.kind()), (Some(integer), 7));
        let back = with_edits(&records, "change = 'actor:7'\nset.ACTOR_VARIABLES = { W_SP = 3, WIDE = 1 }");
        assert_eq!(back.unwrap(), stored());
    }
}

#[test]
fn an_actor_gets_the_blocks_that_it_lacks_while_it_is_turned_or_scaled() {
    let names =
        |records: &Records| Vec::from_iter(document_of(records).blocks[6].children().iter().map(Block::name_text));
    assert_eq!(stored().value(&target("actor:9"), "SCALE"), Some(Vec3::ONE.into()));
    let scaled = with_edits(&stored(), "change = 'actor:9'\nset.SCALE = [2, 3, 4]").unwrap();
    assert_eq!(names(&scaled), ["ID", "POS", "SCALE"]);
    let turned = with_edits(&scaled, "change = 'actor:9'\nset.ROT = [0, 90, 0]").unwrap();
    assert_eq!(names(&turned), ["ID", "POS", "ROT", "SCALE"]);
    assert!(world_of(&turned).things[5].bounds.size().abs_diff_eq(vec3(4.0, 3.0, 2.0), 1e-4));
    let back = with_edits(&turned, "change = 'actor:9'\nset = { ROT = [0, 0, 0], SCALE = [1, 1, 1] }");
    assert_eq!(back.unwrap(), stored());
}

#[test]
fn a_copy_follows_the_last_actor_with_an_id_that_none_has_had() {
    let edits = "delete = 'actor:9'; copy = 'actor:7'\nset.POS = [1, 2, 3]; copy = 'actor:lamp.atr@40,0,0'";
    let records = with_edits(&stored(), edits).unwrap();
    assert_eq!(keys(&records)[4..], ["actor:lamp.atr@40,0,0", "actor:10", "actor:11"]);
    let blocks = document_of(&records).blocks;
    assert_eq!(blocks[6].position(), Some(vec3(1.0, 2.0, 3.0)));
    assert_eq!(blocks[6].children()[2..], blocks[0].children()[2..]);
    assert!(blocks[8].is("NAVDATA"));
    let wide = with_edits(&stored(), "copy = 'actor:9'\nset.ID = 300; copy = 'actor:9'").unwrap();
    assert_eq!(keys(&wide)[6..], ["actor:300", "actor:301"]);
}

#[test]
fn what_cannot_be_stored_is_refused() {
    for (set, words) in [
        ("ID = 9", "the ID 9 is taken by Lamp.atr"),
        ("POS = [2e6, 0, 0]", "1,000,000"),
        ("POS = [1, 2]", "3 numbers"),
        ("ACTOR_VARIABLES.W_SP = 3000000000", "2147483647"),
        ("ACTOR_VARIABLES.W_SP = 1.5", "whole number"),
        ("ACTOR_VARIABLES.LIST = 'abc'", "hexadecimal"),
        ("NAME = 1", "not text"),
        ("LINK.CAUSE = 'x'", "LINK.0.CAUSE"),
        ("ACTOR_VARIABLES = 1", "there is no field"),
        (&format!("ACTOR = '{}'", "a".repeat(256)), "255 fit"),
    ] {
        assert_mentions(&gate_with(set).unwrap_err(), &["actor:7", words]);
    }
    for (edit, words) in [
        ("copy = 'actor:7'\nset.ID = 7", "taken by gate"),
        ("delete = 'actor:8'", "no actor:8"),
        ("delete = 'other:navnode@5,5,0'", "not an actor"),
        ("add = 'actor'", "only copies"),
    ] {
        assert_mentions(&with_edits(&stored(), edit).unwrap_err(), &[words]);
    }
    let definition = Records::Actors(ActorRecords::new(Document { signature: Signature::Definition, ..sample() }));
    assert_mentions(&with_edits(&definition, "delete = 'actor:7'").unwrap_err(), &["ATR"]);
}

#[test]
fn diff_sees_a_turn() {
    let turned = world_of(&gate_with("ROT = [0, 90, 0]").unwrap());
    assert!(turned.things[0].orientation.abs_diff_eq(Quat::from_rotation_y(90f32.to_radians()), 1e-6));
    let things = Diff::between(&world_of(&stored()), &turned).things;
    assert_eq!([things.moved.len(), things.changed.len(), things.added.len()], [1, 0, 0]);
}

#[test]
fn the_file_is_saved_under_its_name_whole_or_not_at_all_and_never_over_itself() {
    let home = tempfile::tempdir().unwrap();
    let [opened, out] = ["Level.ATI", "out"].map(|name| home.path().join(name));
    fs::write(&opened, bytes_of(&stored())).unwrap();
    let save = |edits, format, folder| saved(LevelFile::Actors(opened.clone()), edits, format, folder);
    let edits = "copy = 'actor:7'; delete = 'actor:9'";
    let failing = "copy = 'actor:7'; delete = 'actor:8'";
    assert_mentions(&save(failing, ModFormat::File, &out).unwrap_err(), &["line 4", "no actor:8"]);
    assert_mentions(&save(edits, ModFormat::Package, &out).unwrap_err(), &["only as file"]);
    let roundabout = out.join("..");
    for folder in [home.path(), &roundabout] {
        assert_mentions(&save(edits, ModFormat::File, folder).unwrap_err(), &["would replace", "Level.ATI"]);
    }
    assert_eq!(entries(home.path()), std::slice::from_ref(&opened));

    for edits in [edits, "delete = 'actor:7'"] {
        let expected = bytes_of(&with_edits(&stored(), edits).unwrap());
        assert_eq!(save(edits, ModFormat::File, &out).unwrap(), ("Level.ATI".into(), expected));
    }
    assert_eq!(fs::read(out.join("Level.ATI.bak")).unwrap(), bytes_of(&with_edits(&stored(), edits).unwrap()));
    assert_eq!(fs::read(&opened).unwrap(), bytes_of(&stored()));
}

#[test]
fn edits_show_without_the_file() {
    let home = tempfile::tempdir().unwrap();
    let path = home.path().join("level.ati");
    fs::write(&path, bytes_of(&stored())).unwrap();
    let edits = "copy = 'actor:7'\nset.POS = [900, 0, 0]; delete = 'actor:2'; change = 'actor:9'\nset.ID = 12";
    assert!(!assert_revises_as_it_loads(&LevelFile::Actors(path).into(), edits).1.needs_files);
}

/// IDs come from a small range, so that they are often swapped, taken and used again.
fn random_edit(random: &mut fastrand::Rng, records: &Records) -> Option<Edit> {
    let key = random.choice(records.keys())?;
    let field = random.choice(records.fields(&key.clone().into()).unwrap())?;
    let value: Value = match field.kind {
        FieldKind::Integer(_) => (random.i64(-3..4) << random.u32(..30)).into(),
        FieldKind::Number => random.f32().into(),
        FieldKind::Numbers => Value::list([(); 3].map(|()| random.f32() * 100.0)),
        FieldKind::Choice(_) => random.choice(["True", "False"])?.into(),
        _ => "0f".repeat(random.usize(..100)).into(),
    };
    Some(match random.u8(..10) {
        0 => Edit::Delete(key),
        1 | 2 => Edit::Copy { source: key, set: Vec::new() },
        3..6 => Edit::of_field(key, "ID", random.i64(5..14)),
        _ => Edit::of_field(key, &field.name, value),
    })
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn edits_survive_both_files_and_their_undos_restore_every_byte(seed: u64) {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut history = History::new(stored(), Vec::new());
        let mut states = vec![sample().to_bytes()?];
        for _ in 0..25 {
            let Some(edit) = random_edit(&mut random, history.records()) else { break };
            if history.commit("Edit".into(), vec![edit]).is_ok() && history.done().len() == states.len() {
                states.push(bytes_of(history.records()));
            }
        }
        let edited = history.records().clone();
        let saved = Records::Actors(ActorRecords::new(Document::parse(&bytes_of(&edited))?));
        let world = world_of(&saved);
        let shown = world.things_with(ThingKind::Actor, None).iter().map(|&id| world.key_of(id).clone());
        prop_assert_eq!(Vec::from_iter(shown), edited.keys());
        for key in edited.keys().into_iter().map(Target::from) {
            prop_assert_eq!(saved.fields(&key), edited.fields(&key));
        }
        let text = to_text(&history.entries());
        let replayed = replay(&stored(), &parse(text.as_bytes()).unwrap());
        prop_assert!(replayed.unapplied().count() == 0 && replayed.records == edited, "{text}");

        prop_assert!(states.len() > 3);
        for (steps, bytes) in states.iter().enumerate().rev() {
            history.go_to(steps);
            prop_assert_eq!(&bytes_of(history.records()), bytes);
        }
    }
}
