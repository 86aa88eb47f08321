//! Makes a film's video, and saves a film under a name that nothing has yet, which is how the window saves one.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::{Film, FilmRenderer};
use crate::export::frames::{FRAME_STEM, Frames};
use crate::export::video::{Video, VideoContainer};
use crate::support::paths::{folder_of, stem_of};
use crate::support::progress::Progress;
use crate::support::staged::StagedFile;
use crate::support::text::numbered;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FilmFormat {
    Video(VideoContainer),
    /// Numbered PNGs, which need no other program.
    Pictures,
}

#[derive(Debug)]
pub struct SavedFilm {
    /// The video, or the folder of pictures.
    pub path: PathBuf,
    pub warnings: Vec<String>,
}

impl FilmFormat {
    pub fn has_sound(self) -> bool {
        matches!(self, Self::Video(container) if container.has_sound())
    }
}

impl FilmRenderer {
    /// Mixes, draws and encodes the whole film. Also returns a warning for each sound that is left out.
    pub fn stage_video(
        self,
        container: VideoContainer,
        output: &Path,
        progress: &Progress,
    ) -> Result<(StagedFile, Vec<String>)> {
        let Film { size, fps, ref view, .. } = self.film;
        let mixed = (self.film.has_sound() && container.has_sound()).then(|| self.film.mix_track(output, progress));
        let (track, warnings) = mixed.transpose()?.unzip();
        let video = Video { container, size, fps, is_transparent: view.display.is_transparent, track };
        Ok((video.stage(output, self.pictures(progress))?, warnings.unwrap_or_default()))
    }

    /// Draws the whole film, and saves it beside `named_like`, with that file's stem. `identity` is the level's.
    pub fn save(self, format: FilmFormat, named_like: &Path, identity: &str, progress: &Progress) -> Result<SavedFilm> {
        match format {
            FilmFormat::Video(container) => {
                let file = named_like.with_extension(container.extension());
                let (staged, warnings) = self.stage_video(container, &file, progress)?;
                progress.proceed()?;
                Ok(SavedFilm { path: staged.commit_under_free_name()?, warnings })
            }
            FilmFormat::Pictures => {
                let folder = create_new_folder(folder_of(named_like), &format!("{}-film", stem_of(named_like)))?;
                let written = Frames::prepare(&folder, FRAME_STEM.into(), identity)
                    .and_then(|frames| frames.write(self.pictures(progress)));
                if written.is_err() {
                    // This removes only an empty folder, and the error that matters is the film's.
                    let _ = std::fs::remove_dir(&folder);
                }
                written.map(|()| SavedFilm { path: folder, warnings: Vec::new() })
            }
        }
    }
}

/// Creates a folder of this name or, while that exists, `name-2`, `name-3` and so on.
fn create_new_folder(parent: &Path, name: &str) -> Result<PathBuf> {
    let create = |name: String| {
        let folder = parent.join(name);
        match std::fs::create_dir(&folder) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => None,
            created => Some(created.map(|()| folder)),
        }
    };
    std::fs::create_dir_all(parent)
        .and_then(|()| numbered(name, '-').find_map(create).expect("a folder has fewer files than there are numbers"))
        .with_context(|| format!("cannot write into {}", parent.display()))
}
