use nalgebra::Point3;
use super::FlatMatcher;
use super::motion::{Planar, dot, in_space, unit};
use crate::{Join, Pose, CueKind};

struct Flank { top: Planar, outwards: Planar, run: f32, tilt: f32 }

impl FlatMatcher {
    fn flank(&self, piece: usize, pose: &Pose, towards: Planar, band: f32, tilts: i32) -> Flank {
        let side = &self.sides[piece].front;
        let (face, placed) = (&side.face, pose * side.piece_from_face);
        let planar = |v: nalgebra::Vector3<f64>| Planar::new(v.x as f32, v.y as f32);
        let towards = planar(placed.inverse() * in_space(towards));
        let normals = face.grain.iter().flat_map(|way| [way * Planar::I, -way * Planar::I]);
        let normal = normals.max_by(|a, b| dot(*a, towards).total_cmp(&dot(*b, towards))).unwrap();
        let tilted = |step: i32| {
            let outwards = normal * Planar::cis(step as f32 * 0.03);
            let top = face.rim.points.iter().map(|p| dot(p.place, outwards)).fold(f32::MIN, f32::max);
            let (mut run, mut sum) = (0.0, Planar::ZERO);
            for p in &face.rim.points {
                let w = face.rim.step * dot(p.normal, outwards).max(0.0) / (1.0 + ((top - dot(p.place, outwards)) / band).powi(4));
                run += w; sum += p.place * w;
            }
            Flank { top: sum / run.max(1e-6), outwards, run, tilt: step as f32 }
        };
        let best = (-tilts..=tilts).map(tilted).max_by(|a, b| a.run.total_cmp(&b.run)).unwrap();
        Flank { top: planar((placed * Point3::from(in_space(best.top) * self.unit)).coords / self.unit), outwards: planar(placed * in_space(best.outwards)), ..best }
    }

    pub(super) fn lab(&self, join: &Join, groups: [&[(usize, Pose)]; 2], a_from: [Pose; 2]) -> Vec<f32> {
        let planar = |v: nalgebra::Vector3<f64>| Planar::new(v.x as f32, v.y as f32);
        let places: Vec<_> = join.seam.iter().map(|s| planar(s.place.coords / self.unit)).collect();
        let middle = places.iter().sum::<Planar>() / places.len() as f32;
        let mut out = unit(places[places.len() - 1] - places[0]) * Planar::I;
        let centre = planar(self.sides[join.a].front.piece_from_face.translation.vector / self.unit);
        if dot(out, middle - centre) < 0.0 { out = -out; }
        let gap = self.condition.gap;
        let cue = |k| join.cues.iter().find(|c| c.kind == k).map_or(0.0, |c| c.strength);
        let mut f = vec![gap, cue(CueKind::Threads), cue(CueKind::Outline), cue(CueKind::Motif), cue(CueKind::Colour), cue(CueKind::Grain),
            (places[places.len() - 1] - places[0]).norm(), super::shape::straightness_of(&places, gap), self.sides[join.a].front.face.clarity.min(self.sides[join.b].front.face.clarity)];
        for (band, tilts) in [(1.0 + 0.4 * gap, 1), (2.0 + 0.6 * gap, 1), (1.0 + 0.4 * gap, 2), (2.0 + 0.6 * gap, 0)] {
            for (side, piece, pose, way) in [(0, join.a, Pose::identity(), out), (1, join.b, join.a_from_b, -out)] {
                let own = self.flank(piece, &pose, way, band, tilts);
                let depth = dot(own.top - middle, own.outwards) + gap / 2.0;
                let (mut run, mut crossing) = (0.0, -50.0_f32);
                for (other, pose) in groups[side].iter().filter(|one| one.0 != piece) {
                    let its = self.flank(*other, &(a_from[side] * pose), own.outwards, band, tilts);
                    let (beyond, slack) = (dot(its.top - own.top, own.outwards), 0.05 * (its.top - own.top).norm());
                    crossing = crossing.max(beyond - slack);
                    if beyond.abs() < band + slack { run += its.run; }
                }
                f.extend([own.run, depth, dot(own.outwards, way).min(1.0).acos(), own.tilt, run, crossing]);
            }
        }
        f
    }
}
