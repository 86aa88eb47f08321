//! The one table of actions. Keys, menus, the toolbar, the palette and the help all come from it.

use super::camera::fly::Control;
use super::chord::Chord;
use super::platform;
use super::request::{
    CutsceneRequest, EditRequest, KeepRequest, Mode, PathEdit, PathRequest, Request, SelectRequest, ShotRequest,
    SteerRequest, Tool, WorkRequest,
};
use super::settings::Settings;
use super::task::LevelTask;
use super::undo::UndoDirection;
use crate::export::Format;
use crate::scene::World;
use crate::view::Show;

pub struct Action {
    /// The name under which the settings store the action's key. It must never change.
    pub name: &'static str,
    pub label: &'static str,
    /// The name of a Feather icon, or empty if the action has no icon.
    pub icon: &'static str,
    pub menu: Option<Menu>,
    pub effect: ActionEffect,
    usual_keys: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Menu {
    File,
    View,
    Camera,
    Tools,
}

#[derive(PartialEq)]
pub enum ActionEffect {
    /// Applies a camera control for as long as the action's key is down.
    Hold(Control),
    Ask(Request),
    Panels(PanelCommand),
}

/// A command that the panels carry out themselves, instead of passing it to the workbench.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PanelCommand {
    Open,
    SaveMod,
    SaveEdits,
    OpenEdits,
    Export(Format),
    Screenshot,
    Film,
    Find,
    Palette,
    Help,
    HidePanels,
    Minimap,
    Labels,
    Scripts,
    OwnScript,
    DropIn,
    Reach,
    Verify,
}

const fn hold(name: &'static str, label: &'static str, usual_keys: &'static str, control: Control) -> Action {
    Action { name, label, icon: "", menu: None, effect: ActionEffect::Hold(control), usual_keys }
}

const fn ask(menu: Menu, [name, label, icon, usual_keys]: [&'static str; 4], request: Request) -> Action {
    Action { name, label, icon, menu: Some(menu), effect: ActionEffect::Ask(request), usual_keys }
}

const fn command(menu: Menu, [name, label, icon, usual_keys]: [&'static str; 4], command: PanelCommand) -> Action {
    Action { name, label, icon, menu: Some(menu), effect: ActionEffect::Panels(command), usual_keys }
}

const fn overlay([name, label, usual_keys]: [&'static str; 3], show: Show) -> Action {
    Action { name, label, icon: "", menu: None, effect: ActionEffect::Ask(Request::Toggle(show)), usual_keys }
}

/// Chooses the text for this platform. Keys differ in a browser, which keeps some shortcuts for itself.
const fn either(desktop: &'static str, browser: &'static str) -> &'static str {
    if platform::OWNS_SHORTCUTS { desktop } else { browser }
}

/// Every action. The strings in a row are the action's name, label, icon and default keys. Overlays have no icon.
#[rustfmt::skip]
pub static ACTIONS: &[Action] = &{
    use Menu::*;
    [
        hold("forward", "Forward", "W", Control::Forward),
        hold("left", "Left", "A", Control::Left),
        hold("backward", "Backward", "S", Control::Back),
        hold("right", "Right", "D", Control::Right),
        hold("up", "Up, or raise a plan's cut", "E", Control::Up),
        hold("down", "Down, or lower the cut", "Q", Control::Down),
        hold("slow", either("Fly slowly, like Ctrl", "Fly slowly"), either("", "Backtick"), Control::Slow),
        hold("jump", "Jump, when walking", "Space", Control::Jump),
        hold("break_glass", "Break glass, when walking", "B", Control::BreakGlass),
        hold("look_left", "Look left", "Left", Control::LookLeft),
        hold("look_right", "Look right", "Right", Control::LookRight),
        hold("look_up", "Look up", "Up", Control::LookUp),
        hold("look_down", "Look down", "Down", Control::LookDown),

        command(File, ["open", "Open…", "folder", either("Ctrl+O", "O")], PanelCommand::Open),
        ask(File, ["built_in", "Built-in level", "home", ""], Request::OpenBuiltIn),
        ask(File, ["reload", "Reload", "refresh-cw", either("F5", "")], Request::Reload),
        command(File, ["save_mod", "Save as a mod…", "package", ""], PanelCommand::SaveMod),
        command(File, ["save_edits", "Save the edits file…", "save", ""], PanelCommand::SaveEdits),
        command(File, ["open_edits", "Open an edits file…", "file-text", ""], PanelCommand::OpenEdits),
        ask(File, ["discard_edits", "Discard all edits", "trash", ""], Request::Keep(KeepRequest::DiscardAll)),
        ask(File, ["screenshot", "Save a screenshot", "camera", either("F12", "F2")],
            Request::Shoot(ShotRequest::PLAIN)),
        ask(File, ["copy_picture", "Copy the picture", "copy", "F9"],
            Request::Shoot(ShotRequest { to_clipboard: true, ..ShotRequest::PLAIN })),
        command(File, ["large_screenshot", "Screenshot of any size…", "image", ""], PanelCommand::Screenshot),
        command(File, ["film", "Make a film…", "film", ""], PanelCommand::Film),
        command(File, ["export_map", "Export a map for a wiki…", "map", ""], PanelCommand::Export(Format::Map)),
        command(File, ["export_glb", "Export glTF…", "box", ""], PanelCommand::Export(Format::Glb)),
        command(File, ["export_obj", "Export OBJ…", "box", ""], PanelCommand::Export(Format::Obj)),
        command(File, ["export_png", "Export flat views…", "image", ""], PanelCommand::Export(Format::Png)),
        command(File, ["export_background", "Export the background…", "image", ""],
            PanelCommand::Export(Format::Background)),
        ask(File, ["quit", "Quit", "log-out", ""], Request::Quit),

        command(View, ["find", "Find", "search", either("Ctrl+F", "Slash")], PanelCommand::Find),
        command(View, ["palette", "All commands…", "command", either("Ctrl+P", "P")], PanelCommand::Palette),
        command(View, ["hide_panels", "Hide the panels", "maximize-2", "H"], PanelCommand::HidePanels),
        ask(View, ["full_screen", "Fill the screen", "maximize", either("F11", "")], Request::ToggleFullScreen),
        command(View, ["minimap", "Minimap", "compass", "M"], PanelCommand::Minimap),
        command(View, ["labels", "Labels", "tag", "L"], PanelCommand::Labels),
        command(View, ["scripts", "Read the scripts", "code", ""], PanelCommand::Scripts),
        ask(View, ["timeline", "Timeline", "align-left", ""], Request::Cutscene(CutsceneRequest::ToggleTimeline)),
        ask(View, ["sound", "Sound on or off", "volume-2", ""], Request::ToggleSound),
        command(View, ["help", "Keys and mouse", "help-circle", "F1"], PanelCommand::Help),

        ask(Camera, ["fly", "Fly", "navigation", "Z"], Request::Steer(SteerRequest::Mode(Mode::Fly))),
        ask(Camera, ["plan", "Plan view", "map", "X"], Request::Steer(SteerRequest::Mode(Mode::Plan))),
        ask(Camera, ["walk", "Walk", "user", "C"], Request::Steer(SteerRequest::Mode(Mode::Walk))),
        ask(Camera, ["third_person", "Third person", "video", "T"], Request::Steer(SteerRequest::ToggleThirdPerson)),
        command(Camera, ["drop_in", "Drop in under the cursor", "log-in", "G"], PanelCommand::DropIn),
        ask(Camera, ["frame_selection", "Frame the selection", "crosshair", "F"],
            Request::Steer(SteerRequest::FrameSelection)),
        ask(Camera, ["frame_level", "Frame the level", "globe", "Home"], Request::Steer(SteerRequest::FrameLevel)),
        ask(Camera, ["go_back", "Go back", "arrow-left", "OpenBracket"], Request::Steer(SteerRequest::Back)),
        ask(Camera, ["go_forward", "Go forward", "arrow-right", "CloseBracket"], Request::Steer(SteerRequest::Forward)),
        ask(Camera, ["copy_view", "Copy the view", "link", ""], Request::CopyView),
        ask(Camera, ["scripts_camera", "The cutscene's camera", "eye", "U"],
            Request::Cutscene(CutsceneRequest::ToggleCamera)),
        ask(Camera, ["add_keyframe", "Add a keyframe", "plus", "K"],
            Request::Path(PathRequest::Edit(PathEdit::AddKeyframe))),
        ask(Camera, ["record", "Record a path", "circle", "J"],
            Request::Path(PathRequest::Edit(PathEdit::ToggleRecording))),
        ask(Camera, ["play_path", "Play the path", "play-circle", ""], Request::Steer(SteerRequest::PlayPath)),

        ask(Tools, ["select", "Select", "mouse-pointer", "V"], Request::UseTool(Tool::Select)),
        ask(Tools, ["ruler", "Ruler", "git-commit", "R"], Request::UseTool(Tool::Ruler)),
        ask(Tools, ["route", "AI route", "git-pull-request", "N"], Request::UseTool(Tool::Route)),
        ask(Tools, ["deselect", "Select nothing", "x", "Escape"], Request::Select(SelectRequest::Nothing)),
        ask(Tools, ["play", "Play or pause", "play", "Space"], Request::TogglePlay),
        ask(Tools, ["step_back", "One tick back", "chevron-left", "Comma"],
            Request::Cutscene(CutsceneRequest::Step(-1))),
        ask(Tools, ["step_on", "One tick on", "chevron-right", "Period"], Request::Cutscene(CutsceneRequest::Step(1))),
        ask(Tools, ["undo", "Undo the last firing", "corner-up-left", "Backspace"], Request::UndoFiring),
        ask(Tools, ["edit_mode", "Edit mode", "edit-3", "F4"], Request::Edit(EditRequest::ToggleMode)),
        ask(Tools, ["duplicate", "Duplicate the selection", "copy", "Ctrl+D"], Request::Edit(EditRequest::Duplicate)),
        ask(Tools, ["delete", "Delete the selection", "trash-2", "Delete"], Request::Edit(EditRequest::Delete)),
        ask(Tools, ["undo_edit", "Undo the last edit", "rotate-ccw", "Ctrl+Z"], Request::Retrace(UndoDirection::Undo)),
        ask(Tools, ["redo_edit", "Redo the edit", "rotate-cw", "Ctrl+Y"], Request::Retrace(UndoDirection::Redo)),
        ask(Tools, ["check", "Check the level", "check-circle", ""], Request::Work(WorkRequest::Run(LevelTask::Check))),
        ask(Tools, ["budget", "Survey the views", "thermometer", ""],
            Request::Work(WorkRequest::Run(LevelTask::Budget))),
        command(Tools, ["reach", "Explore from the start", "target", ""], PanelCommand::Reach),
        command(Tools, ["verify", "Verify the game", "shield", ""], PanelCommand::Verify),

        overlay(["show_doors", "Show door frames", "1"], Show::DOOR),
        overlay(["show_ghosts", "Show ghosts", "2"], Show::GHOST),
        overlay(["show_stairs", "Show the ends of stairs", "3"], Show::STAIRS),
        overlay(["show_bnv", "Show BNVs", "4"], Show::BNV),
        overlay(["show_objects", "Show objects", "5"], Show::OBJECTS),
        overlay(["show_routes", "Show routes", "6"], Show::ROUTES),
        overlay(["show_collision", "Show collision", "7"], Show::COLLISION),
        overlay(["show_grid", "Show path grids", "8"], Show::GRID),
        overlay(["show_wireframe", "Show the wireframe", "9"], Show::WIREFRAME),
        overlay(["show_invisible", "Show invisible quads", "0"], Show::INVISIBLE),
        overlay(["show_links", "Show BNV links", ""], Show::LINKS),
        overlay(["show_absent", "Show what is absent", ""], Show::ABSENT),
        overlay(["show_octree", "Show the octree", ""], Show::OCTREE),
        overlay(["show_blackness", "Show black boxes", ""], Show::BLACKNESS),
        overlay(["show_missed", "Show missed quads", ""], Show::MISSED),
    ]
};

/// Finds an action by its name. Panics if the table has no such action.
pub fn named(name: &str) -> &'static Action {
    ACTIONS.iter().find(|action| action.name == name).expect("no such action")
}

impl Action {
    /// The action's key: the user's choice, or else the default, unless the user has given that to another action.
    pub fn chord(&self, settings: &Settings) -> Option<Chord> {
        if let Some(own) = settings.keys.get(self.name) {
            return own.parse().ok();
        }
        let usual = self.usual_chord()?;
        let rivals = settings.keys.iter().filter(|(_, keys)| keys.parse() == Ok(usual));
        let mut rivals = rivals.filter_map(|(name, _)| ACTIONS.iter().find(|action| action.name == name));
        (!rivals.any(|rival| self.clashes_with(rival))).then_some(usual)
    }

    pub fn usual_chord(&self) -> Option<Chord> {
        self.usual_keys.parse().ok()
    }

    /// Whether two actions cannot share a key. Jump can share with any action, since it takes its key only
    /// during a walk.
    pub fn clashes_with(&self, other: &Self) -> bool {
        self.name != other.name
            && ![self, other].iter().any(|action| action.effect == ActionEffect::Hold(Control::Jump))
    }

    /// Whether the action can do anything on this platform and with this world.
    pub fn applies_to(&self, world: Option<&World>) -> bool {
        let has = |part: fn(&World) -> bool| world.is_some_and(part);
        match &self.effect {
            ActionEffect::Ask(Request::Quit) => platform::CAN_QUIT,
            ActionEffect::Ask(Request::OpenBuiltIn | Request::ToggleFullScreen | Request::Retrace(_)) => true,
            ActionEffect::Panels(
                PanelCommand::Open | PanelCommand::Palette | PanelCommand::Help | PanelCommand::HidePanels,
            ) => true,
            ActionEffect::Ask(Request::Toggle(show)) => {
                world.is_some_and(|world| show.iter().all(|one| one.applies_to(world)))
            }
            ActionEffect::Ask(
                Request::Steer(SteerRequest::Mode(Mode::Walk) | SteerRequest::ToggleThirdPerson) | Request::Work(_),
            )
            | ActionEffect::Ask(Request::UseTool(Tool::Route))
            | ActionEffect::Panels(PanelCommand::DropIn | PanelCommand::Reach) => has(World::has_collision),
            ActionEffect::Panels(PanelCommand::Export(Format::Background)) => {
                has(|world| world.backdrop.painting.is_some())
            }
            ActionEffect::Panels(PanelCommand::Verify) => world.is_none_or(|world| world.is_oni()),
            ActionEffect::Ask(Request::Cutscene(CutsceneRequest::Step(_))) => world.is_some(),
            ActionEffect::Ask(Request::Cutscene(_)) | ActionEffect::Panels(PanelCommand::Scripts) => {
                has(|world| world.scripts().is_some())
            }
            ActionEffect::Ask(Request::ToggleSound) => has(World::is_oni),
            ActionEffect::Panels(PanelCommand::Minimap) => has(|world| !world.volumes.all.is_empty()),
            _ => world.is_some(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_and_keys_are_distinct_and_icons_exist() {
        for (index, action) in ACTIONS.iter().enumerate() {
            assert_eq!(action.usual_chord().is_some(), !action.usual_keys.is_empty(), "{}", action.name);
            assert!(action.usual_chord().is_none_or(|chord| !chord.shift), "Shift is for speed: {}", action.name);
            assert!(
                action.icon.is_empty() || iconflow::list(iconflow::Pack::Feather).contains(&action.icon),
                "{}",
                action.icon
            );
            for other in &ACTIONS[..index] {
                let shares_keys = action.clashes_with(other)
                    && action.usual_chord().is_some_and(|own| other.usual_chord() == Some(own));
                assert!(action.name != other.name && !shares_keys, "{} and {}", action.name, other.name);
            }
        }
    }
}
