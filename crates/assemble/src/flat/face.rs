//! One side of a piece, made ready for matching at the find's scale.
//!
//! From here on a length is in units: hundredths of the width of the find's average piece.

use super::corners::{Corner, corners};
use super::curve::{eased, resampled, round, smoothed};
use super::fingerprint::Fingerprint;
use super::looks::{Canvas, Look, Palette};
use super::motion::{Planar, dot, length};
use super::pair::Texture;
use super::rim::Rim;
use super::search::{GAUGES, Track};
use super::view::View;

/// The rim that ICP works on is smoothed over this length, which hides fraying and keeps the tear.
const RIM_SMOOTHING: f32 = 2.0;
const RIM_STEP: f32 = 2.0;
const EDGE_STEP: f32 = 1.0;
/// An edge this near a line that the expert drew along it is finished.
const MARK_REACH: f32 = 5.0;

pub struct Face {
    pub area: f32,
    pub radius: f32,
    pub rim: Rim,
    /// For each point of the rim.
    pub marks: Vec<Mark>,
    pub corners: Vec<Corner>,
    /// The outline in all its detail.
    pub edge: Rim,
    /// For each point of the edge.
    pub looks: Vec<Look>,
    /// For each point of the edge, how far it stands out from its surroundings, narrowly and widely.
    pub bumps: Vec<[f32; 2]>,
    pub has_relief: bool,
    pub tracks: [Track; GAUGES.len()],
    pub palette: Palette,
    pub texture: Texture,
    pub grain: [Planar; 2],
    pub clarity: f32,
    /// For each grain.
    pub fingerprints: [Fingerprint; 2],
    pub bands: [Vec<[f32; 4]>; 2],
}

#[derive(Clone, Copy)]
pub struct Mark {
    /// The nearest point of the edge.
    pub edge: usize,
    /// How far the rim turns hereabouts, in radians.
    pub corner: f32,
    pub is_finished: bool,
}

impl Face {
    /// `scale` is units a pixel. The finished edges are in units.
    pub fn new(view: &View, scale: f32, finished: &[Vec<Planar>]) -> Self {
        let outline: Vec<_> = view.outline.iter().map(|point| point * scale).collect();
        let fine = resampled(&smoothed(&resampled(&outline, EDGE_STEP / 2.0), 1.0), EDGE_STEP);
        let coarse = eased(&fine, RIM_SMOOTHING, 0.0, RIM_STEP);
        let (edge, rim, canvas, grain) =
            (Rim::new(&fine), Rim::new(&coarse), Canvas::new(view, scale), view.spectrum.grain);
        let is_finished = |place: Planar| {
            let mut strokes = finished.iter().flat_map(|line| line.windows(2));
            strokes.any(|ends| distance_to_stroke(place, ends[0], ends[1]) < MARK_REACH)
        };
        let mark = |index: isize| {
            let (place, reach) = (rim.at(index).place, rim.steps(6.0));
            let corner = rim.turning(index - reach, index + reach);
            Mark { edge: edge.nearest(place).unwrap_or(0), corner, is_finished: is_finished(place) }
        };
        let marks: Vec<_> = (0..rim.count()).map(mark).collect();
        let looks: Vec<_> = edge.points.iter().map(|&point| canvas.look(point, grain)).collect();
        let radius = fine.iter().map(|&point| length(point)).fold(0.0, f32::max);
        let tint = |place: Planar| {
            let mark = marks[rim.nearest(place).unwrap_or(0)];
            (!mark.is_finished).then(|| looks[mark.edge].colours[1])
        };
        Self {
            area: view.area * scale * scale,
            radius,
            tracks: GAUGES.each_ref().map(|gauge| Track::new(&coarse, gauge, tint)),
            corners: corners(&rim, &marks),
            bumps: bumps(&fine),
            has_relief: view.heights.is_some(),
            palette: canvas.palette,
            texture: Texture::new(&view.spectrum, view.texture_grid.step * scale),
            grain,
            clarity: view.spectrum.clarity,
            fingerprints: view
                .threads
                .each_ref()
                .map(|threads| Fingerprint::new(threads, view.texture_grid.scaled(scale))),
            bands: grain.map(|way| canvas.bands(way, radius)),
            rim,
            marks,
            edge,
            looks,
        }
    }

    pub fn mark(&self, rim_point: isize) -> Mark {
        *round(&self.marks, rim_point)
    }

    pub fn look(&self, rim_point: isize) -> &Look {
        &self.looks[self.mark(rim_point).edge]
    }

    /// Which grain runs the way given, if either does to within about 14°.
    pub fn grain_along(&self, way: Planar) -> Option<usize> {
        (0..2).find(|&system| dot(self.grain[system], way).abs() > 0.97)
    }
}

fn distance_to_stroke(place: Planar, from: Planar, to: Planar) -> f32 {
    let share = (dot(place - from, to - from) / ((to - from).norm_sqr() + 1e-9)).clamp(0.0, 1.0);
    length(place - from - (to - from) * share)
}

fn bumps(edge: &[Planar]) -> Vec<[f32; 2]> {
    let [narrow, wide] = [1.5, 4.0].map(|deviation| smoothed(edge, deviation));
    let normals = super::curve::normals(&narrow);
    (0..edge.len())
        .map(|at| [dot(edge[at] - narrow[at], normals[at]), dot(narrow[at] - wide[at], normals[at])])
        .collect()
}
