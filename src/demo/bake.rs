//! Bakes light into the corners of faces: sun and lamps with shadows, then sky light and one bounce.

use std::collections::HashMap;

use glam::{IVec3, Vec2, Vec3};
use rayon::prelude::*;

use super::draft::DraftFace;
use super::paint::TextureSet;
use super::plan::{LampPlan, MaterialPlan, Sky};
use crate::scene::Ray;
use crate::scene::spatial::SpatialIndex;

/// The rays are few because `gunkview demo` bakes the level each time. Smoothing hides the noise.
const GATHER_RAYS: usize = 12;
const SMOOTHING_ROUNDS: usize = 3;
/// This constant light stands in for all the bounces after the first.
const AMBIENT: Vec3 = Vec3::new(0.07, 0.06, 0.065);
/// A shadow ray starts this far off its surface, and this far in from its corner, where another wall may stand.
const CLEARANCE: f32 = 0.25;
const FAR: f32 = 2000.0;

/// A corner at which light is computed. Faces share it if they agree on its position and normal.
struct LightSample {
    position: Vec3,
    normal: Vec3,
    /// The sum of the directions to the centres of its faces.
    inward: Vec3,
    /// Thin things are lit from behind too.
    is_thin: bool,
}

struct Tracer<'a> {
    faces: &'a [DraftFace],
    textures: &'a TextureSet,
    index: SpatialIndex,
}

pub fn light(faces: &mut [DraftFace], sky: &Sky, lamps: &[LampPlan], textures: &TextureSet) {
    let (samples, corners) = samples(faces, textures);
    let casts_shadow =
        |face: &DraftFace| matches!(textures.of(face.quad.texture).material, MaterialPlan::Solid | MaterialPlan::Thin);
    let casters = (0..).zip(faces.iter()).filter(|(_, face)| casts_shadow(face));
    let tracer = Tracer {
        faces,
        textures,
        index: SpatialIndex::build(casters.map(|(index, face)| (index, face.quad.bounds()))),
    };

    let direct: Vec<Vec3> = samples.par_iter().map(|sample| tracer.direct(sample, sky, lamps)).collect();
    let mean_of = |values: &[Vec3], face: &[usize; 4]| face.iter().map(|&sample| values[sample]).sum::<Vec3>() / 4.0;
    let reflected = faces.iter().zip(&corners).map(|(face, own)| {
        (mean_of(&direct, own) + sky.skylight * 0.2) * textures.of(face.quad.texture).mean.truncate()
    });
    let reflected: Vec<Vec3> = reflected.collect();
    let mut indirect: Vec<Vec3> =
        samples.par_iter().enumerate().map(|(seed, sample)| tracer.gather(sample, seed, sky, &reflected)).collect();
    for _ in 0..SMOOTHING_ROUNDS {
        let mut sums = vec![glam::Vec4::ZERO; samples.len()];
        for own in &corners {
            let mean = mean_of(&indirect, own).extend(1.0);
            for &sample in own {
                sums[sample] += mean;
            }
        }
        indirect = sums.into_iter().map(|sum| sum.truncate() / sum.w).collect();
    }

    for (face, own) in faces.iter_mut().zip(corners) {
        if !matches!(textures.of(face.quad.texture).material, MaterialPlan::Luminous | MaterialPlan::Additive) {
            // A shade cannot brighten a texture, so bright light is rolled off; then it is encoded for display.
            let shade = |light: Vec3| (1.0 - (-1.7 * light).exp()).powf(1.0 / 1.7) * 255.0;
            face.quad.shades =
                own.map(|sample| shade(direct[sample] + indirect[sample] + AMBIENT).to_array().map(|c| c as u8));
        }
    }
}

/// Returns the samples, and for each face the indices of those at its corners.
fn samples(faces: &[DraftFace], textures: &TextureSet) -> (Vec<LightSample>, Vec<[usize; 4]>) {
    let mut samples = Vec::new();
    let mut known: HashMap<[IVec3; 2], usize> = HashMap::new();
    let corners_of = |face: &DraftFace| {
        std::array::from_fn(|corner| {
            let position = face.quad.corners[corner];
            let normal = face.normals[corner];
            let index = *known
                .entry([position, normal].map(|vector| (vector * 16.0).round().as_ivec3()))
                .or_insert_with(|| {
                    let is_thin =
                        matches!(textures.of(face.quad.texture).material, MaterialPlan::Thin | MaterialPlan::Glass);
                    samples.push(LightSample { position, normal, inward: Vec3::ZERO, is_thin });
                    samples.len() - 1
                });
            samples[index].inward += (face.quad.centre() - position).normalize_or_zero();
            index
        })
    };
    let corners = faces.iter().map(corners_of).collect();
    (samples, corners)
}

impl LightSample {
    fn origin(&self) -> Vec3 {
        self.position + (self.normal + self.inward.clamp_length_max(1.0)) * CLEARANCE
    }

    /// The cosine term for light that comes from `direction`.
    fn facing(&self, direction: Vec3) -> f32 {
        let cosine = self.normal.dot(direction);
        if self.is_thin { 0.35 + 0.5 * cosine.abs() } else { cosine.max(0.0) }
    }
}

impl Tracer<'_> {
    /// The fraction of light that gets along the ray. Leaves and lattices let some through.
    fn transmission(&self, ray: &Ray) -> f32 {
        let mut transmitted = 1.0;
        self.index.along(ray, |item, _| {
            let quad = &self.faces[item as usize].quad;
            quad.intersect(ray)?;
            let texture = self.textures.of(quad.texture);
            transmitted *= if texture.material == MaterialPlan::Thin { 1.0 - texture.mean.w * 0.6 } else { 0.0 };
            // A negative cost ends the search, since nothing further can matter.
            (transmitted == 0.0).then_some(-1.0)
        });
        transmitted
    }

    /// The light that reaches a sample straight from the sun and the lamps.
    fn direct(&self, sample: &LightSample, sky: &Sky, lamps: &[LampPlan]) -> Vec3 {
        let origin = sample.origin();
        let sun = sky.sun.normalize();
        let mut light = Vec3::ZERO;
        if sample.facing(sun) > 0.0 {
            // Light is only known at corners, so a sharp shadow would look like steps. Four rays to a broad sun soften
            // it.
            let (u, v) = sun.any_orthonormal_pair();
            let seen: f32 =
                [u, -u, v, -v].iter().map(|&aside| self.transmission(&Ray::new(origin, sun + aside * 0.03, FAR))).sum();
            light += sky.sunlight * sample.facing(sun) * seen / 4.0;
        }
        for lamp in lamps.iter().filter(|lamp| lamp.at.distance(origin) < lamp.reach) {
            let (direction, distance) = (lamp.at - origin).normalize_and_length();
            let strength = (1.0 - distance / lamp.reach).powi(2) * sample.facing(direction).sqrt();
            if strength > 0.01 {
                // The ray stops short of the lamp's own housing.
                light +=
                    lamp.colour * strength * self.transmission(&Ray::new(origin, direction, (distance - 4.5).max(0.0)));
            }
        }
        light
    }

    /// The light that reaches a sample from the sky and from other faces. `reflected` has the light that leaves each
    /// face.
    fn gather(&self, sample: &LightSample, seed: usize, sky: &Sky, reflected: &[Vec3]) -> Vec3 {
        const GOLDEN_ANGLE: f32 = 2.399_963;
        let (u, v) = sample.normal.any_orthonormal_pair();
        let seen = |index: usize| {
            // Even points on a disc, lifted onto the hemisphere, give directions that are weighted by the cosine.
            let disc = Vec2::from_angle((index + seed % 89 * GATHER_RAYS) as f32 * GOLDEN_ANGLE)
                * ((index as f32 + 0.5) / GATHER_RAYS as f32).sqrt();
            let ray = Ray::new(
                sample.origin(),
                u * disc.x + v * disc.y + sample.normal * (1.0 - disc.length_squared()).sqrt(),
                FAR,
            );
            let mut light = sky.skylight;
            self.index.along(&ray, |item, nearest| {
                let quad = &self.faces[item as usize].quad;
                let hit = quad.intersect(&ray).filter(|hit| hit.distance < nearest)?;
                // Dimming the light from very near faces darkens corners, as ambient occlusion does.
                light = if hit.from_front || quad.is_two_sided() {
                    reflected[item as usize] * (0.4 + hit.distance / 20.0).min(1.0)
                } else {
                    Vec3::ZERO
                };
                Some(hit.distance)
            });
            light
        };
        (0..GATHER_RAYS).map(seen).sum::<Vec3>() / GATHER_RAYS as f32
    }
}
