//! Levels with sounds, whose files are laid out here by hand, and a way to listen to them.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::Vec3;

use super::kit::*;
use crate::demo::GameFiles;
use crate::files::Files;
use crate::formats::oni::objects::{Details, Sound, SoundExtent};
use crate::formats::oni::write::{Container, ContainerWriter, DatForm};
use crate::formats::reader::Append;
use crate::import::{LevelFile, LoadOptions, Source};
use crate::play::{Simulation, StartConditions};
use crate::scene::{Camera, World};
use crate::sound::{Mixer, SILENCE, SampleClock, Stereo, to_16_bits};
use crate::support::progress::Progress;

/// The waveforms and the mixes have this rate, which puts a hundred frames in a tick.
pub const RATE: u32 = 6000;
pub const FRAMES_A_TICK: usize = 100;

/// The sounds of a level 0.
pub struct SoundFile {
    pub writer: ContainerWriter,
    form: DatForm,
    sep: Vec<u8>,
}

impl SoundFile {
    pub fn new(form: DatForm) -> Self {
        Self { writer: ContainerWriter::of_form(form, 1), form, sep: Vec::new() }
    }

    pub fn record(&mut self, name: &str, tag: &[u8; 4], version: u32, fields: &[u8]) -> &mut Self {
        let data = [tag, bytemuck::bytes_of(&[fields.len() as u32 + 4, version]), fields].concat();
        let mut offset = self.sep.len() as u32;
        if self.form == DatForm::Pc {
            offset = self.writer.add_raw(&data).offset;
        } else {
            self.sep.extend(&data);
        }
        self.writer.add(b"OSBD", Some(name), Some(bytemuck::bytes_of(&[data.len() as u32, offset])));
        self
    }

    /// The groups are the base, the second base, the in sound and the out sound.
    pub fn ambient(&mut self, name: &str, flags: u32, groups: [&str; 4]) -> &mut Self {
        let mut fields = Vec::new();
        fields.put_at(0x10 - 0x0c, flags);
        fields.resize(0x48 - 0x0c, 0);
        for group in groups {
            fields.put_text(group, 32);
        }
        self.record(&format!("{name}.amb"), b"mASO", 4, &fields)
    }

    pub fn impulse(&mut self, name: &str, group: &str) -> &mut Self {
        let mut fields = Vec::new();
        fields.put_text(group, 32);
        self.record(&format!("{name}.imp"), b"mISO", 3, &fields)
    }

    pub fn group(&mut self, name: &str, version: u32, [volume, pitch]: [f32; 2], waveforms: &[&str]) -> &mut Self {
        let mut fields = Vec::new();
        for (since, value) in [(2, volume), (3, pitch), (6, 0.0)] {
            if version >= since {
                fields.put(value);
            }
        }
        fields.put([1, waveforms.len() as u32]);
        for waveform in waveforms {
            fields.put([1.0f32; 5]);
            fields.put_text(waveform, 32);
        }
        self.record(&format!("{name}.grp"), b"rGSO", version, &fields)
    }

    /// `format` is the tag, the channels, the block's size and the bits. The short form keeps only the channels.
    pub fn waveform(&mut self, name: &str, format: [u16; 4], ticks: u16, bytes: &[u8]) -> &mut Self {
        let mut fields = Vec::new();
        if self.form == DatForm::Pc {
            fields.put_at(0x04, [format[0], format[1]]);
            fields.put([RATE, 0]);
            fields.put([format[2], format[3]]);
            fields.put_at(0x36, ticks);
        } else {
            fields.put([u32::from(format[1]) | 1, ticks.into()]);
        }
        fields.put([bytes.len() as u32, self.writer.add_raw(bytes).offset]);
        self.writer.add(b"SNDD", Some(name), Some(&fields));
        self
    }

    /// A waveform of one channel, and a plain group of the same name.
    pub fn pcm(&mut self, name: &str, samples: &[i16]) -> &mut Self {
        let ticks = (samples.len() / FRAMES_A_TICK) as u16;
        self.waveform(name, [1, 1, 2, 16], ticks, bytemuck::cast_slice(samples)).group(name, 6, [1.0; 2], &[name])
    }

    /// A sound whose samples all have one value, which shows in a mix when it plays and how loudly.
    pub fn flat(&mut self, name: &str, value: i16, ticks: usize) -> &mut Self {
        self.pcm(name, &vec![value; ticks * FRAMES_A_TICK])
    }

    /// The files of one room with these sounds. Level 0's .dat and .raw come first, and then the level's.
    pub fn game(self, script: &str, placed: &[(Vec3, Sound)]) -> Vec<(PathBuf, Arc<[u8]>)> {
        let mut draft = rooms(&[[0, 0]], &[]);
        for (position, sound) in placed {
            draft.add_object(*position, 0.0, Details::Sound(sound.clone()));
        }
        let level = draft.finish().unwrap();
        let Container { dat, raw, sep } = self.writer.finish();
        let mut files = GameFiles { level0: Container { dat, raw, sep: None }, ..GameFiles::of(&level) }.named();
        files.extend(sep.map(|_| ("level0_Final.sep".into(), self.sep.into())));
        files.push((format!("IGMD/{}/main.bsl", level.name).into(), script.as_bytes().into()));
        files
    }

    pub fn load(self, script: &str, placed: &[(Vec3, Sound)]) -> World {
        load_game(self.game(script, placed))
    }
}

pub fn load_game(files: Vec<(PathBuf, Arc<[u8]>)>) -> World {
    let source = Source::from(LevelFile::OniPacked(crate::demo::LEVEL_FILE.into()));
    source.load_from(Files::in_memory(files), &LoadOptions::default(), None, &Progress::default()).unwrap().world
}

/// The simulation of the function `scene` at a tick.
pub fn scene_at(world: &World, tick: u32) -> Simulation {
    let mut simulation = Simulation::new(world, StartConditions { play: Some("scene".into()), ..Default::default() });
    simulation.seek(world, tick);
    simulation
}

pub fn mix(mixer: &mut Mixer, world: &World, played: &Simulation, camera: &Camera, ticks: Range<u32>) -> Vec<Stereo> {
    let mut block = vec![SILENCE; ticks.len() * FRAMES_A_TICK];
    let clock = SampleClock { first: i64::from(ticks.start) * FRAMES_A_TICK as i64, rate: RATE.into() };
    mixer.follow(world, played.sound_cues());
    let passage = mixer.passage(world, camera, ticks);
    passage.mix(&passage, clock, &mut block);
    block
}

/// The first ticks of `scene`, in one block.
pub fn listen(world: &World, camera: &Camera, ticks: u32) -> Vec<[i16; 2]> {
    mix(&mut Mixer::default(), world, &scene_at(world, ticks), camera, 0..ticks).into_iter().map(to_16_bits).collect()
}

pub fn write_game(folder: &Path, files: Vec<(PathBuf, Arc<[u8]>)>) {
    for (name, bytes) in files {
        crate::support::staged::StagedFile::bytes(&folder.join(name), &bytes).unwrap().commit().unwrap();
    }
}

pub fn placed_sphere(name: &str, full: f32, silent: f32) -> Sound {
    Sound { name: name.into(), extent: SoundExtent::Spheres { full, silent }, volume: 1.0, pitch: 1.0 }
}
