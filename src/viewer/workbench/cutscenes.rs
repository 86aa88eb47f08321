//! Plays functions, and carries out what the timeline asks for.

use super::Workbench;
use crate::play::SavePoint;
use crate::viewer::notices::NoticeLevel;
use crate::viewer::request::CutsceneRequest;

impl Workbench {
    pub(super) fn direct(&mut self, request: CutsceneRequest) {
        let Some(world) = self.world().cloned() else { return };
        let has_camera = self.simulation().is_some_and(|simulation| simulation.camera(&world).is_some());
        let level = &mut self.level;
        let moves_time = match request {
            CutsceneRequest::ToggleCamera | CutsceneRequest::ToggleTimeline => false,
            CutsceneRequest::Stop => level.view.time.play.is_some(),
            _ => true,
        };
        if moves_time && level.path_editor.is_recording() {
            return self.notices.post(NoticeLevel::Info, "Stop recording first: time runs on while you record.");
        }
        match request {
            CutsceneRequest::Play(function) => {
                level.controller.join_scripts(&mut level.view, &world);
                level.theatre.shows_timeline = true;
                self.is_playing = true;
                self.start_over(Some(function));
            }
            CutsceneRequest::Stop => {
                level.theatre.shows_timeline = false;
                if level.view.time.play.is_some() {
                    level.view.lens.is_directed = false;
                    level.view.display.hides_screen = false;
                    self.start_over(None);
                }
            }
            CutsceneRequest::ToggleCamera if level.controller.is_directed() => {
                level.controller.fly_free(&mut level.view, &world);
                level.controller.step_outside(&mut level.view, &world);
            }
            CutsceneRequest::ToggleCamera if !has_camera => {
                self.notices.post(NoticeLevel::Info, "No script has the camera now. The Play tab plays a cutscene.");
            }
            CutsceneRequest::ToggleCamera => level.controller.join_scripts(&mut level.view, &world),
            CutsceneRequest::ToggleTimeline => level.theatre.shows_timeline ^= true,
            CutsceneRequest::Rewind => {
                self.seek(self.level.theatre.score.as_ref().map_or(0, |score| score.ticks.start));
            }
            CutsceneRequest::GoTo(tick) => self.pause_at(tick),
            CutsceneRequest::Step(ticks) => self.pause_at(self.level.view.time.tick.saturating_add_signed(ticks)),
            CutsceneRequest::SetSpeed(speed) => level.theatre.speed = speed,
            CutsceneRequest::Loop(ticks) => level.theatre.looped = ticks.filter(|ticks| !ticks.is_empty()),
        }
        self.follow_simulation();
        self.store.save_soon();
    }

    /// Starts the level again from tick 0, without what has been done to it.
    fn start_over(&mut self, play: Option<String>) {
        self.level.theatre.change_play(&self.level.view.time.play, &play);
        let time = &mut self.level.view.time;
        if play.is_some() && time.save_point == SavePoint::None {
            time.save_point = SavePoint::default();
        }
        time.play = play;
        let start = time.start();
        self.level.furthest_tick = 0;
        self.level.clock.lap();
        self.rewrite(|simulation, world| {
            simulation.seek(world, 0);
            simulation.clear_inputs(world);
            simulation.set_start(world, start);
        });
    }

    fn pause_at(&mut self, tick: u32) {
        self.is_playing = false;
        self.seek(tick);
    }

    /// Whether fades, bars, portraits and words are left out. They belong to the scripts' camera, so they would only be
    /// in the way of a user who has left it.
    pub(super) fn hides_screen(&self) -> bool {
        let level = &self.level;
        let has_camera = self.simulation().zip(self.world()).is_some_and(|(own, world)| own.camera(world).is_some());
        let is_outside = has_camera && !level.controller.is_directed() && !level.controller.is_playing_path();
        level.view.display.hides_screen || is_outside || level.view.lens.plan.is_some()
    }

    /// How many ticks pass in a sixtieth of a second. A walk and a recording keep to real time.
    pub fn time_scale(&self) -> f32 {
        if self.obeys_timeline() { self.level.theatre.speed } else { 1.0 }
    }

    /// The tick at which time next goes back to the start of the timeline's loop.
    pub(super) fn loop_end(&self) -> Option<u32> {
        let looped = self.level.theatre.looped.as_ref().filter(|_| self.obeys_timeline() && self.is_playing)?;
        Some(looped.end)
    }

    pub(super) fn keep_to_the_loop(&mut self) {
        let has_passed = |end: u32| self.simulation().is_some_and(|simulation| simulation.tick() >= end);
        if let Some(looped) = self.level.theatre.looped.clone().filter(|_| self.loop_end().is_some_and(has_passed)) {
            self.seek(looped.start);
        }
    }

    fn obeys_timeline(&self) -> bool {
        let level = &self.level;
        level.theatre.shows_timeline && level.controller.walk().is_none() && !level.path_editor.is_recording()
    }

    /// Brings the scripts' camera and the timeline up to date.
    pub(super) fn follow_scripts(&mut self) {
        let level = &mut self.level;
        let Some(document) = &level.document else { return };
        let (world, simulation) = (document.world(), &document.simulation);
        // While a slip in its script keeps a function from playing, the camera and the timeline stay as they were.
        if level.theatre.score.is_some() && simulation.start().check_play(world.scripts().map(AsRef::as_ref)).is_err() {
            return level.theatre.suspend();
        }
        level.controller.follow_scripts(&mut level.view, world, simulation);
        // Each frame of a drag is another world, and the timeline can wait for the last.
        if level.editor.as_ref().is_none_or(|editor| editor.preview.is_none()) {
            level.theatre.follow(world, simulation);
        }
        level.theatre.show_camera(simulation.camera(world).filter(|_| !level.controller.is_directed()));
    }
}
