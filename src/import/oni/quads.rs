//! Oni's quads in a world. This is where each one's indices are checked.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use glam::Vec3;
use rayon::prelude::*;

use super::styles::{self, QuadStyles};
use crate::edit::OniRecords;
use crate::formats::limits::is_in_range;
use crate::formats::oni::NONE;
use crate::formats::oni::environment::Environment;
use crate::formats::oni::objects::{Details, Object};
use crate::formats::oni::records::PlaneRecord;
use crate::scene::{Aabb, Plane, Quad, QuadId, Rgb, Surface, World};
use crate::support::text::counted;

const DARK: u8 = 0x3f;
/// The shade of a door that has no brighter corner.
pub const DARK_DOOR: Rgb = [DARK; 3];

pub fn plane(record: PlaneRecord) -> Plane {
    Plane { normal: record.normal, offset: record.offset }
}

pub struct QuadReader<'a> {
    pub environment: &'a Environment,
    pub records: &'a OniRecords,
    pub styles: &'a QuadStyles,
    pub opened_frames: &'a BTreeSet<QuadId>,
}

impl QuadReader<'_> {
    pub fn add_to(&self, world: &mut World) {
        let broken = |id: QuadId| Quad {
            surface: Surface::BROKEN,
            stored_flags: styles::stored_flags(self.records, id),
            ..Quad::default()
        };
        let all = (0..self.environment.quads.len() as u32).into_par_iter().map(QuadId);
        world.quads = all.map(|id| self.quad(id).unwrap_or_else(|_| broken(id))).collect::<Vec<_>>().into();

        let failures = world.quads().filter(|(_, quad)| quad.is_broken());
        let causes: BTreeMap<_, _> = failures.filter_map(|(id, _)| Some((id, self.quad(id).err()?))).collect();
        if let Some((first, cause)) = causes.first_key_value() {
            world.load.warnings.push(format!("skipped {}; quad {first} {cause}", counted(causes.len(), "broken quad")));
        }
        world.broken = causes.into();
    }

    fn quad(&self, id: QuadId) -> Result<Quad, String> {
        let Environment { points, uvs, planes, quads, quad_planes, .. } = self.environment;
        let record = &quads[id.index()];
        let link = quad_planes[id.index()];
        let object = (record.object_id != NONE).then_some(record.object_id);
        let mut quad = Quad { object, ..Quad::default() };
        self.styles.style(self.records, id, object, self.opened_frames)?.apply_to(&mut quad);
        let no_plane = || format!("has no usable plane: {} of {}", link.index(), planes.len());
        quad.plane = plane(link.lookup(planes).ok_or_else(no_plane)?);
        quad.surface.set(Surface::NEGATED_PLANE, link.is_negated());
        for corner in 0..4 {
            let source = corner.min(record.corner_count() - 1);
            let point = record.points[source];
            let uv = record.uvs[source];
            quad.corners[corner] =
                *points.get(point as usize).ok_or_else(|| format!("names point {point} of {}", points.len()))?;
            quad.uvs[corner] =
                *uvs.get(uv as usize).ok_or_else(|| format!("names texture coordinate {uv} of {}", uvs.len()))?;
            if !is_in_range(quad.corners[corner]) || !quad.uvs[corner].is_finite() {
                return Err(format!(
                    "has a corner at {} with texture coordinates {}",
                    quad.corners[corner], quad.uvs[corner]
                ));
            }
            let [_alpha, r, g, b] = record.shades[source].to_be_bytes();
            quad.shades[corner] = [r, g, b];
        }
        Ok(quad)
    }
}

/// The quads of each object, by the id that they carry.
pub fn by_object(world: &World) -> HashMap<u32, Vec<QuadId>> {
    let mut baked: HashMap<u32, Vec<QuadId>> = HashMap::new();
    for (id, quad) in world.quads() {
        if let Some(object) = quad.object {
            baked.entry(object).or_default().push(id);
        }
    }
    baked
}

pub fn shade_doors(world: &mut World, objects: &[Object], baked: &HashMap<u32, Vec<QuadId>>) {
    let doors = objects.iter().filter(|object| matches!(object.details, Details::Door(_)));
    for quads in BTreeSet::from_iter(doors.filter_map(Object::id_in_quads)).iter().filter_map(|id| baked.get(id)) {
        let shade = door_shade(world, quads);
        for quad in quads {
            world.quads[quad.index()].shades = [shade; 4];
        }
    }
}

/// The mean of the shades of a door's corners that are not dark. The game lights the whole door with it, shut or open.
fn door_shade(world: &World, baked: &[QuadId]) -> Rgb {
    let shades = baked.iter().flat_map(|&id| &world[id].shades[..world[id].corner_count()]);
    let bright = shades.filter(|shade| shade.iter().any(|&channel| channel > DARK));
    let sum: glam::Vec4 = bright.map(|shade| Vec3::from(shade.map(f32::from)).extend(1.0)).sum();
    if sum.w == 0.0 { DARK_DOOR } else { (sum.truncate() / sum.w).round().to_array().map(|channel| channel as u8) }
}

/// The box of the scenery without its strays. A stray has no BNV, holds under 1% of the quads, and is further from the
/// rest than the rest is wide.
pub fn without_strays(world: &World) -> Aabb {
    #[derive(Clone, Copy)]
    struct QuadPiece {
        bounds: Aabb,
        is_volume: bool,
    }
    let spanned = world.volumes.all.iter().map(|volume| volume.bounds).reduce(Aabb::union);
    // Usually all of the scenery lies close to the volumes.
    if spanned
        .map(|spanned| spanned.grown(spanned.size().max_element() / 2.0))
        .is_some_and(|near| near.union(world.bounds) == near)
    {
        return world.bounds;
    }
    let scenery = world
        .quads
        .iter()
        .filter(|quad| quad.is_scenery())
        .map(|quad| QuadPiece { bounds: quad.bounds(), is_volume: false });
    let mut pieces: Vec<QuadPiece> = scenery.collect();
    let quad_count = pieces.len();
    let volumes = world.volumes.all.iter().map(|volume| QuadPiece { bounds: volume.bounds, is_volume: true });
    let around = |pieces: &mut dyn Iterator<Item = &QuadPiece>| pieces.map(|piece| piece.bounds).reduce(Aabb::union);

    // The main box starts as the volumes and the middle half of the quads, and takes in whatever is near until nothing
    // is.
    let middle = |axis: usize| {
        let mut centres: Vec<f32> =
            pieces.iter().step_by(1 + quad_count / 4096).map(|piece| piece.bounds.centre()[axis]).collect();
        centres.sort_unstable_by(f32::total_cmp);
        [1, 3].map(|quarter| centres.get(centres.len() * quarter / 4).copied().unwrap_or(0.0))
    };
    let [x, y, z] = [0, 1, 2].map(middle);
    let mut main_box = Aabb::around([0, 1].map(|end| Vec3::new(x[end], y[end], z[end])));
    pieces.extend(volumes);
    let mut kept: Option<Aabb> = None;
    // Each round at least doubles the reach or ends the search, and coordinates are bounded.
    for _ in 0..64 {
        let reach = main_box.size().max_element();
        let (near, far): (Vec<QuadPiece>, Vec<QuadPiece>) =
            pieces.iter().partition(|piece| piece.is_volume || piece.bounds.gap(main_box).length() <= reach);
        kept = kept.into_iter().chain(around(&mut near.iter().filter(|piece| !piece.is_volume))).reduce(Aabb::union);
        pieces = far;
        if let Some(grown) = around(&mut near.iter()) {
            main_box = main_box.union(grown);
            continue;
        }
        // What is left lies far off. Each cluster of it that is too large to be a stray joins the main box.
        let mut clusters: BTreeMap<[i32; 3], (usize, Aabb)> = BTreeMap::new();
        for piece in &pieces {
            let cell =
                ((piece.bounds.centre() - main_box.centre()) / (2.0 * reach).max(1.0)).round().as_ivec3().to_array();
            let (count, bounds) = clusters.entry(cell).or_insert((0, piece.bounds));
            *count += 1;
            *bounds = bounds.union(piece.bounds);
        }
        match clusters
            .into_values()
            .filter(|(count, _)| count * 100 >= quad_count)
            .map(|(_, bounds)| bounds)
            .reduce(Aabb::union)
        {
            Some(large) => main_box = main_box.union(large),
            None => break,
        }
    }
    kept.unwrap_or(world.bounds)
}
