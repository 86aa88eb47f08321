//! The exposure, and the screenshots and films that are made from the window.

mod films;
mod shots;

use super::*;

impl Window {
    /// Opens a dialog through the palette, which every size of window has.
    fn run_command(&mut self, label: &str) -> &mut Self {
        self.press(Modifiers { ctrl: true, ..Modifiers::COMMAND }, Key::P);
        self.send([Event::Text(label.into())], Modifiers::NONE).tap(Key::Enter)
    }

    #[track_caller]
    fn assert_on_screen(&self, labels: &[&str]) {
        let screen = self.harness.ctx.content_rect();
        for label in labels {
            let rect = self.harness.get_by_label(label).rect();
            assert!(screen.contains_rect(rect), "{label} is at {rect} in {screen}");
        }
    }
}

#[test]
fn the_slider_sets_the_exposure_and_a_button_takes_it_back() {
    let folder = sample_folder();
    let mut window = Window::open(&folder, "--camera 80,18,80,180,0");
    window.click("Display");
    for size in WIDE_AND_NARROW {
        let plain = window.resize(size).picture();
        window.harness.get_by_label("Exposure in stops").scroll_to_me();
        window.harness.run_steps(8);
        let rail = window.harness.get_by_label("Exposure in stops").rect();
        window.drag([rail.center(), rail.right_center()], PointerButton::Primary, Modifiers::NONE);
        assert!(window.workbench().shareable().contains("--exposure 4"), "at {size:?}");
        assert_ne!(window.picture(), plain);
        assert!(!window.click("Reset the exposure").workbench().shareable().contains("--exposure"));
        assert_eq!(window.picture(), plain);
    }
}
