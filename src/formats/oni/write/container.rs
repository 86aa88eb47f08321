//! Lays instances out as a .dat with its bulk files, or as a .oni.

use std::collections::BTreeMap;

use bytemuck::Pod;
use glam::Vec3;

use crate::formats::oni::instance_file::{
    ALIGNMENT, DAT_VERSION, Descriptor, FileFormat, FileSection, INSTANCE_HEADER, InstanceFileHeader, ONI_VERSION,
    ONIX_VERSION, PC_CHECKSUM, PLACEHOLDER, SEP_CHECKSUM, Tag, UNNAMED,
};
use crate::formats::oni::records::BoxRecord;
use crate::formats::reader::Append;
use crate::support::text::encode;

/// The game and other tools accept a file only if each template's checksum is theirs.
#[rustfmt::skip]
const TEMPLATE_CHECKSUMS: [(&[u8; 4], u64); 54] = [
    (b"AKEV", 584_922_226_293), (b"PNTA", 3_630_956), (b"PLEA", 506_936), (b"TXCA", 594_970), (b"AGQG", 1_835_986),
    (b"AGQR", 539_195), (b"AGQC", 1_887_121), (b"AGDB", 470_551), (b"TXMA", 24_056_332_176), (b"AKVA", 14_616_032),
    (b"AKBA", 3_811_460), (b"IDXA", 159_887), (b"AKBP", 848_969), (b"ABNA", 1_207_712), (b"AKOT", 76_902_095_368),
    (b"OTIT", 676_306), (b"OTLF", 2_010_123), (b"QTNA", 421_580), (b"AKAA", 1_171_063), (b"AKDA", 3_036_260),
    (b"TXMP", 36_794_037_633), (b"TXAN", 45_282_968_455), (b"BINA", 56_129), (b"Mtrl", 167_437),
    (b"ONLV", 539_951_247_011), (b"ONSK", 89_156_620_391), (b"OBOA", 82_938_791_649), (b"VCRA", 345_913),
    (b"M3GM", 170_196_001_846), (b"M3GA", 22_018_728_114), (b"OBAN", 5_114_916), (b"DOOR", 26_599_423_335),
    (b"CONS", 85_270_924_253), (b"TRIG", 145_438_592_300), (b"TRGE", 36_266_490_172), (b"TURR", 316_893_824_446),
    (b"ONWC", 1_733_621_247_669), (b"ONGS", 36_105_142), (b"ONCC", 5_109_581_306_351), (b"TRBS", 11_317_428_793),
    (b"TRCM", 152_787_879_246), (b"TRGA", 22_018_728_184), (b"TRTA", 481_768), (b"TRIA", 705_666),
    (b"TRMA", 24_056_327_511), (b"TRAC", 65_077_377_839), (b"TRAM", 70_837_389_592), (b"CRSA", 51_896_374_476),
    (b"AISA", 180_964_060_137), (b"FILM", 48_102_073_005), (b"SUBT", 289_896), (b"OSBD", 56_172),
    (b"SNDD", 3_605_880), (b"ENVP", 6_799_811),
];

/// The templates that point into a .sep have other checksums there.
const SEP_TEMPLATE_CHECKSUMS: [(&[u8; 4], u64); 4] =
    [(b"OSBD", 89_660), (b"SNDD", 266_731), (b"BINA", 89_617), (b"TXMP", 36_794_461_023)];

#[derive(Clone, Debug, PartialEq)]
pub struct Container {
    pub dat: Vec<u8>,
    pub raw: Vec<u8>,
    pub sep: Option<Vec<u8>>,
}

/// Which build of the game a .dat is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DatForm {
    Pc,
    Mac,
    /// OniX dates a file twice in its header, and each instance in the top three bytes of its flags.
    OniX {
        dates: [u32; 2],
    },
}

impl DatForm {
    /// The form of the file that has this header. A .oni counts as the PC's.
    pub fn of(header: &InstanceFileHeader) -> Self {
        match FileFormat::of(bytemuck::bytes_of(header)) {
            _ if header.version == ONIX_VERSION => Self::OniX { dates: header.unused },
            Some(Ok(FileFormat::Separate)) => Self::Mac,
            _ => Self::Pc,
        }
    }
}

/// The id that each instance in `level<number>_<suffix>.dat` carries. The game finds an instance's file by it, so a
/// plug-in cannot be renamed.
pub fn file_id(number: u32, suffix: &str) -> u32 {
    let letters =
        suffix.bytes().filter(|_| suffix != "Final").map(|letter| i64::from(letter.to_ascii_uppercase()) - 64);
    let hash: i64 = letters.zip(1..).map(|(letter, place)| letter * place).sum();
    number << 25 | (hash as u32 & 0xff_ffff) << 1 | 1
}

pub struct ContainerWriter {
    file_id: u32,
    form: DatForm,
    descriptors: Vec<Descriptor>,
    index_by_name: BTreeMap<String, u32>,
    data: Vec<u8>,
    names: Vec<u8>,
    raw: Vec<u8>,
    sep: Option<Vec<u8>>,
}

impl ContainerWriter {
    /// Starts the PC's `levelN_Final.dat`.
    pub fn new(level_number: u32) -> Self {
        Self::of_form(DatForm::Pc, file_id(level_number, "Final"))
    }

    pub fn of_form(form: DatForm, file_id: u32) -> Self {
        // An offset of 0 means that there is no data, so the first block is left empty.
        let bulk = || vec![0; ALIGNMENT];
        Self {
            file_id,
            form,
            descriptors: Vec::new(),
            index_by_name: BTreeMap::new(),
            data: Vec::new(),
            names: Vec::new(),
            raw: bulk(),
            sep: (form != DatForm::Pc).then(bulk),
        }
    }

    /// Starts a .oni, whose named instance must be added first. [`Self::finish_single`] ends it.
    pub fn single() -> Self {
        Self::of_form(DatForm::Pc, 0)
    }

    /// Adds an instance, or without `content` a placeholder, and returns the link to it.
    pub fn add(&mut self, tag: &[u8; 4], name: Option<&str>, content: Option<&[u8]>) -> u32 {
        let index = self.descriptors.len() as u32;
        let link = index << 8 | 1;
        let date = if let DatForm::OniX { dates } = self.form { dates[0] & !0xff } else { 0 };
        let mut descriptor =
            Descriptor { tag: Tag::new(tag), data_offset: 0, name_offset: 0, size: 0, flags: date | PLACEHOLDER };
        if let Some(name) = name {
            let name = format!("{}{name}", descriptor.tag);
            descriptor.name_offset = self.names.len() as u32;
            self.names.extend(encode(&name).iter().chain(&[0]));
            self.index_by_name.insert(name, index);
        } else {
            descriptor.flags |= UNNAMED;
        }
        self.descriptors.push(descriptor);
        if let Some(content) = content {
            self.fill(link, content);
        }
        link
    }

    /// Gives a placeholder its data.
    pub fn fill(&mut self, link: u32, content: &[u8]) {
        let start = self.data.len();
        self.data.put([link, self.file_id]);
        self.data.extend(content);
        pad(&mut self.data);
        let descriptor = &mut self.descriptors[link as usize >> 8];
        descriptor.data_offset = (start + INSTANCE_HEADER) as u32;
        descriptor.size = (self.data.len() - start) as u32;
        descriptor.flags &= !PLACEHOLDER;
    }

    pub fn add_unnamed(&mut self, tag: &[u8; 4], content: &[u8]) -> u32 {
        self.add(tag, None, Some(content))
    }

    pub fn add_array<T: Pod>(&mut self, tag: &[u8; 4], elements: &[T]) -> u32 {
        self.add_unnamed(tag, &array(Vec::new(), 0x14, elements))
    }

    pub fn add_short_array<T: Pod>(&mut self, tag: &[u8; 4], elements: &[T]) -> u32 {
        let mut content = Vec::new();
        content.put_at(0x16, elements.len() as u16);
        content.extend_from_slice(bytemuck::cast_slice(elements));
        self.add_unnamed(tag, &content)
    }

    pub fn add_points(&mut self, points: &[Vec3]) -> u32 {
        let bounds = BoxRecord::around(points.iter().copied());
        let mut extent = Vec::new();
        extent.put_at(0x0c, bounds);
        extent.put(bounds.min.midpoint(bounds.max));
        extent.put(bounds.min.distance(bounds.max) / 2.0);
        self.add_unnamed(b"PNTA", &array(extent, 0x34, points))
    }

    /// The link to an instance that was added under this name.
    pub fn link_to(&self, tag: &[u8; 4], name: &str) -> Option<u32> {
        self.index_by_name.get(&format!("{}{name}", Tag::new(tag))).map(|index| index << 8 | 1)
    }

    pub fn add_binary(&mut self, name: &str, bytes: &[u8]) {
        self.add_in_bulk(b"BINA", name, bytes);
    }

    /// Adds an instance that only points to its bytes.
    pub fn add_in_bulk(&mut self, tag: &[u8; 4], name: &str, bytes: &[u8]) {
        let FileSection { offset, size } = append_block(self.sep.as_mut().unwrap_or(&mut self.raw), bytes);
        self.add(tag, Some(name), Some(bytemuck::bytes_of(&[size, offset])));
    }

    pub fn add_raw(&mut self, bytes: &[u8]) -> FileSection {
        append_block(&mut self.raw, bytes)
    }

    pub fn finish(self) -> Container {
        let mut dat = self.descriptor_table();
        for &index in self.index_by_name.values() {
            dat.put([index, 0]);
        }
        let mut templates = BTreeMap::from(TEMPLATE_CHECKSUMS);
        templates.extend(SEP_TEMPLATE_CHECKSUMS.into_iter().filter(|_| self.sep.is_some()));
        let mut header = InstanceFileHeader { name_entries: self.index_by_name.len() as u32, ..self.header() };
        for (letters, checksum) in templates {
            let uses = self.descriptors.iter().filter(|descriptor| descriptor.tag == Tag::new(letters)).count();
            if uses > 0 {
                dat.put(checksum);
                dat.put(Tag::new(letters));
                dat.put(uses as u32);
                header.templates += 1;
            }
        }
        pad(&mut dat);
        header.data = append_block(&mut dat, &self.data);
        header.names = FileSection { offset: dat.len() as u32, size: self.names.len() as u32 };
        dat.extend(self.names);
        Container { dat: with_header(dat, header), raw: self.raw, sep: self.sep }
    }

    pub fn finish_single(self) -> Vec<u8> {
        let mut oni = self.descriptor_table();
        pad(&mut oni);
        let header = InstanceFileHeader {
            version: ONI_VERSION,
            names: append_block(&mut oni, &self.names),
            data: append_block(&mut oni, &self.data),
            raw: append_block(&mut oni, &self.raw),
            ..self.header()
        };
        with_header(oni, header)
    }

    /// The start of a file, with room for its header.
    fn descriptor_table(&self) -> Vec<u8> {
        [&[0; size_of::<InstanceFileHeader>()][..], bytemuck::cast_slice(&self.descriptors)].concat()
    }

    fn header(&self) -> InstanceFileHeader {
        let (checksum, version, unused) = match self.form {
            DatForm::Pc => (PC_CHECKSUM, DAT_VERSION, [0; 2]),
            DatForm::Mac => (SEP_CHECKSUM, DAT_VERSION, [0; 2]),
            DatForm::OniX { dates } => (0, ONIX_VERSION, dates),
        };
        InstanceFileHeader {
            checksum,
            version,
            record_sizes: [0x40, 0x14, 0x10, 0x08],
            instances: self.descriptors.len() as u32,
            unused,
            ..InstanceFileHeader::default()
        }
    }
}

fn with_header(mut file: Vec<u8>, header: InstanceFileHeader) -> Vec<u8> {
    file[..size_of_val(&header)].copy_from_slice(bytemuck::bytes_of(&header));
    file
}

fn append_block(file: &mut Vec<u8>, bytes: &[u8]) -> FileSection {
    if bytes.is_empty() {
        return FileSection::default();
    }
    let offset = file.len() as u32;
    file.extend(bytes);
    pad(file);
    FileSection { offset, size: bytes.len() as u32 }
}

/// Lays out an array instance: `prefix`, then the count at `count_offset`, then the elements.
pub fn array<T: Pod>(mut prefix: Vec<u8>, count_offset: usize, elements: &[T]) -> Vec<u8> {
    prefix.put_at(count_offset, elements.len() as u32);
    prefix.extend_from_slice(bytemuck::cast_slice(elements));
    prefix
}

fn pad(bytes: &mut Vec<u8>) {
    bytes.resize(bytes.len().next_multiple_of(ALIGNMENT), 0);
}
