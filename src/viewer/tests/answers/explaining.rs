//! Findings say what is wrong, and show where.

use glam::vec3;

use super::super::*;
use crate::analysis::budget::CostMeter;
use crate::play::Fired;
use crate::scene::{Aabb, Rgb, State};
use crate::support::text::grouped;
use crate::view::annotations::{Mark, Stroke};
use crate::viewer::findings::lit_view::{DROPPED_COLOUR, SHARE_COLOUR};
use crate::viewer::findings::reach_paint::APPROACH_COLOUR;
use crate::viewer::settings::Tab;

impl Window {
    /// Opens a tab at a size, in the narrowest panel that there is.
    fn open_narrow_tab(&mut self, size: [f32; 2], tab: Tab) -> &mut Self {
        let mut layout = self.resize(size).workbench().store.settings().layout;
        layout.tab = tab;
        layout.shows_tab = true;
        layout.left_width = 220;
        self.ask(Request::SetLayout(layout));
        self
    }

    /// Clicks a row of a list that may have to be scrolled to.
    #[track_caller]
    fn scroll_and_click(&mut self, part: &str) -> &mut Self {
        self.harness.get_all_by_label_contains(part).next().unwrap().click_accesskit();
        self.harness.run_steps(3);
        self
    }

    fn strokes(&mut self) -> Vec<Stroke> {
        let workbench = self.workbench();
        workbench.level.tools.drawings(&workbench.setup()).flat_map(|drawing| drawing.0.0.clone()).collect()
    }

    fn tinted(&mut self, colour: Rgb) -> usize {
        self.strokes().iter().filter(|stroke| matches!(stroke.mark, Mark::Tint(_)) && stroke.colour == colour).count()
    }

    fn notes(&mut self) -> Vec<String> {
        let text = |stroke: Stroke| if let Mark::Note { text, .. } = stroke.mark { Some(text) } else { None };
        self.strokes().into_iter().filter_map(text).collect()
    }
}

fn folder_of(draft: crate::demo::draft::Draft) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    write_files(&draft.finish().unwrap(), folder.path());
    folder
}

#[test]
fn a_check_gives_its_total_and_leaves_the_other_tools_where_they_were() {
    let mut level = sample();
    for texture in &mut level.textures {
        texture.content = TextureContent::Missing;
    }
    let folder = tempfile::tempdir().unwrap();
    write_files(&level, folder.path());
    for size in WIDE_AND_NARROW {
        let mut window = Window::open(&folder, "");
        window.open_narrow_tab(size, Tab::Check);
        let places = |window: &Window| {
            ["Survey the views", "From now on"].map(|label| window.harness.get_by_label(label).rect())
        };
        let before = places(&window);
        window.click("Check the level").until(is_idle);
        assert!(window.shows("4 errors, ") && window.shows("Textures are missing (4)"));
        for (after, before) in places(&window).into_iter().zip(before) {
            assert!(after.top() <= before.top() + 18.0 && window.harness.ctx.content_rect().contains_rect(after));
        }
        window.click("From now on").until(is_idle);
        assert!(window.shows("4 errors, ") && window.shows("0 added") && !window.shows("Textures are missing"));
        assert!(window.click("Problems").shows("Textures are missing (4)") && window.shows("0 quads, 0 things"));
    }
}

#[test]
fn a_view_over_the_cap_lights_its_culprit_and_what_is_dropped() {
    let mut draft = draft();
    let hall = Aabb { min: vec3(-20.0, 0.0, -90.0), max: vec3(20.0, 40.0, 20.0) };
    closed_box(&mut draft, hall, GREY);
    draft.add_volume(Aabb { min: hall.min.with_z(-20.0), ..hall }, None, |_| 0);
    for [column, row] in (0..96u8).flat_map(|row| (0..96u8).map(move |column| [column, row].map(f32::from))) {
        panel(&mut draft, vec3(column * 0.3 - 14.0, row * 0.3 + 2.0, -80.0), 0.1, GREY, NO_FLAGS);
    }
    let folder = folder_of(draft);
    for (size, [button, row]) in
        WIDE_AND_NARROW.into_iter().zip([["Survey the views", "of 8,192"], ["Check the level", "A view from BNV 0"]])
    {
        let mut window = Window::open(&folder, "--camera 0,16,0,180,0");
        window.open_narrow_tab(size, Tab::Check).click(button).until(is_idle);
        let camera = window.scroll_and_click(row).camera();
        let world = window.workbench().world().unwrap().clone();
        let visible = CostMeter::new(&world, &State::stored(&world)).quads_of(&camera).len();
        // The hall's quads come first, so the cap drops only panels.
        let [walls, dropped] = [visible - 9216, visible - 8192];
        assert!((1..=6).contains(&walls), "{visible}");
        assert!(window.shows("Colour of panel") && window.shows(&format!("{} quads dropped", grouped(dropped))));
        assert_eq!([SHARE_COLOUR, DROPPED_COLOUR].map(|colour| window.tinted(colour)), [8192 - walls, dropped]);
        assert_eq!(window.notes(), ["panel: 9,216", &format!("{} dropped", grouped(dropped))]);

        window.scroll_and_click(&format!("box {walls}"));
        assert_eq!([SHARE_COLOUR, DROPPED_COLOUR].map(|colour| window.tinted(colour)), [walls, dropped]);
        window.ask(SelectRequest::Nothing);
        assert!(window.tinted(DROPPED_COLOUR) == 0 && !window.shows("quads dropped"));
    }
}

#[test]
fn rooms_that_adjoin_are_one_island_and_a_click_frames_it_from_above() {
    let folder = folder_of(rooms(&[[0, 0], [5, 2], [2, 0], [3, 0], [4, 0]], &[[2, 3]]));
    for size in WIDE_AND_NARROW {
        let mut window = Window::open(&folder, "");
        window.open_narrow_tab(size, Tab::Play).scroll_and_click("Explore from the start").until(is_idle);
        assert!(window.shows("2 islands not reached") && window.shows("1 BNV, 256 m²"));
        assert!(window.scroll_and_click("3 BNVs, 768 m²").shows("BNV 2, 3, 4") && window.notes() == ["island 1"]);

        let island = room_bounds([2, 0]).union(room_bounds([4, 0]));
        let picture = window.harness.get_by_label("Picture").rect();
        let framed = egui::Rect::from_points(&island.corners().map(|corner| window.place_of(corner.with_y(0.0))));
        assert!(window.workbench().level.view.lens.plan.is_some() && window.camera().position.y < island.max.y);
        assert!(picture.contains_rect(framed) && (framed.size() / picture.size()).max_elem() > 0.7, "{framed}");
        assert_eq!(window.scroll_and_click("All from above").notes(), ["island 1", "island 2"]);
    }
}

#[test]
fn an_escape_has_a_trail_from_the_start_and_its_keys_and_cause_and_can_be_played() {
    let folder = leaky_folder();
    for size in WIDE_AND_NARROW {
        let mut window = Window::open(&folder, "");
        window.open_narrow_tab(size, Tab::Play).scroll_and_click("Explore from the start").until(is_idle);
        assert!(window.shows("Escape 1 hole") && window.shows("Nothing solid is in the way"));
        let escape = window.workbench().level.tools.found.reach.as_ref().unwrap().value.escapes[0].clone();
        assert!(window.shows(&escape.keys_in_words()) && escape.keys_in_words().starts_with("facing -x"));
        assert_eq!(window.notes()[..3], ["start", "escape 1: hole", &escape.keys_in_brief()]);

        // The missing wall is at x = 0.
        assert!(escape.exit.x.abs() < 1.6 && escape.trail.0.last().unwrap().y < -5.0, "{escape:?}");
        assert_eq!([escape.approach.0[0], *escape.approach.0.last().unwrap()], [vec3(80.0, 0.0, 80.0), escape.from]);
        let is_of_approach =
            |stroke: &&Stroke| matches!(stroke.mark, Mark::Line(_)) && stroke.colour == APPROACH_COLOUR;
        assert!(window.strokes().iter().filter(is_of_approach).count() >= escape.approach.0.len());

        window.scroll_and_click("Escape 1").scroll_and_click("Play it all").pass_ticks(700);
        window.harness.run_steps(3);
        assert!(window.shows("You fell out of the level"));
        assert!(window.scroll_and_click("Back to where you last stood").shows("Health 100%"));
    }
}

#[test]
fn things_that_change_alike_share_a_line_of_the_firing_card_and_each_has_its_id() {
    let home = tempfile::tempdir().unwrap();
    for size in WIDE_AND_NARROW {
        let mut window = Window::court(&home, "--time 0");
        window.resize(size).ask(Request::Fire(Fired::Function("festival".into())));
        assert!(window.shows("6 movers named sky_lantern: appear") && !window.shows("mover sky_lantern"));
        let undo = window.harness.get_by_label("Undo").rect();
        assert!(window.harness.ctx.content_rect().contains_rect(undo));
        assert!(!window.scroll_and_click("Fold the changes").shows("sky_lantern") && window.shows("Fired function"));

        window.scroll_and_click("Show the changes").scroll_and_click("id 7");
        let Some(Item::Thing(lantern)) = window.selection() else { panic!("nothing is selected") };
        assert_eq!(window.workbench().world().unwrap().key_of(lantern).to_string(), "mover:sky_lantern-7");
    }
}
