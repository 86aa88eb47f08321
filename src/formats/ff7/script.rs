//! Finds where the models stand, from a field's scripts in section 1.
//!
//! No table holds the positions. So each entity's initialisation script is decoded in a straight line, up to its return
//! or the first opcode that is not known here. Operands that name variables are ignored.

use serde::{Deserialize, Serialize};

use crate::formats::Result;
use crate::formats::reader::Reader;

const SCRIPTS_PER_ENTITY: usize = 32;

// The opcodes have the names that field editors give them.
const PC: u8 = 0xa0;
const CHAR: u8 = 0xa1;
const DFANM: u8 = 0xa2;
const VISI: u8 = 0xa4;
const XYZI: u8 = 0xa5;
const XYI: u8 = 0xa6;
const XYZ: u8 = 0xa7;
const DIR: u8 = 0xb3;

/// An entity that has a model. The k-th such entity gets record k of section 3.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Owner {
    pub entity: String,
    pub place: Option<Place>,
    /// The direction in 256ths of a turn: 0 faces -y, and 64 faces +x.
    pub facing: u8,
    pub hidden: bool,
    pub party_member: Option<u8>,
    /// The index of the animation that the model plays while it does nothing.
    pub idle: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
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
        let mut script = InitScript {
            owner: Owner { entity: body.at(32 + 8 * entity).text(8)?, ..Owner::default() },
            has_model: false,
        };
        let mut code = body.at(start.into());
        while script.step(&mut code).unwrap_or(false) {}
        if script.has_model {
            owners.push(script.owner);
        }
    }
    Ok(owners)
}

/// What an entity's initialisation script has set so far.
struct InitScript {
    owner: Owner,
    has_model: bool,
}

impl InitScript {
    /// Decodes one instruction, and returns whether decoding can go on.
    fn step(&mut self, code: &mut Reader) -> Result<bool> {
        match code.u8()? {
            PC => self.owner.party_member = Some(code.u8()?),
            CHAR => self.has_model = code.u8().is_ok(),
            VISI => self.owner.hidden = code.u8()? == 0,
            opcode @ (XYZI | XYI | XYZ) => {
                // A bank other than 0 makes an operand a variable, whose value is not known here.
                let banks = code.u16()?;
                let xy = code.read()?;
                let z = if opcode == XYI { None } else { Some(code.read()?) };
                let triangle = if opcode == XYZ { None } else { Some(code.u16()?) };
                self.owner.place = (banks == 0).then_some(Place { xy, z, triangle });
            }
            DIR => {
                if let [0, facing] = code.read::<[u8; 2]>()? {
                    self.owner.facing = facing;
                }
            }
            DFANM => {
                let [animation, _speed] = code.read::<[u8; 2]>()?;
                self.owner.idle = animation;
            }
            // These often stand among the others, and change nothing that is shown.
            0x7e | 0xc7 => code.skip::<u8>(1)?,
            0xc6 => code.skip::<u8>(2)?,
            _ => return Ok(false),
        }
        Ok(true)
    }
}
