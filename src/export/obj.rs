//! Wavefront OBJ: one face for each quad that ComputeVis draws, and one material for each texture.

use std::collections::{BTreeMap, HashMap};
use std::io::{self, Write};
use std::path::Path;

use anyhow::Result;
use rayon::prelude::*;

use crate::scene::{Quad, Scene, TextureId};
use crate::support::files::StagedFile;
use crate::support::progress::Progress;
use crate::support::text::SafeNames;

struct Material<'a> {
    name: String,
    texture: TextureId,
    quads: Vec<&'a Quad>,
}

pub fn stage(scene: &Scene, stem: &str, folder: &Path, progress: &Progress) -> Result<Vec<StagedFile>> {
    let mut by_texture: BTreeMap<TextureId, Vec<&Quad>> = BTreeMap::new();
    scene
        .quads
        .iter()
        .filter(|quad| quad.is_drawn())
        .for_each(|quad| by_texture.entry(quad.texture).or_default().push(quad));
    let mut names = SafeNames::default();
    let material =
        |(texture, quads): (TextureId, _)| Material { name: names.claim(&scene[texture].name), texture, quads };
    let materials: Vec<Material> = by_texture.into_iter().map(material).collect();

    progress.begin("writing faces", materials.len());
    let mut files = vec![
        StagedFile::write(&folder.join(format!("{stem}.obj")), |out| {
            write_faces(out, scene, stem, &materials, progress)
        })?,
        StagedFile::write(&folder.join(format!("{stem}.mtl")), |out| write_materials(out, scene, &materials))?,
    ];
    progress.begin("writing textures", materials.len());
    let picture = |material: &Material| {
        progress.step();
        StagedFile::png(&folder.join(format!("{}.png", material.name)), scene[scene[material.texture].frames[0]].top())
    };
    files.extend(materials.par_iter().map(picture).collect::<Result<Vec<_>>>()?);
    Ok(files)
}

fn write_materials(out: &mut dyn Write, scene: &Scene, materials: &[Material]) -> io::Result<()> {
    for Material { name, texture, quads } in materials {
        writeln!(out, "newmtl {name}\nKd 1 1 1\nillum 1\nmap_Kd {name}.png")?;
        if scene[*texture].is_cutout || quads.iter().any(|quad| quad.is_transparent()) {
            writeln!(out, "map_d {name}.png")?;
        }
        writeln!(out)?;
    }
    Ok(())
}

fn write_faces(
    out: &mut dyn Write,
    scene: &Scene,
    stem: &str,
    materials: &[Material],
    progress: &Progress,
) -> io::Result<()> {
    writeln!(out, "mtllib {stem}.mtl\no {stem}")?;
    let (mut points, mut uvs) = (Numbering::new("v"), Numbering::new("vt"));
    for material in materials {
        writeln!(out, "usemtl {}", material.name)?;
        // Without a texture, a quad's colour is all that it has. Most importers take one after the position.
        let values_per_point = if scene[material.texture].real_name().is_some() { 3 } else { 6 };
        for quad in &material.quads {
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
        progress.step();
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
