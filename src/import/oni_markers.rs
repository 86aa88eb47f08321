//! Oni's placed objects as markers.

use glam::{Affine3A, Vec3, vec3};

use crate::formats::oni::objects::{Details, Object};
use crate::scene::{Aabb, Entity, Property, Rgb, Shape};

struct Look {
    label: String,
    colour: Rgb,
    size: Vec3,
}

pub fn marker(object: &Object) -> Entity {
    let Look { label, colour, size } = look(&object.details);
    let is_volume = matches!(object.details, Details::TriggerVolume { .. });
    // A trigger volume runs from its position; everything else stands on it.
    let corner = if is_volume { Vec3::ZERO } else { size * vec3(-0.5, 0.0, -0.5) };
    let orientation = object.orientation();
    let world_from_cube =
        Affine3A::from_scale_rotation_translation(size, orientation, object.position + orientation * corner);
    let shape = Shape::Marker { world_from_cube, facing: (!is_volume).then(|| orientation * Vec3::Z) };
    let mut entity = Entity::new(
        object.details.collection(),
        label,
        colour,
        shape,
        Aabb::around(Aabb::UNIT.transformed_corners(world_from_cube)),
    );
    entity.properties = vec![
        Property::new("Object id", object.id),
        Property::numbers("Position", object.position.to_array()),
        Property::numbers("Rotation", object.rotation.to_array()),
    ];
    entity.properties.extend(own_properties(&object.details).into_iter().filter(|row| !row.value.is_empty()));
    entity
}

fn look(details: &Details) -> Look {
    let (person, item) = (vec3(6.0, 18.0, 6.0), Vec3::splat(4.0));
    let (label, colour, size) = match details {
        Details::Character { is_player, name, class, .. } => (
            if name.is_empty() { class } else { name }.clone(),
            if *is_player { [90, 220, 255] } else { [255, 110, 100] },
            person,
        ),
        Details::Flag { bgra: [b, g, r, _], number, .. } => {
            (format!("flag {number}"), [*r, *g, *b].map(|c| c.max(70)), vec3(1.5, 12.0, 1.5))
        }
        Details::Door { class, number } | Details::Console { class, number } => {
            (format!("{class} {number}"), [120, 170, 255], item)
        }
        Details::Furniture { class } => (class.clone(), [215, 180, 130], item),
        Details::Weapon { class } => (class.clone(), [255, 170, 60], item),
        Details::PowerUp { class } => (class.clone(), [120, 240, 140], item),
        Details::Particle { class, .. } => (class.clone(), [250, 240, 130], item),
        Details::TriggerVolume { name, size, .. } => (name.clone(), [215, 130, 255], *size),
        Details::Other(_) => (details.collection().into(), [190, 190, 200], item),
    };
    Look { label, colour, size }
}

fn own_properties(details: &Details) -> Vec<Property> {
    match details {
        Details::Character { is_player, absent_at_first, class, weapon, .. } => vec![
            Property::new("Class", class),
            Property::new("Weapon", weapon),
            Property::new("Role", if *is_player { "the player's start" } else { "" }),
            Property::new("Present", if *absent_at_first { "only when spawned" } else { "from the start" }),
        ],
        Details::Flag { note, .. } => vec![Property::new("Note", note)],
        Details::Particle { tag, .. } => vec![Property::new("Tag", tag)],
        Details::TriggerVolume { scripts: [entry, inside, exit], size, number, .. } => vec![
            Property::new("Number", number),
            Property::numbers("Size", size.to_array()),
            Property::new("On entry", entry),
            Property::new("While inside", inside),
            Property::new("On exit", exit),
        ],
        _ => Vec::new(),
    }
}
