//! The panels, driven by their labels, over a real workbench on the software adapter.

mod endurance;
mod playing;

use std::path::Path;
use std::time::{Duration, Instant};

use egui::{Event, PointerButton};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use glam::{Vec2, Vec3};
use tempfile::TempDir;

use super::Launch;
use super::notices::Tone;
use super::panels::Panels;
use super::request::Request;
use super::workbench::Workbench;
use crate::formats::oni::texture::Content;
use crate::import::{Catalog, LoadOptions};
use crate::scene::{Item, QuadFlags, QuadId};
use crate::tests::kit::*;
use crate::view::options::ViewOptions;
use crate::view::{Cull, Show};

/// Looks through the pane that is quad 16 at the wall that is quad 4.
const AT_THE_GLASS: &str = "--camera 102,10,50,0,0";

struct Window {
    harness: Harness<'static, Option<(Workbench, Panels)>>,
}

fn sample_folder() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    write_files(&sample(), folder.path());
    folder
}

impl Window {
    /// Settings and screenshots go into `home`.
    fn open_scaled(home: &Path, path: Option<&Path>, view: &str, scale: f32) -> Self {
        let mut launch = Some(Launch {
            catalog: Catalog::open(path).unwrap(),
            index: 0,
            load_options: LoadOptions::default(),
            view: ViewOptions::from_text(view).unwrap_or_default(),
            baseline: None,
            screenshots: home.join("shots"),
            settings: Some(home.join("settings.toml")),
            report: |_| {},
        });
        let frame = move |ui: &mut egui::Ui, state: &mut Option<(Workbench, Panels)>| {
            let start =
                || (Workbench::start(renderer(), ui.ctx(), launch.take().unwrap()), Panels::new(ui.ctx(), true));
            let (workbench, panels) = state.get_or_insert_with(start);
            panels.show(ui, workbench);
            workbench.draw();
        };
        let mut window = Self {
            harness: Harness::builder()
                .with_size([1100.0, 1200.0])
                .with_pixels_per_point(scale)
                .build_ui_state(frame, None),
        };
        window.until(|workbench| workbench.document.is_some());
        window
    }

    fn open(folder: &TempDir, view: &str) -> Self {
        Self::open_scaled(folder.path(), Some(folder.path()), view, 1.0)
    }

    fn workbench(&mut self) -> &mut Workbench {
        &mut self.harness.state_mut().as_mut().unwrap().0
    }

    #[track_caller]
    fn until(&mut self, is_done: impl Fn(&Workbench) -> bool) {
        let started = Instant::now();
        while !is_done(self.workbench()) {
            assert!(started.elapsed() < Duration::from_secs(120), "it never happened");
            std::thread::sleep(Duration::from_millis(5));
            self.harness.step();
        }
        self.harness.run_steps(3);
    }

    #[track_caller]
    fn click(&mut self, label: &str) -> &mut Self {
        self.harness.get_by_label(label).click();
        self.harness.run_steps(3);
        self
    }

    #[track_caller]
    fn click_row(&mut self, part: &str) {
        self.harness.get_all_by_label_contains(part).next().unwrap().click();
        self.harness.run_steps(3);
    }

    #[track_caller]
    fn type_in(&mut self, field: &str, text: &str) -> &mut Self {
        self.harness.get_by_label(field).focus();
        self.harness.step();
        self.harness.get_by_label(field).type_text(text);
        self.harness.run_steps(3);
        self
    }

    #[track_caller]
    fn shows(&self, text: &str) -> bool {
        self.harness.query_all_by_label_contains(text).next().is_some()
    }

    fn ask(&mut self, request: Request) {
        self.workbench().apply(request);
        self.harness.run_steps(3);
    }

    fn selection(&mut self) -> Option<Item> {
        self.workbench().selection.item
    }
}

#[test]
fn switches_change_the_view() {
    let folder = sample_folder();
    let mut window = Window::open(&folder, "");
    assert!(window.shows("level1") && window.shows("INSPECTOR") && window.shows("OVERLAYS"));
    window.click("Ghosts").click("Stair BNVs").click("Tint by flag").click_row("transparent 3");
    window.click("View").click("Game").click("Fog").click("Stream rooms");
    window.until(|workbench| workbench.canvas.stats.counts.solid > 0);
    let view = window.workbench().view.clone();
    assert_eq!(
        (view.show, view.highlight, view.cull, view.fog),
        (Show::GHOST | Show::BNV_STAIRS, QuadFlags::TRANSPARENT, Cull::Game, true)
    );
    assert!(window.shows("In depot1. Resident: 1 of 2 rooms"));
    window.click("Freeze");
    assert!(window.shows("Culling is frozen"));
}

#[test]
fn a_click_lands_on_the_same_quad_at_any_scale_and_again_steps_behind() {
    for scale in [1.0, 1.5, 2.0] {
        let folder = sample_folder();
        let mut window = Window::open_scaled(folder.path(), Some(folder.path()), AT_THE_GLASS, scale);
        let (picture, workbench) = (window.harness.get_by_label("Picture").rect(), window.workbench());
        assert_eq!(workbench.canvas.pixels.y, (picture.height() * scale).round() as u32);
        // Near the pane's corner, where an offset or a wrong scale would miss.
        let world = workbench.world().unwrap();
        let at = workbench
            .view
            .projection(world, workbench.canvas.pixels)
            .fraction_of(Vec3::new(102.8, 10.8, 40.0))
            .unwrap();
        let pos = picture.lerp_inside(egui::vec2(at.x, at.y));
        for expected in [16, 4, 16] {
            window.harness.event(Event::PointerMoved(pos));
            [true, false].into_iter().for_each(|pressed| {
                window.harness.event(Event::PointerButton {
                    pos,
                    button: PointerButton::Primary,
                    pressed,
                    modifiers: Default::default(),
                })
            });
            window.harness.run_steps(3);
            assert_eq!(window.selection(), Some(Item::Quad(QuadId(expected))), "at scale {scale}");
        }
        for text in [
            "Quad 16",
            "Glass",
            "4 x 4, ARGB 4444",
            "furniture 7 (0x05000007)",
            "0x00100080",
            "breakable",
            "panel",
            "Shades",
            "BNV 0",
        ] {
            assert!(window.shows(text), "{text}");
        }
        window.click("Same object");
        assert!(window.shows("24 quads selected"));
    }
}

#[test]
fn nothing_is_drawn_while_nothing_changes() {
    let folder = sample_folder();
    let mut window = Window::open(&folder, "--camera 80,18,80,180,0");
    assert!(!window.workbench().draw());
    window.workbench().view.fog = true;
    assert!(window.workbench().draw() && !window.workbench().draw());
}

#[test]
fn a_running_animation_does_not_put_off_saving() {
    let folder = sample_folder();
    let mut window = Window::open(&folder, AT_THE_GLASS);
    let workbench = window.workbench();
    workbench.save();
    workbench.view.time += 12;
    assert!(workbench.draw() && workbench.store.save_at.is_none());
}

#[test]
fn matches_are_visited_and_isolated_and_the_panel_says_so() {
    let folder = sample_folder();
    let mut window = Window::open(&folder, "");
    window.click("Find").type_in("Search for", "glass").click("Next").click("Next");
    assert!(window.shows("Match 2 of 3") && window.selection() == Some(Item::Quad(QuadId(16))));
    window.click("Isolate");
    assert!(window.shows("Filter on: only glass") && window.workbench().canvas.stats.counts.solid == 0);
    window.click("Show all").click_row("ROOM1");
    assert_eq!((window.workbench().selection.group.len(), window.workbench().view.filter.is_some()), (6, false));
}

#[test]
fn the_ruler_measures_in_units_and_metres() {
    let folder = sample_folder();
    let mut window = Window::open(&folder, "--camera 80,18,80,-90,0");
    window.click("Find").click("Measure between two clicks").ask(Request::Click(Vec2::splat(0.5)));
    window.ask(Request::GoTo("80,18,80,90,0".into()));
    window.ask(Request::Click(Vec2::splat(0.5)));
    assert!(window.shows("160 units (16.00 m)"));
}

#[test]
fn a_problem_is_flown_to_and_the_budget_paints_the_floor() {
    let (folder, mut level) = (tempfile::tempdir().unwrap(), sample());
    level.textures[2].content = Content::Missing;
    write_files(&level, folder.path());
    let mut window = Window::open(&folder, "");
    window.click("Check").click("Check the level").until(|workbench| workbench.tools.problems.is_some());
    window.click_row("missing-texture");
    assert!(window.selection() == Some(Item::Quad(QuadId(7))) && window.workbench().view.camera.position.x > ROOM);
    window.click("Survey the views").until(|workbench| workbench.tools.budget.is_some());
    assert!(window.workbench().tools.heat_map.len() == 18 && window.shows("of 8,192"));
}

#[test]
fn a_changed_level_reloads_and_a_half_written_one_does_not() {
    let folder = sample_folder();
    let mut window = Window::open(&folder, &format!("{AT_THE_GLASS} --show ghost --time 0"));
    window.ask(Request::Click(Vec2::splat(0.5)));
    window.click("Check").click("From now on").until(|workbench| workbench.tools.comparison.is_some());
    let view = window.workbench().view.clone();

    let has_error = |workbench: &Workbench| workbench.notices.shown.iter().any(|notice| notice.tone == Tone::Error);
    for file in ["level1_Final.raw", "level1_Final.dat"].map(|name| folder.path().join(name)) {
        std::fs::write(&file, &std::fs::read(&file).unwrap()[..200]).unwrap();
        window.until(has_error);
        assert!(window.shows("the old one stays") && window.workbench().world().unwrap().quads.len() == 40);
        window.click("Dismiss");
    }

    // The same pane, now the first quad of a smaller level.
    let mut rebuilt = draft();
    panel(&mut rebuilt, Vec3::new(102.0, 10.0, 40.0), 0.9, GREY, NO_FLAGS);
    write_files(&rebuilt.finish().unwrap(), folder.path());
    window.until(|workbench| workbench.world().unwrap().quads.len() == 1 && workbench.tools.running().is_none());
    assert!(window.workbench().view == view && window.selection() == Some(Item::Quad(QuadId(0))));
    assert!(
        window.shows("39 removed")
            && window.shows("1 changed")
            && window.workbench().tools.comparison.as_ref().unwrap().decals.len() == 40
    );
}

#[test]
fn a_file_that_will_not_open_leaves_the_level_up() {
    let folder = sample_folder();
    let mut window = Window::open(&folder, "");
    window
        .click("Open")
        .type_in("Type a path", "no such level")
        .click("Load")
        .until(|workbench| !workbench.notices.shown.is_empty());
    assert!(window.shows("cannot open no such level") && window.workbench().world().unwrap().name == "depot");
}

#[test]
fn bookmarks_preferences_and_the_last_view_outlast_the_window() {
    let folder = sample_folder();
    let mut window = Window::open(&folder, AT_THE_GLASS);
    window
        .click("Places")
        .type_in("Name this view", "glass")
        .click("Add")
        .type_in("X, Y, Z or a copied view", "1 2 3")
        .click("Go");
    window.click("View").click("Invert look");
    let command = window.workbench().command_line();
    window.workbench().save();

    let mut window = Window::open(&folder, "");
    let workbench = window.workbench();
    assert!(workbench.store.settings().preferences.invert_look && workbench.store.settings().recent.len() == 1);
    assert_eq!(workbench.view.camera.position, Vec3::new(1.0, 2.0, 3.0));
    window.click("Places").click_row("glass");
    assert_eq!(window.workbench().view.camera.position, Vec3::new(102.0, 10.0, 50.0));
    window.harness.event(Event::Paste(command));
    window.until(|workbench| workbench.view.camera.position.x == 1.0);
}

#[test]
fn third_person_hangs_the_camera_behind_a_target() {
    let folder = sample_folder();
    let mut window = Window::open(&folder, "--camera 20,18,80,-90,0");
    window.click("View").click("Third person");
    let workbench = window.workbench();
    assert!(
        workbench.view.jello == Some(Vec3::new(20.0, 0.0, 80.0))
            && workbench.view.camera.position.abs_diff_eq(Vec3::new(-13.0, 23.0, 80.0), 1e-3)
    );
    assert_eq!(workbench.canvas.stats.counts.jello, 1, "the wall behind the target");
}

#[test]
fn screenshots_and_exports_say_where_they_went() {
    let folder = sample_folder();
    let mut window = Window::open(&folder, "");
    (0..2).for_each(|_| window.ask(Request::Screenshot));
    let saved = entries(&folder.path().join("shots"));
    assert!(saved.len() == 2 && window.shows("gunkview-level1-2.png"));
    assert_eq!(image::image_dimensions(&saved[0]).unwrap(), window.workbench().canvas.pixels.into());
    window.click("File").click("Export glTF…").click("Export").until(|workbench| workbench.tools.running().is_none());
    assert!(window.shows("level1.glb") && folder.path().join("shots/gunkview-export/level1.glb").is_file());
}

#[test]
fn a_field_hides_what_does_not_apply_and_its_gateway_can_be_followed() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("flevel.lgp"), crate::tests::fields::archive()).unwrap();
    let mut window = Window::open(&folder, "");
    assert!(
        window.shows("Wireframe")
            && window.shows("The sources disagree")
            && !window.shows("Ghosts")
            && !window.shows("Tint by flag")
    );
    window.click("Find").type_in("Search for", "yard").click("Next").click("Follow");
    window.until(|workbench| workbench.world().unwrap().name == "yard");
}
