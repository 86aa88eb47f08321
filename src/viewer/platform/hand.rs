//! A worker that helps another with its task. It is built for tests on a desktop too.

use std::sync::Arc;

use anyhow::{Context, Result, bail};

use crate::analysis::budget::Panoramas;
use crate::play::collision::Solids;
use crate::play::reach::outing::{IdleWalkers, Outings};
use crate::play::walker::Terrain;
use crate::scene::{State, World};
use crate::support::crew::Labour;
use crate::support::progress::Progress;
use crate::viewer::task::{LevelTask, Task};

pub struct Hand {
    world: Arc<World>,
    trade: Trade,
}

/// What a hand keeps from one set of orders to the next.
enum Trade {
    Looking(State),
    Walking(Solids, IdleWalkers),
}

impl Hand {
    pub fn is_of_use_to(task: &Task) -> bool {
        matches!(task, Task::OnLevel(_, LevelTask::Budget | LevelTask::Reach(_)))
    }

    pub fn new(task: Task) -> Result<Self> {
        let Task::OnLevel(level, task) = task else { bail!("that task cannot be shared") };
        let state = level.setup.state(&level.world);
        let trade = match task {
            LevelTask::Reach(_) => Trade::Walking(Solids::new(&level.world, &state), IdleWalkers::default()),
            _ => Trade::Looking(state),
        };
        Ok(Self { world: level.world, trade })
    }

    pub fn answer(&self, orders: &[u8]) -> Result<Vec<u8>> {
        let world = &*self.world;
        let progress = &Progress::default();
        match &self.trade {
            Trade::Looking(state) => answer(&Panoramas { world, state, progress }, orders),
            Trade::Walking(solids, walkers) => {
                answer(&Outings { terrain: Terrain { world, solids }, walkers, progress }, orders)
            }
        }
    }
}

fn answer<L: Labour>(labour: &L, orders: &[u8]) -> Result<Vec<u8>> {
    let orders: Vec<L::Order> = postcard::from_bytes(orders).context("cannot decode a helper's orders")?;
    postcard::to_stdvec(&labour.carry_out(&orders)).context("cannot encode a helper's replies")
}
