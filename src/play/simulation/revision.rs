//! Carries a simulation over to a revision of its world.

use super::snapshot::Snapshot;
use super::{Input, InputAction, Simulation, new_revision};
use crate::scene::World;

impl Simulation {
    /// The same run in a revised world, at the same tick, without the inputs whose things are gone.
    ///
    /// The player stays where it stands. Its steps are not taken again, since they might now lead elsewhere.
    pub fn revised(&self, old: &World, new: &World) -> Self {
        let lasting = self.inputs.iter().filter(|input| !input.action.moves_player());
        let renamed = lasting.filter_map(|input| input.renamed(|&thing| new.counterpart_of(old, thing)));
        let mut inputs: Vec<Input> = renamed.collect();
        if let Some(player) = self.player() {
            let tick = self.tick();
            let placing = Input { tick, action: InputAction::PlacePlayer(player.walker.feet) };
            inputs.insert(inputs.partition_point(|input| input.tick <= tick), placing);
        }
        let now = Snapshot::after(Some(&self.now), new, &self.start);
        let mut revised = Self {
            start: self.start.clone(),
            inputs,
            now,
            snapshots: Vec::new(),
            revision: new_revision(),
            script_revision: new_revision(),
            effects: self.effects().carry_over(old, new).into(),
        };
        revised.seek(new, self.tick());
        // The doors that the player holds open would otherwise swing again.
        let is_quiet = !revised.is_performing() && revised.start.play.is_none();
        if is_quiet && self.player().is_some() && revised.has_moving_doors() && !self.has_moving_doors() {
            revised.push(new, InputAction::Settle);
        }
        revised
    }

    /// Makes the characters walk their patrols, or stand where they start.
    pub fn set_walks_patrols(&mut self, world: &World, walks_patrols: bool) {
        if self.start.walks_patrols != walks_patrols {
            self.start.walks_patrols = walks_patrols;
            self.run_again(world, self.tick());
        }
    }
}
