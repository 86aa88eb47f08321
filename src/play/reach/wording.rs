//! Recorded keys, as one would tell them to a player.

use crate::play::keys::{KeyRecording, Keys, WalkInput};
use crate::support::text::decimal;

/// Keys that are held without a change.
#[derive(Clone, Copy)]
struct Stretch {
    input: WalkInput,
    ticks: usize,
}

/// Tells keys in full: `facing -z, run for 0.2 s, then let go`. The last keys are held to the end.
pub fn in_full(keys: &KeyRecording) -> String {
    let stretches = stretches(keys);
    let mut facing = None;
    let mut parts = Vec::new();
    for (index, stretch) in stretches.iter().enumerate() {
        let mut part = stretch.action();
        if !stretch.input.keys.is_empty() && facing.replace(stretch.input.yaw) != Some(stretch.input.yaw) {
            part = format!("facing {}, {part}", direction(stretch.input.yaw));
        }
        if index + 1 < stretches.len() && !stretch.is_a_tap() {
            part += &format!(" for {:.2}\u{a0}s", stretch.ticks as f32 / 60.0);
        }
        parts.push(part);
    }
    parts.join(", then ")
}

/// Tells keys in a few words, without directions and times.
pub fn in_brief(keys: &KeyRecording) -> String {
    let mut actions: Vec<String> = stretches(keys).iter().map(Stretch::action).collect();
    actions.dedup();
    match &actions[..] {
        [first, _, _, ..] => format!("{first}, ..."),
        _ => actions.join(", "),
    }
}

fn stretches(keys: &KeyRecording) -> Vec<Stretch> {
    let inputs: Vec<WalkInput> = keys.inputs().collect();
    let all = inputs.chunk_by(|a, b| a == b).map(|same| Stretch { input: same[0], ticks: same.len() });
    // The search rests for one tick before each jump, only to let the key come up.
    all.filter(|stretch| stretch.ticks > 1 || !stretch.input.keys.is_empty()).collect()
}

fn direction(yaw: f32) -> String {
    const AXES: [&str; 8] = ["-z", "-x -z", "-x", "-x +z", "+z", "+x +z", "+x", "+x -z"];
    let eighths = yaw.rem_euclid(360.0) / 45.0;
    if eighths.fract() == 0.0 { AXES[eighths as usize % 8].into() } else { format!("yaw {}", decimal(yaw)) }
}

impl Stretch {
    fn is_a_tap(&self) -> bool {
        self.input.keys.contains(Keys::J) && self.ticks == 1
    }

    fn action(&self) -> String {
        let keys = self.input.keys;
        let actions = [
            (keys.contains(Keys::W), "run"),
            (keys.contains(Keys::J), if self.is_a_tap() { "tap jump" } else { "hold jump" }),
            (keys.contains(Keys::C), "crouch"),
            (keys.contains(Keys::B), "break glass"),
            (keys.is_empty(), "let go"),
        ];
        let held: Vec<&str> = actions.into_iter().filter_map(|(is_held, words)| is_held.then_some(words)).collect();
        held.join(" and ")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_read_as_a_player_would_say_them() {
        for (keys, full, brief) in [
            ("225::1,225:wj:300", "facing +x +z, run and hold jump", "run and hold jump"),
            ("90:w:15,90::300", "facing -x, run for 0.25\u{a0}s, then let go", "run, let go"),
            ("0::1,0:wj:1,0:w:300", "facing -z, run and tap jump, then run", "run and tap jump, run"),
        ] {
            let keys = keys.parse().unwrap();
            assert_eq!([in_full(&keys), in_brief(&keys)], [full, brief]);
        }
    }
}
