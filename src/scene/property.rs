//! What the inspector and `pick` say: trees of rows, in groups.

use std::collections::BTreeMap;

use super::{Item, Rgb};
use crate::script::SourcePosition;
use crate::support::text::decimals;

/// A row of the inspector, which may open into more.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Property {
    /// An entry of a list has no name.
    pub name: String,
    pub value: String,
    /// A unit or a short explanation, which people read after the value. Exports leave it out.
    pub suffix: &'static str,
    pub swatch: Option<Rgb>,
    pub link: Option<RelationTarget>,
    pub children: Vec<Property>,
}

/// Where a link leads.
#[derive(Clone, Debug, PartialEq)]
pub enum RelationTarget {
    Item(Item),
    Line(SourcePosition),
}

/// The groups of rows, in the order in which they are shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Topic {
    Identity,
    Summary,
    Click,
    Settings,
    /// What comes of a particle.
    Effect,
    Animation,
    /// Where a thing is. A change to these rows alone means that it has only moved.
    Place,
    Texture,
    Geometry,
    /// The rest of an actor's tree, under the names that its file uses.
    Blocks,
    Relations,
    Scripts,
    Members,
}

/// All the rows about something, by topic. No group is empty.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PropertySheet(BTreeMap<Topic, Vec<Property>>);

impl Property {
    pub fn new(name: impl Into<String>, value: impl ToString) -> Self {
        Self { name: name.into(), value: value.to_string(), ..Self::default() }
    }

    pub fn numbers(name: impl Into<String>, values: impl IntoIterator<Item = f32>) -> Self {
        Self::new(name, decimals(values, ", "))
    }

    /// A point, a size or a distance, in the world's units.
    pub fn lengths(name: impl Into<String>, values: impl IntoIterator<Item = f32>) -> Self {
        Self::numbers(name, values).with_suffix("units")
    }

    pub fn colour(name: impl Into<String>, colour: Rgb) -> Self {
        Self::numbers(name, colour.map(f32::from)).with_swatch(colour)
    }

    /// An entry of a list.
    pub fn entry(value: impl ToString) -> Self {
        Self::new("", value)
    }

    /// A row whose value is a list of entries.
    pub fn list(name: impl Into<String>, entries: impl IntoIterator<Item = Property>) -> Self {
        Self::new(name, "").with_children(entries)
    }

    pub fn with_suffix(self, suffix: &'static str) -> Self {
        Self { suffix, ..self }
    }

    pub fn with_swatch(self, colour: Rgb) -> Self {
        Self { swatch: Some(colour), ..self }
    }

    pub fn with_link(self, item: impl Into<Option<Item>>) -> Self {
        Self { link: item.into().map(RelationTarget::Item), ..self }
    }

    pub fn with_children(self, children: impl IntoIterator<Item = Property>) -> Self {
        Self { children: children.into_iter().collect(), ..self }
    }

    pub fn is_blank(&self) -> bool {
        self.value.is_empty() && self.children.is_empty()
    }

    /// Prints the rows as text, one line each, with children indented.
    pub fn outline(rows: &[Property]) -> Vec<String> {
        let lines = rows.iter().flat_map(|row| {
            [row.line()].into_iter().chain(Self::outline(&row.children).into_iter().map(|line| format!("  {line}")))
        });
        lines.collect()
    }

    fn line(&self) -> String {
        let colon = if self.name.is_empty() || self.value.is_empty() { "" } else { ": " };
        let space = if self.suffix.is_empty() { "" } else { " " };
        [&self.name, colon, &self.value, space, self.suffix].concat()
    }
}

impl Topic {
    pub fn title(self) -> &'static str {
        match self {
            Self::Identity => "Identity",
            Self::Summary => "Summary",
            Self::Click => "Clicked point",
            Self::Settings => "Settings",
            Self::Effect => "Effect",
            Self::Animation => "Animation",
            Self::Place => "Place",
            Self::Texture => "Texture",
            Self::Geometry => "Geometry",
            Self::Blocks => "Blocks",
            Self::Relations => "Relations",
            Self::Scripts => "Scripts",
            Self::Members => "Selected",
        }
    }
}

impl PropertySheet {
    /// Adds rows to the end of a group.
    pub fn add(&mut self, topic: Topic, rows: impl IntoIterator<Item = Property>) {
        for row in rows {
            self.0.entry(topic).or_default().push(row);
        }
    }

    /// Adds each group of another sheet to the end of its namesake.
    pub fn append(&mut self, other: Self) {
        for (topic, rows) in other.0 {
            self.add(topic, rows);
        }
    }

    pub fn groups(&self) -> impl Iterator<Item = (Topic, &[Property])> {
        self.0.iter().map(|(&topic, rows)| (topic, rows.as_slice()))
    }

    /// The rows of all groups, as one list.
    pub fn into_rows(self) -> Vec<Property> {
        self.0.into_values().flatten().collect()
    }

    /// Makes each group a row, whose children are the group's rows.
    pub fn into_tree(self) -> Vec<Property> {
        self.0.into_iter().map(|(topic, rows)| Property::list(topic.title(), rows)).collect()
    }
}
