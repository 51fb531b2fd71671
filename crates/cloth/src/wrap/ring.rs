//! Puts skirts, hoods and belts round the body, outside whatever is already on it.

use std::f64::consts::TAU;

use nalgebra::{Point3, Vector3};
use selvedge_mannequin::FigureKind;
use selvedge_pattern::Site;

use super::girdle::{Girdle, heading};
use super::rows::MOST_ROWS;
use super::{Laid, Placed, Rows, Wrapping};

/// A ring that is too short to close is stretched over this share of the way, so that its thread misses the body.
const LEAST_COVER: f64 = 0.9;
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
        let start = if is_hood { skeleton.crown.y + gap } else { self.form.height_of(placed.place.level) }
            - placed.place.drop_m;
        // A hood's cape is drawn up to lie on the shoulders.
        let drawn_up = is_hood && self.form.kind == FigureKind::Body;
        let squeeze = if drawn_up { ((start - skeleton.shoulders[0].y - 0.04) / -lowest).clamp(0.1, 1.0) } else { 1.0 };
        let (top, bottom) = (start + squeeze * highest, start + squeeze * lowest);

        let axis = if is_hood { skeleton.head } else { skeleton.pelvis };
        let pitch = self.mesh.edge_m.max((top - bottom) / MOST_ROWS);
        let girdles = self.girdles(axis, [bottom, top], pitch, beneath, is_hood);
        let fitted = &girdles[if is_hood { girdles.len() / 2 } else { girdles.len() - 1 }];
        let (bearing_of, round) = (fitted.bearings(gap), fitted.girth(gap));

        // A piece that widens downwards keeps its share of the way round, and stands further off.
        let half_widths =
            Rows::new(self.mesh.edge_m, placed.points.iter().map(|p| (p.y, (p.x - (left + right) / 2.0).abs())));
        let at_top = (2.0 * half_widths.at(highest) / (right - left)).max(0.2);
        let girth = match closed_girth {
            Some(girth) => (at_top * girth * 1.005).max(round.min(at_top * girth / LEAST_COVER)),
            None if self.form.kind == FigureKind::Table => GIRTH_ON_A_TABLE_M,
            None => round,
        };
        for (vertex, point) in placed.vertices() {
            let flare = (2.0 * half_widths.at(point.y) / (right - left) / at_top).max(1.0);
            let share = point.x / (flare * girth) + placed.place.round / TAU;
            let stand_off = gap + if closed_girth.is_none() { gap * (point.x - left) / girth } else { 0.0 };
            let height = start + squeeze * point.y;
            self.laid[vertex] = Some(if self.form.kind == FigureKind::Table {
                let (out, stand_off) = (heading(TAU * share), stand_off + gap * rank as f64);
                let across = flare * girth * out.x.asin() / TAU + stand_off * out.x;
                Laid { at: Point3::new(across, height, stand_off * (4.0 * out.z).clamp(-1.0, 1.0)), out, level: height }
            } else {
                let (out, row) = (heading(bearing_of(share)), ((top - height) / pitch).max(0.0));
                let stand_off = stand_off + (flare * girth - round).max(0.0) / TAU;
                let [above, below] =
                    [0, 1].map(|next| girdles[(row as usize + next).min(girdles.len() - 1)].radius(&out, stand_off));
                let at = axis + (above + row.fract() * (below - above)) * out + Vector3::y() * (height - axis.y);
                Laid { at, out, level: height }
            });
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
        let within_reach =
            |point: &Point3<f64>| !is_hood || (point.x - axis.x).abs() < 1.5 * (skeleton.shoulders[0].x - axis.x);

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
