//! Shares a long job among workers that have no memory in common, and shows its result as it grows.
//!
//! A desktop's threads share memory, so there a crew has no helpers, and the work spreads itself over the threads.

use std::pin::Pin;

use anyhow::{Context, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;
use web_time::{Duration, Instant};

/// A result so far is shown no more often than this, since nobody reads faster.
const INTERIM_PAUSE: Duration = Duration::from_millis(400);

/// Work that comes as orders which do not depend on each other.
pub trait SharedWork {
    type Order: Serialize + DeserializeOwned;
    type Reply: Serialize + DeserializeOwned;

    /// Returns a reply for each order, in their order.
    fn carry_out(&self, orders: &[Self::Order]) -> Vec<Self::Reply>;
}

pub type Replies = Pin<Box<dyn Future<Output = Result<Vec<u8>>>>>;

/// Sends orders at once to a worker, which carries them out with its own copy of the work.
pub type Helper = Box<dyn Fn(&[u8]) -> Replies>;

#[derive(Default)]
pub struct Crew {
    pub helpers: Vec<Helper>,
}

impl Crew {
    /// Gives each helper an equal run of the orders, and carries out the first run here.
    pub async fn share<L: SharedWork>(&self, work: &L, orders: &[L::Order]) -> Result<Vec<L::Reply>> {
        let mut runs = orders.chunks(orders.len().div_ceil(self.helpers.len() + 1).max(1));
        let own = runs.next().unwrap_or_default();
        let asked = self.helpers.iter().zip(runs).map(|(ask, run)| Ok((run, ask(&postcard::to_stdvec(run)?))));
        let asked: Vec<(&[L::Order], Replies)> = asked.collect::<Result<_>>()?;
        let mut replies = work.carry_out(own);
        for (run, answer) in asked {
            replies.extend(match answer.await {
                Ok(bytes) => postcard::from_bytes(&bytes).context("cannot decode a helper's replies")?,
                // A phone may have no memory for a helper's copy of the level, and the job can do without.
                Err(_) => work.carry_out(run),
            });
        }
        Ok(replies)
    }
}

/// Where a job's result so far goes. The default is nowhere.
pub struct Interim<'a, T> {
    show: Option<&'a dyn Fn(T)>,
    /// `None` until the first result has been shown.
    due: Option<Instant>,
}

impl<T> Default for Interim<'_, T> {
    fn default() -> Self {
        Self { show: None, due: None }
    }
}

impl<'a, T> Interim<'a, T> {
    pub fn to(show: &'a dyn Fn(T)) -> Self {
        Self { show: Some(show), due: None }
    }

    /// Makes and shows the result, if somebody watches and it is time.
    pub fn offer(&mut self, so_far: impl FnOnce() -> T) {
        if let Some(show) = self.show.filter(|_| self.due.is_none_or(|due| due <= Instant::now())) {
            show(so_far());
            self.due = Some(Instant::now() + INTERIM_PAUSE);
        }
    }
}
