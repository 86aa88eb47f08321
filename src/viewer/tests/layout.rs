//! The panels' places, the keys, the palette and the dialogs.

use super::*;
use crate::viewer::settings::Tab;

const CTRL: Modifiers = Modifiers { ctrl: true, ..Modifiers::COMMAND };

#[test]
fn the_inspector_takes_room_only_while_something_is_selected_and_never_moves_the_picture() {
    let folder = sample_folder();
    let mut window = Window::open(&folder, AT_THE_GLASS);
    let free_width = |window: &Window| window.harness.get_by_label("Picture").rect().width();
    let width = free_width(&window);
    let pixels = window.workbench().canvas.pixels;
    window.ask(CLICK);
    assert!(free_width(&window) < width - 200.0 && window.workbench().canvas.pixels == pixels);
    assert_eq!(free_width(window.click("Fold the inspector")), width);
    assert!(window.click("Inspect the selection").shows("Quad 16"));
    assert_eq!(free_width(window.click("Select nothing")), width);
}

#[test]
fn panels_fold_resize_and_are_remembered_and_one_key_hides_them() {
    let folder = sample_folder();
    let mut window = Window::open(&folder, "");
    let edge = window.click("Places").harness.get_by_label("Picture").rect().left_center() - egui::vec2(1.0, 0.0);
    window.drag([edge, edge + egui::vec2(60.0, 0.0)], PointerButton::Primary, Modifiers::NONE);
    let widened = window.workbench().canvas.pixels;
    window.click("Fold the panel").workbench().save();

    let mut window = Window::open(&folder, "");
    let layout = window.workbench().store.settings().layout;
    assert!(layout.tab == Tab::Places && !layout.shows_tab && layout.left_width.abs_diff(340) < 3, "{layout:?}");
    assert_eq!(window.click("Places").workbench().canvas.pixels, widened);
    assert_eq!(window.tap(Key::H).workbench().canvas.pixels, glam::UVec2::new(1100, 1200) - 16);
    assert!(!window.shows("Places") && window.tap(Key::H).shows("Places"));
}

#[test]
fn nothing_overlaps_in_a_small_window() {
    let home = tempfile::tempdir().unwrap();
    let mut window = Window::court(&home, "--time 0");
    window.harness.set_size(egui::vec2(640.0, 420.0));
    window.ask(CLICK);
    let names = [
        "Picture",
        "Tools",
        "Fly",
        "Overlays",
        "Save point",
        "Resume",
        "Outliner",
        "Preferences",
        "Fold the panel",
        "Frame",
    ];
    let places = names.map(|name| window.harness.get_by_label(name).rect().shrink(0.5));
    for (index, place) in places.iter().enumerate() {
        assert!(window.harness.ctx.content_rect().contains_rect(*place), "{}", names[index]);
        assert!(places[..index].iter().all(|other| !other.intersects(*place)), "{}", names[index]);
    }
    assert!(places[0].width() > 300.0);
}

#[test]
fn a_shortcut_focuses_its_field_and_what_is_typed_moves_nothing() {
    let folder = sample_folder();
    let mut window = Window::open(&folder, AT_THE_GLASS);
    window.ask(CLICK);
    let camera = window.camera();
    for (key, field) in [(Key::O, "Type a path"), (Key::F, "Search for anything")] {
        assert!(window.press(CTRL, key).harness.get_by_label(field).is_focused(), "{field}");
        window.tap(Key::W).tap(Key::F).tap(Key::Escape);
        assert!(window.camera() == camera && window.selection().is_some(), "{field}");
    }
}

#[test]
fn escape_closes_a_menu_and_only_then_the_selection() {
    let folder = sample_folder();
    let mut window = Window::open(&folder, AT_THE_GLASS);
    window.ask(CLICK);
    assert!(window.open_file_menu().shows("Reload"));
    assert!(!window.tap(Key::Escape).shows("Reload") && window.selection().is_some());
    assert_eq!(window.tap(Key::Escape).selection(), None);
}

#[test]
fn a_key_counts_in_the_very_frame_after_the_palette_has_closed() {
    let folder = sample_folder();
    let mut window = Window::open(&folder, "");
    window.press(CTRL, Key::P).type_in("Type a command", "wire");
    for key in [Key::Enter, Key::Num4] {
        let press =
            Event::Key { key, physical_key: Some(key), pressed: true, repeat: false, modifiers: Modifiers::NONE };
        window.harness.event(press);
        window.harness.step();
    }
    assert_eq!(window.workbench().level.view.display.show, Show::WIREFRAME | Show::BNV);
}

#[test]
fn the_palette_and_the_number_keys_switch_overlays_and_keys_can_be_rebound() {
    let folder = sample_folder();
    let mut window = Window::open(&folder, "");
    window.press(CTRL, Key::P).type_in("Type a command", "wire").tap(Key::Enter).tap(Key::Num4);
    assert_eq!(window.workbench().level.view.display.show, Show::WIREFRAME | Show::BNV);

    window.click("Preferences").click_row("Look up");
    window.tap(Key::Num4).workbench().save();
    let stored = std::fs::read_to_string(folder.path().join("settings.toml")).unwrap();
    assert_mentions(&stored, &["look_up = \"4\"", "show_bnv = \"none\""]);

    let mut window = Window::open(&folder, "--camera 80,18,80,0,0");
    assert!(window.tap(Key::Num4).camera().pitch > 0.0 && window.workbench().level.view.display.show.is_empty());
    assert!(window.click("Restore the usual keys").workbench().store.settings().keys.is_empty());
}

#[test]
fn an_install_is_offered_until_something_has_been_opened() {
    let home = tempfile::tempdir().unwrap();
    let game = sample_folder();
    let mut window = Window::court(&home, "--time 0");
    window.workbench().installs.push(game.path().into());
    window.harness.run_steps(3);
    window.click_row("Open the Oni in");
    window.until(|workbench| workbench.world().unwrap().name == "depot");
    assert!(!window.shows("Open the Oni in"));
}

#[test]
fn a_screenshot_can_have_any_size_no_background_and_go_to_the_clipboard() {
    let folder = sample_folder();
    let mut window = Window::open(&folder, "--camera 160,500,80,0,-89");
    window.open_file_menu().click_row("Screenshot of any size…");
    window.click("1920 x 1080").click("Transparent background").click("Save");
    let saved = image::open(folder.path().join("shots/gunkview-level1.png")).unwrap().into_rgba8();
    assert_eq!((saved.dimensions(), saved[(0, 0)][3], saved[(900, 540)][3]), ((1920, 1080), 0, 255));

    window.workbench().apply(Request::Shoot(ShotRequest { to_clipboard: true, ..ShotRequest::PLAIN }));
    window.harness.step();
    assert!(
        window
            .harness
            .output()
            .platform_output
            .commands
            .iter()
            .any(|command| matches!(command, egui::OutputCommand::CopyImage(_)))
    );
}

#[test]
fn a_map_is_exported_with_the_chosen_kinds() {
    let folder = sample_folder();
    let mut window = Window::open(&folder, "");
    let maps = [true, false].map(|has_characters| {
        window.open_file_menu().click_row("Export a map for a wiki…");
        if !has_characters {
            window.click("character");
        }
        window.click("Export").until(|workbench| workbench.tool_progress().is_none());
        image::open(folder.path().join("shots/gunkview-export/level1-floor1.png")).unwrap().into_rgba8()
    });
    assert_eq!(maps.map(|map| map.pixels().any(|pixel| pixel.0 == [255, 120, 110, 255])), [true, false]);
}
