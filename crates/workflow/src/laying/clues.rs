//! What a fragment itself says of where it can lie: the way its threads run, and its finished edges.

use std::f64::consts::{FRAC_PI_2, PI};

use nalgebra::{Matrix3, Point2, Vector2};
use selvedge_project::records::MarkKind;

use super::ground::{Plot, RimStep};
use crate::table::Piece;
use crate::weave::Reading;
use crate::{Result, Work, marks, sheet};

/// In whatever frame the fragment is given in.
#[derive(Clone, Debug, Default)]
pub(super) struct Clues {
    pub threads: Vec<Threads>,
    pub edges: Vec<(MarkKind, Vec<Point2<f64>>)>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Threads {
    along: Vector2<f64>,
    /// `None` where nobody has said which system is the warp.
    is_warp: Option<bool>,
}

impl Clues {
    /// In the pixels of its flat picture. `readings` are the fragment's.
    pub fn of(work: &Work, piece: &Piece, readings: &[Reading]) -> Result<Self> {
        let reading = readings.iter().find(|reading| reading.subject == (piece.capture, None));
        let of_reading = |reading: &Reading| -> Vec<_> {
            let threads = |(index, system): (usize, &crate::weave::Counted)| {
                let (sine, cosine) = system.angle_deg.to_radians().sin_cos();
                Threads { along: Vector2::new(cosine, sine), is_warp: reading.warp.map(|warp| warp == index) }
            };
            reading.systems.iter().enumerate().map(threads).collect()
        };
        let drawn = piece.recipe.as_ref().map(|recipe| marks::seen_from(work, piece.capture, recipe)).transpose()?;
        let mut edges: Vec<_> = drawn.into_iter().flatten().map(|mark| (mark.kind, mark.points)).collect();
        let mut threads = reading.map(of_reading).unwrap_or_default();
        // A selvedge runs with the warp.
        let warps = edges.iter().filter(|(kind, _)| matches!(kind, MarkKind::Selvedge | MarkKind::Warp));
        let along = warps.filter_map(|(_, line)| Some(line.last()? - line.first()?));
        threads.extend(along.map(|along| Threads { along, is_warp: Some(true) }));
        edges.retain(|(kind, _)| matches!(kind, MarkKind::Hem | MarkKind::Selvedge | MarkKind::Seam));
        Ok(Self { threads, edges })
    }

    pub fn moved(&self, to: &Matrix3<f64>) -> Self {
        let line = |points: &[Point2<f64>]| points.iter().map(|point| to.transform_point(point)).collect();
        Self {
            threads: self
                .threads
                .iter()
                .map(|one| Threads { along: to.transform_vector(&one.along), ..*one })
                .collect(),
            edges: self.edges.iter().map(|(kind, points)| (*kind, line(points))).collect(),
        }
    }

    pub fn is_warp_known(&self) -> bool {
        self.threads.iter().any(|one| one.is_warp.is_some())
    }

    /// The least turn, anticlockwise, that brings the threads on to this grain. Where the warp is not known, either
    /// system may be it.
    pub fn turn_to(&self, grain: f64) -> Option<f64> {
        let is_warp_known = self.is_warp_known();
        let repeats = if is_warp_known { 2.0 } else { 4.0 };
        let vote = |one: &Threads| {
            let wanted = grain + if one.is_warp == Some(false) { FRAC_PI_2 } else { 0.0 };
            let (sine, cosine) = (repeats * (wanted - one.along.y.atan2(one.along.x))).sin_cos();
            Vector2::new(cosine, sine)
        };
        let voters = self.threads.iter().filter(|one| one.is_warp.is_some() == is_warp_known);
        voters.map(vote).reduce(|sum, vote| sum + vote).map(|sum| sum.y.atan2(sum.x) / repeats)
    }
}

/// The nearest place on an edge of the piece that could be this kind of mark, and the way that the edge runs there.
/// A hem is a free edge and a seam a sewn one, and a selvedge may be either.
pub(super) fn nearest_edge(plot: &Plot, kind: MarkKind, point: &Point2<f64>) -> Option<(Point2<f64>, Vector2<f64>)> {
    let suits = |step: &&RimStep| kind == MarkKind::Selvedge || step.is_sewn == (kind == MarkKind::Seam);
    let nearest = |RimStep { ends, .. }: &RimStep| (sheet::foot(ends, point), ends[1] - ends[0]);
    let places = plot.rim.iter().filter(suits).map(nearest);
    places.min_by(|a, b| (a.0 - point).norm_squared().total_cmp(&(b.0 - point).norm_squared()))
}

/// The least turn, anticlockwise, that makes one line parallel to another.
pub(super) fn turn_between(from: &Vector2<f64>, to: &Vector2<f64>) -> f64 {
    (from.perp(to).atan2(from.dot(to)) + FRAC_PI_2).rem_euclid(PI) - FRAC_PI_2
}
