//! A view as command-line options, in both directions.

use std::fmt;

use anyhow::{Context, Result, bail};
use clap::{Args, Parser};
use glam::{Vec2, Vec3};

use super::query::Query;
use super::{
    Cull, Display, Doors, Filter, FilterMode, Filtering, Lens, Quality, Samples, SavePoint, Shading, Show, Streaming,
    Time, View, name_of,
};
use crate::play::{Scenario, start};
use crate::scene::painting::Switches;
use crate::scene::{Camera, QuadFlags, World};
use crate::script::Assumption;
use crate::support::text::{decimal, decimals, parse_number};
use crate::support::words::Shell;

const ALL_LAYERS: u8 = 0b1111;

#[derive(Args, Clone, Debug, Default, PartialEq)]
#[command(next_help_heading = "View")]
pub struct ViewOptions {
    /// Game units and degrees. Yaw 0 looks along -z, 90 along -x; a sixth number is the roll [default: the start]
    #[arg(long, value_name = "X,Y,Z,YAW,PITCH", allow_hyphen_values = true, value_parser = parse_camera)]
    pub camera: Option<Camera>,
    /// Vertical field of view [default: 45]
    #[arg(long, value_name = "DEGREES", value_parser = parse_fov)]
    pub fov: Option<f32>,
    /// How quads are culled [default: exact]
    #[arg(long, value_name = "MODE")]
    pub cull: Option<Cull>,
    /// Overlays: door, ghost, stairs, invisible, blackness, bnv (or bnv-rooms, bnv-stairs), grid, links, octree,
    /// wireframe, objects, missed, routes, absent, collision
    #[arg(long, value_name = "LIST", value_parser = parse_show)]
    show: Vec<Show>,
    /// Tint the quads that have any of these flags, by name or as a hex mask
    #[arg(long, value_name = "FLAGS", value_parser = parse_flags)]
    highlight: Vec<QuadFlags>,
    /// The feet of the camera's target: what lies between turns to jello
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = parse_point)]
    jello: Option<Vec3>,
    /// Animation time, at 60 ticks a second
    #[arg(long, value_name = "TICKS")]
    pub time: Option<u32>,
    /// The game's fog
    #[arg(long)]
    fog: bool,
    /// Keep only the rooms around the camera on the GPU
    #[arg(long, value_name = "MODE", num_args = 0..=1, require_equals = true, default_missing_value = "follow")]
    pub stream: Option<Streaming>,
    /// What colours a quad [default: lit]
    #[arg(long, value_name = "MODE")]
    shading: Option<Shading>,
    /// Look straight down without perspective, SPAN units from top to bottom, cut at the camera's height
    #[arg(long, value_name = "SPAN", num_args = 0..=1, require_equals = true, value_parser = parse_span)]
    plan: Option<Option<f32>>,
    /// The height at which the plan is cut
    #[arg(long, value_name = "Y", requires = "plan", allow_hyphen_values = true, value_parser = parse_number)]
    cut: Option<f32>,
    /// How every door stands: closed, open, or at a frame of its animation [default: closed]
    #[arg(long, value_name = "STATE", value_parser = parse_doors)]
    doors: Option<Doors>,
    /// Show the level as its scripts leave it at a save point; none shows all that is stored [default: 0]
    #[arg(long, value_name = "N|none", value_parser = parse_save_point)]
    save_point: Option<SavePoint>,
    /// Answer what a script asks, such as did_kill_griffen or 'trigvolume_count(30)=2'; may be repeated [default: 0]
    #[arg(long, value_name = "QUESTION[=N]")]
    assume: Vec<Assumption>,
    /// Draw only what matches a search, such as texture:CRATE or kind:door
    #[arg(long, value_name = "QUERY", conflicts_with = "hide")]
    isolate: Option<Query>,
    /// Leave out what matches a search
    #[arg(long, value_name = "QUERY")]
    hide: Option<Query>,
    /// Characters walk their patrols as time goes by
    #[arg(long)]
    patrols: bool,
    /// Leave out the labels
    #[arg(long)]
    no_labels: bool,
    /// Leave out the sky, and give the picture no alpha where nothing is drawn
    #[arg(long)]
    transparent: bool,
    /// Samples a pixel [default: 4 in a window on a GPU, else 1]
    #[arg(long, value_name = "N")]
    msaa: Option<Samples>,
    /// How textures are filtered [default: anisotropic in a window on a GPU, else trilinear]
    #[arg(long, value_name = "MODE")]
    filtering: Option<Filtering>,
    /// The point of a field's background that is in the middle, in its pixels; --fov zooms
    #[arg(long, value_name = "X,Y", allow_hyphen_values = true, value_parser = parse_pan)]
    pan: Option<Vec2>,
    /// The layers of a field's background that show, such as 0,1, or none [default: all]
    #[arg(long, value_name = "LIST", value_parser = parse_layers)]
    layers: Option<u8>,
    /// The states of a background's group as a mask, such as 3=2, or 3=0 for off; may be repeated
    #[arg(long, value_name = "GROUP=MASK", value_parser = parse_group)]
    group: Vec<[u8; 2]>,
    /// The animation that a field's models play, by its place in their lists [default: the idle one]
    #[arg(long, value_name = "N")]
    act: Option<u32>,
}

impl ViewOptions {
    /// Reads the view options in a pasted command line, and passes over the rest of it. Bare numbers are a camera.
    pub fn from_text(text: &str) -> Result<Self> {
        #[derive(Parser)]
        #[command(no_binary_name = true, disable_help_flag = true)]
        struct OptionLine {
            #[command(flatten)]
            view: ViewOptions,
        }
        // Text copied from a web page has no-break spaces and true minus signs.
        let text = &text.trim().replace('\u{a0}', " ").replace('\u{2212}', "-");
        if !text.contains("--") {
            return Ok(Self { camera: Some(parse_camera(text).map_err(anyhow::Error::msg)?), ..Self::default() });
        }
        let command = <OptionLine as clap::CommandFactory>::command();
        let is_view_option = |word: &str| {
            let name = word.strip_prefix("--").and_then(|rest| rest.split('=').next());
            command.get_arguments().any(|argument| argument.get_long() == name)
        };
        let mut keeping = false;
        let words = shlex::split(text).context("a quote is not closed")?.into_iter().filter(|word| {
            if word.starts_with("--") || word == "-o" {
                keeping = is_view_option(word);
            }
            keeping
        });
        let words: Vec<String> = words.collect();
        if words.is_empty() {
            bail!("there is no view option in it, such as --camera X,Y,Z,YAW,PITCH");
        }
        match OptionLine::try_parse_from(words) {
            Ok(line) => Ok(line.view),
            Err(error) => {
                bail!("{}", error.to_string().lines().next().unwrap_or_default().trim_start_matches("error: "))
            }
        }
    }

    /// Whether a word is a view option that does not take the next word as its value.
    pub fn has_switch(word: &str) -> bool {
        let command = <Self as clap::Args>::augment_args(clap::Command::new(""));
        let mut named = command.get_arguments().filter(|argument| argument.get_long() == word.strip_prefix("--"));
        named.any(|argument| !argument.get_action().takes_values() || argument.is_require_equals_set())
    }

    pub fn resolve(&self, world: &World) -> View {
        let filter = |mode, query: &Option<Query>| query.clone().map(|query| Filter { mode, query });
        let scenario = Scenario {
            save_point: self.save_point.unwrap_or_default(),
            assumptions: self.assume.iter().cloned().collect(),
        };
        let mut view = View {
            camera: self.camera.unwrap_or_else(|| start::camera_at(world, &scenario)),
            display: Display {
                cull: self.cull.unwrap_or_default(),
                show: self.show.iter().copied().collect(),
                highlight: self.highlight.iter().copied().collect(),
                jello: self.jello,
                fog: self.fog,
                stream: self.stream,
                shading: self.shading.unwrap_or_default(),
                filter: filter(FilterMode::Isolate, &self.isolate).or(filter(FilterMode::Hide, &self.hide)),
                switches: Switches {
                    hidden_layers: self.layers.map_or(0, |shown| !shown & ALL_LAYERS),
                    groups: self.group.iter().map(|&group| group.into()).collect(),
                },
                hides_labels: self.no_labels,
                is_transparent: self.transparent,
                quality: Quality { msaa: self.msaa, filtering: self.filtering },
            },
            time: Time {
                tick: self.time.unwrap_or(0),
                doors: self.doors,
                save_point: scenario.save_point,
                assumptions: scenario.assumptions,
                walks_patrols: self.patrols,
                act: self.act,
            },
            lens: Lens { plan: None, pan: self.pan.unwrap_or_default() },
        };
        if let Some(span) = self.plan {
            view.show_whole_plan(world);
            view.camera = self.camera.unwrap_or(view.camera);
            view.camera.position.y = self.cut.unwrap_or(view.camera.position.y);
            view.lens.plan = span.or(view.lens.plan);
        }
        view.camera.fov = self.fov.unwrap_or(view.camera.fov);
        view
    }

    /// Like [`Self::resolve`], but refuses what this world cannot do instead of falling back.
    pub fn resolve_strictly(&self, world: &World) -> Result<View> {
        let view = self.resolve(world);
        view.check_against(world)?;
        Ok(view)
    }
}

/// Quoted for a POSIX shell, as settings and links hold it on every system.
impl fmt::Display for View {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.options(Shell::Posix))
    }
}

impl View {
    /// Refuses what this world cannot do.
    pub fn check_against(&self, world: &World) -> Result<()> {
        if self.display.cull == Cull::Game || self.display.show.contains(Show::MISSED) {
            if let Err(why) = world.engine_octree() {
                bail!("the game's culling is not available: {why}");
            }
            if self.lens.plan.is_some() {
                bail!("the game's culling needs a perspective view; leave out --plan");
            }
        }
        if self.display.stream.is_some() && world.volumes.all.is_empty() {
            bail!("--stream needs volumes and portals, and {} has none", world.name);
        }
        Ok(())
    }

    /// Those that differ from their defaults.
    pub fn options(&self, shell: Shell) -> String {
        let Camera { roll, fov, .. } = self.camera;
        let Switches { hidden_layers, groups } = &self.display.switches;
        let layers: Vec<String> =
            (0..4).filter(|layer| hidden_layers >> layer & 1 == 0).map(|layer| layer.to_string()).collect();
        let roll = (decimal(roll) != "0").then_some(roll);
        let bnv = if self.display.show.contains(Show::BNV) { Show::BNV } else { Show::empty() };
        let shown = (self.display.show - bnv).iter_names().map(|(name, _)| name.to_lowercase().replace('_', "-"));
        let shown: Vec<String> = shown.chain((!bnv.is_empty()).then(|| "bnv".into())).collect();
        let unnamed = self.display.highlight.bits() & !QuadFlags::all().bits();
        let flags: Vec<String> =
            self.display.highlight.names().chain((unnamed != 0).then(|| format!("{unnamed:#x}"))).collect();
        let options = [
            Some(format!("--camera {}", decimals(self.camera.to_array().into_iter().chain(roll), ","))),
            (fov != Camera::GAME_FOV).then(|| format!("--fov {}", decimal(fov))),
            (self.display.cull != Cull::default()).then(|| format!("--cull {}", name_of(self.display.cull))),
            (!shown.is_empty()).then(|| format!("--show {}", shown.join(","))),
            (!flags.is_empty()).then(|| format!("--highlight {}", flags.join(","))),
            self.display.jello.map(|feet| format!("--jello {}", decimals(feet.to_array(), ","))),
            (self.time.tick != 0).then(|| format!("--time {}", self.time.tick)),
            self.display.fog.then(|| "--fog".into()),
            self.display
                .stream
                .map(|mode| if mode == Streaming::Strict { "--stream=strict" } else { "--stream" }.into()),
            (self.display.shading != Shading::default())
                .then(|| format!("--shading {}", name_of(self.display.shading))),
            self.lens.plan.map(|span| format!("--plan={}", decimal(span))),
            self.time.doors.map(|doors| match doors {
                Doors::Open => "--doors open".into(),
                Doors::Frame(0) => "--doors closed".into(),
                Doors::Frame(frame) => format!("--doors {frame}"),
            }),
            self.display.filter.as_ref().map(|Filter { mode, query }| {
                format!(
                    "--{}={}",
                    if *mode == FilterMode::Hide { "hide" } else { "isolate" },
                    shell.quoted(&query.to_string())
                )
            }),
            self.time.walks_patrols.then(|| "--patrols".into()),
            self.display.hides_labels.then(|| "--no-labels".into()),
            self.display.is_transparent.then(|| "--transparent".into()),
            self.display.quality.msaa.map(|samples| format!("--msaa {}", name_of(samples))),
            self.display.quality.filtering.map(|filtering| format!("--filtering {}", name_of(filtering))),
            (self.lens.pan != Vec2::ZERO).then(|| format!("--pan {}", decimals(self.lens.pan.to_array(), ","))),
            (*hidden_layers != 0)
                .then(|| format!("--layers {}", if layers.is_empty() { "none".into() } else { layers.join(",") })),
            self.time.act.map(|act| format!("--act {act}")),
        ];
        let groups = groups.iter().map(|(group, states)| format!("--group {group}={states}"));
        options.into_iter().flatten().chain(groups).chain(self.scenario().options(shell)).collect::<Vec<_>>().join(" ")
    }
}

fn parse_pan(text: &str) -> Result<Vec2, String> {
    <[f32; 2]>::try_from(parse_numbers(text)?).map(Vec2::from).map_err(|_| "expected two numbers: X,Y".into())
}

fn parse_layers(text: &str) -> Result<u8, String> {
    list_items(text).try_fold(0, |shown, item| match item.parse::<u8>() {
        Ok(layer @ 0..4) => Ok(shown | 1 << layer),
        _ if item.eq_ignore_ascii_case("none") => Ok(shown),
        _ => Err(format!("'{item}' is not a layer; choose from 0, 1, 2, 3 and none")),
    })
}

fn parse_group(text: &str) -> Result<[u8; 2], &'static str> {
    let numbers = text
        .split_once('=')
        .and_then(|(group, states)| Some([group.trim().parse().ok()?, states.trim().parse().ok()?]));
    numbers.ok_or("expected two numbers up to 255, such as 3=1")
}

fn parse_numbers(text: &str) -> Result<Vec<f32>, String> {
    let inner = text.trim().trim_matches(['[', ']', '(', ')']).trim();
    if inner.contains(',') {
        inner.split(',').map(parse_number).collect()
    } else {
        inner.split_whitespace().map(parse_number).collect()
    }
}

pub fn parse_point(text: &str) -> Result<Vec3, String> {
    <[f32; 3]>::try_from(parse_numbers(text)?).map(Vec3::from).map_err(|_| "expected three numbers: X,Y,Z".into())
}

fn parse_camera(text: &str) -> Result<Camera, String> {
    match parse_numbers(text)?[..] {
        [x, y, z, yaw, pitch, ref roll @ ..] if roll.len() < 2 => Ok(Camera {
            position: Vec3::new(x, y, z),
            yaw,
            pitch,
            roll: roll.first().copied().unwrap_or(0.0),
            ..Camera::default()
        }),
        _ => Err("expected five numbers: X,Y,Z,YAW,PITCH".into()),
    }
}

fn parse_fov(text: &str) -> Result<f32, String> {
    Some(parse_number(text)?).filter(|fov| (1.0..=170.0).contains(fov)).ok_or("expected 1 to 170 degrees".into())
}

pub fn parse_span(text: &str) -> Result<f32, String> {
    Some(parse_number(text)?).filter(|&span| span >= 0.1).ok_or("expected at least 0.1 units".into())
}

fn parse_doors(text: &str) -> Result<Doors, String> {
    match text.trim().to_lowercase().as_str() {
        "open" => Ok(Doors::Open),
        "closed" | "shut" => Ok(Doors::Frame(0)),
        frame => frame.parse().map(Doors::Frame).map_err(|_| "expected closed, open or the number of a frame".into()),
    }
}

pub fn parse_save_point(text: &str) -> Result<SavePoint, String> {
    match text.trim().to_lowercase().as_str() {
        "none" => Ok(SavePoint::None),
        number => number
            .parse::<u16>()
            .map(|number| SavePoint::At(number.into()))
            .map_err(|_| "expected a number or none".into()),
    }
}

fn list_items(text: &str) -> impl Iterator<Item = &str> {
    text.split(',').map(str::trim).filter(|item| !item.is_empty())
}

fn parse_show(text: &str) -> Result<Show, String> {
    let overlay = |item: &str| match item.to_uppercase().replace('-', "_").as_str() {
        "BNV" => Ok(Show::BNV),
        name => Show::from_name(name).ok_or_else(|| {
            let known: Vec<_> =
                Show::all().iter_names().map(|(name, _)| name.to_lowercase().replace('_', "-")).collect();
            format!("'{item}' is not an overlay; choose from bnv, {}", known.join(", "))
        }),
    };
    list_items(text).map(overlay).collect()
}

fn parse_flags(text: &str) -> Result<QuadFlags, String> {
    let flag = |item| {
        QuadFlags::parse_one(item).ok_or_else(|| {
            let known: Vec<_> = QuadFlags::all().names().collect();
            format!("'{item}' is neither a mask such as 0x80 nor one of {}", known.join(", "))
        })
    };
    list_items(text).map(flag).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_view_survives_being_printed_and_pasted() {
        let view = View {
            camera: Camera { position: Vec3::new(-1.5, 18.0, 3.0), yaw: -90.0, pitch: 4.25, roll: 2.0, fov: 60.0 },
            display: Display {
                cull: Cull::Off,
                show: Show::BNV | Show::GHOST,
                highlight: QuadFlags::TWO_SIDED | QuadFlags::from_bits_retain(0x8000_0000),
                jello: Some(Vec3::new(-4.0, 0.0, 9.0)),
                fog: true,
                stream: Some(Streaming::Strict),
                shading: Shading::Light,
                filter: Some(Filter { mode: FilterMode::Hide, query: "name:it's a wall".parse().unwrap() }),
                switches: Switches { hidden_layers: 0b0101, groups: [(3, 2), (9, 0)].into() },
                hides_labels: true,
                is_transparent: true,
                quality: Quality { msaa: Some(Samples::Four), filtering: Some(Filtering::Anisotropic) },
            },
            time: Time {
                tick: 30,
                doors: Some(Doors::Frame(12)),
                save_point: SavePoint::None,
                assumptions: ["did_kill_griffen", "env_broken(1, 18)=18"]
                    .map(|text| text.parse().unwrap())
                    .into_iter()
                    .collect(),
                walks_patrols: true,
                act: Some(2),
            },
            lens: Lens { plan: Some(300.0), pan: Vec2::new(-8.0, 3.5) },
        };
        for shell in [Shell::Posix, Shell::Windows] {
            let path = shell.quoted("C:\\Konoko's levels\\");
            let pasted = format!("gunkview shot {path} --level 2 {} -o x.png --json", view.options(shell));
            assert_eq!(ViewOptions::from_text(&pasted).unwrap().resolve(&World::default()), view, "{pasted}");
        }
    }

    #[test]
    fn a_view_may_come_from_a_web_page() {
        let plain = ViewOptions::from_text("--camera -1,2,3,0,0 --fog").unwrap();
        assert_eq!(ViewOptions::from_text("--camera\u{a0}\u{2212}1,2,3,0,0\u{a0}--fog\r\n").unwrap(), plain);
    }

    #[test]
    fn bad_views_are_explained() {
        let message = |text| ViewOptions::from_text(text).unwrap_err().to_string();
        assert!(message("--camera 1,2,3").contains("five numbers"));
        assert!(message("--camera 1,2,NaN,0,0").contains("'NaN'"));
        assert!(message("--show gohst").contains("ghost"));
        assert!(message("--fov 0").contains("1 to 170"));
    }
}
