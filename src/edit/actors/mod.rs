//! The records of a Turok actor file. An actor's key is its ID, so an edit of the ID gives it another key.

mod paths;
mod pose;
mod values;

use std::collections::HashMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Assignments, Origin, RecordSet, Target};
use crate::formats::ati::{Block, Document, Payload, Signature};
use crate::formats::fields::{Field, IdSpace, Refusal, Value, refuse};
use crate::formats::limits;
use crate::scene::{RecordId, ThingKey, ThingKind};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ActorRecords {
    signature: Signature,
    blocks: Vec<TopBlock>,
    /// The highest ID that any actor has had. That of a deleted actor is not given out again, since events may name it.
    highest_id: i64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct TopBlock {
    block: Arc<Block>,
    /// The block before its edits, if it has any. An integer's kind follows from the one that it has there, so it does
    /// not depend on the values that it had in between.
    unedited: Option<Arc<Block>>,
}

/// What an actor's key is made from. `None` for an actor that cannot be shown, which has no key.
pub fn actor_record(actor: &Block) -> Option<RecordId> {
    let pose = actor.actor_pose()?;
    let by_place = || RecordId::placed(&actor.actor_type(), pose.position);
    Some(actor.id().map_or_else(by_place, |id| RecordId::Number(id as u32)))
}

impl ActorRecords {
    pub fn new(Document { signature, blocks }: Document) -> Self {
        let highest_id = blocks.iter().filter(|block| block.is_actor()).filter_map(Block::id).fold(0, i64::max);
        let blocks = blocks.into_iter().map(|block| TopBlock { block: block.into(), unedited: None }).collect();
        Self { signature, blocks, highest_id }
    }

    /// The top-level blocks, in order.
    pub fn blocks(&self) -> impl Iterator<Item = &Block> + Clone {
        self.blocks.iter().map(|top| &*top.block)
    }

    pub fn to_document(&self) -> Document {
        Document { signature: self.signature, blocks: self.blocks().cloned().collect() }
    }

    /// Every actor with its index among the blocks, also those that cannot be shown.
    fn actors(&self) -> impl Iterator<Item = (usize, &Block)> {
        self.blocks().enumerate().filter(|(_, block)| block.is_actor())
    }

    fn keyed(&self) -> impl Iterator<Item = (ThingKey, usize)> {
        let mut counts = HashMap::new();
        self.actors().filter_map(move |(index, actor)| {
            let record = actor_record(actor)?;
            let repeat = *counts.entry(record.clone()).and_modify(|count| *count += 1).or_insert(0);
            Some((ThingKey { kind: ThingKind::Actor, record, repeat }, index))
        })
    }

    fn index_of(&self, key: &ThingKey) -> Result<usize, Refusal> {
        if key.kind != ThingKind::Actor {
            refuse!("{key} is not an actor, and only those can be edited");
        }
        let Some((_, index)) = self.keyed().find(|(own, _)| own == key) else { refuse!("the file has no {key}") };
        Ok(index)
    }

    fn find(&self, target: &Target) -> Result<(usize, &Block), Refusal> {
        let Target::Thing(key) = target else { refuse!("{target} is not an actor, and only those can be edited") };
        self.index_of(key).map(|index| (index, &*self.blocks[index].block))
    }

    fn refuse_if_taken(&self, id: Option<i64>) -> Result<(), Refusal> {
        if let Some(id) = id
            && let Some((_, owner)) = self.actors().find(|(_, actor)| actor.id() == Some(id))
        {
            refuse!("the ID {id} is taken by {}", title_of(owner));
        }
        Ok(())
    }

    fn refuse_if_definition(&self) -> Result<(), Refusal> {
        if self.signature == Signature::Definition {
            refuse!("an ATR defines one actor, which can be neither copied nor deleted");
        }
        Ok(())
    }

    fn copy(&self, source: usize, number: Option<u32>, set: &Assignments) -> Result<TopBlock, Refusal> {
        let mut copy = self.blocks[source].clone();
        if copy.block.id().is_none() {
            copy = TopBlock { block: with_id_block(&copy.block)?.into(), unedited: None };
        }
        let mut set = set.clone();
        if !set.iter().any(|(name, _)| paths::is_id(name)) {
            let id = number.map(i64::from).filter(|&own| own > self.highest_id).unwrap_or(self.highest_id + 1);
            set.push(("ID.0".into(), id.into()));
        }
        let copy = copy.changed(&set, self.signature)?;
        self.refuse_if_taken(copy.block.id())?;
        Ok(copy)
    }
}

impl TopBlock {
    fn changed(&self, set: &Assignments, signature: Signature) -> Result<Self, Refusal> {
        let unedited = self.unedited.as_ref().unwrap_or(&self.block);
        let before = pose::with_defaults(unedited, signature);
        let mut block = pose::with_defaults(&self.block, signature).into_owned();
        for (name, value) in set {
            let Some(path) = paths::locate(&block, name) else {
                return Err(Refusal::no_field(name, paths::fields(&block).into_iter().map(|field| field.name)));
            };
            let target = paths::follow_mut(&mut block, &path);
            values::write(target, paths::follow(&before, &path), value).map_err(|why| why.about(name))?;
        }
        pose::drop_defaults(&mut block, unedited, signature);
        if block.actor_pose().is_none() {
            refuse!("POS, ROT and SCALE take numbers from -1,000,000 to 1,000,000");
        }
        Ok(Self { unedited: (block != **unedited).then(|| unedited.clone()), block: block.into() })
    }
}

fn title_of(actor: &Block) -> String {
    actor.given_name().unwrap_or_else(|| actor.actor_type())
}

/// Gives an actor that has no ID a block for one.
fn with_id_block(actor: &Block) -> Result<Block, Refusal> {
    let mut actor = actor.clone();
    let Some(children) = actor.children_mut() else { refuse!("the actor has no blocks") };
    children.insert(0, Block::new("ID", Payload::Value { kind: values::NARROWEST_INTEGER, bytes: vec![0] }));
    Ok(actor)
}

impl RecordSet for ActorRecords {
    fn keys(&self) -> Vec<ThingKey> {
        self.keyed().map(|(key, _)| key).collect()
    }

    fn fields(&self, target: &Target) -> Result<Vec<Field>, Refusal> {
        Ok(paths::fields(&pose::with_defaults(self.find(target)?.1, self.signature)))
    }

    /// An actor can have thousands of fields, so this goes straight to the one.
    fn value(&self, target: &Target, name: &str) -> Option<Value> {
        let actor = pose::with_defaults(self.find(target).ok()?.1, self.signature);
        let path = paths::locate(&actor, name).filter(|_| name == name.to_ascii_uppercase())?;
        values::read(paths::follow(&actor, &path)).map(|(_, value)| value)
    }

    fn identity(&self, target: &Target) -> Option<String> {
        self.find(target).ok().map(|(_, actor)| title_of(actor))
    }

    fn ids(&self, space: IdSpace) -> Vec<(ThingKey, i64)> {
        let actors = self.keyed().filter(|_| space == IdSpace::Actor);
        actors.filter_map(|(key, index)| Some((key, self.blocks[index].block.id()?))).collect()
    }

    fn free_ids(&self, _space: IdSpace) -> Box<dyn Iterator<Item = i64>> {
        Box::new(self.highest_id + 1..=i32::MAX.into())
    }

    fn change(&mut self, target: &Target, set: &Assignments) -> Result<(), Refusal> {
        let (index, actor) = self.find(target)?;
        let changed = self.blocks[index].changed(set, self.signature).map_err(|why| why.about(target))?;
        let new_id = changed.block.id().filter(|&id| Some(id) != actor.id());
        self.refuse_if_taken(new_id).map_err(|why| why.about(target))?;
        self.highest_id = self.highest_id.max(new_id.unwrap_or(0));
        self.blocks[index] = changed;
        Ok(())
    }

    fn insert(&mut self, origin: Origin, number: Option<u32>, set: &Assignments) -> Result<ThingKey, Refusal> {
        let Origin::Copy(source) = origin else { refuse!("an actor file takes no new things, only copies of actors") };
        self.refuse_if_definition()?;
        limits::check("actors", self.actors().count() + 1, limits::THINGS)?;
        let copy = self.copy(self.index_of(source)?, number, set);
        let copy = copy.map_err(|why| why.about(format_args!("the copy of {source}")))?;
        let blocks = Block::count_in(self.blocks().chain([&*copy.block]));
        limits::check("blocks", blocks, limits::BLOCKS)?;

        let id = copy.block.id().unwrap_or_default();
        let after_the_last = self.actors().last().map_or(0, |(index, _)| index + 1);
        self.blocks.insert(after_the_last, copy);
        self.highest_id = self.highest_id.max(id);
        Ok(ThingKey { kind: ThingKind::Actor, record: RecordId::Number(id as u32), repeat: 0 })
    }

    fn delete(&mut self, key: &ThingKey) -> Result<(), Refusal> {
        self.refuse_if_definition()?;
        self.blocks.remove(self.index_of(key)?);
        Ok(())
    }
}

/// Whether a change may give its target another key, or give another actor the key that its target had.
pub(super) fn may_change_keys(target: &Target, set: &Assignments) -> bool {
    let Target::Thing(ThingKey { kind: ThingKind::Actor, record, .. }) = target else { return false };
    matches!(record, RecordId::Name(_)) || set.iter().any(|(name, _)| paths::is_id(name))
}
