//! Copies an environment (AKEV) into another file, with some quads changed.
//!
//! Its unnamed parts are copied byte for byte, but for the links and the offsets into bulk data, which are given their
//! new values. What has a name stays where it is, and a placeholder stands for it.

use std::collections::HashMap;
use std::mem::offset_of;

use bytemuck::Pod;

use super::container::{ContainerWriter, array};
use crate::formats::oni::Library;
use crate::formats::oni::bnv::BnvRecord;
use crate::formats::oni::environment::QuadRecord;
use crate::formats::oni::instance_file::{FileSection, Instance, InstanceKey};
use crate::formats::reader::{Reader, until_nul};
use crate::formats::{Cause, Result, Within, limits};

/// The links with which an AKEV starts.
const AKEV_LINKS: [&[u8; 4]; 17] = [
    b"PNTA", b"PLEA", b"TXCA", b"AGQG", b"AGQR", b"AGQC", b"AGDB", b"TXMA", b"AKVA", b"AKBA", b"IDXA", b"IDXA",
    b"AKBP", b"ABNA", b"AKOT", b"AKAA", b"AKDA",
];
const AKOT_LINKS: [&[u8; 4]; 5] = [b"OTIT", b"OTLF", b"QTNA", b"IDXA", b"IDXA"];
const TEXTURE_TABLE: usize = 0x1c;
const ARRAY_COUNT: usize = 0x14;
const ARRAY_ELEMENTS: usize = 0x18;
const LONGEST_DEBUG_NAME: usize = 255;

/// A field is `None` where the quad stays as it is.
pub struct QuadPatch<'a> {
    pub quad: usize,
    pub flags: Option<u32>,
    pub texture: Option<&'a str>,
}

struct Transplant<'a> {
    file: &'a mut ContainerWriter,
    library: &'a Library,
    patches: &'a [QuadPatch<'a>],
    /// The name of each entry of the new texture table. An empty link has none.
    textures: Vec<Option<String>>,
    /// The new link to each part, since two links may share one array.
    links: HashMap<InstanceKey, u32>,
}

pub fn copy_environment(
    file: &mut ContainerWriter,
    library: &Library,
    akev: &Instance,
    patches: &[QuadPatch],
) -> Result<()> {
    let textures = texture_names(library, akev, patches)?;
    let link = file.add(b"AKEV", Some(&akev.short_name().unwrap_or_default()), None);
    let content = Transplant { file, library, patches, textures, links: HashMap::new() }.relinked(akev, &AKEV_LINKS)?;
    file.fill(link, &content);
    Ok(())
}

/// The stored table, followed by the textures that only the patches name.
fn texture_names(library: &Library, akev: &Instance, patches: &[QuadPatch]) -> Result<Vec<Option<String>>> {
    let txma = library.follow_required(akev, TEXTURE_TABLE, b"TXMA")?;
    let mut names = Vec::new();
    for link in txma.array_of_at_most("textures", limits::TEXTURES)? {
        let name = txma.target(link, b"TXMP")?.map(|txmp| txmp.short_name());
        txma.require(
            name != Some(None),
            Cause::Lacks("has a texture without a name, so no other file can link to it"),
        )?;
        names.push(name.flatten());
    }
    for texture in patches.iter().filter_map(|patch| patch.texture) {
        if !names.iter().flatten().any(|name| name == texture) {
            names.push(Some(texture.into()));
        }
    }
    limits::check("textures", names.len(), limits::TEXTURES).within(&txma)?;
    Ok(names)
}

impl Transplant<'_> {
    /// The content of an instance that starts with links of these types.
    fn relinked(&mut self, owner: &Instance, tags: &[&[u8; 4]]) -> Result<Vec<u8>> {
        let mut content = content_of(owner)?;
        for (tag, offset) in tags.iter().zip((0..).step_by(4)) {
            let Some(target) = owner.target(owner.field(offset)?, tag)? else { continue };
            let link = match target.short_name() {
                Some(_) if matches!(*tag, b"AGQG" | b"AGQR" | b"TXMA") => {
                    self.copy(&self.library.follow_required(owner, offset, tag)?, tag)?
                }
                Some(name) => self.placeholder(tag, &name),
                None if target.is_placeholder() => 0,
                None => self.copy(&target, tag)?,
            };
            overwrite(&mut content, offset, link).within(owner)?;
        }
        Ok(content)
    }

    fn placeholder(&mut self, tag: &[u8; 4], name: &str) -> u32 {
        self.file.link_to(tag, name).unwrap_or_else(|| self.file.add(tag, Some(name), None))
    }

    fn copy(&mut self, part: &Instance, tag: &[u8; 4]) -> Result<u32> {
        if let Some(&link) = self.links.get(&part.key()) {
            return Ok(link);
        }
        let content = match tag {
            b"AKOT" => self.relinked(part, &AKOT_LINKS),
            b"AGQG" => self.with_flags(part),
            b"AGQR" => self.with_textures(part),
            b"TXMA" => self.texture_table(part),
            b"AKVA" => self.with_grids(part),
            b"AGDB" => self.with_debug_names(part),
            _ => content_of(part),
        }?;
        let link = self.file.add_unnamed(tag, &content);
        self.links.insert(part.key(), link);
        Ok(link)
    }

    fn with_flags(&self, agqg: &Instance) -> Result<Vec<u8>> {
        let mut content = content_of(agqg)?;
        for patch in self.patches {
            let Some(flags) = patch.flags else { continue };
            let offset = element::<QuadRecord>(patch.quad) + offset_of!(QuadRecord, flags);
            overwrite(&mut content, offset, flags).within(agqg)?;
        }
        Ok(content)
    }

    fn with_textures(&self, agqr: &Instance) -> Result<Vec<u8>> {
        let mut content = content_of(agqr)?;
        for patch in self.patches.iter().filter(|patch| patch.texture.is_some()) {
            if let Some(index) = self.textures.iter().position(|name| name.as_deref() == patch.texture) {
                overwrite(&mut content, element::<[u16; 2]>(patch.quad), index as u16).within(agqr)?;
            }
        }
        Ok(content)
    }

    fn texture_table(&mut self, txma: &Instance) -> Result<Vec<u8>> {
        let names = self.textures.clone();
        let links = names.iter().map(|name| name.as_ref().map_or(0, |name| self.placeholder(b"TXMP", name)));
        Ok(array(content_of(txma)?, ARRAY_COUNT, &Vec::from_iter(links)))
    }

    fn with_grids(&mut self, akva: &Instance) -> Result<Vec<u8>> {
        let places =
            akva.array::<BnvRecord>()?.into_iter().enumerate().map(|(index, record)| {
                (element::<BnvRecord>(index) + offset_of!(BnvRecord, grid_data), record.grid_data)
            });
        self.with_bulk_data(akva, places, |grid| akva.file.raw().read(grid.offset as usize, grid.size as usize))
    }

    fn with_debug_names(&mut self, agdb: &Instance) -> Result<Vec<u8>> {
        let offsets = agdb.array::<[u32; 2]>()?.into_iter().flatten().enumerate();
        let places = offsets.map(|(index, offset)| (element::<u32>(index), FileSection { offset, size: 0 }));
        self.with_bulk_data(agdb, places, |name| {
            let bytes = agdb.file.raw().read_at_most(name.offset as usize, LONGEST_DEBUG_NAME)?;
            Ok([until_nul(&bytes), &[0]].concat())
        })
    }

    /// Copies each block that `part` points to once, and stores its new offset at each of the `places` that name it.
    fn with_bulk_data(
        &mut self,
        part: &Instance,
        places: impl Iterator<Item = (usize, FileSection)>,
        read: impl Fn(FileSection) -> Result<Vec<u8>>,
    ) -> Result<Vec<u8>> {
        let mut content = content_of(part)?;
        let mut new_offsets = HashMap::new();
        let available = part.file.raw().len();
        let mut claimed = 0;
        for (place, block) in places.filter(|(_, block)| block.offset != 0) {
            let key = (block.offset, block.size);
            let offset = match new_offsets.get(&key) {
                Some(&offset) => offset,
                None => {
                    let bytes = read(block).within(part)?;
                    claimed += bytes.len();
                    part.require(claimed / 2 <= available, Cause::Overlap { what: "blocks", claimed, available })?;
                    *new_offsets.entry(key).or_insert(self.file.add_raw(&bytes).offset)
                }
            };
            overwrite(&mut content, place, offset).within(part)?;
        }
        Ok(content)
    }
}

fn content_of(instance: &Instance) -> Result<Vec<u8>> {
    instance.parse(|data| Ok(data.rest().into()))
}

/// The offset of an array's element.
fn element<T>(index: usize) -> usize {
    ARRAY_ELEMENTS + index * size_of::<T>()
}

fn overwrite<T: Pod>(content: &mut [u8], offset: usize, value: T) -> Result<()> {
    Reader::new(content).at(offset).skip::<T>(1)?;
    content[offset..][..size_of::<T>()].copy_from_slice(bytemuck::bytes_of(&value));
    Ok(())
}
