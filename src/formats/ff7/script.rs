//! Section 1: where the models stand.
//!
//! No table says so. Each entity's initialisation is decoded in a straight line, up to its return or the first
//! opcode that is not known here, and operands that name variables are passed over.

use crate::formats::Result;
use crate::formats::reader::Reader;

const SCRIPTS_PER_ENTITY: usize = 32;

/// An entity that takes a model. The k-th of them takes record k of section 3.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Owner {
    pub entity: String,
    pub place: Option<Place>,
    /// 256ths of a turn: 0 faces -y, 64 faces +x.
    pub facing: u8,
    pub hidden: bool,
    pub party_member: Option<u8>,
    /// Which of its model's animations it plays while it does nothing.
    pub idle: u8,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Place {
    pub xy: [i16; 2],
    pub z: Option<i16>,
    pub triangle: Option<u16>,
}

pub fn model_owners(section: &[u8]) -> Result<Vec<Owner>> {
    let body = Reader::new(section);
    let entities = usize::from(body.at(2).u8()?);
    let entry_points = 32 + 8 * entities + 4 * usize::from(body.at(6).u16()?);
    let mut owners = Vec::new();
    for entity in 0..entities {
        let start = body.at(entry_points + entity * SCRIPTS_PER_ENTITY * 2).u16()?;
        let mut run =
            Run { owner: Owner { entity: body.at(32 + 8 * entity).text(8)?, ..Owner::default() }, has_model: false };
        let mut code = body.at(start.into());
        while run.step(&mut code).unwrap_or(false) {}
        owners.extend(run.has_model.then_some(run.owner));
    }
    Ok(owners)
}

struct Run {
    owner: Owner,
    has_model: bool,
}

impl Run {
    /// Whether there is more to decode.
    fn step(&mut self, code: &mut Reader) -> Result<bool> {
        match code.u8()? {
            0xa0 => self.owner.party_member = Some(code.u8()?),
            0xa1 => self.has_model = code.u8().is_ok(),
            0xa4 => self.owner.hidden = code.u8()? == 0,
            opcode @ 0xa5..=0xa7 => {
                let (banks, xy) = (code.u16()?, code.read()?);
                let z = (opcode != 0xa6).then(|| code.read()).transpose()?;
                let triangle = (opcode != 0xa7).then(|| code.u16()).transpose()?;
                self.owner.place = (banks == 0).then_some(Place { xy, z, triangle });
            }
            0xb3 => {
                if let [0, facing] = code.read::<[u8; 2]>()? {
                    self.owner.facing = facing;
                }
            }
            0x7e | 0xc7 => _ = code.u8()?,
            0xa2 => [self.owner.idle, _] = code.read::<[u8; 2]>()?,
            0xc6 => _ = code.u16()?,
            _ => return Ok(false),
        }
        Ok(true)
    }
}
