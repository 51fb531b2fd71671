//! Makes a piece of the lines that were found to belong to it.

use std::f64::consts::PI;

use nalgebra::Point2;
use selvedge_pattern::{Curve, Edge, FoldLine, Ids, Piece, Slit};

use super::corners::from_corner_to_corner;
use super::nest::Found;
use super::{JOIN_M, Region, Role, Stroke, span};

pub(super) fn build(ids: &mut Ids, name: &str, found: Found) -> Piece {
    let ends = |stroke: &Stroke| [stroke.start(), stroke.end()];
    let stating = found.others.iter().filter(|stroke| matches!(stroke.role, Role::Corner | Role::Mirror));
    let corners: Vec<_> = stating.flat_map(ends).collect();
    let id = ids.piece();
    let mut edges_of = |Region { stroke, .. }: &Region| -> Vec<Edge> {
        let edges = from_corner_to_corner(&stroke.edges, &corners, stroke.is_closed());
        edges.into_iter().map(|edge| Edge { id: ids.edge(), ..edge }).collect()
    };
    let mut piece = Piece::new(id, name, edges_of(&found.outline));
    piece.holes = found.holes.iter().map(edges_of).collect();
    piece.marks.extend(found.cutting_line.map(|line| line.stroke.points()));

    // An arrow's shaft is longer than its barbs.
    let arrows = found.others.iter().filter(|stroke| stroke.role == Role::Grain).flat_map(|stroke| &stroke.edges);
    if let Some(shaft) = arrows.map(|edge| edge.end - edge.start).max_by(|a, b| a.norm().total_cmp(&b.norm())) {
        piece.grain = shaft.y.atan2(shaft.x).rem_euclid(2.0 * PI);
    }
    for stroke in found.others {
        match stroke.role {
            Role::Grain | Role::Corner => {}
            Role::Cut if !stroke.is_dot() && !stroke.is_closed() => {
                let mut line = Edge { id: ids.edge(), ..stroke.as_one_edge() };
                (line.start, line.end) = (snapped(&piece, line.start), snapped(&piece, line.end));
                piece.slits.push(Slit { line, right_lip: ids.edge() });
            }
            Role::Mirror | Role::Fold if stroke.chord().norm() > JOIN_M => {
                let along = |edge: &&Edge| edge.curve == Curve::Straight && lies_along(&stroke, [edge.start, edge.end]);
                let edge = piece.outline.iter().filter(along).max_by(|a, b| a.length().total_cmp(&b.length()));
                match edge.filter(|_| stroke.role == Role::Mirror && piece.on_fold.is_none()) {
                    Some(edge) => piece.on_fold = Some(edge.id),
                    None => piece.folds.push(FoldLine { start: stroke.start(), end: stroke.end() }),
                }
            }
            _ if stroke.is_dot() => piece.marks.push(vec![stroke.start()]),
            _ => piece.marks.push(stroke.points()),
        }
    }
    piece
}

/// A half piece may leave its outline open along its mirror line.
pub(super) fn closed_by_mirror(mut stroke: Stroke, mirrors: &[Stroke]) -> Stroke {
    let ends = [stroke.end(), stroke.start()];
    let is_half = matches!(stroke.role, Role::Outline | Role::Sew) && stroke.chord().norm() > JOIN_M;
    if is_half && mirrors.iter().any(|mirror| lies_along(mirror, ends)) {
        stroke.edges.push(span(ends[0], ends[1], Curve::Straight));
    }
    stroke
}

/// Whether the points are on the endless line through a stroke's ends.
fn lies_along(line: &Stroke, points: [Point2<f64>; 2]) -> bool {
    points.iter().all(|point| line.chord().normalize().perp(&(point - line.start())).abs() < 2.0 * JOIN_M)
}

/// The end of a slit, moved on to the edge that it all but touches.
fn snapped(piece: &Piece, end: Point2<f64>) -> Point2<f64> {
    let feet = piece.edges().map(|(_, edge)| edge.track()).map(|track| track.at(track.nearest(&end).0));
    let distance = |foot: &Point2<f64>| (foot - end).norm();
    feet.filter(|foot| distance(foot) <= JOIN_M).min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(end)
}
