//! Writes a [`Level`], and the level 0 that goes with it, as PC instance files.

use std::collections::BTreeMap;

use super::bnv::{self, BnvRecord, Bnvs, SideRecord, Span};
pub use super::container_writer::Container;
use super::container_writer::{ContainerWriter, array};
use super::environment::{BoxRecord, CollisionRecord, Environment};
use super::objects::{self, Object};
use super::octree::Octree;
use super::texture::{Content, RECORD_OFFSET, StoredImage, Texture, TextureFlags, TextureRecord};
use super::{Level, NONE};
use crate::formats::reader::Append;

/// Level 0 with the materials that make the level's glass breakable.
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

pub fn level(level: &Level, number: u32) -> Container {
    let mut file = ContainerWriter::new(number);
    let mut links = |textures: &[Texture]| -> Vec<u32> {
        textures.iter().map(|texture| add_texture(&mut file, texture, &level.images)).collect()
    };
    let (textures, sky_faces) = (links(&level.textures), links(&level.sky));
    let akev = add_environment(&mut file, &level.name, &level.environment, &textures);

    let mut onlv = Vec::new();
    onlv.put_text(&level.name, 64);
    onlv.put([akev, file.add_array::<u8>(b"OBOA", &[])]);
    if !sky_faces.is_empty() {
        let mut onsk = bytemuck::cast_slice(&sky_faces).to_vec();
        onsk.resize(0xec, 0);
        onlv.put_at(0x54, file.add(b"ONSK", Some(&level.name), Some(&onsk)));
    }
    onlv.resize(0x2fc, 0);
    file.add(b"ONLV", Some(&level.name), Some(&onlv));

    let mut collections: BTreeMap<&str, Vec<&Object>> = BTreeMap::new();
    for object in &level.objects {
        collections.entry(object.details.collection()).or_default().push(object);
    }
    for (kind, members) in collections {
        file.add_binary(&format!("CJBO{kind}"), &objects::write_collection(&members));
    }
    file.finish()
}

fn add_texture(file: &mut ContainerWriter, texture: &Texture, images: &[StoredImage]) -> u32 {
    let Content::Frames(frames) = &texture.content else { return file.add(b"TXMP", Some(&texture.name), None) };
    let mut animation = 0;
    if frames.len() > 1 {
        let later = frames[1..].iter().map(|&frame| add_image(file, None, &images[frame], texture.flags, 0));
        let links: Vec<u32> = [0].into_iter().chain(later).collect();
        let mut timing = Vec::new();
        timing.put_at(0x0c, [texture.ticks_per_frame; 2]);
        animation = file.add_unnamed(b"TXAN", &array(timing, 0x14, &links));
    }
    add_image(file, Some(&texture.name), &images[frames[0]], texture.flags, animation)
}

fn add_image(
    file: &mut ContainerWriter,
    name: Option<&str>,
    image: &StoredImage,
    mut flags: TextureFlags,
    animation: u32,
) -> u32 {
    flags.set(TextureFlags::MIPS, image.layout.has_mips);
    flags.set(TextureFlags::LITTLE_ENDIAN, image.layout.little_endian);
    let mut txmp = Vec::new();
    txmp.put_text(name.unwrap_or_default(), RECORD_OFFSET);
    txmp.put(TextureRecord {
        flags: flags.bits(),
        size: [image.layout.width as u16, image.layout.height as u16],
        texel_type: image.layout.texel_type as u32,
        animation,
        raw_offset: file.add_raw(&image.bytes).offset,
        ..TextureRecord::default()
    });
    txmp.resize(0xa4, 0);
    file.add(b"TXMP", name, Some(&txmp))
}

fn add_environment(file: &mut ContainerWriter, name: &str, environment: &Environment, textures: &[u32]) -> u32 {
    let Environment { points, quads, bounds, script_ids, .. } = environment;
    let mut extent = Vec::new();
    extent.put_at(0x0c, *bounds);
    extent.put(bounds.min.midpoint(bounds.max));
    extent.put(bounds.min.distance(bounds.max) / 2.0);
    let collision = quads.iter().zip(&environment.quad_planes).map(|(quad, &plane)| {
        let corners = quad.points.iter().filter_map(|&point| points.get(point as usize).copied());
        CollisionRecord { plane, bounds: BoxRecord::around(corners) }
    });
    let mut add_string = |text: &str| file.add_raw(&[text.as_bytes(), &[0]].concat()).offset;
    let names = &environment.debug_names;
    let offsets: Vec<[u32; 2]> =
        names.names.iter().map(|name| [add_string(&name.object), add_string(&name.file)]).collect();
    let bnvs = add_bnvs(file, &environment.bnvs);

    let mut akev = Vec::new();
    akev.put([
        file.add_unnamed(b"PNTA", &array(extent, 0x34, points)),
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
    let (mut records, mut sides, mut adjacencies) = (Vec::new(), Vec::new(), Vec::new());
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
    let mut akbp = Vec::new();
    akbp.put_at(0x16, bnvs.bsp.len() as u16);
    akbp.extend_from_slice(bytemuck::cast_slice(&bnvs.bsp));
    BnvLinks {
        akva: file.add_array(b"AKVA", &records),
        akba: file.add_array(b"AKBA", &sides),
        akbp: file.add_unnamed(b"AKBP", &akbp),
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
