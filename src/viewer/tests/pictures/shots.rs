//! Screenshots, and their dialog.

use glam::{UVec2, uvec2};
use image::RgbaImage;
use image::imageops::{crop_imm, thumbnail};

use super::*;
use crate::viewer::request::{PathEdit, Tool};

const DIALOG: &str = "Screenshot of any size";

/// Reads the only screenshot, and removes it.
fn take_saved(home: &TempDir) -> RgbaImage {
    let [file] = &entries(&home.path().join("shots"))[..] else { panic!("there is not exactly one screenshot") };
    let picture = image::open(file).unwrap().into_rgba8();
    std::fs::remove_file(file).unwrap();
    picture
}

/// The largest difference of a channel's mean over a cell of a coarse grid.
fn coarse_difference(a: &RgbaImage, b: &RgbaImage) -> u8 {
    let [a, b] = [a, b].map(|picture| thumbnail(picture, 12, 12));
    a.iter().zip(b.iter()).map(|(a, b)| a.abs_diff(*b)).max().unwrap()
}

impl Window {
    fn paused(folder: &TempDir, view: &str) -> Self {
        let mut window = Self::open(folder, view);
        if window.workbench().modes().animates {
            window.ask(Request::TogglePlay);
        }
        window
    }

    fn uncovered_part_of(&mut self, picture: &RgbaImage) -> RgbaImage {
        let std::ops::Range { start, end } = self.workbench().canvas.uncovered;
        crop_imm(picture, start.x, start.y, end.x - start.x, end.y - start.y).to_image()
    }

    fn shoot(&mut self, home: &TempDir, shot: ShotRequest) -> RgbaImage {
        self.ask(Request::Shoot(shot));
        take_saved(home)
    }

    fn preview_id(&mut self) -> egui::TextureId {
        self.workbench().shots.preview.picture.as_ref().unwrap().id()
    }

    /// Has the preview drawn again between two of egui's frames, where its upload can be read.
    fn preview_pixels(&mut self) -> RgbaImage {
        let workbench = self.workbench();
        for shot in [None, workbench.shots.preview.wanted] {
            workbench.apply(Request::PreviewShot(shot));
        }
        workbench.advance();
        let mut uploads = self.harness.ctx.tex_manager().write().take_delta();
        let egui::ImageData::Color(image) = uploads.set[&self.preview_id()][0].image.clone();
        uploads.clear();
        let bytes = image.pixels().iter().flat_map(egui::Color32::to_srgba_unmultiplied).collect();
        RgbaImage::from_raw(image.width() as u32, image.height() as u32, bytes).unwrap()
    }
}

#[test]
fn a_screenshot_holds_what_is_uncovered_and_the_selection_only_if_asked() {
    let folder = sample_folder();
    let mut window = Window::paused(&folder, &format!("{AT_THE_GLASS} --show wireframe"));
    for size in WIDE_AND_NARROW {
        window.resize(size).ask(SelectRequest::Nothing);
        let unselected = window.picture();
        window.ask(SelectRequest::Only(Item::Quad(QuadId(16))));
        let selected = window.picture();
        assert_ne!(selected, unselected);

        window.tap(Key::F12);
        assert!(take_saved(&folder) == window.uncovered_part_of(&unselected), "{size:?}");
        let asked = window.shoot(&folder, ShotRequest { includes_selection: true, ..ShotRequest::PLAIN });
        assert!(asked == window.uncovered_part_of(&selected), "{size:?}");
        assert!(window.selection().is_some() && window.picture() == selected && !window.workbench().draw());
    }
}

#[test]
fn a_screenshot_of_any_size_frames_what_is_uncovered() {
    let home = tempfile::tempdir().unwrap();
    for view in ["--camera -90,18,3,-90,0", "--plan"] {
        let mut window = Window::court(&home, &format!("{view} --no-labels"));
        window.resize([640.0, 480.0]).ask(Request::TogglePlay);
        let whole = window.picture();
        let part = uvec2(20, 10)..UVec2::from(whole.dimensions()) * 2 / 3;
        window.workbench().apply(Request::Uncover(part.clone()));
        let seen = window.uncovered_part_of(&whole);
        let doubled =
            window.shoot(&home, ShotRequest { size: Some((part.end - part.start) * 2), ..ShotRequest::PLAIN });
        assert!(coarse_difference(&seen, &whole) > 40, "{view}");
        assert!(coarse_difference(&seen, &doubled) < 24, "{view}: {}", coarse_difference(&seen, &doubled));
    }
}

#[test]
fn the_ruler_stays_in_a_screenshot_and_the_camera_path_does_not() {
    let folder = sample_folder();
    let mut window = Window::paused(&folder, "--camera 80,18,60,0,0");
    window.ask(PathEdit::AddKeyframe);
    window.ask(SteerRequest::GoTo("--camera 80,18,80,0,0".into()));
    window.ask(PathEdit::AddKeyframe);
    window.ask(SteerRequest::GoTo("--camera 85,18,140,0,0".into()));
    let with_path = window.shoot(&folder, ShotRequest { includes_selection: true, ..ShotRequest::PLAIN });
    let plain = window.shoot(&folder, ShotRequest::PLAIN);
    window.ask(PathEdit::Clear);
    assert!(plain != with_path && plain == window.shoot(&folder, ShotRequest::PLAIN));

    window.ask(Request::UseTool(Tool::Ruler));
    for x in [0.3, 0.6] {
        window.ask(Request::Click { at: Vec2::new(x, 0.6), adds: false });
    }
    assert!(plain != window.shoot(&folder, ShotRequest::PLAIN));
}

#[test]
fn the_dialog_fits_follows_what_is_uncovered_and_antialiases_by_default() {
    let folder = sample_folder();
    let mut window = Window::paused(&folder, "--camera 160,500,80,20,-80");
    window.ask(SelectRequest::Only(Item::Quad(QuadId(16))));
    for size in [[1100.0, 650.0], [390.0, 720.0]] {
        window.resize(size).run_command(DIALOG);
        window.assert_on_screen(&["Screenshot", "Preview", "Doubled", "3840 x 2160", "Save", "To the clipboard"]);
        let uncovered = window.workbench().canvas.uncovered.clone();
        window.click("Save");
        let smooth = take_saved(&folder);
        assert_eq!(UVec2::from(smooth.dimensions()), (uncovered.end - uncovered.start) * 2);
        window.run_command(DIALOG).click("Antialiasing").click("Save");
        let jagged = take_saved(&folder);
        assert!(differing_pixels(&smooth, &jagged) > 100);
        window.run_command(DIALOG).click("Antialiasing").tap(Key::Escape);
    }
}

#[test]
fn the_preview_shows_what_is_saved_and_then_rests() {
    let folder = sample_folder();
    let mut window = Window::paused(&folder, "--camera 160,500,80,0,-89");
    for size in WIDE_AND_NARROW {
        window.resize(size).run_command(DIALOG).click("1280 x 720");
        let before = window.preview_id();
        assert_ne!(window.click("Transparent background").preview_id(), before);
        let preview = window.preview_pixels();
        let resting = window.preview_id();
        let place = window.harness.get_by_label("Preview").rect();
        assert!((place.aspect_ratio() - 16.0 / 9.0).abs() < 0.01);

        window.harness.run();
        assert_eq!(window.preview_id(), resting);
        assert!(!window.workbench().draw());

        window.click("Save");
        assert!(coarse_difference(&preview, &take_saved(&folder)) < 6);
        assert_eq!(preview[(0, 0)][3], if size == WIDE_AND_NARROW[0] { 0 } else { 255 });
        assert!(window.workbench().shots.preview.picture.is_none());
    }
}
