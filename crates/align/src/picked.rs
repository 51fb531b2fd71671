//! The pose that best brings picked points onto their partners (Kabsch's method).

use nalgebra::{Isometry3, Matrix3, Point3, Rotation3, UnitQuaternion, Vector3};

use crate::{AlignError, Role};

/// Points whose spread across their line is under this share of their spread along it fix no turn that a click's
/// error would not undo.
const LEAST_BREADTH: f64 = 0.01;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PickedPose {
    /// Moving to fixed.
    pub pose: Isometry3<f64>,
    /// The root mean square distance left between partners. A large one means a point was picked wrongly.
    pub rmse: f64,
}

/// Each pair is a point on the moving scan and the same spot on the fixed one. The pose never mirrors.
pub fn pose_from_pairs(pairs: &[(Point3<f64>, Point3<f64>)]) -> Result<PickedPose, AlignError> {
    if pairs.len() < 3 {
        return Err(AlignError::TooFewPairs(pairs.len()));
    }
    let (moving_centre, moving) = centred(pairs.iter().map(|pair| pair.0), Role::Moving)?;
    let (fixed_centre, fixed) = centred(pairs.iter().map(|pair| pair.1), Role::Fixed)?;
    let covariance: Matrix3<f64> = fixed.iter().zip(&moving).map(|(to, from)| to * from.transpose()).sum();
    let decomposition = covariance.svd(true, true);
    let (left, right) = decomposition.u.zip(decomposition.v_t).ok_or(AlignError::PickNotFinite)?;
    let unmirror = Matrix3::from_diagonal(&Vector3::new(1.0, 1.0, (left * right).determinant().signum()));
    let rotation = UnitQuaternion::from(Rotation3::from_matrix_unchecked(left * unmirror * right));
    let pose = Isometry3::from_parts((fixed_centre - rotation * moving_centre).into(), rotation);
    let squares: f64 = pairs.iter().map(|(from, to)| (pose * from - to).norm_squared()).sum();
    Ok(PickedPose { pose, rmse: (squares / pairs.len() as f64).sqrt() })
}

/// The centre, and the points about it, scaled so that the farthest is about one unit away.
fn centred(
    points: impl ExactSizeIterator<Item = Point3<f64>> + Clone,
    role: Role,
) -> Result<(Vector3<f64>, Vec<Vector3<f64>>), AlignError> {
    let centre = points.clone().map(|point| point.coords).sum::<Vector3<f64>>() / points.len() as f64;
    if !centre.iter().all(|value| value.is_finite()) {
        return Err(AlignError::PickNotFinite);
    }
    let size = points.clone().map(|point| (point.coords - centre).amax()).fold(f64::MIN_POSITIVE, f64::max);
    let arms: Vec<_> = points.map(|point| (point.coords - centre) / size).collect();
    let spreads = arms.iter().map(|arm| arm * arm.transpose()).sum::<Matrix3<f64>>().singular_values();
    if spreads[1] > LEAST_BREADTH.powi(2) * spreads[0] { Ok((centre, arms)) } else { Err(AlignError::Collinear(role)) }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn picks_that_fix_no_pose_are_refused() {
        let along = |at: f64| Point3::new(at, 2.0 * at, 5.0);
        let aside = Point3::new(3.0, 0.0, 1.0);
        let refusal =
            |third| pose_from_pairs(&[(along(0.0), along(0.0)), (along(1.0), along(1.0)), third]).unwrap_err();
        assert_eq!(refusal((along(3.0), aside)), AlignError::Collinear(Role::Moving));
        assert_eq!(refusal((aside, along(1.0))), AlignError::Collinear(Role::Fixed));
        assert_eq!(refusal((aside, along(f64::NAN))), AlignError::PickNotFinite);
        assert_eq!(pose_from_pairs(&[(aside, aside); 3]), Err(AlignError::Collinear(Role::Moving)));
        assert_eq!(pose_from_pairs(&[(aside, aside); 2]), Err(AlignError::TooFewPairs(2)));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), cases: 64, ..Default::default() })]

        #[test]
        fn three_pairs_give_the_pose_at_any_scale(turn in prop::array::uniform3(-3.0..3.0), power in -9..9) {
            let size = 10_f64.powi(power);
            let pose = Isometry3::new(Vector3::new(4.0, -7.0, 1.0) * size, turn.into());
            let points = [[0.0, 0.0, 1.0], [2.0, 0.0, 0.0], [0.5, 1.0, 0.0]].map(|point| Point3::from(point) * size);
            let found = pose_from_pairs(&points.map(|point| (point, pose * point))).unwrap();
            prop_assert!(found.pose.rotation.angle_to(&pose.rotation) < 1e-6 && found.rmse < 1e-6 * size);
        }
    }
}
