//! The lines that are drawn for a thing only while it is selected.

use glam::{Quat, Vec2, Vec3, vec2, vec3};

use super::{FieldOfFire, LineStyle, ModelData, Thing, ThingData, ThingLine};

const FIELD_OF_FIRE_RADIUS: f32 = 60.0;
/// Each side of a field of fire is an arc, which is drawn as this many straight lines.
const LINES_IN_AN_ARC: u8 = 12;

impl Thing {
    pub fn detail_lines(&self) -> Vec<ThingLine> {
        let bold = |ends: [Vec3; 2]| ThingLine::new(ends, self.colour, LineStyle::Bold);
        match &self.data {
            ThingData::Turret { field_of_fire: Some(field), .. } => {
                outline(field, self.orientation).into_iter().map(bold).collect()
            }
            ThingData::Camera { path, .. } => path.array_windows().copied().map(bold).collect(),
            ThingData::Model(model) => light_arrows(model, self.position),
            _ => Vec::new(),
        }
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

/// A model that was opened alone has no arrows, because its light is the viewer's own.
fn light_arrows(model: &ModelData, feet: Vec3) -> Vec<ThingLine> {
    let Some(height) = model.height else { return Vec::new() };
    let chest = feet + Vec3::Y * height * 0.6;
    let mut arrows = Vec::new();
    for lamp in model.lamps.lamps.iter().filter(|lamp| lamp.towards != Vec3::ZERO) {
        // A dim light would vanish against the background, so its hue is shown in full and its strength as length.
        let strength = f32::from(lamp.colour.into_iter().max().unwrap_or(0).max(1)) / 255.0;
        let ends = [0.6 + strength, 0.35].map(|distance| chest + lamp.towards * height * distance);
        let colour = lamp.colour.map(|channel| (f32::from(channel) / strength) as u8);
        arrows.push(ThingLine::new(ends, colour, LineStyle::Arrow));
    }
    arrows
}
