//! Lays pieces out as a front and a back, folded over the shoulders and arms and round the outside of each leg.

use std::collections::HashMap;
use std::f64::consts::{FRAC_PI_2, TAU};

use nalgebra::{Point2, Point3, Vector3};
use selvedge_mannequin::FigureKind;
use selvedge_pattern::{Level, Place, Site};

use super::ridge::Ridge;
use super::tent::Tent;
use super::{Laid, Placed, Rows, Wrapping, span};

/// A fold takes this much cloth to get from the ridge to the full depth of the body, and drops nearly as far.
const FOLD_M: f64 = 0.05;
const FOLD_DROP_M: f64 = 0.035;
/// Stitches this near to the ridge, between a front and a back, are a shoulder seam.
const SHOULDER_SEAM_M: f64 = 0.12;
/// A sleeve that is deeper than this, lying flat, falls easily over the hand.
const HAND_ROOM_IN_ARMS: f64 = 0.33;

/// Cloth that is `distance` past a fold: how far from the fold it is seen to be, and its share of the full depth.
pub(super) fn past_fold(distance: f64) -> (f64, f64) {
    let turn = FRAC_PI_2 * (distance.abs() / FOLD_M).min(1.0);
    (FOLD_DROP_M * (1.0 - turn.cos()) + (distance.abs() - FOLD_M).max(0.0), turn.sin().copysign(distance))
}

impl Wrapping<'_> {
    pub(super) fn lay_out(&mut self, layer: i32, rank: usize) {
        let neck = self.form.skeleton.neck.y;
        let skin = self.form.skin().copied().filter(|point| point.y < neck);
        let tent = Tent::over(skin.chain(self.laid.iter().flatten().map(|laid| laid.at)));
        let clearance = self.gap * (rank + 1) as f64;
        self.lay_on_trunk_and_arms(layer, &tent, &Ridge::new(&self.form, clearance));
        for (side, site) in [Site::LeftLeg, Site::RightLeg].into_iter().enumerate() {
            self.lay_on_leg(&self.placed(layer, &[site]), side, &tent, clearance);
        }
        for piece in self.mesh.pieces.iter().filter(|piece| piece.layer == layer) {
            let Place::Rigid(pose) = piece.place else { continue };
            for vertex in piece.vertices.clone() {
                let at = pose * Point3::from(self.mesh.flat[vertex].coords.push(0.0));
                self.laid[vertex] = Some(Laid { at, out: pose * Vector3::z(), level: at.y });
            }
        }
    }

    /// `depth` runs from -1, on the back sheet, to 1 on the front one.
    fn in_tent(&self, tent: &Tent, seen: Point2<f64>, depth: f64, level: f64) -> Laid {
        let (middle, half) = tent.at(seen);
        Laid { at: Point3::new(seen.x, seen.y, middle + depth * (half + self.gap)), out: depth * Vector3::z(), level }
    }

    fn lay_on_trunk_and_arms(&mut self, layer: i32, tent: &Tent, ridge: &Ridge) {
        // For each vertex: how far it is across from the midline and down from the ridge, and its depth.
        let mut flat: HashMap<usize, [f64; 3]> = HashMap::new();
        let mut trunk = self.placed(layer, &[Site::Front, Site::Back, Site::OverShoulders]);
        self.abut(&mut trunk);
        for placed in &trunk {
            let (place, facing) = (placed.place, if placed.place.site == Site::Back { -1.0 } else { 1.0 });
            let top =
                if place.level == Level::Shoulder { 0.0 } else { ridge.peak.y - self.form.height_of(place.level) };
            let aside = place.round / FRAC_PI_2 * ridge.shoulder_at(0);
            for (vertex, point) in placed.vertices() {
                let down = top + place.drop_m - point.y;
                let (down, depth) = if place.site == Site::OverShoulders { past_fold(down) } else { (down, facing) };
                flat.insert(vertex, [facing * (point.x + aside), down, depth]);
            }
        }
        self.lift_shoulder_seams(&trunk, &mut flat, ridge);

        let mut sleeves = self.placed(layer, &[Site::LeftArm, Site::RightArm]);
        sleeves.sort_by(|a, b| a.place.drop_m.total_cmp(&b.place.drop_m));
        for placed in &sleeves {
            let side = usize::from(placed.place.site == Site::RightArm);
            let outward = if side == 0 { 1.0 } else { -1.0 };
            // A sleeve starts no further in than the cloth that it is sewn to.
            let armhole = self.stitches_of(placed.piece).filter_map(|[own, other]| {
                Some(outward * flat.get(&other)?[0] + placed.points[own - placed.piece.vertices.start].y)
            });
            let start = armhole
                .reduce(f64::max)
                .map_or(ridge.shoulder_at(side) + placed.place.drop_m, |edge| edge + self.gap / 4.0);
            let aside = placed.place.round / TAU * placed.girth_among(&sleeves);
            for (vertex, point) in placed.vertices() {
                let (down, depth) = past_fold(-outward * (point.x + aside));
                flat.insert(vertex, [outward * (start - point.y), down, depth]);
            }
        }

        (0..2).for_each(|side| self.push_up_sleeve(&mut flat, ridge, side));

        for (vertex, [across, down, depth]) in flat {
            let is_sleeve = sleeves.iter().any(|placed| placed.piece.vertices.contains(&vertex));
            let level = ridge.level(across, if is_sleeve { 0.0 } else { down });
            let mut laid = self.in_tent(tent, ridge.hang(across, down), depth, level);
            if down < FOLD_M {
                laid.at.z = ridge.round_the_neck(across, laid.at.z, depth > 0.0);
            }
            self.laid[vertex] = Some(laid);
        }
    }

    /// A long sleeve that is too narrow for the hand ends at the wrist, and lies in folds along the arm.
    fn push_up_sleeve(&self, flat: &mut HashMap<usize, [f64; 3]>, ridge: &Ridge, side: usize) {
        let (skeleton, outward) = (&self.form.skeleton, if side == 0 { 1.0 } else { -1.0 });
        let (shoulder, arm) = (ridge.shoulder_at(side), (skeleton.wrists[side] - skeleton.shoulders[side]).xy().norm());
        let over_hand = || flat.values().filter(|[across, ..]| outward * across - shoulder > arm);
        let [longest, deepest] = [0, 1].map(|axis| span(over_hand().map(|cloth| cloth[axis].abs()))[1]);
        if self.form.kind == FigureKind::Body && (0.0..HAND_ROOM_IN_ARMS * arm).contains(&deepest) {
            for [across, ..] in flat.values_mut().filter(|[across, ..]| outward * across > shoulder) {
                *across = outward * (shoulder + (across.abs() - shoulder) * arm / (longest - shoulder));
            }
        }
    }

    /// Raises fronts and backs until the threads between them pass over the shoulders, not through them.
    fn lift_shoulder_seams(&self, trunk: &[Placed], flat: &mut HashMap<usize, [f64; 3]>, ridge: &Ridge) {
        let panels = || trunk.iter().filter(|placed| placed.place.site != Site::OverShoulders);
        let sunk = panels().flat_map(|placed| self.stitches_of(placed.piece)).filter_map(|[own, other]| {
            let ([across, down, depth], [.., other_depth]) = (flat.get(&own)?, flat.get(&other)?);
            (depth * other_depth < 0.0 && across.abs() < ridge.shoulder_at(0) && *down < SHOULDER_SEAM_M)
                .then_some(*down)
        });
        let lift = sunk.fold(0.0, f64::max);
        for vertex in panels().flat_map(|placed| placed.piece.vertices.clone()) {
            flat.entry(vertex).and_modify(|[_, down, _]| *down -= lift);
        }
    }

    /// Each row of cloth runs from the outside of the leg to the midline, so the two legs' pieces never overlap.
    fn lay_on_leg(&mut self, pieces: &[Placed], side: usize, tent: &Tent, clearance: f64) {
        let (skeleton, outward) = (&self.form.skeleton, if side == 0 { 1.0 } else { -1.0 });
        // For each vertex: its height, its distance in from the fold, and its depth.
        let mut flat = Vec::new();
        for placed in pieces {
            let top = self.form.height_of(placed.place.level) - placed.place.drop_m;
            let aside = placed.place.round / TAU * placed.girth_among(pieces);
            flat.extend(
                placed
                    .vertices()
                    .map(|(vertex, point)| (vertex, top + point.y, past_fold(-outward * (point.x + aside)))),
            );
        }
        let [bottom, top] = span(flat.iter().map(|&(_, height, _)| height));
        let widths = [true, false].map(|in_front| {
            let half = flat.iter().filter(move |(.., (_, depth))| (*depth > 0.0) == in_front);
            Rows::new(self.mesh.edge_m, half.map(|&(_, height, (inward, _))| (height, inward)))
        });

        let (middle, hip, ankle) = (skeleton.pelvis.x, skeleton.hips[side], skeleton.ankles[side]);
        let spread = (outward * (ankle.x - hip.x) / (hip.y - ankle.y)).clamp(0.0, 1.0);
        let lean = |height: f64| spread * (hip.y - height).max(0.0);
        let beside = self.form.trunk.iter().filter(|point| (bottom..=top).contains(&point.y));
        let widest = beside.map(|point| outward * (point.x - middle) - lean(point.y) + clearance).reduce(f64::max);
        let widest = widest.unwrap_or_else(|| span(flat.iter().map(|(.., (inward, _))| *inward))[1]);
        for (vertex, height, (inward, depth)) in flat {
            let outside = widest + lean(height);
            let share = inward / widths[usize::from(depth <= 0.0)].at(height).max(f64::EPSILON);
            let across = outside - share * (outside - self.gap / 4.0);
            self.laid[vertex] = Some(self.in_tent(tent, Point2::new(middle + outward * across, height), depth, height));
        }
    }
}
