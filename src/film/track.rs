//! The sound of a film, as its camera hears it.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::Result;

use super::Film;
use crate::export::video::SoundTrack;
use crate::sound::{Mixer, Passage, SILENCE, SampleClock, to_16_bits};
use crate::support::progress::Progress;
use crate::support::staged::StagedFile;
use crate::view::path::TakePlayer;

const FRAMES_A_TICK: usize = SoundTrack::RATE as usize / 60;

impl Film {
    /// Only the film of a function that is played, or of a recording of one, has sound.
    pub fn has_sound(&self) -> bool {
        self.view.time.play.is_some() || self.path.has_a_play()
    }

    /// Mixes a track that lasts as long as the pictures, into a temporary file beside `output`. Also returns a warning
    /// for each sound that is left out.
    pub(super) fn mix_track(&self, output: &Path, progress: &Progress) -> Result<(SoundTrack, Vec<String>)> {
        let Self { world, path, view, fps, .. } = self;
        let mut frames_left = (self.picture_count() as u64 * u64::from(SoundTrack::RATE)).div_ceil((*fps).into());
        let ticks = frames_left.div_ceil(FRAMES_A_TICK as u64) as u32;
        let mut own = view.time.simulate(world);
        let mut takes = TakePlayer::overriding(view.time.start());
        let mut mixer = Mixer::default();
        let mut earlier: Option<Passage> = None;
        let mut warnings = BTreeSet::new();
        progress.begin("mixing", ticks as usize);
        let samples = StagedFile::write(output, |file| {
            for film_tick in 0..ticks {
                progress.proceed()?;
                takes.seek(world, path, film_tick as f32);
                let simulation = takes.simulation().unwrap_or_else(|| {
                    own.seek(world, view.time.tick.saturating_add(film_tick));
                    &own
                });
                let directed = view.directed_camera(world, simulation);
                let camera = directed.or(path.at(film_tick as f32)).unwrap_or(view.camera);
                let tick = simulation.tick();
                mixer.follow(world, simulation.sound_cues());
                let passage = mixer.passage(world, &camera, tick..tick.saturating_add(1));
                warnings.extend(passage.prepare());

                let mut block = [SILENCE; FRAMES_A_TICK];
                let clock =
                    SampleClock { first: i64::from(tick) * FRAMES_A_TICK as i64, rate: SoundTrack::RATE.into() };
                passage.mix(earlier.as_ref().unwrap_or(&passage), clock, &mut block);
                let count = frames_left.min(FRAMES_A_TICK as u64);
                file.write_all(bytemuck::cast_slice(&block.map(to_16_bits)[..count as usize]))?;
                frames_left -= count;
                earlier = Some(passage);
                progress.step();
            }
            Ok(())
        })?;
        Ok((SoundTrack { samples }, Vec::from_iter(warnings)))
    }
}
