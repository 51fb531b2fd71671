//! A figure as wrapping sees it: standing upright, as a skeleton and points all over its skin.

use nalgebra::{Point3, Vector3};
use selvedge_geometry::Mesh;
use selvedge_mannequin::{Figure, FigureKind, Skeleton};
use selvedge_pattern::Level;

use super::span;

const SAMPLE_SPACING_M: f64 = 0.01;
/// Keeps a mesh in the wrong unit from asking for samples without end.
const MOST_SAMPLES_ACROSS: f64 = 300.0;
/// An arm is thinner than the trunk, so skin belongs to it only when it is this much nearer to the arm's bones.
const ARM_NEARNESS: f64 = 0.55;

pub(super) struct Form {
    pub kind: FigureKind,
    pub skeleton: Skeleton,
    /// The skin of head, trunk and legs. A table has none: it is nothing that cloth goes round.
    pub trunk: Vec<Point3<f64>>,
    /// Left, then right.
    pub arms: [Vec<Point3<f64>>; 2],
    /// The middle of a table's top.
    top: Point3<f64>,
}

impl Form {
    pub fn new(figure: &Figure) -> Self {
        let (mut skeleton, mut trunk, mut arms) = (figure.skeleton.clone(), Vec::new(), [Vec::new(), Vec::new()]);
        if figure.kind == FigureKind::Table {
            let Skeleton { crown, head, neck, waist, pelvis, shoulders, wrists, hips, ankles, .. } = &mut skeleton;
            let pairs = [shoulders, wrists, hips, ankles].into_iter().flatten();
            for joint in [crown, head, neck, waist, pelvis].into_iter().chain(pairs) {
                *joint = Point3::new(joint.x, -joint.z, 0.0);
            }
        } else {
            for point in samples(&figure.mesh) {
                arm_of(&point, &skeleton).map_or(&mut trunk, |side| &mut arms[side]).push(point);
            }
        }
        let top = figure.mesh.bounds().map_or(Point3::origin(), |b| Point3::new(b.centre().x, b.max.y, b.centre().z));
        Self { kind: figure.kind, skeleton, trunk, arms, top }
    }

    pub fn skin(&self) -> impl Iterator<Item = &Point3<f64>> + Clone {
        self.trunk.iter().chain(self.arms.iter().flatten())
    }

    pub fn height_of(&self, level: Level) -> f64 {
        match level {
            Level::Shoulder => self.skeleton.neck.y,
            Level::Waist => self.skeleton.waist.y,
            Level::Hip => self.skeleton.pelvis.y,
        }
    }

    /// On a table, lays the upright garment on its back in the middle of the top. Elsewhere it is already in place.
    pub fn into_world(self, points: Vec<Point3<f64>>, gap: f64) -> Vec<Point3<f64>> {
        if self.kind != FigureKind::Table {
            return points;
        }
        let [x, y, z] = [0, 1, 2].map(|axis| span(points.iter().map(|point| point[axis])));
        let lying =
            |p: Point3<f64>| Vector3::new(p.x - (x[0] + x[1]) / 2.0, p.z - z[0] + gap, (y[0] + y[1]) / 2.0 - p.y);
        points.into_iter().map(|point| self.top + lying(point)).collect()
    }
}

fn samples(mesh: &Mesh) -> Vec<Point3<f64>> {
    let spacing = SAMPLE_SPACING_M.max(mesh.bounds().map_or(0.0, |bounds| bounds.diagonal()) / MOST_SAMPLES_ACROSS);
    let mut points: Vec<_> = mesh.points().collect();
    for [a, b, c] in mesh.triangles.iter().map(|corners| corners.map(|corner| mesh.point(corner as usize))) {
        let longest = (b - a).norm().max((c - a).norm()).max((c - b).norm());
        let steps = (longest / spacing).round() as usize;
        if steps > 1 {
            let shares = (0..steps).flat_map(|i| (0..steps - i).map(move |j| [i, j].map(|k| k as f64 / steps as f64)));
            points.extend(shares.skip(1).map(|[u, v]| a + u * (b - a) + v * (c - a)));
        }
    }
    points
}

fn arm_of(point: &Point3<f64>, skeleton: &Skeleton) -> Option<usize> {
    let distance = |from: Point3<f64>, to: Point3<f64>| {
        let along = ((point - from).dot(&(to - from)) / (to - from).norm_squared()).clamp(0.0, 1.0);
        (from.lerp(&to, along) - point).norm()
    };
    let side = usize::from(point.x < skeleton.neck.x);
    let (elbow, wrist) = (skeleton.elbows[side], skeleton.wrists[side]);
    let from_arm = distance(skeleton.shoulders[side], elbow).min(distance(elbow, wrist + 0.7 * (wrist - elbow)));
    let from_trunk = distance(skeleton.neck, skeleton.pelvis).min(distance(skeleton.hips[side], skeleton.ankles[side]));
    (from_arm < ARM_NEARNESS * from_trunk).then_some(side)
}
