//! What the inspector and `pick` say, as a tree of rows.

use super::Rgb;

/// A row of the inspector, which may open into more.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Property {
    pub name: String,
    pub value: String,
    pub swatch: Option<Rgb>,
    pub children: Vec<Property>,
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

    /// Prints the rows as text, one line each, with children indented.
    pub fn outline(rows: &[Property]) -> Vec<String> {
        let lines = rows.iter().flat_map(|row| {
            let own = if row.value.is_empty() { row.name.clone() } else { format!("{}: {}", row.name, row.value) };
            [own].into_iter().chain(Self::outline(&row.children).into_iter().map(|line| format!("  {line}")))
        });
        lines.collect()
    }
}
