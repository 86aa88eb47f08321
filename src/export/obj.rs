//! Wavefront OBJ: one face for each quad that ComputeVis draws, and one material for each texture. A thing that is
//! made of quads, such as a walkmesh, is an object of its own.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::Result;
use rayon::prelude::*;

use super::folder::{Folder, start_of};
use super::owner::Owner;
use crate::scene::{Quad, TextureId, ThingId, World};
use crate::support::paths::{has_extension, name_of, stem_of};
use crate::support::progress::Progress;
use crate::support::staged::{StagedFile, encode_png};
use crate::support::text::SafeNames;

/// Enough for a material of each of 65,536 textures.
const MOST_MTL_BYTES: usize = 16 << 20;
const MATERIAL_LINES: &str = "\nKd 1 1 1\nillum 1\nmap_Kd ";

struct Material<'a> {
    name: String,
    texture: TextureId,
    quads: Vec<&'a Quad>,
}

struct Face<'a> {
    thing: Option<ThingId>,
    material: &'a Material<'a>,
    quad: &'a Quad,
}

pub fn stage(world: &World, stem: &str, folder: &mut Folder, progress: &Progress) -> Result<Vec<StagedFile>> {
    let mut by_texture: BTreeMap<TextureId, Vec<&Quad>> = BTreeMap::new();
    world
        .quads
        .iter()
        .filter(|quad| quad.is_drawn())
        .for_each(|quad| by_texture.entry(quad.texture).or_default().push(quad));
    let mut names = SafeNames::default();
    let material =
        |(texture, quads): (TextureId, _)| Material { name: names.claim(&world[texture].name), texture, quads };
    let materials: Vec<Material> = by_texture.into_iter().map(material).collect();

    let obj = folder.claim([stem.into()], "obj", |path| earlier_library(path).is_some());
    let earlier_mtl = folder.existing(&name_of(&obj)).and_then(|obj| earlier_library(obj));
    let mtl = folder.claim([stem_of(&obj)], "mtl", |path| Some(name_of(path)) == earlier_mtl && is_own_library(path));
    let faces =
        StagedFile::write(&obj, |out| write_faces(out, world, [&name_of(&mtl), &stem_of(&obj)], &materials, progress))?;

    progress.begin("writing textures", materials.len());
    let own_pictures = pictures_of_only(&mtl, folder);
    let folder = Mutex::new(folder);
    let picture = |material: &Material| {
        progress.step();
        progress.proceed()?;
        let mut png = Vec::new();
        encode_png(world[world[material.texture].frames[0]].top(), &mut png)?;
        // Levels share a picture that is the same in both.
        let may_replace =
            |path: &Path| own_pictures.contains(&name_of(path).to_lowercase()) || start_of(path, png.len() + 1) == png;
        let stems = [material.name.clone(), format!("{stem}-{}", material.name)];
        let path = folder.lock().unwrap_or_else(std::sync::PoisonError::into_inner).claim(stems, "png", may_replace);
        StagedFile::bytes(&path, &png)
    };
    let pictures = materials.par_iter().map(picture).collect::<Result<Vec<_>>>()?;
    let library = StagedFile::write(&mtl, |out| Ok(write_materials(out, world, &materials, &pictures)?))?;
    Ok([faces, library].into_iter().chain(pictures).collect())
}

/// The name of an OBJ's MTL, if the OBJ starts as those written here do.
fn earlier_library(obj: &Path) -> Option<String> {
    let start = String::from_utf8_lossy(&start_of(obj, 512)).into_owned();
    let mut lines = start.lines();
    let library = lines.next()?.strip_prefix("mtllib ")?;
    let is_own = lines.next()? == format!("o {}", stem_of(obj))
        && lines.next().is_none_or(|line| line.starts_with("usemtl ") || line.starts_with("o "));
    is_own.then(|| library.into())
}

fn is_own_library(mtl: &Path) -> bool {
    let start = start_of(mtl, 256);
    start.is_empty() || String::from_utf8_lossy(&start).contains(MATERIAL_LINES)
}

/// In lower case, the pictures that this MTL names and no other in the folder does.
fn pictures_of_only(mtl: &Path, folder: &Folder) -> HashSet<String> {
    let pictures = |path: &PathBuf| -> HashSet<String> {
        let text = String::from_utf8_lossy(&start_of(path, MOST_MTL_BYTES)).to_lowercase();
        text.lines()
            .filter(|line| line.trim_start().starts_with("map_"))
            .filter_map(|line| line.split_whitespace().last())
            .map(String::from)
            .collect()
    };
    let mut own = folder.existing(&name_of(mtl)).map(pictures).unwrap_or_default();
    for other in folder.files().filter(|other| has_extension(other, "mtl") && *other != mtl) {
        pictures(other).iter().for_each(|name| _ = own.remove(name));
    }
    own
}

fn write_materials(
    out: &mut dyn Write,
    world: &World,
    materials: &[Material],
    pictures: &[StagedFile],
) -> io::Result<()> {
    for (Material { name, texture, quads }, picture) in materials.iter().zip(pictures) {
        let picture = name_of(picture.destination());
        writeln!(out, "newmtl {name}{MATERIAL_LINES}{picture}")?;
        if world[*texture].is_cutout || quads.iter().any(|quad| quad.is_blended()) {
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
    materials: &[Material],
    progress: &Progress,
) -> Result<()> {
    writeln!(out, "mtllib {library}\no {object}")?;
    let (mut points, mut uvs) = (Numbering::new("v"), Numbering::new("vt"));
    let face = |(id, quad): (crate::scene::QuadId, _)| {
        let material = &materials[materials.partition_point(|material| material.texture < world[id].texture)];
        Face { thing: if let Owner::Thing(thing) = Owner::of(world, id) { Some(thing) } else { None }, material, quad }
    };
    let mut faces: Vec<Face> = world.quads().filter(|(_, quad)| quad.is_drawn()).map(face).collect();
    faces.sort_by_key(|face| (face.thing, face.material.texture));
    progress.begin("writing faces", faces.len());

    let (mut names, mut last_thing) = (SafeNames::default(), None);
    names.claim(object);
    for run in faces.chunk_by(|a, b| a.thing == b.thing && a.material.texture == b.material.texture) {
        let Face { thing, material, .. } = run[0];
        if let Some(thing) = thing.filter(|&thing| last_thing.replace(thing) != Some(thing)) {
            writeln!(out, "o {}", names.claim(&world[thing].label))?;
        }
        writeln!(out, "usemtl {}", material.name)?;
        // Without a texture, a quad's colour is all that it has. Most importers take one after the position.
        let values_per_point = if world[material.texture].real_name().is_some() { 3 } else { 6 };
        for Face { quad, .. } in run {
            progress.step();
            progress.proceed()?;
            let mut face = String::from("f");
            for corner in 0..quad.corner_count() {
                let ([x, y, z], [r, g, b]) =
                    (quad.corners[corner].to_array(), quad.shades[corner].map(|c| f32::from(c) / 255.0));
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
