//! Oni's placed objects, moving objects, corpses and cameras as things.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3, vec3};

use super::quads::OBJECT_KINDS;
use super::rigs::{OniRigBuilder, door_shade, upright};
use super::textures::Textures;
use super::{records, scripted};
use crate::formats::oni::Level;
use crate::formats::oni::animation::AnimationFlags;
use crate::formats::oni::classes::{ClassTable, StandIn, TurretClass};
use crate::formats::oni::objects::{Character, Details, Object};
use crate::formats::oni::patrol::PatrolStep;
use crate::formats::oni::scenery::{Extra, Mover, SECOND_LEAF, Scenery};
use crate::scene::thing::{HookCause, LineStyle, MissingReference, Route};
use crate::scene::{
    Aabb, Camera, Property, QuadId, Ray, RecordId, Shape, State, Surface, Thing, ThingId, ThingKind, ThingLine,
    Viewpoint, World,
};
use crate::script::effect::Spawn;
use crate::support::text::abridged;

/// Joints and parts. A thousand characters have 40,000.
const MOST_RIG_PIECES: usize = 500_000;
const FIELD_OF_FIRE_RADIUS: f32 = 60.0;

struct ThingBuilder<'a, 'b> {
    rigger: OniRigBuilder<'a, 'b>,
    level: &'a Level,
    baked: HashMap<u32, Vec<QuadId>>,
    flags: HashMap<u16, &'a Object>,
    leaves: HashMap<u32, &'a Mover>,
    rig_pieces: usize,
}

pub fn add(world: &mut World, level: &Level, spawns: &BTreeSet<Spawn>, textures: &mut Textures) {
    let mut baked: HashMap<u32, Vec<QuadId>> = HashMap::new();
    for (id, quad) in world.quads() {
        if let Some(object) = quad.object {
            baked.entry(object).or_default().push(id);
        }
    }
    // Backwards, so that the first of two with one id counts.
    let flag =
        |object| if let &Object { details: Details::Flag { id, .. }, .. } = object { Some((id, object)) } else { None };
    let flags = level.objects.iter().rev().filter_map(flag).collect();
    let leaves =
        level.scenery.movers.iter().rev().filter(|mover| mover.door != 0).map(|leaf| (leaf.door, leaf)).collect();
    let mut builder =
        ThingBuilder { rigger: OniRigBuilder::new(world, textures), level, baked, flags, leaves, rig_pieces: 0 };
    for object in &level.objects {
        let thing = builder.placed(object);
        builder.push(thing);
    }
    builder.add_scenery(&level.scenery);
    for spawn in spawns {
        builder.add_spawn(spawn);
    }
    if builder.rig_pieces > MOST_RIG_PIECES {
        world.leave_out("the things have over 500,000 joints and meshes, so the later ones are markers".into());
    }
    tie_patrols(world, level);
    mark_idle_talks(world, level);
    add_viewpoints(world);
    let missing = world.things.iter().flat_map(|thing| &thing.missing);
    let classes: BTreeSet<&String> = missing
        .filter_map(|reference| if let MissingReference::Class(name) = reference { Some(name) } else { None })
        .collect();
    if !classes.is_empty() {
        world
            .warnings
            .push(format!("missing classes, whose objects keep their markers: {}", abridged(classes.into_iter(), 8)));
    }
}

impl<'a> ThingBuilder<'a, '_> {
    fn push(&mut self, mut thing: Thing) {
        self.rig_pieces += thing.rig.joints.len() + thing.rig.parts.len();
        if self.rig_pieces > MOST_RIG_PIECES {
            thing.rig = Default::default();
        }
        let world = &mut *self.rigger.world;
        let mut pose = Vec::new();
        thing.rig.pose(&world.clips, &thing.initial.animation, 0, &mut pose);
        thing.reach = thing.rig.reach(&world.meshes, &world.clips);
        let own = thing
            .rig
            .parts
            .iter()
            .filter(|part| part.is_own())
            .map(|part| world[part.mesh].bounds.transformed(pose[part.joint]));
        if let Some(meshes) = own.reduce(Aabb::union) {
            if !thing.lacks_class {
                thing.shape = Shape::Label;
            }
            thing.bounds = thing.baked.iter().map(|&quad| world[quad].bounds()).fold(meshes, Aabb::union);
        }
        world.things.push(thing);
    }

    fn note_missing_class(&self, thing: &mut Thing, name: &str) {
        thing.properties.push(Property::new("Missing", format!("the class {name} is in no file")));
        thing.missing.extend(self.level.classes.are_at_hand.then(|| MissingReference::Class(name.into())));
        // A character whose weapon is missing still has a body.
        let is_its_own = thing.class.as_deref().unwrap_or_default() == name;
        // A bare map has a player and no classes, and that marker would only stand in its pictures.
        thing.lacks_class |= is_its_own && (self.level.classes.are_at_hand || !thing.is_player);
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
        let mut thing = records::describe(object);
        let classes = &self.level.classes;
        let top_byte = OBJECT_KINDS.iter().find(|(_, name)| *name == thing.kind.name());
        thing.baked =
            top_byte.and_then(|(kind, _)| self.baked.remove(&(kind << 24 | object.id & 0xff_ffff))).unwrap_or_default();
        let rig = match &object.details {
            Details::Door(door) => {
                let class = self.device_class(&mut thing, b"DOOR", &classes.doors, &door.class);
                let animation = class.and_then(|class| class.animation.as_ref());
                thing.open_frame = Some(animation.map_or(1, |animation| animation.open_frame.max(1).into()));
                let leaves = [0, SECOND_LEAF]
                    .map(|leaf| self.leaves.get(&(u32::from(door.id) + leaf)).copied().filter(|_| door.id != 0));
                let shade = door_shade(self.rigger.world, &thing.baked);
                for quad in &thing.baked {
                    self.rigger.world.quads[quad.index()].shades = [shade; 4];
                }
                class.map(|class| self.rigger.door(door, class, leaves, shade))
            }
            Details::Console(console) => {
                self.device_class(&mut thing, b"CONS", &classes.consoles, &console.class).map(|class| {
                    let stand = object.placement().transform_point3(class.stand);
                    thing.properties.push(Property::numbers("User stands at", stand.to_array()));
                    self.rigger.console(object, console, class, classes)
                })
            }
            Details::Trigger(trigger) => self
                .device_class(&mut thing, b"TRIG", &classes.triggers, &trigger.class)
                .map(|class| self.rigger.trigger(object, trigger, class)),
            Details::Turret(turret) => {
                self.device_class(&mut thing, b"TURR", &classes.turrets, &turret.class).map(|class| {
                    add_field_of_fire(&mut thing, object, class);
                    self.rigger.turret(object, class)
                })
            }
            Details::Weapon { class } => {
                self.class(&mut thing, &classes.weapons, class).map(|class| self.rigger.weapon(object, class))
            }
            Details::PowerUp { class } => {
                self.class(&mut thing, &classes.power_ups, class).map(|class| self.rigger.power_up(object, class))
            }
            Details::Character(character) => {
                let weapon = character.weapon_class().and_then(|name| self.class(&mut thing, &classes.weapons, name));
                let class = self.class(&mut thing, &classes.characters, &character.class);
                let stance = upright(object.position, object.rotation.y);
                class.map(|class| self.rigger.character(stance, class, weapon.map(Arc::as_ref)))
            }
            Details::Patrol { steps, .. } => {
                self.add_route(&mut thing, steps);
                None
            }
            _ => None,
        };
        Thing { rig: rig.unwrap_or_default(), ..thing }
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
        // The record's own position means nothing.
        if let Some(&first) = points.first() {
            thing.position = first;
            thing.shape = Shape::Label;
            thing.bounds = Aabb::around(points.iter().copied());
        }
        thing.route = Some(Route { points, loops_to });
    }

    fn add_spawn(&mut self, spawn: &Spawn) {
        let flag = u16::try_from(spawn.flag).ok().and_then(|id| self.flags.get(&id));
        let Some((flag, details)) = flag.zip(scripted::details_of(spawn)) else { return };
        let mut thing =
            self.placed(&Object { id: 0, flags: 0, position: flag.position, rotation: flag.rotation, details });
        thing.properties.retain(|row| row.name != "Object id");
        thing.properties.push(Property::new("Created at flag", spawn.flag));
        thing.initial.exists = false;
        thing.record = RecordId::named(&format!("{}@flag{}", spawn.class, spawn.flag));
        self.push(Thing { object_id: None, spawn: Some(spawn.clone()), ..thing });
    }

    fn add_extra(&mut self, extra: &Extra) {
        let flag = self.flags.get(&extra.flag);
        let (position, degrees) = flag.map_or((Vec3::ZERO, 0.0), |flag| (flag.position, flag.rotation.y));
        let mut thing = marker(ThingKind::Character, "Character", &extra.name, position, records::CHARACTER_COLOUR);
        thing.record = RecordId::named(&format!("{}-{}", extra.name, extra.id));
        thing.id = Some(extra.id.into());
        thing.initial.exists = false;
        thing.orientation = Quat::from_rotation_y(degrees.to_radians());
        records::mark(&mut thing, records::CHARACTER_SIZE);
        thing.class = Some(extra.class_name.clone()).filter(|name| !name.is_empty());
        thing.properties.extend(thing.class.as_ref().map(|name| Property::new("Class", name)));
        thing.properties.push(Property::new("Created at flag", extra.flag));
        match &extra.class {
            Some(class) => thing.rig = self.rigger.character(upright(position, degrees), class, None),
            None if thing.class.is_some() => self.note_missing_class(&mut thing, &extra.class_name),
            None => thing.lacks_class = true,
        }
        self.push(thing);
    }

    fn add_scenery(&mut self, scenery: &Scenery) {
        let films =
            scenery.films.iter().map(|film| (film.name.clone(), upright(film.position, film.facing.to_degrees())));
        self.rigger.world.films = films.collect();
        let misses_meshes = self.rigger.world.unresolved.iter().any(|name| name.starts_with("M3G"));
        for mover in scenery.movers.iter().filter(|mover| mover.door == 0) {
            let rig = self.rigger.mover(mover.origin, mover.animation.as_ref(), &mover.meshes);
            let mut pose = Vec::new();
            rig.pose(&self.rigger.world.clips, &Default::default(), 0, &mut pose);
            let mut thing = marker(ThingKind::Mover, "Mover", &mover.name, pose[0].translation.into(), [110, 225, 215]);
            thing.record = RecordId::named(&format!("{}-{}", mover.name, mover.script_id));
            thing.properties.push(Property::new("Script id", mover.script_id));
            thing.missing.extend((mover.meshes.is_empty() && misses_meshes).then_some(MissingReference::Mesh));
            if let Some(animation) = &mover.animation {
                thing
                    .properties
                    .push(Property::new("Animation", format!("{}, {} frames", animation.name, animation.frames)));
                thing.starts_by_itself = animation.flags.contains(AnimationFlags::STARTS_BY_ITSELF);
            }
            self.push(Thing { script_id: Some(mover.script_id), blocks: mover.blocks, rig, ..thing });
        }
        for corpse in &scenery.corpses {
            let thing =
                marker(ThingKind::Corpse, "Corpse", &corpse.name, corpse.limbs[0].translation.into(), [190, 150, 150]);
            let rig = self.rigger.corpse(corpse);
            self.push(Thing { class: Some(corpse.class.name.clone()), rig, ..thing });
        }
        for particle in &scenery.particles {
            let thing =
                marker(ThingKind::Particle, "Particle", &particle.tag, particle.position, records::PARTICLE_COLOUR);
            let record = RecordId::placed(&particle.class, particle.position);
            self.push(Thing { record, class: Some(particle.class.clone()), label: particle.class.clone(), ..thing });
        }
        for extra in &scenery.extras {
            self.add_extra(extra);
        }
        for animation in &scenery.named_animations {
            self.rigger.rigid_clip(animation);
        }
        for animation in &scenery.free_animations {
            let rig = self.rigger.mover(Affine3A::IDENTITY, Some(animation), &[]);
            if !animation.flags.contains(AnimationFlags::LOCAL) {
                let mut thing =
                    marker(ThingKind::Camera, "Camera", &animation.name, animation.keys[0].position, [200, 200, 255]);
                thing.record = RecordId::named(&animation.name);
                thing.properties.push(Property::new("Frames", animation.frames));
                let path = animation.keys.array_windows().map(|[from, to]| [from.position, to.position]);
                thing.detail_lines = path.map(|ends| ThingLine::new(ends, thing.colour, LineStyle::Bold)).collect();
                self.push(Thing { rig, ..thing });
            }
        }
    }
}

fn marker(kind: ThingKind, type_name: &str, name: &str, position: Vec3, colour: [u8; 3]) -> Thing {
    let label = if name.is_empty() { type_name } else { name }.into();
    let record = RecordId::placed(name, position);
    let name = Some(name.to_owned()).filter(|name| !name.is_empty());
    let mut thing =
        Thing { kind, record, type_name: type_name.into(), label, name, position, colour, ..Thing::default() };
    records::mark(&mut thing, Vec3::splat(4.0));
    thing.properties.push(Property::numbers("Position", position.to_array()));
    thing
}

/// The outline of what its barrel can point at.
fn add_field_of_fire(thing: &mut Thing, object: &Object, class: &TurretClass) {
    const STEPS: u8 = 12;
    let apex = object.placement().transform_point3(class.head_pivot + class.barrel_pivot);
    let aim = |angles: glam::Vec2| {
        let turn = object.orientation() * Quat::from_rotation_y(angles.x) * Quat::from_rotation_x(-angles.y);
        apex + turn * vec3(0.0, 0.0, FIELD_OF_FIRE_RADIUS)
    };
    let corners = [[0, 0], [1, 0], [1, 1], [0, 1]].map(|[yaw, pitch]| glam::vec2(class.yaw[yaw], class.pitch[pitch]));
    for (index, &from) in corners.iter().enumerate() {
        let along = |step: u8| aim(from.lerp(corners[(index + 1) % 4], f32::from(step) / f32::from(STEPS)));
        let edges = (0..STEPS).map(|step| [along(step), along(step + 1)]).chain([[apex, aim(from)]]);
        thing.detail_lines.extend(edges.map(|ends| ThingLine::new(ends, thing.colour, LineStyle::Bold)));
    }
    let degrees = |name, limits: [f32; 2]| {
        Property::new(name, format!("{:.0} to {:.0} degrees", limits[0].to_degrees(), limits[1].to_degrees()))
    };
    thing.properties.extend([degrees("Pitch", class.pitch), degrees("Yaw", class.yaw)]);
}

fn tie_patrols(world: &mut World, level: &Level) {
    let paths = world
        .things()
        .filter(|(_, thing)| thing.kind == ThingKind::Path)
        .filter_map(|(id, thing)| Some((thing.id?, id)));
    let mut by_id: HashMap<u32, ThingId> = HashMap::new();
    for (own, id) in paths {
        by_id.entry(own).or_insert(id);
    }
    // The placed objects come first among the things, in the same order.
    for (object, thing) in level.objects.iter().zip(&mut world.things) {
        if let Details::Character(character) = &object.details
            && character.job == Character::PATROL_JOB
        {
            thing.initial.patrol = by_id.get(&character.patrol.into()).copied();
            thing
                .missing
                .extend(thing.initial.patrol.is_none().then_some(MissingReference::Patrol(character.patrol.into())));
        }
    }
}

/// Levels carry the settings of talks from other levels, whose functions they have no need of.
fn mark_idle_talks(world: &mut World, level: &Level) {
    let settings =
        |object: &Object| if let Details::Character(own) = &object.details { Some(own.neutral) } else { None };
    let in_use: BTreeSet<u16> = level.objects.iter().filter_map(settings).collect();
    for (object, thing) in level.objects.iter().zip(&mut world.things) {
        if matches!(object.details, Details::Neutral { id, .. } if !in_use.contains(&id)) {
            for hook in &mut thing.hooks {
                hook.cause = HookCause::Never;
            }
        }
    }
}

/// The game lets a weapon fall from where it is placed. Here it ends as if it had been placed on that floor.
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
            thing.properties.push(Property::numbers("Falls by", [fall]));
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
