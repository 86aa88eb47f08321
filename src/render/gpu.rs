//! Opening a graphics device, and collecting its errors.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Context, Result, anyhow, bail};

use super::bindings::Bindings;
use crate::support::system;

/// The format is not sRGB, because the game filters and blends the stored values.
pub const COLOUR_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

#[derive(Clone)]
pub struct Gpu {
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub(super) bindings: Arc<Bindings>,
    health: Arc<Health>,
}

#[derive(Default)]
struct Health {
    /// The first error since the last check.
    error: Mutex<Option<String>>,
    is_lost: AtomicBool,
}

impl Gpu {
    /// The sets of backends to try in turn: all together, then each alone, since a driver can be present but broken.
    pub fn backends() -> impl Iterator<Item = wgpu::Backends> {
        let allowed = wgpu::Backends::all().with_env() & wgpu::Instance::enabled_backend_features();
        [allowed].into_iter().chain(allowed.iter().filter(move |&one| one != allowed))
    }

    /// Opens a device that draws into no window.
    pub fn headless() -> Result<Self> {
        let attempt = |backends| {
            let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
                backends,
                ..wgpu::InstanceDescriptor::new_without_display_handle_from_env()
            });
            pollster::block_on(Self::new(&instance, None))
        };
        let mut backends = Self::backends();
        attempt(backends.next().unwrap_or_default())
            .or_else(|first| backends.find_map(|one| attempt(one).ok()).ok_or(first))
    }

    pub async fn new(instance: &wgpu::Instance, surface: Option<&wgpu::Surface<'_>>) -> Result<Self> {
        let options = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::from_env().unwrap_or(wgpu::PowerPreference::HighPerformance),
            compatible_surface: surface,
            ..Default::default()
        };
        let adapter = instance.request_adapter(&options).await.map_err(|_| anyhow!(system::NO_ADAPTER_MESSAGE))?;
        Self::on(adapter).await
    }

    /// Opens another device on the same adapter. Long work goes there, since a window cannot resize its surface while
    /// another thread keeps its own device busy.
    pub fn sibling(&self) -> Result<Self> {
        pollster::block_on(Self::on(self.adapter.clone()))
    }

    async fn on(adapter: wgpu::Adapter) -> Result<Self> {
        // The default limits would refuse a 4K window or a large screenshot on some backends.
        let descriptor = wgpu::DeviceDescriptor {
            label: Some("gunkview"),
            required_limits: adapter.limits(),
            // By default, memory comes in blocks so large that two levels share one, which then outlives both.
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        };
        let (device, queue) = adapter
            .request_device(&descriptor)
            .await
            .with_context(|| format!("cannot use the adapter {}", adapter.get_info().name))?;
        let health = Arc::new(Health::default());
        let on_error = health.clone();
        let on_loss = health.clone();
        // The default handler panics, even when video memory runs out.
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
            on_error.error.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert_with(|| error.to_string());
        }));
        device.set_device_lost_callback(move |_, _| on_loss.is_lost.store(true, Relaxed));
        Ok(Self { bindings: Arc::new(Bindings::new(&device)), adapter, device, queue, health })
    }

    pub fn name(&self) -> String {
        self.adapter.get_info().name
    }

    /// Whether the GPU has memory of its own. A browser does not say.
    pub fn is_a_card(&self) -> bool {
        self.adapter.get_info().device_type == wgpu::DeviceType::DiscreteGpu
    }

    pub fn is_software(&self) -> bool {
        // A browser reports no device type, so there only the adapter's name can tell.
        let info = self.adapter.get_info();
        info.device_type == wgpu::DeviceType::Cpu || info.name.to_lowercase().contains("swiftshader")
    }

    /// Whether the device is lost, as after a driver's reset. Nothing on a lost device can be used again.
    pub fn is_lost(&self) -> bool {
        self.health.is_lost.load(Relaxed)
    }

    /// Fails if the device has reported an error since the last check, or is lost.
    pub fn check(&self) -> Result<()> {
        match self.health.error.lock().unwrap_or_else(PoisonError::into_inner).take() {
            None if self.is_lost() => bail!("the graphics device was lost"),
            Some(cause) => bail!("the graphics adapter failed: {cause}"),
            None => Ok(()),
        }
    }

    /// Frees the resources that have been dropped. It waits for the GPU, since a sleeping window would not ask again.
    pub fn collect_garbage(&self) {
        self.queue.submit([]);
        let poll = if system::CAN_BLOCK { wgpu::PollType::wait_indefinitely() } else { wgpu::PollType::Poll };
        // A lost device is reported by `check`.
        let _ = self.device.poll(poll);
    }

    /// Blocks until all submitted work is done.
    pub fn wait(&self) -> Result<()> {
        self.device.poll(wgpu::PollType::wait_indefinitely()).context("waiting for the graphics adapter")?;
        self.check()
    }

    pub fn encoder(&self, label: &str) -> wgpu::CommandEncoder {
        self.device.create_command_encoder(&wgpu::CommandEncoderDescriptor { label: Some(label) })
    }

    pub fn buffer(&self, label: &str, size: u64, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        let usage = usage | wgpu::BufferUsages::COPY_DST;
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some(label),
            size,
            usage,
            mapped_at_creation: false,
        })
    }

    pub fn describe_texture(
        label: &str,
        size: glam::UVec2,
        format: wgpu::TextureFormat,
        usage: wgpu::TextureUsages,
    ) -> wgpu::TextureDescriptor<'_> {
        wgpu::TextureDescriptor {
            label: Some(label),
            size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage,
            view_formats: &[],
        }
    }

    /// Uploads a mip chain. An image that is too large for the adapter is shrunk, since WebGL promises only 2,048
    /// texels a side.
    pub fn upload_image(&self, label: &str, levels: &[image::RgbaImage]) -> wgpu::TextureView {
        let limit = self.device.limits().max_texture_dimension_2d;
        let (width, height) = levels[0].dimensions();
        if width.max(height) > limit {
            let shrunk = || [image::imageops::thumbnail(&levels[0], width.min(limit), height.min(limit))];
            return if levels.len() > 1 {
                self.upload_image(label, &levels[1..])
            } else {
                self.upload_image(label, &shrunk())
            };
        }
        let texture = self.image_texture(label, glam::UVec2::new(width, height), levels.len() as u32);
        self.write_levels(&texture, glam::UVec2::ZERO, levels);
        texture.create_view(&Default::default())
    }

    pub fn image_texture(&self, label: &str, size: glam::UVec2, mip_level_count: u32) -> wgpu::Texture {
        let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST;
        let plain = Self::describe_texture(label, size, COLOUR_FORMAT, usage);
        self.device.create_texture(&wgpu::TextureDescriptor { mip_level_count, ..plain })
    }

    /// Writes a mip chain into a texture. `corner` is where its largest level goes.
    pub fn write_levels(&self, texture: &wgpu::Texture, corner: glam::UVec2, levels: &[image::RgbaImage]) {
        for (level, mip_level) in levels.iter().zip(0..) {
            let (width, height) = level.dimensions();
            let origin = wgpu::Origin3d { x: corner.x >> mip_level, y: corner.y >> mip_level, z: 0 };
            self.queue.write_texture(
                wgpu::TexelCopyTextureInfo { mip_level, origin, ..texture.as_image_copy() },
                level,
                wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(4 * width), rows_per_image: None },
                wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            );
        }
    }
}

/// A buffer that is written anew for a frame, and grows to fit.
pub struct DynamicBuffer {
    label: &'static str,
    usage: wgpu::BufferUsages,
    buffer: Option<wgpu::Buffer>,
    filled: u64,
}

impl DynamicBuffer {
    pub fn new(label: &'static str, usage: wgpu::BufferUsages) -> Self {
        Self { label, usage, buffer: None, filled: 0 }
    }

    pub fn write<T: bytemuck::Pod>(&mut self, gpu: &Gpu, items: &[T]) {
        const SMALLEST: u64 = 1 << 12;
        self.filled = size_of_val(items) as u64;
        if !items.is_empty() {
            self.buffer.take_if(|buffer| buffer.size() < self.filled);
            let size = self.filled.next_power_of_two().max(SMALLEST);
            let buffer = self.buffer.get_or_insert_with(|| gpu.buffer(self.label, size, self.usage));
            gpu.queue.write_buffer(buffer, 0, bytemuck::cast_slice(items));
        }
    }

    /// Returns `None` while the buffer is empty.
    pub fn slice(&self) -> Option<wgpu::BufferSlice<'_>> {
        self.buffer.as_ref().filter(|_| self.filled > 0).map(|buffer| buffer.slice(..self.filled))
    }
}
