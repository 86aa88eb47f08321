//! "On entry, spawn these": the edits that make a trigger volume spawn characters.

use super::script_text::{self, OWN_FILE};
use super::{Edit, Records, Target, assign};
use crate::formats::fields::{Refusal, Value, refuse};
use crate::formats::oni::objects::TriggerVolume;
use crate::scene::{ThingData, ThingId, World};
use crate::script::effect::{CommandTarget, NamedKind};
use crate::script::{CallSite, Program, builtins};
use crate::support::text::numbered;

const SPAWN: &str = "ai2_spawn";
const ENTRY: &str = TriggerVolume::SCRIPT_FIELDS[0];
const ABSENT: &str = "NotInitiallyPresent";
/// With `_entry` and a number, this still fits the 31 characters of a volume's field.
const LONGEST_STEM: usize = 20;

/// A trigger volume in the level that `records` give.
#[derive(Clone, Copy)]
pub struct Spawner<'a> {
    pub world: &'a World,
    pub records: &'a Records,
    pub volume: ThingId,
}

impl<'a> Spawner<'a> {
    fn program(self) -> Option<&'a Program> {
        self.world.scripts().map(AsRef::as_ref)
    }

    fn target(self, thing: ThingId) -> Target {
        self.world.key_of(thing).clone().into()
    }

    /// The name of the function that runs on entry. It is empty if there is none.
    pub fn function(self) -> &'a str {
        if let ThingData::Volume(record) = &self.world[self.volume].data { &record.scripts[0] } else { "" }
    }

    /// The name and text of the file that has the function, if the mod may change it.
    fn own_file(self) -> Option<(&'a str, &'a str)> {
        let program = self.program()?;
        let file = &program.files[program.functions.get(self.function())?.place.file];
        let is_written = self.records.oni()?.script(&file.name).is_some();
        // A change to a function that something else calls too would spawn the characters there as well.
        let hooks = self.world.things.iter().flat_map(|thing| thing.hooks());
        let is_shared = hooks.filter(|hook| hook.function == self.function()).count() > 1
            || program.calls.iter().any(|call| call.name == self.function());
        let is_own = (is_written || file.name.eq_ignore_ascii_case(OWN_FILE)) && !is_shared;
        is_own.then_some((&file.name, &file.text))
    }

    fn calls_that_spawn(self, character: ThingId) -> impl Iterator<Item = &'a CallSite> {
        let name = self.world[character].name.as_deref().unwrap_or_default();
        let is_it = move |subject| matches!(subject, CommandTarget::Named(NamedKind::Character, own) if own.eq_ignore_ascii_case(name));
        let calls = self.program().into_iter().flat_map(|program| &program.calls);
        calls.filter(move |call| call.name == SPAWN && call.subjects().any(is_it))
    }

    /// Whether the entry function itself spawns the character.
    pub fn spawns(self, character: ThingId) -> bool {
        self.calls_that_spawn(character).any(|call| call.caller.as_deref() == Some(self.function()))
    }

    /// The edits by which the characters are absent at first, and are spawned on entry. A function of the level's own
    /// is left as it is, and the new one calls it.
    pub fn add(self, characters: &[ThingId]) -> Result<Vec<Edit>, Refusal> {
        let mut edits = Vec::new();
        let mut statements = Vec::new();
        for &character in characters.iter().filter(|&&character| !self.spawns(character)) {
            let thing = &self.world[character];
            if thing.is_player() {
                refuse!("the player is always there, and cannot be spawned");
            }
            let Some(name) = thing.name.as_ref().filter(|name| !name.contains(['"', '\n', '\r'])) else {
                refuse!("{} needs a name without quotes, since a script spawns it by that", thing.label)
            };
            statements.push(format!("{SPAWN}(\"{name}\");"));
            edits.push(flag_edit(self.records, self.target(character), ABSENT, true));
        }
        let Some((name, text)) = self.own_file() else {
            edits.extend((!statements.is_empty()).then(|| self.new_function(statements)).into_iter().flatten());
            return Ok(edits);
        };
        let add =
            |text: String, statement: &String| script_text::with_first_statement(&text, self.function(), statement);
        let Some(text) = statements.iter().rev().try_fold(text.to_owned(), add) else {
            refuse!("{} in {name} lacks a brace", self.function())
        };
        edits.push(Edit::Script { name: name.into(), text });
        Ok(edits)
    }

    fn new_function(self, mut statements: Vec<String>) -> Vec<Edit> {
        let volume = self.target(self.volume);
        let earlier = self.program().and_then(|program| program.functions.get(self.function()));
        let function = self.free_name();
        let mut edits = vec![Edit::of_field(volume.clone(), ENTRY, &function)];
        match earlier {
            Some(earlier) => {
                let arguments = if earlier.parameters.is_empty() { "" } else { "who" };
                statements.push(format!("{}({arguments});", earlier.name.text));
            }
            // Entering again would otherwise bring back those who have died.
            None => edits.push(flag_edit(self.records, volume, "OneTimeEnter", true)),
        }
        let mut files = self.program().into_iter().flat_map(|program| &program.files);
        let text = files.find(|file| file.name.eq_ignore_ascii_case(OWN_FILE)).map_or("", |file| &file.text);
        edits.push(Edit::Script {
            name: OWN_FILE.into(),
            text: script_text::with_function(text, &function, &statements),
        });
        edits
    }

    /// The name that the volume gives already if no script defines it, and otherwise one made from the volume's name.
    fn free_name(self) -> String {
        let is_free = |name: &String| {
            builtins::find(name).is_none() && self.program().is_none_or(|program| !program.functions.contains_key(name))
        };
        let plain = |letter: char| if letter.is_ascii_alphanumeric() { letter } else { '_' };
        let stem: String = self.world[self.volume].label.chars().map(plain).take(LONGEST_STEM).collect();
        let made = format!("{}_entry", stem.trim_start_matches(|letter: char| letter.is_ascii_digit()));
        let given = Some(self.function().to_owned()).filter(|name| script_text::is_name(name));
        given.into_iter().chain(numbered(&made, '_')).find(is_free).unwrap_or_default()
    }

    /// The edits by which the character is no longer spawned on entry. If nothing else spawns it, it is there at first
    /// again, unless `stored` has it absent.
    pub fn remove(self, character: ThingId, stored: &Records) -> Result<Vec<Edit>, Refusal> {
        let name = self.world[character].name.as_deref().unwrap_or_default();
        let without = |(file, text): (&str, &str)| {
            Some(Edit::Script {
                name: file.into(),
                text: script_text::without_calls(text, self.function(), SPAWN, name)?,
            })
        };
        let Some(script) = self.own_file().and_then(without) else {
            refuse!("{} spawns {name}; take that line out in the script panel", self.function())
        };
        let target = self.target(character);
        let was_absent = flags_of(stored, &target).contains(&ABSENT.into());
        let stays_absent =
            was_absent || self.calls_that_spawn(character).any(|call| call.caller.as_deref() != Some(self.function()));
        Ok(vec![script, flag_edit(self.records, target, ABSENT, stays_absent)])
    }
}

fn flags_of(records: &Records, target: &Target) -> Vec<Value> {
    records.value(target, "Flags").map(|flags| flags.items()).unwrap_or_default()
}

fn flag_edit(records: &Records, target: Target, flag: &str, is_set: bool) -> Edit {
    let others = flags_of(records, &target).into_iter().filter(|own| own.as_text() != Some(flag));
    Edit::Change { set: assign([("Flags", Value::list(others.chain(is_set.then(|| flag.into()))))]), target }
}
