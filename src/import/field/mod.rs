//! A Final Fantasy VII field as a world. Walkmesh triangle n is quad n.

mod figure;
mod space;

use glam::{DMat3, DVec3, IVec3, Vec3};

use self::figure::Figure;
pub use self::figure::{LightAxes, model_properties};
use self::space::{point, to_world, triple};
use crate::formats::ff7::Model;
use crate::formats::ff7::field::{self, Field};
use crate::formats::ff7::script::Place;
use crate::formats::reader::padded_text;
use crate::scene::sketch::{Finish, Sketch};
use crate::scene::thing::LineStyle;
use crate::scene::{Aabb, Camera, Fact, Kind, Line, Property, Quad, QuadId, Ray, Rgb, Viewpoint, World};

/// Scales and rotation rows are fixed-point numbers.
const UNIT_SCALE: f32 = 512.0;
const UNIT_ROW: f64 = 4096.0;
const SCREEN_HEIGHT: f32 = 240.0;
/// Real fields have a handful; the rest of an oversized section is not worth listing.
const MOST_CAMERAS: usize = 256;
/// Of a stand-in at scale 1: three times the radius with which the game's characters collide.
const FIGURE_HEIGHT: f32 = 90.0;

pub fn world(name: String, field: &Field, map_list: &[String], light_axes: LightAxes) -> World {
    let mut sketch = Sketch::new(name, "Final Fantasy VII field");
    add_walkmesh(&mut sketch, field);
    let mesh = Aabb::around(sketch.world.quads.iter().flat_map(|quad| quad.corners));
    let scale_of = |model: &Model| f32::from(model.scale().unwrap_or(field.loader.field_scale).max(16)) / UNIT_SCALE;
    add_exits(&mut sketch, field, map_list);

    let cameras: Vec<Camera> = field.cameras.iter().filter_map(camera).take(MOST_CAMERAS).collect();
    // The unplaced stand along the side of the mesh that is furthest from the first camera, and so block no view.
    let away = cameras.first().map_or(Vec3::Z, |first| (mesh.centre() - first.position).with_y(0.0));
    let axis = if away.x.abs() > away.z.abs() { 0 } else { 2 };
    let (outward, along) = (Vec3::AXES[axis] * away[axis].signum(), Vec3::AXES[2 - axis]);
    let mut row_end = (mesh.centre() + outward * mesh.size() / 2.0).with_y(mesh.min.y);
    for (index, model) in field.loader.models.iter().enumerate() {
        let (owner, height) = (field.owners.get(index), FIGURE_HEIGHT * scale_of(model));
        let place = owner.and_then(|owner| owner.place);
        let feet = place.map(|place| stand(&sketch.world.quads[..field.walkmesh.len()], place)).unwrap_or_else(|| {
            row_end += along * height * 1.5;
            row_end + (outward - along * 0.75) * height
        });
        let name = owner.map(|owner| owner.entity.clone()).filter(|thing| !thing.is_empty());
        let name = name.unwrap_or_else(|| short_name(model, &field.loader.models));
        let note = if place.is_none() && !field.walkmesh.is_empty() { " (unplaced)" } else { "" };
        let figure = Figure { index, label: format!("{index} {name}{note}"), model, owner, feet, height, light_axes };
        figure.add_to(&mut sketch);
    }

    let world = &mut sketch.world;
    world.viewpoints = cameras
        .into_iter()
        .zip(1..)
        .map(|(camera, number)| Viewpoint { name: format!("Camera {number}"), camera, ride: None })
        .collect();
    world.variants = (!field.loader.models.is_empty()).then_some(LightAxes::CHOICE);
    world.warnings.clone_from(&field.warnings);
    world.losses = field.warnings.len();
    world.facts = vec![
        Fact::new("triangles", field.walkmesh.len()),
        Fact::new(
            "wall_edges",
            field.walkmesh.iter().flat_map(|triangle| triangle.neighbours).filter(Option::is_none).count(),
        ),
        Fact::new("models", field.loader.models.len()),
        Fact::new("animations", field.loader.models.iter().map(|model| model.animations.len()).sum::<usize>()),
        Fact::new("cameras", field.cameras.len()),
        Fact::new("gateways", field.exits.gateways.len()),
        Fact::new("triggers", field.exits.triggers.len()),
        Fact::new("scroll_range", field.exits.scroll_range.to_vec()),
    ];
    sketch.finish()
}

/// `None` if its rows are no rotation.
fn camera(stored: &field::Camera) -> Option<Camera> {
    let field::Camera { rows, translation, focal_length, .. } = *stored;
    let [right, down, forward] = rows.map(|row| DVec3::from(row.map(f64::from)) / UNIT_ROW);
    let rotation = DMat3::from_cols(right, down, forward).transpose();
    // The rows are orthonormal only to rounding, so the transpose would miss the eye by several units.
    let eye =
        (rotation.determinant().abs() > 0.1).then(|| -(rotation.inverse() * IVec3::from(translation).as_dvec3()))?;
    let level = Camera::looking_along(to_world(eye.as_vec3()), to_world(forward.as_vec3()));
    let (axes, right) = (level.orientation(), to_world(right.as_vec3()));
    let fov = 2.0 * (SCREEN_HEIGHT / 2.0).atan2(focal_length.into()).to_degrees();
    Some(Camera {
        roll: right.dot(axes.y_axis).atan2(right.dot(axes.x_axis)).to_degrees(),
        fov: fov.clamp(1.0, 170.0),
        ..level
    })
}

fn add_walkmesh(sketch: &mut Sketch, field: &Field) {
    for (triangle, index) in field.walkmesh.iter().zip(0u32..) {
        let corners = triangle.corners.map(point);
        let shade = [72, 104, 132].map(|channel| channel + (index * 7 % 5) as u8 * 5);
        sketch.add(Quad::plain(&[corners[0], corners[2], corners[1]], shade), Finish::TwoSided);
        let mut notes = Vec::new();
        for (edge, beyond) in triangle.neighbours.iter().enumerate() {
            let next = (edge + 1) % 3;
            let (colour, style) =
                if beyond.is_some() { ([170, 205, 235], LineStyle::Faint) } else { ([255, 140, 90], LineStyle::Bold) };
            sketch.world.lines.push(Line::new([corners[edge], corners[next]], colour, style));
            notes.push(Property::new(
                format!("Edge {edge}-{next}"),
                beyond.map_or("wall".into(), |other| format!("triangle {other}")),
            ));
        }
        let stored = triangle.corners.iter().enumerate().map(|(corner, &at)| triple(&corner.to_string(), at));
        notes.push(Property::new("Stored corners (z up)", "").with_children(stored));
        sketch.world.notes.insert(QuadId(index), notes);
    }
}

fn add_exits(sketch: &mut Sketch, field: &Field, map_list: &[String]) {
    let height = Vec3::Y * FIGURE_HEIGHT * (f32::from(field.loader.field_scale) / UNIT_SCALE).clamp(0.25, 4.0);
    let curtain = |line: [[i16; 3]; 2], colour| {
        let [a, b] = line.map(point);
        [Quad::plain(&[a, b, b + height, a + height], colour)]
    };
    for gateway in &field.exits.gateways {
        const GREEN: Rgb = [110, 235, 150];
        let id = gateway.destination;
        let name = map_list.get(usize::from(id)).filter(|name| !name.is_empty());
        let label = format!("to {}", name.cloned().unwrap_or_else(|| format!("field {id}")));
        let thing =
            sketch.add_thing(Kind::Gateway, "Gateway", label, GREEN, curtain(gateway.line, GREEN), Finish::Glassy);
        thing.leads_to = name.cloned();
        thing.properties = vec![
            Property::new("Destination id", id),
            Property::numbers("Arrival", gateway.arrival.map(f32::from)),
            Property::new("Arrival triangle", gateway.arrival_triangle),
            Property::new("Arrival facing", gateway.arrival_facing[0]),
        ];
    }
    for (index, trigger) in field.exits.triggers.iter().enumerate() {
        const YELLOW: Rgb = [245, 215, 100];
        let switch = if trigger.behaviour % 2 == 0 { "on" } else { "off" };
        let until =
            ["for good", "until one leaves", "until one leaves by one side"].get(usize::from(trigger.behaviour / 2));
        sketch
            .add_thing(
                Kind::Other,
                "Trigger",
                format!("trigger {index}"),
                YELLOW,
                curtain(trigger.line, YELLOW),
                Finish::Glassy,
            )
            .properties = vec![
            Property::new("Background group", trigger.group),
            Property::new("State", trigger.state),
            Property::new("Behaviour", format!("{}: {switch} {}", trigger.behaviour, until.unwrap_or(&"(unknown)"))),
            Property::new("Sound", trigger.sound),
        ];
    }
}

/// A script may leave the height to the walkmesh.
fn stand(walkmesh: &[Quad], Place { xy: [x, y], z, triangle }: Place) -> Vec3 {
    let given = point([x, y, z.unwrap_or(0)]);
    let floor = triangle.and_then(|triangle| walkmesh.get(usize::from(triangle))).filter(|_| z.is_none());
    floor.map_or(given, |floor| {
        let down = Ray::new(given.with_y(floor.bounds().max.y + 1.0), Vec3::NEG_Y, f32::MAX);
        floor.intersect(&down).map_or(given.with_y(floor.centre().y), |hit| down.at(hit.distance))
    })
}

/// Without `.char`, and without the field's name, with which all of its models' names begin.
fn short_name(model: &Model, all: &[Model]) -> String {
    let name = model.name.strip_suffix(b".char").unwrap_or(&model.name);
    let in_common = |other: &Model| name.iter().zip(&other.name).take_while(|(a, b)| a == b).count();
    let prefix = all.iter().map(in_common).min().filter(|&prefix| prefix < name.len());
    padded_text(&name[prefix.unwrap_or(0)..])
}
