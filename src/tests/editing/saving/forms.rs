//! A package and a plug-in hold the edits, and every other byte as it was.

use std::collections::BTreeSet;

use super::*;
use crate::edit::{Edit, Entry, Records, assign};
use crate::formats::oni::Warnings;
use crate::formats::oni::environment::Environment;
use crate::formats::oni::instance_file::{Instance, InstanceFileHeader};
use crate::formats::oni::library::binary_data;
use crate::formats::oni::placed::Collection;
use crate::formats::oni::write::{Container, ContainerWriter, DatForm, file_id};
use crate::formats::reader::Reader;
use crate::import::{Gathered, LevelFile, open_instance_file};
use crate::layers::{FolderContent, FoundLayer};
use crate::support::paths::has_extension;
use crate::tests::editing::records::random_edit;

const DAT_FORMS: [DatForm; 3] = [DatForm::Pc, DatForm::Mac, DatForm::OniX { dates: [0x2012_3100; 2] }];

fn shared() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared")
}

fn form_of(dat: &Path) -> DatForm {
    DatForm::of(&Reader::new(&fs::read(dat).unwrap()).read::<InstanceFileHeader>().unwrap())
}

fn stored_collections(level: &Gathered) -> BTreeMap<String, Vec<u8>> {
    let instances = level.library.own_starting_with("BINACJBO").into_iter().map(Result::unwrap);
    instances.map(|bina| (bina.short_name().unwrap(), binary_data(&bina).unwrap())).collect()
}

/// The bytes of those parts of an environment that have no link, no offset and nothing that an edit can change.
fn fixed_parts(level: &Gathered) -> Vec<Vec<u8>> {
    let akev = &level.roots.akev;
    let content = |part: &Instance| part.parse(|data| Ok(data.rest().to_vec())).unwrap();
    let tags = [b"PNTA", b"PLEA", b"TXCA", b"AGQC", b"AKBA", b"IDXA", b"IDXA", b"AKBP", b"ABNA", b"AKAA", b"AKDA"];
    let offsets = [0x00, 0x04, 0x08, 0x14, 0x24, 0x28, 0x2c, 0x30, 0x34, 0x3c, 0x40];
    let parts = offsets.into_iter().zip(tags).map(|(offset, tag)| level.library.follow(akev, offset, tag).unwrap());
    let mut all = Vec::from_iter(parts.flatten().map(|part| content(&part)));
    all.push(content(akev)[0x44..].into());
    for bytes in &mut all {
        // The last instance of a .oni may lack its padding.
        while bytes.pop_if(|byte| *byte == 0).is_some() {}
    }
    all
}

/// Asserts that `saved`, read without edits, is `source` with them.
#[track_caller]
fn assert_holds_the_edits(source: &Source, options: &LoadOptions, saved: &Source) {
    let edited = source.load(options, &Default::default()).unwrap().workshop.unwrap().loaded;
    let edited = edited.oni().unwrap();
    let [old, new] = [source, saved].map(|source| source.open_instances(&LoadOptions::default()).unwrap().0);
    let expected = edited.collections.iter().map(|collection| (collection.name.clone(), collection.to_bytes()));
    assert!(stored_collections(&new) == expected.collect(), "{}", source.label());

    let read = |level: &Gathered| Environment::read(&level.library, &level.roots.akev, &mut Warnings::default());
    let mut expected = read(&old).unwrap();
    let reloaded = saved.load(&LoadOptions::default(), &Default::default()).unwrap().workshop.unwrap().stored;
    let table = &reloaded.oni().unwrap().quads.texture_table;
    assert!(table.starts_with(&edited.quads.texture_table));
    for (id, change) in edited.quad_changes.iter() {
        let quad = &mut expected.quads[id.index()];
        quad.flags = change.flags.unwrap_or(quad.flags);
        if let Some(texture) = &change.texture {
            expected.quad_textures[id.index()] = table.iter().position(|name| name == texture).unwrap() as u16;
        }
    }
    let mut found = read(&new).unwrap();
    for volume in found.bnvs.volumes.iter_mut().chain(&mut expected.bnvs.volumes) {
        volume.record.grid_data.offset = 0;
    }
    assert!(found == expected, "{}", source.label());
    assert!(fixed_parts(&new) == fixed_parts(&old), "{}", source.label());
}

/// Edits of any things, and of the first quad and the last, which gets a texture that no quad had, if the files have one.
fn random_edits(source: &Source) -> LoadOptions {
    let mut records: Records =
        source.load(&LoadOptions::default(), &Default::default()).unwrap().workshop.unwrap().stored;
    let quads = records.oni().unwrap().quads.clone();
    let unused = quads.textures_at_hand.iter().find(|name| !quads.texture_table.contains(name));
    let texture = unused.or(quads.texture_table.last()).unwrap();
    let of_quad = |quad: &str, set| Edit::Change { target: quad.parse().unwrap(), set };
    let mut edits = vec![
        of_quad("quad:0", assign([("Flags", "TwoSided NoDecals Danger".into())])),
        of_quad(&format!("quad:{}", quads.flags.len() - 1), assign([("Texture", texture.into())])),
    ];
    let mut random = fastrand::Rng::with_seed(8);
    for _ in 0..60 {
        let edit = (records.keys().len() > 1).then(|| random_edit(&mut random, &records));
        edits.extend(edit.filter(|edit| records.apply(edit, None).is_ok()));
    }
    let entries = edits.into_iter().map(Entry::from).collect();
    LoadOptions { edits: EditsFile { label: "random".into(), entries }, ..LoadOptions::default() }
}

/// Saves a package and a plug-in, and opens each over the level.
fn assert_round_trips(source: &Source) {
    let options = random_edits(source);
    let home = tempfile::tempdir().unwrap();
    let package = home.path().join("99999Mod");
    let saved = save_with(source, &options, ModFormat::Package, &package).unwrap();
    assert_mentions(&saved.notes.concat(), &["danger", "compiled again"]);
    let over = |content, path: &Path| {
        let mods = [&source.mods[..], &[FoundLayer { content, path: path.into() }]].concat();
        Source { mods, ..source.clone() }
    };
    let akev = saved.written.iter().find(|path| path.file_name().unwrap().to_string_lossy().starts_with("AKEV"));
    let plug_in = home.path().join("plug-in");
    let dat = &save_with(source, &options, ModFormat::PlugIn, &plug_in).unwrap().written[0];
    if let LevelFile::OniPacked(own) = &source.file {
        assert_holds_the_edits(source, &options, &over(FolderContent::Package, &package));
        assert_eq!(form_of(dat), form_of(own));
        assert_holds_the_edits(source, &options, &over(FolderContent::TexturePack, &plug_in));
    } else {
        // A level of .oni files takes the package's files in place of its own.
        let split = home.path().join("split");
        let own = source.file.path().unwrap();
        let old = own.parent().unwrap().parent().unwrap();
        let new_files = tree(&package.join("oni/common"));
        for (name, bytes) in tree(old).into_iter().chain(new_files) {
            fs::create_dir_all(split.join(&name).parent().unwrap()).unwrap();
            fs::write(split.join(name), bytes).unwrap();
        }
        assert_eq!(akev.unwrap().file_name(), own.file_name());
        assert_holds_the_edits(source, &options, &source_at(&[&split.join(own.strip_prefix(old).unwrap())]));
    }
}

#[test]
fn a_saved_mod_is_the_level_with_its_edits() {
    let home = tempfile::tempdir().unwrap();
    let files = Source::BUILT_IN.mount().unwrap();
    for path in files.entries("".as_ref()).into_iter().filter(|path| files.is_file(path)) {
        fs::write(home.path().join(&path), files.read(&path).unwrap()).unwrap();
    }
    assert_round_trips(&source_at(&[home.path()]));
}

#[test]
#[ignore = "needs ../shared"]
fn a_saved_mod_is_the_level_with_its_edits_in_every_form() {
    let levels = [
        "world/pc/GameDataFolder/level9_Final.dat",
        "world/split/level9_Final/AKEVworks.oni",
        "mac/GameDataFolder/level1_Final.dat",
        "mods/onix/GameDataFolderX/level1_Final.dat",
        "retail-parts/GameDataFolder/level18_Final.dat",
    ];
    for level in levels {
        let catalog = Catalog::open(&[shared().join("oni").join(level)], &[]).unwrap();
        assert_round_trips(&catalog.levels[catalog.choose(None).unwrap()].source);
    }
}

/// Writes a collection in each form, and reads it again.
fn through_every_form(collection: &Collection) -> Vec<Vec<u8>> {
    let name = format!("BINA{}", collection.name);
    let filled = |mut file: ContainerWriter| {
        file.add_binary(&collection.name, &collection.to_bytes());
        file
    };
    let packed = DAT_FORMS.map(|form| {
        let Container { dat, raw, sep } = filled(ContainerWriter::of_form(form, file_id(1, "Edits"))).finish();
        assert_eq!(sep.is_none(), form == DatForm::Pc);
        vec![("a.dat".into(), dat), ("a.raw".into(), raw), ("a.sep".into(), sep.unwrap_or_default())]
    });
    let single = vec![(format!("{name}.oni"), filled(ContainerWriter::single()).finish_single())];
    let read = |parts: Vec<(String, Vec<u8>)>| {
        let path = PathBuf::from(&parts[0].0);
        let files = Files::in_memory(parts.into_iter().map(|(name, bytes)| (name.into(), bytes.into())));
        let bina = open_instance_file(&files, &path).unwrap().instances().next().unwrap();
        assert_eq!(bina.name().as_ref(), Some(&name));
        binary_data(&bina).unwrap()
    };
    packed.into_iter().chain([single]).map(read).collect()
}

#[test]
fn garbage_in_padding_comes_through_every_form() {
    let records = crate::tests::editing::records::littered(&mut fastrand::Rng::with_seed(3));
    assert_eq!(records.oni().unwrap().collections.len(), 16);
    for collection in &records.oni().unwrap().collections {
        assert_eq!(through_every_form(collection), vec![collection.to_bytes(); 4]);
    }
}

#[test]
#[ignore = "needs ../shared"]
fn every_shared_collection_is_saved_as_it_was_read() {
    let disk = Files::disk();
    let mut forms = BTreeSet::new();
    let mut count = 0;
    let paths = ["oni", "cases"].into_iter().flat_map(|part| disk.under(&shared().join(part), 16));
    for path in paths.filter(|path| has_extension(path, "dat") || has_extension(path, "oni")) {
        let file = open_instance_file(&disk, &path).unwrap();
        for bina in file.instances().filter(|instance| instance.name().is_some_and(|name| name.starts_with("BINACJBO")))
        {
            let bytes = binary_data(&bina).unwrap();
            let collection = Collection::parse(bina.short_name().unwrap(), &bytes).unwrap();
            assert!(through_every_form(&collection) == vec![bytes; 4], "{bina}");
            forms.insert(format!("{:?}", file.file_format()));
            count += 1;
        }
    }
    assert!(count > 500 && forms.len() == 3, "{count} in {forms:?}");
}

#[test]
fn a_plug_in_is_named_to_win_over_those_that_are_installed() {
    let home = install();
    let game = home.path().join("game");
    let quad = |flags: &str| format!("[[edit]]\nchange = 'quad:0'\nset = {{ Flags = '{flags}' }}");
    let [first, second] = ["NoDecals", "TwoSided"].map(quad);
    let rounds = [(&*first, "level1_Edits"), (&*second, "level1_Edits"), ("", "level1_AEdits"), ("", "level1_AEdits")];
    for (health, (more, stem)) in rounds.into_iter().enumerate() {
        // A file is replaced only by one that has all its instances.
        let edits = format!("[[edit]]\nchange = 'character:1'\nset = {{ AdditionalHealth = {} }}\n{more}", health + 1);
        let saved = save(&home, &edits, ModFormat::PlugIn, "mod").unwrap();
        assert_eq!(names_in(&home.path().join("mod")), ["dat", "raw"].map(|extension| format!("{stem}.{extension}")));
        for path in saved.written {
            fs::copy(&path, game.join(path.file_name().unwrap())).unwrap();
        }
        let source = source_at(&[&game]);
        assert_holds_the_edits(&source, &with_edits(&edits), &source);
    }
}

#[test]
fn a_package_that_is_made_over_another_depends_on_it() {
    let home = install();
    save(&home, FLAG, ModFormat::Package, "80000Base").unwrap();
    let [game, base, upper] = ["game", "80000Base", "80001Upper"].map(|name| home.path().join(name));
    let source = source_at(&[&game, &base]);
    let saved = save_with(&source, &with_edits(TEAM), ModFormat::Package, &upper).unwrap();
    assert_eq!(saved.notes, ["The edits were made over the package 80000Base. Install both."]);
    assert_mentions(&fs::read_to_string(upper.join("Mod_Info.cfg")).unwrap(), &["DependsOn -> 80000\r\n"]);
    assert_holds_the_edits(&source, &with_edits(TEAM), &source_at(&[&game, &base, &upper]));
}

#[test]
fn a_texture_that_the_game_would_not_find_is_named() {
    let home = install();
    let spare = home.path().join("spare");
    let mut file = ContainerWriter::single();
    file.add(b"TXMP", Some("BORROWED"), Some(&[0; 0xa4]));
    fs::create_dir(&spare).unwrap();
    fs::write(spare.join("TXMPBORROWED.oni"), file.finish_single()).unwrap();
    let options = with_edits("[[edit]]\nchange = 'quad:0'\nset = { Texture = 'BORROWED' }");
    let options = LoadOptions { data: vec![spare], ..options };
    let source = source_at(&[&home.path().join("game")]);
    let saved = save_with(&source, &options, ModFormat::Package, &home.path().join("mod")).unwrap();
    assert_mentions(&saved.notes.concat(), &["add them: BORROWED."]);
}
