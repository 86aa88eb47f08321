//! One pass of a draw list as an index buffer, cut into a draw call wherever the group changes.

use std::ops::Range;

use super::Gpu;
use super::gpu::FrameBuffer;
use super::residency::{GroupId, Residency};
use crate::scene::QuadId;
use crate::scene::quad::TRIANGLES;

pub struct Batch {
    pub group: GroupId,
    pub indices: Range<u32>,
}

pub struct Batches {
    pub calls: Vec<Batch>,
    pub buffer: FrameBuffer,
    always_two_sided: bool,
    indices: Vec<u32>,
    /// What the buffer was built from, so that an unchanged pass is not uploaded again.
    quads: Vec<QuadId>,
    revision: u64,
}

impl Batches {
    pub fn new(label: &'static str, always_two_sided: bool) -> Self {
        let buffer = FrameBuffer::new(label, wgpu::BufferUsages::INDEX);
        Self { calls: Vec::new(), buffer, always_two_sided, indices: Vec::new(), quads: Vec::new(), revision: 0 }
    }

    pub fn update(&mut self, gpu: &Gpu, residency: &Residency, quads: &[QuadId]) {
        if self.revision == residency.revision && self.quads == quads {
            return;
        }
        self.revision = residency.revision;
        quads.clone_into(&mut self.quads);
        self.indices.clear();
        self.calls.clear();
        for placement in quads.iter().map(|&quad| residency.placement(quad)) {
            let start = self.indices.len() as u32;
            for triangle in &TRIANGLES[..2 - usize::from(placement.is_triangle)] {
                let [a, b, c] = triangle.map(|corner| placement.first_vertex + corner as u32);
                self.indices.extend([a, b, c]);
                // Listing the back as a face of its own lets one pipeline, which culls, draw both kinds.
                if placement.is_two_sided || self.always_two_sided {
                    self.indices.extend([a, c, b]);
                }
            }
            let end = self.indices.len() as u32;
            match self.calls.last_mut().filter(|last| last.group == placement.group) {
                Some(last) => last.indices.end = end,
                None => self.calls.push(Batch { group: placement.group, indices: start..end }),
            }
        }
        self.buffer.write(gpu, &self.indices);
    }
}
