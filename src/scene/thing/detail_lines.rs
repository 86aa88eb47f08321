//! The lines that are drawn for a thing only while it is selected.

use glam::{Quat, Vec2, Vec3, vec2, vec3};

use super::{FieldOfFire, LineStyle, Thing, ThingData, ThingLine};
use crate::scene::Rgb;
use crate::scene::look::Lamp;

const FIELD_OF_FIRE_RADIUS: f32 = 60.0;
/// Each side of a field of fire is an arc, which is drawn as this many straight lines.
const LINES_IN_AN_ARC: u8 = 12;

/// The arrow that comes from one of a field model's lights, and points at its chest.
#[derive(Clone, Copy)]
pub struct LightArrow {
    /// The light's index among the model's three.
    pub light: usize,
    pub colour: Rgb,
    pub chest: Vec3,
    /// The unit vector from the chest towards the light.
    pub towards: Vec3,
    pub to_tail: f32,
    pub to_head: f32,
}

impl Thing {
    pub fn detail_lines(&self) -> Vec<ThingLine> {
        let bold = |ends: [Vec3; 2]| ThingLine::new(ends, self.colour, LineStyle::Bold);
        match &self.data {
            ThingData::Turret { field_of_fire: Some(field), .. } => {
                outline(field, self.orientation).into_iter().map(bold).collect()
            }
            ThingData::Camera { path, .. } => path.array_windows().copied().map(bold).collect(),
            ThingData::Model(_) => self.light_arrows().iter().map(LightArrow::line).collect(),
            _ => Vec::new(),
        }
    }

    /// A light that is off has no arrow. Nor has a model that was opened alone, because its light is the viewer's own.
    pub fn light_arrows(&self) -> Vec<LightArrow> {
        let ThingData::Model(model) = &self.data else { return Vec::new() };
        let Some(height) = model.height else { return Vec::new() };
        let chest = self.position + Vec3::Y * height * 0.6;
        let arrow = |(light, &Lamp { colour, towards }): (usize, &Lamp)| {
            // A dim light would vanish against the background, so its hue is shown in full and its strength as length.
            let strength = f32::from(colour.into_iter().max().unwrap_or(0).max(1)) / 255.0;
            let colour = colour.map(|channel| (f32::from(channel) / strength) as u8);
            LightArrow { light, colour, chest, towards, to_tail: height * (0.6 + strength), to_head: height * 0.35 }
        };
        model.lamps.lamps.iter().enumerate().filter(|(_, lamp)| lamp.towards != Vec3::ZERO).map(arrow).collect()
    }
}

impl LightArrow {
    /// The point of its line that is this far from the chest.
    pub fn at(&self, distance: f32) -> Vec3 {
        self.chest + self.towards * distance
    }

    fn line(&self) -> ThingLine {
        ThingLine::new([self.at(self.to_tail), self.at(self.to_head)], self.colour, LineStyle::Arrow)
    }
}

fn outline(field: &FieldOfFire, orientation: Quat) -> Vec<[Vec3; 2]> {
    let aim = |angles: Vec2| {
        let turn = orientation * Quat::from_rotation_y(angles.x) * Quat::from_rotation_x(-angles.y);
        field.apex + turn * vec3(0.0, 0.0, FIELD_OF_FIRE_RADIUS)
    };
    let corners = [[0, 0], [1, 0], [1, 1], [0, 1]].map(|[yaw, pitch]| vec2(field.yaw[yaw], field.pitch[pitch]));
    let mut lines = Vec::new();
    for (index, &from) in corners.iter().enumerate() {
        let to = corners[(index + 1) % 4];
        let along = |step: u8| aim(from.lerp(to, f32::from(step) / f32::from(LINES_IN_AN_ARC)));
        lines.extend((0..LINES_IN_AN_ARC).map(|step| [along(step), along(step + 1)]));
        lines.push([field.apex, aim(from)]);
    }
    lines
}
