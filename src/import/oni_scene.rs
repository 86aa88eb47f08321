//! An Oni level as a scene. This is where each quad's indices are checked, once.

use std::collections::BTreeMap;

use glam::{I16Vec2, UVec2, Vec3, Vec3Swizzles};
use rayon::prelude::*;

use super::oni_markers;
use crate::formats::limits::is_in_range;
use crate::formats::oni::bnv::{self, Bnv};
use crate::formats::oni::environment::{Environment, PlaneRecord};
use crate::formats::oni::level::Warnings;
use crate::formats::oni::objects::Details;
use crate::formats::oni::texture::{self as stored, Content, StoredImage, TextureFlags};
use crate::formats::oni::{Level, NONE};
use crate::scene::texture::{FrameOrder, TextureState};
use crate::scene::volume::{BspNode, Grid, Portal};
use crate::scene::{
    Aabb, Camera, Engine, Fact, Image, ImageId, Plane, Property, Quad, QuadFlags, QuadId, Rgb, Scale, Scene, Texture,
    TextureId, Viewpoint, Volume, VolumeId, Volumes,
};
use crate::support::progress::Progress;
use crate::support::text::{abridged, counted};

const MISSING_COLOUR: Rgb = [255, 0, 255];
const UNTEXTURED_COLOUR: Rgb = [208, 208, 208];
const GAME_SCALE: Scale = Scale { near: 2.0, far: 10_000.0, speed: 80.0, eye_height: 18.0, metres_per_unit: Some(0.1) };
const BLACK_BOX_FLAGS: QuadFlags = QuadFlags::TWO_SIDED.union(QuadFlags::NO_COLLISION);

pub fn scene(level: Level, warnings: Warnings, progress: &Progress) -> Scene {
    progress.begin("checking quads", 0);
    let mut scene =
        Scene { kind: "Oni level", warnings: warnings.messages, losses: warnings.lost.len(), ..Scene::default() };
    add_quads(&mut scene, &level);
    add_textures(&mut scene, &level, progress);
    progress.begin("indexing", 0);

    let Level { name, environment, objects, .. } = level;
    scene.name = name;
    scene.volumes = volumes(&environment, &scene);
    scene.entities = objects.iter().map(oni_markers::marker).collect();
    let is_quad = |quad: u32| (quad as usize) < scene.quads.len();
    scene.script_ids = environment
        .script_ids
        .iter()
        .filter(|script| is_quad(script.quad))
        .map(|script| (QuadId(script.quad), script.id))
        .collect();
    for frame in &environment.door_frames {
        let rows =
            [Property::numbers("Centre", frame.centre.to_array()), Property::numbers("Size", frame.size.to_array())];
        scene.notes.insert(QuadId(frame.quad), vec![Property::new("Door frame", "").with_children(rows)]);
    }
    scene.bounds = Aabb::around(scene.quads.iter().filter(|quad| quad.is_scenery()).flat_map(|quad| quad.corners));
    scene.scale = Scale { far: GAME_SCALE.far.max(4.0 * scene.bounds.size().length()), ..GAME_SCALE };
    if let Some(player) =
        objects.iter().find(|object| matches!(object.details, Details::Character { is_player: true, .. }))
    {
        let eye = player.position + Vec3::Y * GAME_SCALE.eye_height;
        let camera = Camera::looking_along(eye, (player.orientation() * Vec3::Z).with_y(0.0));
        scene.start = Some(player.position);
        scene.viewpoints.push(Viewpoint { name: "Player's start".into(), camera });
    }
    scene.facts = facts(&scene, &environment);
    if let Err(error) = &environment.octree {
        scene.warnings.push(format!("{error} (the game's culling is not available)"));
        scene.losses += 1;
    }
    scene.engine = Some(Engine { octree: environment.octree.map_err(|error| error.to_string()), object_kind });
    scene.names = environment.debug_names;
    scene.indexed()
}

fn object_kind(kind: u8) -> Option<&'static str> {
    match kind {
        3 => Some("door"),
        5 => Some("furniture"),
        13 => Some("trigger"),
        14 => Some("turret"),
        15 => Some("console"),
        _ => None,
    }
}

fn plane(record: PlaneRecord) -> Plane {
    Plane { normal: record.normal, offset: record.offset }
}

#[derive(Clone, Copy)]
struct TextureTraits {
    breaks: bool,
    is_blackness: bool,
}

fn add_quads(scene: &mut Scene, level: &Level) {
    let traits = level.textures.iter().map(|texture| {
        let name = texture.name.to_lowercase();
        TextureTraits { breaks: level.breakable.contains(&name), is_blackness: name == "blackness" }
    });
    let (traits, environment): (Vec<_>, _) = (traits.collect(), &level.environment);
    let broken =
        |index: usize| Quad { is_broken: true, stored_flags: environment.quads[index].flags(), ..Quad::default() };
    let all = (0..environment.quads.len()).into_par_iter();
    scene.quads =
        all.map(|index| checked_quad(environment, &traits, index).unwrap_or_else(|_| broken(index))).collect();

    let failures = scene.quads().filter(|(_, quad)| quad.is_broken);
    let causes: BTreeMap<_, _> =
        failures.filter_map(|(id, _)| Some((id, checked_quad(environment, &traits, id.index()).err()?))).collect();
    if let Some((first, cause)) = causes.first_key_value() {
        scene.warnings.push(format!("skipped {}; quad {first} {cause}", counted(causes.len(), "broken quad")));
    }
    scene.broken = causes;
}

fn checked_quad(environment: &Environment, textures: &[TextureTraits], index: usize) -> Result<Quad, String> {
    let Environment { points, uvs, planes, .. } = environment;
    let (record, texture, link) =
        (&environment.quads[index], environment.quad_textures[index], environment.quad_planes[index]);
    let traits =
        textures.get(usize::from(texture)).ok_or_else(|| format!("names texture {texture} of {}", textures.len()))?;
    let mut quad = Quad {
        plane: plane(
            link.lookup(planes).ok_or_else(|| format!("has no usable plane: {} of {}", link.index(), planes.len()))?,
        ),
        plane_is_negated: link.is_negated(),
        stored_flags: record.flags(),
        // The game clears this flag every frame.
        flags: record.flags() - QuadFlags::JELLO,
        texture: TextureId(texture.into()),
        object: (record.object_id != NONE).then_some(record.object_id),
        is_black_box: traits.is_blackness && record.flags().contains(BLACK_BOX_FLAGS),
        ..Quad::default()
    };
    if traits.breaks {
        quad.flags |= QuadFlags::BREAKABLE;
    }
    for corner in 0..4 {
        let source = corner.min(record.corner_count() - 1);
        let (point, uv) = (record.points[source], record.uvs[source]);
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

fn add_textures(scene: &mut Scene, level: &Level, progress: &Progress) {
    let mut in_use = vec![false; level.textures.len()];
    scene.quads.iter().filter(|quad| !quad.is_broken).for_each(|quad| in_use[quad.texture.index()] = true);
    let mut wanted = vec![false; level.images.len()];
    for texture in
        level.textures.iter().zip(&in_use).filter(|&(_, &used)| used).map(|(texture, _)| texture).chain(&level.sky)
    {
        if let Content::Frames(frames) = &texture.content {
            frames.iter().for_each(|&frame| wanted[frame] = true);
        }
    }
    progress.begin("decoding textures", level.images.len());
    let decode = |(image, wanted): (&StoredImage, bool)| {
        progress.step();
        if wanted { Image::new(image.layout.decode(&image.bytes)) } else { Image::flat(UNTEXTURED_COLOUR) }
    };
    scene.images = level.images.par_iter().zip(wanted).map(decode).collect();
    scene.images.extend([MISSING_COLOUR, UNTEXTURED_COLOUR].map(Image::flat));

    scene.textures =
        level.textures.iter().map(|texture| adapt_texture(texture, &level.images, &scene.images)).collect();
    if scene.textures.is_empty() {
        // Broken quads still name texture 0.
        scene.textures.push(Texture { frames: vec![ImageId(0)], ..Texture::default() });
    }
    for (face, texture) in scene.sky.iter_mut().zip(&level.sky) {
        if let Content::Frames(frames) = &texture.content {
            *face = Some(ImageId(frames[0] as u32));
        }
    }
    if scene.textures.iter().any(|texture| texture.state == TextureState::Missing) {
        let mut drawn = vec![false; scene.textures.len()];
        scene.quads.iter().filter(|quad| quad.is_drawn()).for_each(|quad| drawn[quad.texture.index()] = true);
        let missing = scene
            .textures
            .iter()
            .zip(drawn)
            .filter(|(texture, drawn)| *drawn && texture.state == TextureState::Missing);
        let names: Vec<&String> = missing.map(|(texture, _)| &texture.name).collect();
        if !names.is_empty() {
            scene.warnings.push(format!(
                "{} drawn in magenta: {}",
                counted(names.len(), "missing texture"),
                abridged(names.iter(), 8)
            ));
        }
    }
}

/// `images` is `stored` decoded, followed by the two stand-ins.
fn adapt_texture(texture: &stored::Texture, stored: &[StoredImage], images: &[Image]) -> Texture {
    let (state, frames) = match &texture.content {
        Content::Frames(frames) => {
            let layout = stored[frames[0]].layout;
            (
                TextureState::Stored { size: [layout.width, layout.height], texel_type: layout.texel_type.name() },
                frames.clone(),
            )
        }
        Content::Missing => (TextureState::Missing, vec![stored.len()]),
        Content::Unreadable => (TextureState::Unreadable, vec![stored.len() + 1]),
    };
    let orders = [
        (TextureFlags::STANDING, FrameOrder::Standing),
        (TextureFlags::RANDOM, FrameOrder::Random),
        (TextureFlags::BACK_AND_FORTH, FrameOrder::BackAndForth),
    ];
    let has = |flag| texture.flags.contains(flag);
    Texture {
        name: texture.name.clone(),
        state,
        is_cutout: !has(TextureFlags::REFLECTIVE) && frames.iter().any(|&frame| images[frame].has_holes),
        frames: frames.into_iter().map(|frame| ImageId(frame as u32)).collect(),
        ticks_per_frame: texture.ticks_per_frame.into(),
        order: orders.into_iter().find(|&(flag, _)| has(flag)).map_or(FrameOrder::Loop, |(_, order)| order),
        clamp: [TextureFlags::CLAMP_U, TextureFlags::CLAMP_V].map(has),
        is_additive: has(TextureFlags::ADDITIVE),
    }
}

fn volumes(environment: &Environment, scene: &Scene) -> Volumes {
    let link = |index: u32| (index != NONE).then_some(index);
    let volume = |Bnv { record, adjacencies, cells }: &Bnv| {
        let floor = plane(record.floor);
        let is_slope = record.flags & bnv::STAIRS != 0
            && floor.normal.y.abs() > 0.01
            && is_in_range(floor.normal)
            && is_in_range(Vec3::splat(floor.offset));
        let portals = adjacencies.iter().map(|next| Portal { beyond: VolumeId(next.bnv), quad: QuadId(next.quad) });
        let cell_size = if record.grid_size.contains(&0) { 1.0 } else { record.cell_size };
        let origin = record.bounds.min.xz() + I16Vec2::from(record.grid_offset).as_vec2() * cell_size;
        Volume {
            bounds: Aabb { min: record.bounds.min, max: record.bounds.max },
            bsp_root: link(record.bsp_root),
            slope: is_slope.then_some(floor),
            portals: portals.filter(|portal| !scene[portal.quad].is_broken).collect(),
            grid: Grid { size: UVec2::from(record.grid_size), origin, cell_size, cells: cells.clone() },
        }
    };
    let nodes = environment.bnvs.bsp.iter().map(|node| BspNode {
        plane: plane(node.plane.lookup(&environment.planes).unwrap_or_default()),
        behind: link(node.behind),
        front: link(node.front),
    });
    Volumes::new(environment.bnvs.volumes.iter().map(volume).collect(), nodes.collect())
}

fn facts(scene: &Scene, environment: &Environment) -> Vec<Fact> {
    let count = |test: fn(&Quad) -> bool| scene.quads.iter().filter(|quad| test(quad)).count();
    let missing = scene.textures.iter().filter(|texture| texture.state == TextureState::Missing);
    let missing: std::collections::BTreeSet<&str> = missing.map(|texture| texture.name.as_str()).collect();
    vec![
        Fact::new("quads", scene.quads.len()),
        Fact::new("drawn", count(Quad::is_drawn)),
        Fact::new("triangles", count(|quad| quad.stored_flags.contains(QuadFlags::TRIANGLE))),
        Fact::new("points", environment.points.len()),
        Fact::new("textures", scene.textures.len()),
        Fact::new("bnvs", scene.volumes.all.len()),
        Fact::new("adjacencies", scene.volumes.portals().count()),
        Fact::new("leaves", environment.octree.as_ref().map_or(0, |octree| octree.leaves.len())),
        Fact::new("door_frames", environment.door_frames.len()),
        Fact::new("objects", scene.entities.len()),
        Fact::new("breakable", count(|quad| quad.flags.contains(QuadFlags::BREAKABLE))),
        Fact::new("broken", scene.broken.len()),
        Fact::new("missing_textures", Vec::from_iter(missing)),
        Fact::new("bounds", [environment.bounds.min.to_array(), environment.bounds.max.to_array()].concat()),
    ]
}
