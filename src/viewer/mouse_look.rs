//! Turns a right-drag into motion, whatever the platform reports.

use glam::Vec2;
use winit::window::{CursorGrabMode, Window};

/// Virtual machines and remote desktops report positions as raw motion. No hand moves this far in one event.
const LONGEST_RAW_MOTION: f32 = 250.0;

#[derive(Default)]
pub struct MouseLook {
    cursor: Option<Vec2>,
    is_grabbing: bool,
    drag: DragMotion,
}

/// The motion that has not been taken yet, as the device and as the cursor report it.
#[derive(Default)]
struct DragMotion {
    raw: Vec2,
    by_cursor: Vec2,
    has_raw: bool,
    raw_is_absolute: bool,
}

impl MouseLook {
    pub fn is_active(&self) -> bool {
        self.is_grabbing
    }

    pub fn set_active(&mut self, window: &Window, active: bool, may_lock: bool) {
        if active == self.is_grabbing {
            return;
        }
        self.is_grabbing = active;
        // Without a lock the cursor moves freely, so its positions are used instead of raw motion.
        self.drag = DragMotion { raw_is_absolute: !may_lock, ..DragMotion::default() };
        window.set_cursor_visible(!active);
        // X11 cannot lock and macOS cannot confine. Looking works without either, until the cursor leaves.
        let modes: &[_] = if active && may_lock {
            &[CursorGrabMode::Locked, CursorGrabMode::Confined]
        } else {
            &[CursorGrabMode::None]
        };
        for &mode in modes {
            if window.set_cursor_grab(mode).is_ok() {
                break;
            }
        }
    }

    pub fn cursor_moved(&mut self, position: Vec2) {
        if let Some(previous) = self.cursor {
            self.drag.by_cursor += position - previous;
        }
        self.cursor = Some(position);
    }

    /// Returns true when raw motion first proves useless. The cursor must then be free to move.
    pub fn raw_motion(&mut self, delta: Vec2) -> bool {
        let proves_absolute =
            !self.drag.raw_is_absolute && delta.min_element() >= 0.0 && delta.length() > LONGEST_RAW_MOTION;
        self.drag.raw_is_absolute |= proves_absolute;
        self.drag.has_raw = true;
        self.drag.raw += delta;
        proves_absolute
    }

    /// Returns the motion since the last call, in pixels.
    pub fn take(&mut self) -> Vec2 {
        let raw = std::mem::take(&mut self.drag.raw);
        let by_cursor = std::mem::take(&mut self.drag.by_cursor);
        if self.drag.has_raw && !self.drag.raw_is_absolute { raw } else { by_cursor }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn absolute_raw_motion_gives_way_to_the_cursor() {
        let mut look = MouseLook::default();
        look.raw_motion(Vec2::new(3.0, -2.0));
        assert_eq!(look.take(), Vec2::new(3.0, -2.0));
        for x in [800.0, 805.0] {
            look.raw_motion(Vec2::new(x, 400.0));
            look.cursor_moved(Vec2::new(x, 400.0));
        }
        assert_eq!(look.take(), Vec2::new(5.0, 0.0));
    }
}
