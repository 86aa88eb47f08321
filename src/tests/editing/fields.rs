//! Edits of the models of Final Fantasy VII fields.

use std::fs;

use proptest::prelude::*;

use super::actors::{assert_revises_as_it_loads, saved, with_edits};
use crate::edit::file::{parse, to_text};
use crate::edit::{Edit, FieldRecords, History, Records, replay};
use crate::export::ModFormat;
use crate::formats::ff7::field::{Field, Packaging};
use crate::formats::ff7::rewrite::with_loader;
use crate::formats::ff7::{ModelLoader, lzs};
use crate::formats::fields::{FieldKind, Value};
use crate::formats::reader::{Append, Reader};
use crate::import::{Catalog, LevelFile};
use crate::support::text::decode;
use crate::tests::field_art::write_game;
use crate::tests::fields::{archive_of, field_with, loader, packed};
use crate::tests::kit::*;

/// The words after the animations of its first model are 7 and 8.
fn sample() -> ModelLoader {
    let mut sample = loader(2);
    sample.models[0].animations[0].unknown = 7;
    sample.models[0].animations[1].unknown = 8;
    ModelLoader { trailing: vec![0xaa, 0xbb], ..sample }
}

fn stored() -> Records {
    Records::Field(FieldRecords { loader: sample().into() })
}

fn loader_of(records: &Records) -> ModelLoader {
    ModelLoader::clone(&records.field().unwrap().loader)
}

fn with(set: &str) -> Result<ModelLoader, String> {
    with_edits(&stored(), &format!("change = 'model:0'\nset = {{ {set} }}")).map(|records| loader_of(&records))
}

/// A field with wrong length words, and with the game's trailer.
fn plain(loader: &ModelLoader) -> Vec<u8> {
    [field_with(|sections| sections[2] = loader.to_bytes().unwrap()), b"FINAL FANTASY7".to_vec()].concat()
}

fn every_packaging() -> [Vec<u8>; 4] {
    let section = sample().to_bytes().unwrap();
    let with_length = [&(section.len() as u32).to_le_bytes()[..], &section].concat();
    [plain(&sample()), [packed(&plain(&sample())), b"spare".to_vec()].concat(), section, with_length]
}

#[test]
fn a_models_fields_have_the_names_of_dumps_keys() {
    let set = "scale = 64, ambient = [1, 2, 3], 'lights.2.colour' = [4, 5, 6], LIGHTS.1.direction = [-7, 8, 9], \
        skeleton = 'B.HRC', name = 'x', unknown = 0, 'animations.1.name' = 'NOD.aki'";
    let mut expected = sample();
    let model = &mut expected.models[0];
    model.scale_text = *b"64\0\0";
    model.ambient = [1, 2, 3];
    model.lights[2].colour = [4, 5, 6];
    model.lights[1].direction = [-7, 8, 9];
    model.skeleton = *b"B.HRC\0\0\0";
    model.name = b"x".into();
    model.unknown = 0;
    model.animations[1].name = b"NOD.aki".into();
    assert_eq!(with(set).unwrap(), expected);
}

#[test]
fn an_animation_keeps_its_unknown_word() {
    let listed = |list: &str| {
        let animations = with(&format!("animations = [{list}]")).unwrap().models.remove(0).animations;
        Vec::from_iter(animations.iter().map(|own| format!("{} {}", decode(&own.name), own.unknown)))
    };
    assert_eq!(listed("'WAVE.yos', 'NEW', 'ACFE.aki'"), ["WAVE.yos 8", "NEW 1", "ACFE.aki 7"]);
    assert_eq!(listed("'ACFE.aki', 'RENAMED'"), ["ACFE.aki 7", "RENAMED 8"]);
    assert_eq!(listed("'WAVE.yos'"), ["WAVE.yos 8"]);
    assert_eq!(listed("{ name = 'NEW', unknown = 3 }"), ["NEW 3"]);
}

#[test]
fn what_cannot_be_stored_is_refused() {
    for (set, words) in [
        ("scale = 10000", "1 to 9999"),
        ("ambient = [0, 0, 256]", "0 to 255"),
        ("'lights.0.direction' = [0, 40000, 0]", "32767"),
        ("'lights.3.colour' = [0, 0, 0]", "lights.2.colour"),
        ("skeleton = 'TOOLONG.HRC'", "8 fit"),
        ("animations = [1]", "not text"),
    ] {
        assert_mentions(&with(set).unwrap_err(), &["model:0", words]);
    }
    assert_mentions(&with_edits(&stored(), "delete = 'model:1'").unwrap_err(), &["added or deleted"]);
    assert_mentions(&with_edits(&stored(), "change = 'model:2'\nset.scale = 1").unwrap_err(), &["no model:2"]);
}

#[test]
fn a_saved_field_differs_only_in_its_section_3_and_what_follows_from_its_size() {
    let [stored, compressed, ..] = every_packaging();
    let same_size = with("scale = 2048").unwrap();
    assert_eq!(with_loader(&stored, &same_size).unwrap(), plain(&same_size));

    let length_at = Reader::new(&stored).at(14).u32().unwrap() as usize;
    for set in ["animations = []", "animations = ['A', 'B', 'C', 'A.VERY.LONG.NAME']"] {
        let edited = with(set).unwrap();
        let size = edited.to_bytes().unwrap().len() as u32;
        let mut expected = plain(&edited);
        expected.overwrite(length_at, size);
        assert_eq!(with_loader(&stored, &edited).unwrap(), expected);
        let saved = with_loader(&compressed, &edited).unwrap();
        assert!(lzs::unpack(&saved, usize::MAX).unwrap() == expected && saved.ends_with(b"spare"));

        // A length word that leaves out the padding goes on doing so.
        let mut padded = stored.clone();
        padded.overwrite(length_at, sample().to_bytes().unwrap().len() as u32 - 2);
        expected.overwrite(length_at, size - 2);
        assert_eq!(with_loader(&padded, &edited).unwrap(), expected);
    }
}

#[test]
fn a_field_is_saved_in_the_form_that_it_came_in_or_as_its_section_3() {
    const EDIT: &str = "change = 'model:0'\nset.animations = ['NOD']";
    let edited = with("animations = ['NOD']").unwrap();
    let home = tempfile::tempdir().unwrap();
    let [loose, archive, out] = ["room", "flevel.lgp", "out"].map(|name| home.path().join(name));
    for stored in every_packaging() {
        fs::write(&loose, &stored).unwrap();
        let (name, bytes) = saved(LevelFile::Field(loose.clone()), EDIT, ModFormat::File, &out).unwrap();
        assert_eq!((name.as_str(), Packaging::of(&bytes)), ("room", Packaging::of(&stored)));
        assert_eq!(Field::parse(&bytes).unwrap().loader, edited);
        let over_itself = saved(LevelFile::Field(loose.clone()), EDIT, ModFormat::File, home.path());
        assert!(over_itself.unwrap_err().contains("would replace") && fs::read(&loose).unwrap() == stored);
    }

    let [_, compressed, ..] = every_packaging();
    fs::write(&archive, archive_of(&[("yard", compressed.clone()), ("../up", compressed.clone())])).unwrap();
    let save = |name: &str, format| {
        saved(LevelFile::ArchivedField { archive: archive.clone(), name: name.into() }, EDIT, format, &out).unwrap()
    };
    assert_eq!(save("yard", ModFormat::File), ("yard".into(), with_loader(&compressed, &edited).unwrap()));
    assert_eq!(save("yard", ModFormat::Section3), ("yard.chunk.3".into(), edited.to_bytes().unwrap()));
    assert_eq!(save("../up", ModFormat::File).0, "___up");
}

#[test]
fn edits_show_without_the_files_unless_they_name_others() {
    let home = tempfile::tempdir().unwrap();
    write_game(home.path());
    let source = || Catalog::open(&[home.path().into()], &[]).unwrap().levels.remove(0).source;
    let edits = "change = 'model:0'\nset = { scale = 9000, 'lights.1.direction' = [9, 0, 0], ambient = [0, 9, 0] }; \
        change = 'model:1'\nset.scale = 200";
    let (before, revision) = assert_revises_as_it_loads(&source(), edits);
    assert!(!revision.needs_files && revision.world.unwrap().shares_quads_with(&before));

    let level = source().load(&Default::default(), &Default::default()).unwrap();
    let workshop = level.workshop.unwrap();
    for set in ["animations = ['WAVE']", "skeleton = 'B.HRC'"] {
        let records = with_edits(&workshop.stored, &format!("change = 'model:1'\nset.{set}")).unwrap();
        assert!(workshop.revise(&level.world, &records).needs_files);
    }

    fs::remove_file(home.path().join("CHAR.LGP")).unwrap();
    let of_pawns = format!("{edits}\nset.animations = []");
    assert!(!assert_revises_as_it_loads(&source(), &of_pawns).1.needs_files);
}

fn random_edit(random: &mut fastrand::Rng, records: &Records) -> Option<Edit> {
    let key = random.choice(records.keys())?;
    let mut fields = records.fields(&key.clone().into()).unwrap();
    let field = if random.bool() { fields.pop()? } else { random.choice(fields)? };
    let value: Value = match field.kind {
        FieldKind::Integer(range) => random.i64(range).into(),
        FieldKind::Integers(range) => Value::list([(); 3].map(|()| random.i64(range.clone()))),
        FieldKind::Colour => Value::list([(); 3].map(|()| random.u8(..))),
        FieldKind::Text { longest } => "é".repeat(random.usize(..=longest)).into(),
        _ => Value::list((0..random.u8(1..5)).filter_map(|_| random.choice(["ACFE.aki", "WAVE.yos", "NOD", "BOW"]))),
    };
    Some(Edit::of_field(key, &field.name, value))
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn edits_survive_both_files_and_their_undos_restore_every_byte(seed: u64) {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut history = History::new(stored(), Vec::new());
        for _ in 0..12 {
            history.commit("Edit".into(), vec![random_edit(&mut random, history.records()).unwrap()])?;
        }
        let edited = loader_of(history.records());
        prop_assert_ne!(&edited, &sample());
        let entries = parse(to_text(&history.entries()).as_bytes()).unwrap();
        prop_assert_eq!(&loader_of(&replay(&stored(), &entries).records), &edited);

        history.go_to(0);
        for file in every_packaging() {
            let saved = with_loader(&file, &edited)?;
            prop_assert_eq!(Packaging::of(&saved), Packaging::of(&file));
            prop_assert_eq!(&Field::parse(&saved)?.loader, &edited);
            prop_assert_eq!(with_loader(&file, &loader_of(history.records()))?, file);
        }
    }
}
