//! What has been done to the camera path, the bookmarks and the keys, so that it can be taken back.

use super::reel::Reel;
use super::store::Edit;
use crate::view::path::CameraPath;

const MOST_STEPS: usize = 200;

#[derive(Default)]
pub struct History {
    done: Vec<Step>,
    undone: Vec<Step>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Undo,
    Redo,
}

pub struct Step {
    /// `clearing the path`.
    pub title: String,
    pub restores: Restore,
}

pub enum Restore {
    Settings(Vec<Edit>),
    /// As it was before an edit.
    Path {
        level: String,
        path: CameraPath,
    },
    /// The one that another path took the place of.
    Reel {
        level: String,
        reel: Box<Reel>,
    },
}

impl Step {
    /// The steps of a path wait until its level is open again.
    fn applies_to(&self, open_level: Option<&str>) -> bool {
        match &self.restores {
            Restore::Settings(_) => true,
            Restore::Path { level, .. } | Restore::Reel { level, .. } => Some(level.as_str()) == open_level,
        }
    }
}

impl History {
    pub fn record(&mut self, step: Step) {
        self.undone.clear();
        self.done.push(step);
        if self.done.len() > MOST_STEPS {
            self.done.remove(0);
        }
    }

    /// A drag is many changes under one title, and is taken back as one.
    pub fn record_part(&mut self, step: Step, open_level: Option<&str>) {
        let continues = self.done.last().is_some_and(|last| last.title == step.title && last.applies_to(open_level));
        if !continues || !self.undone.is_empty() {
            self.record(step);
        }
    }

    pub fn has(&self, direction: Direction, open_level: Option<&str>) -> bool {
        let steps = if direction == Direction::Undo { &self.done } else { &self.undone };
        steps.iter().any(|step| step.applies_to(open_level))
    }

    /// `exchange` restores what it is given, and returns what was there. Returns the step's title.
    pub fn go(
        &mut self,
        direction: Direction,
        open_level: Option<&str>,
        exchange: impl FnOnce(Restore) -> Restore,
    ) -> Option<String> {
        let (from, to) = match direction {
            Direction::Undo => (&mut self.done, &mut self.undone),
            Direction::Redo => (&mut self.undone, &mut self.done),
        };
        let Step { title, restores } = from.remove(from.iter().rposition(|step| step.applies_to(open_level))?);
        to.push(Step { title: title.clone(), restores: exchange(restores) });
        Some(title)
    }
}
