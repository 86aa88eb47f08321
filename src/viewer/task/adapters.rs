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
