//! Where the camera has jumped from.

use glam::Vec2;

use crate::scene::Camera;
use crate::view::View;

const LONGEST: usize = 100;

#[derive(Clone, Copy, PartialEq)]
struct Stop {
    camera: Camera,
    plan: Option<f32>,
    pan: Vec2,
}

#[derive(Default)]
pub struct History {
    behind: Vec<Stop>,
    ahead: Vec<Stop>,
}

impl Stop {
    fn of(view: &View) -> Self {
        Self { camera: view.camera, plan: view.plan, pan: view.pan }
    }
}

impl History {
    pub fn leave(&mut self, view: &View) {
        self.ahead.clear();
        self.behind.push(Stop::of(view));
        self.behind.dedup();
        self.behind.drain(..self.behind.len().saturating_sub(LONGEST));
    }

    pub fn back(&mut self, view: &mut View) {
        travel(&mut self.behind, &mut self.ahead, view);
    }

    pub fn forward(&mut self, view: &mut View) {
        travel(&mut self.ahead, &mut self.behind, view);
    }
}

fn travel(from: &mut Vec<Stop>, onto: &mut Vec<Stop>, view: &mut View) {
    if let Some(Stop { camera, plan, pan }) = from.pop() {
        onto.push(Stop::of(view));
        (view.camera, view.plan, view.pan, view.jello) = (camera, plan, pan, None);
    }
}
