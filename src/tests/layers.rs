//! Mods open however people keep them, and one rule says what wins.

use std::fs;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use super::kit::*;
use super::zips::zipped;
use crate::demo::GameFiles;
use crate::formats::oni::instance_file::ONI_VERSION;
use crate::formats::oni::texture::TextureFlags;
use crate::formats::oni::write;
use crate::import::{Catalog, LoadOptions};
use crate::play::Simulation;
use crate::scene::World;

type TestTree = Vec<(String, Vec<u8>)>;

fn file(path: &str, bytes: impl Into<Vec<u8>>) -> TestTree {
    vec![(path.into(), bytes.into())]
}

fn under(folder: &str, tree: TestTree) -> TestTree {
    tree.into_iter().map(|(path, bytes)| (format!("{folder}/{path}"), bytes)).collect()
}

fn zip(name: &str, tree: TestTree) -> TestTree {
    file(name, zipped(tree.iter().map(|(path, bytes)| (path.clone(), &bytes[..]))))
}

/// Level 0 and level 1, whose scripts go by the name `depot`.
fn game() -> TestTree {
    let files = GameFiles::of(&sample()).named();
    files.into_iter().map(|(path, bytes)| (path.display().to_string(), bytes.to_vec())).collect()
}

fn only(prefix: &str) -> TestTree {
    game().into_iter().filter(|(path, _)| path.starts_with(prefix)).collect()
}

/// It is told from others by the far plane that it sets.
fn script(path: &str, far: u32) -> TestTree {
    file(path, format!("func main {{ gs_farclipplane_set {far} }}"))
}

fn install() -> TestTree {
    under("Oni/AE/GameDataFolder", [game(), script("IGMD/depot/a_main.bsl", 100)].concat())
}

/// A container whose only instance is the texture GREY, told from others by its red.
fn grey(red: u8) -> write::Container {
    let mut draft = crate::demo::draft::Draft::new("paint");
    paint(&mut draft, "GREY", [red, 0, 0, 255], TextureFlags::empty());
    let mut container = write::level(&draft.finish().unwrap(), 1);
    container.dat[0x14..0x18].copy_from_slice(&1u32.to_le_bytes());
    container
}

fn plug_in(stem: &str, red: u8) -> TestTree {
    [file(&format!("{stem}.dat"), grey(red).dat), file(&format!("{stem}.raw"), grey(red).raw)].concat()
}

fn package(name: &str, red: u8) -> TestTree {
    let write::Container { mut dat, raw, .. } = grey(red);
    let raw_offset = dat.len() as u32;
    dat[0x08..0x0c].copy_from_slice(&ONI_VERSION);
    dat[0x30..0x34].copy_from_slice(&raw_offset.to_le_bytes());
    under(name, file("oni/common/level1_Final/walls/TXMPGREY.oni", [dat, raw].concat()))
}

fn write_tree(trees: impl IntoIterator<Item = TestTree>) -> TempDir {
    let root = tempfile::tempdir().unwrap();
    for (path, bytes) in trees.into_iter().flatten() {
        let path = root.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    root
}

fn red(world: &World) -> u8 {
    world[world[GREY].frames[0]].top()[(0, 0)][0]
}

fn far(world: &World) -> Option<u32> {
    Some(Simulation::new(world, crate::play::Scenario::default()).outcome()?.atmosphere.far as u32)
}

fn kinds(world: &World) -> Vec<&str> {
    world.load.layers.iter().map(|layer| layer.kind.as_str()).collect()
}

fn names(path: &Path) -> Vec<String> {
    Catalog::open(&[path.into()], &[]).unwrap().levels.into_iter().map(|level| level.name).collect()
}

#[test]
fn a_level_is_found_under_any_folders_and_zips() {
    let readme = || file("Screenshots/notes.txt", "hello");
    let cases = [
        [under("a/b/c/d/e/f/g/h/Yard/GameDataFolder", game()), readme()].concat(),
        [zip("yard.zip", game()), readme(), file("readme.txt", "x")].concat(),
        [zip("shared.zip", only("level0")), zip("yard.ZIP", under("Yard", only("level1")))].concat(),
        zip("download.zip", [zip("inner/yard.zip", game()), readme()].concat()),
        [under("port/GAMEDATA", game()), file("port/key_config.txt", "")].concat(),
    ];
    for (index, tree) in cases.into_iter().enumerate() {
        let world = open(write_tree([tree]).path(), None, &[]).unwrap();
        assert_eq!((fact(&world, "breakable"), &world.load.warnings[..]), (3.into(), &[][..]), "case {index}");
    }
}

#[test]
fn one_rule_orders_packages_packs_plug_ins_and_the_install() {
    let layers = [
        install(),
        under("Oni/AE/GameDataFolder", plug_in("level1_Alt", 1)),
        under("Oni/AE/TexturePacks/Sharp", plug_in("level1_HD1", 2)),
        zip("Downloads/low.zip", package("10000Low", 3)),
        package("Downloads/20000High", 4),
    ];
    for (count, expected) in (1..).zip([100, 1, 2, 3, 4]) {
        assert_eq!(red(&open(write_tree(layers[..count].to_vec()).path(), None, &[]).unwrap()), expected);
    }
    let world = open(write_tree(layers).path(), None, &[]).unwrap();
    let order = ["package", "package", "texture pack", "game file", "plug-in", "game file", "game scripts"];
    assert_eq!(kinds(&world), order);
}

#[test]
fn a_package_wins_whichever_of_the_two_is_opened() {
    let root = write_tree([under("games", install()), zip("Downloads/paint.zip", package("24100Paint", 7))]);
    let [game, download] = ["games/Oni", "Downloads/paint.zip"].map(|path| root.path().join(path));
    assert_eq!(red(&open(&download, None, &[&game]).unwrap()), 7);
    assert_eq!(red(&open(&game, None, &[&download]).unwrap()), 7);
    assert_mentions(&open(&download, None, &[]).err().unwrap(), &["paint.zip", "package", "game's folder", "--data"]);
}

#[test]
fn what_is_not_installed_does_not_change_the_game() {
    let store = package("Oni/AE/AEInstaller/packages/10000Stored", 5);
    let strays = [package("Oni/later/20000Stray", 6), script("Oni/AE/GameDataFolder/test.bsl", 9)].concat();
    let root = write_tree([install(), store, strays, under("Oni/AE/AEInstaller/vanilla", game())]);
    let game = root.path().join("Oni");
    let world = open(&game, None, &[]).unwrap();
    assert_eq!((red(&world), far(&world), names(&game)), (100, Some(100), vec!["level1".into()]));
    assert_mentions(
        &Catalog::open(std::slice::from_ref(&game), &[]).unwrap().warnings[0],
        &["20000Stray", "uninstalled"],
    );
    assert_eq!(red(&open(&game.join("AE/AEInstaller/packages/10000Stored"), None, &[]).unwrap()), 5);
}

#[test]
fn a_packages_scripts_win_over_the_installs() {
    for place in ["bsl/common/depot/z.bsl", "bsl/Depot/a_main.bsl", "BSL/win_only/depot/main.BSL"] {
        let package = "Oni/AE/AEInstaller/packages/70300Arena";
        let root = write_tree([install(), under(package, script(place, 700))]);
        let world = open(&root.path().join(package), None, &[]).unwrap();
        assert_eq!(
            (far(&world), world.load.layers[0].supplies.clone()),
            (Some(700), vec!["scripts".into()]),
            "{place}"
        );
    }
}

#[test]
fn a_scenario_lists_only_the_levels_that_it_has_scripts_for() {
    let mut other = sample();
    other.name = "other".into();
    let second = file("Oni/AE/GameDataFolder/level2_Final.dat", write::level(&other, 2).dat);
    let root = write_tree([install(), second, script("Oni/AE/AEInstaller/packages/1/bsl/depot/a.bsl", 1)]);
    assert_eq!(names(&root.path().join("Oni/AE/AEInstaller/packages/1")), ["level1"]);
}

#[test]
fn loose_scripts_go_with_the_level_that_they_lie_by() {
    let cases = [
        [game(), script("main.bsl", 700)].concat(),
        [zip("yard.zip", game()), script("main.bsl", 700)].concat(),
        [under("level", game()), script("my scripts/main.bsl", 700)].concat(),
        [install(), zip("scripts.zip", script("IGMD/depot/main.bsl", 700))].concat(),
        [install(), script("work/depot/main.bsl", 700), script("work/other/main.bsl", 1)].concat(),
    ];
    for (index, tree) in cases.into_iter().enumerate() {
        assert_eq!(far(&open(write_tree([tree]).path(), None, &[]).unwrap()), Some(700), "case {index}");
    }
}

#[test]
fn two_downloads_do_not_mix() {
    let download = |name, far| zip(name, [game(), script("scripts/main.bsl", far)].concat());
    let root = write_tree([download("a.zip", 1000), download("b.zip", 2000)]);
    assert_eq!(names(root.path()), ["level1", "b.zip/level1"]);
    assert_mentions(&open(root.path(), None, &[]).err().unwrap(), &["--level"]);
    let far_of = |name| far(&open(root.path(), Some(name), &[]).unwrap());
    assert_eq!(["a.zip/1", "b.zip/level1"].map(far_of), [Some(1000), Some(2000)]);
}

#[test]
fn a_drop_is_only_what_was_dropped() {
    let data = under("GameDataFolder", [game(), script("IGMD/depot/main.bsl", 100)].concat());
    let root = write_tree([data, zip("a.zip", package("A", 8)), zip("b.zip", package("B", 9)), script("x.bsl", 700)]);
    let dropped: Vec<PathBuf> = ["GameDataFolder", "a.zip", "x.bsl"].map(|name| root.path().join(name)).into();
    let source = Catalog::open(&dropped, &[]).unwrap().levels.remove(0).source;
    let world = source.load(&LoadOptions::default(), &Default::default()).unwrap().world;
    assert_eq!((red(&world), far(&world)), (8, Some(700)));
}

#[test]
fn damage_leaves_the_rest_listed_and_is_named() {
    let damaged = [file("level2_Final.dat", "noise"), file("cut.zip", "PK\x03\x04..."), file("more.7z", "7z")];
    let root = write_tree([game(), damaged.concat()]);
    let catalog = Catalog::open(&[root.path().into()], &[]).unwrap();
    assert_eq!(names(root.path()), ["level1", "level2"]);
    assert_mentions(&catalog.warnings.join("\n"), &["cut.zip", "damaged", "more.7z", "unpacked"]);
    assert!(open(root.path(), Some("1"), &[]).is_ok() && open(root.path(), Some("2"), &[]).is_err());
}

#[test]
fn a_patch_is_said_to_be_unapplied() {
    let patches = ["level1_Final/BINACJBOFlag.oni-patch", "level2_Final/other.oni-patch"]
        .map(|patch| file(&format!("P/patches/common/{patch}"), "@XML_TOOLS"));
    let root = write_tree([install(), file("P/Mod_Info.cfg", ""), patches.concat()]);
    let world = open(root.path(), None, &[]).unwrap();
    assert_mentions(&world.load.warnings[0], &["BINACJBOFlag.oni-patch is not applied"]);
}

#[cfg(unix)]
#[test]
fn links_are_followed_once() {
    let root = write_tree([under("disk/Data", game()), under("Port/TexturePacks/Sharp", plug_in("level1_HD1", 2))]);
    std::os::unix::fs::symlink(root.path().join("disk/Data"), root.path().join("Port/gamedata")).unwrap();
    std::os::unix::fs::symlink(root.path().join("Port"), root.path().join("Port/again")).unwrap();
    assert_eq!(names(&root.path().join("Port")), ["level1"]);
    assert_eq!(red(&open(&root.path().join("Port"), None, &[]).unwrap()), 2);
}

#[test]
fn the_cd_and_its_image_say_to_install_the_game() {
    let image = [vec![0; 0x8001], b"CD001".to_vec()].concat();
    let root = write_tree([file("disc/ONISETUP.EXE", ""), file("disc/ONISETUP.002", "ESIV"), file("oni.img", image)]);
    for path in ["disc", "disc/ONISETUP.EXE", "disc/ONISETUP.002", "oni.img"] {
        assert_mentions(&open(&root.path().join(path), None, &[]).err().unwrap(), &[path, "install the game first"]);
    }
}

#[test]
fn a_search_says_where_it_stopped() {
    let root = write_tree([zip("deep.zip", [game(), file(&("d/".repeat(3000) + "x"), "")].concat())]);
    let catalog = Catalog::open(&[root.path().into()], &[]).unwrap();
    assert_mentions(&catalog.warnings[0], &["not searched to its end"]);
}

#[test]
fn the_package_with_the_higher_number_wins_whatever_its_length() {
    let root = write_tree([install(), package("mods/9000Low", 3), package("mods/10000High", 4)]);
    assert_eq!(red(&open(&root.path().join("mods"), None, &[&root.path().join("Oni/AE")]).unwrap()), 4);
}

#[test]
fn scripts_that_are_pointed_at_apply_and_a_mod_for_no_level_says_what_it_is_for() {
    let root = write_tree([install(), script("mine/a_main.bsl", 700), script("70000Typo/bsl/common/dipot/a.bsl", 9)]);
    let [game, folder, file, typo] =
        ["Oni/AE", "mine", "mine/a_main.bsl", "70000Typo"].map(|path| root.path().join(path));
    for [path, data] in [[&game, &folder], [&folder, &game], [&file, &game], [&game, &file]] {
        assert_eq!(far(&open(path, None, &[data]).unwrap()), Some(700), "{}", path.display());
    }
    assert_mentions(&open(&typo, None, &[&game]).err().unwrap(), &["changes none", "'dipot'"]);
}

#[test]
fn a_level_that_is_kept_with_a_package_inherits_nothing() {
    let own = |extra: TestTree| under("project", [game(), extra].concat());
    for extra in [file("Mod_Info.cfg", ""), script("bsl/other/a.bsl", 1), package("sources/10000Paint", 1)] {
        let root = write_tree([own(extra)]);
        assert_eq!(open(&root.path().join("project"), None, &[]).unwrap().load.installed, None);
    }
}

#[test]
fn zips_in_zips_share_one_budget() {
    let filler = |name: &str| zip(name, (0..60_000).map(|index| (index.to_string(), Vec::new())).collect());
    let root =
        write_tree([zip("all.zip", [game(), filler("a.zip"), filler("b.zip"), file("c.zip", "damaged")].concat())]);
    let warnings = Catalog::open(&[root.path().join("all.zip")], &[]).unwrap().warnings.join("\n");
    assert!(warnings.contains("not searched to its end") && !warnings.contains("c.zip"), "{warnings}");
}
