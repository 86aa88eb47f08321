//! One scene, ready to be drawn from any view.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::batches::Batches;
use super::gpu::FrameBuffer;
use super::renderer::Frame;
use super::residency::Residency;
use super::streamer::{StreamStatus, Streamer};
use super::{Renderer, Target};
use crate::overlay::canvas::Overlay;
use crate::overlay::{self, Annotations};
use crate::scene::Scene;
use crate::view::View;
use crate::visibility::{Culler, Effort};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pace {
    /// One step of a moving picture, which waits for nothing.
    Live,
    /// What a camera sees that has stood still until the rays and the streaming came to rest.
    Settled,
}

#[derive(Clone, Copy, Debug, Default, serde::Serialize)]
pub struct FrameStats {
    pub marked: usize,
    pub solid: usize,
    pub jello: usize,
    pub alpha: usize,
    pub dropped: usize,
    pub draw_calls: usize,
    pub resident_bytes: u64,
    /// Culling, the list and its upload.
    #[serde(skip)]
    pub cpu: Duration,
}

pub struct Stage {
    pub scene: Arc<Scene>,
    pub culler: Culler,
    residency: Residency,
    streamer: Option<Streamer>,
    passes: [Batches; 3],
    veils: FrameBuffer,
    /// Whether `veils` holds anything but the one zero of a whole scene.
    veils_are_stale: bool,
    overlay: Overlay,
}

impl Stage {
    /// Uploads nothing yet.
    pub fn new(renderer: &Renderer, scene: Arc<Scene>) -> Self {
        Self::factory(renderer)(scene)
    }

    /// For making a stage on another thread.
    pub fn factory(renderer: &Renderer) -> impl Fn(Arc<Scene>) -> Self + Send + Sync + use<> {
        let (gpu, bindings) = (renderer.gpu.clone(), renderer.bindings.clone());
        move |scene| Self {
            culler: Culler::new(&scene, Effort::for_adapter(gpu.is_software())),
            residency: Residency::new(gpu.clone(), bindings.clone(), scene.clone()),
            streamer: None,
            passes: [Batches::new("solid", false), Batches::new("jello", true), Batches::new("alpha", true)],
            veils: FrameBuffer::new("veils", wgpu::BufferUsages::VERTEX),
            veils_are_stale: true,
            overlay: Overlay::default(),
            scene,
        }
    }

    /// Brings onto the GPU what the view needs: the whole scene, or the rooms around the camera.
    pub fn load(&mut self, view: &View, pace: Pace) {
        let mode = view.stream.filter(|_| !self.scene.volumes.all.is_empty());
        if mode.is_some() != self.streamer.is_some() {
            self.residency.clear();
            self.streamer = mode.map(|_| Streamer::new(&self.scene));
        }
        match self.streamer.as_mut().zip(mode) {
            Some((streamer, mode)) => {
                streamer.update(&self.scene, &mut self.residency, mode, view.camera.position, pace)
            }
            None if self.residency.is_empty() => self.residency.load_everything(),
            None => {}
        }
    }

    pub fn resident_bytes(&self) -> u64 {
        self.residency.bytes()
    }

    pub fn stream_status(&self) -> Option<&StreamStatus> {
        self.streamer.as_ref().map(|streamer| &streamer.status)
    }

    /// Whether drawing the same view again would give another picture.
    pub fn is_settling(&self, view: &View) -> bool {
        self.culler.is_settling(&self.scene, view)
            || self.stream_status().is_some_and(|status| status.policy.is_loading())
    }

    pub fn draw(
        &mut self,
        renderer: &mut Renderer,
        target: &Target,
        view: &View,
        annotations: &Annotations,
        pace: Pace,
    ) -> FrameStats {
        self.load(view, pace);
        let started = Instant::now();
        let (scene, gpu) = (&*self.scene, &renderer.gpu);
        let projection = &view.projection(scene, target.size);
        let resident = self.streamer.as_ref().map(|streamer| &streamer.resident);
        match pace {
            Pace::Live => self.culler.update(scene, view, projection, resident),
            Pace::Settled => self.culler.settle(scene, view, projection, resident),
        }
        let list = self.culler.list();
        for (batches, quads) in self.passes.iter_mut().zip([&list.solid, &list.jello, &list.alpha]) {
            batches.update(gpu, &self.residency, quads);
        }
        match self.streamer.as_ref().map(|streamer| &streamer.status) {
            Some(StreamStatus { rooms, policy }) => {
                self.veils.write(gpu, &rooms.ids().map(|room| policy.veil(room)).collect::<Vec<_>>())
            }
            None if self.veils_are_stale => self.veils.write(gpu, &[0.0f32]),
            None => {}
        }
        self.veils_are_stale = self.streamer.is_some();
        let cpu = started.elapsed();

        overlay::build(&mut self.overlay, scene, view, projection, &self.culler, annotations);
        let frame = Frame {
            scene,
            view,
            projection,
            residency: &self.residency,
            passes: &self.passes,
            veils: &self.veils,
            overlay: &self.overlay,
            has_sky: list.has_sky,
            haze: self.streamer.as_ref().map(|streamer| streamer.haze),
        };
        FrameStats {
            draw_calls: renderer.draw(target, &frame),
            marked: list.marked(),
            solid: list.solid.len(),
            jello: list.jello.len(),
            alpha: list.alpha.len(),
            dropped: list.dropped,
            resident_bytes: self.residency.bytes(),
            cpu,
        }
    }
}
