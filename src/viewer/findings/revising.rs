//! Which answers an edit leaves standing.

use super::{Answer, Findings, SurveyKind};
use crate::play::collision::Passage;
use crate::scene::{State, ThingId, ThingKind, World};

/// What an edit has left as it was.
#[derive(Clone, Copy)]
pub struct Unchanged {
    /// Each thing's id, and each place in the scripts.
    pub names: bool,
    /// The scripts, and the quads as they leave them.
    pub sights: bool,
    /// Those, and all that stops a body. The budget stands only where a body can.
    pub obstacles: bool,
    /// All of that, and where the player starts.
    pub ways: bool,
}

impl Unchanged {
    pub fn between([old, new]: [&World; 2], [before, after]: [&State; 2]) -> Self {
        let texts = |world: &World| world.scripts().map(std::sync::Arc::as_ptr);
        let quads = old.shares_quads_with(new)
            || old.quads.iter().map(|quad| quad.flags).eq(new.quads.iter().map(|quad| quad.flags))
                && old.quads.iter().map(|quad| quad.surface).eq(new.quads.iter().map(|quad| quad.surface));
        // An answer is for the state once all scripts have ended, which these two states may not show yet.
        let sights = quads
            && texts(old) == texts(new)
            && before.fog == after.fog
            && before.hidden.ones().eq(after.hidden.ones());
        let doors = |world, state| of_kind(world, ThingKind::Door).map(move |id| Passage::of(world, state, id));
        let movers = |world, state: &State| Vec::from_iter(of_kind(world, ThingKind::Mover).map(|id| state[id]));
        let obstacles = sights && doors(old, before).eq(doors(new, after)) && movers(old, before) == movers(new, after);
        let names = new.numbers_things_like(old) && texts(old) == texts(new);
        Self { names, sights, obstacles, ways: obstacles && before.start(old) == after.start(new) }
    }
}

fn of_kind(world: &World, kind: ThingKind) -> impl Iterator<Item = ThingId> {
    world.things_with(kind, None).iter().copied()
}

fn revised<T>(answer: Option<Answer<T>>, holds: bool, [old, new]: [&World; 2]) -> Option<Answer<T>> {
    let answer = answer.filter(|_| holds)?;
    Some(Answer { setup: answer.setup.revised(old, new)?, ..answer })
}

impl Findings {
    /// Drops the answers that may be wrong in a revision of the world, and finds the things of the others again.
    pub fn follow_revision(&mut self, worlds @ [old, new]: [&World; 2], unchanged: Unchanged) {
        if !unchanged.names {
            self.drop_answer(SurveyKind::Check);
        }
        self.budget = revised(self.budget.take(), unchanged.obstacles, worlds);
        self.lit_view = revised(self.lit_view.take(), unchanged.sights && old.shares_quads_with(new), worlds);
        self.reach = revised(self.reach.take(), unchanged.ways, worlds);
        self.heat_map.take_if(|_| self.budget.is_none());
        self.reach_paint.take_if(|_| self.reach.is_none());
        if let Some(Answer { value: reach, .. }) = &mut self.reach {
            reach.stopped_by = reach.stopped_by.iter().filter_map(|&door| new.counterpart_of(old, door)).collect();
        }
    }
}
