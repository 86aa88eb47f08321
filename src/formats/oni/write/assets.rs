//! Writes textures, meshes, animations and moving objects. Each named one is written once. A `u32` that a method
//! returns is the link to what it wrote, and 0 is the null link.

use std::sync::Arc;

use bytemuck::Zeroable;
use glam::Vec3;

use super::container::{ContainerWriter, array};
use super::played::PlayedAssets;
use crate::formats::oni::HIGH_BIT;
use crate::formats::oni::animation::{KeyRecord, RigidAnimation};
use crate::formats::oni::mesh::{self, OniMesh};
use crate::formats::oni::records::{MatrixRecord, QuaternionRecord};
use crate::formats::oni::scenery::{
    BLOCKS, EXTRA_BYTES, EXTRA_CLASS_OFFSET, Extra, IN_USE, Mover, MoverRecord, PlanetRecord,
};
use crate::formats::oni::texture::{
    OniTexture, RECORD_OFFSET, StoredImage, TextureContent, TextureFlags, TextureRecord,
};
use crate::formats::reader::Append;

pub struct AssetWriter<'a> {
    pub file: ContainerWriter,
    pub images: &'a [StoredImage],
    pub played: &'a PlayedAssets,
}

impl AssetWriter<'_> {
    pub fn texture(&mut self, texture: &OniTexture) -> u32 {
        if let Some(link) = self.file.link_to(b"TXMP", &texture.name) {
            return link;
        }
        let TextureContent::Frames(frames) = &texture.content else {
            return self.file.add(b"TXMP", Some(&texture.name), None);
        };
        let mut links = TextureRecord::default();
        if frames.len() > 1 {
            let later = frames[1..].iter().map(|&frame| self.image(None, frame, texture.flags, links));
            let frame_links: Vec<u32> = [0].into_iter().chain(later).collect();
            let mut timing = Vec::new();
            timing.put_at(0x0c, [texture.ticks_per_frame; 2]);
            links.animation = self.file.add_unnamed(b"TXAN", &array(timing, 0x14, &frame_links));
        }
        if let Some(map) = texture.reflection {
            links.reflection = self.image(None, map, TextureFlags::empty(), TextureRecord::default());
        }
        self.image(Some(&texture.name), frames[0], texture.flags, links)
    }

    pub fn optional_texture(&mut self, texture: Option<&Arc<OniTexture>>) -> u32 {
        texture.map_or(0, |texture| self.texture(texture))
    }

    fn image(&mut self, name: Option<&str>, index: usize, mut flags: TextureFlags, links: TextureRecord) -> u32 {
        let StoredImage { layout, bytes } = &self.images[index];
        flags.set(TextureFlags::MIPS, layout.has_mips);
        flags.set(TextureFlags::LITTLE_ENDIAN, layout.little_endian);
        let mut txmp = Vec::new();
        txmp.put_text(name.unwrap_or_default(), RECORD_OFFSET);
        txmp.put(TextureRecord {
            flags: flags.bits(),
            size: [layout.width as u16, layout.height as u16],
            texel_type: layout.texel_type as u32,
            raw_offset: self.file.add_raw(bytes).offset,
            ..links
        });
        txmp.resize(0xa4, 0);
        self.file.add(b"TXMP", name, Some(&txmp))
    }

    /// Writes each triangle as a strip of its own.
    pub fn mesh(&mut self, mesh: Option<&Arc<OniMesh>>) -> u32 {
        let Some(mesh) = mesh else { return 0 };
        if let Some(link) = self.file.link_to(b"M3GM", &mesh.name) {
            return link;
        }
        let strips: Vec<u32> = mesh.triangles.iter().flat_map(|&[a, b, c]| [a | HIGH_BIT, b, c]).collect();
        let corners = mesh.triangles.iter().map(|triangle| triangle.map(|index| mesh.points[index as usize]));
        let face_normals: Vec<Vec3> = corners.map(|[a, b, c]| (b - a).cross(c - a).normalize_or_zero()).collect();
        let m3gm = [
            if mesh.is_unlit { mesh::UNLIT } else { 0 },
            self.file.add_points(&mesh.points),
            self.file.add_array(b"VCRA", &mesh.normals),
            self.file.add_array(b"VCRA", &face_normals),
            self.file.add_array(b"TXCA", &mesh.uvs),
            self.file.add_array(b"IDXA", &strips),
            self.file.add_array(b"IDXA", &Vec::from_iter(0..face_normals.len() as u32)),
            self.optional_texture(mesh.texture.as_ref()),
            0,
        ];
        self.file.add(b"M3GM", Some(&mesh.name), Some(bytemuck::bytes_of(&m3gm)))
    }

    pub fn animation(&mut self, animation: Option<&Arc<RigidAnimation>>) -> u32 {
        let Some(animation) = animation else { return 0 };
        if let Some(link) = self.file.link_to(b"OBAN", &animation.name) {
            return link;
        }
        let first = animation.keys[0];
        let at_first = glam::Affine3A::from_rotation_translation(first.rotation, first.position) * animation.base;
        let mut oban = Vec::new();
        oban.put_at(0x0c, animation.flags.bits());
        oban.put([at_first, animation.base].map(MatrixRecord::of));
        oban.put([1, animation.frames, animation.open_frame, animation.keys.len() as u16]);
        for key in &animation.keys {
            oban.put(KeyRecord {
                rotation: QuaternionRecord::of(key.rotation),
                position: key.position,
                frame: key.frame,
            });
        }
        self.file.add(b"OBAN", Some(&animation.name), Some(&oban))
    }

    pub fn movers(&mut self, movers: &[Mover]) -> u32 {
        let record = |mover: &Mover| {
            let meshes: Vec<u32> = mover.meshes.iter().map(|mesh| self.mesh(Some(mesh))).collect();
            let (scale, rotation, position) = mover.origin.to_scale_rotation_translation();
            let mut name = Vec::new();
            name.put_text(&mover.name, 64);
            MoverRecord {
                meshes: self.file.add_array(b"M3GA", &meshes),
                animation: self.animation(mover.animation.as_ref()),
                particles: self.particles(&mover.particles),
                flags: if mover.blocks { IN_USE | BLOCKS } else { IN_USE },
                door: mover.door,
                script_id: mover.script_id,
                position,
                rotation: QuaternionRecord::of(rotation),
                scale: scale.x,
                origin: MatrixRecord::of(mover.origin),
                name: bytemuck::pod_read_unaligned(&name),
                ..Zeroable::zeroed()
            }
        };
        let records: Vec<MoverRecord> = movers.iter().map(record).collect();
        self.file.add_short_array(b"OBOA", &records)
    }

    /// Call this after writing the classes. A class that has not been written gets a placeholder.
    pub fn extras(&mut self, extras: &[Extra]) -> u32 {
        let element = |extra: &Extra| {
            let class = self.file.link_to(b"ONCC", &extra.class_name);
            let mut element = Vec::new();
            element.put_text(&extra.name, 32);
            element.put([extra.id, extra.flag]);
            let missing = || self.file.add(b"ONCC", Some(&extra.class_name), None);
            element.put_at(EXTRA_CLASS_OFFSET, class.unwrap_or_else(missing));
            element.resize(EXTRA_BYTES, 0);
            element
        };
        let mut aisa = Vec::new();
        aisa.put_at(0x16, extras.len() as u16);
        aisa.extend(extras.iter().flat_map(element));
        self.file.add_unnamed(b"AISA", &aisa)
    }

    pub fn sky(&mut self, name: &str, faces: &[u32], planets: &[PlanetRecord]) -> u32 {
        let mut onsk = bytemuck::cast_slice(faces).to_vec();
        onsk.resize(0x18, 0);
        for planet in planets {
            onsk.put(self.texture(&planet.texture));
        }
        onsk.put_at(0x50, planets.len() as u32);
        for column in 0..4 {
            onsk.resize(0x58 + 0x20 * column, 0);
            for planet in planets {
                onsk.put([planet.half_size.x, planet.half_size.y, planet.elevation, planet.azimuth][column]);
            }
        }
        onsk.resize(0xec, 0);
        self.file.add(b"ONSK", Some(name), Some(&onsk))
    }
}
