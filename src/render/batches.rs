//! One pass of a draw list as an index buffer, cut into a draw call wherever the group changes.

use std::ops::Range;

use super::gpu::{DynamicBuffer, Gpu};
use super::residency::{GroupId, Residency};
use crate::scene::quad::TRIANGLES;
use crate::scene::{QuadId, Surface};

pub struct Batch {
    pub group: GroupId,
    pub is_decal: bool,
    pub indices: Range<u32>,
}

pub struct Batches {
    pub calls: Vec<Batch>,
    pub buffer: DynamicBuffer,
    always_two_sided: bool,
    indices: Vec<u32>,
    /// Where each quad's indices start.
    starts: Vec<u32>,
    /// What the buffer was built from, so that an unchanged pass is not uploaded again.
    quads: Vec<QuadId>,
    revision: u64,
}

impl Batches {
    pub fn new(label: &'static str, always_two_sided: bool) -> Self {
        let buffer = DynamicBuffer::new(label, wgpu::BufferUsages::INDEX);
        Self {
            calls: Vec::new(),
            buffer,
            always_two_sided,
            indices: Vec::new(),
            starts: Vec::new(),
            quads: Vec::new(),
            revision: 0,
        }
    }

    /// How many indices the first `quads` quads of the pass take.
    pub fn indices_before(&self, quads: usize) -> u32 {
        self.starts.get(quads).copied().unwrap_or(self.indices.len() as u32)
    }

    pub fn update(&mut self, gpu: &Gpu, residency: &Residency, quads: &[QuadId]) {
        if self.revision == residency.revision && self.quads == quads {
            return;
        }
        self.revision = residency.revision;
        quads.clone_into(&mut self.quads);
        self.indices.clear();
        self.calls.clear();
        self.starts.clear();
        for placement in quads.iter().map(|&quad| residency.placement(quad)) {
            let start = self.indices.len() as u32;
            self.starts.push(start);
            let is = |bits| placement.surface.contains(bits);
            if is(Surface::BURIED) {
                continue;
            }
            for triangle in &TRIANGLES[..2 - usize::from(is(Surface::TRIANGLE))] {
                let [a, b, c] = triangle.map(|corner| placement.first_vertex + corner as u32);
                self.indices.extend([a, b, c]);
                // Listing the back as a face of its own lets one pipeline, which culls, draw both kinds.
                if is(Surface::TWO_SIDED) || self.always_two_sided {
                    self.indices.extend([a, c, b]);
                }
            }
            let group = placement.group;
            let is_decal = is(Surface::DECAL);
            let end = self.indices.len() as u32;
            match self.calls.last_mut().filter(|last| last.group == group && last.is_decal == is_decal) {
                Some(last) => last.indices.end = end,
                None => self.calls.push(Batch { group, is_decal, indices: start..end }),
            }
        }
        self.buffer.write(gpu, &self.indices);
    }
}
