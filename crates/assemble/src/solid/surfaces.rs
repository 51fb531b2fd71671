//! Which of a piece's surface is original and which is broken, for the expert to see and correct.

use nalgebra::{Point3, SVector};
use rayon::prelude::*;
use selvedge_geometry::{Field, Mesh, median};

use super::body::Body;
use super::edge::{DEPTH, Frame};
use super::nearby::Neighbours;
use super::piece::Piece;
use super::scorer::SCORERS;
use super::surfel::{Place, Surface};

/// Surfels this near, with normals within 32°, are on one face.
const LINK: (f32, f32) = (3.4, 0.85);
/// Each round spreads a value about one link further over a face.
const NEAR_ROUNDS: usize = 3;
const FAR_ROUNDS: usize = 20;

#[derive(Clone, Debug, PartialEq)]
pub struct Surfaces {
    /// At each vertex, the probability that it lies on a break and not on original surface.
    pub broken: Field,
    /// Places along the edges between the two, in the scan's coordinates.
    pub edges: Vec<Point3<f64>>,
}

/// `scan` is what the piece was described from, or any lighter copy in the same coordinates.
pub fn surfaces(piece: &Piece, scan: &Mesh) -> Surfaces {
    let body = Body::alone(piece);
    let broken = brokenness(&body, &Links::of(&body));
    let at = |place: &Place| body.coarse.table.nearest(place).map_or(f32::NAN, |index| broken[index]);
    let at_vertex = |vertex: usize| {
        let place = scan.point(vertex);
        let mark = piece.marks.iter().rfind(|mark| (mark.place - place).norm() <= mark.radius);
        mark.map_or_else(|| at(&body.in_frame(&place)), |mark| f32::from(mark.surface == Surface::Break))
    };
    let edge = |frame: &Frame| {
        let above = frame.place + frame.skin * DEPTH;
        (at(&frame.place) > at(&(above - frame.outward * 4.0)) + 0.3).then(|| body.in_scan(&above))
    };
    Surfaces {
        broken: Field::new("Break", "", (0..scan.positions.len()).into_par_iter().map(at_vertex).collect()),
        edges: body.rim.frames.iter().filter_map(edge).collect(),
    }
}

/// For each coarse surfel, its neighbours on the same face, itself among them.
pub struct Links(pub Vec<Vec<u32>>);

impl Links {
    pub fn of(body: &Body) -> Self {
        let surfels = &body.coarse.surfels;
        let neighbours = Neighbours::new(surfels.iter().map(|surfel| surfel.place), LINK.0);
        let links = |index: usize| {
            let mut links = vec![index as u32];
            neighbours.within(&surfels[index].place, LINK.0, |other, _| {
                if other != index && surfels[other].normal.dot(&surfels[index].normal) > LINK.1 {
                    links.push(other as u32);
                }
            });
            links
        };
        Self((0..surfels.len()).map(links).collect())
    }

    fn spread<const N: usize>(&self, values: Vec<SVector<f32, N>>, rounds: usize) -> Vec<SVector<f32, N>> {
        (0..rounds).fold(values, |values, _| {
            let mean = |links: &Vec<u32>| {
                links.iter().map(|&at| values[at as usize]).sum::<SVector<f32, N>>() / links.len() as f32
            };
            self.0.iter().map(mean).collect()
        })
    }
}

/// For each coarse surfel, the probability that it is a break.
pub fn brokenness(body: &Body, links: &Links) -> Vec<f32> {
    let log_odds =
        inputs(body, links).iter().map(|inputs| [SCORERS.surface.log_odds(inputs).clamp(-4.0, 4.0)].into()).collect();
    let pairs = links.spread::<1>(log_odds, 1).into_iter().zip(&body.coarse.surfels);
    let marked = |surface: Surface| f32::from(surface == Surface::Break);
    pairs.map(|(log_odds, surfel)| surfel.marked.map_or(1.0 / (1.0 + (-log_odds.x).exp()), marked)).collect()
}

/// A break is rough at every scale, bulges neither way, and has no parallel face behind it. Each of those is measured
/// near each coarse surfel and over its face, and compared with the rest of the piece.
pub fn inputs(body: &Body, links: &Links) -> Vec<Vec<f32>> {
    let level = &body.coarse;
    let own = |index: usize| {
        let (surfel, links) = (&level.surfels[index], &links.0[index]);
        let others = links.iter().map(|&other| &level.surfels[other as usize]);
        let bulge: f32 = others.map(|other| (other.normal - surfel.normal).dot(&(other.place - surfel.place))).sum();
        let fine = body.fine.table.nearest(&surfel.place).map_or(0.0, |at| body.fine.bumps[at].norm());
        SVector::from([
            (fine + 0.01).ln(),
            (level.bumps[index].norm() + 0.01).ln(),
            (bulge / links.len() as f32).clamp(-0.3, 0.3),
            f32::from(body.wall.is_wall[index]),
            f32::from(body.wall.thicknesses[index].is_some()),
            body.margins[index],
            surfel.place.coords.normalize().dot(&surfel.normal).max(-1.0),
            surfel.place.coords.norm() / body.radius,
        ])
    };
    let near = links.spread((0..level.surfels.len()).map(own).collect(), NEAR_ROUNDS);
    let far = links.spread(near.clone(), FAR_ROUNDS);
    let usual = [0, 1, 2].map(|measure| median(&mut near.iter().map(|values| values[measure]).collect::<Vec<_>>()));
    let all = |index: usize| {
        let here = [f32::from(body.wall.is_wall[index]), body.margins[index], body.wall.share, body.roundness];
        near[index].iter().chain(&far[index]).chain(&usual).chain(&here).copied().collect()
    };
    (0..level.surfels.len()).map(all).collect()
}
