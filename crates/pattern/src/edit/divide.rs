//! Adding a corner to an edge, and taking one away.

use nalgebra::Point2;

use super::{Corner, EditError, Edited, is_at, thinned};
use crate::check::TOUCH_M;
use crate::{Curve, Edge, EdgeId, Pattern, Slit, Stretch};

/// How closely two curves are followed when they become one.
const MERGED_WITHIN_M: f64 = 0.0003;

impl Edge {
    /// The line before and after `point`, which lies on it. Both keep its id and name.
    fn halves(&self, point: Point2<f64>) -> [Self; 2] {
        let track = self.track();
        let (step, along) = track.step_and_part(track.nearest(&point).0);
        let t = (step as f64 + along) / (track.points().len() - 1) as f64;
        let (start, end) = (self.start, self.end);
        let curves = match &self.curve {
            Curve::Straight => [Curve::Straight, Curve::Straight],
            Curve::Quadratic(control) => [start.lerp(control, t), control.lerp(&end, t)].map(Curve::Quadratic),
            Curve::Cubic(a, b) => {
                let [first, middle, last] = [start.lerp(a, t), a.lerp(b, t), b.lerp(&end, t)];
                [Curve::Cubic(first, first.lerp(&middle, t)), Curve::Cubic(middle.lerp(&last, t), last)]
            }
            Curve::Arc(turn) => [turn * t, turn * (1.0 - t)].map(Curve::Arc),
            Curve::Through(points) => [&points[..step], &points[step..]]
                .map(|part| Curve::through(part.iter().copied().filter(|at| !is_at(at, &point)).collect())),
        };
        let [before, after] = curves;
        [Self { end: point, curve: before, ..self.clone() }, Self { start: point, curve: after, ..self.clone() }]
    }
}

impl Pattern {
    /// Makes a corner at a share of the edge's length, and changes no shape and no seam.
    pub fn add_corner(&mut self, id: EdgeId, share: f64) -> Edited<Corner> {
        let (piece, edge) = self.find(id)?;
        let point = edge.track().at(share);
        if self.piece_mut(piece)?.on_fold == Some(id) {
            return Err(EditError::Refused("a fold must stay one straight edge"));
        } else if !share.is_finite() || is_at(&point, &edge.start) || is_at(&point, &edge.end) {
            return Err(EditError::Refused("there is a corner there already"));
        }
        self.divide(id, point).map(Corner::start_of)
    }

    /// The first part keeps the edge's id, and that of the second is given back.
    pub(super) fn divide(&mut self, id: EdgeId, point: Point2<f64>) -> Edited<EdgeId> {
        let (piece, edge) = self.find(id)?;
        let [first, second] = edge.halves(point);
        let (at, length) = (first.length() / (first.length() + second.length()), edge.length());
        let second = Edge { id: self.ids.edge(), ..second };
        let mut heirs = vec![(edge.id, second.id)];
        let is_slit = self.piece_mut(piece)?.chain_of(edge.id).is_none();
        let right_lip = is_slit.then(|| self.ids.edge());
        let piece = self.piece_mut(piece)?;
        if let Some(right_lip) = right_lip {
            let index = piece.slits.iter().position(|slit| slit.line.id == edge.id).ok_or(EditError::Gone)?;
            heirs.push((piece.slits[index].right_lip, right_lip));
            piece.slits[index].line = first;
            piece.slits.insert(index + 1, Slit { line: second, right_lip });
        } else if let Some(chain) = piece.chain_mut(edge.id) {
            let index = chain.iter().position(|other| other.id == edge.id).ok_or(EditError::Gone)?;
            chain.splice(index..=index, [first, second]);
        }
        self.remap(|stretch| match heirs.iter().find(|(old, _)| *old == stretch.edge) {
            Some(&(_, heir)) => divided(stretch, at, heir, TOUCH_M / length),
            None => vec![stretch],
        });
        Ok(heirs[0].1)
    }

    /// Makes one edge of the two that meet there: a straight one if both were.
    pub fn remove_corner(&mut self, corner: Corner) -> Edited {
        let piece = self.find(corner.edge)?.0;
        let piece = self.piece_mut(piece)?;
        let fold = piece.on_fold;
        let chain = piece.chain_mut(corner.edge).ok_or(EditError::Refused("a slit needs both its ends"))?;
        let count = chain.len();
        let index = chain.iter().position(|edge| edge.id == corner.edge).ok_or(EditError::Gone)?;
        let later = (index + usize::from(corner.is_end)) % count;
        let earlier = (later + count - 1) % count;
        let (first, second) = (chain[earlier].clone(), chain[later].clone());
        let is_straight = first.curve == Curve::Straight && second.curve == Curve::Straight;
        if count < 3 + usize::from(is_straight && chain.iter().all(|edge| edge.curve == Curve::Straight)) {
            return Err(EditError::Refused("too few corners would be left"));
        } else if fold == Some(first.id) || fold == Some(second.id) {
            return Err(EditError::Refused("that corner is on the fold"));
        }
        let points = thinned(&[first.track().points(), &second.track().points()[1..]].concat(), MERGED_WITHIN_M);
        let curve = if is_straight { Curve::Straight } else { Curve::through(points[1..points.len() - 1].to_vec()) };
        chain[earlier] = Edge { end: second.end, curve, ..first.clone() };
        chain.remove(later);
        if is_straight && points.len() > 2 {
            piece.doubt();
        }
        let at = first.length() / (first.length() + second.length());
        self.remap(|stretch| {
            let onto = |low: f64, high: f64| {
                let [from, to] = [stretch.from, stretch.to].map(|share| (low + share * (high - low)).min(1.0));
                Stretch { edge: first.id, from, to, ..stretch }
            };
            match stretch.edge {
                edge if edge == first.id => vec![onto(0.0, at)],
                edge if edge == second.id => vec![onto(at, 1.0)],
                _ => vec![stretch],
            }
        });
        self.seams.iter_mut().flat_map(|seam| &mut seam.sides).for_each(|side| side.run_together());
        Ok(())
    }
}

/// What a stretch becomes when its edge is divided at the share `at`. A part shorter than `sliver` is left out.
fn divided(stretch: Stretch, at: f64, heir: EdgeId, sliver: f64) -> Vec<Stretch> {
    let part = |(edge, low, high): (EdgeId, f64, f64)| {
        let [from, to] = [stretch.from, stretch.to].map(|share| (share.clamp(low, high) - low) / (high - low));
        ((to - from).abs() * (high - low) > sliver).then_some(Stretch { edge, from, to, ..stretch })
    };
    let parts = [(stretch.edge, 0.0, at), (heir, at, 1.0)].into_iter().filter_map(part);
    if stretch.from < stretch.to { parts.collect() } else { parts.rev().collect() }
}
