//! Textures (TXMP) and their animations (TXAN). Texels are kept encoded, and each image is read once however many links
//! lead to it.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};

use super::instance_file::{FileFormat, Instance, InstanceFile, InstanceKey};
use super::texels::{TexelLayout, TexelType};
use super::{Library, Warnings};
use crate::formats::{Cause, Result, Within, limits};
use crate::support::omission::Omission;

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct TextureFlags: u32 {
        const MIPS = 0x1;
        const CLAMP_U = 0x4;
        const CLAMP_V = 0x8;
        const BACK_AND_FORTH = 0x40;
        const RANDOM = 0x80;
        /// A particle that has a frame of its own starts the animation there.
        const RANDOM_START = 0x100;
        /// The alpha channel is a shine mask.
        const REFLECTIVE = 0x200;
        const ADDITIVE = 0x400;
        const UNLIT = 0x800;
        const LITTLE_ENDIAN = 0x1000;
        const STANDING = 0x4000;
    }
}

/// The fields of a TXMP that start at [`RECORD_OFFSET`].
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct TextureRecord {
    pub flags: u32,
    pub size: [u16; 2],
    pub texel_type: u32,
    pub animation: u32,
    pub reflection: u32,
    pub raw_offset: u32,
    pub sep_offset: u32,
}

pub const RECORD_OFFSET: usize = 0x80;

impl TextureRecord {
    pub fn of(txmp: &Instance) -> Result<Self> {
        let record: Self = txmp.field(RECORD_OFFSET)?;
        limits::check("texels a side", record.size[0].max(record.size[1]).into(), limits::TEXTURE_SIDE).within(txmp)?;
        Ok(record)
    }

    /// The offset of the texels in the bulk file.
    pub fn offset(&self, file_format: FileFormat) -> usize {
        (if file_format == FileFormat::Separate { self.sep_offset } else { self.raw_offset }) as usize
    }

    /// Returns `None` if the game could not show the texture either.
    pub fn layout(&self, file_format: FileFormat) -> Option<TexelLayout> {
        let [width, height] = self.size.map(u32::from);
        let flags = TextureFlags::from_bits_retain(self.flags);
        let layout = TexelLayout {
            texel_type: TexelType::ALL.into_iter().find(|&known| known as u32 == self.texel_type)?,
            width,
            height,
            has_mips: flags.contains(TextureFlags::MIPS),
            little_endian: flags.contains(TextureFlags::LITTLE_ENDIAN),
        };
        (width > 0 && height > 0 && self.offset(file_format) != 0).then_some(layout)
    }
}

#[derive(Clone, Debug, PartialEq, Hash)]
pub struct StoredImage {
    pub layout: TexelLayout,
    pub bytes: Vec<u8>,
}

/// A .oni that holds one image and links to nothing, so that new texels in it change nothing else.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LoneImage {
    /// The file's label, which is its path.
    pub file: String,
    flags: u32,
    size: [u16; 2],
    texel_type: u32,
}

impl LoneImage {
    fn of(txmp: &Instance, record: &TextureRecord) -> Option<Self> {
        let TextureRecord { flags, size, texel_type, animation, reflection, .. } = *record;
        let is_alone = txmp.file.file_format() == FileFormat::Single && txmp.file.instance_count() == 1;
        let links_to_nothing = animation == 0 && reflection == 0;
        (is_alone && links_to_nothing).then(|| Self { file: txmp.file.label().into(), flags, size, texel_type })
    }

    /// Reads the image from a newer copy of its file. Returns `None` if that is damaged, or differs in more than texels.
    pub fn read_again(&self, file: &Arc<InstanceFile>) -> Option<StoredImage> {
        let txmp = file.instances().next().filter(|instance| instance.is(b"TXMP"))?;
        let record = TextureRecord::of(&txmp).ok().filter(|record| Self::of(&txmp, record).as_ref() == Some(self))?;
        let layout = record.layout(FileFormat::Single)?;
        let bytes = file.binary_data().read(record.offset(FileFormat::Single), layout.stored_bytes()).ok()?;
        Some(StoredImage { layout, bytes })
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct OniTexture {
    pub name: String,
    pub flags: TextureFlags,
    pub ticks_per_frame: u16,
    pub content: TextureContent,
    /// The index of the reflection map's image. Only the textures of meshes have one.
    pub reflection: Option<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum TextureContent {
    /// One or more indices into the level's images.
    Frames(Vec<usize>),
    /// The name is in no file, or its instance has no image that the game could show.
    Missing,
    /// The instance is there, but its bulk data is not.
    Unreadable,
}

impl OniTexture {
    pub fn missing(name: &str) -> Self {
        let flags = TextureFlags::empty();
        Self { name: name.into(), flags, ticks_per_frame: 1, content: TextureContent::Missing, reflection: None }
    }

    pub fn images(&self) -> impl Iterator<Item = usize> {
        let frames = if let TextureContent::Frames(frames) = &self.content { &frames[..] } else { &[] };
        frames.iter().copied().chain(self.reflection)
    }
}

pub struct TextureReader<'a> {
    library: &'a Library,
    pub images: Vec<StoredImage>,
    /// By their indices into `images`.
    pub lone_images: BTreeMap<usize, LoneImage>,
    /// A key holds its file's address, so the instance is kept to stop that address from being reused.
    known: HashMap<InstanceKey, (Instance, TextureContent)>,
    stored_bytes_by_file: HashMap<usize, usize>,
    decoded_bytes: usize,
    frames: usize,
}

impl<'a> TextureReader<'a> {
    pub fn new(library: &'a Library) -> Self {
        Self {
            library,
            images: Vec::new(),
            lone_images: BTreeMap::new(),
            known: HashMap::new(),
            stored_bytes_by_file: HashMap::new(),
            decoded_bytes: 0,
            frames: 0,
        }
    }

    /// Reads the texture that `link` in `owner` names.
    pub fn read(&mut self, owner: &Instance, link: u32, warnings: &mut Warnings) -> Result<OniTexture> {
        self.read_target(owner.target(link, b"TXMP")?, warnings)
    }

    /// Reads a texture together with its reflection map.
    pub fn read_for_mesh(&mut self, target: Instance, warnings: &mut Warnings) -> Result<OniTexture> {
        let mut texture = self.read_target(Some(target.clone()), warnings)?;
        if texture.flags.contains(TextureFlags::REFLECTIVE)
            && let Some(txmp) = self.resolve(Some(target), warnings)
            && let Some(map) = self.library.follow(&txmp, RECORD_OFFSET + 0x10, b"TXMP")?
            && let TextureContent::Frames(frames) = self.image(&map, warnings)?
        {
            texture.reflection = Some(frames[0]);
        }
        Ok(texture)
    }

    fn read_target(&mut self, target: Option<Instance>, warnings: &mut Warnings) -> Result<OniTexture> {
        let name = target.as_ref().and_then(Instance::short_name).unwrap_or_else(|| "(unnamed)".into());
        let mut texture = OniTexture::missing(&name);
        let Some(txmp) = self.resolve(target, warnings) else { return Ok(texture) };
        let record = TextureRecord::of(&txmp)?;
        texture.flags = TextureFlags::from_bits_retain(record.flags);
        texture.content = self.image(&txmp, warnings)?;

        let txan = self.library.follow(&txmp, RECORD_OFFSET + 0x0c, b"TXAN")?;
        if let Some(txan) = txan
            && matches!(texture.content, TextureContent::Frames(_))
        {
            texture.ticks_per_frame = txan.parse(|data| data.at(0x0c).u16())?.max(1);
            let mut frames = Vec::new();
            for link in txan.array_of_at_most("frames", limits::ANIMATION_FRAMES)? {
                self.frames += 1;
                limits::check("animation frames in all", self.frames, limits::TEXTURES).within(&txan)?;
                let frame = self.resolve(txan.target(link, b"TXMP")?, warnings);
                if let TextureContent::Frames(image) = self.image(frame.as_ref().unwrap_or(&txmp), warnings)? {
                    frames.extend(image);
                }
            }
            if !frames.is_empty() {
                texture.content = TextureContent::Frames(frames);
            }
        }
        Ok(texture)
    }

    fn resolve(&self, target: Option<Instance>, warnings: &mut Warnings) -> Option<Instance> {
        warnings.tolerate("textures", self.library.resolve(target?, b"TXMP"))
    }

    fn image(&mut self, txmp: &Instance, warnings: &mut Warnings) -> Result<TextureContent> {
        if let Some((_, content)) = self.known.get(&txmp.key()) {
            return Ok(content.clone());
        }
        let content = self.read_image(txmp, warnings)?;
        self.known.insert(txmp.key(), (txmp.clone(), content.clone()));
        Ok(content)
    }

    fn read_image(&mut self, txmp: &Instance, warnings: &mut Warnings) -> Result<TextureContent> {
        let record = TextureRecord::of(txmp)?;
        let [width, height] = record.size;
        let offset = record.offset(txmp.file.file_format());
        let Some(layout) = record.layout(txmp.file.file_format()) else {
            let found = format!("texel type {}, {width} x {height}, at offset {offset}", record.texel_type);
            warnings
                .omit(Omission::NotLoaded(format!("{txmp}: shown as missing, since it has no usable image: {found}")));
            return Ok(TextureContent::Missing);
        };
        self.decoded_bytes += layout.decoded_bytes();
        limits::check("bytes of decoded texels", self.decoded_bytes, limits::DECODED_TEXEL_BYTES).within(txmp)?;

        let bulk = txmp.file.binary_data();
        let Some(bytes) = warnings.tolerate("textures", bulk.read(offset, layout.stored_bytes()).map(Some)) else {
            return Ok(TextureContent::Unreadable);
        };
        let stored = self.stored_bytes_by_file.entry(txmp.key().file).or_default();
        *stored += bytes.len();
        let overlap = Cause::Overlap { what: "textures", claimed: *stored, available: bulk.len() };
        txmp.require(*stored <= bulk.len().saturating_mul(4), overlap)?;
        self.lone_images.extend(LoneImage::of(txmp, &record).map(|lone| (self.images.len(), lone)));
        self.images.push(StoredImage { layout, bytes });
        Ok(TextureContent::Frames(vec![self.images.len() - 1]))
    }
}
