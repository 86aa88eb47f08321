//! Paints the textures from their recipes.

use std::collections::BTreeMap;
use std::f32::consts::{PI, TAU};

use anyhow::{Context, Result};
use glam::{FloatExt, IVec2, Vec2, Vec3, Vec4, vec2};
use image::{Rgba, RgbaImage};
use rayon::prelude::*;

use super::draft::Draft;
use super::plan::{MaterialPlan, Pattern, Recipe};
use crate::formats::oni::flags::QuadFlags;
use crate::formats::oni::texture::TextureFlags;
use crate::scene::TextureId;

const ANIMATION_FRAMES: usize = 6;

/// What building and baking need to know about a texture.
#[derive(Clone, Copy)]
pub struct PaintedTexture {
    pub id: TextureId,
    /// How many units one repeat covers. With `None`, the texture is stretched over each part.
    pub span: Option<f32>,
    pub material: MaterialPlan,
    /// The mean colour and alpha, from 0 to 1.
    pub mean: Vec4,
}

pub struct TextureSet {
    names: Vec<String>,
    textures: Vec<PaintedTexture>,
}

impl TextureSet {
    pub fn named(&self, name: &str) -> Result<PaintedTexture> {
        let index = self.names.iter().position(|known| known == name);
        index.map(|index| self.textures[index]).with_context(|| format!("there is no texture {name}"))
    }

    pub fn of(&self, id: TextureId) -> &PaintedTexture {
        &self.textures[id.index()]
    }
}

impl PaintedTexture {
    pub fn flags(&self) -> QuadFlags {
        let see_through = QuadFlags::TRANSPARENT | QuadFlags::TWO_SIDED | QuadFlags::NO_OCCLUSION;
        match self.material {
            MaterialPlan::Solid | MaterialPlan::Luminous => QuadFlags::empty(),
            MaterialPlan::Thin => QuadFlags::TWO_SIDED | QuadFlags::NO_OCCLUSION,
            MaterialPlan::Glass => see_through,
            MaterialPlan::Water | MaterialPlan::Additive => see_through | QuadFlags::NO_COLLISION,
        }
    }
}

pub fn add_textures(draft: &mut Draft, recipes: &BTreeMap<String, Recipe>) -> TextureSet {
    let painted: Vec<Vec<RgbaImage>> = recipes.par_iter().map(|(_, recipe)| frames(recipe)).collect();
    let mut textures = Vec::new();
    for ((name, recipe), frames) in recipes.iter().zip(painted) {
        let mut flags = TextureFlags::empty();
        flags.set(TextureFlags::ADDITIVE, recipe.material == MaterialPlan::Additive);
        flags.set(TextureFlags::CLAMP_U | TextureFlags::CLAMP_V, recipe.span.is_none());
        if recipe.material == MaterialPlan::Glass {
            draft.breakable.insert(name.to_lowercase());
        }
        let sum: Vec4 = frames[0].pixels().map(|texel| Vec4::from(texel.0.map(f32::from))).sum();
        let mean = sum / (255 * recipe.texels * recipe.texels) as f32;
        let id = draft.add_texture(name, &frames, recipe.format, flags);
        textures.push(PaintedTexture { id, span: recipe.span, material: recipe.material, mean });
    }
    TextureSet { textures, names: recipes.keys().cloned().collect() }
}

fn frames(recipe: &Recipe) -> Vec<RgbaImage> {
    let count = if matches!(recipe.pattern, Pattern::Screen) { ANIMATION_FRAMES } else { 1 };
    (0..count).map(|frame| picture(recipe.texels, |at| texel(recipe, at, frame as f32 / count as f32))).collect()
}

/// Paints a square image. `colour` gets each texel's position, from 0 to 1 with the origin at the top left.
pub fn picture(side: u32, colour: impl Fn(Vec2) -> Vec4) -> RgbaImage {
    RgbaImage::from_fn(side, side, |x, y| {
        Rgba(colour((vec2(x as f32, y as f32) + 0.5) / side as f32).to_array().map(|c| c as u8))
    })
}

pub fn smoothstep(from: f32, to: f32, value: f32) -> f32 {
    let t = ((value - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// A hash from 0 to 1 that is constant within each unit cell.
fn random(cell: Vec2) -> f32 {
    let IVec2 { x, y } = cell.floor().as_ivec2();
    let mixed = (x as u32).wrapping_mul(0x9e37_79b1) ^ (y as u32).wrapping_add(77).wrapping_mul(0x85eb_ca6b);
    ((mixed ^ mixed >> 15).wrapping_mul(0x2c1b_3c6d) >> 8) as f32 / (1 << 24) as f32
}

/// Four octaves of value noise from 0 to 1, which repeats when `at` goes up by 1.
pub fn noise(at: Vec2, cells: Vec2) -> f32 {
    let octave = |cells: Vec2| {
        let point = at * cells;
        let corner = |step: Vec2| random((point.floor() + step).rem_euclid(cells));
        let [u, v] = (point - point.floor()).to_array().map(|t| smoothstep(0.0, 1.0, t));
        corner(Vec2::ZERO).lerp(corner(Vec2::X), u).lerp(corner(Vec2::Y).lerp(corner(Vec2::ONE), u), v)
    };
    [1.0, 2.0, 4.0, 8.0].iter().map(|&scale| octave(cells * scale) / scale).sum::<f32>() / 1.875
}

/// The distance from a point to the nearest edges of its unit cell, along each axis.
fn inset(point: Vec2) -> Vec2 {
    0.5 - (point.fract_gl() - 0.5).abs()
}

/// A pattern's RGBA at one position, from 0 to 255. `phase` runs from 0 to 1 over an animated texture's frames.
fn texel(recipe: &Recipe, at: Vec2, phase: f32) -> Vec4 {
    let [main, other, accent] = recipe.colours;
    let grain = |cells: f32, depth: f32| 1.0 + (noise(at, Vec2::splat(cells)) - 0.5) * depth;
    let opaque = |colour: Vec3| colour.extend(255.0);
    let centred = at * 2.0 - 1.0;
    match recipe.pattern {
        Pattern::Blocks(columns, rows, shift) => {
            let point = vec2((at.x * columns + (at.y * rows).floor() * shift) % columns, at.y * rows);
            let edge = (inset(point) / vec2(columns, rows)).min_element();
            let stone = main.lerp(other, random(point))
                * grain(6.0, 0.22)
                * grain(32.0, 0.14)
                * (0.9 + 0.1 * smoothstep(0.0, 0.02, edge));
            opaque(accent.lerp(stone, smoothstep(0.001, 0.007, edge)))
        }
        Pattern::Planks(count) => {
            let point = vec2((at.x + random(vec2(3.0, at.y * count))) % 1.0, at.y * count);
            let figure = noise(at + random(point), vec2(2.0, 32.0));
            let wood = main.lerp(other, random(point) * 0.6 + figure * 0.4) * (0.82 + 0.36 * figure);
            opaque(accent.lerp(wood, smoothstep(0.0, 0.007, (inset(point) / vec2(1.0, count)).min_element())))
        }
        Pattern::Mottled => {
            let fleck = smoothstep(0.66, 0.8, noise(at, Vec2::splat(16.0)));
            opaque(main.lerp(other, noise(at, Vec2::splat(3.0))).lerp(accent, fleck * 0.5) * grain(32.0, 0.08))
        }
        Pattern::Shingles => {
            let point = at * vec2(8.0, 6.0);
            let roll = (point.x * PI).sin().abs();
            let lap = (point.y - roll * 0.2).rem_euclid(1.0);
            opaque(
                accent.lerp(main.lerp(other, random(point)), roll.sqrt() * (0.45 + 0.55 * smoothstep(0.0, 0.4, lap)))
                    * grain(16.0, 0.2),
            )
        }
        Pattern::Coffers => {
            let edge = inset(at * 2.0).min_element();
            let panel = other * (0.72 + 0.28 * smoothstep(0.1, 0.22, edge)) * grain(8.0, 0.12);
            opaque(
                (main * grain(16.0, 0.3))
                    .lerp(accent, smoothstep(0.07, 0.08, edge))
                    .lerp(panel, smoothstep(0.095, 0.105, edge)),
            )
        }
        Pattern::Books => {
            let shelf = (at.y * 4.0).floor();
            let down = (at.y * 4.0).fract();
            let across = at.x * 26.0 + (at.x * TAU * 3.0 + shelf * 2.0).sin() * 0.7;
            let pick = |salt: f32| random(vec2(across, shelf + salt));
            let cloth = [main, other, accent, main.lerp(accent, 0.6)][(pick(10.0) * 4.0) as usize % 4]
                * (0.6 + 0.5 * pick(20.0));
            let band = 1.0 - smoothstep(0.01, 0.025, (down - 0.42 - 0.1 * pick(30.0)).abs());
            let spine =
                cloth.lerp(Vec3::new(226.0, 190.0, 110.0), band) * (0.55 + 0.45 * (across * PI).sin().abs().sqrt());
            opaque(match down {
                0.9.. => Vec3::new(104.0, 68.0, 44.0) * grain(16.0, 0.3),
                _ if down > 0.08 + 0.22 * pick(40.0) => spine,
                _ => Vec3::new(26.0, 18.0, 14.0),
            })
        }
        Pattern::Lattice => {
            let diagonal = inset(vec2(at.x + at.y, at.x - at.y) * 2.0).min_element();
            (main.lerp(other, noise(at, Vec2::splat(4.0))) * (1.0 - diagonal))
                .extend(255.0 * (1.0 - smoothstep(0.1, 0.15, diagonal)))
        }
        Pattern::Leaves => {
            let leaf = (0..110u8).map(f32::from).find_map(|index| {
                let pick = |salt: f32| random(vec2(index, salt));
                let offset = Vec2::from_angle(pick(1.0) * TAU)
                    .rotate(centred - Vec2::from_angle(index * 2.4) * (index / 110.0).sqrt() * 0.82);
                let star = 0.085 + 0.035 * (offset.to_angle() * 5.0).cos();
                (offset.length() < star).then(|| main.lerp(other, pick(2.0)).lerp(accent, pick(3.0).powi(3)))
            });
            leaf.map_or(main.lerp(other, 0.5).extend(0.0), opaque)
        }
        Pattern::Banner => {
            let emblem = (at - vec2(0.5, 0.36)) * vec2(1.0, 2.6);
            let ring = 1.0 - smoothstep(0.02, 0.035, (emblem.length() - 0.3).abs());
            let diamond = 1.0 - smoothstep(0.17, 0.19, emblem.abs().element_sum());
            let hem = 1.0 - smoothstep(0.012, 0.025, (centred.x.abs() - 0.84).abs());
            let cloth =
                main.lerp(other, 0.5 + 0.5 * (at.x * 14.0).sin() * at.y).lerp(accent, ring.max(diamond).max(hem));
            cloth.extend(if at.y < 0.88 + 0.12 * centred.x.abs() { 255.0 } else { 0.0 })
        }
        Pattern::Paper => {
            let rib = 1.0 - smoothstep(0.03, 0.09, inset(at * vec2(2.0, 4.0)).min_element());
            opaque(main.lerp(other, centred.length_squared() * 0.6).lerp(accent, rib * 0.7))
        }
        Pattern::Pane => {
            let bar = 1.0 - smoothstep(0.025, 0.04, inset(at * vec2(3.0, 2.0)).min_element());
            let sheen = smoothstep(0.4, 1.0, ((at.x + at.y * 0.6) * 11.0).sin());
            main.lerp(other, sheen).lerp(accent, bar).extend((52.0 + 30.0 * sheen).lerp(255.0, bar))
        }
        Pattern::Ripples => {
            let crest = 1.0 - smoothstep(0.0, 0.05, (noise(at, Vec2::splat(5.0)) - 0.5).abs());
            main.lerp(other, noise(at, Vec2::splat(2.0))).lerp(accent, crest * 0.35).extend(185.0 + 30.0 * crest)
        }
        Pattern::Halo => main.lerp(other, centred.length()).extend(150.0 * (1.0 - centred.length()).max(0.0).powi(2)),
        Pattern::Spot(_) | Pattern::Leaf | Pattern::FallenLeaves | Pattern::Ring | Pattern::Wisp => {
            particle_texel(recipe, centred)
        }
        Pattern::Screen => {
            let wave = ((at.x * 2.0 + phase) * TAU).sin() * ((at.x - phase) * TAU).cos() * 0.2;
            let trace = 1.0 - smoothstep(0.0, 0.03, (at.y - 0.36 - wave).abs());
            let is_bar = at.y < 0.93
                && 0.93 - at.y < 0.26 * random(vec2(at.x * 10.0, phase * 60.0))
                && inset(at * 10.0).x > 0.15;
            let grid = 1.0 - smoothstep(0.0, 0.08, inset(at * 8.0).min_element());
            opaque(main.lerp(other, if is_bar { 1.0 } else { grid * 0.25 }).lerp(accent, trace))
        }
    }
}

/// How much of a maple leaf covers a point, from 0 to 1. The leaf reaches 1 from its middle, and its tip points along x.
fn maple_leaf(point: Vec2) -> f32 {
    let angle = point.to_angle().abs();
    let lobe = 1.0 - (angle * 3.5).sin().abs();
    let outline = (0.42 + 0.55 * lobe.powf(0.8)) * (1.0 - 0.62 * smoothstep(0.9, PI, angle));
    let stalk = if point.x < 0.0 && point.x > -0.85 { 1.0 - smoothstep(0.02, 0.05, point.y.abs()) } else { 0.0 };
    (1.0 - smoothstep(outline - 0.06, outline, point.length())).max(stalk)
}

/// The RGBA of a particle's pattern. `centred` runs from -1 to 1.
fn particle_texel(recipe: &Recipe, centred: Vec2) -> Vec4 {
    let [main, other, accent] = recipe.colours;
    let radius = centred.length();
    let (colour, alpha) = match recipe.pattern {
        Pattern::Spot(power) => (main.lerp(other, radius.min(1.0)), (1.0 - radius).max(0.0).powf(power)),
        Pattern::Leaf => (main.lerp(other, radius.min(1.0)), maple_leaf(centred)),
        Pattern::Ring => (main, 1.0 - smoothstep(0.0, 0.14, (radius - 0.82).abs())),
        Pattern::Wisp => {
            let billow = smoothstep(0.25, 0.75, noise(centred / 2.0, Vec2::splat(3.0)));
            (main.lerp(other, billow), (1.0 - smoothstep(0.1, 1.0, radius)) * (0.35 + 0.65 * billow))
        }
        _ => {
            let leaves = (0..150u8).map(f32::from).map(|index| {
                let pick = |salt: f32| random(vec2(index, salt));
                let middle = Vec2::from_angle(index * 2.4 + pick(4.0)) * (index / 150.0).powf(0.7) * 0.92;
                let cover = maple_leaf(Vec2::from_angle(pick(1.0) * TAU).rotate(centred - middle) / 0.06);
                (main.lerp(other, pick(2.0)).lerp(accent, pick(3.0).powi(2)), cover)
            });
            leaves.fold((main, 0.0), |best, leaf| if leaf.1 > best.1 { leaf } else { best })
        }
    };
    colour.extend(255.0 * alpha)
}
