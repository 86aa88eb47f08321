//! The camera path that is being made.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use super::platform;
use super::request::PathEdit;
use super::store::Edit;
use super::task::Task;
use crate::overlay::legend;
use crate::play::Simulation;
use crate::scene::World;
use crate::support::job::Job;
use crate::support::keyed::ByAddress;
use crate::support::paths::has_extension;
use crate::support::staged::StagedFile;
use crate::view::View;
use crate::view::annotations::{Drawing, Mark};
use crate::view::path::{self, CameraPath, Keyframe, TakeTime};

/// The ticks between two recorded keyframes.
pub const RECORDING_TICKS: u32 = 6;
/// The ticks between the last keyframe and one that the user adds.
const KEYFRAME_GAP_TICKS: u32 = 120;
/// A recording goes into the settings this often, in case the program is ended from outside.
const AUTOSAVE_TICKS: u32 = 120;
/// A path with more keyframes than this is drawn without their dots and numbers, which would hide it.
const MOST_NUMBERED: usize = 40;

#[derive(Default)]
pub struct CameraPathEditor {
    pub drawing: Option<ByAddress<Drawing>>,
    path: CameraPath,
    recording: Option<PathRecording>,
    opening: Option<Job<Result<CameraPath>>>,
    /// The path as it was last saved or opened.
    in_file: CameraPath,
    /// The name under which the settings keep the path while it is unsaved.
    kept_as: Option<String>,
    /// Whether the path has changed since it was last put in the settings.
    is_ahead: bool,
}

struct PathRecording {
    /// The current tick on the path, which advances in step with the simulation.
    tick: u32,
    /// The take that is being recorded. There is none before the first keyframe, or after the simulation's
    /// past has changed.
    take: Option<OpenTake>,
}

struct OpenTake {
    index: usize,
    /// How many of the simulation's inputs the take has seen.
    inputs_seen: usize,
}

impl CameraPathEditor {
    pub fn path(&self) -> &CameraPath {
        &self.path
    }

    pub fn is_recording(&self) -> bool {
        self.recording.is_some()
    }

    pub fn is_unsaved(&self) -> bool {
        !self.path.keyframes().is_empty() && self.path != self.in_file
    }

    pub fn is_ahead_of_the_settings(&self) -> bool {
        self.is_ahead
    }

    pub fn kept_as(&self) -> Option<&str> {
        self.kept_as.as_deref()
    }

    pub fn edit(&mut self, edit: PathEdit, view: &View, world: &World, simulation: &Simulation) -> Result<()> {
        let camera = view.camera;
        match edit {
            PathEdit::AddKeyframe if self.is_recording() => self.record_keyframe(view, world, simulation)?,
            PathEdit::AddKeyframe => self.append(Keyframe::new(self.next_tick(), camera))?,
            PathEdit::Replace(index) => {
                if let Some(&old) = self.path.keyframes().get(index) {
                    self.path.set(Keyframe { camera, ..old });
                }
            }
            PathEdit::Retime { index, tick } => self.path.retime(index, tick),
            PathEdit::Remove(index) => {
                self.path.remove(index);
                self.end_take();
            }
            PathEdit::ToggleRecording if self.is_recording() => self.recording = None,
            PathEdit::ToggleRecording => {
                self.recording = Some(PathRecording { tick: self.next_tick(), take: None });
                self.record_keyframe(view, world, simulation)?;
            }
            PathEdit::Clear => {
                self.exchange(CameraPath::default());
            }
        }
        self.note_change();
        Ok(())
    }

    fn next_tick(&self) -> u32 {
        self.path.keyframes().last().map_or(0, |last| last.tick + KEYFRAME_GAP_TICKS)
    }

    fn append(&mut self, keyframe: Keyframe) -> Result<()> {
        let has_room = self.path.keyframes().len() < path::MOST_KEYFRAMES && keyframe.tick <= path::LAST_TICK;
        ensure!(has_room, "the path is full: it may have 20,000 keyframes, and last an hour");
        self.path.set(keyframe);
        self.is_ahead = true;
        Ok(())
    }

    /// Replaces the path and ends any recording. Returns the previous path.
    pub fn exchange(&mut self, path: CameraPath) -> CameraPath {
        let before = std::mem::replace(&mut self.path, path);
        self.recording = None;
        self.note_change();
        before
    }

    /// Starts with a path that the settings have kept.
    pub fn resumed(name: &str, text: &str) -> Result<Self> {
        let path = CameraPath::parse(text.as_bytes()).context("an unsaved camera path in the settings")?;
        let mut path_editor = Self { path, kept_as: Some(name.into()), ..Self::default() };
        path_editor.redraw();
        Ok(path_editor)
    }

    pub fn from_file(path: CameraPath) -> Self {
        let mut path_editor = Self { in_file: path.clone(), path, ..Self::default() };
        path_editor.redraw();
        path_editor
    }

    /// Replaces this editor with another, and returns the previous one, whose path stays in the settings.
    pub fn give_way_to(&mut self, other: Self) -> Self {
        self.recording = None;
        self.redraw();
        std::mem::replace(self, other)
    }

    /// Marks the path to be stored again if the settings no longer have it. Another window may have taken it out
    /// to edit it.
    pub fn notice_loss(&mut self, is_kept: impl Fn(&str) -> bool) {
        self.is_ahead |= self.kept_as.as_deref().is_some_and(|name| !is_kept(name));
    }

    pub fn start_opening(&mut self, file: PathBuf, ui: &egui::Context) {
        self.opening = Some(Task::ReadPath(file).start(ui));
    }

    pub fn take_opened(&mut self) -> Option<Result<CameraPath>> {
        Job::take_finished(&mut self.opening)
    }

    /// Saves the path without overwriting another file, and returns the name of the file that was written.
    pub fn save(&mut self, mut file: PathBuf) -> Result<PathBuf> {
        ensure!(!self.path.keyframes().is_empty(), "there is no path to save");
        if !has_extension(&file, "toml") {
            file.add_extension("toml");
        }
        let written = StagedFile::bytes(&file, self.path.to_text().as_bytes())?.commit_under_free_name()?;
        if platform::CONFIRMS_SAVES {
            self.in_file = self.path.clone();
            self.is_ahead = true;
        }
        Ok(written)
    }

    /// The edits that keep an unsaved path in the settings, in place of its earlier form.
    pub fn edits_to_keep(&mut self, level: &str) -> Vec<Edit> {
        if !std::mem::take(&mut self.is_ahead) {
            return Vec::new();
        }
        let text = self.is_unsaved().then(|| self.path.to_text());
        let name = text.as_ref().map(|text| format!("{:08x}", crc32fast::hash(text.as_bytes())));
        let removal = self.kept_as.as_ref().map(|old| Edit::unsaved_path(level, old, None));
        self.kept_as = name;
        let addition = self.kept_as.as_ref().map(|name| Edit::unsaved_path(level, name, text.as_deref()));
        removal.into_iter().chain(addition).collect()
    }

    /// Counts one tick of a recording, and adds a keyframe if one is due and there is a view for it.
    /// Returns whether enough has been recorded to be worth keeping again.
    pub fn record_tick(&mut self, view: Option<&View>, world: &World, simulation: &Simulation) -> Result<bool> {
        let Some(recording) = &mut self.recording else { return Ok(false) };
        recording.tick += 1;
        let tick = recording.tick;
        let last = self.path.last_tick();
        let Some(view) = view.filter(|_| tick >= last + RECORDING_TICKS) else { return Ok(false) };
        self.record_keyframe(view, world, simulation)?;
        Ok(tick / AUTOSAVE_TICKS != last / AUTOSAVE_TICKS)
    }

    /// Makes a recording go on in a new take, as is needed after the simulation has jumped or has been run again.
    pub fn end_take(&mut self) {
        if let Some(recording) = &mut self.recording {
            recording.take = None;
        }
    }

    /// Adds a keyframe to the recording. If the path is full, the recording ends with an error.
    fn record_keyframe(&mut self, view: &View, world: &World, simulation: &Simulation) -> Result<()> {
        let Some(PathRecording { tick, take }) = self.recording.take() else { return Ok(()) };
        let past = simulation.past_inputs();
        let (index, inputs) = match take {
            Some(OpenTake { index, inputs_seen }) => (index, past[inputs_seen..].to_vec()),
            None => (self.path.begin_take(simulation.start().clone()), simulation.lasting_inputs()),
        };
        let recorded = Some(TakeTime { take: index, tick: simulation.tick() });
        let added = self.path.record_inputs(world, &inputs).context("the path is full");
        let keyframe = Keyframe { tick, camera: view.camera, recorded, target: view.display.jello };
        let added = added.and_then(|()| self.append(keyframe));
        if added.is_ok() {
            self.recording = Some(PathRecording { tick, take: Some(OpenTake { index, inputs_seen: past.len() }) });
        } else {
            self.path.drop_unused_takes();
            self.note_change();
        }
        added
    }

    fn note_change(&mut self) {
        self.is_ahead = true;
        self.redraw();
    }

    fn redraw(&mut self) {
        let mut drawing = Drawing::default();
        let keyframes = self.path.keyframes();
        drawing.add(legend::CAMERA_PATH, self.path.curve().array_windows().copied().map(Mark::Line));
        let numbered = keyframes.iter().zip(1..).filter(|_| keyframes.len() <= MOST_NUMBERED);
        let marks = numbered.flat_map(|(keyframe, number): (_, u32)| {
            [Mark::Dot(keyframe.camera.position), Mark::Note { at: keyframe.camera.position, text: number.to_string() }]
        });
        drawing.add(legend::CAMERA_PATH, marks);
        self.drawing = (!self.is_recording() && !keyframes.is_empty()).then(|| drawing.into());
    }
}
