//! A picture to draw into, and reading it back.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use anyhow::{Context, Result, ensure};
use glam::{UVec2, Vec4};
use image::RgbaImage;
use wgpu::TextureUsages as Usage;

use super::gpu::{COLOUR_FORMAT, Gpu};
use crate::view::Samples;

pub const DEPTH_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;
/// The most bytes in one band of rows. A large picture is read back in bands, since buffers have a lower size limit
/// than textures.
const BAND_BYTES: u32 = 32 << 20;

pub struct RenderTarget {
    pub size: UVec2,
    pub colour: wgpu::TextureView,
}

/// The textures that a pass needs besides its target. Their contents do not outlast the pass.
pub(super) struct Attachments {
    depth: wgpu::TextureView,
    /// The multisampled colour texture, which is resolved into the target. `None` without multisampling.
    multisampled: Option<wgpu::TextureView>,
}

/// A picture on its way back from the GPU. A browser cannot wait for one.
pub struct Readback {
    size: UVec2,
    bands: Vec<wgpu::Buffer>,
    arrived: Arc<AtomicUsize>,
}

fn padded_row_bytes(width: u32) -> u32 {
    (4 * width).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT)
}

impl RenderTarget {
    pub fn check_size(gpu: &Gpu, size: UVec2) -> Result<()> {
        let limit = gpu.device.limits().max_texture_dimension_2d;
        let fits = size.min_element() >= 1 && size.max_element() <= limit;
        ensure!(
            fits,
            "a picture of {} x {} is outside this adapter's limit of 1 to {limit} pixels a side",
            size.x,
            size.y
        );
        Ok(())
    }

    pub fn new(gpu: &Gpu, size: UVec2) -> Result<Self> {
        Self::check_size(gpu, size)?;
        let usage = Usage::RENDER_ATTACHMENT | Usage::COPY_SRC | Usage::TEXTURE_BINDING;
        let texture = gpu.device.create_texture(&Gpu::describe_texture("picture", size, COLOUR_FORMAT, usage));
        Ok(Self { size, colour: texture.create_view(&Default::default()) })
    }

    /// Starts copying the top `rows` rows of the picture back from the GPU.
    pub fn begin_reading(&self, gpu: &Gpu, rows: u32) -> Readback {
        let row_bytes = padded_row_bytes(self.size.x);
        let band_rows = BAND_BYTES / row_bytes;
        let mut encoder = gpu.encoder("readback");
        let band = |top: u32| {
            let height = band_rows.min(rows - top);
            let buffer = gpu.buffer("readback", u64::from(row_bytes * height), wgpu::BufferUsages::MAP_READ);
            encoder.copy_texture_to_buffer(
                wgpu::TexelCopyTextureInfo {
                    origin: wgpu::Origin3d { x: 0, y: top, z: 0 },
                    ..self.colour.texture().as_image_copy()
                },
                wgpu::TexelCopyBufferInfo {
                    buffer: &buffer,
                    layout: wgpu::TexelCopyBufferLayout {
                        offset: 0,
                        bytes_per_row: Some(row_bytes),
                        rows_per_image: None,
                    },
                },
                wgpu::Extent3d { width: self.size.x, height, depth_or_array_layers: 1 },
            );
            buffer
        };
        let bands: Vec<wgpu::Buffer> = (0..rows).step_by(band_rows as usize).map(band).collect();
        gpu.queue.submit([encoder.finish()]);
        let arrived = Arc::<AtomicUsize>::default();
        for band in &bands {
            let arrived = arrived.clone();
            band.map_async(wgpu::MapMode::Read, .., move |_| {
                arrived.fetch_add(1, Relaxed);
            });
        }
        Readback { size: self.size.with_y(rows), bands, arrived }
    }

    #[cfg(test)]
    pub fn read(&self, gpu: &Gpu) -> Result<RgbaImage> {
        let readback = self.begin_reading(gpu, self.size.y);
        gpu.wait().and_then(|()| readback.into_picture())
    }
}

impl Readback {
    pub fn has_arrived(&self) -> bool {
        self.arrived.load(Relaxed) == self.bands.len()
    }

    pub fn into_picture(self) -> Result<RgbaImage> {
        let mut bytes = Vec::with_capacity(4 * self.size.element_product() as usize);
        for band in self.bands {
            let mapped = band.get_mapped_range(..).context("cannot read the picture back")?;
            let rows = mapped.chunks(padded_row_bytes(self.size.x) as usize);
            for row in rows {
                bytes.extend_from_slice(&row[..4 * self.size.x as usize]);
            }
        }
        // Blending leaves colours multiplied by their alpha, and image files have them plain.
        for [r, g, b, alpha] in bytes.as_chunks_mut::<4>().0.iter_mut().filter(|[.., alpha]| (1..255).contains(alpha)) {
            for channel in [r, g, b] {
                *channel = (f32::from(*channel) * 255.0 / f32::from(*alpha)).round() as u8;
            }
        }
        RgbaImage::from_raw(self.size.x, self.size.y, bytes).context("the picture came back cut short")
    }
}

impl Attachments {
    pub fn new(gpu: &Gpu, target: &RenderTarget, samples: Samples) -> Self {
        let view = |label, format| {
            let plain = Gpu::describe_texture(label, target.size, format, Usage::RENDER_ATTACHMENT);
            gpu.device
                .create_texture(&wgpu::TextureDescriptor { sample_count: samples as u32, ..plain })
                .create_view(&Default::default())
        };
        Self {
            depth: view("depth", DEPTH_FORMAT),
            multisampled: (samples != Samples::One).then(|| view("samples", COLOUR_FORMAT)),
        }
    }

    pub fn suit(&self, target: &RenderTarget, samples: Samples) -> bool {
        let depth = self.depth.texture();
        depth.size() == target.colour.texture().size() && depth.sample_count() == samples as u32
    }

    pub fn begin_pass<'a>(
        &self,
        encoder: &'a mut wgpu::CommandEncoder,
        target: &RenderTarget,
        background: Vec4,
    ) -> wgpu::RenderPass<'a> {
        let [r, g, b, a] = background.as_dvec4().to_array();
        let store = if self.multisampled.is_some() { wgpu::StoreOp::Discard } else { wgpu::StoreOp::Store };
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("frame"),
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: self.multisampled.as_ref().unwrap_or(&target.colour),
                depth_slice: None,
                resolve_target: self.multisampled.as_ref().map(|_| &target.colour),
                ops: wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a }), store },
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &self.depth,
                depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(0.0), store: wgpu::StoreOp::Discard }),
                stencil_ops: None,
            }),
            ..Default::default()
        })
    }
}
