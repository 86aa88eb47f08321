//! The event loop. It sleeps until input, a finished job or a timer asks for a frame.

mod running;

use std::sync::Arc;

use anyhow::Result;
use glam::Vec2;
use web_time::Instant;
use winit::application::ApplicationHandler;
use winit::event::{DeviceEvent, DeviceId, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoopProxy};
use winit::window::{CursorGrabMode, Window, WindowId};

use self::running::Running;
use super::request::Request;
use super::screen::Screen;
use super::{Launch, platform};
use crate::render::Renderer;

/// An event that wakes the loop from outside.
#[allow(dead_code, reason = "a desktop and a page each send only some")]
pub enum Signal {
    RepaintAt(Instant),
    /// The screen has opened. It arrives as an event because a browser finds its adapter asynchronously.
    Screen(Result<Box<Screen>>),
    Ask(Request),
    Input(egui::Event),
    ScreenReader {
        is_listening: bool,
    },
    /// A frame that cannot wait for the display's next refresh.
    DrawNow,
    /// WebGL has lost its context.
    Suspend,
    /// WebGL has restored its context.
    Renew,
}

pub struct App {
    pub failure: Option<anyhow::Error>,
    ui: egui::Context,
    signals: EventLoopProxy<Signal>,
    launch: Option<Launch>,
    running: Option<Running>,
    /// The requests that came before there was a workbench.
    early_requests: Vec<Request>,
    repaint_at: Option<Instant>,
}

impl App {
    pub fn new(launch: Launch, signals: EventLoopProxy<Signal>) -> Self {
        let ui = egui::Context::default();
        platform::add_system_fonts(&ui);
        let repaints = signals.clone();
        ui.set_request_repaint_callback(move |request| {
            if let Some(when) = Instant::now().checked_add(request.delay) {
                let _ = repaints.send_event(Signal::RepaintAt(when));
            }
        });
        Self {
            failure: None,
            ui,
            signals,
            launch: Some(launch),
            running: None,
            early_requests: Vec::new(),
            repaint_at: None,
        }
    }

    fn fail(&mut self, event_loop: &ActiveEventLoop, error: anyhow::Error) {
        platform::report_failure(&error);
        self.failure = Some(error);
        event_loop.exit();
    }

    fn open_screen(&self, event_loop: &ActiveEventLoop, window: Arc<Window>) {
        let signals = self.signals.clone();
        let display = event_loop.owned_display_handle();
        platform::run_soon(async move {
            _ = signals.send_event(Signal::Screen(Screen::open(window, display).await.map(Box::new)));
        });
    }

    fn renew_screen(&mut self, event_loop: &ActiveEventLoop) {
        if let Some(running) = &mut self.running {
            running.screen = None;
            let window = running.window.clone();
            self.open_screen(event_loop, window);
        }
    }

    fn take_screen(&mut self, event_loop: &ActiveEventLoop, mut screen: Screen) {
        screen.window.request_redraw();
        if let Some(launch) = self.launch.take() {
            let running = self.running.insert(Running::start(screen, &self.ui, launch));
            platform::connect_screen_reader(&mut running.input, event_loop, &running.window, &self.signals);
            running.window.set_visible(true);
            for request in self.early_requests.drain(..) {
                running.workbench.apply(request);
            }
        } else if let Some(running) = &mut self.running {
            screen.upload_glyphs(&self.ui);
            running.panels.forget_textures();
            running.workbench.use_renderer(Renderer::new(screen.gpu.clone()));
            running.screen = Some(screen);
        }
    }

    fn redraw(&mut self, event_loop: &ActiveEventLoop) {
        let Some(running) = &mut self.running else { return };
        if running.is_lost() {
            return self.renew_screen(event_loop);
        }
        match running.redraw(&self.ui) {
            Ok(()) if running.workbench.wants_to_quit => event_loop.exit(),
            Ok(()) => {}
            Err(error) => self.fail(event_loop, error),
        }
    }
}

impl ApplicationHandler<Signal> for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.running.is_none() {
            // The window stays hidden until AccessKit is connected, which must come first.
            match event_loop.create_window(platform::window_attributes(event_loop).with_visible(false)) {
                Ok(window) => self.open_screen(event_loop, Arc::new(window)),
                Err(error) => self.fail(event_loop, anyhow::anyhow!("cannot open a window: {error}")),
            }
        }
    }

    fn user_event(&mut self, event_loop: &ActiveEventLoop, signal: Signal) {
        match (signal, &mut self.running) {
            (Signal::RepaintAt(when), _) => {
                self.repaint_at = Some(self.repaint_at.map_or(when, |planned| planned.min(when)));
            }
            (Signal::Screen(Ok(screen)), _) => self.take_screen(event_loop, *screen),
            (Signal::Screen(Err(error)), _) => self.fail(event_loop, error),
            (Signal::ScreenReader { is_listening: true }, _) => {
                self.ui.enable_accesskit();
                self.ui.request_repaint();
            }
            (Signal::ScreenReader { is_listening: false }, _) => self.ui.disable_accesskit(),
            (Signal::DrawNow, _) => self.redraw(event_loop),
            (Signal::Suspend, Some(running)) => running.screen = None,
            (Signal::Renew, _) => self.renew_screen(event_loop),
            (Signal::Ask(request), Some(running)) => running.workbench.apply(request),
            (Signal::Ask(request), None) => self.early_requests.push(request),
            (Signal::Input(event), Some(running)) => {
                running.input.egui_input_mut().events.push(event);
                self.ui.request_repaint();
            }
            (Signal::Suspend | Signal::Input(_), None) => {}
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(running) = &mut self.running else { return };
        match event {
            WindowEvent::Destroyed => event_loop.exit(),
            WindowEvent::CloseRequested => {
                running.workbench.apply(Request::Quit);
                if running.workbench.wants_to_quit {
                    event_loop.exit();
                }
            }
            WindowEvent::RedrawRequested => self.redraw(event_loop),
            event => running.handle(&event),
        }
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let DeviceEvent::MouseMotion { delta } = event
            && let Some(running) = &mut self.running
            && running.mouse.is_active()
        {
            if running.mouse.raw_motion(Vec2::new(delta.0 as f32, delta.1 as f32)) {
                let _ = running.window.set_cursor_grab(CursorGrabMode::None);
            }
            running.window.request_redraw();
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let Some(running) = &mut self.running else { return };
        if self.repaint_at.take_if(|when| *when <= Instant::now()).is_some() {
            running.window.request_redraw();
        }
        if running.workbench.store.save_at.is_some_and(|when| when <= Instant::now()) {
            running.workbench.save();
        }
        let wake = self.repaint_at.into_iter().chain(running.workbench.store.save_at).min();
        event_loop.set_control_flow(wake.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // The surface and the clipboard must go before the display connection does.
        if let Some(mut running) = self.running.take() {
            running.workbench.save();
            running.workbench.window_tools.stop_exports();
        }
    }
}
