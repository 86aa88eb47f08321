//! A film that the window is making. A desktop gives it a thread. A page, which has none and may not wait for the GPU,
//! draws one picture in each of its own frames.

use std::path::PathBuf;

use anyhow::Result;

use crate::export::frames::FrameArchive;
use crate::film::{Film, FilmFormat, FilmRenderer, SavedFilm};
use crate::import::Source;
use crate::render::{Gpu, Readback};
use crate::support::job::Job;
use crate::support::progress::Progress;
use crate::support::system;

pub struct FilmOrder {
    pub film: Film,
    pub format: FilmFormat,
    pub source: Source,
    /// The film goes beside this path, and gets its stem.
    pub named_like: PathBuf,
}

pub enum FilmJob {
    OnThread(Job<Result<SavedFilm>>),
    Stepwise(Box<StepwiseFilm>),
}

pub struct StepwiseFilm {
    renderer: FilmRenderer,
    in_flight: Option<Readback>,
    archive: FrameArchive,
    progress: Progress,
}

impl FilmJob {
    pub fn start(order: FilmOrder, gpu: &Gpu, ui: &egui::Context) -> Result<Self> {
        if !system::CAN_BLOCK {
            return Ok(Self::Stepwise(StepwiseFilm::start(order, gpu)?.into()));
        }
        let FilmOrder { film, format, source, named_like } = order;
        let (job, runner) = Job::with_runner();
        let gpu = gpu.clone();
        let ui = ui.clone();
        system::run_in_background(move || {
            runner.run(|progress| {
                let identity = source.identity(&film.world)?;
                FilmRenderer::new(film, gpu.sibling()?)?.save(format, &named_like, &identity, progress)
            });
            ui.request_repaint();
        });
        Ok(Self::OnThread(job))
    }

    pub fn progress(&self) -> &Progress {
        match self {
            Self::OnThread(job) => job.progress(),
            Self::Stepwise(film) => &film.progress,
        }
    }

    /// Moves the film in the slot on. Once it has ended, empties the slot and returns where it was saved.
    pub fn take_finished(slot: &mut Option<Self>, ui: &egui::Context) -> Option<Result<SavedFilm>> {
        let has_ended = match slot.as_mut()? {
            Self::OnThread(job) => Ok(job.is_finished()),
            Self::Stepwise(film) => {
                ui.request_repaint();
                film.step()
            }
        };
        let ended = slot.take_if(|_| !matches!(has_ended, Ok(false)))?;
        Some(has_ended.and_then(|_| match ended {
            Self::OnThread(job) => job.into_result(),
            Self::Stepwise(film) => film.archive.save().map(|path| SavedFilm { path, warnings: Vec::new() }),
        }))
    }

    /// Cancels the film, and waits until its files are gone.
    pub fn stop(self) {
        if let Self::OnThread(job) = self {
            job.stop();
        }
    }
}

impl StepwiseFilm {
    fn start(FilmOrder { film, named_like, .. }: FilmOrder, gpu: &Gpu) -> Result<Self> {
        let progress = Progress::default();
        progress.begin("filming", film.picture_count());
        let archive = FrameArchive::new(named_like.with_extension("zip"));
        Ok(Self { renderer: FilmRenderer::new(film, gpu.clone())?, in_flight: None, archive, progress })
    }

    /// Takes in the last picture if it has arrived, and starts the next. Returns whether the film is whole.
    fn step(&mut self) -> Result<bool> {
        self.progress.proceed()?;
        self.renderer.gpu().collect_garbage();
        self.renderer.gpu().check()?;
        if let Some(readback) = self.in_flight.take_if(|readback| readback.has_arrived()) {
            self.archive.add(&readback.into_picture()?)?;
            self.progress.step();
        }
        if self.in_flight.is_none() {
            self.in_flight = self.renderer.draw_next();
        }
        Ok(self.in_flight.is_none())
    }
}

#[cfg(test)]
mod tests {
    use std::io::Read;

    use super::*;
    use crate::support::progress::Cancelled;
    use crate::tests::kit::*;
    use crate::view::path::{CameraPath, Keyframe};

    fn half_a_turn() -> Film {
        let world = load(&sample());
        let mut path = CameraPath::default();
        for (tick, camera) in [(0, "--camera 80,18,80,0,0"), (6, "--camera 80,18,80,170,0")] {
            path.set(Keyframe::new(tick, view(&world, camera).camera));
        }
        Film { world, path, view: Default::default(), setup: None, fov: None, size: [64, 36].into(), fps: 30 }
    }

    fn film_stepwise(folder: &std::path::Path, cancels: bool) -> Result<PathBuf> {
        let order = FilmOrder {
            film: half_a_turn(),
            format: FilmFormat::Pictures,
            source: Source::BUILT_IN,
            named_like: folder.join("tour.png"),
        };
        let mut slot = Some(FilmJob::Stepwise(StepwiseFilm::start(order, &renderer().gpu)?.into()));
        loop {
            if let Some(ended) = FilmJob::take_finished(&mut slot, &egui::Context::default()) {
                return ended.map(|saved| saved.path);
            }
            if cancels {
                slot.as_ref().unwrap().progress().cancel();
            }
        }
    }

    #[test]
    fn a_page_gets_the_same_pictures_in_a_zip_or_cancels_and_gets_nothing() {
        let folder = tempfile::tempdir().unwrap();
        assert!(film_stepwise(folder.path(), true).unwrap_err().is::<Cancelled>());
        assert!(entries(folder.path()).is_empty());

        let saved = film_stepwise(folder.path(), false).unwrap();
        let mut zip = zip::ZipArchive::new(std::fs::File::open(saved).unwrap()).unwrap();
        assert_eq!(zip.len(), 4);
        let progress = Progress::default();
        let expected = FilmRenderer::new(half_a_turn(), Gpu::headless().unwrap()).unwrap().pictures(&progress);
        for (picture, number) in expected.zip(1..) {
            let mut png = Vec::new();
            zip.by_name(&format!("frame-{number:05}.png")).unwrap().read_to_end(&mut png).unwrap();
            assert_eq!(image::load_from_memory(&png).unwrap().into_rgba8(), picture.unwrap());
        }
    }
}
