//! The passes of a frame: solid, sky, jello, alpha, overlays.

use std::sync::Arc;

use glam::{Vec2, Vec3};

use super::batches::Batches;
use super::gpu::FrameBuffer;
use super::pipelines::{Bindings, FrameUniforms, Pipeline, Pipelines, Surface};
use super::residency::Residency;
use super::{Gpu, Target};
use crate::overlay::canvas::Overlay;
use crate::overlay::font;
use crate::scene::{Projection, Rgb, Scene, Texture};
use crate::view::{Shading, View};

/// Where streaming's fog is complete: beyond any room's far wall.
const HAZE_END: f32 = 900.0;

pub struct Renderer {
    pub gpu: Gpu,
    pub(super) bindings: Arc<Bindings>,
    pipelines: Pipelines,
    uniforms: wgpu::Buffer,
    frame_binding: wgpu::BindGroup,
    font: wgpu::BindGroup,
    overlay_buffers: [FrameBuffer; 4],
}

/// Everything that one picture is made from.
pub(super) struct Frame<'a> {
    pub scene: &'a Scene,
    pub view: &'a View,
    pub projection: &'a Projection,
    pub residency: &'a Residency,
    /// Solid, jello, alpha.
    pub passes: &'a [Batches; 3],
    /// One for each chunk.
    pub veils: &'a FrameBuffer,
    pub overlay: &'a Overlay,
    pub has_sky: bool,
    /// The colour of streaming's fog, if it is on.
    pub haze: Option<Rgb>,
}

impl Frame<'_> {
    fn uniforms(&self) -> FrameUniforms {
        let Frame { view, projection, .. } = self;
        let has_depth = !projection.is_orthographic;
        FrameUniforms {
            clip_from_offset: projection.clip_from_offset().to_cols_array(),
            eye: projection.eye,
            shading: view.shading as u32,
            forward: projection.forward(),
            game_fog: u32::from(view.fog && has_depth),
            background: Vec3::from(self.haze.unwrap_or(self.scene.background).map(f32::from)) / 255.0,
            haze_end: self.haze.map_or(0.0, |_| if has_depth { HAZE_END } else { f32::MAX }),
            overlay_lift: if has_depth { Vec2::new(1.003, 0.0) } else { Vec2::new(1.0, 2e-5) },
            pixels: projection.pixels.as_vec2(),
        }
    }
}

impl Renderer {
    pub fn new(gpu: Gpu) -> Self {
        let (bindings, pipelines) = (Arc::new(Bindings::new(&gpu)), Pipelines::new(&gpu));
        let uniforms = gpu.buffer("frame", size_of::<FrameUniforms>() as u64, wgpu::BufferUsages::UNIFORM);
        let frame_binding = gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some("frame"),
            layout: &pipelines.frame_layout,
            entries: &[wgpu::BindGroupEntry { binding: 0, resource: uniforms.as_entire_binding() }],
        });
        let font = bindings.bind_image(&gpu, "font", &gpu.upload_image("font", &[font::atlas()]), [true; 2]);
        let overlay_buffers =
            ["tints", "lines", "on top", "text"].map(|label| FrameBuffer::new(label, wgpu::BufferUsages::VERTEX));
        Self { gpu, bindings, pipelines, uniforms, frame_binding, font, overlay_buffers }
    }

    /// Submits the frame, and returns the number of draw calls.
    pub(super) fn draw(&mut self, target: &Target, frame: &Frame) -> usize {
        let uniforms = frame.uniforms();
        self.gpu.queue.write_buffer(&self.uniforms, 0, bytemuck::bytes_of(&uniforms));
        let [r, g, b] = uniforms.background.as_dvec3().to_array();
        let mut encoder = self.gpu.encoder("frame");
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("scene"),
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &target.colour,
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations {
                    load: wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a: 1.0 }),
                    store: wgpu::StoreOp::Store,
                },
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &target.depth,
                depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(0.0), store: wgpu::StoreOp::Discard }),
                stencil_ops: None,
            }),
            ..Default::default()
        });
        pass.set_bind_group(0, &self.frame_binding, &[]);
        let [solid, jello, alpha] = frame.passes;
        let solid_surface = |texture: &Texture| if texture.is_cutout { Surface::Cutout } else { Surface::Opaque };
        let alpha_surface = |texture: &Texture| if texture.is_additive { Surface::Additive } else { Surface::Alpha };
        let calls = self.draw_quads(&mut pass, frame, solid, solid_surface)
            // The game draws its sky first. Drawing it behind the solids gives the same pixels and fills fewer.
            + self.draw_sky(&mut pass, frame)
            + self.draw_quads(&mut pass, frame, jello, |_| Surface::Jello)
            + self.draw_quads(&mut pass, frame, alpha, alpha_surface)
            + self.draw_overlay(&mut pass, frame.overlay);
        drop(pass);
        self.gpu.queue.submit([encoder.finish()]);
        calls
    }

    fn draw_quads(
        &mut self,
        pass: &mut wgpu::RenderPass,
        frame: &Frame,
        batches: &Batches,
        surface_of: impl Fn(&Texture) -> Surface,
    ) -> usize {
        let (Some(indices), Some(veils)) = (batches.buffer.slice(), frame.veils.slice()) else { return 0 };
        let is_plain = frame.view.shading == Shading::Lit && !frame.view.fog && frame.haze.is_none();
        pass.set_index_buffer(indices, wgpu::IndexFormat::Uint32);
        pass.set_vertex_buffer(1, veils);
        let mut current = None;
        for batch in &batches.calls {
            let Some(group) = frame.residency.group(batch.group) else { continue };
            let texture = &frame.scene[group.texture];
            let surface = surface_of(texture);
            if current.replace(surface) != Some(surface) {
                pass.set_pipeline(self.pipelines.get(&self.gpu, &self.bindings, Pipeline::Quads { surface, is_plain }));
            }
            pass.set_bind_group(1, &group.frames[texture.frame_at(frame.view.time)].bind_group, &[]);
            pass.set_vertex_buffer(0, group.vertices());
            pass.draw_indexed(batch.indices.clone(), 0, batch.group.chunk..batch.group.chunk + 1);
        }
        batches.calls.len()
    }

    fn draw_sky(&mut self, pass: &mut wgpu::RenderPass, frame: &Frame) -> usize {
        let mut calls = 0;
        for (face, first) in frame.residency.sky.iter().zip((0..).step_by(6)) {
            let Some(face) = face.as_ref().filter(|_| frame.has_sky) else { continue };
            pass.set_pipeline(self.pipelines.get(&self.gpu, &self.bindings, Pipeline::Sky));
            pass.set_bind_group(1, &face.bind_group, &[]);
            pass.draw(first..first + 6, 0..1);
            calls += 1;
        }
        calls
    }

    fn draw_overlay(&mut self, pass: &mut wgpu::RenderPass, overlay: &Overlay) -> usize {
        let layers: [(Pipeline, &[u8], usize); 4] = [
            (Pipeline::Tints, bytemuck::cast_slice(&overlay.triangles), overlay.triangles.len()),
            (Pipeline::Lines, bytemuck::cast_slice(&overlay.lines), overlay.lines.len()),
            (Pipeline::OnTop, bytemuck::cast_slice(&overlay.on_top), overlay.on_top.len()),
            (Pipeline::Text, bytemuck::cast_slice(&overlay.text), overlay.text.len()),
        ];
        pass.set_bind_group(1, &self.font, &[]);
        let mut calls = 0;
        for ((pipeline, bytes, vertices), buffer) in layers.into_iter().zip(&mut self.overlay_buffers) {
            buffer.write(&self.gpu, bytes);
            let Some(slice) = buffer.slice() else { continue };
            pass.set_pipeline(self.pipelines.get(&self.gpu, &self.bindings, pipeline));
            pass.set_vertex_buffer(0, slice);
            pass.draw(0..vertices as u32, 0..1);
            calls += 1;
        }
        calls
    }
}
