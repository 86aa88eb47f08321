//! Puts the marks and their names on a plan. What matters most goes first, and a name that finds no room is left out.

use glam::Vec2;

use super::layout::Layout;
use super::marks::{Marks, PatrolMark, StairMark, ThingMark};
use super::pen::{BADGE_RADIUS, PLAYER_RADIUS, Pen};
use super::sheet::{Area, Shape, Text};
use super::space::{FreeSpace, places_around};

/// Names stop when they cover this share of the plan.
const NAME_SHARE: f32 = 0.1;
// These are in the pen's units.
const CELL: f32 = 2.0;
const SHORTEST_ARROW: f32 = 24.0;
/// The gaps at which a name is tried. Unless it is right beside its mark, a line joins them.
const NAME_GAPS: [f32; 3] = [CELL + 0.5, 22.0, 44.0];

struct Annotator<'a> {
    pen: &'a Pen<'a>,
    layout: &'a Layout,
    space: FreeSpace,
    /// What walls and patrols leave free. A name lies over those only if it must.
    clear_of_lines: FreeSpace,
    /// The area that names may still cover.
    allowance: f32,
    leaders: Vec<Shape>,
    names: Vec<Shape>,
}

/// Returns the layers, from the bottom up.
pub fn layers(
    marks: &Marks,
    walls: impl Iterator<Item = [Vec2; 2]>,
    pen: &Pen,
    layout: &Layout,
) -> [(&'static str, Vec<Shape>); 6] {
    let mut clear_of_lines = FreeSpace::new(layout.plan, CELL * pen.unit);
    let legs = marks.patrols.iter().flat_map(|patrol| patrol.points.array_windows());
    for line in walls.chain(legs.map(|ends| ends.map(|end| layout.to_sheet(end)))) {
        clear_of_lines.take_line(line, pen.unit);
    }
    let mut annotator = Annotator {
        pen,
        layout,
        space: FreeSpace::new(layout.plan.grown(-4.0 * pen.unit), CELL * pen.unit),
        clear_of_lines,
        allowance: NAME_SHARE * layout.plan.size().element_product(),
        leaders: Vec::new(),
        names: Vec::new(),
    };
    let centres: Vec<Vec2> = marks.things.iter().map(|thing| annotator.place_badge(thing)).collect();
    let arrows: Vec<[Vec2; 2]> = marks.stairs.iter().map(|stairs| annotator.place_arrow(stairs)).collect();
    let things = || marks.things.iter().zip(centres.iter().copied());
    let (players, others): (Vec<_>, Vec<_>) = things().partition(|(thing, _)| thing.facing.is_some());

    for &(thing, centre) in &players {
        annotator.name(Text { is_bold: true, ..pen.name(&thing.name, pen.palette.ink) }, centre, PLAYER_RADIUS);
    }
    for (stairs, &arrow) in marks.stairs.iter().zip(&arrows) {
        annotator.name_arrow(stairs, arrow);
    }
    for &(thing, centre) in &others {
        annotator.name(pen.name(&thing.name, pen.palette.ink), centre, BADGE_RADIUS);
    }
    let patrols = marks.patrols.iter().map(|patrol| annotator.patrol(patrol)).collect();

    let group = |title: &String, shapes| Shape::Group { title: title.clone(), shapes };
    let stairs = marks.stairs.iter().zip(arrows).map(|(stairs, [from, to])| group(&stairs.words, pen.arrow(from, to)));
    let mark = |&(thing, centre): &(&ThingMark, Vec2)| match thing.facing {
        Some(ahead) => group(&thing.name, pen.player(centre, ahead)),
        None => group(&thing.name, pen.badge(thing.kind, thing.is_present, centre)),
    };
    let gazes = things().filter_map(|(thing, centre)| Some(pen.gaze(centre, thing.facing?)));
    [
        ("patrols", patrols),
        ("stairs", stairs.collect()),
        ("pointers", gazes.chain(annotator.leaders).collect()),
        ("things", others.iter().map(mark).collect()),
        ("player", players.iter().map(mark).collect()),
        ("names", annotator.names),
    ]
}

impl Annotator<'_> {
    /// A badge whose place is taken moves aside, if there is room.
    fn place_badge(&mut self, thing: &ThingMark) -> Vec2 {
        let place = self.layout.to_sheet(thing.place);
        let radius = self.pen.unit * if thing.facing.is_some() { PLAYER_RADIUS } else { BADGE_RADIUS };
        let mut area = Area::at(place).grown(radius);
        let size = area.size();
        let mut others = [0.4, 1.2, 2.2].into_iter().flat_map(|gap| places_around(place, size, gap * radius));
        // Badges are round, so the corners of their boxes may overlap.
        if !self.space.is_free(Area::at(place).grown(0.6 * radius))
            && let Some(aside) = others.find(|&other| self.space.is_free(other))
        {
            self.leaders.extend(self.pen.leader(aside.centre(), place));
            area = aside;
        }
        self.space.take(area);
        area.centre()
    }

    fn place_arrow(&mut self, stairs: &StairMark) -> [Vec2; 2] {
        let [tail, tip] = stairs.ends.map(|end| self.layout.to_sheet(end));
        let half = (0.42 * tail.distance(tip)).max(SHORTEST_ARROW / 2.0 * self.pen.unit);
        let ends = [-half, half].map(|along| tail.midpoint(tip) + (tip - tail).normalize_or(Vec2::X) * along);
        self.space.take_line(ends, 4.0 * self.pen.unit);
        ends
    }

    /// The words go at the tail, where one sets out, or else beside the arrow.
    fn name_arrow(&mut self, stairs: &StairMark, [tail, tip]: [Vec2; 2]) {
        let text = self.pen.name(&stairs.words, self.pen.palette.ink);
        let size = text.area().size();
        let gap = 7.0 * self.pen.unit;
        let back = (tail - tip).normalize_or_zero();
        let behind = tail + back / (back.abs() / (size / 2.0 + gap)).max_element();
        let area = Area::around(behind, size);
        if self.space.is_free(area) {
            self.space.take(area);
            self.write(text, behind);
        } else {
            self.name(text, tail.midpoint(tip), 8.0);
        }
    }

    fn patrol(&mut self, patrol: &PatrolMark) -> Shape {
        let points: Vec<Vec2> = patrol.points.iter().map(|&point| self.layout.to_sheet(point)).collect();
        let longest = points.array_windows().max_by(|[a, b], [c, d]| a.distance(*b).total_cmp(&c.distance(*d)));
        if let Some([from, to]) = longest {
            self.name(self.pen.name(&patrol.name, self.pen.palette.patrol), from.midpoint(*to), 4.0);
        }
        Shape::Group { title: patrol.name.clone(), shapes: self.pen.patrol(points) }
    }

    /// Writes a name beside a mark that has this radius.
    fn name(&mut self, text: Text, mark: Vec2, radius: f32) {
        if self.allowance <= 0.0 || text.words.is_empty() {
            return;
        }
        let size = text.area().size();
        let gaps = NAME_GAPS.map(|gap| (radius + gap) * self.pen.unit);
        let places = gaps.map(|gap| places_around(mark, size, gap));
        let is_free = |area: &&Area| self.space.is_free(**area);
        let clear = places[0][..4].iter().filter(is_free).find(|&&area| self.clear_of_lines.is_free(area));
        let Some(&area) = clear.or_else(|| places.iter().flatten().find(is_free)) else { return };
        self.space.take(area);
        let nearest = mark.clamp(area.min, area.max);
        if nearest.distance(mark) > 1.1 * gaps[0] {
            self.space.take_line([nearest, mark], self.pen.unit);
            self.leaders.extend(self.pen.leader(nearest, mark));
        }
        self.allowance -= size.element_product();
        self.write(text, area.centre());
    }

    fn write(&mut self, text: Text, centre: Vec2) {
        let start = text.start + centre - text.area().centre();
        self.names.push(Shape::Text(Text { start, ..text }));
    }
}
