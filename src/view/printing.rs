//! Prints a view as the options that would make it.

use std::fmt;

use glam::Vec2;

use super::display::LAYER_COUNT;
use super::{Cull, Doors, Filter, FilterMode, Quality, Shading, Show, Streaming, Time, View, name_of};
use crate::formats::oni::flags::QuadFlags;
use crate::play::StartConditions;
use crate::scene::Camera;
use crate::support::text::{decimal, decimals};
use crate::support::words::Shell;

/// The text is quoted for a POSIX shell, which is how settings and links hold it on every system.
impl fmt::Display for View {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.options(Shell::Posix))
    }
}

impl View {
    /// Prints the camera, and every other option that differs from its default. Settings and links hold this text, so
    /// the order must not change. The camera of a function that is played is left out.
    pub fn options(&self, shell: Shell) -> String {
        let own_camera = (!self.is_filmed_by_scripts()).then(|| format!("--camera {}", camera_numbers(&self.camera)));
        let mut options = Vec::from_iter(own_camera);
        options.extend(self.options_but_camera(shell));
        options.join(" ")
    }

    fn is_filmed_by_scripts(&self) -> bool {
        self.lens.is_directed && self.time.play.is_some()
    }

    fn options_but_camera(&self, shell: Shell) -> Vec<String> {
        let Self { camera, lens, display, time } = self;
        let Quality { msaa, filtering } = display.quality;
        let hidden_layers = display.switches.hidden_layers;
        let own_fov = Some(camera.fov).filter(|&fov| fov != Camera::GAME_FOV);
        let fov = if self.is_filmed_by_scripts() { lens.directed_fov } else { own_fov };
        let single = [
            fov.map(|fov| format!("--fov {}", decimal(fov))),
            (display.cull != Cull::default()).then(|| format!("--cull {}", name_of(display.cull))),
            (!display.show.is_empty()).then(|| format!("--show {}", overlay_list(display.show))),
            (!display.highlight.is_empty()).then(|| format!("--highlight {}", flag_list(display.highlight))),
            display.jello.map(|feet| format!("--jello {}", decimals(feet.to_array(), ","))),
            (time.tick != 0).then(|| format!("--time {}", time.tick)),
            display.fog.then(|| "--fog".into()),
            display.stream.map(stream_option),
            (display.shading != Shading::default()).then(|| format!("--shading {}", name_of(display.shading))),
            lens.plan.map(|span| format!("--plan={}", decimal(span))),
            time.doors.map(doors_option),
            display.filter.as_ref().map(|filter| filter_option(filter, shell)),
            time.walks_patrols.then(|| "--patrols".into()),
            display.hides_labels.then(|| "--no-labels".into()),
            display.is_transparent.then(|| "--transparent".into()),
            msaa.map(|samples| format!("--msaa {}", name_of(samples))),
            filtering.map(|filtering| format!("--filtering {}", name_of(filtering))),
            (lens.pan != Vec2::ZERO).then(|| format!("--pan {}", decimals(lens.pan.to_array(), ","))),
            (hidden_layers != 0).then(|| format!("--layers {}", shown_layer_list(hidden_layers))),
            time.act.map(|act| format!("--act {act}")),
            (display.exposure != 0.0).then(|| format!("--exposure {}", decimal(display.exposure))),
            time.play.as_ref().map(|function| format!("--play {}", shell.quoted(function))),
            display.hides_screen.then(|| "--no-screen".into()),
        ];
        let groups = display.switches.groups.iter().map(|(group, states)| format!("--group {group}={states}"));
        let lists = groups.chain(self.scenario().options(shell)).chain(display.hidden.options(shell));
        single.into_iter().flatten().chain(lists).collect()
    }
}

/// The options that make a simulation start from these conditions.
pub(super) fn start_options(start: &StartConditions) -> String {
    let view = View { time: Time::new(start.clone(), 0), ..View::default() };
    view.options_but_camera(Shell::Posix).join(" ")
}

fn camera_numbers(camera: &Camera) -> String {
    let roll = (decimal(camera.roll) != "0").then_some(camera.roll);
    decimals(camera.to_array().into_iter().chain(roll), ",")
}

fn overlay_list(show: Show) -> String {
    let names: Vec<String> = if show.contains(Show::BNV) {
        (show - Show::BNV).names().chain(["bnv".into()]).collect()
    } else {
        show.names().collect()
    };
    names.join(",")
}

fn flag_list(flags: QuadFlags) -> String {
    let mut names: Vec<String> = flags.names().collect();
    let unnamed = flags.bits() & !QuadFlags::all().bits();
    if unnamed != 0 {
        names.push(format!("{unnamed:#x}"));
    }
    names.join(",")
}

fn shown_layer_list(hidden_layers: u8) -> String {
    let shown = (0..LAYER_COUNT).filter(|layer| hidden_layers >> layer & 1 == 0);
    let numbers: Vec<String> = shown.map(|layer| layer.to_string()).collect();
    if numbers.is_empty() { "none".into() } else { numbers.join(",") }
}

fn stream_option(mode: Streaming) -> String {
    match mode {
        Streaming::Follow => "--stream".into(),
        Streaming::Strict => "--stream=strict".into(),
    }
}

fn doors_option(doors: Doors) -> String {
    match doors {
        Doors::Open => "--doors open".into(),
        Doors::Frame(0) => "--doors closed".into(),
        Doors::Frame(frame) => format!("--doors {frame}"),
    }
}

fn filter_option(filter: &Filter, shell: Shell) -> String {
    let name = match filter.mode {
        FilterMode::Isolate => "isolate",
        FilterMode::Hide => "hide",
    };
    format!("--{name}={}", shell.quoted(&filter.query.to_string()))
}
