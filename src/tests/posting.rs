//! A world survives being posted from a worker to the page.

use std::sync::Arc;

use super::kit::*;
use crate::analysis::describe;
use crate::analysis::diff::Diff;
use crate::import::actor_world;
use crate::scene::{Item, World};

fn inspector_rows(world: &Arc<World>) -> Vec<Vec<crate::scene::Property>> {
    let frames = settled(world, &view(world, "--fov 60"));
    let things = world.things().map(|(id, _)| Item::Thing(id));
    let quads = world.quads().step_by(97).map(|(id, _)| Item::Quad(id));
    things.chain(quads).map(|item| describe::everything(frames.context(), item)).collect()
}

#[test]
fn a_decoded_world_is_described_and_drawn_like_the_original() {
    let actors = Arc::new(actor_world("level".into(), &super::actors::level()).unwrap());
    for world in [built_in(), super::field_art::game_with(|_| {}), actors] {
        let bytes = postcard::to_stdvec(&*world).unwrap();
        let copy: Arc<World> = Arc::new(postcard::from_bytes(&bytes).unwrap());
        assert!(Diff::between(&world, &copy).is_empty(), "{}", world.name);
        assert_eq!(copy.load.facts.by_name(), world.load.facts.by_name());
        assert_eq!(copy.engine_octree(), world.engine_octree());
        assert_eq!(copy.derived.patches.all.len(), world.derived.patches.all.len());
        assert!(world.things().all(|(id, _)| copy.find(world.key_of(id)) == Some(id)));
        let rows = inspector_rows(&world);
        assert!(rows.len() > 3);
        assert_eq!(inspector_rows(&copy), rows);
        let [before, after] = [&world, &copy].map(|world| Studio::new(world, [160, 120]).shoot("--fov 60"));
        assert!(before == after, "{}", world.name);
        assert!(postcard::from_bytes::<World>(&bytes[..bytes.len() / 2]).is_err());
    }
}
