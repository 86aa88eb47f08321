//! A Final Fantasy VII field as a world. Walkmesh triangle n is quad n.

pub mod lone;
pub mod painting;

mod figure;
mod model_files;
mod rigs;
mod space;
mod stock;

use glam::{DMat3, DVec3, IVec3, Mat3, Vec2, Vec3};

pub use self::figure::{LightAxes, model_properties};
pub use self::model_files::ModelFiles;
use self::rigs::FieldRigBuilder;
use self::space::{point, to_world};
use self::stock::Row;
pub use self::stock::Stock;
use crate::formats::ff7::field::{self, Field};
use crate::scene::facts::{Facts, FieldFacts};
use crate::scene::painting::Painting;
use crate::scene::sketch::{Sketch, SketchStyle};
use crate::scene::thing::{BackgroundTrigger, FieldGateway, LineStyle, WalkmeshTriangle};
use crate::scene::{
    Aabb, Camera, Quad, QuadId, RecordId, Rgb, Thing, ThingData, ThingId, ThingKind, ThingLine, Viewpoint, World,
};

/// Scales and rotation rows are fixed-point numbers.
const UNIT_SCALE: f32 = 512.0;
const UNIT_ROW: f64 = 4096.0;
const SCREEN_HEIGHT: f32 = 240.0;
/// Real fields have a handful; the rest of an oversized section is not worth listing.
const MOST_CAMERAS: usize = 256;
const WALKMESH_COLOUR: Rgb = [72, 104, 132];
const GATEWAY_COLOUR: Rgb = [110, 235, 150];
const TRIGGER_COLOUR: Rgb = [215, 130, 255];

pub fn world(
    name: String,
    field: &Field,
    map_list: &[String],
    light_axes: LightAxes,
    models: &ModelFiles,
) -> (World, Stock) {
    let mut sketch = Sketch::new(name);
    let painting = painting::of(&field.background);
    add_walkmesh(&mut sketch, field, if painting.is_some() { SketchStyle::Glassy } else { SketchStyle::TwoSided });
    let mesh = Aabb::around(sketch.world.quads.iter().flat_map(|quad| quad.corners));
    add_exits(&mut sketch, field, map_list);

    let cameras: Vec<Camera> = field.cameras.iter().filter_map(camera).take(MOST_CAMERAS).collect();
    let row = Row::beside(mesh, cameras.first());
    let stock = Stock::new(field, &sketch.world.quads, row, light_axes, models.are_at_hand);
    let mut rigger = FieldRigBuilder::new(models);
    for figure in stock.figures(&field.loader) {
        let rig = models.are_at_hand.then(|| figure.rig(&mut sketch.world, &mut rigger, models)).flatten();
        let thing = figure.thing(&mut sketch, rig);
        sketch.world.things.push(thing);
    }
    add_walkmesh_thing(&mut sketch.world, &field.walkmesh, mesh);

    let world = &mut sketch.world;
    world.viewpoints = cameras
        .into_iter()
        .zip(1..)
        .map(|(camera, number)| Viewpoint { name: format!("Camera {number}"), camera, ride: None })
        .collect();
    world.load.variants = (!field.loader.models.is_empty()).then(LightAxes::variants);
    world.load.warnings = field.warnings.iter().cloned().chain(rigger.warning()).collect();
    world.load.losses = world.load.warnings.len();
    world.load.facts = Facts::Field(facts(field));
    let mut world = sketch.finish();
    world.backdrop.painting = painting.map(|painting| place_painting(painting, field.cameras.first()));
    fit_pane(&mut world);
    (world, stock)
}

fn facts(field: &Field) -> FieldFacts {
    FieldFacts {
        triangles: field.walkmesh.len(),
        wall_edges: field.walkmesh.iter().flat_map(|triangle| triangle.neighbours).filter(Option::is_none).count(),
        models: field.loader.models.len(),
        animations: field.loader.animation_count(),
        cameras: field.cameras.len(),
        gateways: field.exits.gateways.len(),
        triggers: field.exits.triggers.len(),
        scroll_range: field.exits.scroll_range,
        tiles: field.background.layer_counts,
        palettes: field.background.palettes,
        pages: field.background.pages,
    }
}

/// Puts the picture before the first camera.
fn place_painting(mut painting: Painting, stored: Option<&field::Camera>) -> Painting {
    if let Some((stored, camera)) =
        stored.filter(|stored| stored.focal_length > 0).and_then(|stored| Some((stored, camera(stored)?)))
    {
        let field_from_view = rotation(stored).inverse().as_mat3();
        let pixel = f32::from(stored.focal_length).recip();
        let [right, down, forward] = [0, 1, 2].map(|axis| to_world(field_from_view.col(axis)));
        painting.eye = camera.position;
        painting.offset_from_pixel = Mat3::from_cols(right * pixel, down * pixel, forward);
    }
    painting
}

/// Puts the picture's pane behind all that its camera sees.
fn fit_pane(world: &mut World) {
    let Some(painting) = &mut world.backdrop.painting else { return };
    let forward = painting.offset_of(Vec2::ZERO, 1.0);
    let farthest =
        world.bounds.corners().map(|corner| (corner - painting.eye).dot(forward)).into_iter().fold(0.0, f32::max);
    painting.pane_depth = (farthest * 1.05).max(world.scale.near * 100.0);
    world.scale.far = world.scale.far.max(4.0 * painting.pane_depth);
}

fn rotation(stored: &field::Camera) -> DMat3 {
    let [right, down, forward] = { stored.rows }.map(|row| DVec3::from(row.map(f64::from)) / UNIT_ROW);
    DMat3::from_cols(right, down, forward).transpose()
}

/// Converts a stored camera. Returns `None` if its rows are not a rotation.
fn camera(stored: &field::Camera) -> Option<Camera> {
    let field::Camera { translation, focal_length, .. } = *stored;
    let rotation = rotation(stored);
    let (right, forward) = (rotation.row(0), rotation.row(2));
    // The rows are orthonormal only to rounding, so the transpose would miss the eye by several units.
    let eye =
        (rotation.determinant().abs() > 0.1).then(|| -(rotation.inverse() * IVec3::from(translation).as_dvec3()))?;
    let level = Camera::looking_along(to_world(eye.as_vec3()), to_world(forward.as_vec3()));
    let axes = level.orientation();
    let right = to_world(right.as_vec3());
    let fov = 2.0 * (SCREEN_HEIGHT / 2.0).atan2(focal_length.into()).to_degrees();
    Some(Camera {
        roll: right.dot(axes.y_axis).atan2(right.dot(axes.x_axis)).to_degrees(),
        fov: fov.clamp(1.0, 170.0),
        ..level
    })
}

/// Adds the walkmesh as one thing, so that it can be hidden and exported whole, while a click still finds one triangle.
fn add_walkmesh_thing(world: &mut World, triangles: &[field::Triangle], bounds: Aabb) {
    if triangles.is_empty() {
        return;
    }
    let owner = Some(ThingId(world.things.len() as u32));
    for line in &mut world.lines {
        line.owner = owner;
    }
    let stored = triangles.iter().map(|own| WalkmeshTriangle { corners: own.corners, neighbours: own.neighbours });
    world.things.push(Thing {
        record: RecordId::named("walkmesh"),
        data: ThingData::Walkmesh(stored.collect()),
        label: "walkmesh".into(),
        colour: WALKMESH_COLOUR,
        position: bounds.centre(),
        bounds,
        baked: (0..triangles.len() as u32).map(QuadId).collect(),
        ..Thing::default()
    });
}

fn add_walkmesh(sketch: &mut Sketch, field: &Field, finish: SketchStyle) {
    for (triangle, index) in field.walkmesh.iter().zip(0u32..) {
        let corners = triangle.corners.map(point);
        let shade = WALKMESH_COLOUR.map(|channel| channel + (index * 7 % 5) as u8 * 5);
        sketch.add(Quad::plain(&[corners[0], corners[2], corners[1]], shade), finish);
        for (edge, beyond) in triangle.neighbours.iter().enumerate() {
            let ends = [corners[edge], corners[(edge + 1) % 3]];
            sketch.world.lines.push(match beyond {
                Some(_) => ThingLine::new(ends, [170, 205, 235], LineStyle::Faint),
                None => ThingLine::new(ends, [255, 140, 90], LineStyle::Bold),
            });
        }
    }
}

/// Shows each gateway and trigger as a pane of glass that stands on its line.
fn add_exits(sketch: &mut Sketch, field: &Field, map_list: &[String]) {
    let height = Vec3::Y * figure::HEIGHT * (f32::from(field.loader.field_scale) / UNIT_SCALE).clamp(0.25, 4.0);
    let mut add = |kind, label: String, line: [[i16; 3]; 2], colour, data| {
        let [a, b] = line.map(point);
        let pane = [Quad::plain(&[a, b, b + height, a + height], colour)];
        let mut thing = Thing { kind, data, ..sketch.thing_of_quads(label, colour, pane, SketchStyle::Glassy) };
        thing.record = RecordId::placed(thing.type_name(), thing.position);
        sketch.world.things.push(thing);
    };
    for gateway in &field.exits.gateways {
        let destination = gateway.destination;
        let destination_name = map_list.get(usize::from(destination)).filter(|name| !name.is_empty()).cloned();
        let label = format!("to {}", destination_name.clone().unwrap_or_else(|| format!("field {destination}")));
        let data = FieldGateway {
            destination,
            destination_name,
            arrival: gateway.arrival,
            arrival_triangle: gateway.arrival_triangle,
            arrival_facing: gateway.arrival_facing[0],
        };
        add(ThingKind::Gateway, label, gateway.line, GATEWAY_COLOUR, ThingData::Gateway(data));
    }
    for (index, &field::Trigger { line, group, state, behaviour, sound }) in field.exits.triggers.iter().enumerate() {
        let data = ThingData::BackgroundTrigger(BackgroundTrigger { group, state, behaviour, sound });
        add(ThingKind::Other, format!("trigger {index}"), line, TRIGGER_COLOUR, data);
    }
}
