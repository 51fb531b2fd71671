//! Setting fragments out side by side.

use nalgebra::{Matrix4, Point3, Rotation3, Vector2, Vector3, vector};
use selvedge_geometry::Bounds;

use crate::exhibit::{Group, bounds_of};
use crate::still;

const GAP_M: f64 = 0.04;
/// The rows are about this much wider than they are tall.
const ASPECT: f64 = 1.44;

/// Stands the groups in rows, as on a wall: beside the garment, if there is one.
pub(crate) fn set_out<'a>(groups: impl Iterator<Item = &'a mut Group>, garment: Option<Bounds>) {
    let move_all = |group: &mut Group, by: Matrix4<f64>| {
        group.iter_mut().for_each(|(_, node)| node.placement = by * node.placement)
    };
    let face_front = |group: &'a mut Group| {
        let facing =
            group.first().map(|(_, node)| node.placement.transform_vector(&still::broad_side(&node.scan.mesh)))?;
        let turn = Rotation3::rotation_between(&facing, &Vector3::z())
            .unwrap_or(Rotation3::from_scaled_axis(Vector3::y() * std::f64::consts::PI));
        move_all(group, turn.to_homogeneous());
        Some((bounds_of(group.iter().map(|(_, node)| node))?, group))
    };
    let groups: Vec<_> = groups.filter_map(face_front).collect();
    let sizes: Vec<_> = groups.iter().map(|(bounds, _)| bounds.size().xy()).collect();
    let (corners, whole) = in_rows(&sizes, GAP_M, ASPECT);
    let top_left = garment.map_or(Point3::new(0.0, whole.y, 0.0), |garment| {
        Point3::new(
            garment.max.x + 3.0 * GAP_M,
            whole.y.max(garment.centre().y + 0.15 * garment.size().y + whole.y / 2.0),
            0.0,
        )
    });
    for ((bounds, group), corner) in groups.into_iter().zip(corners) {
        let own = Point3::new(bounds.min.x, bounds.max.y, bounds.centre().z);
        move_all(group, Matrix4::new_translation(&(top_left + corner.push(0.0) - own)));
    }
}

/// The top left corner of each box, from that of the first and with y up, and the size of the whole.
pub(crate) fn in_rows(sizes: &[Vector2<f64>], gap: f64, aspect: f64) -> (Vec<Vector2<f64>>, Vector2<f64>) {
    let area: f64 = sizes.iter().map(|size| (size.x + gap) * (size.y + gap)).sum();
    let width = sizes.iter().map(|size| size.x).fold((aspect * area).sqrt(), f64::max);
    let (mut corners, mut pen, mut whole) = (Vec::new(), Vector2::<f64>::zeros(), Vector2::<f64>::zeros());
    for size in sizes {
        if pen.x > 0.0 && pen.x + size.x > width {
            pen = vector![0.0, -whole.y - gap];
        }
        corners.push(pen);
        whole = whole.sup(&vector![pen.x + size.x, size.y - pen.y]);
        pen.x += size.x + gap;
    }
    (corners, whole)
}
