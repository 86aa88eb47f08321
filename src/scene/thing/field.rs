//! The data of the things in a Final Fantasy VII field, and the inspector's rows for it.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::scene::look::Lamps;
use crate::scene::{Item, Property, PropertySheet, QuadId, Rgb, Topic};
use crate::support::text::decimal;

/// By the numbers that scripts give them.
const PARTY: [&str; 9] = ["Cloud", "Barret", "Tifa", "Aeris", "Red XIII", "Yuffie", "Cait Sith", "Vincent", "Cid"];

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
    pub(super) fn sheet(&self, feet: Vec3) -> PropertySheet {
        let mut sheet = self.entry.as_ref().map(LoaderEntry::sheet).unwrap_or_default();
        if let Some(entity) = &self.entity {
            sheet.append(entity.sheet(feet));
        }
        sheet
    }
}

impl LoaderEntry {
    pub fn rows(&self) -> Vec<Property> {
        self.sheet().into_rows()
    }

    fn sheet(&self) -> PropertySheet {
        let light_row = |(&LoaderLight { colour: [r, g, b], vector: [x, y, z] }, number): (&LoaderLight, u8)| {
            let words = format!("colour {r}, {g}, {b}; vector {x}, {y}, {z}");
            Property::new(format!("Light {number}"), words).with_swatch([r, g, b])
        };
        let animation_row = |LoaderAnimation { name, unknown }: &LoaderAnimation| {
            Property::new(name, format!("unknown word {unknown:#06x}"))
        };
        let animations = self.animations.iter().map(animation_row);
        let identity = [
            Property::new("Name", &self.name),
            Property::new("Unknown word", format!("{:#06x}", self.unknown)).with_suffix("(no known effect)"),
            Property::new("Skeleton", &self.skeleton),
        ];
        let mut sheet = PropertySheet::default();
        sheet.add(Topic::Identity, identity);
        sheet.add(Topic::Settings, [Property::new("Scale", &self.scale).with_suffix("(512 is normal)")]);
        sheet.add(Topic::Settings, self.lights.iter().zip(1..).map(light_row));
        sheet.add(Topic::Settings, [Property::colour("Ambient", self.ambient)]);
        sheet.add(Topic::Animation, [Property::new("Animations", self.animations.len()).with_children(animations)]);
        sheet
    }
}

/// A field stores a direction in 256ths of a turn.
fn facing_row(name: &str, facing: u8) -> Property {
    Property::new(name, format!("{} degrees (stored as {facing})", decimal(f32::from(facing) * 360.0 / 256.0)))
}

impl ModelEntity {
    fn sheet(&self, feet: Vec3) -> PropertySheet {
        let member_row = |number: u8| {
            let name = PARTY.get(usize::from(number)).unwrap_or(&"a guest");
            Property::new("Party member", format!("{name} (number {number})"))
        };
        let identity = [
            Some(Property::new("Script entity", &self.name)),
            self.party_member.map(member_row),
            Some(Property::new("Starts", if self.is_hidden { "hidden" } else { "visible" })),
            // This is no part of the place, since `diff` leaves out those rows.
            self.triangle.map(|triangle| Property::new("Stands on", format!("triangle {triangle}"))),
        ];
        let position = Property::numbers("Position", [feet.x, -feet.z, feet.y]).with_suffix("units, z up");
        let place = [
            Some(if self.is_placed { position } else { Property::new("Position", "its script gives none") }),
            Some(facing_row("Facing", self.facing)),
        ];
        let mut sheet = PropertySheet::default();
        sheet.add(Topic::Identity, identity.into_iter().flatten());
        sheet.add(Topic::Place, place.into_iter().flatten());
        sheet
    }
}

impl FieldGateway {
    pub(super) fn sheet(&self) -> PropertySheet {
        let arrival = [
            Property::numbers("Arrival", self.arrival.map(f32::from)).with_suffix("units, in that field"),
            Property::new("Arrival triangle", self.arrival_triangle),
            facing_row("Arrival facing", self.arrival_facing),
        ];
        let mut sheet = PropertySheet::default();
        sheet.add(Topic::Identity, self.destination_name.iter().map(|name| Property::new("Leads to", name)));
        sheet.add(Topic::Identity, [Property::new("Destination id", self.destination)]);
        sheet.add(Topic::Settings, arrival);
        sheet
    }
}

impl BackgroundTrigger {
    pub(super) fn sheet(&self) -> PropertySheet {
        let switch = if self.behaviour.is_multiple_of(2) { "on" } else { "off" };
        let until = match self.behaviour / 2 {
            0 => "for good",
            1 => "until the player leaves",
            2 => "until the player leaves by one side",
            _ => "for an unknown time",
        };
        let rows = [
            Property::new("Background group", self.group),
            Property::new("Group's state", self.state),
            Property::new("Behaviour", format!("switches that state {switch} {until} (stored as {})", self.behaviour)),
            Property::new("Sound number", self.sound),
        ];
        let mut sheet = PropertySheet::default();
        sheet.add(Topic::Settings, rows);
        sheet
    }
}

impl WalkmeshTriangle {
    pub fn sheet(&self) -> PropertySheet {
        let edge_row = |(neighbour, corner): (&Option<u16>, u8)| {
            let beyond = neighbour.map_or("wall".into(), |other| format!("triangle {other}"));
            let link = neighbour.map(|other| Item::Quad(QuadId(other.into())));
            Property::new(format!("Edge {corner}-{}", corner % 3 + 1), beyond).with_link(link)
        };
        let corner_row =
            |(corner, number): (&[i16; 3], u8)| Property::lengths(format!("Corner {number}"), corner.map(f32::from));
        let corners = self.corners.iter().zip(1..).map(corner_row);
        let mut sheet = PropertySheet::default();
        sheet.add(Topic::Geometry, [Property::new("As stored", "with z up").with_children(corners)]);
        sheet.add(Topic::Relations, self.neighbours.iter().zip(1..).map(edge_row));
        sheet
    }
}
