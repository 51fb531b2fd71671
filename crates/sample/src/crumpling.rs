//! The relief of a piece. The cloth was creased before it was torn, so folds and creases run on across the tears.

use std::f64::consts::PI;

use nalgebra::{Point2, Point3, Rotation2, Vector2, vector};

use crate::Piece;
use crate::noise::cell_of;
use crate::tearing::STEPS;

pub struct Crumpling<'a> {
    piece: &'a Piece,
    /// The deep folds all run along y of this frame, and so stretch nothing.
    folds_from_cloth: Rotation2<f64>,
    /// Run and rise at each step across them. The piece's middle is half way.
    section: Vec<Vector2<f64>>,
}

impl<'a> Crumpling<'a> {
    pub fn of(piece: &'a Piece) -> Self {
        let (noise, piece_m) = (piece.whole.noise.branch(20), piece.whole.piece_m);
        let folds_from_cloth = Rotation2::new(PI * noise.at_node(0, 1));
        let reach = piece.outline.iter().map(|place| (place - piece.middle).norm()).fold(0.0, f64::max) / piece_m;
        let (steps, middle) = (((1.2 * reach + 0.1) * STEPS) as i32, (folds_from_cloth * piece.middle).x / piece_m);
        // Each piece has curled a little since.
        let curl = 0.25 * piece.ageing.noise.at_node(0, 1) / reach;
        let mut end = Vector2::zeros();
        let step = |step: i32| {
            let offset = f64::from(step) / STEPS;
            let along = middle + offset;
            let slope = 0.4 * (11.0 * along + 2.0 * noise.along(along / 0.6)).sin() + 0.3 * noise.along(along / 0.11);
            let (sin, cos) = (slope + curl * offset).sin_cos();
            end += vector![cos, sin] * (piece_m / STEPS);
            end
        };
        let section: Vec<_> = (-steps..=steps).map(step).collect();
        Self { piece, folds_from_cloth, section: section.iter().map(|at| at - section[steps as usize]).collect() }
    }

    /// From a place on the flat piece to one about the piece's middle, in the cloth's axes, with z out of the front.
    pub fn at(&self, rigid: &Point2<f64>) -> Point3<f64> {
        let (cloth, local) = (&self.piece.whole, self.folds_from_cloth * (rigid - self.piece.middle));
        let (step, share) = cell_of(local.x / cloth.piece_m * STEPS + (self.section.len() / 2) as f64);
        let section = |step: i64| self.section[step.clamp(0, self.section.len() as i64 - 1) as usize];
        let folded = section(step).lerp(&section(step + 1), share);
        let flat = self.folds_from_cloth.inverse() * vector![folded.x, local.y];

        let (place, noise) = (self.piece.unstretched(rigid), cloth.noise.branch(21));
        let crease = (1.0 - noise.ragged(&place, 0.6 * cloth.piece_m).abs() / 0.1).max(0.0).powi(2);
        let cockle = noise.at(&place, 0.14 * cloth.piece_m);
        Point3::new(flat.x, flat.y, folded.y + cloth.piece_m * (0.006 * crease + 0.007 * cockle))
    }
}
