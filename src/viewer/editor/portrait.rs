//! A small picture of a class's model. It is drawn on the CPU, so that it needs nothing of the level's buffers.

use glam::{Affine3A, Mat2, Vec3, Vec3Swizzles};
use image::{Rgba, RgbaImage, imageops};

use crate::export::raster::SoftwareRaster;
use crate::scene::mesh::{Blending, MeshVertex};
use crate::scene::rig::{AnimationState, Rig, RigPart};
use crate::scene::texture::CUTOUT_BELOW;
use crate::scene::{Aabb, Camera, ThingKind, World};

pub const SIDE: u32 = 128;
/// The picture is drawn this many times as large, and then shrunk, to smooth its edges.
const OVERSAMPLING: u32 = 2;
/// Many characters are dressed in black, which would be lost on the panel's own colour.
const BACKDROP: Rgba<u8> = Rgba([66, 72, 86, 255]);
/// A character is shown from this share of its height up, since whole figures look alike at this size.
const WAIST: f32 = 0.42;

/// `None` for a model that has no meshes.
pub fn portrait(world: &World, kind: ThingKind, model: &Rig) -> Option<RgbaImage> {
    let mut pose = Vec::new();
    model.pose(&world.clips, &AnimationState::default(), 0, &mut pose);
    let size = model.tight_bounds(&world.meshes, &pose)?.size();
    let (yaw, pitch) = match kind {
        ThingKind::Character => (-20.0, -5.0),
        _ if size.z > size.x => (70.0, -20.0),
        _ => (20.0, -20.0),
    };
    // The model is turned instead of the eye, so that its box fits the picture tightly.
    let view_from_model = Affine3A::from_mat3(Camera { yaw, pitch, ..Camera::default() }.orientation().transpose());
    let pose: Vec<Affine3A> = pose.into_iter().map(|joint| view_from_model * joint).collect();
    let mut bounds = model.tight_bounds(&world.meshes, &pose).filter(|bounds| bounds.size().is_finite())?;
    if kind == ThingKind::Character {
        bounds.min.y += bounds.size().y * WAIST;
    }
    let square = Aabb::at(bounds.centre()).grown(bounds.size().xy().max_element().max(0.01) / 2.0);
    let side = (SIDE * OVERSAMPLING) as f32;
    let mut raster = SoftwareRaster::fitting(square, glam::Mat3::IDENTITY, side, side / 16.0);
    raster.picture = RgbaImage::from_pixel(raster.picture.width(), raster.picture.height(), BACKDROP);
    for part in model.parts.iter().filter(|part| part.is_own()) {
        for corners in world[part.mesh].corners() {
            draw_triangle(&mut raster, world, part, pose[part.joint], corners);
        }
    }
    Some(imageops::thumbnail(&raster.picture, SIDE, SIDE))
}

fn draw_triangle(
    raster: &mut SoftwareRaster,
    world: &World,
    part: &RigPart,
    view_from_mesh: Affine3A,
    corners: [MeshVertex; 3],
) {
    let points = corners.map(|vertex| view_from_mesh.transform_point3(vertex.position));
    let [a, b, c] = points.map(|point| raster.pixel_of(point));
    let edges = Mat2::from_cols(b - a, c - a);
    // The picture's y points down, which makes a triangle that faces the eye clockwise.
    if edges.determinant() > -1e-4 {
        return;
    }
    let weights_from_pixel = edges.inverse();
    let texture = &world[part.texture];
    let has_holes = texture.is_translucent || world[part.mesh].blending == Blending::Cutout;
    let lights = Vec3::from(corners.map(|vertex| light_on(view_from_mesh.transform_vector3(vertex.normal))));
    raster.fill(&points, |pixel| {
        let along = weights_from_pixel * (pixel.xy() - a);
        let weights = Vec3::new(1.0 - along.x - along.y, along.x, along.y);
        let uv = corners[0].uv * weights.x + corners[1].uv * weights.y + corners[2].uv * weights.z;
        let Rgba([r, g, b, alpha]) = world[texture.frames[0]].nearest_texel(uv, texture.clamp);
        let [r, g, b] = [r, g, b].map(|channel| (f32::from(channel) * lights.dot(weights)) as u8);
        (!has_holes || alpha >= CUTOUT_BELOW / 4).then_some(Rgba([r, g, b, u8::MAX]))
    });
}

/// The light comes from over the viewer's left shoulder.
fn light_on(normal: Vec3) -> f32 {
    0.55 + 0.7 * normal.normalize_or_zero().dot(Vec3::new(-0.4, 0.6, 0.7)).max(0.0)
}
