//! A sheet as SVG, with a group for each layer. Only the floor is pixels, since it is made of textures.

use anyhow::Result;
use base64::prelude::{BASE64_STANDARD, Engine};
use glam::Vec2;
use svg::Node;
use svg::node::element::{self, Circle, Group, Image, Path, Polygon, Rectangle, Title};

use crate::export::map::sheet::{Shape, Sheet, Text};
use crate::scene::Rgb;
use crate::support::staged::encode_png;

/// Fonts that are about as wide as the one that the text was measured in.
const FONTS: &str = "Ubuntu, Helvetica, Arial, Liberation Sans, sans-serif";

pub fn text_of(sheet: &Sheet) -> Result<String> {
    let [width, height] = sheet.size.into();
    let mut document = svg::Document::new()
        .set("xmlns:xlink", "http://www.w3.org/1999/xlink")
        .set("width", width)
        .set("height", height)
        .set("viewBox", (0, 0, width, height))
        .set("font-family", FONTS)
        .set("stroke-linecap", "round")
        .set("stroke-linejoin", "round")
        .add(Title::new(&sheet.title))
        .add(
            Rectangle::new().set("id", "paper").set("width", width).set("height", height).set("fill", hex(sheet.paper)),
        );
    for (name, shapes) in sheet.layers.iter().filter(|(_, shapes)| !shapes.is_empty()) {
        document.append(filled(Group::new().set("id", *name), shapes)?);
    }
    Ok(document.to_string())
}

fn filled(mut group: Group, shapes: &[Shape]) -> Result<Group> {
    for shape in shapes {
        group.append(node_of(shape)?);
    }
    Ok(group)
}

fn node_of(shape: &Shape) -> Result<Box<dyn Node>> {
    Ok(match shape {
        Shape::Picture { corner, picture } => {
            let mut png = Vec::new();
            encode_png(picture, &mut png)?;
            let image = Image::new().set("x", corner.x).set("y", corner.y);
            let image = image.set("width", picture.width()).set("height", picture.height());
            // The renderers that wikis use know only the older name of this attribute.
            image.set("xlink:href", format!("data:image/png;base64,{}", BASE64_STANDARD.encode(&png))).into()
        }
        Shape::Lines { lines, width, colour } => {
            let data: Vec<String> = lines.iter().map(|line| format!("M{}", points(line))).collect();
            let path = Path::new().set("d", data.concat()).set("fill", "none");
            path.set("stroke", hex(*colour)).set("stroke-width", rounded(*width)).into()
        }
        Shape::Polygon { corners, colour, opacity } => {
            Polygon::new().set("points", points(corners)).set("fill", hex(*colour)).set("opacity", *opacity).into()
        }
        Shape::Disc { centre, radius, colour } => {
            let circle = Circle::new().set("cx", rounded(centre.x)).set("cy", rounded(centre.y));
            circle.set("r", rounded(*radius)).set("fill", hex(*colour)).into()
        }
        Shape::Text(text) => text_node(text).into(),
        Shape::Group { title, shapes } => filled(Group::new().add(Title::new(title)), shapes)?.into(),
    })
}

fn text_node(text: &Text) -> element::Text {
    let mut node = element::Text::new(&text.words).set("y", rounded(text.start.y)).set("fill", hex(text.colour));
    node.assign("font-size", rounded(text.size));
    if text.words.chars().count() == 1 {
        node.assign("x", rounded(text.start.x + text.width / 2.0));
        node.assign("text-anchor", "middle");
    } else {
        // The length keeps names apart in whichever font the reader has.
        node.assign("x", rounded(text.start.x));
        node.assign("textLength", rounded(text.width));
        node.assign("lengthAdjust", "spacingAndGlyphs");
    }
    if text.is_bold {
        node.assign("font-weight", "bold");
    }
    if let Some(halo) = text.halo {
        node.assign("stroke", hex(halo));
        node.assign("stroke-width", rounded(2.0 * Text::HALO * text.size));
        node.assign("paint-order", "stroke");
    }
    node
}

fn rounded(length: f32) -> f32 {
    (length * 10.0).round() / 10.0
}

fn points(points: &[Vec2]) -> String {
    points.iter().map(|point| format!("{},{}", rounded(point.x), rounded(point.y))).collect::<Vec<_>>().join(" ")
}

fn hex([r, g, b]: Rgb) -> String {
    format!("#{r:02x}{g:02x}{b:02x}")
}
