//! The panels, driven by their labels, over a real workbench on the software adapter.

mod answers;
mod clicking;
mod cutscenes;
mod editing;
mod endurance;
mod finding;
mod first_minutes;
mod hearing;
mod inspecting;
mod keeping;
mod layout;
mod links;
mod moving;
mod pictures;
mod playing;
mod saved_files;
mod touch;
mod walking;

use std::path::Path;
use std::time::{Duration, Instant};

use egui::{Event, Key, Modifiers, PointerButton, Pos2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use glam::{Vec2, Vec3};
use tempfile::TempDir;

use super::Launch;
use super::notices::NoticeLevel;
use super::panels::Panels;
use super::request::{Request, SelectRequest, ShotRequest, SteerRequest, WorkRequest};
use super::task::LevelTask;
use super::workbench::Workbench;
use crate::formats::oni::flags::QuadFlags;
use crate::formats::oni::texture::TextureContent;
use crate::import::Catalog;
use crate::scene::{Item, QuadId};
use crate::tests::kit::*;
use crate::view::options::ViewOptions;
use crate::view::{Cull, Show};

/// Looks through the pane that is quad 16 at the wall that is quad 4.
const AT_THE_GLASS: &str = "--camera 102,10,50,0,0";

const CLICK: Request = Request::Click { at: Vec2::splat(0.5), adds: false };

/// A small laptop's window and a phone's screen, in points.
const WIDE_AND_NARROW: [[f32; 2]; 2] = [[1280.0, 720.0], [390.0, 720.0]];

struct Window {
    harness: Harness<'static, Option<(Workbench, Panels)>>,
}

fn is_idle(workbench: &Workbench) -> bool {
    workbench.loader.progress().is_none() && workbench.tool_progress().is_none()
}

fn sample_folder() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    write_files(&sample(), folder.path());
    folder
}

/// One room that lacks a face.
fn leaky_folder() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let mut draft = rooms(&[[0, 0]], &[]);
    draft.faces.remove(0);
    write_files(&draft.finish().unwrap(), folder.path());
    folder
}

impl Window {
    /// Settings and screenshots go into `home`.
    fn open_scaled(home: &Path, path: Option<&Path>, view: &str, scale: f32) -> Self {
        Self::open_sized(home, path, view, scale, [1100.0, 1200.0])
    }

    fn open_sized(home: &Path, path: Option<&Path>, view: &str, scale: f32, size: [f32; 2]) -> Self {
        let launch = Launch {
            view: if view.is_empty() { ViewOptions::default() } else { ViewOptions::from_text(view).unwrap() },
            screenshots: home.join("shots"),
            settings: Some(home.join("settings.toml")),
            ..Launch::new(
                Catalog::open(&Vec::from_iter(path.map(Path::to_owned)), &[]).unwrap(),
                super::LevelAddress::Listed(0),
            )
        };
        Self::launch(launch, scale, size)
    }

    fn launch(launch: Launch, scale: f32, size: [f32; 2]) -> Self {
        let mut launch = Some(launch);
        let frame = move |ui: &mut egui::Ui, state: &mut Option<(Workbench, Panels)>| {
            let start =
                || (Workbench::start(renderer(), ui.ctx(), launch.take().unwrap()), Panels::new(ui.ctx(), true));
            let (workbench, panels) = state.get_or_insert_with(start);
            panels.show(ui, workbench);
            workbench.draw();
        };
        let mut window = Self {
            harness: Harness::builder().with_size(size).with_pixels_per_point(scale).build_ui_state(frame, None),
        };
        window.until(|workbench| workbench.level.document.is_some());
        window
    }

    fn open(folder: &TempDir, view: &str) -> Self {
        Self::open_scaled(folder.path(), Some(folder.path()), view, 1.0)
    }

    fn resize(&mut self, size: [f32; 2]) -> &mut Self {
        self.harness.set_size(size.into());
        self.harness.run_steps(3);
        self
    }

    /// Opens a tab, unless it is open.
    #[track_caller]
    fn tab(&mut self, label: &str) -> &mut Self {
        if self.harness.query_by_label(&format!("{label} tab")).is_some() { self } else { self.click(label) }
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
    fn open_file_menu(&mut self) -> &mut Self {
        self.harness.get_by_role_and_label(egui::Role::Button, "File").click();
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

    /// The built-in level.
    fn court(home: &TempDir, view: &str) -> Self {
        Self::open_scaled(home.path(), None, view, 1.0)
    }

    fn picture(&mut self) -> image::RgbaImage {
        let canvas = &self.workbench().canvas;
        canvas.target().unwrap().read(canvas.gpu()).unwrap()
    }

    fn camera(&mut self) -> crate::scene::Camera {
        self.workbench().level.view.camera
    }

    /// Where a point of the world shows, in points.
    fn place_of(&mut self, point: Vec3) -> Pos2 {
        let corner = self.harness.get_by_label("Picture").rect().min;
        let scale = self.harness.ctx.pixels_per_point();
        let Workbench { level, canvas, .. } = self.workbench();
        let (view, document) = (&level.view, &level.document);
        let fraction = view.projection(document.as_ref().unwrap().world(), canvas.pixels).fraction_of(point).unwrap();
        let pixel = fraction * canvas.pixels.as_vec2() - canvas.uncovered.start.as_vec2();
        corner + egui::Vec2::from((pixel / scale).to_array())
    }

    fn send(&mut self, events: impl IntoIterator<Item = Event>, modifiers: Modifiers) -> &mut Self {
        self.harness.event(Event::ModifiersChanged(modifiers));
        for event in events.into_iter().chain([Event::ModifiersChanged(Modifiers::NONE)]) {
            self.harness.event(event);
        }
        self.harness.run_steps(3);
        self
    }

    /// A click, if both ends are the same.
    fn drag(&mut self, [from, to]: [Pos2; 2], button: PointerButton, modifiers: Modifiers) -> &mut Self {
        let press = |pos, pressed| Event::PointerButton { pos, button, pressed, modifiers };
        let way = [from.lerp(to, 0.5), to].map(Event::PointerMoved).into_iter().filter(|_| from != to);
        self.send(
            [Event::PointerMoved(from), press(from, true)].into_iter().chain(way).chain([press(to, false)]),
            modifiers,
        )
    }

    fn click_on(&mut self, point: Vec3, modifiers: Modifiers) -> &mut Self {
        let place = self.place_of(point);
        self.drag([place; 2], PointerButton::Primary, modifiers)
    }

    fn press(&mut self, modifiers: Modifiers, key: Key) -> &mut Self {
        self.send(
            [true, false].map(|pressed| Event::Key { key, physical_key: Some(key), pressed, repeat: false, modifiers }),
            modifiers,
        )
    }

    fn tap(&mut self, key: Key) -> &mut Self {
        self.press(Modifiers::NONE, key)
    }

    fn ask(&mut self, request: impl Into<Request>) {
        self.workbench().apply(request.into());
        self.harness.run_steps(3);
    }

    /// Moves time on without a wall clock, a tick at a time.
    fn pass_ticks(&mut self, ticks: u32) {
        for _ in 0..ticks {
            self.workbench().pass_time(super::clock::TICK);
        }
    }

    fn selection(&mut self) -> Option<Item> {
        self.workbench().level.selection.item()
    }
}

#[test]
fn switches_change_the_view() {
    let folder = sample_folder();
    let mut window = Window::open(&folder, "");
    assert!(window.click("Levels").shows("level1"));
    window.click("Display").click("Ghosts").click("Stair BNVs").click("Tint by flag").click_row("transparent 3");
    window.click("Tint by flag").click("Game").click("Fog").click("Stream rooms");
    window.until(|workbench| workbench.canvas.stats.counts.solid > 0);
    let view = window.workbench().level.view.clone();
    assert_eq!(
        (view.display.show, view.display.highlight, view.display.cull, view.display.fog),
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
        let picture = window.harness.get_by_label("Picture").rect();
        let workbench = window.workbench();
        assert_eq!(workbench.canvas.pixels.y, (picture.height() * scale).round() as u32);
        // Near the pane's corner, where an offset or a wrong scale would miss.
        for expected in [16, 4, 16] {
            window.click_on(Vec3::new(101.2, 10.8, 40.0), Modifiers::NONE);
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
    window.workbench().level.view.display.fog = true;
    assert!(window.workbench().draw() && !window.workbench().draw());
}

#[test]
fn a_running_animation_does_not_put_off_saving() {
    let folder = sample_folder();
    let mut window = Window::open(&folder, AT_THE_GLASS);
    let workbench = window.workbench();
    workbench.save();
    let drawn_at = workbench.level.view.time.tick;
    workbench.pass_time(super::clock::TICK * 60);
    assert!(workbench.level.view.time.tick > drawn_at);
    assert!(workbench.draw() && workbench.store.save_at.is_none());
}

#[test]
fn matches_are_visited_and_isolated_and_the_panel_says_so() {
    let folder = sample_folder();
    let mut window = Window::open(&folder, "");
    window.type_in("Search for anything", "glass").click("Next").click("Next");
    assert!(window.shows("Match 2 of 3") && window.selection() == Some(Item::Quad(QuadId(16))));
    window.click("Isolate");
    assert!(window.shows("Filter on: only glass") && window.workbench().canvas.stats.counts.solid == 0);
    window.click("Show all").click("Textures").click("ROOM1");
    assert_eq!(
        (window.workbench().level.selection.group.len(), window.workbench().level.view.display.filter.is_some()),
        (6, false)
    );
}

#[test]
fn a_problem_is_flown_to_and_the_budget_paints_the_floor() {
    let folder = tempfile::tempdir().unwrap();
    let mut level = sample();
    level.textures[2].content = TextureContent::Missing;
    write_files(&level, folder.path());
    let mut window = Window::open(&folder, "");
    window.click("Check").click("Check the level").until(|workbench| workbench.level.tools.found.report.is_some());
    assert!(window.shows("Textures are missing (1)"));
    window.click_row("ROOM1");
    assert!(
        window.selection() == Some(Item::Quad(QuadId(7))) && window.workbench().level.view.camera.position.x > ROOM
    );
    window.click("Survey the views").until(|workbench| workbench.level.tools.found.budget.is_some());
    assert_eq!(window.workbench().level.tools.found.heat_map.as_ref().unwrap().0.0.len(), 18);
    window.click_row("of 8,192");
    assert!(window.shows("Most quads by object") && window.shows("panel 24") && window.shows("Glass 3"));
}

#[test]
fn a_changed_level_reloads_and_a_half_written_one_does_not() {
    let folder = sample_folder();
    let mut window = Window::open(&folder, &format!("{AT_THE_GLASS} --show ghost --time 0"));
    window.ask(CLICK);
    window.click("Check").click("From now on").until(|workbench| workbench.level.tools.comparison.is_some());
    let view = window.workbench().level.view.clone();

    let has_error =
        |workbench: &Workbench| workbench.notices.shown.iter().any(|notice| notice.tone == NoticeLevel::Error);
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
    window.until(|workbench| workbench.world().unwrap().quads.len() == 1 && workbench.tool_progress().is_none());
    assert!(window.workbench().level.view == view && window.selection() == Some(Item::Quad(QuadId(0))));
    assert!(
        window.shows("39 removed")
            && window.shows("1 changed")
            && window
                .workbench()
                .level
                .tools
                .comparison
                .as_ref()
                .unwrap()
                .differences
                .as_ref()
                .unwrap()
                .drawing
                .0
                .0
                .len()
                == 40
    );
}

#[test]
fn a_file_that_will_not_open_leaves_the_level_up() {
    let folder = sample_folder();
    let mut window = Window::open(&folder, "");
    window
        .click("Levels")
        .click("Open…")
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
    window.click("Preferences").click("Invert look");
    let command = window.workbench().shareable();
    window.workbench().save();

    let mut window = Window::open(&folder, "");
    let workbench = window.workbench();
    assert!(workbench.store.settings().preferences.invert_look && workbench.store.settings().recent.len() == 1);
    assert_eq!(workbench.level.view.camera.position, Vec3::new(1.0, 2.0, 3.0));
    window.click("Places").click_row("glass");
    assert_eq!(window.workbench().level.view.camera.position, Vec3::new(102.0, 10.0, 50.0));
    window.harness.event(Event::Paste(command));
    window.until(|workbench| workbench.level.view.camera.position.x == 1.0);
}

#[test]
fn third_person_hangs_the_camera_behind_a_target() {
    let folder = sample_folder();
    let mut window = Window::open(&folder, "--camera 20,18,80,-90,0");
    window.click("Third person");
    let workbench = window.workbench();
    assert!(
        workbench.level.view.display.jello == Some(Vec3::new(20.0, 0.0, 80.0))
            && workbench.level.view.camera.position.abs_diff_eq(Vec3::new(-13.0, 23.0, 80.0), 1e-3)
    );
    assert_eq!(workbench.canvas.stats.counts.jello, 1, "the wall behind the target");
}

#[test]
fn screenshots_and_exports_say_where_they_went() {
    let folder = sample_folder();
    let mut window = Window::open(&folder, "");
    for _ in 0..2 {
        window.ask(Request::Shoot(ShotRequest::PLAIN));
    }
    let saved = entries(&folder.path().join("shots"));
    assert!(saved.len() == 2 && window.shows("gunkview-level1-2.png"));
    assert_eq!(image::image_dimensions(&saved[0]).unwrap(), window.workbench().canvas.pixels.into());
    window.open_file_menu().click_row("Export glTF…");
    window.click("Export").until(|workbench| workbench.tool_progress().is_none());
    assert!(window.shows("level1.glb") && folder.path().join("shots/gunkview-export/level1.glb").is_file());
}

#[test]
fn a_field_hides_what_does_not_apply_and_its_gateway_can_be_followed() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("flevel.lgp"), crate::tests::fields::archive()).unwrap();
    let mut window = Window::open(&folder, "");
    assert!(
        window.click("Display").shows("Wireframe")
            && window.shows("The sources disagree")
            && !window.shows("Ghosts")
            && !window.shows("Tint by flag")
    );
    window.click("Outliner").type_in("Search for anything", "yard").click("Next").click("Follow");
    window.until(|workbench| workbench.world().unwrap().name == "yard");
}
