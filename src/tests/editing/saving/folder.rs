//! What a save does to the folder that it is given.

use super::*;

#[test]
fn each_form_has_the_instances_that_changed_and_no_other() {
    let home = install();
    let expected: [&[&str]; 3] = [
        &["Mod_Info.cfg", "bsl/common/depot/mine.bsl", "oni/common/level1_Final/BINACJBOFlag.oni"],
        &["IGMD/depot/mine.bsl", "level1_Edits.dat", "level1_Edits.raw"],
        &["BINACJBOFlag.xml", "IGMD/depot/mine.bsl"],
    ];
    let taken_back = TEAM.replace("TCTF", "Konoko");
    for (format, expected) in FORMATS.into_iter().zip(expected) {
        let folder = format!("90000My {}", format.name());
        let saved = save(&home, &[TEAM, FLAG, SCRIPT, &taken_back].concat(), format, &folder).unwrap();
        assert_eq!(names_in(&home.path().join(folder)), expected);
        assert_eq!(saved.written.len(), expected.len());
    }
    let info = fs::read_to_string(home.path().join("90000My package/Mod_Info.cfg")).unwrap();
    assert_mentions(&info, &["AEInstallVersion -> 2.0\r\n", "NameOfMod -> My package\r\n", "HasBsl -> Addon\r\n"]);
}

#[test]
fn a_second_save_leaves_what_a_first_would_and_the_users_own_files() {
    let home = install();
    for format in FORMATS {
        let [twice, once] = ["twice", "once"].map(|name| format!("{name}/{}", format.name()));
        save(&home, &[TEAM, FLAG, SCRIPT].concat(), format, &twice).unwrap();
        for folder in [&twice, &once].map(|folder| home.path().join(folder)) {
            fs::create_dir_all(&folder).unwrap();
            fs::write(folder.join("BINACJBODoor.xml"), "mine").unwrap();
        }
        for edits in [TEAM, ""] {
            let saved = save(&home, edits, format, &twice).unwrap();
            assert!(!saved.removed.is_empty());
            assert_eq!(saved.notes.contains(&"The edits change nothing.".into()), edits.is_empty());
        }
        save(&home, "", format, &once).unwrap();
        assert_eq!(tree(&home.path().join(&twice)), tree(&home.path().join(once)));
        assert!(entries(&home.path().join(twice)).iter().all(|entry| entry.is_file()));
    }
}

#[test]
fn a_file_that_the_user_has_changed_is_neither_replaced_nor_removed() {
    let home = install();
    let folder = home.path().join("mod");
    save(&home, &[TEAM, SCRIPT].concat(), ModFormat::Package, "mod").unwrap();
    for name in ["Mod_Info.cfg", "bsl/common/depot/mine.bsl"] {
        fs::write(folder.join(name), [&b"# mine\r\n"[..], &tree(&folder)[name]].concat()).unwrap();
    }
    let before = tree(&folder);
    let error = save(&home, &[FLAG, SCRIPT].concat(), ModFormat::Package, "mod").unwrap_err();
    assert_mentions(&error, &["mine.bsl", "was changed since", "nothing was written"]);
    assert_eq!(tree(&folder), before);
    assert_mentions(&save(&home, TEAM, ModFormat::Package, "mod").unwrap().notes.concat(), &["Mod_Info.cfg", "kept"]);
    assert_eq!(tree(&folder), before);
}

#[test]
fn the_three_forms_can_share_a_folder() {
    let home = install();
    for format in FORMATS.repeat(2) {
        assert!(save(&home, &[TEAM, SCRIPT].concat(), format, "mod").unwrap().removed.is_empty());
    }
    assert_eq!(names_in(&home.path().join("mod")).len(), 7);
}

#[test]
fn a_save_that_fails_writes_nothing() {
    let home = install();
    fs::create_dir(home.path().join("blocked")).unwrap();
    for name in ["bsl", "IGMD"] {
        fs::write(home.path().join("blocked").join(name), "in the way").unwrap();
    }
    let before = tree(home.path());
    for format in FORMATS {
        let error = save(&home, &format!("{TEAM}[[edit]]\ndelete = 'flag:9'"), format, "mod").unwrap_err();
        assert_mentions(&error, &["my.toml: line 5", "no flag:9"]);
        assert_mentions(&save(&home, &[TEAM, SCRIPT].concat(), format, "blocked").unwrap_err(), &["mine.bsl"]);
    }
    assert_eq!(tree(home.path()), before);
    assert_eq!([entries(home.path()).len(), entries(&home.path().join("blocked")).len()], [2, 2]);
}

#[test]
fn the_window_saves_what_still_applies_and_says_what_does_not() {
    let home = install();
    let options = with_edits(&format!("[[edit]]\ndelete = 'flag:9'\n{TEAM}"));
    let options = LoadOptions { purpose: crate::import::Purpose::Edit, ..options };
    let saved = save_with(&source_at(&[home.path()]), &options, ModFormat::Xml, &home.path().join("mod")).unwrap();
    assert_mentions(&saved.notes[0], &["leaves out 1 edit"]);
    assert_eq!(names_in(&home.path().join("mod")), ["BINACJBOCharacter.xml"]);
}

#[test]
fn nothing_is_written_among_the_files_that_were_opened() {
    let home = install();
    let [game, package] = ["game", "90000Mod"].map(|name| home.path().join(name));
    save(&home, FLAG, ModFormat::Package, "90000Mod").unwrap();
    let before = tree(home.path());
    let source = source_at(&[&game, &package]);
    for format in FORMATS {
        for folder in ["game", "new/../game", "90000Mod", "90000Mod/oni"] {
            let error = save_with(&source, &with_edits(TEAM), format, &home.path().join(folder)).unwrap_err();
            assert_mentions(&error, &["which the level is read from"]);
        }
    }
    assert_eq!(tree(home.path()), before);
}

#[cfg(unix)]
#[test]
fn no_link_leads_a_save_into_the_files_that_were_opened() {
    let home = install();
    let before = tree(&home.path().join("game"));
    let links = [
        ("linked", "game", "linked", ModFormat::PlugIn),
        ("a/oni/common/level1_Final", "game", "a", ModFormat::Package),
        ("b/level1_Edits.raw", "game/level1_Final.raw", "b", ModFormat::PlugIn),
        ("c/BINACJBOCharacter.xml", "game/level0_Final.dat", "c", ModFormat::Xml),
    ];
    for (link, target, folder, format) in links {
        let link = home.path().join(link);
        fs::create_dir_all(link.parent().unwrap()).unwrap();
        std::os::unix::fs::symlink(home.path().join(target), link).unwrap();
        assert_mentions(&save(&home, TEAM, format, folder).unwrap_err(), &["which the level is read from"]);
    }
    let through_link = source_at(&[&home.path().join("linked")]);
    assert!(save_with(&through_link, &with_edits(TEAM), ModFormat::PlugIn, &home.path().join("game")).is_err());
    assert_eq!(tree(&home.path().join("game")), before);
}

#[test]
fn the_users_own_description_gains_the_key_that_a_script_needs() {
    let home = install();
    let info = home.path().join("mod/Mod_Info.cfg");
    save(&home, TEAM, ModFormat::Package, "mod").unwrap();
    fs::write(&info, "Creator -> me").unwrap();
    for _ in 0..2 {
        save(&home, SCRIPT, ModFormat::Package, "mod").unwrap();
        assert_eq!(fs::read_to_string(&info).unwrap(), "Creator -> me\r\nHasBsl -> Addon\r\n");
    }
}

#[test]
fn a_mod_keeps_what_it_has_installed_when_it_is_saved_again() {
    let home = install();
    let game = home.path().join("game");
    let level = source_at(&[&game]).load(&LoadOptions::default(), &Default::default()).unwrap();
    let mut history = crate::edit::History::new(level.workshop.unwrap().stored, with_edits(FLAG).edits.entries);
    history.note_save();
    let kept = crate::edit::file::to_text(&history.entries()).replace("version = 1", "");
    save(&home, &kept, ModFormat::Package, "mod").unwrap();
    for path in save(&home, &kept, ModFormat::PlugIn, "plug-in").unwrap().written {
        fs::copy(&path, game.join(path.file_name().unwrap())).unwrap();
    }
    let again = save(&home, &(kept + TEAM), ModFormat::Package, "mod").unwrap();
    assert!(again.removed.is_empty() && again.written.len() == 3, "{again:?}");
}
