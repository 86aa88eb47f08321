//! How loudly the level's placed sounds reach a listener. Each loops its bases from tick 0, heard or not.

use glam::Vec3;

use super::Stereo;
use super::voice::Note;
use crate::formats::oni::objects::{Sound, SoundExtent};
use crate::scene::sound::{SoundBank, SoundGroup};
use crate::scene::{Aabb, Camera, ThingData, ThingId, ThingKind, World};

/// Only so many of the loudest are heard.
const MOST_HEARD: usize = 16;
/// The share of a sound that the far ear loses when the sound is straight to one side.
const HEAD_SHADOW: f32 = 0.6;

#[derive(Clone, Debug)]
pub struct PlacedVoice {
    pub thing: ThingId,
    pub notes: Vec<Note>,
    pub gains: Stereo,
}

pub fn heard_at(world: &World, bank: &SoundBank, camera: &Camera) -> Vec<PlacedVoice> {
    let right = camera.orientation().x_axis;
    let voice = |&thing: &ThingId| {
        let ThingData::Sound(sound) = &world[thing].data else { return None };
        let gains = gains(sound, camera.position - world[thing].position, right)?;
        let pitch = if sound.pitch > 0.0 { sound.pitch } else { 1.0 };
        let note = |base: &SoundGroup| Note::once(bank, SoundGroup { pitch: base.pitch * pitch, ..*base }, 0.0);
        let bases = bank.ambient(&sound.name).ok()?.bases.iter().flatten();
        let notes = Vec::from_iter(bases.filter_map(note).map(Note::looped));
        (!notes.is_empty()).then_some(PlacedVoice { thing, notes, gains })
    };
    let mut voices = Vec::from_iter(world.things_with(ThingKind::Sound, None).iter().filter_map(voice));
    let loudness = |voice: &PlacedVoice| voice.gains[0].max(voice.gains[1]);
    voices.sort_by(|a, b| loudness(b).total_cmp(&loudness(a)));
    voices.truncate(MOST_HEARD);
    voices
}

/// `listener` is measured from the sound's position. Returns `None` where the sound is not heard.
fn gains(sound: &Sound, listener: Vec3, right: Vec3) -> Option<Stereo> {
    let (share, side) = match sound.extent {
        SoundExtent::Box(corners) => (f32::from(Aabb::around(corners).contains(listener)), 0.0),
        SoundExtent::Spheres { full, silent } => {
            let distance = listener.length();
            let share = if distance <= full { 1.0 } else { (silent - distance).max(0.0) / (silent - full) };
            // Towards the centre the side matters less, so that passing through it makes no jump.
            (share, -listener.dot(right) / distance.max(full).max(1.0))
        }
    };
    let volume = share * sound.volume.clamp(0.0, 1.0);
    (volume > 0.0).then(|| [side, -side].map(|away| volume * (1.0 - HEAD_SHADOW * away.max(0.0))))
}
