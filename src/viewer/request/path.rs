//! Requests that edit, open or save the camera path.

use std::path::PathBuf;

#[derive(Clone, Debug, PartialEq)]
pub enum PathRequest {
    Edit(PathEdit),
    Open(PathBuf),
    Save(PathBuf),
    /// Resumes editing an unsaved path, given the name that the settings keep it under.
    Resume(String),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PathEdit {
    AddKeyframe,
    /// Gives a keyframe the present camera.
    Replace(usize),
    Retime {
        index: usize,
        tick: u32,
    },
    Remove(usize),
    /// Starts or stops recording. A new recording continues from the end of the path.
    ToggleRecording,
    Clear,
}

impl PathEdit {
    /// The words for this edit in the "Undid …" and "Redid …" notices.
    pub fn title(self) -> String {
        match self {
            Self::AddKeyframe => "adding a keyframe".into(),
            Self::Replace(index) => format!("putting the camera into keyframe {}", index + 1),
            Self::Retime { index, .. } => format!("changing the time of keyframe {}", index + 1),
            Self::Remove(index) => format!("removing keyframe {}", index + 1),
            Self::ToggleRecording => "the recording".into(),
            Self::Clear => "clearing the path".into(),
        }
    }
}
