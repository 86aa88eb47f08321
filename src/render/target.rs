//! A picture to draw into, and reading it back.

use anyhow::{Context, Result, ensure};
use glam::UVec2;
use image::RgbaImage;

use super::gpu::{COLOUR_FORMAT, Gpu};
pub const DEPTH_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;
/// A large picture is read in bands, since buffers have a lower limit than textures.
const BAND_BYTES: u32 = 32 << 20;

pub struct Target {
    pub size: UVec2,
    pub colour: wgpu::TextureView,
    pub(super) depth: wgpu::TextureView,
}

impl Target {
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
        use wgpu::TextureUsages as Usage;
        Self::check_size(gpu, size)?;
        let view = |label, format, usage| {
            gpu.texture(label, size, 1, format, usage | Usage::RENDER_ATTACHMENT).create_view(&Default::default())
        };
        Ok(Self {
            size,
            colour: view("picture", COLOUR_FORMAT, Usage::COPY_SRC | Usage::TEXTURE_BINDING),
            depth: view("depth", DEPTH_FORMAT, Usage::empty()),
        })
    }

    pub fn read(&self, gpu: &Gpu) -> Result<RgbaImage> {
        let row_bytes = 4 * self.size.x as usize;
        let padded_row = (row_bytes as u32).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let band_rows = (BAND_BYTES / padded_row).min(self.size.y);
        let buffer = gpu.buffer("readback", u64::from(padded_row * band_rows), wgpu::BufferUsages::MAP_READ);
        let mut picture = RgbaImage::new(self.size.x, self.size.y);
        for (band, index) in picture.chunks_mut(row_bytes * band_rows as usize).zip(0..) {
            let mut encoder = gpu.encoder("readback");
            encoder.copy_texture_to_buffer(
                wgpu::TexelCopyTextureInfo {
                    origin: wgpu::Origin3d { x: 0, y: index * band_rows, z: 0 },
                    ..self.colour.texture().as_image_copy()
                },
                wgpu::TexelCopyBufferInfo {
                    buffer: &buffer,
                    layout: wgpu::TexelCopyBufferLayout {
                        offset: 0,
                        bytes_per_row: Some(padded_row),
                        rows_per_image: None,
                    },
                },
                wgpu::Extent3d {
                    width: self.size.x,
                    height: (band.len() / row_bytes) as u32,
                    depth_or_array_layers: 1,
                },
            );
            gpu.queue.submit([encoder.finish()]);
            buffer.map_async(wgpu::MapMode::Read, .., |_| {});
            gpu.wait()?;
            let mapped = buffer.get_mapped_range(..).context("cannot read the picture back")?;
            for (row, padded) in band.chunks_mut(row_bytes).zip(mapped.chunks(padded_row as usize)) {
                row.copy_from_slice(&padded[..row_bytes]);
            }
            drop(mapped);
            buffer.unmap();
        }
        Ok(picture)
    }
}
