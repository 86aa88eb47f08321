//! A phone's keyboard and input methods, which reach a page only through a real text field. web/keyboard.js has one.

use egui::{Event, ImeEvent, Key, Modifiers};
use wasm_bindgen::prelude::*;

use super::browser::send;
use crate::viewer::app::Signal;

/// A tap that opens a dialog takes this many frames to focus its field: one each to click, to measure and to show.
const FRAMES_TO_FOCUS: usize = 3;

#[wasm_bindgen(js_namespace = ["host", "keyboard"])]
extern "C" {
    fn raise(x: f32, y: f32, height: f32);
    fn lower();
    fn reset();
}

/// Gives the page's field the focus while one of egui's has it.
pub fn follow_text_focus(ui: &egui::Context, ime: Option<egui::output::IMEOutput>) {
    if let Some(ime) = ime {
        if ime.should_interrupt_composition {
            reset();
        }
        let cursor = ime.cursor_rect * ui.zoom_factor();
        raise(cursor.left(), cursor.top(), cursor.height());
    // egui reports no field that is out of sight, as one may be because the keyboard has just come up.
    } else if !ui.text_edit_focused() {
        lower();
    }
}

/// Takes back what was being composed, erases so many characters before it, and then types or composes `text`.
#[wasm_bindgen]
pub fn edit(erased: usize, text: String, is_composing: bool) {
    let composed = |text| Event::Ime(ImeEvent::Preedit { text, active_range_chars: None });
    let backspace = |pressed| {
        let modifiers = Modifiers::NONE;
        Event::Key { key: Key::Backspace, physical_key: None, pressed, repeat: false, modifiers }
    };
    let mut events = vec![composed(String::new())];
    events.extend((0..erased).flat_map(|_| [backspace(true), backspace(false)]));
    events.push(if is_composing { composed(text) } else { Event::Text(text) });
    for event in events {
        send(Signal::Input(event));
    }
}

/// Runs the frames that answer a tap. winit delivers signals in a microtask, which is still part of the gesture.
#[wasm_bindgen(js_name = answerTap)]
pub fn answer_tap() {
    for _ in 0..FRAMES_TO_FOCUS {
        send(Signal::DrawNow);
    }
}
