//! The one table of what keys and menus do. The help lists it.
//!
//! Keys are taken by their place on the keyboard, so WASD is a cluster on any layout.

use winit::keyboard::KeyCode as Key;

use super::pilot::Control::{self, *};
use super::request::Request;

pub struct Action {
    pub label: &'static str,
    /// As the help and the menus spell them.
    pub keys: &'static str,
    pub menu: Option<Menu>,
    pub binding: Binding,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Menu {
    File,
    Camera,
    Play,
}

pub enum Binding {
    /// Keys that act for as long as they are held.
    Held(&'static [(Key, Control)]),
    Pressed(Option<Key>, Request),
    /// The picture's panel sees to it.
    Pointer,
}

const fn held(keys: &'static str, label: &'static str, controls: &'static [(Key, Control)]) -> Action {
    Action { label, keys, menu: None, binding: Binding::Held(controls) }
}

const fn pointer(keys: &'static str, label: &'static str) -> Action {
    Action { label, keys, menu: None, binding: Binding::Pointer }
}

const fn pressed(
    keys: &'static str,
    label: &'static str,
    menu: Option<Menu>,
    key: Option<Key>,
    request: Request,
) -> Action {
    Action { label, keys, menu, binding: Binding::Pressed(key, request) }
}

pub static ACTIONS: [Action; 18] = [
    held("W A S D", "Fly", &[(Key::KeyW, Forward), (Key::KeyA, Left), (Key::KeyS, Back), (Key::KeyD, Right)]),
    held("E, Q", "Up, down; in a plan, move the cut", &[(Key::KeyE, Up), (Key::KeyQ, Down)]),
    held(
        "Shift, Ctrl",
        "Fast, slow",
        &[(Key::ShiftLeft, Fast), (Key::ShiftRight, Fast), (Key::ControlLeft, Slow), (Key::ControlRight, Slow)],
    ),
    pointer("Wheel", "Set the speed; in a plan, zoom"),
    held(
        "Right-drag, arrows",
        "Look",
        &[(Key::ArrowLeft, LookLeft), (Key::ArrowRight, LookRight), (Key::ArrowUp, LookUp), (Key::ArrowDown, LookDown)],
    ),
    pointer("Click", "Select, and open or shut a door; again for what is behind"),
    pressed("Escape", "Select nothing", None, Some(Key::Escape), Request::Deselect),
    pressed("F", "Frame the selection", Some(Menu::Camera), Some(Key::KeyF), Request::FrameSelection),
    pressed("Home", "Frame the level", Some(Menu::Camera), Some(Key::Home), Request::FrameLevel),
    pressed("Ctrl+C", "Copy the view", Some(Menu::Camera), None, Request::CopyView),
    pointer("Ctrl+V", "Paste a view"),
    pressed("Space", "Play or pause", Some(Menu::Play), Some(Key::Space), Request::TogglePlay),
    pressed("Backspace", "Undo the last firing", Some(Menu::Play), Some(Key::Backspace), Request::Undo),
    pressed("", "Built-in level", Some(Menu::File), None, Request::OpenBuiltIn),
    pressed("F5", "Reload", Some(Menu::File), Some(Key::F5), Request::Reload),
    pressed("F12", "Save a screenshot", Some(Menu::File), Some(Key::F12), Request::Screenshot),
    pressed("F1", "This list", None, Some(Key::F1), Request::ToggleHelp),
    pressed("", "Quit", Some(Menu::File), None, Request::Quit),
];

pub fn control_for(key: Key) -> Option<Control> {
    let mut controls =
        ACTIONS.iter().flat_map(|action| if let Binding::Held(controls) = action.binding { controls } else { &[] });
    controls.find(|(own, _)| *own == key).map(|&(_, control)| control)
}

/// A text field takes every key but the function keys.
pub fn request_for(key: Key, is_typing: bool) -> Option<Request> {
    let is_free = !is_typing || (Key::F1..=Key::F12).contains(&key);
    ACTIONS.iter().find_map(|action| match &action.binding {
        Binding::Pressed(Some(own), request) if *own == key && is_free => Some(request.clone()),
        _ => None,
    })
}
