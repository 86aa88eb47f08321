//! The places that the camera has jumped from, for going back and forward.

use glam::Vec2;

use crate::scene::Camera;
use crate::view::View;

const MOST_ENTRIES: usize = 100;

#[derive(Clone, Copy, PartialEq)]
struct VisitedCamera {
    camera: Camera,
    plan: Option<f32>,
    pan: Vec2,
}

#[derive(Default)]
pub struct CameraHistory {
    behind: Vec<VisitedCamera>,
    ahead: Vec<VisitedCamera>,
}

impl VisitedCamera {
    fn of(view: &View) -> Self {
        Self { camera: view.camera, plan: view.lens.plan, pan: view.lens.pan }
    }
}

impl CameraHistory {
    pub fn leave(&mut self, view: &View) {
        self.ahead.clear();
        self.behind.push(VisitedCamera::of(view));
        self.behind.dedup();
        self.behind.drain(..self.behind.len().saturating_sub(MOST_ENTRIES));
    }

    pub fn back(&mut self, view: &mut View) {
        travel(&mut self.behind, &mut self.ahead, view);
    }

    pub fn forward(&mut self, view: &mut View) {
        travel(&mut self.ahead, &mut self.behind, view);
    }
}

fn travel(from: &mut Vec<VisitedCamera>, onto: &mut Vec<VisitedCamera>, view: &mut View) {
    if let Some(VisitedCamera { camera, plan, pan }) = from.pop() {
        onto.push(VisitedCamera::of(view));
        view.camera = camera;
        view.lens.plan = plan;
        view.lens.pan = pan;
        view.display.jello = None;
    }
}
