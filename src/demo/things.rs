//! Doors, devices, pickups, figures and moving objects, with the classes that they need.

use std::f32::consts::PI;
use std::sync::Arc;

use anyhow::Result;
use glam::{Affine3A, Vec2, Vec3, vec3};

use super::draft::Draft;
use super::figures::Figure;
use super::gaits::gaits;
use super::models::{Modeller, camera_animation, local_animation, smoothed};
use super::paint::TextureSet;
use super::plan::{ObjectKind, ObjectPlan, Plan};
use super::props::{add_prop_faces, placement_matrix};
use crate::formats::oni::animation::{AnimationFlags, RigidAnimation};
use crate::formats::oni::classes::*;
use crate::formats::oni::events::{Device, EventRecord};
use crate::formats::oni::objects::*;
use crate::formats::oni::patrol::PatrolStep;
use crate::formats::oni::scenery::{Mover, SECOND_LEAF};
use crate::scene::Aabb;

const DOOR_KEYS: [[f32; 5]; 4] =
    [[0.0; 5], [8.0, 1.0, 0.0, 0.0, 0.0], [50.0, 16.0, 0.0, 0.0, 0.0], [100.0, 0.0, 0.0, 0.0, 0.0]];
const DOOR_OPEN_FRAME: u16 = 50;
const LASER_KEYS: [[f32; 5]; 2] = [[0.0; 5], [120.0, 0.0, 16.0, 0.0, 0.0]];
const FRAMES_PER_FLIGHT_KEY: usize = 20;
const SCREENS: [&str; 3] = ["SLATE", "SCREEN", "PAPER"];
const EVERY_TEAM: u32 = 0xff;

/// The prop that is baked into the level for an object, and the top byte of its quads' object id.
struct StaticPart {
    prop: &'static str,
    kind: u32,
}

/// Adds the plan's objects and movers. Returns the boxes of whatever blocks a character.
pub fn add_things(draft: &mut Draft, plan: &Plan, textures: &TextureSet) -> Result<Vec<Aabb>> {
    let modeller = Modeller { plan, texture_set: textures, textures: draft.textures.clone() };
    let mut obstacles = Vec::new();
    add_movers(draft, &modeller)?;
    for ObjectPlan { at, is } in &plan.objects {
        let details = details(is, &modeller, &mut draft.classes)?;
        let id = draft.add_object(at.truncate(), at.w, details);
        if let ObjectKind::Character { figure, is_player, .. } = is
            && (*is_player || !draft.played.gaits.contains_key(figure))
        {
            draft.played.gaits.insert(figure.clone(), gaits(&Figure::new(plan, figure)?, &plan.gaits, *is_player)?);
        }
        let placed = placement_matrix(*at);
        let Some(StaticPart { prop, kind }) = static_part(is) else { continue };
        let boxes = add_prop_faces(draft, plan, textures, prop, placed, Some(kind << 24 | id))?;
        if let &ObjectKind::Door { id: door, .. } = is {
            add_prop_faces(
                draft,
                plan,
                textures,
                prop,
                placement_matrix(at.with_w(at.w + 180.0)),
                Some(kind << 24 | id),
            )?;
            // The game mirrors a second leaf by turning it over about x. A half turn about z makes that a turn about y,
            // which keeps it upright.
            for (leaf, origin) in [(0, placed), (SECOND_LEAF, placed * Affine3A::from_rotation_z(PI))] {
                let meshes = modeller.meshes(prop)?;
                draft.scenery.movers.push(Mover {
                    name: prop.into(),
                    script_id: 0xffff,
                    door: u32::from(door) + leaf,
                    blocks: false,
                    meshes,
                    animation: None,
                    origin,
                    particles: Vec::new(),
                });
            }
        } else {
            obstacles.extend(boxes);
        }
    }
    Ok(obstacles)
}

fn add_movers(draft: &mut Draft, modeller: &Modeller) -> Result<()> {
    for mover in &modeller.plan.movers {
        let meshes = modeller.meshes(&mover.prop)?;
        let particles = &modeller.plan.prop(&mover.prop)?.particles;
        let animation = Arc::new(match &mover.flight {
            Some(name) => local_animation(name, AnimationFlags::empty(), &smoothed(&mover.keys, FRAMES_PER_FLIGHT_KEY)),
            None => local_animation(&mover.prop, AnimationFlags::LOOP, &mover.keys),
        });
        for &at in &mover.at {
            let script_id = draft.scenery.movers.len() as u32 + 1;
            let animation = Some(animation.clone());
            draft.scenery.movers.push(Mover {
                name: mover.prop.clone(),
                script_id,
                door: 0,
                blocks: false,
                meshes: meshes.clone(),
                animation,
                origin: placement_matrix(at),
                particles: particles.iter().map(|particle| particle.record(Affine3A::IDENTITY)).collect(),
            });
        }
    }
    draft
        .scenery
        .free_animations
        .extend(modeller.plan.cameras.iter().map(|(name, keys)| Arc::new(camera_animation(name, keys))));
    Ok(())
}

fn static_part(object: &ObjectKind) -> Option<StaticPart> {
    match object {
        ObjectKind::Door { .. } => Some(StaticPart { prop: "door_leaf", kind: 3 }),
        ObjectKind::Laser { .. } => Some(StaticPart { prop: "laser_rail", kind: 13 }),
        ObjectKind::Turret => Some(StaticPart { prop: "turret_base", kind: 14 }),
        ObjectKind::Console { .. } => Some(StaticPart { prop: "lectern", kind: 15 }),
        _ => None,
    }
}

/// Adds a class to its table, and returns its name.
fn define<T>(table: &mut ClassTable<T>, name: &str, class: T) -> String {
    table.insert(name.into(), Some(Arc::new(class)));
    name.into()
}

fn details(object: &ObjectKind, modeller: &Modeller, classes: &mut Classes) -> Result<Details> {
    let flag_if = |is_set: &bool, flag: u32| if *is_set { flag } else { 0 };
    Ok(match object {
        ObjectKind::Character { name, figure, patrol, is_player, comes_later } => {
            Details::Character(Box::new(Character {
                flags: flag_if(is_player, Character::PLAYER) | flag_if(comes_later, Character::ABSENT_AT_FIRST),
                class: define(&mut classes.characters, figure, Figure::new(modeller.plan, figure)?.class(modeller)?),
                name: name.clone(),
                job: flag_if(&patrol.is_some(), Character::PATROL_JOB),
                patrol: patrol.unwrap_or_default(),
                ..Character::default()
            }))
        }
        &ObjectKind::Flag(id) => Details::Flag { bgra: [255, 240, 235, 255], id, note: String::new() },
        ObjectKind::Patrol { name, id, flags } => Details::Patrol {
            name: name.clone(),
            id: *id,
            steps: flags.iter().copied().map(PatrolStep::go_to).chain([PatrolStep::LOOP]).collect(),
        },
        ObjectKind::Weapon(name) => Details::Weapon {
            class: define(&mut classes.weapons, name, WeaponClass { mesh: modeller.mesh(name)?, lift: 0.0 }),
        },
        ObjectKind::PowerUp(name) => {
            let class = PowerUpClass {
                mesh: modeller.mesh(name)?,
                glow: Some(modeller.texture("HALO")?),
                glow_half_size: Vec2::splat(7.0),
            };
            Details::PowerUp { class: define(&mut classes.power_ups, name, class) }
        }
        ObjectKind::Volume { name, size } => Details::TriggerVolume(TriggerVolume {
            name: name.clone(),
            scripts: [format!("enter_{name}"), String::new(), String::new()],
            teams: EVERY_TEAM,
            size: *size,
            id: 1,
            ..TriggerVolume::default()
        }),
        ObjectKind::Door { id, is_locked } => {
            let animation = RigidAnimation {
                open_frame: DOOR_OPEN_FRAME,
                ..local_animation("door_slides", AnimationFlags::empty(), &DOOR_KEYS)
            };
            let class = define(&mut classes.doors, "sliding_door", DoorClass { animation: Some(Arc::new(animation)) });
            let flags = Door::DOUBLE | if *is_locked { Door::LOCKED } else { 0 };
            Details::Door(Door { class, id: *id, flags, opens_within_squared: 900.0, ..Door::default() })
        }
        ObjectKind::Console { unlocks, calls } => {
            for name in SCREENS {
                classes.textures.insert(name.into(), modeller.texture(name)?);
            }
            let class = define(
                &mut classes.consoles,
                "lectern",
                ConsoleClass { stand: Vec3::Z * 9.0, screen: modeller.mesh("lectern_screen")? },
            );
            let events = vec![
                EventRecord::Switch { device: Device::DoorLock, on: false, id: *unlocks },
                EventRecord::Script(calls.clone()),
            ];
            Details::Console(Console {
                class,
                id: 1,
                flags: ACTIVE_AT_FIRST,
                screens: SCREENS.map(String::from),
                events,
            })
        }
        ObjectKind::Laser { calls } => {
            let animation = Some(Arc::new(local_animation("laser_rises", AnimationFlags::empty(), &LASER_KEYS)));
            let class = TriggerClass {
                emitter: modeller.mesh("laser")?,
                beam_start: Vec3::Z * 3.0,
                beam_direction: Vec3::Z,
                animation,
            };
            Details::Trigger(LaserTrigger {
                class: define(&mut classes.triggers, "laser", class),
                id: 1,
                flags: ACTIVE_AT_FIRST | LaserTrigger::BACK_AND_FORTH,
                bgra: [40, 40, 255, 255],
                speed: 1.0,
                emitters: 2,
                events: vec![
                    EventRecord::Switch { device: Device::Turret, on: true, id: 1 },
                    EventRecord::Script(calls.clone()),
                ],
                ..LaserTrigger::default()
            })
        }
        ObjectKind::Particle { class, tag } => {
            Details::Particle { class: class.clone(), tag: tag.clone(), flags: 0, decal_size: Vec2::ONE }
        }
        ObjectKind::Turret => {
            let class = TurretClass {
                head: modeller.mesh("turret_head")?,
                barrel: modeller.mesh("turret_barrel")?,
                head_pivot: vec3(0.0, 14.0, 0.0),
                barrel_pivot: vec3(0.0, 2.6, 0.0),
                pitch: [-0.4, 0.5],
                yaw: [-0.7, 0.7],
            };
            Details::Turret(Turret { class: define(&mut classes.turrets, "bronze_turret", class), id: 1, targets: 1 })
        }
    })
}
