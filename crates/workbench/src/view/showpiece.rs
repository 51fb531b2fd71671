//! An exhibit made ready for the stage, in any of its variants and at any moment of its animations.

use std::collections::HashMap;
use std::sync::Arc;

use bevy::mesh::Mesh as GpuMesh;
use selvedge_formats::scan::show::{Decal, Pose, Show, Surface};
use selvedge_geometry::Bounds;
use selvedge_workflow::Footprint;

use super::model::{Coat, gpu_mesh};
use super::{Model, Part, Pixels, Prop};
use crate::egui::Context;

pub struct Showpiece {
    pub show: Show,
    pub bounds: Option<Bounds>,
    pub pitch_rad: f64,
    /// For each animation.
    pub reaches: Vec<Option<Bounds>>,
    /// For each part: one for each variant, or one for them all.
    looks: Vec<Vec<Look>>,
}

struct Look {
    at_rest: Arc<Model>,
    /// What is seen of a part that changes shape, each with the index of its surface.
    pliable: Vec<(usize, Part)>,
}

impl Footprint for Showpiece {
    fn bytes(&self) -> usize {
        self.looks.iter().flatten().map(|look| 3 * look.at_rest.bytes()).sum()
    }
}

/// Each texture is decoded once, however many surfaces wear it. They are known by where their bytes lie.
#[derive(Default)]
struct Wardrobe(HashMap<*const u8, Option<Arc<Pixels>>>);

impl Wardrobe {
    fn pixels(&mut self, decal: Option<&Decal>, is_colour: bool) -> Option<Arc<Pixels>> {
        let texture = &decal?.texture;
        self.0.entry(texture.encoded.as_ptr()).or_insert_with(|| Pixels::of(texture, is_colour)).clone()
    }

    fn part(&mut self, surface: &Surface, variant: usize) -> Part {
        let (finish, count) = (surface.finish(variant), surface.mesh.positions.len());
        let places = |decal: &Option<Decal>| {
            decal.as_ref().filter(|_| !surface.uvs.is_empty()).map(|one| one.places(&surface.uvs))
        };
        let mut mesh = gpu_mesh(&surface.mesh, places(&finish.picture).unwrap_or_else(|| vec![[0.0; 2]; count]));
        if let Some(uvs) = places(&finish.relief).filter(|_| !surface.mesh.normals.is_empty()) {
            mesh.insert_attribute(GpuMesh::ATTRIBUTE_TANGENT, surface.tangents(&uvs));
            mesh.insert_attribute(GpuMesh::ATTRIBUTE_UV_1, uvs);
        }
        let coat = Coat {
            picture: self.pixels(finish.picture.as_ref(), true),
            relief: self
                .pixels(finish.relief.as_ref().filter(|_| mesh.contains_attribute(GpuMesh::ATTRIBUTE_UV_1)), false),
            opacity: finish.opacity,
            is_two_sided: finish.is_two_sided,
            ..Coat::plain(finish.colour)
        };
        Part { mesh, coat }
    }
}

impl Showpiece {
    pub fn of(show: Show) -> Self {
        let mut wardrobe = Wardrobe::default();
        let mut looks_of = |part: &selvedge_formats::scan::show::Part| {
            let Some(bounds) = part.surfaces.iter().filter_map(|surface| surface.mesh.bounds()).reduce(Bounds::union)
            else {
                return Vec::new();
            };
            if part.surfaces.iter().any(|surface| Model::needs_tiles(&surface.mesh)) {
                return vec![Look { at_rest: Arc::new(Model::of(&part.node(0).scan)), pliable: Vec::new() }];
            }
            let look = |variant: usize| {
                let seen = part.surfaces.iter().enumerate().filter(|(_, surface)| surface.finish(variant).is_seen());
                let parts: Vec<_> = seen.map(|(index, surface)| (index, wardrobe.part(surface, variant))).collect();
                let pliable = if part.shape_names.is_empty() { Vec::new() } else { parts.clone() };
                Look {
                    at_rest: Arc::new(Model::of_parts(parts.into_iter().map(|(_, part)| part).collect(), bounds)),
                    pliable,
                }
            };
            (0..part.surfaces.iter().map(|surface| surface.finishes.len()).max().unwrap_or(1)).map(look).collect()
        };
        let looks = show.parts.iter().map(&mut looks_of).collect();
        Self {
            bounds: show.bounds(),
            pitch_rad: show.pitch_rad(),
            reaches: show.animations.iter().map(|animation| show.reach(animation)).collect(),
            looks,
            show,
        }
    }

    fn props(&self, variant: usize, poses: Vec<Pose>) -> Vec<Prop> {
        let prop = |((part, looks), pose): ((&selvedge_formats::scan::show::Part, &Vec<Look>), Pose)| {
            let look = looks.get(variant).or(looks.first())?;
            let shaped = |(surface, at_rest): &(usize, Part)| {
                let (positions, normals) = part.surfaces[*surface].shaped(&pose.weights);
                let bounds = selvedge_geometry::Mesh::new(positions.clone(), Vec::new()).bounds()?;
                Some((at_rest.moved_to(&positions, &normals), bounds))
            };
            let is_moved = pose.weights.iter().any(|&weight| weight != 0.0);
            let (parts, bounds): (Vec<_>, Vec<_>) = look.pliable.iter().filter(|_| is_moved).filter_map(shaped).unzip();
            let moved = bounds.into_iter().reduce(Bounds::union).map(|bounds| Arc::new(Model::of_parts(parts, bounds)));
            Some(Prop {
                model: moved.unwrap_or_else(|| look.at_rest.clone()),
                world_from_model: pose.world_from_part(),
            })
        };
        self.show.parts.iter().zip(&self.looks).zip(poses).filter_map(prop).collect()
    }
}

/// What a viewer has chosen to see of an exhibit.
#[derive(Default)]
pub struct Playback {
    /// `None` is the exhibit's own first.
    pub variant: Option<usize>,
    /// Which animation, and when it began on egui's clock.
    playing: Option<(usize, f64)>,
}

impl Playback {
    pub fn variant(&self, show: &Show) -> usize {
        self.variant.filter(|&variant| variant < show.variants.len()).unwrap_or(show.first_variant)
    }

    pub fn animation(&self) -> Option<usize> {
        self.playing.map(|(animation, _)| animation)
    }

    /// `None` brings everything to rest.
    pub fn play(&mut self, context: &Context, animation: Option<usize>) {
        self.playing = animation.map(|animation| (animation, context.input(|input| input.time)));
    }

    /// For this frame.
    pub fn props(&mut self, context: &Context, piece: &Showpiece) -> Vec<Prop> {
        let now = context.input(|input| input.time);
        let moment =
            self.playing.and_then(|(index, began)| Some((piece.show.animations.get(index)?, (now - began) as f32)));
        let moment = moment.filter(|(animation, second)| *second < animation.length_s());
        if self.playing.is_some() {
            self.playing = self.playing.filter(|_| moment.is_some());
            context.request_repaint();
        }
        piece.props(self.variant(&piece.show), piece.show.poses(moment))
    }
}
