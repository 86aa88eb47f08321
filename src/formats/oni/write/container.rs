//! Lays instances out as a PC .dat and .raw.

use std::collections::BTreeMap;

use bytemuck::Pod;
use glam::Vec3;

use crate::formats::oni::instance_file::{
    ALIGNMENT, DAT_VERSION, Descriptor, FileSection, INSTANCE_HEADER, InstanceFileHeader, PC_CHECKSUM, PLACEHOLDER,
    Tag, UNNAMED,
};
use crate::formats::oni::records::BoxRecord;
use crate::formats::reader::Append;
use crate::support::text::encode;

/// The game and other tools accept a file only if each template's checksum is theirs.
#[rustfmt::skip]
const TEMPLATE_CHECKSUMS: [(&[u8; 4], u64); 50] = [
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
    (b"AISA", 180_964_060_137), (b"FILM", 48_102_073_005),
];

#[derive(Clone, Debug, PartialEq)]
pub struct Container {
    pub dat: Vec<u8>,
    pub raw: Vec<u8>,
}

pub struct ContainerWriter {
    file_id: u32,
    descriptors: Vec<Descriptor>,
    index_by_name: BTreeMap<String, u32>,
    data: Vec<u8>,
    names: Vec<u8>,
    raw: Vec<u8>,
}

impl ContainerWriter {
    pub fn new(level_number: u32) -> Self {
        Self {
            file_id: level_number << 25 | 1,
            descriptors: Vec::new(),
            index_by_name: BTreeMap::new(),
            data: Vec::new(),
            names: Vec::new(),
            // An offset of 0 means that there is no data, so the first block is left empty.
            raw: vec![0; ALIGNMENT],
        }
    }

    /// Adds an instance, or without `content` a placeholder, and returns the link to it.
    pub fn add(&mut self, tag: &[u8; 4], name: Option<&str>, content: Option<&[u8]>) -> u32 {
        let index = self.descriptors.len() as u32;
        let link = index << 8 | 1;
        let mut descriptor = Descriptor { tag: Tag::new(tag), data_offset: 0, name_offset: 0, size: 0, flags: 0 };
        if let Some(name) = name {
            let name = format!("{}{name}", descriptor.tag);
            descriptor.name_offset = self.names.len() as u32;
            self.names.extend(encode(&name).iter().chain(&[0]));
            self.index_by_name.insert(name, index);
        } else {
            descriptor.flags |= UNNAMED;
        }
        if let Some(content) = content {
            let start = self.data.len();
            self.data.put([link, self.file_id]);
            self.data.extend(content);
            pad(&mut self.data);
            descriptor.data_offset = (start + INSTANCE_HEADER) as u32;
            descriptor.size = (self.data.len() - start) as u32;
        } else {
            descriptor.flags |= PLACEHOLDER;
        }
        self.descriptors.push(descriptor);
        link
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
        let FileSection { offset, size } = self.add_raw(bytes);
        self.add(b"BINA", Some(name), Some(bytemuck::bytes_of(&[size, offset])));
    }

    pub fn add_raw(&mut self, bytes: &[u8]) -> FileSection {
        if bytes.is_empty() {
            return FileSection::default();
        }
        let offset = self.raw.len() as u32;
        self.raw.extend(bytes);
        pad(&mut self.raw);
        FileSection { offset, size: bytes.len() as u32 }
    }

    pub fn finish(self) -> Container {
        let mut tables = bytemuck::cast_slice::<_, u8>(&self.descriptors).to_vec();
        for &index in self.index_by_name.values() {
            tables.put([index, 0]);
        }
        let mut templates = TEMPLATE_CHECKSUMS;
        templates.sort();
        let mut template_count = 0;
        for (letters, checksum) in templates {
            let uses = self.descriptors.iter().filter(|descriptor| descriptor.tag == Tag::new(letters)).count();
            if uses > 0 {
                tables.put(checksum);
                tables.put(Tag::new(letters));
                tables.put(uses as u32);
                template_count += 1;
            }
        }
        pad(&mut tables);
        let data = FileSection {
            offset: (size_of::<InstanceFileHeader>() + tables.len()) as u32,
            size: self.data.len() as u32,
        };
        let header = InstanceFileHeader {
            checksum: PC_CHECKSUM,
            version: DAT_VERSION,
            record_sizes: [0x40, 0x14, 0x10, 0x08],
            instances: self.descriptors.len() as u32,
            name_entries: self.index_by_name.len() as u32,
            templates: template_count,
            data,
            names: FileSection { offset: data.offset + data.size, size: self.names.len() as u32 },
            ..InstanceFileHeader::default()
        };
        Container { dat: [bytemuck::bytes_of(&header), &tables, &self.data, &self.names].concat(), raw: self.raw }
    }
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
