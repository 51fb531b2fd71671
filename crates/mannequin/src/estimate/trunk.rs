//! Reads the neck, waist and crotch off the figure's outline.

use nalgebra::{Point3, Vector3};
use selvedge_geometry::Bounds;

use super::not_a_figure;
use super::slices::{Part, Slice};
use crate::{MannequinError, Skeleton};

/// The cuts along the figure's middle, from its top to where it parts, ends, or stands on a pole.
pub(super) struct Trunk {
    pub cuts: Vec<Part>,
    /// Its usual width, which is the scale for all that is sought on it.
    pub width: f64,
    neck: Part,
    waist: Part,
    has_head: bool,
}

impl Trunk {
    pub fn find(slices: &[Slice]) -> Result<Self, MannequinError> {
        let mut cuts: Vec<Part> = slices.iter().filter_map(|slice| slice.trunk).collect();
        let deepest = cuts.iter().map(|cut| cut.depth).fold(0.0, f64::max);
        let mut widths: Vec<f64> = cuts.iter().filter(|cut| cut.depth > 0.4 * deepest).map(|cut| cut.width).collect();
        widths.sort_by(f64::total_cmp);
        let no_trunk = || not_a_figure("it has no trunk");
        let width = *widths.get(widths.len() / 2).ok_or_else(no_trunk)?;
        let shoulders = cuts.iter().position(|cut| cut.width > 0.85 * width).ok_or_else(no_trunk)?;
        let step = slices[0].y - slices[1].y;
        let ends = |pair: &[Part]| pair[1].width < 0.4 * width || pair[0].centre.y - pair[1].centre.y > 1.5 * step;
        cuts.truncate(cuts[shoulders..].windows(2).position(ends).map_or(cuts.len(), |last| shoulders + last + 1));

        let top = cuts[shoulders].centre.y;
        let waist = between(&cuts, top - 1.5 * width, top - 0.7 * width).min_by(|a, b| a.girth.total_cmp(&b.girth));
        let waist = *waist.ok_or_else(|| not_a_figure("it is too short for its width"))?;
        if cuts.iter().all(|cut| cut.width < 1.05 * deepest) {
            return Err(not_a_figure("it has no shoulders that run along X, as they do when it faces +Z"));
        }
        let narrowest = between(&cuts, top, top + 0.45 * width).min_by(|a, b| a.width.total_cmp(&b.width));
        let narrowest =
            narrowest.filter(|cut| cut.width < 0.7 * width).ok_or_else(|| not_a_figure("it has no neck"))?;
        let neck_width = narrowest.width.max(0.33 * width);
        let neck = *cuts[..=shoulders].iter().rfind(|cut| cut.width <= 1.3 * neck_width).unwrap_or(narrowest);
        let has_head =
            between(&cuts, neck.centre.y + 0.3 * width, f64::INFINITY).any(|cut| cut.width > 1.1 * neck_width);
        Ok(Self { cuts, width, neck, waist, has_head })
    }

    pub fn has_waist(&self) -> bool {
        let y = self.waist.centre.y;
        let swells = |from, to| between(&self.cuts, from, to).any(|cut| cut.girth > 1.03 * self.waist.girth);
        swells(y - self.width, y) && swells(y, y + self.width)
    }

    fn bottom(&self) -> Point3<f64> {
        self.cuts.last().unwrap_or(&self.waist).centre
    }

    fn nearest(&self, y: f64) -> Part {
        let distance = |cut: &Part| (cut.centre.y - y).abs();
        *self.cuts.iter().min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(&self.waist)
    }

    /// The cuts of the legs, wherever they are apart.
    fn legs(&self, slices: &[Slice], middle_x: f64) -> Vec<[Part; 2]> {
        slices.iter().filter(|slice| slice.y < self.bottom().y).filter_map(|slice| slice.legs(middle_x)).collect()
    }

    /// What the stature would be if nothing were missing.
    pub fn stature(&self, slices: &[Slice], bounds: &Bounds, middle_x: f64) -> f64 {
        let usual = Skeleton::usual(|share| share);
        let down_to = |y: f64, share: f64| (self.neck.centre.y - y) / (usual.neck.y - share);
        let (by_floor, by_crotch) = (down_to(bounds.min.y, 0.0), down_to(self.bottom().y, usual.crotch.y));
        if self.legs(slices, middle_x).is_empty() {
            down_to(self.waist.centre.y, usual.waist.y).clamp(4.5 * self.width, 6.5 * self.width)
        } else if by_floor < 0.75 * by_crotch && by_floor < 4.5 * self.width {
            // The legs are stumps, as on a form for trousers.
            by_crotch
        } else {
            by_floor
        }
    }

    /// All but the arms.
    pub fn skeleton(&self, slices: &[Slice], bounds: &Bounds, middle_x: f64) -> Skeleton {
        let (stature, legs) = (self.stature(slices, bounds, middle_x), self.legs(slices, middle_x));
        let neck_share = Skeleton::usual(|share| share).neck.y;
        let mut found =
            Skeleton::usual(|share| self.neck.centre + (share.coords - Vector3::y() * neck_share) * stature);
        let on_axis = |y: f64| Point3::new(self.nearest(y).centre.x, y, self.nearest(y).centre.z);
        if self.has_head {
            found.head = on_axis(0.6 * bounds.max.y + 0.4 * self.neck.centre.y);
            found.crown = Point3::new(found.head.x, bounds.max.y, found.head.z);
        }
        // Thighs that touch hide the crotch, which is then where it usually is.
        let parts_at_crotch = !legs.is_empty() && self.bottom().y > found.crotch.y - 0.05 * stature;
        found.crotch = on_axis(if parts_at_crotch { self.bottom().y } else { found.crotch.y });
        found.waist = self.waist.centre;
        found.chest = on_axis(found.chest.y);
        found.pelvis = on_axis(found.crotch.y + 0.045 * stature);
        let half_hips = Vector3::x() * 0.26 * self.nearest(found.pelvis.y).width;
        found.hips = [1.0, -1.0].map(|side| found.pelvis + half_hips * side + Vector3::y() * 0.01 * stature);
        for joints in [&mut found.knees, &mut found.ankles] {
            let distance = |cuts: &&[Part; 2]| (cuts[0].centre.y - joints[0].y - 0.01 * stature).abs();
            if let Some(cuts) = legs.iter().min_by(|a, b| distance(a).total_cmp(&distance(b))) {
                *joints = cuts.map(|cut| Point3::new(cut.centre.x, joints[0].y, cut.centre.z));
            }
        }
        Skeleton { has_head: self.has_head, has_legs: !legs.is_empty(), ..found }
    }
}

pub(super) fn between(cuts: &[Part], low: f64, high: f64) -> impl Iterator<Item = &Part> {
    cuts.iter().filter(move |cut| (low..=high).contains(&cut.centre.y))
}
