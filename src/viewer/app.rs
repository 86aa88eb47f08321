//! The event loop. It sleeps until input, a finished job or a timer asks for a frame.

use std::time::Instant;

use anyhow::Result;
use glam::Vec2;
use winit::application::ApplicationHandler;
use winit::event::{DeviceEvent, DeviceId, KeyEvent, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::keyboard::{KeyCode, PhysicalKey};
use winit::window::{CursorGrabMode, WindowId};

use super::mouse_look::MouseLook;
use super::panels::Panels;
use super::presence::Presence;
use super::request::Request;
use super::screen::Screen;
use super::workbench::Workbench;
use super::{Launch, NoDisplay, actions};
use crate::render::Renderer;
use crate::support::text::printable;

struct RepaintAt(Instant);

struct App {
    ui: egui::Context,
    launch: Option<Launch>,
    running: Option<Running>,
    repaint_at: Option<Instant>,
    failure: Option<anyhow::Error>,
}

struct Running {
    workbench: Workbench,
    panels: Panels,
    input: egui_winit::State,
    mouse: MouseLook,
    title: String,
    presence: Presence,
    screen: Screen,
}

/// Returns when the window is closed.
pub fn run(launch: Launch) -> Result<()> {
    let event_loop = EventLoop::<RepaintAt>::with_user_event().build().map_err(|error| {
        // winit starts its message with the place in its own source.
        let message = error.to_string();
        NoDisplay(message.rsplit_once(": ").map_or(&*message, |(_, cause)| cause).trim_end_matches('.').into())
    })?;
    let (ui, proxy) = (egui::Context::default(), event_loop.create_proxy());
    ui.set_request_repaint_callback(move |request| {
        if let Some(when) = Instant::now().checked_add(request.delay) {
            let _ = proxy.send_event(RepaintAt(when));
        }
    });
    let mut app = App { ui, launch: Some(launch), running: None, repaint_at: None, failure: None };
    event_loop.run_app(&mut app)?;
    app.failure.map_or(Ok(()), Err)
}

impl App {
    fn fail(&mut self, event_loop: &ActiveEventLoop, error: anyhow::Error) {
        self.failure = Some(error);
        event_loop.exit();
    }
}

impl ApplicationHandler<RepaintAt> for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        match self.launch.take().map(|launch| Running::start(event_loop, &self.ui, launch)) {
            Some(Ok(running)) => self.running = Some(running),
            Some(Err(error)) => self.fail(event_loop, error),
            None => {}
        }
    }

    fn user_event(&mut self, _: &ActiveEventLoop, RepaintAt(when): RepaintAt) {
        self.repaint_at = Some(self.repaint_at.map_or(when, |planned| planned.min(when)));
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(running) = &mut self.running else { return };
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => event_loop.exit(),
            WindowEvent::RedrawRequested => match running.redraw(&self.ui) {
                Ok(()) if running.workbench.wants_to_quit => event_loop.exit(),
                Ok(()) => {}
                Err(error) => self.fail(event_loop, error),
            },
            event => running.handle(&self.ui, &event),
        }
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let (Some(running), DeviceEvent::MouseMotion { delta }) =
            (self.running.as_mut().filter(|running| running.mouse.is_active()), event)
        {
            if running.mouse.raw_motion(Vec2::new(delta.0 as f32, delta.1 as f32)) {
                let _ = running.screen.window.set_cursor_grab(CursorGrabMode::None);
            }
            running.screen.window.request_redraw();
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let Some(running) = &mut self.running else { return };
        if self.repaint_at.take_if(|when| *when <= Instant::now()).is_some() {
            running.screen.window.request_redraw();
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
            running.workbench.tools.stop();
        }
    }
}

impl Running {
    fn start(event_loop: &ActiveEventLoop, ui: &egui::Context, launch: Launch) -> Result<Self> {
        let screen = Screen::open(event_loop)?;
        let (window, largest_texture) = (&screen.window, screen.gpu.device.limits().max_texture_dimension_2d as usize);
        Ok(Self {
            workbench: Workbench::start(Renderer::new(screen.gpu.clone()), ui, launch),
            panels: Panels::new(ui, screen.takes_drops()),
            input: egui_winit::State::new(
                ui.clone(),
                egui::ViewportId::ROOT,
                window,
                Some(window.scale_factor() as f32),
                None,
                Some(largest_texture),
            ),
            mouse: MouseLook::default(),
            title: String::new(),
            presence: Presence::of(window),
            screen,
        })
    }

    fn handle(&mut self, ui: &egui::Context, event: &WindowEvent) {
        if self.input.on_window_event(&self.screen.window, event).repaint {
            self.screen.window.request_redraw();
        }
        match event {
            WindowEvent::KeyboardInput {
                event: KeyEvent { physical_key: PhysicalKey::Code(key), state, repeat, .. },
                is_synthetic,
                ..
            } => {
                // A release always counts, or the key would stick.
                if !state.is_pressed() {
                    actions::control_for(*key)
                        .into_iter()
                        .for_each(|control| self.workbench.controller.pilot.release(control));
                } else if !repeat && !is_synthetic {
                    self.key_pressed(*key, ui.text_edit_focused());
                }
            }
            WindowEvent::CursorMoved { position, .. } => {
                self.mouse.cursor_moved(Vec2::new(position.x as f32, position.y as f32))
            }
            WindowEvent::Focused(false) => {
                self.workbench.controller.pilot.halt();
                self.mouse.set_active(&self.screen.window, false);
            }
            WindowEvent::Occluded(is_occluded) => self.presence.is_occluded = *is_occluded,
            WindowEvent::DroppedFile(path) => self.workbench.apply(Request::Open(path.clone())),
            _ => {}
        }
    }

    fn key_pressed(&mut self, key: KeyCode, is_typing: bool) {
        if let Some(request) = actions::request_for(key, is_typing) {
            self.workbench.apply(request);
        } else if let Some(control) = actions::control_for(key).filter(|_| !is_typing) {
            self.workbench.controller.pilot.press(control);
        }
    }

    fn redraw(&mut self, ui: &egui::Context) -> Result<()> {
        // Nothing then asks for another frame, until the window is exposed again.
        if !self.presence.is_on_screen(&self.screen.window) {
            return Ok(());
        }
        if self.screen.gpu.is_lost() {
            self.screen.renew(ui)?;
            self.panels.forget_textures();
            self.workbench.use_renderer(Renderer::new(self.screen.gpu.clone()));
        }
        let (started, window) = (Instant::now(), self.screen.window.clone());
        let mouse_motion = self.mouse.take();
        if self.mouse.is_active() && mouse_motion != Vec2::ZERO {
            self.workbench.apply(Request::Look(mouse_motion));
        }
        let mut output = ui.run_ui(self.input.take_egui_input(&window), |ui| self.panels.show(ui, &mut self.workbench));
        self.input.handle_platform_output(&window, std::mem::take(&mut output.platform_output));
        self.mouse.set_active(&window, self.panels.is_looking());
        let drew_scene = self.workbench.draw();
        self.screen.show(ui, output, self.workbench.canvas.target())?;
        if self.screen.gpu.is_lost() {
            window.request_redraw();
        } else {
            self.workbench.notices.accept(self.screen.gpu.check());
        }
        if drew_scene {
            self.workbench.canvas.frame_time = started.elapsed();
        }
        let title = self
            .workbench
            .document
            .as_ref()
            .map_or("gunkview".into(), |open| format!("{} - gunkview", printable(&open.entry.name)));
        if title != self.title {
            window.set_title(&title);
            self.title = title;
        }
        Ok(())
    }
}
