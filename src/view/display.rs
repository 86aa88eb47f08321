//! The part of a view that says what is drawn, and how.

use std::ops::RangeInclusive;

use clap::{Args, ValueEnum};
use glam::Vec3;

use super::options::{list_items, options_through, parse_point};
use super::query::Matches;
use super::{Filter, HiddenThings, Show};
use crate::formats::oni::flags::QuadFlags;
use crate::scene::World;
use crate::scene::painting::Switches;
use crate::support::text::parse_number;

/// A field's background has this many layers.
pub(super) const LAYER_COUNT: u8 = 4;

/// What is drawn, and how.
#[derive(Args, Clone, Debug, Default, PartialEq)]
pub struct Display {
    /// How quads are culled [default: exact]
    #[arg(long, value_name = "MODE", value_enum, default_value_t, hide_default_value = true, display_order = 3)]
    pub cull: Cull,
    #[command(flatten)]
    pub show: Show,
    #[command(flatten)]
    pub highlight: QuadFlags,
    /// The feet of the camera's target: what lies between turns to jello
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = parse_point, display_order = 6)]
    pub jello: Option<Vec3>,
    /// The game's fog
    #[arg(long, display_order = 8)]
    pub fog: bool,
    /// Keep only the rooms around the camera on the GPU
    #[arg(long, value_name = "MODE", display_order = 9)]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "follow")]
    pub stream: Option<Streaming>,
    /// What colours a quad [default: lit]
    #[arg(long, value_name = "MODE", value_enum, default_value_t, hide_default_value = true, display_order = 10)]
    pub shading: Shading,
    /// Brighten the level by -8 to 8 stops, each of which doubles the light [default: 0]
    #[arg(long, value_name = "STOPS", allow_hyphen_values = true, value_parser = parse_exposure, display_order = 10)]
    #[arg(default_value_t = 0.0, hide_default_value = true)]
    pub exposure: f32,
    #[command(flatten)]
    pub filter: Option<Filter>,
    #[command(flatten)]
    pub hidden: HiddenThings,
    #[command(flatten)]
    pub switches: Switches,
    /// Leave out the labels
    #[arg(long = "no-labels", display_order = 19)]
    pub hides_labels: bool,
    /// Leave out a cutscene's fades, bars, portraits and words
    #[arg(long = "no-screen", display_order = 19)]
    pub hides_screen: bool,
    /// Leave out the sky, and give the picture no alpha where nothing is drawn
    #[arg(long = "transparent", display_order = 20)]
    pub is_transparent: bool,
    #[command(flatten)]
    pub quality: Quality,
}

impl Display {
    /// Eight stops take the darkest stored colour to white, or white to the darkest.
    pub const EXPOSURES: RangeInclusive<f32> = -8.0..=8.0;

    /// Finds all that the filter and the hidden set take out of the picture.
    pub fn left_out(&self, world: &World) -> Matches {
        let hidden = Matches::of_things(world, self.hidden.ids(world));
        match &self.filter {
            Some(filter) => filter.left_out(world).union(hidden),
            None if self.hidden.is_empty() => Matches::default(),
            None => hidden,
        }
    }

    pub fn leaves_out_the_same_as(&self, other: &Self) -> bool {
        self.filter == other.filter && self.hidden == other.hidden
    }
}

/// A choice that is `None` is left to the window or the command that draws.
#[derive(Args, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Quality {
    /// Samples a pixel [default: 4 in a window on a GPU, else 1]
    #[arg(long, value_name = "N", display_order = 21)]
    pub msaa: Option<Samples>,
    /// How textures are filtered [default: anisotropic in a window on a GPU, else trilinear]
    #[arg(long, value_name = "MODE", display_order = 22)]
    pub filtering: Option<Filtering>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, ValueEnum)]
pub enum Samples {
    #[default]
    #[value(name = "1")]
    One = 1,
    #[value(name = "4")]
    Four = 4,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum Filtering {
    /// As in the game
    #[default]
    Trilinear,
    /// Keeps floors and walls sharp at a slant
    Anisotropic,
}

impl Quality {
    /// Fills in what suits a window on this kind of adapter.
    pub fn in_window(self, is_software: bool) -> Self {
        if is_software {
            return self;
        }
        Self { msaa: self.msaa.or(Some(Samples::Four)), filtering: self.filtering.or(Some(Filtering::Anisotropic)) }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum Cull {
    /// Leaves out only what cannot change a pixel
    #[default]
    Exact,
    /// The engine's rays and its cap of 8,192 quads
    Game,
    /// Every drawn quad
    Off,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Streaming {
    /// Finds the camera's room however it got there
    Follow,
    /// Changes room only at a portal, as Soul Reaver does
    Strict,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum Shading {
    /// Texture times baked light
    #[default]
    Lit,
    /// Texture only
    Texture,
    /// Baked light only
    Light,
    /// A colour for each object
    Object,
}

#[derive(Args)]
struct HighlightOption {
    /// Tint the quads that have any of these flags, by name or as a hex mask
    #[arg(long, value_name = "FLAGS", value_parser = parse_flags, display_order = 5)]
    highlight: Vec<QuadFlags>,
}

options_through!(HighlightOption => QuadFlags, |given| given.highlight.into_iter().collect());

#[derive(Args)]
struct BackgroundOptions {
    /// The layers of a field's background that show, such as 0,1, or none [default: all]
    #[arg(long = "layers", value_name = "LIST", value_parser = parse_hidden_layers, display_order = 24)]
    hidden_layers: Option<u8>,
    /// The states of a background's group as a mask, such as 3=2, or 3=0 for off; may be repeated
    #[arg(long = "group", value_name = "GROUP=MASK", value_parser = parse_group, display_order = 25)]
    groups: Vec<(u8, u8)>,
}

options_through!(BackgroundOptions => Switches, |given| Switches {
    hidden_layers: given.hidden_layers.unwrap_or(0),
    groups: given.groups.into_iter().collect(),
});

fn parse_exposure(text: &str) -> Result<f32, String> {
    let stops = parse_number(text).ok().filter(|stops| Display::EXPOSURES.contains(stops));
    stops.ok_or_else(|| format!("expected {} to {} stops", Display::EXPOSURES.start(), Display::EXPOSURES.end()))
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

/// Reads a list of the layers that show, and returns a mask of the others.
fn parse_hidden_layers(text: &str) -> Result<u8, String> {
    let all_layers = (1 << LAYER_COUNT) - 1;
    list_items(text).try_fold(all_layers, |hidden, item| match item.parse::<u8>() {
        Ok(layer @ 0..LAYER_COUNT) => Ok(hidden & !(1 << layer)),
        _ if item.eq_ignore_ascii_case("none") => Ok(hidden),
        _ => Err(format!("'{item}' is not a layer; choose from 0, 1, 2, 3 and none")),
    })
}

fn parse_group(text: &str) -> Result<(u8, u8), &'static str> {
    let numbers = text
        .split_once('=')
        .and_then(|(group, states)| Some((group.trim().parse().ok()?, states.trim().parse().ok()?)));
    numbers.ok_or("expected two numbers up to 255, such as 3=1")
}
