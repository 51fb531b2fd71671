//! Decides which outlines are pieces, and which piece every other line belongs to.

use nalgebra::Point2;

use super::{JOIN_M, MOST_PIECES, Name, Region, Role, Stroke, too_many_pieces};
use crate::Cause;

/// An unnamed shape smaller than this is a symbol or a letter, not a piece or a hole.
const SYMBOL_M: f64 = 0.012;
/// Seam allowances are narrower than this on average, and stray no further than thrice this at hems and corners.
const ALLOWANCE_M: f64 = 0.03;

/// A piece's lines.
pub(super) struct Found {
    /// It may be open, which is for the piece's validation to report.
    pub outline: Region,
    pub cutting_line: Option<Region>,
    pub holes: Vec<Region>,
    pub others: Vec<Stroke>,
    pub names: Vec<Name>,
    pub labels: Vec<String>,
}

impl Found {
    fn new(outline: Region) -> Self {
        let names = outline.stroke.names.clone();
        Self { outline, cutting_line: None, holes: Vec::new(), others: Vec::new(), names, labels: Vec::new() }
    }

    fn outermost(&self) -> &Region {
        self.cutting_line.as_ref().unwrap_or(&self.outline)
    }

    fn holds(&self, other: &Region) -> bool {
        self.outermost().share_held(other, JOIN_M) > 0.7 && !self.holes.iter().any(|hole| is_within(other, hole))
    }

    /// Takes in a closed line that lies inside it.
    fn take(&mut self, inner: Region) {
        let unnamed = matches!(inner.stroke.role, Role::Unknown | Role::Outline | Role::Inner);
        let is_copy = |of: &Region| inner.samples().all(|point| of.track.nearest(&point).1 <= JOIN_M);
        let same_pen = inner.stroke.pen == self.outermost().stroke.pen && inner.size() >= SYMBOL_M;
        if (unnamed || inner.stroke.role == Role::Sew) && is_copy(&self.outline) {
            // A sewing line on the outline says that there is no allowance.
            self.outline.stroke.role = self.outline.stroke.role.max(inner.stroke.role);
        } else if self.outline.stroke.role != Role::Sew && is_sewing_line(&inner, &self.outline) {
            self.cutting_line = Some(std::mem::replace(&mut self.outline, inner));
            self.outline.stroke.role = Role::Sew;
        } else if inner.stroke.role == Role::Cut || (unnamed && same_pen && self.outline.share_held(&inner, 0.0) == 1.0)
        {
            if !self.holes.iter().any(is_copy) {
                self.holes.push(inner);
            }
        } else {
            self.others.push(inner.stroke);
        }
    }
}

fn is_within(inner: &Region, outer: &Region) -> bool {
    inner.area < 0.98 * outer.area && outer.share_held(inner, 0.0) > 0.7
}

fn is_sewing_line(inner: &Region, outer: &Region) -> bool {
    let follows = || {
        let mean_gap = (outer.area - inner.area) / outer.track.length();
        mean_gap < ALLOWANCE_M && outer.samples().all(|point| inner.track.nearest(&point).1 < 3.0 * ALLOWANCE_M)
    };
    match inner.stroke.role {
        Role::Sew => inner.area > 0.1 * outer.area,
        Role::Unknown | Role::Outline | Role::Inner => inner.area > 0.3 * outer.area && follows(),
        _ => false,
    }
}

fn may_be_piece(region: &Region) -> bool {
    match region.stroke.role {
        Role::Outline => !region.stroke.is_dot(),
        Role::Unknown | Role::Sew => region.size() >= SYMBOL_M && region.area > 0.001 * region.track.length(),
        _ => false,
    }
}

/// A rectangle round everything, with pieces in it: more of it is taken up than holes would take.
fn is_frame(outer: &Region, rest: &[Region]) -> bool {
    let shapes = || rest.iter().filter(|shape| shape.stroke.role != Role::Cut && may_be_piece(shape));
    outer.stroke.role == Role::Unknown
        && outer.area > 0.999 * outer.bounds.area()
        && shapes().all(|shape| is_within(shape, outer) && !is_sewing_line(shape, outer))
        && shapes().map(|shape| shape.area).sum::<f64>() > 0.2 * outer.area
}

pub(super) fn pieces(
    strokes: Vec<Stroke>,
    labels: &[(String, Point2<f64>)],
    warnings: &mut Vec<String>,
) -> Result<Vec<Found>, Cause> {
    let mirrors: Vec<Stroke> = strokes.iter().filter(|stroke| stroke.role == Role::Mirror).cloned().collect();
    let strokes = strokes.into_iter().filter(|stroke| stroke.role != Role::Furniture);
    let regions = strokes.map(|stroke| Region::new(super::piece::closed_by_mirror(stroke, &mirrors)));
    let (mut closed, mut open): (Vec<_>, Vec<_>) = regions.enumerate().partition(|(_, at)| at.stroke.is_closed());
    // From the largest down, so that a piece comes before what is in it. A named sewing line precedes any guess at one.
    let rank = |region: &Region| region.area * if region.stroke.role == Role::Sew { 0.9999 } else { 1.0 };
    closed.sort_by(|a, b| rank(&b.1).total_cmp(&rank(&a.1)));
    let (mut order, mut closed): (Vec<usize>, Vec<Region>) = closed.into_iter().unzip();
    if closed.split_first().is_some_and(|(outer, rest)| is_frame(outer, rest)) {
        warnings.push("the rectangle round the whole drawing is taken as a frame, not a piece".to_owned());
        order.remove(0);
        closed.remove(0);
    }

    let mut found: Vec<(usize, Found)> = Vec::new();
    for (index, region) in order.into_iter().zip(closed) {
        match found.iter_mut().rev().find(|(_, piece)| piece.holds(&region)) {
            Some((_, piece)) => piece.take(region),
            None if may_be_piece(&region) => found.push((index, Found::new(region))),
            None => open.push((index, region)),
        }
        if found.len() > MOST_PIECES {
            return Err(too_many_pieces());
        }
    }
    found.sort_by_key(|(index, _)| *index);
    let mut found: Vec<Found> = found.into_iter().map(|(_, piece)| piece).collect();

    if let Some(at) = open.iter().position(|(_, region)| is_broken_outline(region, &found)) {
        found.insert(0, Found::new(open.remove(at).1));
    }
    let mut strays = 0;
    for (_, region) in open {
        match owner_of(&region, &found) {
            Some(at) => found[at].others.push(region.stroke),
            None => strays += usize::from(region.size() >= SYMBOL_M),
        }
    }
    if strays > 0 {
        warnings.push(format!("lines that close no outline and lie on no piece are left out: there are {strays}"));
    }
    for (text, at) in labels {
        let alone = found.len() == 1;
        if let Some(piece) = found.iter_mut().find(|piece| alone || piece.outermost().holds(*at)) {
            piece.labels.push(text.clone());
        }
    }
    Ok(found)
}

/// The piece that a line lies most in, or failing that along, or failing that near.
fn owner_of(line: &Region, found: &[Found]) -> Option<usize> {
    let held = |piece: &Found| -> f64 {
        [0.0, 2.0 * JOIN_M, ALLOWANCE_M].iter().map(|&reach| piece.outermost().share_held(line, reach)).sum()
    };
    let best = found.iter().map(held).enumerate().max_by(|a, b| a.1.total_cmp(&b.1));
    // A grain line may be drawn beside the only piece.
    best.filter(|(_, share)| *share > 0.0 || (found.len() == 1 && line.stroke.role != Role::Unknown)).map(|(at, _)| at)
}

/// An open line that goes most of the way round an area of its own, unlike a mark or a seam allowance.
fn is_broken_outline(line: &Region, found: &[Found]) -> bool {
    let belongs = |piece: &Found| {
        piece.outermost().area > 0.3 * line.area && piece.outermost().share_held(line, ALLOWANCE_M) > 0.5
    };
    let goes_round = line.stroke.chord().norm() < 0.6 * line.track.length() && line.size() > 3.0 * SYMBOL_M;
    may_be_piece(line) && (goes_round || line.stroke.role == Role::Outline) && !found.iter().any(belongs)
}
