//! A field model's skeleton, meshes, textures and animations as a rig. A file that is missing costs only its own part.

use std::collections::{BTreeSet, HashMap};

use anyhow::{Result, ensure};
use glam::{Affine3A, Vec3, vec3};
use image::RgbaImage;

use super::model_files::ModelFiles;
use super::painting::Mix;
use crate::formats::ff7::motion::{self, Motion as StoredMotion};
use crate::formats::ff7::skeleton::{self, Skeleton};
use crate::formats::ff7::{mesh, texture};
use crate::formats::limits;
use crate::scene::clip::{Playback, Track, TrackKey};
use crate::scene::mesh::{Blending, MeshVertex};
use crate::scene::rig::{Joint, JointDriver, JointMotion, PartRole, Rig, RigPart};
use crate::scene::texture::TextureState;
use crate::scene::{Clip, ClipId, Image, ImageId, Mesh, MeshId, Shape, Texture, TextureId, Thing, World};
use crate::support::text::abridged;

/// Animations have 30 frames a second.
const FRAMES_A_TICK: f64 = 0.5;
/// The white texture that every sketch starts with.
const UNTEXTURED: TextureId = TextureId(0);
const MOST_PARTS_IN_ALL: usize = 100_000;
const MOST_TEXEL_BYTES: usize = 512 << 20;

#[derive(Clone, Copy)]
pub struct ModelPiece {
    mesh: MeshId,
    texture: TextureId,
}

/// Reads each file once, however many models use it.
pub struct FieldRigBuilder<'a> {
    files: &'a ModelFiles,
    pieces: HashMap<String, Vec<ModelPiece>>,
    textures: HashMap<String, TextureId>,
    /// The clips that have been read, by name and number of bones.
    clips: HashMap<(String, usize), Option<ClipId>>,
    used: Usage,
    losses: BTreeSet<String>,
}

#[derive(Default)]
struct Usage {
    parts: usize,
    corners: usize,
    keys: usize,
    texel_bytes: usize,
}

/// A posed model has y down and faces -z. A world has y up, and its things face +z.
pub fn upright() -> Affine3A {
    Affine3A::from_scale(vec3(1.0, -1.0, -1.0))
}

/// Gives a thing its rig, and the bounds that follow from that.
pub fn set_rig(world: &World, thing: &mut Thing, rig: Rig) {
    let mut pose = Vec::new();
    rig.pose(&world.clips, &thing.initial.animation, 0, &mut pose);
    thing.bounds = rig.tight_bounds(&world.meshes, &pose).unwrap_or(thing.bounds);
    thing.shape = Shape::Label;
    thing.reach = rig.reach(&world.meshes, &world.clips);
    thing.rig = rig;
}

pub fn add_texture(world: &mut World, name: &str, image: RgbaImage) -> TextureId {
    let state = TextureState::Stored { size: image.dimensions().into(), texel_type: "paletted".into() };
    world.images.push(Image::new(vec![image]));
    let frames = vec![ImageId(world.images.len() as u32 - 1)];
    world.textures.push(Texture { name: name.into(), state, frames, ..Texture::default() });
    TextureId(world.textures.len() as u32 - 1)
}

/// Adds a mesh for each group. `textures` looks up the textures of the part's .rsd that could be read, and a group that
/// needs another is left out.
pub fn add_pieces(
    world: &mut World,
    name: &str,
    groups: &[mesh::Group],
    textures: impl Fn(usize) -> Option<TextureId>,
) -> Vec<ModelPiece> {
    let piece = |group: &mesh::Group| {
        let texture = group.texture.map_or(Some(UNTEXTURED), &textures)?;
        let vertex = |&mesh::Corner { position, normal, uv, rgb: [r, g, b] }| MeshVertex {
            position,
            normal,
            uv,
            colour: [r, g, b, 255],
        };
        let vertices = group.triangles.as_flattened().iter().map(vertex).collect();
        let triangles =
            (0..group.triangles.len() as u32).map(|triangle| [0, 2, 1].map(|corner| 3 * triangle + corner)).collect();
        let Mix { blending, opacity } = Mix::of(group.blend_mode);
        let blending = if group.texture.is_some() { blending.max(Blending::Cutout) } else { blending };
        world.meshes.push(Mesh { blending, opacity, ..Mesh::new(name.into(), vertices, triangles, false) });
        Some(ModelPiece { mesh: MeshId(world.meshes.len() as u32 - 1), texture })
    };
    groups.iter().filter(|group| !group.triangles.is_empty()).filter_map(piece).collect()
}

impl ModelPiece {
    pub fn at(self, joint: usize) -> RigPart {
        RigPart { joint, mesh: self.mesh, texture: self.texture, role: PartRole::Body, shade: None }
    }
}

impl<'a> FieldRigBuilder<'a> {
    pub fn new(files: &'a ModelFiles) -> Self {
        let (pieces, textures, clips, used, losses) = Default::default();
        Self { files, pieces, textures, clips, used, losses }
    }

    /// Returns the value, or notes the error as a loss.
    pub fn tolerate<T>(&mut self, result: Result<T>) -> Option<T> {
        if let Err(error) = &result {
            self.losses.insert(format!("{error:#}"));
        }
        result.ok()
    }

    pub fn warning(&self) -> Option<String> {
        (!self.losses.is_empty()).then(|| format!("parts of models are left out: {}", abridged(self.losses.iter(), 12)))
    }

    /// Builds a skeleton's rig. Without an animation its bones lie in one line, since the skeleton holds no angles.
    pub fn rig(
        &mut self,
        world: &mut World,
        skeleton: &Skeleton,
        animations: &[&str],
        world_from_model: Affine3A,
    ) -> Rig {
        let acts: Vec<ClipId> =
            animations.iter().filter_map(|name| self.clip(world, name, skeleton.bones.len())).collect();
        let drive = JointDriver::Clock { start: 0.0, speed: FRAMES_A_TICK, playback: Playback::Loop };
        let motion = |track: usize| acts.first().map(|&clip| JointMotion { clip, track, drive });
        let mut rig = Rig::default();
        rig.add_joint(Joint { parent: None, offset: world_from_model, motion: motion(0) });
        for (bone, joint) in skeleton.bones.iter().zip(1..) {
            let along = bone.parent.map_or(0.0, |parent| skeleton.bones[parent].length);
            let parent = Some(bone.parent.map_or(0, |parent| parent + 1));
            let offset = Affine3A::from_translation(Vec3::NEG_Z * along);
            rig.add_joint(Joint { parent, offset, motion: motion(joint) });
            for name in &bone.parts {
                let pieces = self.pieces(world, name);
                self.used.parts += pieces.len();
                if self
                    .tolerate(limits::check("parts in all", self.used.parts, MOST_PARTS_IN_ALL).map_err(Into::into))
                    .is_none()
                {
                    return Rig::default();
                }
                rig.parts.extend(pieces.iter().map(|piece| piece.at(joint)));
            }
        }
        Rig { acts, ..rig }
    }

    fn pieces(&mut self, world: &mut World, name: &str) -> Vec<ModelPiece> {
        let name = name.to_lowercase();
        if !self.pieces.contains_key(&name) {
            let read = self.read_pieces(world, &name);
            let pieces = self.tolerate(read).unwrap_or_default();
            self.pieces.insert(name.clone(), pieces);
        }
        self.pieces[&name].clone()
    }

    fn read_pieces(&mut self, world: &mut World, name: &str) -> Result<Vec<ModelPiece>> {
        ensure!(
            self.used.corners <= limits::MESH_ELEMENTS_IN_ALL,
            "the meshes are over the limit of 8,000,000 corners"
        );
        let part = self.files.parse(name, "rsd", skeleton::Part::parse)?;
        let groups = self.files.parse(&part.mesh, "p", mesh::parse)?;
        self.used.corners += groups.iter().map(|group| 3 * group.triangles.len()).sum::<usize>();
        let mut textures = Vec::new();
        for name in &part.textures {
            let read = self.texture(world, &name.to_lowercase());
            textures.push(self.tolerate(read));
        }
        if let Some(number) = groups.iter().filter_map(|group| group.texture).find(|&number| number >= textures.len()) {
            self.losses.insert(format!("{name}.rsd has no texture {number}"));
        }
        Ok(add_pieces(world, &part.mesh.to_lowercase(), &groups, |number| *textures.get(number)?))
    }

    fn texture(&mut self, world: &mut World, name: &str) -> Result<TextureId> {
        if !self.textures.contains_key(name) {
            ensure!(self.used.texel_bytes <= MOST_TEXEL_BYTES, "the textures are over the limit of 512 MiB");
            let image = self.files.parse(name, "tex", texture::parse)?;
            self.used.texel_bytes += image.len();
            self.textures.insert(name.into(), add_texture(world, name, image));
        }
        Ok(self.textures[name])
    }

    fn clip(&mut self, world: &mut World, name: &str, bones: usize) -> Option<ClipId> {
        let key = (name.to_lowercase(), bones);
        if !self.clips.contains_key(&key) {
            let read = self.read_clip(&key.0, bones);
            let id = self.tolerate(read).map(|clip| {
                world.clips.push(clip);
                ClipId(world.clips.len() as u32 - 1)
            });
            self.clips.insert(key.clone(), id);
        }
        self.clips[&key]
    }

    fn read_clip(&mut self, name: &str, bones: usize) -> Result<Clip> {
        ensure!(self.used.keys <= limits::KEYS_IN_ALL, "the animations are over the limit of 4,000,000 keys");
        let StoredMotion { frames } = self.files.parse(name, "a", StoredMotion::parse)?;
        self.used.keys += frames.len() * (2 + frames[0].bones.len());
        let numbered = || frames.iter().zip(0..);
        let turns = |degrees: &dyn Fn(&motion::Frame) -> Option<Vec3>| {
            numbered()
                .map_while(|(stored, frame)| Some(TrackKey { frame, value: motion::rotation(degrees(stored)?) }))
                .collect()
        };
        let travel = numbered()
            .map(|(stored, frame)| TrackKey { frame, value: stored.translation * vec3(1.0, -1.0, 1.0) })
            .collect();
        let root = Track::new(travel, turns(&|frame| Some(frame.root_rotation)), Affine3A::IDENTITY);
        let limbs = (0..bones)
            .map(|bone| Track::new(Vec::new(), turns(&|frame| frame.bones.get(bone).copied()), Affine3A::IDENTITY));
        let tracks = [root].into_iter().chain(limbs).collect();
        Ok(Clip {
            name: name.into(),
            frames: frames.len() as u32,
            playback: Playback::Loop,
            is_absolute: false,
            tracks,
        })
    }
}
