//! The edits file.

use super::records::{stored, value};
use crate::analysis::diff::Diff;
use crate::analysis::thing_diff::changed_fields;
use crate::analysis::thing_pairs::Pair;
use crate::edit::file::{EditsFile, parse, to_text};
use crate::edit::{Records, replay};
use crate::formats::fields::Value;
use crate::import::{LoadOptions, Source};
use crate::scene::{ThingId, World};
use crate::tests::kit::*;

const VERSION_1: &str = include_str!("../../../tests/data/edits-v1.toml");

fn applied(bytes: impl AsRef<[u8]>) -> Result<Records, String> {
    let file =
        EditsFile { label: "my.toml".into(), entries: parse(bytes.as_ref()).map_err(|error| format!("{error:#}"))? };
    let replayed = replay(&stored(), &file.entries);
    file.require_applied(&replayed).map_err(|error| error.to_string())?;
    Ok(replayed.records)
}

#[test]
fn a_file_of_version_1_opens_whole_and_is_written_to_the_same_effect() {
    let records = applied(VERSION_1).unwrap();
    assert_eq!(value(&records, "character:48", "Position"), Value::list([-20.0, 0.0, 44.5]));
    assert_eq!(value(&records, "character:48", "Scripts.Die"), "avenge".into());
    assert_eq!(value(&records, "flag:75", "Color"), Value::list([255, 0, 0]));
    assert_eq!(value(&records, "path:76", "Points").items()[1].to_string(), "{ step = \"Pause\", Frames = 60 }");
    assert_eq!(value(&records, "console:66", "Events").to_string(), "[{ event = \"UnlockDoor\", TargetId = 3 }]");
    assert!(value(&records, "quad:12", "Flags").items().contains(&"NoDecals".into()));
    assert_eq!(records.keys().len(), stored().keys().len() + 1);
    assert_mentions(records.oni().unwrap().script("MY_MOD.bsl").unwrap(), &["func void avenge"]);
    assert_eq!(applied(to_text(&parse(VERSION_1.as_bytes()).unwrap())).unwrap(), records);
}

#[test]
fn a_file_as_people_save_and_type_it_reads_as_a_clean_one() {
    let utf_16 = [0xfeff].into_iter().chain(VERSION_1.encode_utf16()).flat_map(u16::to_le_bytes);
    let variants = [
        format!("\u{feff}{}", VERSION_1.replace('\n', "\r\n")).into_bytes(),
        utf_16.collect(),
        VERSION_1.replace("\"Scripts.Die\"", "scripts.die").replace("character:48", "Character:48 ").into_bytes(),
        VERSION_1
            .replace("[-20, 0, 44.5]", "\"-20 0 44.5\"")
            .replace("Team = \"TCTF\"", "OSD.Team = \"tctf\"")
            .into_bytes(),
    ];
    for variant in variants {
        assert_eq!(applied(variant), applied(VERSION_1));
    }
    let decomposed = applied(VERSION_1.replace("beat", "cafe\u{301}")).unwrap();
    assert_eq!(value(&decomposed, "path:76", "Name"), "café".into());
}

#[test]
fn an_edit_that_cannot_be_made_is_refused_with_its_line_and_its_cause() {
    let cases = [
        ("change = 'character:999'\nset = { Team = 1 }", "no character:999"),
        ("change = 'character:48'\nset = { Teem = 1 }", "no field Teem; there are"),
        ("change = 'character:48'\nset = { Team = 'Reds' }", "Team: \"Reds\" is none of Konoko"),
        ("change = 'character:48'\nset = { Name = 'a_name_of_thirty_two_characters_' }", "31 fit"),
        ("change = 'character:48'\nset = { Name = 'Ω' }", "cannot store"),
        ("change = 'character:48'\nset = { Position = [1, nan, 1] }", "not a usable number"),
        ("change = 'character:48'\nset = { Position = [1, 1e9, 1] }", "unusable position"),
        ("change = 'flag:53'\nset = { FlagId = 70000 }", "from -32768 to 65535"),
        ("change = 'door:63'\nset = { Position = [1, 2, 3] }", "baked"),
        ("delete = 'console:66'", "baked"),
        ("copy = 'door:63'", "baked"),
        ("add = 'corpse'", "only a character"),
        ("add = 'path'\nset = { Points = [{ step = 'Pause', Flag = 1 }] }", "step 1: there is no field Flag"),
        ("change = 'quad:12'\nset = { Texture = 'nowhere' }", "no texture"),
        ("change = 'quad:99999999'\nset = { Flags = 0 }", "no quad:99999999"),
        ("script = '../evil.bsl'\ntext = ''", "not a name such as"),
        ("script = 'NUL.bsl'\ntext = ''", "not a name such as"),
        ("change = 'flag:53'\ndelete = 'flag:53'\nset = {}", "exactly one of"),
        ("change = 'flag'\nset = {}", "not a key"),
    ];
    for (edit, cause) in cases {
        let error = applied(format!("version = 1\n[[edit]]\ndelete = 'flag:57'\n\n[[edit]]\n{edit}")).unwrap_err();
        assert_mentions(&error, &["line 5", cause]);
    }
    assert_mentions(&applied("version = 2\nnew = 1").unwrap_err(), &["version 2"]);
    assert_mentions(&applied("[[edit]]").unwrap_err(), &["version = 1"]);
}

#[test]
fn twenty_drags_are_stored_as_one_edit_but_a_copy_between_them_is_of_its_moment() {
    let drag = |x| format!("[[edit]]\nchange = 'flag:53'\nset = {{ Position = [{x}, 0, 0] }}\n");
    let drags = |xs: std::ops::Range<i32>| String::from_iter(xs.map(drag));
    let text = format!("version = 1\n{}[[edit]]\ncopy = 'flag:53'\n{}", drags(0..20), drags(20..40));
    let short = to_text(&parse(text.as_bytes()).unwrap());
    assert_eq!(short.matches("[[edit]]").count(), 3);
    assert_eq!(applied(short), applied(text));
}

#[test]
fn fields_are_set_in_the_files_order_and_folding_keeps_what_depends_on_it() {
    let text = "version = 1\nedit = [
        { add = 'sound', set = { Shape = 'Sphere', 'Box.Min' = [-1, -2, -3] } },
        { add = 'sound', set = { 'Sphere.MaxRadius' = 33 } },
        { delete = 'flag:57' },
        { change = 'sound:76', set = { Shape = 'Box' } },
        { change = 'sound:76', set = { Shape = 'Sphere' } },
        { script = 'My.bsl', text = '# 1' }, { script = 'my.bsl', text = '# 2' }, { script = 'My.bsl', text = '# 3' },
        { change = 'flag:53', set = { Notes = 'first' } }, { add = 'flag' }, { change = 'flag:53', set = { FlagId = 90 } },
    ]";
    let records = applied(text).unwrap();
    assert_eq!(value(&records, "sound:75", "Box.Min"), Value::list([-1.0, -2.0, -3.0]));
    let history = crate::edit::History::new(stored(), parse(text.as_bytes()).unwrap());
    assert_eq!(applied(to_text(&history.entries())), Ok(records));
}

#[test]
fn mutated_edits_files_are_read_and_applied_without_a_panic() {
    let loaded = mutate("edits", VERSION_1.as_bytes(), 600, crate::fuzzing::edits);
    assert!((1..600).contains(&loaded), "{loaded}");
}

fn differences(edits: &str) -> (World, World, Diff) {
    let load = |text: &str| {
        let edits = EditsFile { label: String::new(), entries: parse(text.as_bytes()).unwrap() };
        Source::BUILT_IN.load(&LoadOptions { edits, ..Default::default() }, &Default::default()).unwrap().world
    };
    let (old, new) = (load("version = 1"), load(&format!("version = 1\nedit = [{edits}]")));
    let diff = Diff::between(&old, &new);
    (old, new, diff)
}

#[test]
fn a_diff_shows_exactly_the_edits() {
    let (old, new, diff) = differences(
        "{ change = 'character:49', set = { 'Alert.Initial' = 'High' } },
         { change = 'character:45', set = { Name = 'renamed', Position = [1, 0, 1] } },
         { change = 'flag:56', set = { Position = [2, 0, 50] } },
         { change = 'quad:12', set = { Flags = 'NoDecals' } },
         { delete = 'weapon:59' },
         { add = 'weapon', set = { Class = 'flare_gun' } }",
    );
    let keys = |world: &World, ids: Vec<ThingId>| {
        let mut keys = Vec::from_iter(ids.into_iter().map(|id| world.key_of(id).to_string()));
        keys.sort();
        keys.join(" ")
    };
    let of_pairs = |pairs: &[Pair]| keys(&new, pairs.iter().map(|pair| pair.new).collect());
    assert_eq!(keys(&old, diff.things.removed.clone()), "weapon:59");
    assert_eq!(keys(&new, diff.things.added.clone()), "weapon:75");
    assert_eq!(of_pairs(&diff.things.moved), "character:45 flag:56");
    assert_eq!(of_pairs(&diff.things.changed), "character:45 character:49");
    let fields = diff.things.changed.iter().flat_map(|pair| changed_fields(&old[pair.old], &new[pair.new]));
    let fields = Vec::from_iter(fields.map(|field| format!("{} {}", field.name, field.new.unwrap())));
    assert_eq!(fields, ["Alert.Initial \"High\"", "Name \"renamed\""]);
    assert_eq!(Vec::from_iter(diff.changed.iter().map(|change| change.new.0)), [12]);
    assert!(diff.parts.iter().all(|part| part.differences.is_empty()), "{:?}", diff.parts);
}
