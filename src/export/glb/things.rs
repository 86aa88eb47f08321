//! Things in a glb: a node each, with its properties, and under it its joints, shared meshes and animation.

use std::collections::{BTreeMap, HashMap};

use anyhow::Result;
use glam::{Affine3A, Quat, Vec3};
use gltf_json::accessor::{ComponentType, Type};
use gltf_json::animation::{Channel, Interpolation, Property as Channelled, Sampler, Target};
use gltf_json::mesh::Primitive;
use gltf_json::validation::Checked::Valid;
use gltf_json::{self as gltf, Index};
use serde::Serialize;
use serde_json::{Map, Value};

use super::document::{GltfDocument, accessor};
use super::surfaces::{self, GltfMaterial, Surfaces};
use crate::scene::clip::Playback;
use crate::scene::mesh::Blending;
use crate::scene::rig::{AnimationState, JointDriver, JointMotion, PartRole, RigPart};
use crate::scene::{MeshId, Rgb, State, TICKS_A_SECOND, Thing, ThingKind, ThingState};
use crate::support::progress::Progress;

/// The most samples of one joint's animation. A longer animation is sampled more coarsely.
const MOST_SAMPLES: u32 = 1024;
const MOST_SAMPLES_IN_ALL: usize = 20_000_000;
/// The longest animation that is written, which is ten minutes.
const LONGEST_TICKS: f64 = 36_000.0;

#[derive(Clone, Copy)]
struct Placing {
    scale: Vec3,
    rotation: Quat,
    translation: Vec3,
}

struct ThingWriter<'a, 'b> {
    document: &'a mut GltfDocument,
    surfaces: &'a mut Surfaces<'b>,
    /// A mesh that a script has shaded is written again.
    geometries: HashMap<(MeshId, Option<Rgb>), Primitive>,
    meshes: BTreeMap<(MeshId, Option<Rgb>, GltfMaterial), Index<gltf::Mesh>>,
    /// The curves written so far, keyed by their width and their bits, so that characters of one class share their
    /// keyframes.
    curves: HashMap<(usize, Vec<u32>), Index<gltf::Accessor>>,
    samples: usize,
}

/// Adds the things that show to the document, and returns their nodes.
pub fn add(
    document: &mut GltfDocument,
    surfaces: &mut Surfaces,
    state: &State,
    progress: &Progress,
) -> Result<Vec<Index<gltf::Node>>> {
    let things = surfaces.world.things.iter().zip(&state.things);
    let things = things.filter(|(thing, own)| own.shows() && thing.is_marked() && thing.kind != ThingKind::Other);
    let mut writer = ThingWriter {
        document,
        surfaces,
        geometries: HashMap::new(),
        meshes: BTreeMap::new(),
        curves: HashMap::new(),
        samples: 0,
    };
    things.map(|(thing, own)| progress.proceed().map_err(Into::into).and_then(|()| writer.thing(thing, own))).collect()
}

impl ThingWriter<'_, '_> {
    fn placing(&self, matrix: Affine3A) -> Placing {
        let (scale, rotation, translation) = matrix.to_scale_rotation_translation();
        // A flat matrix has no rotation to be found.
        let rotation = glam::Vec4::from(rotation).try_normalize().map_or(Quat::IDENTITY, Quat::from_vec4);
        let finite_or = |vector: Vec3, otherwise: Vec3| if vector.is_finite() { vector } else { otherwise };
        let translation = finite_or(translation * self.surfaces.metres_per_unit, Vec3::ZERO);
        Placing { scale: finite_or(scale, Vec3::ONE), rotation, translation }
    }

    fn node(&self, name: String, matrix: Affine3A, children: Vec<Index<gltf::Node>>) -> gltf::Node {
        let Placing { scale, rotation, translation } = self.placing(matrix);
        gltf::Node {
            name: Some(name),
            translation: Some(translation.into()),
            rotation: Some(gltf::scene::UnitQuaternion(rotation.into())),
            scale: Some(scale.into()),
            children: Some(children).filter(|children| !children.is_empty()),
            ..Default::default()
        }
    }

    fn thing(&mut self, thing: &Thing, state: &ThingState) -> Result<Index<gltf::Node>> {
        let world = self.surfaces.world;
        let rig = &thing.rig;
        let moved_by = state.animation.moved_by.unwrap_or_default();
        let stored_place = Affine3A::from_rotation_translation(thing.orientation, thing.position);
        let own_place = moved_by * stored_place;
        let mut pose = Vec::new();
        rig.pose(&world.clips, &state.animation, 0, &mut pose);
        let mut children = vec![Vec::new(); rig.joints.len()];
        for part in rig.parts.iter().filter(|part| !world[part.mesh].triangles.is_empty()) {
            let name = Some(world[part.mesh].name.clone()).filter(|name| !name.is_empty());
            let mesh = self.mesh(thing, state, part, pose[part.joint])?;
            let node = gltf::Node {
                name: name.or_else(|| Some(format!("{} mesh", thing.label))),
                mesh: Some(mesh),
                ..Default::default()
            };
            children[part.joint].push(self.document.nodes.push(&node)?);
        }
        // Children are written before their parents, which have to name them.
        let mut tops = Vec::new();
        let mut animation = gltf::Animation {
            name: Some(thing.label.clone()),
            channels: Vec::new(),
            samplers: Vec::new(),
            extensions: None,
            extras: None,
        };
        for (index, joint) in rig.joints.iter().enumerate().rev() {
            let outer = if joint.parent.is_some() { Affine3A::IDENTITY } else { stored_place.inverse() };
            let motion = rig.motion_of(index, &world.clips, &state.animation);
            let local_at = |frame: Option<u32>| match motion.zip(frame) {
                Some((motion, frame)) => {
                    let clip = &world[motion.clip];
                    let own = world[motion.clip].tracks[motion.track].at(frame);
                    outer * if clip.is_absolute { own } else { joint.offset * own }
                }
                None => outer * joint.offset,
            };
            let frames = motion.map(|motion| schedule(motion, world[motion.clip].frames)).unwrap_or_default();
            let rests_at = motion.map(|motion| motion.frame(world[motion.clip].frames, &state.animation, 0));
            let node = self.node(
                format!("{} joint {index}", thing.label),
                local_at(rests_at),
                std::mem::take(&mut children[index]),
            );
            let node = self.document.nodes.push(&node)?;
            self.samples += frames.len();
            if self.samples <= MOST_SAMPLES_IN_ALL {
                let placings: Vec<Placing> =
                    frames.iter().map(|sample| self.placing(local_at(Some(sample.frame)))).collect();
                self.animate(&mut animation, node, &frames, &placings)?;
            }
            joint.parent.map_or(&mut tops, |parent| &mut children[parent]).push(node);
        }
        if !animation.channels.is_empty() {
            self.document.animations.push(&animation)?;
        }
        let extras = Some(serde_json::value::to_raw_value(&extras(thing)?)?);
        self.document.nodes.push(&gltf::Node { extras, ..self.node(thing.label.clone(), own_place, tops) })
    }

    /// A shared mesh has the light that falls on its first user.
    fn mesh(
        &mut self,
        thing: &Thing,
        state: &ThingState,
        part: &RigPart,
        world_from_mesh: Affine3A,
    ) -> Result<Index<gltf::Mesh>> {
        let world = self.surfaces.world;
        let (texture, opacity) = match part.role {
            PartRole::Screen { used, .. } if state.is_used => (used, 1.0),
            PartRole::Screen { active, .. } if state.is_active == Some(true) => (active, 1.0),
            PartRole::Glow { opacity } => (part.texture, opacity),
            _ => (part.texture, 1.0),
        };
        let mesh = &world[part.mesh];
        let is_blended = world[texture].is_translucent || opacity < 1.0 || !mesh.blending.is_solid();
        let has_holes = mesh.blending == Blending::Cutout;
        let opacity = (opacity * mesh.opacity * 255.0) as u8;
        let material = GltfMaterial { texture, is_blended, is_two_sided: false, has_holes, opacity };
        let geometry_key = (part.mesh, state.shade);
        if let Some(&known) = self.meshes.get(&(part.mesh, state.shade, material)) {
            return Ok(known);
        }
        if !self.geometries.contains_key(&geometry_key) {
            let white = (mesh.is_unlit || world[texture].is_unlit).then_some([255; 3]);
            let unlit = state.shade.or(white).or(part.shade);
            let light = |normal: Vec3| match (unlit, thing.lamps()) {
                (Some(shade), _) => Vec3::from(shade.map(f32::from)) / 255.0,
                (None, Some(lamps)) => lamps.light(normal),
                (None, None) => Vec3::splat(world.look.light.grey(normal)),
            };
            let vertices = mesh.vertices.iter().map(|vertex| {
                let light = light(world_from_mesh.transform_vector3(vertex.normal).normalize_or_zero());
                let shade = std::array::from_fn(|channel| (light[channel] * f32::from(vertex.colour[channel])) as u8);
                self.surfaces.vertex(vertex.position, vertex.uv, shade)
            });
            let geometry =
                surfaces::add_geometry(self.document, &vertices.collect::<Vec<_>>(), mesh.triangles.as_flattened())?;
            self.geometries.insert(geometry_key, geometry);
        }
        let primitive = self.surfaces.with_material(self.geometries[&geometry_key].clone(), material);
        let index =
            self.document.add_mesh(if mesh.name.is_empty() { &thing.label } else { &mesh.name }, vec![primitive])?;
        self.meshes.insert((part.mesh, state.shade, material), index);
        Ok(index)
    }

    fn animate(
        &mut self,
        animation: &mut gltf::Animation,
        node: Index<gltf::Node>,
        frames: &[JointSample],
        placings: &[Placing],
    ) -> Result<()> {
        let translations: Vec<f32> = placings.iter().flat_map(|placing| placing.translation.to_array()).collect();
        // Consecutive quaternions must lie in one hemisphere, or importers turn the long way round.
        let turned = placings.iter().scan(Quat::IDENTITY, |last, placing| {
            *last = if last.dot(placing.rotation) < 0.0 { -placing.rotation } else { placing.rotation };
            Some(last.to_array())
        });
        for (path, values, width) in
            [(Channelled::Translation, translations, 3), (Channelled::Rotation, turned.flatten().collect(), 4)]
        {
            if values.iter().zip(values.iter().skip(width)).all(|(a, b)| (a - b).abs() < 1e-6) {
                continue;
            }
            let times: Vec<f32> = frames.iter().map(|sample| sample.tick as f32 / TICKS_A_SECOND).collect();
            let input = self.curve(&times, 1)?;
            let output = self.curve(&values, width)?;
            let sampler = Index::push(
                &mut animation.samplers,
                Sampler { input, output, interpolation: Valid(Interpolation::Linear), extensions: None, extras: None },
            );
            let target = Target { node, path: Valid(path), extensions: None, extras: None };
            animation.channels.push(Channel { sampler, target, extensions: None, extras: None });
        }
        Ok(())
    }

    fn curve(&mut self, values: &[f32], width: usize) -> Result<Index<gltf::Accessor>> {
        let key = (width, bytemuck::cast_slice(values).to_vec());
        if let Some(&known) = self.curves.get(&key) {
            return Ok(known);
        }
        let shape = [Type::Scalar, Type::Vec2, Type::Vec3, Type::Vec4][width - 1];
        let [min, max] =
            [values.first(), values.last()].map(|end| (width == 1).then(|| Value::from_iter(end.copied())));
        let plain = accessor(self.document.add_view(values, None)?, values.len() / width, shape, ComponentType::F32);
        let index = self.document.accessors.push(&gltf::Accessor { min, max, ..plain })?;
        self.curves.insert(key, index);
        Ok(index)
    }
}

struct JointSample {
    tick: u32,
    frame: u32,
}

/// The samples for one whole play of a motion, even if the thing starts switched off.
fn schedule(motion: JointMotion, frames: u32) -> Vec<JointSample> {
    let ticks = match motion.drive {
        JointDriver::Clock { speed: 0.0, .. } => 1,
        JointDriver::Clock { speed, playback, .. } => {
            let steps = if playback == Playback::BackAndForth { 2 * frames } else { frames };
            (f64::from(steps) / speed.abs()).clamp(1.0, LONGEST_TICKS) as u32
        }
        JointDriver::Opening => frames,
    };
    let sample = |tick| JointSample {
        tick,
        frame: motion.frame(
            frames,
            &AnimationState { is_running: true, haste: 1.0, opening: tick, ..AnimationState::default() },
            tick,
        ),
    };
    (0..ticks - 1).step_by(ticks.div_ceil(MOST_SAMPLES) as usize).chain([ticks - 1]).map(sample).collect()
}

/// What importers such as Blender show as a node's custom properties.
#[derive(Serialize)]
struct NodeExtras<'a> {
    kind: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    class: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    object_id: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    script_id: Option<u32>,
    /// The inspector's rows and the script hooks, each under its own name.
    #[serde(flatten)]
    rows: Map<String, Value>,
    #[serde(rename = "Events", skip_serializing_if = "Vec::is_empty")]
    events: Vec<String>,
    #[serde(rename = "Route", skip_serializing_if = "Option::is_none")]
    route: Option<&'a [Vec3]>,
}

/// Goes through a `Value`, which keeps one entry where an actor has a block that is named like a field.
fn extras(thing: &Thing) -> serde_json::Result<Value> {
    let rows = thing.properties().into_iter().map(|row| (row.name, row.value.into()));
    let hooks = thing.hooks().map(|hook| (hook.reason.into(), hook.function.into()));
    serde_json::to_value(NodeExtras {
        kind: thing.kind.name(),
        name: thing.name.as_deref(),
        class: thing.class.as_deref(),
        id: thing.id,
        object_id: thing.object_id(),
        script_id: thing.script_id(),
        rows: rows.chain(hooks).collect(),
        events: thing.events().map(|event| event.words()).collect(),
        route: thing.route().map(|route| route.points.as_slice()),
    })
}
