//! Saves a film under a name that nothing has yet, which is how the window saves one.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::FilmRenderer;
use crate::export::frames::{FRAME_STEM, Frames};
use crate::export::video::VideoContainer;
use crate::support::paths::{folder_of, stem_of};
use crate::support::progress::Progress;
use crate::support::text::numbered;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FilmFormat {
    Video(VideoContainer),
    /// Numbered PNGs, which need no other program.
    Pictures,
}

impl FilmRenderer {
    /// Draws the whole film, and saves it beside `named_like`, with that file's stem. `identity` is the level's.
    /// Returns the video, or the folder of pictures.
    pub fn save(self, format: FilmFormat, named_like: &Path, identity: &str, progress: &Progress) -> Result<PathBuf> {
        match format {
            FilmFormat::Video(container) => {
                let file = named_like.with_extension(container.extension());
                let staged = self.film.as_video(container).stage(&file, self.pictures(progress))?;
                progress.proceed()?;
                staged.commit_under_free_name()
            }
            FilmFormat::Pictures => {
                let folder = create_new_folder(folder_of(named_like), &format!("{}-film", stem_of(named_like)))?;
                let written = Frames::prepare(&folder, FRAME_STEM.into(), identity)
                    .and_then(|frames| frames.write(self.pictures(progress)));
                if written.is_err() {
                    // This removes only an empty folder, and the error that matters is the film's.
                    let _ = std::fs::remove_dir(&folder);
                }
                written.map(|()| folder)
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
