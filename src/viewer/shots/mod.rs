//! Screenshots on their way from the GPU to a file or the clipboard.

mod preview;

use std::path::{Path, PathBuf};

use anyhow::Result;
use image::RgbaImage;

pub use self::preview::ShotPreview;
use super::canvas::DrawnShot;
use super::notices::{NoticeLevel, Notices};
use super::platform;
use crate::render::{Gpu, Readback};
use crate::support::staged::StagedFile;
use crate::support::text::SafeNames;

pub struct Shots {
    pub folder: PathBuf,
    pub preview: ShotPreview,
    pending: Vec<Pending>,
}

struct Pending {
    drawn: DrawnShot,
    /// The file to save the picture to. `None` means the clipboard.
    file: Option<PathBuf>,
}

pub fn screenshot_path(folder: &Path, level: &str) -> PathBuf {
    platform::full_path(&folder.join(format!("gunkview-{}.png", SafeNames::default().claim(level))))
}

impl Shots {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder, preview: ShotPreview::default(), pending: Vec::new() }
    }

    pub fn add(&mut self, drawn: DrawnShot, level: &str, to_clipboard: bool) {
        self.pending.push(Pending { drawn, file: (!to_clipboard).then(|| screenshot_path(&self.folder, level)) });
    }

    pub fn deliver(&mut self, gpu: &Gpu, ui: &egui::Context, notices: &mut Notices) {
        if self.pending.is_empty() {
            return;
        }
        gpu.collect_garbage();
        let has_ended = |shot: &mut Pending| gpu.is_lost() || shot.drawn.strips.iter().all(Readback::has_arrived);
        for shot in self.pending.extract_if(.., has_ended) {
            if let Some(words) = notices.accept(shot.deliver(ui)) {
                notices.post(NoticeLevel::Info, words);
            }
        }
        ui.request_repaint();
    }
}

impl Pending {
    /// Saves the picture or copies it to the clipboard, and returns a notice that says so.
    fn deliver(self, ui: &egui::Context) -> Result<String> {
        let picture = assemble(self.drawn)?;
        let (width, height) = picture.dimensions();
        let Some(file) = self.file else {
            ui.copy_image(egui::ColorImage::from_rgba_unmultiplied([width as usize, height as usize], &picture));
            return Ok(format!("Copied the picture, {width} x {height}"));
        };
        Ok(format!("Saved {}", StagedFile::png(&file, &picture)?.commit_under_free_name()?.display()))
    }
}

/// Joins the strips, and cuts off what is not to be kept.
fn assemble(DrawnShot { strips, crop }: DrawnShot) -> Result<RgbaImage> {
    let size = crop.end - crop.start;
    let mut picture = RgbaImage::new(size.x, size.y);
    let mut top = -i64::from(crop.start.y);
    for strip in strips {
        let strip = strip.into_picture()?;
        image::imageops::replace(&mut picture, &strip, -i64::from(crop.start.x), top);
        top += i64::from(strip.height());
    }
    Ok(picture)
}
