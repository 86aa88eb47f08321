//! `gunkview export`

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use clap::builder::PossibleValue;
use glam::UVec2;

use super::input::{AtSavePoint, InputOptions, OpenedInput, parse_pair};
use super::terminal;
use crate::export::map::{MapOptions, Paper};
use crate::export::{Export, ExportedLevel, Format};
use crate::scene::{State, ThingKind};

#[derive(clap::Args)]
#[command(mut_arg("save_point", |argument| argument.help(
    "Export the level as its scripts leave it at a save point [default: 0 for a map, else none]"
)))]
pub struct ExportArguments {
    #[command(flatten)]
    input: InputOptions,
    #[arg(long)]
    format: Format,
    /// The folder to write into
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    #[command(flatten)]
    at: AtSavePoint,
    #[command(flatten)]
    map: MapArguments,
}

#[derive(clap::Args)]
#[command(next_help_heading = "With --format map")]
struct MapArguments {
    /// What is marked, such as character,console [default: characters, consoles, doors, pickups and patrol paths]
    #[arg(long, value_name = "LIST", value_delimiter = ',', hide_possible_values = true)]
    kinds: Option<Vec<ThingKind>>,
    /// The longest side of each sheet, or a WxH that it must fit in; from 480 to 8192 [default: 1600]
    #[arg(long, value_name = "PIXELS", value_parser = parse_map_size)]
    size: Option<UVec2>,
    /// What the map is drawn on [default: dark]
    #[arg(long)]
    ground: Option<Paper>,
    /// Write SVG, in which lines and names can be edited, in place of PNG
    #[arg(long)]
    svg: bool,
}

fn parse_map_size(text: &str) -> Result<UVec2> {
    let size = parse_pair(text, &['x', 'X']).or_else(|| text.parse().ok().map(UVec2::splat));
    let size = size.context("expected a number of pixels such as 1600, or a width and a height such as 1920x1080")?;
    MapOptions::check_size(size)?;
    Ok(size)
}

impl MapArguments {
    fn options_for(self, format: Format) -> Result<MapOptions> {
        let Self { kinds, size, ground, svg } = self;
        // Released command lines may give --kinds with any format.
        let given = [("--size", size.is_some()), ("--ground", ground.is_some()), ("--svg", svg)];
        if format != Format::Map
            && let Some((flag, _)) = given.into_iter().find(|&(_, is_given)| is_given)
        {
            bail!("{flag} applies only to --format map");
        }
        let usual = MapOptions::default();
        Ok(MapOptions {
            kinds: kinds.unwrap_or(usual.kinds),
            size: size.unwrap_or(usual.size),
            paper: ground.unwrap_or(usual.paper),
            is_svg: svg,
        })
    }
}

impl clap::ValueEnum for ThingKind {
    fn value_variants<'a>() -> &'a [Self] {
        &Self::ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.name()))
    }
}

impl ExportArguments {
    pub fn run(self) -> Result<()> {
        let export = Export { format: self.format, folder: self.output, map: self.map.options_for(self.format)? };
        let OpenedInput { name, source, world, .. } = self.input.load()?;
        let is_scripted = self.at.is_given() || self.format == Format::Map;
        let state = if is_scripted { self.at.state(&world) } else { State::stored(&world) };
        let subject = ExportedLevel { world: &world, state: &state, name: &name, identity: &source.identity(&world)? };
        let written = terminal::with_progress(|progress| export.write(subject, progress))?;
        terminal::print(written.iter().map(|path| path.display().to_string()))
    }
}

#[cfg(test)]
mod tests {
    use clap::Parser;

    use super::*;

    #[derive(Parser)]
    struct Command {
        #[command(flatten)]
        map: MapArguments,
    }

    fn options(format: Format, flags: &str) -> Result<MapOptions> {
        Command::try_parse_from(["export"].into_iter().chain(flags.split(' ')))?.map.options_for(format)
    }

    #[test]
    fn a_maps_options_are_read_and_other_formats_refuse_them() {
        let all = options(Format::Map, "--size 900x600 --ground light --svg --kinds door").unwrap();
        let size = UVec2::new(900, 600);
        assert_eq!(all, MapOptions { kinds: vec![ThingKind::Door], size, paper: Paper::Light, is_svg: true });
        assert_eq!(options(Format::Map, "--size 8192").unwrap().size, UVec2::splat(8192));
        for flags in ["--size 479", "--size 900x8193"] {
            assert!(options(Format::Map, flags).unwrap_err().to_string().contains("from 480 to 8192"));
        }
        for flags in ["--size 900", "--ground dark", "--svg"] {
            assert!(options(Format::Png, flags).unwrap_err().to_string().ends_with("applies only to --format map"));
        }
        assert!(options(Format::Obj, "--kinds door").is_ok());
    }
}
