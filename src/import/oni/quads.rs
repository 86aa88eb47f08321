//! Oni's quads in a world. This is where each one's indices are checked, and where its flags get their meaning.

use std::collections::{BTreeMap, HashSet};

use glam::{IVec3, Vec3};
use rayon::prelude::*;

use crate::formats::limits::is_in_range;
use crate::formats::oni::environment::Environment;
use crate::formats::oni::flags::QuadFlags;
use crate::formats::oni::objects::{BakedType, Details, Door};
use crate::formats::oni::records::PlaneRecord;
use crate::formats::oni::{Level, NONE};
use crate::scene::{Aabb, Plane, Quad, Surface, TextureId, World};
use crate::support::text::counted;

pub fn plane(record: PlaneRecord) -> Plane {
    Plane { normal: record.normal, offset: record.offset }
}

pub const NO_TEXTURE: u16 = u16::MAX;

struct QuadReader<'a> {
    environment: &'a Environment,
    textures: Vec<TextureTraits>,
    untextured: TextureId,
    opened_frames: HashSet<usize>,
}

#[derive(Clone, Copy, Default)]
struct TextureTraits {
    breaks: bool,
    is_blackness: bool,
    is_additive: bool,
    has_holes: bool,
}

/// `untextured` is for the quads that name no texture, which the game allows of those that it never draws.
pub fn add(world: &mut World, level: &Level, untextured: TextureId) {
    let traits = level.textures.iter().zip(&world.textures).map(|(stored, texture)| {
        let name = stored.name.to_lowercase();
        TextureTraits {
            breaks: level.breakable.contains(&name),
            // OniSplit renames it when it rebuilds a level.
            is_blackness: matches!(name.as_str(), "blackness" | "_marker_blackness"),
            is_additive: texture.is_additive,
            has_holes: texture.is_cutout,
        }
    });
    let environment = &level.environment;
    let reader =
        QuadReader { environment, textures: traits.collect(), untextured, opened_frames: opened_frames(level) };
    let broken = |index: usize| Quad {
        surface: Surface::BROKEN,
        stored_flags: environment.quads[index].flags(),
        ..Quad::default()
    };
    let all = (0..environment.quads.len()).into_par_iter();
    world.quads = all.map(|index| reader.quad(index).unwrap_or_else(|_| broken(index))).collect();

    let failures = world.quads().filter(|(_, quad)| quad.is_broken());
    let causes: BTreeMap<_, _> = failures.filter_map(|(id, _)| Some((id, reader.quad(id.index()).err()?))).collect();
    if let Some((first, cause)) = causes.first_key_value() {
        world.load.warnings.push(format!("skipped {}; quad {first} {cause}", counted(causes.len(), "broken quad")));
    }
    world.broken = causes;
}

/// The frames that belong to a door. The game makes them invisible as the level starts, so that its rays pass.
fn opened_frames(level: &Level) -> HashSet<usize> {
    let key = |centre: Vec3| (centre * 64.0).round().as_ivec3();
    let centres = level.objects.iter().filter_map(|object| match &object.details {
        Details::Door(door) if door.flags & Door::HAS_FRAME != 0 => Some(key(door.centre)),
        _ => None,
    });
    let centres: HashSet<IVec3> = centres.collect();
    let frames = level.environment.door_frames.iter().filter(|frame| centres.contains(&key(frame.centre)));
    frames.map(|frame| frame.quad as usize).collect()
}

fn surface(flags: QuadFlags, texture: TextureTraits) -> Surface {
    let has = |bits| flags.intersects(bits);
    let is_solid = !has(QuadFlags::HIDDEN | QuadFlags::NO_COLLISION);
    let bits = [
        (Surface::TRIANGLE, has(QuadFlags::TRIANGLE)),
        (Surface::DRAWN, !has(QuadFlags::UNDRAWN)),
        (Surface::BLENDED, has(QuadFlags::TRANSPARENT) || texture.is_additive),
        (Surface::TRANSPARENT, has(QuadFlags::TRANSPARENT)),
        (Surface::TWO_SIDED, has(QuadFlags::BOTH_SIDES)),
        (Surface::HOLES, texture.has_holes),
        (Surface::BLACK_BOX, texture.is_blackness && flags.contains(QuadFlags::TWO_SIDED | QuadFlags::NO_COLLISION)),
        (Surface::BLOCKS_BODIES, is_solid && !has(QuadFlags::NO_CHARACTER_COLLISION)),
        (Surface::BEARS_FEET, is_solid && !has(QuadFlags::NO_CHARACTER_COLLISION | QuadFlags::WALL)),
        (Surface::BLOCKS_SHOTS, is_solid && !has(QuadFlags::NO_OBJECT_COLLISION)),
        (Surface::STOPS_RAYS, !has(QuadFlags::SEE_THROUGH)),
        (Surface::BREAKABLE, has(QuadFlags::BREAKABLE)),
        (Surface::DOOR_FRAME, has(QuadFlags::DOOR_FRAME)),
        (Surface::GHOST, has(QuadFlags::GHOST)),
        (Surface::STAIR_END, has(QuadFlags::STAIR_ENDS)),
        (Surface::INVISIBLE, has(QuadFlags::UNSEEN)),
    ];
    bits.into_iter().filter_map(|(bit, is_set)| is_set.then_some(bit)).collect()
}

impl QuadReader<'_> {
    /// A quad's flags as the game has them once the level has started.
    fn flags(&self, index: usize, texture: TextureTraits) -> QuadFlags {
        let record = &self.environment.quads[index];
        // The game clears this flag every frame.
        let mut flags = record.flags() - QuadFlags::JELLO;
        if texture.breaks {
            flags |= QuadFlags::BREAKABLE;
        }
        if self.opened_frames.contains(&index) {
            flags |= QuadFlags::INVISIBLE;
        } else if BakedType::of_id(record.object_id) == Some(BakedType::Door) && !flags.contains(QuadFlags::DOOR_FRAME)
        {
            // Every door starts shut.
            flags -= QuadFlags::INVISIBLE | QuadFlags::NO_COLLISION;
        }
        flags
    }

    fn quad(&self, index: usize) -> Result<Quad, String> {
        let Self { environment, textures, .. } = self;
        let Environment { points, uvs, planes, .. } = environment;
        let record = &environment.quads[index];
        let texture = environment.quad_textures[index];
        let link = environment.quad_planes[index];
        let (texture, traits) = match textures.get(usize::from(texture)) {
            Some(&traits) => (TextureId(texture.into()), traits),
            None if texture == NO_TEXTURE && record.flags().intersects(QuadFlags::UNDRAWN) => {
                (self.untextured, TextureTraits::default())
            }
            None => return Err(format!("names texture {texture} of {}", textures.len())),
        };
        let flags = self.flags(index, traits);
        let mut quad = Quad {
            plane: plane(
                link.lookup(planes)
                    .ok_or_else(|| format!("has no usable plane: {} of {}", link.index(), planes.len()))?,
            ),
            surface: surface(flags, traits),
            stored_flags: record.flags(),
            flags,
            texture,
            object: (record.object_id != NONE).then_some(record.object_id),
            ..Quad::default()
        };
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
