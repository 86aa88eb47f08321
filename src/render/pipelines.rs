//! Shaders and pipeline states. A pipeline is built when it is first needed.

use rustc_hash::FxHashMap;
use wgpu::{
    BlendComponent, BlendFactor, BlendOperation, CompareFunction, PrimitiveTopology, VertexStepMode, vertex_attr_array,
};

use super::gpu::{COLOUR_FORMAT, Gpu};
use super::meshes::{MeshInstance, PlanetVertex};
use super::painting::TileVertex;
use super::particles::ParticleInstance;
use super::target::DEPTH_FORMAT;
use super::vertices;
use crate::overlay::data::{OverlayVertex, TextVertex};
use crate::scene::mesh::{Blending, MeshVertex};
use crate::view::Samples;

macro_rules! shader {
    ($($name:literal),+) => {
        concat!(include_str!("../../shaders/frame.wgsl"), $(include_str!(concat!("../../shaders/", $name))),+)
    };
}

const JELLO_ALPHA: f64 = 20.0 / 255.0;
/// Pulls a decal towards the eye, by more than a GPU's rounding of corners moves a surface, and by less than exact
/// culling's margin.
const DECAL_BIAS: wgpu::DepthBiasState = wgpu::DepthBiasState { constant: 2048, slope_scale: 0.25, clamp: 0.0 };

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BlendPass {
    Opaque,
    Cutout,
    Jello,
    Alpha,
    Additive,
    Subtractive,
    /// The shader multiplies the colour by its alpha. An alpha of 0 then adds the colour.
    Premultiplied,
}

impl From<Blending> for BlendPass {
    fn from(blending: Blending) -> Self {
        match blending {
            Blending::None => Self::Opaque,
            Blending::Cutout => Self::Cutout,
            Blending::Alpha => Self::Alpha,
            Blending::Additive => Self::Additive,
            Blending::Subtractive => Self::Subtractive,
        }
    }
}

impl BlendPass {
    /// Over a transparent background, the colours come out multiplied by their alpha.
    fn blend(self) -> Option<wgpu::BlendState> {
        let with = |src_factor, dst_factor, operation| BlendComponent { src_factor, dst_factor, operation };
        let operation = match self {
            Self::Opaque | Self::Cutout => return None,
            Self::Jello | Self::Alpha => return Some(wgpu::BlendState::ALPHA_BLENDING),
            Self::Premultiplied => return Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
            Self::Additive => BlendOperation::Add,
            Self::Subtractive => BlendOperation::ReverseSubtract,
        };
        let color = with(BlendFactor::SrcAlpha, BlendFactor::One, operation);
        Some(wgpu::BlendState { color, alpha: with(BlendFactor::Zero, BlendFactor::One, BlendOperation::Add) })
    }
}

/// What a whole frame asks of the shaders of quads and meshes. See surface.wgsl.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Effects {
    /// Whether the frame has no fog and the usual shading.
    pub is_plain: bool,
    pub has_own_anisotropy: bool,
}

/// Where an overlay is drawn, given the depth of the solid surfaces.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum OverlayDepth {
    /// The overlay is itself a solid surface.
    Solid,
    Behind,
    InFront,
    Anywhere,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ParticleLayer {
    Decals,
    Sprites,
    Flares,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Pipeline {
    Quads { finish: BlendPass, is_decal: bool, effects: Effects },
    Meshes { finish: BlendPass, reflects: bool, effects: Effects },
    Particles { layer: ParticleLayer, is_plain: bool },
    Sky,
    Planet(BlendPass),
    Tiles(BlendPass),
    Overlay(OverlayDepth, PrimitiveTopology),
    Text,
    Sprite,
}

#[derive(Default)]
pub struct Pipelines(FxHashMap<(Pipeline, Samples), wgpu::RenderPipeline>);

impl Pipelines {
    pub fn get(&mut self, gpu: &Gpu, pipeline: Pipeline, samples: Samples) -> &wgpu::RenderPipeline {
        self.0.entry((pipeline, samples)).or_insert_with(|| pipeline.build(gpu, samples))
    }
}

const fn buffer_of<T>(
    step_mode: VertexStepMode,
    attributes: &[wgpu::VertexAttribute],
) -> Option<wgpu::VertexBufferLayout<'_>> {
    Some(wgpu::VertexBufferLayout { array_stride: size_of::<T>() as u64, step_mode, attributes })
}

impl Pipeline {
    fn source(self) -> &'static str {
        match self {
            Self::Quads { .. } => shader!("surface.wgsl", "environment.wgsl"),
            Self::Meshes { .. } => shader!("surface.wgsl", "mesh.wgsl"),
            Self::Particles { .. } => shader!("particle.wgsl"),
            Self::Planet(_) => shader!("planet.wgsl"),
            Self::Tiles(_) => shader!("painting.wgsl"),
            Self::Sky => shader!("sky.wgsl"),
            Self::Overlay(..) => shader!("overlay.wgsl"),
            Self::Text => shader!("corner.wgsl", "labels.wgsl"),
            Self::Sprite => shader!("corner.wgsl", "sprite.wgsl"),
        }
    }

    fn buffers(self) -> &'static [Option<wgpu::VertexBufferLayout<'static>>] {
        const QUADS: &[Option<wgpu::VertexBufferLayout>] = &[
            buffer_of::<vertices::QuadVertex>(
                VertexStepMode::Vertex,
                &vertex_attr_array![0 => Float32x3, 1 => Float32x2, 2 => Unorm8x4],
            ),
            // A chunk is drawn as the instance with its number, which picks its fog fade.
            buffer_of::<f32>(VertexStepMode::Instance, &vertex_attr_array![3 => Float32]),
        ];
        const MESHES: &[Option<wgpu::VertexBufferLayout>] = &[
            buffer_of::<MeshVertex>(
                VertexStepMode::Vertex,
                &vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x2, 14 => Unorm8x4],
            ),
            buffer_of::<MeshInstance>(
                VertexStepMode::Instance,
                &vertex_attr_array![
                    3 => Float32x4, 4 => Float32x4, 5 => Float32x4, 6 => Unorm8x4, 7 => Unorm8x4,
                    8 => Unorm8x4, 9 => Snorm8x4, 10 => Unorm8x4, 11 => Snorm8x4, 12 => Unorm8x4, 13 => Snorm8x4,
                ],
            ),
        ];
        const PARTICLES: &[Option<wgpu::VertexBufferLayout>] = &[buffer_of::<ParticleInstance>(
            VertexStepMode::Instance,
            &vertex_attr_array![
                0 => Float32x3, 1 => Float32x3, 2 => Float32x3, 3 => Float32x3, 4 => Float32x4, 5 => Float32x4,
                6 => Unorm8x4, 7 => Unorm8x4, 8 => Unorm8x4, 9 => Unorm8x4, 10 => Uint16x4, 11 => Uint16x2, 12 => Unorm8x4,
            ],
        )];
        const PLANETS: &[Option<wgpu::VertexBufferLayout>] =
            &[buffer_of::<PlanetVertex>(VertexStepMode::Vertex, &vertex_attr_array![0 => Float32x3, 1 => Float32x2])];
        const TILES: &[Option<wgpu::VertexBufferLayout>] = &[buffer_of::<TileVertex>(
            VertexStepMode::Vertex,
            &vertex_attr_array![0 => Float32x4, 1 => Float32x2, 2 => Float32],
        )];
        const OVERLAY: &[Option<wgpu::VertexBufferLayout>] = &[buffer_of::<OverlayVertex>(
            VertexStepMode::Vertex,
            &vertex_attr_array![0 => Float32x3, 1 => Unorm8x4, 2 => Float32x2, 3 => Float32],
        )];
        const TEXT: &[Option<wgpu::VertexBufferLayout>] = &[buffer_of::<TextVertex>(
            VertexStepMode::Vertex,
            &vertex_attr_array![0 => Float32x2, 1 => Float32x2, 2 => Unorm8x4],
        )];
        match self {
            Self::Quads { .. } => QUADS,
            Self::Meshes { .. } => MESHES,
            Self::Particles { .. } => PARTICLES,
            Self::Planet(_) => PLANETS,
            Self::Tiles(_) => TILES,
            Self::Sky => &[],
            Self::Overlay(..) => OVERLAY,
            Self::Text | Self::Sprite => TEXT,
        }
    }

    fn finish(self) -> BlendPass {
        match self {
            Self::Quads { finish, .. } | Self::Meshes { finish, .. } | Self::Planet(finish) | Self::Tiles(finish) => {
                finish
            }
            Self::Particles { .. } => BlendPass::Premultiplied,
            Self::Overlay(OverlayDepth::Solid, _) => BlendPass::Opaque,
            _ => BlendPass::Alpha,
        }
    }

    fn constants(self) -> Vec<(&'static str, f64)> {
        let is = |wanted| f64::from(self.finish() == wanted);
        let alpha = match self.finish() {
            BlendPass::Opaque | BlendPass::Cutout => 1.0,
            BlendPass::Jello => JELLO_ALPHA,
            _ => -1.0,
        };
        let (effects, own) = match self {
            Self::Quads { effects, .. } => (effects, None),
            Self::Meshes { effects, reflects, .. } => (effects, Some(("REFLECTS", reflects.into()))),
            Self::Particles { is_plain, .. } => return vec![("PLAIN", is_plain.into())],
            _ => return Vec::new(),
        };
        let shared = [
            ("PLAIN", effects.is_plain.into()),
            ("OWN_ANISOTROPY", effects.has_own_anisotropy.into()),
            ("ADDITIVE", is(BlendPass::Additive)),
            ("CUTOUT", is(BlendPass::Cutout)),
            ("FIXED_ALPHA", alpha),
        ];
        shared.into_iter().chain(own).collect()
    }

    fn build(self, gpu: &Gpu, samples: Samples) -> wgpu::RenderPipeline {
        let is_solid = matches!(self.finish(), BlendPass::Opaque | BlendPass::Cutout);
        let depth_compare = match self {
            Self::Meshes { finish: BlendPass::Cutout, .. } => CompareFunction::GreaterEqual,
            _ if is_solid => CompareFunction::Greater,
            Self::Overlay(OverlayDepth::Behind, _) => CompareFunction::Less,
            Self::Overlay(OverlayDepth::Anywhere, _) | Self::Text | Self::Sprite => CompareFunction::Always,
            Self::Particles { layer: ParticleLayer::Flares, .. } => CompareFunction::Always,
            _ => CompareFunction::GreaterEqual,
        };
        let images = match self {
            Self::Overlay(..) => 0,
            Self::Meshes { .. } => 2,
            _ => 1,
        };
        let layouts = [&gpu.bindings.frame_layout, &gpu.bindings.image_layout, &gpu.bindings.image_layout];

        let name = format!("{self:?}");
        let label = Some(name.as_str());
        let module = &gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label,
            source: wgpu::ShaderSource::Wgsl(self.source().into()),
        });
        let bind_group_layouts = &layouts.map(Some)[..1 + images];
        let layout = gpu.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label,
            bind_group_layouts,
            immediate_size: 0,
        });
        let constants = self.constants();
        let options = || wgpu::PipelineCompilationOptions { constants: &constants, ..Default::default() };
        let target = wgpu::ColorTargetState {
            blend: self.finish().blend().filter(|_| self != Self::Sky),
            ..COLOUR_FORMAT.into()
        };
        gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label,
            layout: Some(&layout),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some("place"),
                compilation_options: options(),
                buffers: self.buffers(),
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: Some("colour"),
                compilation_options: options(),
                targets: &[Some(target)],
            }),
            primitive: wgpu::PrimitiveState {
                topology: match self {
                    Self::Overlay(_, topology) => topology,
                    Self::Particles { .. } => PrimitiveTopology::TriangleStrip,
                    _ => PrimitiveTopology::TriangleList,
                },
                cull_mode: matches!(self, Self::Quads { .. } | Self::Meshes { .. }).then_some(wgpu::Face::Back),
                ..Default::default()
            },
            depth_stencil: Some(wgpu::DepthStencilState {
                format: DEPTH_FORMAT,
                depth_write_enabled: Some(is_solid),
                depth_compare: Some(depth_compare),
                stencil: Default::default(),
                bias: match self {
                    Self::Quads { is_decal: true, .. } | Self::Particles { layer: ParticleLayer::Decals, .. } => {
                        DECAL_BIAS
                    }
                    _ => Default::default(),
                },
            }),
            multisample: wgpu::MultisampleState { count: samples as u32, ..Default::default() },
            multiview_mask: None,
            cache: None,
        })
    }
}

#[cfg(test)]
mod tests {
    use wgpu::naga;

    use super::*;
    use crate::render::uniforms::FrameUniforms;

    #[test]
    fn every_shader_validates_and_agrees_on_the_uniforms() {
        let effects = Effects { is_plain: true, has_own_anisotropy: false };
        let quads = Pipeline::Quads { finish: BlendPass::Opaque, is_decal: false, effects };
        let meshes = Pipeline::Meshes { finish: BlendPass::Opaque, reflects: true, effects };
        for pipeline in [
            quads,
            meshes,
            Pipeline::Particles { layer: ParticleLayer::Sprites, is_plain: false },
            Pipeline::Planet(BlendPass::Alpha),
            Pipeline::Tiles(BlendPass::Alpha),
            Pipeline::Sky,
            Pipeline::Overlay(OverlayDepth::InFront, PrimitiveTopology::TriangleList),
            Pipeline::Text,
            Pipeline::Sprite,
        ] {
            let module = naga::front::wgsl::parse_str(pipeline.source()).unwrap();
            naga::valid::Validator::new(naga::valid::ValidationFlags::all(), naga::valid::Capabilities::empty())
                .validate(&module)
                .unwrap();
            let (_, frame) = module.types.iter().find(|(_, ty)| ty.name.as_deref() == Some("Frame")).unwrap();
            assert_eq!(frame.inner.size(module.to_ctx()) as usize, size_of::<FrameUniforms>());
        }
    }
}
