//! One container: a .dat with its bulk files, or a .oni.

use std::fmt;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};

use super::bulk::Bulk;
use crate::formats::reader::{Reader, until_nul};
use crate::formats::{Result, Within, fail, limits, read_file, require};
use crate::support::{files, text};

pub const PC_CHECKSUM: u64 = 0x0003_BCDF_33DC_271F;
pub const SEP_CHECKSUM: u64 = 0x0003_BCDF_23C1_3061;
pub const DAT_VERSION: [u8; 4] = *b"13RV";
pub const ONI_VERSION: [u8; 4] = *b"23RV";
pub const ALIGNMENT: usize = 32;
pub const UNNAMED: u32 = 1;
pub const PLACEHOLDER: u32 = 2;
/// The instance id and file id in front of each instance's data.
pub const INSTANCE_HEADER: usize = 8;
/// Names are under 64 bytes in the game. The bound keeps a missing NUL cheap.
const LONGEST_NAME: usize = 255;

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Header {
    pub checksum: u64,
    pub version: [u8; 4],
    pub record_sizes: [u16; 4],
    pub instances: u32,
    pub name_entries: u32,
    pub templates: u32,
    pub data: Block,
    pub names: Block,
    pub raw: Block,
    pub unused: [u32; 2],
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Block {
    pub offset: u32,
    pub size: u32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Descriptor {
    pub tag: Tag,
    pub data_offset: u32,
    pub name_offset: u32,
    pub size: u32,
    pub flags: u32,
}

/// Four letters, stored backwards.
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
        f.write_str(&text::printable(&text::decode(&self.letters())))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Pc,
    /// Mac, the PC demo and OniX: textures and binary data are in a .sep.
    Separate,
    /// A .oni, which holds one named instance and its own bulk data.
    Single,
}

impl Form {
    /// Tells the form from a file's first 12 bytes. `None` if it is no instance file at all.
    pub fn of(start: &[u8]) -> Option<Result<Self>> {
        let mut reader = Reader::new(start);
        let (checksum, version) = (reader.read::<u64>().ok()?, reader.read::<[u8; 4]>().ok()?);
        let refuse = |what| {
            let advice = "use the files of the PC or Mac game";
            Err(crate::formats::Error::new(format_args!("looks like {what}, which is not supported; {advice}")))
        };
        Some(match (&version, checksum) {
            (&ONI_VERSION, _) => Ok(Self::Single),
            (&DAT_VERSION, PC_CHECKSUM) => Ok(Self::Pc),
            (&DAT_VERSION, SEP_CHECKSUM) => Ok(Self::Separate),
            (&DAT_VERSION, _) => refuse(format!("a PlayStation 2 Oni file (checksum {checksum:#018x})")),
            (b"VR31" | b"VR32", _) => refuse("a big-endian or PlayStation 2 Oni file (its version is swapped)".into()),
            _ => return None,
        })
    }
}

pub struct InstanceFile {
    label: String,
    form: Form,
    bytes: Vec<u8>,
    descriptors: Vec<Descriptor>,
    data: Range<usize>,
    names: Range<usize>,
    /// A .oni is named by its file, whatever its descriptor says.
    true_name: Option<String>,
    raw: Bulk,
    sep: Option<Bulk>,
}

impl InstanceFile {
    pub fn open(path: &Path) -> Result<Arc<Self>> {
        Self::parse(path, read_file(path)?, |extension| Bulk::beside(path, extension))
    }

    pub fn in_memory(name: &str, bytes: Vec<u8>, bulk: &[u8]) -> Result<Arc<Self>> {
        let path = Path::new(name);
        let bulk = |extension: &str| Bulk::in_memory(path.with_extension(extension).display().to_string(), bulk.into());
        Self::parse(path, bytes, bulk)
    }

    fn parse(path: &Path, bytes: Vec<u8>, bulk: impl Fn(&str) -> Bulk) -> Result<Arc<Self>> {
        let label = path.display().to_string();
        let Some(form) = Form::of(&bytes) else {
            fail!("{label}: not an Oni instance file: its {} bytes do not start with Oni's header", bytes.len());
        };
        let form = form.within(&label)?;
        let mut reader = Reader::new(&bytes);
        let header: Header = reader.read().within("the header").within(&label)?;
        let descriptors = reader.vec(header.instances as usize).within("the instance table").within(&label)?;
        let range = |block: Block| block.offset as usize..block.offset as usize + block.size as usize;
        let (data, names, length) = (range(header.data), range(header.names), bytes.len());
        // OniSplit counts padding after the last instance of a .oni, but does not write it.
        for (what, block) in [("data", &data), ("name", &names)] {
            let Range { start, end } = block;
            require!(
                *start <= length && *end < length + ALIGNMENT,
                "{label}: cut short: its {what} block runs from {start} to {end}, of {length} bytes"
            );
        }
        let [data, names] = [data, names].map(|block| block.start..block.end.min(length));
        let raw = match form {
            Form::Single => Bulk::in_memory(label.clone(), reader.at(header.raw.offset as usize).rest().into()),
            Form::Pc | Form::Separate => bulk("raw"),
        };
        let sep = (form == Form::Separate).then(|| bulk("sep"));
        let true_name = (form == Form::Single).then(|| name_in_file_name(path));
        Ok(Arc::new(Self { label, form, bytes, descriptors, data, names, true_name, raw, sep }))
    }

    /// Every instance that has data.
    pub fn instances(self: &Arc<Self>) -> impl Iterator<Item = Instance> {
        let all = (0..self.descriptors.len()).map(|index| Instance { file: self.clone(), index });
        all.filter(|instance| !instance.is_placeholder())
    }

    pub fn form(&self) -> Form {
        self.form
    }

    pub fn label(&self) -> &str {
        &self.label
    }

    /// Grids and debug names.
    pub(super) fn raw(&self) -> &Bulk {
        &self.raw
    }

    /// Texels and BINA data.
    pub(super) fn binary_data(&self) -> &Bulk {
        self.sep.as_ref().unwrap_or(&self.raw)
    }
}

/// `TXMPa%2Fb.oni` holds `TXMPa/b`.
pub fn name_in_file_name(path: &Path) -> String {
    text::decode(&percent_encoding::percent_decode_str(&files::stem_of(path)).collect::<Vec<u8>>())
}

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
    pub fn name_bytes(&self) -> Option<&[u8]> {
        if let Some(name) = self.file.true_name.as_ref().filter(|_| self.index == 0) {
            return Some(name.as_bytes());
        }
        let descriptor = self.descriptor();
        let rest = Reader::new(&self.file.bytes[self.file.names.clone()]).at(descriptor.name_offset as usize).rest();
        (descriptor.flags & UNNAMED == 0).then(|| until_nul(&rest[..rest.len().min(LONGEST_NAME)]))
    }

    pub fn name(&self) -> Option<String> {
        self.name_bytes().map(text::decode)
    }

    /// The name without its tag, safe to show.
    pub fn short_name(&self) -> Option<String> {
        let (name, tag) = (self.name_bytes()?, self.descriptor().tag.letters());
        let tagged = name.get(..4).is_some_and(|start| start.eq_ignore_ascii_case(&tag));
        Some(text::printable(&text::decode(if tagged { &name[4..] } else { name })))
    }

    /// Runs `parse` on the instance's data, and names the file and the instance if it fails.
    pub fn parse<'a, T>(&'a self, parse: impl FnOnce(Reader<'a>) -> Result<T>) -> Result<T> {
        let Descriptor { data_offset, size, .. } = *self.descriptor();
        let block = &self.file.bytes[self.file.data.clone()];
        let Some(rest) = block.get(data_offset as usize..) else {
            fail!("{self}: starts at {data_offset}, in a data block of {} bytes", block.len());
        };
        // The stored size may overstate the content, so the block's end bounds it too.
        let length = (size as usize).saturating_sub(INSTANCE_HEADER).min(rest.len());
        parse(Reader::new(&rest[..length])).within(self)
    }

    /// The elements of an array in the usual layout.
    pub fn array<T: Pod>(&self) -> Result<Vec<T>> {
        self.array_of_at_most("elements", usize::MAX)
    }

    pub fn array_of_at_most<T: Pod>(&self, what: &str, limit: usize) -> Result<Vec<T>> {
        self.parse(|data| {
            let mut data = data.at(0x14);
            let count = data.u32()? as usize;
            limits::check(what, count, limit)?;
            data.vec(count)
        })
    }

    /// The entry of this file that `link` names, which may be a placeholder.
    pub fn target(&self, link: u32, tag: &[u8; 4]) -> Result<Option<Instance>> {
        if link == 0 {
            return Ok(None);
        }
        let (index, count, wanted) = ((link >> 8) as usize, self.file.descriptors.len(), Tag::new(tag));
        require!(index < count, "{self}: its {wanted} link names instance {index}, but the file has {count}");
        let target = Instance { file: self.file.clone(), index };
        require!(target.is(tag), "{self}: its {wanted} link names instance {index}, a {}", target.descriptor().tag);
        Ok(Some(target))
    }
}

impl fmt::Display for Instance {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}: instance {} ({}", self.file.label, self.index, self.descriptor().tag)?;
        self.short_name().map_or(Ok(()), |name| write!(f, " {name}"))?;
        f.write_str(")")
    }
}
