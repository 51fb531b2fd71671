//! What may be wrong with a garment as it hangs.

use super::fitting::Fitting;
use super::maps::face_strain;
use crate::DrapeError;
use crate::crossings::CrossingTest;
use crate::lanes::Vector;

/// Woven cloth tears at about this strain. A few stray faces do not count, and this share of a piece does.
const TEARING_STRAIN: f32 = 0.2;
const TEARING_SHARE: f32 = 0.05;
const STRAY_FACES: usize = 4;

pub struct Crossings {
    /// Pairs of triangles.
    pub with_itself: Vec<[usize; 2]>,
    pub with_body: Vec<usize>,
}

impl Crossings {
    pub fn is_empty(&self) -> bool {
        self.with_itself.is_empty() && self.with_body.is_empty()
    }
}

impl Fitting<'_> {
    /// Takes a position for each node.
    pub fn crossings(&self, positions: &[Vector]) -> Crossings {
        let triangles: Vec<_> =
            (0..self.garment.mesh.triangles.len()).map(|index| self.garment.nodes_of(index)).collect();
        let (test, obstacle) = (CrossingTest::new(positions, &triangles), &self.obstacle);
        let with_body = self.body.map_or_else(Vec::new, |body| test.with_body(body, |at| obstacle.is_in_body(at)));
        Crossings { with_itself: test.with_itself(), with_body }
    }

    /// Takes a position for each vertex, as do those below.
    pub fn check_held(&self, vertices: &[Vector]) -> Result<(), DrapeError> {
        let pieces = || self.garment.mesh.pieces.iter().zip(&self.garment.part_of);
        let mut held = vec![false; self.garment.part_of.len()];
        for (piece, &part) in pieces() {
            held[part as usize] |= vertices[piece.vertices.clone()].iter().any(|at| at.y > self.lowest_hold);
        }
        let fallen = pieces().find(|(_, part)| !held[**part as usize]);
        fallen.map_or(Ok(()), |(piece, _)| Err(DrapeError::FallsOff(piece.name.clone())))
    }

    /// The piece that is most stretched, and the strain of its tightest part.
    pub fn tightest(&self, vertices: &[Vector]) -> (usize, f32) {
        let strain_of = |piece: usize| {
            let mut strains: Vec<_> = self.garment.faces(piece).map(|face| face_strain(&face, vertices)).collect();
            let rank = ((TEARING_SHARE * strains.len() as f32) as usize + STRAY_FACES).min(strains.len() - 1);
            (piece, *strains.select_nth_unstable_by(rank, |a, b| b.total_cmp(a)).1)
        };
        (0..self.garment.mesh.pieces.len()).map(strain_of).max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default()
    }

    pub fn check_fit(&self, vertices: &[Vector]) -> Result<(), DrapeError> {
        let (piece, strain) = self.tightest(vertices);
        if strain <= TEARING_STRAIN {
            return Ok(());
        }
        Err(DrapeError::TooSmall {
            piece: self.garment.mesh.pieces[piece].name.clone(),
            percent: 100.0 * f64::from(strain),
        })
    }
}
