//! A worker that helps another with its task. It is built for tests on a desktop too.

use std::sync::Arc;

use anyhow::{Context, Result, bail};

use crate::analysis::budget::ViewCounter;
use crate::play::collision::Solids;
use crate::play::reach::move_set::{IdleWalkers, MovePlayer};
use crate::play::walker::Terrain;
use crate::scene::{State, World};
use crate::support::crew::SharedWork;
use crate::support::progress::Progress;
use crate::viewer::task::{LevelTask, Task, TaskLevel};

pub struct SurveyHelper {
    world: Arc<World>,
    state: HelperState,
}

/// What a helper keeps from one set of orders to the next.
enum HelperState {
    Looking(State),
    Walking(Solids, IdleWalkers),
}

impl SurveyHelper {
    /// As much of a task as a helper needs. `None` if helpers are of no use to it.
    pub fn part_of(task: &Task) -> Option<Task> {
        let Task::OnLevel(level, task @ (LevelTask::Budget | LevelTask::Reach(_))) = task else { return None };
        Some(Task::OnLevel(TaskLevel { reach_memory: None, ..level.clone() }, task.clone()))
    }

    pub fn new(task: Task) -> Result<Self> {
        let Task::OnLevel(level, task) = task else { bail!("that task cannot be shared") };
        let state = level.setup.state(&level.world);
        let state = match task {
            LevelTask::Reach(_) => HelperState::Walking(Solids::new(&level.world, &state), IdleWalkers::default()),
            _ => HelperState::Looking(state),
        };
        Ok(Self { world: level.world, state })
    }

    pub fn answer(&self, orders: &[u8]) -> Result<Vec<u8>> {
        let world = &*self.world;
        let progress = &Progress::default();
        match &self.state {
            HelperState::Looking(state) => answer(&ViewCounter { world, state, progress }, orders),
            HelperState::Walking(solids, walkers) => {
                answer(&MovePlayer { terrain: Terrain { world, solids }, walkers, progress }, orders)
            }
        }
    }
}

fn answer<L: SharedWork>(work: &L, orders: &[u8]) -> Result<Vec<u8>> {
    let orders: Vec<L::Order> = postcard::from_bytes(orders).context("cannot decode a helper's orders")?;
    postcard::to_stdvec(&work.carry_out(&orders)).context("cannot encode a helper's replies")
}
