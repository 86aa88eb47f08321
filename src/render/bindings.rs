//! The layouts that shaders are bound with, and the samplers.

use crate::view::Filtering;

pub struct Bindings {
    pub frame_layout: wgpu::BindGroupLayout,
    pub image_layout: wgpu::BindGroupLayout,
    /// The samplers, indexed by the filtering, then by whether u is clamped, then by whether v is.
    samplers: [[[wgpu::Sampler; 2]; 2]; 2],
    device: wgpu::Device,
}

impl Bindings {
    pub fn new(device: &wgpu::Device) -> Self {
        let layout = |label, visibility, types: &[wgpu::BindingType]| {
            let entry = |(&ty, binding)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
            let entries: Vec<_> = types.iter().zip(0..).map(entry).collect();
            device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: Some(label), entries: &entries })
        };
        let modes = [wgpu::AddressMode::Repeat, wgpu::AddressMode::ClampToEdge];
        let sampler = |anisotropy_clamp, address_mode_u, address_mode_v| {
            device.create_sampler(&wgpu::SamplerDescriptor {
                label: Some("image"),
                anisotropy_clamp,
                address_mode_u,
                address_mode_v,
                mag_filter: wgpu::FilterMode::Linear,
                min_filter: wgpu::FilterMode::Linear,
                mipmap_filter: wgpu::MipmapFilterMode::Linear,
                ..Default::default()
            })
        };
        let uniform = wgpu::BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: false,
            min_binding_size: None,
        };
        let image = wgpu::BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Float { filterable: true },
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled: false,
        };
        let filtering = wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
        Self {
            frame_layout: layout("frame", wgpu::ShaderStages::VERTEX_FRAGMENT, &[uniform]),
            image_layout: layout("image", wgpu::ShaderStages::FRAGMENT, &[image, filtering]),
            samplers: [1, 16].map(|anisotropy| modes.map(|u| modes.map(|v| sampler(anisotropy, u, v)))),
            device: device.clone(),
        }
    }

    pub fn bind_image(
        &self,
        label: &str,
        image: &wgpu::TextureView,
        clamp: [bool; 2],
        filtering: Filtering,
    ) -> wgpu::BindGroup {
        let sampler = &self.samplers[filtering as usize][usize::from(clamp[0])][usize::from(clamp[1])];
        let entries = [
            wgpu::BindGroupEntry { binding: 0, resource: wgpu::BindingResource::TextureView(image) },
            wgpu::BindGroupEntry { binding: 1, resource: wgpu::BindingResource::Sampler(sampler) },
        ];
        self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some(label),
            layout: &self.image_layout,
            entries: &entries,
        })
    }
}
