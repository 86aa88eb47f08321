//! Rays in packets mark exactly what they mark one by one.

use fearless_simd::Level;
use glam::{Vec3, vec3};

use super::kit::*;
use crate::scene::{Camera, Projection, QuadSet, State, World};
use crate::view::DEFAULT_SIZE;
use crate::visibility::rays::{Obstacles, RayCaster, Thoroughness, Tracing};

/// Compares surveys and frames from seeded cameras, with this processor's best instructions and with those that all of
/// its kind have. Returns how many quads were marked in all.
pub fn assert_packets_match(world: &World, cameras: u64) -> usize {
    let state = State::stored(world);
    let mut casters =
        [Tracing::OneByOne, Tracing::InPackets(Level::new()), Tracing::InPackets(Level::baseline())].map(|tracing| {
            let mut caster = RayCaster::new(world);
            caster.tracing = tracing;
            caster
        });
    let mut marked = 0;
    for seed in 0..cameras {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut camera = random_camera(&mut random, world);
        match seed % 4 {
            // Rays then run along the faces of leaves, and through their edges.
            0 => {
                let position = (camera.position / 16.0).round() * 16.0;
                camera = Camera { position, yaw: 45.0 * f32::from(random.u8(..8)), ..Camera::default() };
            }
            // The rays then disagree on whether this quad faces them.
            1 => {
                let quad = &world.quads[random.usize(..world.quads.len())];
                let along = (quad.corners[1] - quad.corners[0]).normalize_or(Vec3::X);
                let eye = quad.centre() - along * 40.0 + quad.plane.normal * (random.f32() - 0.5);
                camera = Camera::looking_along(eye, along + vec3(0.001, 0.0, 0.0));
            }
            _ => {}
        }
        let projection = Projection::perspective(&camera, &world.scale, DEFAULT_SIZE);
        let jello: QuadSet = (0..seed % 3 * 20).map(|_| random.usize(..world.quads.len())).collect();
        let obstacles = Obstacles::new(world, &state, &jello);
        let [alone, best, plain] = casters.each_mut().map(|caster| {
            let mut of_frames = QuadSet::new();
            caster.frame(obstacles, &projection);
            caster.marked(&mut of_frames);
            caster.survey(obstacles.unwrap(), &projection, Thoroughness::Full);
            (caster.surveyed().clone(), of_frames, caster.sees_sky())
        });
        assert!(best == alone && plain == alone, "seed {seed}: {camera:?}");
        marked += alone.0.count_ones(..);
    }
    marked
}

#[test]
fn packets_mark_what_single_rays_do() {
    assert!(assert_packets_match(&built_in(), 32) > 5000);
    assert!(assert_packets_match(&load(&sample()), 24) > 100);
}
