//! Screenshots on their way from the GPU to a file or the clipboard.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use image::RgbaImage;

use super::notices::{NoticeLevel, Notices};
use super::platform;
use crate::render::{Gpu, Readback};
use crate::support::staged::StagedFile;
use crate::support::text::SafeNames;

pub struct Shots {
    pub folder: PathBuf,
    pending: Vec<Pending>,
}

struct Pending {
    /// The horizontal strips of the picture, from top to bottom.
    strips: Vec<Readback>,
    /// The file to save the picture to. `None` means the clipboard.
    file: Option<PathBuf>,
}

pub fn screenshot_path(folder: &Path, level: &str) -> PathBuf {
    platform::full_path(&folder.join(format!("gunkview-{}.png", SafeNames::default().claim(level))))
}

impl Shots {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder, pending: Vec::new() }
    }

    pub fn add(&mut self, strips: Vec<Readback>, level: &str, to_clipboard: bool) {
        self.pending.push(Pending { strips, file: (!to_clipboard).then(|| screenshot_path(&self.folder, level)) });
    }

    pub fn deliver(&mut self, gpu: &Gpu, ui: &egui::Context, notices: &mut Notices) {
        if self.pending.is_empty() {
            return;
        }
        gpu.collect_garbage();
        for shot in self.pending.extract_if(.., |shot| gpu.is_lost() || shot.strips.iter().all(Readback::has_arrived)) {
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
        let mut bytes = Vec::new();
        let mut width = 0;
        let mut height = 0;
        for strip in self.strips.into_iter().map(Readback::into_picture) {
            let strip = strip?;
            width = strip.width();
            height += strip.height();
            bytes.extend_from_slice(&strip);
        }
        let Some(file) = self.file else {
            ui.copy_image(egui::ColorImage::from_rgba_unmultiplied([width as usize, height as usize], &bytes));
            return Ok(format!("Copied the picture, {width} x {height}"));
        };
        let picture = RgbaImage::from_raw(width, height, bytes).context("the picture came back cut short")?;
        Ok(format!("Saved {}", StagedFile::png(&file, &picture)?.commit_under_free_name()?.display()))
    }
}
