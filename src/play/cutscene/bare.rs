//! Plays scripts that have no level. Every character is there, and everything that is named has one length.

use super::timeline::Timeline;
use super::waits::{Lengths, STAND_IN_TICKS, Waits};
use crate::play::Scenario;
use crate::script::direction::Direction;
use crate::script::effect::{CommandTarget, ScriptEffect};
use crate::script::{Command, Machine, Program, Reply, RunOptions, Stage};

struct StandIns;

#[derive(Default)]
struct BareStage {
    waits: Waits<CommandTarget>,
    tick: u32,
}

impl Lengths for StandIns {
    fn rigid_frames(&self, _: &str) -> Option<u32> {
        Some(STAND_IN_TICKS)
    }

    fn body_frames(&self, _: &str) -> Option<u32> {
        Some(STAND_IN_TICKS)
    }

    fn film_ticks(&self, _: &str) -> Option<u32> {
        Some(STAND_IN_TICKS)
    }

    fn line_ticks(&self, _: &str) -> u32 {
        STAND_IN_TICKS
    }
}

impl Stage for BareStage {
    fn perform(&mut self, command: &Command, _: Option<&ScriptEffect>) -> Reply {
        let Some(direction) = command.direction() else { return Reply::Done { lasts: 0 } };
        let cast = if let Direction::Character(who, _) = &direction { std::slice::from_ref(who) } else { &[] };
        if command.blocks() && self.waits.holds_back(&direction, cast, self.tick) {
            return Reply::Wait;
        }
        self.waits.note(&direction, command.blocks(), cast, self.tick, &StandIns)
    }
}

pub fn play(program: &Program, scenario: &Scenario, function: &str) -> Timeline {
    let mut machine = Machine::start(program, RunOptions { ends_before: Some(function.into()), ..scenario.run() });
    machine.play(program, function);
    let mut stage = BareStage::default();
    while let Some(tick) = machine.next_due() {
        stage.tick = tick;
        machine.set_tick(tick);
        machine.run_due(program, &mut stage);
    }
    Timeline::of(&machine, Vec::new())
}
