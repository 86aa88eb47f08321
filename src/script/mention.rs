//! Says what each argument of a command names, for links between scripts and things.
//!
//! A command names more than it changes: `ai2_attack guard 0` does nothing to a level, and names two characters.

use super::CallSite;
use super::arguments::Arguments;
use super::effect::{self, CommandArguments, CommandTarget, NamedKind, NumberedKind};

impl CallSite {
    /// What one argument names. Each end of a range names only itself.
    pub fn named_by(&self, index: usize) -> Option<CommandTarget> {
        super::builtins::arguments_of(&self.name)?;
        let arguments = CommandArguments(&self.arguments);
        let command = self.name.trim_end_matches("_block");
        match (command, index) {
            ("env_shade" | "env_broken", 0 | 1) => arguments.one(NumberedKind::Quad, index),
            (
                "obj_create" | "obj_kill" | "obj_show" | "obj_hide" | "obj_shade" | "obj_force_draw" | "env_anim",
                0 | 1,
            ) => arguments.one(NumberedKind::Object, index),
            ("ai2_attack" | "ai2_lookatchar" | "ai2_makeaware" | "ai2_forget" | "ai2_tripalarm", 1)
            | ("give_powerup", 2)
            | ("cm_barabus", 0) => arguments.who(index),
            ("ai2_movetoflag" | "chr_facetoflag", 1) => arguments.one(NumberedKind::Flag, index),
            ("ai2_doalarm", 1) => arguments.one(NumberedKind::Console, index),
            ("trigvolume_setscript" | "trigvolume_trigger", 0) => arguments.named(NamedKind::Volume, index),
            _ if index == effect::object_index(command) => effect::object_of(command, &self.arguments),
            (_, 0) => effect::subject_of(command, &self.arguments)
                .or_else(|| arguments.who(0).filter(|_| effect::is_for_a_character(command))),
            _ => None,
        }
    }

    /// All that the call names or acts on, with the ids inside a range.
    pub fn mentions(&self) -> impl Iterator<Item = CommandTarget> {
        self.subjects().chain((0..self.arguments.len()).filter_map(|index| self.named_by(index)))
    }
}
