//! Belts: cut to the figure as strips of cloth, with the garment gathered in beneath them.

use std::f64::consts::PI;

use nalgebra::Vector3;
use selvedge_mannequin::{Figure, FigureKind};
use selvedge_pattern::{BodyPlace, Pattern, Place, Site, Stretch};

use super::form::Form;
use super::girdle::Girdle;
use super::{Placed, Wrapping, smoothstep};

/// What a snug belt leaves between itself and the skin, for the folds under it.
const ROOM_M: f64 = 0.009;
/// How far round from the front a belt is fastened, in radians. On the midline a gore would stand in the way.
const FASTENING: f64 = 0.7;
/// A closed strip that is wider than this is a garment, not a belt.
const WIDEST_M: f64 = 0.2;
/// Above and below a belt, the cloth takes this far to regain its width.
const BLOUSING_M: f64 = 0.09;
/// Cloth that stands off from the body is drawn in to this share of the distance.
const DRAWN_IN: f64 = 0.12;

/// The pattern with each belt as a piece. A stand or a table has no waist, and there belts are left off.
pub fn with_belts(pattern: &Pattern, figure: &Figure) -> Pattern {
    let mut belted = Pattern { belts: Vec::new(), ..pattern.clone() };
    if pattern.belts.is_empty() || figure.kind != FigureKind::Body {
        return belted;
    }
    let form = Form::new(figure);
    for belt in &pattern.belts {
        let (middle, half) = (form.height_of(belt.level) - belt.drop_m, belt.width_m / 2.0);
        let length = belt.length_m.unwrap_or_else(|| girdle(&form, middle, half).girth(ROOM_M));
        let strip = belted.add_polygon(&belt.name, &[[0.0, -half], [length, -half], [length, half], [0.0, half]]);
        let anchor = Some([length / 2.0, 0.0].into());
        let place = BodyPlace {
            anchor,
            level: belt.level,
            drop_m: belt.drop_m,
            round: PI + FASTENING,
            ..BodyPlace::at(Site::RoundBody)
        };
        (strip.place, strip.layer, strip.grain) = (Place::Body(place), belt.layer, 0.0);
        (strip.fabric, strip.evidence) = (belt.fabric.clone(), belt.evidence.clone());
        let ends = [strip.outline[1].id, strip.outline[3].id];
        belted.sew(Stretch::along(ends[0]), Stretch::against(ends[1])).name = format!("fastening of {}", belt.name);
    }
    belted
}

fn girdle(form: &Form, middle: f64, half: f64) -> Girdle {
    let mut girdle = Girdle::about(form.skeleton.pelvis);
    form.trunk.iter().filter(|point| (point.y - middle).abs() < half.max(0.01)).for_each(|point| girdle.take_in(point));
    girdle
}

impl Wrapping<'_> {
    /// If the piece is a belt, draws in the cloth under it. Points move straight towards the body and keep their order.
    pub(super) fn cinch(&mut self, placed: &Placed) {
        let [lowest, highest] = placed.span(1);
        let partners: Vec<_> = self.stitches_of(placed.piece).map(|[_, other]| other).collect();
        let is_a_loop = !partners.is_empty() && partners.iter().all(|other| placed.piece.vertices.contains(other));
        if !is_a_loop || highest - lowest > WIDEST_M || placed.place.site != Site::RoundBody {
            return;
        }
        let middle = self.form.height_of(placed.place.level) - placed.place.drop_m + (lowest + highest) / 2.0;
        let half = (highest - lowest) / 2.0 + self.mesh.edge_m;
        let (girdle, axis) = (girdle(&self.form, middle, half), self.form.skeleton.pelvis);
        for laid in self.laid.iter_mut().flatten() {
            let pull = 1.0 - smoothstep(((laid.level - middle).abs() - half) / BLOUSING_M);
            let offset = (laid.at - axis).component_mul(&Vector3::new(1.0, 0.0, 1.0));
            let Some(out) = offset.try_normalize(1e-9).filter(|_| pull > 0.0) else { continue };
            let excess = (offset.norm() - girdle.radius(&out, 2.5 * self.gap)).max(0.0);
            laid.at -= pull * (1.0 - DRAWN_IN) * excess * out;
        }
    }
}
