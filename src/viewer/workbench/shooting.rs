//! Takes screenshots of what the workbench shows.

use super::Workbench;
use crate::viewer::request::ShotRequest;

impl Workbench {
    pub(super) fn shoot(&mut self, shot: ShotRequest) {
        let strips = self.with_frame_input(|canvas, viewport, input| canvas.shoot(viewport, input, shot));
        if let Some(strips) = strips.and_then(|strips| self.notices.accept(strips))
            && let Some(document) = &self.level.document
        {
            self.shots.add(strips, &document.entry.name, shot.to_clipboard);
        }
    }
}
