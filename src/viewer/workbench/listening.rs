//! Keeps the sound in step with what the picture shows.

use web_time::Instant;

use super::Workbench;
use crate::viewer::audio::Hearing;

impl Workbench {
    /// The instant at which the level's time was what the picture shows.
    pub fn clock_read_at(&self) -> Instant {
        self.level.clock.last_reading()
    }

    pub(super) fn follow_with_sound(&mut self) {
        let speed = self.time_scale();
        let level = &self.level;
        let hearing = level.document.as_ref().filter(|_| self.is_time_running()).map(|document| Hearing {
            world: document.world(),
            simulation: level.controller.recorded_simulation().unwrap_or(&document.simulation),
            camera: &level.view.camera,
            read_at: self.clock_read_at(),
            fraction: level.clock.fraction(),
            speed,
        });
        let was_on = self.audio.is_on();
        self.audio.follow(hearing, &self.ui, &mut self.notices);
        if self.audio.is_on() != was_on {
            // The panels were painted before the switch moved.
            self.ui.request_repaint();
        }
    }
}
