//! Section 3 of a field: the models that it loads, with their lights and animations.

use serde::{Deserialize, Serialize};

use crate::formats::reader::{Append, Reader, padded_text};
use crate::formats::{Error, Result, Within, limits};

/// A field's section 3. Everything is kept as stored, so that [`to_bytes`](Self::to_bytes) gives the same bytes.
///
/// ```
/// use gunkview::formats::ff7::ModelLoader;
///
/// let bytes = [0, 0, 0, 0, 0x00, 0x02];
/// let loader = ModelLoader::parse(&bytes)?;
/// assert_eq!(loader.field_scale, 512);
/// assert_eq!(loader.to_bytes()?, bytes);
/// # Ok::<(), gunkview::formats::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ModelLoader {
    /// The first word, 0 in known files.
    pub unknown: u16,
    /// The scale of models that have none of their own, where 512 is 1.0.
    pub field_scale: u16,
    /// The models, in the order in which the field's script assigns them to entities.
    pub models: Vec<Model>,
    /// Whatever follows the last model.
    pub trailing: Vec<u8>,
}

/// One model of a field.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Model {
    /// The field's name, the model's name and `.char`, joined. It may repeat or be empty.
    pub name: Vec<u8>,
    /// The word after the name, 0 or 1, with no known effect.
    pub unknown: u16,
    /// The skeleton's file name, padded with NULs.
    pub skeleton: [u8; 8],
    /// The scale as decimal digits, padded with NULs. See [`scale`](Self::scale).
    pub scale_text: [u8; 4],
    /// The model's own directional lights.
    pub lights: [Light; 3],
    /// The ambient light's red, green and blue.
    pub ambient: [u8; 3],
    /// The animations that scripts can play on it.
    pub animations: Vec<Animation>,
}

/// A directional light.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Light {
    /// The light's red, green and blue.
    pub colour: [u8; 3],
    /// The direction in fixed point, where 4096 is 1.0. It may be all zeros.
    pub direction: [i16; 3],
}

/// An animation that a model loads.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Animation {
    /// A file name, whose suffix plays no part.
    pub name: Vec<u8>,
    /// The word after the name, usually 1.
    pub unknown: u16,
}

impl ModelLoader {
    /// Reads the body of a section 3, without the length word.
    ///
    /// # Errors
    /// If the bytes end inside a record, or count over 255 models.
    pub fn parse(bytes: &[u8]) -> std::result::Result<Self, Error> {
        let mut data = Reader::new(bytes);
        let [unknown, count, field_scale] = data.read::<[u16; 3]>()?;
        limits::check("models", count.into(), limits::FIELD_MODELS)?;
        let model = |index| Model::parse(&mut data).within(format_args!("model {index} of {count}"));
        let models = (0..count).map(model).collect::<Result<_>>()?;
        Ok(Self { unknown, field_scale, models, trailing: data.rest().to_vec() })
    }

    /// Writes the body of the section.
    ///
    /// # Errors
    /// If a name or a list is too long for its 16-bit count.
    pub fn to_bytes(&self) -> std::result::Result<Vec<u8>, Error> {
        let mut out = Vec::new();
        out.put([self.unknown, count_of("models", &self.models)?, self.field_scale]);
        for model in &self.models {
            put_name(&mut out, &model.name)?;
            out.put(model.unknown);
            out.put(model.skeleton);
            out.put(model.scale_text);
            out.put(count_of("animations", &model.animations)?);
            for light in model.lights {
                out.put(light.colour);
                out.put(light.direction);
            }
            out.put(model.ambient);
            for animation in &model.animations {
                put_name(&mut out, &animation.name)?;
                out.put(animation.unknown);
            }
        }
        out.extend(&self.trailing);
        Ok(out)
    }

    pub(crate) fn animation_count(&self) -> usize {
        self.models.iter().map(|model| model.animations.len()).sum()
    }
}

impl Model {
    fn parse(data: &mut Reader) -> Result<Self> {
        let name = read_name(data)?;
        let unknown = data.u16()?;
        let skeleton = data.read()?;
        let scale_text = data.read()?;
        let animation_count = data.u16()?;
        let mut light = || Result::Ok(Light { colour: data.read()?, direction: data.read()? });
        let lights = [light()?, light()?, light()?];
        let ambient = data.read()?;
        let animation = |_| Ok(Animation { name: read_name(data)?, unknown: data.u16()? });
        let animations = (0..animation_count).map(animation).collect::<Result<_>>()?;
        Ok(Self { name, unknown, skeleton, scale_text, lights, ambient, animations })
    }

    /// The model's scale, where 512 is 1.0. `None` if the text is no number; the field's scale then applies.
    pub fn scale(&self) -> Option<u16> {
        padded_text(&self.scale_text).trim().parse().ok()
    }
}

fn read_name(data: &mut Reader) -> Result<Vec<u8>> {
    let length = data.u16()?;
    data.take(length.into()).map(<[u8]>::to_vec)
}

fn put_name(out: &mut Vec<u8>, name: &[u8]) -> Result<()> {
    out.put(count_of("bytes in a name", name)?);
    out.extend(name);
    Ok(())
}

fn count_of<T>(what: &'static str, items: &[T]) -> Result<u16> {
    limits::check(what, items.len(), u16::MAX.into())?;
    Ok(items.len() as u16)
}
