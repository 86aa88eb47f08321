//! Writes what a level plays in time: its characters' animations, its films, its texts and its sounds.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Quat;

use super::assets::AssetWriter;
use super::container::array;
use super::sounds::{SoundAsset, add_sound};
use crate::formats::oni::body::{self, AnimationHeader, AnimationRole, BodyAnimation, CollectionEntry, TrackKey};
use crate::formats::oni::classes::CharacterClass;
use crate::formats::oni::film::{self, Film, FilmKey, FilmKeyRecord};
use crate::formats::oni::records::QuaternionRecord;
use crate::formats::oni::subtitles::{self, TextTable};
use crate::formats::reader::Append;
use crate::support::text::encode;

/// What is written with a level, but is read apart from it, and only as far as it can be played.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PlayedAssets {
    /// By the name of a class, the animations that follow the standing one in its collection.
    pub gaits: BTreeMap<String, Vec<Arc<BodyAnimation>>>,
    /// The animations that only scripts and films name.
    pub animations: Vec<Arc<BodyAnimation>>,
    pub subtitles: TextTable,
    pub messages: TextTable,
    pub sounds: Vec<SoundAsset>,
}

impl AssetWriter<'_> {
    /// Call this before writing the films, which link to its animations.
    pub fn played_assets(&mut self) {
        let played = self.played;
        for animation in &played.animations {
            self.body_animation(animation);
        }
        self.texts("subtitles", &played.subtitles);
        self.texts("messages", &played.messages);
        for sound in &played.sounds {
            add_sound(&mut self.file, sound);
        }
    }

    /// Writes a class's TRAC, unless it has no animation.
    pub fn collection(&mut self, class: &CharacterClass) -> u32 {
        let gaits = self.played.gaits.get(&class.name).into_iter().flatten();
        let entry = |animation: &Arc<BodyAnimation>| CollectionEntry {
            weight: 100,
            unused: [0; 3],
            animation: self.body_animation(animation),
        };
        let entries: Vec<CollectionEntry> = class.standing.iter().chain(gaits).map(entry).collect();
        if entries.is_empty() { 0 } else { self.file.add_short_array(b"TRAC", &entries) }
    }

    fn body_animation(&mut self, animation: &BodyAnimation) -> u32 {
        if let Some(link) = self.file.link_to(b"TRAM", &animation.name) {
            return link;
        }
        let frames = animation.heights.len() as u16;
        let mut starts = Vec::new();
        let mut keys = Vec::new();
        for track in &animation.tracks {
            starts.put((2 * animation.tracks.len() + keys.len()) as u16);
            put_track(&mut keys, track, u32::from(frames).saturating_sub(1));
        }
        let AnimationRole { kind, from_state, to_state, final_turn } = animation.role;
        let header = AnimationHeader {
            key_size: 16,
            kind,
            from_state,
            to_state,
            bones: animation.tracks.len() as u16,
            frames,
            duration: frames,
            ..AnimationHeader::default()
        };
        let mut tram = Vec::new();
        tram.put_at(0x04, self.file.add_raw(bytemuck::cast_slice(&animation.heights)).offset);
        tram.put(self.file.add_raw(bytemuck::cast_slice(&animation.travel)).offset);
        tram.put_at(0x2c, self.file.add_raw(&[starts, keys].concat()).offset);
        tram.put_at(body::FINAL_TURN_OFFSET, final_turn);
        tram.put_at(body::HEADER_OFFSET, header);
        tram.resize(0x180, 0);
        self.file.add(b"TRAM", Some(&animation.name), Some(&tram))
    }

    /// An animation that has not been written gets a placeholder.
    pub fn film(&mut self, Film { name, position, facing, aim, ticks, animations, keys }: &Film) {
        let mut link = |name: &String| {
            self.file.link_to(b"TRAM", name).unwrap_or_else(|| self.file.add(b"TRAM", Some(name), None))
        };
        let mut header = Vec::new();
        header.put(*position);
        header.put([*facing, *aim]);
        header.put_at(film::LENGTH_OFFSET, *ticks);
        header.put(animations.each_ref().map(|name| name.as_ref().map_or(0, &mut link)));
        let record = |&FilmKey { tick, buttons, mouse }: &FilmKey| FilmKeyRecord {
            mouse: [mouse, 0.0],
            buttons: buttons.bits(),
            tick,
            unused: 0,
        };
        let records: Vec<FilmKeyRecord> = keys.iter().map(record).collect();
        self.file.add(b"FILM", Some(name), Some(&array(header, film::COUNT_OFFSET, &records)));
    }

    fn texts(&mut self, name: &str, table: &TextTable) {
        if table.entries.is_empty() {
            return;
        }
        let mut bytes = Vec::new();
        let mut offsets = Vec::new();
        for entry in &table.entries {
            offsets.push(bytes.len() as u32);
            bytes.extend([&*encode(&entry.name), &[0], &*encode(&entry.text), &[0]].concat());
        }
        let mut header = Vec::new();
        header.put_at(subtitles::RAW_OFFSET, self.file.add_raw(&bytes).offset);
        self.file.add(b"SUBT", Some(name), Some(&array(header, 0x14, &offsets)));
    }
}

/// A stored track ends on the last frame, and a byte holds each gap. Keys are added where either needs them.
fn put_track(bytes: &mut Vec<u8>, track: &[TrackKey<Quat>], last_frame: u32) {
    let Some((&first, later)) = track.split_first() else { return };
    let held = track.last().filter(|last| last.frame < last_frame).map(|last| TrackKey { frame: last_frame, ..*last });
    let mut from = first;
    bytes.put(QuaternionRecord::of(first.value));
    for &to in later.iter().chain(&held) {
        while to.frame - from.frame > u8::MAX.into() {
            let share = f32::from(u8::MAX) / (to.frame - from.frame) as f32;
            from = TrackKey { frame: from.frame + u32::from(u8::MAX), value: from.value.lerp(to.value, share) };
            bytes.push(u8::MAX);
            bytes.put(QuaternionRecord::of(from.value));
        }
        bytes.push((to.frame - from.frame) as u8);
        bytes.put(QuaternionRecord::of(to.value));
        from = to;
    }
}
