//! Edits of an Oni level's records, and their history.

use std::sync::{Arc, LazyLock};

use proptest::prelude::*;

use crate::edit::file::{parse, to_text};
use crate::edit::{Edit, History, OniRecords, Records, StoredQuads, Target, assign};
use crate::formats::fields::{Field, FieldKind, Value};
use crate::formats::oni::instance_file::Tag;
use crate::formats::oni::placed::table::KINDS;
use crate::formats::oni::placed::{Collection, Record};
use crate::import::{LoadOptions, Source};
use crate::scene::{ThingKey, ThingKind};
use crate::tests::kit::*;

pub fn stored() -> Records {
    static COURT: LazyLock<Records> = LazyLock::new(|| {
        Source::BUILT_IN.load(&LoadOptions::default(), &Default::default()).unwrap().workshop.unwrap().stored
    });
    COURT.clone()
}

pub fn key(text: &str) -> ThingKey {
    text.parse().unwrap()
}

pub fn value(records: &Records, target: &str, name: &str) -> Value {
    records.value(&target.parse().unwrap(), name).unwrap()
}

fn bytes_of(records: &Records) -> Vec<Vec<u8>> {
    records.oni().unwrap().collections.iter().map(|collection| collection.to_bytes()).collect()
}

/// Two records of every kind, with noise in their padding, after the NUL of each text, and after their last field.
pub fn littered(random: &mut fastrand::Rng) -> Records {
    let mut number = 0;
    let collections = KINDS.iter().map(|kind| {
        let mut collection = Collection::empty(kind.collection);
        for _ in 0..2 {
            number += 1;
            let mut clean = Record::blank(Tag::new(kind.tag), number);
            for (name, value) in kind.defaults {
                clean = clean.with(name, &(*value).into()).unwrap();
            }
            let read = |bytes: &[u8]| (Record::from_bytes(bytes).layout().fields(), bytes[..8].to_vec());
            let mut bytes = [clean.bytes(), &[0; 8]].concat();
            let meant = read(&bytes);
            for index in (0..bytes.len()).filter(|_| random.u8(..16) == 0).collect::<Vec<_>>() {
                let kept = std::mem::replace(&mut bytes[index], random.u8(1..));
                if read(&bytes) != meant {
                    bytes[index] = kept;
                }
            }
            collection.records.push(Record::from_bytes(&bytes));
        }
        Arc::new(collection)
    });
    Records::Oni(OniRecords::new(collections.collect(), StoredQuads::default()))
}

fn random_value(random: &mut fastrand::Rng, field: &Field) -> Value {
    let number = |random: &mut fastrand::Rng| Value::Number(random.f32() * 200.0 - 100.0);
    match &field.kind {
        FieldKind::Integer(range) => random.i64(*range.start()..=range.end() / 2).into(),
        FieldKind::Number => number(random),
        FieldKind::Numbers => Value::list(field.value.items().iter().map(|_| number(random))),
        FieldKind::Colour => Value::list([random.u8(..), random.u8(..), random.u8(..)]),
        FieldKind::Text { longest } => {
            let letters = ['a', 'É', ' ', '"', '\\', '#', '<'];
            String::from_iter((0..random.usize(..=*longest)).map(|_| letters[random.usize(..letters.len())])).into()
        }
        FieldKind::Choice(names) => names[random.usize(..names.len())].0.into(),
        FieldKind::Flags(names) => Value::list(names.iter().filter(|_| random.bool()).map(|(name, _)| *name)),
        FieldKind::Entries(entries) => Value::list((0..random.usize(..5)).map(|_| {
            let (name, fields) = &entries.kinds[random.usize(..entries.kinds.len())];
            let operands = fields.iter().map(|field| (field.name.clone(), random_value(random, field)));
            Value::Table([(entries.tag.into(), (*name).into())].into_iter().chain(operands).collect())
        })),
        other => panic!("no record of Oni has {other:?}"),
    }
}

/// An edit of a placed object. Some are refused, such as the move of a door.
pub fn random_edit(random: &mut fastrand::Rng, records: &Records) -> Edit {
    let keys = records.keys();
    let key = keys[random.usize(..keys.len())].clone();
    let fields = records.fields(&key.clone().into()).unwrap();
    let field = &fields[random.usize(..fields.len())];
    let set = vec![(field.name.clone(), random_value(random, field))];
    match random.u8(..8) {
        0 => Edit::Copy { source: key, set },
        1 => Edit::Add { kind: key.kind, set },
        2 => Edit::Delete(key),
        _ => Edit::Change { target: key.into(), set },
    }
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn any_edits_followed_by_their_undos_restore_every_byte(seed: u64) {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut history = History::new(littered(&mut random), Vec::new());
        let mut stages = vec![bytes_of(history.records())];
        for _ in 0..80 {
            let edit = random_edit(&mut random, history.records());
            let is_refused = history.commit("edit".into(), vec![edit]).is_err();
            if history.done().len() == stages.len() {
                prop_assert!(!is_refused);
                stages.push(bytes_of(history.records()));
            }
            prop_assert_eq!(&bytes_of(history.records()), stages.last().unwrap());
        }
        prop_assert!(stages.len() > 30);
        let reread = History::new(history.stored().clone(), parse(to_text(&history.entries()).as_bytes()).unwrap());
        prop_assert_eq!(reread.set_aside(), &[]);
        let fields = |records: &Records| Vec::from_iter(records.keys().into_iter().map(|key| records.fields(&key.into())));
        prop_assert_eq!(fields(reread.records()), fields(history.records()));
        for steps in (0..stages.len()).rev().step_by(3).chain([stages.len() - 1, 0]) {
            history.go_to(steps);
            prop_assert_eq!(&bytes_of(history.records()), &stages[steps]);
        }
    }
}

#[test]
fn every_field_reads_as_it_was_set_and_no_other_byte_changes() {
    let mut random = fastrand::Rng::with_seed(5);
    let records = littered(&mut random);
    let mut count = 0;
    for record in records.oni().unwrap().records() {
        for field in record.layout().fields().into_iter().filter(|field| field.name != "Shape") {
            let value = random_value(&mut random, &field);
            let changed = record.with(&field.name, &value).unwrap();
            let read = changed.layout().fields().into_iter().find(|own| own.name == field.name).unwrap();
            assert_eq!(read.value, value, "{}", field.name);
            let (_, range) = record.layout().named(&field.name).unwrap();
            if !matches!(field.kind, FieldKind::Entries(_)) {
                assert_eq!(changed.bytes()[..range.start], record.bytes()[..range.start]);
                assert_eq!(changed.bytes()[range.end..], record.bytes()[range.end..]);
            }
            count += 1;
        }
    }
    assert!(count > 400, "{count}");
}

#[test]
fn the_table_puts_fields_where_the_game_has_them() {
    const OWN_DATA: usize = 0x24;
    let places = [
        (b"CHAR", "Team", 0x1cc, 508),
        (b"TRGV", "Flags", 0x137, 316),
        (b"FLAG", "FlagId", 6, 136),
        (b"DOOR", "Events", 0xd5, 216),
        (b"CONS", "Events", 0x102, 260),
        (b"TRIG", "Events", 0x57, 88),
        (b"TURR", "TargetedTeams", 0x67, 108),
        (b"PATR", "Points", 0x28, 40),
        (b"NEUT", "Script.AfterTalk", 0x98, 220),
        (b"FURN", "Particle", 32, 80),
    ];
    for (tag, name, offset, size) in places {
        let record = Record::blank(Tag::new(tag), 1);
        assert_eq!(
            (record.layout().named(name).unwrap().1.start, record.bytes().len()),
            (OWN_DATA + offset, OWN_DATA + size)
        );
    }
}

#[test]
fn a_collection_keeps_a_wrong_size_a_damaged_record_and_its_tail() {
    let mut bytes = stored().oni().unwrap().collections[0].to_bytes();
    bytes[4] ^= 0x40;
    bytes[28..32].copy_from_slice(&f32::NAN.to_le_bytes());
    bytes.extend(b"tail");
    for length in [bytes.len(), bytes.len() - 100] {
        let collection = Collection::parse("CJBOCharacter".into(), &bytes[..length]).unwrap();
        assert_eq!(collection.objects().count() + 1, collection.records.len());
        assert_eq!(collection.to_bytes(), bytes[..length]);
    }
}

#[test]
fn a_sound_takes_the_shape_whose_field_is_set_and_keeps_its_volume() {
    let mut records = stored();
    let set = assign([("Volume", 0.5.into()), ("Box.Max", "1 2 3".into())]);
    let sound = records.apply(&Edit::Add { kind: ThingKind::Sound, set }, None).unwrap().unwrap();
    assert_eq!(value(&records, "sound:75", "Box.Max"), Value::list([1.0, 2.0, 3.0]));
    records.apply(&Edit::of_field(sound, "Shape", "sphere"), None).unwrap();
    assert_eq!(
        [value(&records, "sound:75", "Sphere.MaxRadius"), value(&records, "sound:75", "Volume")],
        [60.0.into(), 0.5.into()]
    );
}

#[test]
fn a_new_thing_takes_a_number_and_an_id_that_none_has_had() {
    let mut records = stored();
    let copy = Edit::Copy { source: key("flag:53"), set: Vec::new() };
    assert_eq!(records.apply(&copy, None), Ok(Some(key("flag:75"))));
    assert_eq!(value(&records, "flag:75", "FlagId"), Value::Integer(6));
    records.apply(&Edit::Delete(key("flag:75")), None).unwrap();
    assert_eq!(records.apply(&copy, None), Ok(Some(key("flag:76"))));
}

/// The stored records after someone else has made these edits to the files.
fn rebuilt(edits: &[Edit]) -> Records {
    let mut records = stored();
    for edit in edits {
        records.apply(edit, None).unwrap();
    }
    Records::Oni(OniRecords::new(records.oni().unwrap().collections.clone(), StoredQuads::default()))
}

fn guard_edits() -> [Edit; 4] {
    [
        Edit::Add { kind: ThingKind::Character, set: assign([("Name", "new".into())]) },
        Edit::of_field(key("character:75"), "Name", "guard"),
        Edit::of_field(key("character:48"), "Team", "TCTF"),
        Edit::Delete(key("weapon:59")),
    ]
}

fn history_of(edits: &[Edit]) -> History {
    let mut history = History::new(stored(), Vec::new());
    for edit in edits {
        history.commit("edit".into(), vec![edit.clone()]).unwrap();
    }
    history
}

#[test]
fn edits_follow_their_own_thing_when_the_files_take_its_number() {
    let mut history = history_of(&guard_edits());
    history.rebase(rebuilt(&[Edit::Add { kind: ThingKind::Character, set: assign([("Name", "theirs".into())]) }]));
    assert_eq!(history.set_aside(), []);
    let names = ["character:75", "character:76"].map(|key| value(history.records(), key, "Name"));
    assert_eq!(names, ["theirs".into(), "guard".into()]);
}

#[test]
fn an_edit_of_a_thing_that_is_gone_or_another_is_kept_until_the_thing_is_back() {
    let mut history = history_of(&guard_edits());
    history.rebase(rebuilt(&[Edit::of_field(key("character:48"), "Name", "stranger"), Edit::Delete(key("weapon:59"))]));
    let reasons = Vec::from_iter(history.set_aside().iter().map(|unapplied| unapplied.why.to_string())).join("\n");
    assert_mentions(&reasons, &["was \"lamplighter\"", "now \"stranger\"", "has no weapon:59"]);
    assert_eq!(value(history.records(), "character:48", "Team"), value(&stored(), "character:48", "Team"));
    let reopened = History::new(stored(), parse(to_text(&history.entries()).as_bytes()).unwrap());
    history.rebase(stored());
    for history in [history, reopened] {
        assert_eq!(bytes_of(history.records()), bytes_of(history_of(&guard_edits()).records()));
    }
}

/// The history as a later window reads it from the kept text.
fn reopened(history: &History, stored: &Records) -> History {
    History::new(stored.clone(), parse(to_text(&history.entries()).as_bytes()).unwrap())
}

fn installed(history: &History) -> Records {
    Records::Oni(OniRecords::new(history.records().oni().unwrap().collections.clone(), StoredQuads::default()))
}

#[test]
fn editing_goes_on_after_the_mod_is_installed_and_after_it_is_removed() {
    let to = |thing: &str, x: i64| Edit::of_field(key(thing), "Position", Value::list([x, 0, 9]));
    let add = |kind| Edit::Add { kind, set: Vec::new() };
    let saved = [add(ThingKind::Weapon), add(ThingKind::Flag), add(ThingKind::Sound), to("weapon:75", 1)];
    let saved = [&saved[..], &[to("weapon:59", 2), Edit::Delete(key("flag:57"))]].concat();
    let later = [to("weapon:75", 30), to("flag:76", 40), to("weapon:59", 50), Edit::Delete(key("sound:77"))];
    let expected = bytes_of(history_of(&[&saved[..], &later].concat()).records());
    for edits_before_installing in 0..=later.len() {
        let mut history = history_of(&saved);
        history.note_save();
        let files = installed(&history);
        for (index, edit) in later.iter().enumerate() {
            if index == edits_before_installing {
                history = reopened(&history, &files);
            }
            history.commit("edit".into(), vec![edit.clone()]).unwrap();
        }
        for files in [&files, &stored(), &files] {
            history.rebase(files.clone());
            for history in [&history, &reopened(&history, files)] {
                assert_eq!(history.set_aside(), [], "{edits_before_installing}");
                assert_eq!(bytes_of(history.records()), expected, "{edits_before_installing}");
            }
        }
    }
}

#[test]
fn a_mod_that_the_command_saved_is_known_by_its_things() {
    let mut history =
        history_of(&[&guard_edits()[..3], &[Edit::of_field(key("character:48"), "Name", "new")]].concat());
    let files = installed(&history);
    history = reopened(&history, &files);
    assert!(history.set_aside().is_empty() && bytes_of(history.records()) == bytes_of(&files));
    history.commit("edit".into(), vec![Edit::of_field(key("character:75"), "Name", "captain")]).unwrap();
    assert_eq!(reopened(&history, &files).records().keys(), files.keys());
}

#[test]
fn another_builds_flag_with_the_same_number_and_id_is_left_alone() {
    let flag_at = |x: i64| Edit::Add { kind: ThingKind::Flag, set: assign([("Position", Value::list([x, 0, 0]))]) };
    let mut history = history_of(&[flag_at(1), Edit::Delete(key("flag:75"))]);
    let theirs = rebuilt(&[flag_at(50)]);
    history.rebase(theirs.clone());
    assert_eq!(bytes_of(history.records()), bytes_of(&theirs));
    assert_mentions(&history.set_aside()[0].why.0, &["flag:75 has come to have the FlagId 6"]);
}

#[test]
fn an_edit_that_applies_again_does_not_override_a_later_one() {
    let texture = |index: usize| stored().oni().unwrap().quads.texture_table[index].clone();
    let paint = |index| Edit::of_field("quad:12".parse::<Target>().unwrap(), "Texture", texture(index));
    let mut lacking = stored().oni().unwrap().clone();
    let mut quads: StoredQuads = postcard::from_bytes(&postcard::to_stdvec(&*lacking.quads).unwrap()).unwrap();
    quads.textures_at_hand.clear();
    quads.texture_table[5] = "other".into();
    lacking.quads = quads.into();
    let mut history = history_of(&[paint(5)]);
    history.rebase(Records::Oni(lacking));
    assert_eq!(history.set_aside().len(), 1);
    history.commit("edit".into(), vec![paint(6)]).unwrap();
    assert_eq!(value(History::new(stored(), history.entries()).records(), "quad:12", "Texture"), texture(6).into());
    history.rebase(stored());
    assert_eq!(value(history.records(), "quad:12", "Texture"), texture(6).into());
}

#[test]
fn a_quad_keeps_the_flags_of_its_shape_and_is_unchanged_once_it_is_set_back() {
    let mut records = stored();
    let quad: Target = "quad:12".parse().unwrap();
    let before = value(&records, "quad:12", "Flags");
    records.apply(&Edit::of_field(quad.clone(), "flags", "two-sided NoDecals"), None).unwrap();
    let after = value(&records, "quad:12", "Flags").items();
    let is_of_shape = |flag: &Value| matches!(flag.as_text(), Some("Horizontal" | "Vertical"));
    assert!(
        after.contains(&"TwoSided".into()) && after.contains(&before.items().into_iter().find(is_of_shape).unwrap())
    );
    records.apply(&Edit::of_field(quad, "Flags", before), None).unwrap();
    assert_eq!(records, stored());
}
