//! Serde adapters for results that postcard cannot carry as they are.

/// Sends a value as JSON text, for a type whose shape in JSON (untagged or flattened) postcard cannot read back.
pub mod json {
    use serde::de::DeserializeOwned;
    use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

    pub fn serialize<T: Serialize, S: Serializer>(value: &T, serializer: S) -> Result<S::Ok, S::Error> {
        serde_json::to_string(value).map_err(ser::Error::custom)?.serialize(serializer)
    }

    pub fn deserialize<'de, T: DeserializeOwned, D: Deserializer<'de>>(deserializer: D) -> Result<T, D::Error> {
        serde_json::from_str(&String::deserialize(deserializer)?).map_err(de::Error::custom)
    }
}

/// Sends a camera path as the text of its file.
pub mod camera_path {
    use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

    use crate::view::path::CameraPath;

    pub fn serialize<S: Serializer>(path: &CameraPath, serializer: S) -> Result<S::Ok, S::Error> {
        path.to_text().serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<CameraPath, D::Error> {
        CameraPath::parse(String::deserialize(deserializer)?.as_bytes()).map_err(de::Error::custom)
    }
}

/// Sends the public fields of a catalog. Which level the path itself named is left out, since the task has used it.
pub mod catalog {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use crate::import::Catalog;

    pub fn serialize<S: Serializer>(catalog: &Option<Catalog>, serializer: S) -> Result<S::Ok, S::Error> {
        catalog.as_ref().map(|catalog| (&catalog.paths, &catalog.levels, &catalog.warnings)).serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Catalog>, D::Error> {
        let Some((paths, levels, warnings)) = Deserialize::deserialize(deserializer)? else { return Ok(None) };
        let mut catalog = Catalog::default();
        catalog.paths = paths;
        catalog.levels = levels;
        catalog.warnings = warnings;
        Ok(Some(catalog))
    }
}

/// Sends the differences between two worlds.
pub mod diff {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use crate::analysis::diff::{Diff, QuadChange};
    use crate::analysis::part_diff::{DifferenceKind, PartDiff, PartDifference};
    use crate::analysis::thing_diff::ThingDiff;
    use crate::analysis::thing_pairs::Pair;
    use crate::scene::{Aabb, QuadId, ThingId};

    type WirePair = (ThingId, ThingId, bool);
    /// The number is an index into [`DifferenceKind::ALL`].
    type WireDifference = (usize, String, Option<Aabb>);

    #[derive(Serialize, Deserialize)]
    struct WireDiff {
        added: Vec<QuadId>,
        removed: Vec<QuadId>,
        changed: Vec<(QuadId, QuadId, [bool; 5])>,
        added_things: Vec<ThingId>,
        removed_things: Vec<ThingId>,
        moved_things: Vec<WirePair>,
        changed_things: Vec<WirePair>,
        parts: Vec<(String, Vec<WireDifference>)>,
        not_compared: Vec<String>,
        is_in_doubt: bool,
    }

    pub fn serialize<S: Serializer>(diff: &Diff, serializer: S) -> Result<S::Ok, S::Error> {
        let Diff { added, removed, changed, things, parts, not_compared, is_in_doubt } = diff.clone();
        let change =
            |QuadChange { old, new, flags, texture, shade, uv, id }| (old, new, [flags, texture, shade, uv, id]);
        let pair = |Pair { old, new, has_same_content }| (old, new, has_same_content);
        let difference = |PartDifference { verb, name, place }| (verb as usize, name, place);
        let part = |PartDiff { part, differences }| (part.into(), differences.into_iter().map(difference).collect());
        let wire = WireDiff {
            added,
            removed,
            changed: changed.into_iter().map(change).collect(),
            added_things: things.added,
            removed_things: things.removed,
            moved_things: things.moved.into_iter().map(pair).collect(),
            changed_things: things.changed.into_iter().map(pair).collect(),
            parts: parts.into_iter().map(part).collect(),
            not_compared,
            is_in_doubt,
        };
        wire.serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Diff, D::Error> {
        let wire = WireDiff::deserialize(deserializer)?;
        let change = |(old, new, [flags, texture, shade, uv, id]): (_, _, [bool; 5])| QuadChange {
            old,
            new,
            flags,
            texture,
            shade,
            uv,
            id,
        };
        let pair = |(old, new, has_same_content)| Pair { old, new, has_same_content };
        let difference =
            |(verb, name, place): WireDifference| PartDifference { verb: DifferenceKind::ALL[verb], name, place };
        // A part's name is a `&'static str`, so each comparison that is posted leaks a few dozen bytes.
        let part = |(name, differences): (String, Vec<_>)| PartDiff {
            part: name.leak(),
            differences: differences.into_iter().map(difference).collect(),
        };
        Ok(Diff {
            added: wire.added,
            removed: wire.removed,
            changed: wire.changed.into_iter().map(change).collect(),
            things: ThingDiff {
                added: wire.added_things,
                removed: wire.removed_things,
                moved: wire.moved_things.into_iter().map(pair).collect(),
                changed: wire.changed_things.into_iter().map(pair).collect(),
            },
            parts: wire.parts.into_iter().map(part).collect(),
            not_compared: wire.not_compared,
            is_in_doubt: wire.is_in_doubt,
        })
    }
}
