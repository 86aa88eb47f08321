//! The passes of a frame: solid quads and meshes, the sky, decals, jello, all that is blended, flares, overlays, and what
//! a cutscene lays over the picture.

use std::ops::Range;

use wgpu::PrimitiveTopology::{LineList, TriangleList};

use super::batches::Batches;
use super::buffers::WorldBuffers;
use super::gpu::{DynamicBuffer, Gpu};
use super::meshes::InstanceRun;
use super::pipelines::{BlendPass, Effects, OverlayDepth, ParticleLayer, Pipeline, Pipelines};
use super::residency::BoundImage;
use super::sprites::SpriteBuffers;
use super::target::{Attachments, RenderTarget};
use super::uniforms::{FrameUniforms, Strip};
use crate::frame::Frame;
use crate::overlay::font;
use crate::scene::{Texture, World};
use crate::view::{Filtering, Shading};

pub struct Renderer {
    pub gpu: Gpu,
    pipelines: Pipelines,
    /// The attachments are kept for as long as the target's size and the sample count stay the same.
    attachments: Option<Attachments>,
    uniforms: wgpu::Buffer,
    frame_binding: wgpu::BindGroup,
    font: wgpu::BindGroup,
    overlay_buffers: [DynamicBuffer; 7],
    sprites: SpriteBuffers,
}

pub struct Encoded {
    pub commands: wgpu::CommandBuffer,
    pub draw_calls: usize,
}

/// A render pass while it is encoded.
struct Painter<'a> {
    pass: wgpu::RenderPass<'a>,
    gpu: &'a Gpu,
    pipelines: &'a mut Pipelines,
    world: &'a World,
    frame: &'a Frame,
    buffers: &'a WorldBuffers,
    effects: Effects,
    pipeline: Option<Pipeline>,
    draw_calls: usize,
}

/// How many of the alpha pass's quads and sprites have been drawn.
#[derive(Clone, Copy, Default)]
struct AlphaProgress {
    quads: usize,
    sprites: u32,
}

impl Renderer {
    pub fn new(gpu: Gpu) -> Self {
        let uniforms = gpu.buffer("frame", size_of::<FrameUniforms>() as u64, wgpu::BufferUsages::UNIFORM);
        let frame_binding = gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some("frame"),
            layout: &gpu.bindings.frame_layout,
            entries: &[wgpu::BindGroupEntry { binding: 0, resource: uniforms.as_entire_binding() }],
        });
        let font = gpu.bindings.bind_image(
            "font",
            &gpu.upload_image("font", &[font::atlas()]),
            [true; 2],
            Filtering::Trilinear,
        );
        let overlay_buffers = ["solids", "hidden tints", "hidden lines", "tints", "lines", "on top", "text"]
            .map(|label| DynamicBuffer::new(label, wgpu::BufferUsages::VERTEX));
        Self {
            gpu,
            pipelines: Pipelines::default(),
            attachments: None,
            uniforms,
            frame_binding,
            font,
            overlay_buffers,
            sprites: SpriteBuffers::new(),
        }
    }

    /// Encodes the passes of a frame, for which `buffers` must have been written. The commands must be submitted before
    /// another frame is encoded.
    pub fn encode(&mut self, target: &RenderTarget, frame: &Frame, buffers: &WorldBuffers, strip: Strip) -> Encoded {
        let world = &*buffers.uploader().world;
        let uniforms = FrameUniforms::of(world, frame, strip);
        self.gpu.queue.write_buffer(&self.uniforms, 0, bytemuck::bytes_of(&uniforms));
        let mut encoder = self.gpu.encoder("frame");
        let samples = frame.quality.msaa.unwrap_or_default();
        self.attachments.take_if(|attachments| !attachments.suit(target, samples));
        let attachments = self.attachments.get_or_insert_with(|| Attachments::new(&self.gpu, target, samples));
        let background = if frame.is_transparent { glam::Vec4::ZERO } else { uniforms.background.extend(1.0) };
        let mut painter = Painter {
            pass: attachments.begin_pass(&mut encoder, target, background),
            gpu: &self.gpu,
            pipelines: &mut self.pipelines,
            world,
            frame,
            buffers,
            effects: Effects {
                is_plain: frame.shading == Shading::Lit && frame.fog.is_none() && frame.haze.is_none(),
                has_own_anisotropy: frame.quality.filtering == Some(Filtering::Anisotropic) && self.gpu.is_software(),
            },
            pipeline: None,
            draw_calls: 0,
        };
        painter.pass.set_bind_group(0, &self.frame_binding, &[]);
        let [solid, jello, _] = &buffers.passes;
        let [overlay_solids, overlay_buffers @ ..] = &mut self.overlay_buffers;
        painter.list(Pipeline::Overlay(OverlayDepth::Solid, TriangleList), &frame.overlay.solids, overlay_solids);
        // Meshes come first because things stand before walls, whose hidden pixels then fail the depth test early.
        painter.meshes(&buffers.meshes.solid);
        painter.quads(
            solid,
            0..u32::MAX,
            |texture| if texture.is_cutout { BlendPass::Cutout } else { BlendPass::Opaque },
        );
        // The game draws its sky first. Drawing it behind the solids gives the same pixels and fills fewer.
        painter.sky();
        painter.particles(ParticleLayer::Decals, buffers.particles.decals.clone());
        painter.quads(jello, 0..u32::MAX, |_| BlendPass::Jello);
        painter.blended();
        painter.particles(ParticleLayer::Flares, buffers.particles.flares.clone());
        painter.pass.set_bind_group(1, &self.font, &[]);
        painter.overlay(overlay_buffers);
        painter.sprites(&mut self.sprites);
        let draw_calls = painter.draw_calls;
        drop(painter);
        Encoded { commands: encoder.finish(), draw_calls }
    }
}

impl Painter<'_> {
    fn bind(&mut self, slot: u32, image: &BoundImage) {
        let asked = self.frame.quality.filtering;
        let filtering = asked.filter(|_| !self.effects.has_own_anisotropy).unwrap_or_default();
        self.pass.set_bind_group(slot, image.bind_group(self.gpu, filtering), &[]);
    }

    /// Sets the pipeline for the next draw call, and counts the call.
    fn prepare(&mut self, pipeline: Pipeline) {
        if self.pipeline != Some(pipeline) {
            self.pipeline = Some(pipeline);
            self.pass.set_pipeline(self.pipelines.get(self.gpu, pipeline, self.frame.quality.msaa.unwrap_or_default()));
        }
        self.draw_calls += 1;
    }

    /// Draws the quads of a pass whose indices are in `range`.
    fn quads(&mut self, batches: &Batches, range: Range<u32>, pass_of: fn(&Texture) -> BlendPass) {
        let (Some(indices), Some(fog_fades), false) =
            (batches.buffer.slice(), self.buffers.fog_fades.slice(), range.is_empty())
        else {
            return;
        };
        self.pass.set_index_buffer(indices, wgpu::IndexFormat::Uint32);
        self.pass.set_vertex_buffer(1, fog_fades);
        let first = batches.calls.partition_point(|batch| batch.indices.end <= range.start);
        for batch in batches.calls[first..].iter().take_while(|batch| batch.indices.start < range.end) {
            let Some(group) = self.buffers.residency.group(batch.group) else { continue };
            let texture = &self.world[group.texture];
            self.prepare(Pipeline::Quads { finish: pass_of(texture), is_decal: batch.is_decal, effects: self.effects });
            self.bind(1, &group.frames[texture.frame_at(self.frame.tick)]);
            self.pass.set_vertex_buffer(0, group.vertices());
            let indices = batch.indices.start.max(range.start)..batch.indices.end.min(range.end);
            self.pass.draw_indexed(indices, 0, batch.group.chunk..batch.group.chunk + 1);
        }
    }

    fn meshes(&mut self, runs: &[InstanceRun]) {
        let meshes = &self.buffers.meshes;
        let (Some(geometry), Some(instances), false) = (&meshes.geometry, meshes.instances.slice(), runs.is_empty())
        else {
            return;
        };
        self.pass.set_index_buffer(geometry.indices.resource.slice(..), wgpu::IndexFormat::Uint32);
        self.pass.set_vertex_buffer(0, geometry.vertices.resource.slice(..));
        self.pass.set_vertex_buffer(1, instances);
        for run in runs {
            let bound = &meshes.textures[&run.texture];
            let image = &bound.frames[self.world[run.texture].frame_at(self.frame.tick)];
            self.prepare(Pipeline::Meshes {
                finish: run.blending.into(),
                reflects: bound.reflection.is_some(),
                effects: self.effects,
            });
            self.bind(1, image);
            self.bind(2, bound.reflection.as_ref().unwrap_or(image));
            self.pass.draw_indexed(run.indices.clone(), 0, run.instances.clone());
        }
    }

    /// Draws the tiles of a painting whose vertices are in `range`.
    fn tiles(&mut self, range: Range<u32>) {
        let painting = &self.buffers.painting;
        let (Some(atlas), Some(vertices)) = (&painting.atlas, painting.vertices.slice()) else { return };
        self.pass.set_vertex_buffer(0, vertices);
        self.bind(1, &atlas.image);
        for call in &painting.calls {
            let part = call.vertices.start.max(range.start)..call.vertices.end.min(range.end);
            if !part.is_empty() {
                self.prepare(Pipeline::Tiles(call.blending.into()));
                self.pass.draw(part, 0..1);
            }
        }
    }

    fn particles(&mut self, layer: ParticleLayer, instances: Range<u32>) {
        let particles = &self.buffers.particles;
        let (Some(atlas), Some(buffer), false) =
            (particles.atlas.image(), particles.instances.slice(), instances.is_empty())
        else {
            return;
        };
        self.prepare(Pipeline::Particles { layer, is_plain: self.effects.is_plain });
        self.pass.set_bind_group(1, atlas.bind_group(self.gpu, Filtering::Trilinear), &[]);
        self.pass.set_vertex_buffer(0, buffer);
        self.pass.draw(0..4, instances);
    }

    /// Draws the alpha pass, with each translucent mesh in its place among the tiles, quads and sprites.
    fn blended(&mut self) {
        let mut drawn = AlphaProgress::default();
        let mut tile_vertices_drawn = 0;
        let place = |run: &InstanceRun| (run.after_quads, run.after_tiles, run.after_sprites);
        for runs in self.buffers.meshes.blended.chunk_by(|a, b| place(a) == place(b)) {
            let (quads, tiles, sprites) = place(&runs[0]);
            let tiles_end = self.buffers.painting.vertices_before(tiles).max(tile_vertices_drawn);
            self.tiles(tile_vertices_drawn..tiles_end);
            tile_vertices_drawn = tiles_end;
            self.quads_and_sprites(&mut drawn, AlphaProgress { quads, sprites: sprites as u32 });
            self.meshes(runs);
        }
        self.tiles(tile_vertices_drawn..u32::MAX);
        self.quads_and_sprites(&mut drawn, AlphaProgress { quads: usize::MAX, sprites: u32::MAX });
    }

    /// Draws the alpha pass's quads and sprites, from far to near, until it has come as far as `until`.
    fn quads_and_sprites(&mut self, drawn: &mut AlphaProgress, until: AlphaProgress) {
        let runs = &self.buffers.particles.sprites;
        for run in &runs[runs.partition_point(|run| run.instances.end <= drawn.sprites)..] {
            if drawn.sprites >= until.sprites {
                break;
            }
            self.alpha_quads(drawn, run.after_quads);
            let end = run.instances.end.min(until.sprites);
            self.particles(ParticleLayer::Sprites, std::mem::replace(&mut drawn.sprites, end)..end);
        }
        self.alpha_quads(drawn, until.quads);
    }

    fn alpha_quads(&mut self, drawn: &mut AlphaProgress, until: usize) {
        let alpha = &self.buffers.passes[2];
        let [start, end] = [std::mem::replace(&mut drawn.quads, until), until].map(|quads| alpha.indices_before(quads));
        self.quads(
            alpha,
            start..end,
            |texture| if texture.is_additive { BlendPass::Additive } else { BlendPass::Alpha },
        );
    }

    fn sky(&mut self) {
        for (face, first) in self.buffers.residency.sky.iter().zip((0..).step_by(6)) {
            let Some(face) = face.as_ref().filter(|_| self.frame.visible.quads.has_sky) else { continue };
            self.prepare(Pipeline::Sky);
            self.bind(1, face);
            self.pass.draw(first..first + 6, 0..1);
        }
        let Some(corners) = self.buffers.meshes.planets.slice() else { return };
        self.pass.set_vertex_buffer(0, corners);
        for (planet, first) in self.world.backdrop.planets.iter().zip((0..).step_by(6)) {
            let texture = &self.world[planet.texture];
            self.prepare(Pipeline::Planet(if texture.is_additive { BlendPass::Additive } else { BlendPass::Alpha }));
            let image = &self.buffers.meshes.textures[&planet.texture].frames[texture.frame_at(self.frame.tick)];
            self.bind(1, image);
            self.pass.draw(first..first + 6, 0..1);
        }
    }

    fn overlay(&mut self, [buffers @ .., text]: &mut [DynamicBuffer; 6]) {
        let overlay = &self.frame.overlay;
        let layers = [
            (OverlayDepth::Behind, TriangleList, &overlay.hidden_triangles),
            (OverlayDepth::Behind, LineList, &overlay.hidden_lines),
            (OverlayDepth::InFront, TriangleList, &overlay.triangles),
            (OverlayDepth::InFront, LineList, &overlay.lines),
            (OverlayDepth::Anywhere, TriangleList, &overlay.on_top),
        ];
        for ((depth, topology, vertices), buffer) in layers.into_iter().zip(buffers) {
            self.list(Pipeline::Overlay(depth, topology), vertices, buffer);
        }
        self.list(Pipeline::Text, &overlay.text, text);
    }

    fn sprites(&mut self, buffers: &mut SpriteBuffers) {
        buffers.write(self.gpu, &self.frame.sprites);
        let Some(vertices) = buffers.vertices.slice() else { return };
        self.pass.set_vertex_buffer(0, vertices);
        for (sprite, first) in self.frame.sprites.iter().zip((0..).step_by(6)) {
            self.prepare(Pipeline::Sprite);
            self.pass.set_bind_group(1, buffers.binding_of(&sprite.image), &[]);
            self.pass.draw(first..first + 6, 0..1);
        }
    }

    /// Uploads vertices that last for one frame, and draws them.
    fn list(&mut self, pipeline: Pipeline, vertices: &[impl bytemuck::Pod], buffer: &mut DynamicBuffer) {
        buffer.write(self.gpu, vertices);
        let Some(slice) = buffer.slice() else { return };
        self.prepare(pipeline);
        self.pass.set_vertex_buffer(0, slice);
        self.pass.draw(0..vertices.len() as u32, 0..1);
    }
}
