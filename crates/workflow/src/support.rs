//! What garments hang on: the mannequin, a T-bar, a table, or a body from a file.

use std::path::Path;
use std::sync::Arc;

use nalgebra::Matrix4;
use selvedge_geometry::{Mesh, Unit, Welding};
use selvedge_mannequin::{
    ArmPose, Build, Figure, FigureKind, LegPose, Mannequin, Measurements, NeckPose, Pose, Skeleton,
};
use selvedge_pattern::{Draft, Pattern};
use selvedge_project::records::{self, Support};

use crate::error::About;
use crate::{Footprint, Result, Work, WorkError, input, scan, wording};

/// In sRGB: a pale, neutral stone that leaves the colour to the cloth.
pub const COLOUR: [u8; 3] = [206, 206, 204];
/// By which the unit of a body is guessed.
const TYPICAL_STATURE_M: f64 = 1.6;

impl Footprint for Figure {
    fn bytes(&self) -> usize {
        12 * (self.mesh.positions.len() + self.mesh.triangles.len())
    }
}

pub fn mannequin(measurements: &Measurements, pose: &Pose) -> Support {
    let Measurements { build, stature_m, chest_m, waist_m, hips_m, neck_m, upper_arm_m, thigh_m, shoulder_width_m } =
        *measurements;
    Support::Mannequin(records::Mannequin {
        build: match build {
            Build::Woman => records::Build::Woman,
            Build::Man => records::Build::Man,
            Build::Child => records::Build::Child,
        },
        stature_m,
        chest_m,
        waist_m,
        hips_m,
        neck_m,
        upper_arm_m,
        thigh_m,
        shoulder_width_m,
        neck_deg: [pose.neck.nod_deg, pose.neck.turn_deg, pose.neck.tilt_deg],
        arms_deg: pose.arms.map(|arm| [arm.raise_deg, arm.forward_deg, arm.elbow_deg]),
        legs_deg: pose.legs.map(|leg| [leg.forward_deg, leg.spread_deg, leg.knee_deg]),
    })
}

pub fn measurements_and_pose(record: &records::Mannequin) -> (Measurements, Pose) {
    let records::Mannequin {
        stature_m, chest_m, waist_m, hips_m, neck_m, upper_arm_m, thigh_m, shoulder_width_m, ..
    } = *record;
    let build = match record.build {
        records::Build::Woman => Build::Woman,
        records::Build::Man => Build::Man,
        records::Build::Child => Build::Child,
    };
    let [nod_deg, turn_deg, tilt_deg] = record.neck_deg;
    let pose = Pose {
        neck: NeckPose { nod_deg, turn_deg, tilt_deg },
        arms: record.arms_deg.map(|[raise_deg, forward_deg, elbow_deg]| ArmPose { raise_deg, forward_deg, elbow_deg }),
        legs: record.legs_deg.map(|[forward_deg, spread_deg, knee_deg]| LegPose { forward_deg, spread_deg, knee_deg }),
    };
    (Measurements { build, stature_m, chest_m, waist_m, hips_m, neck_m, upper_arm_m, thigh_m, shoulder_width_m }, pose)
}

/// The figure that a pattern says it is made for, or else the usual one.
pub fn wearer_of(draft: Option<&Draft>) -> (Measurements, Pose) {
    draft.map(selvedge_cloth::wrap::wearer).unwrap_or_default()
}

/// Says why no body has these measurements, if none has.
pub fn check(measurements: &Measurements) -> Result<()> {
    Mannequin::new(measurements).map(drop).about("The mannequin")
}

/// With no unit given or in the file, it takes the one that gives a human stature, and says so.
pub fn read_body(work: &Work, path: &Path, unit: Option<Unit>) -> Result<Support> {
    let (source, in_file) = scan::take_in(work, path)?;
    let height = scan::bounds_of(&source).map_or(0.0, |bounds| bounds.size().y);
    let is_unit_guessed = unit.or(in_file).is_none();
    let unit = unit.or(in_file).unwrap_or_else(|| {
        let likeliest = Unit::likeliest(height, TYPICAL_STATURE_M);
        let stature = wording::length(height * likeliest.metres());
        work.warn(
            path.display(),
            format!("it states no unit, and is taken to be in {likeliest}, which makes it {stature} tall"),
        );
        likeliest
    });
    Ok(Support::Body {
        name: input::name_of(path),
        original: source.original,
        metres_per_unit: unit.metres(),
        is_unit_guessed,
    })
}

fn made(record: &records::Mannequin) -> Result<(Mannequin, Pose)> {
    let (measurements, pose) = measurements_and_pose(record);
    Ok((Mannequin::new(&measurements).about("The mannequin")?, pose))
}

/// `None` for a support that cannot move.
pub(crate) fn posable(support: &Support) -> Result<Option<(Mannequin, Pose)>> {
    if let Support::Mannequin(record) = support { made(record).map(Some) } else { Ok(None) }
}

/// A stand or a table is made large enough for the pattern.
pub fn figure(work: &Work, support: &Support, pattern: &Pattern) -> Result<Arc<Figure>> {
    match support {
        Support::Mannequin(record) => {
            work.cache.get_or_make(support, || made(record).map(|(mannequin, pose)| mannequin.posed(&pose)))
        }
        Support::TBar => Ok(selvedge_cloth::t_bar_for(pattern).about("The T-bar")?.into()),
        Support::Table => Ok(selvedge_cloth::table_for(pattern).about("The table")?.into()),
        Support::Body { name, original, metres_per_unit, .. } => work.cache.get_or_make(support, || {
            let scanned = &scan::whole(work, original)?.mesh;
            if scanned.is_cloud() {
                return Err(WorkError::about(name, "it is a cloud of points, and cloth needs a surface to hang on"));
            }
            let welded =
                Welding::of(&scanned.positions).apply(scanned).transformed(&Matrix4::new_scaling(*metres_per_unit));
            let mesh = Mesh::new(welded.points().map(|point| point.cast()).collect(), welded.triangles);
            Ok(Figure { kind: FigureKind::Body, skeleton: Skeleton::estimate(&mesh).about(name)?, mesh })
        }),
    }
}

pub fn name(support: &Support) -> &str {
    match support {
        Support::Mannequin(_) => "Mannequin",
        Support::TBar => "T-bar",
        Support::Table => "Table",
        Support::Body { name, .. } => name,
    }
}
