//! The camera path that is being made.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use web_time::Instant;

use super::job::Job;
use super::platform::{self, Reading};
use super::request;
use super::timeline::TICK;
use crate::files::Files;
use crate::overlay::drawing::{Drawing, Mark};
use crate::overlay::legend;
use crate::scene::Camera;
use crate::support::keyed::Identity;
use crate::support::paths::has_extension;
use crate::support::staged::StagedFile;
use crate::view::path::{self, CameraPath, Keyframe};

/// Between recorded keyframes, and after the last for one that is added.
const RECORDING_TICKS: u32 = 6;
const USUAL_GAP: u32 = 120;
/// More would bury the path under its numbers.
const MOST_NUMBERED: usize = 40;

#[derive(Default)]
pub struct Reel {
    pub path: CameraPath,
    pub drawing: Option<Identity<Drawing>>,
    recording_since: Option<Instant>,
    opening: Option<Job<CameraPath>>,
}

impl Reel {
    pub fn is_recording(&self) -> bool {
        self.recording_since.is_some()
    }

    /// Returns the file that it wrote, if any.
    pub fn apply(&mut self, request: request::Reel, camera: Camera, ui: &egui::Context) -> Result<Option<PathBuf>> {
        use request::Reel::*;
        match request {
            AddKeyframe => self
                .path
                .set(Keyframe { tick: self.path.keyframes().last().map_or(0, |last| last.tick + USUAL_GAP), camera }),
            Replace(index) => self
                .path
                .keyframes()
                .get(index)
                .copied()
                .into_iter()
                .for_each(|old| self.path.set(Keyframe { camera, ..old })),
            Retime { index, tick } => self.path.retime(index, tick),
            Remove(index) => self.path.remove(index),
            ToggleRecording if self.is_recording() => self.recording_since = None,
            ToggleRecording => {
                *self = Self { recording_since: Some(Instant::now()), ..Self::default() };
                self.path.set(Keyframe { tick: 0, camera });
            }
            Clear => *self = Self::default(),
            Open(file) => {
                let reading = Reading::File(file.clone());
                let parse = move |_: &_| {
                    CameraPath::parse(&Files::disk().read_start(&file, path::MOST_BYTES + 1)?)
                        .with_context(|| file.display().to_string())
                };
                self.opening = Some(platform::read(ui, reading, parse));
            }
            Save(file) => return self.save(file).map(Some),
        }
        self.redraw();
        Ok(None)
    }

    fn save(&self, mut file: PathBuf) -> Result<PathBuf> {
        ensure!(!self.path.keyframes().is_empty(), "there is no path to save");
        // This also keeps a slip of the hand from replacing a game file.
        if !has_extension(&file, "toml") {
            file.add_extension("toml");
        }
        StagedFile::bytes(&file, self.path.to_text().as_bytes())?.commit()
    }

    pub fn advance(&mut self, camera: Camera, ui: &egui::Context) -> Result<()> {
        if let Some(since) = self.recording_since {
            let tick = since.elapsed().div_duration_f32(TICK) as u32;
            if tick >= self.path.last_tick() + RECORDING_TICKS {
                self.path.set(Keyframe { tick, camera });
            }
            ui.request_repaint_after(TICK * RECORDING_TICKS);
        }
        if let Some(opened) = Job::finish(&mut self.opening) {
            self.path = opened?;
            self.redraw();
        }
        Ok(())
    }

    fn redraw(&mut self) {
        let (mut drawing, keyframes) = (Drawing::default(), self.path.keyframes());
        drawing.add(legend::CAMERA_PATH, self.path.curve().array_windows().copied().map(Mark::Line));
        let numbered = keyframes.iter().zip(1..).filter(|_| keyframes.len() <= MOST_NUMBERED);
        let marks = numbered.flat_map(|(keyframe, number): (_, u32)| {
            [Mark::Dot(keyframe.camera.position), Mark::Note { at: keyframe.camera.position, text: number.to_string() }]
        });
        drawing.add(legend::CAMERA_PATH, marks);
        self.drawing = (!self.is_recording() && !keyframes.is_empty()).then(|| drawing.into());
    }
}
