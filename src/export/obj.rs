//! Wavefront OBJ: one face for each quad that ComputeVis draws, and one material for each texture. A thing that is
//! made of quads, such as a walkmesh, is an object of its own.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use anyhow::Result;
use rayon::prelude::*;

use super::folder::Folder;
use super::group::ExportGroup;
use super::stamp::Stamp;
use crate::files::Files;
use crate::scene::{Quad, QuadId, State, TextureId, ThingId, World};
use crate::support::order::Order;
use crate::support::paths::{has_extension, name_of};
use crate::support::progress::Progress;
use crate::support::staged::StagedFile;
use crate::support::text::{SafeNames, decode};

/// The most that is read of an MTL, which is enough for a material of each of 65,536 textures.
const MOST_MTL_BYTES: usize = 16 << 20;
/// The owner in a picture's stamp. Levels share a picture that is the same in both, so it belongs to none of them.
const PICTURE_OWNER: &str = "texture";

struct ObjMaterial<'a> {
    name: String,
    texture: TextureId,
    quads: Vec<(QuadId, Cow<'a, Quad>)>,
}

struct ObjFace<'a> {
    thing: Option<ThingId>,
    material: &'a ObjMaterial<'a>,
    quad: &'a Quad,
}

pub fn stage(
    world: &World,
    state: &State,
    stem: &str,
    folder: &mut Folder,
    progress: &Progress,
) -> Result<Vec<StagedFile>> {
    let mut by_texture: BTreeMap<TextureId, Vec<(QuadId, Cow<Quad>)>> = BTreeMap::new();
    for (id, quad) in state.quads(world).filter(|(_, quad)| quad.is_drawn()) {
        by_texture.entry(quad.texture).or_default().push((id, quad));
    }
    let mut names = SafeNames::default();
    let material =
        |(texture, quads): (TextureId, _)| ObjMaterial { name: names.claim(&world[texture].name), texture, quads };
    let materials: Vec<ObjMaterial> = by_texture.into_iter().map(material).collect();

    let stem = folder.take_stem_by(stem, earlier_export);
    let [obj, mtl] = ["obj", "mtl"].map(|extension| folder.path_of(&format!("{stem}.{extension}")));
    let stamp = folder.stamp;
    let faces = stamp.stage(&obj, |out| write_faces(out, world, [&name_of(&mtl), &stem], &materials, progress))?;

    progress.begin("writing textures", materials.len());
    let folder = Mutex::new(folder);
    let picture = |ObjMaterial { name, texture, .. }: &ObjMaterial| {
        progress.step();
        progress.proceed()?;
        let png = Stamp::of(PICTURE_OWNER).png(world[world[*texture].frames[0]].top())?;
        let path =
            folder.lock().unwrap_or_else(PoisonError::into_inner).claim_picture(name, &format!("{stem}-{name}"), &png);
        StagedFile::bytes(&path, &png)
    };
    let pictures = materials.par_iter().map(picture).collect::<Result<Vec<_>>>()?;
    let library = stamp.stage(&mtl, |out| Ok(write_materials(out, world, &materials, &pictures)?))?;
    Ok([faces, library].into_iter().chain(pictures).collect())
}

/// The files of an earlier export: its OBJ, its MTL, and the pictures that no other MTL names. `None` if any of them is
/// foreign or has been changed.
fn earlier_export(folder: &Folder, stem: &str) -> Option<Vec<PathBuf>> {
    let mut files = folder.earlier_export(stem, |ending| matches!(ending, ".obj" | ".mtl")).ok()?;
    let Some(mtl) = folder.existing(&format!("{stem}.mtl")) else { return Some(files) };
    let pictures = pictures_in(mtl, folder);
    if !pictures.iter().all(|picture| Stamp::of(PICTURE_OWNER).is_intact_in(picture)) {
        return None;
    }
    let others = folder.files().filter(|&other| has_extension(other, "mtl") && other != mtl);
    let shared: HashSet<&PathBuf> = others.flat_map(|other| pictures_in(other, folder)).collect();
    files.extend(pictures.difference(&shared).copied().cloned());
    Some(files)
}

/// The pictures that an MTL names and the folder has.
fn pictures_in<'a>(mtl: &Path, folder: &'a Folder) -> HashSet<&'a PathBuf> {
    let text = decode(&Files::disk().read_start(mtl, MOST_MTL_BYTES).unwrap_or_default());
    let maps = text.lines().filter(|line| line.trim_start().starts_with("map_"));
    maps.filter_map(|line| folder.existing(line.rsplit([' ', '\t', '/', '\\']).find(|part| !part.is_empty())?))
        .collect()
}

fn write_materials(
    out: &mut dyn Write,
    world: &World,
    materials: &[ObjMaterial],
    pictures: &[StagedFile],
) -> io::Result<()> {
    for (ObjMaterial { name, texture, quads }, picture) in materials.iter().zip(pictures) {
        let picture = name_of(picture.destination());
        writeln!(out, "newmtl {name}\nKd 1 1 1\nillum 1\nmap_Kd {picture}")?;
        if world[*texture].is_cutout || quads.iter().any(|(_, quad)| quad.is_blended()) {
            writeln!(out, "map_d {picture}")?;
        }
        writeln!(out)?;
    }
    Ok(())
}

fn write_faces(
    out: &mut dyn Write,
    world: &World,
    [library, object]: [&str; 2],
    materials: &[ObjMaterial],
    progress: &Progress,
) -> Result<()> {
    writeln!(out, "mtllib {library}\no {object}")?;
    let mut points = Numbering::new("v");
    let mut uvs = Numbering::new("vt");
    let mut faces = Vec::new();
    for material in materials {
        for (id, quad) in &material.quads {
            let thing = if let ExportGroup::Thing(thing) = ExportGroup::of(world, *id) { Some(thing) } else { None };
            faces.push(ObjFace { thing, material, quad });
        }
    }
    faces.order_by_key(|face| (face.thing, face.material.texture));
    progress.begin("writing faces", faces.len());

    let mut names = SafeNames::default();
    let mut last_thing = None;
    names.claim(object);
    for run in faces.chunk_by(|a, b| a.thing == b.thing && a.material.texture == b.material.texture) {
        let ObjFace { thing, material, .. } = run[0];
        if let Some(thing) = thing.filter(|&thing| last_thing != Some(thing)) {
            last_thing = Some(thing);
            writeln!(out, "o {}", names.claim(&world[thing].label))?;
        }
        writeln!(out, "usemtl {}", material.name)?;
        // Without a texture, a quad's colour is all that it has. Most importers take one after the position.
        let values_per_point = if world[material.texture].real_name().is_some() { 3 } else { 6 };
        for ObjFace { quad, .. } in run {
            progress.step();
            progress.proceed()?;
            let mut face = String::from("f");
            for corner in 0..quad.corner_count() {
                let [x, y, z] = quad.corners[corner].to_array();
                let [r, g, b] = quad.shades[corner].map(|c| f32::from(c) / 255.0);
                let point = points.number(out, &[x, y, z, r, g, b][..values_per_point])?;
                let uv = uvs.number(out, &[quad.uvs[corner].x, 1.0 - quad.uvs[corner].y])?;
                face += &format!(" {point}/{uv}");
            }
            writeln!(out, "{face}")?;
        }
    }
    Ok(())
}

/// Writes each distinct line when it is first needed.
struct Numbering {
    keyword: &'static str,
    numbers: HashMap<[u32; 6], usize>,
}

impl Numbering {
    fn new(keyword: &'static str) -> Self {
        Self { keyword, numbers: HashMap::new() }
    }

    fn number(&mut self, out: &mut dyn Write, values: &[f32]) -> io::Result<usize> {
        let key = std::array::from_fn(|index| values.get(index).map_or(0, |value| value.to_bits()));
        let next = self.numbers.len() + 1;
        let number = *self.numbers.entry(key).or_insert(next);
        if number == next {
            write!(out, "{}", self.keyword)?;
            values.iter().try_for_each(|value| write!(out, " {value}"))?;
            writeln!(out)?;
        }
        Ok(number)
    }
}
