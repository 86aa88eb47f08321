//! The fade, the letterbox, the portraits and the words, as scripts have ordered them.

use std::sync::Arc;

use glam::{Vec2, Vec3};

use crate::scene::TextureId;
use crate::scene::screen::{Portrait, Screen};
use crate::script::direction::PortraitOrder;

const LETTERBOX_TICKS: u32 = 60;
/// A subtitle stays this long after its line.
const SUBTITLE_LINGERS: u32 = 60;
/// A portrait's distance from the sides, and from the top and the bottom.
const MARGIN: Vec2 = Vec2::new(20.0, 65.0);
/// Any more take the places of the oldest.
const MOST_PORTRAITS: usize = 64;

#[derive(Clone, Default)]
pub struct ScriptScreen {
    fade_colour: Vec3,
    fade: Slide,
    letterbox: Slide,
    subtitle: Option<Words>,
    message: Option<Words>,
    portraits: Vec<MovingPortrait>,
}

/// A share that goes straight to 1, or to 0.
#[derive(Clone, Copy, Default)]
struct Slide {
    from: f32,
    rises: bool,
    since: u32,
    /// How long the whole way from one end to the other takes.
    ticks: u32,
}

#[derive(Clone)]
struct Words {
    name: Arc<str>,
    text: Arc<str>,
    /// `None` stays until it is removed.
    until: Option<u32>,
}

#[derive(Clone)]
struct MovingPortrait {
    /// Its corner is where it set out from.
    start: Portrait,
    goal: Vec2,
    speed: f32,
    since: u32,
    is_leaving: bool,
}

impl Slide {
    fn at(self, tick: u32) -> f32 {
        let gone = if self.ticks == 0 { 1.0 } else { (tick - self.since) as f32 / self.ticks as f32 };
        (if self.rises { self.from + gone } else { self.from - gone }).clamp(0.0, 1.0)
    }

    fn is_moving(self, tick: u32) -> bool {
        self.at(tick) != f32::from(self.rises)
    }
}

impl Words {
    fn at(&self, tick: u32) -> Option<Arc<str>> {
        self.until.is_none_or(|until| tick < until).then(|| self.text.clone())
    }
}

impl MovingPortrait {
    fn corner_at(&self, tick: u32) -> Vec2 {
        let gone = if self.speed > 0.0 { self.speed * (tick - self.since) as f32 } else { f32::INFINITY };
        let from = self.start.top_left;
        if gone >= from.distance(self.goal) { self.goal } else { from.move_towards(self.goal, gone) }
    }

    fn is_gone(&self, tick: u32) -> bool {
        self.is_leaving && self.corner_at(tick) == self.goal
    }
}

/// The top left corner of a portrait at a numbered place. 1 to 9 are three rows of three, and 15 to 20 lie just off the
/// left and the right of each row.
fn corner_of(place: i32, size: Vec2) -> Vec2 {
    let far = Screen::LAYOUT - MARGIN - size;
    let along = |third: i32| MARGIN.lerp(far, third as f32 / 2.0);
    match place {
        1..=9 => Vec2::new(along((place - 1) % 3).x, along((place - 1) / 3).y),
        15..=20 => Vec2::new(if place % 2 == 1 { -size.x } else { Screen::LAYOUT.x }, along((place - 15) / 2).y),
        _ => along(1),
    }
}

impl ScriptScreen {
    pub fn at(&self, tick: u32) -> Screen {
        let shown = self.portraits.iter().filter(|portrait| !portrait.is_gone(tick));
        Screen {
            fade_colour: self.fade_colour,
            fade: self.fade.at(tick),
            letterbox: self.letterbox.at(tick),
            subtitle: self.subtitle.as_ref().and_then(|words| words.at(tick)),
            message: self.message.as_ref().and_then(|words| words.at(tick)),
            portraits: shown.map(|one| Portrait { top_left: one.corner_at(tick), ..one.start.clone() }).collect(),
        }
    }

    /// The next tick on which it looks different, unless it is told otherwise.
    pub fn changes_at(&self, tick: u32) -> Option<u32> {
        let is_moving = self.fade.is_moving(tick)
            || self.letterbox.is_moving(tick)
            || self.portraits.iter().any(|portrait| portrait.corner_at(tick) != portrait.goal);
        let ends = [&self.subtitle, &self.message].into_iter().filter_map(|words| words.as_ref()?.until);
        ends.chain(is_moving.then(|| tick.saturating_add(1))).filter(|&end| end > tick).min()
    }

    pub fn fade_out(&mut self, colour: Vec3, ticks: u32, tick: u32) {
        self.fade_colour = colour;
        self.fade = Slide { from: 0.0, rises: true, since: tick, ticks };
    }

    pub fn fade_in(&mut self, ticks: u32, tick: u32) {
        self.fade = Slide { from: self.fade.rises.into(), rises: false, since: tick, ticks };
    }

    pub fn set_letterbox(&mut self, is_on: bool, tick: u32) {
        self.letterbox = Slide { from: self.letterbox.at(tick), rises: is_on, since: tick, ticks: LETTERBOX_TICKS };
        if !is_on {
            self.subtitle = None;
        }
    }

    /// Takes away all that would otherwise cover the picture for good.
    pub fn uncover(&mut self, tick: u32) {
        if self.fade.rises {
            self.fade = Slide { from: self.fade.at(tick), rises: false, since: tick, ticks: LETTERBOX_TICKS };
        }
        if self.letterbox.rises {
            self.set_letterbox(false, tick);
        }
        self.portraits.retain(|portrait| portrait.is_leaving);
    }

    pub fn show_subtitle(&mut self, name: Arc<str>, text: Arc<str>, line_ticks: u32, tick: u32) {
        self.subtitle = Some(Words { name, text, until: Some(tick.saturating_add(line_ticks + SUBTITLE_LINGERS)) });
    }

    pub fn show_message(&mut self, name: Arc<str>, text: Arc<str>, ticks: u32, tick: u32) {
        self.message = Some(Words { name, text, until: (ticks > 0).then(|| tick.saturating_add(ticks)) });
    }

    pub fn remove_message(&mut self, name: Option<&str>) {
        self.message.take_if(|message| name.is_none_or(|name| name.eq_ignore_ascii_case(&message.name)));
    }

    pub fn show_portrait(&mut self, order: &PortraitOrder, texture: TextureId, own_size: Vec2, tick: u32) {
        let &PortraitOrder { ref name, size, from, to, speed, is_mirrored } = order;
        let size = Vec2::select(size.cmplt(Vec2::ZERO), own_size, size);
        let start = Portrait { name: name.clone(), texture, top_left: corner_of(from, size), size, is_mirrored };
        self.portraits.retain(|portrait| !portrait.is_gone(tick));
        if self.portraits.len() == MOST_PORTRAITS {
            self.portraits.remove(0);
        }
        self.portraits.push(MovingPortrait { start, goal: corner_of(to, size), speed, since: tick, is_leaving: false });
    }

    pub fn remove_portrait(&mut self, name: &str, to: i32, speed: f32, tick: u32) {
        self.portraits.retain(|portrait| !portrait.is_gone(tick));
        if let Some(portrait) = self.portraits.iter_mut().find(|portrait| *portrait.start.name == *name) {
            let start = Portrait { top_left: portrait.corner_at(tick), ..portrait.start.clone() };
            *portrait = MovingPortrait { goal: corner_of(to, start.size), start, speed, since: tick, is_leaving: true };
        }
    }
}
