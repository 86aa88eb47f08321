//! The part of a view that says where the level's simulation starts, and how far it has run.

use clap::Args;

use super::options::{options_through, parse_save_point};
use crate::play::{Doors, SavePoint, Scenario, Simulation, StartConditions};
use crate::scene::World;
use crate::script::{Assumption, Assumptions};

/// Where the level's simulation starts, and how far it has run.
#[derive(Args, Clone, Debug, Default, PartialEq)]
pub struct Time {
    /// There are 60 ticks in a second. The option is [`ViewOptions::tick`](super::options::ViewOptions::tick).
    #[arg(skip)]
    pub tick: u32,
    /// How every door stands: closed, open, or at a frame of its animation [default: closed]
    // With `None` the doors are as the scripts leave them, which is shut unless jammed open.
    #[arg(long, value_name = "STATE", value_parser = parse_doors, display_order = 13)]
    pub doors: Option<Doors>,
    /// Show the level as its scripts leave it at a save point; none shows all that is stored [default: 0]
    #[arg(long, value_name = "N|none", value_parser = parse_save_point, display_order = 14)]
    #[arg(default_value_t, hide_default_value = true)]
    pub save_point: SavePoint,
    #[command(flatten)]
    pub assumptions: Assumptions,
    /// Characters walk their patrols as time goes by
    #[arg(long = "patrols", display_order = 18)]
    pub walks_patrols: bool,
    /// Run a script function in time from tick 0, and look through its camera unless --camera is given
    #[arg(long, value_name = "FUNCTION", display_order = 16)]
    pub play: Option<String>,
    /// The animation that a field's models play, by its place in their lists [default: the idle one]
    #[arg(long, value_name = "N", display_order = 26)]
    pub act: Option<u32>,
}

impl Time {
    pub fn new(start: StartConditions, tick: u32) -> Self {
        let StartConditions { scenario: Scenario { save_point, assumptions }, doors, act, walks_patrols, play } = start;
        Self { tick, doors, save_point, assumptions, walks_patrols, play, act }
    }

    pub fn scenario(&self) -> Scenario {
        Scenario { save_point: self.save_point, assumptions: self.assumptions.clone() }
    }

    pub fn start(&self) -> StartConditions {
        StartConditions {
            scenario: self.scenario(),
            doors: self.doors,
            act: self.act,
            walks_patrols: self.walks_patrols,
            play: self.play.clone(),
        }
    }

    /// Runs a level up to this time.
    pub fn simulate(&self, world: &World) -> Simulation {
        let mut simulation = Simulation::new(world, self.start());
        simulation.seek(world, self.tick);
        simulation
    }
}

#[derive(Args)]
struct AssumeOption {
    /// Answer what a script asks, such as did_kill_griffen or 'trigvolume_count(30)=2'; may be repeated [default: 0]
    #[arg(long, value_name = "QUESTION[=N]", display_order = 15)]
    assume: Vec<Assumption>,
}

options_through!(AssumeOption => Assumptions, |given| given.assume.into_iter().collect());

fn parse_doors(text: &str) -> Result<Doors, String> {
    match text.trim().to_lowercase().as_str() {
        "open" => Ok(Doors::Open),
        "closed" | "shut" => Ok(Doors::Frame(0)),
        frame => frame.parse().map(Doors::Frame).map_err(|_| "expected closed, open or the number of a frame".into()),
    }
}
