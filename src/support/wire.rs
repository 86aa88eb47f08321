//! Serde adapters for fields that would be slow to send element by element, or whose types do not implement serde.
//!
//! Their output is meant for another thread or worker of the same program, and never for a file.

/// Sends a vector of plain data as one run of bytes.
pub mod plain_data {
    use std::marker::PhantomData;

    use bytemuck::Pod;
    use serde::de::{Error, Visitor};
    use serde::{Deserializer, Serializer};

    pub fn serialize<T: Pod, S: Serializer>(items: &[T], serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(bytemuck::cast_slice(items))
    }

    pub fn deserialize<'de, T: Pod, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<T>, D::Error> {
        deserializer.deserialize_bytes(BytesVisitor(PhantomData))
    }

    struct BytesVisitor<T>(PhantomData<T>);

    impl<T: Pod> Visitor<'_> for BytesVisitor<T> {
        type Value = Vec<T>;

        fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
            write!(f, "a multiple of {} bytes", size_of::<T>())
        }

        fn visit_bytes<E: Error>(self, bytes: &[u8]) -> Result<Vec<T>, E> {
            if !bytes.len().is_multiple_of(size_of::<T>()) {
                return Err(E::invalid_length(bytes.len(), &self));
            }
            let mut items = vec![T::zeroed(); bytes.len() / size_of::<T>()];
            bytemuck::cast_slice_mut(&mut items).copy_from_slice(bytes);
            Ok(items)
        }
    }
}

/// Sends a set of bit flags as its number, which keeps the bits that have no name.
pub mod flags {
    use bitflags::Flags;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    pub fn serialize<F: Flags<Bits: Serialize>, S: Serializer>(flags: &F, serializer: S) -> Result<S::Ok, S::Error> {
        flags.bits().serialize(serializer)
    }

    pub fn deserialize<'de, F, D>(deserializer: D) -> Result<F, D::Error>
    where
        F: Flags<Bits: Deserialize<'de>>,
        D: Deserializer<'de>,
    {
        F::Bits::deserialize(deserializer).map(F::from_bits_retain)
    }
}

/// Sends an image as its size and its bytes.
pub mod pixels {
    use std::borrow::Cow;

    use image::RgbaImage;
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    #[derive(Serialize, Deserialize)]
    pub(super) struct WireImage<'a> {
        size: [u32; 2],
        #[serde(serialize_with = "super::plain_data::serialize", deserialize_with = "owned_bytes")]
        bytes: Cow<'a, [u8]>,
    }

    fn owned_bytes<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Cow<'static, [u8]>, D::Error> {
        super::plain_data::deserialize(deserializer).map(Cow::Owned)
    }

    impl<'a> WireImage<'a> {
        pub(super) fn of(image: &'a RgbaImage) -> Self {
            Self { size: image.dimensions().into(), bytes: Cow::Borrowed(image.as_raw()) }
        }

        pub(super) fn into_image<E: Error>(self) -> Result<RgbaImage, E> {
            let [width, height] = self.size;
            RgbaImage::from_raw(width, height, self.bytes.into_owned())
                .ok_or_else(|| E::custom(format_args!("too few bytes for an image of {width} x {height}")))
        }
    }

    pub fn serialize<S: Serializer>(image: &RgbaImage, serializer: S) -> Result<S::Ok, S::Error> {
        WireImage::of(image).serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<RgbaImage, D::Error> {
        WireImage::deserialize(deserializer)?.into_image()
    }
}

/// Sends each level of a mip chain as [`pixels`] does.
pub mod mip_chain {
    use std::sync::Arc;

    use image::RgbaImage;
    use serde::{Deserialize, Deserializer, Serializer};

    use super::pixels::WireImage;

    pub fn serialize<S: Serializer>(levels: &[RgbaImage], serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(levels.iter().map(WireImage::of))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Arc<[RgbaImage]>, D::Error> {
        Vec::<WireImage>::deserialize(deserializer)?.into_iter().map(WireImage::into_image).collect()
    }
}
