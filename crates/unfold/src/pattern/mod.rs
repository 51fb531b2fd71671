//! Makes a pattern of flat pieces: tidy edges, the cuts as seams, and each piece placed as it lay.

mod part;
mod place;
mod tidy;

use std::f64::consts::FRAC_PI_2;

use nalgebra::{Matrix2, Matrix3, Point2, Rotation2, Vector2};
use rayon::prelude::*;
use selvedge_geometry::extremes;
use selvedge_geometry::polygon::{girth, needed_between_ends, signed_area};
use selvedge_pattern::{Curve, Edge, Level, Pattern, Piece, PieceId, Stretch};

use self::tidy::Run;
use crate::{Cut, Lie, Lip};

/// Edges are worked on in steps of this length, or of this share of a small piece's girth.
const STEP: (f64, f64) = (0.004, 0.004);
/// Bounds the work on a piece that is very ragged, or in a mistaken unit.
const MOST_STEPS: f64 = 5000.0;
/// In steps: the room between the lips of a slit, and how far a finished edge may stray.
const GAP: f64 = 0.4;
const TOLERANCE: f64 = 0.1;
/// A piece with less than this share of the whole area is a crumb, and is left out.
const CRUMB_SHARE: f64 = 0.001;
/// A hole or a seam shorter than this is finer than a drape's mesh.
const LEAST_HOLE_M: f64 = 0.06;
const LEAST_SEAM_M: f64 = 0.01;
const BETWEEN_PIECES_M: f64 = 0.05;

/// A flat piece, in the flattening's coordinates.
#[derive(Clone, Debug, PartialEq)]
pub struct Panel {
    pub outlines: Vec<Vec<Point2<f64>>>,
    pub lie: Lie,
    /// The way the warp runs, anticlockwise from the x axis. Where it is not known it is taken to run upwards.
    pub warp: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Drafting {
    pub metres_per_unit: f64,
    /// What the pieces on the trunk hang from.
    pub level: Level,
    /// The shares of their length that warp and weft have lost, and are given back.
    pub shrinkage: [f64; 2],
}

pub struct Drafted {
    pub pattern: Pattern,
    /// For each of the pattern's pieces: the index of its panel, and the matrix from the flattening to the piece.
    pub sources: Vec<(usize, Matrix3<f64>)>,
    /// For each of the pattern's seams, the drawn line that it follows.
    pub lines: Vec<Option<usize>>,
    /// Too small for a pattern.
    pub crumbs_left_out: usize,
    pub holes_closed: usize,
}

/// The lips of `cuts` must lie on the panels' outlines.
pub fn draft(name: &str, panels: &[Panel], cuts: &[Cut], drafting: &Drafting) -> Drafted {
    let areas: Vec<f64> =
        panels.iter().map(|panel| panel.outlines.iter().map(|ring| signed_area(ring)).sum()).collect();
    let least = CRUMB_SHARE * areas.iter().sum::<f64>();
    let is_kept = |piece: usize, outline: usize| {
        let ring = &panels[piece].outlines[outline];
        let is_large = outline == 0 || girth(ring) * drafting.metres_per_unit > LEAST_HOLE_M;
        ring.len() >= 3 && is_large && areas[piece] > least
    };
    let is_sewn = |lip: &Lip| {
        let ring = &panels[lip.piece].outlines[lip.outline];
        let span = tidy::length((lip.start..=lip.start + lip.steps).map(|at| ring[at % ring.len()]));
        is_kept(lip.piece, lip.outline) && span * drafting.metres_per_unit > LEAST_SEAM_M
    };
    let cuts: Vec<_> = cuts.iter().filter(|cut| cut.lips.iter().all(is_sewn)).copied().collect();
    let kept: Vec<_> = (0..panels.len()).filter(|&at| !panels[at].outlines.is_empty() && is_kept(at, 0)).collect();
    let shape = |&piece: &usize| {
        let rings: Vec<_> = (0..panels[piece].outlines.len()).filter(|&outline| is_kept(piece, outline)).collect();
        Shape::of(piece, &panels[piece], &rings, &cuts, drafting)
    };
    let mut shapes: Vec<_> = kept.par_iter().map(shape).collect();

    let (mut pattern, mut left) = (Pattern::new(name), 0.0);
    for shape in &mut shapes {
        let piece = shape.set_down(&mut pattern, &mut left);
        pattern.pieces.push(piece);
    }
    let index_of = |lip: &Lip| kept.partition_point(|&piece| piece < lip.piece);
    for Cut { lips, .. } in &cuts {
        let [one, other] =
            lips.map(|lip| shapes[index_of(&lip)].edges_of(&lip, &panels[lip.piece], &pattern.pieces[index_of(&lip)]));
        let against: Vec<_> = other.into_iter().rev().map(Stretch::against).collect();
        pattern.sew(one.into_iter().map(Stretch::along).collect::<Vec<_>>(), against);
    }
    let joins: Vec<_> = cuts.iter().map(|cut| cut.lips.each_ref().map(index_of)).collect();
    let sources: Vec<_> = shapes.iter().map(|shape| (shape.panel, shape.piece_from_flat)).collect();
    place::place(&mut pattern, panels, &sources, &joins, drafting);
    Drafted {
        pattern,
        sources,
        lines: cuts.iter().map(|cut| cut.line).collect(),
        crumbs_left_out: panels.len() - kept.len(),
        holes_closed: shapes.iter().map(|shape| panels[shape.panel].outlines.len() - shape.rings.len()).sum(),
    }
}

/// A panel upright, in metres, with its outlines tidied.
struct Shape {
    panel: usize,
    piece_from_flat: Matrix3<f64>,
    grain: f64,
    /// Each with its index among the panel's outlines.
    rings: Vec<(usize, Vec<Run>)>,
    step: f64,
}

impl Shape {
    fn of(index: usize, panel: &Panel, outlines: &[usize], cuts: &[Cut], drafting: &Drafting) -> Self {
        let turn = FRAC_PI_2 - panel.lie.up;
        let grain = panel.warp.map_or(FRAC_PI_2, |warp| warp + turn);
        let regained = Matrix2::from_diagonal(&drafting.shrinkage.map(|lost| 1.0 / (1.0 - lost)).into());
        let linear = Rotation2::new(grain).matrix()
            * regained
            * Rotation2::new(turn - grain).matrix()
            * drafting.metres_per_unit;
        let upright = |outline: usize| panel.outlines[outline].iter().map(|point| linear * point).collect::<Vec<_>>();
        let girths: Vec<_> = outlines.iter().map(|&outline| girth(&upright(outline))).collect();
        let step = STEP.0.min(STEP.1 * girths[0]).max(girths.iter().sum::<f64>() / MOST_STEPS);
        let tidied = |&outline: &usize| {
            let (ring, lips) = (upright(outline), cuts.iter().flat_map(|cut| cut.lips.map(|lip| (lip, cut.line))));
            let lips: Vec<_> = lips.filter(|(lip, _)| (lip.piece, lip.outline) == (index, outline)).collect();
            let breaks: Vec<_> =
                lips.iter().flat_map(|(lip, _)| [lip.start, (lip.start + lip.steps) % ring.len()]).collect();
            let is_own_cut = |at: usize| {
                lips.iter().any(|(lip, line)| line.is_none() && (at + ring.len() - lip.start) % ring.len() < lip.steps)
            };
            (outline, tidy::runs(&ring, &breaks, is_own_cut, step))
        };
        let mut rings: Vec<_> = outlines.iter().map(tidied).collect();
        let whole = |(_, runs): &(usize, Vec<Run>)| runs.iter().flat_map(|run| run.points.iter().copied()).collect();
        let mut parted: Vec<Vec<_>> = rings.iter().map(whole).collect();
        part::part_lips(&mut parted, GAP * step);
        let points = rings.iter_mut().flat_map(|(_, runs)| runs).flat_map(|run| &mut run.points);
        points.zip(parted.concat()).for_each(|(point, parted)| *point = parted);
        Self { panel: index, piece_from_flat: linear.to_homogeneous(), grain, rings, step }
    }

    /// With its top at y = 0 and its left at `left`, which is then moved past it.
    fn set_down(&mut self, pattern: &mut Pattern, left: &mut f64) -> Piece {
        let outer = self.rings[0].1.iter().flat_map(|run| &run.points);
        let [low, high] = extremes(outer.copied()).unwrap_or_default();
        let shift = Vector2::new(*left - low.x, -high.y);
        self.piece_from_flat.append_translation_mut(&shift);
        *left += high.x - low.x + BETWEEN_PIECES_M;
        let id: PieceId = pattern.ids.piece();
        let mut rings = self.rings.iter().map(|(_, runs)| {
            let edge = |(at, run): (usize, &Run)| {
                let end = runs[(at + 1) % runs.len()].points[0];
                let line: Vec<_> = run.points.iter().chain([&end]).map(|point| point + shift).collect();
                let between = needed_between_ends(&line, TOLERANCE * self.step);
                let curve = if between.is_empty() { Curve::Straight } else { Curve::Through(between) };
                Edge::new(pattern.ids.edge(), line[0], end + shift, curve)
            };
            runs.iter().enumerate().map(edge).collect::<Vec<_>>()
        });
        let outline = rings.next().unwrap_or_default();
        Piece { holes: rings.collect(), grain: self.grain, ..Piece::new(id, "", outline) }
    }

    /// Those that make up a lip, in its order.
    fn edges_of(&self, lip: &Lip, panel: &Panel, piece: &Piece) -> Vec<selvedge_pattern::EdgeId> {
        let count = panel.outlines[lip.outline].len();
        let rings = self.rings.iter().zip(std::iter::once(&piece.outline).chain(&piece.holes));
        let edges = rings
            .filter(|((outline, _), _)| *outline == lip.outline)
            .flat_map(|((_, runs), edges)| runs.iter().zip(edges));
        let mut along: Vec<_> = edges.map(|(run, edge)| ((run.start + count - lip.start) % count, edge.id)).collect();
        along.sort_unstable();
        along.into_iter().take_while(|&(steps, _)| steps < lip.steps).map(|(_, id)| id).collect()
    }
}
