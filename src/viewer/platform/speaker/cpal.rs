//! Sound on Windows and macOS, through cpal.

use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use cpal::{ErrorKind, OutputCallbackInfo, Stream};

use crate::sound::{SILENCE, Stereo};
use crate::support::job::Job;
use crate::viewer::audio::feed::Feed;
use crate::viewer::platform::spawn;

/// How often the job looks whether it is still wanted.
const CHECK_INTERVAL: Duration = Duration::from_millis(500);

pub fn start(ui: &egui::Context, feed: Arc<Feed>) -> Job<Result<()>> {
    spawn(ui, move |_| {
        let (errors, failure) = mpsc::channel();
        let _stream = open(feed.clone(), errors).context("no sound device could be opened")?;
        // A stream fails when headphones are unplugged. That is no error, since the next job opens the new device.
        while feed.is_wanted() && failure.try_recv().is_err() {
            std::thread::sleep(CHECK_INTERVAL);
        }
        Ok(())
    })
}

fn open(feed: Arc<Feed>, errors: mpsc::Sender<cpal::Error>) -> Result<Stream> {
    let device = cpal::default_host().default_output_device().context("the system has none")?;
    let config = device.default_output_config()?.config();
    let channels = usize::from(config.channels.max(1));
    let rate = config.sample_rate;
    let mut block = Vec::new();
    let fill = move |samples: &mut [f32], info: &OutputCallbackInfo| {
        let times = info.timestamp();
        block.resize(samples.len() / channels, SILENCE);
        feed.fill(&mut block, rate, Instant::now() + times.playback.saturating_duration_since(times.callback));
        for (speakers, &frame) in samples.chunks_exact_mut(channels).zip(&block) {
            spread(frame, speakers);
        }
    };
    let report = move |error: cpal::Error| {
        if !matches!(error.kind(), ErrorKind::Xrun | ErrorKind::DeviceChanged | ErrorKind::RealtimeDenied) {
            // Sending fails only after the job has ended.
            let _ = errors.send(error);
        }
    };
    let stream = device.build_output_stream(config, fill, report, None)?;
    stream.play()?;
    Ok(stream)
}

/// A lone speaker gets both ears. Of many, the first two are the front pair.
fn spread([left, right]: Stereo, speakers: &mut [f32]) {
    if let [only] = speakers {
        *only = left.midpoint(right);
    } else {
        speakers.fill(0.0);
        speakers[..2].copy_from_slice(&[left, right]);
    }
}
