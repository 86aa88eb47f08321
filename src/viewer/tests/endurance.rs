//! What must last through a day's work: reloads, jobs, settings and the GPU.

use std::sync::{Arc, mpsc};

use super::*;
use crate::export::{Export, Format};
use crate::render::{Gpu, Renderer};
use crate::tests::kit::paint;
use crate::view::Shading;
use crate::viewer::request::Browse;
use crate::viewer::workbench::FileDialog;

#[test]
fn many_reloads_leave_one_world() {
    let folder = sample_folder();
    let mut window = Window::open(&folder, "--stream");
    let mut worlds = Vec::new();
    for _ in 0..12 {
        worlds.push(Arc::downgrade(window.workbench().world().unwrap()));
        window.ask(WorkRequest::Run(LevelTask::Check));
        window.ask(Request::Reload);
    }
    window.until(|workbench| is_idle(workbench) && worlds.iter().all(|world| world.strong_count() == 0));
    assert!(window.workbench().notices.shown.iter().all(|notice| notice.tone == NoticeLevel::Info));
}

#[test]
fn a_folder_that_is_deleted_and_built_again_reloads() {
    let home = tempfile::tempdir().unwrap();
    let folder = home.path().join("build/out");
    write_files(&sample(), &folder);
    let mut window = Window::open_scaled(home.path(), Some(&folder), "", 1.0);
    for count in [1, 2] {
        std::fs::remove_dir_all(home.path().join("build")).unwrap();
        window.until(|workbench| workbench.notices.shown.iter().any(|notice| notice.tone == NoticeLevel::Error));
        write_files(&rooms(&[[0, 0], [1, 0]][..count], &[]).finish().unwrap(), &folder);
        window.until(|workbench| workbench.world().unwrap().quads.len() == 7 * count);
    }
}

#[test]
fn a_folder_above_the_level_that_is_swapped_for_another_reloads() {
    let home = tempfile::tempdir().unwrap();
    let place = |path: &str| home.path().join(path);
    write_files(&sample(), &place("build/out"));
    write_files(&rooms(&[[0, 0]], &[]).finish().unwrap(), &place("next/out"));
    let mut window = Window::open_scaled(home.path(), Some(&place("build/out")), "", 1.0);
    for [from, to] in [["build", "last"], ["next", "build"]] {
        std::fs::rename(place(from), place(to)).unwrap();
    }
    window.until(|workbench| workbench.world().unwrap().quads.len() == 7);
    write_files(&sample(), &place("build/out"));
    window.until(|workbench| workbench.world().unwrap().quads.len() == 40);
}

#[test]
fn a_change_on_disk_shares_what_is_unchanged_and_shows_what_a_full_load_does() {
    let folder = tempfile::tempdir().unwrap();
    let write = |colour: [u8; 4], place: [i16; 2]| {
        let mut draft = rooms(&[[0, 0], place], &[]);
        let texture = paint(&mut draft, "POSTER", colour, Default::default());
        let corners = [[60.0, 5.0], [100.0, 5.0], [100.0, 25.0]].map(|[x, y]| glam::vec3(x, y, 20.0));
        draft.add_face("poster", &corners, texture, Default::default());
        write_files(&draft.finish().unwrap(), folder.path());
    };
    write([255, 0, 0, 255], [1, 0]);
    let home = tempfile::tempdir().unwrap();
    let mut window = Window::open_scaled(home.path(), Some(folder.path()), "--camera 80,18,80,0,0 --time 0", 1.0);
    for (colour, place, keeps_shell) in [([0, 255, 0, 255], [1, 0], true), ([0, 0, 255, 255], [0, 1], false)] {
        let old = window.workbench().world().unwrap().clone();
        let before = window.picture();
        write(colour, place);
        window.until(|workbench| is_idle(workbench) && !Arc::ptr_eq(workbench.world().unwrap(), &old));
        let new = window.workbench().world().unwrap().clone();
        let shown = window.picture();
        let is_shared = |name: &str| {
            let image = new.textures.iter().find(|texture| texture.name == name).unwrap().frames[0];
            Arc::ptr_eq(&new[image].levels, &old[image].levels)
        };
        assert!(is_shared("ROOM0") && !is_shared("POSTER"));
        assert_eq!(Arc::ptr_eq(&new.derived.index, &old.derived.index), keeps_shell);
        window.ask(Request::Reload);
        window.until(is_idle);
        assert!(shown != before && shown == window.picture());
    }
}

#[test]
fn a_reload_keeps_an_exports_error_and_a_dialogs_answer() {
    let folder = sample_folder();
    let mut window = Window::open(&folder, "");
    let (answer, answered) = mpsc::channel();
    let workbench = window.workbench();
    let answer_job = crate::support::job::Job::start(move || Ok(answered.recv().ok()));
    workbench.dialog = Some(FileDialog { purpose: Browse::LevelFile, answer: Some(answer_job) });
    let export = Export::new(Format::Glb, folder.path().join("level1_Final.dat/out"));
    workbench.apply(WorkRequest::Run(LevelTask::Export(export)).into());
    workbench.level.tools = Default::default();
    window.ask(Request::Reload);
    window.until(is_idle);
    assert!(window.shows("level1_Final.dat/out"));
    answer.send("the answer".into()).unwrap();
    window
        .until(|workbench| workbench.notices.shown.iter().any(|notice| notice.text.contains("cannot open the answer")));
}

#[test]
fn a_field_does_not_inherit_what_means_nothing_there() {
    let folder = sample_folder();
    let fields = tempfile::tempdir().unwrap();
    std::fs::write(fields.path().join("flevel.lgp"), crate::tests::fields::archive()).unwrap();
    let mut window = Window::open(&folder, "--fog --shading light --stream --show ghost,wireframe");
    window.ask(Request::Open(fields.path().into()));
    window.until(|workbench| workbench.world().unwrap().name != "depot");
    let view = &window.workbench().level.view;
    assert_eq!(
        (view.display.fog, view.display.shading, view.display.stream, view.display.show),
        (false, Shading::Lit, None, Show::WIREFRAME)
    );
}

#[test]
fn third_person_is_not_saved() {
    let folder = sample_folder();
    let mut window = Window::open(&folder, "--camera 20,18,80,-90,0");
    window.click("Third person").workbench().save();
    assert_eq!(window.workbench().memory().unwrap().last_view.as_deref(), Some("--camera 20,18,80,-90,0"));
}

#[test]
fn strict_streaming_starts_in_the_cameras_room() {
    let folder = sample_folder();
    let mut window = Window::open(&folder, "--camera 280,18,80,0,0 --stream=strict");
    assert!(window.click("Display").shows("In depot2.") && !window.shows("You left"));
}

#[test]
fn the_window_says_so_while_settings_are_unsaved() {
    let folder = sample_folder();
    let mut window = Window::open(&folder, "");
    std::fs::write(folder.path().join("settings.toml"), "[").unwrap();
    window.ask(Request::AddBookmark("one".into()));
    assert!(window.click("Dismiss").shows("Settings are unsaved"));
    std::fs::write(folder.path().join("settings.toml"), "").unwrap();
    for name in ["two", "three"] {
        window.ask(Request::AddBookmark(name.into()));
    }
    assert!(!window.shows("Settings are unsaved"));
    assert_eq!(Window::open(&folder, "").workbench().memory().unwrap().bookmarks.len(), 3);
}

#[test]
fn a_gpu_error_is_reported_and_a_lost_device_is_replaced() {
    let folder = sample_folder();
    let mut window = Window::open(&folder, "--time 0");
    let gpu = Gpu::headless().unwrap();
    let before = window.picture();
    window.workbench().use_renderer(Renderer::new(gpu.clone()));
    gpu.buffer("too large", u64::MAX / 2, wgpu::BufferUsages::VERTEX);
    window.until(|workbench| workbench.notices.shown.iter().any(|notice| notice.tone == NoticeLevel::Error));

    gpu.device.destroy();
    assert!(gpu.wait().is_err());
    window.ask(SteerRequest::Throttle(1.0));
    window.tap(Key::Num7).tap(Key::Num7);
    assert!(gpu.is_lost());
    window.workbench().use_renderer(renderer());
    window.harness.run_steps(3);
    assert!(window.picture() == before);
}
