//! What the inspector and `pick` say about a thing.

use crate::scene::{Property, QuadId, Scene, Target, VolumeId};
use crate::support::text::{abridged, decimals};

pub fn title(scene: &Scene, target: Target) -> String {
    match target {
        Target::Quad(id) => format!(
            "{} {id}",
            if scene[id].corner_count() == 3 && scene.engine.is_none() { "Triangle" } else { "Quad" }
        ),
        Target::Entity(id) => scene[id].label.clone(),
        Target::Volume(id) => format!("BNV {id}"),
    }
}

pub fn properties(scene: &Scene, target: Target) -> Vec<Property> {
    match target {
        Target::Quad(id) => quad_properties(scene, id),
        Target::Entity(id) => {
            [Property::new("Kind", &scene[id].kind)].into_iter().chain(scene[id].properties.iter().cloned()).collect()
        }
        Target::Volume(id) => volume_properties(scene, id),
    }
}

fn quad_properties(scene: &Scene, id: QuadId) -> Vec<Property> {
    if let Some(cause) = scene.broken.get(&id) {
        return vec![Property::new("Broken", cause)];
    }
    let (quad, mut rows) = (&scene[id], Vec::new());
    let or_none = |value: Option<String>| value.unwrap_or_else(|| "none".into());
    if scene.engine.is_some() {
        let (texture, name) = (&scene[quad.texture], scene.debug_name(id));
        let bits = quad.flags | quad.stored_flags;
        let flags = bits.iter().map(|flag| {
            let when = if quad.stored_flags.contains(flag) { "" } else { ", set at load" };
            Property::new(flag.names().next().unwrap_or_else(|| "unknown".into()), format!("{:#x}{when}", flag.bits()))
        });
        rows.extend([
            Property::new("Texture", &texture.name),
            Property::new("Texels", texture.description()),
            Property::new(
                "Object",
                or_none(quad.object.map(|object| format!("{} ({object:#010x})", scene.object_name(object)))),
            ),
            Property::new("Script id", or_none(scene.script_ids.get(&id).map(u32::to_string))),
            Property::new("Name", or_none(name.map(|name| name.object.clone()))),
            Property::new("File", or_none(name.map(|name| name.file.clone()))),
            Property::new("BNV", or_none(scene.volume_of(id).map(|volume| volume.to_string()))),
            Property::new("Flags", format!("{:#010x}", quad.stored_flags.bits())).with_children(flags),
        ]);
    }
    rows.extend(scene.notes.get(&id).into_iter().flatten().cloned());
    let per_corner = |name: &str, row: &dyn Fn(usize) -> Property| {
        Property::new(name, "").with_children((0..quad.corner_count()).map(row))
    };
    rows.push(per_corner("Corners", &|corner| Property::numbers(corner.to_string(), quad.corners[corner].to_array())));
    if scene.engine.is_some() {
        rows.push(per_corner("Shades", &|corner| {
            let shade @ [r, g, b] = quad.shades[corner];
            Property::new(corner.to_string(), format!("{r}, {g}, {b}")).with_swatch(shade)
        }));
        rows.push(per_corner("UVs", &|corner| Property::numbers(corner.to_string(), quad.uvs[corner].to_array())));
    }
    rows.push(Property::numbers("Plane", quad.plane.normal.extend(quad.plane.offset).to_array()));
    rows
}

fn volume_properties(scene: &Scene, id: VolumeId) -> Vec<Property> {
    let volume = &scene[id];
    let neighbours = volume
        .portals
        .iter()
        .map(|portal| Property::new(format!("BNV {}", portal.beyond), format!("through quad {}", portal.quad)));
    vec![
        Property::new("Kind", if volume.slope.is_some() { "stairs" } else { "room" }),
        Property::new(
            "Box",
            [volume.bounds.min, volume.bounds.max].map(|corner| decimals(corner.to_array(), ", ")).join(" to "),
        ),
        Property::new(
            "Grid",
            format!("{} x {} cells of {}", volume.grid.size.x, volume.grid.size.y, volume.grid.cell_size),
        ),
        Property::new("Neighbours", abridged(volume.portals.iter().map(|portal| portal.beyond), 12))
            .with_children(neighbours),
    ]
}
