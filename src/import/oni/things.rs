//! Oni's placed objects, moving objects, corpses and cameras as things.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3};

use super::rigs::{OniRigBuilder, door_shade, upright};
use super::textures::Textures;
use super::{records, scripted};
use crate::formats::oni::Level;
use crate::formats::oni::animation::{AnimationFlags, RigidAnimation};
use crate::formats::oni::classes::{ClassTable, StandIn};
use crate::formats::oni::objects::{Character, Details, Door, Object};
use crate::formats::oni::patrol::PatrolStep;
use crate::formats::oni::scenery::{Extra, Mover, SECOND_LEAF, Scenery};
use crate::scene::rig::Rig;
use crate::scene::thing::{FieldOfFire, MissingReference, MoverAnimation, Route, ThingData};
use crate::scene::{
    Aabb, Camera, QuadId, Ray, RecordId, Rgb, Shape, State, Surface, Thing, ThingId, ThingKind, Viewpoint, World,
};
use crate::script::effect::Spawn;
use crate::support::text::abridged;

/// The limit on the joints and parts of all rigs together. A thousand characters have 40,000.
const MOST_RIG_PIECES: usize = 500_000;

struct ThingBuilder<'a, 'b> {
    rigs: OniRigBuilder<'a, 'b>,
    level: &'a Level,
    /// The quads of each object, by the id that they carry.
    baked: HashMap<u32, Vec<QuadId>>,
    flags: HashMap<u16, &'a Object>,
    door_leaves: HashMap<u32, &'a Mover>,
    /// The ids of the talk settings that some character has. Levels also carry unused ones from other levels.
    talks_in_use: BTreeSet<u16>,
    rig_pieces: usize,
}

pub fn add(world: &mut World, level: &Level, spawns: &BTreeSet<Spawn>, textures: &mut Textures) {
    let mut builder = ThingBuilder::new(world, level, textures);
    for object in &level.objects {
        let thing = builder.placed(object);
        builder.push(thing);
    }
    builder.add_scenery(&level.scenery);
    for spawn in spawns {
        builder.add_spawn(spawn);
    }
    if builder.rig_pieces > MOST_RIG_PIECES {
        world.load.leave_out("the things have over 500,000 joints and meshes, so the later ones are markers".into());
    }
    assign_patrols(world);
    add_viewpoints(world);
    let classes: BTreeSet<&str> = world.things.iter().flat_map(Thing::missing_classes).collect();
    if level.classes.are_at_hand && !classes.is_empty() {
        let names = abridged(classes.into_iter(), 8);
        world.load.warnings.push(format!("missing classes, whose objects keep their markers: {names}"));
    }
}

impl<'a, 'b> ThingBuilder<'a, 'b> {
    fn new(world: &'a mut World, level: &'a Level, textures: &'a mut Textures<'b>) -> Self {
        let mut baked: HashMap<u32, Vec<QuadId>> = HashMap::new();
        for (id, quad) in world.quads() {
            if let Some(object) = quad.object {
                baked.entry(object).or_default().push(id);
            }
        }
        // Where two flags or two leaves have one id, the first counts.
        let mut flags = HashMap::new();
        let mut talks_in_use = BTreeSet::new();
        for object in &level.objects {
            if let Details::Flag { id, .. } = object.details {
                flags.entry(id).or_insert(object);
            } else if let Details::Character(character) = &object.details {
                talks_in_use.insert(character.neutral);
            }
        }
        let mut door_leaves = HashMap::new();
        for leaf in level.scenery.movers.iter().filter(|mover| mover.door != 0) {
            door_leaves.entry(leaf.door).or_insert(leaf);
        }
        let rigs = OniRigBuilder::new(world, textures);
        Self { rigs, level, baked, flags, door_leaves, talks_in_use, rig_pieces: 0 }
    }

    /// Adds a thing to the world, with the bounds that follow from its rig.
    fn push(&mut self, mut thing: Thing) {
        self.rig_pieces += thing.rig.joints.len() + thing.rig.parts.len();
        if self.rig_pieces > MOST_RIG_PIECES {
            thing.rig = Rig::default();
        }
        let world = &mut *self.rigs.world;
        let mut pose = Vec::new();
        thing.rig.pose(&world.clips, &thing.initial.animation, 0, &mut pose);
        thing.reach = thing.rig.reach(&world.meshes, &world.clips);
        let own_parts = thing.rig.parts.iter().filter(|part| part.is_own());
        let boxes = own_parts.map(|part| world[part.mesh].bounds.transformed(pose[part.joint]));
        if let Some(meshes) = boxes.reduce(Aabb::union) {
            if !thing.lacks_class {
                thing.shape = Shape::Label;
            }
            thing.bounds = thing.baked.iter().map(|&quad| world[quad].bounds()).fold(meshes, Aabb::union);
        }
        world.things.push(thing);
    }

    fn note_missing_class(&self, thing: &mut Thing, name: &str) {
        thing.missing.push(MissingReference::Class(name.into()));
        // A character whose weapon is missing still has a body.
        let is_its_own = thing.class.as_deref().unwrap_or_default() == name;
        // A bare map has a player and no classes, and the player's marker would only be in the way of its pictures.
        thing.lacks_class |= is_its_own && (self.level.classes.are_at_hand || !thing.is_player());
    }

    fn device_class<T>(
        &self,
        thing: &mut Thing,
        tag: &[u8; 4],
        table: &'a ClassTable<T>,
        name: &str,
    ) -> Option<&'a Arc<T>> {
        if self.level.classes.stand_ins.contains(&StandIn { tag: *tag, name: name.into() }) {
            self.note_missing_class(thing, name);
        }
        self.class(thing, table, name)
    }

    fn class<T>(&self, thing: &mut Thing, table: &'a ClassTable<T>, name: &str) -> Option<&'a Arc<T>> {
        if !table.contains_key(name) {
            self.note_missing_class(thing, name);
        }
        table.get(name)?.as_ref().filter(|_| self.rig_pieces <= MOST_RIG_PIECES)
    }

    fn placed(&mut self, object: &Object) -> Thing {
        let mut thing = records::thing_of(object);
        thing.baked = object.id_in_quads().and_then(|id| self.baked.remove(&id)).unwrap_or_default();
        thing.rig = self.apply_class(&mut thing, object).unwrap_or_default();
        match &object.details {
            Details::Patrol { steps, .. } => self.add_route(&mut thing, steps),
            Details::Neutral { id, .. } => {
                if let ThingData::Talk { is_used, .. } = &mut thing.data {
                    *is_used = self.talks_in_use.contains(id);
                }
            }
            _ => {}
        }
        thing
    }

    /// Adds to the thing what its class says, and builds its rig.
    fn apply_class(&mut self, thing: &mut Thing, object: &Object) -> Option<Rig> {
        let classes = &self.level.classes;
        match &object.details {
            Details::Door(door) => self.apply_door_class(thing, door),
            Details::Console(console) => {
                let class = self.device_class(thing, b"CONS", &classes.consoles, &console.class)?;
                if let ThingData::Console { user_position, .. } = &mut thing.data {
                    *user_position = Some(object.placement().transform_point3(class.stand));
                }
                Some(self.rigs.console(object, console, class, classes))
            }
            Details::Trigger(trigger) => {
                let class = self.device_class(thing, b"TRIG", &classes.triggers, &trigger.class)?;
                Some(self.rigs.trigger(object, trigger, class))
            }
            Details::Turret(turret) => {
                let class = self.device_class(thing, b"TURR", &classes.turrets, &turret.class)?;
                if let ThingData::Turret { field_of_fire, .. } = &mut thing.data {
                    let apex = object.placement().transform_point3(class.head_pivot + class.barrel_pivot);
                    *field_of_fire = Some(FieldOfFire { apex, pitch: class.pitch, yaw: class.yaw });
                }
                Some(self.rigs.turret(object, class))
            }
            Details::Weapon { class } => {
                let class = self.class(thing, &classes.weapons, class)?;
                Some(self.rigs.weapon(object, class))
            }
            Details::PowerUp { class } => {
                let class = self.class(thing, &classes.power_ups, class)?;
                Some(self.rigs.power_up(object, class))
            }
            Details::Character(character) => {
                let weapon = character.weapon_class().and_then(|name| self.class(thing, &classes.weapons, name));
                let class = self.class(thing, &classes.characters, &character.class)?;
                Some(self.rigs.character(upright(object.position, object.rotation.y), class, weapon.map(Arc::as_ref)))
            }
            _ => None,
        }
    }

    fn apply_door_class(&mut self, thing: &mut Thing, door: &Door) -> Option<Rig> {
        let shade = door_shade(self.rigs.world, &thing.baked);
        for quad in &thing.baked {
            self.rigs.world.quads[quad.index()].shades = [shade; 4];
        }
        let class = self.device_class(thing, b"DOOR", &self.level.classes.doors, &door.class)?;
        if let Some(animation) = &class.animation
            && let ThingData::Door { open_frame, .. } = &mut thing.data
        {
            *open_frame = animation.open_frame.max(1).into();
        }
        let leaf = |offset: u32| self.door_leaves.get(&(u32::from(door.id) + offset)).copied().filter(|_| door.id != 0);
        let leaves = [leaf(0), leaf(SECOND_LEAF)];
        Some(self.rigs.door(door, class, leaves, shade))
    }

    fn add_route(&self, thing: &mut Thing, steps: &[PatrolStep]) {
        let place = |step: &PatrolStep| {
            step.point.or_else(|| Some(self.flags.get(&step.flag?)?.position)).filter(|_| step.moves())
        };
        let points: Vec<Vec3> = steps.iter().filter_map(place).collect();
        let places_before = |index: usize| steps.iter().take(index).filter_map(place).count();
        let loops_to =
            steps.iter().find_map(PatrolStep::loops_to).map(places_before).filter(|&index| index < points.len());
        let missing: BTreeSet<u16> =
            steps.iter().filter_map(|step| step.flag).filter(|flag| !self.flags.contains_key(flag)).collect();
        thing.missing.extend(missing.into_iter().map(|flag| MissingReference::Flag(flag.into())));
        // The game ignores the position in a path's record.
        if let Some(&first) = points.first() {
            thing.position = first;
            thing.shape = Shape::Label;
            thing.bounds = Aabb::around(points.iter().copied());
        }
        if let ThingData::Path { route, .. } = &mut thing.data {
            *route = Route { points, loops_to };
        }
    }

    fn add_spawn(&mut self, spawn: &Spawn) {
        let flag = u16::try_from(spawn.flag).ok().and_then(|id| self.flags.get(&id));
        let Some((flag, details)) = flag.zip(scripted::details_of(spawn)) else { return };
        let mut thing =
            self.placed(&Object { id: 0, flags: 0, position: flag.position, rotation: flag.rotation, details });
        if let Some(header) = &mut thing.header {
            header.id = None;
        }
        thing.record = RecordId::named(&format!("{}@flag{}", spawn.class, spawn.flag));
        thing.data = ThingData::Pickup { spawn: Some(spawn.clone()), fall: None };
        thing.initial.exists = false;
        self.push(thing);
    }

    fn add_extra(&mut self, extra: &Extra) {
        let flag = self.flags.get(&extra.flag);
        let position = flag.map_or(Vec3::ZERO, |flag| flag.position);
        let degrees = flag.map_or(0.0, |flag| flag.rotation.y);
        let data = ThingData::ScriptedCharacter { flag: extra.flag };
        let mut thing = marker(ThingKind::Character, data, &extra.name, position, records::CHARACTER_COLOUR);
        thing.record = RecordId::named(&format!("{}-{}", extra.name, extra.id));
        thing.id = Some(extra.id.into());
        thing.initial.exists = false;
        thing.orientation = Quat::from_rotation_y(degrees.to_radians());
        records::set_marker(&mut thing, records::CHARACTER_SIZE);
        thing.class = records::non_empty(&extra.class_name);
        match &extra.class {
            Some(class) => thing.rig = self.rigs.character(upright(position, degrees), class, None),
            None if thing.class.is_some() => self.note_missing_class(&mut thing, &extra.class_name),
            None => thing.lacks_class = true,
        }
        self.push(thing);
    }

    fn add_scenery(&mut self, scenery: &Scenery) {
        let has_unresolved_meshes = self.rigs.world.load.unresolved.iter().any(|name| name.starts_with("M3G"));
        for mover in scenery.movers.iter().filter(|mover| mover.door == 0) {
            let mut thing = self.mover(mover);
            if mover.meshes.is_empty() && has_unresolved_meshes {
                thing.missing.push(MissingReference::Mesh);
            }
            self.push(thing);
        }
        for corpse in &scenery.corpses {
            let position = corpse.limbs[0].translation.into();
            let thing = marker(ThingKind::Corpse, ThingData::Corpse, &corpse.name, position, [165, 100, 95]);
            let rig = self.rigs.corpse(corpse);
            self.push(Thing { class: Some(corpse.class.name.clone()), rig, ..thing });
        }
        for particle in &scenery.particles {
            let data = ThingData::LevelParticle;
            let mut thing =
                marker(ThingKind::Particle, data, &particle.tag, particle.position, records::PARTICLE_COLOUR);
            thing.record = RecordId::placed(&particle.class, particle.position);
            thing.class = Some(particle.class.clone());
            thing.label = particle.class.clone();
            self.push(thing);
        }
        for extra in &scenery.extras {
            self.add_extra(extra);
        }
        for animation in &scenery.named_animations {
            self.rigs.rigid_clip(animation);
        }
        for animation in &scenery.free_animations {
            // Scripts may give any of these to a mover. Those in the world's space are also cameras.
            self.rigs.rigid_clip(animation);
            if !animation.flags.contains(AnimationFlags::LOCAL) {
                self.add_camera(animation);
            }
        }
    }

    fn mover(&mut self, mover: &Mover) -> Thing {
        let rig = self.rigs.mover(mover.origin, mover.animation.as_ref(), &mover.meshes);
        let mut pose = Vec::new();
        rig.pose(&self.rigs.world.clips, &Default::default(), 0, &mut pose);
        let animation = mover.animation.as_ref().map(|animation| MoverAnimation {
            name: animation.name.clone(),
            frames: animation.frames.into(),
            starts_by_itself: animation.flags.contains(AnimationFlags::STARTS_BY_ITSELF),
        });
        let data = ThingData::Mover { script_id: mover.script_id, blocks: mover.blocks, animation };
        let thing = marker(ThingKind::Mover, data, &mover.name, pose[0].translation.into(), [110, 240, 195]);
        Thing { record: RecordId::named(&format!("{}-{}", mover.name, mover.script_id)), rig, ..thing }
    }

    fn add_camera(&mut self, animation: &Arc<RigidAnimation>) {
        let path = animation.keys.iter().map(|key| key.position).collect();
        let data = ThingData::Camera { frames: animation.frames.into(), path };
        let thing = marker(ThingKind::Camera, data, &animation.name, animation.keys[0].position, [200, 200, 255]);
        let rig = self.rigs.mover(Affine3A::IDENTITY, Some(animation), &[]);
        self.push(Thing { record: RecordId::named(&animation.name), rig, ..thing });
    }
}

/// Starts a thing that is not a placed object.
fn marker(kind: ThingKind, data: ThingData, name: &str, position: Vec3, colour: Rgb) -> Thing {
    let record = RecordId::placed(name, position);
    let mut thing = Thing { kind, record, name: records::non_empty(name), position, colour, data, ..Thing::default() };
    thing.label = if name.is_empty() { thing.type_name() } else { name }.into();
    records::set_marker(&mut thing, Vec3::splat(4.0));
    thing
}

/// Gives each patrolling character its path. Where two paths have one id, the first counts.
fn assign_patrols(world: &mut World) {
    let mut paths: HashMap<Option<u32>, ThingId> = HashMap::new();
    for (id, path) in world.things().filter(|(_, thing)| thing.kind == ThingKind::Path) {
        paths.entry(path.id).or_insert(id);
    }
    for thing in &mut world.things {
        if let ThingData::Character(character) = &thing.data
            && character.job == Character::PATROL_JOB
        {
            let path_id = character.patrol.into();
            thing.initial.patrol = paths.get(&Some(path_id)).copied();
            if thing.initial.patrol.is_none() {
                thing.missing.push(MissingReference::Patrol(path_id));
            }
        }
    }
}

/// The game lets a weapon fall from where it is placed. This puts each one on the floor where it would land.
pub fn drop_weapons(world: &mut World) {
    for id in world.things_with(ThingKind::Weapon, None).to_vec() {
        let down = Ray::new(world[id].position + Vec3::Y, Vec3::NEG_Y, world.scale.far);
        let floor = world.first_hit(&down, |_, quad| quad.is(Surface::BLOCKS_SHOTS));
        let Some(fall) = floor.map(|distance| distance - 1.0).filter(|&fall| fall > 0.5) else { continue };
        let thing = &mut world.things[id.index()];
        let moved = Affine3A::from_translation(Vec3::NEG_Y * fall);
        if let Some(root) = thing.rig.joints.first_mut() {
            root.offset = moved * root.offset;
            thing.bounds = thing.bounds.transformed(moved);
            thing.reach = thing.reach.map(|reach| reach.transformed(moved));
            if let ThingData::Pickup { fall: own, .. } = &mut thing.data {
                *own = Some(fall);
            }
        }
    }
}

fn add_viewpoints(world: &mut World) {
    if let Some(player) = world.player().map(|id| &world[id]) {
        let eye = player.position + Vec3::Y * world.scale.eye_height;
        let camera = Camera::looking_along(eye, (player.orientation * Vec3::Z).with_y(0.0));
        world.start = Some(player.position);
        world.viewpoints.push(Viewpoint { name: "Player's start".into(), camera, ride: None });
    }
    let state = State::stored(world);
    let cameras = world.things().filter(|(_, thing)| thing.kind == ThingKind::Camera).filter_map(|(id, thing)| {
        Some(Viewpoint {
            name: thing.label.clone(),
            camera: Camera::at(*state.posed(world, id, 0).first()?),
            ride: Some(id),
        })
    });
    let cameras: Vec<Viewpoint> = cameras.collect();
    world.viewpoints.extend(cameras);
}
