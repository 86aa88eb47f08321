//! The inspector's form.

mod lists;
mod other_games;
mod several;
mod typing;

use egui::Role;
use egui_kittest::Node;
use egui_kittest::kittest::NodeT;

use super::*;

const LAMPLIGHTER: &str = "character:48";
const PATH: &str = "path:58";

/// The built-in level in Edit mode, at each size in turn.
fn at_both_sizes(test: impl Fn(&mut Window)) {
    for size in WIDE_AND_NARROW {
        let home = tempfile::tempdir().unwrap();
        // It looks at the sky, which is quick to draw.
        let mut window = Window::open_sized(home.path(), None, "--camera 0,900,0,0,80 --time 0", 1.0, size);
        window.harness.ctx.all_styles_mut(|style| style.scroll_animation = egui::style::ScrollAnimation::none());
        window.start_editing();
        test(&mut window);
    }
}

fn set(window: &mut Window, target: &str, name: &str, value: impl Into<Value>) {
    window.commit([Edit::of_field(target.parse::<Target>().unwrap(), name, value)]);
}

impl Window {
    pub(super) fn inspect(&mut self, keys: &[&str]) -> &mut Self {
        let world = self.workbench().world().unwrap().clone();
        let item = |key: &&str| match key.parse().unwrap() {
            Target::Thing(key) => Item::Thing(world.find(&key).unwrap()),
            Target::Quad(id) => Item::Quad(id),
        };
        self.workbench().level.selection.select_all(keys.iter().map(item));
        self.let_edits_show()
    }

    fn let_edits_show(&mut self) -> &mut Self {
        self.until(|workbench| !workbench.loader.is_busy());
        self
    }

    /// Leaves out the rows below the form, which have the same names.
    #[track_caller]
    fn form_control<'a>(&'a self, name: &'a str) -> Node<'a> {
        let is_control = |node: &Node| !matches!(node.accesskit_node().role(), Role::Label | Role::TextRun);
        self.harness.query_all_by_label(name).rfind(is_control).unwrap_or_else(|| panic!("no control is called {name}"))
    }

    /// Scrolls to a control, and returns its middle.
    #[track_caller]
    fn reach_control(&mut self, name: &str) -> Pos2 {
        self.form_control(name).scroll_to_me();
        self.harness.run_steps(3);
        self.form_control(name).rect().center()
    }

    #[track_caller]
    fn use_control(&mut self, name: &str) -> &mut Self {
        let place = self.reach_control(name);
        self.drag([place; 2], PointerButton::Primary, Modifiers::NONE).let_edits_show()
    }

    /// Types over the text of a control, and stays in it.
    #[track_caller]
    fn type_over(&mut self, name: &str, text: &str) -> &mut Self {
        self.use_control(name).press(Modifiers::COMMAND, Key::A).send([Event::Text(text.into())], Modifiers::NONE)
    }

    #[track_caller]
    pub(super) fn fill_in(&mut self, name: &str, text: &str) -> &mut Self {
        self.type_over(name, text).tap(Key::Enter).let_edits_show()
    }

    /// Opens a list, and clicks the row that starts with these words.
    #[track_caller]
    fn choose_from(&mut self, list: &str, row: &str) -> &mut Self {
        self.use_control(list);
        if self.shows("Search the list") {
            self.send([Event::Text(row.into())], Modifiers::NONE);
        }
        let is_row = |node: &Node| {
            let node = node.accesskit_node();
            node.role() == Role::Button && node.label().is_some_and(|label| label.starts_with(row))
        };
        self.harness.query_all_by_label_contains(row).rfind(is_row).unwrap_or_else(|| panic!("no row {row}")).click();
        self.harness.run_steps(3);
        self.let_edits_show()
    }

    fn steps_done(&mut self) -> usize {
        self.workbench().level.editor.as_ref().unwrap().history.done().len()
    }

    fn field_text(&mut self, target: &str, name: &str) -> String {
        self.field(target, name).to_string()
    }
}

#[test]
fn what_cannot_be_edited_says_why() {
    at_both_sizes(|window| {
        for key in ["door:63", "console:66", "trigger:67", "turret:68", "furniture:10"] {
            assert!(window.inspect(&[key]).shows("Cannot be changed: its shape is baked"), "{key}");
            assert!(window.form_control("Position X").accesskit_node().is_disabled());
        }
        let world = window.workbench().world().unwrap().clone();
        let mover = world.things_with(crate::scene::ThingKind::Mover, None)[0];
        window.ask(SelectRequest::Only(Item::Thing(mover)));
        assert!(window.shows("This cannot be edited"));
    });
}

#[test]
fn a_drag_is_previewed_and_is_one_step_unless_escape_cancels_it() {
    at_both_sizes(|window| {
        let start = window.inspect(&[LAMPLIGHTER]).reach_control("Position X");
        let button = |pressed| Event::PointerButton {
            pos: start + egui::vec2(if pressed { 0.0 } else { 40.0 }, 0.0),
            button: PointerButton::Primary,
            pressed,
            modifiers: Modifiers::NONE,
        };
        let way = [20.0, 40.0].map(|x| Event::PointerMoved(start + egui::vec2(x, 0.0)));
        let pull = || [Event::PointerMoved(start), button(true)].into_iter().chain(way.clone());
        window.send(pull(), Modifiers::NONE);
        assert_eq!((window.field_text(LAMPLIGHTER, "Position"), window.steps_done()), ("[-4, 0, 44]".into(), 0));
        window.tap(Key::Escape).send([button(false)], Modifiers::NONE);
        assert_eq!((window.field_text(LAMPLIGHTER, "Position"), window.steps_done()), ("[-14, 0, 44]".into(), 0));
        window.send(pull().chain([button(false)]), Modifiers::NONE);
        assert_eq!((window.field_text(LAMPLIGHTER, "Position"), window.steps_done()), ("[-4, 0, 44]".into(), 1));
    });
}

#[test]
fn a_colour_is_typed_or_picked() {
    at_both_sizes(|window| {
        window.inspect(&["flag:53"]).fill_in("Color", "10 20 30 40");
        assert_eq!(window.field_text("flag:53", "Color"), "[10, 20, 30, 40]");
        window.use_control("Choose Color");
        assert_eq!(window.steps_done(), 1);
        let bar = window.form_control("Blue of Color").rect();
        window.drag([bar.center(), bar.right_center()], PointerButton::Primary, Modifiers::NONE);
        assert_eq!((window.field_text("flag:53", "Color"), window.steps_done()), ("[10, 20, 255, 40]".into(), 2));
    });
}
