//! Films, and their dialog.

use glam::uvec2;
use image::RgbaImage;

use super::*;
use crate::export::video::VideoContainer;
use crate::film::FilmFormat;
use crate::view::Samples;
use crate::viewer::request::{FilmCourse, FilmRequest, PathEdit};

const DIALOG: &str = "Make a film";
const CAMERAS: [&str; 2] = ["--camera 80,18,80,0,0", "--camera 90,18,70,120,0"];

fn small_film(format: FilmFormat) -> FilmRequest {
    FilmRequest { course: FilmCourse::Path, size: uvec2(64, 36), fps: 2, samples: Samples::One, format }
}

fn pictures_in(folder: &Path) -> Vec<RgbaImage> {
    entries(folder).iter().map(|file| image::open(file).unwrap().into_rgba8()).collect()
}

impl Window {
    /// A window whose path takes this many ticks between the two [`CAMERAS`].
    fn with_a_path(folder: &TempDir, ticks: u32) -> Self {
        let mut window = Self::open(folder, "");
        for camera in CAMERAS {
            window.ask(SteerRequest::GoTo(format!("{camera} --exposure 1")));
            window.ask(PathEdit::AddKeyframe);
        }
        window.ask(PathEdit::Retime { index: 1, tick: ticks });
        window
    }
}

#[test]
fn without_a_path_the_dialog_says_how_to_make_one() {
    let folder = sample_folder();
    let mut window = Window::open(&folder, "");
    for size in WIDE_AND_NARROW {
        assert!(window.resize(size).run_command(DIALOG).shows("press K at each") && !window.shows("Make the film"));
        window.tap(Key::Escape);
    }
}

#[test]
fn the_dialog_fits_and_each_film_gets_a_name_of_its_own() {
    let folder = sample_folder();
    let mut window = Window::with_a_path(&folder, 3);
    for (size, name) in [([1100.0, 650.0], "gunkview-level1-film"), ([390.0, 720.0], "gunkview-level1-film-2")] {
        window.resize(size).run_command(DIALOG).assert_on_screen(&["Film", "1920 x 1080", "60", "Make the film"]);
        if crate::export::video::is_ffmpeg_installed() {
            window.click("PNGs");
        }
        assert!(window.click("640 x 360").click("60").shows("4 pictures"));
        window.click("Make the film").until(is_idle);
        let pictures = pictures_in(&folder.path().join("shots").join(name));
        assert!(pictures.len() == 4 && pictures[3].dimensions() == (640, 360) && window.shows(name));
    }
}

#[test]
fn a_film_has_the_view_and_the_paths_cameras_and_no_selection() {
    let folder = sample_folder();
    let mut window = Window::with_a_path(&folder, 60);
    window.ask(CLICK);
    window.ask(Request::Film(small_film(FilmFormat::Pictures)));
    window.until(is_idle);
    let pictures = pictures_in(&folder.path().join("shots/gunkview-level1-film"));
    let mut studio = Studio::new(window.workbench().world().unwrap(), [64, 36]);
    assert_eq!(pictures.len(), 3);
    assert!(pictures[0] == studio.shoot(&format!("{} --exposure 1", CAMERAS[0])));
    assert!(pictures[2] == studio.shoot(&format!("{} --exposure 1 --time 60", CAMERAS[1])));
}

/// Starts an hour's film, and cancels it once it has begun to write.
fn cancel_a_film(format: FilmFormat) {
    let folder = sample_folder();
    let mut window = Window::with_a_path(&folder, crate::view::path::LAST_TICK);
    window.ask(Request::Film(FilmRequest { fps: 60, ..small_film(format) }));
    window.until(|workbench| workbench.tool_progress().unwrap().fraction() > 1e-5);
    window.ask(Request::Quit);
    assert!(window.shows("still running") && !window.workbench().wants_to_quit);
    assert!(window.run_command(DIALOG).shows("Another film is still being made"));
    window.tap(Key::Escape).click("Cancel").until(is_idle);
    assert_eq!(entries(&folder.path().join("shots")), [] as [std::path::PathBuf; 0]);
    assert!(window.workbench().notices.shown.iter().all(|notice| notice.tone != NoticeLevel::Error));
}

#[test]
fn a_film_is_work_at_stake_and_cancelling_it_leaves_nothing() {
    cancel_a_film(FilmFormat::Pictures);
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_video_replaces_no_file_and_cancelling_it_leaves_nothing() {
    let format = FilmFormat::Video(VideoContainer::Mp4);
    cancel_a_film(format);
    let folder = sample_folder();
    let mut window = Window::with_a_path(&folder, 60);
    for name in ["gunkview-level1.mp4", "gunkview-level1-2.mp4"] {
        window.ask(Request::Film(small_film(format)));
        window.until(is_idle);
        assert_eq!(&std::fs::read(folder.path().join("shots").join(name)).unwrap()[4..8], b"ftyp");
    }
}

#[test]
fn a_film_shows_a_door_as_the_user_left_it() {
    const AT_THE_DOOR: &str = "--camera -100,18,3,90,0";
    let home = tempfile::tempdir().unwrap();
    let mut window = Window::court(&home, &format!("{AT_THE_DOOR} --time 0"));
    window.ask(PathEdit::AddKeyframe);
    let mut film = |name: &str| {
        window.ask(Request::Film(small_film(FilmFormat::Pictures)));
        window.until(is_idle);
        // The first click selects the door, and the second opens it.
        window.ask(CLICK);
        window.ask(CLICK);
        pictures_in(&home.path().join("shots").join(name)).remove(0)
    };
    let films = [film("gunkview-built-in-film"), film("gunkview-built-in-film-2")];
    let mut studio = Studio::new(window.workbench().world().unwrap(), [64, 36]);
    let [shut, open] = ["closed", "open"].map(|doors| studio.shoot(&format!("{AT_THE_DOOR} --doors {doors}")));
    assert!(shut != open && films == [shut, open]);
}

#[test]
fn cancelling_a_check_leaves_the_film_running() {
    let folder = sample_folder();
    let mut window = Window::with_a_path(&folder, crate::view::path::LAST_TICK);
    window.ask(Request::Film(FilmRequest { fps: 60, ..small_film(FilmFormat::Pictures) }));
    let workbench = window.workbench();
    workbench.apply(WorkRequest::Run(LevelTask::Check).into());
    workbench.apply(WorkRequest::Cancel.into());
    assert!(workbench.level.tools.progress().is_none() && workbench.tool_progress().unwrap().proceed().is_ok());
    workbench.window_tools.stop_exports();
}
