//! The shares that a triangle's corners have in a place. They sum to one.

use nalgebra::{Point3, Vector3};

/// Of the nearest place in the triangle's plane, so some are negative beyond its sides. With no area they are equal.
#[inline]
pub fn barycentric(corners: [Point3<f64>; 3], place: &Point3<f64>) -> [f64; 3] {
    let [a, b, c] = [corners[0] - place, corners[1] - place, corners[2] - place];
    let normal = (b - a).cross(&(c - a));
    if normal.norm_squared() < f64::MIN_POSITIVE {
        return [1.0 / 3.0; 3];
    }
    let share = |area: Vector3<f64>| area.dot(&normal) / normal.norm_squared();
    let (of_b, of_c) = (share(c.cross(&a)), share(a.cross(&b)));
    [1.0 - of_b - of_c, of_b, of_c]
}

/// As [`barycentric`], but a place beyond the triangle is brought on to its edge.
#[inline]
pub fn barycentric_within(corners: [Point3<f64>; 3], place: &Point3<f64>) -> [f64; 3] {
    let [a, b, c] = barycentric(corners, place).map(|share| share.max(0.0));
    [a, b, c].map(|share| share / (a + b + c))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shares_give_the_place_back_at_any_scale_and_stop_at_the_edge_if_asked() {
        for size in [2_f64.powi(-40), 1.0, 2_f64.powi(40)] {
            let corners = [[0.0, 0.0, 0.0], [4.0, 0.0, 0.0], [0.0, 2.0, 0.0]].map(|at| Point3::from(at) * size);
            let [above, beyond] = [[1.0, 1.0, 3.0], [2.0, -2.0, 0.0]].map(|at| Point3::from(at) * size);
            assert_eq!(barycentric(corners, &above), [0.25, 0.25, 0.5]);
            assert_eq!(barycentric(corners, &beyond), [1.5, 0.5, -1.0]);
            assert_eq!(barycentric_within(corners, &beyond), [0.75, 0.25, 0.0]);
            assert_eq!(barycentric([corners[1]; 3], &above), [1.0 / 3.0; 3]);
        }
    }
}
