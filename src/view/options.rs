//! Reads a view from command-line options.

use anyhow::Result;
use clap::parser::ValueSource;
use clap::{ArgMatches, Args, Command, FromArgMatches};
use glam::{Vec2, Vec3};

use super::command_line::CommandLine;
use super::{Display, Lens, SavePoint, Time, View};
use crate::play::StartConditions;
use crate::play::start;
use crate::scene::{Camera, World};
use crate::support::text::parse_number;

/// A view before its world is known: its groups, and the options whose defaults depend on the world or the window.
#[derive(Args, Clone, Debug, Default, PartialEq)]
#[command(next_help_heading = "View")]
pub struct ViewOptions {
    // This comes first because clap takes each value out of its matches as it fills a field.
    #[command(flatten)]
    any_given: AnyGiven,
    /// Game units and degrees. Yaw 0 looks along -z, 90 along -x; a sixth number is the roll [default: the start]
    #[arg(long, value_name = "X,Y,Z,YAW,PITCH", allow_hyphen_values = true, value_parser = parse_camera)]
    #[arg(display_order = 1)]
    pub camera: Option<Camera>,
    /// Vertical field of view [default: 45]
    #[arg(long, value_name = "DEGREES", value_parser = parse_fov, display_order = 2)]
    pub fov: Option<f32>,
    /// Animation time, at 60 ticks a second
    #[arg(long = "time", value_name = "TICKS", display_order = 7)]
    pub tick: Option<u32>,
    /// Look straight down without perspective, SPAN units from top to bottom, cut at the camera's height
    #[arg(long, value_name = "SPAN", num_args = 0..=1, require_equals = true, value_parser = parse_span)]
    #[arg(display_order = 11)]
    plan: Option<Option<f32>>,
    /// The height at which the plan is cut
    #[arg(long, value_name = "Y", requires = "plan", allow_hyphen_values = true, value_parser = parse_number)]
    #[arg(display_order = 12)]
    cut: Option<f32>,
    #[command(flatten)]
    lens: Lens,
    #[command(flatten)]
    display: Display,
    #[command(flatten)]
    time: Time,
}

impl ViewOptions {
    /// Reads the view options in a pasted command line, and passes over the rest of it. Bare numbers are a camera.
    pub fn from_text(text: &str) -> Result<Self> {
        // Text copied from a web page has no-break spaces and true minus signs.
        let text = text.trim().replace('\u{a0}', " ").replace('\u{2212}', "-");
        if text.contains("--") {
            return CommandLine::read(&text)?.view_options();
        }
        let camera = parse_camera(&text).map_err(anyhow::Error::msg)?;
        Ok(Self { camera: Some(camera), ..Self::default() })
    }

    /// A command that takes the view options and nothing else.
    pub(super) fn parser() -> Command {
        Self::augment_args(Command::new("view").no_binary_name(true).disable_help_flag(true))
    }

    pub(super) fn start_conditions(&self) -> StartConditions {
        self.time.start()
    }

    pub fn resolve(&self, world: &World) -> View {
        let time = Time { tick: self.tick.unwrap_or(0), ..self.time.clone() };
        let mut view = View { camera: Camera::default(), lens: self.lens, display: self.display.clone(), time };
        view.camera = self.camera.unwrap_or_else(|| start::camera_at(world, &view.scenario()));
        if let Some(span) = self.plan {
            view.show_whole_plan(world);
            view.camera = self.camera.unwrap_or(view.camera);
            view.camera.position.y = self.cut.unwrap_or(view.camera.position.y);
            view.lens.plan = span.or(view.lens.plan);
        }
        view.camera.fov = self.fov.unwrap_or(view.camera.fov);
        if view.time.play.is_some() && self.camera.is_none() && self.plan.is_none() {
            view.lens = Lens { is_directed: true, directed_fov: self.fov, ..view.lens };
            view.camera = view.directed_camera(world, &view.time.simulate(world)).unwrap_or(view.camera);
        }
        view
    }

    /// Like [`Self::resolve`], but refuses what this world cannot do instead of falling back.
    pub fn resolve_strictly(&self, world: &World) -> Result<View> {
        let view = self.resolve(world);
        view.check_against(world)?;
        Ok(view)
    }
}

/// Whether any view option was given. It tells `--cull exact` from no option at all, which lets a window go back to
/// its last view.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct AnyGiven(bool);

impl FromArgMatches for AnyGiven {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let is_given = |id: &str| matches.value_source(id) == Some(ValueSource::CommandLine);
        Ok(Self(ViewOptions::parser().get_arguments().any(|option| is_given(option.get_id().as_str()))))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        self.0 |= Self::from_arg_matches(matches)?.0;
        Ok(())
    }
}

impl Args for AnyGiven {
    fn augment_args(command: Command) -> Command {
        command
    }

    fn augment_args_for_update(command: Command) -> Command {
        command
    }
}

/// Lets a group flatten a field that is made from several options, or from one that may be repeated. `$options`
/// declares them, and `$convert` makes the field's value.
macro_rules! options_through {
    ($options:ty => $field:ty, |$given:ident| $convert:expr) => {
        impl clap::FromArgMatches for $field {
            fn from_arg_matches(matches: &clap::ArgMatches) -> Result<Self, clap::Error> {
                let $given = <$options>::from_arg_matches(matches)?;
                Ok($convert)
            }

            fn update_from_arg_matches(&mut self, matches: &clap::ArgMatches) -> Result<(), clap::Error> {
                *self = Self::from_arg_matches(matches)?;
                Ok(())
            }
        }

        impl clap::Args for $field {
            fn group_id() -> Option<clap::Id> {
                <$options>::group_id()
            }

            fn augment_args(command: clap::Command) -> clap::Command {
                <$options>::augment_args(command)
            }

            fn augment_args_for_update(command: clap::Command) -> clap::Command {
                <$options>::augment_args_for_update(command)
            }
        }
    };
}
pub(super) use options_through;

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

pub(super) fn parse_pan(text: &str) -> Result<Vec2, String> {
    <[f32; 2]>::try_from(parse_numbers(text)?).map(Vec2::from).map_err(|_| "expected two numbers: X,Y".into())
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

pub fn parse_save_point(text: &str) -> Result<SavePoint, String> {
    match text.trim().to_lowercase().as_str() {
        "none" => Ok(SavePoint::None),
        number => number
            .parse::<u16>()
            .map(|number| SavePoint::At(number.into()))
            .map_err(|_| "expected a number or none".into()),
    }
}

pub(super) fn list_items(text: &str) -> impl Iterator<Item = &str> {
    text.split(',').map(str::trim).filter(|item| !item.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::oni::flags::QuadFlags;
    use crate::scene::painting::Switches;
    use crate::support::words::Shell;
    use crate::view::{Cull, Doors, Filter, FilterMode, Filtering, Quality, Samples, Shading, Show, Streaming};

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
                exposure: -1.25,
                filter: Some(Filter { mode: FilterMode::Hide, query: "name:it's a wall".parse().unwrap() }),
                hidden: ViewOptions::from_text("--hide-things door:1+flag:7#2+corpse:a@1,-2,3 --hide-type \"it's A\"")
                    .unwrap()
                    .display
                    .hidden,
                switches: Switches { hidden_layers: 0b0101, groups: [(3, 2), (9, 0)].into() },
                hides_labels: true,
                hides_screen: true,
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
                play: Some("intro".into()),
                act: Some(2),
            },
            lens: Lens { plan: Some(300.0), pan: Vec2::new(-8.0, 3.5), ..Lens::default() },
        };
        for shell in [Shell::Posix, Shell::Windows] {
            let path = shell.quoted("C:\\Konoko's levels\\");
            let pasted = format!("gunkview shot {path} --level 2 {} -o x.png --json", view.options(shell));
            assert_eq!(ViewOptions::from_text(&pasted).unwrap().resolve(&World::default()), view, "{pasted}");
        }
    }

    #[test]
    fn options_print_in_the_order_that_settings_and_links_hold() {
        let text = "--camera 1,2,3,4,5,6 --fov 60 --cull off --show ghost,bnv --highlight 0x80000000 --jello 1,2,3 \
            --time 9 --fog --stream --shading light --plan=30 --doors open --isolate=wall --patrols --no-labels \
            --transparent --msaa 4 --filtering trilinear --pan 1,2 --layers 0,2 --act 1 --exposure 2 --group 3=2 \
            --save-point 2 --assume 'did_kill_griffen=1'";
        assert_eq!(ViewOptions::from_text(text).unwrap().resolve(&World::default()).to_string(), text);
    }

    #[test]
    fn a_repeated_list_adds_up() {
        let read = |text| ViewOptions::from_text(text).unwrap();
        let repeated = read("--show ghost --highlight 0x1 --show grid --highlight 0x2");
        assert_eq!(repeated, read("--show ghost,grid --highlight 0x3"));
    }

    #[test]
    fn an_option_at_its_default_still_counts_as_given() {
        let nothing = ViewOptions::parser().get_matches_from([""; 0]);
        assert_eq!(ViewOptions::from_arg_matches(&nothing).unwrap(), ViewOptions::default());
        for text in ["--cull exact", "--save-point 0", "--layers 0,1,2,3"] {
            assert_ne!(ViewOptions::from_text(text).unwrap(), ViewOptions::default(), "{text}");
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
        assert_eq!(message("--fov 0"), "invalid value '0' for '--fov <DEGREES>': expected 1 to 170 degrees");
        for text in ["--exposure nan", "--exposure inf", "--exposure -inf", "--exposure 8.1", "--exposure=-9"] {
            assert!(message(text).ends_with("for '--exposure <STOPS>': expected -8 to 8 stops"), "{text}");
        }
        assert_eq!(message("--cull x"), "invalid value 'x' for '--cull <MODE>': choose from exact, game, off");
        assert_eq!(message("--fog --fov"), "'--fov <DEGREES>' needs a value");
        assert_eq!(message("--fog=1"), "'--fog' takes no value");
        assert_eq!(message("--fog --fog"), "'--fog' is given more than once");
        assert_eq!(message("--hide a --isolate b"), "'--hide <QUERY>' cannot be used with '--isolate <QUERY>'");
        assert!(message("--hide-things door:1+7").contains("'7' is not a key"));
        assert_eq!(message("--cut 3"), "'--plan[=<SPAN>]' must be given as well");
        assert_eq!(message("--stream strict"), "unexpected argument 'strict'");
        assert_eq!(message("--hide 'a"), "a quote is not closed");
        assert!(message("--json").contains("no view option"));
    }
}
