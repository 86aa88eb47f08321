//! Writes a [`Level`], and the level 0 that goes with it, as PC instance files. A mod's files are written with
//! [`ContainerWriter`] alone.

mod assets;
mod classes;
mod container;
mod objects;
mod particles;
mod played;
mod sounds;
mod transplant;

use std::collections::BTreeMap;

use self::assets::AssetWriter;
pub use self::container::{Container, ContainerWriter, DatForm, file_id};
pub use self::played::PlayedAssets;
pub use self::sounds::{SoundAsset, SoundKind};
pub use self::transplant::{QuadPatch, copy_environment};
use super::bnv::{self, BnvRecord, Bnvs, SideRecord, Span};
use super::environment::{CollisionRecord, Environment};
use super::octree::Octree;
use super::placed::Collection;
use super::records::BoxRecord;
use super::texture::{OniTexture, StoredImage, TextureContent};
use super::{Level, NONE};
use crate::formats::reader::Append;
use crate::support::text::encode;

/// Writes a level 0 that holds only the materials which make the level's glass breakable.
pub fn level0(level: &Level) -> Container {
    let mut file = ContainerWriter::new(0);
    let mut parent = 0;
    for name in ["Default", "Glass"] {
        parent = file.add(b"Mtrl", Some(name), Some(bytemuck::bytes_of(&[0xffff, 0, parent])));
    }
    let mut table = b"DBMT".to_vec();
    let count = level.breakable.len() as u32;
    table.put([8 + 0x40 * count, 1, count]);
    for lower_case in &level.breakable {
        let texture = level.textures.iter().find(|texture| texture.name.eq_ignore_ascii_case(lower_case));
        table.put_text("Glass", 32);
        table.put_text(texture.map_or(lower_case, |texture| &texture.name), 32);
    }
    file.add_binary("DBMTTextureMaterials", &table);
    file.finish()
}

/// Writes a .oni with a texture of one image.
pub fn texture(name: &str, image: StoredImage) -> Vec<u8> {
    let mut writer =
        AssetWriter { file: ContainerWriter::single(), images: &[image], played: &PlayedAssets::default() };
    writer.texture(&OniTexture { content: TextureContent::Frames(vec![0]), ..OniTexture::missing(name) });
    writer.file.finish_single()
}

pub fn level(level: &Level, number: u32) -> Container {
    let mut writer = AssetWriter { file: ContainerWriter::new(number), images: &level.images, played: &level.played };
    let textures: Vec<u32> = level.textures.iter().map(|texture| writer.texture(texture)).collect();
    let sky_faces: Vec<u32> = level.sky.iter().map(|texture| writer.texture(texture)).collect();
    let akev = add_environment(&mut writer.file, &level.name, &level.environment, &textures);
    writer.classes(&level.classes);
    for animation in &level.scenery.free_animations {
        writer.animation(Some(animation));
    }

    let mut onlv = Vec::new();
    onlv.put_text(&level.name, 64);
    onlv.put([akev, writer.movers(&level.scenery.movers)]);
    if !sky_faces.is_empty() {
        onlv.put_at(0x54, writer.sky(&level.name, &sky_faces, &level.scenery.planets));
    }
    if !level.scenery.extras.is_empty() {
        onlv.put_at(0x5c, writer.extras(&level.scenery.extras));
    }
    onlv.put_at(0x70, writer.particles(&level.scenery.particles));
    onlv.resize(0x2fc, 0);
    writer.particle_classes(&level.particles);
    writer.played_assets();
    for film in &level.scenery.films {
        writer.film(film);
    }
    let mut file = writer.file;
    file.add(b"ONLV", Some(&level.name), Some(&onlv));

    let mut collections = BTreeMap::new();
    for object in &level.objects {
        let kind = object.details.collection();
        collections.entry(kind).or_insert_with(|| Collection::empty(kind)).records.push(objects::record_of(object));
    }
    for collection in collections.values() {
        file.add_binary(&collection.name, &collection.to_bytes());
    }
    file.finish()
}

fn add_environment(file: &mut ContainerWriter, name: &str, environment: &Environment, textures: &[u32]) -> u32 {
    let Environment { points, quads, bounds, script_ids, .. } = environment;
    let collision = quads.iter().zip(&environment.quad_planes).map(|(quad, &plane)| {
        let corners = quad.points.iter().filter_map(|&point| points.get(point as usize).copied());
        CollisionRecord { plane, bounds: BoxRecord::around(corners) }
    });
    let mut add_string = |text: &str| file.add_raw(&[&*encode(text), &[0]].concat()).offset;
    let names = &environment.debug_names;
    let offsets: Vec<[u32; 2]> =
        names.names.iter().map(|name| [add_string(&name.object), add_string(&name.file)]).collect();
    let bnvs = add_bnvs(file, &environment.bnvs);

    let mut akev = Vec::new();
    akev.put([
        file.add_points(points),
        file.add_array(b"PLEA", &environment.planes),
        file.add_array(b"TXCA", &environment.uvs),
        file.add_array(b"AGQG", quads),
        file.add_array(b"AGQR", &environment.quad_textures.iter().map(|&texture| [texture, 0]).collect::<Vec<_>>()),
        file.add_array(b"AGQC", &collision.collect::<Vec<_>>()),
        file.add_array(b"AGDB", &names.of_quad.iter().map(|&name| offsets[name as usize]).collect::<Vec<_>>()),
        file.add_array(b"TXMA", textures),
        bnvs.akva,
        bnvs.akba,
        file.add_array(b"IDXA", &script_ids.iter().map(|script| script.quad).collect::<Vec<_>>()),
        file.add_array(b"IDXA", &script_ids.iter().map(|script| script.id).collect::<Vec<_>>()),
        bnvs.akbp,
        file.add_array(b"ABNA", &environment.alpha_tree),
        environment.octree.as_ref().map_or(0, |octree| add_octree(file, octree)),
        bnvs.akaa,
        file.add_array(b"AKDA", &environment.door_frames),
    ]);
    akev.put(*bounds);
    akev.put_at(0x74, 12.0f32);
    file.add(b"AKEV", Some(name), Some(&akev))
}

struct BnvLinks {
    akva: u32,
    akba: u32,
    akbp: u32,
    akaa: u32,
}

fn add_bnvs(file: &mut ContainerWriter, bnvs: &Bnvs) -> BnvLinks {
    let mut records = Vec::new();
    let mut sides = Vec::new();
    let mut adjacencies = Vec::new();
    for (volume, id) in bnvs.volumes.iter().zip(0..) {
        let first = adjacencies.len() as u32;
        adjacencies.extend_from_slice(&volume.adjacencies);
        sides.push(SideRecord { adjacencies: Span { first, end: adjacencies.len() as u32 }, ..SideRecord::default() });
        records.push(BnvRecord {
            id,
            id_again: id,
            sides: Span { first: id, end: id + 1 },
            child: NONE,
            sibling: NONE,
            unused: NONE,
            grid_data: file.add_raw(&bnv::encode_grid(&volume.cells)),
            ..volume.record
        });
    }
    BnvLinks {
        akva: file.add_array(b"AKVA", &records),
        akba: file.add_array(b"AKBA", &sides),
        akbp: file.add_short_array(b"AKBP", &bnvs.bsp),
        akaa: file.add_array(b"AKAA", &adjacencies),
    }
}

fn add_octree(file: &mut ContainerWriter, octree: &Octree) -> u32 {
    let links = [
        file.add_array(b"OTIT", &octree.nodes),
        file.add_array(b"OTLF", &octree.leaves),
        file.add_array(b"QTNA", &octree.face_nodes),
        file.add_array(b"IDXA", &octree.quad_list),
        file.add_array(b"IDXA", &octree.bnv_list),
    ];
    file.add_unnamed(b"AKOT", bytemuck::bytes_of(&links))
}
