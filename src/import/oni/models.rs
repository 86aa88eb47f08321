//! Adds the meshes and animations of Oni's classes to a world, and makes from each class a model at the origin.

use std::collections::HashMap;
use std::f32::consts::{FRAC_PI_2, PI};
use std::sync::Arc;

use glam::{Affine3A, EulerRot, Quat, Vec2, Vec3, vec2};

use super::rigs::*;
use super::textures::Textures;
use crate::formats::oni::animation::{AnimationFlags, RigidAnimation};
use crate::formats::oni::body::BodyAnimation;
use crate::formats::oni::classes::*;
use crate::formats::oni::mesh as stored;
use crate::formats::oni::scenery::{Corpse, Mover};
use crate::formats::oni::texture::OniTexture;
use crate::scene::clip::{Playback, Track, TrackKey};
use crate::scene::mesh::MeshVertex;
use crate::scene::rig::{Joint, JointMotion, PartRole, Rig, RigPart};
use crate::scene::thing::FieldOfFire;
use crate::scene::{Clip, ClipId, Mesh, MeshId, TextureId, World};

const HUMAN_BONES: usize = 19;
const LEFT_FIST: usize = 14;
const RIGHT_FIST: usize = 18;
/// OniSplit's T pose: the bones that are turned, with their angles about x, y and z.
const T_POSE: [(usize, [f32; 3]); 7] = [
    (0, [0.0, 90.0, 90.0]),
    (1, [0.0, 180.0, 0.0]),
    (4, [0.0, 180.0, 0.0]),
    (11, [90.0, 90.0, 90.0]),
    (LEFT_FIST, [-90.0, 0.0, 0.0]),
    (15, [-90.0, -90.0, 90.0]),
    (RIGHT_FIST, [90.0, 0.0, 0.0]),
];

/// Adds each mesh and clip to the world once, however many rigs use it.
pub struct ModelBuilder<'a, 'b> {
    pub world: &'a mut World,
    textures: &'a mut Textures<'b>,
    meshes: HashMap<MeshKey, MeshId>,
    clips: HashMap<ClipKey, ClipId>,
}

/// What a mesh was made from. The level keeps each record alive and shares it, so its address identifies it.
#[derive(PartialEq, Eq, Hash)]
enum MeshKey {
    Stored(*const stored::OniMesh),
    Glow(*const PowerUpClass),
}

/// What a clip was made from. See [`MeshKey`].
#[derive(PartialEq, Eq, Hash)]
enum ClipKey {
    Rigid(*const RigidAnimation),
    /// The copy of an absolute animation that plays relative to its object.
    MadeRelative(*const RigidAnimation),
    Body(*const BodyAnimation),
}

impl<'a, 'b> ModelBuilder<'a, 'b> {
    pub fn new(world: &'a mut World, textures: &'a mut Textures<'b>) -> Self {
        Self { world, textures, meshes: HashMap::new(), clips: HashMap::new() }
    }

    fn add_mesh(&mut self, key: MeshKey, make: impl FnOnce() -> Mesh) -> MeshId {
        *self.meshes.entry(key).or_insert_with(|| {
            self.world.meshes.push(make());
            MeshId(self.world.meshes.len() as u32 - 1)
        })
    }

    fn add_clip(&mut self, key: ClipKey, make: impl FnOnce() -> Clip) -> ClipId {
        *self.clips.entry(key).or_insert_with(|| {
            self.world.clips.push(make());
            ClipId(self.world.clips.len() as u32 - 1)
        })
    }

    /// Makes a rig's part from a mesh. If `texture` is given, it replaces the mesh's own.
    fn part(
        &mut self,
        joint: usize,
        mesh: &Arc<stored::OniMesh>,
        texture: Option<&Arc<OniTexture>>,
        role: PartRole,
    ) -> RigPart {
        let id = self.add_mesh(MeshKey::Stored(Arc::as_ptr(mesh)), || {
            let points = mesh.points.iter().zip(&mesh.normals).zip(&mesh.uvs);
            let vertices = points.map(|((&position, &normal), &uv)| MeshVertex::white(position, normal, uv)).collect();
            Mesh::new(mesh.name.clone(), vertices, mesh.triangles.clone(), mesh.is_unlit)
        });
        RigPart { joint, mesh: id, texture: self.texture(texture.or(mesh.texture.as_ref())), role, shade: None }
    }

    pub fn lone_part(&mut self, mesh: &Arc<stored::OniMesh>) -> RigPart {
        self.part(0, mesh, None, PartRole::Body)
    }

    /// `None` gives plain white.
    pub fn texture(&mut self, texture: Option<&Arc<OniTexture>>) -> TextureId {
        self.textures.of_mesh(self.world, texture)
    }

    /// Makes parts that hang on joint 0.
    fn parts<'m>(
        &mut self,
        meshes: impl IntoIterator<Item = &'m Arc<stored::OniMesh>>,
        role: PartRole,
    ) -> Vec<RigPart> {
        meshes.into_iter().map(|mesh| self.part(0, mesh, None, role)).collect()
    }

    pub fn rigid_clip(&mut self, animation: &Arc<RigidAnimation>) -> ClipId {
        self.add_clip(ClipKey::Rigid(Arc::as_ptr(animation)), || {
            let has = |flag| animation.flags.contains(flag);
            let y_up = if has(AnimationFlags::LOCAL) { Quat::from_rotation_x(FRAC_PI_2) } else { Quat::IDENTITY };
            let positions = animation.keys.iter().map(|key| TrackKey { frame: key.frame, value: y_up * key.position });
            let rotations = animation.keys.iter().map(|key| TrackKey { frame: key.frame, value: y_up * key.rotation });
            Clip {
                name: animation.name.clone(),
                frames: animation.frames.into(),
                playback: match (has(AnimationFlags::BACK_AND_FORTH), has(AnimationFlags::LOOP)) {
                    (true, _) => Playback::BackAndForth,
                    (false, true) => Playback::Loop,
                    (false, false) => Playback::Once,
                },
                is_absolute: !has(AnimationFlags::LOCAL),
                tracks: vec![Track::new(positions.collect(), rotations.collect(), animation.base)],
            }
        })
    }

    /// The clip for a class's animation, which plays where its object is, whatever its flags say.
    fn class_clip(&mut self, animation: &Arc<RigidAnimation>) -> ClipId {
        let id = self.rigid_clip(animation);
        if !self.world[id].is_absolute {
            return id;
        }
        let relative = Clip { is_absolute: false, ..self.world[id].clone() };
        self.add_clip(ClipKey::MadeRelative(Arc::as_ptr(animation)), || relative)
    }

    /// Track 0 is the height, and the bones follow.
    fn body_clip(&mut self, animation: &Arc<BodyAnimation>) -> ClipId {
        self.add_clip(ClipKey::Body(Arc::as_ptr(animation)), || {
            let heights =
                animation.heights.iter().zip(0..).map(|(&height, frame)| TrackKey { frame, value: Vec3::Y * height });
            let bones = animation.tracks.iter().map(|keys| Track::new(Vec::new(), keys.clone(), Affine3A::IDENTITY));
            Clip {
                name: animation.name.clone(),
                frames: animation.heights.len() as u32,
                playback: Playback::Loop,
                is_absolute: false,
                tracks: [Track::new(heights.collect(), Vec::new(), Affine3A::IDENTITY)]
                    .into_iter()
                    .chain(bones)
                    .collect(),
            }
        })
    }

    /// Builds the rig of a moving object, or of a camera, which has no meshes.
    pub fn mover(
        &mut self,
        origin: Affine3A,
        animation: Option<&Arc<RigidAnimation>>,
        meshes: &[Arc<stored::OniMesh>],
    ) -> Rig {
        let mut rig = rooted(origin);
        rig.joints[0].motion = animation
            .map(|animation| self.rigid_clip(animation))
            .map(|id| JointMotion::playing(id, &self.world[id], 0));
        rig.parts = self.parts(meshes, PartRole::Body);
        rig
    }

    pub fn leaf(&mut self, mover: &Mover) -> Leaf {
        Leaf { origin: mover.origin, parts: self.parts(&mover.meshes, PartRole::Leaf) }
    }

    pub fn door(&mut self, class: &DoorClass) -> DoorModel {
        let animation = class.animation.as_ref();
        DoorModel {
            clip: animation.map(|animation| self.class_clip(animation)),
            open_frame: animation.map_or(1, |animation| animation.open_frame.max(1).into()),
        }
    }

    pub fn console(&mut self, class: &ConsoleClass) -> ConsoleModel {
        ConsoleModel { stand: class.stand, screen: self.parts(&class.screen, PartRole::Body).pop() }
    }

    pub fn trigger(&mut self, class: &TriggerClass) -> TriggerModel {
        TriggerModel {
            emitter: self.parts(&class.emitter, PartRole::Body),
            beam_start: class.beam_start,
            beam_direction: class.beam_direction,
            clip: class.animation.as_ref().map(|animation| self.class_clip(animation)),
        }
    }

    pub fn turret(&mut self, class: &TurretClass) -> TurretModel {
        let mut rig = rooted(Affine3A::from_translation(class.head_pivot));
        let barrel = rig.add_joint(Joint::fixed(Some(0), Affine3A::from_translation(class.barrel_pivot)));
        attach(&mut rig, 0, &self.parts(&class.head, PartRole::Body));
        attach(&mut rig, barrel, &self.parts(&class.barrel, PartRole::Body));
        let apex = class.head_pivot + class.barrel_pivot;
        TurretModel { rig, field_of_fire: FieldOfFire { apex, pitch: class.pitch, yaw: class.yaw } }
    }

    pub fn weapon(&mut self, class: &WeaponClass) -> Rig {
        let parts = self.parts(&class.mesh, PartRole::Body);
        Rig { parts, ..rooted(Affine3A::from_translation(Vec3::Y * (2.0 + class.lift))) }
    }

    pub fn power_up(&mut self, class: &PowerUpClass) -> Rig {
        let lowest =
            class.mesh.iter().flat_map(|mesh| &mesh.points).map(|point| point.y).reduce(f32::min).unwrap_or(0.0);
        let parts = self.parts(&class.mesh, PartRole::Body);
        let mut rig = Rig { parts, ..rooted(Affine3A::from_translation(Vec3::NEG_Y * lowest)) };
        if let Some(glow) = &class.glow {
            let joint = rig.add_joint(Joint::fixed(None, Affine3A::from_translation(Vec3::Y * 0.1)));
            let mesh = self.add_mesh(MeshKey::Glow(class), || {
                let vertex = |uv: Vec2| {
                    let flat = (uv * 2.0 - 1.0) * class.glow_half_size;
                    MeshVertex::white(Vec3::new(flat.x, 0.0, flat.y), Vec3::Y, uv)
                };
                let corners = [vec2(0.0, 0.0), vec2(0.0, 1.0), vec2(1.0, 1.0), vec2(1.0, 0.0)].map(vertex);
                Mesh::new("glow".into(), corners.into(), vec![[0, 1, 2], [0, 2, 3]], true)
            });
            let texture = self.texture(Some(glow));
            rig.parts.push(RigPart { joint, mesh, texture, role: PartRole::Glow { opacity: 1.0 / 3.0 }, shade: None });
        }
        rig
    }

    /// Joint 0 is the root, and bone n is joint n + 1. A body that can be posed in no way has no rig.
    pub fn character(&mut self, class: &CharacterClass) -> CharacterModel {
        let is_human = class.limbs.len() == HUMAN_BONES;
        let clip = class.standing.as_ref().map(|animation| self.body_clip(animation));
        if clip.is_none() && !is_human {
            return CharacterModel::default();
        }
        let mut rig = rooted(Affine3A::from_scale(Vec3::splat(class.scale)));
        rig.joints[0].motion = clip.map(|id| JointMotion::playing(id, &self.world[id], 0));
        for (index, limb) in class.limbs.iter().enumerate() {
            let t_pose = T_POSE.iter().find(|(bone, _)| *bone == index && clip.is_none());
            let [x, y, z] = t_pose.map_or([0.0; 3], |(_, degrees)| degrees.map(f32::to_radians));
            let joint = rig.add_joint(Joint {
                parent: Some(limb.bone.parent.map_or(0, |parent| parent + 1)),
                offset: Affine3A::from_rotation_translation(Quat::from_euler(EulerRot::XYZ, x, y, z), limb.bone.offset),
                motion: clip.map(|id| JointMotion::playing(id, &self.world[id], index + 1)),
            });
            rig.parts
                .extend(limb.mesh.as_ref().map(|mesh| self.part(joint, mesh, limb.texture.as_ref(), PartRole::Body)));
        }
        // Nothing says how high the pelvis is, so the lowest point goes on the floor.
        if class.standing.as_ref().is_none_or(|animation| animation.heights.iter().all(|&height| height == 0.0)) {
            let mut pose = Vec::new();
            rig.pose(&self.world.clips, &Default::default(), 0, &mut pose);
            let lowest = rig.tight_bounds(&self.world.meshes, &pose).map_or(0.0, |bounds| bounds.min.y);
            rig.joints[0].offset.translation.y -= lowest;
        }
        let hand = if class.is_left_handed {
            Joint::fixed(Some(LEFT_FIST + 1), Affine3A::from_rotation_x(PI))
        } else {
            Joint::fixed(Some(RIGHT_FIST + 1), Affine3A::IDENTITY)
        };
        CharacterModel { rig, hand: is_human.then_some(hand) }
    }

    pub fn corpse(&mut self, corpse: &Corpse) -> Rig {
        let mut rig = Rig::default();
        for (limb, &matrix) in corpse.class.limbs.iter().zip(&corpse.limbs) {
            let joint = rig.add_joint(Joint::fixed(None, matrix));
            rig.parts
                .extend(limb.mesh.as_ref().map(|mesh| self.part(joint, mesh, limb.texture.as_ref(), PartRole::Body)));
        }
        rig
    }
}
