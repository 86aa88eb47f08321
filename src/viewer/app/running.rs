//! The open window: it takes winit's events, and runs a frame from input to pixels.

use std::sync::Arc;

use anyhow::Result;
use glam::Vec2;
use web_time::Instant;
use winit::event::WindowEvent;
use winit::window::{Fullscreen, Window};

use crate::render::Renderer;
use crate::viewer::mouse_look::MouseLook;
use crate::viewer::panels::Panels;
use crate::viewer::request::{Request, SteerRequest};
use crate::viewer::screen::Screen;
use crate::viewer::window_visibility::WindowVisibility;
use crate::viewer::workbench::{OpeningStage, Workbench};
use crate::viewer::{Launch, platform};

pub struct Running {
    pub workbench: Workbench,
    pub panels: Panels,
    pub input: egui_winit::State,
    pub mouse: MouseLook,
    title: String,
    /// The files of one drop come as an event each, and are gathered here until the next frame.
    dropped: Vec<std::path::PathBuf>,
    visibility: WindowVisibility,
    /// The screen is `None` from the loss of a device until the next one is open.
    pub screen: Option<Screen>,
    pub window: Arc<Window>,
}

impl Running {
    pub fn start(screen: Screen, ui: &egui::Context, launch: Launch) -> Self {
        let window = screen.window.clone();
        let largest_texture = screen.gpu.device.limits().max_texture_dimension_2d as usize;
        let panels = Panels::new(ui, screen.takes_drops());
        let mut workbench = Workbench::start(Renderer::new(screen.gpu.clone()), ui, launch);
        workbench.window = Some(window.clone());
        let scale = Some(window.scale_factor() as f32);
        Self {
            workbench,
            panels,
            input: egui_winit::State::new(
                ui.clone(),
                egui::ViewportId::ROOT,
                &window,
                scale,
                None,
                Some(largest_texture),
            ),
            mouse: MouseLook::default(),
            title: String::new(),
            dropped: Vec::new(),
            visibility: WindowVisibility::of(&window),
            screen: Some(screen),
            window,
        }
    }

    pub fn is_lost(&self) -> bool {
        self.screen.as_ref().is_some_and(|screen| screen.gpu.is_lost())
    }

    pub fn handle(&mut self, event: &WindowEvent) {
        if self.input.on_window_event(&self.window, event).repaint {
            self.window.request_redraw();
        }
        match event {
            WindowEvent::CursorMoved { position, .. } => {
                self.mouse.cursor_moved(Vec2::new(position.x as f32, position.y as f32));
            }
            WindowEvent::Focused(false) => {
                self.workbench.level.controller.fly.halt();
                self.mouse.set_active(&self.window, false, true);
            }
            WindowEvent::Occluded(is_occluded) => self.visibility.is_occluded = *is_occluded,
            WindowEvent::DroppedFile(path) => {
                self.dropped.push(path.clone());
                self.window.request_redraw();
            }
            _ => {}
        }
    }

    pub fn redraw(&mut self, ui: &egui::Context) -> Result<()> {
        // A hidden window draws nothing, and so asks for no further frame until it is exposed again.
        let Some(screen) = self.screen.as_mut().filter(|_| self.visibility.is_on_screen(&self.window)) else {
            return Ok(());
        };
        let started = Instant::now();
        let window = &self.window;
        let workbench = &mut self.workbench;
        if !self.dropped.is_empty() {
            workbench.apply(Request::OpenTogether(std::mem::take(&mut self.dropped)));
        }
        let mouse_motion = self.mouse.take();
        if self.mouse.is_active() && mouse_motion != Vec2::ZERO {
            workbench.apply(SteerRequest::Look(mouse_motion).into());
        }
        let mut input = with_one_touch_device(self.input.take_egui_input(window));
        let points = platform::surface_size(window).to_logical(egui_winit::pixels_per_point(ui, window).into());
        input.screen_rect = Some(egui::Rect::from_min_size(egui::Pos2::ZERO, egui::vec2(points.width, points.height)));
        let mut output = ui.run_ui(input, |ui| {
            ui.accesskit_node_builder(egui::accesskit_root_id(), |node| node.set_label(&*self.title));
            self.panels.show(ui, workbench);
        });
        platform::take_output(ui, &mut output.platform_output);
        self.input.handle_platform_output(window, std::mem::take(&mut output.platform_output));
        self.mouse.set_active(window, self.panels.is_looking(), workbench.store.settings().preferences.lock_pointer);

        let drew_scene = workbench.draw();
        screen.show(ui, output, workbench.canvas.target())?;
        if screen.gpu.is_lost() {
            window.request_redraw();
        } else {
            workbench.notices.accept(screen.gpu.check());
        }
        if drew_scene {
            workbench.canvas.frame_time = started.elapsed();
        }
        self.update_window();
        Ok(())
    }

    fn update_window(&mut self) {
        if std::mem::take(&mut self.workbench.wants_other_screen_size) {
            self.window.set_fullscreen(self.window.fullscreen().is_none().then_some(Fullscreen::Borderless(None)));
        }
        platform::ask_before_leaving(self.workbench.has_work_at_stake());
        platform::claim_editing_keys(self.workbench.editor().is_some());
        let title = self.workbench.title();
        // A page takes its cover away when it is given a title, which should not be before the level's picture.
        let level = &self.workbench.level;
        if title != self.title && (level.document.is_none() || level.opening == OpeningStage::Whole) {
            platform::show_title(&self.window, &title);
            self.title = title;
        }
    }
}

/// In a browser, winit gives each finger a device of its own, and egui sees a pinch only within one device.
fn with_one_touch_device(mut input: egui::RawInput) -> egui::RawInput {
    for event in &mut input.events {
        if let egui::Event::Touch { device_id, .. } = event {
            *device_id = egui::TouchDeviceId(0);
        }
    }
    input
}
