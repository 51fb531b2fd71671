use std::f64::consts::FRAC_PI_2;

use nalgebra::{Point2, Vector2};
use selvedge_geometry::polygon::{encloses, signed_area};

use crate::edge::polygon_of;
use crate::{Curve, Edge, EdgeId, Evidence, Ids, PieceId, Place};

/// One piece of cloth. A dart is a notch in the outline, or a hole, whose two edges are sewn to each other.
#[derive(Clone, Debug, PartialEq)]
pub struct Piece {
    pub id: PieceId,
    pub name: String,
    /// The sewing line, either way round. Each edge starts where the one before it ends.
    pub outline: Vec<Edge>,
    /// Closed like the outline, and inside it.
    pub holes: Vec<Vec<Edge>>,
    pub slits: Vec<Slit>,
    /// The way the warp runs, anticlockwise from the x axis.
    pub grain: f64,
    pub folds: Vec<FoldLine>,
    /// For a half cut on the fold: the straight edge of the outline about which it opens out.
    pub on_fold: Option<EdgeId>,
    /// Drawn on the piece and not cut: notches, drill marks (one point) and guide lines.
    pub marks: Vec<Vec<Point2<f64>>>,
    /// Where pieces overlap, the higher layer lies further from the body.
    pub layer: i32,
    /// `None` takes the pattern's fabric.
    pub fabric: Option<String>,
    pub place: Place,
    pub evidence: Evidence,
    /// What is added to its coordinates to lay it on the editor's sheet. `None` leaves that to the editor.
    pub on_sheet: Option<Vector2<f64>>,
}

/// A cut that takes no cloth away. One end may lie on the outline, on a hole or on an earlier slit.
///
/// Each lip is an edge that can be sewn, and both run from the line's start to its end.
#[derive(Clone, Debug, PartialEq)]
pub struct Slit {
    /// Its id is that of the lip on the left, looking from the start to the end.
    pub line: Edge,
    pub right_lip: EdgeId,
}

/// Where the cloth is folded in wear or in storage, as at the shoulder of a tunic. It is drawn, and does not crease.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FoldLine {
    pub start: Point2<f64>,
    pub end: Point2<f64>,
}

impl Piece {
    /// A plain piece with its warp along y and no place.
    pub fn new(id: PieceId, name: &str, outline: Vec<Edge>) -> Self {
        Self {
            id,
            name: name.to_owned(),
            outline,
            holes: Vec::new(),
            slits: Vec::new(),
            grain: FRAC_PI_2,
            folds: Vec::new(),
            on_fold: None,
            marks: Vec::new(),
            layer: 0,
            fabric: None,
            place: Place::None,
            evidence: Evidence::default(),
            on_sheet: None,
        }
    }

    /// Edge `k` runs straight from corner `k` to the next.
    pub fn polygon(ids: &mut Ids, name: &str, corners: &[[f64; 2]]) -> Self {
        let id = ids.piece();
        let ends = corners.iter().zip(corners.iter().cycle().skip(1));
        Self::new(id, name, ends.map(|(&a, &b)| Edge::new(ids.edge(), a.into(), b.into(), Curve::Straight)).collect())
    }

    /// Every edge that can be sewn, with its line: the outline's, the holes' and both lips of each slit.
    pub fn edges(&self) -> impl Iterator<Item = (EdgeId, &Edge)> {
        let closed = self.rims().map(|edge| (edge.id, edge));
        closed.chain(self.slits.iter().flat_map(|slit| [(slit.line.id, &slit.line), (slit.right_lip, &slit.line)]))
    }

    /// The outline in short straight steps. The first point is not repeated.
    pub fn outline_points(&self) -> Vec<Point2<f64>> {
        polygon_of(&self.outline)
    }

    /// As drawn, less its holes: a half on the fold is not doubled.
    pub fn area(&self) -> f64 {
        let area = |edges: &Vec<Edge>| signed_area(&polygon_of(edges)).abs();
        area(&self.outline) - self.holes.iter().map(area).sum::<f64>()
    }

    /// The lowest and highest corners of the box round the outline.
    pub fn bounds(&self) -> [Point2<f64>; 2] {
        Edge::bounds_of(&self.outline)
    }

    /// Whether there is cloth at `point`.
    pub fn covers(&self, point: &Point2<f64>) -> bool {
        encloses(&self.outline_points(), point) && !self.holes.iter().any(|hole| encloses(&polygon_of(hole), point))
    }
}
