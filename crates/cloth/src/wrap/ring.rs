//! Puts skirts, hoods and belts round the body, outside whatever is already on it.

use std::f64::consts::TAU;

use nalgebra::Point3;
use selvedge_mannequin::FigureKind;
use selvedge_pattern::Site;

use super::girdle::{Girdle, heading};
use super::layout::past_fold;
use super::rows::MOST_ROWS;
use super::{Laid, Placed, Rows, Wrapping};

/// A ring that is too short to close is stretched over this share of the way, so that its thread misses the body.
const LEAST_COVER: f64 = 0.9;
/// One that is long enough stops just short, so that its ends do not overlap.
const MOST_COVER: f64 = 0.995;
/// A piece that comes to a point is treated as this share of its greatest width there.
const NARROWEST_TOP: f64 = 0.2;
/// From a shoulder's joint, or a bar's axis, to its top.
const SHOULDER_RADIUS_M: f64 = 0.04;
/// The girth of a wrapped piece that is laid on a table: that of a pair of hips.
const GIRTH_ON_A_TABLE_M: f64 = 1.0;

impl Wrapping<'_> {
    pub(super) fn put_round(&mut self, layer: i32, rank: usize) {
        let pieces = self.placed(layer, &[Site::RoundBody, Site::Head]);
        pieces.iter().for_each(|placed| self.cinch(placed));
        let beneath: Vec<_> = self
            .laid
            .iter()
            .enumerate()
            .filter_map(|(vertex, laid)| {
                laid.filter(|_| self.mesh.pieces[self.mesh.piece_of(vertex as u32)].layer < layer)
            })
            .collect();
        for placed in &pieces {
            let is_closed = self.stitches_of(placed.piece).any(|[_, other]| {
                pieces.iter().any(|beside| placed.is_beside(beside) && beside.piece.vertices.contains(&other))
            });
            self.put_one_round(placed, is_closed.then(|| placed.girth_among(&pieces)), &beneath, rank);
        }
    }

    /// `closed_girth` is `None` for a piece with free ends, which winds outwards towards its right where it overlaps.
    fn put_one_round(&mut self, placed: &Placed, closed_girth: Option<f64>, beneath: &[Laid], rank: usize) {
        let (skeleton, gap, is_hood) = (&self.form.skeleton, self.gap, placed.place.site == Site::Head);
        let ([left, right], [lowest, highest]) = (placed.span(0), placed.span(1));
        let (start, squeeze) = self.hang_of(placed);
        let (top, bottom) = (start + squeeze * highest, start + squeeze * lowest);
        // With no head in it, a hood is shown in profile.
        let in_profile = is_hood && self.form.kind != FigureKind::Body;
        let turn = placed.place.round / TAU + if in_profile { 0.25 } else { 0.0 };

        let axis = if is_hood { skeleton.head } else { skeleton.pelvis };
        let pitch = self.mesh.edge_m.max((top - bottom) / MOST_ROWS);
        let girdles = self.girdles(axis, [bottom, top], pitch, beneath, is_hood);
        let fitted = &girdles[if is_hood { girdles.len() / 2 } else { girdles.len() - 1 }];
        let (bearing_of, round) = (fitted.bearings(gap), fitted.girth(gap));

        // A piece that widens downwards keeps its share of the way round, and stands further off.
        let widths = placed.points.iter().map(|point| (point.y, (2.0 * point.x - left - right).abs() / (right - left)));
        let widths = Rows::new(self.mesh.edge_m, widths);
        let at_top = widths.at(highest).max(NARROWEST_TOP);
        let girth = match closed_girth.map(|girth| at_top * girth) {
            Some(girth) => round.clamp(girth / MOST_COVER, girth / LEAST_COVER),
            None if self.form.kind == FigureKind::Table => GIRTH_ON_A_TABLE_M,
            None => round,
        };
        for (vertex, point) in placed.vertices() {
            let (level, girth) = (start + squeeze * point.y, girth * (widths.at(point.y) / at_top).max(1.0));
            let share = point.x / girth + turn;
            let stand_off = gap + if closed_girth.is_none() { gap * (point.x - left) / girth } else { 0.0 };
            self.laid[vertex] = Some(if self.form.kind == FigureKind::Table {
                pressed_flat(share, girth, stand_off + gap * rank as f64, level)
            } else {
                let (out, row) = (heading(bearing_of(share)), ((top - level) / pitch).max(0.0));
                let stand_off = stand_off + (girth - round).max(0.0) / TAU;
                let radius = |row: usize| girdles[row.min(girdles.len() - 1)].radius(&out, stand_off);
                let radius = (1.0 - row.fract()) * radius(row as usize) + row.fract() * radius(row as usize + 1);
                Laid { at: Point3::new(axis.x, level, axis.z) + radius * out, out, level }
            });
        }
    }

    /// The height of the piece's anchor, and the share of its length that it starts with.
    fn hang_of(&self, placed: &Placed) -> (f64, f64) {
        let (skeleton, drop) = (&self.form.skeleton, placed.place.drop_m);
        let on_shoulders = skeleton.shoulders[0].y + SHOULDER_RADIUS_M;
        match (placed.place.site, self.form.kind) {
            (Site::Head, FigureKind::TBar) => (on_shoulders + self.gap - drop, 1.0),
            (Site::Head, FigureKind::Table) => (skeleton.crown.y - drop, 1.0),
            (Site::Head, FigureKind::Body) => {
                // A hood's cape is drawn up to lie on the shoulders.
                let start = skeleton.crown.y + self.gap - drop;
                (start, ((on_shoulders - start) / placed.span(1)[0]).abs().clamp(0.1, 1.0))
            }
            _ => (self.form.height_of(placed.place.level) - drop, 1.0),
        }
    }

    /// For each row from the top, the outline round everything down to the row below it, since cloth hangs.
    fn girdles(
        &self,
        axis: Point3<f64>,
        [bottom, top]: [f64; 2],
        pitch: f64,
        beneath: &[Laid],
        is_hood: bool,
    ) -> Vec<Girdle> {
        let skeleton = &self.form.skeleton;
        let over_arms = top > skeleton.shoulders[0].y;
        let arms = self.form.arms.iter().flatten().filter(|_| over_arms);
        let skin = self.form.trunk.iter().chain(arms).map(|point| (point.y, *point));
        let cloth = beneath.iter().map(|laid| (if over_arms { laid.at.y } else { laid.level }, laid.at));
        // A hood's cape stops at the shoulders, however far the arms go on.
        let is_worn_hood = is_hood && self.form.kind == FigureKind::Body;
        let reach = if is_worn_hood { 1.5 * (skeleton.shoulders[0].x - axis.x) } else { f64::INFINITY };
        let within_reach = |point: &Point3<f64>| (point.x - axis.x).abs() < reach;

        let mut rows = vec![Vec::new(); ((top - bottom) / pitch) as usize + 2];
        for (level, point) in skin.chain(cloth).filter(|(level, point)| *level < top + pitch && within_reach(point)) {
            if let Some(row) = rows.get_mut(((top - level) / pitch) as usize).filter(|_| level > bottom - pitch) {
                row.push(point);
            }
        }
        let mut girdle = Girdle::about(axis);
        let widened = |row: Vec<Point3<f64>>| {
            row.iter().for_each(|point| girdle.take_in(point));
            girdle.clone()
        };
        let mut girdles: Vec<_> = rows.into_iter().map(widened).collect();
        if is_hood {
            // The crown's own outline is a mere spot, and the seam above it needs the width of the head.
            let above = girdles.len() / 3;
            let head = girdles[above].clone();
            girdles[..above].fill(head);
        }
        girdles
    }
}

/// A place on a ring that is folded at both sides, `share` of the way round from the front.
fn pressed_flat(share: f64, girth: f64, stand_off: f64, level: f64) -> Laid {
    let out = heading(TAU * share);
    let (inward, depth) = past_fold((girth * out.x.abs().acos() / TAU).copysign(out.z));
    let (half_width, _) = past_fold(girth / 4.0);
    let across = (half_width - inward).copysign(out.x) + stand_off * out.x;
    Laid { at: Point3::new(across, level, stand_off * depth), out, level }
}
