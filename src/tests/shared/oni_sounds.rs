//! The decoders, against the sines that FFmpeg has encoded, and against FFmpeg's own reading of them.

use std::f64::consts::TAU;
use std::process::Command;

use super::oni_cutscenes::studio;
use super::*;
use crate::formats::oni::waveform::{WaveFormat, Waveform};
use crate::formats::reader::Reader;

fn expected_sounds() -> Vec<Value> {
    let expected: Value =
        serde_json::from_slice(&std::fs::read(shared("oni/cutscenes/expected.json")).unwrap()).unwrap();
    assert_eq!(items(&expected["sounds"]).len(), 3);
    items(&expected["sounds"]).to_vec()
}

fn assert_sines(waveform: &Waveform, sound: &Value) {
    let samples = waveform.decode().unwrap();
    let hertz: Vec<f64> = typed(&sound["hertz"]);
    let frames: usize = typed(&sound["frames"]);
    assert!(usize::from(waveform.channels) == hertz.len() && waveform.frames() >= frames);
    for (channel, hertz_of_channel) in hertz.iter().enumerate() {
        let sine =
            |frame: usize| typed::<f64>(&sound["amplitude"]) * (TAU * hertz_of_channel * frame as f64 / 22_050.0).sin();
        let error = |frame: usize| (f64::from(samples[frame * hertz.len() + channel]) - sine(frame)).abs();
        // An encoder needs a few samples to find its step.
        let mean = (64..frames).map(error).sum::<f64>() / frames as f64;
        println!("{} channel {channel}: mean error {mean:.1}", sound["name"]);
        assert!(mean < 150.0, "{mean}");
    }
}

fn chunk<'a>(wav: &'a [u8], name: &[u8; 4]) -> &'a [u8] {
    let mut reader = Reader::new(wav).at(12);
    loop {
        let found = reader.read::<[u8; 4]>().unwrap();
        let size = reader.u32().unwrap();
        let bytes = reader.take(size as usize).unwrap();
        if found == *name {
            return bytes;
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn the_macs_sounds_are_their_sines() {
    let world = studio("mac");
    let bank = &world.oni().unwrap().sounds;
    for sound in expected_sounds() {
        let found = bank.waveforms.iter().find(|own| own.origin.contains(sound["name"].as_str().unwrap())).unwrap();
        assert_eq!(found.waveform.frames(), sound["frames"]);
        assert_eq!(found.waveform.ticks, sound["ticks"]);
        assert_sines(&found.waveform, &sound);
    }
}

#[test]
#[ignore = "needs ../shared"]
fn microsoft_adpcm_gives_the_sines_and_ffmpegs_samples() {
    for sound in expected_sounds() {
        let path = shared("oni/cutscenes/sounds").join(sound["name"].as_str().unwrap()).with_extension("wav");
        let wav = std::fs::read(&path).unwrap();
        let format: WaveFormat = Reader::new(chunk(&wav, b"fmt ")).read().unwrap();
        let WaveFormat { channels, rate, .. } = format;
        let ticks = typed(&sound["ticks"]);
        let bytes = chunk(&wav, b"data").to_vec();
        let waveform = Waveform { encoding: format.encoding().unwrap(), channels, rate, ticks, bytes };
        assert_sines(&waveform, &sound);

        let theirs = Command::new("ffmpeg").arg("-i").arg(&path).args(["-f", "s16le", "-"]).output().unwrap().stdout;
        let ours = waveform.decode().unwrap();
        assert!(theirs.len() >= 2 * typed::<usize>(&sound["frames"]));
        assert!(bytemuck::cast_slice::<i16, u8>(&ours).starts_with(&theirs));
        let as_demo = Waveform::of_short_form(channels, ticks, waveform.bytes.clone());
        assert!(waveform.block_bytes() != 512 * usize::from(channels) || as_demo == waveform);
    }
}
