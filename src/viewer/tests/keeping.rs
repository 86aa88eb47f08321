//! Camera paths, bookmarks and keys are never lost.

use super::*;
use crate::viewer::request::{PathEdit, PathRequest};

const CTRL: Modifiers = Modifiers { ctrl: true, command: true, ..Modifiers::NONE };

impl Window {
    fn keyframes(&mut self) -> usize {
        self.workbench().level.path_editor.path().keyframes().len()
    }

    fn keyframe_ticks(&mut self) -> Vec<u32> {
        self.workbench().level.path_editor.path().keyframes().iter().map(|keyframe| keyframe.tick).collect()
    }

    /// Types into the third keyframe's time a character at a time, as a person does, and ends with a key.
    fn type_time(&mut self, text: &str, end: Key) -> &mut Self {
        self.click("Time of keyframe 3");
        for character in text.chars() {
            self.send([Event::Text(character.into())], Modifiers::NONE);
        }
        self.tap(end)
    }

    fn bookmarks(&mut self) -> Vec<String> {
        self.workbench().bookmarks().map(|bookmark| bookmark.name.into()).collect()
    }
}

#[test]
fn no_key_takes_keyframes_away_and_speed_keys_make_no_shortcut() {
    let folder = sample_folder();
    let mut window = Window::open(&folder, "--camera 20,18,80,0,0");
    assert_eq!(window.tap(Key::K).press(Modifiers::SHIFT, Key::K).keyframes(), 2);
    let first_two = window.workbench().level.path_editor.path().keyframes().to_vec();
    window.tap(Key::J).until(|workbench| workbench.level.path_editor.path().keyframes().len() > 3);
    assert!(window.tap(Key::J).workbench().level.path_editor.path().keyframes().starts_with(&first_two));
    assert_eq!(window.press(CTRL, Key::Z).keyframes(), 2);

    window.ask(Request::Bind { action: "ruler", chord: "Shift+K".parse().ok() });
    window.harness.key_down(Key::W);
    assert_eq!(window.press(Modifiers::SHIFT, Key::K).press(CTRL, Key::Z).keyframes(), 3);
    assert!(!window.press(CTRL, Key::Y).shows("to redo"));
}

#[test]
fn every_edit_of_a_path_is_undone_and_redone() {
    let folder = sample_folder();
    let mut window = Window::open(&folder, "--camera 20,18,80,0,0");
    let retime = |tick| PathEdit::Retime { index: 1, tick };
    let add = PathEdit::AddKeyframe;
    let mut paths = vec![window.workbench().level.path_editor.path().clone()];
    for edit in [add, add, retime(30), retime(40), PathEdit::Replace(0), PathEdit::Remove(1), PathEdit::Clear] {
        window.workbench().level.view.camera.position.x += 10.0;
        window.ask(edit);
        paths.push(window.workbench().level.path_editor.path().clone());
    }
    for path in paths.iter().rev().skip(1) {
        assert_eq!(window.press(CTRL, Key::Z).workbench().level.path_editor.path(), path);
    }
    for path in &paths[1..] {
        assert_eq!(window.press(CTRL, Key::Y).workbench().level.path_editor.path(), path);
    }
}

#[test]
fn a_typed_time_is_stored_once_and_each_drag_is_one_step() {
    for size in WIDE_AND_NARROW {
        let folder = sample_folder();
        let mut window = Window::open(&folder, "--time 0");
        window.tap(Key::K).tap(Key::K).tap(Key::K).resize(size).tab("Places");
        window.harness.get_by_label("Time of keyframe 3").scroll_to_me();
        window.harness.run_steps(5);
        assert_eq!(window.type_time("10", Key::Enter).keyframe_ticks(), [0, 120, 600]);
        assert_eq!(window.type_time("12.25 s", Key::Enter).keyframe_ticks(), [0, 120, 735]);
        for (text, end) in [("7", Key::Escape), ("", Key::Enter), ("nan", Key::Enter)] {
            assert_eq!(window.type_time(text, end).keyframe_ticks(), [0, 120, 735], "{text}");
        }
        assert_eq!(window.press(CTRL, Key::Z).keyframe_ticks(), [0, 120, 600]);
        assert_eq!(window.press(CTRL, Key::Z).keyframe_ticks(), [0, 120, 240]);

        let from = window.harness.get_by_label("Time of keyframe 3").rect().center();
        for tick in [360, 480] {
            window.drag([from, from + egui::vec2(40.0, 0.0)], PointerButton::Primary, Modifiers::NONE);
            assert_eq!(window.keyframe_ticks(), [0, 120, tick]);
        }
        assert_eq!(window.press(CTRL, Key::Z).keyframe_ticks(), [0, 120, 360]);
        assert_eq!(window.press(CTRL, Key::Z).keyframe_ticks(), [0, 120, 240]);

        assert_eq!(window.type_time("1", Key::Enter).keyframe_ticks(), [0, 120, 121]);
        assert!(window.shows("must come after"));
        assert_eq!(window.type_time("", Key::Enter).keyframe_ticks(), [0, 120, 121]);
    }
}

#[test]
fn the_users_field_of_view_comes_back_however_a_path_ends() {
    let folder = sample_folder();
    let mut window = Window::open(&folder, "--camera 20,18,80,0,0 --fov 90");
    window.tap(Key::K).tap(Key::K).ask(PathEdit::Retime { index: 1, tick: 6000 });
    window.click("Places");
    let endings: [fn(&mut Window); 7] = [
        |window| window.workbench().pass_time(Duration::from_secs(200)),
        |window| _ = window.click("Stop playing the path"),
        |window| window.ask(SteerRequest::Look(Vec2::X)),
        |window| window.ask(SteerRequest::GoTo("30,18,80".into())),
        |window| window.ask(SteerRequest::FrameLevel),
        |window| window.ask(SteerRequest::ToggleThirdPerson),
        |window| {
            window.ask(SteerRequest::PlayPath);
            window.ask(SteerRequest::Look(Vec2::X));
        },
    ];
    window.workbench().level.view.camera.fov = 60.0;
    for (index, end) in endings.into_iter().enumerate() {
        window.ask(SteerRequest::PlayPath);
        assert_eq!(window.camera().fov, 90.0);
        end(&mut window);
        assert_eq!(window.camera().fov, 60.0, "ending {index}");
    }
    window.ask(SteerRequest::PlayPath);
    window.ask(SteerRequest::GoTo("--camera 1,2,3,0,0 --fov 90".into()));
    assert_eq!(window.camera().fov, 90.0, "a pasted view brings its own");

    window.workbench().level.view.camera.fov = 60.0;
    window.ask(SteerRequest::PlayPath);
    window.workbench().save();
    assert_eq!(Window::open(&folder, "").camera().fov, 60.0);
}

#[test]
fn an_unsaved_path_stays_with_its_level_until_it_is_saved_and_no_save_replaces_another() {
    let folder = sample_folder();
    let mut window = Window::open(&folder, "");
    window.tap(Key::K).tap(Key::K).ask(Request::OpenBuiltIn);
    window.until(is_idle);
    assert_eq!(window.press(CTRL, Key::Z).keyframes(), 0);

    let mut one = Window::open(&folder, "");
    let mut other = Window::open(&folder, "--camera 1,2,3,0,0");
    assert_eq!([one.tap(Key::K).keyframes(), other.tap(Key::K).tap(Key::K).keyframes()], [3, 4]);

    let mut window = Window::open(&folder, "");
    let file = folder.path().join("tour.toml");
    assert_eq!(window.keyframes(), 4);
    window.ask(PathRequest::Save(file.clone()));
    window.click("Places").click_row("Another unsaved path");
    window.ask(PathRequest::Save(file.clone()));
    let counts = ["tour.toml", "tour-2.toml"]
        .map(|name| std::fs::read_to_string(folder.path().join(name)).unwrap().matches("tick =").count());
    assert_eq!((counts, Window::open(&folder, "").keyframes()), ([4, 3], 0));

    window.tap(Key::K).tap(Key::K).ask(Request::Open(file));
    window.until(|workbench| workbench.level.path_editor.path().keyframes().len() == 4);
    assert_eq!(Window::open(&folder, "").keyframes(), 5, "opening a path leaves the unsaved one kept");
}

#[test]
fn neither_another_window_nor_undo_takes_an_unsaved_path_away() {
    let folder = sample_folder();
    let stored = |window: &mut Window| {
        let texts = window.workbench().memory().unwrap().unsaved_paths.values();
        let mut lengths: Vec<usize> = texts.map(|text| text.matches("tick =").count()).collect();
        lengths.sort_unstable();
        lengths
    };
    let mut first = Window::open(&folder, "");
    first.tap(Key::K).tap(Key::K).tap(Key::K);
    let mut second = Window::open(&folder, "");
    second.ask(PathEdit::Clear);
    second.tap(Key::K);
    first.ask(Request::Quit);
    assert_eq!(stored(&mut first), [1, 3]);

    let mut window = Window::open(&folder, "");
    window.click("Places").click_row("Another unsaved path");
    assert_eq!(window.keyframes(), 1);
    assert_eq!((window.press(CTRL, Key::Z).keyframes(), stored(&mut window)), (3, vec![1, 3]));
    window.press(CTRL, Key::Y).tap(Key::K);
    for request in [Request::OpenBuiltIn, Request::Open(folder.path().into())] {
        window.ask(request);
        window.until(is_idle);
    }
    assert_eq!((window.press(CTRL, Key::Z).keyframes(), stored(&mut window)), (1, vec![1, 3]));
}

#[test]
fn a_bookmark_never_replaces_another_and_comes_back() {
    let folder = sample_folder();
    let mut window = Window::open(&folder, "");
    let mut other = Window::open(&folder, "");
    other.ask(Request::AddBookmark("door".into()));
    window.ask(Request::AddBookmark("door".into()));
    assert_eq!(window.bookmarks(), ["door", "door 2"]);
    window.click("Places").harness.get_all_by_label("Remove").next().unwrap().click();
    window.harness.run_steps(3);
    assert_eq!(window.bookmarks(), ["door 2"]);
    window.click("Undo the last edit");
    assert_eq!(Window::open(&folder, "").bookmarks(), ["door", "door 2"]);
}

#[test]
fn rebinding_ends_when_the_user_turns_away_and_can_be_undone() {
    let folder = sample_folder();
    let mut window = Window::open(&folder, "");
    let ways_out: [fn(&mut Window); 3] = [
        |window| _ = window.click("Display").click("Preferences"),
        |window| _ = window.click("Picture"),
        |window| {
            for is_focused in [false, true] {
                window.harness.input_mut().focused = is_focused;
                window.harness.step();
            }
        },
    ];
    window.click("Preferences");
    for leave in ways_out {
        window.click_row("Look up");
        assert!(window.shows("press a key"));
        leave(&mut window);
        assert!(window.tap(Key::S).workbench().store.settings().keys.is_empty());
    }
    window.click_row("Look up");
    assert!(window.tap(Key::S).shows("\"Backward\" had that key"));
    let changed = window.workbench().store.settings().keys.clone();
    assert_eq!(window.click("Restore the usual keys").press(CTRL, Key::Z).workbench().store.settings().keys, changed);
    assert!(changed.len() == 2 && window.press(CTRL, Key::Z).workbench().store.settings().keys.is_empty());
}

#[test]
fn a_stored_key_wins_over_a_usual_one() {
    let folder = sample_folder();
    std::fs::write(folder.path().join("settings.toml"), "[keys]\nruler = 'J'").unwrap();
    let mut window = Window::open(&folder, "");
    assert!(window.tap(Key::J).shows("Click two points") && window.keyframes() == 0);
}

#[test]
fn the_window_asks_before_it_closes_on_work_that_cannot_be_kept() {
    let folder = sample_folder();
    let mut window = Window::open(&folder, "");
    std::fs::write(folder.path().join("settings.toml"), "[").unwrap();
    window.tap(Key::K).ask(Request::Quit);
    assert!(window.shows("Close the window again") && !window.workbench().wants_to_quit);
    window.ask(Request::Quit);
    assert!(window.workbench().wants_to_quit);
}
