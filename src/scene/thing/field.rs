//! The data of the things in a Final Fantasy VII field, and the inspector's rows for it.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::scene::look::Lamps;
use crate::scene::{Property, Rgb};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ModelData {
    pub lamps: Lamps,
    /// The height of a person at the model's scale. `None` for a model that was opened without a field.
    pub height: Option<f32>,
    pub entry: Option<LoaderEntry>,
    /// `None` if no script takes the model.
    pub entity: Option<ModelEntity>,
}

/// What a field's model loader says about one model.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LoaderEntry {
    pub name: String,
    pub unknown: u16,
    pub skeleton: String,
    /// The file stores the scale as text, which need not be a number.
    pub scale: String,
    pub lights: [LoaderLight; 3],
    pub ambient: Rgb,
    pub animations: Vec<LoaderAnimation>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct LoaderLight {
    pub colour: Rgb,
    pub vector: [i16; 3],
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LoaderAnimation {
    pub name: String,
    pub unknown: u16,
}

/// The script entity that takes a model, and what its first script does with it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ModelEntity {
    pub name: String,
    pub is_placed: bool,
    pub triangle: Option<u16>,
    pub party_member: Option<u8>,
    /// The direction that the model faces, in 256ths of a turn.
    pub facing: u8,
    pub is_hidden: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FieldGateway {
    pub destination: u16,
    /// `None` without the game's list of fields.
    pub destination_name: Option<String>,
    pub arrival: [i16; 2],
    pub arrival_triangle: u16,
    pub arrival_facing: u8,
}

/// A line that switches a group of background tiles when the player crosses it.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct BackgroundTrigger {
    pub group: u8,
    pub state: u8,
    pub behaviour: u8,
    pub sound: u8,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct WalkmeshTriangle {
    /// The corners as they are stored, with z up.
    pub corners: [[i16; 3]; 3],
    /// The triangles beyond the edges 0-1, 1-2 and 2-0. `None` is a wall.
    pub neighbours: [Option<u16>; 3],
}

impl ModelData {
    pub(super) fn rows(&self, feet: Vec3) -> Vec<Property> {
        let mut rows = self.entry.as_ref().map(LoaderEntry::rows).unwrap_or_default();
        rows.extend(self.entity.as_ref().map(|entity| entity.row(feet)));
        rows
    }
}

impl LoaderEntry {
    pub fn rows(&self) -> Vec<Property> {
        let mut rows = vec![
            Property::new("Name", &self.name),
            Property::new("Unknown word", format!("{:#06x}", self.unknown)),
            Property::new("Skeleton", &self.skeleton),
            Property::new("Scale", &self.scale),
        ];
        for (&LoaderLight { colour: [r, g, b], vector: [x, y, z] }, number) in self.lights.iter().zip(1..) {
            let words = format!("colour {r}, {g}, {b}; vector {x}, {y}, {z}");
            rows.push(Property::new(format!("Light {number}"), words).with_swatch([r, g, b]));
        }
        rows.push(Property::numbers("Ambient", self.ambient.map(f32::from)).with_swatch(self.ambient));
        let animation_row = |LoaderAnimation { name, unknown }: &LoaderAnimation| {
            Property::new(name, format!("unknown word {unknown:#06x}"))
        };
        let animations = self.animations.iter().map(animation_row);
        rows.push(Property::new("Animations", self.animations.len()).with_children(animations));
        rows
    }
}

impl ModelEntity {
    fn row(&self, feet: Vec3) -> Property {
        let rows = [
            self.is_placed.then(|| Property::numbers("Position (z up)", [feet.x, -feet.z, feet.y])),
            self.triangle.map(|triangle| Property::new("Triangle", triangle)),
            self.party_member.map(|member| Property::new("Party member", member)),
            Some(Property::new("Facing", self.facing)),
            Some(Property::new("Starts", if self.is_hidden { "hidden" } else { "visible" })),
        ];
        Property::new("Script entity", &self.name).with_children(rows.into_iter().flatten())
    }
}

impl FieldGateway {
    pub(super) fn rows(&self) -> Vec<Property> {
        vec![
            Property::new("Destination id", self.destination),
            Property::numbers("Arrival", self.arrival.map(f32::from)),
            Property::new("Arrival triangle", self.arrival_triangle),
            Property::new("Arrival facing", self.arrival_facing),
        ]
    }
}

impl BackgroundTrigger {
    pub(super) fn rows(&self) -> Vec<Property> {
        let switch = if self.behaviour.is_multiple_of(2) { "on" } else { "off" };
        let until = match self.behaviour / 2 {
            0 => "for good",
            1 => "until one leaves",
            2 => "until one leaves by one side",
            _ => "(unknown)",
        };
        vec![
            Property::new("Background group", self.group),
            Property::new("State", self.state),
            Property::new("Behaviour", format!("{}: {switch} {until}", self.behaviour)),
            Property::new("Sound", self.sound),
        ]
    }
}

impl WalkmeshTriangle {
    pub fn rows(&self) -> Vec<Property> {
        let mut rows = Vec::new();
        for (edge, neighbour) in self.neighbours.iter().enumerate() {
            let beyond = neighbour.map_or("wall".into(), |other| format!("triangle {other}"));
            rows.push(Property::new(format!("Edge {edge}-{}", (edge + 1) % 3), beyond));
        }
        let corners = self.corners.iter().enumerate();
        let corners = corners.map(|(index, corner)| Property::numbers(index.to_string(), corner.map(f32::from)));
        rows.push(Property::new("Stored corners (z up)", "").with_children(corners));
        rows
    }
}
