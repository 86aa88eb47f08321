//! One file of a field model, opened alone: a skeleton, a mesh or a texture.

use std::path::Path;

use anyhow::Result;
use glam::{Vec2, Vec3, vec3};

use super::model_files::ModelFiles;
use super::rigs::{self, FieldRigBuilder};
use crate::files::Files;
use crate::formats::Within;
use crate::formats::ff7::motion::Motion;
use crate::formats::ff7::skeleton::Skeleton;
use crate::formats::ff7::{mesh, texture};
use crate::scene::facts::{Facts, MeshFacts, SkeletonFacts, TextureFacts};
use crate::scene::look::{Lamp, Lamps};
use crate::scene::rig::{Joint, Rig};
use crate::scene::sketch::{Sketch, SketchStyle};
use crate::scene::thing::ModelData;
use crate::scene::{Quad, RecordId, Surface, TextureId, Thing, ThingData, ThingKind, World};
use crate::support::paths::{name_of, stem_of};

/// No field says which animations are a lone skeleton's, so those with its number of bones are offered.
const MOST_ANIMATIONS_TRIED: usize = 4000;
const MOST_ACTS: usize = 32;

pub fn world(files: &Files, path: &Path, models: &ModelFiles) -> Result<World> {
    let bytes = files.read(path)?;
    let name = stem_of(path);
    let mut sketch = Sketch::new(name_of(path));
    let rig = if Skeleton::starts(&bytes[..bytes.len().min(4096)]) {
        of_skeleton(&mut sketch.world, &Skeleton::parse(&bytes).within(path.display())?, models)
    } else if bytes.starts_with(&mesh::SIGNATURE) {
        of_mesh(&mut sketch.world, &name, &mesh::parse(&bytes).within(path.display())?)
    } else {
        add_panel(&mut sketch, &name, texture::parse(&bytes).within(path.display())?);
        return Ok(sketch.finish());
    };
    let mut lamps = Lamps { ambient: [170; 3], ..Lamps::default() };
    lamps.lamps[0] = Lamp { colour: [110; 3], towards: vec3(-0.3, 0.7, 0.65).normalize() };
    let mut thing = Thing {
        kind: ThingKind::Model,
        record: RecordId::named(&name),
        label: name.clone(),
        name: Some(name),
        colour: super::figure::COLOUR,
        data: ThingData::Model(ModelData { lamps, ..ModelData::default() }.into()),
        ..Thing::default()
    };
    rigs::set_rig(&sketch.world, &mut thing, rig);
    sketch.world.things.push(thing);
    Ok(sketch.finish())
}

fn of_skeleton(world: &mut World, skeleton: &Skeleton, models: &ModelFiles) -> Rig {
    let bones = skeleton.bones.len();
    let fits = |stem: &&str| {
        let count = models.parse(stem, "a", Motion::parse).map(|motion| motion.frames[0].bones.len());
        count.is_ok_and(|count| count.max(1) == bones)
    };
    let animations: Vec<&str> =
        models.stems_with("a").into_iter().take(MOST_ANIMATIONS_TRIED).filter(fits).take(MOST_ACTS).collect();
    let mut rigger = FieldRigBuilder::new(models);
    let rig = rigger.rig(world, skeleton, &animations, rigs::upright());
    world.load.warnings.extend(rigger.warning());
    if animations.is_empty() && bones > 1 {
        world
            .load
            .warnings
            .push(format!("no .a file with {bones} bones is at hand, and without one the bones lie in a line"));
    }
    world.load.facts = Facts::Skeleton(SkeletonFacts {
        triangles: rig.triangle_count(&world.meshes),
        bones,
        animations: animations.len(),
    });
    rig
}

/// Makes a rig of a lone mesh. Its textures are named by a part that is not at hand, so its textured groups show only
/// their colours.
fn of_mesh(world: &mut World, name: &str, groups: &[mesh::Group]) -> Rig {
    // A limb grows along its bone's -z, which is turned up.
    let joints = vec![Joint::fixed(None, glam::Affine3A::from_rotation_x(std::f32::consts::FRAC_PI_2))];
    let parts =
        rigs::add_pieces(world, name, groups, |_| Some(TextureId(0))).into_iter().map(|piece| piece.at(0)).collect();
    let rig = Rig { joints, parts, ..Rig::default() };
    world.load.facts = Facts::Mesh(MeshFacts { triangles: rig.triangle_count(&world.meshes), groups: groups.len() });
    rig
}

fn add_panel(sketch: &mut Sketch, name: &str, image: image::RgbaImage) {
    let (width, height) = image.dimensions();
    let uvs = [Vec2::Y, Vec2::ONE, Vec2::X, Vec2::ZERO];
    let corners: [Vec3; 4] = uvs.map(|uv| vec3(uv.x * width as f32, (1.0 - uv.y) * height as f32, 0.0));
    sketch.add(Quad { uvs, ..Quad::plain(&corners, [255; 3]) }, SketchStyle::TwoSided);

    let world = &mut sketch.world;
    let id = rigs::add_texture(world, name, image);
    let has_holes = world[world[id].frames[0]].has_holes;
    world.textures[id.index()].is_cutout = has_holes;
    world.textures[id.index()].clamp = [true; 2];
    world.quads[0].texture = id;
    world.quads[0].surface.set(Surface::HOLES, has_holes);
    world.load.facts = Facts::Texture(TextureFacts { width, height });
}
