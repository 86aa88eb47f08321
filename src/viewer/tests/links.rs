//! A copied view shows what its sender saw, or says why not.

use super::*;
use crate::viewer::link::{LevelLocation, ViewLink};

fn name(workbench: &Workbench) -> &str {
    &workbench.level.document.as_ref().unwrap().entry.name
}

#[test]
fn a_text_says_which_level_it_is_of() {
    let sender = |path: Option<&str>| LevelLocation::WithSender(path.map(Into::into));
    let cases = [
        ("gunkview --camera 1,2,3,0,0", LevelLocation::BuiltIn, None),
        ("gunkview shot 'my maps' --level=2 --fog", sender(Some("my maps")), Some("2")),
        (
            "gunkview.exe \"C:\\Oni\\level3_Final.dat\" --fog",
            sender(Some("C:\\Oni\\level3_Final.dat")),
            Some("level3_Final.dat"),
        ),
        ("https://example.org/#--level%20level9%20--fog", sender(None), Some("level9")),
        (" https://example.org/?open=a.zip#--fog\n", sender(Some("a.zip")), Some("a.zip")),
        ("https://example.org/#--fog", LevelLocation::BuiltIn, None),
        ("https://example.org/#1,2,3,4,5", LevelLocation::Unsaid, None),
        ("gunkview --camera -9,9,9,0,0 --fog maps/a.dat", sender(Some("maps/a.dat")), Some("a.dat")),
        ("gunkview shot -o a.png --time 4 --plan a.dat --size 9x9", sender(Some("a.dat")), Some("a.dat")),
    ];
    for (text, files, level) in cases {
        let link = ViewLink::in_text(text).unwrap();
        assert_eq!((&link.files, link.level_name().as_deref()), (&files, level), "{text}");
        assert!(link.view_options().unwrap().is_some());
    }
    assert_eq!(["1,2,3", "--fog", ""].map(ViewLink::in_text), [None, None, None]);
}

#[test]
fn a_command_without_view_options_only_names_its_level() {
    let link = ViewLink::in_text("gunkview maps/a.dat").unwrap();
    assert_eq!((link.level_name().as_deref(), link.view), (Some("a.dat"), None));
    let link = ViewLink::in_text("gunkview --data=mod maps --scripts bsl --no-panels").unwrap();
    assert_eq!((link.layers, link.hides_panels, link.view), (vec!["mod".into(), "bsl".into()], true, None));
}

#[test]
fn a_view_of_another_level_opens_that_or_asks_for_it() {
    let home = tempfile::tempdir().unwrap();
    let game = sample_folder();
    std::fs::copy(game.path().join("level1_Final.dat"), game.path().join("level2_Final.dat")).unwrap();
    std::fs::copy(game.path().join("level1_Final.raw"), game.path().join("level2_Final.raw")).unwrap();
    let mut window = Window::court(&home, "--time 0");
    let built_in_view = window.workbench().shareable();
    let start = window.camera();
    window.harness.event(Event::Paste("gunkview /elsewhere/level2_Final.dat --camera 1,2,3,0,0 --no-panels".into()));
    window.harness.run_steps(3);
    assert!(window.shows("That view is of level2_Final.dat") && window.camera() == start);

    window.ask(Request::Open(game.path().into()));
    window.until(|workbench| name(workbench) == "level2");
    assert!(
        window.camera().position == Vec3::new(1.0, 2.0, 3.0) && window.workbench().shareable().ends_with("--no-panels")
    );
    assert!(!window.shows("That view is of") && !window.shows("Outliner"));

    window.harness.event(Event::Paste(built_in_view));
    window.until(|workbench| name(workbench) == "built-in");
    assert!(window.camera().position.distance(start.position) < 0.01 && window.shows("Outliner"));
}

#[test]
fn a_link_outlasts_damaged_files_and_a_bad_one_closes_nothing() {
    let home = tempfile::tempdir().unwrap();
    let damaged = sample_folder();
    let game = sample_folder();
    let cut = std::fs::File::options().write(true).open(damaged.path().join("level1_Final.dat"));
    cut.unwrap().set_len(300).unwrap();
    let mut window = Window::court(&home, "--time 0");
    window.ask(Request::going_to("gunkview /far/level1_Final.dat --data /far/mod --camera 1,2,3,0,0".into()));
    window.ask(Request::Open(damaged.path().into()));
    window.until(is_idle);
    assert!(window.shows("That view is of") && !window.shows("your own"));
    window.ask(Request::Open(game.path().into()));
    window.until(|workbench| workbench.level.view.camera.position == Vec3::new(1.0, 2.0, 3.0));
    assert!(window.shows("in your own level1") && window.shows("was made with /far/mod"));

    for text in ["gunkview --camera 1,2", "https://example.org/?open=level3_Final.dat#--camera%209,9,9,0,0"] {
        window.ask(Request::going_to(text.into()));
        window.until(is_idle);
        assert!(name(window.workbench()) == "level1" && window.camera().position.x == 1.0, "{text}");
    }
}

#[test]
fn a_given_camera_keeps_its_field_of_view() {
    let folder = sample_folder();
    let fovs = ["--camera 1,2,3,0,0", "--fog"].map(|view| {
        std::fs::write(folder.path().join("settings.toml"), "[preferences]\nfov = 80.0").unwrap();
        Window::open(&folder, view).camera().fov
    });
    assert_eq!(fovs, [45.0, 80.0]);
}

#[test]
fn the_sender_is_told_what_a_copied_view_leaves_out() {
    let home = tempfile::tempdir().unwrap();
    let mut window = Window::court(&home, "--time 0");
    window.ask(Request::CopyView);
    assert!(window.shows("Copied") && !window.shows("leaves out"));
    window.ask(Request::Fire(crate::play::Fired::Function("store_opened".into())));
    window.ask(Request::CopyView);
    assert!(window.shows("It leaves out what you fired."));
}
