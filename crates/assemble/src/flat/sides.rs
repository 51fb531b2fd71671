//! The faces of the pieces, and how they lie in the pieces' own frames.

use std::f64::consts::PI;

use nalgebra::{Point2, Vector3};

use super::face::Face;
use super::motion::{Motion, Planar};
use super::piece::Piece;
use super::view::View;
use crate::Pose;

/// The turns tried in laying a pictured back on its front.
const TURNS: usize = 360;
/// In units. A speck joins nothing at any size, and is kept from vanishing.
const LEAST_WIDTH: f32 = 0.5;

pub struct Side {
    pub face: Face,
    /// In the find's lengths, and not in units.
    pub piece_from_face: Pose,
}

pub struct Sides {
    pub front: Side,
    pub back: Option<Side>,
}

/// Two pieces, and whether each shows its back.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Pairing {
    pub pieces: [usize; 2],
    pub backs: [bool; 2],
}

impl Sides {
    /// `pixel` and `unit` are the lengths of a pixel and a unit.
    pub fn new(piece: &Piece, pixel: f64, unit: f64) -> Self {
        let (scale, centre) = (((pixel / unit) as f32).max(LEAST_WIDTH / piece.front.area.sqrt()), piece.front.centre);
        let in_units =
            |point: &Point2<f64>| Planar::new((point.x - centre.x) as f32, (point.y - centre.y) as f32) * scale;
        let finished: Vec<Vec<_>> =
            piece.finished_edges.iter().map(|line| line.iter().map(in_units).collect()).collect();
        let piece_from_face = Pose::translation(centre.x * pixel, centre.y * pixel, 0.0);
        let front = Side { face: Face::new(&piece.front, scale, &finished), piece_from_face };
        let back = piece.back.as_ref().map(|view| {
            let scale = scale * (piece.front.area / view.area).sqrt();
            let turn = if view.is_mirrored { Planar::ONE } else { turn_onto(&front.face, view, scale) };
            let on_back = |line: &Vec<Planar>| line.iter().map(|point| -point.conj() * turn.conj()).collect();
            let turned_over = Pose::rotation(Vector3::y() * PI) * Motion { turn, shift: Planar::ZERO }.pose(unit);
            let face = Face::new(view, scale, &finished.iter().map(on_back).collect::<Vec<_>>());
            Side { face, piece_from_face: piece_from_face * turned_over }
        });
        Self { front, back }
    }

    pub fn showing(&self, back: bool) -> &Side {
        self.back.as_ref().filter(|_| back).unwrap_or(&self.front)
    }
}

/// The turn about its centre that lays a back's outline on the front's mirror image.
fn turn_onto(front: &Face, back: &View, scale: f32) -> Planar {
    let misfit = |turn: Planar| {
        let places = back.outline.iter().step_by(8).map(|point| -(point * turn * scale).conj());
        places.map(|place| front.rim.distance(place).abs()).sum::<f32>()
    };
    let turns = (0..TURNS).map(|step| Planar::cis(std::f32::consts::TAU * step as f32 / TURNS as f32));
    turns
        .map(|turn| (misfit(turn), turn))
        .min_by(|one, other| one.0.total_cmp(&other.0))
        .map_or(Planar::ONE, |best| best.1)
}

impl Pairing {
    /// The pieces as they lie, or with one turned over. `None` if neither may be.
    pub fn of(all: &[Sides], a: usize, b: usize, is_one_over: bool) -> Option<Self> {
        let backs = match (is_one_over, &all[a].back, &all[b].back) {
            (false, ..) => [false, false],
            (true, _, Some(_)) => [false, true],
            (true, Some(_), None) => [true, false],
            (true, None, None) => return None,
        };
        Some(Self { pieces: [a, b], backs })
    }

    pub fn both_ways(all: &[Sides], a: usize, b: usize) -> impl Iterator<Item = Self> {
        [false, true].map(|is_one_over| Self::of(all, a.min(b), a.max(b), is_one_over)).into_iter().flatten()
    }

    pub fn sides(self, all: &[Sides]) -> [&Side; 2] {
        [0, 1].map(|at| all[self.pieces[at]].showing(self.backs[at]))
    }

    pub fn is_one_over(self) -> bool {
        self.backs[0] != self.backs[1]
    }
}
