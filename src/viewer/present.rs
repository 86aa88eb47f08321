//! Paints the world's picture among the panels. As an egui image it would cost a software rasteriser more than
//! the world itself does.

use egui_wgpu::{CallbackResources, CallbackTrait};

use crate::render::{Gpu, RenderTarget};

pub struct Presenter {
    pipeline: wgpu::RenderPipeline,
    picture: Option<BoundPicture>,
}

struct BoundPicture {
    view: wgpu::TextureView,
    bind_group: wgpu::BindGroup,
}

impl Presenter {
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        let module = &gpu.device.create_shader_module(wgpu::include_wgsl!("../../shaders/present.wgsl"));
        let constants = [("TO_LINEAR", format.is_srgb().into())];
        let options = || wgpu::PipelineCompilationOptions { constants: &constants, ..Default::default() };
        let pipeline = gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some("present"),
            layout: None,
            vertex: wgpu::VertexState { module, entry_point: None, compilation_options: options(), buffers: &[] },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: options(),
                targets: &[Some(format.into())],
            }),
            primitive: Default::default(),
            depth_stencil: None,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        });
        Self { pipeline, picture: None }
    }

    pub fn bind(&mut self, gpu: &Gpu, target: &RenderTarget) {
        if self.picture.as_ref().is_none_or(|bound| bound.view != target.colour) {
            let bind_group = gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
                label: Some("picture"),
                layout: &self.pipeline.get_bind_group_layout(0),
                entries: &[wgpu::BindGroupEntry {
                    binding: 0,
                    resource: wgpu::BindingResource::TextureView(&target.colour),
                }],
            });
            self.picture = Some(BoundPicture { view: target.colour.clone(), bind_group });
        }
    }
}

/// The shape that stands for the picture, which may reach past the window's edges. The painter must have a [`Presenter`] among its resources.
pub fn picture(rect: egui::Rect) -> egui::PaintCallback {
    egui_wgpu::Callback::new_paint_callback(rect, PaintPicture)
}

struct PaintPicture;

impl CallbackTrait for PaintPicture {
    fn paint(
        &self,
        info: egui::PaintCallbackInfo,
        pass: &mut wgpu::RenderPass<'static>,
        resources: &CallbackResources,
    ) {
        if let Some(Presenter { pipeline, picture: Some(picture) }) = resources.get() {
            // egui cuts the viewport to the window, which would squeeze the picture.
            let pixels = info.viewport * info.pixels_per_point;
            let [x, y, width, height] = [pixels.min.x, pixels.min.y, pixels.width(), pixels.height()].map(f32::round);
            pass.set_viewport(x, y, width, height, 0.0, 1.0);
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, &picture.bind_group, &[]);
            pass.draw(0..3, 0..1);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_shader_validates_for_plain_and_srgb_surfaces() {
        let gpu = Gpu::headless().unwrap();
        let target = RenderTarget::new(&gpu, glam::UVec2::ONE).unwrap();
        for format in [wgpu::TextureFormat::Bgra8Unorm, wgpu::TextureFormat::Bgra8UnormSrgb] {
            Presenter::new(&gpu, format).bind(&gpu, &target);
            assert_eq!(gpu.check().map_err(|error| error.to_string()), Ok(()), "{format:?}");
        }
    }
}
