//! Rigid motions of the plane.

use nalgebra::{Matrix3, Point2, Vector2, vector};

/// The turn or mirroring, and the shift, that best take the first of each pair to the second.
pub(crate) fn fitted(pairs: &[[Point2<f64>; 2]]) -> Option<Matrix3<f64>> {
    let misfit = |motion: &Matrix3<f64>| {
        pairs.iter().map(|[from, to]| (motion.transform_point(from) - to).norm_squared()).sum::<f64>()
    };
    [false, true]
        .into_iter()
        .filter_map(|mirrors| fitted_so(pairs, mirrors))
        .min_by(|a, b| misfit(a).total_cmp(&misfit(b)))
}

/// The same, where it is known whether the motion mirrors.
pub(super) fn fitted_so(pairs: &[[Point2<f64>; 2]], mirrors: bool) -> Option<Matrix3<f64>> {
    let count = Some(pairs.len() as f64).filter(|count| *count > 0.0)?;
    let [from, to] = [0, 1].map(|side| pairs.iter().map(|pair| pair[side].coords).sum::<Vector2<f64>>() / count);
    let centred =
        Matrix3::new_nonuniform_scaling(&vector![1.0, if mirrors { -1.0 } else { 1.0 }]).prepend_translation(&-from);
    let pull = |[a, b]: &[Point2<f64>; 2]| {
        let (a, b) = (centred.transform_point(a).coords, b.coords - to);
        vector![a.dot(&b), a.perp(&b)]
    };
    let turn: Vector2<f64> = pairs.iter().map(pull).sum();
    Some((Matrix3::new_rotation(turn.y.atan2(turn.x)) * centred).append_translation(&to))
}

/// For the matrices here, which turn, mirror, scale and shift, and so always have one.
pub(super) fn inverse(matrix: &Matrix3<f64>) -> Matrix3<f64> {
    matrix.try_inverse().unwrap_or_else(Matrix3::identity)
}
