//! The dialog for a film.

use egui::{ComboBox, DragValue, Ui};
use glam::UVec2;

use super::size;
use crate::export::frames::FrameArchive;
use crate::export::video::{self, VideoContainer};
use crate::film::{self, FilmFormat};
use crate::scene::{ThingKind, World};
use crate::support::text::{counted, printable};
use crate::view::{DEFAULT_SIZE, Samples};
use crate::viewer::panels::{PanelContext, theme, widgets};
use crate::viewer::request::{FilmCourse, FilmRequest, Request};
use crate::viewer::{actions, platform};

const USUAL_SIZES: [[u32; 2]; 4] = [[640, 360], [1280, 720], [1920, 1080], [3840, 2160]];
const USUAL_RATES: [u32; 3] = [24, 30, 60];

/// The choices, which last until the window closes.
#[derive(Default)]
pub struct FilmOptions {
    has_ffmpeg: bool,
    /// `None` until the user chooses.
    course: Option<FilmCourse>,
    size: Option<UVec2>,
    fps: Option<u32>,
    samples: Option<Samples>,
    format: Option<FilmFormat>,
}

/// A course that can be filmed now.
struct Candidate {
    course: FilmCourse,
    last_tick: u32,
}

impl Candidate {
    fn label(&self) -> String {
        let name = match &self.course {
            FilmCourse::Path => "The camera path".into(),
            FilmCourse::Play => "The cutscene".into(),
            FilmCourse::Animation(name) => printable(name),
        };
        format!("{name}, {:.1} s", self.last_tick as f32 / 60.0)
    }
}

fn candidates(panel: &PanelContext, world: &World) -> Vec<Candidate> {
    let path = panel.workbench.level.path_editor.path();
    let own = (path.keyframes().len() > 1).then(|| Candidate { course: FilmCourse::Path, last_tick: path.last_tick() });
    let animations = world.things_with(ThingKind::Camera, None).iter().map(|&id| Candidate {
        course: FilmCourse::Animation(world[id].label.clone()),
        last_tick: world[id].rig.frames(&world.clips).saturating_sub(1),
    });
    let played = panel.workbench.level.theatre.score.as_ref().filter(|_| panel.view.time.play.is_some());
    let played = played.map(|score| Candidate { course: FilmCourse::Play, last_tick: score.ticks.end });
    played.into_iter().chain(own).chain(animations.filter(|animation| animation.last_tick > 0)).collect()
}

impl FilmOptions {
    /// Looks for ffmpeg, which may have been installed since the last time, and offers the camera path first again.
    pub fn reopen(&mut self) {
        self.has_ffmpeg = video::is_ffmpeg_installed();
        self.course = None;
    }

    pub fn show(&mut self, ui: &mut Ui, panel: &mut PanelContext) -> bool {
        let Some(world) = panel.world() else { return true };
        let candidates = candidates(panel, world);
        if candidates.first().is_none_or(|first| matches!(first.course, FilmCourse::Animation(_))) {
            explain_paths(ui, panel, !candidates.is_empty());
        }
        let Some(chosen) = self.choose_course(ui, &candidates) else { return false };
        let request = FilmRequest {
            course: chosen.course.clone(),
            size: self.choose_size(ui, panel),
            samples: self.choose_samples(ui, panel),
            fps: self.choose_rate(ui),
            format: self.choose_format(ui),
        };
        if panel.view.time.play.is_some() && !request.format.has_sound() {
            widgets::hint(ui, "This format has no sound.");
        }
        let pictures = film::picture_count(chosen.last_tick, request.fps);
        let place = if platform::HAS_PATHS {
            format!("in {}", printable(&platform::full_path(&panel.workbench.shots.folder.join(".")).to_string_lossy()))
        } else {
            "to your downloads".into()
        };
        ui.separator();
        widgets::hint(ui, format!("{}, with the overlays that are on, saved {place}", counted(pictures, "picture")));
        let obstacle = obstacle(panel, &request, pictures);
        if let Some(words) = obstacle {
            ui.colored_label(theme::WARNING, words);
        }
        let start = |ui: &mut Ui| super::main_button(ui, panel, "Make the film", Request::Film(request));
        ui.add_enabled_ui(obstacle.is_none(), start).inner
    }

    fn choose_course<'a>(&mut self, ui: &mut Ui, candidates: &'a [Candidate]) -> Option<&'a Candidate> {
        let is_chosen = |candidate: &&Candidate| Some(&candidate.course) == self.course.as_ref();
        let chosen = candidates.iter().find(is_chosen).or(candidates.first())?;
        ui.horizontal(|ui| {
            let label = ui.label("Along");
            let list = ComboBox::from_id_salt("course").width(ui.available_width()).truncate();
            let list = list.selected_text(chosen.label()).show_ui(ui, |ui| {
                for candidate in candidates {
                    if ui.selectable_label(candidate.course == chosen.course, candidate.label()).clicked() {
                        self.course = Some(candidate.course.clone());
                    }
                }
            });
            list.response.labelled_by(label.id);
        });
        Some(chosen)
    }

    fn choose_size(&mut self, ui: &mut Ui, panel: &PanelContext) -> UVec2 {
        let size = self.size.get_or_insert(DEFAULT_SIZE);
        widgets::section(ui, "Size");
        size::fields(ui, panel, size);
        size::presets(ui, panel, size, &USUAL_SIZES);
        *size
    }

    fn choose_samples(&mut self, ui: &mut Ui, panel: &PanelContext) -> Samples {
        let shown = panel.view.display.quality.in_window(panel.workbench.canvas.gpu().is_software());
        let samples = self.samples.or(shown.msaa).unwrap_or_default();
        let mut is_smooth = samples == Samples::Four;
        if ui.checkbox(&mut is_smooth, "Antialiasing").changed() {
            self.samples = Some(if is_smooth { Samples::Four } else { Samples::One });
        }
        samples
    }

    fn choose_rate(&mut self, ui: &mut Ui) -> u32 {
        let fps = self.fps.get_or_insert(film::DEFAULT_FPS);
        widgets::section(ui, "Frame rate");
        ui.horizontal(|ui| {
            ui.add(DragValue::new(fps).range(1..=film::MOST_FPS).suffix(" a second"))
                .accessible_name("Pictures a second");
            widgets::choice(ui, fps, USUAL_RATES.map(|rate| (rate, rate.to_string())));
        });
        *fps
    }

    fn choose_format(&mut self, ui: &mut Ui) -> FilmFormat {
        widgets::section(ui, "Format");
        if !self.has_ffmpeg {
            let words = if platform::HAS_PATHS {
                "A folder of numbered PNGs. Install ffmpeg to get MP4, WebM and GIF as well."
            } else {
                "A zip of numbered PNGs. The desktop program also makes MP4, WebM and GIF."
            };
            ui.label(words);
            return FilmFormat::Pictures;
        }
        let format = self.format.get_or_insert(FilmFormat::Video(VideoContainer::Mp4));
        let videos = VideoContainer::ALL.map(|container| (FilmFormat::Video(container), container.name()));
        widgets::choice(ui, format, videos.into_iter().chain([(FilmFormat::Pictures, "PNGs")]));
        *format
    }
}

/// Why the film cannot be started now.
fn obstacle(panel: &PanelContext, request: &FilmRequest, pictures: usize) -> Option<&'static str> {
    if panel.workbench.window_tools.is_filming() {
        Some("Another film is still being made.")
    } else if request.course == FilmCourse::Path && panel.workbench.level.path_editor.is_recording() {
        Some("Stop recording first.")
    } else if !platform::HAS_PATHS && !FrameArchive::is_likely_to_hold(pictures, request.size) {
        Some("A browser cannot hold this much. Choose a smaller size or a lower frame rate.")
    } else {
        None
    }
}

fn explain_paths(ui: &mut Ui, panel: &PanelContext, has_animations: bool) {
    let how = |name: &str| {
        let action = actions::named(name);
        let keys = panel.keys_of(ui.ctx(), action);
        if keys.is_empty() { format!("choose \"{}\"", action.label) } else { format!("press {keys}") }
    };
    let words = format!(
        "There is no camera path yet. To make one, {} at each of two or more places, or {} to record while you fly or \
         walk. The Places tab has buttons for both.",
        how("add_keyframe"),
        how("record"),
    );
    ui.label(words);
    if has_animations {
        ui.label("Or film one of the level's own camera animations. To film a cutscene, play it first.");
    }
}
