//! Moving corners and edges, bending edges, and setting lengths.

use nalgebra::{Point2, Vector2};

use super::{EditError, Edited, is_at};
use crate::check::TOUCH_M;
use crate::{Curve, Edge, EdgeId, Pattern, Piece, PieceId, Pin};

/// Edges count as square to one another while the cosine between them is less than this.
const SQUARE: f64 = 0.02;
/// A traced line with more points than this is bent as a whole.
const MOST_HANDLES: usize = 24;

/// One end of an edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Corner {
    pub edge: EdgeId,
    pub is_end: bool,
}

impl Corner {
    pub fn start_of(edge: EdgeId) -> Self {
        Self { edge, is_end: false }
    }

    pub fn on(self, edge: &Edge) -> Point2<f64> {
        if self.is_end { edge.end } else { edge.start }
    }
}

impl Edge {
    /// The points by which it is bent: a Bézier curve's two controls, a traced line's points, or else its middle.
    pub fn handles(&self) -> Vec<Point2<f64>> {
        match &self.curve {
            Curve::Cubic(first, second) => vec![*first, *second],
            Curve::Quadratic(control) => vec![nalgebra::center(&nalgebra::center(&self.start, &self.end), control)],
            Curve::Through(points) if (1..=MOST_HANDLES).contains(&points.len()) => points.clone(),
            _ => vec![self.track().at(0.5)],
        }
    }

    /// A curve with two controls that passes through the middle of this one.
    pub fn as_cubic(&self) -> Curve {
        let [start, end] = [self.start, self.end];
        let lift = (self.track().at(0.5) - nalgebra::center(&start, &end)) * 4.0 / 3.0;
        Curve::Cubic(start.lerp(&end, 1.0 / 3.0) + lift, start.lerp(&end, 2.0 / 3.0) + lift)
    }

    fn bent(&self, handle: usize, to: Point2<f64>) -> Curve {
        let (middle, chord) = (nalgebra::center(&self.start, &self.end), self.end - self.start);
        let bulge = (to - middle).perp(&chord) / chord.norm();
        match &self.curve {
            Curve::Cubic(_, second) if handle == 0 => Curve::Cubic(to, *second),
            Curve::Cubic(first, _) => Curve::Cubic(*first, to),
            Curve::Through(points) if (1..=MOST_HANDLES).contains(&points.len()) => Curve::Through(
                points.iter().enumerate().map(|(at, &old)| if at == handle { to } else { old }).collect(),
            ),
            Curve::Through(points) if !points.is_empty() => {
                let track = self.track();
                let (pull, arch) = (to - track.at(0.5), |share: f64| 4.0 * share * (1.0 - share));
                Curve::Through(points.iter().map(|point| point + pull * arch(track.nearest(point).0)).collect())
            }
            _ if bulge.abs() < TOUCH_M => Curve::Straight,
            Curve::Arc(_) => Curve::Arc(4.0 * (2.0 * bulge / chord.norm()).atan()),
            _ => Curve::Quadratic(middle + 2.0 * (to - middle)),
        }
    }

    /// The edge after the plane is stretched by `scale`, taking `from` to `to`. An arc stays one only if that is even.
    fn stretched(&self, from: Point2<f64>, to: Point2<f64>, scale: Vector2<f64>) -> Self {
        let mut edge = self.clone();
        if matches!(self.curve, Curve::Arc(_)) && (scale.x - scale.y).abs() * self.length() > TOUCH_M {
            let track = self.track();
            edge.curve = Curve::through(track.points()[1..track.points().len() - 1].to_vec());
        }
        edge.mapped(|point| to + (point - from).component_mul(&scale))
    }

    /// The same shape between other ends.
    fn between(&self, start: Point2<f64>, end: Point2<f64>) -> Self {
        if (start, end) == (self.start, self.end) {
            return self.clone();
        }
        let (old, new) = (self.end - self.start, end - start);
        let carried = |point: Point2<f64>| {
            let from = (point - self.start) / old.norm_squared();
            start + new * old.dot(&from) + Vector2::new(-new.y, new.x) * old.perp(&from)
        };
        Self { start, end, ..self.mapped(carried) }
    }
}

impl Piece {
    /// Makes a change to the lines, after which each slit starts from the same share of the same edge as before.
    pub(super) fn reshape(&mut self, change: impl FnOnce(&mut Self)) {
        let before = self.clone();
        change(self);
        for (index, old) in before.slits.iter().enumerate() {
            let hosts = || before.rims().chain(before.slits[..index].iter().map(|slit| &slit.line));
            let followed = |was: Point2<f64>, now: Point2<f64>| {
                let root = hosts().map(|host| (host, host.track().nearest(&was))).find(|(_, (_, gap))| *gap <= TOUCH_M);
                let moved = root.filter(|_| was == now).and_then(|(host, (share, _))| {
                    Some(self.lines().find(|line| line.id == host.id && *line != host)?.track().at(share))
                });
                moved.unwrap_or(now)
            };
            let line = &self.slits[index].line;
            self.slits[index].line =
                line.between(followed(old.line.start, line.start), followed(old.line.end, line.end));
        }
        if *self != before {
            self.doubt();
        }
    }

    /// A corner that is on the fold can only slide along it.
    fn shift_corners(&mut self, corners: &[Point2<f64>], by: Vector2<f64>) {
        let fold = self.fold().cloned();
        let moved = |point: Point2<f64>| {
            let on_fold = fold.as_ref().filter(|fold| fold.track().nearest(&point).1 <= TOUCH_M);
            let by = on_fold.map(|fold| (fold.end - fold.start).normalize()).map_or(by, |axis| axis * axis.dot(&by));
            if corners.iter().any(|corner| is_at(corner, &point)) { point + by } else { point }
        };
        self.reshape(|piece| {
            piece.lines_mut().for_each(|line| *line = line.between(moved(line.start), moved(line.end)))
        });
    }
}

impl Pattern {
    pub fn move_corner(&mut self, corner: Corner, to: Point2<f64>) -> Edited {
        let (piece, edge) = self.find(corner.edge)?;
        self.piece_mut(piece)?.shift_corners(&[corner.on(&edge)], to - corner.on(&edge));
        Ok(())
    }

    /// Moves both its ends, and so draws out the edges beside it.
    pub fn move_edge(&mut self, id: EdgeId, by: Vector2<f64>) -> Edited {
        let (piece, edge) = self.find(id)?;
        self.piece_mut(piece)?.shift_corners(&[edge.start, edge.end], by);
        Ok(())
    }

    /// Takes one of the edge's [handles](Edge::handles) to a new place.
    pub fn bend_edge(&mut self, id: EdgeId, handle: usize, to: Point2<f64>) -> Edited {
        let curve = self.find(id)?.1.bent(handle, to);
        self.set_curve(id, curve)
    }

    pub fn set_curve(&mut self, id: EdgeId, curve: Curve) -> Edited {
        let (piece, edge) = self.find(id)?;
        let set = |piece: &mut Piece| {
            piece.lines_mut().filter(|line| line.id == edge.id).for_each(|line| line.curve = curve.clone())
        };
        self.piece_mut(piece)?.reshape(set);
        Ok(())
    }

    /// Moves the edge's lower end (its right one, if it is level; never one on the fold or at a slit's root). An edge
    /// that is square to it there goes too, so that a rectangle stays one.
    pub fn set_length(&mut self, id: EdgeId, length_m: f64) -> Edited {
        let (piece, edge) = self.find(id)?;
        if length_m.is_nan() || length_m <= TOUCH_M {
            return Err(EditError::Refused("an edge must have some length"));
        }
        let piece = self.piece_mut(piece)?;
        let is_slit = piece.chain_of(edge.id).is_none();
        let is_held = |end: Point2<f64>| {
            let mut holds = piece.rims().filter(|rim| is_slit || (piece.on_fold == Some(rim.id) && rim.id != edge.id));
            holds.any(|rim| rim.track().nearest(&end).1 <= TOUCH_M)
        };
        let chord = edge.end - edge.start;
        let runs_down = if chord.y.abs() > chord.x.abs() { chord.y < 0.0 } else { chord.x > 0.0 };
        let end_moves = is_held(edge.start) || (runs_down && !is_held(edge.end));
        let (moving, way) = if end_moves { (edge.end, chord) } else { (edge.start, -chord) };
        let is_square = |other: &&Edge| {
            (is_at(&other.start, &moving) || is_at(&other.end, &moving))
                && (other.end - other.start).normalize().dot(&way.normalize()).abs() < SQUARE
        };
        let square = piece.chain_of(edge.id).into_iter().flatten().filter(is_square);
        let corners: Vec<_> = square.flat_map(|other| [other.start, other.end]).chain([moving]).collect();
        piece.shift_corners(&corners, way * (length_m / edge.length() - 1.0));
        Ok(())
    }

    /// Stretches the outline, about the middle of its top, to this width and height. Holes keep their size.
    pub fn resize_piece(&mut self, id: PieceId, size_m: Vector2<f64>) -> Edited {
        let piece = self.piece_mut(id)?;
        let [low, high] = piece.whole().bounds();
        let (pivot, scale) = (Point2::new((low.x + high.x) / 2.0, high.y), size_m.component_div(&(high - low)));
        let stretched = |point: Point2<f64>| pivot + (point - pivot).component_mul(&scale);
        piece.map_drawing(stretched);
        piece.reshape(|piece| {
            let lines = piece.outline.iter_mut().chain(piece.slits.iter_mut().map(|slit| &mut slit.line));
            lines.for_each(|line| *line = line.stretched(pivot, pivot, scale));
            for hole in &mut piece.holes {
                let [low, high] = Edge::bounds_of(hole);
                let middle = nalgebra::center(&low, &high);
                hole.iter_mut().for_each(|edge| *edge = edge.mapped(|point| point + (stretched(middle) - middle)));
            }
        });
        let spots = self.pins.iter_mut().flat_map(Pin::spots_mut).filter(|spot| spot.piece == id);
        spots.for_each(|spot| spot.point = stretched(spot.point));
        Ok(())
    }

    /// Moves and stretches the hole that has this edge so that it fills a box, given by its lowest and highest corners.
    pub fn fit_hole(&mut self, id: EdgeId, [low, high]: [Point2<f64>; 2]) -> Edited {
        let piece = self.find(id)?.0;
        self.piece_mut(piece)?.reshape(|piece| {
            for hole in piece.holes.iter_mut().filter(|hole| hole.iter().any(|edge| edge.id == id)) {
                let [old_low, old_high] = Edge::bounds_of(hole);
                let scale = (high - low).component_div(&(old_high - old_low));
                hole.iter_mut().for_each(|edge| *edge = edge.stretched(old_low, low, scale));
            }
        });
        Ok(())
    }
}
