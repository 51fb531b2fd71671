//! One garment on one body, and whoever is watching.

use nalgebra::Point3;
use selvedge_geometry::{Mesh, Progress};
use selvedge_pattern::Tie;

use super::garment::Garment;
use super::maps;
use super::settle::Settled;
use super::wearer::Wearer;
use super::{DrapeOptions, Frame};
use crate::lanes::Vector;
use crate::{Drape, DrapeError, DrapedPiece, Obstacle};

const FALLEN_BELOW_M: f32 = 0.05;
/// The share of the work that is done when settling begins.
pub const PUTTING_ON: f32 = 0.25;

pub struct Fitting<'a> {
    pub garment: Garment<'a>,
    pub wearer: &'a Wearer<'a>,
    /// The wearer as it stands at present.
    pub body: Option<&'a Mesh>,
    pub obstacle: Obstacle,
    pub floor: Option<f64>,
    /// Cloth that is wholly below this height has fallen off.
    pub lowest_hold: f32,
    pub progress: &'a Progress,
    /// This fitting's share of the whole work, which is less than all where a finer one follows.
    pub portion: f32,
    pub on_frame: &'a mut dyn FnMut(Frame),
}

fn points_of(positions: &[Vector]) -> Vec<Point3<f32>> {
    positions.iter().map(|&position| position.into()).collect()
}

impl<'a> Fitting<'a> {
    pub fn new(
        garment: Garment<'a>,
        wearer: &'a Wearer<'a>,
        options: &DrapeOptions,
        progress: &'a Progress,
        on_frame: &'a mut dyn FnMut(Frame),
    ) -> Result<Self, DrapeError> {
        if options.floor_m.is_some_and(|height| !height.is_finite()) {
            return Err(DrapeError::Floor);
        }
        let pins =
            garment.mesh.pins.iter().filter_map(|pin| if let Tie::Point(at) = pin.to { Some(at.y) } else { None });
        let holds = pins.chain(options.floor_m).chain(wearer.shown().and_then(Mesh::bounds).map(|bounds| bounds.min.y));
        let lowest_hold = holds.reduce(f64::min).ok_or(DrapeError::Unsupported)? as f32 - FALLEN_BELOW_M;
        let (obstacle, floor) = (Obstacle::default(), options.floor_m);
        Ok(Self { garment, wearer, body: None, obstacle, floor, lowest_hold, progress, portion: 1.0, on_frame })
    }

    /// Makes this the body that the cloth meets.
    pub fn stand(&mut self, body: Option<&'a Mesh>) -> Result<(), DrapeError> {
        (self.body, self.obstacle) = (body, Obstacle::new(body, self.floor)?);
        Ok(())
    }

    /// Takes a position for each vertex.
    pub fn show(&mut self, stage: &'static str, share: f32, positions: &[Vector]) -> Result<(), DrapeError> {
        self.show_on(self.body, stage, share, positions)
    }

    pub fn show_on(
        &mut self,
        body: Option<&Mesh>,
        stage: &'static str,
        share: f32,
        positions: &[Vector],
    ) -> Result<(), DrapeError> {
        (self.on_frame)(Frame { stage, body, mesh: self.garment.mesh, positions: &points_of(positions) });
        Ok(self.progress.report(stage, self.portion * share)?)
    }

    /// The drape, unless it is tangled.
    pub fn finish(&self, start: &[Vector], settled: Settled) -> Result<Drape, DrapeError> {
        let (mesh, positions) = (self.garment.mesh, self.garment.unwelded(&settled.positions));
        let pieces = mesh.pieces.iter().map(|piece| DrapedPiece {
            id: piece.id,
            name: piece.name.clone(),
            vertices: piece.vertices.clone(),
            triangles: piece.triangles.clone(),
        });
        let drape = Drape {
            edge_m: mesh.edge_m,
            pieces: pieces.collect(),
            triangles: mesh.triangles.clone(),
            sewn: mesh.sewn().collect(),
            flat: mesh.flat.clone(),
            start: points_of(start),
            positions: points_of(&positions),
            arrangement: super::warm::digest_of_arrangement(&mesh.pieces),
            at_rest: settled.at_rest,
            self_crossings: settled.crossings.with_itself.len(),
            body_crossings: settled.crossings.with_body.len(),
            strain: maps::strain(&self.garment, &positions),
            body_distance: maps::body_distance(self.body, &positions),
        };
        let name = |triangle: usize| self.garment.name_at(mesh.triangles[triangle][0]);
        let (piece, through) = match (settled.crossings.with_body.first(), settled.crossings.with_itself.first()) {
            (Some(&triangle), _) => (name(triangle), "the body".to_owned()),
            (None, Some(&[one, other])) if name(one) == name(other) => (name(one), "itself".to_owned()),
            (None, Some(&[one, other])) => (name(one), format!("\"{}\"", name(other))),
            (None, None) => return Ok(drape),
        };
        Err(DrapeError::Tangled { piece, through, attempt: Box::new(drape) })
    }
}
