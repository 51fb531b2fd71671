//! Places fragments on a whole shape, such as a similar vessel or a mannequin, by their original surface.

use std::cmp::Reverse;

use nalgebra::Point3;
use rayon::prelude::*;
use selvedge_align::{AlignError, Registration, Start, register};
use selvedge_geometry::{Mesh, PointTree, Progress, spread};

use super::SolidError;
use super::body::Body;
use super::piece::Piece;
use super::surfaces::{Links, brokenness};
use super::surfel::Surfel;
use crate::Pose;

/// A sherd has an inner face and an outer one, and either may be the one that the reference shows.
const FACES_TRIED: usize = 2;
/// A smaller face, in coarse surfels, would fit anywhere.
const SMALLEST_FACE: usize = 25;
/// The original surface is worn within this distance of a break.
const WORN_MARGIN: f32 = 1.5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placing {
    /// Takes the fragment's scan to the reference's coordinates.
    pub pose: Pose,
    /// False where the fragment could slide, as round a thrown pot, or fits elsewhere nearly as well.
    pub confident: bool,
    /// Between the original surface and the reference, in the scans' units.
    pub rmse: f64,
    /// The share of that surface that lies on the reference.
    pub overlap: f64,
    pub normal_coherence: f64,
}

/// Sets each piece with its original surface flush with the reference's, facing the same way. `None` for a piece that
/// has no such surface or fits nowhere. Each is placed by itself, and all scans must share a unit.
pub fn place_on(pieces: &[Piece], reference: &Mesh, progress: &Progress) -> Result<Vec<Option<Placing>>, SolidError> {
    let whole = Piece::describe(reference)?;
    let tree = PointTree::new(&whole.surfels.iter().map(|surfel| surfel.place).collect::<Vec<_>>());
    let target = Target { reference, whole: &whole, tree: tree.ok_or(SolidError::NoSurface)? };
    let mut placings = Vec::with_capacity(pieces.len());
    for batch in pieces.chunks(8) {
        progress.report("Placing on the reference", placings.len() as f32 / pieces.len() as f32)?;
        placings.extend(batch.par_iter().map(|piece| target.place(piece)).collect::<Result<Vec<_>, _>>()?);
    }
    Ok(placings)
}

struct Target<'a> {
    reference: &'a Mesh,
    whole: &'a Piece,
    /// Of the whole's surfels.
    tree: PointTree,
}

impl Target<'_> {
    fn place(&self, piece: &Piece) -> Result<Option<Placing>, SolidError> {
        let (body, mut found) = (Body::alone(piece), Vec::new());
        for face in original_faces(&body) {
            let points: Vec<Point3<f64>> = face.iter().map(|surfel| body.in_scan(&surfel.place)).collect();
            match register(
                &Mesh::from_points(&points, Vec::new()),
                self.reference,
                Start::Anywhere,
                &Progress::default(),
            ) {
                Ok(fit) if fit.overlap > 0.0 && self.faces_alike(&body, &face, &fit.pose) => found.push(fit),
                Err(AlignError::SizesDiffer(ratio)) => return Err(SolidError::SizesDiffer(ratio)),
                _ => {}
            }
        }
        let merit = |fit: &Registration| f64::from(fit.confident) + fit.overlap / (1.0 + fit.rmse / (0.2 * body.unit));
        Ok(found.into_iter().max_by(|a, b| merit(a).total_cmp(&merit(b))).map(|fit| {
            let Registration { pose, confident, rmse, overlap, normal_coherence, .. } = fit;
            Placing { pose, confident, rmse, overlap, normal_coherence }
        }))
    }

    /// Registration takes no heed of which side is outside, and so may lay an inner face on an outer one.
    fn faces_alike(&self, body: &Body, face: &[&Surfel], pose: &Pose) -> bool {
        let into_whole = self.whole.scan_from_frame.inverse() * pose;
        let agreement = |surfel: &Surfel| {
            let place = (into_whole * body.in_scan(&surfel.place) / self.whole.size).cast();
            let normal = into_whole * (body.turn_into_scan() * surfel.normal.cast());
            self.whole.surfels[self.tree.nearest(&place).index as usize].normal.cast().dot(&normal)
        };
        spread(face.len(), 100).map(|index| agreement(face[index])).sum::<f64>() > 0.0
    }
}

/// The fine surfels of the largest connected stretches of original surface.
fn original_faces(body: &Body) -> Vec<Vec<&Surfel>> {
    let links = Links::of(body);
    let mut is_open: Vec<bool> = brokenness(body, &links).iter().map(|&broken| broken < 0.5).collect();
    let mut faces: Vec<Vec<u32>> = Vec::new();
    for seed in 0..is_open.len() as u32 {
        let mut take = |&index: &u32| std::mem::take(&mut is_open[index as usize]);
        let (mut face, mut next) = (Vec::from_iter(Some(seed).filter(&mut take)), 0);
        while let Some(&index) = face.get(next) {
            face.extend(links.0[index as usize].iter().copied().filter(&mut take));
            next += 1;
        }
        faces.extend(Some(face).filter(|face| face.len() >= SMALLEST_FACE));
    }
    faces.sort_by_key(|face| Reverse(face.len()));
    let fine_of = |face: &Vec<u32>| {
        let mut is_in = vec![false; links.0.len()];
        face.iter().for_each(|&index| is_in[index as usize] = body.margins[index as usize] > WORN_MARGIN);
        let is_kept = |surfel: &&Surfel| body.coarse.table.nearest(&surfel.place).is_some_and(|index| is_in[index]);
        body.fine.surfels.iter().filter(is_kept).collect()
    };
    faces.iter().take(FACES_TRIED).map(fine_of).collect()
}
