use nalgebra::{Point3, Vector3};
use selvedge_geometry::Mesh;

use crate::anatomy::Anatomy;
use crate::cage::{Limb, Node};
use crate::measurements::FITTED;
use crate::relief::Relief;
use crate::rig::Rig;
use crate::section::loop_round;
use crate::sizing::{STATURE, Sizing};
use crate::skeleton::pair;
use crate::subdivision::Subdivision;
use crate::{Figure, FigureKind, MannequinError, Measurements, Pose, Skeleton};

/// Twice gives edges of about 12 mm on the trunk, and 3 mm on the fingers.
const SUBDIVISIONS: usize = 2;
/// The fit stops once every measurement is this near, as a share of itself.
const FIT_TOLERANCE: f64 = 0.001;
const MOST_FITTING_ROUNDS: usize = 30;

/// A body of given measurements, ready to be posed. All bodies, in all poses, have the same triangles.
#[derive(Clone, Debug)]
pub struct Mannequin {
    sizing: Sizing,
    subdivision: Subdivision,
    relief: Relief,
    metres_per_unit: f64,
}

impl Mannequin {
    pub fn new(measurements: &Measurements) -> Result<Self, MannequinError> {
        let wanted_m = measurements.checked()?;
        let reference = Anatomy::new(&Sizing::REFERENCE).cage;
        let subdivision = Subdivision::new(reference.nodes.len(), reference.quads, SUBDIVISIONS);
        let reference = subdivision.smooth(reference.nodes.iter().map(|node| node.at).collect());
        let mut mannequin = Self {
            sizing: Sizing::new(measurements),
            relief: Relief::new(measurements.build, &reference),
            subdivision,
            metres_per_unit: measurements.stature_m / STATURE,
        };
        let mut worst = 0;
        for _ in 0..MOST_FITTING_ROUNDS {
            let found_m = mannequin.measured_m();
            let ratios: [f64; 7] = std::array::from_fn(|index| wanted_m[index] / found_m[index]);
            let misfit = |index: &usize| (ratios[*index] - 1.0).abs();
            worst = (0..ratios.len()).max_by(|a, b| misfit(a).total_cmp(&misfit(b))).unwrap_or(0);
            if misfit(&worst) < FIT_TOLERANCE {
                return Ok(mannequin);
            }
            mannequin
                .sizing
                .fitted_mut()
                .into_iter()
                .zip(ratios)
                .for_each(|(factor, ratio)| *factor *= ratio.clamp(0.8, 1.25));
        }
        Err(MannequinError::Unreachable { what: FITTED[worst], value_m: wanted_m[worst] })
    }

    /// The figure in a pose, with its lowest point at y = 0 and its trunk over the origin.
    pub fn posed(&self, pose: &Pose) -> Figure {
        let anatomy = Anatomy::new(&self.sizing);
        let rig = Rig::new(&anatomy, &pose.limited());
        let points = self.surface(anatomy.cage.nodes.iter().map(|node| rig.place(node)).collect());
        let floor = Vector3::y() * points.iter().map(|point| point.y).fold(f64::INFINITY, f64::min);
        let stood = |point: Point3<f64>| (point - floor) * self.metres_per_unit;
        let joint = |at, limb, shares| stood(rig.place(&Node { at, limb, shares }));
        let joints = |left, limb, shares| pair(left).map(|at| joint(at, limb, shares));
        let Anatomy { arm, leg, tapes: [chest, waist, pelvis, ..], .. } = &anatomy;
        let skeleton = Skeleton {
            crown: stood(points[anatomy.crown as usize]),
            head: joint(anatomy.head, Limb::Neck, [1.0; 3]),
            neck: stood(anatomy.neck[0]),
            chest: stood(chest.0),
            waist: stood(waist.0),
            pelvis: stood(pelvis.0),
            crotch: stood(points[anatomy.crotch as usize]),
            shoulders: joints(arm.shoulder, Limb::Arm, [1.0, 0.0, 0.0]),
            elbows: joints(arm.elbow, Limb::Arm, [1.0; 3]),
            wrists: joints(arm.wrist, Limb::Arm, [1.0; 3]),
            hips: joints(leg.hip, Limb::Leg, [0.0; 3]),
            knees: joints(leg.knee, Limb::Leg, [1.0, 0.0, 0.0]),
            ankles: joints(leg.ankle, Limb::Leg, [1.0; 3]),
            has_head: true,
            has_arms: true,
            has_legs: true,
        };
        let positions = points.into_iter().map(|point| stood(point).cast()).collect();
        Figure { kind: FigureKind::Body, mesh: Mesh::new(positions, self.subdivision.triangles()), skeleton }
    }

    fn surface(&self, cage: Vec<Point3<f64>>) -> Vec<Point3<f64>> {
        let mut points = self.subdivision.smooth(cage);
        let normals = self.subdivision.normals(&points);
        self.relief.apply(&mut points, &normals, self.sizing.chest);
        points
    }

    /// The lengths of [`FITTED`] on the figure as it is drawn.
    fn measured_m(&self) -> [f64; 7] {
        let anatomy = Anatomy::new(&self.sizing);
        let points = self.surface(anatomy.cage.nodes.iter().map(|node| node.at).collect());
        let mesh = Mesh::from_points(&points, self.subdivision.triangles());
        let [chest, waist, hips, neck, arm, thigh] =
            anatomy.tapes.map(|(centre, axis)| loop_round(&mesh, &centre, &axis).map_or(0.0, |tape| tape.girth()));
        let shoulders = anatomy.shoulder_tip.iter().map(|&node| points[node as usize].x).sum();
        [chest, waist, hips, neck, arm, thigh, shoulders].map(|length| length * self.metres_per_unit)
    }
}
