//! Reads meshes, textures and animations on demand. Each is read once, however many instances link to it.

use std::collections::HashMap;
use std::sync::Arc;

use super::animation::RigidAnimation;
use super::body::BodyAnimation;
use super::instance_file::{Instance, InstanceKey};
use super::mesh::{self, OniMesh};
use super::texture::{OniTexture, TextureReader};
use super::{Library, Warnings};
use crate::formats::{Result, Within, limits};
use crate::support::omission::Omission;

/// The result of reading each instance. The library keeps the files open, so their keys stay distinct.
pub type Cache<T> = HashMap<InstanceKey, Result<Arc<T>>>;

pub struct AssetReader<'a> {
    pub library: &'a Library,
    pub warnings: &'a mut Warnings,
    pub images: TextureReader<'a>,
    pub level_number: Option<u32>,
    /// How many have been read. Moving objects may share their particles, so the file's size does not bound it.
    pub particle_records: usize,
    textures: Cache<OniTexture>,
    meshes: Cache<OniMesh>,
    animations: Cache<RigidAnimation>,
    body_animations: Cache<BodyAnimation>,
    mesh_elements: usize,
    keys: usize,
}

impl<'a> AssetReader<'a> {
    pub fn new(library: &'a Library, images: TextureReader<'a>, warnings: &'a mut Warnings) -> Self {
        Self {
            library,
            warnings,
            images,
            level_number: None,
            particle_records: 0,
            textures: Cache::new(),
            meshes: Cache::new(),
            animations: Cache::new(),
            body_animations: Cache::new(),
            mesh_elements: 0,
            keys: 0,
        }
    }

    /// The textures that have been read so far.
    pub fn textures(&self) -> impl Iterator<Item = &OniTexture> {
        self.textures.values().flatten().map(Arc::as_ref)
    }

    fn texture(&mut self, target: Instance) -> Result<Arc<OniTexture>> {
        let read = || self.images.read_for_mesh(target.clone(), self.warnings).map(Arc::new);
        self.textures.entry(target.key()).or_insert_with(read).clone()
    }

    /// Returns `None` for a null link. A name that is in no file gives a texture whose content is missing.
    pub fn linked_texture(&mut self, owner: &Instance, link: u32) -> Result<Option<Arc<OniTexture>>> {
        owner.target(link, b"TXMP")?.map(|target| self.texture(target)).transpose()
    }

    pub fn named_texture(&mut self, name: &str) -> Result<Option<Arc<OniTexture>>> {
        self.library.find_linked(b"TXMP", name)?.map(|txmp| self.texture(txmp)).transpose()
    }

    pub fn mesh(&mut self, m3gm: &Instance) -> Result<Arc<OniMesh>> {
        if !self.meshes.contains_key(&m3gm.key()) {
            let mesh = self.read_mesh(m3gm).map(Arc::new);
            self.meshes.insert(m3gm.key(), mesh);
        }
        self.meshes[&m3gm.key()].clone()
    }

    fn read_mesh(&mut self, m3gm: &Instance) -> Result<OniMesh> {
        limits::check("points and triangles in all", self.mesh_elements, limits::MESH_ELEMENTS_IN_ALL).within(m3gm)?;
        let mesh = OniMesh::read(self.library, m3gm);
        // A damaged mesh counts towards the limit too, since reading it took time.
        self.mesh_elements +=
            mesh.as_ref().map_or(limits::MESH_POINTS, |mesh| mesh.points.len() + mesh.triangles.len());
        Ok(OniMesh { texture: self.linked_texture(m3gm, m3gm.field(mesh::TEXTURE_OFFSET)?)?, ..mesh? })
    }

    pub fn linked_mesh(&mut self, owner: &Instance, link: u32) -> Result<Option<Arc<OniMesh>>> {
        self.library.linked(owner, link, b"M3GM")?.map(|m3gm| self.mesh(&m3gm)).transpose()
    }

    pub fn mesh_at(&mut self, owner: &Instance, offset: usize) -> Result<Option<Arc<OniMesh>>> {
        self.linked_mesh(owner, owner.field(offset)?)
    }

    /// The meshes of an M3GA, which move as one.
    pub fn linked_meshes(&mut self, owner: &Instance, link: u32) -> Result<Vec<Arc<OniMesh>>> {
        let Some(m3ga) = self.library.linked(owner, link, b"M3GA")? else { return Ok(Vec::new()) };
        let links = m3ga.array_of_at_most("meshes", limits::MESHES_OF_AN_OBJECT)?;
        links.into_iter().filter_map(|link| self.linked_mesh(&m3ga, link).transpose()).collect()
    }

    pub fn animation(&mut self, oban: &Instance) -> Result<Arc<RigidAnimation>> {
        let read = || {
            limits::check("keys in all", self.keys, limits::KEYS_IN_ALL).within(oban)?;
            self.keys += usize::from(oban.field::<u16>(0x76)?);
            let animation = RigidAnimation::read(oban)?;
            if animation.is_flat() {
                let message = format!("{oban}: its base matrix is flat, which crushes whatever plays it");
                self.warnings.omit(Omission::Unreadable(message));
            }
            Ok(Arc::new(animation))
        };
        self.animations.entry(oban.key()).or_insert_with(read).clone()
    }

    pub fn linked_animation(&mut self, owner: &Instance, link: u32) -> Result<Option<Arc<RigidAnimation>>> {
        self.library.linked(owner, link, b"OBAN")?.map(|oban| self.animation(&oban)).transpose()
    }

    pub fn body_animation(&mut self, tram: &Instance) -> Result<Arc<BodyAnimation>> {
        let read = || {
            limits::check("keys in all", self.keys, limits::KEYS_IN_ALL).within(tram)?;
            let animation = BodyAnimation::read(tram)?;
            self.keys += animation.heights.len() + animation.tracks.iter().map(Vec::len).sum::<usize>();
            Ok(Arc::new(animation))
        };
        self.body_animations.entry(tram.key()).or_insert_with(read).clone()
    }
}
