//! The history of a level's edits.

use super::*;

#[test]
fn a_click_in_the_history_undoes_or_redoes_up_to_that_step() {
    let home = tempfile::tempdir().unwrap();
    let mut window = Window::court(&home, "");
    window.resize([1280.0, 1400.0]).start_editing();
    let flag: Target = "flag:53".parse().unwrap();
    for note in ["first", "second", "third"] {
        window.ask(EditRequest::commit(format!("Note the {note}"), [Edit::of_field(flag.clone(), "Notes", note)]));
    }
    window.click_row("Note the first");
    assert_eq!(window.field("flag:53", "Notes"), "first".into());
    window.press(Modifiers::COMMAND, Key::Y);
    assert_eq!(window.field("flag:53", "Notes"), "second".into());
    window.click_row("The level as it is stored");
    assert_eq!(window.field("flag:53", "Notes"), "".into());
    window.click_row("Note the third");
    assert_eq!(window.field("flag:53", "Notes"), "third".into());
}

#[test]
fn nothing_is_changed_or_undone_while_edit_mode_is_off() {
    let home = tempfile::tempdir().unwrap();
    let mut window = Window::court(&home, "");
    let flag = window.workbench().world().unwrap().find(&"flag:53".parse().unwrap()).unwrap();
    window.ask(SelectRequest::Only(Item::Thing(flag)));
    let count = window.records().keys().len();
    window.tap(Key::Delete);
    assert_eq!(window.records().keys().len(), count);
    window.start_editing();
    window.tap(Key::Delete);
    window.ask(EditRequest::ToggleMode);
    window.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(window.records().keys().len(), count - 1);
}
