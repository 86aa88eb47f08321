//! How each kind of Oni's things is put together from meshes and animations.

use std::collections::HashMap;
use std::f32::consts::{FRAC_PI_2, PI};
use std::sync::Arc;

use glam::{Affine3A, EulerRot, Quat, Vec2, Vec3, vec2};

use super::textures::Textures;
use crate::formats::oni::animation::{AnimationFlags, RigidAnimation};
use crate::formats::oni::body::BodyAnimation;
use crate::formats::oni::classes::*;
use crate::formats::oni::mesh as stored;
use crate::formats::oni::objects::{Console, Door, LaserTrigger, Object};
use crate::formats::oni::scenery::{Corpse, Mover};
use crate::formats::oni::texture::OniTexture;
use crate::scene::clip::{Playback, Track, TrackKey};
use crate::scene::mesh::MeshVertex;
use crate::scene::rig::{Beam, Joint, JointDriver, JointMotion, PartRole, Rig, RigPart};
use crate::scene::{Clip, ClipId, Mesh, MeshId, QuadId, Rgb, World};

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
pub struct OniRigBuilder<'a, 'b> {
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

fn rooted(at: Affine3A) -> Rig {
    Rig { joints: vec![Joint::fixed(None, at)], ..Rig::default() }
}

pub fn upright(position: Vec3, degrees: f32) -> Affine3A {
    Affine3A::from_rotation_translation(Quat::from_rotation_y(degrees.to_radians()), position)
}

impl<'a, 'b> OniRigBuilder<'a, 'b> {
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
        RigPart {
            joint,
            mesh: id,
            texture: self.textures.of_mesh(self.world, texture.or(mesh.texture.as_ref())),
            role,
            shade: None,
        }
    }

    fn attach<'m>(
        &mut self,
        rig: &mut Rig,
        joint: usize,
        meshes: impl IntoIterator<Item = &'m Arc<stored::OniMesh>>,
        role: PartRole,
    ) {
        rig.parts.extend(meshes.into_iter().map(|mesh| self.part(joint, mesh, None, role)));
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

    /// The motion for a class's animation, which plays where its object is, whatever its flags say.
    fn class_motion(&mut self, animation: &Arc<RigidAnimation>, drive: JointDriver) -> JointMotion {
        let id = self.rigid_clip(animation);
        let mut clip = id;
        if self.world[id].is_absolute {
            let relative = Clip { is_absolute: false, ..self.world[id].clone() };
            clip = self.add_clip(ClipKey::MadeRelative(Arc::as_ptr(animation)), || relative);
        }
        JointMotion { clip, track: 0, drive }
    }

    /// Track 0 is the height, and the bones follow.
    fn body_clip(&mut self, animation: &Arc<BodyAnimation>) -> ClipId {
        self.add_clip(ClipKey::Body(Arc::as_ptr(animation)), || {
            let heights =
                animation.heights.iter().zip(0..).map(|(&height, frame)| TrackKey { frame, value: Vec3::Y * height });
            let bones = animation.tracks.iter().map(|keys| {
                let rotations = keys.iter().map(|key| TrackKey { frame: key.frame, value: key.rotation });
                Track::new(Vec::new(), rotations.collect(), Affine3A::IDENTITY)
            });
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
        self.attach(&mut rig, 0, meshes, PartRole::Body);
        rig
    }

    /// Builds a door's rig. A door without an animation has no leaves, and just vanishes when it opens.
    pub fn door(&mut self, door: &Door, class: &DoorClass, leaves: [Option<&Mover>; 2], shade: Rgb) -> Rig {
        let mut rig = Rig::default();
        let turned = usize::from(door.flags & Door::MIRRORED == 0);
        let Some(animation) = &class.animation else { return rig };
        let motion = Some(self.class_motion(animation, JointDriver::Opening));
        for (index, leaf) in leaves.into_iter().enumerate().filter_map(|(index, leaf)| Some((index, leaf?))) {
            let mut joint = rig.add_joint(Joint { parent: None, offset: leaf.origin, motion });
            if index == turned {
                joint = rig.add_joint(Joint::fixed(Some(joint), Affine3A::from_rotation_x(PI)));
            }
            self.attach(&mut rig, joint, &leaf.meshes, PartRole::Leaf);
        }
        for part in &mut rig.parts {
            part.shade = Some(shade);
        }
        rig
    }

    pub fn console(&mut self, object: &Object, console: &Console, class: &ConsoleClass, classes: &Classes) -> Rig {
        let mut rig = rooted(object.placement());
        if let Some(screen) = &class.screen {
            let [off, active, used] =
                console.screens.each_ref().map(|name| self.part(0, screen, classes.textures.get(name), PartRole::Body));
            rig.parts.push(RigPart { role: PartRole::Screen { active: active.texture, used: used.texture }, ..off });
        }
        rig
    }

    pub fn trigger(&mut self, object: &Object, trigger: &LaserTrigger, class: &TriggerClass) -> Rig {
        let mut rig = Rig::default();
        let emitters = trigger.emitters.clamp(1, 32);
        let has = |flag| trigger.flags & flag != 0;
        let speed = f64::from(trigger.speed) * if has(LaserTrigger::BACKWARDS) { -1.0 } else { 1.0 };
        let playback = if has(LaserTrigger::BACK_AND_FORTH) { Playback::BackAndForth } else { Playback::Loop };
        for emitter in 0..emitters {
            let motion = class.animation.as_ref().map(|animation| {
                let frames = f64::from(animation.frames);
                let start = f64::from(trigger.start);
                let spread = f64::from(emitter) * frames / f64::from(emitters) + (frames - 1.0) * start;
                let start = if start == 1.0 { frames - 1.0 } else { spread.rem_euclid((frames - 1.0).max(1.0)) };
                self.class_motion(animation, JointDriver::Clock { start, speed, playback })
            });
            let joint = rig.add_joint(Joint { parent: None, offset: object.placement(), motion });
            self.attach(&mut rig, joint, &class.emitter, PartRole::Body);
            let [b, g, r, _] = trigger.bgra;
            rig.beams.push(Beam {
                joint,
                start: class.beam_start,
                direction: class.beam_direction,
                longest: 500.0,
                gap: 2.0,
                half_width: 0.2,
                colour: [r, g, b],
                ticks_on: trigger.ticks_on.into(),
                ticks_off: trigger.ticks_off.into(),
            });
        }
        rig
    }

    pub fn turret(&mut self, object: &Object, class: &TurretClass) -> Rig {
        let mut rig = rooted(object.placement() * Affine3A::from_translation(class.head_pivot));
        let barrel = rig.add_joint(Joint::fixed(Some(0), Affine3A::from_translation(class.barrel_pivot)));
        self.attach(&mut rig, 0, &class.head, PartRole::Body);
        self.attach(&mut rig, barrel, &class.barrel, PartRole::Body);
        rig
    }

    pub fn weapon(&mut self, object: &Object, class: &WeaponClass) -> Rig {
        // The game really turns a weapon about y by the record's x angle.
        let mut rig = rooted(upright(object.position + Vec3::Y * (2.0 + class.lift), object.rotation.x));
        self.attach(&mut rig, 0, &class.mesh, PartRole::Body);
        rig
    }

    pub fn power_up(&mut self, object: &Object, class: &Arc<PowerUpClass>) -> Rig {
        let lowest =
            class.mesh.iter().flat_map(|mesh| &mesh.points).map(|point| point.y).reduce(f32::min).unwrap_or(0.0);
        let mut rig = rooted(upright(object.position - Vec3::Y * lowest, object.rotation.y));
        self.attach(&mut rig, 0, &class.mesh, PartRole::Body);
        if let Some(glow) = &class.glow {
            let joint = rig.add_joint(Joint::fixed(None, upright(object.position + Vec3::Y * 0.1, object.rotation.y)));
            let mesh = self.add_mesh(MeshKey::Glow(Arc::as_ptr(class)), || {
                let vertex = |uv: Vec2| {
                    let flat = (uv * 2.0 - 1.0) * class.glow_half_size;
                    MeshVertex::white(Vec3::new(flat.x, 0.0, flat.y), Vec3::Y, uv)
                };
                let corners = [vec2(0.0, 0.0), vec2(0.0, 1.0), vec2(1.0, 1.0), vec2(1.0, 0.0)].map(vertex);
                Mesh::new("glow".into(), corners.into(), vec![[0, 1, 2], [0, 2, 3]], true)
            });
            let texture = self.textures.of_mesh(self.world, Some(glow));
            rig.parts.push(RigPart { joint, mesh, texture, role: PartRole::Glow { opacity: 1.0 / 3.0 }, shade: None });
        }
        rig
    }

    /// Joint 0 is the root, and bone n is joint n + 1. A body that can be posed in no way has no rig.
    pub fn character(&mut self, stance: Affine3A, class: &CharacterClass, weapon: Option<&WeaponClass>) -> Rig {
        let is_human = class.limbs.len() == HUMAN_BONES;
        let clip = class.standing.as_ref().map(|animation| self.body_clip(animation));
        if clip.is_none() && !is_human {
            return Rig::default();
        }
        let mut rig = rooted(stance * Affine3A::from_scale(Vec3::splat(class.scale)));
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
            let feet = stance.translation.y;
            rig.pose(&self.world.clips, &Default::default(), 0, &mut pose);
            let lowest = rig.tight_bounds(&self.world.meshes, &pose).map_or(feet, |bounds| bounds.min.y);
            rig.joints[0].offset.translation.y += feet - lowest;
        }
        if let Some(weapon) = weapon.filter(|_| is_human) {
            let hand = if class.is_left_handed {
                rig.add_joint(Joint::fixed(Some(LEFT_FIST + 1), Affine3A::from_rotation_x(PI)))
            } else {
                RIGHT_FIST + 1
            };
            self.attach(&mut rig, hand, &weapon.mesh, PartRole::Carried);
        }
        rig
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

/// The mean of the shades of a door's corners that are not dark. The game lights the whole door with it, shut or open.
pub fn door_shade(world: &World, baked: &[QuadId]) -> Rgb {
    const DARK: u8 = 0x3f;
    let shades = baked.iter().flat_map(|&id| &world[id].shades[..world[id].corner_count()]);
    let bright = shades.filter(|shade| shade.iter().any(|&channel| channel > DARK));
    let sum: glam::Vec4 = bright.map(|shade| Vec3::from(shade.map(f32::from)).extend(1.0)).sum();
    if sum.w == 0.0 { [DARK; 3] } else { (sum.truncate() / sum.w).round().to_array().map(|channel| channel as u8) }
}
