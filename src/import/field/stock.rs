//! Stands a field's models in its world. A load and a revision both do that here.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::figure::{self, FieldFigure, LightAxes};
use super::space::point;
use super::{UNIT_SCALE, fit_pane};
use crate::formats::ff7::field::Field;
use crate::formats::ff7::script::{Owner, Place};
use crate::formats::ff7::{Model, ModelLoader};
use crate::formats::reader::padded_text;
use crate::import::Revision;
use crate::scene::facts::Facts;
use crate::scene::sketch::Sketch;
use crate::scene::{Aabb, Camera, Quad, Ray, ThingKind, World};

/// All that a field's figures are made from, besides its model loader and the models' files.
#[derive(Serialize, Deserialize)]
pub struct Stock {
    pub light_axes: LightAxes,
    owners: Vec<Owner>,
    /// Where each owner's script puts its model.
    places: Vec<Option<Vec3>>,
    row: Row,
    has_walkmesh: bool,
    has_model_files: bool,
    /// The quads from this one on are those of pawns.
    first_pawn_quad: usize,
}

/// The line along which unplaced models stand.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Row {
    end: Vec3,
    along: Vec3,
    outward: Vec3,
}

impl Row {
    /// It is on the side of the walkmesh that is furthest from the camera, and so blocks no view.
    pub fn beside(mesh: Aabb, camera: Option<&Camera>) -> Self {
        let away = camera.map_or(Vec3::Z, |camera| (mesh.centre() - camera.position).with_y(0.0));
        let axis = if away.x.abs() > away.z.abs() { 0 } else { 2 };
        let outward = Vec3::AXES[axis] * away[axis].signum();
        let end = (mesh.centre() + outward * mesh.size() / 2.0).with_y(mesh.min.y);
        Self { end, along: Vec3::AXES[2 - axis], outward }
    }

    /// Makes room for a model of this height, and returns where its feet go.
    fn lengthen(&mut self, height: f32) -> Vec3 {
        self.end += self.along * height * 1.5;
        self.end + (self.outward - self.along * 0.75) * height
    }
}

impl Stock {
    /// `quads` are all that the world has before its figures.
    pub(super) fn new(field: &Field, quads: &[Quad], row: Row, light_axes: LightAxes, has_model_files: bool) -> Self {
        let walkmesh = &quads[..field.walkmesh.len()];
        Self {
            light_axes,
            owners: field.owners.clone(),
            places: field.owners.iter().map(|owner| Some(feet_at(walkmesh, owner.place?))).collect(),
            row,
            has_walkmesh: !walkmesh.is_empty(),
            has_model_files,
            first_pawn_quad: quads.len(),
        }
    }

    pub(super) fn figures<'a>(&'a self, loader: &'a ModelLoader) -> impl Iterator<Item = FieldFigure<'a>> {
        let mut row = self.row;
        loader.models.iter().enumerate().map(move |(index, model)| {
            let owner = self.owners.get(index);
            let scale = f32::from(model.scale().unwrap_or(loader.field_scale).max(16)) / UNIT_SCALE;
            let place = self.places.get(index).copied().flatten();
            let feet = place.unwrap_or_else(|| row.lengthen(figure::HEIGHT * scale));
            let name = owner.map(|owner| owner.entity.clone()).filter(|name| !name.is_empty());
            let name = name.unwrap_or_else(|| short_name(model, &loader.models));
            let note = if place.is_none() && self.has_walkmesh { " (unplaced)" } else { "" };
            let label = format!("{index} {name}{note}");
            FieldFigure { index, label, model, owner, feet, scale, light_axes: self.light_axes }
        })
    }

    /// Each model keeps the meshes and the animations that it has in `loaded`, until the files are read again.
    pub fn revise(&self, shown: &World, loaded: &ModelLoader, loader: &ModelLoader) -> Revision {
        let mut sketch = Sketch { world: shown.clone() };
        // Without pawns the quads stay shared, so that neither they nor the background are uploaded again.
        if shown.quads.len() > self.first_pawn_quad {
            sketch.world.quads.truncate(self.first_pawn_quad);
        }
        for (figure, &id) in self.figures(loader).zip(shown.things_with(ThingKind::Model, None)) {
            let rig = Some(&shown[id].rig).filter(|rig| !rig.parts.is_empty()).map(|rig| figure.standing(rig.clone()));
            let thing = figure.thing(&mut sketch, rig);
            sketch.world.things[id.index()] = thing;
        }
        let mut world = sketch.finish_revision(shown);
        fit_pane(&mut world);
        if let Facts::Field(facts) = &mut world.load.facts {
            facts.animations = loader.animation_count();
        }
        let names_other_files = |(old, new): (&Model, &Model)| {
            let [old_names, new_names] = [old, new].map(|model| model.animations.iter().map(|own| &own.name));
            old.skeleton != new.skeleton || !old_names.eq(new_names)
        };
        let needs_files = self.has_model_files && loaded.models.iter().zip(&loader.models).any(names_other_files);
        Revision { world: Some(world), needs_files }
    }
}

/// Where a placed model's feet are. If the script gives no height, the walkmesh triangle supplies it.
fn feet_at(walkmesh: &[Quad], Place { xy: [x, y], z, triangle }: Place) -> Vec3 {
    let given = point([x, y, z.unwrap_or(0)]);
    let floor = triangle.and_then(|triangle| walkmesh.get(usize::from(triangle))).filter(|_| z.is_none());
    floor.map_or(given, |floor| {
        let down = Ray::new(given.with_y(floor.bounds().max.y + 1.0), Vec3::NEG_Y, f32::MAX);
        floor.intersect(&down).map_or(given.with_y(floor.centre().y), |hit| down.at(hit.distance))
    })
}

/// A model's name without `.char`, and without the field's name, with which all of its models' names begin.
fn short_name(model: &Model, all: &[Model]) -> String {
    let name = model.name.strip_suffix(b".char").unwrap_or(&model.name);
    let in_common = |other: &Model| name.iter().zip(&other.name).take_while(|(a, b)| a == b).count();
    let prefix = all.iter().map(in_common).min().filter(|&prefix| prefix < name.len());
    padded_text(&name[prefix.unwrap_or(0)..])
}
