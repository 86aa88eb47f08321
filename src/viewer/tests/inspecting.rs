//! The inspector.

use egui::Rect;

use super::*;
use crate::scene::{Surface, ThingKind, VolumeId};

impl Window {
    fn last_rect_of(&self, label: &str) -> Rect {
        self.harness.get_all_by_label(label).last().unwrap().rect()
    }

    /// Scrolls to the last control whose label has this text, and clicks it.
    #[track_caller]
    fn follow(&mut self, text: &str) -> &mut Self {
        self.harness.get_all_by_label_contains(text).last().unwrap().scroll_to_me();
        self.harness.run_steps(8);
        self.harness.get_all_by_label_contains(text).last().unwrap().click();
        self.harness.run_steps(4);
        self
    }

    fn copied_text(&mut self) -> String {
        self.harness.get_by_label("Copy as text").click();
        self.harness.step();
        let mut commands = self.harness.output().platform_output.commands.iter();
        let text = commands.find_map(|command| match command {
            egui::OutputCommand::CopyText(text) => Some(text.clone()),
            _ => None,
        });
        text.expect("nothing was copied")
    }
}

/// The built-in level with another script.
fn court_with_script(script: &str) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let mut zip = zip::ZipArchive::new(std::io::Cursor::new(include_bytes!("../../../assets/built-in.zip"))).unwrap();
    zip.extract(folder.path()).unwrap();
    let scripts = entries(&folder.path().join("IGMD")).remove(0);
    std::fs::write(scripts.join("a_first.bsl"), script).unwrap();
    folder
}

#[test]
fn identity_comes_first_and_the_values_line_up_inside_the_panel() {
    for size in WIDE_AND_NARROW {
        let folder = sample_folder();
        let mut window = Window::open(&folder, AT_THE_GLASS);
        window.resize(size).ask(CLICK);
        let values = ["transparent, wall, breakable", "furniture 7 (0x05000007)", "102, 10, 40 units", "4 x 4, ARGB"];
        let values = values.map(|text| window.harness.get_all_by_label_contains(text).next().unwrap().rect());
        let right = window.last_rect_of("Select nothing").right();
        assert!(values.is_sorted_by_key(|rect| rect.top()), "{values:?}");
        assert!(values.iter().all(|rect| rect.left() == values[0].left() && rect.right() <= right + 1.0), "{values:?}");
        assert!(values[1].bottom() < size[1] - 30.0, "the object id needs no scrolling");
        assert_eq!(window.last_rect_of("Object id").top(), values[1].top());
        assert_eq!(window.last_rect_of("Point").top(), values[2].top());
    }
}

#[test]
fn a_fold_lasts_from_one_item_to_the_next() {
    for size in WIDE_AND_NARROW {
        let folder = sample_folder();
        let mut window = Window::open(&folder, AT_THE_GLASS);
        window.resize(size).ask(SelectRequest::Only(Item::Quad(QuadId(16))));
        assert!(!window.shows("Clicked point") && !window.shows("glass that can be broken"));
        assert!(window.follow("Unfold Flag bits").shows("glass that can be broken (0x200000, set at load)"));
        window.follow("Fold Identity").ask(SelectRequest::Only(Item::Quad(QuadId(20))));
        assert!(window.shows("Quad 20") && !window.shows("Object id"));
        assert!(window.follow("Unfold Identity").shows("counts as a wall"));
    }
}

#[test]
fn a_ghost_leads_to_each_of_its_bnvs() {
    for (size, volume) in WIDE_AND_NARROW.into_iter().zip([0, 1]) {
        let folder = sample_folder();
        let mut window = Window::open(&folder, "");
        let ghost = window.workbench().world().unwrap().quads_where(|quad| quad.is(Surface::GHOST))[0];
        window.resize(size).ask(SelectRequest::Only(Item::Quad(ghost)));
        assert!(window.shows("Ghost between BNV 0 and 1"));
        assert_eq!(window.last_rect_of("Quad").top(), window.last_rect_of(&ghost.to_string()).top());
        window.harness.get_by_role_and_label(egui::Role::Link, &format!("BNV {volume}")).click();
        window.harness.run_steps(3);
        assert_eq!(window.selection(), Some(Item::Volume(VolumeId(volume))));
    }
}

#[test]
fn several_quads_are_summed_up_and_all_copied() {
    for size in WIDE_AND_NARROW {
        let folder = sample_folder();
        let mut window = Window::open(&folder, "");
        window.resize(size).ask(SelectRequest::Only(Item::Quad(QuadId(20))));
        window.click("Same object");
        assert!(window.shows("24 quads selected") && window.shows("GREY: 21 quads") && window.shows("Glass: 3 quads"));
        let text = window.copied_text();
        assert!(text.starts_with("24 selected\n") && (15..39).all(|id| text.contains(&format!("\nQuad {id}\n"))));

        window.ask(SelectRequest::Quads(None, vec![QuadId(16)]));
        assert!(window.copied_text().starts_with("Quad 16\n  Identity\n") && !window.shows("GREY: 21 quads"));
        window.ask(SelectRequest::Quads(Some(Item::Quad(QuadId(3))), vec![QuadId(2), QuadId(3)]));
        assert_mentions(&window.copied_text(), &["2 selected\n", "\nQuad 2\n", "\nQuad 3\n"]);
    }
}

#[test]
fn a_link_to_a_line_shows_that_line_whose_names_lead_back() {
    let script = format!("{}func void film {{\ncm_anim both tour\n}}", "# A comment.\n".repeat(60));
    let folder = court_with_script(&script);
    for size in [WIDE_AND_NARROW[0], [960.0, 650.0], WIDE_AND_NARROW[1]] {
        let mut window = Window::open(&folder, "--time 0");
        let world = window.workbench().world().unwrap().clone();
        let camera = Item::Thing(thing_labelled(&world, ThingKind::Camera, "tour"));
        window.resize(size).ask(SelectRequest::Only(camera));
        window.follow("a_first.bsl:62: cm_anim both tour");
        window.ask(SelectRequest::Nothing);

        let line = window.last_rect_of("  62  ");
        assert!(Rect::from_min_size(Pos2::ZERO, size.into()).contains_rect(line), "{line:?} at {size:?}");
        // The word after `cm_anim` only says how to play the animation.
        assert_eq!(window.follow("both").selection(), None);
        assert_eq!(window.follow("tour").selection(), Some(camera), "at {size:?}");
    }
}
