//! Shaders and pipeline states. A pipeline is built when it is first needed.

use std::collections::HashMap;

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};
use wgpu::{BlendComponent, BlendFactor, BlendOperation, CompareFunction, VertexStepMode, vertex_attr_array};

use super::target::{COLOUR_FORMAT, DEPTH_FORMAT};
use super::{Gpu, mesh};
use crate::overlay::canvas;

macro_rules! shader {
    ($name:literal) => {
        concat!(include_str!("../../shaders/frame.wgsl"), include_str!(concat!("../../shaders/", $name)))
    };
}

const JELLO_ALPHA: f64 = 20.0 / 255.0;

/// `Frame` in frame.wgsl.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct FrameUniforms {
    pub clip_from_offset: [f32; 16],
    pub eye: Vec3,
    pub shading: u32,
    pub forward: Vec3,
    pub game_fog: u32,
    pub background: Vec3,
    pub haze_end: f32,
    pub overlay_lift: Vec2,
    pub pixels: Vec2,
}

const _: () = assert!(size_of::<FrameUniforms>() == 128);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Surface {
    Opaque,
    Cutout,
    Jello,
    Alpha,
    Additive,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Pipeline {
    Quads { surface: Surface, is_plain: bool },
    Sky,
    Tints,
    Lines,
    OnTop,
    Text,
}

/// What images are bound with.
pub struct Bindings {
    layout: wgpu::BindGroupLayout,
    /// By clamping in u, then in v.
    samplers: [[wgpu::Sampler; 2]; 2],
}

pub struct Pipelines {
    pub frame_layout: wgpu::BindGroupLayout,
    built: HashMap<Pipeline, wgpu::RenderPipeline>,
}

fn layout(
    gpu: &Gpu,
    label: &str,
    visibility: wgpu::ShaderStages,
    types: &[wgpu::BindingType],
) -> wgpu::BindGroupLayout {
    let entries: Vec<_> = types
        .iter()
        .zip(0..)
        .map(|(&ty, binding)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None })
        .collect();
    gpu.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: Some(label), entries: &entries })
}

impl Bindings {
    pub fn new(gpu: &Gpu) -> Self {
        let modes = [wgpu::AddressMode::Repeat, wgpu::AddressMode::ClampToEdge];
        let sampler = |address_mode_u, address_mode_v| {
            gpu.device.create_sampler(&wgpu::SamplerDescriptor {
                label: Some("trilinear"),
                address_mode_u,
                address_mode_v,
                mag_filter: wgpu::FilterMode::Linear,
                min_filter: wgpu::FilterMode::Linear,
                mipmap_filter: wgpu::MipmapFilterMode::Linear,
                ..Default::default()
            })
        };
        let image = wgpu::BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Float { filterable: true },
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled: false,
        };
        let types = [image, wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering)];
        Self {
            layout: layout(gpu, "image", wgpu::ShaderStages::FRAGMENT, &types),
            samplers: modes.map(|u| modes.map(|v| sampler(u, v))),
        }
    }

    pub fn bind_image(&self, gpu: &Gpu, label: &str, image: &wgpu::TextureView, clamp: [bool; 2]) -> wgpu::BindGroup {
        let sampler = &self.samplers[usize::from(clamp[0])][usize::from(clamp[1])];
        let entries = [
            wgpu::BindGroupEntry { binding: 0, resource: wgpu::BindingResource::TextureView(image) },
            wgpu::BindGroupEntry { binding: 1, resource: wgpu::BindingResource::Sampler(sampler) },
        ];
        gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some(label),
            layout: &self.layout,
            entries: &entries,
        })
    }
}

impl Pipelines {
    pub fn new(gpu: &Gpu) -> Self {
        let uniform = wgpu::BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: false,
            min_binding_size: None,
        };
        Self {
            frame_layout: layout(gpu, "frame", wgpu::ShaderStages::VERTEX_FRAGMENT, &[uniform]),
            built: HashMap::new(),
        }
    }

    pub fn get(&mut self, gpu: &Gpu, bindings: &Bindings, pipeline: Pipeline) -> &wgpu::RenderPipeline {
        self.built.entry(pipeline).or_insert_with(|| pipeline.build(gpu, [&self.frame_layout, &bindings.layout]))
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
            Self::Quads { .. } => shader!("environment.wgsl"),
            Self::Sky => shader!("sky.wgsl"),
            Self::Tints | Self::Lines | Self::OnTop => shader!("overlay.wgsl"),
            Self::Text => shader!("labels.wgsl"),
        }
    }

    fn buffers(self) -> &'static [Option<wgpu::VertexBufferLayout<'static>>] {
        const QUADS: &[Option<wgpu::VertexBufferLayout>] = &[
            buffer_of::<mesh::Vertex>(
                VertexStepMode::Vertex,
                &vertex_attr_array![0 => Float32x3, 1 => Float32x2, 2 => Unorm8x4],
            ),
            // A chunk is drawn as the instance with its number, which picks its veil.
            buffer_of::<f32>(VertexStepMode::Instance, &vertex_attr_array![3 => Float32]),
        ];
        const OVERLAY: &[Option<wgpu::VertexBufferLayout>] =
            &[buffer_of::<canvas::Vertex>(VertexStepMode::Vertex, &vertex_attr_array![0 => Float32x3, 1 => Unorm8x4])];
        const TEXT: &[Option<wgpu::VertexBufferLayout>] = &[buffer_of::<canvas::TextVertex>(
            VertexStepMode::Vertex,
            &vertex_attr_array![0 => Float32x2, 1 => Float32x2, 2 => Unorm8x4],
        )];
        match self {
            Self::Quads { .. } => QUADS,
            Self::Sky => &[],
            Self::Tints | Self::Lines | Self::OnTop => OVERLAY,
            Self::Text => TEXT,
        }
    }

    fn constants(self) -> Vec<(&'static str, f64)> {
        let Self::Quads { surface, is_plain } = self else { return Vec::new() };
        let alpha = match surface {
            Surface::Opaque | Surface::Cutout => 1.0,
            Surface::Jello => JELLO_ALPHA,
            Surface::Alpha | Surface::Additive => -1.0,
        };
        let is = |wanted| f64::from(surface == wanted);
        vec![
            ("PLAIN", is_plain.into()),
            ("CUTOUT", is(Surface::Cutout)),
            ("ADDITIVE", is(Surface::Additive)),
            ("FIXED_ALPHA", alpha),
        ]
    }

    fn build(self, gpu: &Gpu, layouts: [&wgpu::BindGroupLayout; 2]) -> wgpu::RenderPipeline {
        let is_solid = matches!(self, Self::Quads { surface: Surface::Opaque | Surface::Cutout, .. });
        let is_additive = matches!(self, Self::Quads { surface: Surface::Additive, .. });
        let blend = wgpu::BlendState {
            color: BlendComponent {
                src_factor: BlendFactor::SrcAlpha,
                dst_factor: if is_additive { BlendFactor::One } else { BlendFactor::OneMinusSrcAlpha },
                operation: BlendOperation::Add,
            },
            // The picture stays opaque.
            alpha: BlendComponent {
                src_factor: BlendFactor::Zero,
                dst_factor: BlendFactor::One,
                operation: BlendOperation::Add,
            },
        };
        let depth_compare = match self {
            _ if is_solid => CompareFunction::Greater,
            Self::OnTop | Self::Text => CompareFunction::Always,
            _ => CompareFunction::GreaterEqual,
        };
        let has_image = !matches!(self, Self::Tints | Self::Lines | Self::OnTop);

        let name = format!("{self:?}");
        let label = Some(name.as_str());
        let module = &gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label,
            source: wgpu::ShaderSource::Wgsl(self.source().into()),
        });
        let bind_group_layouts = &layouts.map(Some)[..1 + usize::from(has_image)];
        let layout = gpu.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label,
            bind_group_layouts,
            immediate_size: 0,
        });
        let constants = self.constants();
        let options = || wgpu::PipelineCompilationOptions { constants: &constants, ..Default::default() };
        let target =
            wgpu::ColorTargetState { blend: (!is_solid && self != Self::Sky).then_some(blend), ..COLOUR_FORMAT.into() };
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
                topology: if self == Self::Lines {
                    wgpu::PrimitiveTopology::LineList
                } else {
                    wgpu::PrimitiveTopology::TriangleList
                },
                cull_mode: matches!(self, Self::Quads { .. }).then_some(wgpu::Face::Back),
                ..Default::default()
            },
            depth_stencil: Some(wgpu::DepthStencilState {
                format: DEPTH_FORMAT,
                depth_write_enabled: Some(is_solid),
                depth_compare: Some(depth_compare),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        })
    }
}

#[cfg(test)]
mod tests {
    use wgpu::naga;

    use super::*;

    #[test]
    fn every_shader_validates_and_agrees_on_the_uniforms() {
        let quads = Pipeline::Quads { surface: Surface::Opaque, is_plain: true };
        for pipeline in [quads, Pipeline::Sky, Pipeline::Tints, Pipeline::Text] {
            let module = naga::front::wgsl::parse_str(pipeline.source()).unwrap();
            naga::valid::Validator::new(naga::valid::ValidationFlags::all(), naga::valid::Capabilities::empty())
                .validate(&module)
                .unwrap();
            let (_, frame) = module.types.iter().find(|(_, ty)| ty.name.as_deref() == Some("Frame")).unwrap();
            assert_eq!(frame.inner.size(module.to_ctx()) as usize, size_of::<FrameUniforms>());
        }
    }
}
