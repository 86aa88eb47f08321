//! What a loaded level keeps so that edits can be shown without reading its files again.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{LightAxes, actors, field, oni};
use crate::edit::Records;
use crate::formats::fields::ClassKind;
use crate::scene::rig::Rig;
use crate::scene::{ThingKind, World};

#[derive(Serialize, Deserialize)]
pub struct Workshop {
    /// The records as the files have them.
    pub stored: Records,
    /// The records that the world was loaded with.
    pub loaded: Records,
    pub(super) stock: Stock,
}

/// What each game's adapter needs, besides the records, to make a world.
#[derive(Serialize, Deserialize)]
pub(super) enum Stock {
    Oni(Arc<oni::Stock>, oni::LooseFiles),
    Field(field::Stock),
    Actors,
}

pub struct Revision {
    /// `None` if nothing can be shown before the files are read again.
    pub world: Option<World>,
    /// Whether the records name something, such as a texture, that only another load can bring.
    pub needs_files: bool,
}

impl Workshop {
    /// The world that `records` give. It shares all that it can with `shown`, which this workshop made or came with.
    pub fn revise(&self, shown: &World, records: &Records) -> Revision {
        match (&self.stock, &self.loaded, records) {
            (Stock::Oni(stock, loose_files), Records::Oni(loaded), Records::Oni(records)) => {
                stock.revise(shown, &loose_files.scripts, loaded, records)
            }
            (Stock::Field(stock), Records::Field(loaded), Records::Field(records)) => {
                stock.revise(shown, &loaded.loader, &records.loader)
            }
            (Stock::Actors, _, Records::Actors(records)) => {
                Revision { world: Some(actors::revise(shown, records)), needs_files: false }
            }
            _ => Revision { world: None, needs_files: true },
        }
    }

    /// Takes up files that have changed on disk without a load, if they are repainted textures, or scripts that name
    /// the same assets as before. `records` are those of `shown`. Returns the workshop and the world that a load would give.
    pub fn with_changes(&self, changed: &BTreeSet<PathBuf>, shown: &World, records: &Records) -> Option<(Self, World)> {
        let Stock::Oni(stock, loose_files) = &self.stock else { return None };
        let mut repainted = shown.clone();
        let stock = Stock::Oni(stock.clone(), loose_files.reread(changed, &mut repainted)?);
        let workshop = Self { stored: self.stored.clone(), loaded: self.loaded.clone(), stock };
        let world = workshop.revise(&repainted, records).world?;
        let names_the_same = *world.oni()?.from_records.script_assets == *shown.oni()?.from_records.script_assets;
        names_the_same.then_some((workshop, world))
    }

    /// The names of the classes of a kind that are in the level's files or that its records use, sorted.
    pub fn classes(&self, kind: ClassKind) -> &[String] {
        self.of_oni().map_or(&[], |stock| stock.inventory.classes(kind))
    }

    /// How a character, a weapon or a power-up of this class looks at the origin. Its meshes are the world's.
    pub fn model(&self, kind: ThingKind, class: &str) -> Option<Rig> {
        self.of_oni()?.model(kind, class)
    }

    /// False if a load for [`Purpose::Edit`](super::Purpose::Edit) would bring more.
    pub fn offers_every_class(&self) -> bool {
        self.of_oni().is_none_or(|stock| stock.inventory.has_spares)
    }

    /// How the shown world reads the lights of a field's models. `None` for the other games.
    pub fn light_axes(&self) -> Option<LightAxes> {
        if let Stock::Field(stock) = &self.stock { Some(stock.light_axes) } else { None }
    }

    fn of_oni(&self) -> Option<&oni::Stock> {
        if let Stock::Oni(stock, _) = &self.stock { Some(stock) } else { None }
    }
}
