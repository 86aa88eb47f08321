//! The parts of a world that follow from its records. A load and a revision both make them here.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::Vec3;

use super::inventory::{TEXTURE, screens_of};
use super::scripts::ScriptFiles;
use super::stock::Stock;
use super::styles::{self, QuadStyle};
use super::things::{TOO_MANY_PIECES, ThingBuilder};
use super::{SCALE, decals, facts, particles, quads, scripted, textures};
use crate::edit::OniRecords;
use crate::import::Revision;
use crate::scene::oni::FromRecords;
use crate::scene::{Aabb, Camera, QuadId, Scale, State, Thing, ThingKind, Viewpoint, World};
use crate::support::omission::Omission;
use crate::support::text::abridged;

impl Stock {
    /// `loaded` are the records that this stock was loaded for.
    pub fn revise(&self, shown: &World, scripts: &ScriptFiles, loaded: &OniRecords, records: &OniRecords) -> Revision {
        let mut world = shown.clone();
        let mut made = shown.oni().map(|oni| oni.from_records.clone()).unwrap_or_default();
        let scripts = scripts.program(&records.scripts, shown.scripts());
        if scripts.as_ref().map(Arc::as_ptr) != shown.scripts().map(Arc::as_ptr) {
            made.script_assets = scripted::assets(scripts.as_deref()).into();
        }
        if let Some(oni) = &mut world.oni {
            oni.scripts = scripts;
        }

        let has_odd_quads = self.restyle_quads(&mut world, &mut made, loaded, records);
        let keeps_quads = world.shares_quads_with(shown);
        if !keeps_quads {
            follow_quads(&mut world, &mut made, Some(shown));
        }
        // A weapon falls onto the quads, and past the limit a thing's rig depends on the things before it.
        let keeps_things = keeps_quads && !made.thing_warnings.iter().any(|warning| warning == TOO_MANY_PIECES);
        let earlier = if keeps_things { &shown.things[..] } else { &[] };
        self.furnish(&mut world, made, records, earlier);
        world.index_things(Some(shown));
        Revision { needs_files: has_odd_quads || self.lacks_assets_of(&world, records), world: Some(world) }
    }

    /// Changes the quads that the records have otherwise than the world. Returns whether it had to skip one that is
    /// broken, or would be, since only a load can tell what becomes of that.
    fn restyle_quads(
        &self,
        world: &mut World,
        made: &mut FromRecords,
        loaded: &OniRecords,
        records: &OniRecords,
    ) -> bool {
        let mut candidates: Vec<QuadId> = made.changed_quads.to_vec();
        if !records.quad_changes.keys().eq(&candidates) {
            made.changed_quads = records.quad_changes.keys().copied().collect();
            candidates.extend(&made.changed_quads);
        }
        let shown_doors = world.things_with(ThingKind::Door, None).iter().flat_map(|&door| &world[door].stored);
        if let Some(oni) = world.oni().filter(|_| !shown_doors.eq(records.records().filter(styles::is_door))) {
            let opened = styles::opened_frames(records, &oni.door_frames);
            candidates.extend(opened.symmetric_difference(&made.opened_frames));
            made.opened_frames = opened.into();
        }
        let is_as_loaded = |id: &QuadId| loaded.quad_changes.get(id) == records.quad_changes.get(id);
        let mut has_skipped = !world.broken.keys().all(is_as_loaded);
        for id in candidates {
            let Some(quad) = world.quads.get(id.index()).filter(|quad| !quad.is_broken()) else { continue };
            match self.styles.style(records, id, quad.object, &made.opened_frames) {
                Ok(style) if style != QuadStyle::of(quad) => style.apply_to(&mut world.quads[id.index()]),
                Ok(_) => {}
                Err(_) => has_skipped |= !is_as_loaded(&id),
            }
        }
        has_skipped
    }

    /// Gives the world its things, and all that follows from them but their index.
    pub(super) fn furnish(
        &self,
        world: &mut World,
        mut made: FromRecords,
        records: &OniRecords,
        earlier: &[Arc<Thing>],
    ) {
        let builder = ThingBuilder::build(world, self, records, &made.script_assets.spawns, earlier);
        let is_over_the_limit = builder.is_over_the_limit();
        let things = builder.things;
        for name in self.missing_textures(world) {
            world.load.unresolved.remove(&name);
        }
        world.things = things;

        made.thing_warnings.clear();
        let omission = Omission::NotLoaded(TOO_MANY_PIECES.into());
        if is_over_the_limit {
            made.thing_warnings.push(TOO_MANY_PIECES.into());
            world.load.omissions.insert(omission);
        } else {
            world.load.omissions.remove(&omission);
        }
        let classes: BTreeSet<&str> = world.things.iter().flat_map(Thing::missing_classes).collect();
        if self.has_classes && !classes.is_empty() {
            let names = abridged(classes.into_iter(), 8);
            made.thing_warnings.push(format!("missing classes, whose objects keep their markers: {names}"));
        }
        made.thing_warnings.extend(particles::warning(world));
        if let Some(oni) = &mut world.oni {
            let count = oni.from_records.quad_warnings.len() + oni.from_records.thing_warnings.len();
            let warnings = made.quad_warnings.iter().chain(&made.thing_warnings).cloned();
            world.load.warnings.splice(self.earlier_warnings..self.earlier_warnings + count, warnings);
            oni.from_records = made;
        }
        let missing = self.missing_textures(world);
        world.load.unresolved.extend(missing);
        set_viewpoints(world);
        facts::count_things(world);
    }

    /// The textures that consoles and scripts name, and that neither the files nor the quads' table have.
    fn missing_textures(&self, world: &World) -> Vec<String> {
        let of_scripts = world.oni().into_iter().flat_map(|oni| &oni.from_records.script_assets.textures);
        let named = world.things.iter().flat_map(screens_of).chain(of_scripts);
        let is_missing = |name: &&String| {
            !name.is_empty() && !self.styles.by_name.contains_key(*name) && !self.inventory.is_in_files(TEXTURE, name)
        };
        named.filter(is_missing).map(|name| format!("TXMP{name}")).collect()
    }

    fn lacks_assets_of(&self, world: &World, records: &OniRecords) -> bool {
        let Some(assets) = world.oni().map(|oni| &oni.from_records.script_assets) else { return false };
        let given = records.quad_changes.values().flat_map(|change| &change.texture);
        let lacks_texture =
            |name: &String| !self.styles.by_name.contains_key(name) && self.inventory.lacks(TEXTURE, name);
        given.chain(&assets.textures).any(lacks_texture)
            || self.inventory.lacks_assets_of_scripts(assets)
            || world.things.iter().any(|thing| self.inventory.lacks_assets_of(thing))
    }
}

/// Works out all that follows from the quads' styles.
pub fn follow_quads(world: &mut World, made: &mut FromRecords, earlier: Option<&World>) {
    world.bounds = Aabb::around(world.quads.iter().filter(|quad| quad.is_scenery()).flat_map(|quad| quad.corners));
    world.main_bounds = quads::without_strays(world);
    world.scale = Scale { far: SCALE.far.max(4.0 * world.bounds.size().length()), ..SCALE };
    world.index_quads(earlier);
    decals::mark(world);
    facts::count_quads(world);
    made.quad_warnings = textures::warnings(world);
}

fn set_viewpoints(world: &mut World) {
    let player = world.player().map(|id| &world[id]);
    let at_the_start = player.map(|player| {
        let eye = player.position + Vec3::Y * world.scale.eye_height;
        let camera = Camera::looking_along(eye, (player.orientation * Vec3::Z).with_y(0.0));
        Viewpoint { name: "Player's start".into(), camera, ride: None }
    });
    let start = player.map(|player| player.position);
    let state = State::stored(world);
    let cameras = world.things().filter(|(_, thing)| thing.kind == ThingKind::Camera).filter_map(|(id, thing)| {
        let camera = Camera::at(*state.posed(world, id, 0).first()?);
        Some(Viewpoint { name: thing.label.clone(), camera, ride: Some(id) })
    });
    world.viewpoints = at_the_start.into_iter().chain(cameras).collect();
    world.start = start;
}
