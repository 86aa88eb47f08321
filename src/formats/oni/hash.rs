//! The reference hash of a level's geometry. Comparing it with the retail CD's shows that a loader reads the level
//! correctly.

use bytemuck::bytes_of;

use super::environment::Environment;
use super::flags::QuadFlags;
use super::level::Roots;
use super::{Library, Warnings};
use crate::formats::{Result, Within, limits};

#[derive(Clone, Copy, Debug)]
pub struct LevelHash {
    pub points: usize,
    pub quads: usize,
    pub drawn: usize,
    pub textures: usize,
    pub hash: u32,
}

impl LevelHash {
    pub fn compute(library: &Library, roots: &Roots) -> Result<Self> {
        let environment = Environment::read(library, &roots.akev, &mut Warnings::default())?;
        let table = roots.texture_table(library)?;
        let name = |&link: &u32| {
            let Some(target) = table.owner.target(link, b"TXMP")? else { return Ok(None) };
            let name = target.name_bytes().map(std::borrow::Cow::into_owned);
            Ok(library.resolve(target, b"TXMP")?.and(name))
        };
        let names = table.links.iter().map(name).collect::<Result<Vec<_>>>()?;

        let mut crc = crc32fast::Hasher::new();
        for (index, (quad, &texture)) in environment.quads.iter().zip(&environment.quad_textures).enumerate() {
            crc.update(bytes_of(&[quad.corner_count() as u32, quad.flags, quad.object_id, texture.into()]));
            for corner in 0..quad.corner_count() {
                let point = quad.points[corner] as usize;
                let uv = quad.uvs[corner] as usize;
                limits::check_index("point", point, environment.points.len())
                    .and(limits::check_index("texture coordinate", uv, environment.uvs.len()))
                    .within(format_args!("{}: quad {index}", roots.akev))?;
                crc.update(bytes_of(&environment.points[point]));
                crc.update(bytes_of(&environment.uvs[uv]));
                crc.update(bytes_of(&quad.shades[corner]));
            }
            crc.update(names.get(usize::from(texture)).and_then(Option::as_deref).unwrap_or(b"-"));
            crc.update(b"\n");
        }
        Ok(Self {
            points: environment.points.len(),
            quads: environment.quads.len(),
            drawn: environment.quads.iter().filter(|quad| !quad.flags().intersects(QuadFlags::UNDRAWN)).count(),
            textures: names.len(),
            hash: crc.finalize(),
        })
    }
}

/// The hash over the levels' hashes, fed in order of level number.
#[derive(Default)]
pub struct TotalHash(crc32fast::Hasher);

impl TotalHash {
    pub fn add(&mut self, level: &str, hash: u32) {
        self.0.update(format!("{level} {hash:08x}\n").as_bytes());
    }

    pub fn finish(self) -> u32 {
        self.0.finalize()
    }
}
