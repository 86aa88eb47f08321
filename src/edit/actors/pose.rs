//! An actor may lack its `POS`, `ROT` or `SCALE`. It has the field anyway, and the block while that differs from the default.

use std::borrow::Cow;

use glam::Vec3;

use crate::formats::ati::{Block, Payload, Signature};

const FLOATS: u8 = 10;
/// The blocks that start an actor, in the game's order.
const LEADING: [(&str, Option<Vec3>); 5] =
    [("ID", None), ("NAME", None), ("POS", Some(Vec3::ZERO)), ("ROT", Some(Vec3::ZERO)), ("SCALE", Some(Vec3::ONE))];

/// The blocks that stand for what an actor lacks, each with its index in [`LEADING`].
fn defaults_for(actor: &Block, signature: Signature) -> impl Iterator<Item = (usize, Block)> {
    // A definition is placed nowhere.
    let wanted = LEADING.into_iter().enumerate().filter(move |_| signature == Signature::Instances);
    wanted.filter_map(|(rank, (name, default))| {
        let has_it = actor.child(name).is_some() || (name == "POS" && actor.position().is_some());
        let bytes = default.filter(|_| !has_it)?.to_array().into_iter().flat_map(f32::to_le_bytes).collect();
        Some((rank, Block::new(name, Payload::Value { kind: FLOATS, bytes })))
    })
}

pub fn with_defaults(actor: &Block, signature: Signature) -> Cow<'_, Block> {
    let mut complete = Cow::Borrowed(actor);
    for (rank, default) in defaults_for(actor, signature) {
        let Some(children) = complete.to_mut().children_mut() else { break };
        let comes_before = |child: &Block| LEADING[..rank].iter().any(|(name, _)| child.is(name));
        let index = children.iter().rposition(comes_before).map_or(0, |last| last + 1);
        children.insert(index, default);
    }
    complete
}

/// Takes out the blocks that [`with_defaults`] gives to `unedited`, unless they have been changed.
pub fn drop_defaults(actor: &mut Block, unedited: &Block, signature: Signature) {
    let Some(children) = actor.children_mut() else { return };
    for (_, default) in defaults_for(unedited, signature) {
        children.retain(|child| *child != default);
    }
}
