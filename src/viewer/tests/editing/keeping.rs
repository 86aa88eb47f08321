//! Edits are never lost, and can be saved as a mod.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::*;
use crate::edit::Entry;
use crate::edit::file::{EditsFile, to_text};
use crate::export::{ModFormat, SaveMod};
use crate::import::{LoadOptions, Source};
use crate::support::paths::name_of;
use crate::support::progress::Progress;
use crate::viewer::link::ViewLink;
use crate::viewer::request::KeepRequest;

const BACK: &str = "Your edits of this level are back";
const UNEXPORTED: &str = "Edits not exported";

fn note(flag: u32, text: &str) -> Edit {
    Edit::of_field(format!("flag:{flag}").parse::<Target>().unwrap(), "Notes", text)
}

fn edits_file(folder: &Path, edits: impl IntoIterator<Item = Edit>) -> PathBuf {
    let file = folder.join("mine.toml");
    std::fs::write(&file, to_text(&Vec::from_iter(edits.into_iter().map(Entry::from)))).unwrap();
    file
}

fn kept_files(home: &TempDir) -> Vec<PathBuf> {
    let all = entries(&home.path().join("edits")).into_iter().flat_map(|level| entries(&level));
    all.filter(|file| name_of(file).ends_with(".toml")).collect()
}

fn text_of(file: &Path) -> String {
    std::fs::read_to_string(file).unwrap()
}

fn write_level(level: &crate::formats::oni::Level, home: &TempDir) -> PathBuf {
    let game = home.path().join("game");
    write_files(level, &game);
    game
}

impl Window {
    /// The built-in level in Edit mode, with room for the whole tab.
    fn court_in_edit_mode(home: &TempDir) -> Self {
        let mut window = Self::court(home, "--time 0");
        window.resize([1280.0, 1800.0]).start_editing();
        window
    }

    #[track_caller]
    fn assert_notes(&mut self, expected: [&str; 2]) {
        assert_eq!(["flag:53", "flag:54"].map(|flag| self.field(flag, "Notes")), expected.map(Value::from));
    }

    fn keep(&mut self, request: impl Into<Request>) {
        self.ask(request);
        self.until(|workbench| is_idle(workbench) && !workbench.loader.is_busy() && workbench.keeper.opening.is_none());
    }

    fn choose_from_file_menu(&mut self, label: &str) -> &mut Self {
        self.open_file_menu().click_row(label);
        self
    }
}

#[test]
fn each_edit_and_undo_is_stored_at_once_and_comes_back_in_the_window_only() {
    let home = tempfile::tempdir().unwrap();
    let mut window = Window::court_in_edit_mode(&home);
    assert!(!window.shows(UNEXPORTED) && !home.path().join("edits").exists());
    // No frame passes, so nothing that waits can have stored it.
    window.workbench().apply(EditRequest::commit("Note", [note(53, "first")]).into());
    assert_mentions(&text_of(&kept_files(&home)[0]), &["version = 1", "first"]);
    window.commit([note(54, "second")]);
    assert!(window.shows(UNEXPORTED) && window.workbench().title() == "*built-in - gunkview");
    window.press(Modifiers::COMMAND, Key::Z);

    let mut again = Window::court(&home, "");
    again.assert_notes(["first", ""]);
    assert!(again.shows(BACK) && again.shows(UNEXPORTED));
    let shown = again.workbench().level.editor.as_ref().unwrap().shown.clone();
    assert_eq!(shown, *again.records());
    let answer = Source::BUILT_IN.load(&LoadOptions::default(), &Progress::default()).unwrap().workshop.unwrap();
    assert!(answer.loaded == answer.stored && answer.stored != shown);

    window.press(Modifiers::COMMAND, Key::Z);
    assert!(kept_files(&home).is_empty() && !window.shows(UNEXPORTED));
}

#[test]
fn each_level_has_its_own_edits_and_history() {
    let home = tempfile::tempdir().unwrap();
    let game = write_level(&crate::demo::build().unwrap(), &home);
    let mut window = Window::court_in_edit_mode(&home);
    window.commit([note(53, "court"), note(54, "court")]);
    window.keep(Request::Open(game.clone()));
    window.assert_notes(["", ""]);
    window.start_editing();
    window.commit([note(54, "game")]);
    window.keep(Request::OpenBuiltIn);
    window.assert_notes(["court", "court"]);
    window.start_editing();
    window.press(Modifiers::COMMAND, Key::Z).assert_notes(["", ""]);

    let mut again = Window::court(&home, "");
    again.keep(Request::Open(game));
    again.assert_notes(["", "game"]);
}

#[test]
fn two_windows_on_one_level_keep_both_sets_which_can_be_joined() {
    let home = tempfile::tempdir().unwrap();
    let mut first = Window::court_in_edit_mode(&home);
    first.commit([note(53, "shared")]);
    let mut second = Window::court_in_edit_mode(&home);
    first.commit([note(53, "first")]);
    second.commit([note(54, "second")]);
    first.workbench().save();
    assert_eq!(kept_files(&home).len(), 2);

    let mut third = Window::court_in_edit_mode(&home);
    third.assert_notes(["shared", "second"]);
    third.click("Show these").assert_notes(["first", ""]);
    third.click("Show these").click("Add to mine").assert_notes(["first", "second"]);
}

#[test]
fn edits_that_another_window_discards_stay_with_the_one_that_made_them() {
    let home = tempfile::tempdir().unwrap();
    let mut first = Window::court_in_edit_mode(&home);
    first.commit([note(53, "first")]);
    Window::court(&home, "").keep(KeepRequest::DiscardAll);
    assert!(kept_files(&home).is_empty());
    first.ask(Request::Quit);
    Window::court(&home, "").assert_notes(["first", ""]);
}

#[test]
fn a_kept_file_that_cannot_be_read_is_reported_and_left_alone() {
    for (content, cause) in [("version = 9", "version 9"), ("version = 1\n[[edit]\n", "line 2")] {
        let home = tempfile::tempdir().unwrap();
        Window::court_in_edit_mode(&home).commit([note(53, "old")]);
        let file = kept_files(&home).remove(0);
        std::fs::write(&file, content).unwrap();
        let mut window = Window::court_in_edit_mode(&home);
        assert!(window.shows("edits.toml cannot be read") && window.shows(cause), "{cause}");
        window.commit([note(54, "new")]);
        Window::court(&home, "").assert_notes(["", "new"]);
        window.keep(KeepRequest::DiscardAll);
        assert_eq!(text_of(&file), content);
    }
}

#[test]
fn a_failing_store_is_reported_and_holds_up_quitting_until_it_works() {
    let home = tempfile::tempdir().unwrap();
    let game = write_level(&sample(), &home);
    let obstacle = home.path().join("edits");
    std::fs::write(&obstacle, "").unwrap();
    let mut window = Window::court_in_edit_mode(&home);
    window.commit([note(53, "at stake")]);
    assert!(window.shows("Edits are not kept") && window.shows("Save the edits file, from the File menu"));
    window.keep(Request::Open(game));
    window.ask(Request::Quit);
    assert!(!window.workbench().wants_to_quit && window.shows("Your edits could not be kept"));

    std::fs::remove_file(obstacle).unwrap();
    window.ask(Request::Quit);
    assert!(window.workbench().wants_to_quit && !window.shows("Edits are not kept"));
    Window::court(&home, "").assert_notes(["at stake", ""]);
}

#[test]
fn edits_that_no_longer_apply_are_listed_and_kept_until_they_do_again() {
    let home = tempfile::tempdir().unwrap();
    let court = crate::demo::build().unwrap();
    let game = write_level(&court, &home);
    let open = || Window::open_sized(home.path(), Some(&game), "--time 0", 1.0, [1280.0, 1800.0]);
    let mut window = open();
    window.start_editing();
    window.commit([note(53, "waits")]);
    let mut bare = court.clone();
    bare.objects.clear();
    write_level(&bare, &home);
    window.until(|workbench| !workbench.level.editor.as_ref().unwrap().history.set_aside().is_empty());
    assert!(window.shows("1 edit does not apply") && window.shows("Change Notes of flag:53"));

    let mut window = open();
    window.tab("Edit").click("Discard \"Change Notes of flag:53\"");
    assert!(kept_files(&home).is_empty() && !window.shows("Change Notes of flag:53"));
    window.click("Bring back 1 discarded edit");
    drop(window);
    write_level(&court, &home);
    open().assert_notes(["waits", ""]);
}

#[test]
fn discarded_edits_can_be_brought_back_and_no_older_set_takes_their_place() {
    let home = tempfile::tempdir().unwrap();
    let mut window = Window::court_in_edit_mode(&home);
    window.commit([note(53, "older")]);
    window.keep(Request::Open(edits_file(home.path(), [note(54, "opened")])));
    window.assert_notes(["", "opened"]);
    window.click("Discard all edits").assert_notes(["", ""]);
    let mut again = Window::court(&home, "");
    again.assert_notes(["", ""]);
    assert!(again.shows("1 other set of edits"));

    window.click("Bring back 1 discarded edit").assert_notes(["", "opened"]);
    window.click("Discard these");
    assert_eq!(kept_files(&home).len(), 1);
    window.click("Bring back 1 discarded edit").click("Show these").assert_notes(["older", ""]);
}

#[test]
fn the_edits_file_is_saved_over_only_its_own_earlier_self_and_opens_again() {
    let home = tempfile::tempdir().unwrap();
    let mut window = Window::court_in_edit_mode(&home);
    let save = |window: &mut Window, text: &str| {
        window.commit([note(53, text)]);
        window.click("Save the edits file…").click("Save");
    };
    let [file, second] = ["", "-2"].map(|number| home.path().join(format!("shots/built-in-edits{number}.toml")));
    save(&mut window, "first");
    save(&mut window, "second");
    assert!(text_of(&file).starts_with("version = 1") && text_of(&file).contains("second") && !second.exists());
    std::fs::write(&file, text_of(&file).replace("second", "by hand")).unwrap();
    save(&mut window, "third");
    assert!(text_of(&second).contains("third") && window.shows("since that name is taken"));

    let other_home = tempfile::tempdir().unwrap();
    let mut other = Window::court(&other_home, "");
    other.choose_from_file_menu("Open an edits file…").type_in("Type a path", file.to_str().unwrap()).click("Load");
    other.until(|workbench| workbench.keeper.opening.is_none());
    other.assert_notes(["by hand", ""]);
    std::fs::write(&file, "version = 1\n[[edit]]\nchange = 7").unwrap();
    other.keep(Request::Open(file));
    assert!(other.shows("built-in-edits.toml: line"));
    Window::court(&other_home, "").assert_notes(["by hand", ""]);
}

#[test]
fn the_edits_option_opens_one_level_with_those_edits_and_spares_the_kept_ones() {
    let home = tempfile::tempdir().unwrap();
    let game = write_level(&crate::demo::build().unwrap(), &home);
    Window::court_in_edit_mode(&home).commit([note(53, "kept")]);
    let file = edits_file(home.path(), [note(54, "given")]);
    let given = text_of(&file);
    let load_options = LoadOptions { edits: EditsFile::read(&file).unwrap(), ..LoadOptions::default() };
    let launch = Launch::new(Catalog::built_in(), crate::viewer::LevelAddress::Listed(0));
    let launch = Launch { load_options, settings: Some(home.path().join("settings.toml")), ..launch };
    let mut window = Window::launch(launch, 1.0, [1280.0, 720.0]);
    window.assert_notes(["", "given"]);
    assert!(window.workbench().shareable().contains("mine.toml"));
    Window::court(&home, "").assert_notes(["kept", ""]);

    window.start_editing();
    window.commit([note(53, "more")]);
    assert!(text_of(&file) == given && kept_files(&home).len() == 2);
    window.keep(Request::Open(game));
    window.assert_notes(["", ""]);
}

#[test]
fn a_copied_command_names_a_file_with_the_edits_or_says_that_it_lacks_them() {
    let home = tempfile::tempdir().unwrap();
    let mut window = Window::court_in_edit_mode(&home);
    assert!(!window.workbench().shareable().contains("--edits"));
    window.commit([note(53, "seen")]);
    let command = window.workbench().shareable();
    let file = ViewLink::in_text(&command).unwrap().edits.unwrap();
    assert!(text_of(&file).contains("seen"));
    let warning = "which were not opened";
    assert!(!window.send([Event::Paste(command.clone())], Modifiers::NONE).shows(warning));

    let other_home = tempfile::tempdir().unwrap();
    std::fs::write(other_home.path().join("edits"), "").unwrap();
    let mut other = Window::court_in_edit_mode(&other_home);
    assert!(other.send([Event::Paste(command)], Modifiers::NONE).shows(warning));
    other.commit([note(53, "not stored")]);
    other.ask(Request::CopyView);
    assert!(other.shows("It leaves out your edits") && !other.workbench().shareable().contains("--edits"));
}

#[test]
fn each_form_of_mod_is_saved_from_the_menu_and_a_package_opens_with_the_edits() {
    let home = tempfile::tempdir().unwrap();
    let game = write_level(&crate::demo::build().unwrap(), &home);
    let open = || Window::open_sized(home.path(), Some(&game), "--time 0", 1.0, [1280.0, 1800.0]);
    let mut window = open();
    assert!(window.choose_from_file_menu("Save as a mod…").shows("no edits to save"));
    window.tap(Key::Escape).start_editing();
    let mods = home.path().join("shots/gunkview-mods");
    for (label, folder, file) in
        [("XML", "Edits-xml", ".xml"), ("Plug-in", "Edits-plug-in", ".dat"), ("Package", "99000Edits", ".cfg")]
    {
        window.commit([note(53, label)]);
        window.click(UNEXPORTED).click(label).click("Save").until(is_idle);
        assert!(entries(&mods.join(folder)).iter().any(|path| name_of(path).ends_with(file)), "{label}");
        assert!(!window.shows(UNEXPORTED) && window.shows("Last saved"), "{label}");
    }
    assert!(!open().shows(UNEXPORTED));
    window.commit([Edit::Delete("flag:54".parse().unwrap())]);
    window.click("Save there again").until(is_idle);

    let data = vec![mods.join("99000Edits")];
    let catalog = Catalog::open(std::slice::from_ref(&game), &data).unwrap();
    let source = &catalog.levels[catalog.choose(None).unwrap()].source;
    let loaded = source.load(&LoadOptions { data, ..LoadOptions::default() }, &Progress::default()).unwrap();
    let stored = &loaded.workshop.unwrap().stored;
    assert_eq!(stored.value(&"flag:53".parse().unwrap(), "Notes"), Some("Package".into()));
    assert_eq!(BTreeSet::from_iter(stored.keys()), BTreeSet::from_iter(window.records().keys()));
}

#[test]
fn a_mod_is_not_saved_among_the_opened_files_and_stays_unexported() {
    let home = tempfile::tempdir().unwrap();
    let game = write_level(&crate::demo::build().unwrap(), &home);
    let before = entries(&game);
    let mut window = Window::open_scaled(home.path(), Some(&game), "--time 0", 1.0);
    window.start_editing();
    window.commit([note(53, "mine")]);
    window.keep(KeepRequest::SaveMod(SaveMod { folder: game.clone(), format: ModFormat::PlugIn, name: String::new() }));
    assert!(window.shows("the mod was not saved") && window.shows(UNEXPORTED) && entries(&game) == before);
}

#[test]
fn the_toolbar_switches_edit_mode_on_a_desktop_and_on_a_phone() {
    for size in WIDE_AND_NARROW {
        let home = tempfile::tempdir().unwrap();
        let mut window = Window::open_sized(home.path(), None, "--time 0", 1.0, size);
        window.start_editing();
        window.commit([note(53, "unexported")]);
        assert!(window.shows("Save a screenshot"), "at {size:?}");
        for is_on in [false, true] {
            let button = window.harness.get_by_role_and_label(egui::Role::Button, "Edit mode");
            assert!(window.harness.ctx.content_rect().contains_rect(button.rect()), "at {size:?}");
            button.click();
            window.harness.run_steps(3);
            assert_eq!(window.workbench().editor().is_some(), is_on, "at {size:?}");
        }
    }
}

#[test]
fn what_was_discarded_last_outlives_the_window() {
    let home = tempfile::tempdir().unwrap();
    let mut window = Window::court_in_edit_mode(&home);
    window.commit([note(53, "by mistake")]);
    window.click("Discard all edits");
    drop(window);
    Window::court_in_edit_mode(&home).click("Bring back 1 discarded edit").assert_notes(["by mistake", ""]);
    assert!(!Window::court_in_edit_mode(&home).shows("Bring back"));
}

#[test]
fn joining_two_sets_keeps_ones_own_script() {
    let home = tempfile::tempdir().unwrap();
    let [mut first, mut second] = [(); 2].map(|()| Window::court_in_edit_mode(&home));
    for (window, text) in [(&mut first, "# theirs"), (&mut second, "# mine")] {
        window.commit([Edit::Script { name: "my_mod.bsl".into(), text: text.into() }, note(53, text)]);
    }
    drop([first, second]);
    let mut window = Window::court_in_edit_mode(&home);
    window.click("Add to mine").assert_notes(["# theirs", ""]);
    assert_eq!(window.records().oni().unwrap().script("my_mod.bsl"), Some("# mine"));
}

#[test]
fn undo_in_edit_mode_takes_back_whatever_came_last_and_frees_a_hidden_key() {
    let home = tempfile::tempdir().unwrap();
    let mut window = Window::court_in_edit_mode(&home);
    let add = || [Edit::Add { kind: crate::scene::ThingKind::Flag, set: Vec::new() }];
    window.commit(add());
    let (world, flag) = (window.workbench().world().unwrap().clone(), window.selection().unwrap());
    window.workbench().level.view.display.hide(&world, flag);
    window.ask(Request::AddBookmark("here".into()));
    assert!(window.press(Modifiers::COMMAND, Key::Z).shows("Undid adding the bookmark") && window.shows(UNEXPORTED));
    assert!(!window.press(Modifiers::COMMAND, Key::Z).shows(UNEXPORTED));
    window.commit(add());
    assert!(window.workbench().level.view.display.hidden.is_empty());
}

#[test]
fn a_mod_is_saved_to_its_own_place_again_and_another_goes_elsewhere() {
    let home = tempfile::tempdir().unwrap();
    let game = write_level(&crate::demo::build().unwrap(), &home);
    let open = || {
        let mut window = Window::open_sized(home.path(), Some(&game), "--time 0", 1.0, [1280.0, 1800.0]);
        window.start_editing();
        window
    };
    let mods = home.path().join("shots/gunkview-mods");
    let mut window = open();
    window.commit([note(53, "first"), Edit::of_field("quad:12".parse::<Target>().unwrap(), "Flags", "NoDecals")]);
    window.click(UNEXPORTED).click("Plug-in").click("Save").until(is_idle);
    drop(window);
    let files = entries(&mods.join("Edits-plug-in"));
    for file in &files {
        std::fs::copy(file, game.join(name_of(file))).unwrap();
    }

    let mut window = open();
    assert!(!window.shows(UNEXPORTED) && window.shows("Save there again"));
    assert!(window.press(Modifiers::COMMAND, Key::Z).shows("Nothing changes while"));
    window.press(Modifiers::COMMAND, Key::Y).commit([note(54, "second")]);
    window.click(UNEXPORTED).click("Save").until(is_idle);
    assert_eq!((entries(&mods).len(), entries(&mods.join("Edits-plug-in"))), (1, files));

    window.click("Discard all edits").commit([note(54, "another")]);
    window.click(UNEXPORTED).click("Save").until(is_idle);
    assert!(mods.join("99000Edits_2").is_dir());
}
