//! Mac and .oni files give the picture of the PC files.

use std::fs;
use std::path::Path;

use super::{pc, shared};
use crate::scene::QuadId;
use crate::support::paths::name_of;
use crate::tests::kit::*;

#[track_caller]
fn assert_like_pc(path: &Path, data: &[&Path]) {
    let world = open(path, None, data).unwrap();
    let clean = pc("1");
    for camera in ["-88,24,120,0,0 --time 30", "6,30,130,-55,12"] {
        let [ours, theirs] =
            [&world, &clean].map(|world| Studio::new(world, [320, 180]).shoot(&format!("--camera {camera}")));
        assert_eq!(differing_pixels(&ours, &theirs), 0, "{path:?}");
    }
    assert_eq!(
        (world.debug_name(QuadId(421)), world.things.len(), world.start),
        (clean.debug_name(QuadId(421)), clean.things.len(), clean.start)
    );
    assert_eq!((fact(&world, "breakable"), &world.load.warnings), (3.into(), &clean.load.warnings));
}

fn copy_folder(from: &Path, to: &Path, rename: impl Fn(String) -> String) {
    fs::create_dir_all(to).unwrap();
    for file in &entries(from) {
        fs::write(to.join(rename(name_of(file))), fs::read(file).unwrap()).unwrap();
    }
}

#[test]
#[ignore = "needs ../shared"]
fn mac_and_split_files() {
    for path in [
        "mac",
        "mac/GameDataFolder/level1_Final.sep",
        "split",
        "split/level1_Final",
        "split/level1_Final/AKEVswatches.oni",
    ] {
        assert_like_pc(&shared("oni").join(path), &[]);
    }
}

#[test]
#[ignore = "needs ../shared"]
fn onix_folders_and_oni_files_in_any_case_with_escapes() {
    let root = tempfile::tempdir().unwrap();
    copy_folder(&shared("oni/mac/GameDataFolder"), &root.path().join("OniX/GameDataFolderX"), |name| {
        name.to_uppercase()
    });
    assert_like_pc(&root.path().join("OniX"), &[]);

    let level = root.path().join("mes créations/my map");
    copy_folder(&shared("oni/split/level1_Final"), &level, |name| name.to_lowercase().replace('_', "%5F"));
    fs::create_dir(level.join("textures")).unwrap();
    fs::rename(level.join("txmpgrey.oni"), level.join("textures/txmpgrey.oni")).unwrap();
    for data in ["oni/split/level0_Final", "oni/split", "oni/pc"] {
        assert_like_pc(&level, &[&shared(data)]);
    }
}

#[test]
#[ignore = "needs ../shared"]
fn a_lone_akev_opens_and_finds_split_off_debug_names() {
    let folder = tempfile::tempdir().unwrap();
    let whole = fs::read(shared("oni/split/level1_Final/AKEVswatches.oni")).unwrap();
    let descriptor = |index: usize| 0x40 + 20 * index..0x40 + 20 * (index + 1);
    // Instance 7 is the AGDB. It becomes a placeholder named like the file's last name with the tag put right.
    let mut akev = whole.clone();
    let names = bytemuck::pod_read_unaligned::<u32>(&whole[0x28..0x2c]) as usize;
    akev[names..names + 4].copy_from_slice(b"AGDB");
    akev[descriptor(7)][8..].copy_from_slice(bytemuck::bytes_of(&[0u32, 0, 2]));
    fs::write(folder.path().join("AKEVswatches.oni"), akev).unwrap();
    let alone = open(folder.path(), None, &[]).unwrap();
    assert!(alone.quads.len() == 2560 && alone.debug_name(QuadId(421)).is_none() && alone.start.is_none());

    let mut agdb = whole;
    agdb.copy_within(descriptor(7), 0x40);
    fs::write(folder.path().join("AGDBswatches.oni"), agdb).unwrap();
    assert_eq!(open(folder.path(), None, &[]).unwrap().debug_name(QuadId(421)).unwrap().object, "swatch_dxt1");
}
