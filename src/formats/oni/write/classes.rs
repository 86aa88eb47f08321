//! Writes classes. Only the fields that a viewer reads are filled in.

use super::assets::AssetWriter;
use crate::formats::oni::classes::{
    COLLECTION_OFFSET, CharacterClass, ClassTable, Classes, PowerUpClass, SETTINGS_NAME,
};
use crate::formats::oni::objects::POWER_UP_TYPES;
use crate::formats::reader::Append;

impl AssetWriter<'_> {
    pub fn classes(&mut self, classes: &Classes) {
        for texture in classes.textures.values() {
            self.texture(texture);
        }
        self.table(b"DOOR", 0x64, &classes.doors, |writer, door, out| {
            out.put_at(0x08, writer.animation(door.animation.as_ref()));
        });
        self.table(b"CONS", 0x88, &classes.consoles, |writer, console, out| {
            out.put_at(0x04, console.stand);
            out.put_at(0x20, writer.mesh(console.screen.as_ref()));
        });
        self.table(b"TRIG", 0x6c, &classes.triggers, |writer, trigger, out| {
            let mut trge = Vec::new();
            trge.put([trigger.beam_start, trigger.beam_direction]);
            trge.put([writer.mesh(trigger.emitter.as_ref()), 0]);
            out.put_at(0x1c, [writer.file.add_unnamed(b"TRGE", &trge), writer.animation(trigger.animation.as_ref())]);
        });
        self.table(b"TURR", 0x640, &classes.turrets, |writer, turret, out| {
            out.put_at(0x64, writer.mesh(turret.head.as_ref()));
            out.put_at(0x6c, writer.mesh(turret.barrel.as_ref()));
            out.put_at(0x74, [turret.head_pivot, turret.barrel_pivot]);
            out.put_at(0x604, [turret.pitch, turret.yaw]);
        });
        self.table(b"ONWC", 0x714, &classes.weapons, |writer, weapon, out| {
            out.put_at(0x58, writer.mesh(weapon.mesh.as_ref()));
            out.put_at(0x710, weapon.lift);
        });
        self.table(b"ONCC", 0xc90, &classes.characters, Self::character);
        if !classes.power_ups.is_empty() {
            self.settings(&classes.power_ups);
        }
    }

    fn table<T>(&mut self, tag: &[u8; 4], size: usize, table: &ClassTable<T>, fill: fn(&mut Self, &T, &mut Vec<u8>)) {
        for (name, class) in table.iter().filter_map(|(name, class)| Some((name, class.as_ref()?))) {
            let mut content = Vec::new();
            fill(self, class, &mut content);
            content.resize(size, 0);
            self.file.add(tag, Some(name), Some(&content));
        }
    }

    fn settings(&mut self, power_ups: &ClassTable<PowerUpClass>) {
        let classes = POWER_UP_TYPES.map(|letters| power_ups.get(letters).and_then(Option::as_deref));
        let mut ongs = vec![0; 0x98];
        for mesh in classes.map(|class| class?.mesh.as_ref()) {
            self.mesh(mesh);
            ongs.put_text(mesh.map_or("", |mesh| &mesh.name), 0x80);
        }
        ongs.resize(0x418, 0);
        for glow in classes.map(|class| class?.glow.as_ref()) {
            self.optional_texture(glow);
            ongs.put_text(glow.map_or("", |glow| &glow.name), 0x80);
        }
        ongs.put_at(0x798, classes.map(|class| class.map(|class| class.glow_half_size).unwrap_or_default()));
        ongs.resize(0xf3c, 0);
        self.file.add(b"ONGS", Some(SETTINGS_NAME), Some(&ongs));
    }

    fn character(&mut self, class: &CharacterClass, oncc: &mut Vec<u8>) {
        let limbs = &class.limbs;
        let meshes: Vec<u32> = limbs.iter().map(|limb| self.mesh(limb.mesh.as_ref())).collect();
        let textures: Vec<u32> = limbs.iter().map(|limb| self.optional_texture(limb.texture.as_ref())).collect();
        let offsets: Vec<_> = limbs.iter().map(|limb| limb.bone.offset).collect();
        let child_after = |parent: Option<usize>, after: usize| {
            (after + 1..limbs.len()).find(|&other| limbs[other].bone.parent == parent).unwrap_or(0) as u8
        };
        // Each bone names its parent, its first child and its next sibling.
        let hierarchy = limbs.iter().enumerate().map(|(index, limb)| {
            let parent = limb.bone.parent;
            [parent.unwrap_or(0) as u8, child_after(Some(index), index), child_after(parent, index), 0]
        });
        let mut trcm = Vec::new();
        trcm.put_at(0x04, limbs.len() as u16);
        trcm.put_at(0x54, self.file.add_short_array(b"TRGA", &meshes));
        trcm.put(self.file.add_short_array(b"TRTA", &offsets));
        trcm.put(self.file.add_short_array(b"TRIA", &hierarchy.collect::<Vec<_>>()));
        let trbs = [self.file.add_unnamed(b"TRCM", &trcm); 5];

        oncc.put_at(0xc34, self.file.add_unnamed(b"TRBS", bytemuck::bytes_of(&trbs)));
        oncc.put(self.file.add_short_array(b"TRMA", &textures));
        oncc.put_at(0xc58, [class.scale; 2]);
        oncc.put_at(COLLECTION_OFFSET, self.collection(class));
        oncc.put_at(0xc8c, u8::from(class.is_left_handed));
    }
}
