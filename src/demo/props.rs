//! Columns, furniture and everything else that stands in the building.

use std::f32::consts::TAU;

use anyhow::Result;
use glam::{Affine3A, Mat3, Quat, Vec2, Vec3, Vec4, vec2, vec3};

use super::draft::Draft;
use super::paint::{PaintedTexture, TextureSet};
use super::plan::{LampPlan, PartPlan, Plan, ShapePlan, rotation};
use crate::formats::oni::flags::QuadFlags;
use crate::formats::oni::objects::Details;
use crate::scene::Aabb;
use crate::scene::geometry::BOX_FACES;
use crate::scene::sketch::{Facet, lathe};

/// The top byte of a quad's object id says what kind of object it belongs to.
const FURNITURE_KIND: u32 = 5;

#[derive(Default)]
pub struct Furnishings {
    pub lamps: Vec<LampPlan>,
    pub obstacles: Vec<Aabb>,
}

/// Projects a point along the main axis of `normal`, giving texture coordinates in units. V runs down a wall.
pub fn planar_uv(point: Vec3, normal: Vec3) -> Vec2 {
    [vec2(point.z, -point.y), vec2(point.x, point.z), vec2(point.x, -point.y)][normal.abs().max_position()]
}

pub fn add_props(draft: &mut Draft, plan: &Plan, textures: &TextureSet) -> Result<Furnishings> {
    let mut furnishings = Furnishings::default();
    for placement in &plan.place {
        let name = &placement.prop;
        let prop = plan.prop(name)?;
        let quarters = if placement.fourfold { 0..4u8 } else { 0..1 };
        for (quarter, at) in
            quarters.flat_map(|quarter| placement.at.iter().map(move |at| (f32::from(quarter) * 90.0, at)))
        {
            let position = turn(quarter) * at.truncate();
            let yaw = at.w + quarter;
            let object = if prop.furniture {
                let id = draft.add_object(position, yaw, Details::Furniture { class: name.clone() });
                Some(FURNITURE_KIND << 24 | id)
            } else {
                None
            };
            let world_from_prop = placement_matrix(position.extend(yaw));
            if let Some(lamp) = prop.lamp {
                furnishings.lamps.push(LampPlan { at: world_from_prop.transform_point3(lamp.at), ..lamp });
            }
            draft.scenery.particles.extend(prop.particles.iter().map(|particle| particle.record(world_from_prop)));
            furnishings.obstacles.extend(add_prop_faces(draft, plan, textures, name, world_from_prop, object)?);
        }
    }
    Ok(furnishings)
}

/// Adds a prop's faces to the level, as part of `object`. Returns the boxes of the parts that block a character.
pub fn add_prop_faces(
    draft: &mut Draft,
    plan: &Plan,
    textures: &TextureSet,
    name: &str,
    world_from_prop: Affine3A,
    object: Option<u32>,
) -> Result<Vec<Aabb>> {
    let prop = plan.prop(name)?;
    let mut obstacles = Vec::new();
    for part in &prop.parts {
        let texture = textures.named(&part.texture)?;
        let flags = texture.flags() | if prop.furniture { QuadFlags::FURNITURE } else { QuadFlags::empty() };
        let first = draft.faces.len();
        for facet in part_facets(part, &texture, plan.widest_face, first as u64) {
            let corners = facet.corners.map(|corner| world_from_prop.transform_point3(corner));
            let face = draft.add_face(name, &corners[..facet.corner_count], texture.id, flags);
            face.normals = facet.normals.map(|normal| world_from_prop.transform_vector3(normal));
            face.quad.uvs = facet.surface;
            face.quad.object = object;
            face.script_id = prop.script_id;
        }
        if !prop.trodden && !flags.contains(QuadFlags::NO_COLLISION) && !matches!(part.shape, ShapePlan::Canopy { .. })
        {
            obstacles.push(Aabb::around(draft.faces[first..].iter().flat_map(|face| face.quad.corners)));
        }
    }
    Ok(obstacles)
}

/// Makes a transform from x, y, z and a yaw in degrees.
pub fn placement_matrix(at: Vec4) -> Affine3A {
    Affine3A::from_mat3_translation(turn(at.w), at.truncate())
}

/// A part's facets in the prop's space. Flat ones are cut into pieces no wider than `step`.
pub fn part_facets(part: &PartPlan, texture: &PaintedTexture, step: f32, seed: u64) -> Vec<Facet> {
    let turn = rotation(part.turn);
    let placed = |facet: Facet| Facet {
        corners: facet.corners.map(|corner| turn * corner + part.at),
        normals: facet.normals.map(|normal| turn * normal),
        ..facet
    };
    facets(&part.shape, texture, step, seed).into_iter().map(placed).collect()
}

/// A rotation about y. It is exact at right angles, so that turned props stay on the lattice.
fn turn(degrees: f32) -> Mat3 {
    let rotation = Mat3::from_rotation_y(degrees.to_radians());
    if degrees % 90.0 == 0.0 { Mat3::from_cols_array(&rotation.to_cols_array().map(f32::round)) } else { rotation }
}

/// A shape's facets, with texture coordinates in their `surface`.
fn facets(shape: &ShapePlan, texture: &PaintedTexture, step: f32, seed: u64) -> Vec<Facet> {
    // A stretched, see-through texture, such as a halo's, needs no extra corners for baked light.
    let step = if texture.flags().contains(QuadFlags::TRANSPARENT) && texture.span.is_none() { f32::MAX } else { step };
    match shape {
        ShapePlan::Box(extent) => BOX_FACES
            .iter()
            .flat_map(|face| sheet(face.map(|corner| extent.aabb().corners()[corner]), texture, step))
            .collect(),
        ShapePlan::Sheet(corners) => sheet(*corners, texture, step),
        ShapePlan::Lathe { profile, sides } => {
            let girth = TAU * profile.iter().map(|point| point.x).fold(0.0, f32::max);
            let length: f32 = profile.windows(2).map(|pair| pair[0].distance(pair[1])).sum();
            let scale = texture.span.map_or(vec2(1.0, 1.0 / length), |span| vec2((girth / span).ceil(), 1.0 / span));
            lathe(profile, *sides)
                .into_iter()
                .map(|facet| Facet { surface: facet.surface.map(|at| at * scale), ..facet })
                .collect()
        }
        &ShapePlan::Canopy { centre, radii, sprays, size } => {
            let mut random = fastrand::Rng::with_seed(seed);
            let mut signed = || random.f32() * 2.0 - 1.0;
            let spray = |_| {
                let outward = vec3(signed(), signed(), signed()).normalize_or(Vec3::Y);
                let middle = centre + outward * radii * (0.75 + 0.25 * signed());
                let facing = (outward + vec3(signed(), signed(), signed()) * 0.7).normalize_or(Vec3::Y);
                let tilt = Quat::from_rotation_arc(Vec3::Z, facing) * Quat::from_rotation_z(signed() * 3.0);
                let corners = [[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]]
                    .map(|[x, y]| middle + tilt * vec3(x, y, 0.0) * size);
                // Normals that point out from the centre light the canopy as one round mass, not as flat cards.
                let normals = corners.map(|corner| ((corner - centre) / radii + Vec3::Y * 0.4).normalize());
                Facet { corners, normals, surface: [Vec2::Y, Vec2::ONE, Vec2::X, Vec2::ZERO], corner_count: 4 }
            };
            (0..sprays).map(spray).collect()
        }
    }
}

/// Cuts a flat quad into a grid of facets no wider than `step`.
fn sheet([a, b, c, d]: [Vec3; 4], texture: &PaintedTexture, step: f32) -> Vec<Facet> {
    let counts = (vec2(a.distance(b), a.distance(d)) / step).ceil().max(Vec2::ONE);
    let normal = (c - a).cross(d - b).normalize();
    let right = (b - a).normalize();
    let point = |at: Vec2| a.lerp(b, at.x).lerp(d.lerp(c, at.x), at.y);
    let uv = |at: Vec2| match texture.span {
        Some(span) => vec2((point(at) - a).dot(right), (point(at) - a).dot(right.cross(normal))) / span,
        None => vec2(at.x, 1.0 - at.y),
    };
    let cells =
        (0..counts.y as u32).flat_map(|row| (0..counts.x as u32).map(move |column| vec2(column as f32, row as f32)));
    let facet = |cell: Vec2| {
        let places = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y].map(|corner| (cell + corner) / counts);
        Facet { corners: places.map(point), normals: [normal; 4], surface: places.map(uv), corner_count: 4 }
    };
    cells.map(facet).collect()
}
