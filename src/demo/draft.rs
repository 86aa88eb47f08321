//! A level under construction: faces and volumes go in, and a [`Level`] with all its tables comes out.

use std::collections::{BTreeSet, HashMap};

use bytemuck::Pod;
use glam::{Vec2, Vec3, Vec3Swizzles};
use image::{RgbaImage, imageops};

use crate::formats::Result;
use crate::formats::oni::bnv::{self, Adjacency, Bnv, BnvRecord, Bnvs, BspNodeRecord};
use crate::formats::oni::classes::Classes;
use crate::formats::oni::environment::DebugName;
use crate::formats::oni::environment::DebugNames;
use crate::formats::oni::environment::{AlphaNode, DoorFrame, Environment, QuadRecord, ScriptId};
use crate::formats::oni::flags::QuadFlags;
use crate::formats::oni::objects::{Details, Door, Object};
use crate::formats::oni::octree::Octree;
use crate::formats::oni::particle::ParticleShelf;
use crate::formats::oni::records::{BoxRecord, PlaneLink, PlaneRecord};
use crate::formats::oni::scenery::Scenery;
use crate::formats::oni::texels::{self, TexelLayout, TexelType};
use crate::formats::oni::texture::{OniTexture, StoredImage, TextureContent, TextureFlags};
use crate::formats::oni::write::PlayedAssets;
use crate::formats::oni::{HIGH_BIT, Level, NONE, octree_builder};
use crate::scene::{Aabb, Plane, Quad, Surface, TextureId};

const CELL_SIZE: f32 = 4.0;
/// A grid reaches this many cells past its volume on each side.
const GRID_BORDER: i16 = 2;
/// The height of a volume on stairs, above the slope.
const HEADROOM: f32 = 30.0;
const TICKS_PER_FRAME: u16 = 12;

#[derive(Clone)]
pub struct DraftFace {
    pub quad: Quad,
    /// The corners' normals, which only the baking of light uses.
    pub normals: [Vec3; 4],
    pub name: String,
    pub script_id: Option<u32>,
}

struct DraftRoom {
    bounds: Aabb,
    slope: Option<Plane>,
    grid_size: [u32; 2],
    cells: Vec<u8>,
    adjacencies: Vec<Adjacency>,
}

#[derive(Default)]
pub struct Draft {
    name: String,
    pub faces: Vec<DraftFace>,
    pub textures: Vec<OniTexture>,
    pub sky: Vec<OniTexture>,
    pub breakable: BTreeSet<String>,
    pub classes: Classes,
    pub scenery: Scenery,
    pub particles: ParticleShelf,
    pub played: PlayedAssets,
    images: Vec<StoredImage>,
    objects: Vec<Object>,
    rooms: Vec<DraftRoom>,
}

impl Draft {
    pub fn new(name: &str) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    /// Encodes the frames of a texture with their mip levels, without adding it to the level's table.
    pub fn encode_texture(
        &mut self,
        name: &str,
        frames: &[RgbaImage],
        texel_type: TexelType,
        flags: TextureFlags,
    ) -> OniTexture {
        let first = self.images.len();
        for frame in frames {
            let layout = TexelLayout {
                texel_type,
                width: frame.width(),
                height: frame.height(),
                has_mips: true,
                little_endian: true,
            };
            let mut bytes = Vec::new();
            for [width, height] in layout.level_sizes() {
                texels::encode(&imageops::thumbnail(frame, width, height), texel_type, &mut bytes);
            }
            self.images.push(StoredImage { layout, bytes });
        }
        OniTexture {
            name: name.into(),
            flags: flags | TextureFlags::MIPS | TextureFlags::LITTLE_ENDIAN,
            ticks_per_frame: if frames.len() > 1 { TICKS_PER_FRAME } else { 1 },
            content: TextureContent::Frames((first..self.images.len()).collect()),
            reflection: None,
        }
    }

    pub fn add_texture(
        &mut self,
        name: &str,
        frames: &[RgbaImage],
        texel_type: TexelType,
        flags: TextureFlags,
    ) -> TextureId {
        let texture = self.encode_texture(name, frames, texel_type, flags);
        self.textures.push(texture);
        TextureId(self.textures.len() as u32 - 1)
    }

    /// Adds a white quad or triangle that shows its texture once. The texture is upright if the first corner is the
    /// bottom left.
    pub fn add_face(&mut self, name: &str, corners: &[Vec3], texture: TextureId, flags: QuadFlags) -> &mut DraftFace {
        let plain = Quad::plain(corners, [255; 3]);
        let orientation = if plain.plane.normal.y.abs() > 0.5 { QuadFlags::FLOOR } else { QuadFlags::WALL };
        let uvs = [Vec2::Y, Vec2::ONE, Vec2::X, Vec2::ZERO];
        let shape = if corners.len() == 3 { QuadFlags::TRIANGLE } else { QuadFlags::empty() };
        let quad = Quad { uvs, texture, flags: shape | flags | orientation, ..plain };
        self.faces.push_mut(DraftFace { quad, normals: [quad.plane.normal; 4], name: name.into(), script_id: None })
    }

    /// Adds a placed object, and returns its id.
    pub fn add_object(&mut self, position: Vec3, yaw: f32, mut details: Details) -> u32 {
        if let Details::Door(door) = &mut details {
            // A door without a frame takes the middle of its sill for its centre.
            if door.flags & Door::HAS_FRAME == 0 {
                door.centre = position;
            }
        }
        let id = self.objects.len() as u32 + 1;
        self.objects.push(Object { id, flags: 0, position, rotation: Vec3::Y * yaw, details });
        id
    }

    /// Adds a BNV over the floor of `bounds`, and returns its index. `value` gives the grid at a cell's x and z.
    pub fn add_volume(&mut self, bounds: Aabb, slope: Option<Plane>, value: impl Fn(Vec2) -> u8) -> usize {
        let size = (bounds.size().xz() / CELL_SIZE).ceil().as_uvec2() + 2 * GRID_BORDER as u32;
        let centres =
            (0..size.y).flat_map(|row| (0..size.x).map(move |column| Vec2::new(column as f32, row as f32) + 0.5));
        let cells = centres.map(|cell| value(bounds.min.xz() + (cell - f32::from(GRID_BORDER)) * CELL_SIZE)).collect();
        self.rooms.push(DraftRoom { bounds, slope, grid_size: size.into(), cells, adjacencies: Vec::new() });
        self.rooms.len() - 1
    }

    /// Joins two volumes in both directions, through a ghost quad with these corners.
    pub fn add_portal(&mut self, [a, b]: [usize; 2], corners: [Vec3; 4], kind: QuadFlags) {
        let quad = self.faces.len() as u32;
        self.add_face(
            "ghost",
            &corners,
            TextureId(0),
            kind | QuadFlags::TWO_SIDED | QuadFlags::NO_COLLISION | QuadFlags::NO_OCCLUSION,
        );
        for [from, to] in [[a, b], [b, a]] {
            self.rooms[from].adjacencies.push(Adjacency { bnv: to as u32, quad, zero: 0 });
        }
    }

    /// Builds the level's shared tables of points, planes and UVs, and its trees.
    pub fn finish(self) -> Result<Level> {
        let mut points = UniqueTable::default();
        let mut uvs = UniqueTable::default();
        let mut planes = UniqueTable::default();
        let mut debug_names = DebugNames::default();
        let mut quads = Vec::new();
        let mut quad_planes = Vec::new();
        for DraftFace { quad, name, .. } in &self.faces {
            let source = |corner: usize| corner.min(quad.corner_count() - 1);
            quads.push(QuadRecord {
                points: quad.corners.map(|corner| points.index(corner)),
                uvs: std::array::from_fn(|corner| uvs.index(quad.uvs[source(corner)])),
                shades: quad.shades.map(|[r, g, b]| u32::from_be_bytes([255, r, g, b])),
                flags: quad.flags.bits(),
                object_id: quad.object.unwrap_or(NONE),
            });
            quad_planes.push(planes.link(quad.plane, quad.is(Surface::NEGATED_PLANE)));
            debug_names.push(&DebugName { object: name.clone(), file: format!("{}.toml", self.name) });
        }
        let indexed = || self.faces.iter().zip(0u32..);
        let door_frames =
            indexed().filter(|(face, _)| face.quad.flags.contains(QuadFlags::DOOR_FRAME)).map(|(face, quad)| {
                let bounds = face.quad.bounds();
                DoorFrame { quad, corners: [bounds.min, bounds.max], centre: bounds.centre(), size: bounds.size() }
            });
        let transparent = indexed().filter(|(face, _)| face.quad.flags.contains(QuadFlags::TRANSPARENT));
        let mut alpha_tree = Vec::new();
        add_alpha_nodes(&mut alpha_tree, &self.faces, &quad_planes, transparent.map(|(_, quad)| quad).collect());
        let mut environment = Environment {
            bnvs: bnvs(self.rooms, &mut planes),
            bounds: BoxRecord::around(points.values.iter().copied()),
            points: points.values,
            planes: planes.values,
            uvs: uvs.values,
            quads,
            quad_textures: self.faces.iter().map(|face| face.quad.texture.0 as u16).collect(),
            quad_planes,
            debug_names,
            script_ids: indexed().filter_map(|(face, quad)| Some(ScriptId { quad, id: face.script_id? })).collect(),
            door_frames: door_frames.collect(),
            alpha_tree,
            octree: Ok(Octree::default()),
        };
        environment.octree = Ok(octree_builder::build(&environment)?);
        let Self { name, textures, images, sky, objects, breakable, classes, scenery, particles, played, .. } = self;

        Ok(Level {
            name,
            environment,
            textures,
            images,
            sky,
            objects,
            classes,
            scenery,
            particles,
            mesh_texture_names: BTreeSet::new(),
            mesh_images: BTreeSet::new(),
            lone_images: Default::default(),
            breakable,
            played,
        })
    }
}

/// Builds the BSP tree by which the game sorts transparent quads, and returns the index of its root. Each node splits
/// by the middle quad's plane, and places the others by their centres.
fn add_alpha_nodes(tree: &mut Vec<AlphaNode>, faces: &[DraftFace], planes: &[PlaneLink], mut quads: Vec<u32>) -> u32 {
    if quads.is_empty() {
        return NONE;
    }
    let index = tree.len();
    let quad = quads.remove(quads.len() / 2);
    tree.push(AlphaNode { quad, plane: planes[quad as usize], front: NONE, behind: NONE });
    let plane = faces[quad as usize].quad.plane;
    let is_in_front = |&other: &u32| {
        let distance = plane.distance(faces[other as usize].quad.centre());
        if distance.abs() < 0.01 { other > quad } else { distance > 0.0 }
    };
    let (front, behind) = quads.into_iter().partition(is_in_front);
    tree[index].front = add_alpha_nodes(tree, faces, planes, front);
    tree[index].behind = add_alpha_nodes(tree, faces, planes, behind);
    index as u32
}

/// Turns each room into a BNV. A room is convex, so its BSP tree is a chain of its six planes.
fn bnvs(rooms: Vec<DraftRoom>, planes: &mut UniqueTable<PlaneRecord>) -> Bnvs {
    let mut bnvs = Bnvs::default();
    for DraftRoom { bounds, slope, grid_size, cells, adjacencies } in rooms {
        let floor = slope.unwrap_or(Plane::through(bounds.min, Vec3::Y));
        let height = if slope.is_some() { HEADROOM * floor.normal.y } else { bounds.size().y };
        let walls = [Vec3::X, Vec3::Z]
            .into_iter()
            .flat_map(|axis| [Plane::through(bounds.min, -axis), Plane::through(bounds.max, axis)]);
        let bsp_root = bnvs.bsp.len() as u32;
        for plane in walls.chain([Plane { offset: floor.offset - height, ..floor }]) {
            bnvs.bsp.push(BspNodeRecord {
                plane: planes.link(plane, false),
                behind: bnvs.bsp.len() as u32 + 1,
                front: NONE,
            });
        }
        bnvs.bsp.push(BspNodeRecord { plane: planes.link(floor.flipped(), false), behind: NONE, front: NONE });
        let record = BnvRecord {
            bsp_root,
            grid_size,
            cell_size: CELL_SIZE,
            bounds: BoxRecord { min: bounds.min, max: bounds.max },
            grid_offset: [-GRID_BORDER; 2],
            flags: if slope.is_some() { bnv::ROOM | bnv::STAIRS } else { bnv::ROOM },
            floor: PlaneRecord { normal: floor.normal, offset: floor.offset },
            height,
            ..BnvRecord::default()
        };
        bnvs.volumes.push(Bnv { record, adjacencies, cells });
    }
    bnvs
}

/// A list that holds each value once.
#[derive(Default)]
struct UniqueTable<T> {
    values: Vec<T>,
    indices: HashMap<Vec<u8>, u32>,
}

impl<T: Pod> UniqueTable<T> {
    fn index(&mut self, value: T) -> u32 {
        *self.indices.entry(bytemuck::bytes_of(&value).to_vec()).or_insert_with(|| {
            self.values.push(value);
            self.values.len() as u32 - 1
        })
    }
}

impl UniqueTable<PlaneRecord> {
    fn link(&mut self, plane: Plane, negated: bool) -> PlaneLink {
        let Plane { normal, offset } = if negated { plane.flipped() } else { plane };
        PlaneLink(self.index(PlaneRecord { normal, offset }) | if negated { HIGH_BIT } else { 0 })
    }
}
