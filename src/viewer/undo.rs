//! What has been done to the camera path, the bookmarks and the keys, so that it can be taken back.

use super::path_editor::CameraPathEditor;
use super::store::Edit;
use crate::view::path::CameraPath;

const MOST_STEPS: usize = 200;

#[derive(Default)]
pub struct UndoHistory {
    done: Vec<UndoStep>,
    undone: Vec<UndoStep>,
    /// How many of the done steps, and of the undone ones, came after the last edit of the level.
    recent: [usize; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UndoDirection {
    Undo,
    Redo,
}

pub struct UndoStep {
    /// The words for the step in a notice, such as "clearing the path".
    pub title: String,
    pub restores: Restore,
}

pub enum Restore {
    Settings(Vec<Edit>),
    /// A level's camera path as it was before an edit.
    Path {
        level: String,
        path: CameraPath,
    },
    /// A level's path editor as it was before another path replaced it.
    Editor {
        level: String,
        path_editor: Box<CameraPathEditor>,
    },
}

impl UndoStep {
    /// Whether the step can be undone or redone now. A step of a camera path waits until its level is open again.
    fn applies_to(&self, open_level: Option<&str>) -> bool {
        match &self.restores {
            Restore::Settings(_) => true,
            Restore::Path { level, .. } | Restore::Editor { level, .. } => Some(level.as_str()) == open_level,
        }
    }
}

impl UndoHistory {
    pub fn record(&mut self, step: UndoStep) {
        self.undone.clear();
        self.done.push(step);
        self.recent = [self.recent[0] + 1, 0];
        if self.done.len() > MOST_STEPS {
            self.done.remove(0);
        }
    }

    /// Makes the level's own history the one that Edit mode retraces next.
    pub fn give_way(&mut self) {
        self.recent = [0; 2];
    }

    /// Whether the next step in this direction is newer than the level's edits.
    pub fn comes_first(&self, direction: UndoDirection) -> bool {
        self.recent[direction as usize] > 0
    }

    pub fn has(&self, direction: UndoDirection, open_level: Option<&str>) -> bool {
        let steps = if direction == UndoDirection::Undo { &self.done } else { &self.undone };
        steps.iter().any(|step| step.applies_to(open_level))
    }

    /// Undoes or redoes one step, and returns its title. `exchange` restores what it is given, and returns
    /// what it replaced.
    pub fn go(
        &mut self,
        direction: UndoDirection,
        open_level: Option<&str>,
        exchange: impl FnOnce(Restore) -> Restore,
    ) -> Option<String> {
        let (from, to) = match direction {
            UndoDirection::Undo => (&mut self.done, &mut self.undone),
            UndoDirection::Redo => (&mut self.undone, &mut self.done),
        };
        let UndoStep { title, restores } = from.remove(from.iter().rposition(|step| step.applies_to(open_level))?);
        to.push(UndoStep { title: title.clone(), restores: exchange(restores) });
        if self.comes_first(direction) {
            self.recent[direction as usize] -= 1;
            self.recent[1 - direction as usize] += 1;
        }
        Some(title)
    }
}
