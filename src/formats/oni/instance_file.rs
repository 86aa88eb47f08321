//! One instance file: a .dat with its bulk files (.raw and .sep), or a .oni.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};

use super::bulk::Bulk;
use crate::formats::reader::{Reader, until_nul};
use crate::formats::{Cause, Error, Result, Within, fail, limits, require};
use crate::support::text;

pub const PC_CHECKSUM: u64 = 0x0003_BCDF_33DC_271F;
pub const SEP_CHECKSUM: u64 = 0x0003_BCDF_23C1_3061;
pub const DAT_VERSION: [u8; 4] = *b"13RV";
pub const ONI_VERSION: [u8; 4] = *b"23RV";
pub const ONIX_VERSION: [u8; 4] = *b"33RV";
pub const ALIGNMENT: usize = 32;
/// A descriptor's flag: the instance has no name, so only its own file can link to it.
pub const UNNAMED: u32 = 1;
/// A descriptor's flag: the instance has only a name, and its data is in another file.
pub const PLACEHOLDER: u32 = 2;
/// The size of the instance id and file id in front of each instance's data.
pub const INSTANCE_HEADER: usize = 8;
/// Names are under 64 bytes in the game. This bound keeps the search for a missing NUL short.
const LONGEST_NAME: usize = 255;

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct InstanceFileHeader {
    pub checksum: u64,
    pub version: [u8; 4],
    pub record_sizes: [u16; 4],
    pub instances: u32,
    pub name_entries: u32,
    pub templates: u32,
    pub data: FileSection,
    pub names: FileSection,
    pub raw: FileSection,
    pub unused: [u32; 2],
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct FileSection {
    pub offset: u32,
    pub size: u32,
}

/// An entry in a file's table of instances.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Descriptor {
    pub tag: Tag,
    pub data_offset: u32,
    pub name_offset: u32,
    pub size: u32,
    pub flags: u32,
}

/// The type of an instance: four letters, stored backwards.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(transparent)]
pub struct Tag(u32);

impl Tag {
    pub const fn new(letters: &[u8; 4]) -> Self {
        Self(u32::from_be_bytes(*letters))
    }

    pub fn letters(self) -> [u8; 4] {
        self.0.to_be_bytes()
    }
}

impl fmt::Display for Tag {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&text::decode(&self.letters()))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileFormat {
    Pc,
    /// The format of the Mac game, the PC demo and OniX, which keep textures and binary data in a .sep.
    Separate,
    /// A .oni, which holds one named instance and its own bulk data.
    Single,
}

impl FileFormat {
    /// Recognises the format by a file's first 12 bytes. Returns `None` if it is not an instance file at all.
    pub fn of(start: &[u8]) -> Option<Result<Self>> {
        let mut reader = Reader::new(start);
        let checksum = reader.read::<u64>().ok()?;
        let version = reader.read::<[u8; 4]>().ok()?;
        let refuse = |what| Err(Error::new(Cause::Unsupported { what, advice: "use the files of the PC or Mac game" }));
        Some(match (&version, checksum) {
            (&ONI_VERSION, _) => Ok(Self::Single),
            (&DAT_VERSION, PC_CHECKSUM) => Ok(Self::Pc),
            (&DAT_VERSION, SEP_CHECKSUM) | (&ONIX_VERSION, _) => Ok(Self::Separate),
            (&DAT_VERSION, _) => refuse("a PlayStation 2 Oni file, by its checksum"),
            (b"VR31" | b"VR32" | b"VR33", _) => {
                refuse("a big-endian or PlayStation 2 Oni file, by its swapped version")
            }
            _ => return None,
        })
    }
}

pub struct InstanceFile {
    label: String,
    file_format: FileFormat,
    bytes: Vec<u8>,
    descriptors: Vec<Descriptor>,
    data: Range<usize>,
    names: Range<usize>,
    /// The first instance of a .oni takes its name from the file's, whatever its descriptor says.
    name_from_file: Option<String>,
    raw: Bulk,
    sep: Option<Bulk>,
}

impl InstanceFile {
    /// `label` names the file in messages. `own_name` is the instance name that a .oni's file name spells. `bulk` opens
    /// the bulk file that has a given extension.
    pub fn parse(label: String, own_name: String, bytes: Vec<u8>, bulk: impl Fn(&str) -> Bulk) -> Result<Arc<Self>> {
        let FileTables { file_format, descriptors, data, names, raw_offset } =
            FileTables::parse(&bytes).within(&label)?;
        let raw = match file_format {
            FileFormat::Single => {
                let rest: Arc<[u8]> = Reader::new(&bytes).at(raw_offset).rest().into();
                Bulk { label: label.clone(), bytes: Ok(Box::new(rest)) }
            }
            FileFormat::Pc | FileFormat::Separate => bulk("raw"),
        };
        let sep = (file_format == FileFormat::Separate).then(|| bulk("sep"));
        let name_from_file = (file_format == FileFormat::Single).then_some(own_name);
        Ok(Arc::new(Self { label, file_format, bytes, descriptors, data, names, name_from_file, raw, sep }))
    }

    /// Every instance that has data.
    pub fn instances(self: &Arc<Self>) -> impl Iterator<Item = Instance> {
        let all = (0..self.descriptors.len()).map(|index| Instance { file: self.clone(), index });
        all.filter(|instance| !instance.is_placeholder())
    }

    /// The number of instances, including placeholders.
    pub fn instance_count(&self) -> usize {
        self.descriptors.len()
    }

    pub fn file_format(&self) -> FileFormat {
        self.file_format
    }

    /// A .oni has the checksum of the game that it was made for.
    pub fn has_pc_checksum(&self) -> bool {
        self.bytes.starts_with(&PC_CHECKSUM.to_le_bytes())
    }

    pub fn label(&self) -> &str {
        &self.label
    }

    /// The bulk file that holds grids, debug names and characters' animations.
    pub(super) fn raw(&self) -> &Bulk {
        &self.raw
    }

    /// The bulk file that holds texels and BINA data.
    pub(super) fn binary_data(&self) -> &Bulk {
        self.sep.as_ref().unwrap_or(&self.raw)
    }
}

struct FileTables {
    file_format: FileFormat,
    descriptors: Vec<Descriptor>,
    data: Range<usize>,
    names: Range<usize>,
    raw_offset: usize,
}

impl FileTables {
    fn parse(bytes: &[u8]) -> Result<Self> {
        let length = bytes.len();
        let Some(file_format) = FileFormat::of(bytes) else {
            fail!(Cause::OtherFormat { format: "an Oni instance file", length })
        };
        let file_format = file_format?;
        let mut reader = Reader::new(bytes);
        let header: InstanceFileHeader = reader.read().within("the header")?;
        let range = |what, block: FileSection| {
            let start = block.offset as usize;
            let end = (block.offset as usize).saturating_add(block.size as usize);
            // OniSplit counts padding after the last instance of a .oni, but does not write it.
            require!(start <= length && end < length + ALIGNMENT, Cause::PastTheEnd { what, start, end, length });
            Ok(start..end.min(length))
        };
        Ok(Self {
            file_format,
            descriptors: reader.vec(header.instances as usize).within("the instance table")?,
            data: range("its data block", header.data)?,
            names: range("its name block", header.names)?,
            raw_offset: header.raw.offset as usize,
        })
    }
}

/// A handle to one instance, which keeps its file alive.
#[derive(Clone)]
pub struct Instance {
    pub file: Arc<InstanceFile>,
    index: usize,
}

/// Tells instances apart for as long as their files are open.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct InstanceKey {
    pub file: usize,
    index: usize,
}

impl Instance {
    pub fn key(&self) -> InstanceKey {
        InstanceKey { file: Arc::as_ptr(&self.file) as usize, index: self.index }
    }

    /// The instance's index in its file's table.
    pub fn index(&self) -> usize {
        self.index
    }

    fn descriptor(&self) -> &Descriptor {
        &self.file.descriptors[self.index]
    }

    pub fn is(&self, tag: &[u8; 4]) -> bool {
        self.descriptor().tag == Tag::new(tag)
    }

    pub fn is_placeholder(&self) -> bool {
        self.descriptor().flags & PLACEHOLDER != 0
    }

    /// The name as stored, with its tag.
    pub fn name_bytes(&self) -> Option<Cow<'_, [u8]>> {
        if let Some(name) = self.file.name_from_file.as_ref().filter(|_| self.index == 0) {
            return Some(text::encode(name));
        }
        let descriptor = self.descriptor();
        let rest = Reader::new(&self.file.bytes[self.file.names.clone()]).at(descriptor.name_offset as usize).rest();
        (descriptor.flags & UNNAMED == 0).then(|| until_nul(&rest[..rest.len().min(LONGEST_NAME)]).into())
    }

    pub fn name(&self) -> Option<String> {
        let name_from_file = self.file.name_from_file.clone().filter(|_| self.index == 0);
        name_from_file.or_else(|| self.name_bytes().map(|bytes| text::decode(&bytes)))
    }

    /// The name without its tag.
    pub fn short_name(&self) -> Option<String> {
        let name = self.name()?;
        let tag = self.descriptor().tag.letters();
        let untagged = name.split_at_checked(4).filter(|(start, _)| start.as_bytes().eq_ignore_ascii_case(&tag));
        Some(untagged.map_or(&*name, |(_, rest)| rest).to_owned())
    }

    /// Fails with the file and the instance named, unless the condition holds.
    pub fn require(&self, holds: bool, cause: Cause) -> Result<()> {
        if holds { Ok(()) } else { Err(Error::new(cause)).within(self) }
    }

    /// Runs `parse` on the instance's data, and names the file and the instance if it fails.
    pub fn parse<'a, T>(&'a self, parse: impl FnOnce(Reader<'a>) -> Result<T>) -> Result<T> {
        let Descriptor { data_offset, size, .. } = *self.descriptor();
        let block = &self.file.bytes[self.file.data.clone()];
        limits::check_index("data offset", data_offset as usize, block.len() + 1).within(self)?;
        let rest = &block[data_offset as usize..];
        // The stored size may overstate the content, so the block's end bounds it too.
        let length = (size as usize).saturating_sub(INSTANCE_HEADER).min(rest.len());
        parse(Reader::new(&rest[..length])).within(self)
    }

    /// Reads the elements of an array instance in the usual layout, which has a 32-bit count.
    pub fn array<T: Pod>(&self) -> Result<Vec<T>> {
        self.array_of_at_most("elements", usize::MAX)
    }

    pub fn array_of_at_most<T: Pod>(&self, what: &'static str, limit: usize) -> Result<Vec<T>> {
        self.counted_array::<u32, T>(0x14, what, limit)
    }

    /// Reads the elements of an array instance whose count has 16 bits.
    pub fn short_array<T: Pod>(&self, what: &'static str, limit: usize) -> Result<Vec<T>> {
        self.counted_array::<u16, T>(0x16, what, limit)
    }

    /// Reads the points of a PNTA, which has a bounding box and sphere before its count.
    pub fn points(&self, limit: usize) -> Result<Vec<glam::Vec3>> {
        self.counted_array::<u32, _>(0x34, "points", limit)
    }

    fn counted_array<C: Pod + Into<u32>, T: Pod>(
        &self,
        offset: usize,
        what: &'static str,
        limit: usize,
    ) -> Result<Vec<T>> {
        self.parse(|data| {
            let mut data = data.at(offset);
            let count = data.read::<C>()?.into() as usize;
            limits::check(what, count, limit)?;
            data.vec(count)
        })
    }

    pub fn field<T: Pod>(&self, offset: usize) -> Result<T> {
        self.parse(|data| data.at(offset).read())
    }

    /// The entry of this file that `link` names, which may be a placeholder.
    pub fn target(&self, link: u32, tag: &[u8; 4]) -> Result<Option<Instance>> {
        if link == 0 {
            return Ok(None);
        }
        let index = (link >> 8) as usize;
        limits::check_index("instance", index, self.file.descriptors.len()).within(self)?;
        let target = Instance { file: self.file.clone(), index };
        target.require_tag(tag).within(self)?;
        Ok(Some(target))
    }

    pub fn require_tag(&self, tag: &[u8; 4]) -> Result<()> {
        let wanted = Tag::new(tag);
        let found = self.descriptor().tag;
        require!(
            found == wanted,
            Cause::WrongTag { wanted: wanted.to_string(), index: self.index, found: found.to_string() }
        );
        Ok(())
    }
}

impl fmt::Display for Instance {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}: instance {} ({}", self.file.label, self.index, self.descriptor().tag)?;
        if let Some(name) = self.short_name() {
            write!(f, " {name}")?;
        }
        f.write_str(")")
    }
}
