//! Things with a name and a place: placed objects, models, gateways, actors.

use std::ops::Range;

use glam::{Affine3A, Vec3};

use super::{Aabb, Rgb, scene_id};

scene_id!(EntityId => Entity, entities);

#[derive(Clone, Debug)]
pub struct Entity {
    pub kind: String,
    pub label: String,
    pub colour: Rgb,
    pub shape: Shape,
    pub bounds: Aabb,
    pub properties: Vec<Property>,
    /// Drawn while it is selected.
    pub detail_lines: Vec<Line>,
    /// The name of the level that it leads to.
    pub leads_to: Option<String>,
}

#[derive(Clone, Debug)]
pub enum Shape {
    /// A run of the scene's own quads, which are always shown.
    Quads(Range<u32>),
    /// The unit cube under a transform, shown with the objects overlay.
    Marker { world_from_cube: Affine3A, facing: Option<Vec3> },
}

#[derive(Clone, Copy, Debug)]
pub struct Line {
    pub ends: [Vec3; 2],
    pub colour: Rgb,
    pub style: LineStyle,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineStyle {
    Faint,
    Bold,
    /// Bold, pointing at its second end.
    Arrow,
}

/// A row of the inspector, which may open into more.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize)]
pub struct Property {
    pub name: String,
    pub value: String,
    #[serde(skip)]
    pub swatch: Option<Rgb>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub children: Vec<Property>,
}

impl Entity {
    pub fn new(kind: impl Into<String>, label: impl Into<String>, colour: Rgb, shape: Shape, bounds: Aabb) -> Self {
        let (kind, label) = (kind.into(), label.into());
        Self { kind, label, colour, shape, bounds, properties: Vec::new(), detail_lines: Vec::new(), leads_to: None }
    }

    pub fn is_marker(&self) -> bool {
        matches!(self.shape, Shape::Marker { .. })
    }
}

impl Property {
    pub fn new(name: impl Into<String>, value: impl ToString) -> Self {
        Self { name: name.into(), value: value.to_string(), ..Self::default() }
    }

    pub fn numbers(name: impl Into<String>, values: impl IntoIterator<Item = f32>) -> Self {
        Self::new(name, crate::support::text::decimals(values, ", "))
    }

    pub fn with_swatch(self, colour: Rgb) -> Self {
        Self { swatch: Some(colour), ..self }
    }

    pub fn with_children(self, children: impl IntoIterator<Item = Property>) -> Self {
        Self { children: children.into_iter().collect(), ..self }
    }

    /// One indented line for each row.
    pub fn outline(rows: &[Property]) -> Vec<String> {
        let lines = rows.iter().flat_map(|row| {
            let own = if row.value.is_empty() { row.name.clone() } else { format!("{}: {}", row.name, row.value) };
            [own].into_iter().chain(Self::outline(&row.children).into_iter().map(|line| format!("  {line}")))
        });
        lines.collect()
    }
}
