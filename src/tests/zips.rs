//! A zip opens as its folder would.

use std::io::{Cursor, Write};

use proptest::prelude::*;
use zip::write::SimpleFileOptions;

use super::kit::*;
use crate::demo::GameFiles;
use crate::files::Files;

pub fn zipped<'a>(entries: impl IntoIterator<Item = (String, &'a [u8])>) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in entries {
        writer.start_file(name, SimpleFileOptions::default()).unwrap();
        writer.write_all(bytes).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

fn level_under(prefix: &str) -> Vec<u8> {
    let files = GameFiles::of(&sample()).named();
    zipped(files.iter().map(|(name, bytes)| (format!("{prefix}{}", name.display()), &**bytes)))
}

#[test]
fn a_level_opens_from_a_zip_and_nothing_is_unpacked() {
    let folder = tempfile::tempdir().unwrap();
    for prefix in ["", "My Mod/", "My Mod/GameDataFolder/", "GameDataFolder\\"] {
        let path = folder.path().join("mod.ZIP");
        std::fs::write(&path, level_under(prefix)).unwrap();
        assert_eq!((open(&path, None, &[]).unwrap().quads.len(), entries(folder.path()).len()), (40, 1), "{prefix}");
    }
}

#[test]
fn an_entry_that_claims_too_much_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let mut bytes = level_under("");
    let record = bytes.windows(4).rposition(|window| window == b"PK\x01\x02").unwrap();
    let record = bytes[..record].windows(4).rposition(|window| window == b"PK\x01\x02").unwrap();
    bytes[record + 24..][..4].copy_from_slice(&0xf000_0000u32.to_le_bytes());
    std::fs::write(folder.path().join("bomb.zip"), bytes).unwrap();
    assert_mentions(&open(&folder.path().join("bomb.zip"), None, &[]).err().unwrap(), &["bomb.zip", "limit"]);
}

#[test]
fn mutated_zips_open_without_a_panic() {
    let loaded = mutate("zip", &level_under("mod/"), 1500, crate::fuzzing::zip);
    assert!(loaded < 1500, "{loaded}");
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn no_name_leads_out_of_the_zip(parts in prop::collection::vec(prop::sample::select(&["..", ".", "a", "/", "\\", "C:", "\u{1b}"][..]), 0..8)) {
        let files = Files::in_zip(std::io::Cursor::new(zipped([(parts.concat() + "x", &b"1"[..]), ("plain".into(), b"2")]))).unwrap();
        let paths = files.under("".as_ref(), 9);
        prop_assert!(!paths.is_empty());
        prop_assert!(paths.iter().flat_map(|path| path.components()).all(|part| matches!(part, std::path::Component::Normal(_))));
    }
}
