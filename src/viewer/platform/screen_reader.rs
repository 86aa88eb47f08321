//! Connects a desktop's screen reader, through AccessKit. egui describes its controls only while one listens.

use egui_winit::accesskit_winit::{Event, WindowEvent};
use winit::event_loop::{ActiveEventLoop, EventLoopProxy};
use winit::window::Window;

use crate::viewer::app::Signal;

/// The window must not have been shown yet. On Linux without D-Bus, no screen reader ever answers.
pub fn connect_screen_reader(
    input: &mut egui_winit::State,
    event_loop: &ActiveEventLoop,
    window: &Window,
    signals: &EventLoopProxy<Signal>,
) {
    input.init_accesskit(event_loop, window, signals.clone());
}

impl From<Event> for Signal {
    fn from(event: Event) -> Self {
        match event.window_event {
            WindowEvent::InitialTreeRequested => Self::ScreenReader { is_listening: true },
            WindowEvent::AccessibilityDeactivated => Self::ScreenReader { is_listening: false },
            WindowEvent::ActionRequested(request) => Self::Input(egui::Event::AccessKitActionRequest(request)),
        }
    }
}
