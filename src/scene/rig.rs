//! How a thing's meshes hang together and move.

use glam::{Affine3A, Vec3};
use serde::{Deserialize, Serialize};

use super::clip::Playback;
use super::{Aabb, Clip, ClipId, Mesh, MeshId, Rgb, TextureId};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Rig {
    /// The joints, with each parent before its children.
    pub joints: Vec<Joint>,
    pub parts: Vec<RigPart>,
    pub beams: Vec<Beam>,
    /// The clips that the whole rig can play, each with a track for every joint.
    pub acts: Vec<ClipId>,
}

/// A joint's matrix is its parent's, times `offset`, times its track's.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Joint {
    pub parent: Option<usize>,
    pub offset: Affine3A,
    pub motion: Option<JointMotion>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct JointMotion {
    pub clip: ClipId,
    pub track: usize,
    pub drive: JointDriver,
}

/// What chooses a joint's frame.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum JointDriver {
    /// While the thing runs, the frame goes on from `start` at `speed` frames a tick.
    Clock { start: f64, speed: f64, playback: Playback },
    /// The frame is [`AnimationState::opening`], which says how far the thing is open.
    Opening,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct RigPart {
    pub joint: usize,
    pub mesh: MeshId,
    pub texture: TextureId,
    pub role: PartRole,
    /// A fixed shade that takes the place of the world's light.
    pub shade: Option<Rgb>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum PartRole {
    Body,
    /// A door's leaf, which shows in place of the door's baked quads while the door is open.
    Leaf,
    /// A console's screen. The part's own texture shows while the thing is switched off.
    Screen {
        active: TextureId,
        used: TextureId,
    },
    Carried,
    Glow {
        opacity: f32,
    },
}

/// A beam of light, which shines while its thing is active, up to the first wall that stops shots.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Beam {
    pub joint: usize,
    pub start: Vec3,
    pub direction: Vec3,
    pub longest: f32,
    /// The beam ends this far short of the wall.
    pub gap: f32,
    pub half_width: f32,
    pub colour: Rgb,
    pub ticks_on: u32,
    pub ticks_off: u32,
}

/// What posing needs to know of a thing's state.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct AnimationState {
    pub is_running: bool,
    /// The tick from which the thing's clocks count.
    pub started_at: u32,
    /// How far the clocks had come by `started_at`, which keeps them from jumping when their speed changes.
    pub head_start: f64,
    /// Whether a clip that plays once has been played, and so rests on its last frame.
    pub has_played: bool,
    /// The factor by which the clocks' speed is multiplied.
    pub haste: f32,
    /// The frame of the thing's opening animation, where 0 is shut.
    pub opening: u32,
    /// A clip that the first joint plays in place of its own.
    pub clip: Option<ClipId>,
    /// One of the rig's acts, which the joints play in place of their own clips.
    pub act: Option<ClipId>,
    /// A transform that moves the whole thing.
    pub moved_by: Option<Affine3A>,
}

impl AnimationState {
    /// Sets the thing's clocks to zero at a tick.
    pub fn start(&mut self, tick: u32) {
        self.started_at = tick;
        self.head_start = 0.0;
        self.has_played = false;
    }

    pub fn set_haste(&mut self, haste: f32, tick: u32) {
        self.head_start = self.elapsed(tick);
        self.started_at = tick;
        self.haste = haste;
    }

    fn elapsed(&self, tick: u32) -> f64 {
        if !self.is_running {
            return 0.0;
        }
        self.head_start + f64::from(tick.saturating_sub(self.started_at)) * f64::from(self.haste)
    }
}

impl Joint {
    pub fn fixed(parent: Option<usize>, offset: Affine3A) -> Self {
        Self { parent, offset, motion: None }
    }
}

impl JointMotion {
    /// The motion that plays a clip from its start, at one frame a tick.
    pub fn playing(id: ClipId, clip: &Clip, track: usize) -> Self {
        Self { clip: id, track, drive: JointDriver::Clock { start: 0.0, speed: 1.0, playback: clip.playback } }
    }

    pub fn frame(&self, frames: u32, animation: &AnimationState, tick: u32) -> u32 {
        match self.drive {
            JointDriver::Opening => animation.opening.min(frames - 1),
            JointDriver::Clock { playback: Playback::Once, .. } if animation.has_played => frames - 1,
            JointDriver::Clock { start, speed, playback } => {
                let elapsed = animation.elapsed(tick);
                playback.frame((start + speed * elapsed).floor() as i64, frames)
            }
        }
    }
}

impl RigPart {
    /// Whether the part counts towards the thing's box.
    pub fn is_own(&self) -> bool {
        !matches!(self.role, PartRole::Carried | PartRole::Glow { .. })
    }
}

impl Beam {
    pub fn is_on(&self, tick: u32) -> bool {
        self.ticks_off == 0 || tick % (self.ticks_on + self.ticks_off) < self.ticks_on
    }
}

impl Rig {
    pub fn add_joint(&mut self, joint: Joint) -> usize {
        self.joints.push(joint);
        self.joints.len() - 1
    }

    pub fn triangle_count(&self, meshes: &[Mesh]) -> usize {
        self.parts.iter().map(|part| meshes[part.mesh.index()].triangles.len()).sum()
    }

    /// The number of frames in the longest clip that a joint plays.
    pub fn frames(&self, clips: &[Clip]) -> u32 {
        self.joints.iter().filter_map(|joint| Some(clips[joint.motion?.clip.index()].frames)).max().unwrap_or(1)
    }

    pub fn motion_of(&self, joint: usize, clips: &[Clip], animation: &AnimationState) -> Option<JointMotion> {
        let swapped = animation.clip.filter(|_| joint == 0).map(|id| JointMotion::playing(id, &clips[id.index()], 0));
        swapped.or(self.joints[joint].motion.map(|own| JointMotion { clip: animation.act.unwrap_or(own.clip), ..own }))
    }

    /// Replaces `pose` with the world-from-joint matrices.
    pub fn pose(&self, clips: &[Clip], animation: &AnimationState, tick: u32, pose: &mut Vec<Affine3A>) {
        pose.clear();
        for (index, joint) in self.joints.iter().enumerate() {
            pose.push(self.pose_joint(index, joint.parent.map(|parent| pose[parent]), clips, animation, tick));
        }
    }

    /// The first joint's matrix, without posing the others.
    pub fn root(&self, clips: &[Clip], animation: &AnimationState, tick: u32) -> Option<Affine3A> {
        (!self.joints.is_empty()).then(|| self.pose_joint(0, None, clips, animation, tick))
    }

    fn pose_joint(
        &self,
        index: usize,
        parent: Option<Affine3A>,
        clips: &[Clip],
        animation: &AnimationState,
        tick: u32,
    ) -> Affine3A {
        let offset = self.joints[index].offset;
        let base = parent.or(animation.moved_by).map_or(offset, |parent| parent * offset);
        self.motion_of(index, clips, animation).map_or(base, |motion| {
            let clip = &clips[motion.clip.index()];
            let own = clip.tracks[motion.track].at(motion.frame(clip.frames, animation, tick));
            if clip.is_absolute { own } else { base * own }
        })
    }

    /// The first tick from which the rig no longer moves. `None` if it never stops.
    pub fn settles_at(&self, clips: &[Clip], animation: &AnimationState) -> Option<u32> {
        let last_move = |motion: JointMotion| match (motion.drive, clips[motion.clip.index()].frames) {
            (JointDriver::Clock { speed, playback, .. }, frames @ 2..)
                if animation.is_running && speed * f64::from(animation.haste) != 0.0 =>
            {
                (playback == Playback::Once).then_some(if animation.has_played {
                    0
                } else {
                    animation.started_at.saturating_add(frames - 1)
                })
            }
            _ => Some(0),
        };
        let mut motions = (0..self.joints.len()).filter_map(|joint| self.motion_of(joint, clips, animation));
        motions.try_fold(0, |latest, motion| Some(last_move(motion)?.max(latest)))
    }

    /// The box around the vertices of the rig's own parts. `None` if it has none.
    pub fn tight_bounds(&self, meshes: &[Mesh], pose: &[Affine3A]) -> Option<Aabb> {
        let own = self.parts.iter().filter(|part| part.is_own());
        let points = own.flat_map(|part| {
            meshes[part.mesh.index()].vertices.iter().map(|vertex| pose[part.joint].transform_point3(vertex.position))
        });
        points.map(Aabb::at).reduce(Aabb::union)
    }

    /// A box that holds every part at every frame, found without posing any: whatever turns stays within a sphere.
    pub fn reach(&self, meshes: &[Mesh], clips: &[Clip]) -> Option<Aabb> {
        #[derive(Clone, Copy)]
        enum ThingPlacement {
            Fixed(Affine3A),
            /// The joint's origin stays in `origin`, and its matrix lengthens a vector by at most `stretch` times.
            Moving {
                origin: Aabb,
                stretch: f32,
            },
        }
        let farthest = |bounds: Aabb| bounds.min.abs().max(bounds.max.abs()).length();
        let place = |outer: ThingPlacement, inner: Aabb| match outer {
            ThingPlacement::Fixed(matrix) => inner.transformed(matrix),
            ThingPlacement::Moving { origin, stretch } => origin.grown(stretch * farthest(inner)),
        };
        let then = |outer: ThingPlacement, inner: Affine3A| match outer {
            ThingPlacement::Fixed(matrix) => ThingPlacement::Fixed(matrix * inner),
            ThingPlacement::Moving { stretch, .. } => ThingPlacement::Moving {
                origin: place(outer, Aabb::at(inner.translation.into())),
                stretch: stretch * stretch_of(inner),
            },
        };
        let mut joints: Vec<ThingPlacement> = Vec::with_capacity(self.joints.len());
        for joint in &self.joints {
            let mut own =
                joint.parent.map_or(ThingPlacement::Fixed(joint.offset), |parent| then(joints[parent], joint.offset));
            if let Some(motion) = joint.motion {
                let clip = &clips[motion.clip.index()];
                let track = &clip.tracks[motion.track];
                let outer = if clip.is_absolute { ThingPlacement::Fixed(Affine3A::IDENTITY) } else { own };
                let stretch = match outer {
                    ThingPlacement::Fixed(matrix) => stretch_of(matrix),
                    ThingPlacement::Moving { stretch, .. } => stretch,
                };
                own = then(ThingPlacement::Moving { origin: place(outer, track.travel), stretch }, track.base);
            }
            joints.push(own);
        }
        self.parts.iter().map(|part| place(joints[part.joint], meshes[part.mesh.index()].bounds)).reduce(Aabb::union)
    }
}

/// An upper bound on the factor by which a matrix lengthens a vector. It is exact for a rotation with a scale.
pub(super) fn stretch_of(matrix: Affine3A) -> f32 {
    let gram = matrix.matrix3.transpose() * matrix.matrix3;
    (gram.x_axis.abs() + gram.y_axis.abs() + gram.z_axis.abs()).max_element().sqrt()
}
