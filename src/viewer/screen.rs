//! The window's surface, and egui's painter on it.

use std::sync::Arc;

use anyhow::{Context, Result};
use egui_wgpu::ScreenDescriptor;
use wgpu::CurrentSurfaceTexture as Acquired;
use winit::event_loop::OwnedDisplayHandle;
use winit::raw_window_handle::{HasWindowHandle, RawWindowHandle};
use winit::window::Window;

use super::platform;
use super::present::Presenter;
use crate::render::{Gpu, RenderTarget};

pub struct Screen {
    pub window: Arc<Window>,
    pub gpu: Gpu,
    instance: wgpu::Instance,
    surface: wgpu::Surface<'static>,
    configuration: wgpu::SurfaceConfiguration,
    is_configured: bool,
    painter: egui_wgpu::Renderer,
}

fn painter_on(gpu: &Gpu, format: wgpu::TextureFormat) -> egui_wgpu::Renderer {
    let mut painter = egui_wgpu::Renderer::new(&gpu.device, format, Default::default());
    painter.callback_resources.insert(Presenter::new(gpu, format));
    painter
}

impl Screen {
    /// Tries one backend after another, and reports why the first failed.
    pub async fn open(window: Arc<Window>, display: OwnedDisplayHandle) -> Result<Self> {
        let mut first_failure = None;
        for backends in Gpu::backends() {
            let descriptor = wgpu::InstanceDescriptor::new_with_display_handle_from_env(Box::new(display.clone()));
            let instance =
                wgpu::util::new_instance_with_webgpu_detection(wgpu::InstanceDescriptor { backends, ..descriptor })
                    .await;
            match Self::open_on(instance, window.clone()).await {
                Ok(screen) => return Ok(screen),
                Err(error) => first_failure = first_failure.or(Some(error)),
            }
        }
        Err(first_failure.context("no graphics backend is allowed")?)
    }

    async fn open_on(instance: wgpu::Instance, window: Arc<Window>) -> Result<Self> {
        // Without any driver the surface fails first. Its error is held back, since the adapter's says what to install.
        let surface = instance.create_surface(window.clone());
        let gpu = Gpu::new(&instance, surface.as_ref().ok()).await?;
        let surface = surface.context("cannot draw into the window")?;

        let mut configuration =
            surface.get_default_config(&gpu.adapter, 1, 1).context("the adapter cannot draw into the window")?;
        // An sRGB surface would wash the picture out.
        let plain = [wgpu::TextureFormat::Bgra8Unorm, wgpu::TextureFormat::Rgba8Unorm];
        let offered = surface.get_capabilities(&gpu.adapter).formats;
        configuration.format =
            offered.into_iter().find(|format| plain.contains(format)).unwrap_or(configuration.format);
        configuration.present_mode = wgpu::PresentMode::AutoVsync;

        let painter = painter_on(&gpu, configuration.format);
        surface.configure(&gpu.device, &configuration);
        gpu.check()?;
        Ok(Self { window, gpu, instance, surface, configuration, is_configured: false, painter })
    }

    /// Whether files can be dropped on the window. winit reports none on Wayland.
    pub fn takes_drops(&self) -> bool {
        !self.window.window_handle().is_ok_and(|handle| matches!(handle.as_raw(), RawWindowHandle::Wayland(_)))
    }

    /// Uploads the font atlas. A screen that replaces a lost one needs this, since egui sends its glyphs only once.
    pub fn upload_glyphs(&mut self, ui: &egui::Context) {
        let glyphs = egui::epaint::ImageDelta::full(ui.fonts(|fonts| fonts.image()), egui::TextureOptions::LINEAR);
        self.painter.update_texture(&self.gpu.device, &self.gpu.queue, egui::TextureId::default(), &glyphs);
    }

    pub fn show(
        &mut self,
        ui: &egui::Context,
        mut output: egui::FullOutput,
        world: Option<&RenderTarget>,
    ) -> Result<()> {
        let Gpu { device, queue, .. } = &self.gpu.clone();
        if let Some((presenter, target)) = self.painter.callback_resources.get_mut::<Presenter>().zip(world) {
            presenter.bind(&self.gpu, target);
        }
        for (id, deltas) in output.textures_delta.set.drain() {
            for delta in &deltas {
                self.painter.update_texture(device, queue, id, delta);
            }
        }
        let freed: Vec<_> = output.textures_delta.free.drain().collect();
        if let Some(frame) = self.acquire()? {
            let shapes = ui.tessellate(output.shapes, output.pixels_per_point);
            self.paint(&frame.texture.create_view(&Default::default()), &shapes, output.pixels_per_point);
            self.window.pre_present_notify();
            queue.present(frame);
        }
        for id in &freed {
            self.painter.free_texture(id);
        }
        Ok(())
    }

    fn acquire(&mut self) -> Result<Option<wgpu::SurfaceTexture>> {
        let size = platform::surface_size(&self.window);
        let limit = self.gpu.device.limits().max_texture_dimension_2d;
        let size = [size.width, size.height].map(|side| side.clamp(1, limit));
        if !self.is_configured || size != [self.configuration.width, self.configuration.height] {
            self.configuration.width = size[0];
            self.configuration.height = size[1];
            self.surface.configure(&self.gpu.device, &self.configuration);
            self.is_configured = true;
        }
        match self.surface.get_current_texture() {
            Acquired::Success(frame) => return Ok(Some(frame)),
            Acquired::Suboptimal(frame) => {
                self.is_configured = false;
                return Ok(Some(frame));
            }
            Acquired::Occluded | Acquired::Validation => return Ok(None),
            Acquired::Timeout => {}
            Acquired::Outdated => self.is_configured = false,
            Acquired::Lost => {
                self.surface = self
                    .instance
                    .create_surface(self.window.clone())
                    .context("cannot draw into the window any more")?;
                self.is_configured = false;
            }
        }
        self.window.request_redraw();
        Ok(None)
    }

    fn paint(&mut self, view: &wgpu::TextureView, shapes: &[egui::ClippedPrimitive], pixels_per_point: f32) {
        let screen = ScreenDescriptor {
            size_in_pixels: [self.configuration.width, self.configuration.height],
            pixels_per_point,
        };
        let mut encoder = self.gpu.encoder("panels");
        let uploads = self.painter.update_buffers(&self.gpu.device, &self.gpu.queue, &mut encoder, shapes, &screen);
        let ops = wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color::BLACK), store: wgpu::StoreOp::Store };
        let pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("panels"),
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view,
                depth_slice: None,
                resolve_target: None,
                ops,
            })],
            ..Default::default()
        });
        self.painter.render(&mut pass.forget_lifetime(), shapes, &screen);
        self.gpu.queue.submit(uploads.into_iter().chain([encoder.finish()]));
    }
}
