//! Spreads the disagreement among pairwise poses over all of them (after Pulli, 1999): each link is a few points that
//! two passes should put at the same place.

use nalgebra::{DMatrix, DVector, Isometry3, Matrix3, Matrix3x6, Point3, Vector3};

const MOST_ROUNDS: usize = 20;
/// A link that is stretched by this many units counts half, so that a false one cannot bend the rest far.
const TOLERATED_STRETCH: f64 = 0.3;

pub struct Tie {
    pub passes: [usize; 2],
    /// The same spots, in each pass's own frame.
    pub spots: Vec<[Point3<f64>; 2]>,
}

impl Tie {
    /// The root mean square distance between the spots as the two passes place them.
    pub fn stretch(&self, poses: &[Isometry3<f64>]) -> f64 {
        let [one, other] = self.passes.map(|pass| poses[pass]);
        let squares: f64 = self.spots.iter().map(|spot| (one * spot[0] - other * spot[1]).norm_squared()).sum();
        (squares / self.spots.len().max(1) as f64).sqrt()
    }
}

/// Gauss–Newton on `poses`, which take each pass into a common frame. That of `held` stays as it is.
pub fn relax(poses: &mut [Isometry3<f64>], ties: &[Tie], held: usize) {
    let size = 6 * poses.len();
    for _ in 0..MOST_ROUNDS {
        // The faint diagonal keeps still the passes that nothing ties.
        let (mut stiffness, mut pull) = (DMatrix::identity(size, size) * 1e-6, DVector::zeros(size));
        for tie in ties {
            let weight = 1.0 / (1.0 + (tie.stretch(poses) / TOLERATED_STRETCH).powi(2));
            for spot in &tie.spots {
                let places = [0, 1].map(|side| poses[tie.passes[side]] * spot[side]);
                let responses = [response(&places[0]), -response(&places[1])];
                let free = || tie.passes.into_iter().zip(&responses).filter(|(pass, _)| *pass != held);
                for (row, ours) in free() {
                    let mut rows = pull.fixed_rows_mut::<6>(6 * row);
                    rows -= ours.tr_mul(&(places[0] - places[1])) * weight;
                    for (column, theirs) in free() {
                        let mut block = stiffness.fixed_view_mut::<6, 6>(6 * row, 6 * column);
                        block += ours.tr_mul(theirs) * weight;
                    }
                }
            }
        }
        let Some(step) = stiffness.cholesky().map(|factor| factor.solve(&pull)) else { return };
        for (pose, step) in poses.iter_mut().zip(step.as_slice().chunks(6)) {
            *pose = Isometry3::new(Vector3::from_row_slice(&step[3..]), Vector3::from_row_slice(&step[..3])) * *pose;
        }
        if step.amax() < 1e-6 {
            return;
        }
    }
}

/// How a place moves with a small turn and a small shift.
fn response(place: &Point3<f64>) -> Matrix3x6<f64> {
    let mut response = Matrix3x6::zeros();
    response.fixed_columns_mut::<3>(0).copy_from(&-place.coords.cross_matrix());
    response.fixed_columns_mut::<3>(3).copy_from(&Matrix3::identity());
    response
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_loop_that_does_not_close_shares_its_error_equally() {
        let spots = [[0.0, 1.0, 0.0], [0.0, -1.0, 0.0], [0.0, 0.0, 1.0], [0.0, 0.0, -1.0]].map(Point3::from);
        let tie = |pass: usize| {
            let error = Vector3::x() * if pass == 3 { 0.04 } else { 0.0 };
            Tie { passes: [pass, (pass + 1) % 4], spots: spots.map(|spot| [spot, spot + error]).to_vec() }
        };
        let (ties, mut poses) = ([0, 1, 2, 3].map(tie), [Isometry3::identity(); 4]);
        relax(&mut poses, &ties, 0);
        assert_eq!(poses[0], Isometry3::identity());
        assert!(ties.iter().all(|tie| (tie.stretch(&poses) - 0.01).abs() < 1e-4));
    }
}
