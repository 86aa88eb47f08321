//! A field's model as a pawn under its own lights.

use std::f32::consts::TAU;

use glam::{I16Vec3, Quat, Vec2, Vec3, vec2, vec3};

use super::space::{to_world, triple};
use crate::formats::ff7::Model;
use crate::formats::ff7::script::Owner;
use crate::formats::reader::padded_text;
use crate::scene::sketch::{Finish, Sketch, lathe};
use crate::scene::thing::LineStyle;
use crate::scene::{Kind, Line, Property, Quad, Rgb, Variants};

/// Radius and height of a pawn, from its foot to its crown.
const PAWN_PROFILE: [[f32; 2]; 11] = [
    [0.0, 0.0],
    [0.19, 0.01],
    [0.17, 0.08],
    [0.11, 0.36],
    [0.15, 0.58],
    [0.13, 0.67],
    [0.05, 0.72],
    [0.11, 0.77],
    [0.135, 0.86],
    [0.1, 0.96],
    [0.0, 1.0],
];
const PAWN_SIDES: usize = 12;

/// How a light's vector maps onto the walkmesh.
#[derive(Clone, Copy, Default, clap::ValueEnum)]
pub enum LightAxes {
    /// (x, z, -y), worked out from the game's code
    #[default]
    Derived,
    /// (-x, -y, z), as the early description has it
    Early,
}

impl LightAxes {
    pub fn of_variant(variant: usize) -> Self {
        if variant == 0 { Self::Derived } else { Self::Early }
    }
    pub const CHOICE: Variants = Variants {
        title: "Light axes",
        note: "The sources disagree on how a light's vector maps onto the walkmesh, \
               and neither mapping has been compared with the running game.",
        labels: &["(x, z, -y)", "(-x, -y, z), the early description's"],
    };
}

pub struct Figure<'a> {
    pub index: usize,
    pub label: String,
    pub model: &'a Model,
    pub owner: Option<&'a Owner>,
    pub feet: Vec3,
    pub height: f32,
    pub light_axes: LightAxes,
}

impl Figure<'_> {
    /// Towards the light; zero for one that is switched off.
    fn light_direction(&self, stored: [i16; 3]) -> Vec3 {
        let Vec3 { x, y, z } = I16Vec3::from(stored).as_vec3();
        let in_field = match self.light_axes {
            LightAxes::Derived => vec3(x, z, -y),
            LightAxes::Early => vec3(-x, -y, z),
        };
        to_world(in_field).normalize_or_zero()
    }

    fn shade(&self, normal: Vec3) -> Rgb {
        let colour = |rgb: Rgb| Vec3::from(rgb.map(f32::from));
        let lit = self
            .model
            .lights
            .iter()
            .map(|light| colour(light.colour) * normal.dot(self.light_direction(light.direction)).max(0.0));
        (colour(self.model.ambient) + lit.sum::<Vec3>()).to_array().map(|channel| channel as u8)
    }

    fn quads(&self) -> Vec<Quad> {
        // Unturned, a model faces -y, which is +z here.
        let turn = Quat::from_rotation_y(f32::from(self.owner.map_or(0, |owner| owner.facing)) / 256.0 * TAU);
        let place = |local: Vec3| self.feet + turn * local * self.height;
        let pawn = lathe(&PAWN_PROFILE.map(Vec2::from), PAWN_SIDES).into_iter().map(|facet| Quad {
            shades: facet.normals.map(|normal| self.shade(turn * normal)),
            ..Quad::plain(&facet.corners.map(place)[..facet.corner_count], [0; 3])
        });
        let rim = [vec2(0.05, 0.86), vec2(0.0, 0.91), vec2(-0.05, 0.86), vec2(0.0, 0.81)];
        let nose = (0..4).map(|side| {
            let facet = Quad::plain(
                &[rim[side].extend(0.1), rim[(side + 1) % 4].extend(0.1), vec3(0.0, 0.85, 0.25)].map(place),
                [0; 3],
            );
            Quad { shades: [self.shade(facet.plane.normal); 4], ..facet }
        });
        pawn.chain(nose).collect()
    }

    pub fn add_to(&self, sketch: &mut Sketch) {
        let quads = self.quads().into_iter().map(|quad| Quad { object: Some(self.index as u32), ..quad });
        let thing = sketch.add_thing(Kind::Model, "Model", self.label.clone(), [235, 235, 245], quads, Finish::Opaque);
        (thing.id, thing.object_id) = (Some(self.index as u32), Some(self.index as u32));
        (thing.class, thing.position) = (Some(padded_text(&self.model.skeleton)), self.feet);
        let chest = self.feet + Vec3::Y * self.height * 0.6;
        for light in self.model.lights.iter().filter(|light| light.direction != [0; 3]) {
            // A dim light would vanish against the background, so its hue is shown in full and its strength as length.
            let strength = f32::from(light.colour.into_iter().max().unwrap_or(0).max(1)) / 255.0;
            let ends =
                [0.6 + strength, 0.35].map(|reach| chest + self.light_direction(light.direction) * self.height * reach);
            let colour = light.colour.map(|channel| (f32::from(channel) / strength) as u8);
            thing.detail_lines.push(Line::new(ends, colour, LineStyle::Arrow));
        }
        thing.properties = model_properties(self.model);
        if let Some(owner) = self.owner {
            let place = owner.place.map(|_| triple("Position (z up)", [self.feet.x, -self.feet.z, self.feet.y]));
            let triangle =
                owner.place.and_then(|place| place.triangle).map(|triangle| Property::new("Triangle", triangle));
            let party = owner.party_member.map(|member| Property::new("Party member", member));
            let rows = [
                Property::new("Facing", owner.facing),
                Property::new("Starts", if owner.hidden { "hidden" } else { "visible" }),
            ];
            thing.properties.push(
                Property::new("Script entity", &owner.entity)
                    .with_children([place, triangle, party].into_iter().flatten().chain(rows)),
            );
        }
    }
}

pub fn model_properties(model: &Model) -> Vec<Property> {
    let mut rows = vec![
        Property::new("Name", padded_text(&model.name)),
        Property::new("Unknown word", format!("{:#06x}", model.unknown)),
        Property::new("Skeleton", padded_text(&model.skeleton)),
        Property::new("Scale", padded_text(&model.scale_text)),
    ];
    for (light, number) in model.lights.iter().zip(1..) {
        let ([r, g, b], [x, y, z]) = (light.colour, light.direction);
        rows.push(
            Property::new(format!("Light {number}"), format!("colour {r}, {g}, {b}; vector {x}, {y}, {z}"))
                .with_swatch(light.colour),
        );
    }
    rows.push(triple("Ambient", model.ambient).with_swatch(model.ambient));
    let animations = model.animations.iter().map(|animation| {
        Property::new(padded_text(&animation.name), format!("unknown word {:#06x}", animation.unknown))
    });
    rows.push(Property::new("Animations", model.animations.len()).with_children(animations));
    rows
}
